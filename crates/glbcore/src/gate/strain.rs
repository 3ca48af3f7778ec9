//! What a pose does to the area of the surface.

use crate::geometry::Surface;
use glam::Vec3;

/// Skin over a bent joint stretches up to about this factor in area. Beyond it, a sheet is being pulled out.
pub const FAN_STRETCH: f32 = 2.0;

/// Each triangle's area at rest and in the pose.
fn areas<'a>(rest: &'a Surface, posed: &'a [Vec3]) -> impl Iterator<Item = (f32, f32)> + 'a {
    rest.triangles.iter().enumerate().map(|(index, triangle)| {
        let [a, b, c] = triangle.map(|vertex| posed[vertex as usize]);
        (rest.area_normal(index).length(), (b - a).cross(c - a).length() / 2.0)
    })
}

/// Each triangle's posed area over its resting area.
pub fn area_ratios(rest: &Surface, posed: &[Vec3]) -> Vec<f32> {
    areas(rest, posed).map(|(before, after)| if before > 0.0 { after / before } else { 1.0 }).collect()
}

/// The area that triangles gain beyond `FAN_STRETCH` times their own, as a percentage of the whole surface.
pub fn fan(rest: &Surface, posed: &[Vec3]) -> f32 {
    let (gained, total) = areas(rest, posed).fold((0.0, 0.0), |(gained, total), (before, after)| {
        (gained + f64::from((after - FAN_STRETCH * before).max(0.0)), total + f64::from(before))
    });
    (100.0 * gained / total.max(f64::MIN_POSITIVE)) as f32
}
