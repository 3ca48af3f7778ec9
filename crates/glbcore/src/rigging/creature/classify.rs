//! Which kind of body a shape is.

use super::limbed::Limbed;
use super::shape::{Shape, extent, mean};
use super::stance::{Pair, Stance};
use super::tube;
use crate::character::Body;
use crate::geometry::Curve;
use glam::{Quat, Vec3};

/// Of the girth: a tube that is longer is a snake even with fins, and a shorter one only without.
const SNAKE_LENGTH: f32 = 17.0;
const WORM_LENGTH: f32 = 7.0;
/// The share of a snake's volume that lies around its line.
const TUBE_SHARE: f32 = 0.8;
/// The flesh of an upright body spreads this many times farther up and down than from front to back.
const UPRIGHT: f32 = 1.15;
/// Between this and `UPRIGHT` lie hens and sheep, but also people with a great hammer.
const LEVEL: f32 = 0.75;
/// The share of a blob's volume that lies in balls of most of its girth.
const BLOB_SHARE: f32 = 0.85;
/// Of the girth: birds stand on thinner legs than this, and people on thicker ones.
const BIRD_LEG: f32 = 0.13;

/// What the shape suggests before its backbone is traced.
pub enum Outline {
    /// With its line.
    Snake(Curve),
    Blob,
    /// It stands as a person does, on two legs or in a robe.
    Upright,
    /// It has legs under a level trunk.
    Standing,
    /// It is the same from several sides, as a starfish or a table is.
    Radial,
    Legless,
}

pub fn outline(shape: &Shape, stance: &Stance) -> Outline {
    let pairs = &stance.pairs[..];
    let stubs = stance.legs().all(|leg| leg.free < shape.girth);
    if stubs && !matches!(pairs.len(), 1 | 2) && lump_share(shape) > BLOB_SHARE && is_compact(shape) {
        return Outline::Blob;
    }
    // Two coils can pass for a pair of legs, but real legs would lie outside the tube.
    if (stubs || pairs.len() == 1)
        && let Some(line) = tube_of(shape, SNAKE_LENGTH, if stubs { TUBE_SHARE } else { 0.97 })
    {
        return Outline::Snake(line);
    }
    let upright = match uprightness(shape, stance) {
        // A rearing horse is about as upright as a stout person, but on far thinner legs.
        ratio if ratio < 1.3 * UPRIGHT && has_thin_legs(shape, stance) => ratio > UPRIGHT && has_head_over_feet(shape),
        ratio if ratio > UPRIGHT && !has_bird_legs(shape, stance) => true,
        ratio => ratio > LEVEL && (!pairs.is_empty() || matches!(stance.supports, 2 | 3)) && has_head_over_feet(shape),
    };
    match pairs {
        _ if upright && !is_on_all_fours(shape, stance) => Outline::Upright,
        [] => Outline::Legless,
        _ if stubs && has_tail_fin(shape, stance) => Outline::Legless,
        _ if pairs.len() < 4 && has_no_front(shape) => Outline::Radial,
        _ => Outline::Standing,
    }
}

/// The line through a body that is little but a tube of at least this many girths.
fn tube_of(shape: &Shape, shortest: f32, least_share: f32) -> Option<Curve> {
    let line = tube::trace(shape, None);
    let is_round = || shape.flatness(&line) < 2.0;
    (line.length() > shortest * shape.girth && is_round() && shape.share_within(shape.tube(&line, 1.4)) > least_share)
        .then_some(line)
}

pub fn worm(shape: &Shape) -> Option<Curve> {
    tube_of(shape, WORM_LENGTH, TUBE_SHARE)
}

fn lump_share(shape: &Shape) -> f32 {
    shape.share_within(shape.cells_deeper(0.75).map(|(cell, depth)| (cell, 1.25 * depth)))
}

fn is_compact(shape: &Shape) -> bool {
    shape.size < 5.0 * shape.girth
}

fn uprightness(shape: &Shape, stance: &Stance) -> f32 {
    // Without legs to go by, a body may lie along any direction.
    let turns = if stance.pairs.is_empty() { 0..4 } else { 0..1 };
    let level =
        turns.map(|turn| Quat::from_rotation_y(turn as f32 * std::f32::consts::FRAC_PI_4) * stance.frame.forward);
    shape.bulk_along(Vec3::Y) / level.map(|direction| shape.bulk_along(direction)).fold(0.0, f32::max)
}

/// Whether a half, a third or a fifth of a turn brings the shape onto itself.
fn has_no_front(shape: &Shape) -> bool {
    let skin = || shape.solid.balls().filter(|ball| ball.1 < 1.5 * shape.cell).step_by(5);
    [2.0, 3.0, 5.0].into_iter().any(|fold| {
        let turn = Quat::from_rotation_y(std::f32::consts::TAU / fold);
        let missed = skin().filter(|ball| !shape.is_near(shape.center + turn * (ball.0 - shape.center)));
        missed.count() * 50 < skin().count()
    })
}

/// Whether the flesh over the feet goes up to the top. Over a bird's or a beast's feet lies its back.
fn has_head_over_feet(shape: &Shape) -> bool {
    let soles = shape.solid.balls().map(|ball| ball.0).filter(|&point| shape.level(point) < 0.08);
    let feet = mean(soles).unwrap_or(shape.center);
    let thick = || shape.cells_deeper(0.35).map(|(cell, _)| shape.point(cell));
    let over_feet = thick().filter(|point| (*point - feet).with_y(0.0).length() < 0.06 * shape.height);
    extent(over_feet.map(|point| point.y)).1 > extent(thick().map(|point| point.y)).1 - 0.12 * shape.height
}

/// Two like pairs on the floor, one before the other. Hands hang beside the feet, and a cape's corners are thin.
fn is_on_all_fours(shape: &Shape, stance: &Stance) -> bool {
    let planted: Vec<&Pair> = stance.pairs.iter().filter(|pair| pair.is_planted()).collect();
    let [front, .., hind] = planted[..] else { return false };
    let [one, other] = [front, hind].map(|pair| pair.mean(|leg| leg.radius) + shape.cell / 2.0);
    let ahead = |pair: &Pair| pair.mean(|leg| stance.frame.ahead(leg.path.at(0.3 * leg.free)));
    let is_apart = (ahead(front) - ahead(hind)).abs() > (0.7 * (one + other)).max(0.06 * shape.height);
    // The folds of a robe are stubs under a far taller body than any sitting animal has.
    let is_robe = uprightness(shape, stance) > 2.0 * UPRIGHT && front.mean(|leg| leg.free) < 2.0 * shape.girth;
    one.min(other) > 0.55 * one.max(other) && is_apart && !is_robe
}

/// Whether either end of the body is a thin sheet, upright like a fish's tail or level like a whale's.
pub fn has_tail_fin(shape: &Shape, stance: &Stance) -> bool {
    let line = tube::trace(shape, Some(stance.frame.forward));
    let is_fin = |line: Curve| shape.flatness(&line.between(0.0, 0.12 * line.length())) > 3.0;
    line.length() > 3.0 * shape.girth && (is_fin(line.reversed()) || is_fin(line))
}

/// Two thin legs, with nothing thicker beside them.
pub fn has_bird_legs(shape: &Shape, stance: &Stance) -> bool {
    let shins = stance.pairs.first().map_or(0.0, |pair| 0.5 * shape.level(pair.base()).min(0.3));
    has_thin_legs(shape, stance)
        && shape.cells_deeper(1.7 * BIRD_LEG).all(|(cell, _)| shape.level(shape.point(cell)) > shins)
}

fn has_thin_legs(shape: &Shape, stance: &Stance) -> bool {
    matches!(&stance.pairs[..], [pair] if pair.mean(|leg| leg.radius) < BIRD_LEG * shape.girth)
}

/// By its legs, its wings and its tail.
pub fn of_limbed(shape: &Shape, animal: &Limbed) -> Body {
    let has_wings = animal.parts.wings(shape).next().is_some();
    let tail = (!animal.backbone.tail.is_empty()).then(|| Curve::new(animal.backbone.tail.iter().copied()));
    let reptile_tail = tail.is_some_and(|tail| tail.length() > 4.0 * shape.girth && shape.flatness(&tail) < 2.2);
    match animal.stance.pairs.len() {
        0 | 1 if has_wings && reptile_tail => Body::Dragon,
        0 | 1 => Body::Avian,
        2 if has_wings => Body::Dragon,
        2 => Body::Quadruped,
        3 => Body::Hexapod,
        _ => Body::Octopod,
    }
}

/// Whether the body is plainly longer than it is tall.
pub fn is_level(shape: &Shape, stance: &Stance) -> bool {
    uprightness(shape, stance) < LEVEL
}
