//! The upright plane that divides a creature into its left and right halves.

use super::limbs::Limb;
use super::shape::{Shape, best, mean};
use super::stance::{Pair, pair_up};
use crate::character::Side;
use glam::{Quat, Vec3};

/// Degrees between the planes that are tried first.
const COARSE_STEP: f32 = 5.0;
const SAMPLES: usize = 1500;
/// Above this share of mirrored volume the pose is symmetric, and the plane says more than the feet do.
pub const SYMMETRIC: f32 = 0.93;
/// What a well-matched pair of legs is worth, as a share of mirrored volume.
const PAIR_WORTH: f32 = 0.2;

#[derive(Debug, Clone, Copy)]
pub struct Frame {
    /// On the plane.
    pub origin: Vec3,
    /// Level and of unit length.
    pub forward: Vec3,
}

impl Frame {
    /// For a figure that a turn of `yaw` degrees brings to face +Z.
    pub fn new(origin: Vec3, yaw: f32) -> Self {
        Self { origin, forward: Quat::from_rotation_y(-yaw.to_radians()) * Vec3::Z }
    }

    pub fn yaw(&self) -> f32 {
        // Adding zero turns -0.0 into 0.0.
        (-self.forward.x).atan2(self.forward.z).to_degrees() + 0.0
    }

    pub fn left(&self) -> Vec3 {
        Vec3::Y.cross(self.forward)
    }

    pub fn outward(&self, side: Side) -> Vec3 {
        self.left() * side.sign()
    }

    /// How far to the left of the plane a point is.
    pub fn across(&self, point: Vec3) -> f32 {
        (point - self.origin).dot(self.left())
    }

    pub fn ahead(&self, point: Vec3) -> f32 {
        (point - self.origin).dot(self.forward)
    }

    pub fn onto_plane(&self, point: Vec3) -> Vec3 {
        point - self.left() * self.across(point)
    }

    pub fn mirror(&self, point: Vec3) -> Vec3 {
        point - 2.0 * self.left() * self.across(point)
    }

    pub fn turned_round(&self) -> Self {
        Self { origin: self.origin, forward: -self.forward }
    }
}

/// The plane, whose `forward` may still point backwards, and the share of the volume that it mirrors.
pub fn find_plane(shape: &Shape, feet: &[Limb], yaw: Option<f32>) -> (Frame, f32) {
    let step = shape.solid.cells.len().div_ceil(SAMPLES);
    let samples: Vec<(Vec3, f32)> = shape.solid.balls().step_by(step).collect();
    // Cells near the surface count for more, since the inside of a trunk is symmetric about many planes.
    let total: f32 = samples.iter().map(|ball| ball.1.recip()).sum();
    let matched = |frame: &Frame, credit: &dyn Fn(f32, f32) -> f32| {
        samples.iter().map(|&(point, depth)| credit(depth, shape.solid.depth(frame.mirror(point))) / depth).sum::<f32>()
            / total
    };
    let overlap = |frame: &Frame| matched(frame, &|_, there| (there / (0.2 * shape.cell)).min(1.0));
    let roughly = |frame: &Frame| {
        samples.iter().step_by(2).filter(|ball| shape.is_near(frame.mirror(ball.0))).count() as f32
            / samples.len() as f32
    };
    let likeness = |frame: &Frame| matched(frame, &|here, there| here.min(there) / here.max(there));
    let pairing = |frame: &Frame| {
        // Four legs pair up lengthways too, but then far apart.
        let worth = |pair: &Pair<usize>| {
            let [left, right] = pair.legs.map(|leg| feet[leg].base);
            pair.quality / (1.0 + (left.distance(right) / (2.5 * shape.girth)).powi(4))
        };
        pair_up(shape, frame, feet).iter().take(4).map(worth).sum::<f32>()
    };

    let planted = feet.iter().filter(|foot| foot.is_planted());
    let stance = mean(planted.map(|foot| foot.middle().midpoint(foot.base))).unwrap_or(shape.center);
    let yaws =
        yaw.map_or_else(|| (0..(180.0 / COARSE_STEP) as u32).map(|n| n as f32 * COARSE_STEP).collect(), |it| vec![it]);
    let frames: Vec<Frame> = yaws.iter().map(|&yaw| Frame::new(shape.center, yaw)).collect();
    let refined = |mut frame: Frame| {
        for scale in [0.5, 0.25, 0.125] {
            let turns: &[f32] = if yaw.is_some() { &[0.0] } else { &[-1.0, 1.0, 0.0] };
            let nearby = turns.iter().flat_map(|turn| {
                let moved = move |shift: f32| frame.origin + frame.left() * shift * scale * 2.0 * shape.cell;
                [-1.0, 1.0, 0.0].map(|shift| Frame::new(moved(shift), frame.yaw() + turn * scale * COARSE_STEP))
            });
            frame = best(nearby, likeness).unwrap_or(frame);
        }
        frame
    };
    let mirror = refined(best(frames.iter().copied(), likeness).unwrap_or(frames[0]));
    if overlap(&mirror) > SYMMETRIC {
        return (mirror, overlap(&mirror));
    }
    // A turned head or a curled tail pulls the centre of the volume aside, but not that of the feet.
    let frames = frames.iter().flat_map(|frame| [(frame, frame.origin), (frame, stance)]);
    let score = |&(frame, origin): &(&Frame, Vec3)| {
        overlap(frame) / 2.0 + roughly(frame) + PAIR_WORTH * pairing(&Frame { origin, ..*frame })
    };
    let frame = best(frames, score).map_or(mirror, |(frame, origin)| Frame { origin, ..*frame });
    (frame, overlap(&frame))
}
