//! The range of motion that a rig should survive: each joint alone, and whole poses.

use crate::character::{Binding, Chain, Role, Side};
use glam::{Quat, Vec3};

/// What any joint of a spine, tail, wing or finger should manage, in degrees each way.
const PLAIN_RANGE: f32 = 25.0;
/// A creature's leg joints swing further than its other joints.
const LEG_RANGE: f32 = 35.0;
/// In a whole pose, the joints along one chain share this many degrees, so that a snake does not coil up.
const CHAIN_RANGE: f32 = 120.0;

/// One joint turned from the rest pose to one end of its range.
#[derive(Debug, Clone, Copy)]
pub struct Swing {
    pub joint: usize,
    /// Completes "when the bone …".
    pub motion: &'static str,
    pub turn: Quat,
}

#[derive(Debug, Clone)]
pub struct TestPose {
    pub name: &'static str,
    /// For `Binding::changes`.
    pub turns: Vec<(usize, Quat)>,
}

impl TestPose {
    /// The same pose, with every turn this share as large.
    pub fn scaled(&self, share: f32) -> Self {
        let turns =
            self.turns.iter().map(|&(joint, turn)| (joint, Quat::from_scaled_axis(turn.to_scaled_axis() * share)));
        Self { name: self.name, turns: turns.collect() }
    }
}

/// The body's own axes.
struct Axes {
    left: Vec3,
    forward: Vec3,
}

impl Axes {
    fn of(binding: &Binding) -> Self {
        let left = binding.middle_plane().map_or(Vec3::X, |plane| plane.1);
        Self { left, forward: left.cross(Vec3::Y) }
    }
}

fn direction(binding: &Binding, from: Role, to: Role) -> Option<Vec3> {
    let head = |role| binding.with_role(role).map(|joint| binding.joints[joint].head);
    (head(to)? - head(from)?).try_normalize()
}

/// The motions of a humanoid's joint, each as an axis and degrees. None for a joint without a known range.
fn human_range(binding: &Binding, axes: &Axes, role: Role) -> Option<Vec<(&'static str, Vec3, f32)>> {
    let Axes { left, forward } = *axes;
    let outwards = forward * role.side().map_or(1.0, Side::sign);
    let upper_arm = |side| direction(binding, Role::UpperArm(side), Role::LowerArm(side));
    Some(match role {
        Role::Root | Role::Hips => vec![],
        Role::Spine | Role::Chest | Role::UpperChest | Role::Neck => {
            vec![("bows", left, 20.0), ("leans", forward, 12.0), ("twists", Vec3::Y, 18.0)]
        }
        Role::Head => vec![("bows", left, 20.0), ("leans", forward, 15.0), ("twists", Vec3::Y, 40.0)],
        Role::Shoulder(_) => vec![("shrugs", outwards, 12.0)],
        Role::UpperArm(side) => {
            let arm = upper_arm(side)?;
            let ahead = arm.cross(forward).normalize_or(-left);
            let lift = if arm.y < -0.5 { ("lifts", outwards, 55.0) } else { ("lowers", outwards, -55.0) };
            vec![lift, ("swings forward", ahead, 55.0), ("swings back", ahead, -25.0)]
        }
        Role::LowerArm(side) => {
            let (upper, lower) = (upper_arm(side)?, direction(binding, role, Role::Hand(side))?);
            let bent = upper.angle_between(lower).to_degrees();
            if bent > 50.0 {
                vec![("bends", upper.cross(lower).normalize_or(left), -0.6 * bent)]
            } else {
                vec![("bends", lower.cross(forward).normalize_or(-left), 90.0 - bent)]
            }
        }
        Role::UpperLeg(_) => {
            vec![("swings forward", left, -65.0), ("swings back", left, 25.0), ("swings out", outwards, 25.0)]
        }
        Role::LowerLeg(_) => vec![("bends", left, 90.0)],
        Role::Foot(_) => vec![("points", left, 30.0), ("lifts", left, -20.0)],
        Role::Toes(_) => vec![("lifts", left, -30.0)],
        _ => return None,
    })
}

/// Both ways about the two body axes that lie most across the bone.
fn plain_range(binding: &Binding, axes: &Axes, index: usize) -> Vec<(&'static str, Vec3, f32)> {
    let joint = &binding.joints[index];
    let from_parent = || joint.parent.map_or(Vec3::Y, |parent| joint.head - binding.joints[parent].head);
    let along = joint.tails.first().map_or_else(from_parent, |&tail| tail - joint.head);
    let mut turns = [("pitches", axes.left), ("turns", Vec3::Y), ("rolls", axes.forward)];
    turns.sort_by(|a, b| a.1.dot(along).abs().total_cmp(&b.1.dot(along).abs()));
    let degrees = if matches!(joint.role, Some(Role::Link(Chain::Leg(..), _))) { LEG_RANGE } else { PLAIN_RANGE };
    turns[..2].iter().flat_map(|&(motion, axis)| [(motion, axis, degrees), (motion, axis, -degrees)]).collect()
}

/// The swings of every joint that moves some of the surface and not all of it.
pub fn swings(binding: &Binding) -> Vec<Swing> {
    let axes = Axes::of(binding);
    let whole = binding.joints.iter().map(|joint| joint.limb_share).fold(0.0, f32::max);
    let mut all = Vec::new();
    for (index, joint) in binding.joints.iter().enumerate() {
        if joint.locked || joint.limb_share == 0.0 || joint.limb_share >= whole {
            continue;
        }
        let known = joint.role.and_then(|role| human_range(binding, &axes, role));
        all.extend(known.unwrap_or_else(|| plain_range(binding, &axes, index)).into_iter().map(
            |(motion, axis, degrees)| Swing {
                joint: index,
                motion,
                turn: Quat::from_axis_angle(axis, degrees.to_radians()),
            },
        ));
    }
    all
}

/// Whole-body poses that between them put most joints at an end of their range.
pub fn test_poses(binding: &Binding) -> Vec<TestPose> {
    let swings = swings(binding);
    if binding.with_role(Role::LowerLeg(Side::Left)).is_none() {
        return creature_poses(binding, &swings);
    }
    let pose = |name, amount: &dyn Fn(Role, &str) -> f32| {
        let turn = |swing: &Swing| {
            let amount = amount(binding.joints[swing.joint].role?, swing.motion);
            (amount != 0.0).then(|| (swing.joint, Quat::from_scaled_axis(swing.turn.to_scaled_axis() * amount)))
        };
        TestPose { name, turns: swings.iter().filter_map(turn).collect() }
    };
    use {Role::*, Side::*};
    vec![
        pose("stride", &|role, motion| match (role, motion) {
            (UpperLeg(Left) | UpperArm(Right), "swings forward") | (LowerLeg(Right), _) => 0.6,
            (UpperLeg(Right) | UpperArm(Left), "swings back") | (UpperArm(_), "lowers") => 1.0,
            (LowerLeg(Left) | LowerArm(_), _) => 0.25,
            _ => 0.0,
        }),
        pose("crouch", &|role, motion| match (role, motion) {
            (UpperLeg(_) | UpperArm(_), "swings forward") | (LowerLeg(_), _) | (Foot(_), "lifts") => 1.0,
            (Spine, "bows") => 1.0,
            _ => 0.0,
        }),
        pose("reach", &|role, motion| match (role, motion) {
            (UpperArm(_), "lifts" | "lowers") | (LowerArm(_), _) => 1.0,
            _ => 0.0,
        }),
        pose("spread", &|role, motion| match (role, motion) {
            (UpperLeg(_), "swings out") | (UpperArm(_), "lifts") | (Shoulder(_), _) => 1.0,
            (UpperArm(_), "lowers") => -0.7,
            _ => 0.0,
        }),
        pose("twist", &|_, motion| f32::from(motion == "twists")),
        pose("bow", &|_, motion| f32::from(motion == "bows")),
    ]
}

fn creature_poses(binding: &Binding, swings: &[Swing]) -> Vec<TestPose> {
    let Axes { left, forward } = Axes::of(binding);
    let mut moving: Vec<usize> = swings.iter().map(|swing| swing.joint).collect();
    moving.dedup();
    let depth = |index| std::iter::successors(Some(index), |&it: &usize| binding.joints[it].parent).count();
    let longest = moving.iter().map(|&index| depth(index)).max().unwrap_or(1);
    let angle = PLAIN_RANGE.min(CHAIN_RANGE / longest as f32).to_radians();
    let side_of = |index: usize| {
        let offset = (binding.joints[index].head - binding.bounds.center()).dot(left) / binding.size();
        if offset.abs() < 0.01 { 0.0 } else { offset.signum() }
    };
    let pose = |name, axis: &dyn Fn(usize) -> Vec3| TestPose {
        name,
        turns: moving.iter().map(|&index| (index, Quat::from_scaled_axis(axis(index) * angle))).collect(),
    };
    vec![
        pose("curl", &|_| left),
        pose("arch", &|_| -left),
        pose("left", &|_| Vec3::Y),
        pose("right", &|_| -Vec3::Y),
        pose("spread", &|index| forward * side_of(index)),
        pose("fold", &|index| -forward * side_of(index)),
    ]
}
