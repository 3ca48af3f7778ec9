//! Writes any model as GLB, as glTF with separate files, or as binary FBX.

mod fbx;
mod file_names;
mod separate;

use glbcore::cli::{Common, Job, Outcome, Output, Tool};
use glbcore::document::Document;
use glbcore::text::count;
use glbcore::{Error, Result};
use serde::Serialize;
use std::path::Path;

/// Converts GLB, glTF, VRM, FBX or OBJ to GLB, glTF with separate files, or binary FBX
///
/// The result has +Y up and unit scale. The extension of the output picks the format.
#[derive(Debug, clap::Parser)]
#[command(
    name = "glb-convert",
    version,
    after_help = "Examples:\n  glb-convert mixamo.fbx -o hero.glb\n  glb-convert hero.glb -o unity/hero.fbx\n  \
                  glb-convert characters --format fbx -o unreal"
)]
pub struct Command {
    #[command(flatten)]
    common: Common,
    /// The format for a folder or a pipe [default: by the extension of the output, or else glb]
    #[arg(long)]
    format: Option<Format>,
    /// Keep the scales of a glTF's nodes, instead of folding them into meshes, bones and clips
    #[arg(long)]
    keep_scale: bool,
    /// The frame rate that an FBX states [default: the one that the clips' keys lie on, or else 30]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=240))]
    fps: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Format {
    Glb,
    Gltf,
    Fbx,
}

impl Format {
    fn extension(self) -> &'static str {
        ["glb", "gltf", "fbx"][self as usize]
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    format: Format,
    meshes: usize,
    joints: usize,
    images: usize,
    clips: Vec<String>,
    /// Nodes whose scale was folded away.
    rescaled_nodes: usize,
    /// What is written beside a glTF.
    files: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fps: Option<u32>,
}

impl Tool for Command {
    fn common(&self) -> &Common {
        &self.common
    }

    fn output_extension(&self) -> Option<&str> {
        Some(self.format.unwrap_or(Format::Glb).extension())
    }

    fn run(&self, mut document: Document, job: Job) -> Result<Outcome> {
        let format = self.format_for(job.output)?;
        let rescaled_nodes = if self.keep_scale { 0 } else { document.bake_units() };
        let joints: std::collections::BTreeSet<_> = document.skins.iter().flat_map(|skin| &skin.joints).collect();
        let mut report = Report {
            format,
            meshes: document.meshes.len(),
            joints: joints.len(),
            images: document.images.len(),
            clips: document.animations.iter().map(|clip| clip.name.clone().unwrap_or_default()).collect(),
            rescaled_nodes,
            files: Vec::new(),
            fps: None,
        };
        let (mut outputs, mut warnings) = (Vec::new(), Vec::new());
        match format {
            Format::Glb => outputs.push(Output::Model(Box::new(document))),
            Format::Gltf => {
                let path = job.output.ok_or_else(|| {
                    Error::new("glTF is several files, which a pipe cannot carry", "Pass -o NAME.gltf")
                })?;
                let (text, files) = separate::write(document, path)?;
                report.files = files.iter().map(|file| file.0.display().to_string()).collect();
                outputs.extend(files.into_iter().map(|(path, bytes)| Output::File(path, bytes)));
                outputs.push(Output::Bytes(text.into_bytes()));
            }
            Format::Fbx => {
                let written = fbx::write(&document, self.fps)?;
                (report.clips, report.fps, warnings) = (written.takes, Some(written.fps), written.warnings);
                outputs.push(Output::Bytes(written.bytes));
            }
        }
        Ok(Outcome { outputs, warnings, ..Outcome::new(report.summary(), &report) })
    }
}

impl Command {
    fn format_for(&self, output: Option<&Path>) -> Result<Format> {
        let extension = output.and_then(Path::extension).map(|it| it.to_string_lossy().to_lowercase());
        let named = match extension.as_deref() {
            Some("glb" | "vrm") => Some(Format::Glb),
            Some("gltf") => Some(Format::Gltf),
            Some("fbx") => Some(Format::Fbx),
            Some(other) if self.format.is_none() => {
                return Err(Error::new(format!("cannot write the format .{other}"), "End -o in .glb, .gltf or .fbx"));
            }
            _ => None,
        };
        match (self.format, named) {
            (Some(flag), Some(named)) if flag != named => Err(Error::new(
                format!("--format says {}, and -o says {}", flag.extension(), named.extension()),
                "Leave out --format",
            )),
            (flag, named) => Ok(flag.or(named).unwrap_or(Format::Glb)),
        }
    }
}

impl Report {
    fn summary(&self) -> String {
        let parts = [(self.meshes, "mesh"), (self.joints, "joint"), (self.clips.len(), "clip"), (self.images, "image")];
        let parts: Vec<String> =
            parts.iter().filter(|it| it.0 > 0 || it.1 == "mesh").map(|it| count(it.0, it.1)).collect();
        let rescaled =
            (self.rescaled_nodes > 0).then(|| format!("; gave {} unit scale", count(self.rescaled_nodes, "node")));
        let format = ["GLB", "glTF", "FBX"][self.format as usize];
        format!("{format} with {}{}", parts.join(", "), rescaled.unwrap_or_default())
    }
}
