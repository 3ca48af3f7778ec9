//! Smooths weights along the surface, over a length that does not depend on the size of the triangles.

use crate::skin::Skin;
use glbcore::document::Influences;
use glbcore::geometry::Surface;
use glbcore::geometry::heat::{Source, spread};

/// Taken off every weight, so that a bone's faint tail ends and does not reach other limbs.
const TAIL: f32 = 0.01;
/// The points around the selection get this share of the reach, which holds them still.
const HELD: f32 = 1e-3;

/// New weights for the selected points.
pub fn blurred(skin: &Skin, strengths: &[f32], reach: f32) -> Vec<(usize, Influences)> {
    let (mut points, mut places) = (Vec::new(), vec![None; strengths.len()]);
    let mut place_of = |point: u32| {
        *places[point as usize].get_or_insert_with(|| {
            points.push(point as usize);
            points.len() as u32 - 1
        })
    };
    let touched = skin.surface.triangles.iter().filter(|it| it.iter().any(|&point| strengths[point as usize] > 0.0));
    let triangles = touched.map(|triangle| triangle.map(&mut place_of)).collect();
    let patch = Surface { positions: points.iter().map(|&point| skin.surface.positions[point]).collect(), triangles };
    if points.is_empty() {
        return Vec::new();
    }
    let source =
        |&point: &usize| Source { mix: skin.weights[point].clone(), reach: reach * strengths[point].sqrt().max(HELD) };
    let mixes = spread(&patch, &[], &Vec::from_iter(points.iter().map(source)), skin.binding.joints.len());
    let trimmed = |(point, mix): (usize, Influences)| {
        let cut = TAIL * strengths[point];
        (point, mix.into_iter().map(|(joint, weight)| (joint, weight - cut)).collect())
    };
    points.into_iter().zip(mixes).filter(|it| strengths[it.0] > 0.0).map(trimmed).collect()
}
