//! Follow-through: tails, ears and other loose chains trail the body on damped springs.

use crate::anatomy::{Anatomy, Appendage};
use crate::take::Take;
use glam::{Quat, Vec3};
use glbcore::character::Chain;
use std::f32::consts::TAU;

/// Of critical damping: a chain swings past once and settles.
const DAMPING: f32 = 0.45;
/// Seconds that a loop runs before it is recorded, by when its springs have forgotten how they started.
const WARM_UP: f32 = 3.0;
/// Seconds in one step of the integration, well under the fastest spring's period.
const TIME_STEP: f32 = 1.0 / 240.0;

/// A chain's natural frequency at its base in hertz, and the most that it bends in radians.
fn looseness(anatomy: &Anatomy, chain: Chain) -> Option<(f32, f32)> {
    match chain {
        Chain::Tail if anatomy.undulates() => None,
        Chain::Tail => Some((3.2, 0.8)),
        Chain::Ear(_) => Some((4.5, 0.45)),
        Chain::Branch(_) | Chain::Arm(..) => Some((4.5, 0.3)),
        _ => Some((6.0, 0.2)),
    }
}

pub fn follow_through(anatomy: &Anatomy, take: &mut Take) {
    for appendage in &anatomy.appendages {
        if let Some((hertz, most)) = looseness(anatomy, appendage.chain) {
            trail(anatomy, appendage, take, hertz, most);
        }
    }
}

fn trail(anatomy: &Anatomy, appendage: &Appendage, take: &mut Take, hertz: f32, most: f32) {
    let (puppet, count) = (anatomy.puppet, appendage.bones.len() as f32);
    let links = appendage.bones.iter().enumerate().map(|(link, &bone)| {
        let ends: Vec<Vec3> =
            take.frames.iter().map(|frame| frame.carry(puppet, bone, appendage.path[link + 1])).collect();
        // Links farther out are looser, so they trail more and later.
        let lags = spring_lag(&ends, take, hertz * (1.0 - 0.35 * link as f32 / count));
        let bends = take.frames.iter().zip(ends).zip(lags).map(|((frame, end), lag)| {
            let bend = (end - frame.places[bone]).normalize_or_zero().cross(lag) * 1.5 / appendage.length;
            Quat::from_scaled_axis(bend.normalize_or_zero() * most * (bend.length() / most).tanh() / count)
        });
        (bone, bends.collect::<Vec<Quat>>())
    });
    for (bone, bends) in links.collect::<Vec<_>>() {
        take.frames.iter_mut().zip(bends).for_each(|(frame, bend)| frame.turn(puppet, bone, bend));
    }
}

/// How far a mass on a spring is from the point that drags it, in each frame.
fn spring_lag(path: &[Vec3], take: &Take, hertz: f32) -> Vec<Vec3> {
    let (omega, substeps) = (TAU * hertz, (1.0 / take.fps / TIME_STEP).ceil());
    let (mut place, mut velocity, step) = (path[0], Vec3::ZERO, 1.0 / take.fps / substeps);
    let mut lags = vec![Vec3::ZERO; path.len()];
    let laps = if take.loops { 1 + (WARM_UP / take.seconds()).ceil() as usize } else { 1 };
    for _ in 0..laps {
        lags[0] = place - path[0];
        for frame in 1..path.len() {
            for substep in 1..=substeps as usize {
                let anchor = path[frame - 1].lerp(path[frame], substep as f32 / substeps);
                velocity += (omega * omega * (anchor - place) - 2.0 * DAMPING * omega * velocity) * step;
                place += velocity * step;
            }
            lags[frame] = place - path[frame];
        }
    }
    lags
}
