//! Finding a base that is an island of its own, and drop shadows that lie under a figure without touching it.

use super::mask::Mask;
use super::upright::Upright;
use crate::geometry::{Bounds, Islands};
use glam::Vec3Swizzles;

/// A loose base is flat, wide and grounded: these are shares of the model's height, width and height.
const FLAT: f32 = 0.16;
const WIDE: f32 = 0.45;
const GROUNDED: f32 = 0.06;
/// The figure sinks no deeper into its base than this share of the base's thickness. A shoe fails by the other shoe.
const DEEPEST: f32 = 0.7;
/// The share of its convex hull that a base fills; a pair of shoes has bays.
const COMPACT: f32 = 0.88;
/// The most of a base that the figure covers. A robe covers all of its hem.
const COVERED: f32 = 0.6;
/// The most thickness of a shadow, over its width. Floating shoes have twice that.
const SHADOW_THICKNESS: f32 = 0.1;
/// The least gap between a shadow and the figure, as a share of the height.
const SHADOW_GAP: f32 = 0.01;

/// The islands to remove.
pub fn bases(model: &Upright, islands: &Islands) -> Vec<usize> {
    let mut boxes = vec![Bounds::EMPTY; islands.count];
    for (triangle, &island) in islands.of_triangle.iter().enumerate() {
        let bounds = &mut boxes[island as usize];
        *bounds = model.surface.corners(triangle).into_iter().fold(*bounds, Bounds::with);
    }
    let around = |chosen: &[usize]| Bounds::of(chosen.iter().flat_map(|&it| [boxes[it].min, boxes[it].max]));
    let width = |bounds: Bounds| bounds.size().xz().max_element();
    let (low, rest): (Vec<usize>, Vec<usize>) =
        (0..islands.count).partition(|&it| boxes[it].size().y < FLAT && boxes[it].min.y < GROUNDED);
    let (ground, figure) = (around(&low), around(&rest));
    let wide = |bounds: Bounds| width(bounds) > WIDE * width(figure);
    if wide(ground) && ground.size().y < SHADOW_THICKNESS * width(ground) && ground.max.y + SHADOW_GAP < figure.min.y {
        return low;
    }
    let carries = |&base: &usize| {
        let bounds = boxes[base];
        let sunk = |other: usize| boxes[other].min.y < bounds.max.y - DEEPEST * bounds.size().y - f32::EPSILON;
        let beside = |other: usize| boxes[other].max.y > bounds.min.y + bounds.size().y / 2.0 && sunk(other);
        wide(bounds)
            && !(0..islands.count).any(|other| other != base && beside(other))
            && shows_around_figure(model, islands, base, bounds.max.y)
    };
    let widest = low.iter().copied().max_by(|&a, &b| width(boxes[a]).total_cmp(&width(boxes[b])));
    widest.filter(carries).into_iter().collect()
}

fn shows_around_figure(model: &Upright, islands: &Islands, base: usize, top: f32) -> bool {
    let triangles = |own: bool| {
        let chosen =
            (0..islands.of_triangle.len()).filter(move |&it| (islands.of_triangle[it] as usize == base) == own);
        let low = |corners: &[glam::Vec3; 3]| corners.iter().any(|corner| corner.y <= top + SHADOW_GAP);
        Mask::of_triangles(model.window, chosen.map(|triangle| model.surface.corners(triangle)).filter(low))
    };
    let (outline, figure) = (triangles(true), triangles(false));
    outline.area() > COMPACT * outline.hull_area() && outline.within(&figure).area() < COVERED * outline.area()
}
