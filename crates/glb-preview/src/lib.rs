//! Draws a model on the CPU, or puts it on a web page.

mod camera;
mod canvas;
mod contact;
mod film;
mod look;
mod materials;
mod options;
mod overlay;
mod page;
mod panel;
mod raster;
mod sheet;
mod stage;

use canvas::Canvas;
use clap::ValueEnum;
use glbcore::cli::{Common, Job, Outcome, Output, Tool, is_meant_as_folder};
use glbcore::document::Document;
use glbcore::text::count;
use glbcore::{Error, Result};
use options::Options;
use serde_json::json;
use stage::Stage;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "Examples:
  glb-preview hero.glb -o hero.png
  glb-preview hero.glb --weights LeftArm -o arm.png
  glb-preview hero.glb --poses -o poses.png
  glb-preview hero.glb --clip walk -o walk.gif
  glb-preview hero.glb -o hero.html
  glb-preview characters/ -o contact.png";

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A sheet of pictures
    Png,
    /// A clip, or a turntable
    Gif,
    /// One page with the model in it, on which joints can be moved
    Html,
}

/// Draws a model's skeleton, weights and clips as a PNG sheet, a GIF or a web page
#[derive(Debug, clap::Parser)]
#[command(name = "glb-preview", version, after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    common: Common,
    /// What to write [default: by the extension of -o, or else png]
    #[arg(long)]
    format: Option<Format>,
    /// Put the three.js package in this folder into the page, so that it needs no network
    #[arg(long, value_name = "DIR")]
    three: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Command {
    fn format(&self, output: Option<&Path>) -> Result<Format> {
        let extension = output.and_then(Path::extension).map(|it| it.to_string_lossy());
        let named = extension.as_ref().map(|extension| Format::from_str(extension, true));
        let format = match (self.format, named) {
            (Some(chosen), Some(Ok(named))) if chosen != named => {
                return Err(Error::new("--format and the extension of -o disagree", "Leave out --format"));
            }
            (Some(format), _) | (None, Some(Ok(format))) => format,
            (None, None) => Format::Png,
            (None, Some(Err(_))) => {
                let cause = format!("a preview cannot be a .{} file", extension.unwrap_or_default());
                return Err(Error::new(cause, "End the name after -o in .png, .gif or .html"));
            }
        };
        let misfits = [
            (self.three.is_some() && format != Format::Html, "--three is for a page", "End the name in .html"),
            (self.options.turntable && format != Format::Gif, "--turntable is for a GIF", "End the name in .gif"),
        ];
        misfits.into_iter().find(|it| it.0).map_or(Ok(format), |(_, cause, remedy)| Err(Error::new(cause, remedy)))
    }
}

fn png(sheet: &Canvas) -> Result<Outcome> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let refuse = |error| Error::new(format!("cannot encode the picture: {error}"), "Use a smaller --size");
    sheet.0.write_to(&mut bytes, image::ImageFormat::Png).map_err(refuse)?;
    let (width, height) = sheet.0.dimensions();
    let outcome = Outcome::new(format!("drew {width}x{height}"), &json!({"width": width, "height": height}));
    Ok(outcome.with(Output::Bytes(bytes.into_inner())))
}

impl Tool for Command {
    fn common(&self) -> &Common {
        &self.common
    }

    fn output_extension(&self) -> Option<&str> {
        Some(["png", "gif", "html"][self.format.unwrap_or(Format::Png) as usize])
    }

    fn run(&self, document: Document, job: Job) -> Result<Outcome> {
        let (format, stage) = (self.format(job.output)?, Stage::new(&document)?);
        if format == Format::Html {
            return page::write(&document, &stage, &self.options, job.input, self.three.as_deref());
        }
        let (look, clips) = (self.options.look(&document, &stage)?, self.options.clips(&stage)?);
        let outcome = match format {
            Format::Gif => film::shoot(&stage, &look, &self.options, &clips)?,
            _ => png(&sheet::draw(&stage, &look, &self.options, &clips)?)?,
        };
        Ok(outcome.with_warnings(look.warnings()))
    }

    /// A contact sheet, unless `-o` is a folder.
    fn run_folder(&self, models: &[PathBuf], job: Job) -> Option<Result<Outcome>> {
        let is_folder = |path: &Path| is_meant_as_folder(path) || path.extension().is_none() && !path.exists();
        if job.output.is_some_and(is_folder) {
            return None;
        }
        let folder = job.input?;
        let draw = || {
            if self.format(job.output)? != Format::Png {
                return Err(Error::new(
                    "a contact sheet is a PNG",
                    "For a file per model, pass --format and -o FOLDER/",
                ));
            }
            let (sheet, errors) = contact::draw(models, folder, &self.options, self.common.allow_outside);
            let mut outcome = png(&sheet)?;
            outcome.summary += &format!(" with {}", count(models.len() - errors.len(), "model"));
            outcome.details["models"] = (models.len() - errors.len()).into();
            Ok(Outcome { errors, ..outcome })
        };
        Some(draw())
    }
}
