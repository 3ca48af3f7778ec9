//! How the cells of a solid hang together: its connected pieces, and the peaks of a value over them.

use super::{DisjointSets, Solid};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// A cell whose value is above that of all cells around it.
#[derive(Debug, Clone, Copy)]
pub struct Peak {
    pub cell: usize,
    /// How far the value must fall on the way to a higher peak.
    pub prominence: f32,
}

impl Solid {
    /// The connected pieces among the cells that `keep` accepts, largest first.
    pub fn pieces(&self, keep: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let kept: Vec<usize> = self.cells.iter().map(|&cell| cell as usize).filter(|&cell| keep(cell)).collect();
        let mut open = vec![false; self.depths.len()];
        kept.iter().for_each(|&cell| open[cell] = true);
        let (neighbours, mut pieces) = (self.grid.neighbours(), Vec::new());
        for seed in kept {
            if !std::mem::take(&mut open[seed]) {
                continue;
            }
            let (mut piece, mut next) = (vec![seed], 0);
            while let Some(&cell) = piece.get(next) {
                let around = neighbours.iter().map(|&(step, _)| cell.wrapping_add_signed(step));
                piece.extend(around.filter(|&other| std::mem::take(&mut open[other])));
                next += 1;
            }
            pieces.push(piece);
        }
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
        pieces
    }

    /// Leaves one connected piece: gaps of up to `widest` cells are bridged, and what lies farther off is dropped.
    pub fn join_pieces(&mut self, widest: u32) {
        let pieces = self.pieces(|_| true);
        if pieces.len() < 2 {
            return;
        }
        // The smaller pieces grow through the empty cells. Each cell remembers its piece and where it grew from.
        let mut grown: FxHashMap<usize, (u32, usize)> = FxHashMap::default();
        let mut waiting = VecDeque::new();
        for (number, piece) in pieces.iter().enumerate().skip(1) {
            grown.extend(piece.iter().map(|&cell| (cell, (number as u32, cell))));
            waiting.extend(piece.iter().map(|&cell| (cell, 0)));
        }
        let (mut sets, mut bridges) = (DisjointSets::new(pieces.len()), Vec::new());
        while let Some((cell, steps)) = waiting.pop_front() {
            let piece = grown[&cell].0;
            for next in self.grid.strides().into_iter().flat_map(|stride| [cell - stride, cell + stride]) {
                match grown.get(&next).map(|it| it.0).or((self.depths[next] > 0.0).then_some(0)) {
                    Some(other) if sets.join(piece, other) => {
                        let back = |&cell: &usize| grown.get(&cell).map(|it| it.1).filter(|&from| from != cell);
                        bridges.extend([cell, next].into_iter().flat_map(|end| std::iter::successors(Some(end), back)));
                    }
                    None if steps < widest && !self.is_on_border(next) => {
                        grown.insert(next, (piece, cell));
                        waiting.push_back((next, steps + 1));
                    }
                    _ => {}
                }
            }
        }
        for cell in bridges {
            if self.depths[cell] == 0.0 {
                self.depths[cell] = self.grid.cell / 2.0;
                self.cells.push(cell as u32);
            }
        }
        let joined = self.pieces(|_| true);
        joined[1..].iter().flatten().for_each(|&cell| self.depths[cell] = 0.0);
        self.cells.retain(|&cell| self.depths[cell as usize] > 0.0);
        self.cells.sort_unstable();
    }

    fn is_on_border(&self, cell: usize) -> bool {
        let at = self.grid.coordinates(cell);
        at.min_element() == 0 || (self.grid.counts - at).min_element() == 1
    }

    /// The peaks of `value` with at least this prominence, highest first (Edelsbrunner et al. 2002, persistence).
    /// The highest stands above the lowest value.
    pub fn peaks(&self, value: impl Fn(usize) -> f32, least: f32) -> Vec<Peak> {
        let mut order: Vec<(f32, u32)> = self.cells.iter().map(|&cell| (value(cell as usize), cell)).collect();
        order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        // Ranks count from 1, so that the list starts as untouched zeros. A set's lowest rank is its peak.
        let mut ranks = vec![0_u32; self.depths.len()];
        let (neighbours, mut sets) = (self.grid.neighbours(), DisjointSets::new(order.len()));
        let mut floors = vec![order.last().map_or(0.0, |it| it.0); order.len()];
        for (rank, &(level, cell)) in order.iter().enumerate() {
            let mut own = rank as u32;
            for &(step, _) in &neighbours {
                let Some(other) = ranks[(cell as usize).wrapping_add_signed(step)].checked_sub(1) else { continue };
                let other = sets.find(other);
                if other != own {
                    floors[own.max(other) as usize] = level;
                    sets.join(own, other);
                    own = own.min(other);
                }
            }
            ranks[cell as usize] = rank as u32 + 1;
        }
        let peaks = order.iter().zip(floors).map(|(it, floor)| Peak { cell: it.1 as usize, prominence: it.0 - floor });
        peaks.filter(|peak| peak.prominence >= least).collect()
    }
}
