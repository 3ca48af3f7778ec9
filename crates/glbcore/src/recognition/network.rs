//! Runs the embedded network on views. `xtask/trainer/network.py` defines it.

use super::view::{MAP_SIDE, Pixel, Probe, View};
use super::{JOINTS, Kind};
use crate::character::BodyPart;
use crate::inference::{Features, Layers, Weights, softmax};
use bytemuck::cast_slice;
use glam::{Affine3A, Vec3};
use rayon::prelude::*;

static WEIGHTS: &Weights<[u8]> = &Weights(*include_bytes!("network.weights"));
const HEADS: usize = 4;
const DIRECTION_GAIN: f32 = 6.0;
/// Probes that go through the last layers together. Their features then stay in the processor's cache.
const BATCH: usize = 96;

/// What the network makes of one view.
pub struct Answer {
    pub camera: Affine3A,
    pub kinds: [f32; Kind::ALL.len()],
    /// In the surface's space. The longer a direction, the surer it is, so those of several views add up.
    pub up: Vec3,
    pub forward: Vec3,
    /// Logits for each cell of the view and each joint.
    pub heat: Vec<[f32; JOINTS.len()]>,
    /// Logits for each probe.
    pub parts: Vec<[f32; BodyPart::ALL.len()]>,
}

/// Points of the surface, and the way from its space to the figure's.
pub type Detail<'a> = (&'a [Vec3], Affine3A);

/// Without `detail` the answers have neither joints nor parts, and take half the time.
pub fn look<T: Sync>(turns: &[T], render: impl Fn(&T) -> View + Sync, detail: Option<Detail>) -> Vec<Answer> {
    turns.par_iter().map(|turn| answer(&render(turn), detail)).collect()
}

fn answer(view: &View, detail: Option<Detail>) -> Answer {
    let values = view.pixels.as_flattened().iter().map(|&byte| f32::from(byte)).collect();
    let encoded = encode(Features { width: size_of::<Pixel>(), values });
    let (heat, parts) = detail.map_or_else(Default::default, |(points, to_figure)| {
        let probes: Vec<Probe> = points.iter().map(|&point| view.probe(point, to_figure)).collect();
        encoded.decode(&Features { width: 6, values: cast_slice(&view.places(to_figure)).to_vec() }, &probes)
    });
    let [up, forward] = [0, 3]
        .map(|first| Vec3::from_slice(&encoded.axes[first..]))
        .map(|axis| view.camera.inverse().transform_vector3(axis).normalize_or_zero() * axis.length());
    let (heat, parts) = (heat.as_chunks().0.to_vec(), parts.as_chunks().0.to_vec());
    Answer { camera: view.camera, kinds: std::array::from_fn(|kind| encoded.kinds[kind]), up, forward, heat, parts }
}

struct Encoded {
    kinds: Vec<f32>,
    axes: Vec<f32>,
    /// At a half, a quarter, an eighth and a sixteenth of the view's side.
    levels: [Features; 4],
    decoder: Layers,
}

fn encode(pixels: Features) -> Encoded {
    let mut layers = Layers::of(WEIGHTS);
    let positions = layers.table();
    let half = layers.convolution(&pixels.times(1.0 / 64.0));
    let quarter = layers.stage(&half, 1);
    let eighth = layers.stage(&quarter, 2);
    let tokens = layers.convolution(&eighth).plus(&positions);
    let tokens = (0..2).fold(tokens, |tokens, _| layers.attention(tokens, HEADS));
    let bottom = layers.layer_norm(&tokens);
    let summary = layers.hidden(&bottom).mean();
    let (kinds, axes) = (layers.linear(&summary).values, layers.linear(&summary).times(DIRECTION_GAIN).values);
    Encoded { kinds, axes, levels: [half, quarter, eighth, bottom], decoder: layers }
}

impl Encoded {
    /// The heat of each cell, and the parts at each probe.
    fn decode(&self, places: &Features, probes: &[Probe]) -> (Vec<f32>, Vec<f32>) {
        let ([half, quarter, eighth, bottom], mut layers) = (&self.levels, self.decoder);
        let told = [4, 2, 1].map(|step| {
            let lines = || (step / 2..MAP_SIDE).step_by(step);
            let cells = lines().flat_map(|y| lines().map(move |x| places.cell(y * MAP_SIDE + x)));
            layers.linear(&Features::from_cells(places.width, cells).times(2.0))
        });
        let mut features = layers.attention(bottom.clone().plus(&told[0]), HEADS);
        for (skip, place, residuals) in [(eighth, &told[1], 1), (quarter, &told[2], 2)] {
            let joined = layers.convolution(&features).doubled().plus(skip).plus(place);
            features = (0..residuals).fold(joined, |features, _| layers.residual(features));
        }
        let heat = layers.linear(&features).values;
        let parts = probes.chunks(BATCH).map(|probes| {
            let (mut layers, levels) = (layers, [half, &features].map(|level| (level, level.side())));
            let sampled = layers.joined(probes.len(), 2, f32::MIN, |probe, level| {
                let (level, side) = levels[level];
                let [x, y] = [0, 1].map(|axis| ((probes[probe][axis] + 1.0) * (side as f32 / 2.0)) as usize);
                level.cell(y.min(side - 1) * side + x.min(side - 1))
            });
            let placed = layers.linear(&Features { width: probes[0].len(), values: probes.concat() }.times(2.0));
            let hidden = layers.hidden(&sampled.plus(&placed).rectified());
            layers.linear(&hidden).values
        });
        (heat, Vec::from_iter(parts).concat())
    }
}

/// The probabilities that several views give together: the softmax of their mean logits.
pub fn pooled<const N: usize>(views: impl ExactSizeIterator<Item = [f32; N]>) -> [f32; N] {
    let share = (views.len() as f32).recip();
    let mut mean = views.fold([0.0; N], |sum, view| std::array::from_fn(|class| sum[class] + share * view[class]));
    softmax(&mut mean);
    mean
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::inference::{largest_deviation, waves};
    use crate::recognition::view::SIDE;

    #[test]
    fn the_network_computes_what_it_did_in_training() {
        let encoded = encode(waves(SIDE * SIDE, 16).times(127.0));
        let (heat, parts) = encoded.decode(&waves(MAP_SIDE * MAP_SIDE, 6), waves(100, 8).values.as_chunks().0);
        let recorded: Vec<Vec<f32>> = serde_json::from_str(include_str!("network.json")).unwrap();
        assert!(largest_deviation(&[&encoded.kinds, &encoded.axes, &heat, &parts], &recorded) < 2e-3);
        assert_eq!(encoded.kinds.len(), Kind::ALL.len());
        assert_eq!((heat.len(), parts.len()), (MAP_SIDE * MAP_SIDE * JOINTS.len(), 100 * BodyPart::ALL.len()));
    }
}
