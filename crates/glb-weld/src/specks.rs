//! Removing crumbs that float beside the model. Eyes and buttons are as small, but they touch something.

use crate::scene::Scene;
use glbcore::character::MeshGroup;
use glbcore::geometry::{Bounds, Surface, SurfaceTree};

/// An island under this share of the model's longest side may be a speck.
const SMALL: f32 = 0.03;
/// A small island touches what is within this share of the model's longest side, or within half its own.
const TOUCHING: f32 = 0.004;
/// A pupil on an eye on a head is two steps from the body, and the last link of a chain is many.
const MAX_STEPS: usize = 64;
/// More area than this in floating bits is a design, such as a swarm or a cloud of leaves.
const MAX_SHARE: f32 = 0.1;

/// Returns how many islands went.
pub fn drop_specks(groups: &mut [MeshGroup]) -> usize {
    let scene = Scene::of(groups);
    let (surface, islands) = (&scene.surface, scene.surface.islands());
    let mut members = vec![Vec::new(); islands.count];
    islands.of_triangle.iter().enumerate().for_each(|(triangle, &island)| members[island as usize].push(triangle));
    let corners = |island: usize| members[island].iter().flat_map(|&triangle| surface.corners(triangle));
    let sizes: Vec<f32> = (0..islands.count).map(|island| Bounds::of(corners(island)).longest_side()).collect();
    let size = surface.bounds().longest_side();
    // A mesh that is drawn several times may touch something elsewhere.
    let drawn_once = |island: usize| groups[scene.span_of(members[island][0]).group].copies == 1;
    let (mut floating, mut anchors): (Vec<usize>, Vec<usize>) =
        (0..islands.count).partition(|&island| sizes[island] < SMALL * size && drawn_once(island));
    for _ in 0..MAX_STEPS {
        if floating.is_empty() || anchors.is_empty() {
            break;
        }
        let corners_held: Vec<_> = anchors.iter().flat_map(|&island| corners(island)).collect();
        let triangles = (0..corners_held.len() as u32 / 3).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]).collect();
        let held = Surface { positions: corners_held, triangles };
        let tree = SurfaceTree::new(&held);
        (anchors, floating) = floating.into_iter().partition(|&island| {
            let reach = (TOUCHING * size).max(sizes[island] / 2.0);
            corners(island).any(|corner| tree.closest(corner, reach).is_some())
        });
    }
    let specks = || floating.iter().flat_map(|&island| members[island].iter().copied());
    if specks().map(|triangle| surface.area_normal(triangle).length()).sum::<f32>() >= MAX_SHARE * surface.area() {
        return 0;
    }
    let mut marked = vec![false; surface.triangles.len()];
    specks().for_each(|triangle| marked[triangle] = true);
    scene.remove(groups, &marked);
    floating.len()
}
