//! Which way a creature's skeleton faces, and which of its branches come in left and right pairs.

use super::tree::{Tree, best};
use crate::character::Side;
use glam::{Quat, Vec3};

/// A branch whose centre is within this share of the skeleton's size of the middle belongs to no side.
const MIDLINE: f32 = 0.005;
/// The two of a pair differ in length by less than this factor.
const ALIKE: f32 = 1.6;
/// And each lies within this share of its length of the other's mirror image, even in mid-stride.
const MIRRORED: f32 = 0.35;
/// Another axis must be this much more symmetric to replace X, which glTF prescribes.
const CLEARLY_BETTER: f32 = 0.6;

/// The direction of the creature's left.
pub(super) fn leftwards(tree: &Tree, fork: usize) -> Vec3 {
    let bones = tree.below(fork);
    let level = Vec3::new(1.0, 0.0, 1.0);
    let sum = |sign: &dyn Fn(usize) -> f32| {
        let centre = tree.centre(fork);
        (bones.iter().map(|&bone| (tree.places[bone] - centre) * sign(bone)).sum::<Vec3>() * level).try_normalize()
    };
    if let Some(left) = sum(&|bone| tree.words[bone].side.map_or(0.0, Side::sign)) {
        return left;
    }
    let axis = mirror_axis(tree, &bones, tree.centre(fork));
    let ahead = axis.cross(Vec3::Y);
    let by_name = sum(&|bone| f32::from(tree.words[bone].has(&["head"])) - f32::from(tree.words[bone].has(&["tail"])));
    // Heads are held higher than tails.
    let height_of_end =
        |sign: f32| best(bones.iter().map(|&it| tree.places[it]), |it| it.dot(ahead) * sign).map(|it| it.y);
    let forwards = match by_name {
        Some(towards_head) => towards_head.dot(ahead) > 0.0,
        None => axis == Vec3::X || height_of_end(1.0) >= height_of_end(-1.0),
    };
    if forwards { axis } else { -axis }
}

fn mirror_axis(tree: &Tree, bones: &[usize], centre: Vec3) -> Vec3 {
    let asymmetry = |axis: Vec3| {
        let gap = |&bone: &usize| {
            let image = centre + (tree.places[bone] - centre).reflect(axis);
            bones.iter().map(|&other| tree.places[other].distance(image)).fold(f32::INFINITY, f32::min)
        };
        bones.iter().map(gap).sum::<f32>()
    };
    let axes = (1..36u8).map(|step| Quat::from_rotation_y((f32::from(step) * 5.0).to_radians()) * Vec3::X);
    let likeliest = best(axes, |axis| -asymmetry(axis));
    likeliest.filter(|&axis| asymmetry(axis) < CLEARLY_BETTER * asymmetry(Vec3::X)).unwrap_or(Vec3::X)
}

/// The side of a branch that has a twin among its siblings, or a side in its name.
pub(super) fn side_of(tree: &Tree, top: usize, left: Vec3) -> Option<Side> {
    if let Some(side) = tree.words[top].side {
        return Some(side);
    }
    let parent = tree.hierarchy.parents[top]?;
    let offset = |bone: usize| (tree.centre(bone) - tree.places[parent]).dot(left) / tree.size();
    let alike = |a: f32, b: f32| a.max(b) < ALIKE * a.min(b);
    let (own, image) = (offset(top), tree.places[parent] + (tree.centre(top) - tree.places[parent]).reflect(left));
    let is_twin = |&other: &usize| {
        let theirs = offset(other);
        let gap = image.distance(tree.centre(other));
        own * theirs < 0.0
            && own.abs().min(theirs.abs()) > MIDLINE
            && alike(tree.span(top), tree.span(other))
            && gap < MIRRORED * tree.span(top)
    };
    tree.branches[parent].iter().any(is_twin).then_some(if own > 0.0 { Side::Left } else { Side::Right })
}
