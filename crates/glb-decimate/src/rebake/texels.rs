//! Which place on which triangle each texel of an atlas shows.

use glam::{Vec2, Vec3};
use std::collections::VecDeque;

/// Filtering reads texels this far outside a triangle, so they get colours of their own.
const REACH: f32 = 1.0;

#[derive(Clone, Copy)]
pub struct Texel {
    pub triangle: u32,
    pub shares: Vec3,
    /// In texels; zero or less inside the triangle.
    outside: f32,
}

/// Row by row. None between the charts.
pub fn rasterize(uvs: &[[Vec2; 3]], side: u32) -> Vec<Option<Texel>> {
    let mut texels: Vec<Option<Texel>> = vec![None; side as usize * side as usize];
    for (corners, triangle) in uvs.iter().zip(0..) {
        let [a, b, c] = corners.map(|uv| uv * side as f32);
        let (low, high) = ((a.min(b).min(c) - REACH).as_uvec2(), (a.max(b).max(c) + REACH).as_uvec2());
        let (twice_area, sides) = ((b - a).perp_dot(c - a), [(b, c), (c, a), (a, b)]);
        let heights = Vec3::from(sides.map(|(from, to)| twice_area.abs() / from.distance(to)));
        for (x, y) in (low.y..=high.y.min(side - 1)).flat_map(|y| (low.x..=high.x.min(side - 1)).map(move |x| (x, y))) {
            let center = Vec2::new(x as f32, y as f32) + 0.5;
            let shares = Vec3::from(sides.map(|(from, to)| (to - from).perp_dot(center - from))) / twice_area;
            let (outside, slot) = (-(shares * heights).min_element(), &mut texels[(y * side + x) as usize]);
            if shares.is_finite() && outside < slot.map_or(REACH, |earlier| earlier.outside) {
                let shares = shares.max(Vec3::ZERO);
                *slot = Some(Texel { triangle, shares: shares / shares.element_sum(), outside });
            }
        }
    }
    texels
}

/// Gives every empty texel the value of the nearest one that has any, where mipmaps will look for it.
pub fn spread<T: Copy>(values: &mut [Option<T>], side: usize) {
    let mut waiting: VecDeque<usize> = (0..values.len()).filter(|&index| values[index].is_some()).collect();
    while let Some(index) = waiting.pop_front() {
        let (x, y) = (index % side, index / side);
        for (x, y) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
            if x < side && y < side && values[y * side + x].is_none() {
                values[y * side + x] = values[index];
                waiting.push_back(y * side + x);
            }
        }
    }
}
