//! Swings each joint through its range, and measures what that does to the surface.

use super::range::{Swing, swings};
use super::seam::Seam;
use super::{Code, FAN_STRETCH, Reading, Subject};
use crate::character::{Joint, Role};
use crate::geometry::Solid;
use glam::{Mat3A, Vec3, Vec3A};
use rayon::prelude::*;

/// From this percentage of the surface, holes are plain to see even with the inside drawn behind them.
const PLAIN_HOLE: f32 = 4.0;
/// Weights this close count as equal.
const SAME_WEIGHT: f32 = 1e-3;
/// A figure is robed when this percentage of its surface has that much weight on each shin.
const ROBE: f32 = 3.0;
const SHARED_WEIGHT: f32 = 0.15;

pub fn check(subject: &Subject, solid: &Solid) -> Vec<Reading> {
    let volume = solid.cells.len() as f32 * solid.grid.cell.powi(3);
    // A sheet has no volume to lose.
    let volume = Some(volume).filter(|_| solid.balls().any(|(_, depth)| depth > solid.grid.cell));
    let all = swings(subject.binding);
    let by_joint: Vec<&[Swing]> = all.chunk_by(|a, b| a.joint == b.joint).collect();
    by_joint
        .into_par_iter()
        .flat_map_iter(|swings| Bend::new(subject, swings[0].joint).readings(swings, volume))
        .collect()
}

/// The surface around one joint. Turning the joint moves each vertex by its weight on the limb, so only triangles
/// that are neither all in nor all out of the limb can change.
struct Bend<'a> {
    subject: &'a Subject<'a>,
    joint: &'a Joint,
    /// Per vertex.
    in_limb: Vec<f32>,
    /// The triangles that can change.
    blended: Vec<[u32; 3]>,
}

fn doubled_area([a, b, c]: [Vec3A; 3]) -> f32 {
    (b - a).cross(c - a).length()
}

/// Six times the volume between a triangle and the joint.
fn cone([a, b, c]: [Vec3A; 3]) -> f32 {
    a.dot(b.cross(c))
}

impl<'a> Bend<'a> {
    fn new(subject: &'a Subject, index: usize) -> Self {
        let (binding, joint) = (subject.binding, &subject.binding.joints[index]);
        let in_limb: Vec<f32> = (0..binding.weights.len()).map(|it| binding.weight_on(it, &joint.limb)).collect();
        let is_blended = |triangle: &[u32; 3]| {
            let weights = Vec3::from(triangle.map(|vertex| in_limb[vertex as usize]));
            weights.max_element() > SAME_WEIGHT && weights.min_element() < 1.0 - SAME_WEIGHT
        };
        let blended = binding.surface.triangles.iter().copied().filter(is_blended).collect();
        Self { subject, joint, in_limb, blended }
    }

    /// The corners, from the joint, and the weights of the triangles that can change.
    fn blended(&self) -> impl Iterator<Item = ([Vec3A; 3], Vec3)> + Clone {
        let corner =
            |vertex: u32| Vec3A::from(self.subject.binding.surface.positions[vertex as usize] - self.joint.head);
        self.blended.iter().map(move |it| (it.map(corner), it.map(|vertex| self.in_limb[vertex as usize]).into()))
    }

    fn readings(&self, swings: &[Swing], volume: Option<f32>) -> Vec<Reading> {
        let (subject, name) = (self.subject, &self.joint.name);
        let strains: Vec<(&Swing, (f32, f32))> = swings.iter().map(|swing| (swing, self.strain(swing))).collect();
        let mut readings = Vec::new();
        if let Some((swing, (fan, _))) = strains.iter().max_by(|a, b| a.1.0.total_cmp(&b.1.0)) {
            let message = format!("when {name} {}, it pulls out sheets of {fan:.1}% of the surface", swing.motion);
            readings.push(Reading::new(Code::Fan, *fan, message, subject.reskin()));
        }
        if let Some(((swing, (_, lost)), volume)) = strains.iter().max_by(|a, b| a.1.1.total_cmp(&b.1.1)).zip(volume) {
            let loss = 100.0 * lost / volume;
            let message = format!("when {name} {}, the body caves in by {loss:.1}% of its volume", swing.motion);
            readings.push(
                Reading::new(Code::VolumeLoss, loss, message, subject.reskin()).fails_if(!self.is_knee_in_robe()),
            );
        }
        readings.extend([self.tear(swings, false), self.tear(swings, true), self.off_seam()].into_iter().flatten());
        readings.into_iter().map(|reading| reading.on_bone(name)).collect()
    }

    /// A solid robe that both legs carry folds flat when one knee bends, and no weights can prevent that.
    fn is_knee_in_robe(&self) -> bool {
        let (Some(Role::LowerLeg(side)), binding) = (self.joint.role, self.subject.binding) else { return false };
        let Some(other) = self.subject.joint(Role::LowerLeg(side.other())) else { return false };
        let is_shared =
            |&vertex: &usize| self.in_limb[vertex].min(binding.weight_on(vertex, &other.limb)) > SHARED_WEIGHT;
        let shared = (0..self.in_limb.len()).filter(is_shared).map(|vertex| binding.vertex_areas[vertex]);
        self.subject.percent_of_area(shared.sum()) > ROBE
    }

    /// Fan, and the volume that is lost.
    fn strain(&self, swing: &Swing) -> (f32, f32) {
        let step = Mat3A::from_quat(swing.turn) - Mat3A::IDENTITY;
        let (mut gained, mut lost) = (0.0, 0.0);
        for (rest, weights) in self.blended() {
            let moved = |corner: usize| rest[corner] + step * rest[corner] * weights[corner];
            let posed = [moved(0), moved(1), moved(2)];
            gained += (doubled_area(posed) - FAN_STRETCH * doubled_area(rest)).max(0.0) / 2.0;
            lost += cone(rest) - cone(posed);
        }
        (self.subject.percent_of_area(gained), (lost / 6.0).max(0.0))
    }

    fn tear(&self, swings: &[Swing], double_sided: bool) -> Option<Reading> {
        let (subject, positions) = (self.subject, &self.subject.binding.surface.positions);
        let apart =
            |seam: &Seam| seam.ends.iter().map(|&[a, b]| (self.in_limb[a] - self.in_limb[b]).abs()).sum::<f32>();
        let seams = subject.seams.iter().filter(|seam| seam.double_sided == double_sided);
        let torn: Vec<&Seam> = seams.filter(|seam| apart(seam) > SAME_WEIGHT).collect();
        let worst = torn.iter().max_by(|a, b| apart(a).total_cmp(&apart(b)))?;
        let holes = |swing: &Swing| {
            let place = |vertex: usize| {
                let arm = positions[vertex] - self.joint.head;
                arm.lerp(swing.turn * arm, self.in_limb[vertex])
            };
            subject.percent_of_area(torn.iter().map(|seam| seam.hole(place)).sum())
        };
        let (swing, share) = swings.iter().map(|swing| (swing, holes(swing))).max_by(|a, b| a.1.total_cmp(&b.1))?;
        let which = if double_sided { "of a double-sided material " } else { "" };
        let message = format!(
            "when {} {}, seams {which}open into holes of {share:.2}% of the surface",
            self.joint.name, swing.motion
        );
        let reading = Reading::new(Code::Tear, share, message, subject.mend("paint", "--shut-seams"));
        Some(reading.at(positions[worst.ends[0][0]]).fails_if(!double_sided || share > PLAIN_HOLE))
    }

    /// A limb's weights fade in a ring around its joint. How far outside that ring does the joint lie?
    fn off_seam(&self) -> Option<Reading> {
        use Role::{LowerArm, LowerLeg, UpperArm, UpperLeg};
        self.joint.role.filter(|role| matches!(role, UpperArm(_) | LowerArm(_) | UpperLeg(_) | LowerLeg(_)))?;
        // The gradient of the weight times the area, which adds up to the ring's length however wide the fade is.
        let pieces = self.blended().map(|([a, b, c], weights)| {
            ((a + b + c) / 3.0, ((c - b) * weights.x + (a - c) * weights.y + (b - a) * weights.z).length())
        });
        let length = Some(pieces.clone().map(|piece| piece.1).sum::<f32>()).filter(|&length| length > 0.0)?;
        let center = pieces.clone().map(|(point, share)| point * share).sum::<Vec3A>() / length;
        let radius = pieces.map(|(point, share)| point.distance(center) * share).sum::<f32>() / length;
        let gap = self.subject.percent(center.length() - radius).max(0.0);
        let (name, seam) = (&self.joint.name, self.joint.head + Vec3::from(center));
        let place = self.subject.numbers(&seam.to_array());
        let message = format!("{name} turns {gap:.1}% of the body's size away from where its weights fade, at {place}");
        Some(Reading::new(Code::JointOffSeam, gap, message, self.subject.move_joint(self.joint, seam)).at(seam))
    }
}
