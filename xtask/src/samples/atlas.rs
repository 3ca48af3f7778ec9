//! Cuts a surface into many small flat charts and packs them into one texture, as generators do.

use glam::{Vec2, Vec3};
use glbcore::geometry::Surface;
use std::collections::{BTreeMap, VecDeque};

/// The cosine of the most that a chart may turn away from its plane.
const FLATNESS: f32 = 0.55;
/// In metres. It keeps a chart from winding over itself.
const CHART_RADIUS: f32 = 0.12;
/// Texels around each chart, so that filtering and JPEG blocks do not mix neighbours.
const MARGIN: f32 = 3.0;

pub struct Atlas {
    /// For each vertex of the cut surface: the vertex that it came from, and its place in texels.
    pub vertices: Vec<(u32, Vec2)>,
    pub triangles: Vec<[u32; 3]>,
}

struct Chart {
    triangles: Vec<[u32; 3]>,
    /// Flattened, from the origin up to `size`.
    points: BTreeMap<u32, Vec2>,
    size: Vec2,
}

/// `detail` is how much finer than the rest the texture should be at a point.
pub fn unwrap(surface: &Surface, side: u32, detail: impl Fn(Vec3) -> f32) -> Atlas {
    let mut charts = cut(surface, detail);
    charts.sort_by(|a, b| b.size.y.total_cmp(&a.size.y));
    let mut scale = side as f32;
    let corners = loop {
        match pack(&charts, scale, side as f32) {
            Some(corners) => break corners,
            None => scale *= 0.98,
        }
    };
    let mut atlas = Atlas { vertices: Vec::new(), triangles: Vec::new() };
    for (chart, corner) in charts.iter().zip(corners) {
        let numbers: BTreeMap<u32, u32> = chart.points.keys().copied().zip(atlas.vertices.len() as u32..).collect();
        atlas.vertices.extend(chart.points.iter().map(|(&vertex, &point)| (vertex, corner + point * scale)));
        atlas.triangles.extend(chart.triangles.iter().map(|triangle| triangle.map(|vertex| numbers[&vertex])));
    }
    atlas
}

/// Grows charts from the largest triangles outwards.
fn cut(surface: &Surface, detail: impl Fn(Vec3) -> f32) -> Vec<Chart> {
    let count = surface.triangles.len();
    let mut neighbours = vec![Vec::new(); count];
    for sides in surface.edges().chunk_by(|a, b| a.ends == b.ends) {
        if let [a, b] = sides {
            neighbours[a.triangle as usize].push(b.triangle as usize);
            neighbours[b.triangle as usize].push(a.triangle as usize);
        }
    }
    let center = |triangle: usize| surface.corners(triangle).into_iter().sum::<Vec3>() / 3.0;
    let normal = |triangle: usize| surface.area_normal(triangle).normalize_or(Vec3::Y);
    let mut seeds: Vec<usize> = (0..count).collect();
    seeds.sort_by(|&a, &b| surface.area_normal(b).length().total_cmp(&surface.area_normal(a).length()));
    let (mut taken, mut charts) = (vec![false; count], Vec::new());
    for seed in seeds {
        let (mut waiting, mut members) = (VecDeque::from([seed]), Vec::new());
        while let Some(triangle) = waiting.pop_front() {
            let fits =
                normal(triangle).dot(normal(seed)) > FLATNESS && center(triangle).distance(center(seed)) < CHART_RADIUS;
            if fits && !std::mem::replace(&mut taken[triangle], true) {
                members.push(triangle);
                waiting.extend(&neighbours[triangle]);
            }
        }
        if let Some(zoom) = members.iter().map(|&triangle| detail(center(triangle))).reduce(f32::max) {
            let triangles = members.iter().map(|&triangle| surface.triangles[triangle]).collect();
            charts.push(flatten(surface, triangles, normal(seed), zoom));
        }
    }
    charts
}

/// Projects along `normal`, turned to lie as low as it can.
fn flatten(surface: &Surface, triangles: Vec<[u32; 3]>, normal: Vec3, zoom: f32) -> Chart {
    const TURNS: u8 = 12;
    let (u, v) = normal.any_orthonormal_pair();
    let turned = |turn: u8| {
        let turn = Vec2::from_angle(std::f32::consts::PI * f32::from(turn) / f32::from(TURNS));
        let place = |vertex: u32| {
            let position = surface.positions[vertex as usize];
            (vertex, turn.rotate(Vec2::new(position.dot(u), position.dot(v))) * zoom)
        };
        let mut points: BTreeMap<u32, Vec2> = triangles.as_flattened().iter().copied().map(place).collect();
        let low = points.values().copied().fold(Vec2::MAX, Vec2::min);
        points.values_mut().for_each(|point| *point -= low);
        (points.values().copied().fold(Vec2::ZERO, Vec2::max), points)
    };
    let (size, points) = (0..TURNS).map(turned).min_by(|a, b| a.0.y.total_cmp(&b.0.y)).unwrap_or_default();
    Chart { triangles, points, size }
}

/// Lays the charts out in rows, and returns their corners if they all fit.
fn pack(charts: &[Chart], scale: f32, side: f32) -> Option<Vec<Vec2>> {
    let (mut next, mut row_end) = (Vec2::ZERO, 0f32);
    let place = |chart: &Chart| {
        let size = (chart.size * scale).ceil() + 2.0 * MARGIN;
        if next.x + size.x > side {
            next = Vec2::new(0.0, row_end);
        }
        let corner = next;
        (next.x, row_end) = (next.x + size.x, row_end.max(next.y + size.y));
        (next.x.max(row_end) <= side).then_some(corner + MARGIN)
    };
    charts.iter().map(place).collect()
}
