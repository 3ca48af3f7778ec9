//! Paths that keep to the middle of a solid, after Sato et al. 2000 (TEASAR).

use super::{Curve, Flood, Solid};

/// Enough to take the steps of the grid out of a path.
const SMOOTHING_ROUNDS: usize = 4;

/// The paths from every cell to one root. Together they make a tree.
pub struct MedialPaths {
    costs: Vec<f32>,
    neighbours: Vec<(isize, f32)>,
}

/// Steep, so that a path goes round by a limb and not across the place where two limbs touch.
fn toll(depth: f32, cell: f32) -> f32 {
    (cell / depth).powi(3)
}

impl MedialPaths {
    pub fn new(solid: &Solid, root: usize) -> Self {
        let costs = Flood::new(solid, [(root, 0)], |depth| toll(depth, solid.grid.cell)).costs;
        Self { costs, neighbours: solid.grid.neighbours() }
    }

    /// The cells from `cell` to the root.
    pub fn cells(&self, solid: &Solid, cell: usize) -> Vec<usize> {
        let inwards = |&cell: &usize| {
            let steps = self.neighbours.iter().map(|&(step, length)| (cell.wrapping_add_signed(step), length));
            let costs = steps.filter(|&(next, _)| self.costs[next] < self.costs[cell]).map(|(next, length)| {
                (self.costs[next] + toll(solid.depths[next], solid.grid.cell) * solid.grid.cell * length, next)
            });
            costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, next)| next)
        };
        std::iter::successors(Some(cell), inwards).collect()
    }

    pub fn to_root(&self, solid: &Solid, cell: usize) -> Curve {
        curve_through(solid, &self.cells(solid, cell))
    }

    /// From one cell to another, by way of the place where their paths to the root meet.
    pub fn between(&self, solid: &Solid, from: usize, to: usize) -> Curve {
        let (from, to) = (self.cells(solid, from), self.cells(solid, to));
        let (leave, join) = meeting(solid, &from, &to);
        curve_through(solid, &from[..=leave].iter().chain(to[..=join].iter().rev()).copied().collect::<Vec<_>>())
    }
}

/// Where in each of two paths to the root they first run together. They may do so in neighbouring cells.
pub fn meeting(solid: &Solid, first: &[usize], second: &[usize]) -> (usize, usize) {
    /// Of the thickness there: nearer than this, two paths are in one limb.
    const TOGETHER: f32 = 0.4;
    let others: Vec<_> = second.iter().map(|&cell| solid.grid.center(cell)).collect();
    let met = first.iter().enumerate().find_map(|(index, &cell)| {
        let (point, within) = (solid.grid.center(cell), (TOGETHER * solid.depths[cell]).max(solid.grid.cell * 1.01));
        let gaps = others.iter().map(|other| other.distance_squared(point)).enumerate();
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|it| it.1 <= within * within).map(|it| (index, it.0))
    });
    met.unwrap_or((first.len() - 1, second.len() - 1))
}

/// A smooth curve through the centres of cells.
pub fn curve_through(solid: &Solid, cells: &[usize]) -> Curve {
    Curve::new(cells.iter().map(|&cell| solid.grid.center(cell))).smoothed(SMOOTHING_ROUNDS)
}
