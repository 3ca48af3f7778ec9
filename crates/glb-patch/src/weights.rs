//! Skin weights that every engine reads alike.

use glam::Vec3;
use glbcore::character::Piece;
use glbcore::document::{Component, Influences, MeshData};
use glbcore::geometry::{Surface, SurfaceTree};

/// The Khronos validator's limit on the error of a sum, for each influence.
const SUM_TOLERANCE: f32 = 2e-7;

/// Returns how many vertices had invalid weights, and how many had more influences than `limit`.
pub fn mend(piece: &mut Piece, limit: Option<usize>) -> (usize, usize) {
    let Some(mut influences) = piece.data.influences() else { return (0, 0) };
    let (invalid, limit) = (count_invalid(&piece.data), limit.unwrap_or(usize::MAX));
    let crowded = influences.iter().filter(|vertex| vertex.len() > limit).count();
    let spare_set = piece.data.attributes.contains_key(&format!("JOINTS_{}", limit.div_ceil(4)));
    if invalid + crowded > 0 || spare_set {
        influences.iter_mut().for_each(|vertex| vertex.retain(|pair| pair.1.is_finite()));
        adopt_nearest(piece.data.positions(), &mut influences);
        piece.data.set_influences(&influences, limit);
        piece.changed = true;
    }
    (invalid, crowded)
}

fn count_invalid(data: &MeshData) -> usize {
    let set = |n: usize| data.attributes.get(&format!("JOINTS_{n}")).zip(data.attributes.get(&format!("WEIGHTS_{n}")));
    let sets: Vec<_> = (0..).map_while(set).collect();
    // Stored as integers, a sum is either exact or out by a whole step.
    let whole = sets.iter().all(|(_, weights)| weights.component != Component::F32);
    let mut used = Vec::new();
    let is_invalid = |&vertex: &u32| {
        let (mut sum, mut sound) = (0.0, true);
        used.clear();
        for (&joint, &weight) in
            sets.iter().flat_map(|(joints, weights)| joints.at(vertex).iter().zip(weights.at(vertex)))
        {
            if weight != 0.0 {
                sound &= weight > 0.0 && !used.contains(&joint);
                sum += weight;
                used.push(joint);
            } else {
                sound &= joint == 0.0;
            }
        }
        let tolerance = if whole { 0.5 / f32::from(u16::MAX) } else { SUM_TOLERANCE * used.len() as f32 };
        !(sound && (sum - 1.0).abs() <= tolerance)
    };
    (0..data.vertex_count() as u32).filter(is_invalid).count()
}

/// A vertex without weights stays behind when the body moves, so it takes those of the nearest that has some.
fn adopt_nearest(positions: &[Vec3], influences: &mut [Influences]) {
    let (bare, weighted): (Vec<u32>, Vec<u32>) =
        (0..positions.len() as u32).partition(|&vertex| influences[vertex as usize].is_empty());
    if bare.is_empty() || weighted.is_empty() {
        return;
    }
    let dots = Surface { positions: positions.to_vec(), triangles: weighted.iter().map(|&it| [it; 3]).collect() };
    let tree = SurfaceTree::new(&dots);
    for vertex in bare {
        if let Some(hit) = tree.closest(positions[vertex as usize], f32::MAX) {
            influences[vertex as usize] = influences[weighted[hit.triangle] as usize].clone();
        }
    }
}
