//! All the shells of a surface as one closed volume, with the distance from each cell to its outside.

use super::{Bounds, Grid, Surface, voxelise::voxelise};
use glam::Vec3;
use rayon::prelude::*;

/// Cells along the longest side of the first, rough grid that measures the volume.
const ROUGH_CELLS: f32 = 32.0;
/// The most cells along the longest side, however thin the shape.
const MOST_CELLS: f32 = 200.0;
/// The most cells in the whole grid, for thin shapes that span a large box.
const LARGEST_GRID: f32 = 2.0e6;
/// The rays that are blocked from a cell inside a closed shell.
const ENCLOSED: u8 = 6;

#[derive(Debug, Clone)]
pub struct Solid {
    pub grid: Grid,
    /// Per cell, the distance from its centre to the outside; zero outside.
    pub depths: Vec<f32>,
    /// The cells inside, in rising order.
    pub cells: Vec<u32>,
    /// Of the surface.
    pub bounds: Bounds,
}

impl Solid {
    /// With about `wanted` cells inside, so that slim shapes get finer cells than stout ones for the same work.
    /// The surface has some area.
    pub fn of(surface: &Surface, wanted: usize) -> Self {
        Self::walled(surface, wanted, ENCLOSED)
    }

    /// The same, with the hollows that are open on one side filled too, such as a robe with no body in it.
    pub fn with_hollows(surface: &Surface, wanted: usize) -> Self {
        Self::walled(surface, wanted, ENCLOSED - 1)
    }

    fn walled(surface: &Surface, wanted: usize, walls: u8) -> Self {
        let bounds = surface.bounds();
        let rough = Grid::around(bounds, bounds.longest_side() / ROUGH_CELLS);
        let filled = voxelise(surface, &rough, walls).iter().filter(|&&inside| inside).count();
        let finest = MOST_CELLS.min(ROUGH_CELLS * (LARGEST_GRID / rough.cell_count() as f32).cbrt());
        // In steps of eight, so that rounding in a scaled or moved copy rarely changes the grid.
        let along = ((ROUGH_CELLS * (wanted as f32 / filled as f32).cbrt()).min(finest) / 8.0).ceil() * 8.0;
        let grid = Grid::around(bounds, bounds.longest_side() / along);
        Self::of_cells(grid, &voxelise(surface, &grid, walls), bounds)
    }

    pub fn with_cell(surface: &Surface, cell: f32) -> Self {
        let bounds = surface.bounds();
        let grid = Grid::around(bounds, cell);
        Self::of_cells(grid, &voxelise(surface, &grid, ENCLOSED), bounds)
    }

    fn of_cells(grid: Grid, inside: &[bool], bounds: Bounds) -> Self {
        let cells: Vec<u32> = (0..inside.len() as u32).filter(|&index| inside[index as usize]).collect();
        let mut depths = vec![0.0; inside.len()];
        cells.iter().for_each(|&index| depths[index as usize] = f32::INFINITY);
        spread_squared(&grid, &cells, |index| inside[index], &mut depths);
        for &index in &cells {
            depths[index as usize] = (depths[index as usize].sqrt() - 0.5) * grid.cell;
        }
        Self { grid, depths, cells, bounds }
    }

    #[inline]
    pub fn contains(&self, point: Vec3) -> bool {
        self.depths[self.grid.index_at(point)] > 0.0
    }

    /// The radius of the largest ball around a point that stays inside; zero outside.
    #[inline(always)]
    pub fn depth(&self, point: Vec3) -> f32 {
        self.grid.sample(&self.depths, point)
    }

    /// The centre and depth of every cell inside.
    pub fn balls(&self) -> impl Iterator<Item = (Vec3, f32)> {
        self.cells.iter().map(|&index| (self.grid.center(index as usize), self.depths[index as usize]))
    }

    /// How far one can go from a point in a unit direction before leaving.
    pub fn reach(&self, from: Vec3, direction: Vec3) -> f32 {
        let step = self.grid.cell / 2.0;
        let steps = (0..2 * self.grid.counts.element_sum()).map(|n| (n as f32 + 0.5) * step);
        steps.take_while(|&distance| self.contains(from + direction * distance)).count() as f32 * step
    }

    /// The least depth between two points over their own, up to 1.
    pub fn waist(&self, a: Vec3, b: Vec3) -> f32 {
        let least = (2..=10).map(|n| self.depth(a.lerp(b, n as f32 / 12.0))).fold(f32::INFINITY, f32::min);
        (least / self.depth(a).midpoint(self.depth(b)).max(f32::MIN_POSITIVE)).min(1.0)
    }

    /// Per cell, whether it is inside and within one of these balls, given as cell and radius.
    pub fn covered_by(&self, balls: impl IntoIterator<Item = (usize, f32)>) -> Vec<bool> {
        // The zeros outside cover nothing inside, and cost nothing until they are touched.
        let mut powers = vec![0.0f32; self.depths.len()];
        self.cells.iter().for_each(|&index| powers[index as usize] = f32::INFINITY);
        for (index, radius) in balls.into_iter().filter(|&(index, _)| self.depths[index] > 0.0) {
            powers[index] = powers[index].min(-(radius / self.grid.cell).powi(2));
        }
        spread_squared(&self.grid, &self.cells, |index| self.depths[index] > 0.0, &mut powers);
        let mut covered = vec![false; powers.len()];
        self.cells.iter().for_each(|&index| covered[index as usize] = powers[index as usize] <= 0.0);
        covered
    }
}

/// Lowers the value of each cell inside to the least of any other's value plus their squared distance.
/// One axis at a time, over lower envelopes of parabolas (Felzenszwalb and Huttenlocher 2012).
fn spread_squared(grid: &Grid, cells: &[u32], inside: impl Fn(usize) -> bool + Sync, values: &mut [f32]) {
    let [x, y, z] = grid.strides();
    // Lines along the first two axes stay within one layer.
    values.par_chunks_mut(z).enumerate().with_min_len(4).for_each(|(layer, values)| {
        let [start, end] = [layer, layer + 1].map(|layer| cells.partition_point(|&cell| (cell as usize) < layer * z));
        let within = cells[start..end].iter().map(|&cell| cell as usize - layer * z);
        for stride in [x, y] {
            spread_along(stride, within.clone(), |cell| inside(layer * z + cell), values);
        }
    });
    spread_along(z, cells.iter().map(|&cell| cell as usize), inside, values);
}

fn spread_along(stride: usize, cells: impl Iterator<Item = usize>, inside: impl Fn(usize) -> bool, values: &mut [f32]) {
    // Each parabola's place and height, and where it becomes the lowest.
    let mut envelope: Vec<(f32, f32, f32)> = Vec::new();
    for before in cells.map(|index| index - stride).filter(|&before| !inside(before)) {
        let length = (1..).take_while(|step| inside(before + step * stride)).count();
        envelope.clear();
        for step in 0..length + 2 {
            let (place, height) = (step as f32, values[before + step * stride]);
            if height == f32::INFINITY {
                continue;
            }
            let mut from = f32::NEG_INFINITY;
            while let Some(&(other, other_height, other_from)) = envelope.last() {
                from = (height - other_height) / (2.0 * (place - other)) + (place + other) / 2.0;
                if from > other_from {
                    break;
                }
                envelope.pop();
            }
            envelope.push((place, height, from));
        }
        let mut lowest = 0;
        for step in (1..=length).filter(|_| !envelope.is_empty()) {
            while envelope.get(lowest + 1).is_some_and(|next| next.2 < step as f32) {
                lowest += 1;
            }
            values[before + step * stride] = envelope[lowest].1 + (step as f32 - envelope[lowest].0).powi(2);
        }
    }
}
