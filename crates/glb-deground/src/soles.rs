//! Closing the cut with flat soles.
//!
//! A rim runs through many UV charts, so a sole cannot stretch between its UVs. It shows one small spot of the texture
//! instead, taken from the largest triangle on its rim, and so has the colour of the shoe.

use crate::clip::RimEdge;
use glam::{Mat3, Mat4, Vec2, Vec3};
use glbcore::character::Part;
use glbcore::document::MeshData;
use glbcore::geometry::{Bounds, cap_section, edge_loops};
use rustc_hash::FxHashMap;

/// `matrices` take each part to the world. Returns, for each loop that was closed, the part that got its sole.
pub fn close(parts: &mut [Part], matrices: &[Mat4], points: &[Vec3], rim: &[RimEdge], up: Vec3) -> Vec<usize> {
    let rings = edge_loops(&open_edges(rim));
    let at_point: FxHashMap<u32, (&RimEdge, u32)> =
        rim.iter().flat_map(|edge| [0, 1].map(|end| (edge.points[end], (edge, edge.vertices[end])))).collect();
    let area = |edge: &RimEdge| {
        let [a, b, c] = edge.triangle.map(|vertex| parts[edge.part].data.positions()[vertex as usize]);
        (b - a).cross(c - a).length()
    };
    let sole = |ring: &Vec<u32>| {
        let edges = ring.iter().map(|point| at_point[point].0);
        let donor = edges.max_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or(&rim[0]);
        Sole { donor, up, bounds: Bounds::of(ring.iter().map(|&point| points[point as usize])) }
    };
    let soles: Vec<Sole> = rings.iter().map(sole).collect();
    let sole_at: FxHashMap<u32, usize> =
        rings.iter().enumerate().flat_map(|(index, ring)| ring.iter().map(move |&point| (point, index))).collect();
    let mut made = FxHashMap::default();
    for triangle in cap_section(points, &rings, -up) {
        let index = triangle.iter().map(|point| sole_at[point]).min().unwrap_or(0);
        let (sole, part) = (&soles[index], soles[index].donor.part);
        let mut corners = triangle.map(|point| {
            *made.entry((index, point)).or_insert_with(|| {
                let ((edge, vertex), world) = (at_point[&point], points[point as usize]);
                let position = match matrices[edge.part] == matrices[part] {
                    true => parts[edge.part].data.positions()[vertex as usize],
                    false => matrices[part].inverse().transform_point3(world),
                };
                let like = if edge.part == part { vertex } else { sole.donor.vertices[0] };
                sole.add_vertex(&mut parts[part].data, matrices[part], like, position, world)
            })
        });
        if matrices[part].determinant() < 0.0 {
            corners.swap(1, 2);
        }
        parts[part].data.triangles.push(corners);
    }
    soles.iter().map(|sole| sole.donor.part).collect()
}

/// The rim edges that have no triangle on their other side, running as a sole runs along them. A stretch of faces
/// that is wound the wrong way follows the rest of its loop.
fn open_edges(rim: &[RimEdge]) -> Vec<[u32; 2]> {
    let sorted = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
    let mut edges: Vec<[u32; 2]> = rim.iter().map(|edge| [edge.points[1], edge.points[0]]).collect();
    edges.sort_by_key(|&edge| sorted(edge));
    let unpaired = edges.chunk_by(|&a, &b| sorted(a) == sorted(b)).filter(|same| same.len() % 2 == 1);
    let mut edges: Vec<[u32; 2]> = unpaired.map(|same| same[0]).collect();
    let mut touching: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
    for (index, edge) in edges.iter().enumerate() {
        edge.iter().for_each(|&point| touching.entry(point).or_default().push(index));
    }
    let mut walked = vec![false; edges.len()];
    for first in 0..edges.len() {
        let (mut at, mut trail, mut against) = (edges[first][0], Vec::new(), 0);
        while let Some(&edge) = touching[&at].iter().filter(|&&it| !walked[it]).min_by_key(|&&it| edges[it][0] != at) {
            if edges[edge][0] != at {
                edges[edge].reverse();
                against += 1;
            }
            (walked[edge], at) = (true, edges[edge][1]);
            trail.push(edge);
        }
        if 2 * against > trail.len() {
            trail.into_iter().for_each(|edge| edges[edge].reverse());
        }
    }
    edges
}

struct Sole<'a> {
    donor: &'a RimEdge,
    up: Vec3,
    bounds: Bounds,
}

impl Sole<'_> {
    /// A copy of the vertex `like`, so that it keeps that one's weights and morph offsets.
    fn add_vertex(&self, data: &mut MeshData, matrix: Mat4, like: u32, position: Vec3, world: Vec3) -> u32 {
        /// The sole's share of the donor's UVs: small enough to be one colour, and with some area for tangents.
        const SPOT: f32 = 0.05;
        let vertex = data.push_blend(&[(like, 1.0)]);
        let (across, along) = (-self.up).any_orthonormal_pair();
        let offset = (world - self.bounds.center()) / self.bounds.size().length().max(f32::MIN_POSITIVE);
        let (spot, linear) = (Vec2::new(offset.dot(across), -offset.dot(along)) * SPOT, Mat3::from_mat4(matrix));
        for (name, attribute) in &mut data.attributes {
            match name.as_str() {
                "POSITION" => position.write_to_slice(attribute.at_mut(vertex)),
                "NORMAL" => {
                    (linear.transpose() * -self.up).normalize_or(Vec3::NEG_Y).write_to_slice(attribute.at_mut(vertex))
                }
                "TANGENT" => {
                    let tangent = (linear.inverse() * across).normalize_or(Vec3::X);
                    tangent.extend(linear.determinant().signum()).write_to_slice(attribute.at_mut(vertex));
                }
                _ if name.starts_with("TEXCOORD_") => {
                    let [a, b, c] = self.donor.triangle.map(|corner| Vec2::from_slice(attribute.at(corner)));
                    let size = (b - a).perp_dot(c - a).abs().sqrt();
                    ((a + b + c) / 3.0 + spot * size).write_to_slice(attribute.at_mut(vertex));
                }
                _ => {}
            }
        }
        vertex
    }
}
