//! The plane between a figure's sides, and copying weights across it.

use crate::skin::{Skin, accumulate};
use glam::Vec3;
use glbcore::character::{Binding, Side};
use glbcore::document::Influences;
use glbcore::geometry::SurfaceTree;
use glbcore::{Error, Result};
use rayon::prelude::*;

/// A mirror image further from the surface than this share of the body's size has no counterpart there.
const MATCH_REACH: f32 = 0.02;

pub struct Mirror {
    center: Vec3,
    left: Vec3,
    twins: Vec<usize>,
}

impl Mirror {
    pub fn of(binding: &Binding) -> Result<Self> {
        let (center, left) = binding.middle_plane().ok_or_else(|| {
            Error::new("its skeleton has no left and right bones", "Paint each side with an edit of its own")
        })?;
        Ok(Self { center, left, twins: (0..binding.joints.len()).map(|joint| binding.twin(joint)).collect() })
    }

    pub fn reflect(&self, point: Vec3) -> Vec3 {
        self.center + (point - self.center).reflect(self.left)
    }

    pub fn twin(&self, joint: u32) -> u32 {
        self.twins[joint as usize] as u32
    }

    /// New weights for the selected points opposite `source`, and how many of those have no counterpart.
    pub fn copy(&self, skin: &Skin, source: Side, strengths: &[f32]) -> (Vec<(usize, Influences)>, usize) {
        let (surface, tree) = (&skin.surface, SurfaceTree::new(&skin.surface));
        let is_target = |&point: &usize| {
            strengths[point] > 0.0 && (surface.positions[point] - self.center).dot(self.left) * source.sign() < 0.0
        };
        let copied = |point: usize| {
            let hit = tree.closest(self.reflect(surface.positions[point]), MATCH_REACH * skin.binding.size())?;
            let mut weights = Influences::new();
            for (corner, share) in surface.triangles[hit.triangle].into_iter().zip(hit.barycentric.to_array()) {
                accumulate(&mut weights, &skin.weights[corner as usize], share * strengths[point]);
            }
            weights.iter_mut().for_each(|pair| pair.0 = self.twin(pair.0));
            accumulate(&mut weights, &skin.weights[point], 1.0 - strengths[point]);
            Some((point, weights))
        };
        let all: Vec<_> = (0..strengths.len()).into_par_iter().filter(is_target).map(copied).collect();
        let unmatched = all.iter().filter(|it| it.is_none()).count();
        (all.into_iter().flatten().collect(), unmatched)
    }
}
