//! Cutting the parts along a plane. Both sides of a seam get the same new points, so the rim closes into loops.

use glam::Vec3;
use glbcore::character::Part;
use glbcore::geometry::{Fate, Plane, Surface, WELD_DISTANCE};
use rustc_hash::FxHashMap;

/// A point this near the plane, as a share of the model's size, counts as on it. It is twice the distance that
/// glb-weld merges, so the cut leaves no slivers for it.
const ON_PLANE: f32 = 2.0 * WELD_DISTANCE;

/// A side of a remaining triangle that lies in the plane.
pub struct RimEdge {
    /// In the triangle's direction, as it is seen.
    pub points: [u32; 2],
    pub part: usize,
    pub vertices: [u32; 2],
    pub triangle: [u32; 3],
}

pub struct Clipper {
    /// In the world, with the new ones at the end.
    pub points: Vec<Vec3>,
    pub rim: Vec<RimEdge>,
    heights: Vec<f32>,
    crossings: FxHashMap<[u32; 2], u32>,
}

impl Clipper {
    pub fn new(world: &Surface, plane: Option<Plane>) -> Self {
        let near = ON_PLANE * world.bounds().longest_side();
        let height = |point: &Vec3| plane.map_or(1.0, |plane| point.dot(plane.up) - plane.offset);
        let heights = world.positions.iter().map(height).map(|it| if it.abs() > near { it } else { 0.0 }).collect();
        Self { points: world.positions.clone(), rim: Vec::new(), heights, crossings: FxHashMap::default() }
    }

    /// `points` holds the point of each of the part's vertices, and `fates` the fate of each of its triangles.
    /// False when the part stays as it was.
    pub fn clip(&mut self, index: usize, part: &mut Part, mirrored: bool, points: &[u32], fates: &[Fate]) -> bool {
        let (mut made, mut changed) = (FxHashMap::default(), false);
        for (triangle, &fate) in std::mem::take(&mut part.data.triangles).into_iter().zip(fates) {
            let corners = triangle.map(|vertex| (vertex, points[vertex as usize]));
            let heights = corners.map(|corner| self.heights[corner.1 as usize]);
            if fate == Fate::Keep || (fate == Fate::Clip && heights.iter().all(|&height| height > 0.0)) {
                part.data.triangles.push(triangle);
                continue;
            }
            if fate == Fate::Remove || heights.iter().all(|&height| height <= 0.0) {
                changed = true;
                continue;
            }
            let mut polygon = Vec::with_capacity(4);
            for (from, to) in [(0, 1), (1, 2), (2, 0)] {
                polygon.extend((heights[from] >= 0.0).then_some(corners[from]));
                let (upper, lower) = if heights[from] > heights[to] { (from, to) } else { (to, from) };
                if heights[upper] > 0.0 && heights[lower] < 0.0 {
                    let share = heights[upper] / (heights[upper] - heights[lower]);
                    let blend = [(triangle[upper], 1.0 - share), (triangle[lower], share)];
                    let vertex = *made.entry(blend.map(|it| it.0)).or_insert_with(|| part.data.push_blend(&blend));
                    polygon.push((vertex, self.crossing([corners[upper].1, corners[lower].1], share)));
                    changed = true;
                }
            }
            for fan in (2..polygon.len()).map(|last| [polygon[0], polygon[last - 1], polygon[last]]) {
                let triangle = fan.map(|corner| corner.0);
                part.data.triangles.push(triangle);
                for side in
                    [[0, 1], [1, 2], [2, 0]].map(|[a, b]| if mirrored { [fan[b], fan[a]] } else { [fan[a], fan[b]] })
                {
                    let (vertices, points) = (side.map(|end| end.0), side.map(|end| end.1));
                    if points[0] != points[1] && points.iter().all(|&point| self.heights[point as usize] == 0.0) {
                        self.rim.push(RimEdge { points, part: index, vertices, triangle });
                    }
                }
            }
        }
        changed
    }

    fn crossing(&mut self, ends: [u32; 2], share: f32) -> u32 {
        *self.crossings.entry(ends).or_insert_with(|| {
            self.points.push(self.points[ends[0] as usize].lerp(self.points[ends[1] as usize], share));
            self.heights.push(0.0);
            self.points.len() as u32 - 1
        })
    }
}
