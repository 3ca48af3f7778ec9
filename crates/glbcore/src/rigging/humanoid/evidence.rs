//! How much each place looks like the middle of an arm.

use super::{legs::Legs, trunk::Trunk};
use crate::geometry::{Grid, Solid};
use glam::{IVec3, Vec3};

/// A ridge of the distance field scores 0.8 in a tube, 0.5 in a sheet and 0.3 in the corner of a box.
const DULL_RIDGE: f32 = 0.2;
const OUTSIDE: f32 = -0.8;
/// For cells that the trunk, the head or a leg explains.
const TAKEN: f32 = -0.25;
/// Straps, blades and capes are thinner than this share of a leg; arms are not.
const THINNEST_ARM: f32 = 0.55;
const THINNEST_BY_CHEST: f32 = 0.27;
/// The middle of a backpack is a ridge too, but thicker than this many legs.
const THICKEST_ARM: f32 = 1.5;

pub struct Evidence<'a> {
    pub solid: &'a Solid,
    values: Vec<f32>,
}

impl<'a> Evidence<'a> {
    pub fn gather(solid: &'a Solid, legs: &Legs, trunk: &Trunk) -> Self {
        let grid = &solid.grid;
        let ball = |point: Vec3, share: f32| (grid.index_at(point), solid.depth(point) * share);
        let thighs = legs.columns.iter().flat_map(|leg| leg.between(0.0..legs.crotch.clamp(0.15, 0.45) + legs.radius));
        let spine = trunk.column.points.iter().map(|&point| ball(point, 0.85));
        let taken = solid.covered_by(thighs.map(|point| ball(point, 1.1)).chain(spine));

        let deepest = solid.balls().fold(0.0, |deepest, ball| ball.1.max(deepest));
        let spheres: Vec<(Vec<isize>, f32)> =
            (0..=(2.0 * deepest / grid.cell) as usize + 1).map(|halves| sphere(solid, halves as f32 / 2.0)).collect();
        // A robe makes legs look thick, so the trunk sets a limit too.
        let chest = trunk.column.between(0.5 * trunk.crown..0.75 * trunk.crown).map(|point| solid.depth(point));
        let chest = chest.fold(grid.cell, f32::max);
        let thinnest = (THINNEST_ARM * legs.radius).min(THINNEST_BY_CHEST * chest).min(0.035);
        let thickest = (THICKEST_ARM * legs.radius).max(0.05);
        let mut values = vec![OUTSIDE; grid.cell_count()];
        for cell in solid.cells.iter().map(|&cell| cell as usize) {
            let depth = solid.depths[cell];
            if taken[cell] {
                values[cell] = TAKEN;
                continue;
            }
            let (steps, radius) = &spheres[(1.7 * depth / grid.cell + 0.5) as usize];
            let around = steps.iter().filter_map(|&step| solid.depths.get(cell.wrapping_add_signed(step))).sum::<f32>();
            let ridge = (depth - around / steps.len() as f32) / (radius * grid.cell);
            values[cell] = ridge.max(0.0) * (depth / thinnest).min((thickest / depth).powi(2)).min(1.0) - DULL_RIDGE;
        }
        Self { solid, values }
    }

    #[inline(always)]
    fn at(&self, point: Vec3) -> f32 {
        self.solid.grid.sample(&self.values, point)
    }

    /// The integral along a segment.
    pub fn along(&self, from: Vec3, to: Vec3) -> f32 {
        const STEPS: usize = 10;
        let sum: f32 = (0..STEPS).map(|n| self.at(from.lerp(to, (n as f32 + 0.5) / STEPS as f32))).sum();
        sum / STEPS as f32 * from.distance(to)
    }

    /// The best places, no two within `spacing`, best first.
    pub fn peaks(&self, spacing: f32, wanted: impl Fn(Vec3) -> bool, most: usize) -> Vec<Vec3> {
        let mut cells: Vec<usize> = self.solid.cells.iter().map(|&cell| cell as usize).collect();
        cells.retain(|&cell| self.values[cell] > -DULL_RIDGE / 2.0 && wanted(self.solid.grid.center(cell)));
        cells.sort_by(|&a, &b| self.values[b].total_cmp(&self.values[a]));
        let mut peaks: Vec<Vec3> = Vec::new();
        for place in cells.into_iter().map(|cell| self.solid.grid.center(cell)) {
            if peaks.iter().all(|peak| peak.distance_squared(place) > spacing * spacing) {
                peaks.push(place);
            }
            if peaks.len() == most {
                break;
            }
        }
        peaks
    }
}

/// Steps to 26 cells on a sphere of about `radius` cells, and their mean distance.
fn sphere(solid: &Solid, radius: f32) -> (Vec<isize>, f32) {
    let cells: Vec<IVec3> =
        Grid::steps().map(|it| (it.as_vec3().normalize() * radius.max(1.0)).round().as_ivec3()).collect();
    let strides = IVec3::from(solid.grid.strides().map(|stride| stride as i32));
    let mean = cells.iter().map(|cell| cell.as_vec3().length()).sum::<f32>() / cells.len() as f32;
    (cells.iter().map(|cell| cell.dot(strides) as isize).collect(), mean)
}
