//! One layer's weights, as `xtask/trainer/export.py` writes them, and the matrix product that all layers come down to.
//!
//! A layer is little-endian floats in groups of 16. The first group holds its inputs, outputs, kernel size and stride.
//! Then comes a panel for each 16 outputs: their biases, and their weights for each input. Panels are used where they
//! lie in the binary, so there is nothing to load.

use pulp::{Simd, WithSimd};

const LANES: usize = 16;
/// With 16 outputs, the sums of this many cells fill twelve of the sixteen registers of AVX2.
const CELLS: usize = 6;

pub(super) type Lanes = [f32; LANES];

#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub inputs: usize,
    pub outputs: usize,
    pub size: usize,
    pub stride: usize,
    panels: &'static [Lanes],
}

impl Layer {
    /// Takes the first layer off the weights.
    pub fn split_off(weights: &mut &'static [Lanes]) -> Self {
        let [inputs, outputs, size, stride] = [0, 1, 2, 3].map(|place| weights[0][place] as usize);
        let (panels, rest) = weights[1..].split_at(outputs.div_ceil(LANES) * (inputs + 1));
        *weights = rest;
        Self { inputs, outputs, size, stride, panels }
    }

    /// Row 0 is the biases, and the others are each input's weights.
    pub fn row(&self, row: usize) -> Vec<f32> {
        self.panels.chunks(self.inputs + 1).flat_map(|panel| panel[row]).take(self.outputs).collect()
    }

    /// The outputs of each cell, and none under `floor`. A cell's inputs come in `runs` slices, which `run` gives for a
    /// cell and a run's number. So a convolution copies no input (Dukhan 2019).
    pub fn apply<'a>(
        &self,
        cells: usize,
        runs: usize,
        floor: f32,
        run: impl Fn(usize, usize) -> &'a [f32],
    ) -> Vec<f32> {
        let (mut outputs, mut inputs, arch) = (vec![0.0; cells * self.outputs], Vec::new(), pulp::Arch::new());
        for (tile, outputs) in outputs.chunks_mut(CELLS * self.outputs).enumerate() {
            let cell = |place: usize| (tile * CELLS + place).min(cells - 1);
            inputs.clear();
            inputs.extend((0..runs).map(|number| std::array::from_fn(|place| run(cell(place), number))));
            arch.dispatch(Tile { layer: self, inputs: &inputs, floor, outputs });
        }
        outputs
    }
}

struct Tile<'a> {
    layer: &'a Layer,
    /// By run and cell.
    inputs: &'a [[&'a [f32]; CELLS]],
    floor: f32,
    outputs: &'a mut [f32],
}

impl WithSimd for Tile<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for (number, panel) in self.layer.panels.chunks_exact(self.layer.inputs + 1).enumerate() {
            let mut sums = sums(simd, self.inputs, panel);
            for sum in S::as_mut_simd_f32s(sums.as_flattened_mut()).0 {
                *sum = simd.max_f32s(*sum, simd.splat_f32s(self.floor));
            }
            for (outputs, sums) in self.outputs.chunks_mut(self.layer.outputs).zip(&sums) {
                let rest = &mut outputs[number * LANES..];
                match rest.first_chunk_mut() {
                    Some(whole) => *whole = *sums,
                    None => rest.copy_from_slice(&sums[..rest.len()]),
                }
            }
        }
    }
}

/// Each sum runs through its inputs in order, so the width of the processor's vectors changes no bit.
#[inline(always)]
fn sums<S: Simd>(simd: S, inputs: &[[&[f32]; CELLS]], panel: &[Lanes]) -> [Lanes; CELLS] {
    let (mut sums, mut panel) = ([panel[0]; CELLS], &panel[1..]);
    for [a, b, c, d, e, f] in inputs {
        let (weights, rest) = panel.split_at(a.len());
        let cells = [a, &b[..a.len()], &c[..a.len()], &d[..a.len()], &e[..a.len()], &f[..a.len()]];
        for (input, weights) in weights.iter().enumerate() {
            for cell in 0..CELLS {
                let (value, sums) = (simd.splat_f32s(cells[cell][input]), S::as_mut_simd_f32s(&mut sums[cell]).0);
                for (sum, &weight) in sums.iter_mut().zip(S::as_simd_f32s(weights).0) {
                    *sum = simd.mul_add_e_f32s(value, weight, *sum);
                }
            }
        }
        panel = rest;
    }
    sums
}
