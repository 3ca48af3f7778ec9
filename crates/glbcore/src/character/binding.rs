//! How a figure's resting surface hangs on its bones, for a rig from any tool.

use super::{Figure, Rig, Role, Side};
use crate::document::{Document, Influences};
use crate::geometry::{Bounds, DisjointSets, Surface, WELD_DISTANCE, closest_on_segment, leaders};
use crate::text::suggestion;
use crate::{Error, Result};
use glam::{Affine3A, Quat, Vec3};
use std::ops::Range;

#[derive(Debug, Clone)]
pub struct Joint {
    pub node: usize,
    pub name: String,
    pub role: Option<Role>,
    /// An earlier joint. A limb that hangs on a control, such as a foot under the root, counts as the child of the
    /// bone that it shares surface with.
    pub parent: Option<usize>,
    /// This joint and all below it.
    pub limb: Range<usize>,
    pub head: Vec3,
    /// Where the bone ends: at each child, or at its recorded tip.
    pub tails: Vec<Vec3>,
    /// The share of the surface that this joint carries, from 0 to 1.
    pub share: f32,
    /// The same for its whole limb.
    pub limb_share: f32,
    pub locked: bool,
    pub pinned: bool,
    /// The direction of its local +X.
    pub hinge: Vec3,
}

impl Joint {
    /// The distance to the bone, which runs from the head to each tail.
    pub fn distance(&self, point: Vec3) -> f32 {
        let nearest = self.tails.iter().map(|&tail| closest_on_segment(point, self.head, tail).0);
        nearest.fold(self.head.distance_squared(point), |best, on| best.min(on.distance_squared(point))).sqrt()
    }
}

#[derive(Debug, Clone)]
pub struct Binding {
    /// The joints of every shown skin, each followed by those below it.
    pub joints: Vec<Joint>,
    /// The figure at rest, with its vertices as stored.
    pub surface: Surface,
    pub bounds: Bounds,
    /// Per vertex, by index into `joints` and adding up to one. Empty where no joint moves the vertex.
    pub weights: Vec<Influences>,
    pub vertex_areas: Vec<f32>,
    pub area: f32,
    pub rig: Option<Rig>,
    /// By vertex, or empty for a rig without cloth chains.
    is_cloth: Vec<bool>,
}

impl Binding {
    pub fn read(document: &Document, figure: &Figure) -> Self {
        Self::read_with(document, figure, false)
    }

    /// With the weights of cloth on the body's bones, for poses that no simulation follows.
    pub fn read_draped(document: &Document, figure: &Figure) -> Self {
        Self::read_with(document, figure, true)
    }

    fn read_with(document: &Document, figure: &Figure, is_draped: bool) -> Self {
        let surface = figure.surface();
        let (bounds, vertex_areas, area) = (surface.bounds(), surface.vertex_areas(), surface.area());
        let mut is_joint = vec![false; document.nodes.len()];
        let none_skinned = figure.parts.iter().all(|part| part.skin.is_none());
        let shown = |skin: &usize| none_skinned || figure.parts.iter().any(|it| it.skin == Some(*skin));
        for skin in (0..figure.skins.len()).filter(shown) {
            figure.skins[skin].iter().for_each(|&(node, _)| is_joint[node] = true);
        }
        let mut binding =
            Self { joints: vec![], surface, bounds, weights: vec![], vertex_areas, area, rig: None, is_cloth: vec![] };
        if is_joint.contains(&true) {
            binding.rig = Rig::read(document);
            binding.read_joints(document, figure, &is_joint, is_draped);
        } else {
            binding.weights.resize(figure.vertex_count(), Influences::new());
        }
        binding
    }

    fn read_joints(&mut self, document: &Document, figure: &Figure, is_joint: &[bool], is_draped: bool) {
        let carrier = |node: usize| figure.hierarchy.lineage(node).find(|&above| is_joint[above]);
        let carriers: Vec<Option<usize>> = (0..is_joint.len()).map(carrier).collect();
        let mut areas = vec![0.0; is_joint.len()];
        let world = figure.rest.world(&figure.hierarchy);
        self.weights = figure.node_influences();
        if let Some(rig) = self.rig.as_ref().filter(|rig| !rig.cloth_chains().is_empty()) {
            self.is_cloth = self.weights.iter().map(|influences| rig.is_cloth(influences)).collect();
            for (influences, &point) in self.weights.iter_mut().zip(&self.surface.positions).filter(|_| is_draped) {
                rig.drape_on_body(&world, &figure.hierarchy.parents, point, influences);
            }
        }
        for (influences, area) in self.weights.iter_mut().zip(&self.vertex_areas) {
            influences.retain_mut(|pair| carriers[pair.0 as usize].map(|node| pair.0 = node as u32).is_some());
            let total: f32 = influences.iter().map(|pair| pair.1).sum();
            for (node, weight) in influences {
                *weight /= total;
                areas[*node as usize] += *weight * area;
            }
        }
        let mut parents: Vec<Option<usize>> = figure.hierarchy.parents.iter().map(|&it| carriers[it?]).collect();
        self.adopt_loose_limbs(&mut parents, &areas);

        let nodes: Vec<usize> = figure.hierarchy.order.iter().copied().filter(|&node| is_joint[node]).collect();
        let mut children = vec![Vec::new(); is_joint.len()];
        nodes.iter().rev().for_each(|&node| parents[node].into_iter().for_each(|it| children[it].push(node)));
        let mut waiting: Vec<usize> = nodes.iter().rev().copied().filter(|&node| parents[node].is_none()).collect();
        let mut joint_of = vec![0; is_joint.len()];
        while let Some(node) = waiting.pop() {
            let (index, note) = (self.joints.len(), self.rig.as_ref().map(|rig| &rig.notes[node]));
            let share = areas[node] / self.area.max(f32::MIN_POSITIVE);
            let tip = note.and_then(|note| note.tip).map(|tip| world[node].transform_point3(tip));
            joint_of[node] = index;
            self.joints.push(Joint {
                node,
                name: document.node_label(node),
                role: self.rig.as_ref().and_then(|rig| rig.role_of(node)),
                parent: parents[node].map(|parent| joint_of[parent]),
                limb: index..index + 1,
                head: world[node].w_axis.truncate(),
                tails: children[node].iter().map(|&child| world[child].w_axis.truncate()).chain(tip).collect(),
                share,
                limb_share: share,
                locked: note.is_some_and(|note| note.locked),
                pinned: note.is_some_and(|note| note.pinned),
                hinge: world[node].x_axis.truncate().normalize_or_zero(),
            });
            waiting.extend(&children[node]);
        }
        for index in (0..self.joints.len()).rev() {
            let (end, share) = (self.joints[index].limb.end, self.joints[index].limb_share);
            if let Some(parent) = self.joints[index].parent.map(|parent| &mut self.joints[parent]) {
                parent.limb.end = parent.limb.end.max(end);
                parent.limb_share += share;
            }
        }
        self.weights.iter_mut().flatten().for_each(|pair| pair.0 = joint_of[pair.0 as usize] as u32);
    }

    /// Gives each weighted limb with no weighted bone above it, but the largest, the parent that its surface implies.
    fn adopt_loose_limbs(&self, parents: &mut [Option<usize>], areas: &[f32]) {
        let top_of = |parents: &[Option<usize>], node: usize| {
            std::iter::successors(Some(node), |&node| parents[node]).filter(|&node| areas[node] > 0.0).last()
        };
        let mut limb_areas = vec![0.0; areas.len()];
        for (node, area) in areas.iter().enumerate() {
            top_of(parents, node).into_iter().for_each(|top| limb_areas[top] += area);
        }
        let mut tops: Vec<usize> = (0..areas.len()).filter(|&node| limb_areas[node] > 0.0).collect();
        tops.sort_by(|&a, &b| limb_areas[a].total_cmp(&limb_areas[b]));
        tops.pop();
        for top in tops {
            let mut shared = vec![0.0f32; areas.len()];
            for triangle in &self.surface.triangles {
                let pairs = || triangle.iter().flat_map(|&vertex| &self.weights[vertex as usize]);
                let own: f32 = pairs().filter(|pair| pair.0 as usize == top).map(|pair| pair.1).sum();
                pairs().filter(|_| own > 0.0).for_each(|&(node, weight)| shared[node as usize] += own * weight);
            }
            let others = (0..areas.len()).filter(|&node| shared[node] > 0.0 && top_of(parents, node) != Some(top));
            parents[top] = others.max_by(|&a, &b| shared[a].total_cmp(&shared[b])).or(parents[top]);
        }
    }

    /// The vertices that can bear the body: all but what the hands hold, since a sword may dip into the ground,
    /// and cloth, unless it hides the feet.
    pub fn standing_vertices(&self) -> Vec<usize> {
        let hands: Vec<usize> = Side::BOTH.into_iter().filter_map(|side| self.with_role(Role::Hand(side))).collect();
        let is_held = |vertex: usize| hands.iter().any(|&hand| self.weight_on(vertex, &self.joints[hand].limb) > 0.5);
        let mut standing: Vec<usize> =
            (0..self.weights.len()).filter(|&vertex| self.vertex_areas[vertex] > 0.0 && !is_held(vertex)).collect();
        let is_body = |&vertex: &usize| self.is_cloth.get(vertex) != Some(&true);
        let ankle = self.with_role(Role::Foot(Side::Left)).map_or(f32::MAX, |foot| self.joints[foot].head.y);
        if standing.iter().any(|vertex| is_body(vertex) && self.surface.positions[*vertex].y < ankle) {
            standing.retain(is_body);
        }
        standing
    }

    /// The figure's left, level. The root of a rig that glb-rig made has it exactly, whatever the pose.
    pub fn left(&self) -> Option<Vec3> {
        let by_limbs = self.left_by_joints();
        let is_fitted = |root: &&Joint| self.rig.as_ref().is_some_and(|rig| rig.notes[root.node].placement.is_some());
        let root = self.with_role(Role::Root).map(|root| &self.joints[root]).filter(is_fitted);
        let by_root = root.and_then(|root| root.hinge.with_y(0.0).try_normalize());
        by_root.filter(|left| by_limbs.is_none_or(|it| it.dot(*left) > 0.5)).or(by_limbs)
    }

    /// The multiple of 90 degrees about +Y that brings the figure nearest to facing +Z.
    pub fn quarter_turn_to_front(&self) -> Option<f32> {
        let forward = self.left()?.cross(Vec3::Y);
        Some((-forward.x.atan2(forward.z).to_degrees() / 90.0).round() * 90.0 + 0.0)
    }

    /// The body's longest side, which thresholds are relative to.
    pub fn size(&self) -> f32 {
        self.bounds.longest_side()
    }

    /// The resting surface over points, and each vertex's point. Positions join within the weld distance, since two
    /// vertices at one place that have different weights are rounded differently by the skinning.
    pub fn merged(&self) -> (Surface, Vec<u32>) {
        let leaders = leaders(&self.surface.positions, WELD_DISTANCE * self.size());
        let mut sets = DisjointSets::new(leaders.len());
        leaders.into_iter().zip(0..).for_each(|(leader, vertex)| _ = sets.join(leader, vertex));
        self.surface.joined(sets)
    }

    pub fn with_role(&self, role: Role) -> Option<usize> {
        self.joints.iter().position(|joint| joint.role == Some(role))
    }

    /// The joint that a user means: by name, by name in any case and without a prefix, or by role.
    pub fn find(&self, name: &str) -> Result<usize> {
        let names = || self.joints.iter().map(|joint| joint.name.as_str());
        let bare = |full: &str| full.rsplit(':').next().is_some_and(|last| last.eq_ignore_ascii_case(name));
        let found = names().position(|full| full == name);
        let found = found.or_else(|| names().position(|full| full.eq_ignore_ascii_case(name) || bare(full)));
        found.or_else(|| self.with_role(name.parse().ok()?)).ok_or_else(|| {
            let bare_names = names().filter_map(|full| full.rsplit(':').next()).map(str::to_owned);
            let roles = self.joints.iter().filter_map(|joint| Some(joint.role?.to_string()));
            match suggestion(name, bare_names.chain(roles)) {
                Some(remedy) => Error::new(format!("it has no bone \"{name}\""), remedy),
                None => Error::new("it has no skin", "Rig it first with glb-rig"),
            }
        })
    }

    /// The weight that these joints together have on a vertex.
    pub fn weight_on(&self, vertex: usize, joints: &Range<usize>) -> f32 {
        self.weights[vertex].iter().filter(|pair| joints.contains(&(pair.0 as usize))).map(|pair| pair.1).sum()
    }

    /// The joint with the most weight on a vertex.
    pub fn main_joint(&self, vertex: usize) -> Option<usize> {
        self.weights[vertex].iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|pair| pair.0 as usize)
    }

    /// How each joint moves in world space when some are turned, each about axes of the rest pose.
    pub fn changes(&self, turns: &[(usize, Quat)]) -> Vec<Affine3A> {
        let mut changes: Vec<Affine3A> = Vec::with_capacity(self.joints.len());
        for (index, joint) in self.joints.iter().enumerate() {
            let inherited = joint.parent.map_or(Affine3A::IDENTITY, |parent| changes[parent]);
            changes.push(turns.iter().filter(|turn| turn.0 == index).fold(inherited, |change, &(_, turn)| {
                change * Affine3A::from_rotation_translation(turn, joint.head - turn * joint.head)
            }));
        }
        changes
    }

    /// The resting vertices after these changes of the joints.
    pub fn moved(&self, changes: &[Affine3A]) -> Vec<Vec3> {
        let blend = |(&rest, influences): (&Vec3, &Influences)| {
            let step = |&(joint, weight): &(u32, f32)| (changes[joint as usize].transform_point3(rest) - rest) * weight;
            rest + influences.iter().map(step).sum::<Vec3>()
        };
        self.surface.positions.iter().zip(&self.weights).map(blend).collect()
    }
}
