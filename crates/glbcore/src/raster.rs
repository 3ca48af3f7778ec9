//! The one triangle rasteriser. Corners are in pixels, and a pixel is sampled at its centre.
//!
//! The recogniser's network was trained on these pixels, so a change to the arithmetic needs a new training run.

use glam::{UVec2, Vec2, Vec3, Vec3A};

/// Twice the signed area that `point` makes with the edge opposite each corner. Two triangles that share an edge get
/// the same value with opposite signs, so no pixel falls between them.
#[inline]
pub fn edge_values([a, b, c]: [Vec2; 3], point: Vec2) -> Vec3A {
    (Vec3A::new(a.x, b.x, c.x) - point.x).cross(Vec3A::new(a.y, b.y, c.y) - point.y)
}

/// Calls `visit` with each pixel of the image that lies in the triangle, and its barycentric coordinates.
#[inline]
pub fn fill(corners: [Vec2; 3], image: UVec2, mut visit: impl FnMut(UVec2, Vec3)) {
    scan(corners, image, 0.0, |pixel, barycentric| {
        if barycentric.cmpge(Vec3A::ZERO).all() {
            visit(pixel, barycentric.into());
        }
    });
}

/// The same with a margin of pixels, for baking. `visit` gets coordinates clamped to the triangle, and the pixel's
/// distance outside it, which is zero or less inside.
pub fn fill_with_margin(corners: [Vec2; 3], image: UVec2, margin: f32, mut visit: impl FnMut(UVec2, Vec3, f32)) {
    let [a, b, c] = corners;
    let heights = (b - a).perp_dot(c - a).abs() / Vec3::new(b.distance(c), c.distance(a), a.distance(b));
    scan(corners, image, margin, |pixel, barycentric| {
        let barycentric = Vec3::from(barycentric);
        let (outside, clamped) = (-(barycentric * heights).min_element(), barycentric.max(Vec3::ZERO));
        if outside < margin {
            visit(pixel, clamped / clamped.element_sum(), outside);
        }
    });
}

/// Every pixel in the triangle's box. A triangle without area has none.
#[inline]
fn scan(corners: [Vec2; 3], image: UVec2, margin: f32, mut visit: impl FnMut(UVec2, Vec3A)) {
    let [a, b, c] = corners;
    let low = (a.min(b).min(c) + (0.5 - margin)).as_uvec2();
    let high = (a.max(b).max(c) + (0.5 + margin)).as_uvec2().min(image);
    let area = (b - a).perp_dot(c - a);
    if low.x >= high.x || !area.is_normal() {
        return;
    }
    for y in low.y..high.y {
        for x in low.x..high.x {
            let pixel = UVec2::new(x, y);
            visit(pixel, edge_values(corners, pixel.as_vec2() + 0.5) / area);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_triangles_of_either_winding_cover_their_square() {
        let [a, b, c, d] = [(1.2, 1.2), (6.9, 1.2), (6.9, 6.9), (1.2, 6.9)].map(Vec2::from);
        let mut covered = std::collections::HashSet::new();
        for triangle in [[a, b, c], [a, d, c]] {
            fill(triangle, UVec2::new(5, 9), |pixel, _| _ = covered.insert(pixel));
        }
        assert_eq!(covered.len(), 4 * 6);
    }
}
