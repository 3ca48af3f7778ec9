//! The pose in which a skin was bound. Some files store a frame of a clip in their nodes instead.

use super::{Hierarchy, Pose};
use crate::document::{Document, Transform};
use crate::geometry::Bounds;
use glam::Mat4;

/// Joints within this share of the skeleton's size of their bound places differ only by rounding.
const SAME_PLACE: f32 = 0.002;
/// A space in which bound joints lie this far from the stored ones, on average, is the wrong space.
const WRONG_SPACE: f32 = 0.35;

impl Pose {
    /// The pose of the largest skin's inverse bind matrices, in the scene's space. It is the rest pose when they agree.
    pub fn bind(document: &Document, hierarchy: &Hierarchy) -> Self {
        let mut pose = Self::rest(document);
        let mut world = pose.world(hierarchy);
        let Some(bound) = bound_joints(document, hierarchy, &world) else { return pose };
        for &node in &hierarchy.order {
            let parent = hierarchy.parents[node].map_or(Mat4::IDENTITY, |parent| world[parent]);
            if let Some(local) = bound[node].map(|matrix| parent.inverse() * matrix).filter(|local| local.is_finite()) {
                pose.locals[node] = Transform::from_matrix(local);
            }
            world[node] = parent * pose.locals[node].matrix();
        }
        pose
    }
}

/// World matrices by node; None when the nodes hold the bind pose already.
fn bound_joints(document: &Document, hierarchy: &Hierarchy, world: &[Mat4]) -> Option<Vec<Option<Mat4>>> {
    let (index, skin) = document.skins.iter().enumerate().rev().max_by_key(|(_, skin)| skin.joints.len())?;
    let unbind = document.accessors[skin.inverse_bind_matrices?].matrices();
    let joints: Vec<(usize, Mat4)> = skin.joints.iter().copied().zip(unbind.iter().map(Mat4::inverse)).collect();
    let &(top, top_bound) = joints.iter().min_by_key(|(node, _)| hierarchy.lineage(*node).count())?;
    let size = Bounds::of(joints.iter().map(|&(node, _)| world[node].w_axis.truncate())).longest_side();
    let gaps = |space: Mat4| {
        joints.iter().map(move |&(node, bound)| (space * bound.w_axis).distance(world[node].w_axis) / size)
    };
    let through_top = world[top] * top_bound.inverse();
    if size == 0.0
        || joints.iter().any(|(_, bound)| !bound.is_finite())
        || gaps(through_top).all(|gap| gap < SAME_PLACE)
    {
        return None;
    }
    // Exporters bind in the space of the scene, of the mesh's node or of the armature's.
    let holders = document.nodes.iter().position(|node| node.skin == Some(index)).into_iter();
    let spaces = [Mat4::IDENTITY].into_iter().chain(holders.chain(hierarchy.parents[top]).map(|node| world[node]));
    let mean_gap = |space: Mat4| gaps(space).sum::<f32>() / joints.len() as f32;
    let nearest = spaces.min_by(|a, b| mean_gap(*a).total_cmp(&mean_gap(*b)));
    let space = nearest.filter(|&space| mean_gap(space) < WRONG_SPACE).unwrap_or(through_top);
    let mut bound = vec![None; world.len()];
    joints.iter().for_each(|&(node, matrix)| bound[node] = Some(space * matrix));
    Some(bound)
}
