//! A box of cubic cells. Values are kept beside it, in lists with one entry per cell.

use super::Bounds;
use glam::{IVec3, Vec3, Vec3A, Vec4, Vec4Swizzles};

/// Empty cells on every side, so that the neighbours of a filled cell always exist.
const MARGIN: i32 = 2;

#[derive(Debug, Clone, Copy)]
pub struct Grid {
    /// The centre of the first cell.
    pub origin: Vec3,
    pub cell: f32,
    pub counts: IVec3,
}

impl Grid {
    /// Centred on the box, so that a mirrored shape gets a mirrored grid.
    pub fn around(bounds: Bounds, cell: f32) -> Self {
        // The slack keeps a side of a whole number of cells from rounding differently at another scale.
        let counts = (bounds.size() / cell + 0.01).ceil().as_ivec3() + 2 * MARGIN;
        Self { origin: bounds.center() - (counts - 1).as_vec3() * cell / 2.0, cell, counts }
    }

    pub fn cell_count(&self) -> usize {
        self.counts.element_product() as usize
    }

    /// How far apart in a list the neighbours along each axis are.
    #[inline]
    pub fn strides(&self) -> [usize; 3] {
        [1, self.counts.x as usize, (self.counts.x * self.counts.y) as usize]
    }

    #[inline]
    pub fn index(&self, at: IVec3) -> usize {
        ((at.z * self.counts.y + at.y) * self.counts.x + at.x) as usize
    }

    #[inline]
    pub fn coordinates(&self, index: usize) -> IVec3 {
        let (index, counts) = (index as u32, self.counts.as_uvec3());
        let row = index / counts.x;
        glam::UVec3::new(index % counts.x, row % counts.y, row / counts.y).as_ivec3()
    }

    #[inline]
    pub fn center(&self, index: usize) -> Vec3 {
        self.origin + self.coordinates(index).as_vec3() * self.cell
    }

    /// A point in cells, from the centre of the first.
    #[inline]
    pub fn local(&self, point: Vec3) -> Vec3 {
        (point - self.origin) / self.cell
    }

    /// The cell around a point; for a point beyond the grid, an empty cell of the margin.
    #[inline]
    pub fn index_at(&self, point: Vec3) -> usize {
        self.index((self.local(point) + 0.5).as_ivec3().clamp(IVec3::ZERO, self.counts - 1))
    }

    /// As `local`, but moved to where there are cells on all sides.
    #[inline(always)]
    fn within(&self, point: Vec3) -> Vec3A {
        let local = (Vec3A::from(point) - Vec3A::from(self.origin)) / self.cell;
        // Unlike `max`, this takes NaN to zero on every processor.
        Vec3A::select(local.cmpgt(Vec3A::ZERO), local, Vec3A::ZERO).min(self.counts.as_vec3a() - 1.001)
    }

    /// The eight cells whose centres surround a point.
    #[inline(always)]
    pub fn surrounding(&self, point: Vec3) -> [usize; 8] {
        let (at, [_, y, z]) = (self.index(self.within(point).as_ivec3()), self.strides());
        [at, at + 1, at + y, at + y + 1, at + z, at + z + 1, at + z + y, at + z + y + 1]
    }

    /// Trilinear interpolation. The searches spend most of their time here.
    #[inline(always)]
    pub fn sample(&self, values: &[f32], point: Vec3) -> f32 {
        // Adding this drops the fractions of all three at once, where a cast takes one at a time.
        const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
        let local = self.within(point);
        let rounded = local - 0.5 + ROUNDER;
        let low = IVec3::from(rounded.to_array().map(|it| (it.to_bits() - ROUNDER.to_bits()) as i32));
        let (cube, share, [_, y, z]) = (&values[self.index(low)..], local - (rounded - ROUNDER), self.strides());
        let square = |first: usize| {
            let cells = &cube[first..first + y + 2];
            Vec4::new(cells[0], cells[1], cells[y], cells[y + 1])
        };
        let (near, far) = (square(0), square(z));
        let square = near + (far - near) * share.z;
        let row = square.xy() + (square.zw() - square.xy()) * share.y;
        row.x + (row.y - row.x) * share.x
    }

    /// From a cell to each of its 26 neighbours.
    pub fn steps() -> impl Iterator<Item = IVec3> {
        (0..27).map(|n| IVec3::new(n % 3, n / 3 % 3, n / 9) - 1).filter(|&step| step != IVec3::ZERO)
    }

    /// The 26 neighbours of a cell: the step in the list, and the distance in cells. Nearest first.
    pub fn neighbours(&self) -> Vec<(isize, f32)> {
        let offset = |step: IVec3| ((step.z * self.counts.y + step.y) * self.counts.x + step.x) as isize;
        let mut all: Vec<_> = Self::steps().map(|step| (offset(step), step.as_vec3().length())).collect();
        all.sort_by(|a, b| a.1.total_cmp(&b.1));
        all
    }

    /// The first cell of every line of cells along `axis`, with the next axis counting fastest.
    pub(super) fn lines(&self, axis: usize) -> impl Iterator<Item = usize> {
        let (strides, counts, u, v) = (self.strides(), self.counts, (axis + 1) % 3, (axis + 2) % 3);
        (0..counts[v] as usize).flat_map(move |b| (0..counts[u] as usize).map(move |a| a * strides[u] + b * strides[v]))
    }
}
