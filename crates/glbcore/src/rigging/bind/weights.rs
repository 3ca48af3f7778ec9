//! From labels to weights: each point is held towards one bone, and the surface smooths the steps between them.

use super::Guide;
use super::cutter::Cutter;
use super::leg_pair::LegPair;
use super::limbs::{Kind, TRUNK};
use super::segmentation::{Cover, Label, Segmentation};
use super::welded::Touch;
use crate::character::Role;
use crate::document::{Influences, add_weight, keep_four, rigid_on};
use crate::geometry::Bounds;
use crate::geometry::heat::{self, Source, Tie};
use glam::Vec3;
use rayon::prelude::*;

/// How far a joint's blend reaches along the surface, in radii of the flesh there.
const LIMB_BLEND: f32 = 0.45;
const TRUNK_BLEND: f32 = 0.45;
const CLOTH_BLEND: f32 = 0.7;
/// The same for what must keep its shape, so that the blend falls on its neighbours.
const STIFF_BLEND: f32 = 0.08;
/// A bone that is not beside the one found through the solid counts as this much farther.
const DETOUR: f32 = 1.4;
/// A closed shell smaller than this share of the size, such as an eye or a buckle, does not bend.
const TRINKET: f32 = 0.07;

pub(super) struct Weigher<'a> {
    pub segmentation: &'a Segmentation<'a>,
    pub leg_pair: Option<&'a LegPair>,
    pub cutter: &'a Cutter<'a>,
    /// Where floating pieces are tied on.
    pub bridges: &'a [Touch],
    /// Per limb, the bone that it rides with when it is locked.
    pub riders: Vec<Option<usize>>,
    pub guide: Option<&'a Guide<'a>>,
}

impl Weigher<'_> {
    /// For every point.
    pub fn run(&self) -> Vec<Influences> {
        let surface = &self.cutter.surface;
        let labels = self.point_labels();
        let mut sources: Vec<Source> =
            surface.positions.par_iter().zip(&labels).map(|(&position, label)| self.source(position, label)).collect();
        self.guide.into_iter().for_each(|guide| self.follow(guide, &labels, &mut sources));
        let mut weights = heat::spread(surface, &self.ties(), &sources, self.segmentation.limbs.skeleton.bones.len());
        self.stiffen_trinkets(&labels, &mut weights);
        let finish = |((weights, source), label): ((&mut Influences, Source), &&Label)| {
            if label.cover.is_rigid() || !keep_four(weights) {
                *weights = source.mix;
            }
        };
        weights.par_iter_mut().zip(sources).zip(&labels).for_each(finish);
        weights
    }

    /// That of the largest triangle at each point, unless one is part of a prop.
    fn point_labels(&self) -> Vec<&Label> {
        let Cutter { surface, facets, labels, .. } = self.cutter;
        let mut best = vec![(-1.0, 0); surface.positions.len()];
        for (triangle, &facet) in surface.triangles.iter().zip(facets) {
            let area = self.segmentation.mesh.areas.get(facet as usize).copied().unwrap_or(0.0);
            let claim = if labels[facet as usize].cover.is_rigid() { f32::MAX } else { area };
            for &point in triangle {
                if claim > best[point as usize].0 {
                    best[point as usize] = (claim, facet);
                }
            }
        }
        best.into_iter().map(|it| &labels[it.1 as usize]).collect()
    }

    fn source(&self, position: Vec3, label: &Label) -> Source {
        let (limbs, cell) = (self.segmentation.limbs, self.segmentation.mesh.solid.grid.cell);
        let bone = self.bone(position, label.limb, label);
        let radius = limbs.distance(bone, position).max(0.25 * cell);
        let blend = match (label.cover, limbs.all[label.limb].kind) {
            (Cover::Prop | Cover::Ground, _) => STIFF_BLEND * (cell / radius).min(1.0),
            (Cover::Cape | Cover::Skirt, _) => CLOTH_BLEND,
            (_, Kind::Head) if limbs.skeleton.bones[bone].role == Some(Role::Head) => STIFF_BLEND,
            (_, Kind::Trunk) => TRUNK_BLEND,
            _ => LIMB_BLEND,
        };
        let mix = match (self.riders[label.limb], self.leg_pair) {
            (Some(rider), _) => rigid_on(rider as u32),
            (None, Some(leg_pair)) if label.cover == Cover::Skirt => {
                let left = leg_pair.left_share(position);
                // Cloth follows thighs and shins, and never a foot.
                let above_ankle = |leg: usize| {
                    limbs.nearest(&limbs.all[leg].bones[..2.min(limbs.all[leg].bones.len())], position, |_| 1.0)
                };
                let [a, b] = leg_pair.legs.map(|leg| above_ankle(leg).unwrap_or(bone) as u32);
                Influences::from_slice(&[(a, left), (b, 1.0 - left)])
            }
            _ => rigid_on(bone as u32),
        };
        Source { mix, reach: blend * radius }
    }

    fn bone(&self, position: Vec3, limb: usize, label: &Label) -> usize {
        let limbs = self.segmentation.limbs;
        let bones = &limbs.skeleton.bones;
        if label.cover.is_rigid() || label.cover == Cover::Growth && limbs.of_bone[label.bone] == limb {
            return label.bone;
        }
        let handicap = |bone: usize| {
            let beside =
                bone == label.bone || bones[bone].parent == Some(label.bone) || bones[label.bone].parent == Some(bone);
            let own = match bones[bone].role {
                Some(Role::Shoulder(_) | Role::Neck) if label.cover == Cover::Cape => f32::MAX.sqrt(),
                Some(Role::Shoulder(_) | Role::Neck | Role::Jaw) => 1.4,
                Some(Role::Eye(_)) => 4.0,
                _ => 1.0,
            };
            own * if beside || limb == TRUNK && bones[bone].role.is_some() { 1.0 } else { DETOUR }
        };
        limbs.nearest(&limbs.all[limb].bones, position, handicap).unwrap_or(label.bone)
    }

    /// Weights from the guide replace a point's own where it is plain flesh of a limb that moves.
    fn follow(&self, guide: &Guide, labels: &[&Label], sources: &mut [Source]) {
        let (surface, limbs) = (&self.cutter.surface, self.segmentation.limbs);
        let points = surface.positions.par_iter().zip(surface.vertex_normals()).zip(labels).zip(sources);
        points.for_each(|(((&position, normal), label), source)| {
            let is_plain = label.cover == Cover::Flesh && self.riders[label.limb].is_none();
            let Some(given) = is_plain.then(|| guide(position, normal, source.mix[0].0 as usize)).flatten() else {
                return;
            };
            let total: f32 = given.iter().map(|pair| pair.1).sum();
            if total > 0.0 {
                let rider = |bone: u32| self.riders[limbs.of_bone[bone as usize]].map_or(bone, |it| it as u32);
                source.mix = given.into_iter().map(|(bone, weight)| (rider(bone), weight / total)).collect();
                source.reach *= source.mix.iter().map(|pair| pair.1).fold(0.0, f32::max);
            }
        });
    }

    /// Shells that lie on each other move together, unless they are limbs that should part.
    fn ties(&self) -> Vec<Tie> {
        let (mesh, cutter @ Cutter { surface, .. }) = (self.segmentation.mesh, self.cutter);
        let mut ties = Vec::new();
        for touch in mesh.touches.iter().chain(self.bridges) {
            let (facet, [own, other]) =
                (touch.triangles[0], touch.triangles.map(|it| mesh.proxy.originals[it] as usize));
            let Some(corner) = mesh.surface.triangles[facet].iter().position(|&it| it == touch.point) else { continue };
            let point = surface.triangles[own][corner];
            if self.are_joined(cutter.label(own), cutter.label(other), surface.positions[point as usize]) {
                let strength = (mesh.areas[facet] / mesh.solid.grid.cell.powi(2)).min(4.0);
                let shares = surface.triangles[other].into_iter().zip(touch.barycentric.to_array());
                ties.extend(shares.filter(|it| it.1 > 0.05).map(|(to, share)| ([point, to], strength * share)));
            }
        }
        ties
    }

    fn are_joined(&self, a: &Label, b: &Label, at: Vec3) -> bool {
        let limbs = self.segmentation.limbs;
        let roots_in = |limb: usize, holder: usize| {
            limbs.all[limb].bones.first().is_some_and(|&first| {
                limbs.parent(first).is_some_and(|parent| limbs.of_bone[parent] == holder)
                    && limbs.all[limb].kind != Kind::Head
                    && limbs.skeleton.bones[first].head.distance(at) < 1.5 * self.segmentation.radii[limb]
            })
        };
        a.limb == b.limb || roots_in(a.limb, b.limb) || roots_in(b.limb, a.limb)
    }

    fn stiffen_trinkets(&self, labels: &[&Label], weights: &mut [Influences]) {
        let (mesh, surface) = (self.segmentation.mesh, &self.cutter.surface);
        if mesh.islands.count < 2 {
            return;
        }
        let mut shells = vec![(Bounds::EMPTY, Vec3::ZERO, 0.0); mesh.islands.count];
        let islands = || self.cutter.facets.iter().map_while(|&facet| mesh.islands.of_triangle.get(facet as usize));
        for (triangle, &island) in islands().enumerate() {
            let (bounds, opening, area) = &mut shells[island as usize];
            *bounds = surface.corners(triangle).into_iter().fold(*bounds, Bounds::with);
            *opening += surface.area_normal(triangle);
            *area += surface.area_normal(triangle).length();
        }
        let mut members: Vec<Vec<u32>> = vec![Vec::new(); shells.len()];
        for (triangle, &island) in surface.triangles.iter().zip(islands()) {
            let (bounds, opening, area) = shells[island as usize];
            if bounds.longest_side() < TRINKET * mesh.size && opening.length() < 0.6 * area {
                members[island as usize].extend(triangle);
            }
        }
        for (points, (bounds, ..)) in members.iter().zip(shells) {
            // A finger can be a small shell of its own, and has joints.
            let bones = &self.segmentation.limbs.skeleton.bones;
            if points.iter().all(|&point| bones[labels[point as usize].bone].length() > 0.5 * bounds.longest_side()) {
                let mut mean = Influences::new();
                for &(bone, weight) in points.iter().flat_map(|&point| &weights[point as usize]) {
                    add_weight(&mut mean, bone, weight / points.len() as f32);
                }
                points.iter().for_each(|&point| weights[point as usize].clone_from(&mean));
            }
        }
    }
}
