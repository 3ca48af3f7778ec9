//! Rays and nearest points on a surface.

use super::{Bounds, Surface, closest_on_segment};
use glam::{UVec3, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::{PointQuery, PointQueryWithLocation, Ray};
use parry3d::shape::Triangle;

/// A place on a surface.
#[derive(Debug, Clone, Copy)]
pub struct Hit {
    pub triangle: usize,
    pub barycentric: Vec3,
    pub point: Vec3,
    pub distance: f32,
}

pub struct SurfaceTree<'a> {
    pub surface: &'a Surface,
    tree: Bvh,
    /// The triangles, in runs of `run` for each leaf.
    order: Vec<u32>,
    run: usize,
}

impl<'a> SurfaceTree<'a> {
    pub fn new(surface: &'a Surface) -> Self {
        Self::in_runs(surface, (0..surface.triangles.len() as u32).collect(), 1)
    }

    /// The same answers. Of a large surface it is far quicker to build and smaller, and slower to ask.
    pub fn for_few_queries(surface: &'a Surface) -> Self {
        const MOST_LEAVES: usize = 65_536;
        let run = surface.triangles.len() / MOST_LEAVES + 1;
        if run == 1 {
            return Self::new(surface);
        }
        let bounds = surface.bounds();
        // Along Morton's curve, a run of triangles lies close together.
        let key = |triangle: usize| {
            let cell = ((surface.corners(triangle)[0] - bounds.min) / bounds.longest_side() * 1023.0).as_uvec3();
            (0..10u32).fold(0, |key: u32, bit| key | (cell >> bit & 1).dot(UVec3::new(1, 2, 4)) << (3 * bit))
        };
        let mut keyed: Vec<(u32, u32)> = (0..surface.triangles.len()).map(|it| (key(it), it as u32)).collect();
        keyed.sort_unstable();
        Self::in_runs(surface, keyed.into_iter().map(|it| it.1).collect(), run)
    }

    fn in_runs(surface: &'a Surface, order: Vec<u32>, run: usize) -> Self {
        let leaf = |triangles: &[u32]| {
            let Bounds { min, max } = Bounds::of(triangles.iter().flat_map(|&it| surface.corners(it as usize)));
            Aabb::new(min, max)
        };
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, order.chunks(run).map(leaf).enumerate());
        Self { surface, tree, order, run }
    }

    /// The nearest of the hits on a leaf's triangles.
    fn nearest(&self, leaf: u32, hit: impl Fn(usize) -> Option<Hit>) -> Option<Hit> {
        let triangles = self.order[leaf as usize * self.run..].iter().take(self.run);
        triangles.filter_map(|&triangle| hit(triangle as usize)).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The first triangle met within `reach`, from either side. `direction` has unit length.
    pub fn cast(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
        let ray = Ray::new(origin, direction);
        let meet = |triangle: usize| {
            let [a, b, c] = self.surface.corners(triangle);
            let (met, barycentric) = parry3d::query::details::local_ray_intersection_with_triangle(a, b, c, &ray)?;
            Some(Hit { triangle, barycentric, point: ray.point_at(met.time_of_impact), distance: met.time_of_impact })
        };
        let (leaf, _) = self.tree.cast_ray(&ray, reach, |leaf, _| Some(self.nearest(leaf, meet)?.distance))?;
        self.nearest(leaf, meet)
    }

    /// The nearest point within `reach`.
    pub fn closest(&self, point: Vec3, reach: f32) -> Option<Hit> {
        let project = |triangle: usize| Some(Self::project(self.surface, triangle, point));
        let (leaf, _) = self.tree.find_best(
            reach,
            |node, _| node.aabb().distance_to_local_point(point, true),
            |leaf, _| Some(self.nearest(leaf, project)?.distance),
        )?;
        self.nearest(leaf, project)
    }

    /// The nearest point of one triangle.
    pub fn project(surface: &Surface, triangle: usize, point: Vec3) -> Hit {
        let [a, b, c] = surface.corners(triangle);
        let location = Triangle::new(a, b, c).project_local_point_and_get_location(point, false).1;
        let barycentric = location.barycentric_coordinates().map(Vec3::from).filter(|it| it.is_finite());
        // A triangle without area has no inside to project on.
        let barycentric = barycentric.unwrap_or_else(|| {
            let share = closest_on_segment(point, a, b).1;
            Vec3::new(1.0 - share, share, 0.0)
        });
        let nearest = a * barycentric.x + b * barycentric.y + c * barycentric.z;
        Hit { triangle, barycentric, point: nearest, distance: nearest.distance(point) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaves_of_several_triangles_give_the_same_answers() {
        let point = |n: u32| Vec3::new(1.3, 2.9, 5.1).map(|rate| (rate * n as f32).sin());
        let surface = Surface {
            positions: (0..300).map(|n| point(n / 3) + 0.2 * point(n)).collect(),
            triangles: (0..100).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect(),
        };
        let trees = [SurfaceTree::new(&surface), SurfaceTree::in_runs(&surface, (0..100).rev().collect(), 7)];
        for from in (400..450).map(|n| 2.0 * point(n)) {
            let aim = (surface.corners(9).into_iter().sum::<Vec3>() / 3.0 - from).normalize();
            let ask = |tree: &SurfaceTree| {
                [tree.closest(from, 9.0), tree.cast(from, aim, 9.0)].map(|it| it.unwrap().distance)
            };
            assert_eq!(ask(&trees[0]), ask(&trees[1]));
        }
    }
}
