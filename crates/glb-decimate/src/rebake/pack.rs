//! Packing charts into a square texture: each drops onto the skyline of those before it, where it comes to rest lowest.

use super::unwrap::Chart;
use glam::Vec2;

/// The skyline has at most this many columns, each at least two texels wide.
const MAX_COLUMNS: u32 = 512;
/// Columns around each chart, so that filtering and the first mipmaps do not mix neighbours.
const MARGIN: f32 = 1.0;
const SEARCH_STEPS: usize = 7;

/// The UVs of each triangle's corners; None when the charts are too many for a texture of this size.
pub fn pack(charts: &mut [Chart], side: u32) -> Option<Vec<[Vec2; 3]>> {
    charts.sort_by(|a, b| b.size.y.total_cmp(&a.size.y));
    let columns = (side / 2).min(MAX_COLUMNS) as usize;
    let all = || charts.iter().flat_map(|chart| &chart.corners);
    let area: f32 = all().map(|&[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0).sum();
    // Columns per unit of length: the largest that fits lies between these.
    let (mut fits, mut fails, mut best) = (0.0, columns as f32 / area.sqrt().max(f32::MIN_POSITIVE), None);
    for _ in 0..SEARCH_STEPS {
        let scale = (fits + fails) / 2.0;
        match place_all(charts, scale, columns) {
            Some(places) => (fits, best) = (scale, Some(places)),
            None => fails = scale,
        }
    }
    let mut uvs = vec![[Vec2::ZERO; 3]; all().count()];
    for (chart, place) in charts.iter().zip(best?) {
        for (&triangle, corners) in chart.triangles.iter().zip(&chart.corners) {
            uvs[triangle] = corners.map(|corner| (corner * fits + place) / columns as f32);
        }
    }
    Some(uvs)
}

fn place_all(charts: &[Chart], scale: f32, columns: usize) -> Option<Vec<Vec2>> {
    let mut skyline = vec![0f32; columns];
    let place = |chart: &Chart| {
        let width = (chart.size.x * scale + 2.0 * MARGIN) as usize + 1;
        let starts = 0..=columns.checked_sub(width)?;
        let outline = outline(chart, scale, width);
        let rest =
            |start: usize| skyline[start..].iter().zip(&outline).map(|(top, span)| top - span.x).fold(0.0, f32::max);
        let (start, height) = starts.map(|start| (start, rest(start))).min_by(|a, b| a.1.total_cmp(&b.1))?;
        skyline[start..].iter_mut().zip(&outline).for_each(|(top, span)| *top = top.max(height + span.y));
        let fits = height + chart.size.y * scale + 2.0 * MARGIN <= columns as f32;
        fits.then_some(Vec2::new(start as f32, height) + MARGIN)
    };
    charts.iter().map(place).collect()
}

/// The lowest and highest that the chart and its margin reach in each column.
fn outline(chart: &Chart, scale: f32, width: usize) -> Vec<Vec2> {
    let mut spans = vec![Vec2::new(f32::MAX, f32::MIN); width];
    for [a, b, c] in chart.corners.iter().map(|corners| corners.map(|corner| corner * scale + MARGIN)) {
        for (from, to) in [(a, b), (b, c), (c, a)].map(|(p, q)| if p.x < q.x { (p, q) } else { (q, p) }) {
            let at = |x: f32| from.y + (to.y - from.y) * ((x - from.x) / (to.x - from.x).max(1e-6)).clamp(0.0, 1.0);
            let reached = (from.x - MARGIN) as usize..=((to.x + MARGIN) as usize).min(width - 1);
            for column in reached {
                let ends = Vec2::new(at(column as f32 - MARGIN), at(column as f32 + 1.0 + MARGIN));
                let span = &mut spans[column];
                *span = Vec2::new(span.x.min(ends.min_element() - MARGIN), span.y.max(ends.max_element() + MARGIN));
            }
        }
    }
    spans
}
