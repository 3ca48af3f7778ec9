//! Giving each triangle one UV chart again after collapses across seams. A triangle with corners in several charts
//! would be smeared with everything between them in the texture.

use crate::samples::Sample;
use crate::source::Source;

/// For each corner, the vertex whose UVs and colour it shows. The three of a triangle lie in one chart.
pub fn looks(source: &Source, triangles: &[[u32; 3]], samples: &[Sample]) -> Vec<[u32; 3]> {
    let (surface, charts) = (&source.surface, &source.surface.islands().of_triangle);
    let mut chart_of = vec![0; surface.positions.len()];
    for (triangle, &chart) in surface.triangles.iter().zip(charts) {
        triangle.iter().for_each(|&vertex| chart_of[vertex as usize] = chart);
    }
    let mut covered: Vec<Vec<&Sample>> = vec![Vec::new(); triangles.len()];
    samples.iter().for_each(|sample| covered[sample.triangle as usize].push(sample));
    let look = |(triangle, covered): (&[u32; 3], &Vec<&Sample>)| {
        let own = triangle.map(|vertex| chart_of[vertex as usize]);
        if own == [own[0]; 3] {
            return *triangle;
        }
        let within = |chart: u32| covered.iter().filter(move |it| charts[it.original as usize] == chart);
        let share = |chart: u32| within(chart).map(|sample| sample.area).sum::<f32>();
        let candidates = covered.iter().map(|sample| charts[sample.original as usize]).chain(own);
        let chart = candidates.max_by(|&a, &b| share(a).total_cmp(&share(b))).unwrap_or(own[0]);
        triangle.map(|corner| {
            let far = |vertex: &u32| surface.positions[*vertex as usize].distance(surface.positions[corner as usize]);
            let seen = within(chart).flat_map(|sample| surface.triangles[sample.original as usize]);
            let kept = triangle.iter().copied().filter(|&vertex| chart_of[vertex as usize] == chart);
            kept.chain(seen).min_by(|a, b| far(a).total_cmp(&far(b))).unwrap_or(corner)
        })
    };
    triangles.iter().zip(&covered).map(look).collect()
}
