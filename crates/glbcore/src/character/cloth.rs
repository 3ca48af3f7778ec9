//! A rig's cloth chains, for the code that wants the body without them. Cloth bears no weight and touches the floor
//! where it likes, so it has no say in where a figure stands.

use super::{Chain, Garment, Rig, Role, Side};
use crate::document::{Influences, add_weight, rigid_on};
use crate::geometry::{Bounds, smoothstep};
use glam::{Mat4, Vec3};

/// A vertex with more weight than this on cloth chains is cloth.
const CLOTH_WEIGHT: f32 = 0.1;
/// Of the height: a body that comes no nearer to the floor stands in a robe that hides its feet.
const HIDDEN_FEET: f32 = 0.02;
/// Cloth at the side follows one leg alone a little before it gets to the very side.
const SIDE_GAIN: f32 = 1.25;
/// Of a thigh: cloth goes over to the shin within this of the knee.
const KNEE_BLEND: f32 = 0.5;

impl Rig {
    /// Skirts, capes, hair and sleeves, which are simulated and which no clip is made or retargeted for.
    pub fn cloth_chains(&self) -> Vec<Chain> {
        let chains =
            self.roles.keys().filter_map(|role| if let Role::Link(chain, 0) = *role { Some(chain) } else { None });
        chains.filter(|chain| chain.garment().is_some()).collect()
    }

    pub fn garment_of(&self, node: usize) -> Option<Garment> {
        self.notes[node].role?.garment()
    }

    /// `influences` are by node.
    pub fn is_cloth(&self, influences: &Influences) -> bool {
        influences.iter().filter(|it| self.garment_of(it.0 as usize).is_some()).map(|it| it.1).sum::<f32>()
            > CLOTH_WEIGHT
    }

    /// glb-rig puts the root on the floor, and a cape may hang lower. None for a rig without cloth or without a root.
    pub fn floor_under_cloth(&self, world: &[Mat4]) -> Option<f32> {
        self.cloth_chains().first()?;
        Some(world[self.node(Role::Root)?].w_axis.y)
    }

    /// Takes the influences, which are by node, off the vertices of cloth. Feet that a robe hides get points for soles.
    pub fn take_off_cloth(&self, world: &[Mat4], points: &mut Vec<Vec3>, influences: &mut Vec<Influences>) {
        if self.cloth_chains().is_empty() {
            return;
        }
        let bounds = Bounds::of(points.iter().copied());
        let floor = self.floor_under_cloth(world).unwrap_or(bounds.min.y);
        for (point, influences) in points.iter().zip(&mut *influences) {
            if self.is_cloth(influences) || point.y < floor - HIDDEN_FEET * bounds.size().y {
                influences.clear();
            }
        }
        let feet = Side::BOTH.into_iter().flat_map(|side| [Role::Foot(side), Role::Toes(side)]);
        let feet: Vec<usize> = feet.filter_map(|role| self.node(role)).collect();
        let is_sole = |(point, influences): (&Vec3, &Influences)| {
            point.y < floor + HIDDEN_FEET * bounds.size().y
                && influences.iter().any(|it| it.1 > 0.5 && feet.contains(&(it.0 as usize)))
        };
        if !points.iter().zip(&*influences).any(is_sole) {
            points.extend(feet.iter().map(|&node| world[node].w_axis.truncate().with_y(floor)));
            influences.extend(feet.iter().map(|&node| rigid_on(node as u32)));
        }
    }

    /// How the thighs and shins would carry a point of a skirt, by node.
    pub fn leg_weights(&self, world: &[Mat4], point: Vec3) -> Option<Influences> {
        let place = |node: usize| world[node].w_axis.truncate();
        let [left, right] = Side::BOTH.map(|side| self.node(Role::UpperLeg(side)).zip(self.node(Role::LowerLeg(side))));
        let (left, right) = (left?, right?);
        let (spoke, across) =
            ((point - place(left.0).midpoint(place(right.0))).with_y(0.0), place(left.0) - place(right.0));
        let sideways = SIDE_GAIN * spoke.dot(across.try_normalize()?) / spoke.length().max(across.length() / 2.0);
        let on_leg = |(thigh, shin): (usize, usize), share: f32| {
            let (knee, blend) = (place(shin).y, KNEE_BLEND * place(thigh).distance(place(shin)));
            let low = smoothstep(knee + blend, knee - blend, point.y);
            [(thigh as u32, share * (1.0 - low)), (shin as u32, share * low)]
        };
        let left_share = 0.5 + 0.5 * sideways.clamp(-1.0, 1.0);
        Some(
            on_leg(left, left_share)
                .into_iter()
                .chain(on_leg(right, 1.0 - left_share))
                .filter(|it| it.1 > 0.0)
                .collect(),
        )
    }

    /// Hands a vertex's weight on cloth chains to the body, which is about where a simulation would carry it: a skirt's
    /// to the legs, and any other's to the bone that it hangs from. `parents` and `influences` are by node.
    pub fn drape_on_body(&self, world: &[Mat4], parents: &[Option<usize>], point: Vec3, influences: &mut Influences) {
        for (node, weight) in std::mem::take(influences) {
            let mut above = std::iter::successors(Some(node as usize), |&node| parents[node]);
            let holder = above.find(|&node| self.garment_of(node).is_none()).map_or(node, |it| it as u32);
            let heirs = (self.garment_of(node as usize) == Some(Garment::Skirt))
                .then(|| self.leg_weights(world, point))
                .flatten();
            for (heir, share) in heirs.unwrap_or_else(|| rigid_on(holder)) {
                add_weight(influences, heir, weight * share);
            }
        }
    }
}
