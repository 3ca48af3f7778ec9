//! What a pose does to the area of the surface.

use crate::geometry::Surface;
use glam::Vec3;

/// Skin over a bent joint stretches up to about this factor in area. Beyond it, a sheet is being pulled out.
pub const FAN_STRETCH: f32 = 2.0;

#[inline]
fn doubled_area(positions: &[Vec3], &[a, b, c]: &[u32; 3]) -> f32 {
    let first = positions[a as usize];
    (positions[b as usize] - first).cross(positions[c as usize] - first).length()
}

/// Each triangle's posed area over its resting area.
pub fn area_ratios(rest: &Surface, posed: &[Vec3]) -> Vec<f32> {
    let ratio = |triangle| doubled_area(posed, triangle) / doubled_area(&rest.positions, triangle);
    rest.triangles.iter().map(|triangle| Some(ratio(triangle)).filter(|it| it.is_finite()).unwrap_or(1.0)).collect()
}

/// The area that triangles gain beyond `FAN_STRETCH` times their own, as a percentage of the whole surface.
pub fn fan(rest: &Surface, posed: &[Vec3]) -> f32 {
    let (mut gained, mut total) = (0.0, 0.0);
    for triangle in &rest.triangles {
        let before = doubled_area(&rest.positions, triangle);
        gained += f64::from((doubled_area(posed, triangle) - FAN_STRETCH * before).max(0.0));
        total += f64::from(before);
    }
    (100.0 * gained / total.max(f64::MIN_POSITIVE)) as f32
}
