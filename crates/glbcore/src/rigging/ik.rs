//! Two-bone inverse kinematics: the law of cosines, with a pole that says where the middle joint points.

use crate::character::{Hierarchy, Pose};
use glam::{Quat, Vec3};

/// Between these bends, in radians, a limb goes from having no plane of its own to keeping it.
const STRAIGHT: f32 = 0.15;
const BENT: f32 = 0.5;

/// Three nodes, each below the one before. Others may lie between them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TwoBones {
    pub upper: usize,
    pub lower: usize,
    pub end: usize,
}

impl TwoBones {
    /// Turns `upper` and `lower` so that `end` lies at `goal`, or as near as it reaches, with the middle joint pointing
    /// along the direction `pole`. Both are in world space. `end` keeps its world rotation. Returns the distance left.
    pub fn reach(self, pose: &mut Pose, hierarchy: &Hierarchy, goal: Vec3, pole: Vec3) -> f32 {
        let joints = [self.upper, self.lower, self.end].map(|node| pose.world_of(hierarchy, node).w_axis.truncate());
        let ([upper, lower], reached) = two_bone_turns(joints, goal, pole);
        pose.turn(hierarchy, self.upper, upper);
        pose.turn(hierarchy, self.lower, lower * upper.inverse());
        pose.turn(hierarchy, self.end, lower.inverse());
        reached.distance(goal)
    }
}

/// The whole turn in world axes of each of the two bones between `joints`, and where their end then lies.
pub fn two_bone_turns(joints: [Vec3; 3], goal: Vec3, pole: Vec3) -> ([Quat; 2], Vec3) {
    let [top, middle, end] = joints;
    let (upper, lower) = (middle - top, end - middle);
    let (a, b) = (upper.length(), lower.length());
    let Some(axis) = (goal - top).try_normalize().filter(|_| a > 0.0 && b > 0.0) else {
        return ([Quat::IDENTITY; 2], end);
    };
    let distance = goal.distance(top).min(a + b).max((a - b).abs()).max(f32::MIN_POSITIVE);
    let swing = arc(end - top, axis);
    let own = (swing * upper).reject_from_normalized(axis).try_normalize();
    let wanted = pole.reject_from_normalized(axis).try_normalize().or(own).unwrap_or(axis.any_orthonormal_vector());
    // A bent limb rolls towards the pole, so that its joint stays a hinge.
    let bent = ((upper.angle_between(lower) - STRAIGHT) / (BENT - STRAIGHT)).clamp(0.0, 1.0);
    let roll = own.map_or(0.0, |own| own.cross(wanted).dot(axis).atan2(own.dot(wanted)));
    let whole = Quat::from_axis_angle(axis, roll * bent) * swing;

    let along = ((a * a - b * b + distance * distance) / (2.0 * distance)).clamp(-a, a);
    let new_upper = axis * along + wanted * (a * a - along * along).max(0.0).sqrt();
    let first = arc(whole * upper, new_upper) * whole;
    let second = arc(first * lower, axis * distance - new_upper) * first;
    ([first, second], top + axis * distance)
}

/// The shortest turn from one direction to another; none when either is zero. It is exact for small angles too.
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    let Some((from, to)) = from.try_normalize().zip(to.try_normalize()) else { return Quat::IDENTITY };
    match (from + to).try_normalize().filter(|_| from.dot(to) > -0.999_999) {
        Some(half) => Quat::from_vec4(from.cross(half).extend(from.dot(half))).normalize(),
        None => Quat::from_axis_angle(from.any_orthonormal_vector(), std::f32::consts::PI),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::{Document, Node};

    fn straight_leg() -> (Pose, Hierarchy) {
        let mut document = Document::default();
        let mut parent = None;
        for y in [1.0, -0.5, -0.4] {
            parent = Some(document.add_node(Node { translation: Some(Vec3::Y * y), ..Node::default() }, parent));
        }
        (Pose::rest(&document), Hierarchy::of(&document))
    }

    const LEG: TwoBones = TwoBones { upper: 0, lower: 1, end: 2 };

    #[test]
    fn the_end_arrives_unturned_with_the_knee_towards_the_pole() {
        let (mut pose, hierarchy) = straight_leg();
        let goal = Vec3::new(0.1, 0.4, -0.2);
        assert!(LEG.reach(&mut pose, &hierarchy, goal, Vec3::Z) < 1e-5);
        let world = pose.world(&hierarchy);
        assert!(world[2].abs_diff_eq(glam::Mat4::from_translation(goal), 1e-5));
        assert!(world[1].w_axis.z > 0.1);
    }

    #[test]
    fn a_goal_out_of_reach_straightens_the_limb_towards_it() {
        let (mut pose, hierarchy) = straight_leg();
        let left = LEG.reach(&mut pose, &hierarchy, Vec3::new(2.0, 1.0, 0.0), Vec3::Z);
        assert!((left - 1.1).abs() < 1e-5);
        assert!(pose.world(&hierarchy)[2].w_axis.truncate().abs_diff_eq(Vec3::new(0.9, 1.0, 0.0), 1e-3));
    }
}
