//! Finds a character's eyes and mouth, and gives them morph targets. `docs/glb-face.md` describes the method.

mod changes;
mod close_up;
mod command;
mod eye;
mod face;
mod head;
mod landmark;
mod lining;
mod mouth;
mod network;
mod pins;
mod relief;
mod search;
mod shapes;
mod surgery;
mod targets;

pub use command::Command;
pub use landmark::{Landmark, Points};

/// What training needs, so that the network learns from the pictures that it will be shown.
pub mod training {
    pub use crate::close_up::{CloseUp, Window};
    pub use crate::head::Head;
    pub use crate::pins::read_pins;
    pub use crate::search::close_window;
}

use changes::Changes;
use face::{Face, Features};
use glbcore::character::{Binding, Figure, Placement};
use glbcore::document::Document;
use glbcore::text::count;
use glbcore::{Error, Result};
use head::Head;
use search::Sighting;
use serde::Serialize;
use std::path::PathBuf;

/// Under this confidence there is no face, and under the next a warning.
const LEAST_CONFIDENCE: f32 = 0.5;
const SURE: f32 = 0.8;
const PIN_THEM: &str = "--pin leftEye=X,Y,Z --pin rightEye=X,Y,Z --pin mouth=X,Y,Z";

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// A file of pins, which `pins` override.
    pub file: Option<PathBuf>,
    /// On the model in its rest pose.
    pub pins: Points,
    pub no_eyes: bool,
    pub no_mouth: bool,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// From 0 to 1, that there is a face where the landmarks are. None when the face moved already.
    pub confidence: Option<f32>,
    pub face: Points,
    pub pinned: Vec<Landmark>,
    pub morphs_added: Vec<String>,
    pub morphs_kept: Vec<String>,
    pub triangles_added: usize,
    /// The landmarks as a file that pins them.
    #[serde(skip)]
    pub pins_json: String,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl Report {
    pub fn summary(&self) -> String {
        let [morphs, triangles] =
            [count(self.morphs_added.len(), "morph target"), count(self.triangles_added, "triangle")];
        format!("added {morphs} and {triangles}")
    }
}

pub fn add_face(document: &mut Document, options: &Options) -> Result<Report> {
    let placement = Placement::read(document);
    let mut pins =
        options.file.as_deref().map(|path| pins::read_pins(path, placement)).transpose()?.unwrap_or_default();
    pins.extend(&options.pins);
    let figure = Figure::read(document);
    figure.require_surface()?;
    let morphs_kept = figure.morph_targets(document).into_iter().map(|target| target.name).collect();
    let mut report = Report { morphs_kept, pinned: pins.keys().copied().collect(), ..Report::default() };
    let features = features_to_add(options, &mut report);
    if features.eyes || features.mouth {
        let changes = {
            let binding = Binding::read(document, &figure);
            let head = Head::new(document, &figure, &binding);
            let sighting = find(&head, &pins, &mut report)?;
            let face = Face::new(&head, &sighting, features, pins.contains_key(&Landmark::Mouth));
            report.face = sighting.points;
            Changes::plan(&head, &face, &report.morphs_kept)?
        };
        (report.morphs_added, report.triangles_added) = (changes.names.clone(), changes.triangles_added);
        changes.apply(document)?;
    }
    report.pins_json = pins::pins_text(&report.face, placement);
    Ok(report)
}

/// Eyes that blink already need no second pair of lids, nor a mouth that opens a second cut.
fn features_to_add(options: &Options, report: &mut Report) -> Features {
    let mut is_wanted = |is_refused: bool, names: [&str; 2], feature: &str| {
        let known =
            report.morphs_kept.iter().find(|kept| !is_refused && names.iter().any(|it| it.eq_ignore_ascii_case(kept)));
        report.warnings.extend(known.map(|name| format!("it has the morph target {name}, so {feature} left alone")));
        !is_refused && known.is_none()
    };
    Features {
        eyes: is_wanted(options.no_eyes, ["eyeBlinkLeft", "blink"], "the eyes are"),
        mouth: is_wanted(options.no_mouth, ["jawOpen", "aa"], "the mouth is"),
    }
}

fn find(head: &Head, pins: &Points, report: &mut Report) -> Result<Sighting> {
    let is_pinned = Landmark::CENTRES.map(|centre| pins.contains_key(&centre));
    if is_pinned.contains(&false) && head.window().is_none() {
        return Err(Error::new("it has no head bone", format!("Rig it first with glb-rig, or pass {PIN_THEM}")));
    }
    pins::check(pins, head)?;
    let sighting = search::search(head, pins);
    let confidence = sighting.as_ref().map_or(0.0, |it| (1.0 + (-it.presence).exp()).recip());
    let is_guessed = !is_pinned.contains(&true);
    let sighting = sighting.filter(|_| confidence >= LEAST_CONFIDENCE || !is_guessed).ok_or_else(|| {
        let remedy = format!("Leave out glb-face, or if there is a face, pass {PIN_THEM}");
        Error::new("no face shows on its head, as under a helmet or a hood", remedy)
    })?;
    if is_guessed && confidence < SURE {
        report.warnings.push("the face is unclear: look at it with glb-preview --expressions".into());
    }
    report.confidence = Some(confidence);
    Ok(sighting)
}
