//! A triangle surface, and how it hangs together.

use super::{Bounds, DisjointSets, counting_sort::counting_sort};
use glam::Vec3;
use rayon::prelude::*;

#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Surface {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// Groups of triangles that share vertices.
#[derive(Debug, Clone)]
pub struct Islands {
    pub count: usize,
    pub of_triangle: Vec<u32>,
}

/// One side of one triangle, from `corner` to the next corner. `ends` is sorted, so both sides of an edge agree on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub ends: [u32; 2],
    pub triangle: u32,
    pub corner: u8,
}

impl Surface {
    /// Adds vertices, and triangles that count from the first of them.
    pub fn append(&mut self, positions: &[Vec3], triangles: &[[u32; 3]]) {
        let first = self.positions.len() as u32;
        self.positions.extend(positions);
        self.triangles.extend(triangles.iter().map(|triangle| triangle.map(|vertex| vertex + first)));
    }

    /// The same triangles over points, where vertices at one position are one point; and each vertex's point.
    pub fn merged(&self) -> (Surface, Vec<u32>) {
        // Sorted and not hashed, since a large table misses the cache at every step. Adding zero turns -0.0 into 0.0.
        let key = |(position, vertex): (&Vec3, u32)| {
            let [x, y, z] = (*position + 0.0).to_array().map(f32::to_bits);
            [x, y, z, vertex].into_iter().fold(0, |key: u128, word| key << 32 | u128::from(word))
        };
        let mut keys: Vec<u128> = self.positions.iter().zip(0..).map(key).collect();
        keys.par_sort_unstable();
        let mut sets = DisjointSets::new(keys.len());
        for [a, b] in keys.array_windows().filter(|[a, b]| a >> 32 == b >> 32) {
            sets.join(*a as u32, *b as u32);
        }
        drop(keys);
        self.joined(sets)
    }

    /// The same triangles over one point for each set of vertices, where the first of them lies; and each vertex's point.
    pub fn joined(&self, sets: DisjointSets) -> (Surface, Vec<u32>) {
        let (points, count) = sets.numbered();
        let mut positions = vec![Vec3::ZERO; count];
        self.positions.iter().zip(&points).rev().for_each(|(&position, &point)| positions[point as usize] = position);
        let triangles = self.triangles.iter().map(|triangle| triangle.map(|vertex| points[vertex as usize])).collect();
        (Surface { positions, triangles }, points)
    }

    /// Some of its triangles as a surface of their own, and for each point of that, the point here.
    pub fn part(&self, triangles: &[[u32; 3]]) -> (Surface, Vec<u32>) {
        let (mut points, mut places) = (Vec::new(), rustc_hash::FxHashMap::default());
        let mut place = |point: u32| {
            *places.entry(point).or_insert_with(|| {
                points.push(point);
                points.len() as u32 - 1
            })
        };
        let triangles = triangles.iter().map(|triangle| triangle.map(&mut place)).collect();
        (Surface { positions: points.iter().map(|&point| self.positions[point as usize]).collect(), triangles }, points)
    }

    pub fn transformed(&self, matrix: glam::Mat4) -> Self {
        let positions = self.positions.iter().map(|&position| matrix.transform_point3(position)).collect();
        Self { positions, triangles: self.triangles.clone() }
    }

    /// The box around the triangles; unused vertices do not count.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.triangles.as_flattened().iter().map(|&vertex| self.positions[vertex as usize]))
    }

    #[inline(always)]
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        let [a, b, c] = self.triangles[triangle];
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }

    /// The triangle's normal, as long as its area.
    #[inline(always)]
    pub fn area_normal(&self, triangle: usize) -> Vec3 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(c - a) / 2.0
    }

    pub fn area(&self) -> f32 {
        (0..self.triangles.len()).map(|triangle| f64::from(self.area_normal(triangle).length())).sum::<f64>() as f32
    }

    /// Points spread evenly by area, each with its triangle, in the order of the triangles.
    pub fn scatter(&self, count: usize) -> Vec<(usize, Vec3)> {
        /// Steps of a low-discrepancy sequence, from the plastic number.
        const STEPS: glam::Vec2 = glam::Vec2::new(0.754_877_7, 0.569_840_3);
        let areas: Vec<f32> = (0..self.triangles.len()).map(|triangle| self.area_normal(triangle).length()).collect();
        let share = f64::from(areas.iter().copied().map(f64::from).sum::<f64>() as f32) / count as f64;
        let (mut points, mut gathered) = (Vec::with_capacity(count), 0.0);
        for (triangle, area) in areas.into_iter().enumerate() {
            gathered += f64::from(area);
            while points.len() < count && (points.len() as f64 + 0.5) * share < gathered {
                let ([a, b, c], at) = (self.corners(triangle), (STEPS * points.len() as f32 + 0.3).fract());
                let at = if at.element_sum() > 1.0 { 1.0 - at } else { at };
                points.push((triangle, a + (b - a) * at.x + (c - a) * at.y));
            }
        }
        points
    }

    /// Whether all of it lies in one plane, at any angle.
    pub fn is_flat(&self) -> bool {
        // As a share of the length. A flounder or a leaf is ten times as thick.
        const THICKNESS: f32 = 0.002;
        let farthest = |distance: &dyn Fn(Vec3) -> f32| {
            let measured = self.positions.iter().map(|&point| (point, distance(point)));
            measured.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
        };
        let center = self.bounds().center();
        let start = farthest(&|point| point.distance(center)).0;
        let (end, length) = farthest(&|point| point.distance(start));
        let across = |point: Vec3| (point - start).cross((end - start) / length);
        let normal = across(farthest(&|point| across(point).length()).0).normalize_or_zero();
        farthest(&|point| (point - start).dot(normal).abs()).1 < THICKNESS * length
    }

    /// A third of the area of the triangles around each vertex.
    pub fn vertex_areas(&self) -> Vec<f32> {
        let mut areas = vec![0.0; self.positions.len()];
        for (index, triangle) in self.triangles.iter().enumerate() {
            let third = self.area_normal(index).length() / 3.0;
            triangle.iter().for_each(|&vertex| areas[vertex as usize] += third);
        }
        areas
    }

    /// Unit normals weighted by area; zero where the triangles have none.
    pub fn vertex_normals(&self) -> Vec<Vec3> {
        let mut normals = vec![Vec3::ZERO; self.positions.len()];
        for (index, triangle) in self.triangles.iter().enumerate() {
            let normal = self.area_normal(index);
            triangle.iter().for_each(|&vertex| normals[vertex as usize] += normal);
        }
        normals.into_iter().map(Vec3::normalize_or_zero).collect()
    }

    /// A unit normal for each triangle corner: smooth across seams, and hard at edges sharper than `crease_degrees`.
    pub fn corner_normals(&self, crease_degrees: f32) -> Vec<Vec3> {
        /// An edge with more triangles than this is no part of a surface.
        const MOST_SIDES: usize = 8;
        let (merged, smoothest) = (self.merged().0, crease_degrees.to_radians().cos());
        let faces: Vec<Vec3> = (0..self.triangles.len()).map(|it| self.area_normal(it).normalize_or_zero()).collect();
        // The corners round a point that no crease parts share one normal.
        let mut fans = DisjointSets::new(3 * faces.len());
        let start = |side: &Edge| merged.triangles[side.triangle as usize][usize::from(side.corner)];
        let corner = |side: &Edge, step: u8| 3 * side.triangle + u32::from((side.corner + step) % 3);
        for sides in merged.edges().chunk_by(|a, b| a.ends == b.ends).filter(|sides| sides.len() <= MOST_SIDES) {
            for (a, b) in sides.iter().enumerate().flat_map(|(index, a)| sides[..index].iter().map(move |b| (a, b))) {
                if start(a) != start(b) && faces[a.triangle as usize].dot(faces[b.triangle as usize]) >= smoothest {
                    fans.join(corner(a, 0), corner(b, 1));
                    fans.join(corner(a, 1), corner(b, 0));
                }
            }
        }
        let mut sums = vec![Vec3::ZERO; 3 * faces.len()];
        for triangle in (0..faces.len()).filter(|&triangle| faces[triangle] != Vec3::ZERO) {
            let corners = self.corners(triangle);
            for own in 0..3 {
                let angle =
                    (corners[(own + 1) % 3] - corners[own]).angle_between(corners[(own + 2) % 3] - corners[own]);
                sums[fans.find((3 * triangle + own) as u32) as usize] += faces[triangle] * angle;
            }
        }
        // A triangle without area borrows the normals of the points that it lies on.
        let by_point = std::cell::LazyCell::new(|| merged.vertex_normals());
        let normal = |(corner, &point): (u32, &u32)| {
            sums[fans.find(corner) as usize]
                .try_normalize()
                .unwrap_or_else(|| by_point[point as usize].normalize_or(Vec3::Y))
        };
        (0..).zip(merged.triangles.as_flattened()).map(normal).collect()
    }

    /// On stored vertices these are the parts (UV charts); on a merged surface, the islands.
    pub fn islands(&self) -> Islands {
        let mut sets = DisjointSets::new(self.positions.len());
        for &[a, b, c] in &self.triangles {
            sets.join(a, b);
            sets.join(a, c);
        }
        let (mut numbers, mut count) = (vec![u32::MAX; self.positions.len()], 0);
        let number_of = |triangle: &[u32; 3]| {
            let number = &mut numbers[sets.find(triangle[0]) as usize];
            if *number == u32::MAX {
                *number = count;
                count += 1;
            }
            *number
        };
        let of_triangle = self.triangles.iter().map(number_of).collect();
        Islands { count: count as usize, of_triangle }
    }

    /// Calls `visit` with the sides of each edge that has some length, in the order of their ends.
    pub fn for_each_edge(&self, mut visit: impl FnMut(&[Edge])) {
        let side = |number: &u32| {
            let (triangle, corner) = (number >> 2, (number & 3) as usize);
            let [a, b, c] = self.triangles[triangle as usize];
            let [from, to] = [[a, b], [b, c], [c, a]][corner];
            Edge { ends: [from.min(to), from.max(to)], triangle, corner: corner as u8 }
        };
        // A counting sort by the first end leaves only a handful of sides to compare at each vertex.
        let numbers = (0..self.triangles.len() as u32).flat_map(|it| [0, 1, 2].map(|corner| it << 2 | corner));
        let sorted = counting_sort(numbers, self.positions.len(), |number| side(number).ends[0] as usize);
        let mut flush = |fan: &mut Vec<Edge>| {
            fan.sort_unstable();
            fan.chunk_by(|a, b| a.ends == b.ends).for_each(&mut visit);
            fan.clear();
        };
        let mut fan: Vec<Edge> = Vec::new();
        for side in sorted.iter().map(side).filter(|side| side.ends[0] != side.ends[1]) {
            if fan.last().is_some_and(|last| last.ends[0] != side.ends[0]) {
                flush(&mut fan);
            }
            fan.push(side);
        }
        flush(&mut fan);
    }

    /// The same sides as one list, where `chunk_by(|a, b| a.ends == b.ends)` gives the edges.
    pub fn edges(&self) -> Vec<Edge> {
        let mut edges = Vec::with_capacity(3 * self.triangles.len());
        self.for_each_edge(|sides| edges.extend_from_slice(sides));
        edges
    }

    /// How many edges only one triangle uses.
    pub fn open_edge_count(&self) -> usize {
        let mut count = 0;
        self.for_each_edge(|sides| count += usize::from(sides.len() == 1));
        count
    }
}

/// The point of the segment nearest to `point`, and how far along it lies, from 0 to 1.
#[inline]
pub fn closest_on_segment(point: Vec3, start: Vec3, end: Vec3) -> (Vec3, f32) {
    let along = end - start;
    let share = ((point - start).dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    (start + along * share, share)
}
