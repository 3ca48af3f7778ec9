//! The upright planes in which a solid is most nearly its own mirror image.

use crate::geometry::Solid;
use glam::{Quat, Vec3};
use rayon::prelude::*;

const SAMPLES: usize = 1000;
/// Heights are weighed in this many bands, so that legs count beside a large head.
const BANDS: usize = 16;
const YAW_STEPS: usize = 24;

#[derive(Debug, Clone, Copy)]
pub struct Mirror {
    /// The turn about +Y, in degrees, that makes the plane's normal +X. The figure then faces +Z or -Z.
    pub yaw: f32,
    /// The plane's X after that turn.
    pub offset: f32,
    /// From 0 to 1: how well the two halves agree.
    pub agreement: f32,
}

impl Mirror {
    pub fn normal(&self) -> Vec3 {
        Quat::from_rotation_y(-self.yaw.to_radians()) * Vec3::X
    }
}

pub struct Symmetry<'a> {
    solid: &'a Solid,
    /// Place, depth and weight. Thin props weigh little.
    samples: Vec<(Vec3, f32, f32)>,
    center: Vec3,
}

impl<'a> Symmetry<'a> {
    pub fn of(solid: &'a Solid) -> Self {
        let height = solid.bounds.size().y.max(solid.grid.cell);
        let band = |place: Vec3| (((place.y - solid.bounds.min.y) / height * BANDS as f32) as usize).min(BANDS - 1);
        let mut masses = [0.0; BANDS];
        solid.balls().for_each(|(place, depth)| masses[band(place)] += depth);
        let weight = |place: Vec3, depth: f32| depth / masses[band(place)].powf(0.7);
        // Cells are drawn in proportion to their weight.
        let share = solid.balls().map(|(place, depth)| weight(place, depth)).sum::<f32>() / SAMPLES as f32;
        let (mut samples, mut gathered) = (Vec::new(), 0.0);
        for (place, depth) in solid.balls() {
            gathered += weight(place, depth) / share;
            if gathered >= 1.0 {
                samples.push((place, depth, gathered.floor()));
                gathered = gathered.fract();
            }
        }
        let total: f32 = samples.iter().map(|sample| sample.2).sum();
        let center = samples.iter().map(|sample| sample.0 * sample.2).sum::<Vec3>() / total.max(1.0);
        Self { solid, samples, center }
    }

    /// Each plane that is better than those turned a little from it, best first.
    pub fn mirrors(&self) -> Vec<Mirror> {
        let step = 180.0 / YAW_STEPS as f32;
        let all: Vec<Mirror> = (0..YAW_STEPS).into_par_iter().map(|n| self.at(n as f32 * step)).collect();
        let is_peak = |&n: &usize| {
            (YAW_STEPS - 2..=YAW_STEPS + 2).all(|near| all[(n + near) % YAW_STEPS].agreement <= all[n].agreement)
        };
        let sharpen = |n: usize| {
            [2.0, 4.0, 8.0].into_iter().fold(all[n], |mirror, share| {
                best([self.at(mirror.yaw - step / share), self.at(mirror.yaw + step / share), mirror])
            })
        };
        let mut peaks: Vec<Mirror> = (0..YAW_STEPS).filter(is_peak).take(4).map(sharpen).collect();
        peaks.sort_by(|a, b| b.agreement.total_cmp(&a.agreement));
        peaks
    }

    /// The best plane at this turn.
    pub fn at(&self, yaw: f32) -> Mirror {
        self.near(yaw, self.center)
    }

    /// The best plane at this turn that passes near a point.
    pub fn near(&self, yaw: f32, point: Vec3) -> Mirror {
        let normal = Mirror { yaw, offset: 0.0, agreement: 0.0 }.normal();
        let plane = |offset: f32| Mirror { yaw, offset, agreement: self.agreement(normal, offset) };
        [1.5, 0.75, 0.3].into_iter().fold(plane(point.dot(normal)), |mirror, cells| {
            let shift = cells * self.solid.grid.cell;
            best([plane(mirror.offset - shift), plane(mirror.offset + shift), mirror])
        })
    }

    /// The mean squared distance from a plane of what lies between two heights.
    pub fn spread(&self, normal: Vec3, heights: std::ops::Range<f32>) -> f32 {
        let within = || self.samples.iter().filter(|sample| heights.contains(&sample.0.y));
        let total = within().map(|sample| sample.2).sum::<f32>().max(1.0);
        let middle = within().map(|sample| sample.0.dot(normal) * sample.2).sum::<f32>() / total;
        within().map(|sample| (sample.0.dot(normal) - middle).powi(2) * sample.2).sum::<f32>() / total
    }

    fn agreement(&self, normal: Vec3, offset: f32) -> f32 {
        let (mut agreed, mut total) = (0.0, f32::MIN_POSITIVE);
        for &(place, depth, weight) in &self.samples {
            let distance = place.dot(normal) - offset;
            let opposite = self.solid.depth(place - normal * (2.0 * distance));
            // What lies near the plane agrees with itself, and proves little.
            let weight = weight * distance.abs().sqrt();
            agreed += weight * depth.min(opposite) / depth.max(opposite);
            total += weight;
        }
        agreed / total
    }
}

fn best([a, b, c]: [Mirror; 3]) -> Mirror {
    [a, b].into_iter().fold(c, |best, it| if it.agreement > best.agreement { it } else { best })
}
