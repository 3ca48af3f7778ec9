//! What lies beyond the front legs and beyond the hind legs, before it is known which end is the head.

use super::shape::{Shape, best};
use super::stance::Stance;
use crate::geometry::{Curve, Flood};
use glam::{Quat, Vec3};

/// The share of an end's flesh that lies beyond the back of its skull.
const OUTERMOST: f32 = 0.12;
/// Places along the trunk from which distances are measured. They are the labels in the flood, and the legs have the next.
const STATIONS: usize = 9;
/// What stands out from the trunk, beyond the largest few pieces, is spines and tufts.
const MOST_PIECES: usize = 10;

/// A smaller piece is the roughness of the grid.
const FEWEST_CELLS: usize = 8;

/// A cell that stands out from the trunk.
#[derive(Clone, Copy)]
struct Place {
    point: Vec3,
    depth: f32,
    /// The way from the trunk, less a toll for straying from the plane.
    reach: f32,
}

#[derive(Debug, Clone)]
pub struct End {
    /// The middle of the trunk above the outermost legs.
    pub hub: Vec3,
    /// The last thick place: the skull, if this is the head.
    pub knob: Vec3,
    /// The nose, if this is the head.
    pub snout: Vec3,
    /// From the hub to the farthest point that is no wing, ear or horn: the tail, if this is the rear.
    pub tail: Curve,
}

/// The end that lies forwards, then the other.
pub fn ends(shape: &Shape, stance: &Stance) -> [End; 2] {
    let (frame, core) = (&stance.frame, shape.point(shape.core));
    let outwards = [frame.forward, -frame.forward];
    let hubs =
        [(stance.pairs.first(), outwards[0]), (stance.pairs.last(), outwards[1])].map(|(pair, outwards)| match pair {
            Some(pair) if stance.pairs.len() == 2 && pair.mean(|leg| leg.free) < shape.girth => {
                haunches(shape, pair.hub(shape), outwards)
            }
            Some(pair) => pair.hub(shape),
            None => core,
        });
    let pieces = beyond_trunk(shape, stance, hubs);
    // The head and the tail are the two pieces that hold the most flesh and lead farthest out.
    let worths = [0, 1].map(|end| {
        let worth = |places: &Vec<Place>| {
            let flesh: f32 = places.iter().map(|place| flesh(shape, place)).sum();
            let lead: f32 =
                places.iter().map(|it| self::flesh(shape, it) * (it.point - hubs[end]).dot(outwards[end])).sum();
            flesh.cbrt() * shape.cell + 0.3 * places[0].reach + lead / flesh.max(f32::MIN_POSITIVE)
        };
        pieces.iter().map(worth).chain([0.0]).collect::<Vec<f32>>()
    });
    let choices = (0..=pieces.len()).flat_map(|front| (0..=pieces.len()).map(move |rear| [front, rear]));
    let choices = choices.filter(|&[front, rear]| front != rear);
    let chosen = best(choices, |&[front, rear]| worths[0][front] + worths[1][rear]).unwrap_or_default();
    [0, 1].map(|end| {
        let (hub, places) = (hubs[end], pieces.get(chosen[end]).map_or(&[][..], Vec::as_slice));
        let knob = knob(shape, places).unwrap_or(hub + outwards[end] * 0.5 * shape.radius(hub));
        let tail = shape.route(hub, places.first().map_or(knob, |place| place.point));
        let ahead = (knob - hub).with_y(0.0) / shape.girth + 2.0 * outwards[end];
        let snout = snout(shape, hub, knob, ahead.normalize_or(outwards[end]));
        End { hub, knob, snout, tail }
    })
}

/// The pieces that are left without the trunk and the legs, each with its farthest place first.
fn beyond_trunk(shape: &Shape, stance: &Stance, [front, rear]: [Vec3; 2]) -> Vec<Vec<Place>> {
    let frame = &stance.frame;
    let trunk = shape.route(front, rear).divided(STATIONS - 1);
    let radii: Vec<f32> = (trunk.iter())
        .map(|&point| {
            let widest = shape.chord(point, Vec3::Y).max(shape.chord(point, frame.left())) / 2.0;
            (1.1 * widest).clamp(1.2 * shape.radius(point), 1.6 * shape.radius(point))
        })
        .collect();
    let shins = stance.legs().flat_map(|leg| leg.path.between(0.0, 0.25 * leg.free).divided(4));
    let thighs = shape.solid.covered_by(stance.legs().flat_map(|leg| shape.tube(&leg.outside(), 1.8)));
    let seeds = trunk.iter().copied().zip(0..).chain(shins.map(|point| (point, STATIONS as u16)));
    let flood =
        Flood::new(&shape.solid, seeds.map(|(point, label)| (shape.solid.grid.index_at(point), label)), |_| 1.0);
    let place = |&cell: &usize| {
        let (point, depth) = (shape.point(cell), shape.solid.depths[cell]);
        let aside = frame.across(point).abs() - depth.max(0.3 * shape.girth);
        // What has a twin across the plane, or is thin and raised, is no part of the backbone. The rest may be
        // a turned head or a curled tail.
        let is_wing = depth < 0.2 * shape.girth && point.y > rear.y + shape.girth;
        let toll = if aside <= 0.0 {
            0.0
        } else if is_wing || shape.is_near(frame.mirror(point)) {
            4.0
        } else {
            0.8
        };
        let is_paired = !shape.is_near(frame.onto_plane(point)) && shape.is_near(frame.mirror(point));
        Place { point, depth, reach: if is_paired { 0.0 } else { flood.costs[cell] - toll * aside } }
    };
    let waist = frame.ahead(trunk[STATIONS / 2]);
    let stands_out = |cell: usize| {
        let Some(&radius) = radii.get(usize::from(flood.labels[cell])).filter(|&&it| flood.costs[cell] > it) else {
            return false;
        };
        // The back, a wing or the rim of a shell would join the two ends. A head above the waist stays whole.
        let is_head = flood.costs[cell] > 2.0 * radius && shape.solid.depths[cell] > 0.3 * shape.girth;
        let on_waist = (frame.ahead(shape.point(cell)) - waist).abs() < shape.cell && !is_head;
        !on_waist && !thighs[cell] && place(&cell).reach > 0.5 * radius
    };
    let pieces =
        shape.solid.pieces(stands_out).into_iter().take(MOST_PIECES).filter(|cells| cells.len() >= FEWEST_CELLS).map(
            |cells| {
                let mut places: Vec<Place> = cells.iter().map(place).collect();
                places.sort_unstable_by(|a, b| b.reach.total_cmp(&a.reach));
                places
            },
        );
    pieces.collect()
}

/// From 0 to 1. Horns, whiskers and membranes hold little.
fn flesh(shape: &Shape, place: &Place) -> f32 {
    (place.depth / (0.3 * shape.girth)).min(1.0).powi(2)
}

/// The paws of a sitting animal lie ahead of its hips, which are where the trunk is thickest, farther down and out.
fn haunches(shape: &Shape, hub: Vec3, outwards: Vec3) -> Vec3 {
    let steps = (0..=8).flat_map(|out| (0..=8).map(move |down| outwards * out as f32 - Vec3::Y * down as f32));
    let places = steps.map(|steps| hub + steps * 0.2 * shape.girth);
    let has_no_neck = |place: &Vec3| {
        (1..4).all(|step| shape.solid.depth(hub.lerp(*place, step as f32 / 4.0)) >= 0.95 * shape.solid.depth(hub))
    };
    best(places.filter(has_no_neck), |&place| shape.solid.depth(place) - 0.1 * place.distance(hub)).unwrap_or(hub)
}

/// The deepest of the outermost places, which come first.
fn knob(shape: &Shape, places: &[Place]) -> Option<Vec3> {
    let mut left = OUTERMOST * places.iter().map(|place| flesh(shape, place)).sum::<f32>();
    let edge = places.iter().find(|place| {
        left -= flesh(shape, place);
        left <= 0.0
    })?;
    // The middle of a ball lies its radius short of the ball's far side.
    let reaching = || places.iter().filter(|place| place.reach + 0.7 * place.depth >= edge.reach);
    let deepest = reaching().map(|place| place.depth).fold(0.0, f32::max);
    let thick = reaching().filter(|place| place.depth >= 0.6 * deepest);
    best(thick, |place| place.depth + 0.25 * place.reach).map(|place| place.point)
}

/// The end of the ray from the skull that runs through the most flesh and leads away from the trunk at `hub`.
pub fn snout(shape: &Shape, hub: Vec3, skull: Vec3, ahead: Vec3) -> Vec3 {
    let (across, radius) = (Vec3::Y.cross(ahead), shape.radius(skull));
    let turns = (-7..=7).flat_map(|yaw| (-1..=5).map(move |pitch| (yaw as f32 * 0.2, pitch as f32 * 0.22)));
    let rays = turns.map(|(yaw, pitch)| Quat::from_rotation_y(yaw) * Quat::from_axis_angle(across, pitch) * ahead);
    let ends = rays.map(|ray| skull + ray * shape.solid.reach(skull, ray).clamp(shape.cell / 2.0, 5.0 * radius));
    let worth = |&end: &Vec3| {
        // Flesh that is nearer to the trunk than the skull is belongs to the neck or the chest.
        let flesh = |point: Vec3| {
            let outwards = (point.distance(hub) - skull.distance(hub)) / radius;
            (shape.solid.depth(point) / radius).min(1.0).sqrt() * (1.0 + 4.0 * outwards).clamp(-1.0, 1.0)
        };
        let flesh: f32 = (1..=8).map(|step| flesh(skull.lerp(end, step as f32 / 8.0))).sum();
        flesh * end.distance(skull) * (3.0 + (end - skull).normalize_or_zero().dot(ahead - 0.3 * Vec3::Y))
    };
    best(ends, worth).unwrap_or(skull)
}
