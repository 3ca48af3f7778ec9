//! Every stored triangle primitive once, for tools that edit meshes in place, however often scenes draw them.

use super::{Hierarchy, Pose};
use crate::document::{Document, MeshData, Node, as_index};
use crate::geometry::Surface;
use glam::Mat4;
use rustc_hash::FxHashMap;

#[derive(Debug, Clone)]
pub struct Piece {
    pub mesh: usize,
    pub primitive: usize,
    pub skin: Option<usize>,
    pub data: MeshData,
    /// Only changed pieces are stored again.
    pub changed: bool,
}

/// Primitives that share one space, so that equal stored positions are one point of one surface.
#[derive(Debug, Clone)]
pub struct MeshGroup {
    /// To world space, for the first node that draws the group. Always invertible.
    pub matrix: Mat4,
    /// How often the shown scene draws the group; zero when it does not.
    pub copies: usize,
    pub pieces: Vec<Piece>,
}

#[derive(PartialEq, Eq, Hash)]
enum Space {
    Shared([u32; 16]),
    OfMesh(usize),
}

impl MeshGroup {
    pub fn read_all(document: &Document) -> Vec<Self> {
        let world = Pose::rest(document).world(&Hierarchy::of(document));
        let (mut users, mut copies) = (vec![None; document.meshes.len()], vec![0; document.meshes.len()]);
        for node in document.shown_nodes() {
            if let Some(mesh) = document.nodes[node].mesh {
                users[mesh].get_or_insert(node);
                copies[mesh] += instance_count(document, &document.nodes[node]);
            }
        }
        for (node, mesh) in document.nodes.iter().enumerate().filter_map(|(node, it)| Some((node, it.mesh?))) {
            users[mesh].get_or_insert(node);
        }
        let bind_matrices = bind_matrices(document, &world);
        let (mut groups, mut places) = (Vec::<Self>::new(), FxHashMap::default());
        for (mesh, (user, copies)) in users.into_iter().zip(copies).enumerate() {
            let skin = user.and_then(|node| document.nodes[node].skin);
            let matrix = skin.map(|skin| bind_matrices[skin]).or(user.map(|node| world[node]));
            let matrix = matrix.filter(|matrix| matrix.determinant().is_normal());
            let space = match matrix {
                Some(matrix) if copies == 1 => Space::Shared(matrix.to_cols_array().map(|it| (it + 0.0).to_bits())),
                _ => Space::OfMesh(mesh),
            };
            let place = *places.entry(space).or_insert_with(|| {
                groups.push(Self { matrix: matrix.unwrap_or(Mat4::IDENTITY), copies, pieces: Vec::new() });
                groups.len() - 1
            });
            for (index, primitive) in document.meshes[mesh].primitives.iter().enumerate() {
                if primitive.has_triangles() {
                    let data = document.mesh_data(primitive);
                    groups[place].pieces.push(Piece { mesh, primitive: index, skin, data, changed: false });
                }
            }
        }
        groups.retain(|group| !group.pieces.is_empty());
        groups
    }

    /// Writes the changed pieces back. This can remove primitives and meshes, so it is done once, for all groups.
    pub fn store_all(groups: &[Self], document: &mut Document) {
        let changed = groups.iter().flat_map(|group| &group.pieces).filter(|piece| piece.changed);
        document.replace_primitives(changed.map(|piece| (piece.mesh, piece.primitive, &piece.data)));
    }

    /// The pieces' vertices and triangles one after another, in the group's own space.
    pub fn surface(&self) -> Surface {
        let mut surface = Surface::default();
        for Piece { data, .. } in &self.pieces {
            surface.append(data.positions(), &data.triangles);
        }
        surface
    }
}

fn instance_count(document: &Document, node: &Node) -> usize {
    let attributes =
        node.rest.get("extensions").and_then(|all| all["EXT_mesh_gpu_instancing"]["attributes"].as_object());
    attributes.and_then(|named| named.values().find_map(as_index)).map_or(1, |index| document.accessors[index].count)
}

/// For each skin, the matrix from its meshes' space to the world. Skins that differ only by rounding get the same one.
fn bind_matrices(document: &Document, world: &[Mat4]) -> Vec<Mat4> {
    const ROUNDING: f32 = 1e-4;
    let mut matrices = Vec::<Mat4>::new();
    for skin in &document.skins {
        let unbind = skin.inverse_bind_matrices.map_or(Mat4::IDENTITY, |it| document.accessors[it].matrices()[0]);
        let matrix = world[skin.joints[0]] * unbind;
        let first = matrices.first().filter(|first| first.abs_diff_eq(matrix, ROUNDING * matrix.x_axis.length()));
        matrices.push(*first.unwrap_or(&matrix));
    }
    matrices
}
