//! Which cells lie inside a surface that may be open, hollow, inside out or made of overlapping shells.
//! Rays along the six axis directions vote, after Nooruddin and Turk 2003.

use super::{Grid, Surface};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

/// Keeps rays off the edges of meshes that are modelled on round numbers. In cells.
const RAY_SHIFT: Vec2 = Vec2::new(0.001_37, 0.002_19);

/// Where a line of cells passes through a triangle.
struct Crossing {
    line: u32,
    /// In cells along the line.
    at: f32,
    entering: bool,
}

/// Of a cell's rays: how many meet the surface, and how many leave more shells than they enter.
#[derive(Clone, Copy, Default)]
struct Votes {
    blocked: u8,
    wound: u8,
}

pub(super) fn voxelise(surface: &Surface, grid: &Grid) -> Vec<bool> {
    let points: Vec<Vec3> = surface.positions.iter().map(|&position| grid.local(position)).collect();
    let crossings: Vec<Vec<Crossing>> =
        (0..3).into_par_iter().map(|axis| crossings(&points, &surface.triangles, grid, axis)).collect();
    let lines = [0, 1, 2].map(|axis| grid.lines(axis).collect::<Vec<usize>>());
    let mut votes = vec![Votes::default(); grid.cell_count()];
    for (axis, crossings) in crossings.iter().enumerate() {
        for line in crossings.chunk_by(|a, b| a.line == b.line) {
            let first = lines[axis][line[0].line as usize];
            vote(line, &mut votes[first..], grid.strides()[axis], grid.counts[axis] as usize);
        }
    }
    // Enclosed cells count whatever the winding, which fills hollow shells.
    let filled: Vec<bool> = votes.iter().map(|it| it.blocked == 6 || (it.blocked >= 4 && it.wound >= 4)).collect();

    // Capes and blades slip between cell centres. Only they get cells of their own, so narrow gaps stay open.
    let mut inside = filled.clone();
    let [_, y, z] = grid.strides();
    let has_company = |cell: usize, stride: usize| filled[cell + stride] || filled[cell - stride];
    let is_bulk = |cell: usize| filled[cell] && has_company(cell, 1) && has_company(cell, y) && has_company(cell, z);
    let mut keep = |local: Vec3| {
        let point = grid.origin + local * grid.cell;
        if !grid.surrounding(point).0.iter().any(|&cell| is_bulk(cell)) {
            inside[grid.index_at(point)] = true;
        }
    };
    for (axis, crossings) in crossings.iter().enumerate() {
        for crossing in crossings {
            let mut local = grid.coordinates(lines[axis][crossing.line as usize]).as_vec3();
            local[axis] = crossing.at;
            keep(local);
        }
    }
    for triangle in &surface.triangles {
        let [a, b, c] = triangle.map(|vertex| points[vertex as usize]);
        let end = if a.distance_squared(b) > a.distance_squared(c) { b } else { c };
        let steps = a.distance(end) as u32 + 1;
        (0..steps).for_each(|step| keep(a.lerp(end, step as f32 / steps as f32)));
    }
    inside
}

/// Sorted by line, then along it.
fn crossings(points: &[Vec3], triangles: &[[u32; 3]], grid: &Grid, axis: usize) -> Vec<Crossing> {
    let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
    let mut found = Vec::new();
    for triangle in triangles {
        let corners = [points[triangle[0] as usize], points[triangle[1] as usize], points[triangle[2] as usize]];
        let flat = |corner: Vec3| Vec2::new(corner[u], corner[v]) + RAY_SHIFT;
        let (a, b, c) = (flat(corners[0]), flat(corners[1]), flat(corners[2]));
        let (low, high) = (a.min(b).min(c).as_uvec2() + 1, a.max(b).max(c).as_uvec2());
        for row in low.y..=high.y {
            for column in low.x..=high.x {
                let ray = Vec2::new(column as f32, row as f32);
                let (a, b, c) = (a - ray, b - ray, c - ray);
                let shares = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
                let total = shares.element_sum();
                if total != 0.0 && (shares * total.signum()).min_element() >= 0.0 {
                    let at = shares.dot(Vec3::new(corners[0][axis], corners[1][axis], corners[2][axis])) / total;
                    found.push(Crossing { line: row * grid.counts[u] as u32 + column, at, entering: total < 0.0 });
                }
            }
        }
    }
    found.sort_unstable_by_key(|it| u64::from(it.line) << 32 | u64::from(it.at.to_bits()));
    found
}

fn vote(line: &[Crossing], votes: &mut [Votes], stride: usize, count: usize) {
    let turn = |crossing: &Crossing| if crossing.entering { 1 } else { -1 };
    let total: i32 = line.iter().map(turn).sum();
    let (mut from, mut winding) = (0, 0);
    for passed in 0..=line.len() {
        let to = line.get(passed).map_or(count, |next| (next.at as usize + 1).min(count));
        let blocked = u8::from(passed > 0) + u8::from(passed < line.len());
        let wound = u8::from(winding != 0) + u8::from(winding != total);
        for cell in from..to {
            let votes = &mut votes[cell * stride];
            (votes.blocked, votes.wound) = (votes.blocked + blocked, votes.wound + wound);
        }
        (from, winding) = (to, winding + line.get(passed).map_or(0, turn));
    }
}
