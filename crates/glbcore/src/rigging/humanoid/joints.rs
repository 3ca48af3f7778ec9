//! Places each joint on the centre lines that the searches found.

use super::{arms::Arm, arms::sign, legs::Legs, trunk::Trunk};
use crate::geometry::Solid;
use glam::Vec3;

/// Shoulder to wrist, over shoulder to fingertip.
const WRIST_SHARE: f32 = 0.72;
/// Shoulder to elbow, over shoulder to wrist.
const ELBOW_SHARE: f32 = 0.52;
/// The ankle's height over the crown's. Chibis make up in boots what they lack in legs.
const ANKLE_HEIGHT: f32 = 0.06;
/// Over the height of the shoulders. A gap that goes on above this runs through an open body, such as a skeleton's.
const HIGHEST_CROTCH: f32 = 0.62;

/// Pairs hold the limb at +X first. Each run of joints ends with the tip of its last bone.
#[derive(Debug, Clone)]
pub struct Joints {
    /// Hips, spine, chest, upper chest, neck, head.
    pub trunk: [Vec3; 7],
    /// Collar bone, shoulder, elbow, wrist.
    pub arms: [[Vec3; 5]; 2],
    /// Hip, knee, ankle, ball of the foot. The last two points are set once the facing is known.
    pub legs: [[Vec3; 5]; 2],
}

impl Joints {
    pub fn place(solid: &Solid, legs: &Legs, trunk: &Trunk, arms: &[Arm; 2], hip_pin: Option<f32>) -> Self {
        let shoulders = arms[0].shoulder.midpoint(arms[1].shoulder);
        let hip_height = hip_pin.unwrap_or_else(|| hip_height(legs, trunk, shoulders.y));
        let ankle_height = (ANKLE_HEIGHT * trunk.crown).min(0.3 * hip_height);
        let leg = |side: usize| {
            let (column, length) = (&legs.columns[side], hip_height - ankle_height);
            // Just above the foot, whose toes would pull the line forwards.
            let ankle = column.at(ankle_height + 0.08 * length, 0.04 * length).with_y(ankle_height);
            let knee = column.at(ankle_height + 0.5 * length, 0.1 * length);
            let hip = column.at(hip_height - 0.1 * length, 0.1 * length).with_y(hip_height);
            [hip, knee, ankle, ankle, ankle]
        };
        let leg_joints = [leg(0), leg(1)];
        let pelvis = leg_joints[0][0].midpoint(leg_joints[1][0]);

        let narrowest = trunk.neck_over(shoulders.y).0.max(shoulders.y * 1.03);
        let throat = trunk.column.at(narrowest, 0.01);
        let neck = shoulders.lerp(throat, 0.5);
        let head = throat.with_y((narrowest + 0.015 * shoulders.y).max(neck.y + 0.03 * shoulders.y));
        let crown = trunk.crown.max(head.y + 0.05);
        let top = trunk.column.at(head.y.midpoint(crown), 0.03).with_y(crown);
        let hips = pelvis.lerp(neck, 0.1);
        let spine = |share: f32| {
            let straight = hips.lerp(neck, share);
            straight.lerp(trunk.column.at(straight.y, 0.05), 0.3)
        };
        let (lengths, tips) = (arms.map(|arm| length(&arm)), arms.map(|arm| fingertip(solid, &arm)));
        let reach = (0..2).map(|side| lengths[side] + tips[side].distance(arms[side].end)).sum::<f32>() / 2.0;
        let arm = |side: usize| {
            let Arm { shoulder, elbow, .. } = arms[side];
            let path = [shoulder, elbow, tips[side]];
            let bend = (elbow - shoulder).angle_between(tips[side] - elbow);
            // A bent arm shows its elbow; a straight one has only proportions to go by.
            let upper = shoulder.distance(elbow);
            let elbow_at = upper + (reach * WRIST_SHARE * ELBOW_SHARE - upper) * (1.0 - bend / 0.7).max(0.0);
            let lower = (reach * WRIST_SHARE - elbow_at).clamp(0.7 * elbow_at, 1.1 * elbow_at);
            let wrist = along(path, elbow_at + lower);
            let tip = along(path, (upper + elbow.distance(tips[side])).max(elbow_at + 1.3 * lower));
            let collar = shoulders.lerp(neck, 0.3) + Vec3::X * sign(side) * 0.25 * (shoulder.x - shoulders.x).abs();
            [collar, shoulder, along(path, elbow_at), wrist, tip]
        };
        Self {
            trunk: [hips, spine(0.2), spine(0.45), spine(0.7), neck, head, top],
            arms: [arm(0), arm(1)],
            legs: leg_joints,
        }
    }

    /// The turn about +Y, in degrees, that makes the shoulders, hips and feet face +Z on average.
    pub fn twist(&self) -> f32 {
        let ahead = |left: Vec3, right: Vec3| (left - right).cross(Vec3::Y).normalize_or_zero();
        let toes: Vec3 = self.legs.iter().map(|leg| (leg[4] - leg[2]).with_y(0.0).normalize_or_zero()).sum();
        let mean = 1.5 * ahead(self.arms[0][1], self.arms[1][1]) + ahead(self.legs[0][0], self.legs[1][0]) + toes / 2.0;
        -mean.x.atan2(mean.z).to_degrees()
    }

    /// One pelvis carries both hips, so they share their place from front to back.
    pub fn square_hips(&mut self) {
        let middle = self.legs[0][0].z.midpoint(self.legs[1][0].z);
        self.legs.iter_mut().for_each(|leg| leg[0].z = middle);
    }

    /// Lays each foot along the sole, for a figure that faces `ahead`.
    pub fn place_toes(&mut self, solid: &Solid, ahead: Vec3) {
        for leg in &mut self.legs {
            let sole = leg[2].with_y(0.4 * leg[2].y);
            let turned = (-4..=4).map(|n| glam::Quat::from_rotation_y(n as f32 * 0.2) * ahead);
            let pull: Vec3 = turned.map(|direction| direction * solid.reach(sole, direction).powi(4)).sum();
            let direction = pull.normalize_or(ahead);
            let length = solid.reach(sole, direction).max(0.8 * leg[2].y).min(0.6 * leg[0].y);
            (leg[3], leg[4]) = (sole + direction * 0.62 * length, sole + direction * length);
        }
    }
}

/// Hips sit just above where the legs become one. A skirt hides that, so they are never far below where
/// the figure's build puts them: the smaller the head and the slimmer the legs, the longer the legs.
fn hip_height(legs: &Legs, trunk: &Trunk, shoulders: f32) -> f32 {
    let by_crotch = legs.crotch.min(HIGHEST_CROTCH * shoulders) + 0.015 * shoulders;
    let by_build = shoulders * (0.46 + 0.25 * shoulders / trunk.crown - legs.radius / shoulders).max(0.45);
    let hidden = ((by_build - by_crotch) / shoulders * 3.0).clamp(0.3, 1.0);
    by_crotch + (by_build - by_crotch) * hidden
}

fn length(arm: &Arm) -> f32 {
    arm.shoulder.distance(arm.elbow) + arm.elbow.distance(arm.end)
}

/// The farthest the hand goes on beyond the end that the search found.
fn fingertip(solid: &Solid, arm: &Arm) -> Vec3 {
    let direction = (arm.end - arm.elbow).normalize_or(Vec3::NEG_Y);
    let (u, v) = direction.any_orthonormal_pair();
    let rays = [Vec3::ZERO, u, -u, v, -v].map(|aside| solid.reach(arm.end, (direction + aside * 0.3).normalize()));
    arm.end + direction * rays.into_iter().fold(0.0, f32::max).min(0.2 * length(arm))
}

/// The point at a distance along two segments, or beyond them.
fn along([start, bend, end]: [Vec3; 3], distance: f32) -> Vec3 {
    match distance - start.distance(bend) {
        beyond if beyond > 0.0 => bend + (end - bend).normalize_or_zero() * beyond,
        _ => start.move_towards(bend, distance),
    }
}
