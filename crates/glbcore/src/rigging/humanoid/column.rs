//! The centre line of an upright part, such as a leg or the trunk: one point for each layer of cells.

use crate::geometry::Solid;
use glam::{IVec3, Vec3};
use std::ops::Range;

/// What a sideways step of one cell costs, against 1 for the best cell of a layer.
const STEP_COST: f32 = 0.3;

pub struct Column {
    /// From the bottom up.
    pub points: Vec<Vec3>,
    cell: f32,
}

impl Column {
    /// The line between two heights and within a range of X that gathers the most `merit`, a function of
    /// place and depth. It passes straight through layers that offer nothing.
    pub fn trace(solid: &Solid, heights: Range<f32>, across: Range<f32>, merit: impl Fn(Vec3, f32) -> f32) -> Self {
        let grid = &solid.grid;
        let corner = |x: f32, y: f32| grid.coordinates(grid.index_at(Vec3::new(x, y, 0.0)));
        let (low, high) = (corner(across.start, heights.start), corner(across.end, heights.end));
        let (width, length) = ((high.x - low.x + 1) as usize, grid.counts.z as usize);
        let cell_at = |slot: usize, y: i32| IVec3::new(low.x + (slot % width) as i32, y, (slot / width) as i32);
        let place = |at: IVec3| grid.origin + at.as_vec3() * grid.cell;
        let merit_at = |at: IVec3| match solid.depths[grid.index(at)] {
            0.0 => 0.0,
            depth => merit(place(at), depth).max(0.0),
        };

        let mut totals: Vec<Vec<f32>> = Vec::new();
        for y in low.y..=high.y.max(low.y) {
            let mut layer = Vec::with_capacity(width * length);
            (0..length as i32).for_each(|z| layer.extend((low.x..=high.x).map(|x| merit_at(IVec3::new(x, y, z)))));
            let best = layer.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
            let below = totals.last().map(|below| after_step(&after_step(below, 1), width));
            for (slot, value) in layer.iter_mut().enumerate() {
                *value = *value / best + below.as_ref().map_or(0.0, |below| below[slot]);
            }
            totals.push(layer);
        }

        let mut points = Vec::new();
        let mut choices: Vec<(usize, f32)> = (0..width * length).map(|slot| (slot, 0.0)).collect();
        for (layer, totals) in totals.iter().enumerate().rev() {
            let worth = |&(slot, cost): &(usize, f32)| totals[slot] - cost;
            let slot = choices.iter().max_by(|a, b| worth(a).total_cmp(&worth(b))).map_or(0, |choice| choice.0);
            let at = cell_at(slot, low.y + layer as i32);
            points.push(centred(solid, at, merit_at).unwrap_or(place(at)));
            let steps = (0..9).map(|n| (n % 3 - 1, n / 3 - 1));
            let step_to = |(x, z): (isize, isize)| {
                let next = slot.checked_add_signed(x + z * width as isize).filter(|&next| next < totals.len())?;
                Some((next, (x.abs() + z.abs()) as f32 * STEP_COST))
            };
            choices = steps.filter_map(step_to).collect();
        }
        points.reverse();
        Self { points, cell: grid.cell }
    }

    /// The line at a height, averaged over `blur` above and below.
    pub fn at(&self, height: f32, blur: f32) -> Vec3 {
        let layer = |y: f32| (((y - self.points[0].y) / self.cell).round() as usize).min(self.points.len() - 1);
        let near = &self.points[layer(height - blur)..=layer(height + blur)];
        (near.iter().sum::<Vec3>() / near.len() as f32).with_y(height)
    }

    pub fn between(&self, heights: Range<f32>) -> impl Iterator<Item = Vec3> + Clone {
        self.points.iter().copied().filter(move |point| heights.contains(&point.y))
    }
}

/// For each slot, the best of staying and of arriving from `stride` to either side.
fn after_step(totals: &[f32], stride: usize) -> Vec<f32> {
    let mut best = totals.to_vec();
    let arrive = |(best, from): (&mut f32, &f32)| *best = best.max(from - STEP_COST);
    best[stride..].iter_mut().zip(totals).for_each(arrive);
    best.iter_mut().zip(&totals[stride..]).for_each(arrive);
    best
}

/// The middle of the high ground around a cell, since a flat part has a ridge in place of a peak.
fn centred(solid: &Solid, at: IVec3, merit_at: impl Fn(IVec3) -> f32) -> Option<Vec3> {
    let grid = &solid.grid;
    let (reach, floor) = ((solid.depths[grid.index(at)] / grid.cell) as i32 + 1, 0.7 * merit_at(at));
    let (mut sum, mut total) = (Vec3::ZERO, 0.0);
    for z in (at.z - reach).max(0)..(at.z + reach + 1).min(grid.counts.z) {
        for x in (at.x - reach).max(0)..(at.x + reach + 1).min(grid.counts.x) {
            let near = IVec3::new(x, at.y, z);
            let weight = (merit_at(near) - floor).max(0.0);
            sum += near.as_vec3() * weight;
            total += weight;
        }
    }
    (total > 0.0).then(|| grid.origin + sum / total * grid.cell)
}
