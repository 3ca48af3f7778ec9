//! Where an edit acts: a strength from 0 to 1 for each point of the surface.

use crate::edit::Edit;
use crate::skin::Skin;
use glam::{Vec3, Vec4};
use glbcore::geometry::{DisjointSets, Hit, SurfaceTree};
use glbcore::text::{nearest, rejoin_names};
use glbcore::{Error, Result};

const USUAL_FALLOFF: f32 = 0.5;
/// A point further from the surface than this share of the body's size does not point at any island.
const ISLAND_REACH: f32 = 0.1;

pub fn strengths(edit: &Edit, skin: &Skin, bone: impl Fn(&str) -> Result<u32>) -> Result<Vec<f32>> {
    let mut strengths = vec![1.0; skin.weights.len()];
    let mut narrow = |keep: &dyn Fn(usize) -> f32| strengths.iter_mut().enumerate().for_each(|(n, it)| *it *= keep(n));
    let positions = &skin.surface.positions;
    for ball in edit.sphere.into_iter().chain(edit.region) {
        let falloff = edit.falloff.unwrap_or(USUAL_FALLOFF);
        if positions.iter().all(|&position| fade(ball, falloff, position) == 0.0) {
            return Err(too_far(skin, ball.truncate(), "the ball holds no vertex"));
        }
        narrow(&|point| fade(ball, falloff, positions[point]));
    }
    if let Some(ball) = edit.region {
        let patch = joined(skin, ball.truncate(), ball.w);
        narrow(&|point| f32::from(patch[point]));
    }
    if let Some(seed) = edit.island {
        if closest(skin, seed).is_none_or(|hit| hit.distance > ISLAND_REACH * skin.binding.size()) {
            return Err(too_far(skin, seed, "no island is near the point"));
        }
        let island = joined(skin, seed, f32::INFINITY);
        narrow(&|point| f32::from(island[point]));
    }
    if let Some(name) = &edit.material {
        let covered = covered_by(skin, name)?;
        narrow(&|point| f32::from(covered[point]));
    }
    if !edit.area.is_empty() {
        let names = rejoin_names(&edit.area, |name| bone(name).is_ok());
        let bones: Vec<u32> = names.iter().map(|name| bone(name)).collect::<Result<_>>()?;
        narrow(&|point| f32::from(skin.main_joint(point).is_some_and(|main| bones.contains(&main))));
    }
    if strengths.iter().all(|&strength| strength == 0.0) {
        return Err(Error::new(
            "the edit's place holds no vertex",
            "See each bone's area with glb-preview --show bones",
        ));
    }
    Ok(strengths)
}

/// One in the ball's core, easing to zero at its rim.
fn fade(ball: Vec4, falloff: f32, position: Vec3) -> f32 {
    let depth = 1.0 - position.distance(ball.truncate()) / ball.w;
    let share = (depth / falloff.max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn closest(skin: &Skin, point: Vec3) -> Option<Hit> {
    SurfaceTree::for_few_queries(&skin.surface).closest(point, f32::MAX)
}

fn too_far(skin: &Skin, point: Vec3, cause: &str) -> Error {
    let vertex = skin.surface.positions.iter().min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
    let Vec3 { x, y, z } = vertex.copied().unwrap_or(point);
    let cause = format!("{cause}: the nearest is at {x:.3},{y:.3},{z:.3}");
    Error::new(cause, "Read positions off glb-preview --grid")
}

/// The points that the surface nearest `center` leads to, without going further from it than `radius`.
fn joined(skin: &Skin, center: Vec3, radius: f32) -> Vec<bool> {
    let surface = &skin.surface;
    let is_inside = |point: u32| surface.positions[point as usize].distance(center) < radius;
    let mut sets = DisjointSets::new(surface.positions.len());
    for &[a, b, c] in &surface.triangles {
        for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|it| is_inside(it.0) && is_inside(it.1)) {
            sets.join(from, to);
        }
    }
    let corners = closest(skin, center).into_iter().flat_map(|hit| surface.triangles[hit.triangle]);
    let seeds: Vec<u32> = corners.filter(|&corner| is_inside(corner)).map(|corner| sets.find(corner)).collect();
    (0..surface.positions.len() as u32).map(|point| seeds.contains(&sets.find(point))).collect()
}

fn covered_by(skin: &Skin, name: &str) -> Result<Vec<bool>> {
    let names = &skin.material_names;
    let by_name = |same: fn(&str, &str) -> bool| Vec::from_iter((0..names.len()).filter(|&it| same(&names[it], name)));
    let by_number = Vec::from_iter(name.parse().ok().filter(|&number: &usize| number < names.len()));
    let ways = [by_name(str::eq), by_name(str::eq_ignore_ascii_case), by_number];
    let materials = ways.into_iter().find(|found| !found.is_empty()).ok_or_else(|| {
        let remedy = nearest(name, names.iter().filter(|name| !name.is_empty()))
            .map_or("List its materials with glb-inspect".into(), |near| format!("The nearest is \"{near}\""));
        Error::new(format!("it has no material \"{name}\""), remedy)
    })?;
    let mut covered = vec![false; skin.weights.len()];
    for part in skin.figure.parts.iter().filter(|part| part.material.is_some_and(|it| materials.contains(&it))) {
        skin.surface.triangles[part.triangles.clone()]
            .as_flattened()
            .iter()
            .for_each(|&it| covered[it as usize] = true);
    }
    Ok(covered)
}
