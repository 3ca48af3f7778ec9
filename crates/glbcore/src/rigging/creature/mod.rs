//! Tells kinds of body apart, and fits a skeleton to each kind but the humanoid.
//! Lengths are in the surface's units, and thresholds are shares of the body's girth, height or size.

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
use {limbed::Limbed, shape::Shape, stance::Stance};

/// A humanoid fit that is less sure than this of both arms has found none.
const NO_ARMS: f32 = 0.7;
/// Arms this much like the legs in length are raised legs.
const RAISED_LEGS: f32 = 0.7;

/// A shape on its way to a skeleton.
pub struct Study<'a> {
    surface: &'a Surface,
    hints: &'a Hints,
    shape: Shape,
    stance: Stance,
}

impl<'a> Study<'a> {
    pub fn of(surface: &'a Surface, hints: &'a Hints) -> Result<Self> {
        let nothing = || Error::new("the mesh has no volume to put a skeleton in", "Check it with glb-inspect");
        let shape = Shape::of(surface).ok_or_else(nothing)?;
        let stance = Stance::find(&shape, hints.yaw);
        Ok(Self { surface, hints, shape, stance })
    }

    /// The skeleton of the kind of body that the shape suggests.
    pub fn fit_any(&self) -> Fit {
        let (shape, stance) = (&self.shape, &self.stance);
        match classify::outline(shape, stance) {
            Outline::Snake(line) => limbless::serpent(shape, self.surface, line, self.hints),
            Outline::Blob => self.fit_creature(Body::Blob),
            Outline::Upright if !self.has_pinned_legs() => self.fit_upright(),
            Outline::Legless => self.fit_legless(),
            Outline::Upright | Outline::Standing => {
                let animal = self.standing(stance.clone(), 2, RAISED_LEGS);
                animal.fit(classify::of_limbed(shape, &animal), self.hints)
            }
        }
    }

    /// Refuses a shape that is plainly something else, unless the user has placed joints in it.
    pub fn fit_humanoid(&self) -> Result<Fit> {
        let plainly_not = match classify::outline(&self.shape, &self.stance) {
            Outline::Upright => false,
            Outline::Standing => self.stance.pairs.len() > 1 || classify::is_level(&self.shape, &self.stance),
            Outline::Legless => classify::is_level(&self.shape, &self.stance),
            Outline::Snake(_) | Outline::Blob => true,
        };
        if plainly_not && self.hints.pins.is_empty() {
            let body = self.fit_any().skeleton.body;
            return Err(Error::new(
                format!("the mesh is no standing humanoid: its shape suggests `{body}`"),
                format!("Use --body {body} or --body auto, stand it up along +Y, or place joints with --skeleton"),
            ));
        }
        Ok(extras::add_extras(&self.shape, humanoid::fit(self.surface, self.hints)?, self.hints))
    }

    /// Any shape gets a skeleton of the kind asked for. Legs that it lacks are made up, with a low confidence.
    pub fn fit_creature(&self, body: Body) -> Fit {
        let Self { surface, hints, shape, stance } = self;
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

    fn has_pinned_legs(&self) -> bool {
        self.hints.pins.keys().any(|role| matches!(role, Role::Link(Chain::Leg(..), _)))
    }

    fn fit_upright(&self) -> Fit {
        let has_arms = |fit: &Fit| fit.confidence.iter().any(|(name, &sure)| name.ends_with("Arm") && sure > NO_ARMS);
        let is_bird = classify::has_bird_legs(&self.shape, &self.stance);
        let fit = humanoid::fit(self.surface, self.hints);
        match fit {
            Ok(fit) if has_arms(&fit) || !is_bird => extras::add_extras(&self.shape, fit, self.hints),
            _ => self.fit_creature(if is_bird { Body::Avian } else { Body::Generic }),
        }
    }

    fn fit_legless(&self) -> Fit {
        let Self { surface, hints, shape, stance } = self;
        let fish = Limbed::swimming(shape, surface, stance.clone(), hints);
        let length = fish.backbone.line().length();
        let has_plane = stance.symmetry > 0.6;
        if has_plane && fish.wings().any(|pair| pair[0].length() > 0.4 * length) {
            let flier = self.standing(stance.clone(), 2, RAISED_LEGS);
            flier.fit(classify::of_limbed(shape, &flier), hints)
        } else if has_plane && (classify::has_tail_fin(shape, stance) || !fish.sheets.is_empty()) {
            fish.fit(Body::Aquatic, hints)
        } else if let Some(line) = classify::worm(shape) {
            limbless::serpent(shape, surface, line, hints)
        } else {
            self.fit_creature(Body::Generic)
        }
    }
}
