//! Shares a hand's weight out among its fingers. Fingers are far finer than the voxels that the body is bound by.

use crate::character::{Finger, Role, Skeleton};
use crate::document::rigid_on;
use crate::geometry::heat::{self, Mix, Source};
use crate::geometry::{Surface, closest_on_segment};
use glam::Vec3;

/// Skin that faces a bone is that of the finger beside it, and counts as this much farther.
const FACING: f32 = 3.0;
/// How far a joint's blend reaches along the skin, in distances from the bone.
const BLEND: f32 = 0.4;
/// The palm has no bones but these lines, which stop this share short of the knuckles.
const PALM_SHORTFALL: f32 = 0.02;

/// For each point of a hand's surface, weights on `hand` and on the fingers below it.
pub fn finger_weights(surface: &Surface, skeleton: &Skeleton, hand: usize) -> Vec<Mix> {
    let wrist = skeleton.bones[hand].head;
    let mut segments = vec![(hand, [wrist, wrist])];
    for (index, bone) in skeleton
        .bones
        .iter()
        .enumerate()
        .filter(|(index, it)| it.deforms && skeleton.lineage(*index).any(|it| it == hand))
    {
        let Some(Role::Finger(_, finger, joint)) = bone.role else { continue };
        segments.push((index, [bone.head, bone.tail]));
        segments.extend(
            (joint == 0 && finger != Finger::Thumb).then(|| (hand, [wrist, bone.head.lerp(wrist, PALM_SHORTFALL)])),
        );
    }
    let nearest = |point: Vec3, normal: Vec3| {
        let gap = |&(bone, [from, to]): &(usize, [Vec3; 2])| {
            let spoke = point - closest_on_segment(point, from, to).0;
            (bone, spoke, spoke.length() * if spoke.dot(normal) < 0.0 { FACING } else { 1.0 })
        };
        segments.iter().map(gap).min_by(|a, b| a.2.total_cmp(&b.2)).map_or((hand, Vec3::ZERO), |it| (it.0, it.1))
    };
    let normals = surface.vertex_normals();
    let points = || surface.positions.iter().zip(&normals);
    // A mesh may be wound inside out.
    let outwards = points().map(|(&point, normal)| nearest(point, Vec3::ZERO).1.dot(*normal)).sum::<f32>().signum();
    let source = |(&point, &normal): (&Vec3, &Vec3)| {
        let (bone, spoke) = nearest(point, normal * outwards);
        Source { mix: rigid_on(bone as u32), reach: BLEND * spoke.length() }
    };
    heat::spread(surface, &[], &Vec::from_iter(points().map(source)), skeleton.bones.len())
}
