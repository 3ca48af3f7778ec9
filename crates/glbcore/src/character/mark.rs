//! Reading and checking the user's marks.

use super::{BodyPart, BoneNote, Mark, Role, Side, Skeleton};
use crate::document::Document;
use crate::geometry::{Surface, SurfaceTree};
use crate::{Error, Result};
use glam::Mat4;

/// Of the size: a point that is farther from the surface is in other units, or meant for another model.
const OFF_SURFACE: f32 = 0.1;

impl Mark {
    /// Those that a model was rigged with, in its own space.
    pub fn read_all(document: &Document) -> Vec<Self> {
        let notes = document.nodes.iter().filter_map(BoneNote::read);
        let placed = notes.filter_map(|note| Some((note.placement?.matrix(), note.surface)));
        placed.flat_map(|(matrix, marks)| marks.into_iter().map(move |mark| mark.moved(matrix))).collect()
    }

    pub fn moved(self, matrix: Mat4) -> Self {
        Self { at: matrix.transform_point3(self.at), ..self }
    }

    /// That it lies on the surface, and that the skeleton has bones to carry it.
    pub fn check(&self, surface: &Surface, skeleton: &Skeleton) -> Result<()> {
        let is = self.is;
        if SurfaceTree::for_few_queries(surface)
            .closest(self.at, OFF_SURFACE * surface.bounds().longest_side())
            .is_none()
        {
            let remedy = "Give a point on the surface; glb-preview --grid draws coordinates to read it from";
            return Err(Error::new(format!("the mark of {is} lies far from the mesh"), remedy));
        }
        let carries = |role: Role| {
            BodyPart::of_role(role) == is
                || Side::BOTH.into_iter().any(|side| role == Role::Hand(side) && is == BodyPart::prop(side))
        };
        let needs_none = matches!(is, BodyPart::Trunk | BodyPart::Cloth | BodyPart::Hair | BodyPart::Base);
        if !needs_none && !skeleton.bones.iter().filter_map(|bone| bone.role).any(carries) {
            let remedy = "Add its bones with --skeleton, or mark it as another part";
            return Err(Error::new(format!("the skeleton has no bones for the mark of {is}"), remedy));
        }
        Ok(())
    }
}
