//! Generates clips for a rig.
//!
//! `puppet` sees any rig in one standard way, and `anatomy` finds its limbs and turns `controls` into postures.
//! `moves` are controls over time. Performed, they are a `take`, which `reel` bakes into the document.

mod anatomy;
mod controls;
mod curve;
mod follow;
mod keys;
mod library;
mod listing;
mod moves;
mod prompt;
mod puppet;
mod reel;
mod sequence;
mod style;
mod take;

use anatomy::Anatomy;
use glbcore::character::Rig;
use glbcore::cli::{Common, Job, Outcome, Tool};
use glbcore::document::Document;
use glbcore::text::nearest;
use glbcore::{Error, Result};
use library::Library;
use moves::Action;
use puppet::Puppet;
use rayon::prelude::*;
use reel::Reel;
use std::path::PathBuf;
use style::Style;
use take::Take;

const EXAMPLES: &str = "Examples:
  glb-animate hero.glb --clips idle,walk,run -o out.glb
  glb-animate dragon.glb --list
  glb-animate hero.glb --prompt 'walk slowly like an injured warrior, then wave' -o out.glb
  glb-animate hero.glb --keys bow.json -o out.glb";

/// Generates clips for a rig: gaits and actions by name, from plain words, or from key poses
#[derive(Debug, clap::Parser)]
#[command(name = "glb-animate", version, after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    common: Common,
    /// The clips to make, or `all` [default: idle,walk for a humanoid and idle,move for any other body]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    clips: Vec<String>,
    /// Print the clips that this rig can do, and write no model
    #[arg(long, conflicts_with_all = ["clips", "prompt", "keys", "root_motion"])]
    list: bool,
    /// Make a clip from a fixed vocabulary of actions, styles, sides and counts; may be repeated
    #[arg(long, value_name = "TEXT")]
    prompt: Vec<String>,
    /// The name of a prompt's clip, in the order of the prompts [default: its actions, joined by `_`]
    #[arg(long, value_name = "NAME", requires = "prompt", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: Vec<String>,
    /// A file of clips that prompts can ask for by name; they are retargeted to this rig
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// Bake the key poses in a JSON file
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    /// Make gaits travel, instead of playing in place
    #[arg(long)]
    root_motion: bool,
    /// Keys a second
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u8).range(10..=120))]
    fps: u8,
}

impl Tool for Command {
    fn common(&self) -> &Common {
        &self.common
    }

    fn output_extension(&self) -> Option<&str> {
        (!self.list).then_some("glb")
    }

    fn run(&self, document: Document, _job: Job) -> Result<Outcome> {
        if self.library.is_some() && self.prompt.is_empty() && !self.list {
            return Err(Error::new(
                "--library has no prompt to serve",
                "Add --prompt, or use glb-clipmerge to take all its clips",
            ));
        }
        if !self.name.is_empty() && self.name.len() != self.prompt.len() {
            return Err(Error::new(
                "the names do not pair with the prompts",
                "Give --name once for each --prompt, or never",
            ));
        }
        let rig = Rig::read(&document).ok_or_else(|| Error::new("it has no skeleton", "Rig it first, with glb-rig"))?;
        let puppet = Puppet::new(&document, &rig)?;
        let anatomy = Anatomy::new(&puppet, &rig.chains());
        let library =
            self.library.as_ref().map(|path| Library::open(path, self.common.allow_outside, &document)).transpose()?;
        if self.list {
            return Ok(listing::list(&anatomy, library.as_ref()));
        }

        let (mut reel, fps) = (Reel::new(rig.body, self.root_motion), f32::from(self.fps));
        let mut actions = self.actions(&anatomy)?;
        let perform = |action: &Action| Take::perform(&anatomy, &action.motion(&anatomy, Style::default()), fps);
        for (action, take) in actions.iter().zip(actions.par_iter().map(perform).collect::<Vec<_>>()) {
            reel.add(&puppet, action.name(), &take, Vec::new())?;
        }
        for (place, text) in self.prompt.iter().enumerate() {
            let prompted = prompt::perform(&anatomy, text, library.as_ref(), fps)?;
            let name = self.name.get(place).cloned().unwrap_or_else(|| prompted.account.clip_name());
            reel.add(&puppet, &name, &prompted.take, Vec::new())?;
            reel.prompts.push(prompted.account);
            actions.extend(prompted.actions);
        }
        if let Some(path) = &self.keys {
            for keyed in keys::bake(&anatomy, &document, path, fps)? {
                reel.add(&puppet, &keyed.name, &keyed.take, keyed.morphs)?;
                reel.warnings.extend(keyed.warnings);
            }
        }
        reel.warnings.extend(actions.iter().filter_map(|action| action.shortcoming(&anatomy)));
        if let Some(leg) = anatomy.legs.first().filter(|leg| leg.ground > 0.0) {
            let gap = leg.ground * puppet.unit;
            reel.warnings.push(format!(
                "a hem hangs {gap:.3} below its soles, so it walks on air. Lower it by that much in the engine"
            ));
        }
        if puppet.bare && !document.meshes.is_empty() {
            reel.warnings
                .push("its mesh is not bound to the skeleton, so only the bones move. Bind it with glb-rig".into());
        }
        Ok(reel.finish(document))
    }
}

impl Command {
    fn actions(&self, anatomy: &Anatomy) -> Result<Vec<Action>> {
        if self.clips.is_empty() && self.prompt.is_empty() && self.keys.is_none() {
            return Ok(vec![Action::Idle, if anatomy.is_humanoid() { Action::Walk } else { Action::Move }]);
        }
        let mut actions = Vec::new();
        for name in self.clips.iter().map(|name| name.trim()) {
            let named = match Action::named(name) {
                Some(action) => vec![action.for_body(anatomy)?],
                None if name == "all" => Action::all_for(anatomy),
                None => {
                    let near =
                        nearest(name, Action::all_for(anatomy).into_iter().map(Action::name)).unwrap_or_default();
                    let remedy = format!("The nearest is \"{near}\". {}", Action::offer(anatomy));
                    return Err(Error::new(format!("there is no clip \"{name}\""), remedy));
                }
            };
            actions.extend(named.into_iter().filter(|action| !actions.contains(action)).collect::<Vec<_>>());
        }
        Ok(actions)
    }
}
