//! From a heat map in each view to a place in space, for each joint.

use super::JOINTS;
use super::network::Answer;
use super::view::MAP_SIDE;
use crate::geometry::Bounds;
use crate::inference::softmax;
use glam::{Affine3A, UVec2, UVec3, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

/// Steps along the longest side of the grid on which each joint is sought.
const STEPS: f32 = 28.0;
/// The views' errors are alike, so together they are worth only this many independent ones.
const INDEPENDENT_VIEWS: f32 = 2.0;
/// The least probability of a cell, so that one view which misses a joint cannot veto the others.
const FLOOR: f32 = 3e-4;
/// In steps: the likeliest place is averaged with what lies this near. Farther off is another limb.
const PEAK: f32 = 2.6;

/// A joint as it is seen.
#[derive(Debug, Clone, Copy)]
pub struct Landmark {
    pub at: Vec3,
    /// How far the joint may well be from there: the root mean square distance.
    pub spread: f32,
}

type PerJoint = [f32; JOINTS.len()];

/// `bounds` is the box around the figure in its own space, from which `from_figure` leads to the surface's.
pub(super) fn landmarks(answers: &[Answer], bounds: Bounds, from_figure: Affine3A) -> [Landmark; JOINTS.len()] {
    let maps: Vec<(Affine3A, Vec<PerJoint>)> =
        answers.par_iter().map(|it| (it.camera * from_figure, logs(it))).collect();
    let step = bounds.longest_side() / STEPS;
    let counts = (bounds.size() / step).as_uvec3() + 2;
    let corner = bounds.center() - (counts - 1).as_vec3() * step / 2.0;
    let cell = |n: u32| UVec3::new(n % counts.x, n / counts.x % counts.y, n / counts.x / counts.y);
    let places: Vec<Vec3> = (0..counts.element_product()).map(|n| corner + cell(n).as_vec3() * step).collect();
    let score = |&place: &Vec3| {
        let mut sum = [0.0; JOINTS.len()];
        maps.iter().for_each(|(camera, map)| add_sample(&mut sum, map, camera.transform_point3(place).xy()));
        sum.map(|log| log * INDEPENDENT_VIEWS / maps.len() as f32)
    };
    let scores: Vec<PerJoint> = places.par_iter().map(score).collect();
    std::array::from_fn(|joint| {
        let scored = || places.iter().zip(&scores).map(|(&place, scores)| (place, scores[joint]));
        let (best, most) = scored().fold((corner, f32::MIN), |best, it| if it.1 > best.1 { it } else { best });
        let likely: Vec<(Vec3, f32)> =
            scored().filter(|it| it.1 > most - 5.0).map(|it| (it.0, (it.1 - most).exp())).collect();
        let near = likely.iter().filter(|it| it.0.distance(best) < PEAK * step);
        let sum: glam::Vec4 = near.map(|&(place, weight)| place.extend(1.0) * weight).sum();
        let at = sum.truncate() / sum.w;
        let sum: Vec2 = likely.iter().map(|&(place, weight)| Vec2::new(place.distance_squared(at), 1.0) * weight).sum();
        let spread = from_figure.transform_vector3(Vec3::X).length() * (sum.x / sum.y).sqrt();
        Landmark { at: from_figure.transform_point3(at), spread }
    })
}

/// For each cell of a view, the logarithm of each joint's probability.
fn logs(answer: &Answer) -> Vec<PerJoint> {
    let mut logs = answer.heat.clone();
    for joint in 0..JOINTS.len() {
        let mut shares: Vec<f32> = logs.iter().map(|cell| cell[joint]).collect();
        softmax(&mut shares);
        logs.iter_mut().zip(shares).for_each(|(cell, share)| cell[joint] = (share + FLOOR).ln());
    }
    logs
}

/// Bilinear, at a place in the view.
fn add_sample(sum: &mut PerJoint, map: &[PerJoint], at: Vec2) {
    let at = ((at + 1.0) * (MAP_SIDE as f32 / 2.0) - 0.5).max(Vec2::ZERO).min(Vec2::splat(MAP_SIDE as f32 - 1.001));
    for corner in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| at.as_uvec2() + step) {
        let weight = (1.0 - (corner.as_vec2() - at).abs()).element_product();
        let logs = &map[corner.y as usize * MAP_SIDE + corner.x as usize];
        sum.iter_mut().zip(logs).for_each(|(sum, log)| *sum += weight * log);
    }
}
