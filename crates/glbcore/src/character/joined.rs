//! A rig with every limb in one piece. Some files hang feet from the root, so that turning a leg leaves its foot behind.

use super::{Hierarchy, Pose, Rig, Role};
use crate::document::Transform;
use glam::Mat4;

/// Pose the rig with `hierarchy`, starting from `join(rest)`, and pass the result through `split` to store it.
/// For a rig that is in one piece already, neither changes anything.
#[derive(Debug, Clone)]
pub struct Joined {
    pub hierarchy: Hierarchy,
    /// The nodes that have another parent here than in the file.
    pub moved: Vec<usize>,
    stored: Hierarchy,
}

impl Joined {
    pub fn new(rig: &Rig, stored: &Hierarchy) -> Self {
        let (mut hierarchy, mut moved) = (stored.clone(), Vec::new());
        for (&role, &node) in &rig.roles {
            let Some(leader) = rig.leader(role) else { continue };
            // Shoulders may hang from any bone of the trunk.
            let on_trunk = matches!(role, Role::Shoulder(_) | Role::UpperArm(_))
                && rig.node(Role::Hips).is_some_and(|hips| hierarchy.is_within(node, hips));
            if !on_trunk && !hierarchy.is_within(node, leader) && !hierarchy.is_within(leader, node) {
                hierarchy.parents[node] = Some(leader);
                moved.push(node);
            }
        }
        if !moved.is_empty() {
            let mut order = stored.order.clone();
            order.sort_by_cached_key(|&node| hierarchy.lineage(node).count());
            hierarchy.order = order;
        }
        Self { hierarchy, moved, stored: stored.clone() }
    }

    /// A pose of the file's hierarchy, as a pose of the joined one.
    pub fn join(&self, pose: Pose) -> Pose {
        self.rehang(pose, &self.stored, &self.hierarchy)
    }

    /// A pose of the joined hierarchy, as a pose of the file's.
    pub fn split(&self, pose: Pose) -> Pose {
        self.rehang(pose, &self.hierarchy, &self.stored)
    }

    fn rehang(&self, mut pose: Pose, from: &Hierarchy, to: &Hierarchy) -> Pose {
        if self.moved.is_empty() {
            return pose;
        }
        let world = pose.world(from);
        for &node in &self.moved {
            let local = to.parents[node].map_or(Mat4::IDENTITY, |parent| world[parent].inverse()) * world[node];
            if local.is_finite() {
                pose.locals[node] = Transform::from_matrix(local);
            }
        }
        pose
    }
}
