//! The first step of glb-rig and glb-transfer: fitting a skeleton to a mesh, and standing both at the origin.

use super::hands::HandReport;
use super::{Bound, Cuts, Fit, Hints, LimbReport, SkeletonFile, fit, skeleton_json};
use crate::Result;
use crate::character::{Body, Bone, BoneNote, Chain, Mark, Placement, Role, Statue};
use crate::document::Document;
use crate::geometry::Bounds;
use crate::recognition::{Bearing, ColouredSurface};
use crate::text::count;
use glam::{Mat4, Quat, Vec3};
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

/// A mark replaces an earlier one within this share of the size.
const SAME_MARK: f32 = 0.03;

/// What the user says of a figure. Whatever is left out is recognised.
#[derive(Debug, Clone, Default)]
pub struct FitOptions {
    pub body: Option<Body>,
    /// Metres. Without it a humanoid becomes 1.8 m tall, and a creature keeps its size.
    pub height: Option<f32>,
    /// The direction that points up in the file.
    pub up: Option<Vec3>,
    /// The turn about +Y, in degrees, that makes the figure face +Z.
    pub yaw: Option<f32>,
    pub cuts: Cuts,
    /// Gives hanging surface chains of its own.
    pub cloth: bool,
    pub fingers: bool,
    /// Adds bones to hang things on.
    pub sockets: bool,
    pub marks: Vec<Mark>,
    /// Joints by role, with their points.
    pub pins: Vec<(String, Vec3)>,
    /// Leaves the mesh where it is.
    pub keep_transform: bool,
    /// A skeleton file.
    pub skeleton: Option<PathBuf>,
}

/// A statue in its place, with a skeleton fitted to it.
pub struct PlacedMesh {
    pub statue: Statue,
    /// Its bearing is the turn that is still needed, which is none unless the mesh was left where it was.
    pub fit: Fit,
    /// The turn that stood the input up and made it face +Z, or would have.
    bearing: Bearing,
    /// From the input to the statue.
    pub(super) placement: Placement,
    pub(super) file: Option<SkeletonFile>,
}

#[derive(Serialize)]
pub struct FitReport {
    pub body: Body,
    /// In the input.
    pub up: Vec3,
    pub yaw: f32,
    pub placement: Placement,
    pub confidence: BTreeMap<String, f32>,
    pub limbs: BTreeMap<String, LimbReport>,
    /// How many chains each garment has.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub cloth: BTreeMap<&'static str, usize>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub hands: BTreeMap<String, HandReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub props: Vec<&'static str>,
}

impl fmt::Display for FitReport {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let tilt = self.up.angle_between(Vec3::Y).to_degrees().round();
        let tilt = if tilt > 0.0 { format!(", {tilt}° from upright") } else { String::new() };
        write!(formatter, "{}{tilt}, yaw {}", self.body, self.yaw.round() + 0.0)?;
        let garments = self.cloth.iter().map(|(garment, &chains)| count(chains, &format!("{garment} chain")));
        let hands = self.hands.iter().map(|(side, hand)| match hand.reason {
            Some(reason) => format!("a rigid {side} hand ({reason})"),
            None => count(hand.fingers, &format!("{side} finger")),
        });
        garments.chain(hands).try_for_each(|words| write!(formatter, ", {words}"))
    }
}

impl FitOptions {
    /// Takes the statue out of the document, fits a skeleton and stands both up. `self.body` overrules `body`.
    pub fn fit_and_place(&self, document: &mut Document, body: Option<Body>) -> Result<PlacedMesh> {
        let is_repair = !self.pins.is_empty() || !self.marks.is_empty();
        let mut file = match &self.skeleton {
            Some(path) => Some(SkeletonFile::open(path)?),
            None => is_repair.then(|| SkeletonFile::of_rig(document)).transpose()?,
        };
        file.iter_mut().filter(|_| self.cloth).for_each(SkeletonFile::forget_traced_cloth);
        let earlier_marks = if file.is_some() { Mark::read_all(document) } else { Vec::new() };
        let mut statue = Statue::take(document)?;
        if let Some(file) = file.as_ref().filter(|_| statue.earlier == Placement::NONE) {
            statue.earlier = file.applied_placement(&statue.surface()).unwrap_or(Placement::NONE);
        }
        for (role, at) in &self.pins {
            file.iter_mut().try_for_each(|file| file.pin(role, *at, statue.earlier))?;
        }
        let colours = ColouredSurface::colours(document, statue.meshes.iter().zip(statue.materials()));
        let model = ColouredSurface { surface: statue.surface(), colours };
        let (body, hints) = (self.body.or(body), Hints { up: self.up, yaw: self.yaw, ..Hints::default() });
        let mut fit = match &file {
            Some(file) => file.fit(&model, statue.earlier, body, hints)?,
            None => fit(&model, body, &hints)?,
        };
        self.marks.iter().try_for_each(|mark| mark.check(&model.surface, &fit.skeleton))?;
        fit.marks.extend(&self.marks);
        fit.has_cloth = self.cloth || file.as_ref().is_some_and(SkeletonFile::lists_cloth);
        let near = SAME_MARK * model.surface.bounds().longest_side();
        let kept = earlier_marks.into_iter().filter(|old| fit.marks.iter().all(|new| new.at.distance(old.at) > near));
        fit.marks = [kept.collect(), fit.marks].concat();
        let mut placed = PlacedMesh { statue, bearing: fit.bearing, fit, placement: Placement::NONE, file };
        if !self.keep_transform {
            let height = self.height.or((placed.fit.skeleton.body == Body::Humanoid).then_some(HUMANOID_HEIGHT));
            placed.place(document, model.surface.transformed(Mat4::from_quat(placed.bearing.tilt)).bounds(), height);
        }
        Ok(placed)
    }
}

impl PlacedMesh {
    /// Turns, scales and moves the statue and its skeleton, so that it faces +Z with its root at the origin.
    /// `bounds` are those of the statue once it stands.
    fn place(&mut self, document: &mut Document, bounds: Bounds, height: Option<f32>) {
        let Bearing { tilt, yaw } = self.bearing;
        let scale = height.map(|height| height / bounds.size().y).filter(|scale| scale.is_normal()).unwrap_or(1.0);
        let standing = Placement { yaw, scale, ..Placement::NONE };
        let offset =
            0.0 - standing.matrix().transform_point3((tilt * self.fit.skeleton.bones[0].head).with_y(bounds.min.y));
        let placement = Placement { tilt: Some(tilt).filter(|&tilt| tilt != Quat::IDENTITY), offset, ..standing };
        self.statue.transform(document, placement.matrix());
        self.fit.transform(placement.matrix());
        let root = &mut self.fit.skeleton.bones[0];
        // Rounding would leave the root a hair off the origin, and engines take that for root motion.
        if root.head.length() < ROUNDING * scale * bounds.longest_side() {
            (root.head, root.tail) = (Vec3::ZERO, root.tail - root.head);
        }
        (self.placement, self.fit.bearing) = (placement, Bearing::NONE);
    }

    /// Moves all but the root down.
    pub(super) fn lower(&mut self, document: &mut Document, drop: f32) {
        let (matrix, root) = (Mat4::from_translation(Vec3::NEG_Y * drop), self.fit.skeleton.bones[0].clone());
        self.statue.transform(document, matrix);
        self.fit.transform(matrix);
        self.placement.offset.y -= drop;
        self.fit.skeleton.bones[0] =
            Bone { head: root.head.with_y(0.0), tail: root.tail - Vec3::Y * root.head.y, ..root };
    }

    /// From the raw mesh to the statue, however often it has been rigged.
    fn raw_placement(&self) -> Placement {
        self.statue.earlier.then(self.placement)
    }

    /// What the top bone records of how the rig came about.
    pub fn note(&self) -> BoneNote {
        let placement = self.raw_placement();
        let surface = self.fit.marks.iter().map(|mark| mark.moved(placement.matrix().inverse())).collect();
        BoneNote { placement: Some(placement), guessed: self.fit.guessed.clone(), surface, ..BoneNote::default() }
    }

    /// The fit as a skeleton file.
    pub fn skeleton_json(&self) -> String {
        skeleton_json(&self.fit, self.raw_placement(), self.file.as_ref())
    }

    pub fn report(&self, bound: &Bound) -> FitReport {
        let (confidence, limbs) = (self.fit.confidence.clone(), bound.limbs.clone());
        let (up, yaw) = (self.bearing.up() + 0.0, self.bearing.yaw);
        let mut cloth = BTreeMap::new();
        for bone in &self.fit.skeleton.bones {
            if let Some(Role::Link(Chain::Cloth(garment, _), 0)) = bone.role {
                *cloth.entry(garment.word()).or_default() += 1;
            }
        }
        let (hands, props) = (bound.hands.clone(), bound.props.clone());
        FitReport {
            body: self.fit.skeleton.body,
            up,
            yaw,
            placement: self.placement,
            confidence,
            limbs,
            cloth,
            hands,
            props,
        }
    }

    /// What was lost from the input, each doubtful part of the fit with the flag to try, and what binding says.
    pub fn warnings(&self, bound: &Bound) -> Vec<String> {
        let warn = |(part, confidence): (&String, &f32)| {
            let remedy = match part.as_str() {
                "facing" => {
                    let opposite = (self.bearing.yaw.round() + 360.0).rem_euclid(360.0) - 180.0;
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
