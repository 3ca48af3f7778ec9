//! Props, capes and skirts: the parts that stand off from the flesh around the bones, and what each hangs from.

use super::hide::Touch;
use super::limbs::{Kind, TRUNK};
use super::stride::Stride;
use super::territory::{Cover, Label, Territory};
use crate::character::{Body, Role};
use crate::geometry::{DisjointSets, Flood};
use std::collections::BTreeMap;

/// Flesh surrounds the cells that a bone reaches for this cost, which is about that many times their depth.
const FLESH_COST: f32 = 1.3;
/// The balls of those cells are widened by this factor and by this many cells, to take in folds and clothes.
const FLESH_SLACK: (f32, f32) = (1.2, 1.5);
/// A hand holds what it touches far more often than a leg or a shoulder does.
const GRIP: f32 = 4.0;
const FOREARM_GRIP: f32 = 1.5;
/// A prop reaches at least this far from the arm, as a share of the size. Anything less is a finger or a cuff.
const PROP_REACH: f32 = 0.07;
/// Less of the surface than this is a fold or a buckle, and no garment.
const SMALLEST_GARMENT: f32 = 0.01;
/// A cape has no more than this share of what hangs below the hips in front of the legs.
const CAPE_FRONT: f32 = 0.15;

/// Triangles that stand off and hang together.
#[derive(Default)]
struct Piece {
    triangles: Vec<usize>,
    /// By bone, the length along which the piece meets its flesh.
    contacts: BTreeMap<usize, f32>,
}

/// Labels for the whole surface, and the places where floating pieces are tied on.
pub(super) fn dress(territory: &mut Territory, stride: Option<&Stride>) -> (Vec<Label>, Vec<Touch>) {
    let flood = territory.flood();
    let (mut labels, bridges) = territory.labels(&flood);
    let standing = standing_off(territory, &flood);
    let (mut claims, mut contested) = (Vec::new(), false);
    for piece in pieces(territory, &labels, &standing, &bridges) {
        let Some(claim) = claim(territory, &labels, &piece, stride) else { continue };
        contested |= claim.cover != Cover::Skirt && piece.triangles.iter().any(|&it| labels[it].limb != claim.limb);
        claims.push((piece, claim));
    }
    // With paths starting in the gear too, it also wins its parts that lie against other flesh.
    if contested {
        for (piece, claim) in claims.iter().filter(|(_, claim)| claim.cover != Cover::Skirt) {
            let cells: Vec<usize> = piece.triangles.iter().filter_map(|&it| territory.cell(it)).collect();
            territory.seeds.extend(cells.into_iter().map(|cell| (cell, claim.bone as u16)));
        }
        labels = territory.labels(&territory.flood()).0;
    }
    labels.iter_mut().zip(standing).filter(|it| it.1).for_each(|(label, _)| label.cover = Cover::Growth);
    for (piece, claim) in claims {
        piece.triangles.iter().for_each(|&triangle| labels[triangle] = claim);
    }
    stride.into_iter().for_each(|stride| stride.drape(territory, &mut labels));
    (labels, bridges)
}

fn standing_off(territory: &Territory, flood: &Flood) -> Vec<bool> {
    let (hide, solid) = (territory.hide, &territory.hide.solid);
    let near = solid.cells.iter().map(|&cell| cell as usize).filter(|&cell| flood.costs[cell] < FLESH_COST);
    let flesh =
        solid.covered_by(near.map(|it| (it, FLESH_SLACK.0 * solid.depths[it] + FLESH_SLACK.1 * solid.grid.cell)));
    let is_off = |triangle: usize| !solid.grid.surrounding(hide.centres[triangle]).0.iter().any(|&cell| flesh[cell]);
    (0..hide.count()).map(is_off).collect()
}

fn pieces(territory: &Territory, labels: &[Label], standing: &[bool], bridges: &[Touch]) -> Vec<Piece> {
    let hide = territory.hide;
    let seams = || hide.seams.iter().map(|seam| (seam.triangles, hide.length(seam)));
    let touches = || hide.touches.iter().chain(bridges).map(|it| (it.triangles, hide.areas[it.triangles[0]].sqrt()));
    let mut sets = DisjointSets::new(hide.count());
    for ([a, b], _) in seams().chain(touches()).filter(|&([a, b], _)| standing[a] && standing[b]) {
        sets.join(a as u32, b as u32);
    }
    let mut pieces: BTreeMap<u32, Piece> = BTreeMap::new();
    for triangle in (0..hide.count()).filter(|&triangle| standing[triangle]) {
        pieces.entry(sets.find(triangle as u32)).or_default().triangles.push(triangle);
    }
    for ([a, b], length) in seams().chain(touches()).filter(|&([a, b], _)| standing[a] != standing[b]) {
        let (off, flesh) = if standing[a] { (a, b) } else { (b, a) };
        *pieces.entry(sets.find(off as u32)).or_default().contacts.entry(labels[flesh].bone).or_default() += length;
    }
    pieces.into_values().collect()
}

/// The label for all of a piece; None for one that stays with whatever reaches each part of it.
fn claim(territory: &Territory, labels: &[Label], piece: &Piece, stride: Option<&Stride>) -> Option<Label> {
    let (hide, limbs) = (territory.hide, territory.limbs);
    if limbs.skeleton.body != Body::Humanoid {
        return None;
    }
    let grip = |bone: usize| match limbs.skeleton.bones[bone].role {
        _ if limbs.is_hand(bone) => GRIP,
        Some(Role::LowerArm(_)) => FOREARM_GRIP,
        _ => 1.0,
    };
    let mut holds = vec![0.0; limbs.all.len()];
    piece.contacts.iter().for_each(|(&bone, length)| holds[limbs.of_bone[bone]] += length * grip(bone));
    // Trunk and legs wear a garment together.
    let is_worn = |limb: usize| matches!(limbs.all[limb].kind, Kind::Trunk | Kind::Leg(_));
    let worn: f32 = (0..holds.len()).filter(|&limb| is_worn(limb)).map(|limb| holds[limb]).sum();
    let limb = (0..holds.len()).filter(|&limb| !is_worn(limb)).max_by(|&a, &b| holds[a].total_cmp(&holds[b]));
    let strongest = |limb: usize| {
        let own = piece.contacts.iter().filter(|(bone, _)| limbs.of_bone[**bone] == limb);
        own.max_by(|a, b| (a.1 * grip(*a.0)).total_cmp(&(b.1 * grip(*b.0)))).map(|(&bone, _)| bone)
    };
    let area: f32 = piece.triangles.iter().map(|&triangle| hide.areas[triangle]).sum();
    let is_large = area > SMALLEST_GARMENT * hide.total_area;

    if let Some(limb) = limb.filter(|&limb| holds[limb] > worn) {
        let bone = strongest(limb).filter(|&bone| grip(bone) > 1.0)?;
        let hand = limbs.skeleton.lineage(bone).filter(|&above| limbs.is_hand(above)).last();
        let gap = |&it: &usize| limbs.all[limb].bones.iter().map(move |&bone| limbs.distance(bone, hide.centres[it]));
        let reaches = piece.triangles.iter().any(|it| gap(it).all(|gap| gap > PROP_REACH * hide.size));
        return reaches.then_some(Label { limb, bone: hand.unwrap_or(bone), cover: Cover::Prop });
    }
    let stride = stride.filter(|_| is_large)?;
    let on_legs = stride.legs.map(|leg| holds[leg]);
    if on_legs[0].max(on_legs[1]) > 0.85 * worn {
        return None;
    }
    let bone = strongest(TRUNK).or(limbs.all[TRUNK].bones.first().copied())?;
    let is_arms = |it: &&usize| !is_worn(labels[**it].limb);
    if piece.triangles.iter().filter(is_arms).map(|&it| hide.areas[it]).sum::<f32>() > 0.6 * area {
        return None;
    }
    let (mut hanging, mut in_front) = (0.0, 0.0);
    for &triangle in piece.triangles.iter().filter(|&&triangle| stride.is_below_hips(hide.centres[triangle])) {
        hanging += hide.areas[triangle];
        in_front += if stride.is_in_front(hide.centres[triangle]) { hide.areas[triangle] } else { 0.0 };
    }
    let is_skirt = stride.is_robed() || in_front > CAPE_FRONT * hanging;
    Some(Label { limb: TRUNK, bone, cover: if is_skirt { Cover::Skirt } else { Cover::Cape } })
}
