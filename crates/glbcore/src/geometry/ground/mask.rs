//! A shape seen from above, as one bit per cell.

use glam::Vec2;

pub const SIDE: usize = u128::BITS as usize;

/// Nothing is drawn on the outermost cells, so the outside is always connected.
#[derive(Clone, PartialEq)]
pub struct Mask([u128; SIDE]);

/// Places horizontal coordinates on a mask.
#[derive(Clone, Copy)]
pub struct Window {
    center: Vec2,
    pub cell: f32,
}

impl Window {
    pub fn new(low: Vec2, high: Vec2) -> Self {
        Self { center: (low + high) / 2.0, cell: (high - low).max_element().max(f32::EPSILON) / (SIDE - 4) as f32 }
    }

    /// In cells.
    pub fn place(&self, point: glam::Vec3) -> Vec2 {
        (Vec2::new(point.x, point.z) - self.center) / self.cell + SIDE as f32 / 2.0
    }
}

/// What lies beyond the window is pressed against its edge.
fn cell_of(point: Vec2) -> [usize; 2] {
    point.to_array().map(|it| (it as i32).clamp(1, SIDE as i32 - 2) as usize)
}

/// How many points along a line leave no gap between their cells.
pub fn steps(cells: f32) -> u32 {
    (cells as u32).min(16 * SIDE as u32) + 1
}

impl Mask {
    pub const EMPTY: Self = Self([0; SIDE]);

    pub fn set(&mut self, point: Vec2) {
        let [x, y] = cell_of(point);
        self.0[y] |= 1 << x;
    }

    pub fn contains(&self, point: Vec2) -> bool {
        let [x, y] = cell_of(point);
        self.0[y] >> x & 1 == 1
    }

    pub fn line(&mut self, from: Vec2, to: Vec2) {
        let steps = steps((to - from).abs().max_element());
        let step = (to - from) / steps as f32;
        (0..=steps).for_each(|count| self.set(from + step * count as f32));
    }

    /// The outlines of these triangles, with all that they enclose.
    pub fn of_triangles(window: Window, triangles: impl Iterator<Item = [glam::Vec3; 3]>) -> Self {
        let mut mask = Self::EMPTY;
        for [a, b, c] in triangles.map(|corners| corners.map(|corner| window.place(corner))) {
            [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| mask.line(from, to));
        }
        mask.filled()
    }

    /// In cells.
    pub fn area(&self) -> f32 {
        self.0.iter().map(|row| row.count_ones()).sum::<u32>() as f32
    }

    fn combine(&self, other: &Self, rule: impl Fn(u128, u128) -> u128) -> Self {
        Self(std::array::from_fn(|y| rule(self.0[y], other.0[y])))
    }

    pub fn within(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    fn inverse(&self) -> Self {
        Self(self.0.map(|row| !row))
    }

    pub fn grown(&self, cells: usize) -> Self {
        (0..cells).fold(self.clone(), |Self(rows), _| {
            let beside = |y: usize| rows[y.saturating_sub(1)] | rows[(y + 1).min(SIDE - 1)];
            Self(std::array::from_fn(|y| rows[y] | rows[y] << 1 | rows[y] >> 1 | beside(y)))
        })
    }

    pub fn rim(&self) -> Self {
        self.within(&self.inverse().grown(1))
    }

    /// With every enclosed cell set.
    pub fn filled(&self) -> Self {
        self.inverse().reached_from(0, u128::MAX).inverse()
    }

    /// The areas of the connected patches, and the largest of them.
    pub fn patches(&self) -> (Vec<f32>, Self) {
        let (mut left, mut areas, mut largest) = (self.clone(), Vec::new(), Self::EMPTY);
        while let Some(y) = left.0.iter().position(|&row| row != 0) {
            let patch = left.reached_from(y, 1 << left.0[y].trailing_zeros());
            left = left.without(&patch);
            areas.push(patch.area());
            if patch.area() > largest.area() {
                largest = patch;
            }
        }
        (areas, largest)
    }

    /// The set cells that connect to `seeds` in one row.
    fn reached_from(&self, row: usize, seeds: u128) -> Self {
        let mut reached = Self::EMPTY;
        let mut waiting = vec![(row, seeds)];
        while let Some((y, seeds)) = waiting.pop() {
            let fresh = seeds & self.0[y] & !reached.0[y];
            if fresh != 0 {
                let run = spread(fresh, self.0[y]);
                reached.0[y] |= run;
                waiting.extend([y.wrapping_sub(1), y + 1].into_iter().filter(|&y| y < SIDE).map(|y| (y, run)));
            }
        }
        reached
    }

    /// The area of the convex hull, in cells.
    pub fn hull_area(&self) -> f32 {
        let rows = || self.0.iter().enumerate().filter(|(_, row)| **row != 0);
        // Twice the area between the left edge of the window and the outer envelope of these points.
        let envelope = |points: &mut dyn Iterator<Item = Vec2>| {
            let mut chain: Vec<Vec2> = Vec::new();
            for point in points {
                while matches!(chain[..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                    chain.pop();
                }
                chain.push(point);
            }
            let ends = chain.first().zip(chain.last()).map_or(0.0, |(first, last)| first.x + last.x);
            ends + chain.windows(2).map(|pair| (pair[0].x + pair[1].x) * (pair[1].y - pair[0].y)).sum::<f32>()
        };
        let right = envelope(&mut rows().map(|(y, row)| Vec2::new((row.ilog2() + 1) as f32, y as f32)));
        let left = envelope(&mut rows().map(|(y, row)| Vec2::new(-(row.trailing_zeros() as f32), y as f32)));
        (right + left) / 2.0
    }
}

/// Extends the seeds both ways along their runs of free bits.
fn spread(mut seeds: u128, free: u128) -> u128 {
    let (mut upwards, mut downwards) = (free, free);
    for shift in [1, 2, 4, 8, 16, 32, 64] {
        seeds |= (seeds << shift) & upwards | (seeds >> shift) & downwards;
        upwards &= upwards << shift;
        downwards &= downwards >> shift;
    }
    seeds
}
