//! Keeps IK targets on their hands and feet. Engines read them, and limbs of other lengths would leave them behind.

use crate::donor::Donor;
use glam::Vec3;
use glbcore::character::{Clip, Hierarchy, Pose, Property, Track};
use glbcore::document::Document;

/// A control within this share of the donor's size of a joint marks that joint.
const ON_JOINT: f32 = 0.01;

/// Controls that sit on a joint in the donor's bind pose, parents first.
pub struct Controls<'a> {
    donor: &'a Donor,
    /// The control and its joint in the donor, then in the target.
    pairs: Vec<[[usize; 2]; 2]>,
    /// The donor's, then the target's.
    rests: [Pose; 2],
    hierarchy: Hierarchy,
    reach: f32,
}

impl<'a> Controls<'a> {
    /// `twins` holds the target's node for each of the donor's joints.
    pub fn new(donor: &'a Donor, target: &Document, twins: &[usize]) -> Self {
        let reach = ON_JOINT * donor.bounds().longest_side();
        let twin = |node: usize| Some(twins[donor.joints.iter().position(|&joint| joint == node)?]);
        let pair = |control: usize| {
            let limbs = donor.rig.roles.iter().filter(|(role, _)| role.side().is_some());
            let joint =
                limbs.map(|(_, &node)| node).find(|&it| donor.place(it).distance(donor.place(control)) < reach)?;
            Some([[control, joint], [twin(control)?, twin(joint)?]])
        };
        let is_control = |&node: &usize| {
            !donor.joined.is_within(node, donor.hips)
                && donor.rig.roles.values().all(|&it| !donor.stored.is_within(it, node))
        };
        let pairs = donor.nodes.iter().copied().filter(is_control).filter_map(pair).collect();
        Self { donor, pairs, rests: [&donor.document, target].map(Pose::rest), hierarchy: Hierarchy::of(target), reach }
    }

    /// Moves each control that stays on its joint throughout `theirs`. `ours` is that clip retargeted, with all its keys.
    pub fn follow(&self, theirs: &Clip, ours: &mut Clip) {
        let Some(times) = ours.tracks.first().filter(|_| !self.pairs.is_empty()).map(|it| it.times.clone()) else {
            return;
        };
        let mut pairs = self.pairs.clone();
        for &time in &times {
            let pose = theirs.pose(&self.rests[0], time);
            let place = |node: usize| pose.world_of(&self.donor.stored, node).w_axis;
            pairs.retain(|&[[control, joint], _]| place(control).distance(place(joint)) < self.reach);
            if pairs.is_empty() {
                return;
            }
        }
        let mut poses: Vec<Pose> = times.iter().map(|&time| ours.pose(&self.rests[1], time)).collect();
        for [_, [control, joint]] in pairs {
            let onto_joint = |pose: &mut Pose| {
                let goal: Vec3 = pose.world_of(&self.hierarchy, joint).w_axis.truncate();
                let parent = self.hierarchy.parents[control].map(|parent| pose.world_of(&self.hierarchy, parent));
                let local = parent.map_or(goal, |parent| parent.inverse().transform_point3(goal));
                pose.locals[control].translation = local;
                local.to_array()
            };
            let values = poses.iter_mut().flat_map(onto_joint).collect();
            ours.tracks.retain(|track| (track.node, track.property) != (control, Property::Translation));
            ours.tracks.push(Track::linear(control, Property::Translation, times.clone(), values));
        }
    }
}
