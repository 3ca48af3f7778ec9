//! One orthographic view, as the network takes it. Each pixel holds the nearest surface and the farthest, so a view
//! shows both sides of a figure and how thick it is.

use super::ColouredSurface;
use crate::geometry::Bounds;
use crate::raster;
use glam::{Affine3A, Quat, U8Vec2, Vec2, Vec3, Vec3A, Vec3Swizzles};

/// Pixels along each side.
pub const SIDE: usize = 96;
/// Cells along each side of a heat map.
pub const MAP_SIDE: usize = 24;
/// Coverage and thickness; then depth, normal and colour of the near surface, and of the far one.
pub type Pixel = [i8; 16];
/// A point of the surface: its place in the view, its depth behind the near surface and before the far one, and its
/// place in the figure.
pub type Probe = [f32; 8];

/// How much of the view the figure fills.
const FILL: f32 = 0.95;
/// A view along a long body may be this many times deeper than it is wide.
const DEEPEST: f32 = 1.6;
/// A probe that is this far under the surface, in half sides of the view, is wholly hidden.
const HIDDEN: f32 = 0.2;

pub struct View {
    /// From the surface's space. X and Y run from -1 to 1 across the pixels, and Z is towards the eye.
    pub camera: Affine3A,
    pub pixels: Vec<Pixel>,
    /// Per pixel, near and far; zero where there is no surface.
    depths: Vec<[f32; 2]>,
}

impl View {
    /// Of the surface turned so that the eye is at +Z. The surface has some area.
    pub fn render(model: &ColouredSurface, turn: Quat) -> Self {
        let (triangles, turned) = (&model.surface.triangles, Affine3A::from_quat(turn));
        let turn = |&point: &Vec3| turned.transform_point3a(point.into());
        let mut points: Vec<Vec3A> = model.surface.positions.iter().map(turn).collect();
        let bounds = Bounds::of(triangles.as_flattened().iter().map(|&vertex| points[vertex as usize].into()));
        let (centre, scale) =
            (bounds.center(), 2.0 * FILL / (bounds.size() / Vec3::new(1.0, 1.0, DEEPEST)).max_element());
        points.iter_mut().for_each(|point| *point = (*point - Vec3A::from(centre)) * scale);
        let corners = |triangle: u32| triangles[triangle as usize].map(|vertex| Vec3::from(points[vertex as usize]));

        let mut hits = vec![[(f32::NEG_INFINITY, 0), (f32::INFINITY, 0)]; SIDE * SIDE];
        for triangle in across_pixel_centres(&points, triangles) {
            let depths = Vec3::from(corners(triangle).map(|corner| corner.z));
            raster::fill(corners(triangle).map(to_pixels), glam::UVec2::splat(SIDE as u32), |pixel, shares| {
                let ([near, far], depth) = (&mut hits[pixel.y as usize * SIDE + pixel.x as usize], shares.dot(depths));
                *near = if depth > near.0 { (depth, triangle) } else { *near };
                *far = if depth < far.0 { (depth, triangle) } else { *far };
            });
        }
        let layer = |(depth, triangle): (f32, u32), side: f32| {
            let [a, b, c] = corners(triangle);
            // Towards the eye or away from it, whatever the winding.
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let (normal, colour) = (normal * normal.z.signum() * side, 2.0 * model.colours[triangle as usize] - 1.0);
            [depth / DEEPEST, normal.x, normal.y, normal.z, colour.x, colour.y, colour.z]
        };
        let (mut pixels, mut depths) = (vec![[0; 16]; SIDE * SIDE], vec![[0.0; 2]; SIDE * SIDE]);
        for (index, &[near, far]) in hits.iter().enumerate().filter(|(_, hit)| hit[0].0.is_finite()) {
            let mut values = [1.0; 16];
            values[1] = (near.0 - far.0).sqrt();
            values[2..9].copy_from_slice(&layer(near, 1.0));
            values[9..].copy_from_slice(&layer(far, -1.0));
            pixels[index] = values.map(|value| (value * 127.0) as i8);
            depths[index] = [near.0, far.0];
        }
        Self {
            camera: Affine3A::from_scale(Vec3::splat(scale)) * Affine3A::from_translation(-centre) * turned,
            pixels,
            depths,
        }
    }

    /// Where the near and the far surface under each cell of a heat map lie in the figure. This tells the network
    /// left from right in any view.
    pub fn places(&self, to_figure: Affine3A) -> Vec<[Vec3; 2]> {
        let (lift, step) = (to_figure * self.camera.inverse(), SIDE / MAP_SIDE);
        let place = |cell: usize| {
            let (x, y) = (cell % MAP_SIDE * step + step / 2, cell / MAP_SIDE * step + step / 2);
            let at = Vec2::new(x as f32, y as f32) / (SIDE as f32 / 2.0) - 1.0;
            self.depths[y * SIDE + x].map(|depth| lift.transform_point3(at.extend(depth)))
        };
        (0..MAP_SIDE * MAP_SIDE).map(place).collect()
    }

    pub fn probe(&self, point: Vec3, to_figure: Affine3A) -> Probe {
        let (at, place) = (self.camera.transform_point3(point), to_figure.transform_point3(point));
        let pixel = to_pixels(at).as_uvec2().min(glam::UVec2::splat(SIDE as u32 - 1));
        let pixel = pixel.y as usize * SIDE + pixel.x as usize;
        let [near, far] = if self.pixels[pixel][0] == 0 { [at.z; 2] } else { self.depths[pixel] };
        let hidden = |depth: f32| (depth / HIDDEN).clamp(-1.0, 1.0);
        [at.x, at.y, at.z, hidden(near - at.z), hidden(at.z - far), place.x, place.y, place.z]
    }
}

/// The figure's space: turned to face +Z with +Y up, about the middle of its box, whose longest side is 2.
pub fn figure_space(model: &ColouredSurface, turn: Quat) -> Affine3A {
    let (surface, turned) = (&model.surface, Affine3A::from_quat(turn));
    let used = surface.triangles.as_flattened().iter().map(|&vertex| surface.positions[vertex as usize]);
    let bounds = Bounds::of(used.map(|point| turned.transform_point3(point)));
    Affine3A::from_scale(Vec3::splat(2.0 / bounds.longest_side()))
        * Affine3A::from_translation(-bounds.center())
        * turned
}

/// Most triangles lie between two rows or two columns of pixels. They are sorted out without a branch to mispredict.
fn across_pixel_centres(points: &[Vec3A], triangles: &[[u32; 3]]) -> Vec<u32> {
    let gaps: Vec<U8Vec2> = points.iter().map(|&point| (to_pixels(point.into()) + 0.5).as_u8vec2()).collect();
    let (mut across, mut count) = (vec![0; triangles.len() + 1], 0);
    for (triangle, index) in triangles.iter().zip(0..) {
        let [a, b, c] = triangle.map(|vertex| gaps[vertex as usize]);
        across[count] = index;
        count += usize::from(((a ^ b) | (a ^ c)).min_element() > 0);
    }
    across.truncate(count);
    across
}

fn to_pixels(point: Vec3) -> Vec2 {
    (point.xy() + 1.0) * (SIDE as f32 / 2.0)
}
