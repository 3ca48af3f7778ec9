//! Reaching the budget with meshoptimizer's edge collapses, by the gentlest method that gets there.

use crate::features::Features;
use crate::source::Source;
use glam::Vec3;
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};

/// meshoptimizer multiplies a feature's error by the area that a vertex stands for, which is about this many triangles.
const TRIANGLES_PER_VERTEX: f32 = 6.0;
/// Meshes that are drawn several times make the count uneven, so the target is corrected this often at most.
const MAX_CORRECTIONS: usize = 8;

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

pub struct Collapsed {
    /// Over the source's vertices.
    pub triangles: Vec<[u32; 3]>,
    pub method: Method,
    /// Of the worst collapse, as a share of the model's size.
    pub error: f32,
}

/// Never empty. Over the budget only when no method can meet it.
pub fn collapse(source: &Source, triangles: &[[u32; 3]], features: &Features, budget: usize) -> Collapsed {
    let mut best = Collapsed { triangles: triangles.to_vec(), method: Method::Unchanged, error: 0.0 };
    for method in [Method::KeepSeams, Method::CrossSeams, Method::Cluster] {
        let mut target = budget * triangles.len() / source.drawn(triangles).max(1);
        for _ in 0..MAX_CORRECTIONS {
            if source.drawn(&best.triangles) <= budget {
                return best;
            }
            let (result, error) = simplify(source, triangles, features, method, target);
            let (stored, drawn) = (result.len(), source.drawn(&result));
            if stored > 0 && drawn < source.drawn(&best.triangles) {
                best = Collapsed { triangles: result, method, error };
            }
            if stored > target {
                break;
            }
            target = if stored == 0 { 2 * target.max(1) } else { (stored * budget / drawn).min(stored - 1) };
        }
    }
    best
}

fn simplify(
    source: &Source,
    all: &[[u32; 3]],
    features: &Features,
    method: Method,
    target: usize,
) -> (Vec<[u32; 3]>, f32) {
    let (indices, positions) = (all.as_flattened(), bytemuck::cast_slice(&source.surface.positions));
    let Ok(vertices) = VertexDataAdapter::new(positions, size_of::<Vec3>(), 0) else { return (Vec::new(), 0.0) };
    let (target, mut error) = (target.clamp(1, all.len()), 0.0);
    let kept = if method == Method::Cluster {
        meshopt::simplify_sloppy(indices, &vertices, 3 * target, f32::MAX, Some(&mut error))
    } else {
        let area_per_vertex = TRIANGLES_PER_VERTEX * source.surface.area() / target as f32;
        let options = if method == Method::CrossSeams { SimplifyOptions::Permissive } else { SimplifyOptions::None };
        meshopt::simplify_with_attributes_and_locks(
            indices,
            &vertices,
            &features.values,
            &vec![area_per_vertex.sqrt().recip().min(f32::MAX); features.width],
            features.width * size_of::<f32>(),
            &vec![SimplifyVertex::None; source.points.len()],
            3 * target,
            f32::MAX,
            options,
            Some(&mut error),
        )
    };
    (kept.as_chunks().0.to_vec(), error)
}
