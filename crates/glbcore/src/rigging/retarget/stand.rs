//! A standing pose for a skeleton that has no skin. Files of clips often keep a frame of the motion in their nodes,
//! and turns measured from such a frame would leave its lean and its crouch out of every clip.

use crate::character::{Body, Hierarchy, Joined, Pose, Rig, Role, Side};
use crate::document::Transform;
use crate::rigging::arc;
use glam::{Mat3, Quat, Vec3};

/// A pose that riggers bind in is symmetric to within this share of a leg's length.
const SYMMETRIC: f32 = 0.02;
/// And in it no thigh, shin or back leans more than this many radians.
const UPRIGHT: f32 = 0.35;
/// Between these slopes, in radians, lies the line from an ankle to the ball of a foot that stands flat.
const INSTEP: (f32, f32) = (0.15, 0.8);

/// `stored`, unless it is a humanoid in the middle of a motion.
pub(super) fn standing(stored: Pose, hierarchy: &Hierarchy, rig: &Rig) -> Pose {
    let joined = Joined::new(rig, hierarchy);
    let mut body = Stander { pose: joined.join(stored.clone()), hierarchy: &joined.hierarchy, rig };
    if rig.body != Body::Humanoid || body.is_neutral().unwrap_or(true) || body.stand().is_none() {
        return stored;
    }
    joined.split(body.pose)
}

struct Stander<'a> {
    pose: Pose,
    hierarchy: &'a Hierarchy,
    rig: &'a Rig,
}

impl Stander<'_> {
    fn place(&self, role: Role) -> Option<Vec3> {
        Some(self.pose.world_of(self.hierarchy, self.rig.node(role)?).w_axis.truncate())
    }

    fn between(&self, from: Role, to: Role) -> Option<Vec3> {
        Some(self.place(to)? - self.place(from)?)
    }

    fn middle(&self, role: fn(Side) -> Role) -> Option<Vec3> {
        Some(self.place(role(Side::Left))?.midpoint(self.place(role(Side::Right))?))
    }

    fn leftwards(&self) -> Option<Vec3> {
        self.between(Role::UpperLeg(Side::Right), Role::UpperLeg(Side::Left))?.try_normalize()
    }

    fn rotation(&self, node: usize) -> Quat {
        Transform::from_matrix(self.pose.world_of(self.hierarchy, node)).rotation
    }

    fn turn(&mut self, role: Role, turn: Quat) -> Option<()> {
        self.pose.turn(self.hierarchy, self.rig.node(role)?, turn);
        Some(())
    }

    fn is_neutral(&self) -> Option<bool> {
        let ([thigh, shin, foot, _], left) = (Role::leg(Side::Left), self.leftwards()?);
        let (seat, leg) = (self.middle(Role::UpperLeg)?, [self.between(shin, thigh)?, self.between(foot, shin)?]);
        let is_mirrored = |role: Role| {
            let (one, other) = self.place(role).zip(self.place(role.mirrored())).unwrap_or((seat, seat));
            (one - seat).reflect(left).distance(other - seat) < SYMMETRIC * (leg[0].length() + leg[1].length())
        };
        let is_upright = |line: Vec3| line.angle_between(Vec3::Y) < UPRIGHT;
        let back = self.middle(Role::UpperArm)? - seat;
        Some(
            [foot, Role::Hand(Side::Left), Role::Head].into_iter().all(is_mirrored)
                && leg.into_iter().chain([back]).all(is_upright),
        )
    }

    /// Arms stay as they are, since aligning them needs only their directions.
    fn stand(&mut self) -> Option<()> {
        let instep = self.instep();
        let ahead = Vec3::Z * self.leftwards()?.x.signum();
        self.square_trunk(ahead)?;
        for side in Side::BOTH {
            let [thigh, shin, foot, toes] = Role::leg(side);
            self.turn(thigh, arc(self.between(thigh, shin)?, Vec3::NEG_Y))?;
            self.turn(shin, arc(self.between(shin, foot)?, Vec3::NEG_Y))?;
            if let Some((along, slope)) = self.between(foot, toes).zip(instep) {
                self.turn(foot, arc(along, ahead * slope.cos() - Vec3::Y * slope.sin()))?;
            }
        }
        self.put_on_floor()
    }

    /// The slope of the foot whose ankle is lower, and so likelier to stand flat.
    fn instep(&self) -> Option<f32> {
        let height = |side: &Side| self.place(Role::Foot(*side)).map_or(0.0, |ankle| ankle.y);
        let side = Side::BOTH.into_iter().min_by(|a, b| height(a).total_cmp(&height(b)))?;
        let along = self.between(Role::Foot(side), Role::Toes(side))?.try_normalize()?;
        Some((-along.y).asin().clamp(INSTEP.0, INSTEP.1))
    }

    /// Riggers lay the axes of a trunk's bones along the body's, so each is turned to the nearest such frame.
    fn square_trunk(&mut self, ahead: Vec3) -> Option<()> {
        let (hips, left) = (self.rig.node(Role::Hips)?, self.leftwards()?);
        let up = (self.middle(Role::UpperArm)? - self.middle(Role::UpperLeg)?).reject_from(left).try_normalize()?;
        let upright = Mat3::from_cols(Vec3::Y.cross(ahead), Vec3::Y, ahead)
            * Mat3::from_cols(left, up, left.cross(up)).transpose();
        self.turn(Role::Hips, Quat::from_mat3(&upright).normalize())?;
        let top = Role::TRUNK.into_iter().rev().find_map(|role| self.rig.node(role))?;
        let trunk: Vec<usize> =
            self.hierarchy.lineage(top).take_while(|&node| self.hierarchy.is_within(node, hips)).collect();
        for node in trunk.into_iter().rev() {
            let rotation = self.rotation(node);
            self.pose.turn(self.hierarchy, node, squared(rotation) * rotation.inverse());
        }
        Some(())
    }

    fn put_on_floor(&mut self) -> Option<()> {
        /// The ball of the foot, or else the ankle, is this share of the hips' height above the floor.
        const CLEARANCES: (f32, f32) = (0.01, 0.08);
        let toes = self.middle(Role::Toes).map(|toes| (toes, CLEARANCES.0));
        let (lowest, clearance) = toes.or(self.middle(Role::Foot).map(|ankles| (ankles, CLEARANCES.1)))?;
        let (hips, seat) = (self.rig.node(Role::Hips)?, self.middle(Role::UpperLeg)?);
        let shift = Vec3::Y * (seat.y - lowest.y) * (1.0 + clearance) - seat;
        let parent = self.hierarchy.parents[hips].map(|parent| self.pose.world_of(self.hierarchy, parent).inverse());
        self.pose.locals[hips].translation += parent.map_or(shift, |inverse| inverse.transform_vector3(shift));
        Some(())
    }
}

/// The nearest of the 24 rotations that take axes to axes.
fn squared(rotation: Quat) -> Quat {
    let axes = || Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let frames =
        axes().flat_map(|x| axes().filter(move |y| y.dot(x) == 0.0).map(move |y| Mat3::from_cols(x, y, x.cross(y))));
    let nearness = |frame: &Quat| frame.dot(rotation).abs();
    frames.map(|frame| Quat::from_mat3(&frame)).max_by(|a, b| nearness(a).total_cmp(&nearness(b))).unwrap_or(rotation)
}
