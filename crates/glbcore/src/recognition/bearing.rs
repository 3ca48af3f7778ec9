//! Which way a figure stands and faces. The network gives the directions roughly, and the soles, the mirror plane
//! and the axes of the file make them exact.

use super::network::{Answer, look, pooled};
use super::view::View;
use super::{ColouredSurface, Kind};
use crate::character::Body;
use crate::geometry::{Mirror, Surface};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

/// Degrees round the supposed up. A view also shows its far side, so these cover the circle.
const VIEWS: [f32; 4] = [0.0, 135.0, 270.0, 45.0];
/// Degrees. A figure that leans less than this from an axis stands along it, unless its soles say otherwise.
const LEAN: f32 = 25.0;
/// A glance with this clarity needs no other, and another must have this many times the clarity to overrule it.
const PLAIN: f32 = 20.0;
const FAR_PLAINER: f32 = 3.0;
/// A shorter forward direction than this gets a closer look at the face.
const PLAIN_FRONT: f32 = 10.0;
/// Degrees. Soles that slope less than this are level, as far as a generator makes them so.
const LEVEL: f32 = 5.0;
/// Degrees. A figure this near to an axis was meant to face along it. A symmetric one shows its facing more exactly.
const SNAP: f32 = 10.0;
const SYMMETRIC_SNAP: f32 = 2.0;
/// With this share of its surface mirrored, a figure's plane is that of its body. It may be this far from what is seen.
const SYMMETRIC: f32 = 0.5;
const PLANE_REACH: f32 = 25.0;

#[derive(Debug, Clone, Copy)]
pub struct Bearing {
    /// The turn that stands the figure up along +Y.
    pub tilt: Quat,
    /// The turn about +Y after that, in degrees, that makes it face +Z.
    pub yaw: f32,
}

/// The mean of what some views give, in the surface's space.
struct Glance {
    up: Vec3,
    forward: Vec3,
    kinds: [f32; Kind::ALL.len()],
}

impl Bearing {
    /// Of a figure that stands and faces +Z.
    pub const NONE: Self = Self { tilt: Quat::IDENTITY, yaw: 0.0 };

    /// Of a surface with some area. What is given is kept.
    pub fn find(model: &ColouredSurface, up: Option<Vec3>, yaw: Option<f32>) -> Self {
        if let (Some(up), Some(yaw)) = (up, yaw) {
            return Self { tilt: standing(up), yaw };
        }
        let first = Glance::round(model, up.unwrap_or(Vec3::Y), &VIEWS);
        let glance = if up.is_some() { first } else { first.or_another_way_up(model) };
        let up = up.unwrap_or_else(|| exact_up(&model.surface, glance.up.normalize_or(Vec3::Y)));
        let tilt = standing(up);
        if let Some(yaw) = yaw {
            return Self { tilt, yaw };
        }
        let is_humanoid = glance.kinds[Kind::Character(Body::Humanoid).index()] > 0.5;
        let closer = if is_humanoid && glance.forward.length() < PLAIN_FRONT { face(model, up) } else { Vec3::ZERO };
        Self::facing(&model.surface, tilt, glance.forward + closer)
    }

    /// With these directions for up and forward.
    pub fn along(up: Vec3, forward: Vec3) -> Self {
        Self { tilt: standing(up), yaw: Vec3::Y.cross(standing(up) * forward).xz().to_angle().to_degrees() }
    }

    pub fn up(&self) -> Vec3 {
        self.tilt.inverse() * Vec3::Y
    }

    /// Of a figure that faces about this way, in the surface's space.
    pub fn facing(surface: &Surface, tilt: Quat, forward: Vec3) -> Self {
        let left = Vec3::Y.cross(tilt * forward).normalize_or(Vec3::X);
        let mirror = Mirror::near(&surface.transformed(glam::Mat4::from_quat(tilt)), left, true);
        let is_symmetric = mirror.agreement > SYMMETRIC && mirror.normal.angle_between(left) < PLANE_REACH.to_radians();
        let (left, snap) = if is_symmetric { (mirror.normal, SYMMETRIC_SNAP) } else { (left, SNAP) };
        let yaw = left.xz().to_angle().to_degrees();
        let axis = (yaw / 90.0).round() * 90.0;
        let yaw = if (yaw - axis).abs() < snap { axis } else { yaw };
        Self { tilt, yaw: 180.0 - (180.0 - yaw).rem_euclid(360.0) }
    }

    /// To the figure's own axes.
    pub fn turn(&self) -> Quat {
        Quat::from_rotation_y(self.yaw.to_radians()) * self.tilt
    }
}

impl Glance {
    fn round(model: &ColouredSurface, up: Vec3, views: &[f32]) -> Self {
        let render = |degrees: &f32| View::render(model, Quat::from_rotation_y(degrees.to_radians()) * standing(up));
        let answers = look(views, render, None);
        let mean = |of: fn(&Answer) -> Vec3| answers.iter().map(of).sum::<Vec3>() / views.len() as f32;
        Self { up: mean(|it| it.up), forward: mean(|it| it.forward), kinds: pooled(answers.iter().map(|it| it.kinds)) }
    }

    /// The network expects figures to stand, and can miss one that lies. So a model that is not plain to it is tried
    /// along every axis, and stood up only where it is far plainer.
    fn or_another_way_up(self, model: &ColouredSurface) -> Self {
        let seen = near_axis(self.up);
        let own = if seen == Vec3::Y { self.clarity() } else { 0.0 };
        if own > PLAIN {
            return self;
        }
        let mut best = (FAR_PLAINER * own.max(1.0), None);
        let axes = [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X, Vec3::NEG_Y].into_iter().filter(|&axis| axis != seen);
        for up in Some(seen).filter(|&seen| seen != Vec3::Y).into_iter().chain(axes) {
            let other = Self::round(model, up, &VIEWS[..2]);
            // A creature that is stood on its tail is still a creature, so only its own up can stand one up.
            let is_humanoid = other.kinds[Kind::Character(Body::Humanoid).index()] > 0.5;
            if (is_humanoid || up == seen) && other.up.angle_between(up) < LEAN.to_radians() && other.clarity() > best.0
            {
                best = (other.clarity(), Some(other.up.normalize()));
            }
            if best.1.is_some() && best.0 > 2.0 * PLAIN {
                break;
            }
        }
        best.1.map_or(Self { up: if seen == Vec3::Y { self.up } else { Vec3::Y }, ..self }, |up| {
            Self::round(model, near_axis(up), &VIEWS)
        })
    }

    /// How plainly it is one kind of character, with an up and a front.
    fn clarity(&self) -> f32 {
        let bodies = Kind::ALL.into_iter().zip(self.kinds).filter(|it| it.0.body().is_some());
        bodies.map(|it| it.1).fold(0.0, f32::max) * (self.up.length() * self.forward.length()).sqrt()
    }
}

/// The way that the upper half of a figure faces. That fills the views with the face, which a gown leaves as the only
/// sign of the front.
fn face(model: &ColouredSurface, up: Vec3) -> Vec3 {
    let heights: Vec<f32> = (0..model.colours.len()).map(|it| model.surface.corners(it)[0].dot(up)).collect();
    let middle =
        heights.iter().copied().fold(f32::MAX, f32::min).midpoint(heights.iter().copied().fold(f32::MIN, f32::max));
    let mut bust = model.clone();
    bust.retain(|triangle| heights[triangle] >= middle);
    if bust.surface.area().is_normal() { Glance::round(&bust, up, &VIEWS).forward } else { Vec3::ZERO }
}

/// The shortest turn from a unit direction to +Y.
fn standing(up: Vec3) -> Quat {
    Quat::from_rotation_arc(up, Vec3::Y)
}

fn near_axis(direction: Vec3) -> Vec3 {
    let direction = direction.normalize_or(Vec3::Y);
    let mut axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, 0.0 - axis]);
    axes.find(|axis| axis.angle_between(direction) < LEAN.to_radians()).unwrap_or(direction)
}

/// Across the floor that the figure rests on, if that slopes and the figure is seen to lean with it.
fn exact_up(surface: &Surface, seen: Vec3) -> Vec3 {
    let axis = near_axis(seen);
    // A floor that slopes enough is then always farther from what is seen.
    if axis.angle_between(seen) < LEVEL.to_radians() / 2.0 {
        return axis;
    }
    let floor = standing(axis).inverse() * floor_normal(&surface.transformed(glam::Mat4::from_quat(standing(axis))));
    let is_tilted =
        floor.angle_between(axis) > LEVEL.to_radians() && floor.angle_between(seen) < axis.angle_between(seen);
    if is_tilted { floor } else { axis }
}

/// Of the face of the convex hull that lies under the middle of the feet.
fn floor_normal(surface: &Surface) -> Vec3 {
    /// Of the height: the feet are lower than this, even when the floor slopes.
    const FEET: f32 = 0.15;
    const STEEPEST: f32 = 0.5;
    let bounds = surface.bounds();
    let is_low = |point: &Vec3| point.y < bounds.min.y + FEET * bounds.size().y;
    let feet: Vec<Vec3> = surface.scatter(2000).into_iter().map(|it| it.1).filter(is_low).collect();
    let middle = feet.iter().sum::<Vec3>() / feet.len().max(1) as f32;
    let corners: Vec<Vec3> = (0..surface.triangles.len()).flat_map(|it| surface.corners(it)).filter(is_low).collect();
    let corners: Vec<Vec3> = corners.iter().step_by(corners.len() / 3000 + 1).map(|&it| it - middle).collect();
    // How high a plane of some slope can be under the middle. That is concave in the slope.
    let height = |slope: Vec2| corners.iter().map(|it| it.y - slope.dot(it.xz())).fold(f32::MAX, f32::min);
    let summit = |height: &dyn Fn(f32) -> f32| {
        let halved = |(middle, reach): (f32, f32), _| {
            let rises = height(middle + reach / 50.0) > height(middle - reach / 50.0);
            (middle + if rises { reach / 2.0 } else { -reach / 2.0 }, reach / 2.0)
        };
        (0..10).fold((0.0, STEEPEST), halved).0
    };
    let best_z = |x: f32| summit(&|z| height(Vec2::new(x, z)));
    let x = summit(&|x| height(Vec2::new(x, best_z(x))));
    Vec3::new(-x, 1.0, -best_z(x)).normalize()
}
