//! The figure stood on y = 0 at height 1, with one mirror plane at x = 0.

use super::{legs::Legs, plates};
use crate::geometry::{Solid, Surface};
use crate::rigging::symmetry::Mirror;
use glam::{Mat4, Vec3};

/// Cells inside the solid: enough for a wrist to be three cells wide.
const FINE_CELLS: usize = 36_000;
/// Limbs with a radius of fewer cells show no ridge to follow.
const BARE_BONES: f32 = 1.5;

pub struct Standing {
    pub mirror: Mirror,
    pub to_unit: Mat4,
    pub solid: Solid,
    pub legs: Legs,
}

impl Standing {
    pub fn of(surface: &Surface, mirror: Mirror) -> Self {
        let bounds = surface.bounds();
        let turn = Mat4::from_rotation_y(mirror.yaw.to_radians());
        let origin = Vec3::new(mirror.offset, bounds.min.y, turn.transform_point3(bounds.center()).z);
        let to_unit = Mat4::from_scale(Vec3::splat(bounds.size().y.recip())) * Mat4::from_translation(-origin) * turn;
        let positions = surface.positions.iter().map(|&position| to_unit.transform_point3(position)).collect();
        let whole = Solid::of(&Surface { positions, triangles: surface.triangles.clone() }, FINE_CELLS);
        let mut solid = plates::faded(whole.clone());
        let mut legs = Legs::find(&solid);
        if legs.radius < BARE_BONES * solid.grid.cell {
            solid = plates::faded(whole.thickened());
            legs = Legs::find(&solid);
        }
        let soles = legs.soles(&solid);
        if soles > 0.0 {
            solid.grid.origin.y -= soles;
            legs = Legs::find(&solid);
        }
        Self { mirror, to_unit: Mat4::from_translation(Vec3::NEG_Y * soles) * to_unit, solid, legs }
    }
}
