//! Which limb each triangle belongs to. Paths through the solid pay more where it is thin, so two limbs that touch
//! meet at the narrowest place between them (after Dionne and de Lasa 2013). Each triangle is judged by the middle
//! of the flesh under it, where that choice is clear.

use super::limbs::{Kind, Limbs, TRUNK};
use super::welded::{Touch, WeldedMesh};
use crate::character::BodyPart;
use crate::geometry::{Cloud, Flood, Solid, closest_on_segment};
use crate::statistics::median;
use glam::Vec3;
use rayon::prelude::*;

/// A floating piece goes to a hand that is up to this many times farther than anything else.
const HAND_PULL: f32 = 2.5;

/// What a path pays for its length, at a depth.
pub(super) fn toll(depth: f32) -> f32 {
    depth.recip()
}

/// What a triangle is a part of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cover {
    Flesh,
    /// Stands off from one limb, like an ear or a pouch.
    Growth,
    /// Hangs from the back.
    Cape,
    /// Hangs round both legs.
    Skirt,
    /// Held or worn on an arm, and rigid.
    Prop,
    /// What the figure stands on, which stays with the root.
    Ground,
}

impl Cover {
    pub fn is_rigid(self) -> bool {
        matches!(self, Self::Prop | Self::Ground)
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Label {
    pub limb: usize,
    /// The bone that the cheapest path leads to. It can be of another limb once borders have moved.
    pub bone: usize,
    pub cover: Cover,
}

impl Label {
    pub fn part(&self, limbs: &Limbs) -> BodyPart {
        match (self.cover, limbs.all[self.limb].kind) {
            (Cover::Cape | Cover::Skirt, _) => BodyPart::Cloth,
            (Cover::Ground, _) => BodyPart::Base,
            (Cover::Prop, Kind::Arm(side)) => BodyPart::prop(side),
            _ => limbs.part(self.limb),
        }
    }
}

pub(super) struct Segmentation<'a> {
    pub mesh: &'a WeldedMesh,
    pub limbs: &'a Limbs<'a>,
    /// Per triangle, the middle of the flesh under it.
    pub cores: Vec<Vec3>,
    /// Per limb, its usual radius near its root.
    pub radii: Vec<f32>,
}

impl<'a> Segmentation<'a> {
    /// With the flood from its bones.
    pub fn new(mesh: &'a WeldedMesh, limbs: &'a Limbs<'a>) -> (Self, Flood) {
        let radius = |limb: usize| {
            if limbs.all[limb].bones.is_empty() {
                return mesh.solid.grid.cell;
            }
            let depth = median(limbs.stations(limb, 1, 8)[3..].iter().map(|&it| mesh.solid.depth(it)));
            depth.unwrap_or(0.0).max(mesh.solid.grid.cell)
        };
        let segmentation = Self { mesh, limbs, cores: vec![], radii: (0..limbs.all.len()).map(radius).collect() };
        let (flood, cores) = rayon::join(
            || Flood::new(&mesh.solid, segmentation.bone_seeds(), toll),
            || (0..mesh.count()).into_par_iter().map(|triangle| core(mesh, triangle)).collect(),
        );
        (Self { cores, ..segmentation }, flood)
    }

    /// The cell that stands for a triangle.
    pub fn cell(&self, triangle: usize) -> Option<usize> {
        cell_inside(&self.mesh.solid, self.cores[triangle])
    }

    /// A label for every triangle, and for each floating piece the place that it is taken to touch.
    pub fn labels(&self, flood: &Flood) -> (Vec<Label>, Vec<Touch>) {
        let reached = |triangle: usize| Some(flood.labels[self.cell(triangle)?]).filter(|&it| it != Flood::UNREACHED);
        let mut bones: Vec<Option<u16>> = (0..self.mesh.count()).into_par_iter().map(reached).collect();
        self.spread(&mut bones, (0..self.mesh.count()).collect());
        let bridges = self.adopt_floating(&mut bones);
        let deforming: Vec<usize> = self.limbs.all.iter().flat_map(|limb| limb.bones.clone()).collect();
        let label = |(triangle, bone): (usize, Option<u16>)| {
            let nearest = || self.limbs.nearest(&deforming, self.mesh.centres[triangle], |_| 1.0).unwrap_or(0);
            let bone = bone.map_or_else(nearest, usize::from);
            Label { limb: self.limbs.of_bone[bone], bone, cover: Cover::Flesh }
        };
        let mut labels: Vec<Label> = bones.into_iter().enumerate().map(label).collect();
        (TRUNK + 1..self.limbs.all.len()).for_each(|limb| self.square_root_of(limb, &mut labels));
        (labels, bridges)
    }

    /// Cells along each bone. Both sides keep clear of the joint where a limb starts, which lies in the body.
    fn bone_seeds(&self) -> Vec<(usize, u16)> {
        let (solid, bones) = (&self.mesh.solid, &self.limbs.skeleton.bones);
        let clearings: Vec<(Vec3, f32, Kind)> = (TRUNK + 1..self.limbs.all.len())
            .map(|limb| (&bones[self.limbs.all[limb].bones[0]], limb))
            .map(|(root, limb)| (root.head, self.radii[limb].min(0.4 * root.length()), self.limbs.all[limb].kind))
            .collect();
        let mut seeds = Vec::new();
        for (index, bone) in bones.iter().enumerate().filter(|(_, bone)| bone.deforms) {
            let kind = self.limbs.all[self.limbs.of_bone[index]].kind;
            let mut lines = self.limbs.segments[index].clone();
            if bone.role == Some(crate::character::Role::Head) {
                lines.extend(jaw_lines(solid, bone.head, bone.tail));
            }
            for [start, end] in lines {
                let steps = (start.distance(end) / solid.grid.cell).min(1e3) as usize + 1;
                let places = (0..=steps).map(|step| start.lerp(end, step as f32 / steps as f32));
                let is_clear = |place: &Vec3| {
                    let outside = |&(joint, radius, of): &(Vec3, f32, Kind)| match of {
                        Kind::Head if kind != Kind::Trunk => true,
                        Kind::Head => place.distance(joint) > 0.4 * start.distance(joint).min(2.0 * radius),
                        _ => place.distance(joint) > radius.min(0.6 * start.distance(end)),
                    };
                    clearings.iter().all(outside)
                };
                let cells = places.filter(is_clear).filter_map(|place| cell_inside(solid, place));
                seeds.extend(cells.map(|cell| (cell, index as u16)));
            }
        }
        seeds
    }

    /// Gives triangles without a bone that of a neighbour, starting from `front`.
    fn spread(&self, bones: &mut [Option<u16>], mut front: Vec<usize>) {
        if bones.iter().all(Option::is_some) {
            return;
        }
        while !front.is_empty() {
            front.retain(|&triangle| bones[triangle].is_some());
            let mut done = 0;
            while let Some(&triangle) = front.get(done) {
                done += 1;
                for (other, _) in self.mesh.around(triangle) {
                    if bones[other].is_none() {
                        bones[other] = bones[triangle];
                        front.push(other);
                    }
                }
            }
            front.clear();
            for &Touch { triangles: [a, b], .. } in &self.mesh.touches {
                if bones[a].is_some() != bones[b].is_some() {
                    let unknown = if bones[a].is_none() { a } else { b };
                    bones[unknown] = bones[a].or(bones[b]);
                    front.push(unknown);
                }
            }
        }
    }

    /// Pieces that touch nothing follow the nearest surface. Those that touch each other go together.
    fn adopt_floating(&self, bones: &mut [Option<u16>]) -> Vec<Touch> {
        let mesh = self.mesh;
        let (held, floating): (Vec<usize>, Vec<usize>) = (0..bones.len()).partition(|&it| bones[it].is_some());
        if floating.is_empty() || held.is_empty() {
            return Vec::new();
        }
        let held: Vec<usize> = held.iter().copied().step_by(held.len().div_ceil(20_000)).collect();
        let cloud = Cloud::new(held.iter().map(|&triangle| mesh.centres[triangle]).collect());
        let mut sets = crate::geometry::DisjointSets::new(mesh.islands.count);
        let island = |triangle: usize| mesh.islands.of_triangle[triangle];
        let afloat = mesh.touches.iter().filter(|touch| bones[touch.triangles[0]].is_none());
        afloat.for_each(|touch| _ = sets.join(island(touch.triangles[0]), island(touch.triangles[1])));

        let mut best: Vec<Option<(f32, [usize; 2])>> = vec![None; mesh.islands.count];
        for &triangle in &floating {
            let Some((nearest, distance)) = cloud.nearest(mesh.centres[triangle]) else { continue };
            let other = held[nearest];
            let is_hand = bones[other].and_then(|bone| self.limbs.hand_of(bone.into())).is_some();
            let gap = distance / if is_hand { HAND_PULL } else { 1.0 };
            let known = &mut best[sets.find(island(triangle)) as usize];
            *known = known.filter(|known| known.0 <= gap).or(Some((gap, [triangle, other])));
        }
        for &triangle in &floating {
            bones[triangle] = best[sets.find(island(triangle)) as usize].and_then(|(_, [_, other])| bones[other]);
        }
        let bridge = |(_, triangles): (f32, [usize; 2])| Touch {
            point: mesh.surface.triangles[triangles[0]][0],
            triangles,
            barycentric: Vec3::splat(1.0 / 3.0),
        };
        best.into_iter().flatten().map(bridge).collect()
    }

    /// Near the joint where a limb starts, its border is the plane that halves the angle with the bone before.
    fn square_root_of(&self, limb: usize, labels: &mut [Label]) {
        let (bones, first) = (&self.limbs.skeleton.bones, self.limbs.all[limb].bones[0]);
        let Some(parent) = self.limbs.parent(first) else { return };
        let (joint, body) = (bones[first].head, self.limbs.of_bone[parent]);
        let normal = self.root_normal(limb);
        let is_head = self.limbs.all[limb].kind == Kind::Head;
        let radius = if is_head { self.mesh.solid.depth(joint.midpoint(bones[parent].head)) } else { self.radii[limb] };
        for (triangle, label) in labels.iter_mut().enumerate() {
            let centre = self.mesh.centres[triangle];
            let beyond = (centre - joint).dot(normal) > 0.0;
            if label.limb == body && beyond {
                let axis = closest_on_segment(self.cores[triangle], joint, joint.midpoint(bones[first].tail)).0;
                if axis.distance(self.cores[triangle]) < 0.8 * radius {
                    (label.limb, label.bone) = (limb, first);
                }
            } else if label.bone == first && label.limb == limb && !beyond {
                // A chin hangs below the head's joint.
                if !is_head || self.limbs.distance(parent, centre) < 1.4 * radius {
                    (label.limb, label.bone) = (body, parent);
                }
            }
        }
    }

    /// The direction in which a limb leaves the body.
    pub fn root_normal(&self, limb: usize) -> Vec3 {
        let (bones, first) = (&self.limbs.skeleton.bones, self.limbs.all[limb].bones[0]);
        let onward = (bones[first].tail - bones[first].head).normalize_or_zero();
        let from = self.limbs.parent(first).map_or(bones[first].head, |parent| bones[parent].head);
        (onward + 0.8 * (bones[first].head - from).normalize_or_zero()).normalize_or(onward)
    }
}

/// Spokes across the base of the head, which win the jaw and the nape from the neck.
fn jaw_lines(solid: &Solid, joint: Vec3, top: Vec3) -> Vec<[Vec3; 2]> {
    let (hub, radius) = (joint.lerp(top, 0.1), solid.depth(joint.midpoint(top)));
    let (u, v) = (top - joint).normalize_or(Vec3::Y).any_orthonormal_pair();
    let spokes = (0..12).map(|n| glam::Vec2::from_angle(n as f32 * std::f32::consts::TAU / 12.0));
    spokes.map(|it| u * it.x + v * it.y).map(|it| [hub, hub + it * 0.75 * solid.reach(hub, it).min(radius)]).collect()
}

/// Walks inwards for as long as the solid keeps getting deeper at nearly the same rate.
fn core(mesh: &WeldedMesh, triangle: usize) -> Vec3 {
    let (solid, centre, normal) = (&mesh.solid, mesh.centres[triangle], mesh.normals[triangle]);
    let cell = solid.grid.cell;
    // The depth under a buried triangle is that of whatever buries it.
    let farthest = if mesh.is_buried(triangle) { 2.5 * cell } else { f32::INFINITY };
    let (mut reached, mut step) = (0.0, 0.5 * cell);
    while step < farthest && solid.depth(centre - normal * step) > (0.75 * step - 0.5 * cell).max(0.2 * cell) {
        (reached, step) = (step, 1.2 * step + 0.6 * cell);
    }
    centre - normal * reached
}

/// The nearest cell inside, among those that surround a point.
fn cell_inside(solid: &Solid, point: Vec3) -> Option<usize> {
    let own = solid.grid.index_at(point);
    if solid.depths[own] > 0.0 {
        return Some(own);
    }
    let inside = solid.grid.surrounding(point).into_iter().filter(|&cell| solid.depths[cell] > 0.0);
    let gap = |cell: &usize| solid.grid.center(*cell).distance_squared(point);
    inside.min_by(|a, b| gap(a).total_cmp(&gap(b)))
}
