//! Shortest paths through a solid.

use super::Solid;
use glam::Vec3A;

/// Costs that differ only in this many last bits, which is by under 1%, wait in one bucket.
const BUCKET_BITS: u32 = 16;
/// All costs under this share the first bucket.
const LEAST_COST: f32 = 1e-6;

/// Per cell: the cost of the cheapest path from a seed, and that seed's label.
pub struct Flood {
    /// Infinite where no path leads.
    pub costs: Vec<f32>,
    pub labels: Vec<u16>,
}

impl Flood {
    pub const UNREACHED: u16 = u16::MAX;

    /// From seeds, given as cell and label. `toll` is the cost per length at a depth.
    pub fn new(solid: &Solid, seeds: impl IntoIterator<Item = (usize, u16)>, toll: impl Fn(f32) -> f32) -> Self {
        let count = solid.depths.len();
        Self { costs: vec![f32::INFINITY; count], labels: vec![Self::UNREACHED; count] }.with(solid, seeds, toll)
    }

    /// With more seeds, which only costs the cells that they win.
    /// Buckets stand in for Dijkstra's heap. A cell whose cost falls after its turn takes another, so costs are exact.
    pub fn with(self, solid: &Solid, seeds: impl IntoIterator<Item = (usize, u16)>, toll: impl Fn(f32) -> f32) -> Self {
        let Self { mut costs, mut labels } = self;
        // Cells outside start below any cost, so one comparison rejects them too.
        costs.iter_mut().zip(&solid.depths).for_each(|(cost, &depth)| *cost = if depth > 0.0 { *cost } else { -1.0 });
        let mut buckets: Vec<Vec<(f32, u32)>> = vec![Vec::new()];
        for (cell, label) in seeds {
            if costs[cell] > 0.0 {
                (costs[cell], labels[cell]) = (0.0, label);
                buckets[0].push((0.0, cell as u32));
            }
        }
        // The neighbours lie in nine rows of three, and a row is compared at once.
        let [_, y, z] = solid.grid.strides();
        let rows: [(usize, Vec3A); 9] = std::array::from_fn(|row| {
            let aside = f32::from(row % 3 != 1) + f32::from(row / 3 != 1);
            (row % 3 * y + row / 3 * z, Vec3A::new(aside + 1.0, aside, aside + 1.0).map(f32::sqrt))
        });
        let (mut bucket, mut turn) = (0, Vec::new());
        while let Some(waiting) = buckets.get_mut(bucket) {
            std::mem::swap(waiting, &mut turn);
            bucket += usize::from(turn.is_empty());
            for (cost, cell) in turn.drain(..).map(|(cost, cell)| (cost, cell as usize)) {
                if cost > costs[cell] {
                    continue;
                }
                let (rate, corner) = (toll(solid.depths[cell]) * solid.grid.cell, cell - 1 - y - z);
                for &(row, lengths) in &rows {
                    let offers = cost + rate * lengths;
                    let mut cheaper = offers.cmplt(Vec3A::from_slice(&costs[corner + row..])).bitmask();
                    while cheaper != 0 {
                        let place = cheaper.trailing_zeros() as usize;
                        let (next, cost) = (corner + row + place, offers.to_array()[place]);
                        (costs[next], labels[next]) = (cost, labels[cell]);
                        let later = (cost.to_bits().saturating_sub(LEAST_COST.to_bits()) >> BUCKET_BITS) as usize;
                        buckets.resize_with(buckets.len().max(later + 1), Vec::new);
                        buckets[later].push((cost, next as u32));
                        cheaper &= cheaper - 1;
                    }
                }
            }
        }
        costs.iter_mut().for_each(|cost| *cost = if *cost < 0.0 { f32::INFINITY } else { *cost });
        Self { costs, labels }
    }
}
