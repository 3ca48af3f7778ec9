//! Lays a humanoid down when the source lies. Copied turns alone would leave a slim body in the air, at the slope at
//! which a large head or a round belly props the source.

use super::Retarget;
use super::performer::{Performer, without_dip};
use crate::character::{Body, Pose, Role, Side};
use glam::{Mat4, Quat, Vec3};

/// Between these slopes of the back, in radians, a body goes from lying to sitting or kneeling.
const LYING: f32 = 0.45;
const RAISED: f32 = 0.8;
/// Between these heights of the trunk, as shares of the body's size, it goes from resting to falling or crawling.
const RESTING: f32 = 0.02;
const ALOFT: f32 = 0.12;
/// Each round closes most of the gap, and turns by no more than this many radians.
const MOST_TURN: f32 = 0.3;
const ROUNDS: usize = 3;

/// The parts whose heights are matched. Thighs and arms are in none, since they follow.
const PELVIS: usize = 0;
const CHEST: usize = 1;
const SHINS: [usize; 2] = [2, 3];

pub(super) struct Recliner<'a> {
    retarget: &'a Retarget,
    theirs: Parts<'a>,
    ours: Parts<'a>,
}

/// How the source lies in one frame.
pub(super) struct Lying {
    /// 1 when it lies fully.
    weight: f32,
    heights: [f32; 4],
}

impl<'a> Recliner<'a> {
    /// None unless both are humanoids.
    pub fn new(retarget: &'a Retarget) -> Option<Self> {
        Some(Self { retarget, theirs: Parts::of(&retarget.source)?, ours: Parts::of(&retarget.target)? })
    }

    pub fn observe(&self, world: &[Mat4]) -> Option<Lying> {
        let (back, size) = (self.theirs.back(world), self.retarget.source.size);
        let level = fade(back.y.abs().atan2(back.with_y(0.0).length()), LYING, RAISED);
        let heights = (level > 0.0).then(|| self.theirs.heights(world).map(|height| without_dip(height, size)))?;
        let weight = level * fade(heights[PELVIS].min(heights[CHEST]).abs() / size, RESTING, ALOFT);
        (weight > 0.0).then(|| Lying { weight, heights: heights.map(|height| height.max(0.0) * self.retarget.lift()) })
    }

    /// Pitches and lowers the trunk, then swings each leg, until every part is as high as the source's.
    pub fn lay(&self, pose: &mut Pose, lying: &Lying) {
        let (target, hierarchy) = (&self.retarget.target, &self.retarget.target.joined.hierarchy);
        let start = self.ours.heights(&pose.world(hierarchy));
        if !start.iter().chain(&lying.heights).all(|height| height.is_finite()) {
            return;
        }
        let gaps = |world: &[Mat4]| -> [f32; 4] {
            let heights = self.ours.heights(world);
            std::array::from_fn(|part| start[part] + (lying.heights[part] - start[part]) * lying.weight - heights[part])
        };
        for _ in 0..ROUNDS {
            let world = pose.world(hierarchy);
            let gaps = gaps(&world);
            pose.turn(hierarchy, target.hips, raising(self.ours.back(&world), gaps[CHEST] - gaps[PELVIS]));
        }
        let trunk = gaps(&pose.world(hierarchy));
        target.shift(pose, target.hips, Vec3::Y * trunk[PELVIS].max(trunk[CHEST]));
        for _ in 0..ROUNDS {
            let world = pose.world(hierarchy);
            let gaps = gaps(&world);
            for ([thigh, foot], shin) in self.ours.legs.into_iter().zip(SHINS).filter(|it| !target.is_locked(it.0[0])) {
                pose.turn(hierarchy, thigh, raising((world[foot].w_axis - world[thigh].w_axis).truncate(), gaps[shin]));
            }
        }
    }
}

/// The turn that raises the end of `lever` by about `height`. It fades as the lever comes upright and has no way to go.
fn raising(lever: Vec3, height: f32) -> Quat {
    let angle = (height / lever.length()).clamp(-MOST_TURN, MOST_TURN);
    lever.try_normalize().map_or(Quat::IDENTITY, |along| Quat::from_scaled_axis(along.cross(Vec3::Y) * angle))
}

/// 1 up to `full`, falling smoothly to 0 at `none`.
pub(super) fn fade(value: f32, full: f32, none: f32) -> f32 {
    let t = ((none - value) / (none - full)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

struct Parts<'a> {
    performer: &'a Performer,
    /// By node.
    parts: Vec<Option<usize>>,
    head: usize,
    /// Each thigh and foot.
    legs: [[usize; 2]; 2],
}

impl<'a> Parts<'a> {
    fn of(performer: &'a Performer) -> Option<Self> {
        let (rig, hierarchy) = (&performer.rig, &performer.joined.hierarchy);
        let head = rig.node(Role::Head).filter(|_| rig.body == Body::Humanoid)?;
        let chest = [Role::UpperChest, Role::Chest, Role::Neck].into_iter().find_map(|role| rig.node(role));
        let mut parts = vec![None; performer.world.len()];
        for &node in &hierarchy.order {
            parts[node] = match rig.role_of(node) {
                Some(Role::Hips) => Some(PELVIS),
                Some(Role::LowerLeg(side)) => Some(SHINS[side as usize]),
                Some(Role::UpperLeg(_) | Role::UpperArm(_) | Role::Link(..)) => None,
                _ if node == chest.unwrap_or(head) => Some(CHEST),
                _ => hierarchy.parents[node].and_then(|parent| parts[parent]),
            };
        }
        let [left, right] = Side::BOTH.map(|side| Some([rig.node(Role::UpperLeg(side))?, rig.node(Role::Foot(side))?]));
        Some(Self { performer, parts, head, legs: [left?, right?] })
    }

    fn back(&self, world: &[Mat4]) -> Vec3 {
        world[self.head].w_axis.truncate() - self.performer.seat(|node| world[node].w_axis.truncate())
    }

    fn heights(&self, world: &[Mat4]) -> [f32; 4] {
        let mut lowest = [f32::INFINITY; 4];
        for (bone, height) in self.performer.probes.all_heights(world) {
            self.parts[bone].into_iter().for_each(|part| lowest[part] = lowest[part].min(height));
        }
        lowest
    }
}
