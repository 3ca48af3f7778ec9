//! Chains that bear no weight: tails, wings, fins, ears, pincers and branches.

use crate::controls::Controls;
use crate::curve::{cos, heading, pitch, ramp, roll, sin, yaw};
use crate::puppet::{Posture, Puppet};
use glam::{Quat, Vec3};
use glbcore::character::{Body, Chain, Role};
use glbcore::rigging::arc;

/// Cycles by which the tip of a tail and of a wing trail its base.
const TAIL_LAG: f32 = 0.35;
const WING_LAG: f32 = 0.22;
/// The share of a wing's stroke made at the shoulder; the other joints add as much again.
const SHOULDER_STROKE: f32 = 0.75;
/// Degrees that a folded wing sweeps back at the shoulder and at the wrist.
const WING_FOLD: (f32, f32) = (35.0, 48.0);
/// Degrees that it leans down the flank: a bird's, and a larger one that would meet the floor.
const WING_DROOP: (f32, f32) = (48.0, 18.0);

#[derive(Debug, Clone)]
pub struct Appendage {
    pub chain: Chain,
    pub bones: Vec<usize>,
    /// The joints at rest, and then the tip.
    pub path: Vec<Vec3>,
    pub length: f32,
    /// 1 for a wing modelled straight out and level, which folds on the ground; 0 for one that has a pose of its own.
    flatness: f32,
    droop: f32,
}

impl Appendage {
    pub fn new(puppet: &Puppet, chain: Chain) -> Option<Self> {
        if matches!(chain, Chain::Spine | Chain::Neck | Chain::Leg(..)) {
            return None;
        }
        let bones = puppet.chain(chain);
        let path = puppet.path(&bones);
        let length: f32 = path.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let chord = (*path.last()? - path[0]).normalize_or_zero();
        let out_and_level = ramp(chord.x.abs(), 0.55, 0.7) * (1.0 - ramp(chord.y.abs(), 0.25, 0.4));
        let flatness = if puppet.body == Body::Humanoid { 0.0 } else { out_and_level };
        let droop = if puppet.body == Body::Avian { WING_DROOP.0 } else { WING_DROOP.1 };
        (length > 0.0 && bones.iter().any(|&bone| !puppet.bones[bone].locked)).then_some(Self {
            chain,
            bones,
            path,
            length,
            flatness,
            droop,
        })
    }

    /// From base to tip, at rest.
    pub fn chord(&self) -> Vec3 {
        self.path[self.bones.len()] - self.path[0]
    }

    /// A wing that stands out from the body, as opposed to one folded along it.
    pub fn is_spread(&self) -> bool {
        self.chord().x.abs() > 0.4 * self.length
    }

    pub fn pose(&self, puppet: &Puppet, stance: &Posture, posture: &mut Posture, controls: &Controls) {
        let sign = Role::Link(self.chain, 0).side().map_or(1.0, |side| side.sign());
        let (count, sway) = (self.bones.len() as f32, controls.sway);
        for (link, &bone) in self.bones.iter().enumerate() {
            let along = link as f32 / count;
            let wave = |offset: f32| sway.degrees / count * sin(sway.phase - TAIL_LAG * along - offset);
            // Sideways for the link, whichever way it points.
            let direction = (self.path[link + 1] - self.path[link]).normalize_or(Vec3::Y);
            let wag = |degrees: f32| arc(direction, direction + Vec3::X * degrees.to_radians());
            let turn = match self.chain {
                Chain::Wing(..) => self.stroke(link, sign, controls),
                Chain::Tail => wag(2.0 * wave(0.0)) * pitch(controls.tail_lift / count),
                Chain::Fin(_, pair) => roll(sign * wave(0.2 * f32::from(pair))) * yaw(sign * 0.6 * wave(0.25)),
                Chain::Arm(..) => pitch(0.6 * wave(0.25 * sign) - 0.6 * controls.jaw / count),
                Chain::Branch(number) => {
                    // The golden ratio keeps any number of branches out of step.
                    let offset = 0.618 * f32::from(number);
                    roll(0.7 * wave(offset)) * pitch(0.5 * wave(offset + 0.25))
                }
                _ => roll(sign * 0.2 * wave(0.1 * sign)),
            };
            posture.bend(puppet, stance, bone, turn);
        }
    }

    /// The joint of a wing that is nearest to a third of the way out.
    fn wrist(&self) -> usize {
        let off = |link: &usize| (self.path[*link].distance(self.path[0]) - self.chord().length() / 3.0).abs();
        (1..self.bones.len()).min_by(|a, b| off(a).total_cmp(&off(b))).unwrap_or(0)
    }

    /// The wing is highest at phase 0. It sweeps back as it rises, so the tip draws a loop.
    fn stroke(&self, link: usize, sign: f32, controls: &Controls) -> Quat {
        let (count, flap) = (self.bones.len() as f32, controls.flap);
        let phase = flap.phase - WING_LAG * link as f32 / (count - 1.0).max(1.0);
        let share = if link == 0 { SHOULDER_STROKE } else { SHOULDER_STROKE / (count - 1.0) };
        let stroke =
            roll(sign * flap.degrees * share * cos(phase)) * yaw(-sign * 0.25 * flap.degrees * share * sin(phase));
        // A wing that is swept back already has less far to go.
        let outwards = heading(self.chord() * Vec3::new(sign, 1.0, -1.0)).clamp(0.0, 90.0) / 90.0;
        let folded = self.flatness * outwards * (1.0 - controls.spread);
        if link > 0 {
            return stroke * yaw(sign * folded * if link == self.wrist() { WING_FOLD.1 } else { 0.0 });
        }
        let stroke = stroke * roll(-sign * folded * self.droop) * yaw(sign * folded * WING_FOLD.0);
        let level = Vec3::new(sign, 0.2, self.chord().normalize_or_zero().z.clamp(-0.35, 0.2));
        stroke * Quat::IDENTITY.slerp(arc(self.chord(), level), 0.8 * controls.spread)
    }
}
