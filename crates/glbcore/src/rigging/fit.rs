//! From a surface to a skeleton: the recogniser says what the figure is, and the fitter for that kind places the bones.

use super::fitter::{FitInput, Fitted, no_volume};
use super::{creature, humanoid};
use crate::character::{Body, BodyPart, Chain, Guess, Mark, Role, Skeleton};
use crate::recognition::{Bearing, ColouredSurface, Kind, PartMap, Sight, Views};
use crate::{Error, Result};
use glam::{Mat4, Quat, Vec3};
use std::collections::BTreeMap;

/// Steps along the longest side, far finer than any voxel.
const LATTICE: f32 = 4096.0;
/// A model that is this likely to be no single, whole character is refused.
const NO_CHARACTER: f32 = 0.75;
/// A creature is refused the skeleton of a humanoid when it is less likely than this to be one.
const NO_HUMANOID: f32 = 0.004;
/// A kind that is less likely than this is checked against the shape.
const DOUBTED: f32 = 0.6;
/// Degrees. A figure is looked at again when the first look shows it to face this far from where it was thought to.
const SECOND_THOUGHT: f32 = 25.0;

/// What the user has settled already. Points and directions are in the surface's space.
#[derive(Debug, Clone, Default)]
pub struct Hints {
    /// Of unit length.
    pub up: Option<Vec3>,
    /// The turn about +Y, in degrees, that makes the figure face +Z once it stands.
    pub yaw: Option<f32>,
    /// Joints that stay where they are put; the others are fitted around them.
    pub pins: BTreeMap<Role, Vec3>,
}

#[derive(Debug, Clone)]
pub struct Fit {
    /// In the surface's space, under a root on the floor.
    pub skeleton: Skeleton,
    pub bearing: Bearing,
    /// From 0 to 1, for `body`, `facing` and each limb, such as `leftArm`.
    pub confidence: BTreeMap<String, f32>,
    /// What the surface is seen to be.
    pub parts: Option<PartMap>,
    /// What the user says that it is.
    pub marks: Vec<Mark>,
    pub guessed: Vec<Guess>,
    /// Binding is to find what hangs, for chains of its own.
    pub has_cloth: bool,
}

impl Fit {
    /// The turn from a figure that stands and faces +Z to this one.
    pub fn facing(&self) -> Quat {
        self.bearing.turn().inverse()
    }

    /// Applies a turn, a uniform scale and an offset. The bearing is left as it is.
    pub fn transform(&mut self, matrix: Mat4) {
        self.skeleton.transform(matrix);
        self.parts.iter_mut().for_each(|parts| parts.transform(matrix));
        self.marks.iter_mut().for_each(|mark| *mark = mark.moved(matrix));
    }
}

/// What a figure is seen to be, before any bone is placed.
pub struct Recognised {
    pub body: Body,
    pub bearing: Bearing,
    /// From 0 to 1.
    pub facing_confidence: f32,
    /// The share of the surface.
    pub cloth: f32,
}

/// The first half of `fit`, without hints.
pub fn recognise(model: &ColouredSurface) -> Result<Recognised> {
    let hints = Hints::default();
    let (bearing, input) = look_at(&on_lattice(model, &hints)?.0, &hints);
    let (facing_confidence, cloth) =
        (Sight::confidence(input.sight.forward.z), input.sight.parts.share_of(&[BodyPart::Cloth]));
    Ok(Recognised { body: input.body(None)?, bearing, facing_confidence, cloth })
}

/// Fits the skeleton of a kind of body, or of the kind that is seen. The surface has some area.
pub fn fit(model: &ColouredSurface, body: Option<Body>, hints: &Hints) -> Result<Fit> {
    let (model, hints, to_surface) = on_lattice(model, hints)?;
    let mut fit = fit_unit(&model, body, &hints)?;
    fit.transform(to_surface);
    Ok(fit)
}

/// The model and the hints at size 1, and the way back. Views and searches break ties by the last bits. On a lattice, a
/// scaled or moved copy gives them the same numbers.
fn on_lattice(model: &ColouredSurface, hints: &Hints) -> Result<(ColouredSurface, Hints, Mat4)> {
    let mut model = model.coarse();
    if hints.pins.is_empty() && model.surface.is_flat() {
        return Err(Error::new(
            "it is a flat sheet, with no body to find joints in",
            "Generate it again as a solid, or place every joint with --skeleton",
        ));
    }
    let bounds = model.surface.bounds();
    let (centre, step) = (bounds.center(), bounds.longest_side() / LATTICE);
    model.surface.positions.iter_mut().for_each(|point| *point = ((*point - centre) / step).round() / LATTICE);
    if !model.surface.area().is_normal() {
        return Err(no_volume());
    }
    let pins = hints.pins.iter().map(|(&role, &pin)| (role, (pin - centre) / step / LATTICE)).collect();
    let to_surface = Mat4::from_translation(centre) * Mat4::from_scale(Vec3::splat(step * LATTICE));
    Ok((model, Hints { pins, ..*hints }, to_surface))
}

fn look_at(model: &ColouredSurface, hints: &Hints) -> (Bearing, FitInput) {
    let bearing = Bearing::find(model, hints.up, hints.yaw);
    let input = FitInput::of(model, bearing, hints);
    let forward = input.pinned_forward().unwrap_or(input.sight.forward).with_y(0.0);
    let is_clear = input.pinned_forward().is_some() || Sight::confidence(forward.length()) > 0.5;
    if hints.yaw.is_none() && is_clear && forward.angle_between(Vec3::Z) > SECOND_THOUGHT.to_radians() {
        let bearing = Bearing::facing(&model.surface, bearing.tilt, bearing.turn().inverse() * forward);
        return (bearing, FitInput::of(model, bearing, hints));
    }
    (bearing, input)
}

fn fit_unit(model: &ColouredSurface, asked: Option<Body>, hints: &Hints) -> Result<Fit> {
    let (bearing, input) = look_at(model, hints);
    let body = input.body(asked)?;
    let Fitted { skeleton, mut confidence } = match body {
        Body::Humanoid => creature::with_tail_and_wings(&input, humanoid::fit(&input)),
        _ => creature::fit(&input, body)?,
    };
    let is_settled = hints.yaw.is_some() || input.pinned_forward().is_some();
    confidence.insert("facing".into(), if is_settled { 1.0 } else { Sight::confidence(input.sight.forward.z) });
    confidence.extend(asked.is_none().then(|| ("body".into(), input.sight.probability(Kind::Character(body)))));
    let guesses = [(Guess::Body, asked.is_none() && hints.pins.is_empty()), (Guess::Facing, !is_settled)];
    let guessed = guesses.into_iter().filter_map(|(guess, is_made)| is_made.then_some(guess)).collect();
    let mut fit = Fit {
        skeleton,
        bearing,
        confidence,
        parts: Some(input.sight.parts),
        marks: Vec::new(),
        guessed,
        has_cloth: false,
    };
    fit.transform(Mat4::from_quat(fit.facing()));
    Ok(fit)
}

impl FitInput {
    fn of(model: &ColouredSurface, bearing: Bearing, hints: &Hints) -> Self {
        let surface = model.surface.transformed(Mat4::from_quat(bearing.turn()));
        let turned = ColouredSurface { surface, colours: model.colours.clone() };
        let pins = hints.pins.iter().map(|(&role, &pin)| (role, bearing.turn() * pin)).collect();
        Self { sight: Sight::of(&turned, Quat::IDENTITY, Views::First), surface: turned.surface, pins }
    }

    /// Ahead or behind, when pinned joints show which.
    fn pinned_forward(&self) -> Option<Vec3> {
        /// Of the size: pins that lie nearer to the middle show nothing.
        const CLEAR: f32 = 0.04;
        if self.pins.is_empty() {
            return None;
        }
        let middle = self.sight.parts.probes().map(|it| it.0).sum::<Vec3>() / self.sight.parts.probes().len() as f32;
        let is_level = self.sight.ranking()[0] != Kind::Character(Body::Humanoid);
        let lead = |(role, &pin): (&Role, &Vec3)| match role {
            Role::Head | Role::Link(Chain::Neck, _) if is_level => (pin - middle).z,
            Role::Link(Chain::Tail, _) => (middle - pin).z,
            _ => role.side().map_or(0.0, |side| side.sign() * (pin - middle).x),
        };
        Some(self.pins.iter().map(lead).sum::<f32>()).filter(|lead| lead.abs() > CLEAR).map(|lead| Vec3::Z * lead)
    }

    /// The kind of body to fit. What is plainly something else is refused, unless the user has placed joints in it.
    fn body(&self, asked: Option<Body>) -> Result<Body> {
        let (sight, ranking) = (&self.sight, self.sight.ranking());
        let has_legs = self.pins.keys().any(|role| matches!(role, Role::Link(Chain::Leg(..), _)));
        let mut bodies =
            ranking.into_iter().filter_map(Kind::body).filter(|&body| !(has_legs && body == Body::Humanoid));
        let seen = match bodies.next().unwrap_or(Body::Generic) {
            // A bird has one pair of legs, so the shape can settle a doubt.
            Body::Avian
                if sight.probability(Kind::Character(Body::Avian)) < DOUBTED && creature::standing_pairs(self) == 2 =>
            {
                bodies.find(|body| matches!(body, Body::Quadruped | Body::Dragon)).unwrap_or(Body::Quadruped)
            }
            body => body,
        };
        let only_humanoids_have = |role: &Role| {
            !matches!(role, Role::Root | Role::Hips | Role::Head | Role::Jaw | Role::Eye(_) | Role::Link(..))
        };
        if !self.pins.is_empty() {
            return Ok(asked.unwrap_or(if self.pins.keys().any(only_humanoids_have) { Body::Humanoid } else { seen }));
        }
        let others = ranking.into_iter().filter(|kind| kind.body().is_none());
        let is_other = others.clone().map(|kind| sight.probability(kind)).sum::<f32>() > NO_CHARACTER;
        match (asked, others.clone().next()) {
            (None, Some(kind)) if is_other => Err(Error::new(
                format!("it looks like {kind}"),
                format!("{}. To rig it as it is, name its kind with --body, such as --body {seen}", kind.remedy()),
            )),
            (Some(Body::Humanoid), _)
                if !is_other && sight.probability(Kind::Character(Body::Humanoid)) < NO_HUMANOID =>
            {
                Err(Error::new(
                    format!("the mesh is no standing humanoid: its shape suggests `{seen}`"),
                    format!("Use --body {seen} or --body auto, or place joints with --skeleton"),
                ))
            }
            _ => Ok(asked.unwrap_or(seen)),
        }
    }
}
