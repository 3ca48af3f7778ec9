//! Gathering near positions into points, with a hash grid.

use glam::Vec3;
use rustc_hash::FxHashMap;

/// As a share of the longest side, and so 0.0001 on a figure two units tall: above an exporter's rounding, and far
/// below any modelled detail.
pub const WELD_DISTANCE: f32 = 0.00005;
/// Cells this many distances wide mean that most positions need to look in only one or two of them.
const CELL_DISTANCES: f64 = 8.0;

const NONE: u32 = u32::MAX;

/// For each position, the first leader within `distance`; a position that has none becomes a leader.
///
/// So nothing moves further than `distance`, a dense row never chains into one point, and a second run changes nothing.
pub fn leaders(positions: &[Vec3], distance: f32) -> Vec<u32> {
    // Below the precision of the coordinates, smaller cells would only overflow their numbers.
    let finest = positions.iter().fold(f32::MIN_POSITIVE, |most, it| most.max(it.abs().max_element())) * f32::EPSILON;
    let (reach, per_cell) = (f64::from(distance), 1.0 / (f64::from(distance.max(finest)) * CELL_DISTANCES));
    // The half puts round coordinates, such as a flat sheet at zero, in the middle of a cell. The rest makes every
    // number positive, so that the cast rounds down.
    const ORIGIN: f64 = (1 << 24) as f64 + 0.5;
    let cell_at = |position: Vec3, shift: f64| ((position.as_dvec3() + shift) * per_cell + ORIGIN).as_ivec3();
    let mut latest = FxHashMap::with_capacity_and_hasher(positions.len(), Default::default());
    let mut earlier = vec![NONE; positions.len()];
    let leader_of = |(&position, vertex): (&Vec3, u32)| {
        let (low, high, mut found) = (cell_at(position, -reach), cell_at(position, reach), vertex);
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    let mut leader = latest.get(&[x, y, z]).copied().unwrap_or(NONE);
                    while leader != NONE {
                        if (positions[leader as usize] - position).as_dvec3().length_squared() <= reach * reach {
                            found = found.min(leader);
                        }
                        leader = earlier[leader as usize];
                    }
                }
            }
        }
        if found == vertex {
            earlier[vertex as usize] = latest.insert(cell_at(position, 0.0).to_array(), vertex).unwrap_or(NONE);
        }
        found
    };
    positions.iter().zip(0..).map(leader_of).collect()
}
