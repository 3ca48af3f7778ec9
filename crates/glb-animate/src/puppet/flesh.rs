//! The skinned mesh as clips need it: what each bone carries, and how low that hangs in a posture.

use super::{Posture, Puppet};
use glam::Vec3;
use glbcore::character::Figure;
use std::ops::Range;

/// Each bone keeps its outermost vertices along this many axes. They miss a round surface by under 2% of its radius.
const PROBE_AXES: usize = 64;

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
}

/// The vertices that bones move.
pub fn carried_points(figure: &Figure, bone_of_node: &[Option<usize>]) -> Vec<Point> {
    let vertices = figure.positions(&figure.rest).into_iter().zip(figure.node_influences());
    let point = |(position, influences): (Vec3, Vec<(u32, f32)>)| {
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
    pub fn new(points: Vec<Point>, bones: usize) -> Self {
        let mut groups = vec![Vec::new(); bones];
        points.into_iter().for_each(|point| groups[point.weights[0].0].push(point));
        let owned: Vec<Vec<Vec3>> = groups.iter().map(|group| group.iter().map(|it| it.position).collect()).collect();
        let probes = groups
            .iter()
            .zip(&owned)
            .map(|(group, positions)| outermost(positions).into_iter().map(|index| group[index].clone()).collect());
        Self { probes: probes.collect(), owned }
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
        let skinned = |probe: &Point| {
            let moved = probe.weights.iter().map(|&(bone, weight)| posture.carry(self, bone, probe.position) * weight);
            stretch.transform_point3(moved.sum())
        };
        let probes = bones.into_iter().flat_map(|bone| self.flesh.probes[bone].iter().map(move |probe| (probe, bone)));
        probes.map(|(probe, bone)| (skinned(probe), bone)).min_by(|a, b| a.0.y.total_cmp(&b.0.y))
    }

    /// How high these bones' flesh is above the floor; infinite when they have none.
    pub fn clearance(&self, posture: &Posture, bones: impl IntoIterator<Item = usize>) -> f32 {
        self.lowest(posture, bones).map_or(f32::INFINITY, |(point, _)| point.y)
    }
}

fn outermost(positions: &[Vec3]) -> Vec<usize> {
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
    found
}
