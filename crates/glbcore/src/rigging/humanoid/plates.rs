//! Fades shields, capes, brims and wings in a solid, so that the searches follow the body.

use crate::geometry::{Grid, Solid};
use glam::{IVec3, Mat3, Vec2, Vec3};
use rayon::prelude::*;
use std::sync::LazyLock;

/// No plate is thicker than twice this share of the height.
const THICKEST: f32 = 0.03;
/// A plate goes on in every direction for this share of the height, and for this many times its depth.
const SPAN: (f32, f32) = (0.09, 4.0);
/// What is left of a plate's depth, so that a body that is nothing but plates still has a shape.
const FADED: f32 = 0.2;

/// To the 26 neighbours of a cell.
static DIRECTIONS: LazyLock<Vec<Vec3>> =
    LazyLock::new(|| Grid::steps().filter_map(|step| step.as_vec3().try_normalize()).collect());
/// Round the rim of a disc.
static TURNS: LazyLock<[Vec2; 10]> =
    LazyLock::new(|| std::array::from_fn(|n| Vec2::from_angle(n as f32 * std::f32::consts::TAU / 10.0)));

struct Disc {
    centre: Vec3,
    normal: Vec3,
    radius: f32,
    depth: f32,
}

impl Disc {
    /// The first and the last cell of its box.
    fn corners(&self, grid: &Grid) -> [IVec3; 2] {
        let reach = (Vec3::ONE - self.normal * self.normal).max(Vec3::ZERO).map(f32::sqrt) * self.radius;
        [-1.0, 1.0].map(|side| grid.coordinates(grid.index_at(self.centre + (reach + self.depth + grid.cell) * side)))
    }
}

pub fn faded(solid: Solid) -> Solid {
    let (grid, height) = (&solid.grid, solid.bounds.size().y);
    let thick = solid.cells.iter().map(|&cell| (cell as usize, solid.depths[cell as usize]));
    let (is_body, discs): (_, Vec<Disc>) = rayon::join(
        || solid.covered_by(thick.filter(|ball| ball.1 > THICKEST * height)),
        || solid.cells.par_iter().filter_map(|&cell| disc_at(&solid, cell as usize, height)).collect(),
    );
    let (mut depths, mut is_done) = (solid.depths.clone(), vec![false; solid.depths.len()]);
    for disc in discs {
        if is_done[grid.index_at(disc.centre)] {
            continue;
        }
        let ([low, high], thickest) = (disc.corners(grid), 1.3 * disc.depth + 0.5 * grid.cell);
        for z in low.z..=high.z {
            for y in low.y..=high.y {
                let first = grid.index(low.with_y(y).with_z(z));
                for (x, &depth) in (low.x..).zip(&solid.depths[first..=first + (high.x - low.x) as usize]) {
                    if depth == 0.0 || depth >= thickest {
                        continue;
                    }
                    let at = IVec3::new(x, y, z);
                    let (cell, offset) = (grid.index(at), grid.origin + at.as_vec3() * grid.cell - disc.centre);
                    let is_within = offset.dot(disc.normal).abs() < disc.depth + 1.5 * grid.cell;
                    if is_within && !is_body[cell] && offset.length() < disc.radius {
                        depths[cell] = FADED * depth;
                        is_done[cell] |= offset.length() < 0.3 * disc.radius;
                    }
                }
            }
        }
    }
    Solid { depths, ..solid }
}

/// The piece of plate around a cell that lies in the middle of one.
fn disc_at(solid: &Solid, cell: usize, height: f32) -> Option<Disc> {
    let (grid, depth) = (&solid.grid, solid.depths[cell]);
    let is_deeper =
        |stride: usize| solid.depths[cell + stride].max(solid.depths[cell - stride]) > depth + 0.3 * grid.cell;
    if depth > THICKEST * height || grid.strides().into_iter().any(is_deeper) {
        return None;
    }
    // The air lies to both sides along the normal.
    let (centre, mut air) = (grid.center(cell), Mat3::ZERO);
    for &direction in DIRECTIONS.iter() {
        let reach = 1.5 * depth + 1.5 * grid.cell;
        let outside = 1.0 - (solid.depth(centre + direction * reach) / depth).min(1.0);
        air += Mat3::from_cols(direction * direction.x, direction * direction.y, direction * direction.z) * outside;
    }
    let sharpened = (0..5).fold(air, |air, _| air * air / (air.x_axis.x + air.y_axis.y + air.z_axis.z).powi(2));
    let axes = [sharpened.x_axis, sharpened.y_axis, sharpened.z_axis];
    let normal = axes.into_iter().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?.try_normalize()?;
    let (radius, (u, v)) = ((SPAN.0 * height).max(SPAN.1 * depth), normal.any_orthonormal_pair());
    let goes_on = |turn: &Vec2| {
        let rim = centre + (u * turn.x + v * turn.y) * radius;
        let depths =
            [-2.0, -1.0, 0.0, 1.0, 2.0].map(|step| solid.depths[grid.index_at(rim + normal * step * 0.1 * radius)]);
        let deepest = depths.into_iter().fold(0.0, f32::max);
        deepest > 0.0 && deepest < 1.5 * depth + grid.cell
    };
    let breaks_off = TURNS.iter().filter(|turn| !goes_on(turn)).nth(1).is_some();
    (!breaks_off).then_some(Disc { centre, normal, radius: 1.3 * radius, depth })
}
