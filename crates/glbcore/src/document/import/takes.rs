//! Takes as clips of linear keys that start at zero.

use super::morphs::{Morphing, shape_weights};
use super::{Import, load, rotation, vector};
use crate::Result;
use crate::document::{
    Accessor, Animation, Channel, Json, Sampler, Shape, Target, clean_clip_name, limits, unique_name,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::RangeInclusive;

/// Curves are sampled at the file's rate, held within these frames a second.
const RATES: RangeInclusive<f64> = 24.0..=120.0;
/// A curve that strays less than this share of its value is constant but for rounding.
const CONSTANT: f32 = 2e-6;

/// One property's keys, each with the same number of values.
struct Curve {
    node: usize,
    path: &'static str,
    times: Vec<f32>,
    values: Vec<f32>,
}

/// The part of the keys that a take plays.
struct Span {
    start: f64,
    end: f64,
}

impl Import<'_> {
    pub(super) fn add_takes(&mut self, morphing: &[Morphing]) -> Result<()> {
        let stem = self.origin.path.as_ref().and_then(|path| path.file_stem());
        let stem = stem.map_or("clip".into(), |stem| stem.to_string_lossy());
        let mut taken = FxHashSet::default();
        for take in &self.scene.anim_stacks {
            self.allowance.spend((self.scene.nodes.len() + taken.len()) * size_of::<usize>())?;
            let curves = self.bake(take, morphing)?;
            if !curves.is_empty() {
                let name = unique_name(clean_clip_name(&take.element.name).unwrap_or(&stem), |it| taken.contains(it));
                taken.insert(name.clone());
                self.store_take(name, curves);
            }
        }
        Ok(())
    }

    fn bake(&mut self, take: &ufbx::AnimStack, morphing: &[Morphing]) -> Result<Vec<Curve>> {
        let rate = RATES.start().max(self.scene.settings.frames_per_second).min(*RATES.end());
        let options = ufbx::BakeOpts {
            temp_allocator: load::allocator(&self.allowance),
            result_allocator: load::allocator(&self.allowance),
            resample_rate: rate,
            max_keyframe_segments: 256,
            ..Default::default()
        };
        let baked =
            ufbx::bake_anim(self.scene, &take.anim, options).map_err(|it| load::explain(&it, &self.allowance))?;
        self.allowance.spend(baked.metadata.result_memory_used)?;
        let span = Span::of(&baked);
        limits::CLIP_SECONDS.check((span.end - span.start) as usize)?;
        let mut curves = Vec::new();
        for keys in &baked.nodes {
            let Some(node) = self.nodes[keys.typed_id as usize] else { continue };
            for (path, keys) in [("translation", &keys.translation_keys), ("scale", &keys.scale_keys)] {
                let at = |time| vector(ufbx::evaluate_baked_vec3(keys, time)).to_array();
                curves.extend(span.curve(node, path, keys.iter().map(|key| key.time), at));
            }
            let keys = &keys.rotation_keys;
            let at = |time| rotation(ufbx::evaluate_baked_quat(keys, time)).to_array();
            curves.extend(span.curve(node, "rotation", keys.iter().map(|key| key.time), at));
        }
        let percents = baked.elements.iter().filter_map(|element| {
            Some((element.element_id, &*element.props.iter().find(|it| it.name == "DeformPercent")?.keys))
        });
        let percents: FxHashMap<u32, &[ufbx::BakedVec3]> = percents.collect();
        for Morphing { node, channels } in morphing {
            let keys_of = |channel: &ufbx::BlendChannel| percents.get(&channel.element.element_id).copied();
            let mut times: Vec<f64> =
                channels.iter().filter_map(|it| keys_of(it)).flatten().map(|key| key.time).collect();
            // In-between shapes bend a straight curve.
            if !times.is_empty() && channels.iter().any(|channel| channel.keyframes.len() > 1) {
                times.extend((0..((span.end - span.start) * rate) as usize).map(|it| span.start + it as f64 / rate));
            }
            times.sort_by(f64::total_cmp);
            times.dedup();
            let width: usize = channels.iter().map(|channel| channel.keyframes.len()).sum();
            self.allowance.spend((times.len() + 1) * width * size_of::<f32>())?;
            let at = |time: f64| -> Vec<f32> {
                let weight = |it| keys_of(it).map(|keys| ufbx::evaluate_baked_vec3(keys, time).x / 100.0);
                channels.iter().flat_map(|&it| shape_weights(it, weight(it).unwrap_or(it.weight))).collect()
            };
            curves.extend(span.curve(*node, "weights", times.into_iter(), at));
        }
        Ok(curves)
    }

    fn store_take(&mut self, name: String, curves: Vec<Curve>) {
        let mut animation = Animation { name: Some(name), ..Animation::default() };
        let (document, mut stored_times) = (&mut self.document, FxHashMap::<Vec<u32>, usize>::default());
        for Curve { node, path, times, values } in curves {
            let input = *stored_times
                .entry(bytemuck::cast_slice(&times).to_vec())
                .or_insert_with(|| document.add_accessor(Accessor::from_floats(Shape::Scalar, &times).with_bounds()));
            let shape = match path {
                "rotation" => Shape::Vec4,
                "weights" => Shape::Scalar,
                _ => Shape::Vec3,
            };
            let output = document.add_accessor(Accessor::from_floats(shape, &values));
            let target = Target { node: Some(node), path: path.into(), rest: Json::new() };
            animation.channels.push(Channel { sampler: animation.samplers.len(), target, rest: Json::new() });
            animation.samplers.push(Sampler { input, output, interpolation: Default::default(), rest: Json::new() });
        }
        document.animations.push(animation);
    }
}

impl Span {
    /// Where the take's stated range and its keys overlap; all the keys when it states none.
    fn of(baked: &ufbx::BakedAnim) -> Self {
        let (first, last) = (baked.key_time_min, baked.key_time_max);
        let stated = Self { start: first.max(baked.playback_time_begin), end: last.min(baked.playback_time_end) };
        if stated.start < stated.end { stated } else { Self { start: first, end: last } }
    }

    /// None without keys.
    fn curve<V: AsRef<[f32]>>(
        &self,
        node: usize,
        path: &'static str,
        keys: impl ExactSizeIterator<Item = f64>,
        value_at: impl Fn(f64) -> V,
    ) -> Option<Curve> {
        if keys.len() == 0 {
            return None;
        }
        let inner = keys.filter(|&time| time > self.start && time < self.end);
        let mut curve = Curve { node, path, times: Vec::new(), values: Vec::new() };
        for time in [self.start].into_iter().chain(inner).chain([self.end]) {
            let from_start = (time - self.start) as f32;
            if curve.times.last().is_none_or(|&last| from_start > last) {
                curve.times.push(from_start);
                curve.values.extend(value_at(time).as_ref());
            }
        }
        let width = curve.values.len() / curve.times.len();
        let first = &curve.values[..width];
        let margin = CONSTANT * first.iter().map(|value| value.abs()).fold(0.0, f32::max);
        let is_constant = curve.values.iter().zip(first.iter().cycle()).all(|(a, b)| (a - b).abs() <= margin);
        if is_constant && curve.times.len() > 2 {
            curve.values = first.repeat(2);
            curve.times.drain(1..curve.times.len() - 1);
        }
        Some(curve)
    }
}
