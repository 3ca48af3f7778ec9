//! The centre line from the crotch to the crown, and the places on it that could be a neck.

use super::{column::Column, legs::Legs};
use crate::geometry::Solid;
use glam::Vec3;

/// How far a leaning trunk strays from the middle plane.
const LEAN: f32 = 0.1;
/// Horns, ears and plumes are thinner than this share of the trunk, and do not count as height.
const CROWN_THICKNESS: f32 = 0.4;

pub struct Trunk {
    pub column: Column,
    /// Between the tops of the legs.
    pub base: Vec3,
    /// The top of the head.
    pub crown: f32,
    /// Heights at which the body narrows, each with how much, from 0 to 1.
    pub narrows: Vec<(f32, f32)>,
}

impl Trunk {
    pub fn find(solid: &Solid, legs: &Legs) -> Self {
        // A figure stands over its legs, which keeps the line out of a backpack.
        let over = legs.middle(legs.crotch.clamp(0.15, 0.45), 0.05).with_x(0.0);
        let merit = |place: Vec3, depth: f32| depth - (0.6 * (place - over).with_y(0.0).length()).min(0.6 * depth);
        let column = Column::trace(solid, legs.crotch.clamp(0.1, 0.5)..1.0, -LEAN..LEAN, merit);
        let radii: Vec<f32> = column.points.iter().map(|&point| solid.depth(point)).collect();
        let widest = |radii: &[f32]| radii.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let thick = CROWN_THICKNESS * widest(&radii).min(0.1);
        let top = radii.iter().rposition(|&radius| radius >= thick).unwrap_or(0);
        let crown = (column.points[top].y + radii[top]).clamp(0.5, 1.0);

        // A beard or a hood fills the neck from front to back, and still leaves a notch at the sides.
        let width = |&point: &Vec3| solid.reach(point, Vec3::X) + solid.reach(point, Vec3::NEG_X);
        let widths: Vec<f32> = column.points.iter().map(width).collect();
        let span = (0.25 / solid.grid.cell) as usize;
        let dip = |sizes: &[f32], layer: usize| {
            let (below, above) = (&sizes[layer.saturating_sub(span)..=layer], &sizes[layer..=top.min(layer + span)]);
            1.0 - sizes[layer] / widest(below).sqrt() / widest(above).min(widest(below)).sqrt()
        };
        let narrowing = |layer: usize| {
            let has_head = (widest(&radii[layer..=top]) / widest(&radii[..=layer]) * 2.5).min(1.0);
            let grows = |sizes: &[f32]| (widest(&sizes[layer..=top]) / sizes[layer].max(1e-6) - 0.9).min(0.3) / 0.3;
            has_head * (dip(&radii, layer) * grows(&radii)).midpoint(dip(&widths, layer) * grows(&widths))
        };
        let narrows = (0..top).map(|layer| (column.points[layer].y, narrowing(layer))).collect();
        Self { column, base: over, crown, narrows }
    }

    /// The likeliest narrowest point of the neck over shoulders at this height, and how clear it is.
    pub fn neck_over(&self, shoulders: f32) -> (f32, f32) {
        let (usual, spread) = (shoulders * 1.1, shoulders * 0.06);
        let weighed = |&(height, narrowing): &(f32, f32)| {
            (height, (narrowing + 0.05) * (-0.5 * ((height - usual) / spread).powi(2)).exp())
        };
        self.narrows.iter().map(weighed).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((usual, 0.0))
    }
}
