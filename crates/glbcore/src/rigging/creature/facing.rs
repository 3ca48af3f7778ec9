//! Which end of a creature is its head. Each sign gives log-odds that are limited to its worth, so none decides alone.

use super::ends::End;
use super::frame::Frame;
use super::limbs::Limb;
use super::shape::{Shape, mean};
use super::stance::Stance;
use crate::character::{Chain, Role};
use crate::geometry::{Curve, Surface};
use crate::rigging::Hints;
use glam::Vec3;
use std::collections::BTreeMap;

/// glTF asks models to face +Z, and most do.
const CONVENTION: f32 = 0.4;

/// Each sign is a measure, the value at which it is clear, and its worth.
fn weigh<const N: usize>(signs: [(f32, f32, f32); N]) -> f32 {
    signs.into_iter().map(|(measure, clear, worth)| (measure / clear).tanh() * worth).sum()
}

/// Infinite odds when the user has settled the facing, by a turn or by pinned joints.
pub fn settled(shape: &Shape, frame: &Frame, hints: &Hints) -> Option<f32> {
    if let Some(yaw) = hints.yaw {
        return Some(Frame::new(frame.origin, yaw).forward.dot(frame.forward).signum() * f32::INFINITY);
    }
    let lead = |(role, &pin): (&Role, &Vec3)| match role {
        Role::Head | Role::Link(Chain::Neck, _) => (pin - shape.center).dot(frame.forward),
        Role::Link(Chain::Tail, _) => (shape.center - pin).dot(frame.forward),
        _ => role.side().map_or(0.0, |side| side.sign() * frame.across(pin)),
    };
    let lead: f32 = hints.pins.iter().map(lead).sum();
    (lead.abs() > shape.cell).then(|| lead.signum() * f32::INFINITY)
}

/// The odds that the first end is the head, for a body with legs or wings.
pub fn of_limbed(shape: &Shape, stance: &Stance, ends: &[End; 2]) -> f32 {
    let (frame, girth) = (&stance.frame, shape.girth);
    let lead = |measure: &dyn Fn(&End) -> f32| measure(&ends[0]) - measure(&ends[1]);
    let per_leg =
        |measure: &dyn Fn(&Limb) -> f32| stance.legs().map(measure).sum::<f32>() / stance.legs().count().max(1) as f32;
    let thin = |end: &End| {
        let points = end.tail.divided(20).into_iter();
        points.filter(|&point| shape.radius(point) < 0.3 * girth).count() as f32 / 20.0 * end.tail.length() / girth
    };
    let fan = |end: &End| shape.flatness(&end.tail.between(0.6 * end.tail.length(), end.tail.length())).max(2.0);
    // Insects and spiders carry their bulk behind, and have neither toes nor hocks.
    let (beast, bug) = if stance.pairs.len() > 2 { (0.3, 1.0) } else { (1.0, 0.0) };
    weigh([
        (per_leg(&|leg| toes(shape, frame, leg)), 0.25, 2.0 * (1.0 - bug)),
        (per_leg(&|leg| hock(frame, leg)), 0.06, 1.0 * beast),
        (lead(&|end| end.knob.y) / girth, 1.0, 1.2 * beast),
        (lead(&|end| ears(shape, frame, end)), 1.0, 1.5),
        (-lead(&thin), 2.0, 1.2),
        (-lead(&fan), 1.0, 1.2),
        (lead(&|end| shape.radius(end.knob)) / girth, 0.25, 1.0 - 1.7 * bug),
        (per_leg(&|leg| (leg.base - shape.point(shape.core)).dot(frame.forward)) / girth, 0.5, 2.0 * bug),
        (lead(&|end| feelers(shape, frame, end)), 1.0, 1.5 * bug),
        (sweep(shape, frame), 0.1, 1.5),
        (frame.forward.z, 1.0, CONVENTION),
    ])
}

/// How far the sole lies ahead of the ankle, as a share of its length.
fn toes(shape: &Shape, frame: &Frame, leg: &Limb) -> f32 {
    let rise = (3.0 * leg.radius + shape.cell).min(0.3 * leg.free + shape.cell);
    let Some((_, ankle)) = leg.path.stations().find(|it| it.1.y > leg.tip().y + rise) else { return 0.0 };
    let lead = |lift: f32| {
        let sole = leg.tip() + Vec3::Y * lift * shape.cell;
        let (ahead, behind) = (shape.solid.reach(sole, frame.forward), shape.solid.reach(sole, -frame.forward));
        (2.0 * (sole - ankle).dot(frame.forward) + ahead - behind) / (ahead + behind + 2.0 * shape.cell)
    };
    lead(0.0).midpoint(lead(1.0)).clamp(-1.0, 1.0)
}

/// How far a leg bends backwards, as a share of its length. Hocks and elbows do; knees are mostly hidden.
fn hock(frame: &Frame, leg: &Limb) -> f32 {
    (leg.tip().midpoint(leg.base) - leg.middle()).dot(frame.forward) / leg.free
}

/// How much sticks out to both sides of an end's knob: ears, horns, feelers, whiskers.
fn ears(shape: &Shape, frame: &Frame, end: &End) -> f32 {
    let near = 2.0 * shape.radius(end.knob) + 0.5 * shape.girth;
    let on_side = |sign: f32| {
        let tips = shape.tips.iter().filter(|tip| {
            let offset = shape.point(tip.cell) - end.knob;
            let beside = sign * offset.dot(frame.left()) > 0.3 * shape.radius(end.knob);
            beside && offset.y > -0.3 * near && offset.length() < near + tip.prominence.min(near)
        });
        tips.map(|tip| (3.0 * tip.prominence / shape.girth).min(1.0)).sum::<f32>()
    };
    on_side(1.0).min(on_side(-1.0)).min(2.0)
}

/// How many tips beside the plane and off the floor lie well beyond an end's legs: feelers, fangs, pincers.
fn feelers(shape: &Shape, frame: &Frame, end: &End) -> f32 {
    let outwards = frame.forward * (end.knob - end.hub).dot(frame.forward).signum();
    let is_feeler = |&point: &Vec3| {
        let is_beyond = (point - end.hub).dot(outwards) > 2.0 * shape.girth;
        is_beyond && shape.level(point) > 0.15 && !shape.is_near(frame.onto_plane(point))
    };
    shape.tips.iter().map(|tip| shape.point(tip.cell)).filter(is_feeler).count().min(2) as f32
}

/// Wings and fins are thickest in front: how far their flesh lies ahead of their area, over its breadth.
fn sweep(shape: &Shape, frame: &Frame) -> f32 {
    let outer = || shape.solid.balls().filter(|ball| frame.across(ball.0).abs() > 2.0 * shape.girth);
    let Some(middle) = mean(outer().map(|ball| ball.0)) else { return 0.0 };
    let sums: Vec3 = outer()
        .map(|(point, _)| {
            let (ahead, aside) = ((point - middle).dot(frame.forward), frame.across(point).abs());
            Vec3::new(ahead * shape.solid.depth(point + Vec3::Y * 0.5 * shape.cell) / shape.cell, ahead.abs(), aside)
        })
        .sum();
    let share = outer().count() as f32 / shape.solid.cells.len() as f32;
    sums.x / (sums.y + shape.cell) * (10.0 * share).min(1.0)
}

/// The odds that the end of a snake's or a fish's line is its head, and its start the tail.
pub fn of_line(shape: &Shape, surface: &Surface, line: &Curve) -> f32 {
    let ends = [line.clone(), line.reversed()].map(|line| line.between(0.75 * line.length(), line.length()));
    let lead = |measure: &dyn Fn(&Curve) -> f32| measure(&ends[0]) - measure(&ends[1]);
    // Eyes and a mouth take many vertices, and the tip of a tail few.
    let face = |end: &Curve| {
        let near = surface.positions.iter().filter(|it| it.distance(end.end()) < 3.5 * shape.girth);
        (near.count() as f32 + 1.0).ln()
    };
    // Open jaws are as flat as a fin, but a long thin body has no tail fin to confuse them with.
    let fish = if line.length() < 25.0 * shape.girth { 1.0 } else { 0.0 };
    let blunt = |end: &Curve| shape.typical_radius(&end.between(end.length() - 3.0 * shape.girth, end.length()));
    weigh([
        (lead(&|end| shape.typical_radius(end)) / shape.girth, 0.25, 2.0),
        (lead(&blunt) / shape.girth, 0.3, 1.0),
        (-lead(&|end| shape.flatness(&end.between(0.5 * end.length(), end.length())).max(2.0)), 1.0, 2.0 * fish),
        (lead(&|end| end.end().y) / shape.girth, 4.0, 1.5),
        (lead(&face), 0.8, 2.0),
        ((line.end() - line.start()).normalize_or_zero().z, 1.0, CONVENTION),
    ])
}

/// The odds that a body with no ends faces forwards: a face is where its upper part has the most detail.
pub fn of_lump(shape: &Shape, surface: &Surface, frame: &Frame) -> f32 {
    let upper = creases(shape, surface).into_iter().filter(|it| shape.level(it.0) > 0.3);
    let sides = upper.map(|(point, area)| area * (point - shape.center).normalize_or_zero().dot(frame.forward));
    weigh([(sides.sum::<f32>() / shape.girth.powi(2), 0.2, 2.0), (frame.forward.z, 1.0, CONVENTION)])
}

/// Small patches of the surface, each with the area by which it fails to be flat.
fn creases(shape: &Shape, surface: &Surface) -> Vec<(Vec3, f32)> {
    let side = (0.25 * shape.girth).max(2.0 * shape.cell);
    let mut patches: BTreeMap<[i32; 3], (Vec3, f32)> = BTreeMap::new();
    for triangle in 0..surface.triangles.len() {
        let middle = surface.corners(triangle).into_iter().sum::<Vec3>() / 3.0;
        let patch = patches.entry(((middle - shape.center) / side).round().as_ivec3().into()).or_default();
        let normal = surface.area_normal(triangle);
        *patch = (patch.0 + normal, patch.1 + normal.length());
    }
    let place = |at: [i32; 3]| shape.center + glam::IVec3::from(at).as_vec3() * side;
    patches.into_iter().map(|(at, (normal, area))| (place(at), area - normal.length())).collect()
}
