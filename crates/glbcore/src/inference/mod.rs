//! Runs the small networks that are built into the tools. A network is a function that calls `Layers` in the order in
//! which its definition in `xtask/trainer` runs them.

mod features;
mod layer;

pub use features::Features;

use glam::Vec4;
use layer::{Lanes, Layer};

/// As in PyTorch's `LayerNorm`.
const VARIANCE_FLOOR: f32 = 1e-5;

/// The bytes of a file of weights, placed so that they can be read as vectors.
#[repr(C, align(64))]
pub struct Weights<Bytes: ?Sized>(pub Bytes);

/// The layers that have not run yet. Each method runs the next.
#[derive(Clone, Copy)]
pub struct Layers(&'static [Lanes]);

impl Layers {
    pub fn of(weights: &'static Weights<[u8]>) -> Self {
        Self(bytemuck::cast_slice(&weights.0))
    }

    fn next(&mut self) -> Layer {
        Layer::split_off(&mut self.0)
    }

    /// Learned numbers that no input changes.
    pub fn table(&mut self) -> Features {
        let layer = self.next();
        Features { width: layer.outputs, values: (1..=layer.inputs).flat_map(|row| layer.row(row)).collect() }
    }

    pub fn linear(&mut self, input: &Features) -> Features {
        self.joined(input.count(), 1, f32::MIN, |cell, _| input.cell(cell))
    }

    /// A linear layer and a ReLU.
    pub fn hidden(&mut self, input: &Features) -> Features {
        self.joined(input.count(), 1, 0.0, |cell, _| input.cell(cell))
    }

    /// A linear layer whose inputs for each cell lie in several places, and whose outputs are at least `floor`.
    pub fn joined<'a>(
        &mut self,
        cells: usize,
        places: usize,
        floor: f32,
        inputs: impl Fn(usize, usize) -> &'a [f32],
    ) -> Features {
        let layer = self.next();
        Features { width: layer.outputs, values: layer.apply(cells, places, floor, inputs) }
    }

    /// With zeros round the picture, and a ReLU.
    pub fn convolution(&mut self, input: &Features) -> Features {
        let (layer @ Layer { size, stride, .. }, side, zeros) = (self.next(), input.side(), vec![0.0; input.width]);
        let square = |side: usize| (0..side).flat_map(move |y| (0..side).map(move |x| (x, y)));
        let corners = Vec::from_iter(square(side / stride).map(|(x, y)| (x * stride, y * stride)));
        let (taps, padding) = (Vec::from_iter(square(size)), (size - 1) / 2);
        let values = layer.apply(corners.len(), taps.len(), 0.0, |cell, tap| {
            let (corner, tap) = (corners[cell], taps[tap]);
            let (x, y) = ((corner.0 + tap.0).wrapping_sub(padding), (corner.1 + tap.1).wrapping_sub(padding));
            if x < side && y < side { input.cell(y * side + x) } else { &zeros }
        });
        Features { width: layer.outputs, values }
    }

    pub fn residual(&mut self, input: Features) -> Features {
        self.convolution(&input).plus(&input)
    }

    /// A convolution, and some residual blocks after it.
    pub fn stage(&mut self, input: &Features, residuals: usize) -> Features {
        let first = self.convolution(input);
        (0..residuals).fold(first, |features, _| self.residual(features))
    }

    pub fn layer_norm(&mut self, input: &Features) -> Features {
        let (layer, mut output, width) = (self.next(), input.clone(), input.width as f32);
        let (biases, gains, ones) = (layer.row(0), layer.row(1), vec![1.0; input.width]);
        for cell in output.values.chunks_mut(input.width) {
            let mean = dot(cell, &ones) / width;
            cell.iter_mut().for_each(|value| *value -= mean);
            let scale = (dot(cell, cell) / width + VARIANCE_FLOOR).sqrt().recip();
            cell.iter_mut().zip(&gains).zip(&biases).for_each(|((it, gain), bias)| *it = *it * scale * gain + bias);
        }
        output
    }

    /// A transformer block. Each head has a multiple of four channels.
    pub fn attention(&mut self, tokens: Features, heads: usize) -> Features {
        let (normalised, width) = (self.layer_norm(&tokens), tokens.width / heads);
        let projected = self.linear(&normalised);
        let of_all = |part: usize| projected.values.chunks(projected.width).map(move |it| &it[part * width..][..width]);
        let mut attended = Features { width: tokens.width, values: vec![0.0; tokens.values.len()] };
        let (mut odds, scale) = (Vec::new(), (width as f32).sqrt().recip());
        for (index, sums) in attended.values.chunks_mut(width).enumerate() {
            let head = index % heads;
            let query = &projected.cell(index / heads)[head * width..][..width];
            odds.clear();
            odds.extend(of_all(heads + head).map(|key| dot(query, key) * scale));
            softmax(&mut odds);
            for (values, share) in of_all(2 * heads + head).zip(&odds) {
                sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += share * value);
            }
        }
        let tokens = self.linear(&attended).plus(&tokens);
        let normalised = self.layer_norm(&tokens);
        let hidden = self.hidden(&normalised);
        self.linear(&hidden).plus(&tokens)
    }
}

#[inline]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let products = a.as_chunks().0.iter().zip(b.as_chunks().0).map(|(&a, &b)| Vec4::from(a) * Vec4::from(b));
    products.sum::<Vec4>().element_sum()
}

/// From logits to probabilities.
pub fn softmax(logits: &mut [f32]) {
    let most = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = (*logit - most).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|odd| *odd /= total);
}

/// The made-up input of `xtask/trainer/export.py`.
pub fn waves(cells: usize, width: usize) -> Features {
    Features { width, values: (0..cells * width).map(|it| (0.37 * it as f64).sin() as f32).collect() }
}

/// The largest difference between a network's outputs for `waves` and those that the export recorded of PyTorch.
pub fn largest_deviation(outputs: &[&[f32]], recorded: &[Vec<f32>]) -> f32 {
    const CHECKED: usize = 40;
    let pairs =
        outputs.iter().zip(recorded).flat_map(|(all, some)| all.iter().step_by(all.len() / CHECKED + 1).zip(some));
    pairs.map(|(ours, theirs)| (ours - theirs).abs()).max_by(f32::total_cmp).unwrap_or(f32::INFINITY)
}
