//! Whether the joints are where the body's joints are.

use super::{Code, Reading, Subject};
use crate::character::{Chain, Joint, Role, Side};
use crate::geometry::{Solid, SurfaceTree};
use glam::Vec3;
use std::cell::LazyCell;

/// A joint that moves less of the surface than this is a detail, such as a finger or a strand of hair.
const MAIN_LIMB_SHARE: f32 = 0.02;
/// A neck is thinner than this share of the head, and the chest is thicker than the neck by the second factor.
const NECK_THICKNESS: f32 = 0.8;
const CHEST_THICKNESS: f32 = 1.15;

pub fn check(subject: &Subject, solid: &Solid) -> Vec<Reading> {
    let mut readings = outside(subject, solid);
    if subject.is_humanoid() {
        for side in Side::BOTH {
            readings.extend(shoulder_in_head(subject, solid, side));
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
        let reading = Reading::new(Code::JointOutside, gap, message, subject.move_joint());
        reading.on_bone(&joint.name).at(joint.head).fails_if(is_main)
    };
    joints.iter().filter(bends).map(reading).collect()
}

fn joint<'a>(subject: &'a Subject, role: Role) -> Option<&'a Joint> {
    subject.binding.with_role(role).map(|index| &subject.binding.joints[index])
}

/// The head is the largest ball near the top of the figure, if a neck and then a chest lie under it.
fn shoulder_in_head(subject: &Subject, solid: &Solid, side: Side) -> Option<Reading> {
    let (shoulder, hips) = (joint(subject, Role::UpperArm(side))?, joint(subject, Role::Hips)?.head);
    let near_top = solid.balls().filter(|(center, radius)| center.y + 2.0 * radius >= solid.bounds.max.y);
    let (center, radius) = near_top.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let row = |point: Vec3| ((center.y - point.y) / solid.grid.cell).round();
    let mut thickness = vec![0.0f32; row(hips - Vec3::Y * radius / 2.0).clamp(0.0, 1000.0) as usize];
    for (point, depth) in solid.balls().filter(|ball| ball.0.y <= center.y) {
        if let Some(slot) = thickness.get_mut(row(point) as usize) {
            *slot = slot.max(depth);
        }
    }
    let is_neck = |&row: &usize| {
        let widens = thickness[row..].iter().any(|&below| below > CHEST_THICKNESS * thickness[row]);
        thickness[row] < NECK_THICKNESS * radius && widens
    };
    let neck = center.y - (0..thickness.len()).find(is_neck)? as f32 * solid.grid.cell;
    let inside = shoulder.head.distance(center) < radius + solid.grid.cell;
    let height = if inside { subject.percent(shoulder.head.y - neck).max(0.0) } else { 0.0 };
    let message = format!("{} starts in the head, {height:.1}% of the body's size above the neck", shoulder.name);
    Some(
        Reading::new(Code::ShoulderInHead, height, message, subject.move_joint())
            .on_bone(&shoulder.name)
            .at(shoulder.head),
    )
}

fn off_middle(subject: &Subject, roles: [Role; 3]) -> Option<Reading> {
    let (top, middle, end) = (joint(subject, roles[0])?, joint(subject, roles[1])?, joint(subject, roles[2])?);
    let (upper, lower) = (top.head.distance(middle.head), middle.head.distance(end.head));
    let along = Some(100.0 * upper / (upper + lower)).filter(|along| along.is_finite() && middle.limb_share > 0.0)?;
    let message = format!("{} bends {along:.0}% of the way along its limb, and not near the middle", middle.name);
    let reading = Reading::new(Code::JointOffMiddle, (along - 50.0).abs(), message, subject.move_joint());
    Some(reading.on_bone(&middle.name).at(middle.head))
}
