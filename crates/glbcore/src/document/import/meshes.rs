//! Polygons with values at their corners, as indexed triangles with one primitive for each material.

use super::morphs::{self, Morphing};
use super::nodes::{Drawing, skin_of};
use super::skins::Skins;
use super::{Import, affine, single, vector};
use crate::Result;
use crate::document::{Attribute, Influences, Mesh, MeshData, Node, Primitive, unique_name};
use crate::text::count;
use glam::{DAffine3, Mat4, Vec3};
use rustc_hash::FxHashMap;
use serde_json::json;
use std::hash::BuildHasher;

/// The most that every engine reads.
const INFLUENCES: usize = 4;
/// A vertex that loses less than this share of its weight moves the same to the eye.
const NOTICEABLE_WEIGHT: f32 = 0.05;

impl<'a> Import<'a> {
    /// Returns the nodes whose meshes have blend shapes.
    pub(super) fn add_meshes(&mut self) -> Result<Vec<Morphing<'a>>> {
        let (mut skins, mut morphing, mut instances) = (Skins::new(self), Vec::new(), FxHashMap::default());
        for source in &self.scene.nodes {
            let Some(mesh) = source.mesh.as_deref().filter(|mesh| mesh.num_triangles > 0) else { continue };
            let drawing = self.drawing[source.element.typed_id as usize];
            if drawing == Drawing::LowerDetail {
                continue;
            }
            let node = if let Some(skin) = skin_of(mesh) {
                let placed = Some(affine(&source.geometry_to_world)).filter(|it| it.inverse().is_finite());
                let placed = placed.unwrap_or(DAffine3::IDENTITY);
                let (index, joints) = skins.bind(self, skin, placed);
                let weights = self.weights(source, mesh, skin, &joints);
                let mesh = Some(self.add_mesh(source, mesh, single(placed), &weights)?);
                let name =
                    self.name_of(&source.element).map(|name| unique_name(&name, |it| self.is_own_name(source, it)));
                self.document.add_node(Node { name, mesh, skin: Some(index), ..Node::default() }, None)
            } else {
                let Some(node) = self.node_of(source) else { continue };
                let placed = single(affine(&source.geometry_to_node));
                let materials: Vec<u32> = source.materials.iter().map(|it| it.element.typed_id).collect();
                let key = (mesh.element.typed_id, materials, placed.to_cols_array().map(f32::to_bits));
                let index =
                    instances.get(&key).map_or_else(|| self.add_mesh(source, mesh, placed, &[]), |&it| Ok(it))?;
                instances.insert(key, index);
                self.document.nodes[node].mesh = Some(index);
                node
            };
            if drawing == Drawing::Hidden {
                self.document.hide(node);
            }
            morphing.extend(Morphing::new(node, mesh));
        }
        skins.store(self)?;
        Ok(morphing)
    }

    /// Whether the node that stands for `source` in the tree has this name.
    fn is_own_name(&self, source: &ufbx::Node, name: &str) -> bool {
        self.node_of(source).is_some() && source.element.name == name
    }

    /// By vertex of the mesh. `joints` is by cluster.
    fn weights(
        &mut self,
        node: &ufbx::Node,
        mesh: &ufbx::Mesh,
        skin: &ufbx::SkinDeformer,
        joints: &[u32],
    ) -> Vec<Influences> {
        let of_vertex = |vertex: usize| -> Influences {
            let Some(run) = skin.vertices.get(vertex) else { return Influences::new() };
            let weights = &(*skin.weights)[run.weight_begin as usize..][..run.num_weights as usize];
            weights.iter().map(|it| (joints[it.cluster_index as usize], it.weight as f32)).collect()
        };
        let all: Vec<Influences> = (0..mesh.num_vertices).map(of_vertex).collect();
        // ufbx sorts each vertex's weights, largest first.
        let sum = |pairs: &[(u32, f32)]| pairs.iter().map(|pair| pair.1).sum::<f32>();
        let is_crowded = |it: &&Influences| sum(&it[INFLUENCES.min(it.len())..]) > NOTICEABLE_WEIGHT * sum(it);
        let faults = [
            (all.iter().filter(|it| it.is_empty()).count(), "no weights, so the first joint moves them"),
            (all.iter().filter(is_crowded).count(), "more than four weights, of which the largest four are kept"),
        ];
        for (number, fault) in faults.into_iter().filter(|it| it.0 > 0) {
            self.document.warnings.push(format!(
                "`{}` has {} with {fault}",
                node.element.name,
                count(number, "vertex")
            ));
        }
        all
    }

    fn add_mesh(
        &mut self,
        node: &ufbx::Node,
        source: &ufbx::Mesh,
        placed: Mat4,
        weights: &[Influences],
    ) -> Result<usize> {
        let mut mesh = Mesh { name: self.name_of(&source.element).or(self.name_of(&node.element)), ..Mesh::default() };
        let (columns, shapes) = (self.columns(source)?, morphs::shapes(source));
        for part in source.material_parts.iter().filter(|part| part.num_triangles > 0) {
            let (corners, triangles) = index_corners(source, part, &columns);
            self.allowance.spend(corners.len() * (1 + shapes.len()) * 2 * size_of::<Vec3>())?;
            let vertices: Vec<usize> = corners.iter().map(|&it| source.vertex_indices[it as usize] as usize).collect();
            let positions: Vec<Vec3> = vertices.iter().map(|&vertex| vector(source.vertices[vertex])).collect();
            let mut data = MeshData::new(&positions, triangles);
            data.attributes.extend(columns.iter().map(|(name, column)| (name.clone(), column.gather(&corners))));
            data.targets = morphs::targets(&shapes, &vertices, source.vertex_normal.exists);
            if !weights.is_empty() {
                data.set_influences(&Vec::from_iter(vertices.iter().map(|&it| weights[it].clone())), INFLUENCES);
            }
            data.transform(placed);
            let material = node.materials.get(part.index as usize).map(|it| it.element.typed_id as usize);
            let material = Some(self.material_for(material, source.uv_sets.len()));
            mesh.primitives.push(self.document.store_primitive(&data, &Primitive { material, ..Primitive::default() }));
        }
        if !shapes.is_empty() {
            let names: Vec<&str> = shapes.iter().map(|shape| shape.name).collect();
            mesh.rest.insert("extras".into(), json!({"targetNames": names}));
            mesh.weights = Some(shapes.iter().map(|shape| shape.weight).collect());
        }
        self.document.meshes.push(mesh);
        Ok(self.document.meshes.len() - 1)
    }

    /// The attributes that can differ between the corners at one vertex, by corner.
    fn columns(&mut self, mesh: &ufbx::Mesh) -> Result<Vec<(String, Attribute)>> {
        self.allowance.spend(mesh.num_indices * (1 + mesh.uv_sets.len()) * size_of::<Vec3>())?;
        let (corners, mut columns) = (0..mesh.num_indices, Vec::new());
        let finite = |value: f64| Some(value as f32).filter(|it| it.is_finite()).unwrap_or(0.0);
        columns.extend(normals(mesh).map(|normals| ("NORMAL".into(), Attribute::new(&normals))));
        for (index, set) in mesh.uv_sets.iter().enumerate() {
            let uvs =
                corners.clone().map(|it| if set.vertex_uv.exists { set.vertex_uv[it] } else { Default::default() });
            let uvs: Vec<[f32; 2]> = uvs.map(|uv| [finite(uv.x), finite(1.0 - uv.y)]).collect();
            columns.push((format!("TEXCOORD_{index}"), Attribute::new(&uvs)));
        }
        if mesh.vertex_color.exists {
            let colors = corners.map(|corner| mesh.vertex_color[corner]).map(|it| [it.x, it.y, it.z, it.w].map(finite));
            let colors: Vec<[f32; 4]> = colors.collect();
            // Some programs write an OBJ's colours as bytes.
            let unit = if colors.as_flattened().iter().any(|&value| value > 2.0) { 255.0 } else { 1.0 };
            let linear = |value: f32| crate::document::srgb_to_linear((value / unit).clamp(0.0, 1.0));
            let colors: Vec<_> =
                colors.iter().map(|&[r, g, b, a]| [linear(r), linear(g), linear(b), a.clamp(0.0, 1.0)]).collect();
            // A layer that is all white or all black was never painted.
            let is_blank = |blank: f32| colors.iter().all(|color| color[..3] == [blank; 3]);
            columns.extend((!is_blank(0.0) && !is_blank(1.0)).then(|| ("COLOR_0".into(), Attribute::new(&colors))));
        }
        Ok(columns)
    }
}

/// By corner: the stored normals, or those that smoothing groups imply. Flat ones would only split every vertex.
fn normals(mesh: &ufbx::Mesh) -> Option<Vec<Vec3>> {
    let unit = |normal: ufbx::Vec3| vector(normal).normalize_or(Vec3::Y);
    if mesh.vertex_normal.exists {
        return Some((0..mesh.num_indices).map(|corner| unit(mesh.vertex_normal[corner])).collect());
    }
    mesh.face_smoothing.iter().chain(&mesh.edge_smoothing).find(|&&is_smooth| is_smooth)?;
    let (mut edges, mut indices) = (vec![ufbx::TopoEdge::default(); mesh.num_indices], vec![0; mesh.num_indices]);
    ufbx::compute_topology(mesh, &mut edges);
    let mut normals = vec![ufbx::Vec3::default(); ufbx::generate_normal_mapping(mesh, &edges, &mut indices, false)];
    ufbx::compute_normals(mesh, &mesh.vertex_position, &indices, &mut normals);
    Some(indices.into_iter().map(|index| unit(normals[index as usize])).collect())
}

/// One corner of the mesh for each distinct vertex of the part, and the part's triangles as indices into those.
fn index_corners(
    mesh: &ufbx::Mesh,
    part: &ufbx::MeshPart,
    columns: &[(String, Attribute)],
) -> (Vec<u32>, Vec<[u32; 3]>) {
    let (mut corners, mut triangles) = (Vec::<u32>::new(), Vec::with_capacity(part.num_triangles));
    let (mut known, mut row, mut face_corners) = (FxHashMap::default(), Vec::<u32>::new(), Vec::new());
    let mut vertex_of = |corner: u32| {
        row.clear();
        columns.iter().for_each(|(_, column)| row.extend(bytemuck::cast_slice::<f32, u32>(column.at(corner))));
        let key = (mesh.vertex_indices[corner as usize], rustc_hash::FxBuildHasher.hash_one(&row));
        let next = corners.len() as u32;
        let first = *known.entry(key).or_insert(next);
        if first != next && columns.iter().all(|(_, column)| column.at(corners[first as usize]) == column.at(corner)) {
            return first;
        }
        corners.push(corner);
        next
    };
    for face in part.face_indices.iter().map(|&face| mesh.faces[face as usize]).filter(|face| face.num_indices >= 3) {
        face_corners.resize((face.num_indices as usize - 2) * 3, 0);
        let made = ufbx::triangulate_face(&mut face_corners, mesh, face) as usize;
        triangles.extend(face_corners.as_chunks::<3>().0[..made].iter().map(|triangle| triangle.map(&mut vertex_of)));
    }
    (corners, triangles)
}
