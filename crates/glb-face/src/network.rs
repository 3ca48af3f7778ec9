//! Runs the embedded network on a close-up. `xtask/trainer/face_network.py` defines it.

use crate::close_up::CloseUp;
use crate::landmark::Landmark;
use glam::Vec2;
use glbcore::inference::{Features, Layers, Weights};

/// Pixels along each side of the network's input, and cells along each side of a heat map.
pub const SIDE: usize = 64;
const MAP_SIDE: usize = 32;
/// In cells: the likeliest place is averaged with what lies this near. Farther off is another feature.
const PEAK: f32 = 3.5;

static WEIGHTS: &Weights<[u8]> = &Weights(*include_bytes!("network.weights"));

pub struct Answer {
    /// The logit of there being a face.
    pub presence: f32,
    /// In the close-up's window, in the order of `Landmark::ALL`.
    pub places: [Vec2; Landmark::ALL.len()],
}

/// Of a close-up of twice `SIDE`.
pub fn look(close_up: &CloseUp) -> Answer {
    let values = close_up.channels().as_flattened().iter().flat_map(|it| it.to_array()).collect();
    let (presence, heat) = run(&Features { width: 6, values });
    let of_landmark = |landmark: usize| std::array::from_fn(|cell| heat.cell(cell)[landmark]);
    Answer { presence, places: std::array::from_fn(|landmark| peak(&of_landmark(landmark))) }
}

fn run(pixels: &Features) -> (f32, Features) {
    let mut layers = Layers::of(WEIGHTS);
    let half = layers.stage(pixels, 1);
    let quarter = layers.stage(&half, 1);
    let eighth = layers.stage(&quarter, 1);
    let bottom = layers.stage(&eighth, 1);
    let summary = layers.convolution(&bottom).mean();
    let features = [eighth, quarter, half].iter().fold(bottom.plus(&summary), |features, skip| {
        let joined = layers.convolution(&features).doubled().plus(skip);
        layers.residual(joined)
    });
    (layers.linear(&summary).values[0], layers.linear(&features))
}

fn peak(logits: &[f32; MAP_SIDE * MAP_SIDE]) -> Vec2 {
    let cells = || (0..).map(|it| Vec2::new((it % MAP_SIDE) as f32, (it / MAP_SIDE) as f32)).zip(logits);
    let (best, most) =
        cells().fold((Vec2::ZERO, f32::MIN), |best, it| if *it.1 > best.1 { (it.0, *it.1) } else { best });
    let near = cells().filter(|it| it.0.distance(best) < PEAK);
    let sum: glam::Vec3 = near.map(|(cell, logit)| cell.extend(1.0) * (logit - most).exp()).sum();
    ((sum.truncate() / sum.z + 0.5) * (2.0 / MAP_SIDE as f32) - 1.0) * Vec2::new(1.0, -1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glbcore::inference::{largest_deviation, waves};

    #[test]
    fn the_network_computes_what_it_did_in_training() {
        let (presence, heat) = run(&waves(SIDE * SIDE, 6));
        let recorded: Vec<Vec<f32>> = serde_json::from_str(include_str!("network.json")).unwrap();
        assert!(largest_deviation(&[&[presence], &heat.values], &recorded) < 2e-3);
        assert_eq!((heat.side(), heat.width), (MAP_SIDE, Landmark::ALL.len()));
    }
}
