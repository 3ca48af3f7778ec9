//! A humanoid giving a blow and taking one. Hips lead, the chest follows, and the hand and head come last.

use super::Motion;
use super::footfall::stride;
use crate::anatomy::Anatomy;
use crate::controls::{ArmPose, Controls, Step};
use crate::curve::{curve, flight};
use glam::Vec3;
use glbcore::character::Side;

/// A cut with whatever the hand holds, a punch when it is empty, and a kick when the arms cannot move.
pub fn attack<'a>(anatomy: &Anatomy, side: Option<Side>) -> Motion<'a> {
    let best = anatomy.arms.iter().max_by_key(|arm| arm.holds_prop);
    let side = side.or(best.map(|arm| arm.side)).unwrap_or(Side::Right);
    match anatomy.arm(side) {
        Some(_) if anatomy.two_handed => blow(cut(0.0), 10.0, 1.6),
        Some(arm) if arm.holds_prop => blow(cut(arm.overhead), 18.0, 1.0),
        Some(arm) => blow(punch(arm.hang), 12.0, 1.0),
        None => kick(),
    }
    .on(side)
}

/// The arm wound up, and at the end of the blow.
fn cut(overhead: f32) -> [ArmPose; 2] {
    let armed = ArmPose { grip: 1.0, effort: 1.0, ..ArmPose::default() };
    let wound = ArmPose { swing: 135.0, out: 0.5 * overhead, across: -25.0, bend: 70.0, ..armed };
    [wound, ArmPose { swing: 70.0, across: 6.0, point: 1.0, bend: -4.0, ..armed }]
}

fn punch(hang: f32) -> [ArmPose; 2] {
    let fist = ArmPose { grip: 1.0, effort: 1.0, ..ArmPose::default() };
    let wound = ArmPose { swing: -18.0, out: 24.0, bend: 122.0, ..fist };
    [wound, ArmPose { swing: 106.0, out: -hang, across: -30.0, twist: -50.0, bend: -6.0, ..fist }]
}

/// How far the body is wound up, and how far into the blow.
fn timing(time: f32) -> (f32, f32) {
    let wound = curve(time, &[(0.0, 0.0), (0.28, 0.95), (0.35, 1.0), (0.51, 0.0)]);
    (wound, curve(time, &[(0.35, 0.0), (0.51, 1.06), (0.6, 1.0), (0.7, 0.97), (1.12, 0.0)]))
}

/// `lean` is in degrees, and `twist` scales the turn of the body.
fn blow<'a>([wound, struck]: [ArmPose; 2], lean: f32, twist: f32) -> Motion<'a> {
    Motion::once(1.2, move |time| {
        let part = |lag: f32, back: Vec3, through: Vec3| {
            (back * timing(time - lag).0 + through * timing(time - lag).1) * Vec3::new(1.0, twist, 1.0)
        };
        let (back, through) = timing(time - 0.03);
        let ready = if time < 0.38 { back } else { 1.0 - curve(time, &[(0.54, 0.0), (0.62, 1.0)]) };
        let guard = ArmPose { swing: 42.0, twist: -16.0, bend: 98.0, grip: 1.0, ..ArmPose::default() };
        let drawn_in = ArmPose { swing: 12.0, out: 6.0, bend: 112.0, ..guard };
        let forwards = Vec3::Z * 0.5;
        // The hand comes back by folding the elbow, not by dropping a stiff arm.
        let mut striking = wound.times(ready).towards(struck, through);
        striking.bend += 55.0 * flight(time, 0.7, 1.18).powi(2);
        let front = stride(time, (0.26, 0.47), forwards) + stride(time, (0.84, 1.1), -forwards);
        Controls {
            shift: part(0.0, Vec3::new(0.03, -0.05, -0.07), Vec3::new(-0.02, -0.1, 0.3)),
            pelvis: part(-0.03, Vec3::new(-2.0, 16.0, 0.0), Vec3::new(6.0, -12.0, 0.0)),
            chest: part(0.0, Vec3::new(-0.4 * lean, 22.0, 0.0), Vec3::new(lean, -24.0, 0.0)),
            head: part(0.01, Vec3::new(4.0, -32.0, 0.0), Vec3::new(-0.7 * lean, 30.0, 0.0)),
            arms: [striking, guard.times(ready).towards(drawn_in, through)],
            steps: vec![[Step { pitch: 24.0 * through, ..Step::default() }, Step { shift: front, ..Step::default() }]],
            spread: 0.5 * back,
            ..Controls::default()
        }
    })
}

pub fn kick<'a>() -> Motion<'a> {
    Motion::once(1.2, |time| {
        let (back, through) = timing(time);
        let height = curve(time, &[(0.12, 0.0), (0.36, 0.2), (0.5, 0.72), (0.64, 0.68), (0.82, 0.25), (1.02, 0.0)]);
        let ahead = curve(time, &[(0.14, 0.0), (0.36, -0.3), (0.5, 1.15), (0.62, 1.1), (0.82, 0.2), (1.0, 0.0)]);
        let pitch = curve(time, &[(0.05, 0.0), (0.36, 50.0), (0.5, -50.0), (0.64, -45.0), (0.85, 10.0), (1.02, 0.0)]);
        let balance = curve(time, &[(0.0, 0.0), (0.25, 1.0), (0.85, 1.0), (1.2, 0.0)]);
        // The arms guard, and swing against the leg.
        let arm = |swing: f32| ArmPose { swing, out: 14.0, bend: 80.0, grip: 1.0, ..ArmPose::default() }.times(balance);
        Controls {
            arms: [arm(25.0 * back - 35.0 * through), arm(40.0 * through - 15.0 * back)],
            shift: Vec3::new(-0.08, -0.04, 0.0) * balance + Vec3::Z * 0.06 * through,
            pelvis: Vec3::new(8.0, 8.0, 0.0) * back + Vec3::new(-18.0, -14.0, 4.0) * through,
            chest: Vec3::new(4.0, -10.0, 0.0) * back + Vec3::new(6.0, 20.0, 0.0) * through,
            head: Vec3::new(-8.0 * back + 12.0 * through, 0.0, 0.0),
            steps: vec![[Step { shift: Vec3::new(0.0, height, ahead), pitch, ..Step::default() }, Step::default()]],
            ..Controls::default()
        }
    })
}

/// A blow on the left of the chest.
pub fn hit<'a>() -> Motion<'a> {
    Motion::once(0.8, |time| {
        let jolt = |lag: f32| curve(time - lag, &[(0.0, 0.0), (0.08, 1.0), (0.18, 0.8), (0.42, -0.22), (0.72, 0.0)]);
        let give = curve(time, &[(0.0, 0.0), (0.16, 1.0), (0.32, 0.9), (0.78, 0.0)]);
        let flung = ArmPose { swing: 26.0, out: 14.0, bend: 38.0, shrug: 7.0, ..ArmPose::default() };
        Controls {
            shift: Vec3::new(-0.02, -0.06, -0.11) * give,
            pelvis: Vec3::new(-4.0, 6.0, 0.0) * jolt(0.02),
            chest: Vec3::new(-16.0, 13.0, 4.0) * jolt(0.0) + Vec3::X * 6.0 * give,
            head: Vec3::new(-18.0, 10.0, 5.0) * jolt(0.05) + Vec3::X * 8.0 * jolt(0.0),
            jaw: 12.0 * give,
            arms: [flung.times(0.5 * (give + jolt(0.04))), flung.times(0.35 * (give + jolt(0.07)))],
            steps: vec![[Step { pitch: -10.0 * jolt(0.03).max(0.0), ..Step::default() }, Step::default()]],
            ..Controls::default()
        }
    })
}
