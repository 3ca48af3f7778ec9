//! Whether a figure whose sides lie along X faces +Z or -Z.

use super::{column::Column, joints::Joints, legs::Legs};
use crate::geometry::Solid;
use glam::Vec3;

/// The log-odds that the figure faces +Z. No sign decides alone: each is limited to its worth.
pub fn odds_of_facing_forwards(solid: &Solid, joints: &Joints, by_toes: f32) -> f32 {
    let size = joints.trunk[4].y;
    let signs = [
        (elbows(joints), 0.03, 1.5),
        (hands(joints), 0.08, 1.8),
        (-luggage(solid, joints), 0.04, 1.3),
        (face(solid, joints), 0.04, 0.7),
        (knees(joints), 0.02, 0.6),
    ];
    // A slight lead of the soles is as often a heel or a hem.
    3.5 * by_toes * by_toes.abs()
        + signs.into_iter().map(|(lead, clear, worth)| (lead / size / clear).tanh() * worth).sum::<f32>()
}

/// From -1 to 1, by how far the soles lie ahead of the shins.
pub fn by_toes(solid: &Solid, legs: &Legs, crown: f32) -> f32 {
    let lead = |leg: &Column| {
        let ankle = leg.at(0.085 * crown, 0.015).with_y(0.06 * crown);
        let lead_at = |from: Vec3| solid.reach(from, Vec3::Z) - solid.reach(from, Vec3::NEG_Z);
        let aside = solid.depth(ankle) * 0.6;
        let soles = (0..9)
            .map(|n| Vec3::new(ankle.x + (n % 3 - 1) as f32 * aside, ankle.y * (n / 3 + 1) as f32 / 4.0, ankle.z));
        soles.map(lead_at).sum::<f32>() / 18.0
    };
    (lead(&legs.columns[0]).midpoint(lead(&legs.columns[1])) / (0.015 * crown)).tanh()
}

/// Elbows bend backwards.
fn elbows(joints: &Joints) -> f32 {
    joints.arms.iter().map(|arm| arm[1].lerp(arm[4], 0.4).z - arm[2].z).sum::<f32>() / 2.0
}

/// Knees bend forwards, and calves bulge backwards.
fn knees(joints: &Joints) -> f32 {
    joints.legs.iter().map(|leg| leg[1].z - leg[0].midpoint(leg[2]).z).sum::<f32>() / 2.0
}

fn hands(joints: &Joints) -> f32 {
    joints.arms.iter().map(|arm| arm[4].z - arm[1].z).sum::<f32>() / 2.0
}

/// Backpacks, capes and tails lie behind: how far the middle of the body reaches ahead of the spine and legs.
fn luggage(solid: &Solid, joints: &Joints) -> f32 {
    let (hips, neck, half_width) = (joints.trunk[0], joints.trunk[4], joints.legs[0][0].x.abs());
    let central =
        solid.balls().filter(|(place, _)| place.x.abs() < half_width && (0.3 * hips.y..neck.y).contains(&place.y));
    let leads =
        central.map(|(place, _)| place.z - hips.lerp(neck, ((place.y - hips.y) / (neck.y - hips.y)).max(0.0)).z);
    // A chest or a belly stands out this far too.
    let leads = leads.map(|lead| lead - lead.clamp(-0.14 * neck.y.abs(), 0.14 * neck.y.abs()));
    let (sum, count) = leads.fold((0.0, 1.0), |(sum, count), lead| (sum + lead.powi(3), count + 1.0));
    f32::cbrt(sum / count)
}

/// A chin and a nose stand out over the neck more than the nape does.
fn face(solid: &Solid, joints: &Joints) -> f32 {
    let (head, top) = (joints.trunk[5], joints.trunk[6]);
    let lead = |share: f32| {
        let from = head.with_y(head.lerp(top, share).y);
        solid.reach(from, Vec3::Z) - solid.reach(from, Vec3::NEG_Z)
    };
    [0.05, 0.15, 0.25, 0.35].map(lead).iter().sum::<f32>() / 8.0
}
