//! Weight painting as edits that can be stored and repeated.

mod blur;
mod brush;
mod edit;
mod edits_file;
mod mirror;
mod place;
mod skin;

use edit::Edit;
use edits_file::EditsFile;
use glbcore::cli::{Common, Job, Outcome, Output, Tool};
use glbcore::document::Document;
use glbcore::text::count;
use glbcore::user_file::UserFile;
use glbcore::{Error, Result};
use serde::Serialize;
use skin::Skin;
use std::path::PathBuf;

const EXAMPLES: &str = "Examples:
  glb-paint hero.glb --rigid RightHand --island -0.4,1.1,0.6 -o fixed.glb
  glb-paint hero.glb --blur --sphere 0.2,1.45,0,0.15 --both-sides -o fixed.glb
  glb-paint hero.glb --move LeftArm --to Spine2 --region 0.15,1.2,0,0.1 -o fixed.glb
  glb-paint hero.glb --edits hero.edits.json -o fixed.glb";

/// Paints skin weights, by one edit in flags or many in a file
#[derive(Debug, clap::Parser)]
#[command(name = "glb-paint", version, after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    common: Common,
    /// Make the edits of this JSON file, before the one in the flags
    #[arg(long, value_name = "FILE")]
    edits: Option<PathBuf>,
    /// Write all the edits that were made, as a file for --edits
    #[arg(long, value_name = "FILE")]
    save_edits: Option<PathBuf>,
    #[command(flatten)]
    edit: Edit,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    edits: Vec<brush::Stroke>,
    vertices_changed: usize,
}

impl Tool for Command {
    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, mut document: Document, job: Job) -> Result<Outcome> {
        let file = self.edits.as_deref().map(UserFile::open).transpose()?;
        let stored = file.as_ref().map(EditsFile::read).transpose()?.unwrap_or_default();
        let flagged = Some(&self.edit).filter(|&edit| file.is_none() || *edit != Edit::default());
        let mut skin = Skin::read(&document)?;
        let mut edits = stored.placed_on(&skin);
        let mut strokes = Vec::new();
        for (index, edit) in edits.iter().enumerate() {
            let locate = |error: Error| match &file {
                Some(file) => file.error_at(&format!("/edits/{index}"), error.cause, error.remedy),
                None => error,
            };
            strokes.push(brush::apply(edit, &mut skin).map_err(locate)?);
        }
        if let Some(edit) = flagged {
            strokes.push(brush::apply(edit, &mut skin)?);
            edits.push(edit.clone());
        }
        let warnings: Vec<String> =
            strokes.iter_mut().flat_map(|stroke| std::mem::take(&mut stroke.warnings)).collect();
        let report = Report { vertices_changed: skin.write(&mut document), edits: strokes };
        let summary = format!("{} changed {}", count(edits.len(), "edit"), count(report.vertices_changed, "vertex"));
        let mut outcome = Outcome::new(summary, &report).with_warnings(warnings).with_model(document);
        if let Some(path) = &self.save_edits {
            let text = EditsFile::text(skin.placement, &edits);
            outcome = outcome.with(Output::File(job.side_file(path), text.into_bytes()));
        }
        Ok(outcome)
    }
}
