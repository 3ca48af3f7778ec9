//! A coarse copy of a dense surface, by vertex clustering (Rossignac and Borrel 1993). Points merge only along
//! edges, so a hand never merges with the thigh beside it.

use super::{DisjointSets, Surface};
use glam::{IVec3, Vec3};
use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};
use std::collections::BTreeSet;

/// A surface crosses about this many cells for each cell face of its area.
const CELLS_PER_FACE: f32 = 1.5;
/// In cells: wide enough to hide the steps between clusters.
const BLEND_RADIUS: f32 = 1.6;

/// Amounts by channel.
pub type Mix = SmallVec<[(u32, f32); 4]>;

/// A cluster, and those round it on the surface.
type Neighbours = SmallVec<[u32; 8]>;

pub(super) struct Clusters {
    /// The middle of each.
    pub positions: Vec<Vec3>,
    pub of_point: Vec<u32>,
    cell: f32,
}

impl Clusters {
    pub fn of(fine: &Surface, wanted: usize) -> Self {
        let (area, bounds) = rayon::join(|| fine.area(), || fine.bounds());
        let cell = (area * CELLS_PER_FACE / wanted as f32).sqrt();
        let cells: Vec<IVec3> = fine.positions.par_iter().map(|&it| ((it - bounds.min) / cell).as_ivec3()).collect();
        let mut sets = DisjointSets::new(cells.len());
        for &[a, b, c] in &fine.triangles {
            for (a, b) in [(a, b), (b, c), (c, a)] {
                if cells[a as usize] == cells[b as usize] {
                    sets.join(a, b);
                }
            }
        }
        let (of_point, count) = sets.numbered();
        let mut means = vec![(Vec3::ZERO, 0.0); count];
        for (&position, &cluster) in fine.positions.iter().zip(&of_point) {
            let (mean, count) = &mut means[cluster as usize];
            *count += 1.0;
            *mean += (position - *mean) / *count;
        }
        Self { positions: means.into_iter().map(|mean| mean.0).collect(), of_point, cell }
    }

    pub fn of_corners(&self, triangle: [u32; 3]) -> [u32; 3] {
        triangle.map(|point| self.of_point[point as usize])
    }

    /// The triangles whose corners lie in three clusters.
    pub fn spanning(&self, fine: &Surface) -> Vec<u32> {
        let spans = |&triangle: &u32| {
            let [a, b, c] = self.of_corners(fine.triangles[triangle as usize]);
            a != b && b != c && c != a
        };
        (0..fine.triangles.len() as u32).into_par_iter().filter(spans).collect()
    }

    /// These triangles, over the clusters.
    pub fn surface(&self, fine: &Surface, triangles: &[u32]) -> Surface {
        let triangles = triangles.iter().map(|&it| self.of_corners(fine.triangles[it as usize])).collect();
        Surface { positions: self.positions.clone(), triangles }
    }

    /// From a mix per cluster to one per point of the fine surface. Amounts up to `faint` are left out.
    pub fn interpolate(&self, fine: &Surface, mixes: &[Mix], faint: f32) -> Vec<Mix> {
        let neighbours = self.neighbours(fine);
        // For each channel that matters near a cluster, its amount in each neighbour.
        let table = |neighbours: &Neighbours| {
            let near = || neighbours.iter().map(|&cluster| &mixes[cluster as usize]);
            let channels: BTreeSet<u32> = near().flatten().filter(|it| it.1 > faint).map(|it| it.0).collect();
            let amount = |mix: &Mix, channel: u32| mix.iter().find(|it| it.0 == channel).map_or(0.0, |it| it.1);
            channels.into_iter().map(|channel| (channel, near().map(|mix| amount(mix, channel)).collect())).collect()
        };
        let tables: Vec<Vec<(u32, Vec<f32>)>> = neighbours.par_iter().map(table).collect();
        let at_point = |shares: &mut Vec<f32>, (&position, &own): (&Vec3, &u32)| {
            let share = |&cluster: &u32| {
                let far =
                    self.positions[cluster as usize].distance_squared(position) / (BLEND_RADIUS * self.cell).powi(2);
                (1.0 - far).max(0.0).powi(3) + if cluster == own { 1e-4 } else { 0.0 }
            };
            shares.clear();
            shares.extend(neighbours[own as usize].iter().map(share));
            let total: f32 = shares.iter().sum();
            let blend = |amounts: &[f32]| amounts.iter().zip(&*shares).map(|(a, b)| a * b).sum::<f32>() / total;
            let blended = tables[own as usize].iter().map(|(channel, amounts)| (*channel, blend(amounts)));
            blended.filter(|it| it.1 > faint).collect()
        };
        fine.positions.par_iter().zip(&self.of_point).map_init(Vec::new, at_point).collect()
    }

    fn neighbours(&self, fine: &Surface) -> Vec<Neighbours> {
        let mut neighbours: Vec<Neighbours> = (0..self.positions.len() as u32).map(|own| smallvec![own]).collect();
        for [a, b, c] in fine.triangles.iter().map(|&triangle| self.of_corners(triangle)) {
            for (a, b) in [(a, b), (b, c), (c, a)] {
                if a != b && !neighbours[a as usize].contains(&b) {
                    neighbours[a as usize].push(b);
                    neighbours[b as usize].push(a);
                }
            }
        }
        // With the first ring alone, a blend would jump where it passes from one cluster to the next.
        let is_near = |a: u32, b: u32| {
            self.positions[a as usize].distance(self.positions[b as usize]) < (BLEND_RADIUS + 0.7) * self.cell
        };
        let widened = |ring: &Neighbours| {
            let second = ring.iter().flat_map(|&it| &neighbours[it as usize]).filter(|&&it| is_near(ring[0], it));
            BTreeSet::from_iter(ring.iter().chain(second).copied()).into_iter().collect()
        };
        neighbours.par_iter().map(widened).collect()
    }
}
