//! Corrects the labels that the shape gave, where the recogniser plainly sees another part or the user has marked one.
//! Each correction is a graph cut, so it takes a whole piece as far as its creases, or nothing.

use super::graph_cut::select;
use super::limbs::{Kind, TRUNK};
use super::pieces::Piece;
use super::segmentation::{Cover, Label, Segmentation};
use crate::character::BodyPart::{self, *};
use crate::character::{Body, Chain, Mark, Role, Side};
use crate::geometry::{DisjointSets, SurfaceTree};
use crate::recognition::{PartMap, Shares};
use glam::Vec3;
use std::collections::BTreeMap;

/// Another part must be likelier than the present one by this much, and by more to break up a prop.
const MARGIN: f32 = 0.35;
const PROP_MARGIN: f32 = 0.8;
/// How surely a piece must be seen as arm or cloth for it to be no prop.
const NO_PROP: f32 = 0.7;
/// What a certainty is worth against the length of a border. One label's worth is 1.
const GAIN: f32 = 4.0;
/// Round a limb's own bones the surface is seen as that limb at least this surely, unless it was pinned elsewhere.
const TRUSTED: f32 = 0.3;
/// As shares of the size: how far a mark's pull reaches on flesh, and on what stands off from it.
const MARK_REACH: (f32, f32) = (0.05, 0.12);
/// The pull of a mark at its middle, on the rest of its piece, and against it on the flesh.
const MARK_PULLS: (f32, f32, f32) = (12.0, 0.05, 1.0);

/// `seen` is what `parts` has at each triangle.
pub(super) fn by_sight(segmentation: &Segmentation, parts: &PartMap, seen: &[Shares], labels: &mut [Label]) {
    let Segmentation { mesh, limbs, .. } = segmentation;
    if matches!(limbs.skeleton.body, Body::Blob | Body::Generic) {
        return;
    }
    let is_trusted = |limb: usize, own: &[BodyPart]| {
        let stations = if limb == TRUNK { Vec::new() } else { limbs.stations(limb, 3, 8) };
        stations.iter().map(|&it| parts.at(it).of(own)).sum::<f32>() >= TRUSTED * stations.len() as f32
    };
    // What each limb may be seen as. An empty list is a limb that is left alone.
    let allowed =
        |limb: usize| Some(parts_of(segmentation, limb)).filter(|own| is_trusted(limb, own)).unwrap_or_default();
    let allowed: Vec<Vec<BodyPart>> = (0..limbs.all.len()).map(allowed).collect();
    Side::BOTH.into_iter().for_each(|side| doubt_props(segmentation, seen, side, labels));
    for part in [Head, Tail, Wing, LeftArm, RightArm, LeftProp, RightProp, Trunk] {
        let takers = takers(segmentation, part);
        let Some(own) = takers.first().map(|&limb| &allowed[limb]).filter(|own| !own.is_empty()) else { continue };
        let is_prop = matches!(part, LeftProp | RightProp);
        let has = |label: &Label| takers.contains(&label.limb) && (!is_prop || label.cover != Cover::Growth);
        let lead = |triangle: usize| {
            let (label, shares) = (labels[triangle], &seen[triangle]);
            // An arm and its prop count together against other limbs, and then the likelier of the two is meant.
            let is_meant = !matches!(own[..], [LeftArm | RightArm, _]) || 2.0 * shares.of(&[part]) > shares.of(own);
            let margin = if label.cover == Cover::Prop { PROP_MARGIN } else { MARGIN };
            match takers.contains(&label.limb) {
                true => shares.of(&[part]) - 0.5 - 0.5 * MARGIN,
                _ if allowed[label.limb].is_empty() || !is_meant => -1.0,
                _ => shares.of(own) - shares.of(&allowed[label.limb]) - margin,
            }
        };
        // A humanoid's joints are sure, and the flesh round them is too. Only a prop can hide in it.
        let is_open = |label: &Label| label.cover != Cover::Flesh || is_prop || limbs.skeleton.body != Body::Humanoid;
        let candidates =
            (0..mesh.count()).filter(|&it| !has(&labels[it]) && is_open(&labels[it]) && seen[it].of(own) > 0.1);
        let pulls: Vec<(usize, f32)> = candidates.map(|triangle| (triangle, GAIN * lead(triangle))).collect();
        let taken = select(mesh, &pulls, |triangle| has(&labels[triangle]));
        for triangle in attached(segmentation, &taken, |triangle| takers.contains(&labels[triangle].limb)) {
            let is_worn = part == Trunk && seen[triangle].of(&[Cloth, Hair]) > 0.5;
            let cover = if labels[triangle].cover == Cover::Flesh { Cover::Flesh } else { Cover::Growth };
            labels[triangle] =
                label(segmentation, triangle, if is_worn { Cloth } else { part }, cover).unwrap_or(labels[triangle]);
        }
    }
}

/// What stands off from a hand and is plainly seen as arm is a claw or a hanging sleeve, and no prop. It goes with the
/// bone that it is joined along.
fn doubt_props(Segmentation { mesh, limbs, .. }: &Segmentation, seen: &[Shares], side: Side, labels: &mut [Label]) {
    let Some(arm) = limbs.find(Kind::Arm(side)) else { return };
    let is_held: Vec<bool> = labels.iter().map(|label| label.limb == arm && label.cover == Cover::Prop).collect();
    let (mut sets, mut pieces) = (DisjointSets::new(mesh.count()), BTreeMap::<u32, Vec<usize>>::new());
    let seams = mesh.seams.iter().map(|seam| seam.triangles).filter(|pair| pair.iter().all(|&it| is_held[it]));
    seams.for_each(|[a, b]| _ = sets.join(a as u32, b as u32));
    (0..mesh.count()).filter(|&it| is_held[it]).for_each(|it| pieces.entry(sets.find(it as u32)).or_default().push(it));
    for piece in pieces.values() {
        let shares = Shares::mean(piece.iter().map(|&triangle| (seen[triangle], mesh.areas[triangle])));
        let border: Vec<Vec3> = piece
            .iter()
            .filter(|&&it| mesh.around(it).any(|other| !is_held[other.0]))
            .map(|&it| mesh.centres[it])
            .collect();
        if shares.of(&[BodyPart::arm(side), Cloth]) > NO_PROP && !border.is_empty() {
            let middle = border.iter().sum::<Vec3>() / border.len() as f32;
            let bone = limbs.nearest(&limbs.all[arm].bones, middle, |_| 1.0).unwrap_or(labels[piece[0]].bone);
            piece.iter().for_each(|&triangle| labels[triangle] = Label { limb: arm, bone, cover: Cover::Growth });
        }
    }
}

/// Returns the triangles that each mark took, with what it says of them.
pub(super) fn by_marks(
    segmentation: &Segmentation,
    marks: &[Mark],
    pieces: &[Piece],
    labels: &mut [Label],
) -> Vec<(usize, BodyPart)> {
    let mesh = segmentation.mesh;
    let mut piece_of = vec![None; mesh.count()];
    pieces
        .iter()
        .enumerate()
        .for_each(|(index, piece)| piece.triangles.iter().for_each(|&it| piece_of[it] = Some(index)));
    let tree = std::cell::LazyCell::new(|| SurfaceTree::new(&mesh.surface));
    let spots: Vec<(usize, BodyPart)> =
        marks.iter().filter_map(|it| Some((tree.closest(it.at, f32::MAX)?.triangle, it.is))).collect();
    let nearness = |spot: usize, triangle: usize| {
        let reach = mesh.size * if piece_of[spot].is_some() { MARK_REACH.1 } else { MARK_REACH.0 };
        let is_alike = piece_of[spot] == piece_of[triangle];
        f32::from(is_alike) * (-(mesh.centres[spot].distance(mesh.centres[triangle]) / reach).powi(2)).exp()
    };
    let mut marked = Vec::new();
    for &(spot, part) in &spots {
        let pull = |triangle: usize| {
            let others = spots.iter().filter(|other| other.1 != part).map(|other| nearness(other.0, triangle));
            let rest = if piece_of[spot].is_some() && piece_of[spot] == piece_of[triangle] {
                MARK_PULLS.1
            } else {
                -MARK_PULLS.2
            };
            let pull = MARK_PULLS.0 * (nearness(spot, triangle) - others.sum::<f32>()) + rest;
            (triangle, if triangle == spot { f32::MAX.sqrt() } else { pull })
        };
        let pulls: Vec<(usize, f32)> = (0..mesh.count()).map(pull).collect();
        for triangle in select(mesh, &pulls, |_| false) {
            let cover = if piece_of[triangle].is_some() { Cover::Growth } else { Cover::Flesh };
            labels[triangle] = label(segmentation, triangle, part, cover).unwrap_or(labels[triangle]);
            marked.push((triangle, part));
        }
    }
    marked
}

/// Those of some triangles that hang together with the limb that is to take them. The rest would float off with it.
fn attached(Segmentation { mesh, .. }: &Segmentation, taken: &[usize], is_limb: impl Fn(usize) -> bool) -> Vec<usize> {
    if taken.is_empty() {
        return Vec::new();
    }
    let (mut is_taken, limb) = (vec![false; mesh.count()], mesh.count() as u32);
    taken.iter().for_each(|&triangle| is_taken[triangle] = true);
    let member =
        |triangle: usize| if is_limb(triangle) { Some(limb) } else { is_taken[triangle].then_some(triangle as u32) };
    let mut sets = DisjointSets::new(mesh.count() + 1);
    for [a, b] in mesh.seams.iter().map(|seam| seam.triangles).chain(mesh.touches.iter().map(|touch| touch.triangles)) {
        member(a).zip(member(b)).into_iter().for_each(|(a, b)| _ = sets.join(a, b));
    }
    taken.iter().copied().filter(|&it| member(it).is_some_and(|member| sets.find(member) == sets.find(limb))).collect()
}

/// The limbs that can carry a part. Trunk and legs carry theirs together, since the shape divides those best.
fn takers(segmentation: &Segmentation, part: BodyPart) -> Vec<usize> {
    let limbs = segmentation.limbs;
    let takes = |&limb: &usize| match (part, limbs.all[limb].kind) {
        (_, Kind::Extra(_) | Kind::Chain(Chain::Ear(_) | Chain::Branch(_))) => false,
        (Trunk, _) => matches!(limbs.part(limb), Trunk | LeftLeg | RightLeg),
        (LeftProp | RightProp, kind) => {
            Side::BOTH.iter().any(|&side| kind == Kind::Arm(side) && part == BodyPart::prop(side))
        }
        (Cloth | Hair | Base, kind) => kind == Kind::Trunk,
        _ => limbs.part(limb) == part,
    };
    (0..limbs.all.len()).filter(takes).collect()
}

/// What a limb may be seen as. The body also carries each part that has no bones.
fn parts_of(segmentation: &Segmentation, limb: usize) -> Vec<BodyPart> {
    let limbs = segmentation.limbs;
    match (limbs.all[limb].kind, limbs.part(limb)) {
        (Kind::Extra(_) | Kind::Chain(Chain::Ear(_) | Chain::Branch(_)), _) => Vec::new(),
        (Kind::Arm(side), _) => vec![BodyPart::arm(side), BodyPart::prop(side)],
        (_, Head) => vec![Head, Hair],
        (_, Trunk | LeftLeg | RightLeg) => {
            let boneless = BodyPart::ALL.into_iter().filter(|&part| takers(segmentation, part).is_empty());
            let mut parts: Vec<BodyPart> = boneless.chain([Trunk, LeftLeg, RightLeg, Cloth, Hair, Base]).collect();
            parts.sort_unstable();
            parts.dedup();
            parts
        }
        (_, part) => vec![part],
    }
}

/// For a triangle that is this part. None when the skeleton has no bones for it.
fn label(segmentation: &Segmentation, triangle: usize, part: BodyPart, cover: Cover) -> Option<Label> {
    let limbs = segmentation.limbs;
    let bones = takers(segmentation, part).into_iter().flat_map(|limb| limbs.all[limb].bones.iter().copied());
    let is_prop = matches!(part, LeftProp | RightProp);
    let bones: Vec<usize> =
        bones.filter(|&it| !is_prop || matches!(limbs.skeleton.bones[it].role, Some(Role::Hand(_)))).collect();
    let bone = limbs.nearest(&bones, segmentation.mesh.centres[triangle], |_| 1.0)?;
    let (bone, cover) = match part {
        Base => (0, Cover::Ground),
        Cloth | Hair => (bone, Cover::Cape),
        _ => (bone, if is_prop { Cover::Prop } else { cover }),
    };
    Some(Label { limb: limbs.of_bone[bone], bone, cover })
}
