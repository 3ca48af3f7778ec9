//! The body of a snake or a fish as one line from tail to head, and the wave that travels down it.

use crate::controls::Controls;
use crate::curve::{arch, heading, level, mix, pitch, ramp, sin, yaw};
use crate::puppet::{Posture, Puppet};
use glam::{Quat, Vec3};
use glbcore::character::{Body, Chain, Role};
use glbcore::geometry::Bounds;
use glbcore::rigging::arc;

/// A wave needs about this many bones to look round.
const BONES_PER_WAVE: f32 = 8.0;
/// The share of a snake, from its head, that may stay reared.
const REARING: f32 = 0.3;
/// A tail fin this many times wider than it is tall is a whale's, which beats up and down.
const FLUKE: f32 = 1.6;

pub struct BodyLine {
    /// Parents first.
    links: Vec<Link>,
    pub length: f32,
    /// Waves along the body.
    pub waves: f32,
    swims: bool,
    /// What the wave bends the body about.
    axis: Vec3,
}

struct Link {
    bone: usize,
    /// Towards the head, at rest.
    direction: Vec3,
    /// Its middle, from 0 at the head to 1 at the tail.
    along: f32,
}

impl BodyLine {
    pub fn new(puppet: &Puppet, spine: &[usize], neck: &[usize]) -> Option<Self> {
        let swims = puppet.body == Body::Aquatic;
        let tail = puppet.chain(Chain::Tail);
        let bones: Vec<usize> =
            tail.iter().rev().chain(&puppet.playing([Role::Hips])).chain(spine).chain(neck).copied().collect();
        if !(swims || puppet.body == Body::Serpentine) || bones.len() < 3 {
            return None;
        }
        let direction = |place: usize| {
            let (bone, carried) = (bones[place], |other: &&usize| puppet.subtree(bones[place]).contains(other));
            match (bones.get(place + 1).filter(carried), bones[..place].last().filter(carried)) {
                (Some(&ahead), _) => puppet.rest(ahead) - puppet.rest(bone),
                (None, Some(&behind)) => puppet.rest(bone) - puppet.rest(behind),
                _ => (puppet.tip(bone) - puppet.rest(bone)) * if place == 0 { -1.0 } else { 1.0 },
            }
        };
        let length =
            Some((0..bones.len()).map(|place| direction(place).length()).sum::<f32>()).filter(|&it| it > 0.0)?;
        let mut links: Vec<Link> = Vec::new();
        let mut behind = 0.0;
        for (place, &bone) in bones.iter().enumerate() {
            let direction = direction(place);
            links.push(Link { bone, direction, along: 1.0 - (behind + direction.length() / 2.0) / length });
            behind += direction.length();
        }
        links.sort_by_key(|link| link.bone);
        let fin = Bounds::of(puppet.flesh.points(bones[..2].iter().copied())).size();
        let axis = if swims && fin.x > FLUKE * fin.y { Vec3::X } else { Vec3::Y };
        let waves = if swims { 0.8 } else { (bones.len() as f32 / BONES_PER_WAVE).floor().clamp(1.0, 2.0) };
        Some(Self { links, length, waves, swims, axis })
    }

    /// Takes out the curves that the body was modelled with, which would fight the wave.
    pub fn straighten(&self, puppet: &Puppet, carrier: usize, posture: &mut Posture) {
        let middle = self.middle(posture);
        for link in &self.links {
            let (flat, steep) = (level(link.direction), link.direction.y.abs() > 0.3 * link.direction.length());
            let lay =
                if steep && !self.swims && link.along > REARING { arc(link.direction, flat) } else { Quat::IDENTITY };
            // An upright link has no heading of its own, and turns with the one that carries it.
            if flat.length() > 0.3 * link.direction.length() || lay != Quat::IDENTITY {
                posture.orient(puppet, link.bone, yaw(-heading(flat)) * lay);
            }
        }
        posture.shift(puppet, carrier, level(middle - self.middle(posture)));
    }

    pub fn undulate(
        &self,
        puppet: &Puppet,
        stance: &Posture,
        carrier: usize,
        posture: &mut Posture,
        controls: &Controls,
    ) {
        let wave = controls.undulation;
        for link in &self.links {
            // A fish's wave grows towards its tail; a snake's is even, but for a steady head.
            let size =
                if self.swims { mix(0.15, 1.0, link.along.powi(2)) } else { mix(0.3, 1.0, ramp(link.along, 0.0, 0.2)) };
            let risen = link.direction.normalize_or_zero().y.max(0.0).asin().to_degrees();
            let rise = (controls.rear * arch((link.along - 0.04) / REARING, 0.45) - risen).max(0.0);
            let angle = (wave.degrees * size * sin(wave.phase - self.waves * link.along)).to_radians();
            posture.orient(
                puppet,
                link.bone,
                Quat::from_axis_angle(self.axis, angle) * pitch(-rise) * stance.turns[link.bone],
            );
        }
        if !self.swims {
            posture.shift(puppet, carrier, level(self.middle(stance) - self.middle(posture)));
        }
    }

    fn middle(&self, posture: &Posture) -> Vec3 {
        self.links.iter().map(|link| posture.places[link.bone] * link.direction.length()).sum::<Vec3>() / self.length
    }
}

impl super::Anatomy<'_> {
    /// How far the body's wave travels in one cycle, in legs.
    pub fn wavelength(&self) -> f32 {
        self.line.as_ref().map_or(0.0, |line| line.length / line.waves / self.scale)
    }
}
