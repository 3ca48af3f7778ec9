//! Unique node names. Engines bind clips by name, so a shared name moves the wrong node.

use crate::repair::Repairs;
use glbcore::document::Document;
use rustc_hash::{FxHashMap, FxHashSet};

/// A joint, or else an animated node, keeps the name, since clips in other files find it by that.
pub fn make_unique(document: &mut Document, repairs: &mut Repairs) {
    let joints = document.skins.iter().flat_map(|skin| skin.joints.iter().copied());
    let animated = document.animations.iter().flat_map(|it| &it.channels).filter_map(|channel| channel.target.node);
    let mut listed = FxHashSet::default();
    let order: Vec<usize> =
        joints.chain(animated).chain(0..document.nodes.len()).filter(|&it| listed.insert(it)).collect();
    let mut taken: FxHashSet<String> = document.nodes.iter().filter_map(|node| node.name.clone()).collect();
    let (mut uses, mut renamed) = (FxHashMap::<String, usize>::default(), 0);
    for node in order {
        let Some(name) = document.nodes[node].name.as_mut().filter(|name| !name.is_empty()) else { continue };
        let number = uses.entry(name.clone()).or_default();
        *number += 1;
        if *number > 1 {
            while !taken.insert(format!("{name}_{number}")) {
                *number += 1;
            }
            *name = format!("{name}_{number}");
            renamed += 1;
        }
    }
    repairs.note("names", renamed, "node", "renamed {} with a duplicate name");
}
