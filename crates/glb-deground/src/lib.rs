//! Removes the base under a figure: a plinth, a patch of ground or a baked drop shadow.

mod clip;
mod command;
mod soles;

pub use command::Command;

use clip::Clipper;
use glam::{Mat4, Quat, Vec3};
use glbcore::character::{Figure, Part, move_scene};
use glbcore::document::{Document, Transform};
use glbcore::geometry::{Fate, Ground, Plane, Surface};
use glbcore::recognition::find_base;
use glbcore::text::{count, grouped};
use glbcore::{Error, Result};
use serde::Serialize;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Removes everything under this plane, instead of looking for a base.
    pub cut: Option<Cut>,
    /// Levels the figure by its base, and puts its lowest point on y = 0.
    pub stand: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub removed: bool,
    pub loose_parts: usize,
    pub cut: Option<Cut>,
    pub soles: usize,
    pub clutter: usize,
    pub triangles_before: usize,
    pub triangles_after: usize,
    pub unsure: Option<Unsure>,
    pub stand: Option<Stand>,
    /// The cut came from the options.
    #[serde(skip)]
    was_told: bool,
    /// The model's longest side.
    #[serde(skip)]
    size: f32,
}

/// The plane through `0, height, 0`.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Cut {
    pub height: f32,
    pub normal: Vec3,
}

#[derive(Serialize)]
pub struct Unsure {
    #[serde(flatten)]
    pub cut: Cut,
    pub reason: &'static str,
}

#[derive(Serialize)]
pub struct Stand {
    pub degrees: f32,
    pub lift: f32,
}

pub fn deground(document: &mut Document, options: &Options) -> Result<Report> {
    let figure = Figure::read(document);
    let triangles_before = figure.triangles.len();
    // Clips, points and lines have no base, and pass through.
    let stored = if triangles_before > 0 { figure.require_surface()? } else { Surface::default() };
    let (world, points) = stored.merged();
    let ground = match options.cut {
        Some(Cut { height, normal: up }) => Ground::under(&world, Plane { up, offset: height * up.y }),
        None => find_base(&world),
    };
    let edit = carry_out(document, figure, &world, &points, &ground)?;
    Ok(Report {
        removed: edit.is_some(),
        loose_parts: ground.loose_parts,
        cut: ground.cut.filter(|_| edit.is_some()).map(Cut::from),
        soles: edit.as_ref().map_or(0, |edit| edit.soles),
        clutter: ground.clutter,
        triangles_before,
        triangles_after: edit.map_or(triangles_before, |edit| edit.triangles),
        unsure: ground.doubt.map(|(plane, reason)| Unsure { cut: plane.into(), reason }),
        stand: (options.stand && triangles_before > 0).then(|| stand(document, ground.up)),
        was_told: options.cut.is_some(),
        size: world.bounds().longest_side(),
    })
}

struct Edit {
    soles: usize,
    triangles: usize,
}

/// None when nothing changes.
fn carry_out(
    document: &mut Document,
    figure: Figure,
    world: &Surface,
    points: &[u32],
    ground: &Ground,
) -> Result<Option<Edit>> {
    if ground.fates.iter().all(|&fate| fate == Fate::Keep) {
        return Ok(None);
    }
    let (nodes, mut parts) = (figure.rest.world(&figure.hierarchy), figure.parts);
    let bound = |(joint, unbind): (usize, Mat4)| nodes[joint] * unbind;
    let matrix = |part: &Part| part.skin.map_or(nodes[part.node], |skin| bound(figure.skins[skin][0]));
    let matrices: Vec<Mat4> = parts.iter().map(matrix).collect();
    let (mut clipper, mut changed) = (Clipper::new(world, ground.cut), Vec::new());
    for (index, part) in parts.iter_mut().enumerate() {
        let (points, fates) = (&points[part.vertices.clone()], &ground.fates[part.triangles.clone()]);
        changed.push(clipper.clip(index, part, matrices[index].determinant() < 0.0, points, fates));
    }
    if !changed.contains(&true) {
        return Ok(None);
    }
    let soles = soles::close(&mut parts, &matrices, &clipper.points, &clipper.rim, ground.up);
    soles.iter().for_each(|&part| changed[part] = true);
    let triangles = parts.iter().map(|part| part.data.triangles.len()).sum();
    if triangles == 0 {
        let (low, high) = (world.bounds().min.y, world.bounds().max.y);
        return Err(Error::new("nothing is above the cut", format!("Give a --cut-height between {low} and {high}")));
    }
    store(document, parts.into_iter().zip(changed).filter(|it| it.1).map(|it| it.0).collect());
    Ok(Some(Edit { soles: soles.len(), triangles }))
}

/// A node that shares its mesh gets a copy, and GPU instances become geometry, since the others are cut elsewhere or not at all.
fn store(document: &mut Document, mut parts: Vec<Part>) {
    for of_node in parts.chunk_by_mut(|a, b| a.node == b.node).filter(|parts| parts[0].instance.is_some()) {
        let (node, primitives) = (of_node[0].node, document.meshes[of_node[0].mesh].primitives.len());
        document.bake_instances(node);
        for part in of_node {
            part.primitive += primitives * part.instance.unwrap_or(0);
            part.mesh = document.nodes[node].mesh.unwrap_or(part.mesh);
        }
    }
    let mut users = vec![0; document.meshes.len()];
    document.nodes.iter().filter_map(|node| node.mesh).for_each(|mesh| users[mesh] += 1);
    for of_node in parts.chunk_by_mut(|a, b| a.node == b.node) {
        let (node, mut mesh) = (of_node[0].node, of_node[0].mesh);
        if users[mesh] > 1 {
            users[mesh] -= 1;
            document.meshes.push(document.meshes[mesh].clone());
            mesh = document.meshes.len() - 1;
            document.nodes[node].mesh = Some(mesh);
        }
        for part in of_node {
            part.mesh = mesh;
            part.data.compact();
        }
    }
    document.replace_primitives(parts.iter().map(|part| (part.mesh, part.primitive, &part.data)));
}

fn stand(document: &mut Document, up: Vec3) -> Stand {
    let (rotation, mut surface) = (Quat::from_rotation_arc(up, Vec3::Y), Figure::read(document).surface());
    surface.positions.iter_mut().for_each(|position| *position = rotation * *position);
    let lift = -surface.bounds().min.y;
    move_scene(document, Transform { translation: Vec3::Y * lift, rotation, scale: Vec3::ONE });
    Stand { degrees: Plane { up, offset: 0.0 }.tilt_degrees(), lift }
}

impl From<Plane> for Cut {
    fn from(plane: Plane) -> Self {
        Self { height: plane.height(), normal: plane.up }
    }
}

impl Cut {
    /// As flags, to a ten-thousandth of the model's size.
    fn flags(&self, size: f32) -> String {
        let decimals = (4.0 - size.log10().floor()).clamp(0.0, 30.0) as usize;
        let Vec3 { x, y, z } = self.normal;
        let tilt = if self.normal == Vec3::Y { String::new() } else { format!(" --cut-normal {x:.4},{y:.4},{z:.4}") };
        format!("--cut-height {:.decimals$}{tilt}", self.height)
    }
}

impl Report {
    pub fn summary(&self) -> String {
        let (mut said, size) = (Vec::new(), self.size);
        if self.loose_parts > 0 {
            said.push(format!("removed a base of {}", count(self.loose_parts, "loose part")));
        }
        if let Some(cut) = &self.cut {
            said.push(format!("cut off the base ({}) and closed {}", cut.flags(size), count(self.soles, "sole")));
        }
        if self.removed {
            said.push(format!("{} -> {}", grouped(self.triangles_before), count(self.triangles_after, "triangle")));
        } else if self.unsure.is_none() {
            said.push(if self.was_told { "nothing is under the cut" } else { "found no base" }.into());
        }
        if let Some(Unsure { cut, reason }) = &self.unsure {
            said.push(format!("left what may be a base, since {reason}: {} removes it", cut.flags(size)));
        }
        if let Some(stand) = &self.stand {
            said.push(format!("levelled by {:.1}° and stood on y = 0", stand.degrees));
        }
        said.join("; ")
    }
}
