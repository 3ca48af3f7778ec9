//! Blend shapes as morph targets. A channel with in-between shapes becomes one target for each.

use super::vector;
use crate::document::Attribute;
use glam::Vec3;
use std::collections::BTreeMap;

pub(super) struct Shape<'a> {
    pub name: &'a str,
    /// At rest.
    pub weight: f32,
    offsets: &'a ufbx::BlendShape,
}

/// A node of the document whose mesh has targets, and the channels behind them.
pub(super) struct Morphing<'a> {
    pub node: usize,
    pub channels: Vec<&'a ufbx::BlendChannel>,
}

impl<'a> Morphing<'a> {
    pub fn new(node: usize, mesh: &'a ufbx::Mesh) -> Option<Self> {
        Some(Self { node, channels: channels(mesh).collect() }).filter(|it| !it.channels.is_empty())
    }
}

fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.into_iter().flat_map(|it| &it.channels).filter(|channel| !channel.keyframes.is_empty())
}

pub(super) fn shapes(mesh: &ufbx::Mesh) -> Vec<Shape<'_>> {
    let mut shapes = Vec::new();
    for channel in channels(mesh) {
        for (key, weight) in channel.keyframes.iter().zip(shape_weights(channel, channel.weight)) {
            let name: &str = if channel.keyframes.len() > 1 { &key.shape.element.name } else { &channel.element.name };
            // Maya puts the deformer's name before the channel's.
            let name = name
                .strip_suffix(&*key.shape.element.name)
                .filter(|it| it.ends_with('.'))
                .map_or(name, |it| &name[it.len()..]);
            shapes.push(Shape { name, weight, offsets: &key.shape });
        }
    }
    shapes
}

/// The weight of each of a channel's shapes when the channel is at `weight`. Each fades into its neighbours.
pub(super) fn shape_weights(channel: &ufbx::BlendChannel, weight: f64) -> Vec<f32> {
    let shapes = channel.keyframes.iter().enumerate().map(|(index, key)| (key.target_weight, Some(index)));
    let mut stops: Vec<(f64, Option<usize>)> = [(0.0, None)].into_iter().chain(shapes).collect();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    let next = stops.partition_point(|stop| stop.0 < weight).clamp(1, stops.len() - 1);
    let (from, to) = (stops[next - 1], stops[next]);
    let share = Some(((weight - from.0) / (to.0 - from.0)) as f32).filter(|it| it.is_finite()).unwrap_or(0.0);
    let mut weights = vec![0.0; channel.keyframes.len()];
    from.1.into_iter().for_each(|shape| weights[shape] = 1.0 - share);
    to.1.into_iter().for_each(|shape| weights[shape] = share);
    weights
}

/// The targets of a primitive whose vertices come from these of the mesh.
pub(super) fn targets(shapes: &[Shape], vertices: &[usize], has_normals: bool) -> Vec<BTreeMap<String, Attribute>> {
    let turns = |shape: &Shape| shape.offsets.normal_offsets.iter().any(|&offset| vector(offset) != Vec3::ZERO);
    let with_normals = has_normals && shapes.iter().any(turns);
    let target = |shape: &Shape| {
        let slots = vertices.iter().map(|&vertex| ufbx::get_blend_shape_offset_index(shape.offsets, vertex) as usize);
        let slots: Vec<usize> = slots.collect();
        let column = |offsets: &[ufbx::Vec3]| {
            let strength = |slot: usize| shape.offsets.offset_weights.get(slot).map_or(1.0, |&it| it as f32);
            let offset = |&slot: &usize| offsets.get(slot).map_or(Vec3::ZERO, |&it| vector(it) * strength(slot));
            Attribute::new(&Vec::from_iter(slots.iter().map(offset)))
        };
        let normals = with_normals.then(|| ("NORMAL".to_owned(), column(&shape.offsets.normal_offsets)));
        [("POSITION".to_owned(), column(&shape.offsets.position_offsets))].into_iter().chain(normals).collect()
    };
    shapes.iter().map(target).collect()
}
