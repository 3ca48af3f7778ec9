//! Shortest paths through a solid.

use super::Solid;

/// Costs that differ only in this many last bits, which is by under 1%, wait in one bucket.
const BUCKET_BITS: u32 = 16;

/// Per cell: the cost of the cheapest path from a seed, and that seed's label.
pub struct Flood {
    /// Infinite where no path leads.
    pub costs: Vec<f32>,
    pub labels: Vec<u16>,
}

impl Flood {
    pub const UNREACHED: u16 = u16::MAX;

    /// From seeds, given as cell and label. `toll` is the cost per length at a depth.
    /// Buckets stand in for Dijkstra's heap. A cell whose cost falls after its turn takes another, so costs are exact.
    pub fn new(solid: &Solid, seeds: impl IntoIterator<Item = (usize, u16)>, toll: impl Fn(f32) -> f32) -> Self {
        // Cells outside start below any cost, so one comparison rejects them too.
        let mut costs: Vec<f32> = solid.depths.iter().map(|&it| if it > 0.0 { f32::INFINITY } else { -1.0 }).collect();
        let mut labels = vec![Self::UNREACHED; costs.len()];
        let mut buckets: Vec<Vec<(f32, u32)>> = vec![Vec::new(); (f32::INFINITY.to_bits() >> BUCKET_BITS) as usize];
        for (cell, label) in seeds {
            if costs[cell] > 0.0 {
                (costs[cell], labels[cell]) = (0.0, label);
                buckets[0].push((0.0, cell as u32));
            }
        }
        let neighbours = solid.grid.neighbours();
        for bucket in 0..buckets.len() {
            while !buckets[bucket].is_empty() {
                for (cost, cell) in std::mem::take(&mut buckets[bucket]) {
                    let cell = cell as usize;
                    if cost > costs[cell] {
                        continue;
                    }
                    let rate = toll(solid.depths[cell]) * solid.grid.cell;
                    for &(step, length) in &neighbours {
                        let (next, cost) = (cell.wrapping_add_signed(step), cost + rate * length);
                        if cost < costs[next] {
                            (costs[next], labels[next]) = (cost, labels[cell]);
                            buckets[(cost.to_bits() >> BUCKET_BITS) as usize].push((cost, next as u32));
                        }
                    }
                }
            }
        }
        costs.iter_mut().filter(|cost| **cost < 0.0).for_each(|cost| *cost = f32::INFINITY);
        Self { costs, labels }
    }
}
