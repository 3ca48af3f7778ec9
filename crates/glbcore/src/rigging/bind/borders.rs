//! Moves the borders between limbs into the creases near them, by graph cuts.

use super::graph_cut::Graph;
use super::limbs::TRUNK;
use super::segmentation::{Cover, Label};
use super::welded::{Seam, WeldedMesh};
use crate::geometry::DisjointSets;
use glam::Vec3;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// A border may move by this share of the size, and over this many triangles.
const BAND: (f32, u32) = (0.05, 24);
/// How much the label of a buried triangle is trusted.
const BURIED_TRUST: f32 = 0.25;
/// The square of its outline over its area, for half a ball. A patch with more is flat, and no body part.
const FLAT_PATCH: f32 = 6.3;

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
