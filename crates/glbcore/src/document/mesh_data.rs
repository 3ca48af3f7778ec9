//! One primitive's vertices and triangles, unpacked for editing.

use super::{Accessor, Attribute, Component, Document, Primitive};
use glam::{Mat3, Mat4, Vec2, Vec3};
use gltf::json::mesh::{TRIANGLE_FAN, TRIANGLE_STRIP};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// The joints that move one vertex, each with its weight. The usual four need no allocation.
pub type Influences = smallvec::SmallVec<[(u32, f32); 4]>;

/// All weight on one joint.
pub fn rigid_on(joint: u32) -> Influences {
    smallvec::smallvec![(joint, 1.0)]
}

/// Adds to a joint's weight, which keeps each joint listed once.
pub fn add_weight(influences: &mut Influences, joint: u32, weight: f32) {
    match influences.iter_mut().find(|pair| pair.0 == joint) {
        Some(pair) => pair.1 += weight,
        None => influences.push((joint, weight)),
    }
}

/// The joint with the most weight, whatever the order of the list; joint 0 when there is none.
pub fn main_joint(influences: &Influences) -> u32 {
    influences.iter().max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0))).map_or(0, |pair| pair.0)
}

/// Subtracting the fifth weight from the others leaves four without a step where their order changes.
/// False when nothing is left.
pub fn keep_four(weights: &mut Influences) -> bool {
    /// A smooth blend never dies out entirely. Weights under this are its tail.
    const FAINTEST: f32 = 0.02;
    weights.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    let floor = weights.get(4).map_or(0.0, |fifth| fifth.1).max(FAINTEST);
    weights.iter_mut().for_each(|pair| pair.1 -= floor);
    weights.retain(|pair| pair.1 > 0.0);
    let total: f32 = weights.iter().map(|pair| pair.1).sum();
    weights.iter_mut().for_each(|pair| pair.1 /= total);
    !weights.is_empty()
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct MeshData {
    pub attributes: BTreeMap<String, Attribute>,
    /// Morph targets: offsets for some of the attributes.
    pub targets: Vec<BTreeMap<String, Attribute>>,
    /// Empty for points and lines.
    pub triangles: Vec<[u32; 3]>,
}

impl Document {
    pub fn mesh_data(&self, primitive: &Primitive) -> MeshData {
        let read = |named: &BTreeMap<String, usize>| {
            named.iter().map(|(name, &index)| (name.clone(), Attribute::read(&self.accessors[index]))).collect()
        };
        MeshData {
            attributes: read(&primitive.attributes),
            targets: primitive.targets.iter().map(read).collect(),
            triangles: self.triangles(primitive),
        }
    }

    /// The primitive's triangles, with strips and fans unrolled.
    pub fn triangles(&self, primitive: &Primitive) -> Vec<[u32; 3]> {
        if !primitive.has_triangles() {
            return Vec::new();
        }
        let corners = match primitive.indices {
            Some(indices) => self.accessors[indices].integers(),
            None => (0..self.accessors[primitive.attributes["POSITION"]].count as u32).collect(),
        };
        let runs = corners.windows(3);
        match primitive.mode {
            Some(TRIANGLE_STRIP) => runs.enumerate().map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]).collect(),
            Some(TRIANGLE_FAN) => runs.map(|run| [run[1], run[2], corners[0]]).collect(),
            _ => corners.as_chunks::<3>().0.to_vec(),
        }
    }

    /// Stores `data` and returns `like` pointing at it. Points and lines keep their indices.
    pub fn store_primitive(&mut self, data: &MeshData, like: &Primitive) -> Primitive {
        let mut primitive = like.clone();
        primitive.attributes = self.store_attributes(&data.attributes);
        primitive.targets = data.targets.iter().map(|target| self.store_attributes(target)).collect();
        if primitive.has_triangles() {
            primitive.indices = Some(self.add_accessor(Accessor::from_indices(data.triangles.as_flattened())));
            primitive.mode = None;
        }
        primitive
    }

    /// Replaces one primitive's vertices and triangles. A primitive may not be empty: remove it instead.
    pub fn set_mesh_data(&mut self, mesh: usize, primitive: usize, data: &MeshData) {
        let like = self.meshes[mesh].primitives[primitive].clone();
        self.meshes[mesh].primitives[primitive] = self.store_primitive(data, &like);
    }

    fn store_attributes(&mut self, attributes: &BTreeMap<String, Attribute>) -> BTreeMap<String, usize> {
        let mut stored = BTreeMap::new();
        for (name, attribute) in attributes {
            let accessor = attribute.to_accessor();
            let accessor = if name == "POSITION" { accessor.with_bounds() } else { accessor };
            stored.insert(name.clone(), self.add_accessor(accessor));
        }
        stored
    }
}

impl MeshData {
    pub fn new(positions: &[Vec3], triangles: Vec<[u32; 3]>) -> Self {
        Self { attributes: [("POSITION".into(), Attribute::new(positions))].into(), targets: Vec::new(), triangles }
    }

    pub fn vertex_count(&self) -> usize {
        self.positions().len()
    }

    pub fn positions(&self) -> &[Vec3] {
        self.attributes.get("POSITION").map_or(&[], Attribute::view)
    }

    pub fn positions_mut(&mut self) -> &mut [Vec3] {
        self.attributes.get_mut("POSITION").map_or(&mut [], Attribute::view_mut)
    }

    pub fn normals(&self) -> Option<&[Vec3]> {
        self.attributes.get("NORMAL").map(Attribute::view)
    }

    pub fn uvs(&self, set: usize) -> Option<&[Vec2]> {
        self.attributes.get(&format!("TEXCOORD_{set}")).map(Attribute::view)
    }

    /// Every attribute, those of morph targets included.
    pub fn all_attributes(&self) -> impl Iterator<Item = (&String, &Attribute)> {
        self.attributes.iter().chain(self.targets.iter().flatten())
    }

    fn all_attributes_mut(&mut self) -> impl Iterator<Item = (&String, &mut Attribute)> {
        self.attributes.iter_mut().chain(self.targets.iter_mut().flatten())
    }

    /// Keeps the listed vertices, in that order. The caller renumbers the triangles.
    pub fn keep_vertices(&mut self, vertices: &[u32]) {
        self.all_attributes_mut().for_each(|(_, attribute)| *attribute = attribute.gather(vertices));
    }

    /// Drops vertices that no triangle uses, and returns the old index of each that stays.
    pub fn compact(&mut self) -> Vec<u32> {
        let mut renumbered = vec![u32::MAX; self.vertex_count()];
        let mut kept = Vec::new();
        for corner in self.triangles.as_flattened_mut() {
            let slot = &mut renumbered[*corner as usize];
            if *slot == u32::MAX {
                *slot = kept.len() as u32;
                kept.push(*corner);
            }
            *corner = *slot;
        }
        self.keep_vertices(&kept);
        kept
    }

    /// Appends a vertex mixed from others, whose shares add up to one. Joints come from the largest share.
    pub fn push_blend(&mut self, sources: &[(u32, f32)]) -> u32 {
        let vertex = self.vertex_count() as u32;
        let main = [(sources.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |source| source.0), 1.0)];
        for (name, attribute) in self.all_attributes_mut() {
            let discrete = name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_");
            attribute.push_blend(if discrete { &main } else { sources });
        }
        for (name, attribute) in &mut self.attributes {
            if let ("NORMAL" | "TANGENT", [x, y, z, handedness @ ..]) = (name.as_str(), attribute.at_mut(vertex)) {
                [*x, *y, *z] = Vec3::new(*x, *y, *z).normalize_or(Vec3::Y).to_array();
                handedness.iter_mut().for_each(|sign| *sign = 1f32.copysign(*sign));
            }
        }
        vertex
    }

    /// True when both have the same attributes and morph targets, stored in the same way.
    pub fn has_layout_of(&self, other: &Self) -> bool {
        let layout = |(name, it): (&String, &Attribute)| (name.clone(), it.shape, it.component, it.normalized);
        let sizes = |data: &Self| Vec::from_iter(data.targets.iter().map(BTreeMap::len));
        sizes(self) == sizes(other) && self.all_attributes().map(layout).eq(other.all_attributes().map(layout))
    }

    /// Adds the vertices and triangles of a mesh with the same layout.
    pub fn append(&mut self, other: &Self) {
        let first = self.vertex_count() as u32;
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|vertex| vertex + first)));
        for ((_, ours), (_, theirs)) in self.all_attributes_mut().zip(other.all_attributes()) {
            ours.values.extend_from_slice(&theirs.values);
        }
    }

    /// Moves positions, normals, tangents and morph offsets. A mirroring matrix also reverses the winding.
    pub fn transform(&mut self, matrix: Mat4) {
        self.transform_each(|_| matrix);
    }

    /// The same with a matrix for each vertex, as in skinning. The first decides the winding.
    pub fn transform_each(&mut self, matrix_of: impl Fn(usize) -> Mat4) {
        let linear = |vertex: usize| Mat3::from_mat4(matrix_of(vertex));
        let mirrored = self.vertex_count() > 0 && linear(0).determinant() < 0.0;
        for (vertex, position) in self.positions_mut().iter_mut().enumerate() {
            *position = matrix_of(vertex).transform_point3(*position);
        }
        for offsets in self.targets.iter_mut().filter_map(|target| target.get_mut("POSITION")) {
            offsets.view_mut::<Vec3>().iter_mut().enumerate().for_each(|(vertex, it)| *it = linear(vertex) * *it);
        }
        for name in ["NORMAL", "TANGENT"] {
            let Some(base) = self.attributes.get_mut(name) else { continue };
            for vertex in 0..base.vertex_count() as u32 {
                let turn = linear(vertex as usize);
                let turn = if name == "NORMAL" { turn.inverse().transpose() } else { turn };
                let element = base.at_mut(vertex);
                let turned = turn * Vec3::from_slice(element);
                turned.normalize_or(Vec3::Y).write_to_slice(element);
                element[3..].iter_mut().filter(|_| mirrored).for_each(|handedness| *handedness = -*handedness);
                for offsets in self.targets.iter_mut().filter_map(|target| target.get_mut(name)) {
                    let offset = offsets.at_mut(vertex);
                    let moved = turn * Vec3::from_slice(offset) * turned.length_recip();
                    (if moved.is_finite() { moved } else { Vec3::ZERO }).write_to_slice(offset);
                }
            }
        }
        if mirrored {
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
    }

    /// Each vertex's joints, as indices into its skin, from every set and without zero weights. None without a skin.
    pub fn influences(&self) -> Option<Vec<Influences>> {
        let set =
            |n: usize| self.attributes.get(&format!("JOINTS_{n}")).zip(self.attributes.get(&format!("WEIGHTS_{n}")));
        let sets: Vec<_> = (0..).map_while(set).collect();
        let of_vertex = |vertex: u32| {
            let pairs = sets.iter().flat_map(|(joints, weights)| joints.at(vertex).iter().zip(weights.at(vertex)));
            pairs.filter(|&(_, &weight)| weight > 0.0).map(|(&joint, &weight)| (joint as u32, weight)).collect()
        };
        (!sets.is_empty()).then(|| (0..self.vertex_count() as u32).map(of_vertex).collect())
    }

    /// Stores the largest `limit` influences of each vertex, without repeats and adding up to exactly one.
    /// A vertex with none follows joint 0.
    pub fn set_influences(&mut self, influences: &[Influences], limit: usize) {
        self.remove_influences();
        let is_wide = influences.iter().flatten().any(|&(joint, weight)| joint > u8::MAX.into() && weight > 0.0);
        let component = if is_wide { Component::U16 } else { Component::U8 };
        for set in 0..influences.iter().map(Influences::len).max().unwrap_or(0).min(limit).max(1).div_ceil(4) {
            let four = |vertex: &Influences| {
                let tidied = tidy(vertex, limit);
                let pairs = [0, 1, 2, 3].map(|place| tidied.get(set * 4 + place).copied().unwrap_or_default());
                (pairs.map(|pair| pair.0 as f32), pairs.map(|pair| pair.1))
            };
            let (joints, weights): (Vec<[f32; 4]>, Vec<[f32; 4]>) = influences.par_iter().map(four).unzip();
            if set > 0 && weights.iter().all(|four| four[0] == 0.0) {
                break;
            }
            let column = |values: Vec<[f32; 4]>| Attribute {
                values: values.into_flattened(),
                ..Attribute::new::<[f32; 4]>(&[])
            };
            self.attributes.insert(format!("JOINTS_{set}"), Attribute { component, ..column(joints) });
            self.attributes.insert(format!("WEIGHTS_{set}"), column(weights));
        }
    }

    pub fn remove_influences(&mut self) {
        self.attributes.retain(|name, _| !name.starts_with("JOINTS_") && !name.starts_with("WEIGHTS_"));
    }
}

fn tidy(influences: &Influences, limit: usize) -> Influences {
    // Multiples of 2^-16 add up without rounding, so every reader finds a sum of exactly one.
    const STEPS: f32 = 65536.0;
    let mut merged = Influences::with_capacity(influences.len());
    for &(joint, weight) in influences.iter().filter(|(_, weight)| *weight > 0.0 && weight.is_finite()) {
        add_weight(&mut merged, joint, weight);
    }
    merged.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    merged.truncate(limit.max(1));
    let total: f32 = merged.iter().map(|pair| pair.1).sum();
    merged.iter_mut().for_each(|pair| pair.1 = (pair.1 / total * STEPS).round() / STEPS);
    merged.retain(|pair| pair.1 > 0.0);
    if merged.is_empty() {
        return rigid_on(0);
    }
    merged[0].1 = 1.0 - merged[1..].iter().map(|pair| pair.1).sum::<f32>();
    merged
}
