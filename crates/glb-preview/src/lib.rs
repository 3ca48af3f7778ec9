//! Draws a model on the CPU.

mod camera;
mod canvas;
mod look;
mod materials;
mod options;
mod overlay;
mod panel;
mod raster;
mod sheet;
mod stage;

use glbcore::cli::{Common, Job, Outcome, Output, Tool};
use glbcore::document::Document;
use glbcore::{Error, Result};
use look::Look;
use options::Options;
use serde_json::json;
use stage::Stage;

const EXAMPLES: &str = "Examples:
  glb-preview hero.glb -o hero.png
  glb-preview hero.glb --clip walk,run --view side -o clips.png
  glb-preview hero.glb --weights LeftArm -o arm.png
  glb-preview hero.glb --poses -o poses.png";

/// Draws a model: its skeleton, weights and clips
#[derive(Debug, clap::Parser)]
#[command(name = "glb-preview", version, after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    options: Options,
}

impl Tool for Command {
    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, document: Document, _job: Job) -> Result<Outcome> {
        let stage = Stage::new(&document)?;
        let (look, clips) = (self.options.look(&document, &stage)?, self.options.clips(&stage)?);
        let sheet = sheet::draw(&stage, &look, &self.options, &clips)?.0;
        let mut bytes = std::io::Cursor::new(Vec::new());
        sheet
            .write_to(&mut bytes, image::ImageFormat::Png)
            .map_err(|error| Error::new(format!("cannot encode the picture: {error}"), "Use a smaller --size"))?;
        let (width, height) = sheet.dimensions();
        let warnings = if let Look::Textured(materials) = look { materials.warnings } else { Vec::new() };
        let outcome = Outcome::new(format!("drew {width}x{height}"), &json!({"width": width, "height": height}));
        Ok(outcome.with(Output::Bytes(bytes.into_inner())).with_warnings(warnings))
    }
}
