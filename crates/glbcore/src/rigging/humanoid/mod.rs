//! Fits a humanoid skeleton to the joints that the recogniser sees. Geometry evens them out, centres them, and adds
//! what the network does not look for: the spine, the collar bones and the ends of head, hands and feet.

mod bones;
mod ends;
mod limbs;

use super::fitter::{FitInput, Fitted};
use crate::character::{Role, Side};
use crate::geometry::{Mirror, Solid};
use glam::Vec3;
use std::collections::BTreeMap;

/// Cells inside the solid: enough for a wrist to be two cells wide.
const CELLS: usize = 20_000;
/// Of the size: a limb whose least certain joint has this spread is as likely wrong as right.
const DOUBTFUL_SPREAD: f32 = 0.085;
/// Of the height: soles lower than this stand on heels or claws, and a body that starts higher has no feet.
const FLOATING: std::ops::Range<f32> = 0.035..0.2;

/// Pairs hold the left limb first. Each run of joints ends with the tip of its last bone.
struct Joints {
    floor: f32,
    /// Hips, spine, chest, upper chest, neck, head.
    trunk: [Vec3; 7],
    /// Collar bone, shoulder, elbow, wrist.
    arms: [[Vec3; 5]; 2],
    /// Hip, knee, ankle, ball of the foot.
    legs: [[Vec3; 5]; 2],
}

pub(super) fn fit(input: &FitInput) -> Fitted {
    let (solid, mirror) =
        rayon::join(|| Solid::of(&input.surface, CELLS), || Mirror::near(&input.surface, Vec3::X, false));
    let at = limbs::place(input, &solid, &mirror);
    let legs = Side::BOTH.map(|side| {
        let [hip, knee, ankle] = limbs::leg(side).map(|role| at[&role]);
        let [ball, toes] = ends::foot(&input.sight.parts, &solid, [hip, knee, ankle]);
        [hip, knee, ankle, ball, toes]
    });
    let (neck, head) = (at[&Role::Neck], at[&Role::Head]);
    let hips = input.pins.get(&Role::Hips).copied().unwrap_or(legs[0][0].midpoint(legs[1][0]).lerp(neck, 0.1));
    let spine = |share: f32| limbs::centred(&solid, hips.lerp(neck, share), neck - hips, 0.012, f32::INFINITY);
    let shoulders = at[&Role::UpperArm(Side::Left)].midpoint(at[&Role::UpperArm(Side::Right)]);
    let arms = Side::BOTH.map(|side| {
        let [shoulder, elbow, wrist] = limbs::arm(side).map(|role| at[&role]);
        let collar = shoulders.lerp(neck, 0.3) + 0.25 * (shoulder - shoulders);
        [collar, shoulder, elbow, wrist, ends::fingertip(&input.sight.parts, side, elbow, wrist)]
    });
    let trunk = [hips, spine(0.2), spine(0.45), spine(0.7), neck, head, ends::crown(&input.sight.parts, &solid, head)];
    // A cape or a staff may reach well below both soles.
    let (bounds, sole) = (solid.bounds, |leg: &[Vec3; 5]| leg[2].y - solid.reach(leg[2], Vec3::NEG_Y));
    let soles = sole(&legs[0]).min(sole(&legs[1]));
    let stands = legs.iter().all(|leg| solid.contains(leg[2]) && leg[1].y > leg[2].y);
    let floor =
        if stands && FLOATING.contains(&((soles - bounds.min.y) / bounds.size().y)) { soles } else { bounds.min.y };
    Fitted {
        skeleton: bones::skeleton(&Joints { floor, trunk, arms, legs }, &input.pins),
        confidence: confidence(input),
    }
}

fn confidence(input: &FitInput) -> BTreeMap<String, f32> {
    let of = |roles: [Role; 3]| {
        let unpinned = roles.iter().filter(|role| !input.pins.contains_key(role));
        let spread = unpinned.clone().map(|role| input.sight.joints[role].spread).fold(0.0, f32::max);
        if unpinned.count() < 2 { 1.0 } else { 0.5_f32.powf((spread / DOUBTFUL_SPREAD).powi(2)) }
    };
    let of_side = |side: Side| {
        [("Arm", limbs::arm(side)), ("Leg", limbs::leg(side))]
            .map(|(limb, roles)| (format!("{}{limb}", side.word()), of(roles)))
    };
    Side::BOTH.into_iter().flat_map(of_side).collect()
}
