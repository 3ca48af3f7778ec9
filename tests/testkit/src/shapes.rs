//! Small meshes built in code.

use glam::{Mat4, Vec2, Vec3};
use glbcore::document::{Attribute, Document, Mesh, MeshData, Node, Primitive};
use std::f32::consts::{PI, TAU};

/// A surface of revolution about +Y through `(radius, height)` points from bottom to top, with one UV seam.
/// A radius of zero closes an end.
pub fn lathe(profile: &[Vec2], segments: u32) -> MeshData {
    let (mut positions, mut uvs, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
    for (row, point) in profile.iter().enumerate() {
        for column in 0..=segments {
            let (sin, cos) = (TAU * (column % segments) as f32 / segments as f32).sin_cos();
            positions.push(Vec3::new(point.x * sin, point.y, point.x * cos));
            uvs.push(Vec2::new(column as f32 / segments as f32, row as f32 / (profile.len() - 1) as f32));
            if row > 0 && column > 0 {
                let here = positions.len() as u32 - 1;
                let below = here - segments - 1;
                triangles.extend((profile[row - 1].x > 0.0).then_some([below - 1, below, here]));
                triangles.extend((point.x > 0.0).then_some([below - 1, here, here - 1]));
            }
        }
    }
    let mut data = MeshData::new(&positions, triangles);
    data.attributes.insert("TEXCOORD_0".into(), Attribute::new(&uvs));
    data.compact();
    data
}

pub fn sphere(center: Vec3, radius: f32, segments: u32) -> MeshData {
    let rings = segments / 2;
    let point = |ring: u32| {
        let (sin, cos) = (PI * ring as f32 / rings as f32).sin_cos();
        Vec2::new(if ring.is_multiple_of(rings) { 0.0 } else { sin }, -cos) * radius
    };
    let mut data = lathe(&(0..=rings).map(point).collect::<Vec<_>>(), segments);
    data.transform(Mat4::from_translation(center));
    data
}

/// A closed cylinder standing on the origin.
pub fn tube(radius: f32, height: f32, rings: u32, segments: u32) -> MeshData {
    let wall = (0..=rings).map(|ring| Vec2::new(radius, height * ring as f32 / rings as f32));
    lathe(&[Vec2::ZERO].into_iter().chain(wall).chain([Vec2::new(0.0, height)]).collect::<Vec<_>>(), segments)
}

/// A document with one node and mesh for each of `parts`.
pub fn document(parts: &[MeshData]) -> Document {
    let mut document = Document::default();
    for (index, data) in parts.iter().enumerate() {
        let primitives = vec![document.store_primitive(data, &Primitive::default())];
        document.meshes.push(Mesh { primitives, ..Mesh::default() });
        document.add_node(Node { mesh: Some(index), ..Node::named(format!("part{index}")) }, None);
    }
    document
}
