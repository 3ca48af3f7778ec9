//! Gives a mesh a donor's skeleton and clips.

use glbcore::Result;
use glbcore::cli::{Common, Job, Outcome, Tool};
use glbcore::document::Document;

/// Gives a mesh a donor's skeleton and clips
#[derive(Debug, clap::Parser)]
#[command(name = "glb-transfer", version, after_help = "Example:\n  glb-transfer hero.glb -o out.glb")]
pub struct Command {
    #[command(flatten)]
    common: Common,
}

impl Tool for Command {
    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, document: Document, _job: Job) -> Result<Outcome> {
        Ok(Outcome::new("copied", &serde_json::json!({})).with_model(document))
    }
}
