//! Finds the nearest triangle at each sample of a picture, then shades and averages the samples.

use crate::camera::Camera;
use crate::canvas::{Canvas, Color, to_pixel};
use glam::{UVec2, Vec3};
use glbcore::raster;

/// Samples per pixel along each axis.
const SAMPLES: u32 = 2;
/// The opacity that each sample of a pixel needs, so that a half-clear surface covers half of them.
const COVERAGE: [f32; 4] = [0.125, 0.625, 0.875, 0.375];
const NOTHING: u32 = u32::MAX;

/// A visible place on a triangle.
pub struct Fragment {
    pub triangle: usize,
    pub barycentric: Vec3,
    pub is_front: bool,
    /// Pixels to the triangle's nearest edge.
    pub edge_distance: f32,
}

pub trait Shader {
    fn shows_back(&self, triangle: usize) -> bool;
    fn opacity(&self, triangle: usize, barycentric: Vec3) -> f32;
    fn color(&self, fragment: &Fragment) -> Color;
}

pub fn draw(canvas: &mut Canvas, camera: &Camera, positions: &[Vec3], triangles: &[[u32; 3]], shader: &impl Shader) {
    let size = camera.size * SAMPLES;
    let projected: Vec<Vec3> = positions.iter().map(|&point| camera.project(point) * SAMPLES as f32).collect();
    let corners = |triangle: usize| triangles[triangle].map(|vertex| projected[vertex as usize]);
    let mut nearest = vec![(f32::NEG_INFINITY, NOTHING); (size.x * size.y) as usize];
    for triangle in 0..triangles.len() {
        let [a, b, c] = corners(triangle);
        // Y points down the picture, so a front face has a negative area.
        let area = (b - a).truncate().perp_dot((c - a).truncate());
        if area > 0.0 && !shader.shows_back(triangle) {
            continue;
        }
        raster::fill([a, b, c].map(Vec3::truncate), size, |UVec2 { x, y }, barycentric| {
            let (slot, nearness) = (&mut nearest[(y * size.x + x) as usize], barycentric.dot(Vec3::new(a.z, b.z, c.z)));
            if nearness > slot.0 && shader.opacity(triangle, barycentric) > COVERAGE[(y % 2 * 2 + x % 2) as usize] {
                *slot = (nearness, triangle as u32);
            }
        });
    }
    let shade = |sample: UVec2| {
        let triangle = Some(nearest[(sample.y * size.x + sample.x) as usize].1).filter(|&it| it != NOTHING)? as usize;
        let [a, b, c] = corners(triangle);
        let values = Vec3::from(raster::edge_values([a, b, c].map(Vec3::truncate), sample.as_vec2() + 0.5));
        let lengths = Vec3::from([c - b, a - c, b - a].map(|edge| edge.truncate().length()));
        let (area, edge_distance) = (values.element_sum(), (values.abs() / lengths).min_element() / SAMPLES as f32);
        Some(shader.color(&Fragment { triangle, barycentric: values / area, is_front: area < 0.0, edge_distance }))
    };
    for y in 0..camera.size.y {
        for x in 0..camera.size.x {
            let samples =
                (0..SAMPLES * SAMPLES).map(|n| UVec2::new(x, y) * SAMPLES + UVec2::new(n % SAMPLES, n / SAMPLES));
            let (sum, count) = samples.filter_map(shade).fold((Color::ZERO, 0), |(sum, n), it| (sum + it, n + 1));
            if count > 0 {
                let behind = canvas.color_at(x, y) * (SAMPLES * SAMPLES - count) as f32;
                canvas.0.put_pixel(x, y, to_pixel((sum + behind) / (SAMPLES * SAMPLES) as f32));
            }
        }
    }
}
