//! Converts between GLB, glTF, FBX and OBJ.

use glbcore::Result;
use glbcore::cli::{Common, Job, Outcome, Tool};
use glbcore::document::Document;

/// Converts between GLB, glTF, FBX and OBJ
#[derive(Debug, clap::Parser)]
#[command(name = "glb-convert", version, after_help = "Example:\n  glb-convert hero.glb -o out.glb")]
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
