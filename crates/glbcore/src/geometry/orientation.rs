//! Which triangles face the wrong way: against their neighbours, or into the solid that they enclose.

use super::{Bounds, Surface, SurfaceTree};
use glam::{DVec3, Vec3};
use std::cell::LazyCell;

/// A sheet whose rim, squared, is under this multiple of its area encloses something. A hemisphere has 6.3.
const MAX_RIM: f64 = 4.0;
/// Rays per sheet, to tell which of its sides can be seen.
const RAYS: usize = 32;
/// An outline shell is at most this much larger than the body that it wraps.
const OUTLINE_GROWTH: f32 = 1.25;

const NO_NEIGHBOUR: u32 = u32::MAX;

/// Across each side of a triangle.
#[derive(Clone, Copy)]
struct Neighbours {
    triangles: [u32; 3],
    /// Whether the two are wound against each other.
    against: [bool; 3],
}

impl Neighbours {
    fn each(self) -> impl Iterator<Item = (u32, bool)> {
        self.triangles.into_iter().zip(self.against)
    }
}

/// Triangles joined by edges that exactly two of them share.
struct Sheet {
    triangles: Vec<u32>,
    bounds: Bounds,
    inside_out: bool,
}

/// For each triangle of a merged surface, whether it should be reversed.
///
/// An open sheet keeps the way that most of it faces. The wall of a cavity stays, and so does a cartoon outline:
/// an inside-out shell that closely wraps a body of another `material`.
pub fn inward_faces<M: PartialEq>(surface: &Surface, material: impl Fn(usize) -> M) -> Vec<bool> {
    let neighbours = neighbours(surface);
    let (mut reversed, mut reached) = (vec![false; surface.triangles.len()], vec![false; surface.triangles.len()]);
    let mut sheets = Vec::new();
    for seed in 0..surface.triangles.len() {
        if !reached[seed] {
            let triangles = spread(seed, &neighbours, &mut reached, &mut reversed);
            sheets.push(settle(surface, triangles, &neighbours, &mut reversed));
        }
    }
    drop(neighbours);
    let tree = LazyCell::new(|| SurfaceTree::for_few_queries(surface));
    let reach = surface.bounds().size().length();
    for sheet in sheets.iter().filter(|sheet| sheet.inside_out) {
        let wraps = |body: &Sheet| {
            !body.inside_out
                && sheet.bounds.min.cmple(body.bounds.min).all()
                && sheet.bounds.max.cmpge(body.bounds.max).all()
                && sheet.bounds.longest_side() < OUTLINE_GROWTH * body.bounds.longest_side()
                && material(body.triangles[0] as usize) != material(sheet.triangles[0] as usize)
        };
        if shows_its_back(&tree, sheet, &reversed, reach) && !sheets.iter().any(wraps) {
            sheet.triangles.iter().for_each(|&triangle| reversed[triangle as usize] ^= true);
        }
    }
    reversed
}

fn neighbours(surface: &Surface) -> Vec<Neighbours> {
    let mut neighbours =
        vec![Neighbours { triangles: [NO_NEIGHBOUR; 3], against: [false; 3] }; surface.triangles.len()];
    surface.for_each_edge(|sides| {
        if let [a, b] = sides {
            let [from_a, from_b] = [a, b].map(|side| surface.triangles[side.triangle as usize][side.corner as usize]);
            for (own, other) in [(a, b), (b, a)] {
                let (Neighbours { triangles, against }, side) =
                    (&mut neighbours[own.triangle as usize], own.corner as usize);
                (triangles[side], against[side]) = (other.triangle, from_a == from_b);
            }
        }
    });
    neighbours
}

/// Collects the sheet around `seed`, winding each triangle like the one that it is reached from.
fn spread(seed: usize, neighbours: &[Neighbours], reached: &mut [bool], reversed: &mut [bool]) -> Vec<u32> {
    let (mut triangles, mut next) = (vec![seed as u32], 0);
    reached[seed] = true;
    while let Some(&triangle) = triangles.get(next) {
        next += 1;
        for (other, against) in neighbours[triangle as usize].each() {
            if other != NO_NEIGHBOUR && !std::mem::replace(&mut reached[other as usize], true) {
                reversed[other as usize] = reversed[triangle as usize] ^ against;
                triangles.push(other);
            }
        }
    }
    triangles
}

/// Lets the larger area decide which way the sheet faces, and measures whether it is then inside out.
fn settle(surface: &Surface, triangles: Vec<u32>, neighbours: &[Neighbours], reversed: &mut [bool]) -> Sheet {
    let members = || triangles.iter().map(|&triangle| triangle as usize);
    let bounds = Bounds::of(members().flat_map(|triangle| surface.corners(triangle)));
    let (mut area, mut turned_area, mut rim, mut clashes_before, mut clashes_after) = (0.0, 0.0, 0.0, 0, 0);
    for triangle in members() {
        let (corners, own) = (surface.corners(triangle), f64::from(surface.area_normal(triangle).length()));
        area += own;
        turned_area += if reversed[triangle] { own } else { 0.0 };
        for (side, (other, against)) in neighbours[triangle].each().enumerate() {
            if other == NO_NEIGHBOUR {
                rim += f64::from(corners[side].distance(corners[(side + 1) % 3]));
            } else {
                clashes_before += usize::from(against);
                clashes_after += usize::from(against ^ reversed[triangle] ^ reversed[other as usize]);
            }
        }
    }
    // A one-sided sheet, like a Möbius strip, cannot be mended.
    let (mends, swap) = (clashes_after < clashes_before, turned_area > area / 2.0);
    members().for_each(|triangle| reversed[triangle] = mends && reversed[triangle] ^ swap);
    let cone = |triangle: usize| {
        let [a, b, c] = surface.corners(triangle).map(|corner| DVec3::from(corner - bounds.center()));
        a.dot(b.cross(c)) * if reversed[triangle] { -1.0 } else { 1.0 }
    };
    let inside_out = rim * rim < MAX_RIM * area && members().map(cone).sum::<f64>() < 0.0;
    Sheet { triangles, bounds, inside_out }
}

/// True when rays leave the model from the sheet's back far more often than from its front.
fn shows_its_back(tree: &SurfaceTree, sheet: &Sheet, reversed: &[bool], reach: f32) -> bool {
    let (mut front, mut back) = (0, 0);
    for &triangle in sheet.triangles.iter().step_by(sheet.triangles.len().div_ceil(RAYS)) {
        let Some(normal) = tree.surface.area_normal(triangle as usize).try_normalize() else { continue };
        let normal = if reversed[triangle as usize] { -normal } else { normal };
        let center = tree.surface.corners(triangle as usize).into_iter().sum::<Vec3>() / 3.0;
        let escapes = |way: Vec3| usize::from(tree.cast(center + way * reach * 1e-5, way, reach).is_none());
        front += escapes(normal);
        back += escapes(-normal);
    }
    back > 2 * front
}
