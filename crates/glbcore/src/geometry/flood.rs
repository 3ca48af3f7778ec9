//! Shortest paths through a solid.

use super::Solid;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Per cell: the cost of the cheapest path from a seed, and that seed's label.
pub struct Flood {
    /// Infinite where no path leads.
    pub costs: Vec<f32>,
    pub labels: Vec<u16>,
}

impl Flood {
    pub const UNREACHED: u16 = u16::MAX;

    /// Dijkstra's search from seeds, given as cell and label. `toll` is the cost per length at a depth.
    pub fn new(solid: &Solid, seeds: impl IntoIterator<Item = (usize, u16)>, toll: impl Fn(f32) -> f32) -> Self {
        // Cells outside start below any cost, so one comparison rejects them too.
        let mut costs: Vec<f32> = solid.depths.iter().map(|&it| if it > 0.0 { f32::INFINITY } else { -1.0 }).collect();
        let mut labels = vec![Self::UNREACHED; costs.len()];
        let mut waiting = BinaryHeap::new();
        let entry = |cost: f32, cell: usize| Reverse(u64::from(cost.to_bits()) << 32 | cell as u64);
        for (cell, label) in seeds {
            if costs[cell] > 0.0 {
                (costs[cell], labels[cell]) = (0.0, label);
                waiting.push(entry(0.0, cell));
            }
        }
        let neighbours = solid.grid.neighbours();
        while let Some(Reverse(packed)) = waiting.pop() {
            let (cost, cell) = (f32::from_bits((packed >> 32) as u32), packed as u32 as usize);
            if cost > costs[cell] {
                continue;
            }
            let rate = toll(solid.depths[cell]) * solid.grid.cell;
            for &(step, length) in &neighbours {
                let (next, cost) = (cell.wrapping_add_signed(step), cost + rate * length);
                if cost < costs[next] {
                    (costs[next], labels[next]) = (cost, labels[cell]);
                    waiting.push(entry(cost, next));
                }
            }
        }
        costs.iter_mut().filter(|cost| **cost < 0.0).for_each(|cost| *cost = f32::INFINITY);
        Self { costs, labels }
    }
}
