//! Shapes in time, from which every clip is drawn.

use glam::{EulerRot, Quat, Vec3};
use std::f32::consts::{PI, TAU};

/// A smooth curve through `(time, value)` keys in rising order, which never overshoots a key and holds beyond its
/// ends (Fritsch and Butland 1984).
pub fn curve(time: f32, keys: &[(f32, f32)]) -> f32 {
    let next = keys.partition_point(|key| key.0 <= time);
    if next == 0 || next == keys.len() {
        return keys[next.saturating_sub(1)].1;
    }
    let chord = |key: usize| (keys[key + 1].1 - keys[key].1) / (keys[key + 1].0 - keys[key].0);
    let slope = |key: usize| {
        if key == 0 || key + 1 == keys.len() {
            return 0.0;
        }
        let (before, after) = (chord(key - 1), chord(key));
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    };
    let ((start, from), (end, to)) = (keys[next - 1], keys[next]);
    let t = (time - start) / (end - start);
    from + (to - from) * smooth(t) + (end - start) * t * (1.0 - t) * ((1.0 - t) * slope(next - 1) - t * slope(next))
}

/// Eases from 0 to 1 as `t` does, and holds outside.
pub fn smooth(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Eases from 0 at `start` to 1 at `end`.
pub fn ramp(time: f32, start: f32, end: f32) -> f32 {
    smooth((time - start) / (end - start))
}

/// The height of a thrown thing that leaves at `start` and lands at `end`, with its top at 1.
pub fn flight(time: f32, start: f32, end: f32) -> f32 {
    let t = ((time - start) / (end - start)).clamp(0.0, 1.0);
    4.0 * t * (1.0 - t)
}

/// Rises from 0 to 1 at `peak`, and is back at 0 when `t` is 1.
pub fn arch(t: f32, peak: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    (PI * t * (1.0 - peak) / (t * (1.0 - peak) + (1.0 - t) * peak)).sin().max(0.0)
}

/// The sine of a phase counted in cycles.
pub fn sin(phase: f32) -> f32 {
    (TAU * phase).sin()
}

pub fn cos(phase: f32) -> f32 {
    (TAU * phase).cos()
}

pub fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// Degrees of pitch (forwards and down), yaw (to the left) and roll (to the right), for a figure that faces +Z.
pub fn angles(degrees: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, degrees.y.to_radians(), degrees.x.to_radians(), degrees.z.to_radians())
}

pub fn pitch(degrees: f32) -> Quat {
    Quat::from_rotation_x(degrees.to_radians())
}

pub fn yaw(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

pub fn roll(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

/// Degrees to the left of +Z.
pub fn heading(direction: Vec3) -> f32 {
    direction.x.atan2(direction.z).to_degrees()
}

pub fn level(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_meets_its_keys_and_stays_between_them() {
        let keys = [(0.0, 0.0), (0.1, 5.0), (0.9, 5.5), (1.0, -2.0)];
        assert!(keys.iter().all(|&(time, value)| (curve(time, &keys) - value).abs() < 1e-5));
        assert!((-10..110).all(|step| (-2.0..=5.5).contains(&curve(step as f32 / 100.0, &keys))));
    }
}
