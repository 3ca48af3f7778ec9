//! Rays and nearest points on a surface.

use super::{Surface, closest_on_segment};
use glam::Vec3;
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
}

impl<'a> SurfaceTree<'a> {
    pub fn new(surface: &'a Surface) -> Self {
        let leaf = |triangle: usize| {
            let [a, b, c] = surface.corners(triangle);
            (triangle, Aabb::new(a.min(b).min(c), a.max(b).max(c)))
        };
        Self { surface, tree: Bvh::from_iter(BvhBuildStrategy::Binned, (0..surface.triangles.len()).map(leaf)) }
    }

    /// The first triangle met within `reach`, from either side. `direction` has unit length.
    pub fn cast(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
        let ray = Ray::new(origin, direction);
        let meet = |triangle: u32| {
            let [a, b, c] = self.surface.corners(triangle as usize);
            parry3d::query::details::local_ray_intersection_with_triangle(a, b, c, &ray)
        };
        let (triangle, distance) =
            self.tree.cast_ray(&ray, reach, |triangle, _| Some(meet(triangle)?.0.time_of_impact))?;
        Some(Hit {
            triangle: triangle as usize,
            barycentric: meet(triangle)?.1,
            point: ray.point_at(distance),
            distance,
        })
    }

    /// The nearest point within `reach`.
    pub fn closest(&self, point: Vec3, reach: f32) -> Option<Hit> {
        let (triangle, _) = self.tree.find_best(
            reach,
            |node, _| node.aabb().distance_to_local_point(point, true),
            |triangle, _| Some(Self::project(self.surface, triangle as usize, point).distance),
        )?;
        Some(Self::project(self.surface, triangle as usize, point))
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
