//! Reaching the budget with meshoptimizer's edge collapses, by the gentlest method that gets there.

use crate::blocks::{BLOCK_TRIANGLES, Blocks};
use crate::features::VertexFeatures;
use crate::source::Source;
use glam::Vec3;
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};
use rayon::prelude::*;

/// meshoptimizer multiplies a feature's error by the area that a vertex stands for, which is about this many triangles.
const TRIANGLES_PER_VERTEX: f32 = 6.0;
/// Meshes that are drawn several times make the count uneven, so the target is corrected this often at most.
const MAX_CORRECTIONS: usize = 8;
/// Blocks leave this share of the triangles for the last pass to choose from, which runs on one core.
const LAST_PASS: f32 = 0.125;
/// The least and the most that they leave, in budgets.
const SPARE: (f32, f32) = (1.2, 3.0);
/// Blocks that keep more than this share of their triangles save little time.
const LARGEST_SHARE: f32 = 0.2;
/// No collapse within a block errs by more than this share of the model's size, over the square of the budgets that are
/// left. The last pass cannot see what the blocks erred by, so the more it has to do, the less that may be.
const BLOCK_ERROR: f32 = 0.0045;
/// A block that errs by this many times its due has more detail than the others, and is simplified again, less far.
const UNEVEN: f32 = 1.3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Method {
    /// The model is within the budget already.
    Unchanged,
    /// Every seam keeps its course.
    KeepSeams,
    /// UV charts may lose corners, or vanish.
    CrossSeams,
    /// Near vertices merge whatever joins them.
    Cluster,
}

#[derive(Clone)]
pub struct Collapsed {
    /// Over the source's vertices.
    pub triangles: Vec<[u32; 3]>,
    pub method: Method,
    /// Of the worst collapse, as a share of the model's size.
    pub error: f32,
}

/// Never empty. Over the budget only when no method can meet it.
pub fn collapse(source: &Source, features: &VertexFeatures, budget: usize) -> Collapsed {
    let positions = bytemuck::cast_slice(&source.surface.positions);
    let Ok(vertices) = VertexDataAdapter::new(positions, size_of::<Vec3>(), 0) else {
        return Collapsed { triangles: source.surface.triangles.clone(), method: Method::Unchanged, error: 0.0 };
    };
    let simplifier = Simplifier { source, features, vertices };
    let start = simplifier.thinned(budget);
    let mut best = start.clone();
    for method in [Method::KeepSeams, Method::CrossSeams, Method::Cluster] {
        let mut target = budget * start.triangles.len() / source.drawn(&start.triangles).max(1);
        for _ in 0..MAX_CORRECTIONS {
            if source.drawn(&best.triangles) <= budget {
                return best;
            }
            let result = simplifier.simplify(&start, method, target);
            let (stored, drawn) = (result.triangles.len(), source.drawn(&result.triangles));
            if stored > 0 && drawn < source.drawn(&best.triangles) {
                best = result;
            }
            if stored > target {
                break;
            }
            target = if stored == 0 { 2 * target.max(1) } else { (stored * budget / drawn).min(stored - 1) };
        }
    }
    best
}

struct Simplifier<'a> {
    source: &'a Source<'a>,
    features: &'a VertexFeatures,
    vertices: VertexDataAdapter<'a>,
}

/// How far one call of meshoptimizer may go.
struct Pass<'a> {
    target: usize,
    /// The triangles that the whole model will end with, which set what a feature's error is worth.
    budget: usize,
    locks: &'a [SimplifyVertex],
    largest_error: f32,
    options: SimplifyOptions,
}

impl Simplifier<'_> {
    /// The source, after the collapses that need no view of the whole. They are made in parallel.
    fn thinned(&self, budget: usize) -> Collapsed {
        let (source, all) = (self.source, &self.source.surface.triangles);
        let drawn = source.drawn(all) as f32;
        let left = (LAST_PASS * drawn).clamp(SPARE.0 * budget as f32, SPARE.1 * budget as f32);
        let share = left / drawn;
        if all.len() <= BLOCK_TRIANGLES || share > LARGEST_SHARE {
            return Collapsed { triangles: all.clone(), method: Method::Unchanged, error: 0.0 };
        }
        let blocks = Blocks::of(source);
        let thin = |block: &Vec<[u32; 3]>, largest_error: f32| {
            // The locked rim keeps its triangles, and must not use up the share of the rest.
            let on_rim = block.as_flattened().iter().filter(|&&it| blocks.locks[it as usize] == SimplifyVertex::Lock);
            let pass = Pass {
                target: (block.len() as f32 * share).ceil() as usize + on_rim.count() / 3,
                budget,
                locks: &blocks.locks,
                largest_error,
                options: SimplifyOptions::Sparse | SimplifyOptions::ErrorAbsolute,
            };
            self.run(block, &pass)
        };
        let slight = BLOCK_ERROR * (budget as f32 / left).powi(2) * source.size;
        let first: Vec<_> = blocks.triangles.par_iter().map(|block| thin(block, slight)).collect();
        // An error falls in step with the triangles that are kept, so this is the one that all blocks could share.
        let due = first.iter().map(|(kept, error)| source.drawn(kept) as f32 * error).sum::<f32>() / left;
        let even = |(first, block): ((Vec<_>, f32), _)| if first.1 > UNEVEN * due { thin(block, due) } else { first };
        let (thinned, errors): (Vec<_>, Vec<f32>) = first.into_par_iter().zip(&blocks.triangles).map(even).unzip();
        let error = errors.into_iter().fold(0.0, f32::max) / source.size;
        Collapsed { triangles: thinned.concat(), method: Method::KeepSeams, error }
    }

    fn simplify(&self, start: &Collapsed, method: Method, target: usize) -> Collapsed {
        let target = target.min(start.triangles.len()).max(1);
        let (triangles, error) = if method == Method::Cluster {
            let (indices, mut error) = (start.triangles.as_flattened(), 0.0);
            let kept = meshopt::simplify_sloppy(indices, &self.vertices, 3 * target, f32::MAX, Some(&mut error));
            (kept.as_chunks().0.to_vec(), error)
        } else {
            let mut options = SimplifyOptions::None;
            options.set(SimplifyOptions::Permissive, method == Method::CrossSeams);
            // Otherwise the vertices that no triangle uses would count as seams.
            let has_twins = self.source.next_twin.iter().any(|&next| next != 0);
            options.set(SimplifyOptions::Sparse, has_twins || start.method != Method::Unchanged);
            let locks = &vec![SimplifyVertex::None; self.source.points.len()];
            self.run(&start.triangles, &Pass { target, budget: target, locks, largest_error: f32::MAX, options })
        };
        Collapsed { triangles, method, error: error.max(start.error) }
    }

    fn run(&self, triangles: &[[u32; 3]], pass: &Pass) -> (Vec<[u32; 3]>, f32) {
        let (area_per_vertex, mut error) = (TRIANGLES_PER_VERTEX * self.source.area / pass.budget as f32, 0.0);
        let kept = meshopt::simplify_with_attributes_and_locks(
            triangles.as_flattened(),
            &self.vertices,
            &self.features.values,
            &vec![area_per_vertex.sqrt().recip().min(f32::MAX); self.features.width],
            self.features.width * size_of::<f32>(),
            pass.locks,
            3 * pass.target,
            pass.largest_error,
            pass.options,
            Some(&mut error),
        );
        (kept.as_chunks().0.to_vec(), error)
    }
}
