//! The legs' centre lines, and the height at which they part.

use super::column::Column;
use crate::geometry::Solid;
use glam::Vec3;

/// No hip is higher than this share of the figure.
const HIGHEST_HIP: f32 = 0.62;
const WIDEST_STANCE: f32 = 0.35;
/// Two legs are told apart where the body between them is thinner than this share of them.
const PARTED: f32 = 0.85;
/// What is thinner than this share of a leg is no foot.
const THIN: f32 = 0.35;
/// Soles lower than this stand on heels or claws, and a body that starts higher has no feet.
const FLOATING: std::ops::Range<f32> = 0.035..0.2;

pub struct Legs {
    /// The one at +X first.
    pub columns: [Column; 2],
    /// Where the legs become one; near the floor under a robe.
    pub crotch: f32,
    /// A leg's usual radius.
    pub radius: f32,
}

impl Legs {
    pub fn find(solid: &Solid) -> Self {
        // The middle plane counts as a wall, so that legs that touch, or a robe, still give two lines.
        let columns = [1.0f32, -1.0].map(|sign| {
            let across = if sign > 0.0 { 0.0..WIDEST_STANCE } else { -WIDEST_STANCE..0.0 };
            Column::trace(solid, 0.0..HIGHEST_HIP, across, |place, depth| depth.min(1.15 * place.x * sign))
        });
        let (mut crotch, mut evidence, mut most) = (0.0, 0.0, 0.0);
        for (&a, &b) in columns[0].points.iter().zip(&columns[1].points) {
            evidence += (PARTED - solid.waist(a, b)).min(1.0 - PARTED);
            if evidence > most {
                (crotch, most) = (a.y, evidence);
            }
        }
        let shins = columns.iter().flat_map(|column| column.between(0.04..f32::max(crotch, 0.15)));
        let mut radii: Vec<f32> = shins.map(|point| solid.depth(point).min(point.x.abs())).collect();
        radii.sort_by(f32::total_cmp);
        let radius = radii.get(radii.len() / 2).map_or(0.0, |&it| it).max(solid.grid.cell);
        Self { columns, crotch, radius }
    }

    /// The height of the soles when something thin, such as a cape or a staff, reaches well below both; else zero.
    pub fn soles(&self, solid: &Solid) -> f32 {
        let sole = |column: &Column| {
            let thin = (THIN * self.radius).max(0.6 * solid.grid.cell);
            let foot = column.points.iter().find(|&&point| solid.depth(point) > thin)?;
            Some(foot.y - solid.reach(*foot, Vec3::NEG_Y).min(2.0 * thin))
        };
        let lowest = self.columns.iter().filter_map(sole).fold(f32::INFINITY, f32::min);
        if FLOATING.contains(&lowest) { lowest } else { 0.0 }
    }

    pub fn middle(&self, height: f32, blur: f32) -> Vec3 {
        self.columns[0].at(height, blur).midpoint(self.columns[1].at(height, blur))
    }
}
