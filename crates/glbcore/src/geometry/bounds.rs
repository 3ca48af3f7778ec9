//! Axis-aligned boxes.

use glam::{Vec3, Vec3A};

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let widened = |(min, max): (Vec3A, Vec3A), point: Vec3A| (min.min(point), max.max(point));
        let (min, max) = points.into_iter().map(Vec3A::from).fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), widened);
        Self { min: min.into(), max: max.into() }
    }

    #[inline]
    pub fn with(self, point: Vec3) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    /// Zero for an empty box.
    pub fn size(&self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    pub fn longest_side(&self) -> f32 {
        self.size().max_element()
    }

    pub fn center(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }
}
