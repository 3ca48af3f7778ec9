//! Whether a triangle can be seen from outside, judged by rays that leave it.

use crate::scene::Scene;
use glam::Vec3;
use glbcore::character::MeshGroup;
use glbcore::document::{Document, Transparency};
use glbcore::geometry::{Surface, SurfaceTree};

/// Over each side of a triangle.
const RAYS: usize = 24;
/// Rays start this far off their triangle, as a share of the model's size, to clear its rounding.
const LIFT: f32 = 2e-5;

/// The triangles that nothing shows through.
pub fn blockers(document: &Document, groups: &[MeshGroup], scene: &Scene) -> Surface {
    let is_solid = |index: usize| {
        let material = &document.materials[index];
        let has_alpha = matches!(material["alphaMode"].as_str(), Some("BLEND" | "MASK"));
        material["extensions"]["KHR_materials_transmission"].is_null()
            && (!has_alpha || Transparency::of(document, index) == Transparency::Opaque)
    };
    let solid: Vec<bool> = (0..document.materials.len()).map(is_solid).collect();
    let mut triangles = Vec::new();
    for span in &scene.spans {
        let piece = &groups[span.group].pieces[span.piece];
        if document.meshes[piece.mesh].primitives[piece.primitive].material.is_none_or(|index| solid[index]) {
            triangles.extend(&scene.surface.triangles[span.triangles.clone()]);
        }
    }
    Surface { positions: scene.surface.positions.clone(), triangles }
}

pub struct Sight<'a> {
    surface: &'a Surface,
    blockers: SurfaceTree<'a>,
    size: f32,
}

impl<'a> Sight<'a> {
    pub fn new(surface: &'a Surface, blockers: &'a Surface) -> Self {
        Self { surface, blockers: SurfaceTree::new(blockers), size: surface.bounds().size().length() }
    }

    pub fn sees(&self, triangle: usize) -> bool {
        self.escapes(triangle).any(|escapes| escapes)
    }

    /// The share of one side's view that is open.
    pub fn exposure(&self, triangle: usize) -> f32 {
        self.escapes(triangle).filter(|&escapes| escapes).count() as f32 / RAYS as f32
    }

    /// The rays spiral out from the normal, where a visible triangle is likeliest to be open.
    fn escapes(&self, triangle: usize) -> impl Iterator<Item = bool> {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let normal = self.surface.area_normal(triangle).normalize_or(Vec3::Y);
        let (across, along) = normal.any_orthonormal_pair();
        let center = self.surface.corners(triangle).into_iter().sum::<Vec3>() / 3.0;
        [normal, -normal].into_iter().flat_map(move |side| {
            (0..RAYS).map(move |ray| {
                let rise = 1.0 - (ray as f32 + 0.5) / RAYS as f32;
                // Neighbours look different ways, and so between them miss no opening.
                let (sin, cos) = ((ray + triangle % 997) as f32 * GOLDEN_ANGLE).sin_cos();
                let direction = side * rise + (across * cos + along * sin) * (1.0 - rise * rise).sqrt();
                self.blockers.cast(center + side * LIFT * self.size, direction, self.size).is_none()
            })
        })
    }
}
