//! A sound rig to test against, and ways to spoil it.

use crate::Sandbox;
use figures::Statue;
use glam::Vec3;
use glbcore::character::{Binding, Figure, Role};
use glbcore::document::{Document, Influences, rigid_on};
use serde_json::json;

/// The statue with a plain material, rigged by glb-rig with every joint where the statue has it.
pub fn rigged(statue: &Statue) -> Document {
    let (sandbox, mut document) = (Sandbox::default(), statue.document());
    document.materials.push(json!({"name": "Clay", "pbrMetallicRoughness": {"metallicFactor": 0}}));
    document.meshes[0].primitives[0].material = Some(0);
    sandbox.save("statue.glb", &document);
    sandbox.write("bones.json", json!({"yaw": 0, "bones": statue.joints}).to_string());
    let flags = ["statue.glb", "--body", "humanoid", "--skeleton", "bones.json", "--keep-transform"];
    sandbox.run("rig", &flags, &[]).model()
}

pub fn binding(document: &Document) -> Binding {
    Binding::read(document, &Figure::read(document))
}

/// The place in the first skin of the bone with this role.
pub fn slot(document: &Document, role: Role) -> u32 {
    let node = binding(document).rig.and_then(|rig| rig.node(role)).expect("a bone with this role");
    document.skins[0].joints.iter().position(|&joint| joint == node).expect("a joint of the skin") as u32
}

/// A copy in which `change` has seen the position and the weights of each vertex of the first primitive.
pub fn reweighed(document: &Document, change: impl Fn(Vec3, &mut Influences)) -> Document {
    let (mut copy, mut data) = (document.clone(), document.mesh_data(&document.meshes[0].primitives[0]));
    let mut influences = data.influences().expect("a skinned mesh");
    data.positions().iter().zip(&mut influences).for_each(|(&position, weights)| change(position, weights));
    data.set_influences(&influences, 8);
    copy.set_mesh_data(0, 0, &data);
    copy
}

/// A copy in which the triangles above a height share no vertex with those below, as at a UV seam.
pub fn split_at(document: &Document, height: f32) -> Document {
    let (mut copy, mut data) = (document.clone(), document.mesh_data(&document.meshes[0].primitives[0]));
    let chart = |triangle: &[u32; 3]| [f32::from(data.positions()[triangle[0] as usize].y > height), 0.0];
    let uvs: Vec<[f32; 2]> = data.triangles.iter().flat_map(|triangle| [chart(triangle); 3]).collect();
    data.set_corner_attribute("TEXCOORD_0", &uvs);
    copy.set_mesh_data(0, 0, &data);
    copy
}

/// Split at a height, where the upper left side follows `bone` alone and the lower side keeps its weights.
pub fn torn_at(document: &Document, height: f32, bone: Role) -> Document {
    let mut copy = split_at(document, height);
    let (mut data, bone) = (copy.mesh_data(&copy.meshes[0].primitives[0]), slot(document, bone));
    let mut influences = data.influences().expect("a skinned mesh");
    for ((weights, uv), position) in influences.iter_mut().zip(data.uvs(0).expect("UVs")).zip(data.positions()) {
        if uv.x > 0.0 && position.x > 0.0 && position.y < height + 0.05 {
            *weights = rigid_on(bone);
        }
    }
    data.set_influences(&influences, 4);
    copy.set_mesh_data(0, 0, &data);
    copy
}
