//! The joints of neck, arms and legs: those that are seen, made alike on both sides and centred in the flesh.

use crate::character::{BodyPart, Role, Side};
use crate::geometry::{Curve, Mirror, Solid};
use crate::recognition::Landmark;
use crate::rigging::fitter::FitInput;
use glam::Vec3;
use std::collections::BTreeMap;

/// With this share of its surface mirrored, a figure holds both sides alike.
const SYMMETRIC: f32 = 0.8;
/// A joint is this share of its spread off the middle of the flesh, as a rule.
const OFF_CENTRE: f32 = 0.3;
/// A pin this many spreads from the joint that was seen shows that the limb was mistaken.
const MISTAKEN: f32 = 2.0;
/// Of the size: the shortest neck, and the thickest.
const SHORTEST_NECK: f32 = 0.02;
const NECK_RADIUS: f32 = 0.03;
/// Of the size: twins whose images are farther apart are posed differently, as one forearm may be in a symmetric figure.
const SAME_POSE: f32 = 0.04;

type Landmarks = BTreeMap<Role, Landmark>;

pub fn arm(side: Side) -> [Role; 3] {
    [Role::UpperArm(side), Role::LowerArm(side), Role::Hand(side)]
}

pub fn leg(side: Side) -> [Role; 3] {
    [Role::UpperLeg(side), Role::LowerLeg(side), Role::Foot(side)]
}

/// Pins come last, so that one moves nothing beyond its own limb.
pub fn place(input: &FitInput, solid: &Solid, mirror: &Mirror) -> BTreeMap<Role, Vec3> {
    let (mut joints, is_symmetric) = (input.sight.joints.clone(), mirror.agreement > SYMMETRIC);
    if is_symmetric {
        symmetrise(&mut joints, mirror);
    }
    (0..4).for_each(|_| tie_lengths(&mut joints));
    let limbs =
        Side::BOTH.into_iter().flat_map(|side| [(arm(side), BodyPart::arm(side)), (leg(side), BodyPart::leg(side))]);
    let limbs: Vec<([Role; 3], f32)> = limbs.map(|(roles, part)| (roles, radius(input, roles, part))).collect();
    for &(roles, radius) in &limbs {
        (0..3).for_each(|joint| centre(&mut joints, solid, roles, joint, radius));
    }
    if let (Some(&neck), Some(&head)) = (joints.get(&Role::Neck), joints.get(&Role::Head)) {
        let rise = (head.at - neck.at).with_y((head.at.y - neck.at.y).max(SHORTEST_NECK));
        let at = centred(solid, neck.at, Vec3::Y, OFF_CENTRE * neck.spread, NECK_RADIUS);
        let shoulders = joints[&Role::UpperArm(Side::Left)].at.y.max(joints[&Role::UpperArm(Side::Right)].at.y);
        let neck = Landmark { at: under_the_head(solid, at, shoulders), ..neck };
        let head =
            Landmark { at: centred(solid, neck.at + rise, Vec3::Y, OFF_CENTRE * head.spread, NECK_RADIUS), ..head };
        joints.extend([(Role::Neck, neck), (Role::Head, head)]);
    }
    if is_symmetric {
        symmetrise(&mut joints, mirror);
    }

    pin(&mut joints, input, solid, &limbs);
    joints.into_iter().map(|(role, joint)| (role, joint.at)).collect()
}

/// A neck that lies in the underside of a large head goes down to the narrows above the shoulders.
fn under_the_head(solid: &Solid, neck: Vec3, shoulders: f32) -> Vec3 {
    let below = (0..=8).map(|step| neck.lerp(neck.with_y(shoulders.min(neck.y)), step as f32 / 10.0));
    let narrows =
        below.filter(|&point| solid.contains(point)).min_by(|&a, &b| solid.depth(a).total_cmp(&solid.depth(b)));
    narrows.filter(|&point| solid.depth(point) < 0.8 * solid.depth(neck)).unwrap_or(neck)
}

/// A head goes with its neck. An elbow or a knee is sought again when a pin shows that its limb was mistaken.
fn pin(joints: &mut Landmarks, input: &FitInput, solid: &Solid, limbs: &[([Role; 3], f32)]) {
    let seen = joints.clone();
    let pinned = |role: Role| input.pins.get(&role).map(|&pin| pin - seen[&role].at);
    let slip = |role: Role| pinned(role).or(pinned(Role::Neck).filter(|_| role == Role::Head)).unwrap_or_default();
    joints.iter_mut().for_each(|(&role, joint)| joint.at += slip(role));
    for &(roles @ [top, middle, end], radius) in limbs.iter().filter(|(roles, _)| pinned(roles[1]).is_none()) {
        if [top, end].into_iter().any(|role| slip(role).length() > MISTAKEN * seen[&role].spread) {
            let (Landmark { at, spread }, shift) = (seen[&middle], slip(top).midpoint(slip(end)));
            joints.insert(middle, Landmark { at: at + shift, spread: spread + shift.length() });
            centre(joints, solid, roles, 1, radius);
        }
    }
}

/// Each joint becomes the mean of itself and its twin's image, by how certain each is.
fn symmetrise(joints: &mut Landmarks, mirror: &Mirror) {
    let seen = joints.clone();
    for (role, joint) in joints {
        let twin = seen[&role.mirrored()];
        if joint.at.distance(mirror.image(twin.at)) > SAME_POSE {
            continue;
        }
        let [own, other] = [joint.spread, twin.spread].map(|spread| spread * spread + f32::EPSILON);
        *joint = Landmark {
            at: joint.at.lerp(mirror.image(twin.at), own / (own + other)),
            spread: joint.spread.min(twin.spread),
        };
    }
}

/// One step towards equal lengths left and right. The less certain a joint, the more of the way it goes.
fn tie_lengths(joints: &mut Landmarks) {
    let bones = [arm, leg]
        .into_iter()
        .flat_map(|limb| [0, 1].map(|bone| Side::BOTH.map(|side| [limb(side)[bone], limb(side)[bone + 1]])));
    for pair in bones {
        let spans = pair.map(|[from, to]| joints[&to].at - joints[&from].at);
        let slack: f32 = pair.as_flattened().iter().map(|role| joints[role].spread.powi(2)).sum();
        let excess = (spans[0].length() - spans[1].length()) / (slack + f32::EPSILON);
        for (([from, to], span), sign) in pair.into_iter().zip(spans).zip([1.0, -1.0]) {
            for (role, way) in [(from, sign), (to, -sign)] {
                joints
                    .entry(role)
                    .and_modify(|it| it.at += span.normalize_or_zero() * way * excess * it.spread.powi(2));
            }
        }
    }
}

/// The usual distance of a limb's own surface from its bones.
fn radius(input: &FitInput, roles: [Role; 3], part: BodyPart) -> f32 {
    let line = Curve::new(roles.map(|role| input.sight.joints[&role].at));
    let mut gaps: Vec<f32> = input.sight.parts.points_of(&[part]).map(|point| line.distance(point)).collect();
    gaps.sort_by(f32::total_cmp);
    gaps.get(gaps.len() / 3).map_or(0.0, |&gap| gap)
}

fn centre(joints: &mut Landmarks, solid: &Solid, roles: [Role; 3], joint: usize, radius: f32) {
    let along = joints[&roles[(joint + 1).min(2)]].at - joints[&roles[joint.saturating_sub(1)]].at;
    joints.entry(roles[joint]).and_modify(|it| it.at = centred(solid, it.at, along, OFF_CENTRE * it.spread, radius));
}

/// A point moved across an axis into deeper flesh, when it is known to about `deviation`. Flesh that is deeper than
/// `radius` is no better, since it belongs to the trunk or a robe.
pub fn centred(solid: &Solid, point: Vec3, axis: Vec3, deviation: f32, radius: f32) -> Vec3 {
    /// In deviations: the step between the places that are tried, and how many there are to each side.
    const STEP: f32 = 0.4;
    const STEPS: i32 = 10;
    let ((u, v), cell) = (axis.normalize_or(Vec3::Y).any_orthonormal_pair(), solid.grid.cell);
    let steps = (-STEPS..=STEPS).flat_map(|a| (-STEPS..=STEPS).map(move |b| (u * a as f32 + v * b as f32) * STEP));
    let weighed = steps.map(|step| {
        let place = point + step * deviation;
        let depth = solid.depth(place).min(radius.max(cell)) / cell + 0.02;
        place.extend(1.0) * depth.powi(3) * (-0.5 * step.length_squared()).exp()
    });
    let sum: glam::Vec4 = weighed.sum();
    sum.truncate() / sum.w
}
