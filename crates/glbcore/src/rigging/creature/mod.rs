//! Tells kinds of body apart, and fits a skeleton to each kind but the humanoid.
//! Lengths are in the surface's units, and thresholds are shares of the body's girth, height or size.

mod appendages;
mod backbone;
mod builder;
mod classify;
mod ends;
mod extras;
mod facing;
mod frame;
mod legs;
mod limbed;
mod limbless;
mod limbs;
mod parts;
mod shape;
mod stance;
mod tube;

use super::{Fit, Hints, humanoid};
use crate::character::{Body, Chain, Role};
use crate::geometry::Surface;
use crate::{Error, Result};
use classify::Outline;
use std::cell::Cell;
use {limbed::Limbed, shape::Shape, stance::Stance};

/// Most people are this many times taller than their narrowest side, and hardly wider than they are tall.
const TALL: f32 = 1.5;
/// A humanoid fit that is less sure than this of both arms has found none.
const NO_ARMS: f32 = 0.7;
/// The confidence in a generic body, which is what is left when no other kind fits.
const NO_KIND: f32 = 0.3;
/// Arms this much like the legs in length are raised legs.
const RAISED_LEGS: f32 = 0.7;

/// A shape on its way to a skeleton.
pub struct Study<'a> {
    surface: &'a Surface,
    hints: &'a Hints,
    shape: Shape,
    stance: Stance,
    /// Made beside the rest for a tall shape, which most often needs it.
    humanoid: Cell<Option<Result<Fit>>>,
}

impl<'a> Study<'a> {
    pub fn of(surface: &'a Surface, hints: &'a Hints) -> Result<Self> {
        let nothing = || Error::new("the mesh has no volume to put a skeleton in", "Check it with glb-inspect");
        let size = surface.bounds().size();
        let (studied, humanoid) = rayon::join(
            || Shape::of(surface).map(|shape| (Stance::find(&shape, hints.yaw), shape)),
            || {
                (size.y > TALL * size.x.min(size.z) && size.y > 0.8 * size.max_element())
                    .then(|| humanoid::fit(surface, hints))
            },
        );
        let (stance, shape) = studied.ok_or_else(nothing)?;
        Ok(Self { surface, hints, shape, stance, humanoid: Cell::new(humanoid) })
    }

    /// The skeleton of the kind of body that the shape suggests.
    pub fn fit_any(&self) -> Fit {
        let (shape, stance) = (&self.shape, &self.stance);
        let mut fit = match classify::outline(shape, stance) {
            Outline::Snake(line) => limbless::serpent(shape, self.surface, line, self.hints),
            Outline::Blob => self.fit_creature(Body::Blob),
            Outline::Radial => self.fit_creature(Body::Generic),
            Outline::Upright if !self.has_pinned_legs() => self.fit_upright(),
            Outline::Legless => self.fit_legless(),
            Outline::Upright | Outline::Standing => self.fit_limbed(),
        };
        // A kind of body is as certain as the limbs that speak for it.
        let limbs: Vec<f32> = fit.confidence.iter().filter(|it| it.0 != "facing").map(|it| *it.1).collect();
        let by_limbs = if limbs.is_empty() { 1.0 } else { limbs.iter().sum::<f32>() / limbs.len() as f32 };
        fit.confidence.insert("body".into(), if fit.skeleton.body == Body::Generic { NO_KIND } else { by_limbs });
        fit
    }

    /// Refuses a shape that is plainly something else, unless the user has placed joints in it.
    pub fn fit_humanoid(&self) -> Result<Fit> {
        let plainly_not = match classify::outline(&self.shape, &self.stance) {
            Outline::Upright => false,
            Outline::Standing => self.stance.pairs.len() > 1 || classify::is_level(&self.shape, &self.stance),
            Outline::Legless => classify::is_level(&self.shape, &self.stance),
            Outline::Snake(_) | Outline::Blob | Outline::Radial => true,
        };
        if plainly_not && self.hints.pins.is_empty() {
            let body = self.fit_any().skeleton.body;
            return Err(Error::new(
                format!("the mesh is no standing humanoid: its shape suggests `{body}`"),
                format!("Use --body {body} or --body auto, stand it up along +Y, or place joints with --skeleton"),
            ));
        }
        Ok(extras::add_extras(&self.shape, self.plain_humanoid()?, self.hints))
    }

    /// Any shape gets a skeleton of the kind asked for. Legs that it lacks are made up, with a low confidence.
    pub fn fit_creature(&self, body: Body) -> Fit {
        let Self { surface, hints, shape, stance, .. } = self;
        let (fewest, most) = match body {
            Body::Serpentine => return limbless::serpent(shape, surface, tube::trace(shape, None), hints),
            Body::Aquatic => return Limbed::swimming(shape, surface, stance.clone(), hints).fit(body, hints),
            Body::Blob | Body::Generic | Body::Humanoid => {
                return limbless::branching(body, shape, surface, stance.frame, hints);
            }
            Body::Avian => (0, 1),
            Body::Dragon => (1, 2),
            Body::Quadruped => (2, 2),
            Body::Hexapod => (3, 3),
            Body::Octopod => (4, 4),
        };
        let mut stance = stance.clone();
        stance.keep_at_most(most);
        let mut animal = self.standing(stance, most, if body == Body::Quadruped { 0.0 } else { RAISED_LEGS });
        animal.make_up_legs(fewest);
        animal.fit(body, hints)
    }

    /// Looks for raised legs until there are this many pairs.
    fn standing(&self, stance: Stance, pairs: usize, least_likeness: f32) -> Limbed<'_> {
        let mut animal = Limbed::standing(&self.shape, stance, self.hints);
        while animal.stance.pairs.len() < pairs
            && let Some(stance) = animal.take_raised_legs(least_likeness)
        {
            animal = Limbed::standing(&self.shape, stance, self.hints);
        }
        animal
    }

    fn plain_humanoid(&self) -> Result<Fit> {
        self.humanoid.take().unwrap_or_else(|| humanoid::fit(self.surface, self.hints))
    }

    fn has_pinned_legs(&self) -> bool {
        self.hints.pins.keys().any(|role| matches!(role, Role::Link(Chain::Leg(..), _)))
    }

    fn fit_limbed(&self) -> Fit {
        let animal = self.standing(self.stance.clone(), 2, RAISED_LEGS);
        animal.fit(classify::of_limbed(&self.shape, &animal), self.hints)
    }

    fn fit_upright(&self) -> Fit {
        let has_arms = |fit: &Fit| fit.confidence.iter().any(|(name, &sure)| name.ends_with("Arm") && sure > NO_ARMS);
        let is_bird = classify::has_bird_legs(&self.shape, &self.stance);
        let fit = self.plain_humanoid();
        match fit {
            Ok(fit) if has_arms(&fit) || !is_bird => extras::add_extras(&self.shape, fit, self.hints),
            _ => self.fit_creature(if is_bird { Body::Avian } else { Body::Generic }),
        }
    }

    fn fit_legless(&self) -> Fit {
        let Self { surface, hints, shape, stance, .. } = self;
        let fish = Limbed::swimming(shape, surface, stance.clone(), hints);
        let length = fish.backbone.line().length();
        let has_plane = stance.symmetry > 0.6;
        if has_plane && fish.parts.wings(shape).any(|pair| pair[0].length() > 0.4 * length) {
            self.fit_limbed()
        } else if has_plane && (classify::has_tail_fin(shape, stance) || !fish.parts.sheets.is_empty()) {
            fish.fit(Body::Aquatic, hints)
        } else if let Some(line) = classify::worm(shape) {
            limbless::serpent(shape, surface, line, hints)
        } else {
            self.fit_creature(Body::Generic)
        }
    }
}
