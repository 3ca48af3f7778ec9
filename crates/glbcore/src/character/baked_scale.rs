//! Some exporters bake a scale into the hips of a clip, so that the character grows while it plays.

use super::{Clip, Pose, Property, Track};
use glam::Vec3;

/// Factors that differ by less than this are the same but for rounding.
const SAME_FACTOR: f32 = 0.001;
/// A smaller factor hides the body on purpose.
const SMALLEST_FACTOR: f32 = 0.005;

impl Clip {
    /// Divides the scale and translation of each of `carriers` (the hips and the nodes above them) by the uniform factor
    /// that the clip holds it at, against `rest`. Returns the product of the factors, when there was one.
    /// A scale that changes, as squash and stretch does, stays.
    pub fn remove_baked_scale(&mut self, rest: &Pose, carriers: impl IntoIterator<Item = usize>) -> Option<f32> {
        let mut product = None;
        for node in carriers {
            let scale = self.tracks.iter().find(|track| track.node == node && track.property == Property::Scale);
            let Some(factor) = scale.and_then(|track| held_factor(track, rest.locals[node].scale)) else { continue };
            let grown = |track: &&mut Track| {
                track.node == node && matches!(track.property, Property::Scale | Property::Translation)
            };
            self.tracks.iter_mut().filter(grown).flat_map(|track| &mut track.values).for_each(|value| *value /= factor);
            product = Some(product.unwrap_or(1.0) * factor);
        }
        product
    }
}

/// The factor that the track starts at, ends at, and holds for most of its keys.
fn held_factor(track: &Track, rest: Vec3) -> Option<f32> {
    let ratio = |key: usize| Vec3::from_slice(track.key_value(key)) / rest;
    let (factor, count) = (ratio(0).element_sum() / 3.0, track.times.len());
    let holds = |key: usize| ratio(key).abs_diff_eq(Vec3::splat(factor), SAME_FACTOR * factor);
    let held = holds(0) && holds(count - 1) && 3 * (0..count).filter(|&key| holds(key)).count() > 2 * count;
    (held && factor > SMALLEST_FACTOR && (factor - 1.0).abs() > SAME_FACTOR).then_some(factor)
}
