//! Stands a figure square from the pose it was modelled in: mid-stride, crouched, twisted, sitting or coiled.
//! What gives it character, such as a hunched back, stays.

use super::{Anatomy, Leg};
use crate::curve::{heading, level, mix, pitch, yaw};
use glam::Vec3;
use glbcore::character::{Body, Role, Side};

/// Degrees. A smaller twist is more likely an error of fitting than a pose.
const CLEAR_TWIST: f32 = 8.0;
/// The share of a wide stance that a humanoid keeps, and of a crouch.
const KEPT_WIDTH: f32 = 0.45;
const KEPT_CROUCH: f32 = 0.4;
/// Of a leg's length: how far ahead of or behind its hip a foot may stand.
const MOST_LEAN: f32 = 0.2;
/// Of a leg's length. An animal whose hip is lower than this over its foot is sitting or lying, and gets up.
const LOWEST_STAND: f32 = 0.72;
/// Legs: the room that a belly or a rump needs above the floor.
const BELLY_ROOM: f32 = 0.15;
/// Of the body's size: a hem that ends less than this below the soles may drag in the floor.
const DRAGGING_HEM: f32 = 0.02;

impl Anatomy<'_> {
    pub(super) fn stand(&mut self) {
        if let Some(line) = &self.line {
            line.straighten(self.puppet, self.carrier, &mut self.stance);
            if self.puppet.body == Body::Serpentine {
                let height = self.puppet.clearance(&self.stance, self.trunk.iter().copied());
                self.stance.shift(
                    self.puppet,
                    self.carrier,
                    Vec3::NEG_Y * if height.is_finite() { height } else { 0.0 },
                );
            }
        } else if self.is_humanoid() {
            self.keep_hem_above_floor();
            self.untwist();
        } else {
            self.look_ahead();
        }
        self.square_feet();
        if self.is_humanoid() {
            self.straighten_knees();
        } else {
            self.get_up();
        }
        self.lower_tail();
        self.close_mouth();
        self.pivot = self.middle_of(self.legs.iter()).unwrap_or(self.stance.places[self.carrier]);
    }

    /// A figure that was modelled above the hem of its cape stays there, as it does at rest and in retargeted clips.
    fn keep_hem_above_floor(&mut self) {
        let soles = self.legs.iter().map(|leg| self.puppet.clearance(&self.stance, leg.lower_bones(self.puppet)));
        let gap = soles.fold(f32::INFINITY, f32::min) - self.puppet.hem_height(&self.stance);
        if gap.is_finite() && gap > DRAGGING_HEM {
            for leg in &mut self.legs {
                leg.ground = gap;
                leg.home.y += gap;
            }
        }
    }

    /// The middle of these legs' top joints.
    fn middle_of<'l>(&self, legs: impl Iterator<Item = &'l Leg>) -> Option<Vec3> {
        let starts: Vec<Vec3> = legs.map(|leg| leg.limb.start(&self.stance)).collect();
        (!starts.is_empty()).then(|| starts.iter().sum::<Vec3>() / starts.len() as f32)
    }

    /// Turns the hips and then the shoulders to face ahead.
    fn untwist(&mut self) {
        let twist = |anatomy: &Self, role: Role| {
            let [left, right] = [role, role.mirrored()].map(|role| anatomy.puppet.bone(role));
            let line = left.zip(right).map(|(left, right)| anatomy.stance.places[left] - anatomy.stance.places[right]);
            line.map(|line| heading(line.cross(Vec3::Y))).filter(|degrees| degrees.abs() > CLEAR_TWIST).unwrap_or(0.0)
        };
        let hips = twist(self, Role::UpperLeg(Side::Left));
        self.stance.turn(self.puppet, self.carrier, yaw(-hips));
        let shoulders = twist(self, Role::UpperArm(Side::Left));
        for &bone in &self.spine {
            self.stance.turn(self.puppet, bone, yaw(-shoulders / self.spine.len() as f32));
        }
    }

    /// Turns an animal's head most of the way to where it is going.
    fn look_ahead(&mut self) {
        let Some(head) = self.puppet.bone(Role::Head) else { return };
        let snout = self.puppet.tip(head) - self.puppet.rest(head);
        let turned = heading(snout);
        if level(snout).length() > 0.6 * snout.length() && (2.0 * CLEAR_TWIST..100.0).contains(&turned.abs()) {
            for &bone in &self.neck {
                self.stance.turn(self.puppet, bone, yaw(-0.8 * turned / self.neck.len() as f32));
            }
        }
    }

    /// Stands each pair of feet side by side under its hips.
    fn square_feet(&mut self) {
        for pair in 0..self.pairs() {
            let in_pair = |leg: &&Leg| leg.pair == pair && !leg.sprawls;
            let legs: Vec<&Leg> = self.legs.iter().filter(in_pair).collect();
            let ([left, right], Some(hips)) = (&legs[..], self.middle_of(legs.iter().copied())) else { continue };
            let length = left.limb.length.min(right.limb.length);
            let ahead = ((left.home.z + right.home.z) / 2.0 - hips.z).clamp(-MOST_LEAN * length, MOST_LEAN * length);
            let (modelled, hip) = ((left.home.x - right.home.x) / 2.0, (left.limb.start(&self.stance) - hips).x.abs());
            let clear = legs.iter().map(|leg| inner_width(leg)).sum::<f32>() / 2.0;
            let kept = if self.is_humanoid() { KEPT_WIDTH } else { 0.8 };
            let apart = mix(hip, modelled, kept).min(modelled.max(0.6 * hip)).max(clear.min(modelled.max(hip)));
            for leg in self.legs.iter_mut().filter(|leg| leg.pair == pair) {
                leg.home = Vec3::new(hips.x + leg.side.sign() * apart, leg.home.y, hips.z + ahead);
            }
        }
    }

    /// How far the body must rise for a leg to span `distance`.
    fn rise_for(&self, leg: &Leg, distance: f32) -> f32 {
        let span = leg.limb.start(&self.stance) - leg.home;
        (distance.powi(2) - level(span).length_squared()).max(0.0).sqrt() - span.y
    }

    fn straighten_knees(&mut self) {
        let rises = self.legs.iter().map(|leg| {
            let modelled = leg.limb.end.distance(self.puppet.rest(leg.limb.links[0]));
            self.rise_for(leg, mix(leg.reach, modelled.min(leg.reach), KEPT_CROUCH))
        });
        let rise = rises.reduce(f32::min).unwrap_or(0.0);
        self.stance.shift(self.puppet, self.carrier, Vec3::Y * rise);
    }

    /// Raises whichever end of an animal is down, and keeps its head as level as it was.
    fn get_up(&mut self) {
        let end = |anatomy: &Self, pair: usize| {
            let legs = || anatomy.legs.iter().filter(|leg| leg.pair == pair && !leg.sprawls);
            let needed =
                legs().map(|leg| anatomy.rise_for(leg, (LOWEST_STAND * leg.limb.length).min(0.95 * leg.reach)));
            let possible = legs().map(|leg| anatomy.rise_for(leg, leg.reach)).reduce(f32::min)?;
            let middle = anatomy.middle_of(legs())?;
            let underside = anatomy.trunk.iter().flat_map(|&bone| anatomy.puppet.flesh.outline(bone..bone + 1));
            let near = underside.filter(|point| (point.z - middle.z).abs() < 0.7 * anatomy.scale);
            let grounded = near.map(|point| BELLY_ROOM * anatomy.scale - point.y);
            Some((middle, needed.chain(grounded).fold(0.0, f32::max).min(possible)))
        };
        let Some(((front, front_rise), (back, back_rise))) = end(self, 0).zip(end(self, self.pairs().max(1) - 1))
        else {
            return;
        };
        let span = front - back;
        if span.z > 0.1 * self.scale {
            let slope = |height: f32| (height / span.length()).clamp(-0.95, 0.95).asin().to_degrees();
            let degrees = slope(span.y) - slope(span.y + front_rise - back_rise);
            self.stance.turn_about(self.puppet, self.carrier, pitch(degrees), back);
            for &bone in &self.neck {
                self.stance.turn(self.puppet, bone, pitch(-degrees / self.neck.len() as f32));
            }
        }
        self.stance.shift(self.puppet, self.carrier, Vec3::Y * back_rise);
        self.square_feet();
    }
}

/// How far from the middle an ankle must be for the feet to pass each other.
pub(super) fn inner_width(leg: &Leg) -> f32 {
    let inner = |foot: &super::foot::Foot| if leg.side == Side::Left { -foot.bounds.min.x } else { foot.bounds.max.x };
    1.15 * leg.foot.as_ref().map_or(0.0, inner).max(0.0)
}

impl Anatomy<'_> {
    /// How far each foot can move in towards the line of travel before the two touch, in legs.
    pub fn room_between_feet(&self) -> f32 {
        let [left, right] = &self.legs[..] else { return 0.0 };
        let hips = (left.limb.start(&self.stance).x - right.limb.start(&self.stance).x).abs();
        let needed = (inner_width(left) + inner_width(right)).max(0.8 * hips);
        (left.home.x - right.home.x - needed).max(0.0) / 2.0 / self.scale
    }
}
