//! The node tree, and a pose of it.

use crate::document::{Document, Transform, unit_rotation};
use glam::{Mat4, Quat};

#[derive(Debug, Clone)]
pub struct Hierarchy {
    pub parents: Vec<Option<usize>>,
    /// Every node, parents first.
    pub order: Vec<usize>,
}

impl Hierarchy {
    pub fn of(document: &Document) -> Self {
        let parents = document.parents();
        let tops: Vec<usize> = (0..parents.len()).filter(|&node| parents[node].is_none()).collect();
        Self { order: document.subtrees(&tops), parents }
    }

    /// `node`, its parent, and so on upwards.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }

    /// True when `node` is `top` or lies below it.
    pub fn is_within(&self, node: usize, top: usize) -> bool {
        self.lineage(node).any(|above| above == top)
    }
}

/// A local transform and morph weights for every node of a document.
#[derive(Debug, Clone, PartialEq)]
pub struct Pose {
    pub locals: Vec<Transform>,
    pub morphs: Vec<Vec<f32>>,
}

impl Pose {
    /// The pose stored in the nodes, which can differ from the pose that the skin was bound in.
    pub fn rest(document: &Document) -> Self {
        let morphs = document.nodes.iter().map(|node| {
            let Some(mesh) = node.mesh.map(|mesh| &document.meshes[mesh]) else { return Vec::new() };
            let mut weights = node.weights.clone().or_else(|| mesh.weights.clone()).unwrap_or_default();
            weights.resize(mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0), 0.0);
            weights
        });
        Self { locals: document.nodes.iter().map(|node| node.transform()).collect(), morphs: morphs.collect() }
    }

    pub fn world(&self, hierarchy: &Hierarchy) -> Vec<Mat4> {
        let mut world = vec![Mat4::IDENTITY; self.locals.len()];
        for &node in &hierarchy.order {
            let local = self.locals[node].matrix();
            world[node] = hierarchy.parents[node].map_or(local, |parent| world[parent] * local);
        }
        world
    }

    /// One node's world matrix, without computing the others.
    pub fn world_of(&self, hierarchy: &Hierarchy, node: usize) -> Mat4 {
        hierarchy.lineage(node).fold(Mat4::IDENTITY, |below, node| self.locals[node].matrix() * below)
    }

    /// Turns a node about its own origin by a rotation given in world axes.
    pub fn turn(&mut self, hierarchy: &Hierarchy, node: usize, rotation: Quat) {
        let parent = hierarchy.parents[node].map_or(Mat4::IDENTITY, |parent| self.world_of(hierarchy, parent));
        let (axis, angle) = rotation.to_axis_angle();
        // An axis of rotation changes its sense in a mirror.
        let axis = parent.inverse().transform_vector3(axis) * parent.determinant().signum();
        if let Some(axis) = axis.try_normalize() {
            let local = &mut self.locals[node].rotation;
            *local = unit_rotation(Quat::from_axis_angle(axis, angle) * *local);
        }
    }
}
