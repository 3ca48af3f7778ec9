//! Fits a skeleton and solves skin weights.

mod bone_axes;
mod command;
mod names;
mod parts;
mod t_pose;

pub use command::Command;

use glbcore::character::{Body, Naming, Skeleton, restore_avatar};
use glbcore::document::{Document, Influences, add_weight, main_joint, rigid_on};
use glbcore::rigging::{Fit, FitOptions, FitReport, PlacedMesh};
use glbcore::springs::store_springs;
use glbcore::text::count;
use glbcore::{Error, Result};
use names::Names;
use serde::Serialize;
use std::path::PathBuf;

#[derive(Debug, Clone)]
pub struct Options {
    pub fit: FitOptions,
    /// The name of a scheme, or the path of a table of names.
    pub names: PathBuf,
    pub rest: Rest,
    /// Gives each vertex one bone.
    pub rigid: bool,
    /// Cuts the mesh into a closed part per bone, instead of skinning it.
    pub parts: bool,
}

impl Default for Options {
    fn default() -> Self {
        let names = Naming::default().to_string().into();
        Self { fit: FitOptions::default(), names, rest: Rest::Mesh, rigid: false, parts: false }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Rest {
    /// The pose that the mesh came in
    Mesh,
    /// A T-pose; the mesh stays bound in the pose that it came in
    T,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(flatten)]
    pub fit: FitReport,
    pub bones: usize,
    /// The roles that `--names` has no name for.
    pub left_out: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parts: Option<usize>,
    /// The fit as a skeleton file.
    #[serde(skip)]
    pub skeleton_json: String,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl Report {
    pub fn summary(&self) -> String {
        let in_parts = self.parts.map(|parts| format!(", {}", count(parts, "part"))).unwrap_or_default();
        format!("{}, {}{in_parts}", self.fit, count(self.bones, "bone"))
    }
}

pub fn rig(document: &mut Document, options: &Options) -> Result<Report> {
    let names = Names::open(&options.names)?;
    let mut placed = options.fit.fit_and_place(document, None)?;
    let bound = placed.bind(document, &options.fit, None)?;
    let skeleton_json = placed.skeleton_json();
    let (fit_report, warnings) = (placed.report(&bound), placed.warnings(&bound));
    let note = placed.note();
    let (PlacedMesh { statue, mut fit, .. }, mut weights) = (placed, bound.into_weights());

    let mut rest = options.rest_pose(&fit)?;
    let kept = names.apply(&mut fit.skeleton)?;
    let left_out = fit.skeleton.bones.iter().zip(&kept).filter(|(_, kept)| !**kept);
    let left_out = left_out.filter_map(|(bone, _)| Some(bone.role?.to_string())).collect();
    let heirs = fit.skeleton.retain(&kept);
    rest.retain(&kept);
    weights.iter_mut().flatten().for_each(|influences| options.hand_over(influences, &heirs));

    let skin = fit.skeleton.write(document, &note);
    for (bone, &node) in document.skins[skin].joints.iter().enumerate() {
        document.nodes[node].set_transform(rest.local(bone));
    }
    let parts = if options.parts {
        let parts = parts::cut_into_parts(&statue.meshes, &weights);
        Some(statue.put_back_in_parts(document, skin, &weights, parts))
    } else {
        statue.put_back(document, skin, &weights);
        None
    };
    if fit.has_cloth {
        store_springs(document);
    }
    if let Some(scheme) = names.scheme.filter(|_| options.rest == Rest::T) {
        bone_axes::use_axes_of(scheme, document, fit.facing());
    }
    restore_avatar(document);

    Ok(Report { fit: fit_report, bones: fit.skeleton.bones.len(), left_out, parts, skeleton_json, warnings })
}

impl Options {
    /// The skeleton as its nodes will rest.
    fn rest_pose(&self, fit: &Fit) -> Result<Skeleton> {
        let (body, facing) = (fit.skeleton.body, fit.facing());
        if self.rest == Rest::Mesh {
            return Ok(fit.skeleton.clone());
        }
        if body != Body::Humanoid {
            let cause = format!("only a humanoid has a T-pose, and this body is of the kind {body}");
            return Err(Error::new(cause, "Leave out --rest t, or pass --body humanoid"));
        }
        Ok(t_pose::t_pose(&fit.skeleton, facing))
    }

    /// Moves the weight of each bone to its heir.
    fn hand_over(&self, influences: &mut Influences, heirs: &[usize]) {
        let mut merged = Influences::new();
        influences.iter().for_each(|&(bone, weight)| add_weight(&mut merged, heirs[bone as usize] as u32, weight));
        // Parts are cut along lines that only smooth weights can place between vertices.
        *influences = if self.rigid && !self.parts { rigid_on(main_joint(&merged)) } else { merged };
    }
}
