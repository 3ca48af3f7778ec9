//! Parts a limb from what it is fused to: its points there get copies of their own, and both holes get a cap.

use super::segmentation::{Cover, Label};
use super::welded::WeldedMesh;
use crate::geometry::{Surface, cap_loop, edge_loops};
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// The gap that a cut leaves, as a share of the size: too fine to see, and ten times what welding closes.
const GAP: f32 = 0.0006;
/// A cap takes its colour this far from the cut, as a share of the size, since a crease is painted dark.
const INLAND: f32 = 0.04;

/// The whole surface as it is cut. Its points and triangles keep their numbers, and new ones follow.
///
/// A facet is a triangle of the welded mesh, or after those a cap's. Labels are by facet.
pub(super) struct Cutter<'a> {
    mesh: &'a WeldedMesh,
    /// The way the figure faces.
    ahead: Vec3,
    pub surface: Surface,
    /// By triangle of the surface.
    pub facets: Vec<u32>,
    pub labels: Vec<Label>,
    /// For each cap triangle, the triangle of the welded mesh that it should look like.
    models: Vec<usize>,
    /// For each cap triangle, one of the welded mesh on the rim that it closes.
    rims: Vec<usize>,
}

/// A cut that has not been made yet.
pub(super) struct PlannedCut {
    limb: usize,
    /// The points that get a copy, each with the direction into the limb.
    points: BTreeMap<u32, Vec3>,
    /// On the limb's side.
    caps: Vec<[u32; 3]>,
    /// For each point of a rim, a facet of the limb there and one of the other side.
    banks: FxHashMap<u32, [usize; 2]>,
    pub area: f32,
}

impl<'a> Cutter<'a> {
    pub fn new(mesh: &'a WeldedMesh, whole: Surface, labels: Vec<Label>, ahead: Vec3) -> Self {
        let facets = mesh.proxy.stand_ins(&whole, |facet| (labels[facet].limb, labels[facet].cover));
        Self { mesh, ahead, surface: whole, facets, labels, models: Vec::new(), rims: Vec::new() }
    }

    /// Of a triangle of the surface.
    pub fn label(&self, triangle: usize) -> &Label {
        &self.labels[self.facets[triangle] as usize]
    }

    /// Caps are the last triangles of the surface.
    pub fn first_cap(&self) -> usize {
        self.surface.triangles.len() - self.models.len()
    }

    /// For each cap triangle, the triangle of the surface that it should look like.
    pub fn models(&self) -> impl Iterator<Item = usize> {
        self.models.iter().map(|&model| self.mesh.proxy.originals[model] as usize)
    }

    /// Plans to part a limb at every point where `parts(position, own label, other label)` holds for all that meet.
    pub fn plan(&self, limb: usize, parts: impl Fn(Vec3, &Label, &Label) -> bool) -> PlannedCut {
        let owns: Vec<bool> = self.labels.iter().map(|label| label.limb == limb).collect();
        let triangles = || self.surface.triangles.iter().zip(self.facets.iter().map(|&it| owns[it as usize]));
        let mut sides = vec![0u8; self.surface.positions.len()];
        for (triangle, is_own) in triangles() {
            triangle.iter().for_each(|&point| sides[point as usize] |= if is_own { 1 } else { 2 });
        }
        let mut fans: BTreeMap<u32, [Vec<usize>; 2]> = BTreeMap::new();
        for (index, (triangle, is_own)) in triangles().enumerate() {
            for &point in triangle.iter().filter(|&&point| sides[point as usize] == 3) {
                fans.entry(point).or_default()[usize::from(!is_own)].push(index);
            }
        }
        let mut points = BTreeMap::new();
        for (&point, [own, others]) in &fans {
            let position = self.surface.positions[point as usize];
            if own.iter().all(|&a| others.iter().all(|&b| parts(position, self.label(a), self.label(b)))) {
                let towards = |fan: &[usize]| {
                    let spokes =
                        fan.iter().map(|&it| self.surface.corners(it).into_iter().sum::<Vec3>() - 3.0 * position);
                    spokes.map(Vec3::normalize_or_zero).sum::<Vec3>().normalize_or_zero()
                };
                points.insert(point, (towards(own) - towards(others)).normalize_or(Vec3::Y));
            }
        }
        let rims = self.rims(&fans, &points);
        let caps: Vec<[u32; 3]> = rims.iter().flat_map(|rim| cap_loop(&self.surface.positions, rim)).collect();
        let corners = caps.iter().map(|cap| cap.map(|point| self.surface.positions[point as usize]));
        let area = corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).fold(0.0, |sum, area| sum + area);
        let banks =
            fans.iter().map(|(&point, fan)| (point, fan.each_ref().map(|it| self.facets[it[0]] as usize))).collect();
        PlannedCut { limb, points, caps, banks, area }
    }

    /// The outlines of the limb's holes. One that ends where the limb stays joined is closed straight across.
    fn rims(&self, fans: &BTreeMap<u32, [Vec<usize>; 2]>, points: &BTreeMap<u32, Vec3>) -> Vec<Vec<u32>> {
        let sides_of = |side: usize| {
            let mut near: Vec<usize> = points.keys().flat_map(|point| fans[point][side].iter().copied()).collect();
            near.sort_unstable();
            near.dedup();
            let all =
                near.into_iter().map(|it| self.surface.triangles[it]).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
            all.filter(|&[a, b]| a != b && (points.contains_key(&a) || points.contains_key(&b)))
        };
        let theirs: FxHashSet<[u32; 2]> = sides_of(1).flat_map(|[a, b]| [[a, b], [b, a]]).collect();
        let mut edges: Vec<[u32; 2]> = sides_of(0).filter(|side| theirs.contains(side)).map(|[a, b]| [b, a]).collect();
        let mut surplus: BTreeMap<u32, i32> = BTreeMap::new();
        for &[from, to] in &edges {
            *surplus.entry(from).or_default() += 1;
            *surplus.entry(to).or_default() -= 1;
        }
        let repeated = |sign: i32| -> Vec<u32> {
            surplus
                .iter()
                .flat_map(|(&point, count)| std::iter::repeat_n(point, (count * sign).max(0) as usize))
                .collect()
        };
        let mut starts = repeated(1);
        for end in repeated(-1) {
            let gap = |place: &usize| {
                self.surface.positions[starts[*place] as usize].distance_squared(self.surface.positions[end as usize])
            };
            let nearest = (0..starts.len()).min_by(|a, b| gap(a).total_cmp(&gap(b)));
            edges.extend(nearest.map(|place| [end, starts.swap_remove(place)]));
        }
        edge_loops(&edges)
    }

    pub fn make(&mut self, planned: PlannedCut) {
        let mut copies = FxHashMap::default();
        for (&point, &inwards) in &planned.points {
            copies.insert(point, self.surface.positions.len() as u32);
            self.surface.positions.push(self.surface.positions[point as usize] + inwards * GAP * self.mesh.size);
        }
        let own = |triangle: [u32; 3]| triangle.map(|point| copies.get(&point).copied().unwrap_or(point));
        let triangles = self.surface.triangles.iter_mut().zip(&self.facets);
        for (triangle, _) in triangles.filter(|it| self.labels[*it.1 as usize].limb == planned.limb) {
            *triangle = own(*triangle);
        }
        let inland = self.inland(&planned);
        for &[a, b, c] in &planned.caps {
            // Colours from one bank alone run on across the cap in bands; from both, they would zigzag.
            let lead = |point: &u32| self.surface.positions[*point as usize].dot(self.ahead);
            let rearmost = [a, b, c].into_iter().min_by(|a, b| lead(a).total_cmp(&lead(b))).unwrap_or(a);
            for (side, cap) in [own([a, b, c]), [a, c, b]].into_iter().enumerate() {
                let bank = planned.banks[&rearmost][side];
                self.surface.triangles.push(cap);
                self.facets.push(self.labels.len() as u32);
                self.labels.push(self.labels[bank]);
                self.rims.push(self.closed(bank));
                self.models.push(inland.get(&self.original(bank)).copied().unwrap_or(self.original(bank)));
            }
        }
    }

    /// Parts what an arm holds from the arm, and from all else that it touches.
    pub fn cut_off_prop(&mut self, arm: usize) {
        /// No limb has this number.
        const PROP: usize = usize::MAX;
        let held = self.labels.iter_mut().filter(|label| label.limb == arm && label.cover == Cover::Prop);
        held.for_each(|label| label.limb = PROP);
        self.make(self.plan(PROP, |_, _, _| true));
        self.labels.iter_mut().filter(|label| label.limb == PROP).for_each(|label| label.limb = arm);
    }

    /// The triangle of the welded mesh that a facet is, or looks like.
    fn original(&self, facet: usize) -> usize {
        facet.checked_sub(self.mesh.count()).map_or(facet, |cap| self.models[cap])
    }

    /// The triangle of the welded mesh that a facet is, or is the cap beside.
    pub fn closed(&self, facet: usize) -> usize {
        facet.checked_sub(self.mesh.count()).map_or(facet, |cap| self.rims[cap])
    }

    /// For each triangle on a bank, a visible one of its limb a little away from the cut.
    fn inland(&self, planned: &PlannedCut) -> FxHashMap<usize, usize> {
        let mesh = self.mesh;
        let mut banks: Vec<usize> = planned.banks.values().flatten().map(|&it| self.original(it)).collect();
        banks.sort_unstable();
        let mut queue: Vec<(usize, usize)> = banks.iter().map(|&bank| (bank, bank)).collect();
        let mut steps: FxHashMap<usize, u32> = banks.iter().map(|&bank| (bank, 0)).collect();
        let mut done = 0;
        while let Some(&(triangle, bank)) = queue.get(done) {
            done += 1;
            if mesh.centres[triangle].distance(mesh.centres[bank]) < INLAND * mesh.size {
                let next = steps[&triangle] + 1;
                for (other, _) in mesh.around(triangle).filter(|it| self.labels[it.0].limb == self.labels[bank].limb) {
                    steps.entry(other).or_insert_with(|| {
                        queue.push((other, bank));
                        next
                    });
                }
            }
        }
        let onward = |&triangle: &usize| {
            let own =
                mesh.around(triangle).map(|it| it.0).filter(|&it| self.labels[it].limb == self.labels[triangle].limb);
            own.filter(|other| steps.get(other) > steps.get(&triangle)).min()
        };
        banks.iter().map(|&bank| (bank, std::iter::successors(Some(bank), onward).last().unwrap_or(bank))).collect()
    }
}

impl PlannedCut {
    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }
}
