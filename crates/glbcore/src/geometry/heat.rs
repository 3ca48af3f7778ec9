//! Spreads values over a surface by solving `(L + MH)w = MHp` (Baran and Popović 2007). No edge weight is negative
//! and `H` is positive everywhere, so the matrix can be factorised on any number of shells, however broken.

use super::clusters::Clusters;
use super::{Surface, cholesky, counting_sort::counting_sort};
use faer::sparse::{SparseColMat, SymbolicSparseColMat};
use rayon::prelude::*;

pub use super::clusters::Mix;

/// Factorising grows faster than the surface does, and the values are smooth, so denser surfaces are solved coarsely.
const MOST_POINTS: usize = 24_000;
/// Edge weights stay in this range, so that an obtuse triangle still conducts and a sliver does not clamp.
const CONDUCTANCE: std::ops::Range<f64> = 0.02..40.0;
/// Holds a point that has no area or no neighbours at its own value.
const LEAST_HEAT: f64 = 1e-6;
/// Values below this are left out.
const FAINT: f32 = 1e-3;
/// The same between clusters. Skin weights drop more, and most points are left with four values or fewer.
const FAINT_BETWEEN: f32 = 0.015;

/// What a point is held towards.
#[derive(Debug, Clone)]
pub struct Source {
    pub mix: Mix,
    /// How far a change in the mix is felt along the surface.
    pub reach: f32,
}

/// Two points that conduct as if an edge of this weight joined them.
pub type Tie = ([u32; 2], f32);

/// One source per point of the surface, and one mix for each in return.
pub fn spread(surface: &Surface, ties: &[Tie], sources: &[Source], channels: usize) -> Vec<Mix> {
    let clusters = (surface.positions.len() > MOST_POINTS).then(|| Clusters::of(surface, MOST_POINTS * 2 / 3));
    let coarse = clusters.as_ref().map(|it| it.surface(surface, &it.spanning(surface)));
    let coarse = coarse.as_ref().unwrap_or(surface);
    let row_of = |point: usize| clusters.as_ref().map_or(point, |it| it.of_point[point] as usize);
    let rows = coarse.positions.len();
    let held = |source: &Source, area: f32| {
        (f64::from(area) / f64::from(source.reach.max(f32::MIN_POSITIVE)).powi(2)).clamp(LEAST_HEAT, 1.0 / LEAST_HEAT)
    };
    let gather = || {
        let (mut heat, mut values) = (vec![0.0; rows], faer::Mat::<f64>::zeros(rows, channels));
        for (point, (source, area)) in sources.iter().zip(surface.vertex_areas()).enumerate() {
            let (row, held) = (row_of(point), held(source, area));
            heat[row] += held;
            source.mix.iter().for_each(|&(to, amount)| values[(row, to as usize)] += held * f64::from(amount));
        }
        (heat, values)
    };
    let ties = ties.iter().map(|&(ends, weight)| (ends.map(|point| row_of(point as usize)), weight));
    let (conductances, (heat, mut values)) = rayon::join(|| conductances(coarse, ties), gather);
    if cholesky::solve(matrix(conductances, heat).as_ref(), &mut values).is_none() {
        // Only a lack of memory can get here.
        return sources.iter().map(|source| source.mix.clone()).collect();
    }
    let mix_of = |row: usize| {
        (0..channels).map(|channel| (channel as u32, values[(row, channel)] as f32)).filter(|it| it.1 > FAINT).collect()
    };
    let mixes: Vec<Mix> = (0..rows).into_par_iter().map(mix_of).collect();
    match clusters {
        Some(clusters) => clusters.interpolate(surface, &mixes, FAINT_BETWEEN),
        None => mixes,
    }
}

/// The cotangent weights and the ties, once for each pair of points, sorted by the higher point and then the lower.
fn conductances(surface: &Surface, ties: impl Iterator<Item = ([usize; 2], f32)>) -> Vec<([u32; 2], f64)> {
    let mut all = Vec::with_capacity(3 * surface.triangles.len());
    let mut add = |[a, b]: [u32; 2], weight: f32| all.extend((a != b).then_some(([a.min(b), a.max(b)], weight)));
    for (index, triangle) in surface.triangles.iter().enumerate() {
        let (corners, area) = (surface.corners(index), surface.area_normal(index).length());
        for [at, a, b] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
            let half_cotangent = (corners[a] - corners[at]).dot(corners[b] - corners[at]) / (4.0 * area);
            add([triangle[a], triangle[b]], if half_cotangent.is_finite() { half_cotangent } else { 1.0 });
        }
    }
    ties.for_each(|(ends, weight)| add(ends.map(|end| end as u32), weight));
    let sorted = [0, 1]
        .into_iter()
        .fold(all, |all, end| counting_sort(all.iter().copied(), surface.positions.len(), |it| it.0[end] as usize));
    let sum = |run: &[([u32; 2], f32)]| run.iter().map(|it| f64::from(it.1)).sum::<f64>();
    sorted
        .chunk_by(|a, b| a.0 == b.0)
        .map(|run| (run[0].0, sum(run).clamp(CONDUCTANCE.start, CONDUCTANCE.end)))
        .collect()
}

/// The upper triangle of their Laplacian, with a diagonal added.
fn matrix(conductances: Vec<([u32; 2], f64)>, mut diagonal: Vec<f64>) -> SparseColMat<usize, f64> {
    conductances.iter().for_each(|(ends, weight)| ends.iter().for_each(|&end| diagonal[end as usize] += weight));
    let (count, mut waiting) = (diagonal.len(), conductances.into_iter().peekable());
    let (mut starts, mut entries) = (vec![0], (Vec::new(), Vec::new()));
    for (column, sum) in diagonal.into_iter().enumerate() {
        let above = std::iter::from_fn(|| waiting.next_if(|it| it.0[1] as usize == column));
        entries.extend(above.map(|([row, _], weight)| (row as usize, -weight)).chain([(column, sum)]));
        starts.push(entries.0.len());
    }
    SparseColMat::new(SymbolicSparseColMat::new_checked(count, count, starts, None, entries.0), entries.1)
}
