//! Surface nets (Gibson 1998): a vertex in each cell that the surface crosses, and a quad across each crossed edge.

use crate::Sculpt;
use glam::{USizeVec3, Vec3};
use glbcore::geometry::{Bounds, Surface};

/// Samples along a block's side. A block far from the surface takes the one sample at its centre.
const BLOCK: usize = 4;

struct Grid {
    origin: Vec3,
    cell: f32,
    size: USizeVec3,
    distances: Vec<f32>,
}

fn places(size: USizeVec3) -> impl Iterator<Item = USizeVec3> {
    (0..size.z).flat_map(move |z| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| USizeVec3::new(x, y, z))))
}

fn corner_offset(corner: usize) -> USizeVec3 {
    USizeVec3::new(corner & 1, corner >> 1 & 1, corner >> 2)
}

/// Whether these corners of a cube, one bit each, hang together along its edges.
fn is_connected(corners: u8) -> bool {
    let mut reached = corners & corners.wrapping_neg();
    for _ in 0..8 {
        for corner in 0..8 {
            if [1, 2, 4].iter().any(|axis| reached >> (corner ^ axis) & 1 == 1) {
                reached |= corners & 1 << corner;
            }
        }
    }
    reached == corners
}

impl Grid {
    fn sample(sculpt: &Sculpt, bounds: Bounds, cell: f32) -> Self {
        // Samples lie halfway between multiples of the cell, so that x = 0 is a mirror and y = 0 a clean floor.
        let origin = ((bounds.min / cell).floor() - 2.5) * cell;
        let blocks = ((bounds.max - origin) / cell).as_usizevec3() / BLOCK + 2;
        let size = blocks * BLOCK;
        let mut grid = Self { origin, cell, size, distances: vec![0.0; size.element_product()] };
        for first in places(blocks).map(|block| block * BLOCK) {
            let central = sculpt.distance(grid.point(first) + cell * (BLOCK - 1) as f32 / 2.0);
            let is_far = central.abs() > cell * BLOCK as f32;
            for place in places(USizeVec3::splat(BLOCK)).map(|offset| first + offset) {
                let index = grid.index(place);
                grid.distances[index] = if is_far { central } else { sculpt.distance(grid.point(place)) };
            }
        }
        grid
    }

    fn index(&self, place: USizeVec3) -> usize {
        place.x + self.size.x * (place.y + self.size.y * place.z)
    }

    fn point(&self, place: USizeVec3) -> Vec3 {
        self.origin + place.as_vec3() * self.cell
    }

    fn corners(&self, cell: USizeVec3) -> [usize; 8] {
        std::array::from_fn(|corner| self.index(cell + corner_offset(corner)))
    }

    fn inside_corners(&self, cell: USizeVec3) -> u8 {
        self.corners(cell).iter().rev().fold(0, |bits, &index| bits << 1 | u8::from(self.distances[index] < 0.0))
    }

    /// Fills samples until no cell holds two sheets of surface, which its one vertex would pinch together.
    fn fill_pinches(&mut self) {
        let pinches: [bool; 256] = std::array::from_fn(|bits| !is_connected(bits as u8) || !is_connected(!bits as u8));
        let mut suspects: Vec<_> =
            places(self.size - 1).filter(|&it| pinches[self.inside_corners(it) as usize]).collect();
        while let Some(cell) = suspects.pop() {
            if !pinches[self.inside_corners(cell) as usize] {
                continue;
            }
            let distances = self.corners(cell).map(|index| self.distances[index]);
            let outside = (0..8).filter(|&corner| distances[corner] >= 0.0);
            let Some(nearest) = outside.min_by(|&a, &b| distances[a].total_cmp(&distances[b])) else { continue };
            let filled = cell + corner_offset(nearest);
            let index = self.index(filled);
            self.distances[index] = -0.1 * self.cell;
            suspects.extend((0..8).map(|corner| filled - corner_offset(corner)));
        }
    }

    /// The mean of the crossings on the cell's edges.
    fn vertex(&self, cell: USizeVec3) -> Vec3 {
        let distances = self.corners(cell).map(|index| self.distances[index]);
        let edges = (0..8).flat_map(|from| [1, 2, 4].map(|axis| (from, from ^ axis)));
        let crossed = edges.filter(|&(from, to)| distances[from] < 0.0 && distances[to] >= 0.0);
        let (sum, count) = crossed.fold((Vec3::ZERO, 0.0), |(sum, count), (from, to)| {
            // Away from the ends, so that no two cells put their vertices on one sample.
            let share = (distances[from] / (distances[from] - distances[to])).clamp(0.02, 0.98);
            (sum + corner_offset(from).as_vec3().lerp(corner_offset(to).as_vec3(), share), count + 1.0)
        });
        self.point(cell) + sum / count * self.cell
    }
}

pub(crate) fn mesh(sculpt: &Sculpt, bounds: Bounds, cell: f32) -> Surface {
    let mut grid = Grid::sample(sculpt, bounds, cell);
    grid.fill_pinches();
    let (mut surface, mut vertex_of) = (Surface::default(), vec![0; grid.distances.len()]);
    for place in places(grid.size - 1) {
        let inside = grid.inside_corners(place);
        if inside == 0 || inside == u8::MAX {
            continue;
        }
        vertex_of[grid.index(place)] = surface.positions.len() as u32;
        surface.positions.push(grid.vertex(place));
        for axis in (0..3).filter(|axis| inside & 1 != inside >> (1 << axis) & 1) {
            let (u, v) = (USizeVec3::AXES[(axis + 1) % 3], USizeVec3::AXES[(axis + 2) % 3]);
            let mut quad = [place, place - u, place - u - v, place - v].map(|cell| vertex_of[grid.index(cell)]);
            if inside & 1 == 0 {
                quad.reverse();
            }
            let [a, b, c, d] = quad.map(|vertex| surface.positions[vertex as usize]);
            quad.rotate_left(usize::from(b.distance(d) < a.distance(c)));
            surface.triangles.extend([[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]);
        }
    }
    surface
}
