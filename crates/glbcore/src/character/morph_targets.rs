//! A figure's morph targets as a user sees them: one per name, whichever meshes it moves.

use super::{Figure, Pose, target_names};
use crate::document::Document;
use rustc_hash::FxHashMap;

#[derive(Debug, Clone)]
pub struct MorphTarget {
    pub name: String,
    /// Each node that has it, with its place among that node's targets.
    pub slots: Vec<(usize, usize)>,
}

impl MorphTarget {
    /// `base` with this target at full weight.
    pub fn applied(&self, base: &Pose) -> Pose {
        let mut pose = base.clone();
        self.slots.iter().for_each(|&(node, slot)| pose.morphs[node][slot] = 1.0);
        pose
    }
}

impl Figure {
    /// In the order of the file. A target without a name is called by its number.
    pub fn morph_targets(&self, document: &Document) -> Vec<MorphTarget> {
        let (mut targets, mut places) = (Vec::new(), FxHashMap::default());
        for node in self.parts.chunk_by(|a, b| a.node == b.node).map(|parts| parts[0].node) {
            let names = target_names(document, node);
            for slot in 0..self.rest.morphs[node].len() {
                let name = names.get(slot).filter(|it| !it.is_empty()).map_or(slot.to_string(), |&it| it.to_owned());
                let place = *places.entry(name.clone()).or_insert_with(|| {
                    targets.push(MorphTarget { name, slots: Vec::new() });
                    targets.len() - 1
                });
                targets[place].slots.push((node, slot));
            }
        }
        targets
    }
}
