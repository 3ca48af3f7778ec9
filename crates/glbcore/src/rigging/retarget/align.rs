//! Brings the target from its own reference pose into the source's, so that turns from there mean the same on both.
//! Limbs are pointed the same way. Trunks, shoulders and thumbs are not: their joints lie where each rigger likes.

use super::mapping::Driver;
use super::performer::Performer;
use crate::character::{Chain, Finger, Role, Side};
use crate::rigging::arc;
use glam::{Quat, Vec3};
use std::f32::consts::FRAC_PI_2;

/// Between these bends, in radians, a limb goes from showing nothing of its hinge to showing it clearly.
const SLIGHT_BEND: f32 = 0.5;
const CLEAR_BEND: f32 = 1.0;
/// A foot whose sole is higher than this share of the leg's length does not stand flat.
const RAISED: f32 = 0.08;

/// By node of the target, in world axes.
pub(super) fn alignments(
    source: &Performer,
    target: &Performer,
    drivers: &[Option<Driver>],
    facing: Quat,
) -> Vec<Quat> {
    let (pair, hierarchy) = (Pair { source, target, facing }, &target.joined.hierarchy);
    let mut aligned = vec![Quat::IDENTITY; drivers.len()];
    for &node in &hierarchy.order {
        let inherited = hierarchy.parents[node].map_or(Quat::IDENTITY, |parent| aligned[parent]);
        let own = target.rig.role_of(node).zip(drivers[node].as_ref());
        aligned[node] = own.and_then(|(role, driver)| pair.align(role, driver, inherited)).unwrap_or(inherited);
    }
    aligned
}

struct Pair<'a> {
    source: &'a Performer,
    target: &'a Performer,
    facing: Quat,
}

impl Pair<'_> {
    fn align(&self, role: Role, driver: &Driver, inherited: Quat) -> Option<Quat> {
        let pointed = |(theirs, ours): (Vec3, Vec3)| arc(inherited * ours, theirs) * inherited;
        let ahead = self.target.facing * Vec3::Z;
        match role {
            Role::UpperArm(side) => self.upper(&Role::arm(side)[1..], ahead, inherited),
            Role::UpperLeg(side) => self.upper(&Role::leg(side), -ahead, inherited),
            Role::LowerArm(side) => {
                let to_fingers = || self.both(role, Role::Finger(side, Finger::Middle, 0));
                self.both(role, Role::Hand(side)).or_else(to_fingers).map(pointed)
            }
            Role::LowerLeg(side) => self.both(role, Role::Foot(side)).map(pointed),
            Role::Hand(side) => {
                let knuckle = |finger| Role::Finger(side, finger, 0);
                let along = [Finger::Middle, Finger::Index].into_iter().find_map(|it| self.both(role, knuckle(it)))?;
                let outer = [Finger::Little, Finger::Ring, Finger::Middle].into_iter();
                let across = outer.filter_map(|it| self.both(knuckle(Finger::Index), knuckle(it))).next();
                let turn = pointed(along);
                let roll = across.map_or(0.0, |(theirs, ours)| roll_between(turn * ours, theirs, along.0));
                Some(Quat::from_axis_angle(along.0, roll) * turn)
            }
            Role::Finger(side, finger, joint) if finger != Finger::Thumb => {
                self.both(role, Role::Finger(side, finger, joint + 1)).map(pointed)
            }
            Role::Foot(side) => self.foot(side),
            Role::Link(chain @ Chain::Wing(..), link) => {
                let Role::Link(their_chain, their_link) = self.source.rig.role_of(driver.from[1])? else { return None };
                let theirs = direction(
                    self.source,
                    Role::Link(their_chain, their_link),
                    Role::Link(their_chain, their_link.checked_add(1)?),
                )?;
                Some(pointed((
                    self.facing * theirs,
                    direction(self.target, role, Role::Link(chain, link.checked_add(1)?))?,
                )))
            }
            _ => None,
        }
    }

    /// The direction from one joint to another in the source and in the target, both in the target's space.
    fn both(&self, from: Role, to: Role) -> Option<(Vec3, Vec3)> {
        Some((self.facing * direction(self.source, from, to)?, direction(self.target, from, to)?))
    }

    /// Points a thigh or upper arm, and rolls it so that the two limbs fold the same way. A straight limb is taken to
    /// fold towards `usual`.
    fn upper(&self, limb: &[Role], usual: Vec3, inherited: Quat) -> Option<Quat> {
        let (theirs, ours) = self.both(limb[0], limb[1])?;
        let turn = arc(inherited * ours, theirs) * inherited;
        let Some((their_lower, our_lower)) = self.both(limb[1], limb[2]) else { return Some(turn) };
        let shown = |upper: Vec3, lower: Vec3| {
            let clearness = ((upper.angle_between(lower) - SLIGHT_BEND) / (CLEAR_BEND - SLIGHT_BEND)).clamp(0.0, 1.0);
            move |fold: Vec3| clearness * roll_between(fold, usual, theirs).clamp(-FRAC_PI_2, FRAC_PI_2)
        };
        let roll = shown(ours, our_lower)(turn * our_lower) - shown(theirs, their_lower)(their_lower);
        Some(Quat::from_axis_angle(theirs, roll) * turn)
    }

    /// A foot that stands flat stays flat whatever its leg does, and turns its toes the source's way.
    fn foot(&self, side: Side) -> Option<Quat> {
        let leg = self.target.legs.iter().position(|leg| leg.role == Role::UpperLeg(side))?;
        let sole = self.target.contact(&self.target.world).soles[leg];
        if sole.is_finite() && sole > RAISED * self.target.leg_length {
            return None;
        }
        let toes = self.both(Role::Foot(side), Role::Toes(side));
        let yaw = toes.map_or(0.0, |(theirs, ours)| roll_between(ours, theirs, Vec3::Y));
        // Toes that point backwards are misplaced.
        Some(Quat::from_rotation_y(if yaw.abs() < FRAC_PI_2 { yaw } else { 0.0 }))
    }
}

fn direction(performer: &Performer, from: Role, to: Role) -> Option<Vec3> {
    (performer.place(performer.rig.node(to)?) - performer.place(performer.rig.node(from)?)).try_normalize()
}

/// The angle about a unit `axis` that takes `from` nearest to `to`.
fn roll_between(from: Vec3, to: Vec3, axis: Vec3) -> f32 {
    let (from, to) = (from.reject_from_normalized(axis), to.reject_from_normalized(axis));
    from.cross(to).dot(axis).atan2(from.dot(to))
}
