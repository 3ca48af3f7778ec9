//! The weights under the brush. Vertices at one position are one point, so no edit can open a seam.

use glam::Vec3;
use glbcore::character::{Binding, Figure, Part, Placement, Pose};
use glbcore::document::{Document, Influences, add_weight};
use glbcore::geometry::{Surface, SurfaceTree};
use glbcore::{Error, Result};

const MAX_INFLUENCES: usize = 4;
/// Weights are stored in steps finer than this, and a smaller change is rounding.
const SAME_WEIGHT: f32 = 1e-4;

pub struct Skin {
    pub figure: Figure,
    pub binding: Binding,
    /// The resting surface over points, and each vertex's point.
    pub surface: Surface,
    pub points: Vec<u32>,
    /// Per point, by index into the binding's joints: the mean of its vertices' weights until it is painted.
    pub weights: Vec<Influences>,
    pub painted: Vec<bool>,
    pub material_names: Vec<String>,
    pub placement: Option<Placement>,
    bind_pose: Pose,
}

/// Adds `weights`, times `share`, to `sum`.
pub fn accumulate(sum: &mut Influences, weights: &[(u32, f32)], share: f32) {
    weights.iter().for_each(|&(joint, weight)| add_weight(sum, joint, weight * share));
}

/// The largest few, adding up to one.
fn limited(mut weights: Influences) -> Influences {
    weights.retain(|pair| pair.1 > SAME_WEIGHT);
    weights.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    // Taking the first one left out off the others avoids a step where two bones trade places.
    let left_out = weights.get(MAX_INFLUENCES).map_or(0.0, |pair| pair.1 - SAME_WEIGHT);
    weights.truncate(MAX_INFLUENCES);
    weights.iter_mut().for_each(|pair| pair.1 -= left_out);
    let total: f32 = weights.iter().map(|pair| pair.1).sum();
    weights.iter_mut().for_each(|pair| pair.1 /= total);
    weights
}

fn differ(a: &Influences, b: &Influences) -> bool {
    let mut steps = a.clone();
    accumulate(&mut steps, b, -1.0);
    steps.iter().any(|step| step.1.abs() > SAME_WEIGHT)
}

impl Skin {
    pub fn read(document: &Document) -> Result<Self> {
        let figure = Figure::read(document);
        figure.require_surface()?;
        if figure.parts.iter().all(|part| part.skin.is_none()) {
            return Err(Error::new("it has no skin to paint", "Rig it first with glb-rig"));
        }
        let binding = Binding::read(document, &figure);
        let (surface, points) = binding.merged();
        let mut weights = vec![Influences::new(); surface.positions.len()];
        for (&point, influences) in points.iter().zip(&binding.weights) {
            accumulate(&mut weights[point as usize], influences, 1.0);
        }
        let name = |material: &serde_json::Value| material["name"].as_str().unwrap_or_default().to_owned();
        Ok(Self {
            weights: weights.into_iter().map(limited).collect(),
            painted: vec![false; surface.positions.len()],
            material_names: document.materials.iter().map(name).collect(),
            placement: Placement::read(document),
            bind_pose: Pose::bind(document, &figure.hierarchy),
            figure,
            binding,
            surface,
            points,
        })
    }

    /// Where a point by the mesh as it was bound lies in the rest pose, which `glb-rig --rest t` makes another.
    pub fn bound_to_rest(&self, point: Vec3) -> Vec3 {
        if self.bind_pose == self.figure.rest {
            return point;
        }
        let bound =
            Surface { positions: self.figure.positions(&self.bind_pose), triangles: self.figure.triangles.clone() };
        let Some(hit) = SurfaceTree::for_few_queries(&bound).closest(point, f32::MAX) else { return point };
        let [from, to] = [&self.bind_pose, &self.figure.rest].map(|pose| pose.world(&self.figure.hierarchy));
        let step = |&(joint, weight): &(u32, f32)| {
            let node = self.binding.joints[joint as usize].node;
            ((to[node] * from[node].inverse()).transform_point3(point) - point) * weight
        };
        point + self.binding.weights[bound.triangles[hit.triangle][0] as usize].iter().map(step).sum::<Vec3>()
    }

    pub fn main_joint(&self, point: usize) -> Option<u32> {
        self.weights[point].first().map(|pair| pair.0)
    }

    /// Returns whether that changed the point.
    pub fn paint(&mut self, point: usize, weights: Influences) -> bool {
        let weights = limited(weights);
        let changes = differ(&weights, &self.weights[point]);
        (self.weights[point], self.painted[point]) = (weights, true);
        changes
    }

    /// Returns how many vertices have other weights than before.
    pub fn write(&self, document: &mut Document) -> usize {
        let (world, mut changed) = (self.bind_pose.world(&self.figure.hierarchy), 0);
        for part in &self.figure.parts {
            let Some(skin) = part.skin else { continue };
            let (first, unbind) = self.figure.skins[skin][0];
            let space = world[first] * unbind;
            let changed_before = changed;
            let mut slots = vec![None; self.binding.joints.len()];
            let mut influences = Vec::with_capacity(part.vertices.len());
            for vertex in part.vertices.clone() {
                let (point, before) = (self.points[vertex] as usize, &self.binding.weights[vertex]);
                let mut weights =
                    if self.painted[point] { self.weights[point].clone() } else { limited(before.clone()) };
                changed += usize::from(differ(&weights, before));
                for (joint, _) in &mut weights {
                    let node = self.binding.joints[*joint as usize].node;
                    *joint = *slots[*joint as usize]
                        .get_or_insert_with(|| document.joint_slot(skin, node, world[node].inverse() * space));
                }
                influences.push(weights);
            }
            if changed == changed_before {
                continue;
            }
            let mut data = part.data.clone();
            data.set_influences(&influences, MAX_INFLUENCES);
            let mesh = own_mesh(document, part);
            document.set_mesh_data(mesh, part.primitive, &data);
        }
        changed
    }
}

/// The part's mesh, copied first if another node shows it too.
fn own_mesh(document: &mut Document, part: &Part) -> usize {
    let mesh = document.nodes[part.node].mesh.unwrap_or(part.mesh);
    if document.nodes.iter().filter(|node| node.mesh == Some(mesh)).count() == 1 {
        return mesh;
    }
    document.meshes.push(document.meshes[mesh].clone());
    *document.nodes[part.node].mesh.insert(document.meshes.len() - 1)
}
