//! The skinned mesh as clips need it: what each bone carries, and how low that hangs in a posture.

use super::{Bone, Posture, Puppet};
use glam::Vec3;
use glbcore::character::{Figure, Pose, Rig, Role, Side};
use glbcore::document::Influences;
use std::ops::Range;

/// Each bone keeps its outermost vertices along this many axes. They miss a round surface by under 2% of its radius.
const PROBE_AXES: usize = 64;
/// Of the knees' height: what hangs lower than this from a thigh is a hem.
const HEM: f32 = 0.6;
/// A vertex with this much weight on each of two limbs ties them together.
const SHARED_WEIGHT: f32 = 0.15;

#[derive(Debug, Clone)]
pub struct Point {
    pub position: Vec3,
    /// By bone, strongest first, summing to 1.
    pub weights: Vec<(usize, f32)>,
}

pub struct Flesh {
    /// Rest positions, by the bone that has the most weight on them.
    owned: Vec<Vec<Vec3>>,
    probes: Vec<Vec<Point>>,
    /// The outermost vertices of a long cape or robe, which bear no weight and so are not among the others.
    hem: Vec<Point>,
    /// The share of the vertices on a humanoid's shins and feet that also follow the other leg, as a robe's do.
    pub webbing: f32,
}

/// The vertices that bones move, without cloth that has chains of its own.
pub fn carried_points(figure: &Figure, rig: &Rig, pose: &Pose, bone_of_node: &[Option<usize>]) -> Vec<Point> {
    let (mut positions, mut influences) = (figure.positions(pose), figure.node_influences());
    rig.take_off_cloth(&pose.world(&figure.hierarchy), &mut positions, &mut influences);
    let vertices = positions.into_iter().zip(influences);
    let point = |(position, influences): (Vec3, Influences)| {
        let mut weights: Vec<(usize, f32)> =
            influences.into_iter().filter_map(|(node, weight)| Some((bone_of_node[node as usize]?, weight))).collect();
        let total: f32 = weights.iter().map(|pair| pair.1).sum();
        weights.iter_mut().for_each(|pair| pair.1 /= total);
        weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        (total > 0.0 && position.is_finite()).then_some(Point { position, weights })
    };
    vertices.filter_map(point).collect()
}

impl Flesh {
    pub fn new(points: Vec<Point>, bones: &[Bone]) -> Self {
        let playing = |role: Role| bones.iter().find(|bone| bone.role == Some(role));
        let shins: Vec<&Bone> = Side::BOTH.into_iter().filter_map(|side| playing(Role::LowerLeg(side))).collect();
        let hem_heights = hem_heights(bones);
        let webbing = webbing(&points, &shins);
        let (mut groups, mut hem) = (vec![Vec::new(); bones.len()], Vec::new());
        for point in points {
            let owner = point.weights[0].0;
            if point.position.y < hem_heights[owner] { &mut hem } else { &mut groups[owner] }.push(point);
        }
        let owned: Vec<Vec<Vec3>> = groups.iter().map(|group| group.iter().map(|it| it.position).collect()).collect();
        Self { probes: groups.iter().map(|group| outermost(group)).collect(), hem: outermost(&hem), owned, webbing }
    }

    /// Rest positions of all vertices that these bones carry.
    pub fn points(&self, bones: impl IntoIterator<Item = usize>) -> impl Iterator<Item = Vec3> {
        bones.into_iter().flat_map(|bone| self.owned[bone].iter().copied())
    }

    /// The figure's height at rest.
    pub fn top(&self) -> f32 {
        self.outline(0..self.probes.len()).map(|point| point.y).fold(0.0, f32::max)
    }

    /// Rest positions of their outermost vertices.
    pub fn outline(&self, bones: Range<usize>) -> impl Iterator<Item = Vec3> {
        self.probes[bones].iter().flatten().map(|probe| probe.position)
    }
}

impl Puppet {
    /// The lowest vertex of these bones in a posture, with the bone that carries it.
    pub fn lowest(&self, posture: &Posture, bones: impl IntoIterator<Item = usize>) -> Option<(Vec3, usize)> {
        let stretch = posture.stretching(self);
        let skinned = |probe: &Point| stretch.transform_point3(self.skinned(posture, probe));
        let probes = bones.into_iter().flat_map(|bone| self.flesh.probes[bone].iter().map(move |probe| (probe, bone)));
        probes.map(|(probe, bone)| (skinned(probe), bone)).min_by(|a, b| a.0.y.total_cmp(&b.0.y))
    }

    fn skinned(&self, posture: &Posture, point: &Point) -> Vec3 {
        point.weights.iter().map(|&(bone, weight)| posture.carry(self, bone, point.position) * weight).sum()
    }

    /// How high the lowest hem is above the floor; infinite when there is none.
    pub fn hem_height(&self, posture: &Posture) -> f32 {
        self.flesh.hem.iter().map(|point| self.skinned(posture, point).y).fold(f32::INFINITY, f32::min)
    }

    /// How high these bones' flesh is above the floor; infinite when they have none.
    pub fn clearance(&self, posture: &Posture, bones: impl IntoIterator<Item = usize>) -> f32 {
        self.lowest(posture, bones).map_or(f32::INFINITY, |(point, _)| point.y)
    }
}

/// For each bone of a humanoid, the height under which its flesh can only be cloth.
fn hem_heights(bones: &[Bone]) -> Vec<f32> {
    let lowest = |role: fn(Side) -> Role| {
        let joints = bones.iter().filter(|bone| Side::BOTH.into_iter().any(|side| bone.role == Some(role(side))));
        joints.map(|bone| bone.rest.y).reduce(f32::min).unwrap_or(f32::NEG_INFINITY)
    };
    let (hip, knee, mut heights) = (lowest(Role::UpperLeg), lowest(Role::LowerLeg), Vec::new());
    for bone in bones {
        heights.push(match (bone.role, bone.parent) {
            (Some(Role::UpperLeg(_)), _) => HEM * knee,
            (Some(Role::Hips), _) => hip.midpoint(knee),
            (Some(role), _) if Role::TRUNK.contains(&role) => hip,
            (None, Some(parent)) => heights[parent],
            _ => f32::NEG_INFINITY,
        });
    }
    heights
}

fn webbing(points: &[Point], shins: &[&Bone]) -> f32 {
    let follows = |point: &Point, shin: &Bone| {
        point.weights.iter().filter(|pair| shin.subtree.contains(&pair.0)).map(|pair| pair.1).sum::<f32>()
            > SHARED_WEIGHT
    };
    let mut counts = [0_usize; 3];
    points.iter().for_each(|point| counts[shins.iter().filter(|shin| follows(point, shin)).count()] += 1);
    counts[2] as f32 / (counts[1] + counts[2]).max(1) as f32
}

fn outermost(points: &[Point]) -> Vec<Point> {
    let positions: Vec<Vec3> = points.iter().map(|point| point.position).collect();
    if positions.is_empty() {
        return Vec::new();
    }
    let golden_angle = std::f32::consts::PI * (3.0 - 5.0_f32.sqrt());
    let mut found = Vec::new();
    for step in 0..PROBE_AXES {
        let (height, (sin, cos)) = (1.0 - step as f32 / PROBE_AXES as f32, (golden_angle * step as f32).sin_cos());
        let axis = (Vec3::new(sin, 0.0, cos) * (1.0 - height * height).sqrt()).with_y(height);
        let (mut least, mut most) = ((f32::INFINITY, 0), (f32::NEG_INFINITY, 0));
        for (index, position) in positions.iter().enumerate() {
            let along = axis.dot(*position);
            if along < least.0 {
                least = (along, index);
            }
            if along > most.0 {
                most = (along, index);
            }
        }
        found.extend([least.1, most.1]);
    }
    found.sort_unstable();
    found.dedup();
    found.into_iter().map(|index| points[index].clone()).collect()
}
