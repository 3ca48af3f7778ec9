//! Edges that hold together only because the vertices on both sides move alike.

use crate::character::Figure;
use crate::document::Document;
use crate::geometry::{Edge, Surface};
use glam::Vec3;

/// An edge that exactly two triangles share by position alone. Shells that merely touch have none.
pub struct Seam {
    /// At each end, the vertex of each side.
    pub ends: [[usize; 2]; 2],
    /// A crack then shows the inside of the model, and not the scenery behind it.
    pub double_sided: bool,
}

impl Seam {
    pub fn find_all(document: &Document, figure: &Figure, merged: &Surface) -> Vec<Self> {
        let vertex_at = |side: &Edge, point: u32| {
            let corner = merged.triangles[side.triangle as usize].iter().position(|&it| it == point).unwrap_or(0);
            figure.triangles[side.triangle as usize][corner] as usize
        };
        let double_sided =
            |side: &Edge| document.is_double_sided(figure.part_of_triangle(side.triangle as usize).material);
        let seam = |sides: &[Edge]| {
            let [first, second] = sides else { return None };
            let ends = first.ends.map(|point| [vertex_at(first, point), vertex_at(second, point)]);
            let is_split = ends.iter().any(|[a, b]| a != b);
            is_split.then(|| Self { ends, double_sided: double_sided(first) && double_sided(second) })
        };
        let mut seams = Vec::new();
        merged.for_each_edge(|sides| seams.extend(seam(sides)));
        seams
    }

    /// The area of the hole between the two sides, with the vertices at these places.
    pub fn hole(&self, place: impl Fn(usize) -> Vec3) -> f32 {
        let [[a, b], [c, d]] = self.ends.map(|end| end.map(&place));
        ((b - a).cross(c - a).length() + (c - d).cross(b - d).length()) / 2.0
    }
}
