//! The node tree.

use super::{Import, name_of, rotation, vector};
use crate::document::{Node, Transform};

impl Import<'_> {
    pub(super) fn add_nodes(&mut self) {
        self.nodes = vec![None; self.scene.nodes.len()];
        let mut waiting: Vec<&ufbx::Node> = self.scene.root_node.children.iter().rev().map(AsRef::as_ref).collect();
        while let Some(source) = waiting.pop() {
            waiting.extend(source.children.iter().rev().map(AsRef::as_ref));
            if is_only_a_skinned_mesh(source) {
                continue;
            }
            let (local, parent) = (&source.local_transform, source.parent.as_ref().and_then(|it| self.node_of(it)));
            let mut node = Node { name: name_of(&source.element), ..Node::default() };
            if let Some(owner) = source.parent.as_ref().filter(|_| source.is_scale_helper) {
                node.name = Some(format!("{}_Scale", owner.element.name));
            }
            node.set_transform(Transform {
                translation: vector(local.translation),
                rotation: rotation(local.rotation),
                scale: vector(local.scale),
            });
            self.nodes[source.element.typed_id as usize] = Some(self.document.add_node(node, parent));
        }
    }
}

/// The first skin that binds the mesh to a bone.
pub(super) fn skin_of(mesh: &ufbx::Mesh) -> Option<&ufbx::SkinDeformer> {
    let is_usable = |skin: &&ufbx::SkinDeformer| {
        !skin.weights.is_empty()
            && skin.clusters.iter().all(|it| it.bone_node.as_ref().is_some_and(|bone| !bone.is_root))
    };
    mesh.skin_deformers.into_iter().find(is_usable)
}

/// glTF ignores the place of a skinned mesh's node, so such a mesh gets a node of its own at the top instead.
fn is_only_a_skinned_mesh(node: &ufbx::Node) -> bool {
    let is_joint = node.element.connections_src.iter().any(|it| it.dst.type_ == ufbx::ElementType::SkinCluster);
    node.children.is_empty() && !is_joint && node.mesh.as_ref().is_some_and(|mesh| skin_of(mesh).is_some())
}
