//! Keeps flesh out of the floor.

use super::Anatomy;
use crate::puppet::Posture;
use glam::{Quat, Vec3};

/// Of the body's size: how deep flesh and cloth may press into the floor, which looks like weight.
const GIVE: f32 = 0.003;
/// Radians that one joint turns in one try, and how many tries lift a chain.
const LIFT_STEP: f32 = 0.2;
const LIFT_TRIES: usize = 16;
const SAG_BISECTIONS: usize = 9;

impl Anatomy<'_> {
    /// How deep these bones' flesh is in the floor.
    pub(super) fn depth(&self, posture: &Posture, bones: impl IntoIterator<Item = usize>) -> f32 {
        (-self.puppet.clearance(posture, bones) - GIVE).max(0.0)
    }

    /// Bends a chain by the least that lifts it out of the floor (damped least squares on its lowest point).
    pub(super) fn lift_chain(&self, posture: &mut Posture, chain: &[usize]) {
        let (puppet, Some(&top)) = (self.puppet, chain.first()) else { return };
        for _ in 0..LIFT_TRIES {
            let Some((point, owner)) = puppet.lowest(posture, puppet.subtree(top)).filter(|it| it.0.y < -1.1 * GIVE)
            else {
                return;
            };
            let joints = chain.iter().filter(|&&joint| puppet.subtree(joint).contains(&owner));
            let levers: Vec<(usize, Vec3)> =
                joints.map(|&joint| (joint, (point - posture.places[joint]).cross(Vec3::Y))).collect();
            let damping = (0.15 * point.distance(posture.places[top])).powi(2) + 1e-3;
            let effort =
                (-point.y - GIVE) / (levers.iter().map(|lever| lever.1.length_squared()).sum::<f32>() + damping);
            for (joint, lever) in levers {
                posture.turn(puppet, joint, Quat::from_scaled_axis((lever * effort).clamp_length_max(LIFT_STEP)));
            }
        }
    }

    /// Lets a chain bend downwards by up to `degrees`, until its flesh is at the height `floor`.
    pub(super) fn sag(&self, posture: &mut Posture, chain: &[usize], degrees: f32, floor: f32) {
        let (puppet, Some(&top), Some(&last)) = (self.puppet, chain.first(), chain.last()) else { return };
        let end = puppet
            .flesh
            .outline(puppet.subtree(last))
            .max_by(|a, b| a.distance(puppet.rest(top)).total_cmp(&b.distance(puppet.rest(top))));
        let axis = (posture.carry(puppet, last, end.unwrap_or(puppet.rest(last))) - posture.places[top])
            .normalize_or_zero()
            .cross(Vec3::NEG_Y);
        let sagged = |share: f32| {
            let (mut sagged, count) = (posture.clone(), chain.len() as f32);
            for (link, &bone) in chain.iter().enumerate() {
                // The base bears the most weight, and bends the most.
                let part = 2.0 * (count - link as f32) / (count * (count + 1.0));
                sagged.turn(puppet, bone, Quat::from_scaled_axis(axis * (share * part * degrees).to_radians()));
            }
            sagged
        };
        let floor = floor.min(puppet.clearance(posture, puppet.subtree(top))) - GIVE;
        let (mut free, mut blocked) = (0.0, 1.0);
        for _ in 0..SAG_BISECTIONS {
            let share = (free + blocked) / 2.0;
            *(if puppet.clearance(&sagged(share), puppet.subtree(top)) > floor { &mut free } else { &mut blocked }) =
                share;
        }
        *posture = sagged(free);
    }

    /// Drops whatever a dead body no longer holds up.
    pub(super) fn slacken(&self, posture: &mut Posture, slack: f32) {
        let neck = (self.line.is_none()).then_some((&self.neck, if self.is_humanoid() { 15.0 } else { 45.0 }));
        let legs =
            self.legs.iter().filter(|leg| !leg.sprawls && !self.is_humanoid()).map(|leg| (&leg.limb.links, 25.0));
        let arms = self.arms.iter().filter(|_| !self.two_handed).map(|arm| (&arm.limb.links, 50.0));
        let loose = self.appendages.iter().filter(|_| self.line.is_none()).map(|it| (&it.bones, 50.0));
        for (chain, degrees) in neck.into_iter().chain(legs).chain(arms).chain(loose) {
            self.sag(posture, chain, degrees * slack, 0.0);
        }
    }

    pub(super) fn lift_arms(&self, posture: &mut Posture) {
        if !self.two_handed {
            return self
                .arms
                .iter()
                .for_each(|arm| self.lift_chain(posture, &[&arm.limb.links[..], arm.hand.as_slice()].concat()));
        }
        for _ in 0..LIFT_TRIES {
            let held = self.arms.iter().flat_map(|arm| self.puppet.subtree(arm.limb.links[0]));
            let Some((point, _)) = self.puppet.lowest(posture, held).filter(|it| it.0.y < -1.1 * GIVE) else { return };
            let (origin, line) = self.shoulder_line(posture);
            let lever = line.cross(point - origin).y;
            self.swing_both_arms(
                posture,
                ((-point.y - GIVE) * lever / (lever * lever + 0.01)).clamp(-LIFT_STEP, LIFT_STEP),
            );
        }
    }

    /// Lifts arms, tails and wings, and then the whole figure if anything is still well under the floor.
    pub fn keep_above_floor(&self, posture: &mut Posture) {
        self.lift_arms(posture);
        self.appendages.iter().for_each(|appendage| self.lift_chain(posture, &appendage.bones));
        let depth = self.depth(posture, self.puppet.subtree(self.carrier)) - GIVE;
        if depth > 0.0 {
            posture.shift(self.puppet, self.carrier, Vec3::Y * depth);
        }
    }
}
