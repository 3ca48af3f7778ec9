//! Making normals and tangents, and mending normals that are not unit vectors.

use glam::Vec3;
use glbcore::character::{MeshGroup, Piece};
use glbcore::document::{Attribute, Document, MeshData};
use glbcore::geometry::Surface;

/// Edges sharper than this stay hard: those of a box, but not those of a low-poly limb.
const CREASE_DEGREES: f32 = 75.0;
/// The Khronos validator's limit for a unit vector.
const LENGTH_TOLERANCE: f32 = 0.0005;

/// Makes smooth normals, across UV seams and primitives, for the pieces that have none. Returns how many those are.
pub fn make_missing(group: &mut MeshGroup) -> usize {
    let lacks = |piece: &Piece| piece.data.normals().is_none() && !piece.data.triangles.is_empty();
    let count = group.pieces.iter().filter(|piece| lacks(piece)).count();
    if count == 0 {
        return 0;
    }
    let corners = group.surface().corner_normals(CREASE_DEGREES);
    let mut corners = &corners[..];
    for piece in &mut group.pieces {
        let own = corners.split_off(..3 * piece.data.triangles.len()).unwrap_or_default();
        if lacks(piece) {
            piece.data.set_corner_attribute("NORMAL", own);
            morph_normals(&mut piece.data);
            piece.changed = true;
        }
    }
    count
}

/// Without normals a renderer shades the morphed shape, so the new normals have to morph too.
fn morph_normals(data: &mut MeshData) {
    if data.targets.is_empty() {
        return;
    }
    let (mut surface, points) =
        Surface { positions: data.positions().to_vec(), triangles: data.triangles.clone() }.merged();
    let (positions, rest) = (data.positions().to_vec(), surface.vertex_normals());
    for target in &mut data.targets {
        let offsets = target.get("POSITION").map_or(&[][..], Attribute::view::<Vec3>);
        for (vertex, &point) in points.iter().enumerate() {
            surface.positions[point as usize] = positions[vertex] + offsets.get(vertex).copied().unwrap_or_default();
        }
        let morphed = surface.vertex_normals();
        let turns: Vec<Vec3> = points.iter().map(|&point| morphed[point as usize] - rest[point as usize]).collect();
        target.insert("NORMAL".into(), Attribute::new(&turns));
    }
}

/// Returns how many normals were zero, not finite or of the wrong length.
pub fn mend_lengths(piece: &mut Piece) -> usize {
    let is_unit = |normal: Vec3| (normal.length() - 1.0).abs() <= LENGTH_TOLERANCE;
    let data = &mut piece.data;
    let count = data.normals().unwrap_or_default().iter().filter(|&&normal| !is_unit(normal)).count();
    if count > 0 {
        let (surface, points) =
            Surface { positions: data.positions().to_vec(), triangles: data.triangles.clone() }.merged();
        let smooth = surface.vertex_normals();
        let normals = data.attributes.get_mut("NORMAL").map_or(&mut [][..], Attribute::view_mut::<Vec3>);
        for (normal, point) in normals.iter_mut().zip(points).filter(|(normal, _)| !is_unit(**normal)) {
            *normal = normal.normalize_or(smooth[point as usize].normalize_or(Vec3::Y));
        }
        piece.changed = true;
    }
    count
}

/// Makes MikkTSpace tangents for the normal map's UV set. False when the piece has tangents already, or no UVs.
pub fn make_tangents(document: &Document, piece: &mut Piece) -> bool {
    let material = document.meshes[piece.mesh].primitives[piece.primitive].material;
    let normal_map = material.and_then(|index| document.texture_use(&document.materials[index]["normalTexture"]));
    let uv_set = normal_map.map_or(0, |texture| texture.uv_set);
    if piece.data.attributes.contains_key("TANGENT") || !piece.data.make_tangents(uv_set) {
        return false;
    }
    piece.changed = true;
    true
}
