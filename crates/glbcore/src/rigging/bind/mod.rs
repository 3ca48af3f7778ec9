//! Binds a surface to a skeleton. The volume chooses a limb for each triangle, fused limbs are cut free,
//! and the surface smooths the weights. docs/rigging-method.md describes the steps.

mod borders;
mod correction;
mod cutter;
mod freeing;
mod gear;
mod graph_cut;
mod hanging;
mod leg_pair;
mod limbs;
mod pieces;
mod rods;
mod segmentation;
mod stitch;
mod weights;
mod welded;

use super::Fit;
use super::cloth::{Cloth, Loose};
use super::hands::HandReport;
use super::welded_skin::WeldedSkin;
use crate::Result;
use crate::character::{Body, BodyPart, Mark, Role, Side, Skeleton};
use crate::document::{Influences, MeshData};
use crate::geometry::{Solid, Surface};
use crate::recognition::{ColouredSurface, PartMap, Sight, Views};
use glam::{Quat, Vec3};
use limbs::{Kind, Limbs};
use serde::Serialize;
use std::collections::BTreeMap;
use {
    cutter::Cutter, freeing::Freeing, leg_pair::LegPair, segmentation::Segmentation, weights::Weigher,
    welded::WeldedMesh,
};

pub use limbs::same_limb;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Arms {
    /// Cut it free, or lock it where the cut would show
    #[default]
    Auto,
    /// Always cut it free
    Free,
    /// Lock both arms, so that they ride with the chest
    None,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Legs {
    /// Cut it free, unless the cut would show
    #[default]
    Auto,
    /// Never cut it, so that it stretches what it is joined to
    None,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Props {
    /// Leave it in the body's mesh
    #[default]
    Keep,
    /// Make it a closed mesh of its own, on the hand's socket
    Split,
    /// Delete it, and close the hand's skin
    Remove,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Cuts {
    /// What to do with an arm that is fused to the body
    pub arms: Arms,
    /// What to do with a leg that is fused to the other, or to a cape
    pub legs: Legs,
    pub props: Props,
}

/// What is known of a figure beside its bones.
struct Priors<'a> {
    up: Vec3,
    parts: Option<&'a PartMap>,
    marks: &'a [Mark],
    has_cloth: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LimbState {
    /// It touched nothing.
    Free,
    Cut,
    /// An arm that keeps its bones and rides with the chest.
    Locked,
    /// Another limb that was not cut free. It moves, and stretches what it is joined to.
    Fused,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LimbReport {
    pub state: LimbState,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    /// The area of the caps that freeing it takes, over its own.
    pub cap_share: f32,
    pub holds_prop: bool,
}

#[derive(Debug, Clone)]
pub struct Bound {
    /// Per mesh and vertex, by bone: at most four, adding up to one.
    pub weights: Vec<Vec<Influences>>,
    /// What each triangle was taken for, through all meshes. Caps are left out.
    pub parts: Vec<BodyPart>,
    /// By name, such as `leftArm`.
    pub limbs: BTreeMap<String, LimbReport>,
    /// By side, when fingers were looked for.
    pub hands: BTreeMap<String, HandReport>,
    /// The sides whose props were split off or removed.
    pub props: Vec<&'static str>,
    pub warnings: Vec<String>,
    pub(super) skin: WeldedSkin,
}

impl Bound {
    /// Frees the rest, which is as large again.
    pub fn into_weights(self) -> Vec<Vec<Influences>> {
        self.weights
    }
}

/// Offers weights for a point, given its position, its normal and the bone that it would follow otherwise.
pub type Guide<'a> = dyn Fn(Vec3, Vec3, usize) -> Option<Influences> + Sync + 'a;

/// The meshes and the fit are in one space, and the meshes have some area. Cuts change the meshes, and locked
/// arms and hands that hold something are marked in the skeleton.
/// Weights that a guide offers on plain flesh are kept.
pub fn bind(meshes: &mut [MeshData], fit: &mut Fit, cuts: Cuts, guide: Option<&Guide>) -> Bound {
    let mut stored = Surface::default();
    meshes.iter().for_each(|mesh| stored.append(mesh.positions(), &mesh.triangles));
    let (whole, points) = stored.merged();
    drop(stored);
    let skeleton = fit.skeleton.clone();
    let spine =
        Role::TRUNK[..4].iter().filter(|_| skeleton.body == Body::Humanoid).filter_map(|&role| skeleton.find(role));
    let mesh = WeldedMesh::of(&whole, &Vec::from_iter(spine.map(|bone| skeleton.bones[bone].head)));
    let limbs = Limbs::of(&skeleton);
    let mut reports = BTreeMap::new();
    let priors =
        Priors { up: fit.bearing.up(), parts: fit.parts.as_ref(), marks: &fit.marks, has_cloth: fit.has_cloth };
    let Solved { cutter, weights, loose } =
        solve(&mesh, whole, &limbs, &priors, guide, |segmentation, leg_pair, is_two_handed, cutter| {
            reports = Freeing {
                segmentation,
                leg_pair,
                is_two_handed,
                cuts,
                parts: priors.parts,
                confidence: &fit.confidence,
            }
            .run(cutter);
            if cuts.props != Props::Keep {
                Side::BOTH
                    .into_iter()
                    .filter_map(|side| limbs.find(Kind::Arm(side)))
                    .for_each(|arm| cutter.cut_off_prop(arm));
            }
            reports.iter().filter(|(_, report)| report.state == LimbState::Locked).map(|(&limb, _)| limb).collect()
        });
    let (points, first_cap) = (stitch::stitch(&points, &cutter, meshes), cutter.first_cap());
    let parts: Vec<BodyPart> = cutter.labels.iter().map(|label| label.part(&limbs)).collect();
    let parts = cutter.facets.iter().map(|&facet| parts[facet as usize]).collect();
    let skin = WeldedSkin { surface: cutter.surface, first_cap, parts, loose, weights, points };
    let (weights, parts) = (skin.vertex_weights(), skin.parts[..first_cap].to_vec());
    let mut bound =
        Bound { weights, parts, limbs: BTreeMap::new(), hands: BTreeMap::new(), props: vec![], warnings: vec![], skin };
    for (limb, report) in reports.into_iter().map(|(limb, report)| (&limbs.all[limb], report)) {
        for &bone in &limb.bones {
            let bone = &mut fit.skeleton.bones[bone];
            bone.locked = report.state == LimbState::Locked;
            bone.holds_prop = report.holds_prop && matches!(bone.role, Some(Role::Hand(_)));
        }
        if let (Kind::Arm(side), Some(reason), Arms::Auto) = (limb.kind, report.reason, cuts.arms) {
            let warning =
                format!("locked the {} arm, since {reason}. To cut it free anyway, use --arms free", side.word());
            bound.warnings.push(warning);
        }
        bound.limbs.extend(limb.name().map(|name| (name, report)));
    }
    bound
}

/// Weights for each vertex of a surface that must stay as it is. `skeleton` is given the solid to place bones in.
pub(super) fn weigh(
    stored: &Surface,
    spine: &[Vec3],
    marks: &[Mark],
    skeleton: impl FnOnce(&Solid) -> Skeleton,
) -> Result<Vec<Influences>> {
    let (whole, points) = stored.merged();
    let mesh = WeldedMesh::of(&whole, spine);
    let skeleton = skeleton(&mesh.solid);
    marks.iter().try_for_each(|mark| mark.check(stored, &skeleton))?;
    let limbs = Limbs::of(&skeleton);
    let is_locked = |limb: &usize| limbs.all[*limb].bones.first().is_some_and(|&first| skeleton.bones[first].locked);
    let has_cloth = skeleton.bones.iter().any(|bone| bone.role.and_then(Role::garment).is_some());
    let turn =
        Quat::from_rotation_arc(LegPair::of(&limbs, &mesh.solid, Vec3::Y).map_or(Vec3::Z, |legs| legs.ahead), Vec3::Z);
    let sight = has_cloth.then(|| Sight::of(&ColouredSurface::plain(&mesh.surface), turn, Views::First));
    let priors = Priors { up: Vec3::Y, parts: sight.as_ref().map(|sight| &sight.parts), marks, has_cloth };
    let Solved { cutter, mut weights, loose } =
        solve(&mesh, whole, &limbs, &priors, None, |_, _, _, _| (0..limbs.all.len()).filter(is_locked).collect());
    if has_cloth {
        weights = Cloth::new(&cutter.surface, &loose, weights, &skeleton, turn).weigh(&skeleton);
    }
    Ok(points.iter().map(|&point| weights[point as usize].clone()).collect())
}

struct Solved<'a> {
    cutter: Cutter<'a>,
    /// By point of the cut surface.
    weights: Vec<Influences>,
    /// By triangle of it, or empty when cloth is not looked for.
    loose: Vec<Option<Loose>>,
}

/// `free` may cut the surface, and returns the limbs that are locked.
fn solve<'a>(
    mesh: &'a WeldedMesh,
    whole: Surface,
    limbs: &Limbs,
    priors: &Priors,
    guide: Option<&Guide>,
    free: impl FnOnce(&Segmentation, Option<&LegPair>, bool, &mut Cutter) -> Vec<usize>,
) -> Solved<'a> {
    let ((segmentation, flood), leg_pair) =
        (Segmentation::new(mesh, limbs), LegPair::of(limbs, &mesh.solid, priors.up));
    let gear::GearLabels { mut labels, bridges, is_two_handed, loose } =
        gear::label_gear(&segmentation, flood, leg_pair.as_ref(), priors);
    borders::settle(mesh, limbs.all.len(), &mut labels);
    let mut cutter = Cutter::new(mesh, whole, labels, leg_pair.as_ref().map_or(Vec3::Z, |leg_pair| leg_pair.ahead));
    let mut riders = vec![None; limbs.all.len()];
    for limb in free(&segmentation, leg_pair.as_ref(), is_two_handed, &mut cutter) {
        let mut above = std::iter::successors(limbs.parent(limbs.all[limb].bones[0]), |&bone| limbs.parent(bone));
        riders[limb] = above.find(|&bone| !matches!(limbs.skeleton.bones[bone].role, Some(Role::Shoulder(_))));
    }
    let weigher = Weigher {
        segmentation: &segmentation,
        leg_pair: leg_pair.as_ref(),
        cutter: &cutter,
        bridges: &bridges,
        riders,
        guide,
    };
    let weights = weigher.run();
    // Borders have moved since, and a cap is what it closes.
    let still_loose = |loose: &[Option<Loose>], facet: usize| {
        let is_on_arm = matches!(limbs.all[cutter.labels[facet].limb].kind, Kind::Arm(_));
        loose[cutter.closed(facet)].filter(|&it| !is_on_arm || matches!(it, Loose::On(_)))
    };
    let loose =
        loose.iter().flat_map(|loose| cutter.facets.iter().map(|&it| still_loose(loose, it as usize))).collect();
    Solved { cutter, weights, loose }
}
