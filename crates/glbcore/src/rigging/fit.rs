//! What fitting a skeleton to a shape takes and gives, for every kind of body.

use crate::character::{Role, Skeleton};
use glam::Vec3;
use std::collections::BTreeMap;

/// What the user has settled already. Points are in the surface's space.
#[derive(Debug, Clone, Default)]
pub struct Hints {
    /// The turn about +Y, in degrees, that makes the figure face +Z.
    pub yaw: Option<f32>,
    /// Joints that stay where they are put; the others are fitted around them.
    pub pins: BTreeMap<Role, Vec3>,
}

#[derive(Debug, Clone)]
pub struct Fit {
    /// In the surface's space, under a root on the floor.
    pub skeleton: Skeleton,
    /// The turn about +Y, in degrees, that makes the figure face +Z.
    pub yaw: f32,
    /// From 0 to 1, for `facing` and for each limb, such as `leftArm`.
    pub confidence: BTreeMap<String, f32>,
}
