//! Closing holes: from rim edges to loops, and from loops to triangles by ear clipping.
//! No point is added or left out, so a cap always shares every edge of its rim.

use glam::{DVec2, Vec3};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Chains directed edges into closed loops in which no vertex repeats. Edges that close no loop are left out.
pub fn edge_loops(edges: &[[u32; 2]]) -> Vec<Vec<u32>> {
    let mut onward: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    edges.iter().rev().for_each(|&[from, to]| onward.entry(from).or_default().push(to));
    let mut loops = Vec::new();
    for &[start, _] in edges {
        let (mut path, mut places) = (vec![start], FxHashMap::from_iter([(start, 0)]));
        while let Some(last) = path.last() {
            let Some(next) = onward.get_mut(last).and_then(Vec::pop) else {
                places.remove(last);
                path.pop();
                continue;
            };
            if let Some(&place) = places.get(&next) {
                loops.push(path[place..].to_vec());
                path.drain(place + 1..).for_each(|vertex| _ = places.remove(&vertex));
            } else {
                places.insert(next, path.len());
                path.push(next);
            }
        }
    }
    loops.retain(|ring| ring.len() >= 3);
    loops
}

/// The normal of a loop, as long as the area that it spans.
pub fn loop_area_normal(positions: &[Vec3], ring: &[u32]) -> Vec3 {
    let spoke = |place: usize| positions[ring[place] as usize] - positions[ring[0] as usize];
    (2..ring.len()).map(|place| spoke(place - 1).cross(spoke(place))).sum::<Vec3>() / 2.0
}

/// Fills a loop of vertices, which may be concave, bent or tangled, with `ring.len() - 2` triangles.
/// They run along the rim in the loop's direction, so pass the rim opposite to the way its own triangles run.
pub fn cap_loop(positions: &[Vec3], ring: &[u32]) -> Vec<[u32; 3]> {
    let normal = loop_area_normal(positions, ring).normalize_or(Vec3::Y);
    clip_ears(&flatten(positions, ring, normal))
}

/// Fills the loops of one flat cut with triangles that face along `normal`. A loop that runs clockwise inside
/// another, like the lining of a skirt, stays open as a hole in that cap.
pub fn cap_section(positions: &[Vec3], rings: &[Vec<u32>], normal: Vec3) -> Vec<[u32; 3]> {
    let flat = rings.iter().map(|ring| flatten(positions, ring, normal));
    let (mut outlines, mut holes): (Vec<_>, Vec<_>) = flat.partition(|ring| area(ring) >= 0.0);
    outlines.sort_by(|a, b| area(a).total_cmp(&area(b)));
    // From right to left, no bridge has to cross a hole that is still to come.
    holes.iter_mut().for_each(|hole| {
        let rightmost = (0..hole.len()).max_by(|&a, &b| hole[a].at.x.total_cmp(&hole[b].at.x));
        hole.rotate_left(rightmost.unwrap_or(0));
    });
    holes.sort_by(|a, b| b[0].at.x.total_cmp(&a[0].at.x));
    let mut triangles = Vec::new();
    for hole in holes {
        let around = |outline: &&mut Vec<Corner>| encloses(outline, hole[0].at) && area(outline) > -area(&hole);
        match outlines.iter_mut().find(around) {
            Some(outline) => bridge(outline, &hole),
            None => triangles.extend(cap_loop(positions, &hole.iter().map(|it| it.vertex).collect::<Vec<_>>())),
        }
    }
    triangles.extend(outlines.iter().flat_map(|outline| clip_ears(outline)));
    triangles
}

#[derive(Clone, Copy)]
struct Corner {
    vertex: u32,
    at: DVec2,
}

fn flatten(positions: &[Vec3], ring: &[u32], normal: Vec3) -> Vec<Corner> {
    let (x, y) = normal.as_dvec3().normalize().any_orthonormal_pair();
    let corner = |&vertex: &u32| {
        let point = positions[vertex as usize].as_dvec3();
        Corner { vertex, at: DVec2::new(point.dot(x), point.dot(y)) }
    };
    ring.iter().map(corner).collect()
}

fn sides(ring: &[Corner]) -> impl Iterator<Item = (DVec2, DVec2)> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(from, to)| (from.at, to.at))
}

/// Positive when `point` is to the left of the line from `from` to `to`.
fn side_of(from: DVec2, to: DVec2, point: DVec2) -> f64 {
    (to - from).perp_dot(point - from)
}

fn area(ring: &[Corner]) -> f64 {
    sides(ring).map(|(from, to)| side_of(from, to, ring[0].at)).sum::<f64>() / 2.0
}

fn encloses(ring: &[Corner], point: DVec2) -> bool {
    let to_the_right = |&(from, to): &(DVec2, DVec2)| {
        (from.y > point.y) != (to.y > point.y) && (side_of(from, to, point) > 0.0) == (to.y > from.y)
    };
    sides(ring).filter(to_the_right).count() % 2 == 1
}

/// Joins a hole to the outline by a slit from its first, rightmost corner to the nearest corner in sight.
fn bridge(outline: &mut Vec<Corner>, hole: &[Corner]) {
    let (start, count) = (hole[0].at, outline.len());
    let in_sight = |&place: &usize| {
        let [before, end, after] = [count - 1, 0, 1].map(|step| outline[(place + step) % count].at);
        let (left_of_arrival, left_of_exit) = (side_of(before, end, start) > 0.0, side_of(end, after, start) > 0.0);
        let convex = side_of(before, end, after) > 0.0;
        let crosses = |(from, to): (DVec2, DVec2)| {
            side_of(start, end, from) * side_of(start, end, to) < 0.0
                && side_of(from, to, start) * side_of(from, to, end) < 0.0
        };
        (if convex { left_of_arrival && left_of_exit } else { left_of_arrival || left_of_exit })
            && end.x >= start.x
            && !sides(outline).any(crosses)
    };
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_by(|&a, &b| outline[a].at.distance_squared(start).total_cmp(&outline[b].at.distance_squared(start)));
    let place = places.iter().copied().find(in_sight).unwrap_or(places[0]);
    let detour: Vec<Corner> = hole.iter().copied().chain([hole[0], outline[place]]).collect();
    outline.splice(place + 1..place + 1, detour);
}

/// Cuts off the ear with the shortest base first, which keeps the cap close to a bent rim.
fn clip_ears(ring: &[Corner]) -> Vec<[u32; 3]> {
    let count = ring.len();
    let mut outline = Outline {
        ring,
        links: (0..count).map(|place| [(place + count - 1) % count, (place + 1) % count]).collect(),
        clipped: vec![false; count],
        by_x: (0..count).collect(),
    };
    outline.by_x.sort_by(|&a, &b| ring[a].at.x.total_cmp(&ring[b].at.x));
    let mut waiting: BinaryHeap<_> = (0..count).map(|place| outline.rank(place)).collect();
    let mut triangles = Vec::with_capacity(count);
    while let Some(Reverse((_, _, place, [before, after]))) = waiting.pop().filter(|_| triangles.len() + 2 < count) {
        if !outline.clipped[place] && outline.links[place] == [before, after] {
            triangles.push([before, place, after].map(|corner| ring[corner].vertex));
            (outline.clipped[place], outline.links[before][1], outline.links[after][0]) = (true, after, before);
            waiting.extend([outline.rank(before), outline.rank(after)]);
        }
    }
    triangles
}

/// A tangled loop runs out of clean ears, and then takes the next best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Ear {
    Clean,
    Sliver,
    Blocked,
    Folded,
}

struct Outline<'a> {
    ring: &'a [Corner],
    /// The corners before and after each.
    links: Vec<[usize; 2]>,
    clipped: Vec<bool>,
    by_x: Vec<usize>,
}

impl Outline<'_> {
    fn rank(&self, place: usize) -> Reverse<(Ear, u64, usize, [usize; 2])> {
        /// An ear lower than this share of its base has a normal that rounding decides.
        const FLAT: f64 = 1e-3;
        let [before, after] = self.links[place];
        let [a, b, c] = [before, place, after].map(|corner| self.ring[corner].at);
        let (base, turn) = (a.distance_squared(c), side_of(a, b, c));
        let blocks = |&other: &usize| {
            let point = self.ring[other].at;
            !self.clipped[other]
                && ![a, b, c].contains(&point)
                && [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| side_of(from, to, point) >= 0.0)
        };
        let first = self.by_x.partition_point(|&other| self.ring[other].at.x < a.x.min(b.x).min(c.x));
        let near = self.by_x[first..].iter().take_while(|&&other| self.ring[other].at.x <= a.x.max(b.x).max(c.x));
        let ear = if turn < 0.0 {
            Ear::Folded
        } else if near.into_iter().any(blocks) {
            Ear::Blocked
        } else if turn <= FLAT * base {
            Ear::Sliver
        } else {
            Ear::Clean
        };
        Reverse((ear, base.to_bits(), place, [before, after]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Surface;

    fn star(corners: u32, radius: impl Fn(u32) -> f32, lift: impl Fn(f32) -> f32) -> Vec<Vec3> {
        let point = |corner: u32| {
            let angle = std::f32::consts::TAU * corner as f32 / corners as f32;
            (glam::Vec2::from_angle(angle) * radius(corner)).extend(lift(angle))
        };
        (0..corners).map(point).collect()
    }

    #[test]
    fn a_bent_concave_loop_is_closed_without_folds() {
        let positions = star(90, |corner| 1.0 + (corner * 7 % 5) as f32, |angle| (2.0 * angle).sin());
        let ring: Vec<u32> = (0..90).collect();
        let cap = Surface { triangles: cap_loop(&positions, &ring), positions };
        assert_eq!((cap.triangles.len(), cap.open_edge_count()), (88, 90));
        assert!((0..88).all(|triangle| cap.area_normal(triangle).z > 0.0));
    }

    #[test]
    fn a_tangled_loop_is_still_closed() {
        let positions = star(31, |corner| (corner * 11 % 7) as f32 - 3.0, |_| 0.0);
        let cap = Surface { triangles: cap_loop(&positions, &(0..31).collect::<Vec<_>>()), positions };
        assert_eq!((cap.triangles.len(), cap.open_edge_count()), (29, 31));
    }

    #[test]
    fn a_ring_keeps_its_hole() {
        let positions = [star(40, |_| 2.0, |_| 0.0), star(24, |_| 1.0, |_| 0.0)].concat();
        let rings = [(0..40).collect::<Vec<u32>>(), (40..64).rev().collect()];
        let spanned: f32 = rings.iter().map(|ring| loop_area_normal(&positions, ring).z).sum();
        let cap = Surface { triangles: cap_section(&positions, &rings, Vec3::Z), positions };
        assert_eq!(cap.open_edge_count(), 64);
        assert!((cap.area() - spanned).abs() < 1e-3);
    }

    #[test]
    fn loops_that_touch_are_parted_and_loose_ends_left_out() {
        let edges = [[9, 0], [0, 1], [1, 2], [2, 3], [3, 4], [4, 2], [2, 0]];
        assert_eq!(edge_loops(&edges), [vec![2, 3, 4], vec![0, 1, 2]]);
    }
}
