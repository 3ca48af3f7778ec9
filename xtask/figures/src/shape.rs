//! Solids as signed-distance functions, negative inside. A distance may fall short of the true one, never exceed it by much.

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use glbcore::geometry::closest_on_segment;
use std::sync::Arc;

#[derive(Clone)]
pub struct Shape {
    distance: Arc<dyn Fn(Vec3) -> f32 + Send + Sync>,
    /// A ball that holds the shape.
    pub(crate) center: Vec3,
    pub(crate) reach: f32,
}

/// To the rectangle with these half sides about the origin.
fn to_rectangle(point: Vec2, half: Vec2) -> f32 {
    let beyond = point.abs() - half;
    beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0)
}

impl Shape {
    fn new(center: Vec3, reach: f32, distance: impl Fn(Vec3) -> f32 + Send + Sync + 'static) -> Self {
        Self { distance: Arc::new(distance), center, reach }
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        (self.distance)(point)
    }

    pub fn ball(center: Vec3, radius: f32) -> Self {
        Self::new(center, radius, move |point| point.distance(center) - radius)
    }

    pub fn ellipsoid(center: Vec3, radii: Vec3) -> Self {
        // The implicit function over its gradient.
        Self::new(center, radii.max_element(), move |point| {
            let unit = (point - center) / radii;
            let slope = (unit / radii).length();
            if slope > 0.0 { (unit.length() - 1.0) * unit.length() / slope } else { -radii.min_element() }
        })
    }

    /// A tapering rod with round ends.
    pub fn limb(from: Vec3, from_radius: f32, to: Vec3, to_radius: f32) -> Self {
        let reach = from.distance(to) / 2.0 + from_radius.max(to_radius);
        Self::new(from.midpoint(to), reach, move |point| {
            let (nearest, share) = closest_on_segment(point, from, to);
            point.distance(nearest) - from_radius - (to_radius - from_radius) * share
        })
    }

    /// A tapering rod that curves from the first point, towards the second, to the third.
    pub fn horn([from, towards, to]: [Vec3; 3], from_radius: f32, to_radius: f32) -> Self {
        const PIECES: u8 = 8;
        let station = |piece: u8| {
            let share = f32::from(piece) / f32::from(PIECES);
            (
                from.lerp(towards, share).lerp(towards.lerp(to, share), share),
                from_radius + (to_radius - from_radius) * share,
            )
        };
        let piece = |piece: u8| {
            let ((from, from_radius), (to, to_radius)) = (station(piece), station(piece + 1));
            Self::limb(from, from_radius, to, to_radius)
        };
        let pieces: Vec<Self> = (0..PIECES).map(piece).collect();
        let center = station(PIECES / 2).0;
        let reach = pieces.iter().map(|it| it.center.distance(center) + it.reach).fold(0.0, f32::max);
        Self::new(center, reach, move |point| pieces.iter().map(|it| it.distance(point)).fold(f32::MAX, f32::min))
    }

    /// A cut cone with flat ends and edges rounded by `bevel`.
    pub fn drum(from: Vec3, from_radius: f32, to: Vec3, to_radius: f32, bevel: f32) -> Self {
        let (center, axis, half) = (from.midpoint(to), (to - from).normalize(), from.distance(to) / 2.0);
        Self::new(center, half.hypot(from_radius.max(to_radius)), move |point| {
            let along = (point - center).dot(axis);
            let radius = from_radius + (to_radius - from_radius) * (0.5 + along / half / 2.0).clamp(0.0, 1.0);
            let out = (point - center - axis * along).length();
            to_rectangle(vec2(out, along), vec2(radius, half) - bevel) - bevel
        })
    }

    pub fn block(center: Vec3, half: Vec3, bevel: f32) -> Self {
        Self::new(center, half.length(), move |point| {
            let beyond = (point - center).abs() - half + bevel;
            beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0) - bevel
        })
    }

    pub fn ring(center: Vec3, axis: Vec3, radius: f32, thickness: f32) -> Self {
        let axis = axis.normalize();
        Self::new(center, radius + thickness, move |point| {
            let along = (point - center).dot(axis);
            vec2((point - center - axis * along).length() - radius, along).length() - thickness
        })
    }

    /// A triangle that reaches `thickness` to each side.
    pub fn sheet(corners: [Vec3; 3], thickness: f32) -> Self {
        let [a, b, c] = corners;
        let (center, normal, sides) = ((a + b + c) / 3.0, (b - a).cross(c - a).normalize(), [(a, b), (b, c), (c, a)]);
        let reach = corners.iter().map(|corner| corner.distance(center)).fold(0.0, f32::max) + thickness;
        Self::new(center, reach, move |point| {
            if sides.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0) {
                return (point - a).dot(normal).abs() - thickness;
            }
            let to_sides = sides.map(|(from, to)| point.distance(closest_on_segment(point, from, to).0));
            Vec3::from(to_sides).min_element() - thickness
        })
    }

    /// An ellipse seen from the front, `depth` deep to each side: for painting a face.
    pub fn oval(center: Vec3, radii: Vec2, depth: f32) -> Self {
        let section = Self::ellipsoid(center, radii.extend(radii.min_element()));
        Self::new(center, radii.max_element().hypot(depth), move |point| {
            section.distance(point.with_z(center.z)).max((point.z - center.z).abs() - depth)
        })
    }

    /// Turned about its own centre.
    pub fn turned(self, turn: Quat) -> Self {
        let back = turn.inverse();
        Self::new(self.center, self.reach, move |point| self.distance(self.center + back * (point - self.center)))
    }

    /// Shrunk about its own centre by factors of at most one.
    pub fn squashed(self, factors: Vec3) -> Self {
        Self::new(self.center, self.reach, move |point| {
            self.distance(self.center + (point - self.center) / factors) * factors.min_element()
        })
    }

    /// On the other side of x = 0.
    pub fn mirrored(self) -> Self {
        let flip = vec3(-1.0, 1.0, 1.0);
        Self::new(self.center * flip, self.reach, move |point| self.distance(point * flip))
    }

    pub fn within(self, other: Self) -> Self {
        Self::new(self.center, self.reach, move |point| self.distance(point).max(other.distance(point)))
    }

    pub fn without(self, other: Self) -> Self {
        Self::new(self.center, self.reach, move |point| self.distance(point).max(-other.distance(point)))
    }

    /// Cut flat at this height, as a sole is.
    pub fn above(self, height: f32) -> Self {
        Self::new(self.center, self.reach, move |point| self.distance(point).max(height - point.y))
    }
}
