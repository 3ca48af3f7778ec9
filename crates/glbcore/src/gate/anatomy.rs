//! Whether the joints are where the body's joints are.

use super::{Code, Reading, Subject, shoulders};
use crate::character::{Chain, Joint, Role, Side};
use crate::geometry::{Curve, Solid, SurfaceTree};
use crate::recognition::{Landmark, Sight};
use glam::{Quat, Vec3};
use std::cell::LazyCell;

/// A joint that moves less of the surface than this is a detail, such as a finger or a strand of hair.
const MAIN_LIMB_SHARE: f32 = 0.02;
/// No trunk, head or leg has less of the surface than this.
const IDLE_SHARE: f32 = 0.004;

pub fn check(subject: &Subject, solid: &Solid, sight: Option<&Sight>) -> Vec<Reading> {
    let mut readings = outside(subject, solid);
    if subject.is_humanoid() {
        readings.extend(shoulders::check(subject, solid, sight));
        readings.extend(sight.into_iter().flat_map(|sight| astray(subject, sight)));
        readings.extend(idle(subject));
        for side in Side::BOTH {
            readings.extend(off_middle(subject, [Role::UpperLeg(side), Role::LowerLeg(side), Role::Foot(side)]));
            readings.extend(off_middle(subject, [Role::UpperArm(side), Role::LowerArm(side), Role::Hand(side)]));
        }
    }
    readings
}

fn outside(subject: &Subject, solid: &Solid) -> Vec<Reading> {
    let (joints, tree) = (&subject.binding.joints, LazyCell::new(|| SurfaceTree::new(&subject.proxy)));
    // A root or a control may lie anywhere, so a joint counts when both it and something above it carry surface.
    let above = |joint: &Joint| joint.parent.map(|parent| &joints[parent]);
    let bends = |joint: &&Joint| {
        let carried = std::iter::successors(above(joint), |it| above(it)).any(|it| it.share > 0.0);
        joint.share > 0.0 && (carried || joint.role == Some(Role::Hips))
    };
    let reading = |joint: &Joint| {
        let is_inside = solid.contains(joint.head) || is_enclosed(&tree, joint.head, subject.binding.size());
        let nearest = if is_inside { None } else { tree.closest(joint.head, f32::MAX) };
        let inside = nearest.map_or(joint.head, |hit| {
            let inwards = (hit.point - joint.head).normalize_or_zero();
            hit.point + inwards * (0.5 * solid.reach(hit.point + inwards * solid.grid.cell, inwards)).min(hit.distance)
        });
        let gap = subject.percent(nearest.map_or(0.0, |hit| hit.distance));
        let message = format!("{} lies {gap:.1}% of the body's size outside it", joint.name);
        let is_main =
            joint.limb_share > MAIN_LIMB_SHARE && !matches!(joint.role, None | Some(Role::Link(Chain::Branch(_), _)));
        // A creature's hips are often a pivot under its belly.
        let is_pivot = joint.role == Some(Role::Hips) && !subject.is_humanoid();
        let reading = Reading::new(Code::JointOutside, gap, message, subject.move_joint(joint, inside));
        reading.on_bone(&joint.name).at(joint.head).fails_if(is_main && !is_pivot)
    };
    joints.iter().filter(bends).map(reading).collect()
}

/// Whether surface lies all round a point, as round the hips in a hollow robe. A slit may let one ray out.
fn is_enclosed(tree: &SurfaceTree, point: Vec3, reach: f32) -> bool {
    // Askew, since a ray along an edge of a regular mesh slips between its triangles.
    let first = Vec3::new(1.0, 0.04, 0.3).normalize();
    let rays = (0..8).map(|step| Quat::from_rotation_y(step as f32 * std::f32::consts::FRAC_PI_4) * first);
    rays.filter(|&ray| tree.cast(point, ray, reach).is_none()).count() <= 1
}

/// Joints that are far from where the recogniser sees them, by more than its own doubt.
fn astray(subject: &Subject, sight: &Sight) -> Vec<Reading> {
    let reading = |(&role, seen): (&Role, &Landmark)| {
        // Rigs disagree on where the head starts.
        let joint = subject.joint(role).filter(|joint| role != Role::Head && joint.limb_share > 0.0)?;
        let gap = subject.percent(joint.head.distance(seen.at));
        let message = format!("{} lies {gap:.0}% of the body's size from where that joint seems to be", joint.name);
        let reading = Reading::new(Code::JointAstray, gap, message, subject.move_joint(joint, seen.at));
        Some(reading.on_bone(&joint.name).at(joint.head).fails_if(!joint.pinned))
    };
    sight.joints.iter().filter_map(reading).collect()
}

/// A trunk, a head or a leg that moves next to nothing, since other bones have taken its surface.
fn idle(subject: &Subject) -> Vec<Reading> {
    let share =
        |roles: &[Role]| roles.iter().filter_map(|&role| subject.joint(role)).map(|joint| joint.share).sum::<f32>();
    let whole = |role: Role| subject.joint(role).map(|joint| (joint, joint.limb_share));
    let trunk = subject.joint(Role::Hips).map(|hips| (hips, share(&Role::TRUNK[..4])));
    let reading = |(joint, share): (&Joint, f32)| {
        let message =
            format!("{} and the bones that continue it move only {:.1}% of the surface", joint.name, 100.0 * share);
        let figure = f32::from(share < IDLE_SHARE);
        Reading::new(Code::IdleBones, figure, message, subject.reskin()).on_bone(&joint.name).at(joint.head)
    };
    let ends = [Role::Head, Role::UpperLeg(Side::Left), Role::UpperLeg(Side::Right)].map(whole);
    [trunk].into_iter().chain(ends).flatten().map(reading).collect()
}

fn off_middle(subject: &Subject, roles: [Role; 3]) -> Option<Reading> {
    let (top, middle, end) = (subject.joint(roles[0])?, subject.joint(roles[1])?, subject.joint(roles[2])?);
    let (upper, lower) = (top.head.distance(middle.head), middle.head.distance(end.head));
    let along = Some(100.0 * upper / (upper + lower)).filter(|along| along.is_finite() && middle.limb_share > 0.0)?;
    let message = format!("{} bends {along:.0}% of the way along its limb, and not near the middle", middle.name);
    let halfway = Curve::new([top.head, middle.head, end.head]).at(upper.midpoint(lower));
    let reading =
        Reading::new(Code::JointOffMiddle, (along - 50.0).abs(), message, subject.move_joint(middle, halfway));
    Some(reading.on_bone(&middle.name).at(middle.head))
}
