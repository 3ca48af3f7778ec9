//! The surface that is shared out among the limbs, which is a proxy of a very dense one: the solid inside it, and which
//! triangles meet.

use crate::geometry::{Islands, ProxyMap, Solid, Surface, SurfaceTree};
use glam::Vec3;
use rayon::prelude::*;

/// Cells inside the solid: enough to find the gap between an arm and the ribs.
const CELLS: usize = 40_000;

/// Two triangles that share an edge.
#[derive(Debug, Clone, Copy)]
pub(super) struct Seam {
    pub triangles: [usize; 2],
    pub ends: [u32; 2],
}

/// A point of one shell that lies on or near a larger shell.
#[derive(Debug, Clone, Copy)]
pub(super) struct Touch {
    pub point: u32,
    /// A triangle at the point, and the one beside it on the other shell.
    pub triangles: [usize; 2],
    pub barycentric: Vec3,
}

pub(super) struct WeldedMesh {
    pub surface: Surface,
    pub proxy: ProxyMap,
    pub solid: Solid,
    /// The longest side, which lengths are relative to.
    pub size: f32,
    pub total_area: f32,
    pub centres: Vec<Vec3>,
    pub areas: Vec<f32>,
    /// Unit normals that point out of the solid, whatever the winding.
    pub normals: Vec<Vec3>,
    pub islands: Islands,
    pub seams: Vec<Seam>,
    pub touches: Vec<Touch>,
    /// Where each triangle's seams start in `seam_lists`.
    seam_starts: Vec<u32>,
    seam_lists: Vec<u32>,
}

impl WeldedMesh {
    /// Of a merged surface. A figure whose `spine` runs outside its solid is a hollow shell, and is filled.
    pub fn of(whole: &Surface, spine: &[Vec3]) -> Self {
        let (surface, proxy) = whole.proxy();
        let holds_spine =
            |solid: &Solid| 2 * spine.iter().filter(|&&joint| solid.contains(joint)).count() >= spine.len();
        let solid = || {
            Some(Solid::of(&surface, CELLS)).filter(holds_spine).unwrap_or_else(|| Solid::with_hollows(&surface, CELLS))
        };
        let count = surface.triangles.len();
        let meetings = || {
            let centres = (0..count).map(|it| surface.corners(it).into_iter().sum::<Vec3>() / 3.0).collect();
            let areas = (0..count).map(|triangle| surface.area_normal(triangle).length()).collect();
            let seams = seams(&surface);
            (centres, areas, surface.islands(), seams_by_triangle(&seams, count), seams)
        };
        let (solid, (centres, areas, islands, (seam_starts, seam_lists), seams)) = rayon::join(solid, meetings);
        let (size, total_area, normals, touches) =
            (solid.bounds.longest_side(), surface.area(), Vec::new(), Vec::new());
        let mut mesh = Self {
            surface,
            proxy,
            solid,
            size,
            total_area,
            centres,
            areas,
            normals,
            islands,
            seams,
            touches,
            seam_starts,
            seam_lists,
        };
        (mesh.normals, mesh.touches) = rayon::join(|| mesh.outward_normals(), || mesh.find_touches());
        mesh
    }

    pub fn count(&self) -> usize {
        self.surface.triangles.len()
    }

    /// Each triangle that shares an edge with this one, and the seam between them.
    pub fn around(&self, triangle: usize) -> impl Iterator<Item = (usize, &Seam)> {
        let list = &self.seam_lists[self.seam_starts[triangle] as usize..self.seam_starts[triangle + 1] as usize];
        let seams = list.iter().map(|&seam| &self.seams[seam as usize]);
        seams.map(move |seam| (seam.triangles[usize::from(seam.triangles[0] == triangle)], seam))
    }

    pub fn ends(&self, seam: &Seam) -> [Vec3; 2] {
        seam.ends.map(|point| self.surface.positions[point as usize])
    }

    pub fn length(&self, seam: &Seam) -> f32 {
        let [a, b] = self.ends(seam);
        a.distance(b)
    }

    /// Whether a triangle lies inside another shell, or faces a gap that is too narrow for the solid.
    pub fn is_buried(&self, triangle: usize) -> bool {
        let cell = self.solid.grid.cell;
        self.solid.depth(self.centres[triangle] + self.normals[triangle] * cell) > 0.75 * cell
    }

    pub fn island_areas(&self) -> Vec<f32> {
        let mut areas = vec![0.0; self.islands.count];
        self.islands.of_triangle.iter().zip(&self.areas).for_each(|(&island, area)| areas[island as usize] += area);
        areas
    }

    /// A triangle with the solid plainly on one side decides for itself, and the others go with their shell.
    fn outward_normals(&self) -> Vec<Vec3> {
        let step = 1.5 * self.solid.grid.cell;
        let probe = |triangle: usize| {
            let (normal, centre) = (self.surface.area_normal(triangle).normalize_or_zero(), self.centres[triangle]);
            let [behind, ahead] = [-step, step].map(|out| self.solid.depth(centre + normal * out) / step);
            (normal, if behind.min(ahead) < 0.1 && behind.max(ahead) > 0.5 { (behind - ahead).signum() } else { 0.0 })
        };
        let probes: Vec<(Vec3, f32)> = (0..self.count()).into_par_iter().map(probe).collect();
        let mut votes = vec![0.0; self.islands.count];
        for ((probe, &island), area) in probes.iter().zip(&self.islands.of_triangle).zip(&self.areas) {
            votes[island as usize] += probe.1 * area;
        }
        let outward = |(&(normal, own), &island): (&(Vec3, f32), &u32)| {
            normal * if own == 0.0 { f32::signum(votes[island as usize]) } else { own }
        };
        probes.iter().zip(&self.islands.of_triangle).map(outward).collect()
    }

    fn find_touches(&self) -> Vec<Touch> {
        const NONE: u32 = u32::MAX;
        if self.islands.count < 2 {
            return Vec::new();
        }
        let (grid, areas) = (&self.solid.grid, self.island_areas());
        let rank = |triangle: usize| {
            let island = self.islands.of_triangle[triangle];
            (areas[island as usize], island)
        };
        // Each cell remembers one triangle of the largest shell that passes through it.
        let (mut passing, mut triangle_at) = (vec![NONE; grid.cell_count()], vec![NONE; self.surface.positions.len()]);
        for triangle in 0..self.count() {
            self.surface.triangles[triangle].iter().for_each(|&point| triangle_at[point as usize] = triangle as u32);
            for sample in samples(self.surface.corners(triangle), grid.cell) {
                let known = &mut passing[grid.index_at(sample)];
                if *known == NONE || rank(*known as usize) < rank(triangle) {
                    *known = triangle as u32;
                }
            }
        }
        let (steps, largest) = (grid.neighbours(), areas.iter().copied().fold(0.0, f32::max));
        let touch = |(point, &own): (usize, &u32)| {
            let own = Some(own as usize).filter(|_| own != NONE).filter(|&own| rank(own).0 < largest)?;
            let position = self.surface.positions[point];
            let cells =
                steps.iter().map(|step| step.0).chain([0]).map(|it| grid.index_at(position).wrapping_add_signed(it));
            let others = cells.filter_map(|cell| passing.get(cell)).filter(|&&other| other != NONE);
            let larger = others.map(|&other| other as usize).filter(|&other| rank(other) > rank(own));
            let hits = larger.map(|other| SurfaceTree::project(&self.surface, other, position));
            let hit = hits.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
            Some(Touch { point: point as u32, triangles: [own, hit.triangle], barycentric: hit.barycentric })
        };
        triangle_at.par_iter().enumerate().filter_map(touch).collect()
    }
}

fn seams(surface: &Surface) -> Vec<Seam> {
    let mut seams = Vec::with_capacity(surface.triangles.len() * 3 / 2);
    surface.for_each_edge(|sides| {
        let pairs = sides.array_windows().filter(|[a, b]| a.triangle != b.triangle);
        seams.extend(pairs.map(|[a, b]| Seam { triangles: [a.triangle as usize, b.triangle as usize], ends: a.ends }));
    });
    seams
}

/// Where each triangle's list of seams starts, and those lists.
fn seams_by_triangle(seams: &[Seam], count: usize) -> (Vec<u32>, Vec<u32>) {
    let (mut starts, mut lists) = (vec![0; count + 1], vec![0; 2 * seams.len()]);
    seams.iter().flat_map(|seam| seam.triangles).for_each(|triangle| starts[triangle] += 1);
    (1..=count).for_each(|triangle| starts[triangle] += starts[triangle - 1]);
    for (seam, index) in seams.iter().zip(0..) {
        for triangle in seam.triangles {
            starts[triangle] -= 1;
            lists[starts[triangle] as usize] = index;
        }
    }
    (starts, lists)
}

/// Points on a triangle, no farther apart than `spacing`.
fn samples([a, b, c]: [Vec3; 3], spacing: f32) -> impl Iterator<Item = Vec3> {
    let shares = move |length: f32| {
        let steps = (length / spacing) as u32 + 1;
        (0..steps).map(move |step| (step as f32 + 0.5) / steps as f32)
    };
    shares(a.distance(b).max(a.distance(c))).flat_map(move |share| {
        let (from, to) = (a.lerp(b, share), a.lerp(c, share));
        shares(from.distance(to)).map(move |share| from.lerp(to, share))
    })
}
