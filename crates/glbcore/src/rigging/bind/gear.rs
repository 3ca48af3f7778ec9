//! A humanoid's props, capes and skirts: what each piece that stands off from the flesh hangs from.

use super::Priors;
use super::leg_pair::LegPair;
use super::limbs::{Kind, TRUNK};
use super::pieces::{Contact, Piece, pieces, standing_off};
use super::rods::rods;
use super::segmentation::{Cover, Label, Segmentation, toll};
use super::welded::Touch;
use super::{correction, hanging};
use crate::character::Role;
use crate::geometry::Flood;
use crate::rigging::cloth::Loose;
use glam::Vec3;
use rayon::prelude::*;

/// A hand holds what it touches far more often than a leg or a shoulder does.
const GRIP: f32 = 4.0;
const FOREARM_GRIP: f32 = 1.5;
/// The longest outline of a grip, as a share of the size. A hand that touches more rests on a garment.
const FIST: f32 = 0.3;
/// A prop reaches at least this far from the flesh of the arm, as a share of the size. Less is a finger or a cuff.
const PROP_REACH: f32 = 0.07;
/// A rod's knob lies within this share of the size from its axis.
const ROD_REACH: f32 = 0.06;
/// A second hand holds a prop too when its grip is at least this share of the first's.
const SECOND_GRIP: f32 = 0.1;
/// Both hands carry a prop when the weaker grip is at least this share of the stronger.
const EVEN_GRIP: f32 = 0.6;
/// Less of the surface than this is a fold or a buckle, and no garment.
const SMALLEST_GARMENT: f32 = 0.01;
/// A cape has no more than this share of what hangs below the hips in front of the legs.
const CAPE_FRONT: f32 = 0.15;
/// Hair lies on the back along less than this share of the line where it meets the head. A pack does more.
const HAIR_ON_BACK: f32 = 0.2;

pub(super) struct GearLabels {
    pub labels: Vec<Label>,
    /// Where floating pieces are tied on.
    pub bridges: Vec<Touch>,
    /// One prop runs through both hands, so neither can let go.
    pub is_two_handed: bool,
    /// By triangle, when cloth is looked for.
    pub loose: Option<Vec<Option<Loose>>>,
}

pub(super) fn label_gear(
    segmentation: &Segmentation,
    flood: Flood,
    leg_pair: Option<&LegPair>,
    priors: &Priors,
) -> GearLabels {
    let centres = &segmentation.mesh.centres;
    let look = || priors.parts.map(|parts| centres.par_iter().map(|&centre| parts.at(centre)).collect::<Vec<_>>());
    let ((mut gear, pieces), seen) = rayon::join(|| by_shape(segmentation, flood, leg_pair), look);
    let labels = &mut gear.labels;
    if let Some((parts, seen)) = priors.parts.zip(seen.as_ref()) {
        correction::by_sight(segmentation, parts, seen, labels);
    }
    let marked = correction::by_marks(segmentation, priors.marks, &pieces, labels);
    leg_pair.into_iter().for_each(|leg_pair| leg_pair.drape(segmentation, labels));
    gear.loose = priors.has_cloth.then(|| hanging::find(segmentation, leg_pair, seen, &marked, labels));
    gear
}

fn by_shape(segmentation: &Segmentation, flood: Flood, leg_pair: Option<&LegPair>) -> (GearLabels, Vec<Piece>) {
    let (standing, (mut labels, bridges)) =
        rayon::join(|| standing_off(segmentation, &flood), || segmentation.labels(&flood));
    let pieces = pieces(segmentation, &standing, &labels, &bridges);
    let classifier = leg_pair.map(|leg_pair| GearClassifier { segmentation, leg_pair, labels: &labels });
    let mut claims: Vec<Option<Label>> = pieces.iter().map(|piece| classifier.as_ref()?.claim(piece)).collect();
    let is_two_handed = classifier.is_some_and(|classifier| classifier.share_props(&pieces, &mut claims));

    let is_prop = |claim: &Option<Label>| claim.is_some_and(|it| it.cover == Cover::Prop);
    let rods_in = |(piece, claim)| {
        if is_prop(claim) || !is_large(segmentation, piece) { Vec::new() } else { rods(segmentation, piece) }
    };
    let rods: Vec<_> = pieces.iter().zip(&claims).map(rods_in).collect();

    // With paths starting in the gear too, it also wins its parts that lie against other flesh.
    let mut seeds = Vec::new();
    for ((piece, claim), rods) in pieces.iter().zip(&claims).zip(&rods) {
        seeds.extend(rods.iter().flat_map(|(hand, cells)| cells.iter().map(|&cell| (cell, *hand as u16))));
        let Some(claim) = claim.filter(|claim| claim.cover != Cover::Skirt && rods.is_empty()) else { continue };
        if piece.triangles.iter().any(|&triangle| labels[triangle].limb != claim.limb) {
            seeds.extend(piece.triangles.iter().filter_map(|&it| Some((segmentation.cell(it)?, claim.bone as u16))));
        }
    }
    if !seeds.is_empty() {
        labels = segmentation.labels(&flood.with(&segmentation.mesh.solid, seeds, toll)).0;
    }
    for ((piece, claim), rods) in pieces.iter().zip(claims).zip(rods) {
        let (grid, near) = (&segmentation.mesh.solid.grid, ROD_REACH * segmentation.mesh.size);
        for &triangle in &piece.triangles {
            let (label, centre) = (labels[triangle], segmentation.mesh.centres[triangle]);
            let is_on = |(hand, cells): &(usize, Vec<usize>)| {
                label.bone == *hand && cells.iter().any(|&cell| grid.center(cell).distance(centre) < near)
            };
            let rod = rods.iter().any(is_on).then_some(Label { cover: Cover::Prop, ..label });
            labels[triangle] = rod.or(claim).unwrap_or(Label { cover: Cover::Growth, ..label });
        }
    }
    (GearLabels { labels, bridges, is_two_handed, loose: None }, pieces)
}

fn is_large(segmentation: &Segmentation, piece: &Piece) -> bool {
    piece.area > SMALLEST_GARMENT * segmentation.mesh.total_area
}

struct GearClassifier<'a> {
    segmentation: &'a Segmentation<'a>,
    leg_pair: &'a LegPair,
    labels: &'a [Label],
}

impl GearClassifier<'_> {
    /// The label for all of a piece; None for one that stays with whatever reaches each part of it.
    fn claim(&self, piece: &Piece) -> Option<Label> {
        let limbs = self.segmentation.limbs;
        let holds = self.holds(piece);
        // Trunk and legs wear a garment together.
        let is_worn = |limb: usize| matches!(limbs.all[limb].kind, Kind::Trunk | Kind::Leg(_));
        let worn: f32 = (0..holds.len()).filter(|&limb| is_worn(limb)).map(|limb| holds[limb]).sum();
        let other = (0..holds.len()).filter(|&limb| !is_worn(limb)).max_by(|&a, &b| holds[a].total_cmp(&holds[b]));
        let is_large = is_large(self.segmentation, piece);
        if let Some(limb) = other.filter(|&limb| holds[limb] > worn) {
            let is_own = match limbs.all[limb].kind {
                Kind::Arm(_) => false,
                Kind::Head => holds[TRUNK] < HAIR_ON_BACK * holds[limb] || self.hugs(piece, limb),
                _ => true,
            };
            if is_own || !is_large || !(self.spans_the_back(piece) || self.is_behind_shoulder(piece, limb)) {
                return self.prop(piece, limb);
            }
        } else if !is_large
            || self.leg_pair.legs.iter().any(|&leg| holds[leg] > 0.85 * worn)
            || self.joins_the_shins(piece)
        {
            return None;
        }
        // Wings and tails with bones of their own keep what those reach.
        if self.share(piece, |it| matches!(limbs.all[self.labels[it].limb].kind, Kind::Chain(_) | Kind::Extra(_))) > 0.3
        {
            return None;
        }
        let bone = self.strongest(piece, TRUNK).or(limbs.all[TRUNK].bones.first().copied())?;
        let centre = |triangle: usize| self.segmentation.mesh.centres[triangle];
        let hanging = self.share(piece, |it| self.leg_pair.is_below_hips(centre(it)));
        let in_front =
            self.share(piece, |it| self.leg_pair.is_below_hips(centre(it)) && self.leg_pair.is_in_front(centre(it)));
        let is_skirt = self.leg_pair.is_robed() || in_front > CAPE_FRONT * hanging;
        Some(Label { limb: TRUNK, bone, cover: if is_skirt { Cover::Skirt } else { Cover::Cape } })
    }

    /// A piece as the prop of a limb, if a hand or a forearm holds it and it is large enough.
    fn prop(&self, piece: &Piece, limb: usize) -> Option<Label> {
        let Segmentation { mesh, limbs, radii, .. } = self.segmentation;
        let bone = self.strongest(piece, limb).filter(|&bone| self.grip(bone) > 1.0)?;
        let reach = radii[limb] + PROP_REACH * mesh.size;
        let is_far =
            |&it: &usize| limbs.all[limb].bones.iter().all(|&bone| limbs.distance(bone, mesh.centres[it]) > reach);
        let is_prop = piece.triangles.iter().any(is_far) || self.second_hand(piece, limb).is_some();
        is_prop.then_some(Label { limb, bone: limbs.hand_of(bone).unwrap_or(bone), cover: Cover::Prop })
    }

    /// A prop between both hands goes to the one where it comes out again. True when it comes out of both, or when
    /// it ends in both as a tray does.
    fn share_props(&self, pieces: &[Piece], claims: &mut [Option<Label>]) -> bool {
        let holder = |claim: &Option<Label>| claim.filter(|it| it.cover == Cover::Prop).map(|it| it.limb);
        let mut is_two_handed = false;
        for (index, piece) in pieces.iter().enumerate() {
            let Some(first) = holder(&claims[index]) else { continue };
            let Some(second) = self.second_hand(piece, first) else { continue };
            let goes_on =
                |limb: usize| (0..claims.len()).any(|other| other != index && holder(&claims[other]) == Some(limb));
            match (goes_on(first), goes_on(second)) {
                (true, true) => is_two_handed = true,
                (false, true) => claims[index] = self.prop(piece, second).or(claims[index]),
                (false, false) => {
                    let holds = self.holds(piece);
                    is_two_handed |= is_large(self.segmentation, piece) && holds[second] > EVEN_GRIP * holds[first];
                }
                (true, false) => {}
            }
        }
        is_two_handed
    }

    fn second_hand(&self, piece: &Piece, first: usize) -> Option<usize> {
        let holds = self.holds(piece);
        let grips = |limb: usize| self.strongest(piece, limb).is_some_and(|bone| self.grip(bone) > 1.0);
        (0..holds.len()).find(|&limb| limb != first && holds[limb] > SECOND_GRIP * holds[first] && grips(limb))
    }

    /// Whether much of a piece lies close round the head, as hair and hoods do.
    fn hugs(&self, piece: &Piece, head: usize) -> bool {
        let Segmentation { mesh, limbs, radii, .. } = self.segmentation;
        self.share(piece, |it| limbs.distance(limbs.all[head].bones[0], mesh.centres[it]) < 1.6 * radii[head]) > 0.4
    }

    /// Whether a piece lies behind the trunk, on both sides of the spine.
    fn spans_the_back(&self, piece: &Piece) -> bool {
        let Segmentation { mesh, limbs, .. } = self.segmentation;
        let up = self.leg_pair.up;
        let offset = |triangle: usize| -> Vec3 {
            let centre = mesh.centres[triangle];
            let spine = limbs.all[TRUNK].bones.iter().map(|&bone| &limbs.skeleton.bones[bone]);
            let spine = spine.filter(|bone| bone.role.and_then(Role::side).is_none()).map(|bone| bone.head);
            let level = spine.min_by(|a, b| (*a - centre).dot(up).abs().total_cmp(&(*b - centre).dot(up).abs()));
            centre - level.unwrap_or(centre)
        };
        let (ahead, left) = (self.leg_pair.ahead, up.cross(self.leg_pair.ahead));
        let behind =
            |side: f32| self.share(piece, |it| offset(it).dot(ahead) < 0.0 && offset(it).dot(left) * side > 0.0);
        let [a, b] = [1.0, -1.0].map(behind);
        a.min(b) > 0.2 && a + b > 0.7
    }

    /// Whether a piece leans on an upper arm from behind, as a bedroll or a quiver on one side of the back does.
    fn is_behind_shoulder(&self, piece: &Piece, arm: usize) -> bool {
        let Segmentation { mesh, limbs, radii, .. } = self.segmentation;
        let held = self.strongest(piece, arm).map(|bone| &limbs.skeleton.bones[bone]);
        held.filter(|bone| matches!(bone.role, Some(Role::UpperArm(_)))).is_some_and(|bone| {
            self.share(piece, |it| (bone.head - mesh.centres[it]).dot(self.leg_pair.ahead) > radii[arm]) > 0.8
        })
    }

    /// Whether a piece touches nothing above the knees, as the rest of a base does and no garment.
    fn joins_the_shins(&self, piece: &Piece) -> bool {
        let role = |&bone: &usize| self.segmentation.limbs.skeleton.bones[bone].role;
        let is_low = |bone: &usize| matches!(role(bone), Some(Role::LowerLeg(_) | Role::Foot(_) | Role::Toes(_)));
        !self.leg_pair.is_robed() && piece.contacts.keys().all(is_low)
    }

    /// The share of a piece's area on the triangles that pass a test.
    fn share(&self, piece: &Piece, test: impl Fn(usize) -> bool) -> f32 {
        let passing = piece.triangles.iter().filter(|&&triangle| test(triangle));
        passing.map(|&triangle| self.segmentation.mesh.areas[triangle]).sum::<f32>() / piece.area
    }

    /// By limb, how firmly it holds a piece.
    fn holds(&self, piece: &Piece) -> Vec<f32> {
        let limbs = self.segmentation.limbs;
        let mut holds = vec![0.0; limbs.all.len()];
        let fist = FIST * self.segmentation.mesh.size;
        for (&bone, &Contact { length, .. }) in &piece.contacts {
            holds[limbs.of_bone[bone]] += length + (self.grip(bone) - 1.0) * length.min(fist);
        }
        holds
    }

    /// The bone of a limb that holds a piece most firmly.
    fn strongest(&self, piece: &Piece, limb: usize) -> Option<usize> {
        let own = piece.contacts.iter().filter(|(bone, _)| self.segmentation.limbs.of_bone[**bone] == limb);
        own.map(|(&bone, it)| (bone, it.length * self.grip(bone))).max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    fn grip(&self, bone: usize) -> f32 {
        match self.segmentation.limbs.skeleton.bones[bone].role {
            _ if self.segmentation.limbs.hand_of(bone).is_some() => GRIP,
            Some(Role::LowerArm(_)) => FOREARM_GRIP,
            _ => 1.0,
        }
    }
}
