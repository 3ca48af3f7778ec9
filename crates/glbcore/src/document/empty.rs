//! Drops the empty meshes that some exporters write. glTF forbids them, and engines refuse them.

use super::{Document, Primitive};
use crate::text::count;
use crate::{Error, Result};

impl Document {
    /// Takes a checked document. It is an error when no mesh is left.
    pub(super) fn drop_empty_meshes(&mut self) -> Result<()> {
        let is_empty = |primitive: &Primitive| {
            primitive.attributes.is_empty()
                || primitive.attributes.values().chain(&primitive.indices).any(|&it| self.accessors[it].count == 0)
        };
        let mut dropped = 0;
        for mesh in &mut self.meshes {
            dropped += mesh.primitives.len().max(1);
            mesh.primitives.retain(|primitive| !is_empty(primitive));
            dropped -= mesh.primitives.len();
        }
        if dropped == 0 {
            return Ok(());
        }
        let kept: Vec<usize> = (0..self.meshes.len()).filter(|&it| !self.meshes[it].primitives.is_empty()).collect();
        if kept.is_empty() {
            return Err(Error::new("its meshes are empty", "The export or generation failed: run it again"));
        }
        self.meshes.retain(|mesh| !mesh.primitives.is_empty());
        for node in self.nodes.iter_mut().filter(|node| node.mesh.is_some()) {
            node.mesh = node.mesh.and_then(|mesh| kept.binary_search(&mesh).ok());
            if node.mesh.is_none() {
                (node.skin, node.weights) = (None, None);
            }
        }
        self.warnings.push(format!("left out {}", count(dropped, "empty primitive")));
        Ok(())
    }
}
