//! New weights on the skeleton that a file has. Its nodes, clips and triangles stay as they are.

mod bones;

use super::bind::weigh;
use crate::character::{Figure, Mark, Part, Pose};
use crate::document::{Document, Influences, main_joint, rigid_on};
use crate::geometry::Surface;
use crate::{Error, Result};
use bones::Joints;
use glam::Mat4;
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
pub struct Reskinned {
    pub vertices: usize,
    /// How many bones deform.
    pub bones: usize,
    /// Roots, controls, sockets and end markers, which take no weight.
    pub skipped: Vec<String>,
}

/// `rigid` gives each vertex one bone.
pub fn reskin(document: &mut Document, rigid: bool, marks: &[Mark]) -> Result<Reskinned> {
    let figure = Figure::read(document);
    let world = Pose::bind(document, &figure.hierarchy).world(&figure.hierarchy);
    let parts = parts_to_bind(document, &figure)?;
    let skins: Vec<usize> = parts.iter().map(|&(_, skin)| skin).collect();
    let joints = Joints::read(document, &figure, &skins, &world);
    if !joints.deforms.contains(&true) {
        return Err(Error::new("all its bones are roots or controls", "Leave out --reskin to fit a new skeleton"));
    }
    // From a skin's vertices to the world. In the bind pose every joint agrees on it.
    let space = |skin: usize| {
        let bound = || figure.skins[skin].iter();
        let deforms =
            |node: usize| joints.nodes.iter().zip(&joints.deforms).any(|(&it, &deforms)| it == node && deforms);
        bound()
            .find(|it| deforms(it.0))
            .or(bound().next())
            .map_or(Mat4::IDENTITY, |&(node, unbind)| world[node] * unbind)
    };
    let spaces: Vec<Mat4> = (0..document.skins.len()).map(space).collect();
    let mut surface = Surface::default();
    for &(part, skin) in &parts {
        let to_world = if document.nodes[part.node].skin.is_some() { spaces[skin] } else { world[part.node] };
        let positions = part.data.positions().iter().map(|&position| to_world.transform_point3(position));
        surface.append(&Vec::from_iter(positions), &part.data.triangles);
    }
    let is_sound = surface.area().is_normal() && surface.positions.iter().all(|position| position.is_finite());
    if !is_sound || !joints.nodes.iter().all(|&node| world[node].is_finite()) {
        return Err(Error::new("its bound mesh has no area", "Check for a bone or a node with a scale of zero"));
    }
    let mut weights = weigh(&surface, &joints.spine(), marks, |solid| joints.skeleton(solid))?.into_iter();

    let skipped = joints.nodes.iter().zip(&joints.deforms).filter(|(_, deforms)| !**deforms);
    let skipped: Vec<String> = skipped.map(|(&node, _)| document.node_label(node)).collect();
    let (nodes, mut skinned_now) = (joints.nodes, Vec::new());
    for (part, skin) in parts {
        let mut own: Vec<Influences> = weights.by_ref().take(part.data.vertex_count()).collect();
        let mut slots = vec![None; nodes.len()];
        for influences in &mut own {
            if rigid {
                *influences = rigid_on(main_joint(influences));
            }
            for (bone, _) in influences {
                let node = nodes[*bone as usize];
                *bone = *slots[*bone as usize]
                    .get_or_insert_with(|| document.joint_slot(skin, node, world[node].inverse() * spaces[skin]));
            }
        }
        let mut data = part.data.clone();
        if document.nodes[part.node].skin.is_none() {
            data.transform(spaces[skin].inverse() * world[part.node]);
            skinned_now.push((part.node, skin));
        }
        data.set_influences(&own, 4);
        document.set_mesh_data(part.mesh, part.primitive, &data);
    }
    skinned_now.into_iter().for_each(|(node, skin)| document.nodes[node].skin = Some(skin));
    Ok(Reskinned { vertices: surface.positions.len(), bones: nodes.len() - skipped.len(), skipped })
}

/// The skinned parts with their skins. A file with a skeleton and no such part has its loose meshes bound.
fn parts_to_bind<'a>(document: &Document, figure: &'a Figure) -> Result<Vec<(&'a Part, usize)>> {
    let largest = (0..document.skins.len()).max_by_key(|&skin| document.skins[skin].joints.len());
    let largest = largest.ok_or_else(|| Error::new("it has no skeleton to keep", "Leave out --reskin to fit one"))?;
    let mut parts: Vec<_> = figure.parts.iter().filter_map(|it| Some((it, document.nodes[it.node].skin?))).collect();
    if parts.is_empty() {
        let joints = &document.skins[largest].joints;
        let is_loose = |part: &&Part| !figure.hierarchy.lineage(part.node).any(|node| joints.contains(&node));
        let is_shared = |part: &&Part| {
            part.instance.is_some() || document.nodes.iter().filter(|node| node.mesh == Some(part.mesh)).count() > 1
        };
        parts = figure.parts.iter().filter(|it| is_loose(it) && !is_shared(it)).map(|part| (part, largest)).collect();
    }
    if parts.iter().all(|(part, _)| part.data.triangles.is_empty()) {
        return Err(Error::new("it has a skeleton and no mesh to bind to it", "Put a mesh on it with glb-transfer"));
    }
    Ok(parts)
}
