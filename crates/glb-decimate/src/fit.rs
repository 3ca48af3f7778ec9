//! Moving the surviving points along their normals, by least squares, to where they best stand for the original.
//! Collapses leave points on the old surface, so the triangles between them cut every bulge short.

use crate::samples::{Sample, VertexTriangles};
use crate::source::Source;
use glam::{Mat3, Vec3};
use glbcore::geometry::Surface;

const SWEEPS: usize = 4;
/// Holds back points that few samples speak for.
const DAMPING: f32 = 0.02;
/// A point that moves by less than this share of the height of its thinnest triangle cannot turn it over.
const MAX_MOVE: f32 = 0.7;

/// How far each point moves.
pub fn fit(source: &Source, simplified: &Surface, samples: &[Sample]) -> Vec<Vec3> {
    let (normals, fans, limits) =
        (simplified.vertex_normals(), VertexTriangles::new(simplified), limits(source, simplified));
    // Each triangle's share of the normal equations.
    let mut systems = vec![(Mat3::ZERO, Vec3::ZERO, 0.0); simplified.triangles.len()];
    for sample in samples {
        let facing = source.merged.area_normal(sample.original as usize).normalize_or_zero();
        let corners = simplified.triangles[sample.triangle as usize];
        let row = sample.barycentric * Vec3::from(corners.map(|point| normals[point as usize].dot(facing)));
        let (matrix, wanted, area) = &mut systems[sample.triangle as usize];
        *matrix += Mat3::from_cols(row * row.x, row * row.y, row * row.z) * sample.area;
        *wanted += row * sample.offset.dot(facing) * sample.area;
        *area += sample.area;
    }
    let movable: Vec<usize> = (0..normals.len()).filter(|&it| limits[it] > 0.0 && normals[it] != Vec3::ZERO).collect();
    let mut moves = vec![0.0; normals.len()];
    for &point in std::iter::repeat_n(&movable, SWEEPS).flatten() {
        let (mut pull, mut stiffness) = (0.0, 0.0);
        moves[point] = 0.0;
        for &triangle in fans.around(point as u32) {
            let (corners, (matrix, wanted, area)) =
                (simplified.triangles[triangle as usize], &systems[triangle as usize]);
            let own = corners.iter().position(|&corner| corner as usize == point).unwrap_or(0);
            pull += wanted[own] - matrix.col(own).dot(corners.map(|corner| moves[corner as usize]).into());
            stiffness += matrix.col(own)[own] + DAMPING * area;
        }
        if stiffness > 0.0 {
            moves[point] = (pull / stiffness).clamp(-limits[point], limits[point]);
        }
    }
    normals.into_iter().zip(moves).map(|(normal, length)| normal * length).collect()
}

/// How far each point may move. Open rims stay, since another mesh may meet them, and so do points that meshes with
/// different transforms share.
fn limits(source: &Source, simplified: &Surface) -> Vec<f32> {
    let mut limits = vec![f32::MAX; simplified.positions.len()];
    for (index, triangle) in simplified.triangles.iter().enumerate() {
        let (corners, twice_area) = (simplified.corners(index), 2.0 * simplified.area_normal(index).length());
        for (corner, &point) in triangle.iter().enumerate() {
            let height = twice_area / corners[(corner + 1) % 3].distance(corners[(corner + 2) % 3]);
            limits[point as usize] = limits[point as usize].min(MAX_MOVE * height);
        }
    }
    simplified.for_each_edge(|sides| {
        sides[0].ends.iter().filter(|_| sides.len() == 1).for_each(|&point| limits[point as usize] = 0.0);
    });
    let mut groups = vec![None; limits.len()];
    for member in &source.members {
        for &point in &source.points[member.vertices.clone()] {
            if *groups[point as usize].get_or_insert(member.group) != member.group {
                limits[point as usize] = 0.0;
            }
        }
    }
    limits
}
