//! The whole file as one surface in world space, so that one budget is shared by error and seams between
//! primitives stay shut.

use glam::{Mat4, Vec3};
use glbcore::character::{MeshGroup, Piece};
use glbcore::geometry::{Bounds, Surface};
use std::ops::Range;

pub struct SourcePrimitive<'a> {
    pub piece: &'a Piece,
    pub matrix: Mat4,
    pub group: usize,
    /// How many times each triangle counts against the budget.
    pub copies: usize,
    pub vertices: Range<usize>,
    pub triangles: Range<usize>,
}

impl SourcePrimitive<'_> {
    pub fn local(&self, vertex: u32) -> u32 {
        vertex - self.vertices.start as u32
    }

    /// The order of corners that makes a stored triangle face the way it is seen, and the other way round.
    pub fn winding(&self) -> [usize; 3] {
        if self.matrix.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] }
    }
}

pub struct Source<'a> {
    pub members: Vec<SourcePrimitive<'a>>,
    /// Its triangles use one vertex for all that differ only in normal and tangent, so hard edges block no collapse.
    pub surface: Surface,
    /// The next vertex that differs only in normal and tangent; zero after the last.
    pub next_twin: Vec<u32>,
    /// The same triangles over points, and each vertex's point.
    pub merged: Surface,
    pub points: Vec<u32>,
    pub size: f32,
    pub area: f32,
    pub bare: bool,
}

impl<'a> Source<'a> {
    /// A `bare` surface has no seams, since its UVs and colours are going to be replaced.
    pub fn new(groups: &'a [MeshGroup], bare: bool) -> Self {
        let is_look = |name: &str| name.starts_with("TEXCOORD_") || name.starts_with("COLOR_");
        let (mut members, mut surface, mut next_twin) = (Vec::new(), Surface::default(), Vec::new());
        for (index, (group, matrix)) in groups.iter().zip(spread_out(groups)).enumerate() {
            for piece in &group.pieces {
                let (data, first, start) = (&piece.data, surface.positions.len(), surface.triangles.len());
                let (vertices, triangles) = (first..first + data.vertex_count(), start..start + data.triangles.len());
                let member =
                    SourcePrimitive { piece, matrix, group: index, copies: group.copies().max(1), vertices, triangles };
                let twins =
                    data.first_equal_vertices(|name| name != "NORMAL" && name != "TANGENT" && !(bare && is_look(name)));
                next_twin.resize(member.vertices.end, 0);
                for (vertex, twin) in twins.iter().map(|&twin| twin as usize).enumerate().filter(|(a, b)| a != b) {
                    next_twin[first + vertex] =
                        std::mem::replace(&mut next_twin[first + twin], (first + vertex) as u32);
                }
                let order = member.winding();
                let corners = |triangle: &[u32; 3]| order.map(|it| twins[triangle[it] as usize] + first as u32);
                surface.positions.extend(data.positions().iter().map(|&position| matrix.transform_point3(position)));
                surface.triangles.extend(data.triangles.iter().map(corners));
                members.push(member);
            }
        }
        let ((merged, points), area) = rayon::join(|| surface.merged(), || surface.area());
        let size = Bounds::of(merged.positions.iter().copied()).longest_side();
        Self { members, surface, next_twin, merged, points, size, area, bare }
    }

    pub fn member_index(&self, vertex: u32) -> usize {
        self.members.partition_point(|member| member.vertices.end <= vertex as usize)
    }

    pub fn member(&self, vertex: u32) -> &SourcePrimitive<'a> {
        &self.members[self.member_index(vertex)]
    }

    /// Triangles as a renderer counts them: once for each time that their mesh is drawn.
    pub fn drawn(&self, triangles: &[[u32; 3]]) -> usize {
        if self.members.iter().all(|member| member.copies == 1) {
            return triangles.len();
        }
        triangles.iter().map(|triangle| self.member(triangle[0]).copies).sum()
    }

    /// These triangles over the source's points.
    pub fn over_points(&self, triangles: &[[u32; 3]]) -> Surface {
        let triangles = triangles.iter().map(|triangle| triangle.map(|vertex| self.points[vertex as usize])).collect();
        Surface { positions: self.merged.positions.clone(), triangles }
    }
}

/// Each group's matrix. Meshes outside the shown scene are often copies of shown ones, so they are set a little aside,
/// where they share no point with them.
fn spread_out(groups: &[MeshGroup]) -> impl Iterator<Item = Mat4> {
    const STEP: f32 = 0.001;
    groups.iter().enumerate().map(|(index, group)| {
        if group.copies() > 0 {
            return group.matrix;
        }
        let size = Bounds::of(group.pieces.iter().flat_map(|piece| piece.data.positions()).copied()).longest_side();
        group.matrix * Mat4::from_translation(Vec3::splat(size * STEP * (index + 1) as f32))
    })
}
