//! Gives a static mesh another model's skeleton and clips.

mod command;
mod controls;
mod donor;
mod graft;
mod guide;
mod layout;
mod runs;
mod weights;

pub use command::Command;
pub use donor::Donor;

use controls::Controls;
use glbcore::character::{Bone, Chain, Clip, Figure, KeyReducer, Role, restore_avatar};
use glbcore::document::{Document, Influences, MeshData, Node, unique_name};
use glbcore::geometry::SurfaceTree;
use glbcore::rigging::{Fit, FitOptions, FitReport, Retarget};
use glbcore::springs::{ClothBaking, bake_cloth, store_springs};
use glbcore::text::count;
use glbcore::{Error, Result};
use guide::Guide;
use layout::Layout;
use rayon::prelude::*;
use serde::Serialize;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Without a kind of body, the donor's is taken.
    pub fit: FitOptions,
    pub cloth: ClothBaking,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(flatten)]
    pub fit: FitReport,
    pub bones: usize,
    pub clips: Vec<String>,
    /// The share of the plain flesh that took the donor's weights.
    pub matched: f32,
    /// What the donor's travel is multiplied by.
    pub travel_scale: f32,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl Report {
    pub fn summary(&self) -> String {
        format!("{}, {}, {}", self.fit, count(self.bones, "bone"), count(self.clips.len(), "clip"))
    }
}

pub fn transfer(document: &mut Document, donor: &Donor, options: &Options) -> Result<Report> {
    let mut placed = options.fit.fit_and_place(document, Some(donor.rig.body)).map_err(with_donors_remedy)?;
    let surface = placed.statue.surface();
    let (tree, fitted) = (SurfaceTree::for_few_queries(&surface), placed.fit.skeleton.clone());
    let layout = Layout::new(donor, &placed.fit, &tree)?;
    let dressed = guide::dressed_skin(donor, &layout);
    let guide = Guide::new(donor, &layout, &fitted, &dressed);
    let offer = |point, normal, bone| guide.offer(point, normal, bone);
    let fingers = options.fit.fingers || donor.rig.roles.keys().any(|role| matches!(role, Role::Finger(..)));
    let bound = placed.bind(document, &FitOptions { fingers, ..options.fit.clone() }, Some(&offer))?;

    // The donor's bones are laid again, now on the fingers too. Cloth and sockets are bones that it lacks.
    let (mut body, is_finger) = (placed.fit.clone(), |bone: &&Bone| matches!(bone.role, Some(Role::Finger(..))));
    let found = body.skeleton.bones[fitted.bones.len()..].iter().take_while(is_finger).count();
    body.skeleton.bones.truncate(fitted.bones.len() + found);
    let layout = Layout::new(donor, &body, &tree)?;
    let weights = joint_weights(donor, &layout, &placed.fit, &placed.statue.meshes, &bound.weights)?;
    let (fit, mut warnings) = (placed.report(&bound), placed.warnings(&bound));
    warnings.extend(remarks(donor, &body));
    let skin = graft::graft(document, donor, &layout, &body.skeleton, &placed.note());
    graft::add_own_bones(document, skin, donor, &layout, &placed.fit.skeleton);
    let bones = document.skins[skin].joints.len();
    placed.statue.put_back(document, skin, &weights);
    if placed.fit.has_cloth {
        store_springs(document);
    }

    let (mut clips, travel_scale) = retargeted(donor, document, skin, &placed.fit)?;
    warnings.extend(bake_cloth(document, &mut clips, options.cloth));
    let clips = clips.into_iter().map(|clip| add_clip(document, clip)).collect();
    restore_avatar(document);
    Ok(Report { fit, bones, clips, matched: guide.matched_share(), travel_scale, warnings })
}

fn remarks(donor: &Donor, fit: &Fit) -> Vec<String> {
    let path = &donor.name;
    let mut remarks: Vec<String> = donor.document.warnings.iter().map(|it| format!("{path}: {it}")).collect();
    if donor.clips.is_empty() {
        remarks.push(format!("{path} has no clips. Add some with glb-animate or glb-clipmerge"));
    }
    let unmatched = |bone: &Bone| match bone.role {
        None => Some(bone.name.clone()),
        Some(Role::Link(Chain::Spine | Chain::Neck, _)) => None,
        Some(role @ (Role::Link(_, 0) | Role::Jaw | Role::Eye(_))) if donor.rig.node(role).is_none() => {
            Some(role.to_string().trim_end_matches(".1").to_owned())
        }
        Some(_) => None,
    };
    let stiff: Vec<String> = fit.skeleton.bones.iter().filter_map(unmatched).collect();
    if !stiff.is_empty() {
        remarks
            .push(format!("the donor has no bones for these parts, so they move with the body: {}", stiff.join(", ")));
    }
    remarks
}

/// Fitting suggests another kind of body, which this donor's clips would not suit.
fn with_donors_remedy(mut error: Error) -> Error {
    if error.remedy.contains("--body") {
        error.remedy = "Give a donor with the mesh's kind of body, or place joints with --skeleton".into();
    }
    error
}

/// A vertex that no joint moves would hang in the air, so that is an error.
fn joint_weights(
    donor: &Donor,
    layout: &Layout,
    fit: &Fit,
    meshes: &[MeshData],
    solved: &[Vec<Influences>],
) -> Result<Vec<Vec<Influences>>> {
    let mut joint_of = vec![0; layout.laid.len()];
    donor.joints.iter().zip(0..).for_each(|(&node, joint)| joint_of[node] = joint);
    let of_mesh =
        |(mesh, solved): (&MeshData, &Vec<Influences>)| {
            let vertices = mesh.positions().iter().zip(solved);
            Vec::from_iter(vertices.map(|(&point, it)| {
                weights::to_joints(layout, &fit.skeleton, &joint_of, donor.joints.len(), point, it)
            }))
        };
    let weights: Vec<Vec<Influences>> = meshes.iter().zip(solved).map(of_mesh).collect();
    let weighted = weights.iter().flatten().filter(|it| it.iter().map(|pair| pair.1).sum::<f32>().is_normal()).count();
    match meshes.iter().map(MeshData::vertex_count).sum::<usize>() - weighted {
        0 => Ok(weights),
        loose => Err(Error::new(
            format!("{} would follow no bone", count(loose, "vertex")),
            "Look for stray geometry with glb-inspect, or place the joints with --skeleton",
        )),
    }
}

/// The donor's clips for the skin's skeleton, and what their travel was multiplied by.
fn retargeted(donor: &Donor, document: &Document, skin: usize, fit: &Fit) -> Result<(Vec<Clip>, f32)> {
    // Retargeting takes a figure that stands nearly square to the axes for square, so it is shown one that faces +Z.
    let (mut turned, scene) = (document.clone(), document.scene.unwrap_or(0));
    let children = std::mem::take(&mut turned.scenes[scene].nodes);
    turned.add_node(Node { children, rotation: Some(fit.facing().inverse()), ..Node::default() }, None);
    let retarget = Retarget::new(&donor.document, &turned)?.keeping_all_keys();
    let controls = Controls::new(donor, &turned, &document.skins[skin].joints);
    let reducer = KeyReducer::new(&Figure::read(&turned));
    let carry = |theirs: &Clip| {
        let mut ours = retarget.clip(theirs);
        controls.follow(theirs, &mut ours);
        reducer.reduce(&mut ours, KeyReducer::DEFAULT_ERROR);
        ours
    };
    Ok((donor.clips.par_iter().map(carry).collect(), retarget.stride()))
}

/// Returns its name, which is the donor's unless that is empty or taken.
fn add_clip(document: &mut Document, mut clip: Clip) -> String {
    let is_taken = |name: &str| document.animations.iter().any(|it| it.name.as_deref() == Some(name));
    clip.name = unique_name(if clip.name.is_empty() { "clip" } else { &clip.name }, is_taken);
    let animation = clip.store(document);
    document.animations.push(animation);
    clip.name
}
