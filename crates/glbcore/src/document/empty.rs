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
        if self.meshes.iter().all(|mesh| mesh.primitives.is_empty()) {
            return Err(Error::new("its meshes are empty", "The export or generation failed: run it again"));
        }
        self.remove_meshes_without_primitives();
        self.warnings.push(format!("left out {}", count(dropped, "empty primitive")));
        Ok(())
    }
}
