//! What fitting a skeleton to a shape takes and gives, for every kind of body.

use super::creature::Study;
use crate::character::{Body, Role, Skeleton};
use crate::geometry::Surface;
use crate::{Error, Result};
use glam::{Mat4, Vec3};
use std::collections::BTreeMap;

/// Steps along the longest side, far finer than any voxel.
const LATTICE: f32 = 4096.0;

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

impl Fit {
    /// The turn from +Z to the way the figure faces.
    pub fn facing(&self) -> glam::Quat {
        glam::Quat::from_rotation_y(-self.yaw.to_radians())
    }
}

/// Fits the skeleton of a kind of body, or of the kind that the shape suggests. The surface has some area.
pub fn fit(surface: &Surface, body: Option<Body>, hints: &Hints) -> Result<Fit> {
    if hints.pins.is_empty() && surface.is_flat() {
        return Err(Error::new(
            "it is a flat sheet, with no body to find joints in",
            "Generate it again as a solid, or place every joint with --skeleton",
        ));
    }
    // The searches break ties by the last bits. On a lattice, a scaled or moved copy gives them the same numbers.
    let bounds = surface.bounds();
    let (centre, step) = (bounds.center(), bounds.longest_side() / LATTICE);
    let positions = surface.positions.iter().map(|&point| ((point - centre) / step).round() / LATTICE).collect();
    let pins = hints.pins.iter().map(|(&role, &pin)| (role, (pin - centre) / step / LATTICE)).collect();
    let mut fit =
        fit_unit(&Surface { positions, triangles: surface.triangles.clone() }, body, &Hints { pins, ..*hints })?;
    fit.skeleton.transform(Mat4::from_translation(centre) * Mat4::from_scale(Vec3::splat(step * LATTICE)));
    Ok(fit)
}

fn fit_unit(surface: &Surface, body: Option<Body>, hints: &Hints) -> Result<Fit> {
    let study = Study::of(surface, hints)?;
    let only_humanoids_have =
        |role: &Role| !matches!(role, Role::Root | Role::Hips | Role::Head | Role::Jaw | Role::Eye(_) | Role::Link(..));
    match body.or(hints.pins.keys().any(only_humanoids_have).then_some(Body::Humanoid)) {
        None => Ok(study.fit_any()),
        Some(Body::Humanoid) => study.fit_humanoid(),
        Some(body) => Ok(study.fit_creature(body)),
    }
}
