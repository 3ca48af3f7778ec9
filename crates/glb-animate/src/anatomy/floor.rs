//! Keeps flesh out of the floor.

use super::Anatomy;
use crate::puppet::Posture;
use glam::{Quat, Vec3};

/// Of the body's size: how deep flesh and cloth may press into the floor, which looks like weight.
const GIVE: f32 = 0.003;
/// Radians that one joint turns in one try, and how many tries lift a chain.
const LIFT_STEP: f32 = 0.2;
const LIFT_TRIES: usize = 16;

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

    /// Lifts tails and wings, and then the whole figure if anything is still well under the floor.
    pub fn keep_above_floor(&self, posture: &mut Posture) {
        self.appendages.iter().for_each(|appendage| self.lift_chain(posture, &appendage.bones));
        let depth = self.depth(posture, self.puppet.subtree(self.carrier)) - GIVE;
        if depth > 0.0 {
            posture.shift(self.puppet, self.carrier, Vec3::Y * depth);
        }
    }
}
