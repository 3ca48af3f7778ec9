//! A glTF model in memory. Indices and sizes are checked once at load, so the other layers can trust them.
//! What has no typed view stays ordered JSON and is written back unchanged.

mod accessor;
mod adopt;
mod attribute;
mod buffers;
mod bvh;
mod check;
mod clip_names;
mod container;
mod dequantize;
mod draco;
mod empty;
mod extensions;
mod image_edit;
mod import;
mod impostors;
mod integers;
mod json;
mod layout;
pub mod limits;
mod material;
mod mesh_data;
mod mesh_edit;
mod meshopt_view;
mod names;
mod node_edit;
mod objects;
mod origin;
mod quantize;
mod read;
mod scene_view;
mod subdivide;
mod transparency;
mod units;
pub mod vrm;
mod write;

pub use accessor::{Accessor, Component, Shape};
pub use attribute::Attribute;
pub use clip_names::{clean_clip_name, matches_glob, pick_clips, unique_name};
pub use image_edit::{IMAGE_EXTENSIONS, ImageUse};
pub use json::{drop_nulls, put_extension, take_extension};
pub use material::{TextureUse, linear_to_srgb, srgb_to_linear};
pub use mesh_data::{Influences, MeshData, add_weight, keep_four, main_joint, rigid_on};
pub use names::{THREE_DROPS, UniqueNames, name_in_three};
pub use objects::*;
pub use origin::{Origin, models_that_name};
pub use scene_view::{INSTANCING, SceneView, VISIBILITY};
pub use transparency::Transparency;

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

pub type Json = serde_json::Map<String, Value>;

/// Accessors that nothing uses are dropped on writing; every other list keeps its order and length.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Document {
    /// `asset`, `samplers`, `cameras`, `extensions` and anything unknown.
    #[serde(flatten)]
    pub rest: Json,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scene: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scenes: Vec<Scene>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<Node>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub meshes: Vec<Mesh>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skins: Vec<Skin>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub animations: Vec<Animation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub materials: Vec<Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub textures: Vec<Value>,
    #[serde(skip)]
    pub images: Vec<Image>,
    #[serde(skip)]
    pub accessors: Vec<Accessor>,
    #[serde(skip)]
    pub foreign: ForeignData,
    /// What a reader has to tell the user, such as a missing texture. Not written.
    #[serde(skip)]
    pub warnings: Vec<String>,
    /// The compression extensions that the reader has undone. Not written.
    #[serde(skip)]
    pub decoded_extensions: Vec<String>,
}

/// Binary data that only an unknown extension can be pointing at. It is written back under the same indices.
#[derive(Debug, Clone, Default)]
pub struct ForeignData {
    accessors: BTreeSet<usize>,
    views: BTreeMap<usize, (Json, Bytes)>,
    /// The chunks of a GLB that glTF does not define, each with its type.
    chunks: Vec<([u8; 4], Bytes)>,
}

impl Document {
    pub fn add_accessor(&mut self, accessor: Accessor) -> usize {
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    /// Lets go of the file's memory, which accessors and images share. Accessors that neither the document uses nor
    /// `kept` names are emptied, and the rest is copied.
    pub fn release_file(&mut self, kept: impl IntoIterator<Item = usize>) {
        let mut is_used = vec![false; self.accessors.len()];
        kept.into_iter().chain(self.foreign.accessors.iter().copied()).for_each(|index| is_used[index] = true);
        self.visit_accessor_indices(|index, _| is_used[*index] = true);
        for (accessor, _) in self.accessors.iter_mut().zip(is_used).filter(|it| !it.1) {
            *accessor = Accessor::from_indices(&[]);
        }
        let accessors = self.accessors.iter_mut().map(|accessor| &mut accessor.bytes);
        let all = accessors.chain(self.images.iter_mut().map(|image| &mut image.bytes));
        all.for_each(|bytes| *bytes = bytes.to_vec().into());
    }

    /// Adds a node under `parent`, or at the top of the shown scene.
    pub fn add_node(&mut self, node: Node, parent: Option<usize>) -> usize {
        let index = self.nodes.len();
        if parent.is_none() && self.scenes.is_empty() {
            self.scenes.push(Scene { nodes: self.roots(), ..Scene::default() });
            self.scene = Some(0);
        }
        self.nodes.push(node);
        match parent {
            Some(parent) => self.nodes[parent].children.push(index),
            None => self.scenes[self.scene.unwrap_or(0)].nodes.push(index),
        }
        index
    }

    /// A joint's place in a skin. Some exporters list only the joints that had weight, so it may have to be added,
    /// with the inverse bind matrix `unbind`.
    pub fn joint_slot(&mut self, skin: usize, node: usize, unbind: glam::Mat4) -> u32 {
        let count = self.skins[skin].joints.len();
        if let Some(slot) = self.skins[skin].joints.iter().position(|&joint| joint == node) {
            return slot as u32;
        }
        let stored = self.skins[skin].inverse_bind_matrices.map(|index| self.accessors[index].matrices());
        let mut matrices = stored.unwrap_or_default();
        matrices.resize(count, glam::Mat4::IDENTITY);
        matrices.push(unbind);
        self.skins[skin].inverse_bind_matrices = Some(self.add_accessor(Accessor::from_matrices(&matrices)));
        self.skins[skin].joints.push(node);
        // The skin's stated root has to lie above all its joints.
        self.skins[skin].skeleton = self.skins[skin].skeleton.filter(|&top| self.subtrees(&[top]).contains(&node));
        count as u32
    }

    pub fn parents(&self) -> Vec<Option<usize>> {
        let mut parents = vec![None; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            node.children.iter().for_each(|&child| parents[child] = Some(index));
        }
        parents
    }

    /// The top nodes of the shown scene, or of the whole file when it has no scene.
    pub fn roots(&self) -> Vec<usize> {
        match self.scenes.get(self.scene.unwrap_or(0)) {
            Some(scene) => scene.nodes.clone(),
            None => self.parents().iter().enumerate().filter(|(_, parent)| parent.is_none()).map(|(i, _)| i).collect(),
        }
    }

    /// These nodes and all below them, parents first.
    pub fn subtrees(&self, tops: &[usize]) -> Vec<usize> {
        let mut found = Vec::new();
        let mut waiting: Vec<usize> = tops.iter().rev().copied().collect();
        while let Some(node) = waiting.pop() {
            found.push(node);
            waiting.extend(self.nodes[node].children.iter().rev());
        }
        found
    }

    /// The nodes of the shown scene, parents first.
    pub fn shown_nodes(&self) -> Vec<usize> {
        self.subtrees(&self.roots())
    }

    /// A node's name, or "node 7" when it has none.
    pub fn node_label(&self, node: usize) -> String {
        self.nodes[node].name.clone().unwrap_or_else(|| format!("node {node}"))
    }

    /// Calls `visit` on every index of an accessor that the document is known to hold.
    fn visit_accessor_indices(&mut self, mut visit: impl FnMut(&mut usize, accessor::Usage)) {
        use accessor::Usage;
        for primitive in self.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
            primitive.attributes.values_mut().for_each(|index| visit(index, Usage::Vertices));
            let targets = primitive.targets.iter_mut().flat_map(|target| target.values_mut());
            targets.for_each(|index| visit(index, Usage::MorphOffsets));
            let is_list = primitive.mode.is_none_or(|mode| mode == gltf::json::mesh::TRIANGLES);
            let usage = if is_list { Usage::Triangles } else { Usage::Indices };
            primitive.indices.iter_mut().for_each(|index| visit(index, usage));
        }
        for index in self.skins.iter_mut().filter_map(|skin| skin.inverse_bind_matrices.as_mut()) {
            visit(index, Usage::Other);
        }
        for sampler in self.animations.iter_mut().flat_map(|animation| &mut animation.samplers) {
            visit(&mut sampler.input, Usage::Keys);
            visit(&mut sampler.output, Usage::Keys);
        }
        for node in &mut self.nodes {
            let instancing = node.rest.get_mut("extensions").and_then(|all| all.get_mut(INSTANCING));
            let attributes = instancing.and_then(|it| it.get_mut("attributes")).and_then(Value::as_object_mut);
            for value in attributes.into_iter().flat_map(|attributes| attributes.values_mut()) {
                if let Some(mut index) = as_index(value) {
                    visit(&mut index, Usage::Other);
                    *value = index.into();
                }
            }
        }
    }
}

/// A JSON value as an index into one of the document's lists.
pub fn as_index(value: &Value) -> Option<usize> {
    value.as_u64().and_then(|index| usize::try_from(index).ok())
}
