//! The lower part of the model as a stack of thin layers, each seen from above.
//!
//! A layer is everything that its outlines enclose, so hollow, open and inside-out shells need no special care. It
//! holds only what leads up to the figure without dipping below it: a bump or a tuft beside the feet is left out.

use super::mask::{Mask, steps};
use super::upright::{LEVEL, Upright, ZONE};
use crate::geometry::{DisjointSets, Islands, Surface};
use glam::{Vec3, Vec3Swizzles};

/// As a share of the height: 4.5 mm on a person.
pub const THICKNESS: f32 = 0.0025;
const MOST: usize = (ZONE / THICKNESS) as usize;
/// The top of the smallest base has this much level area, in squared heights, within `ROUGHNESS` layers.
const LEAST_LEVEL_AREA: f32 = 0.008;
const ROUGHNESS: usize = 20;
/// Layers above the highest such top that are needed to judge it.
const HEADROOM: usize = 24;
/// The set of points that lead up to the figure. Point `n` is member `n + 1`.
const FIGURE: u32 = 0;

pub struct Layer {
    pub mask: Mask,
    /// The area of level faces that join the figure in this layer, in cells.
    pub level_area: f32,
}

/// From the floor up to a little above the highest place that could be the top of a base.
pub fn layers(model: &Upright, islands: &Islands) -> Vec<Layer> {
    let (surface, window) = (&model.surface, model.window);
    let count = count_needed(surface);
    if count == 0 {
        return Vec::new();
    }
    let points: Vec<Vec3> = surface.positions.iter().map(|&it| window.place(it).extend(it.y / THICKNESS)).collect();
    let mut sets = Sets { sets: DisjointSets::new(points.len() + 1), level_areas: vec![0.0; points.len() + 1] };
    let (mut starting, mut summits) = (vec![Vec::new(); count], vec![None; islands.count]);
    for (index, (&triangle, &island)) in surface.triangles.iter().zip(&islands.of_triangle).enumerate() {
        if triangle.iter().all(|&point| points[point as usize].z >= count as f32) {
            summits[island as usize] = Some(triangle[0]);
            continue;
        }
        let mut rising = triangle;
        rising.sort_unstable_by(|&a, &b| points[a as usize].z.total_cmp(&points[b as usize].z));
        let high = points[rising[2] as usize].z;
        let summit = summits[island as usize].get_or_insert(rising[2]);
        if points[*summit as usize].z < high {
            *summit = rising[2];
        }
        let area = level_area(surface, index) / window.cell.powi(2);
        starting[(high as usize).min(count - 1)].push((rising, area));
        if high >= count as f32 {
            sets.join(FIGURE, rising[2] + 1);
        }
    }
    // A loose shoe or shin leads nowhere, and is part of the figure all the same.
    summits.into_iter().flatten().for_each(|summit| sets.join(FIGURE, summit + 1));

    let (mut layers, mut active) = (Vec::with_capacity(count), Vec::new());
    for (layer, starting) in starting.into_iter().enumerate().rev() {
        let bottom = layer as f32;
        for (triangle, level_area) in starting {
            let set = sets.sets.find(triangle[2] + 1);
            sets.level_areas[set as usize] += level_area;
            active.push(triangle);
        }
        for triangle in &active {
            for &point in triangle[..2].iter().filter(|&&point| points[point as usize].z >= bottom) {
                sets.join(point + 1, triangle[2] + 1);
            }
        }
        let mut outlines = Mask::EMPTY;
        for triangle in active.iter().filter(|triangle| sets.sets.find(triangle[2] + 1) == FIGURE) {
            draw(&mut outlines, triangle.map(|point| points[point as usize]), bottom);
        }
        active.retain(|triangle| points[triangle[0] as usize].z < bottom);
        layers.push(Layer { mask: outlines.filled(), level_area: std::mem::take(&mut sets.level_areas[0]) });
    }
    layers.reverse();
    layers
}

fn count_needed(surface: &Surface) -> usize {
    let mut areas = [0.0; MOST];
    for (index, triangle) in surface.triangles.iter().enumerate() {
        if let Some(area) = areas.get_mut((surface.positions[triangle[0] as usize].y / THICKNESS) as usize) {
            *area += level_area(surface, index);
        }
    }
    let is_top = |&layer: &usize| areas[layer..].iter().take(ROUGHNESS).sum::<f32>() > LEAST_LEVEL_AREA;
    (0..MOST).rfind(is_top).map_or(0, |layer| (layer + ROUGHNESS + HEADROOM).min(MOST))
}

/// As seen from above; zero for a steep triangle.
fn level_area(surface: &Surface, triangle: usize) -> f32 {
    let normal = surface.area_normal(triangle);
    if normal.y * normal.y > LEVEL * LEVEL * normal.length_squared() { normal.y.abs() } else { 0.0 }
}

struct Sets {
    sets: DisjointSets,
    level_areas: Vec<f32>,
}

impl Sets {
    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.sets.find(a), self.sets.find(b));
        if self.sets.join(a, b) {
            self.level_areas[a.min(b) as usize] += self.level_areas[a.max(b) as usize];
        }
    }
}

/// The outline of the part of a triangle between `bottom` and the next layer. The corners rise.
fn draw(mask: &mut Mask, [low, middle, high]: [Vec3; 3], bottom: f32) {
    if steps((low.max(middle).max(high) - low.min(middle).min(high)).xy().max_element()) == 1 {
        return [low, middle, high].into_iter().for_each(|corner| mask.set(corner.xy()));
    }
    let at = |from: Vec3, to: Vec3, z: f32| {
        from.xy().lerp(to.xy(), ((z - from.z) / (to.z - from.z).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0))
    };
    let bent = |z: f32| if z <= middle.z { at(low, middle, z) } else { at(middle, high, z) };
    let top = bottom + 1.0;
    let mut last = at(low, high, bottom);
    let corner = (bottom..top).contains(&middle.z).then_some(middle.xy());
    for next in [bent(bottom)].into_iter().chain(corner).chain([bent(top), at(low, high, top), last]) {
        mask.line(std::mem::replace(&mut last, next), next);
    }
}
