//! One frame of a puppet, on the stage.

use super::Puppet;
use glam::{Affine3A, Mat3, Quat, Vec3};
use glbcore::character::Role;

#[derive(Debug, Clone)]
pub struct Posture {
    pub places: Vec<Vec3>,
    /// Each bone's whole turn away from rest.
    pub turns: Vec<Quat>,
    /// How much taller the hips, and all on them, are than at rest. They narrow to keep their volume.
    pub stretch: f32,
}

impl Posture {
    pub fn rest(puppet: &Puppet) -> Self {
        let places = puppet.bones.iter().map(|bone| bone.rest).collect();
        Self { places, turns: vec![Quat::IDENTITY; puppet.bones.len()], stretch: 1.0 }
    }

    /// Where a bone takes a point that is at `point` at rest.
    pub fn carry(&self, puppet: &Puppet, bone: usize, point: Vec3) -> Vec3 {
        self.places[bone] + self.turns[bone] * (point - puppet.rest(bone))
    }

    pub fn shift(&mut self, puppet: &Puppet, bone: usize, offset: Vec3) {
        self.places[puppet.subtree(bone)].iter_mut().for_each(|place| *place += offset);
    }

    pub fn shift_all(&mut self, offset: Vec3) {
        self.places.iter_mut().for_each(|place| *place += offset);
    }

    /// Turns a bone, and all it carries, about its joint. A locked bone stays still.
    pub fn turn(&mut self, puppet: &Puppet, bone: usize, rotation: Quat) {
        if !puppet.bones[bone].locked {
            self.turn_about(puppet, bone, rotation, self.places[bone]);
        }
    }

    pub fn turn_about(&mut self, puppet: &Puppet, bone: usize, rotation: Quat, pivot: Vec3) {
        let rotation = rotation.normalize();
        for below in puppet.subtree(bone) {
            self.places[below] = pivot + rotation * (self.places[below] - pivot);
            self.turns[below] = (rotation * self.turns[below]).normalize();
        }
    }

    /// Turns a bone by a rotation whose axes have turned with it since `reference`.
    pub fn bend(&mut self, puppet: &Puppet, reference: &Self, bone: usize, rotation: Quat) {
        let frame = self.turns[bone] * reference.turns[bone].inverse();
        self.turn(puppet, bone, frame * rotation * frame.inverse());
    }

    /// Sets a bone's whole turn.
    pub fn orient(&mut self, puppet: &Puppet, bone: usize, turn: Quat) {
        self.turn(puppet, bone, turn * self.turns[bone].inverse());
    }

    /// A bone's turn and offset from rest as `carrier` sees them.
    pub fn relative(&self, puppet: &Puppet, bone: usize, carrier: Option<usize>) -> (Quat, Vec3) {
        let Some(carrier) = carrier else { return (self.turns[bone], self.places[bone] - puppet.rest(bone)) };
        let back = self.turns[carrier].inverse();
        (back * self.turns[bone], back * (self.places[bone] - self.carry(puppet, carrier, puppet.rest(bone))))
    }

    /// Blends joint by joint, so that no bone changes its length.
    pub fn blend(&self, puppet: &Puppet, other: &Self, share: f32) -> Self {
        let mut blended = self.clone();
        blended.stretch += (other.stretch - self.stretch) * share;
        for (index, bone) in puppet.bones.iter().enumerate() {
            let (from, to) = (self.relative(puppet, index, bone.parent), other.relative(puppet, index, bone.parent));
            let (frame, place) = bone.parent.map_or((Quat::IDENTITY, bone.rest), |parent| {
                (blended.turns[parent], blended.carry(puppet, parent, bone.rest))
            });
            blended.turns[index] = (frame * from.0.slerp(to.0, share)).normalize();
            blended.places[index] = place + frame * from.1.lerp(to.1, share);
        }
        blended
    }

    /// What `stretch` does to a point after skinning.
    pub(super) fn stretching(&self, puppet: &Puppet) -> Affine3A {
        let Some(hips) = puppet.bone(Role::Hips).filter(|_| self.stretch != 1.0) else { return Affine3A::IDENTITY };
        let axes = Mat3::from_quat(self.turns[hips]) * puppet.axes(hips);
        let scaling = axes * Mat3::from_diagonal(puppet.stretched_scale(hips, self.stretch)) * axes.inverse();
        Affine3A::from_mat3_translation(scaling, self.places[hips] - scaling * self.places[hips])
    }
}
