//! The parts of the surface that stand off from the flesh around the bones, and where each meets that flesh.

use super::segmentation::{Label, Segmentation};
use super::welded::Touch;
use crate::character::Role;
use crate::geometry::{DisjointSets, Flood};
use glam::Vec3;
use std::collections::BTreeMap;

/// Flesh surrounds the cells that a bone reaches for this cost, which is about that many times their depth.
const FLESH_COST: f32 = 1.3;
/// The balls of those cells are widened by this factor and by this many cells, to take in folds and clothes.
const FLESH_SLACK: (f32, f32) = (1.2, 1.5);

/// Triangles that stand off and hang together.
#[derive(Default)]
pub(super) struct Piece {
    pub triangles: Vec<usize>,
    pub area: f32,
    /// By bone, where the piece meets its flesh.
    pub contacts: BTreeMap<usize, Contact>,
}

#[derive(Default)]
pub(super) struct Contact {
    pub length: f32,
    moment: Vec3,
}

impl Contact {
    pub fn middle(&self) -> Vec3 {
        self.moment / self.length.max(f32::MIN_POSITIVE)
    }
}

pub(super) fn pieces(
    segmentation: &Segmentation,
    standing: &[bool],
    labels: &[Label],
    bridges: &[Touch],
) -> Vec<Piece> {
    let mesh = segmentation.mesh;
    let seams = || mesh.seams.iter().filter(|it| it.triangles.iter().any(|&triangle| standing[triangle]));
    let seams = || seams().map(|seam| (seam.triangles, mesh.length(seam)));
    let touches = || mesh.touches.iter().chain(bridges).map(|it| (it.triangles, mesh.areas[it.triangles[0]].sqrt()));
    let mut sets = DisjointSets::new(mesh.count());
    for ([a, b], _) in seams().chain(touches()).filter(|&([a, b], _)| standing[a] && standing[b]) {
        sets.join(a as u32, b as u32);
    }
    let mut pieces: BTreeMap<u32, Piece> = BTreeMap::new();
    for triangle in (0..mesh.count()).filter(|&triangle| standing[triangle]) {
        let piece = pieces.entry(sets.find(triangle as u32)).or_default();
        piece.triangles.push(triangle);
        piece.area += mesh.areas[triangle];
    }
    for ([a, b], length) in seams().chain(touches()).filter(|&([a, b], _)| standing[a] != standing[b]) {
        let (off, flesh) = if standing[a] { (a, b) } else { (b, a) };
        let contact = pieces.entry(sets.find(off as u32)).or_default().contacts.entry(labels[flesh].bone).or_default();
        contact.length += length;
        contact.moment += segmentation.cores[off] * length;
    }
    pieces.into_values().collect()
}

/// By triangle.
pub(super) fn standing_off(segmentation: &Segmentation, flood: &Flood) -> Vec<bool> {
    let (mesh, solid) = (segmentation.mesh, &segmentation.mesh.solid);
    let near = solid.cells.iter().map(|&cell| cell as usize).filter(|&cell| flood.costs[cell] < FLESH_COST);
    // A head is round, and its paths start far from its middle.
    let is_central = |&cell: &usize| {
        let (limbs, bone) = (segmentation.limbs, usize::from(flood.labels[cell]));
        limbs.skeleton.bones[bone].role != Some(Role::Head)
            || limbs.distance(bone, solid.grid.center(cell)) < 0.5 * solid.depths[cell]
    };
    let near = near.filter(is_central);
    let flesh =
        solid.covered_by(near.map(|it| (it, FLESH_SLACK.0 * solid.depths[it] + FLESH_SLACK.1 * solid.grid.cell)));
    let is_off = |triangle: usize| !solid.grid.surrounding(mesh.centres[triangle]).iter().any(|&cell| flesh[cell]);
    (0..mesh.count()).map(is_off).collect()
}
