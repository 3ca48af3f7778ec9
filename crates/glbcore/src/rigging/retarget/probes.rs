//! The few vertices that can be a body's lowest in some pose, so that finding the floor needs no full skinning.

use crate::character::{Figure, Hierarchy, Pose, Rig, Role};
use crate::document::{Influences, rigid_on};
use crate::geometry::Bounds;
use glam::{Mat4, Vec3, Vec4};

const DIRECTIONS: usize = 160;
/// A vertex is kept when it stands out from those already kept by this share of the body's size.
const STANDS_OUT: f32 = 0.001;
/// Without a mesh, flesh is taken to be this thick around the trunk and the limbs, as shares of the leg's length.
const TRUNK_RADIUS: f32 = 0.12;
const LIMB_RADIUS: f32 = 0.04;
/// Without a mesh, a skeleton whose lowest joint is within this share of a leg above zero stands on zero.
const ANKLE_HEIGHT: f32 = 0.5;
/// The part of a foot within this share of a leg's length of its lowest point is its sole.
const SOLE: f32 = 0.03;

/// A skinned point: for each node that moves it, its place in that node's space times the weight.
type Probe = Vec<(usize, Vec4)>;

pub(super) struct Probes {
    /// One list for each extremity, then one for the rest of the body.
    groups: Vec<Vec<Probe>>,
    /// The middle of each extremity's underside, in its own space.
    pub soles: Vec<Vec3>,
    pub bounds: Bounds,
}

impl Probes {
    pub fn new(
        figure: &Figure,
        bind: &Pose,
        rig: &Rig,
        hierarchy: &Hierarchy,
        extremities: &[usize],
        leg: f32,
    ) -> Self {
        let world = bind.world(&figure.hierarchy);
        let (mut points, mut influences) = (figure.positions(bind), figure.node_influences());
        // A weapon hung on a hand, or scenery beside the body, is no part of it.
        let hands: Vec<usize> = rig.roles.iter().filter(|it| matches!(it.0, Role::Hand(_))).map(|it| *it.1).collect();
        for part in figure.parts.iter().filter(|part| part.skin.is_none()) {
            let on_body = rig.node(Role::Hips).is_some_and(|hips| hierarchy.is_within(part.node, hips));
            if !on_body || hands.iter().any(|&hand| hierarchy.is_within(part.node, hand)) {
                influences[part.vertices.clone()].iter_mut().for_each(Influences::clear);
            }
        }
        rig.take_off_cloth(&world, &mut points, &mut influences);
        if influences.iter().all(Influences::is_empty) {
            let flesh = flesh(rig, hierarchy, &world, extremities, leg).into_iter();
            (points, influences) = flesh.map(|(point, node)| (point, rigid_on(node as u32))).unzip();
        }
        let mut by_bone = vec![Vec::new(); world.len()];
        for (vertex, all) in influences.iter().enumerate().filter(|(vertex, _)| points[*vertex].is_finite()) {
            all.iter()
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .into_iter()
                .for_each(|main| by_bone[main.0 as usize].push(vertex));
        }
        let bounds = Bounds::of(by_bone.iter().flatten().map(|&vertex| points[vertex]));
        let unbind: Vec<Mat4> = world.iter().map(Mat4::inverse).collect();
        let probe = |vertex: usize| {
            let total: f32 = influences[vertex].iter().map(|pair| pair.1).sum();
            let share = |&(node, weight): &(u32, f32)| {
                (node as usize, unbind[node as usize] * points[vertex].extend(1.0) * (weight / total))
            };
            influences[vertex].iter().map(share).collect::<Probe>()
        };
        let (mut groups, mut outlines) =
            (vec![Vec::new(); extremities.len() + 1], vec![Vec::new(); extremities.len() + 1]);
        let directions = directions();
        for (bone, vertices) in by_bone.iter().enumerate().filter(|(_, vertices)| !vertices.is_empty()) {
            let group = hierarchy.lineage(bone).find_map(|above| extremities.iter().position(|&it| it == above));
            let group = group.unwrap_or(extremities.len());
            let kept = outermost(vertices, &points, &directions, STANDS_OUT * bounds.longest_side());
            outlines[group].extend(kept.iter().map(|&vertex| points[vertex]));
            groups[group].extend(kept.into_iter().map(probe));
        }
        let sole = |(&node, outline): (&usize, &Vec<Vec3>)| {
            let bottom = Bounds::of(outline.iter().copied()).min.y;
            let underside = Bounds::of(outline.iter().copied().filter(|point| point.y < bottom + SOLE * leg));
            if outline.is_empty() { Vec3::ZERO } else { unbind[node].transform_point3(underside.center()) }
        };
        Self { soles: extremities.iter().zip(&outlines).map(sole).collect(), groups, bounds }
    }

    /// The height of each group's lowest point above the floor; infinite for a group without a surface.
    pub fn heights(&self, world: &[Mat4]) -> Vec<f32> {
        let rows: Vec<Vec4> = world.iter().map(|matrix| matrix.row(1)).collect();
        let height = |probe: &Probe| probe.iter().map(|&(node, place)| rows[node] * place).sum::<Vec4>().element_sum();
        self.groups
            .iter()
            .map(|group| group.iter().map(height).fold(f32::INFINITY, f32::min) - self.bounds.min.y)
            .collect()
    }

    /// Every probe's height above the floor, with the node that moves it most.
    pub fn all_heights(&self, world: &[Mat4]) -> impl Iterator<Item = (usize, f32)> {
        self.groups.iter().flatten().filter_map(move |probe| {
            let main = probe.iter().max_by(|a, b| a.1.w.total_cmp(&b.1.w))?.0;
            let height: f32 = probe.iter().map(|&(node, place)| world[node].row(1).dot(place)).sum();
            Some((main, height - self.bounds.min.y))
        })
    }

    pub fn lowest_point(&self, group: usize, world: &[Mat4]) -> Vec3 {
        let place = |probe: &Probe| probe.iter().map(|&(node, place)| world[node] * place).sum::<Vec4>().truncate();
        self.groups[group].iter().map(place).min_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or_default()
    }
}

/// Straight down, then an even spread over the sphere.
fn directions() -> Vec<Vec3> {
    let golden_angle = std::f32::consts::PI * (3.0 - 5f32.sqrt());
    let direction = |index: usize| {
        let y = 2.0 * index as f32 / (DIRECTIONS - 1) as f32 - 1.0;
        let (sin, cos) = (golden_angle * index as f32).sin_cos();
        let radius = (1.0 - y * y).max(0.0).sqrt();
        Vec3::new(radius * cos, y, radius * sin)
    };
    (0..DIRECTIONS).map(direction).collect()
}

fn outermost(vertices: &[usize], points: &[Vec3], directions: &[Vec3], margin: f32) -> Vec<usize> {
    let mut kept: Vec<usize> = Vec::new();
    for direction in directions {
        let farthest = |among: &[usize]| {
            let farther = |best: (f32, usize), it: (f32, usize)| if it.0 > best.0 { it } else { best };
            among.iter().map(|&vertex| (points[vertex].dot(*direction), vertex)).fold((f32::NEG_INFINITY, 0), farther)
        };
        let (reach, vertex) = farthest(vertices);
        if reach > farthest(&kept).0 + margin {
            kept.push(vertex);
        }
    }
    kept
}

/// Points around the joints of a skeleton without a mesh, each with its node.
fn flesh(rig: &Rig, hierarchy: &Hierarchy, world: &[Mat4], extremities: &[usize], leg: f32) -> Vec<(Vec3, usize)> {
    let joints = || {
        rig.roles
            .iter()
            .filter(|it| *it.0 != Role::Root)
            .map(|(&role, &node)| (role, node, world[node].w_axis.truncate()))
    };
    let lowest = Bounds::of(joints().map(|joint| joint.2)).min.y;
    let floor = if (0.0..ANKLE_HEIGHT * leg).contains(&lowest) { 0.0 } else { lowest };
    let mut points = Vec::new();
    for (role, node, place) in joints() {
        let in_extremity = extremities.iter().any(|&it| hierarchy.is_within(node, it));
        if in_extremity && (matches!(role, Role::Foot(_) | Role::Toes(_)) || place.y < lowest + SOLE * leg) {
            points.extend([(place.with_y(floor), node), (place, node)]);
            continue;
        }
        let radius = (leg * if role.side().is_none() { TRUNK_RADIUS } else { LIMB_RADIUS }).min(place.y - floor);
        points.extend(
            Vec3::AXES.into_iter().flat_map(|axis| [(place + axis * radius, node), (place - axis * radius, node)]),
        );
    }
    points
}
