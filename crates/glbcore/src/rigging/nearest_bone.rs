//! Stands in for the binder: each vertex follows its nearest bone.

use super::Fit;
use crate::document::{Document, Influences, MeshData};
use crate::geometry::closest_on_segment;
use crate::{Error, Result};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Arms {
    Auto,
    Free,
    None,
}

#[derive(Debug, Clone, serde::Serialize)]
pub struct LimbReport {}

pub struct Bound {
    pub weights: Vec<Vec<Influences>>,
    pub limbs: BTreeMap<String, LimbReport>,
    pub warnings: Vec<String>,
}

pub fn bind(meshes: &mut [MeshData], fit: &mut Fit, _arms: Arms) -> Bound {
    let nearest = |&point: &glam::Vec3| {
        let bones = fit.skeleton.bones.iter().zip(0..).filter(|(bone, _)| bone.deforms);
        let gaps =
            bones.map(|(bone, index)| (index, closest_on_segment(point, bone.head, bone.tail).0.distance(point)));
        vec![(gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |gap| gap.0), 1.0)]
    };
    let weights = meshes.iter().map(|mesh| mesh.positions().iter().map(nearest).collect()).collect();
    Bound { weights, limbs: BTreeMap::new(), warnings: Vec::new() }
}

pub fn reskin(_document: &mut Document, _rigid: bool) -> Result<LimbReport> {
    Err(Error::new("this build cannot reskin", "Leave out --reskin"))
}
