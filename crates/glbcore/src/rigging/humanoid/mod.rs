//! Fits a humanoid skeleton to a shape. The searches work on a figure of height 1 that stands on y = 0
//! with its mirror plane at x = 0, so their lengths are shares of its height.

mod arms;
mod bones;
mod column;
mod evidence;
mod facing;
mod joints;
mod legs;
mod planes;
mod plates;
mod standing;
mod trunk;

use super::symmetry::Mirror;
use super::{Fit, Hints};
use crate::character::{Role, Side};
use crate::geometry::{Solid, Surface};
use crate::{Error, Result};
use glam::{Mat4, Vec3};
use rayon::prelude::*;
use std::collections::BTreeMap;
use {arms::Search, evidence::Evidence, joints::Joints, standing::Standing, trunk::Trunk};

/// Cells inside the solid: enough to find the mirror plane.
const ROUGH_CELLS: usize = 6_000;
/// The log-odds that a file follows glTF and faces +Z. They settle a figure that shows no front.
const AS_STORED: f32 = 0.7;
/// Under this agreement between its halves, a figure is posed and its plane says less than its limbs.
const POSED: f32 = 0.6;
/// A fit is worth at least this when it has found two real arms.
const SOUND_WORTH: f32 = 4.0;
/// Another plane is tried after a sound fit only when its log-odds are this close.
const CLOSE_ODDS: f32 = 2.0;

/// The figure as seen from one mirror plane.
struct Reading {
    standing: Standing,
    joints: Joints,
    worth: f32,
    /// From -1 to 1: which way along Z the toes point.
    ahead: f32,
    /// From 0 to 1, for the limb at +X and the other.
    arms: [f32; 2],
    legs: [f32; 2],
}

pub fn fit(surface: &Surface, hints: &Hints) -> Result<Fit> {
    let rough = Solid::of(surface, ROUGH_CELLS);
    if rough.bounds.size().y < 0.25 * rough.bounds.longest_side() {
        return Err(no_humanoid("it is flat or lies down"));
    }
    let planes = planes::likely(&plates::faded(rough), hints.yaw);
    let read = |&(mirror, odds): &(Mirror, f32)| {
        let reading = Reading::new(Standing::of(surface, mirror), hints, hints.yaw.map(|_| 1.0));
        let odds = odds + 0.6 * reading.worth;
        (reading, odds)
    };
    let (close, far) = planes.split_at(planes.iter().take_while(|it| it.1 >= planes[0].1 - CLOSE_ODDS).count());
    let mut readings: Vec<(Reading, f32)> = close.par_iter().map(read).collect();
    for plane in far {
        if !readings.iter().any(|(reading, _)| reading.worth > SOUND_WORTH) {
            readings.push(read(plane));
        }
    }
    readings.sort_by(|a, b| b.1.total_cmp(&a.1));
    let lead = readings.get(1).map_or(f32::INFINITY, |second| readings[0].1 - second.1);
    let Some((mut reading, _)) = readings.into_iter().next() else { return Err(no_humanoid("it has no volume")) };
    if hints.pins.is_empty() && reading.arms.iter().chain(&reading.legs).all(|&confidence| confidence < 0.25) {
        return Err(no_humanoid("it shows neither arms nor legs"));
    }

    let forwards = match (hints.yaw, pinned_facing(&reading.standing.to_unit, hints)) {
        (Some(_), _) => f32::INFINITY,
        (None, Some(sign)) => sign * f32::INFINITY,
        (None, None) => {
            facing::odds_of_facing_forwards(&reading.standing.solid, &reading.joints, reading.ahead)
                + AS_STORED * reading.standing.mirror.yaw.to_radians().cos()
        }
    };
    // The arms were sought without knowing the front, and one may lie in a cape.
    let is_behind = |arm: &[Vec3; 5]| (arm[3].z - arm[1].z) * forwards.signum() < -0.05;
    if reading.ahead * forwards.signum() < 0.7 && reading.joints.arms.iter().any(is_behind) {
        reading = Reading::new(reading.standing, hints, Some(forwards.signum()));
    }
    reading.joints.place_toes(&reading.standing.solid, Vec3::Z * forwards.signum());
    if forwards < 0.0 {
        reading.turn_round();
    }
    if hints.yaw.is_none() {
        let doubt = ((POSED - reading.standing.mirror.agreement) / (POSED / 3.0)).clamp(0.0, 1.0);
        reading.turn(doubt * reading.joints.twist());
    }
    reading.joints.square_hips();
    let mut skeleton = bones::skeleton(&reading.joints, &unit_pins(&reading.standing.to_unit, hints));
    skeleton.transform(reading.standing.to_unit.inverse());
    let mut confidence = BTreeMap::from([("facing".to_owned(), (forwards.abs().min(lead) / 2.0).tanh())]);
    for (index, side) in Side::BOTH.into_iter().enumerate() {
        confidence.insert(format!("{}Arm", side.word()), reading.arms[index]);
        confidence.insert(format!("{}Leg", side.word()), reading.legs[index]);
    }
    let yaw = hints.yaw.unwrap_or(180.0 - (180.0 - reading.standing.mirror.yaw).rem_euclid(360.0));
    Ok(Fit { skeleton, yaw, confidence })
}

fn no_humanoid(reason: &str) -> Error {
    Error::new(
        format!("the mesh is no standing humanoid: {reason}"),
        "Try --body auto, stand it up along +Y, or place joints with --skeleton",
    )
}

fn unit_pins(to_unit: &Mat4, hints: &Hints) -> BTreeMap<Role, Vec3> {
    hints.pins.iter().map(|(&role, &pin)| (role, to_unit.transform_point3(pin))).collect()
}

/// 1 when the pinned left joints lie at +X, -1 when at -X.
fn pinned_facing(to_unit: &Mat4, hints: &Hints) -> Option<f32> {
    let sided = unit_pins(to_unit, hints).into_iter().filter_map(|(role, pin)| Some(role.side()?.sign() * pin.x));
    Some(sided.sum::<f32>()).filter(|sum| sum.abs() > 0.02).map(f32::signum)
}

impl Reading {
    /// `ahead` is the sign of Z in front of the figure, when that is known.
    fn new(standing: Standing, hints: &Hints, ahead: Option<f32>) -> Self {
        let Standing { to_unit, solid, legs, .. } = &standing;
        let pins = unit_pins(to_unit, hints);
        let backwards = hints.yaw.is_none() && pinned_facing(to_unit, hints) == Some(-1.0);
        let sides = if backwards { [Side::Right, Side::Left] } else { Side::BOTH };
        let arm_pins = sides.map(|side| [1, 2, 3].map(|joint| pins.get(&Role::arm(side)[joint]).copied()));
        let hip_pin = sides.iter().find_map(|&side| pins.get(&Role::UpperLeg(side))).map(|pin| pin.y);

        let trunk = Trunk::find(solid, legs);
        let evidence = Evidence::gather(solid, legs, &trunk);
        let neck_pin = pins.get(&Role::Neck).copied();
        let ahead = ahead.unwrap_or_else(|| facing::by_toes(solid, legs, trunk.crown));
        let search = Search { evidence: &evidence, legs, trunk: &trunk, pins: arm_pins, neck_pin, ahead };
        let (arms, worth) = search.run();
        let joints = Joints::place(solid, legs, &trunk, &arms, hip_pin);
        let arm_confidence = |side: usize| {
            let [_, shoulder, elbow, wrist, _] = joints.arms[side];
            let mean = (evidence.along(shoulder, elbow) + evidence.along(elbow, wrist))
                / (shoulder.distance(elbow) + elbow.distance(wrist));
            if arm_pins[side].iter().flatten().count() >= 2 { 1.0 } else { (mean / 0.3 + 0.15).clamp(0.0, 1.0) }
        };
        // Legs that part above the knee are plain to see.
        let leg_confidence = |side: usize| (legs.crotch / joints.legs[side][1].y).min(1.0);
        let (arms_seen, legs_seen) = ([0, 1].map(arm_confidence), [0, 1].map(leg_confidence));
        Self { standing, joints, worth, ahead, arms: arms_seen, legs: legs_seen }
    }

    /// Makes a figure that faces -Z face +Z.
    fn turn_round(&mut self) {
        self.turn(180.0);
        self.joints.arms.reverse();
        self.joints.legs.reverse();
        self.arms.reverse();
        self.legs.reverse();
    }

    /// By degrees about +Y. The solid is left behind.
    fn turn(&mut self, degrees: f32) {
        let turn = Mat4::from_rotation_y(degrees.to_radians());
        let Joints { trunk, arms, legs } = &mut self.joints;
        let limbs = arms.as_flattened_mut().iter_mut().chain(legs.as_flattened_mut());
        limbs.chain(trunk).for_each(|joint| *joint = turn.transform_point3(*joint));
        self.standing.mirror.yaw += degrees;
        self.standing.to_unit = turn * self.standing.to_unit;
    }
}
