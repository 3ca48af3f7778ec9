//! The flags with which glb-rig and glb-transfer find a figure and stand it up, and what they report of it.

use crate::Result;
use crate::character::{Body, Placement, Statue};
use crate::document::Document;
use crate::geometry::Bounds;
use crate::rigging::{Arms, Bound, Fit, Hints, LimbReport, SkeletonFile, fit, skeleton_json};
use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use glam::Vec3;
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

/// Metres.
const HUMANOID_HEIGHT: f32 = 1.8;
/// Below this a guess is as likely wrong as right.
const DOUBTFUL: f32 = 0.5;
/// A skeleton file rounds its points to less than this share of the body's size.
const ROUNDING: f32 = 2e-4;

/// A value, or None for `auto`. The alias keeps clap from reading it as an optional flag.
type OrAuto<T> = Option<T>;

#[derive(Debug, Clone, clap::Args)]
pub struct Placing {
    /// The kind of body
    #[arg(long, value_name = "KIND", default_value = "auto", value_parser = body_parser())]
    pub body: OrAuto<Body>,
    /// Scale the mesh to this height, in metres [default: 1.8 for a humanoid; a creature keeps its size]
    #[arg(long, value_name = "M", value_parser = super::positive, conflicts_with = "keep_transform")]
    pub height: Option<f32>,
    /// The turn about +Y that makes the figure face +Z: -90 for one that faces +X
    #[arg(long, value_name = "auto|DEG", default_value = "auto", value_parser = yaw, allow_negative_numbers = true)]
    pub yaw: OrAuto<f32>,
    /// What to do with an arm that is fused to the body
    #[arg(long, value_enum, default_value = "auto")]
    pub arms: Arms,
    /// Find the facing, but do not turn, scale or move the mesh
    #[arg(long)]
    pub keep_transform: bool,
    /// Put joints where this JSON file says, and fit the rest
    #[arg(long, value_name = "FILE")]
    pub skeleton: Option<PathBuf>,
}

fn body_parser() -> impl TypedValueParser<Value = Option<Body>> {
    let kinds = Body::value_variants().iter().filter_map(Body::to_possible_value);
    PossibleValuesParser::new([PossibleValue::new("auto")].into_iter().chain(kinds))
        .map(|word| Body::from_str(&word, true).ok())
}

fn yaw(text: &str) -> std::result::Result<Option<f32>, String> {
    match text {
        "auto" => Ok(None),
        _ => super::finite(text).map(Some).map_err(|_| "expected `auto` or a number of degrees".into()),
    }
}

/// A statue in its place, with a skeleton fitted to it.
pub struct Stood {
    pub statue: Statue,
    /// Its yaw is the turn that is still needed, which is none unless the mesh was left where it was.
    pub fit: Fit,
    /// The turn that made the input face +Z, or would have.
    yaw: f32,
    /// From the input to the statue.
    placement: Placement,
    file: Option<SkeletonFile>,
}

#[derive(Serialize)]
pub struct FitReport {
    body: Body,
    yaw: f32,
    placement: Placement,
    confidence: BTreeMap<String, f32>,
    limbs: BTreeMap<String, LimbReport>,
}

impl fmt::Display for FitReport {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}, yaw {}", self.body, self.yaw.round() + 0.0)
    }
}

impl Placing {
    /// Takes the statue out of the document, fits a skeleton and stands both up. `--body` overrules `body`.
    pub fn stand(&self, document: &mut Document, body: Option<Body>) -> Result<Stood> {
        let file = self.skeleton.as_deref().map(SkeletonFile::open).transpose()?;
        let statue = Statue::take(document)?;
        let (surface, body) = (statue.surface(), self.body.or(body));
        let fit = match &file {
            Some(file) => file.fit(&surface, statue.earlier, body, self.yaw)?,
            None => fit(&surface, body, &Hints { yaw: self.yaw, ..Hints::default() })?,
        };
        let mut stood = Stood { statue, yaw: fit.yaw, fit, placement: Placement::NONE, file };
        if !self.keep_transform {
            let height = self.height.or((stood.fit.skeleton.body == Body::Humanoid).then_some(HUMANOID_HEIGHT));
            stood.place(document, surface.bounds(), height);
        }
        Ok(stood)
    }
}

impl Stood {
    /// Turns, scales and moves the statue and its skeleton, so that it faces +Z with its root at the origin.
    fn place(&mut self, document: &mut Document, bounds: Bounds, height: Option<f32>) {
        let skeleton = &mut self.fit.skeleton;
        let scale = height.map(|height| height / bounds.size().y).filter(|scale| scale.is_normal()).unwrap_or(1.0);
        let mut placement = Placement { yaw: self.yaw, scale, offset: Vec3::ZERO };
        placement.offset = 0.0 - placement.matrix().transform_point3(skeleton.bones[0].head.with_y(bounds.min.y));
        self.statue.transform(document, placement.matrix());
        skeleton.transform(placement.matrix());
        let root = &mut skeleton.bones[0];
        // Rounding would leave the root a hair off the origin, and engines take that for root motion.
        if root.head.length() < ROUNDING * scale * bounds.longest_side() {
            (root.head, root.tail) = (Vec3::ZERO, root.tail - root.head);
        }
        (self.placement, self.fit.yaw) = (placement, 0.0);
    }

    /// From the raw mesh to the statue, however often it has been rigged.
    pub fn raw_placement(&self) -> Placement {
        self.statue.earlier.then(self.placement)
    }

    /// The fit as a skeleton file.
    pub fn skeleton_json(&self) -> String {
        skeleton_json(&self.fit, self.raw_placement(), self.file.as_ref())
    }

    pub fn report(&self, bound: &Bound) -> FitReport {
        let (confidence, limbs) = (self.fit.confidence.clone(), bound.limbs.clone());
        FitReport { body: self.fit.skeleton.body, yaw: self.yaw, placement: self.placement, confidence, limbs }
    }

    /// What was lost from the input, each doubtful part of the fit with the flag to try, and what binding says.
    pub fn warnings(&self, bound: &Bound) -> Vec<String> {
        let warn = |(part, confidence): (&String, &f32)| {
            let remedy = match part.as_str() {
                "facing" => {
                    let opposite = (self.yaw.round() + 360.0).rem_euclid(360.0) - 180.0;
                    format!("If the figure walks backwards, try --yaw {opposite}")
                }
                "body" => "If it is another kind of body, name it with --body".into(),
                _ if part.ends_with("Arm") => "If it moves badly, try --arms none, or pin it with --skeleton".into(),
                _ => "If it bends in the wrong place, pin its joints with --skeleton".into(),
            };
            format!("unsure of the {} (confidence {confidence:.2}). {remedy}", in_words(part))
        };
        let doubts = self.fit.confidence.iter().filter(|(_, confidence)| **confidence < DOUBTFUL).map(warn);
        self.statue.warnings.iter().cloned().chain(doubts).chain(bound.warnings.iter().cloned()).collect()
    }
}

/// `left arm` for `leftArm`.
fn in_words(key: &str) -> String {
    key.chars()
        .flat_map(|letter| letter.is_uppercase().then_some(' ').into_iter().chain(letter.to_lowercase()))
        .collect()
}
