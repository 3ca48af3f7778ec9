//! Carries cuts and caps from the points back to the stored vertices.

use super::cutter::Cutter;
use crate::document::MeshData;
use glam::Vec3;
use rustc_hash::FxHashMap;

/// `uncut` has the point of each stored vertex before the cuts. Returns that of every vertex of every mesh after them.
pub(super) fn stitch(uncut: &[u32], cutter: &Cutter, meshes: &mut [MeshData]) -> Vec<Vec<u32>> {
    let (mut first_vertex, mut firsts) = (0, vec![0]);
    let mut points: Vec<Vec<u32>> = Vec::new();
    for mesh in meshes.iter() {
        points.push(uncut[first_vertex..][..mesh.vertex_count()].to_vec());
        first_vertex += mesh.vertex_count();
        firsts.push(firsts[firsts.len() - 1] + mesh.triangles.len());
    }
    if uncut.iter().max().is_some_and(|&last| last as usize + 1 == cutter.surface.positions.len()) {
        return points;
    }
    for ((mesh, points), &first) in meshes.iter_mut().zip(&mut points).zip(&firsts) {
        let mut copies = FxHashMap::default();
        for (triangle, corner) in (0..mesh.triangles.len()).flat_map(|it| [(it, 0), (it, 1), (it, 2)]) {
            let (vertex, point) =
                (mesh.triangles[triangle][corner], cutter.surface.triangles[first + triangle][corner]);
            if points[vertex as usize] != point {
                mesh.triangles[triangle][corner] = *copies.entry((vertex, point)).or_insert_with(|| {
                    points.push(point);
                    let copy = mesh.push_blend(&[(vertex, 1.0)]);
                    mesh.positions_mut()[copy as usize] = cutter.surface.positions[point as usize];
                    copy
                });
            }
        }
    }
    add_caps(cutter, meshes, &mut points, &firsts);
    for (mesh, points) in meshes.iter_mut().zip(&mut points) {
        *points = mesh.compact().into_iter().map(|vertex| points[vertex as usize]).collect();
    }
    points
}

/// A cap triangle takes one place of the texture, that of its model, so it never spans two UV charts.
fn add_caps(cutter: &Cutter, meshes: &mut [MeshData], points: &mut [Vec<u32>], firsts: &[usize]) {
    let (surface, caps) = (&cutter.surface, cutter.first_cap()..cutter.surface.triangles.len());
    let mut normals: FxHashMap<u32, Vec3> = FxHashMap::default();
    for cap in caps.clone() {
        surface.triangles[cap].iter().for_each(|&point| *normals.entry(point).or_default() += surface.area_normal(cap));
    }
    let rim_vertices = |points: &Vec<u32>| -> FxHashMap<u32, u32> {
        points
            .iter()
            .zip(0..)
            .filter(|(point, _)| normals.contains_key(point))
            .map(|(&point, it)| (point, it))
            .collect()
    };
    let rims: Vec<FxHashMap<u32, u32>> = points.iter().map(rim_vertices).collect();
    let mut known = FxHashMap::default();
    for (cap, model) in caps.zip(cutter.models()) {
        let index = firsts.partition_point(|&first| first <= model) - 1;
        let mesh = &mut meshes[index];
        let like = mesh.triangles[model - firsts[index]].map(|vertex| (vertex, 1.0 / 3.0));
        let corners = surface.triangles[cap].map(|point| {
            *known.entry((model, point)).or_insert_with(|| {
                let vertex = mesh.push_blend(&like);
                points[index].push(point);
                mesh.positions_mut()[vertex as usize] = surface.positions[point as usize];
                face(mesh, vertex, normals[&point].normalize_or(Vec3::Y));
                rims[index].get(&point).into_iter().for_each(|&rim| morph_with(mesh, vertex, rim));
                vertex
            })
        });
        mesh.triangles.push(corners);
    }
}

fn face(mesh: &mut MeshData, vertex: u32, normal: Vec3) {
    for (name, direction) in [("NORMAL", normal), ("TANGENT", normal.any_orthonormal_vector())] {
        mesh.attributes.get_mut(name).into_iter().for_each(|it| direction.write_to_slice(it.at_mut(vertex)));
    }
}

/// Keeps a cap shut under morph targets.
fn morph_with(mesh: &mut MeshData, vertex: u32, rim: u32) {
    for offsets in mesh.targets.iter_mut().filter_map(|target| target.get_mut("POSITION")) {
        let offsets = offsets.view_mut::<Vec3>();
        offsets[vertex as usize] = offsets[rim as usize];
    }
}
