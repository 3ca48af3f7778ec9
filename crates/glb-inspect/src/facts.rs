//! What a model holds. These fields are the JSON report.

use glam::Vec3;
use glbcore::character::{Body, Figure, Rig, RoleSource};
use glbcore::document::{Animation, Document};
use glbcore::geometry::{Bounds, Surface};
use glbcore::text::count;
use serde::Serialize;
use std::collections::BTreeSet;

const LARGEST_SHOWN: usize = 5;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Facts {
    pub generator: Option<String>,
    pub nodes: usize,
    pub triangles: usize,
    pub vertices: usize,
    /// Groups of triangles that share stored vertices: mostly UV charts.
    pub parts: usize,
    /// Groups of triangles that share positions.
    pub islands: usize,
    pub bounds: Option<Bounds>,
    pub size: Vec3,
    pub objects: Vec<Object>,
    pub largest_parts: Vec<Piece>,
    pub largest_islands: Vec<Piece>,
    pub skins: Vec<Skin>,
    /// The most joints that move one vertex.
    pub influences: usize,
    pub body: Option<Body>,
    pub roles_from: Option<RoleSource>,
    pub clips: Vec<Clip>,
    pub morph_targets: Vec<String>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    pub extensions: Vec<String>,
}

/// A node of the shown scene that has a mesh.
#[derive(Serialize, PartialEq)]
pub struct Object {
    pub name: String,
    pub primitives: usize,
    pub triangles: usize,
    pub vertices: usize,
    pub skinned: bool,
    pub attributes: BTreeSet<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Piece {
    pub triangles: usize,
    pub size: Vec3,
    pub center: Vec3,
    /// Of its lowest point above the model's.
    pub base_height: f32,
}

#[derive(Serialize, PartialEq)]
pub struct Skin {
    pub name: String,
    pub joints: usize,
    pub bones: Vec<String>,
}

#[derive(Serialize, PartialEq)]
pub struct Clip {
    pub name: String,
    pub seconds: f32,
    pub channels: usize,
    pub keys: usize,
}

#[derive(Serialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct Material {
    pub name: String,
    pub alpha_mode: String,
    pub double_sided: bool,
    pub textured: bool,
}

#[derive(Serialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    pub name: String,
    pub mime_type: String,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub bytes: usize,
}

fn label(name: Option<&str>, kind: &str, index: usize) -> String {
    name.filter(|name| !name.is_empty()).map_or_else(|| format!("{kind} {index}"), str::to_owned)
}

impl Facts {
    pub fn read(document: &Document, figure: &Figure, surface: &Surface) -> Self {
        let bounds = surface.bounds();
        let ((parts, largest_parts), (islands, largest_islands)) =
            rayon::join(|| pieces(surface, bounds), || pieces(&surface.merged().0, bounds));
        let rig = if document.skins.is_empty() { None } else { Rig::read(document) };
        let generator = document.rest.get("asset").and_then(|asset| asset["generator"].as_str());
        let decoded = document.decoded_extensions.iter().cloned();
        Self {
            generator: generator.map(str::to_owned),
            nodes: document.nodes.len(),
            triangles: figure.triangles.len(),
            vertices: figure.vertex_count(),
            parts,
            islands,
            bounds: Some(bounds).filter(|bounds| bounds.min.is_finite() && bounds.max.is_finite()),
            size: bounds.size(),
            objects: objects(document, figure),
            largest_parts,
            largest_islands,
            skins: skins(document),
            influences: figure.parts.iter().flat_map(|part| &part.influences).map(|it| it.len()).max().unwrap_or(0),
            body: rig.as_ref().map(|rig| rig.body),
            roles_from: rig.map(|rig| rig.source),
            clips: document.animations.iter().enumerate().map(|(index, it)| clip(document, it, index)).collect(),
            morph_targets: figure.morph_targets(document).into_iter().map(|target| target.name).collect(),
            materials: (0..document.materials.len()).map(|index| material(document, index)).collect(),
            images: (0..document.images.len()).map(|index| image(document, index)).collect(),
            extensions: document.extensions_used().map(str::to_owned).chain(decoded).collect(),
        }
    }

    /// Of the largest skin.
    pub fn joints(&self) -> usize {
        self.skins.iter().map(|skin| skin.joints).max().unwrap_or(0)
    }

    pub fn summary(&self) -> String {
        let counts = [
            (self.triangles, "triangle"),
            (self.islands, "island"),
            (self.joints(), "joint"),
            (self.clips.len(), "clip"),
        ];
        counts.map(|(number, noun)| count(number, noun)).join(", ")
    }
}

/// How many connected pieces there are, and those with the most triangles.
fn pieces(surface: &Surface, whole: Bounds) -> (usize, Vec<Piece>) {
    let islands = surface.islands();
    let mut all = vec![(0, Bounds::EMPTY); islands.count];
    for (triangle, &island) in islands.of_triangle.iter().enumerate() {
        let (triangles, bounds) = &mut all[island as usize];
        *triangles += 1;
        *bounds = surface.corners(triangle).into_iter().fold(*bounds, Bounds::with);
    }
    all.sort_by_key(|piece| std::cmp::Reverse(piece.0));
    let piece = |(triangles, bounds): (usize, Bounds)| Piece {
        triangles,
        size: bounds.size(),
        center: bounds.center(),
        base_height: bounds.min.y - whole.min.y,
    };
    (islands.count, all.into_iter().take(LARGEST_SHOWN).map(piece).collect())
}

fn objects(document: &Document, figure: &Figure) -> Vec<Object> {
    let mut triangles = vec![0; document.nodes.len()];
    figure.parts.iter().for_each(|part| triangles[part.node] += part.triangles.len());
    let object = |node: usize| {
        let primitives = &document.meshes[document.nodes[node].mesh?].primitives;
        let positions = primitives.iter().filter_map(|primitive| primitive.attributes.get("POSITION"));
        Some(Object {
            name: document.node_label(node),
            primitives: primitives.len(),
            triangles: triangles[node],
            vertices: positions.map(|&accessor| document.accessors[accessor].count).sum(),
            skinned: document.nodes[node].skin.is_some(),
            attributes: primitives.iter().flat_map(|primitive| primitive.attributes.keys().cloned()).collect(),
        })
    };
    document.shown_nodes().into_iter().filter_map(object).collect()
}

fn skins(document: &Document) -> Vec<Skin> {
    let skins = document.skins.iter().enumerate().map(|(index, skin)| Skin {
        name: label(skin.name.as_deref(), "skin", index),
        joints: skin.joints.len(),
        bones: skin.joints.iter().map(|&node| document.node_label(node)).collect(),
    });
    skins.collect()
}

fn clip(document: &Document, animation: &Animation, index: usize) -> Clip {
    let inputs = || animation.channels.iter().map(|channel| animation.samplers[channel.sampler].input);
    let ends = BTreeSet::from_iter(inputs()).into_iter().filter_map(|input| document.accessors[input].floats().pop());
    Clip {
        name: label(animation.name.as_deref(), "clip", index),
        seconds: ends.fold(0.0, f32::max),
        channels: animation.channels.len(),
        keys: inputs().map(|input| document.accessors[input].count).sum(),
    }
}

fn material(document: &Document, index: usize) -> Material {
    let json = &document.materials[index];
    Material {
        name: label(json["name"].as_str(), "material", index),
        alpha_mode: json["alphaMode"].as_str().unwrap_or("OPAQUE").to_owned(),
        double_sided: json["doubleSided"] == true,
        textured: document.base_color(Some(index)).1.is_some(),
    }
}

fn image(document: &Document, index: usize) -> Image {
    let image = &document.images[index];
    let (width, height) = image.dimensions().unzip();
    let name = label(image.rest.get("name").and_then(|name| name.as_str()), "image", index);
    Image { name, mime_type: image.mime_type.clone(), width, height, bytes: image.bytes.len() }
}
