//! Moves the borders between limbs into the creases near them, by graph cuts (after Katz and Tal 2003).

use super::limbs::TRUNK;
use super::segmentation::{Cover, Label};
use super::welded::{Seam, WeldedMesh};
use crate::geometry::{DisjointSets, min_cut};
use glam::Vec3;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// A border may move by this share of the size, and over this many triangles.
const BAND: (f32, u32) = (0.05, 24);
/// Shortening a border is worth giving away a strip of this width along it, as a share of the size.
const SMOOTHING: f32 = 0.025;
/// What a border in a sharp crease costs, against 1 on open skin.
const CREASE_COST: f32 = 0.12;
/// How much the label of a buried triangle is trusted.
const BURIED_TRUST: f32 = 0.25;
/// The square of its outline over its area, for half a ball. A patch with more is flat, and no body part.
const FLAT_PATCH: f32 = 6.3;
/// A cut costs more than its graph grows, so more triangles than this are cut in clusters.
const MOST_NODES: usize = 30_000;

pub(super) fn settle(mesh: &WeldedMesh, limb_count: usize, labels: &mut [Label]) {
    let mut borders = vec![Vec::new(); limb_count];
    for seam in &mesh.seams {
        let limbs = seam.triangles.map(|triangle| labels[triangle].limb);
        limbs.iter().filter(|_| limbs[0] != limbs[1]).for_each(|&limb| borders[limb].extend(seam.triangles));
    }
    // Each cut starts from the one before, so only its graph can be made beforehand.
    let prepare = |border: &Vec<usize>| {
        let band = band(mesh, border);
        let trust = |&triangle: &usize| if mesh.is_buried(triangle) { BURIED_TRUST } else { 1.0 };
        (Vec::from_iter(band.iter().map(trust)), Graph::of(mesh, band))
    };
    let graphs: Vec<(Vec<f32>, Graph)> = borders[TRUNK + 1..].par_iter().map(prepare).collect();
    for ((trusts, graph), limb) in graphs.into_iter().zip(TRUNK + 1..) {
        let is_own = |triangle: usize| labels[triangle].limb == limb;
        let pull = |(&triangle, trust): (&usize, f32)| if is_own(triangle) { trust } else { -trust };
        let inside = graph.cut(mesh, &Vec::from_iter(graph.triangles.iter().zip(trusts).map(pull)), is_own);
        relabel(mesh, labels, graph.triangles.into_iter().zip(inside), limb);
    }
    absorb_strays(mesh, limb_count, labels);
}

/// The triangles near a border.
fn band(mesh: &WeldedMesh, border: &[usize]) -> Vec<usize> {
    let (mut band, mut is_listed) = (Vec::<(usize, Vec3, u32)>::new(), vec![false; mesh.count()]);
    let mut add = |band: &mut Vec<_>, triangle: usize, origin: Vec3, steps: u32| {
        if !std::mem::replace(&mut is_listed[triangle], true) {
            band.push((triangle, origin, steps));
        }
    };
    border.iter().for_each(|&triangle| add(&mut band, triangle, mesh.centres[triangle], 0));
    let mut done = 0;
    while let Some(&(triangle, origin, steps)) = band.get(done) {
        done += 1;
        if steps < BAND.1 && mesh.centres[triangle].distance(origin) < BAND.0 * mesh.size {
            mesh.around(triangle).for_each(|(other, _)| add(&mut band, other, origin, steps + 1));
        }
    }
    band.into_iter().map(|entry| entry.0).collect()
}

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
struct Graph {
    triangles: Vec<usize>,
    links: Vec<([u32; 2], f32)>,
    /// From a node to a triangle that is none.
    anchors: Vec<(usize, usize, f32)>,
}

impl Graph {
    fn of(mesh: &WeldedMesh, triangles: Vec<usize>) -> Self {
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
    fn cut(&self, mesh: &WeldedMesh, per_area: &[f32], is_inside: impl Fn(usize) -> bool) -> Vec<bool> {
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

/// A triangle that joins or leaves the limb takes the label of the nearest one that was on its new side already.
fn relabel(mesh: &WeldedMesh, labels: &mut [Label], sides: impl Iterator<Item = (usize, bool)>, limb: usize) {
    let mut moving: BTreeMap<usize, bool> = sides.filter(|&(it, inside)| inside != (labels[it].limb == limb)).collect();
    let mut waiting: std::collections::VecDeque<usize> = moving.keys().copied().collect();
    while let Some(triangle) = waiting.pop_front() {
        let Some(&inside) = moving.get(&triangle) else { continue };
        let is_settled = |other: &usize| !moving.contains_key(other) && (labels[*other].limb == limb) == inside;
        if let Some(model) = mesh.around(triangle).map(|it| it.0).find(is_settled) {
            labels[triangle] = labels[model];
            moving.remove(&triangle);
            waiting.extend(mesh.around(triangle).map(|it| it.0));
        }
    }
}

/// A flat patch of a limb's label on another body part would be cut out and fly off with the limb.
fn absorb_strays(mesh: &WeldedMesh, limb_count: usize, labels: &mut [Label]) {
    let mut sets = DisjointSets::new(mesh.count());
    let (within, between): (Vec<&Seam>, Vec<&Seam>) =
        mesh.seams.iter().partition(|seam| labels[seam.triangles[0]].limb == labels[seam.triangles[1]].limb);
    within.iter().for_each(|seam| _ = sets.join(seam.triangles[0] as u32, seam.triangles[1] as u32));
    let patches: Vec<usize> = (0..mesh.count() as u32).map(|triangle| sets.find(triangle) as usize).collect();
    let (mut areas, mut limb_areas) = (vec![0.0; mesh.count()], vec![0.0; limb_count]);
    for (triangle, area) in mesh.areas.iter().enumerate() {
        areas[patches[triangle]] += area;
        limb_areas[labels[triangle].limb] += area;
    }
    // By patch: its outline, and the triangle of the largest patch beside it.
    let mut outlines: BTreeMap<usize, (f32, usize)> = BTreeMap::new();
    for seam in between {
        for [own, other] in [seam.triangles, [seam.triangles[1], seam.triangles[0]]] {
            let (length, beside) = outlines.entry(patches[own]).or_insert((0.0, other));
            *length += mesh.length(seam);
            *beside = if areas[patches[other]] > areas[patches[*beside]] { other } else { *beside };
        }
    }
    outlines.retain(|&patch, &mut (length, beside)| {
        let is_minor = areas[patch] < 0.15 * limb_areas[labels[patch].limb] && areas[patch] < areas[patches[beside]];
        is_minor && length * length > FLAT_PATCH * areas[patch] && labels[patch].cover != Cover::Skirt
    });
    let heirs: BTreeMap<usize, Label> =
        outlines.into_iter().map(|(patch, (_, beside))| (patch, labels[beside])).collect();
    for (label, patch) in labels.iter_mut().zip(patches) {
        *label = heirs.get(&patch).copied().unwrap_or(*label);
    }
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
