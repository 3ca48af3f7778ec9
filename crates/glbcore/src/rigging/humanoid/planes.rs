//! The upright planes that could run between a figure's legs.

use crate::geometry::Solid;
use crate::rigging::symmetry::{Mirror, Symmetry};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// A figure this close to an axis, in degrees, was meant to face along it.
const SNAP: f32 = 4.0;
/// Planes this close, in degrees, lead to the same fit.
const ALIKE: f32 = 12.0;
/// The share of the height that holds the feet and little else.
const FEET: f32 = 0.1;

/// At most three, likeliest first, each with its log-odds.
pub fn likely(solid: &Solid, yaw: Option<f32>) -> Vec<(Mirror, f32)> {
    let symmetry = Symmetry::of(solid);
    let (stance_yaw, between_feet) = stance(solid);
    if let Some(yaw) = yaw {
        return vec![(symmetry.at(yaw), 0.0), (symmetry.near(yaw, between_feet), -3.0)];
    }
    let height = |share: f32| solid.bounds.min.y + share * solid.bounds.size().y;
    let with_odds = |mirror: Mirror| {
        // Many figures are nearly the same in front as behind, but legs and shoulders lie side by side.
        let (across, ahead) = (mirror.normal(), mirror.normal().cross(Vec3::Y));
        let breadth = |low: f32, high: f32| {
            let [across, ahead] = [across, ahead].map(|axis| symmetry.spread(axis, height(low)..height(high)));
            (across - ahead) / (across + ahead).max(f32::MIN_POSITIVE)
        };
        let axis = (mirror.yaw / 90.0).round() * 90.0;
        let snapped = symmetry.near(axis, mirror.normal() * mirror.offset + ahead * between_feet.dot(ahead));
        let odds = 16.0 * mirror.agreement + 2.5 * breadth(0.03, 0.22) + 1.5 * breadth(0.3, 0.75);
        (if (mirror.yaw - axis).abs() <= SNAP { snapped } else { mirror }, odds)
    };
    let mut planes: Vec<(Mirror, f32)> = symmetry.mirrors().into_iter().map(with_odds).collect();
    planes.sort_by(|a, b| b.1.total_cmp(&a.1));
    planes.truncate(2);
    // A large shield can outweigh a slight body, but it does not stand on the floor.
    let by_feet = with_odds(symmetry.near(stance_yaw, between_feet));
    let is_new = |mirror: &Mirror| {
        mirror.normal().dot(by_feet.0.normal()).abs() < ALIKE.to_radians().cos()
            || (between_feet.dot(mirror.normal()) - mirror.offset).abs() > 0.05 * solid.bounds.size().y
    };
    if planes.iter().all(|plane| is_new(&plane.0)) {
        planes.push(by_feet);
    }
    planes.sort_by(|a, b| b.1.total_cmp(&a.1));
    planes
}

/// The turn that lays the line between the feet along X, and the point between them.
fn stance(solid: &Solid) -> (f32, Vec3) {
    let top = solid.bounds.min.y + FEET * solid.bounds.size().y;
    let low: Vec<(Vec2, f32)> = solid.balls().filter(|it| it.0.y < top).map(|it| (it.0.xz(), it.1)).collect();
    let centroid = |wanted: &dyn Fn(Vec2) -> bool| {
        let sum: Vec3 = low.iter().filter(|it| wanted(it.0)).map(|it| it.0.extend(1.0) * it.1).sum();
        sum.xy() / sum.z.max(f32::MIN_POSITIVE)
    };
    let middle = centroid(&|_| true);
    // Squaring as complex numbers makes opposite directions add up.
    let doubled: Vec2 = low.iter().map(|&(place, weight)| (place - middle).rotate(place - middle) * weight).sum();
    let axis = Vec2::from_angle(doubled.to_angle() / 2.0);
    let feet = [1.0, -1.0].map(|side| centroid(&|place| (place - middle).dot(axis) * side >= 0.0));
    let between = feet[0].midpoint(feet[1]);
    ((feet[0] - feet[1]).to_angle().to_degrees(), Vec3::new(between.x, top, between.y))
}
