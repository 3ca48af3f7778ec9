//! Which triangles are cloth or hair: where the recogniser and the shape agree, as far as the creases round it.

use super::graph_cut::select;
use super::leg_pair::LegPair;
use super::limbs::{Kind, Limbs, TRUNK};
use super::segmentation::{Cover, Label, Segmentation};
use crate::character::{BodyPart, Role};
use crate::geometry::{DisjointSets, Surface};
use crate::recognition::Shares;
use crate::rigging::cloth::Loose;
use glam::Vec3;
use std::collections::BTreeMap;

/// What a certainty is worth against the length of a border.
const GAIN: f32 = 4.0;
/// How sure the recogniser must be: of what hangs as a garment does, of what stands off, and of what looks like flesh.
const ON_GARMENT: f32 = 0.25;
const ON_GROWTH: f32 = 0.5;
const ON_FLESH: f32 = 0.8;
/// The same for what is unlike skin, where the legs cannot be told apart.
const IN_ROBE: f32 = 0.1;
/// In leg lengths: no leg's skin is farther from its bones.
const THICKEST_LEG: f32 = 0.13;
/// A piece of leg is a flat patch when its opening is this share of its area.
const FLAT: f32 = 0.55;
/// Of the surface: a separate shell this small that lies on cloth is a button or a trim.
const TRIM: f32 = 0.02;

/// By triangle, as `seen` is. `marked` is what the user has said of some. Cloth that was taken for a leg's
/// flesh is labelled anew, so that no cut runs through it.
pub(super) fn find(
    segmentation: &Segmentation,
    leg_pair: Option<&LegPair>,
    seen: Option<Vec<Shares>>,
    marked: &[(usize, BodyPart)],
    labels: &mut [Label],
) -> Vec<Option<Loose>> {
    let Segmentation { mesh, limbs, .. } = segmentation;
    let is_garment = |label: &Label| matches!(label.cover, Cover::Cape | Cover::Skirt);
    let by_shape = |label: &Label| Shares::only(if is_garment(label) { BodyPart::Cloth } else { BodyPart::Trunk });
    let seen = seen.unwrap_or_else(|| labels.iter().map(by_shape).collect());
    let stands_off = |label: &Label| {
        (label.cover != Cover::Flesh && !label.cover.is_rigid()).then(|| Loose::On(limbs.part(label.limb)))
    };
    let mut loose: Vec<Option<Loose>> = labels.iter().map(stands_off).collect();
    // The lining of a skirt faces the legs, and the folds and the underside of a robe lie anyhow.
    let needed_on_flesh = |triangle: usize, legs: &LegPair| {
        let (bones, centre) = (legs.legs.iter().flat_map(|&leg| &limbs.all[leg].bones), mesh.centres[triangle]);
        let spoke =
            bones.map(|&bone| centre - limbs.foot(bone, centre)).min_by(|a, b| a.length().total_cmp(&b.length()));
        let (outwards, distance) = spoke.unwrap_or_default().normalize_and_length();
        let is_like_skin = outwards.dot(mesh.normals[triangle]) > 0.5 && distance < THICKEST_LEG * legs.length();
        match legs.is_robed() && !legs.is_parted_at(centre) {
            _ if is_like_skin => ON_FLESH,
            true => IN_ROBE,
            false => ON_GROWTH,
        }
    };
    for (part, found) in [(BodyPart::Cloth, Loose::Cloth), (BodyPart::Hair, Loose::Hair)] {
        let pull = |(triangle, label): (usize, &Label)| {
            let is_low = leg_pair.is_some_and(|legs| legs.is_below_hips(mesh.centres[triangle]));
            let needed = match (part, limbs.all[label.limb].kind, label.cover) {
                (BodyPart::Cloth, Kind::Trunk | Kind::Leg(_), Cover::Cape | Cover::Skirt) => ON_GARMENT,
                (BodyPart::Cloth, Kind::Trunk | Kind::Leg(_), Cover::Growth) => ON_GROWTH,
                (BodyPart::Cloth, Kind::Trunk | Kind::Leg(_), Cover::Flesh) if is_low => {
                    needed_on_flesh(triangle, leg_pair?)
                }
                (BodyPart::Hair, Kind::Head, Cover::Growth) => ON_GARMENT,
                (BodyPart::Hair, Kind::Trunk, Cover::Growth | Cover::Cape) => ON_GROWTH,
                _ => return None,
            };
            Some((triangle, GAIN * (seen[triangle].of(&[part]) - needed)))
        };
        let pulls: Vec<(usize, f32)> = labels.iter().enumerate().filter_map(pull).collect();
        select(mesh, &pulls, |_| false).into_iter().for_each(|triangle| loose[triangle] = Some(found));
    }
    add_trims(segmentation, &mut loose);
    leg_pair.into_iter().for_each(|leg_pair| add_strays(limbs, leg_pair, &mesh.surface, labels, &mut loose));
    for &(triangle, part) in marked {
        loose[triangle] = match part {
            BodyPart::Cloth => Some(Loose::Cloth),
            BodyPart::Hair => Some(Loose::Hair),
            _ => None,
        };
    }
    leg_pair.into_iter().for_each(|leg_pair| relabel(segmentation, leg_pair, &loose, labels));
    loose
}

fn add_trims(Segmentation { mesh, .. }: &Segmentation, loose: &mut [Option<Loose>]) {
    let (areas, mut leads) = (mesh.island_areas(), vec![0; mesh.islands.count]);
    for [own, other] in mesh.touches.iter().map(|touch| touch.triangles) {
        let is_on_cloth = loose[own].is_some() && loose[other] == Some(Loose::Cloth);
        leads[mesh.islands.of_triangle[own] as usize] += if is_on_cloth { 1 } else { -2 };
    }
    for (loose, &island) in loose.iter_mut().zip(&mesh.islands.of_triangle) {
        if leads[island as usize] > 0 && areas[island as usize] < TRIM * mesh.total_area {
            *loose = Some(Loose::Cloth);
        }
    }
}

/// A patch that cloth surrounds below the hips is cloth too, unless it is a foot or a leg that sticks out.
/// `labels` and `loose` are by triangle of `surface`.
fn add_strays(limbs: &Limbs, leg_pair: &LegPair, surface: &Surface, labels: &[Label], loose: &mut [Option<Loose>]) {
    let is_body = |&it: &usize| {
        loose[it] != Some(Loose::Cloth) && matches!(limbs.all[labels[it].limb].kind, Kind::Trunk | Kind::Leg(_))
    };
    let (body, mut sets): (Vec<usize>, _) =
        ((0..loose.len()).filter(is_body).collect(), DisjointSets::new(surface.positions.len()));
    body.iter().map(|&it| surface.triangles[it]).for_each(|[a, b, c]| _ = (sets.join(a, b), sets.join(a, c)));
    let on_cloth = surface.triangles.iter().zip(&*loose).filter(|it| *it.1 == Some(Loose::Cloth)).flat_map(|it| it.0);
    let mut patches: BTreeMap<u32, Vec<usize>> = on_cloth.map(|&point| (sets.find(point), Vec::new())).collect();
    for triangle in body {
        patches.get_mut(&sets.find(surface.triangles[triangle][0])).into_iter().for_each(|it| it.push(triangle));
    }
    for patch in patches.values().filter(|patch| patch.iter().all(|&it| leg_pair.is_below_hips(surface.corners(it)[0])))
    {
        let area: f32 = patch.iter().map(|&it| surface.area_normal(it).length()).sum();
        let opening: Vec3 = patch.iter().map(|&it| surface.area_normal(it)).sum();
        let is_on_foot =
            |&it: &usize| matches!(limbs.skeleton.bones[labels[it].bone].role, Some(Role::Foot(_) | Role::Toes(_)));
        let is_large = area > (THICKEST_LEG * leg_pair.length()).powi(2);
        if opening.length() > FLAT * area || !is_large || !patch.iter().any(is_on_foot) {
            patch
                .iter()
                .filter(|&&it| labels[it].cover != Cover::Ground)
                .for_each(|&it| loose[it] = Some(Loose::Cloth));
        }
    }
}

/// New cloth is of a kind with most of the cloth that the shape found below the hips.
fn relabel(segmentation: &Segmentation, leg_pair: &LegPair, loose: &[Option<Loose>], labels: &mut [Label]) {
    let mesh = segmentation.mesh;
    let is_low_cloth = |&it: &usize| loose[it] == Some(Loose::Cloth) && leg_pair.is_below_hips(mesh.centres[it]);
    let low: Vec<usize> = (0..mesh.count()).filter(is_low_cloth).collect();
    let area =
        |cover: Cover| low.iter().filter(|&&it| labels[it].cover == cover).map(|&it| mesh.areas[it]).sum::<f32>();
    let is_cape = area(Cover::Cape) > area(Cover::Skirt);
    for &triangle in &low {
        let label = &mut labels[triangle];
        if matches!(label.cover, Cover::Flesh | Cover::Growth) {
            let is_cape = is_cape && !leg_pair.is_in_front(mesh.centres[triangle]);
            (label.limb, label.cover) = (TRUNK, if is_cape { Cover::Cape } else { Cover::Skirt });
        }
    }
    leg_pair.drape(segmentation, labels);
}
