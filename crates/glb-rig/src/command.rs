//! The command line.

use crate::{Options, Rest, rig};
use glbcore::Result;
use glbcore::cli::{Common, FileUse, FitFlags, Input, Job, Outcome, Output, Tool, choice};
use glbcore::rigging::reskin;
use std::path::PathBuf;

const EXAMPLES: &str = "Examples:
  glb-rig hero.glb -o rigged.glb
  glb-rig wizard.glb --cloth --fingers --sockets --props split -o rigged.glb
  glb-rig hero.glb --names godot --rest t -o rigged.glb
  glb-rig hero.glb --save-skeleton bones.json -o rigged.glb   # edit bones.json, then:
  glb-rig hero.glb --skeleton bones.json -o rigged.glb
  glb-rig rigged.glb --mark leftProp=0.45,1,0.2 --pin leftHand=0.4,1,0.1 -o fixed.glb";

/// Fits a skeleton to a mesh and solves its skin weights
#[derive(Debug, clap::Parser)]
#[command(name = "glb-rig", version, after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    fit: FitFlags,
    /// Write the skeleton as JSON, to edit and pass to --skeleton
    #[arg(long, value_name = "FILE")]
    save_skeleton: Option<PathBuf>,
    /// What the bones are called: mixamo, godot, unity, unreal, vrm, rigify, or a JSON file of names by role
    #[arg(long, value_name = "SCHEME|FILE", default_value = "mixamo")]
    names: PathBuf,
    /// The pose that the bones rest in
    #[arg(long, value_name = "POSE", value_parser = choice::<Rest>(), default_value = "mesh", ignore_case = true)]
    rest: Rest,
    /// Give each vertex one bone
    #[arg(long)]
    rigid: bool,
    /// Cut the mesh into a closed part per bone, and hang each on its bone instead of skinning it
    #[arg(long)]
    parts: bool,
    /// Keep the file's skeleton and clips, and solve only new weights
    #[arg(long, conflicts_with_all = ["body", "height", "up", "yaw", "arms", "legs", "cloth", "fingers", "sockets", "props", "pins", "skeleton", "save_skeleton", "names", "rest", "parts"])]
    reskin: bool,
}

impl Tool for Command {
    fn common(&self) -> &Common {
        &self.common
    }

    fn reads(&self) -> Vec<FileUse> {
        let names = self.names.exists().then(|| FileUse::other("the table of names", &self.names));
        self.fit.reads().into_iter().chain(names).collect()
    }

    fn writes(&self, job: Job) -> Vec<FileUse> {
        job.output.map(FileUse::model).into_iter().chain(self.saved_skeleton(job)).collect()
    }

    fn run(&self, input: &mut Input, job: Job) -> Result<Outcome> {
        let (mut document, fit) = (input.read_warmed_up()?, self.fit.options());
        if self.reskin {
            let report = reskin(&mut document, self.rigid, &fit.marks)?;
            return Ok(Outcome::new("solved new weights on the file's skeleton", &report).with_model(document));
        }
        let options = Options { fit, names: self.names.clone(), rest: self.rest, rigid: self.rigid, parts: self.parts };
        let report = rig(&mut document, &options)?;
        let mut outcome = Outcome::new(report.summary(), &report).with_warnings(report.warnings).with_model(document);
        outcome.outputs.extend(self.saved_skeleton(job).map(|file| Output::File(file, report.skeleton_json.into())));
        Ok(outcome)
    }
}

impl Command {
    fn saved_skeleton(&self, job: Job) -> Option<FileUse> {
        self.save_skeleton.as_ref().map(|path| FitFlags::skeleton_file(&job.side_file(path)))
    }
}
