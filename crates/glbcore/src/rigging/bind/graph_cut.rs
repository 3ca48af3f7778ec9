//! Parts triangles in two along the shortest border, where creases count as short (after Katz and Tal 2003).

use super::welded::{Seam, WeldedMesh};
use crate::geometry::{DisjointSets, min_cut};
use glam::Vec3;

/// Shortening a border is worth giving away a strip of this width along it, as a share of the size.
const SMOOTHING: f32 = 0.025;
/// What a border in a sharp crease costs, against 1 on open skin.
const CREASE_COST: f32 = 0.12;
/// A cut costs more than its graph grows, so more triangles than this are cut in clusters.
const MOST_NODES: usize = 30_000;

/// The triangles that a cut takes, of those that are given with their pulls. The others are taken already or never.
pub(super) fn select(mesh: &WeldedMesh, pulls: &[(usize, f32)], is_taken: impl Fn(usize) -> bool) -> Vec<usize> {
    if !pulls.iter().any(|pull| pull.1 > 0.0) {
        return Vec::new();
    }
    let (triangles, pulls): (Vec<usize>, Vec<f32>) = pulls.iter().copied().unzip();
    let graph = Graph::of(mesh, triangles);
    let inside = graph.cut(mesh, &pulls, is_taken);
    graph.triangles.into_iter().zip(inside).filter(|it| it.1).map(|it| it.0).collect()
}

/// Some triangles as nodes, with the cost of a border along each of their seams.
pub(super) struct Graph {
    pub triangles: Vec<usize>,
    links: Vec<([u32; 2], f32)>,
    /// From a node to a triangle that is none.
    anchors: Vec<(usize, usize, f32)>,
}

impl Graph {
    pub fn of(mesh: &WeldedMesh, triangles: Vec<usize>) -> Self {
        const OUTSIDE: u32 = u32::MAX;
        let (mut nodes, mut links, mut anchors) = (vec![OUTSIDE; mesh.count()], Vec::new(), Vec::new());
        triangles.iter().zip(0..).for_each(|(&triangle, node)| nodes[triangle] = node);
        for (&triangle, node) in triangles.iter().zip(0..) {
            for (other, seam) in mesh.around(triangle).filter(|it| nodes[it.0] > node) {
                let cost = SMOOTHING * mesh.length(seam) / mesh.size * openness(mesh, seam);
                match nodes[other] {
                    OUTSIDE => anchors.push((node as usize, other, cost)),
                    other => links.push(([node, other], cost)),
                }
            }
        }
        Self { triangles, links, anchors }
    }

    /// Whether each node ends up inside. Its pull is per area, and towards the inside.
    pub fn cut(&self, mesh: &WeldedMesh, per_area: &[f32], is_inside: impl Fn(usize) -> bool) -> Vec<bool> {
        let (band, links) = (&self.triangles, &self.links);
        let whole = |(&triangle, pull): (&usize, &f32)| pull * mesh.areas[triangle] / mesh.size.powi(2);
        let mut pulls: Vec<f32> = band.iter().zip(per_area).map(whole).collect();
        self.anchors.iter().for_each(|&(node, other, cost)| pulls[node] += if is_inside(other) { cost } else { -cost });
        if band.len() <= MOST_NODES {
            return min_cut(&pulls, links);
        }
        let side = (band.iter().map(|&it| mesh.areas[it]).sum::<f32>() / MOST_NODES as f32).sqrt() * 2.0;
        let cell = |place: u32| (mesh.centres[band[place as usize]] / side).floor();
        let is_alike =
            |[a, b]: [u32; 2]| cell(a) == cell(b) && (per_area[a as usize] > 0.0) == (per_area[b as usize] > 0.0);
        clustered_cut(&pulls, links.clone(), is_alike)
    }
}

/// The same cut, with linked nodes that are alike taken as one.
fn clustered_cut(pulls: &[f32], mut links: Vec<([u32; 2], f32)>, is_alike: impl Fn([u32; 2]) -> bool) -> Vec<bool> {
    let mut sets = DisjointSets::new(pulls.len());
    links.iter().filter(|link| is_alike(link.0)).for_each(|&([a, b], _)| _ = sets.join(a, b));
    let (clusters, count) = sets.numbered();
    let mut totals = vec![0.0; count];
    clusters.iter().zip(pulls).for_each(|(&cluster, pull)| totals[cluster as usize] += pull);
    links.iter_mut().for_each(|link| link.0 = link.0.map(|node| clusters[node as usize]));
    links.retain(|link| link.0[0] != link.0[1]);
    let inside = min_cut(&totals, &links);
    clusters.into_iter().map(|cluster| inside[cluster as usize]).collect()
}

/// 1 on flat or bulging skin, and less in a crease. The angle finds a sharp crease, and the solid a round one.
fn openness(mesh: &WeldedMesh, seam: &Seam) -> f32 {
    let [a, b] = seam.triangles;
    let turn = mesh.normals[b] - mesh.normals[a];
    let sharp = if turn.dot(mesh.centres[b] - mesh.centres[a]) < 0.0 { turn.length() } else { 0.0 };
    let (ends, reach) = (mesh.ends(seam), 2.0 * mesh.solid.grid.cell);
    let (middle, normal) = (ends[0].midpoint(ends[1]), (mesh.normals[a] + mesh.normals[b]).normalize_or(Vec3::Y));
    let (u, v) = normal.any_orthonormal_pair();
    let walls = [u, v, (u + v) * 0.7, (u - v) * 0.7].map(|aside| {
        let [near, far] = [aside, -aside].map(|it| mesh.solid.depth(middle + (it + 0.4 * normal) * reach) / reach);
        near.min(far)
    });
    let round = 8.0 * walls.into_iter().fold(0.0, f32::max);
    CREASE_COST + (1.0 - CREASE_COST) * (-2.0 * sharp - round).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_that_are_alike_stay_together_even_across_the_weakest_link() {
        let (pulls, links) = ([9.0, 0.0, 0.0, -9.0], vec![([0, 1], 3.0), ([1, 2], 1.0), ([2, 3], 2.0)]);
        assert_eq!(clustered_cut(&pulls, links.clone(), |_| false), [true, true, false, false]);
        assert_eq!(clustered_cut(&pulls, links, |ends| ends == [1, 2]), [true, true, true, false]);
    }
}
