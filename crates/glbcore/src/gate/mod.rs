//! Whether a model is fit to ship: the checks behind `glb-inspect --gate`, whose poses and findings glb-preview draws.
//!
//! Each check takes readings and judges none. `Code::limits` turns readings into findings.

mod anatomy;
mod bending;
mod clips;
mod code;
mod engine;
mod engine_features;
mod engine_names;
mod engines;
mod finding;
mod following;
mod mesh;
mod opinion;
mod pieces;
mod range;
mod rerig;
mod seam;
mod shoulders;
mod skin;
mod strain;
mod subject;
mod weights;

pub use code::Code;
pub use engine::Engine;
pub use finding::{Finding, Severity, Verdict};
pub use range::{TestPose, test_poses};
pub use rerig::rerig_ending;
pub use strain::{FAN_STRETCH, area_ratios, fan};

use crate::character::{Binding, Figure};
use crate::document::Document;
use crate::geometry::Solid;
use crate::text::shell_path;
use finding::Reading;
use opinion::Opinion;
use subject::Subject;

/// Enough cells to tell a neck from a head.
const SOLID_CELLS: usize = 12_000;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Gate {
    /// The mesh and its materials
    Static,
    /// Those, and the skin, the skeleton, the range of motion, the clips and the morph targets
    Character,
}

impl Gate {
    /// `file` stands for the model in the commands that mend it.
    pub fn check(self, document: &Document, figure: &Figure, engine: Option<Engine>, file: &str) -> Verdict {
        if let Err(error) = figure.require_surface() {
            let fix = format!("glb-inspect {}", shell_path(file));
            return Verdict::of(vec![Reading::new(Code::NoSurface, 1.0, error.cause, fix)]);
        }
        let binding = Binding::read_draped(document, figure);
        let subject = Subject::new(document, figure, &binding, file);
        let character = || if self == Self::Character { check_character(&subject) } else { Vec::new() };
        let (of_mesh, of_character) = rayon::join(|| mesh::check(&subject), character);
        Verdict::of([of_mesh, of_character, engines::check(&subject, engine)].concat())
    }
}

fn check_character(subject: &Subject) -> Vec<Reading> {
    let basics = skin::check(subject);
    // On a skin that is missing or badly bound, every later check would fail for the same one reason.
    if basics.iter().any(|it| matches!(it.code, Code::NoSkin | Code::BindMismatch) && it.is_error()) {
        return basics;
    }
    let of_shape = || {
        let solid = Solid::of(&subject.proxy, SOLID_CELLS);
        let opinion = Opinion::of(subject);
        let sight = opinion.as_ref().filter(|it| it.is_comparable).map(|it| &it.sight);
        let following = sight.map_or_else(Vec::new, |sight| following::check(subject, &sight.parts));
        let of_joints = [anatomy::check(subject, &solid, sight), bending::check(subject, &solid)].concat();
        let props = weights::bent_props(subject, sight.map(|sight| &sight.parts));
        [opinion.map_or_else(Vec::new, |it| it.readings), of_joints, following, props].concat()
    };
    let (of_shape, of_clips) =
        rayon::join(of_shape, || [weights::check(subject), pieces::check(subject), clips::check(subject)].concat());
    [basics, of_shape, of_clips].concat()
}
