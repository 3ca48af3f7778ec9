//! Everything that the default scene draws with triangles, as one list of vertices that can be posed.

use super::{Hierarchy, Pose};
use crate::document::{Document, Influences, MeshData, SceneView, rigid_on};
use crate::geometry::Surface;
use crate::{Error, Result};
use glam::{Mat3, Mat4, Vec3};
use std::ops::Range;

/// One primitive as one node, or one GPU instance, shows it.
#[derive(Debug, Clone)]
pub struct Part {
    pub node: usize,
    pub mesh: usize,
    pub primitive: usize,
    pub instance: Option<usize>,
    pub material: Option<usize>,
    /// Set when the node has a skin and the primitive has weights.
    pub skin: Option<usize>,
    /// In the node's space.
    pub data: MeshData,
    /// Per vertex, by index into the skin's joints. Empty without a skin.
    pub influences: Vec<Influences>,
    /// Where this part lies in the figure's lists.
    pub vertices: Range<usize>,
    pub triangles: Range<usize>,
}

#[derive(Debug, Clone)]
pub struct Figure {
    pub parts: Vec<Part>,
    /// Wound as they are seen: reversed, with corners 1 and 2 swapped, for a part under a mirroring node.
    pub triangles: Vec<[u32; 3]>,
    pub hierarchy: Hierarchy,
    pub rest: Pose,
    /// For each skin, its joints' nodes with their inverse bind matrices.
    pub skins: Vec<Vec<(usize, Mat4)>>,
}

impl Figure {
    /// What is visible.
    pub fn read(document: &Document) -> Self {
        let view = SceneView::of(document);
        Self::of(document, view.nodes.iter().copied().filter(|&node| view.is_visible(node)))
    }

    /// With what is hidden too, for exporters.
    pub fn with_hidden(document: &Document) -> Self {
        Self::of(document, document.shown_nodes().into_iter())
    }

    fn of(document: &Document, nodes: impl Iterator<Item = usize>) -> Self {
        let (hierarchy, rest) = (Hierarchy::of(document), Pose::rest(document));
        let world = rest.world(&hierarchy);
        let (mut parts, mut triangles, mut first) = (Vec::new(), Vec::new(), 0);
        for (node, mesh) in nodes.filter_map(|node| Some((node, document.nodes[node].mesh?))) {
            let instances = document.instances(node);
            let primitives = document.meshes[mesh].primitives.iter().enumerate().filter(|(_, it)| it.has_triangles());
            let copies = (0..instances.as_ref().map_or(1, Vec::len))
                .flat_map(|it| std::iter::repeat(it).zip(primitives.clone()));
            for (copy, (index, primitive)) in copies {
                let mut data = document.mesh_data(primitive);
                instances.iter().for_each(|instances| data.transform(instances[copy]));
                let (skin, influences) =
                    document.nodes[node].skin.and_then(|skin| Some((skin, data.influences()?))).unzip();
                // Engines cull by the node's determinant, even where a skin overrules the rest of its transform.
                let order = if world[node].determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
                let start = triangles.len();
                triangles
                    .extend(data.triangles.iter().map(|triangle| order.map(|corner| triangle[corner] + first as u32)));
                let vertices = first..first + data.vertex_count();
                first = vertices.end;
                parts.push(Part {
                    node,
                    mesh,
                    primitive: index,
                    instance: instances.as_ref().map(|_| copy),
                    material: primitive.material,
                    skin,
                    data,
                    influences: influences.unwrap_or_default(),
                    vertices,
                    triangles: start..triangles.len(),
                });
            }
        }
        let skins = document.skins.iter().map(|skin| {
            let matrices =
                skin.inverse_bind_matrices.map(|index| document.accessors[index].matrices()).unwrap_or_default();
            skin.joints.iter().copied().zip(matrices.into_iter().chain(std::iter::repeat(Mat4::IDENTITY))).collect()
        });
        Self { parts, triangles, hierarchy, rest, skins: skins.collect() }
    }

    pub fn vertex_count(&self) -> usize {
        self.parts.last().map_or(0, |part| part.vertices.end)
    }

    pub fn part_of_triangle(&self, triangle: usize) -> &Part {
        &self.parts[self.parts.partition_point(|part| part.triangles.end <= triangle)]
    }

    /// The figure in world space, in its rest pose, with vertices as they are stored.
    pub fn surface(&self) -> Surface {
        Surface { positions: self.positions(&self.rest), triangles: self.triangles.clone() }
    }

    /// The surface, for tools that cannot work without one.
    pub fn require_surface(&self) -> Result<Surface> {
        if self.triangles.is_empty() {
            return Err(Error::new("its scene has no triangles", "Give a file with a mesh"));
        }
        let surface = self.surface();
        let area = surface.area();
        if !surface.positions.iter().all(|position| position.is_finite()) || !area.is_finite() {
            return Err(Error::new("its coordinates are too large to work with", "Check the scales of its nodes"));
        }
        if area == 0.0 {
            return Err(Error::new("its triangles have no area", "Check for a node with a scale of zero"));
        }
        Ok(surface)
    }

    /// World positions of all vertices, morphed and skinned.
    pub fn positions(&self, pose: &Pose) -> Vec<Vec3> {
        self.deform(pose, "POSITION", |matrix, position| matrix.transform_point3(position))
    }

    /// World normals of all vertices; zero in parts that store none.
    pub fn normals(&self, pose: &Pose) -> Vec<Vec3> {
        self.deform(pose, "NORMAL", |matrix, normal| {
            (Mat3::from_mat4(*matrix).inverse().transpose() * normal).normalize_or_zero()
        })
    }

    /// Each vertex's influences by node. A part without a skin follows its own node.
    pub fn node_influences(&self) -> Vec<Influences> {
        let mut all = Vec::with_capacity(self.vertex_count());
        for part in &self.parts {
            match part.skin.map(|skin| &self.skins[skin]) {
                Some(joints) => all.extend(part.influences.iter().map(|vertex| {
                    vertex.iter().map(|&(joint, weight)| (joints[joint as usize].0 as u32, weight)).collect()
                })),
                None => all.resize(part.vertices.end, rigid_on(part.node as u32)),
            }
        }
        all
    }

    fn deform(&self, pose: &Pose, name: &str, apply: impl Fn(&Mat4, Vec3) -> Vec3) -> Vec<Vec3> {
        let world = pose.world(&self.hierarchy);
        let mut all: Vec<Vec3> = Vec::with_capacity(self.vertex_count());
        for part in &self.parts {
            all.extend(part.data.attributes.get(name).map_or(&[][..], |attribute| attribute.view::<Vec3>()));
            all.resize(part.vertices.end, Vec3::ZERO);
            let values = &mut all[part.vertices.clone()];
            for (target, &weight) in
                part.data.targets.iter().zip(&pose.morphs[part.node]).filter(|(_, weight)| **weight != 0.0)
            {
                let offsets = target.get(name).map_or(&[][..], |offsets| offsets.view::<Vec3>());
                values.iter_mut().zip(offsets).for_each(|(value, offset)| *value += *offset * weight);
            }
            let Some(skin) = part.skin else {
                values.iter_mut().for_each(|value| *value = apply(&world[part.node], *value));
                continue;
            };
            let palette: Vec<Mat4> = self.skins[skin].iter().map(|&(node, unbind)| world[node] * unbind).collect();
            for (value, influences) in values.iter_mut().zip(&part.influences) {
                // Engines normalise weights, and leave a vertex without any on the first joint.
                let total: f32 = influences.iter().map(|pair| pair.1).sum();
                let blended = influences.iter().map(|&(joint, weight)| palette[joint as usize] * (weight / total));
                *value = apply(&blended.reduce(|a, b| a + b).unwrap_or(palette[0]), *value);
            }
        }
        all
    }
}
