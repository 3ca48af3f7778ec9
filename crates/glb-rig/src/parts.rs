//! Cuts a weighted surface into one closed part per bone, along the lines where two bones weigh the same.

use glam::Vec3;
use glbcore::document::{Influences, MeshData, main_joint};
use glbcore::geometry::{Surface, cap_loop, edge_loops, loop_area_normal};
use std::collections::BTreeMap;

/// A cut keeps this share of an edge's length away from its ends, so that it leaves no slivers.
const MARGIN: f32 = 0.1;

/// For each mesh, its pieces by bone. One bone's pieces from all the meshes make a closed surface.
pub fn cut_into_parts(meshes: &[MeshData], weights: &[Vec<Influences>]) -> Vec<BTreeMap<u32, MeshData>> {
    let mut parts: Vec<_> = meshes.iter().zip(weights).map(|(mesh, weights)| split(mesh, weights)).collect();
    let mut by_bone: BTreeMap<u32, Vec<&mut MeshData>> = BTreeMap::new();
    parts.iter_mut().flatten().for_each(|(&bone, piece)| by_bone.entry(bone).or_default().push(piece));
    by_bone.values_mut().for_each(|pieces| close(pieces));
    parts
}

fn split(mesh: &MeshData, weights: &[Influences]) -> BTreeMap<u32, MeshData> {
    let bones: Vec<u32> = weights.iter().map(main_joint).collect();
    let (mut all, mut crossings) = (MeshData { triangles: Vec::new(), ..mesh.clone() }, BTreeMap::new());
    let mut triangles: BTreeMap<u32, Vec<[u32; 3]>> = BTreeMap::new();
    for &corners in &mesh.triangles {
        let bone = |corner: usize| bones[corners[corner % 3] as usize];
        let cuts = [0, 1, 2].map(|corner| {
            let ends = in_spatial_order(mesh, [corners[corner], corners[(corner + 1) % 3]]);
            let cut = || all.push_blend(&crossing(weights, ends));
            (bone(corner) != bone(corner + 1)).then(|| *crossings.entry(ends).or_insert_with(cut))
        });
        let mut add = |bone: u32, fan: &[u32]| {
            triangles.entry(bone).or_default().extend(fan[1..].windows(2).map(|pair| [fan[0], pair[0], pair[1]]));
        };
        let lone = (0..3).find_map(|corner| Some((corner, cuts[corner]?, cuts[(corner + 2) % 3]?)));
        match (cuts, lone) {
            ([Some(a), Some(b), Some(c)], _) => {
                let middle = all.push_blend(&[a, b, c].map(|cut| (cut, 1.0 / 3.0)));
                for (corner, [after, before]) in [[a, c], [b, a], [c, b]].into_iter().enumerate() {
                    add(bone(corner), &[corners[corner], after, middle, before]);
                }
            }
            (_, Some((lone, after, before))) => {
                add(bone(lone), &[corners[lone], after, before]);
                add(bone(lone + 1), &[after, corners[(lone + 1) % 3], corners[(lone + 2) % 3], before]);
            }
            (_, None) => add(bone(0), &corners),
        }
    }
    let piece = |(bone, triangles)| {
        let mut piece = MeshData { triangles, ..all.clone() };
        piece.compact();
        (bone, piece)
    };
    triangles.into_iter().map(piece).collect()
}

/// Both sides of a UV seam then compute the same cut, to the last bit.
fn in_spatial_order(mesh: &MeshData, [a, b]: [u32; 2]) -> [u32; 2] {
    let place = |vertex: u32| mesh.positions()[vertex as usize].to_array();
    if place(a) <= place(b) { [a, b] } else { [b, a] }
}

/// The blend of an edge's ends at which their main bones weigh the same.
fn crossing(weights: &[Influences], ends: [u32; 2]) -> [(u32, f32); 2] {
    let [from, to] = ends.map(|end| &weights[end as usize]);
    let weight = |all: &Influences, bone: u32| all.iter().filter(|it| it.0 == bone).map(|it| it.1).sum::<f32>();
    let lead =
        |ours: &Influences, theirs: &Influences| weight(ours, main_joint(ours)) - weight(ours, main_joint(theirs));
    let share = lead(from, to) / (lead(from, to) + lead(to, from)).max(f32::MIN_POSITIVE);
    let share = share.clamp(MARGIN, 1.0 - MARGIN);
    [(ends[0], 1.0 - share), (ends[1], share)]
}

/// Caps every rim of the surface that these pieces make together.
fn close(pieces: &mut [&mut MeshData]) {
    let (mut surface, mut owners) = (Surface::default(), Vec::new());
    for (index, piece) in pieces.iter().enumerate() {
        surface.append(piece.positions(), &piece.triangles);
        owners.extend((0..piece.vertex_count() as u32).map(|vertex| (index, vertex)));
    }
    let (merged, points) = surface.merged();
    let mut owner_of = vec![(0, 0); merged.positions.len()];
    points.iter().zip(owners).for_each(|(&point, owner)| owner_of[point as usize] = owner);
    let mut rims = Vec::new();
    for sides in merged.edges().chunk_by(|a, b| a.ends == b.ends) {
        let [low, high] = sides[0].ends;
        let rising =
            sides.iter().filter(|it| merged.triangles[it.triangle as usize][it.corner as usize] == low).count();
        let falling = sides.len() - rising;
        // An even number of sides closes the edge, even where a face is wound the wrong way.
        rims.extend((sides.len() % 2 == 1).then_some(if rising > falling { [high, low] } else { [low, high] }));
    }
    for ring in edge_loops(&rims) {
        let (home, sample) = owner_of[ring[0] as usize];
        let normal = loop_area_normal(&merged.positions, &ring).normalize_or(Vec3::Y);
        let mut vertices = BTreeMap::new();
        for &point in &ring {
            let (owner, vertex) = owner_of[point as usize];
            let rim = (owner == home).then_some(vertex);
            vertices.insert(point, cap_vertex(pieces[home], sample, rim, merged.positions[point as usize], normal));
        }
        let cap = cap_loop(&merged.positions, &ring).into_iter();
        pieces[home].triangles.extend(cap.map(|triangle| triangle.map(|point| vertices[&point])));
    }
}

/// A vertex of a flat cap in the one colour of `sample`, which morphs as its vertex on the rim does.
fn cap_vertex(piece: &mut MeshData, sample: u32, rim: Option<u32>, position: Vec3, normal: Vec3) -> u32 {
    let vertex = piece.push_blend(&[(sample, 1.0)]);
    piece.positions_mut()[vertex as usize] = position;
    for (name, direction) in [("NORMAL", normal), ("TANGENT", normal.any_orthonormal_vector())] {
        piece.attributes.get_mut(name).into_iter().for_each(|all| direction.write_to_slice(all.at_mut(vertex)));
    }
    for offsets in piece.targets.iter_mut().filter_map(|target| target.get_mut("POSITION")) {
        let offsets = offsets.view_mut::<Vec3>();
        offsets[vertex as usize] = offsets[rim.unwrap_or(sample) as usize];
    }
    vertex
}
