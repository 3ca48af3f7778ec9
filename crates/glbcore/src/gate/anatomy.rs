//! Whether the joints are where the body's joints are.

use super::{Code, Reading, Subject, shoulders};
use crate::character::{Chain, Joint, Role, Side};
use crate::geometry::{Solid, SurfaceTree};
use std::cell::LazyCell;

/// A joint that moves less of the surface than this is a detail, such as a finger or a strand of hair.
const MAIN_LIMB_SHARE: f32 = 0.02;

pub fn check(subject: &Subject, solid: &Solid) -> Vec<Reading> {
    let mut readings = outside(subject, solid);
    if subject.is_humanoid() {
        readings.extend(shoulders::check(subject, solid));
        for side in Side::BOTH {
            readings.extend(off_middle(subject, [Role::UpperLeg(side), Role::LowerLeg(side), Role::Foot(side)]));
            readings.extend(off_middle(subject, [Role::UpperArm(side), Role::LowerArm(side), Role::Hand(side)]));
        }
    }
    readings
}

fn outside(subject: &Subject, solid: &Solid) -> Vec<Reading> {
    let (joints, tree) = (&subject.binding.joints, LazyCell::new(|| SurfaceTree::new(&subject.merged)));
    // A root or a control may lie anywhere, so a joint counts when both it and something above it carry surface.
    let above = |joint: &Joint| joint.parent.map(|parent| &joints[parent]);
    let bends = |joint: &&Joint| {
        let carried = std::iter::successors(above(joint), |it| above(it)).any(|it| it.share > 0.0);
        joint.share > 0.0 && (carried || joint.role == Some(Role::Hips))
    };
    let reading = |joint: &Joint| {
        let nearest = if solid.contains(joint.head) { None } else { tree.closest(joint.head, f32::MAX) };
        let gap = subject.percent(nearest.map_or(0.0, |hit| hit.distance));
        let message = format!("{} lies {gap:.1}% of the body's size outside it", joint.name);
        let is_main =
            joint.limb_share > MAIN_LIMB_SHARE && !matches!(joint.role, None | Some(Role::Link(Chain::Branch(_), _)));
        // A creature's hips are often a pivot under its belly.
        let is_pivot = joint.role == Some(Role::Hips) && !subject.is_humanoid();
        let reading = Reading::new(Code::JointOutside, gap, message, subject.move_joint());
        reading.on_bone(&joint.name).at(joint.head).fails_if(is_main && !is_pivot)
    };
    joints.iter().filter(bends).map(reading).collect()
}

fn off_middle(subject: &Subject, roles: [Role; 3]) -> Option<Reading> {
    let (top, middle, end) = (subject.joint(roles[0])?, subject.joint(roles[1])?, subject.joint(roles[2])?);
    let (upper, lower) = (top.head.distance(middle.head), middle.head.distance(end.head));
    let along = Some(100.0 * upper / (upper + lower)).filter(|along| along.is_finite() && middle.limb_share > 0.0)?;
    let message = format!("{} bends {along:.0}% of the way along its limb, and not near the middle", middle.name);
    let reading = Reading::new(Code::JointOffMiddle, (along - 50.0).abs(), message, subject.move_joint());
    Some(reading.on_bone(&middle.name).at(middle.head))
}
