//! What to draw.

use crate::camera::View;
use crate::look::Look;
use crate::materials::Materials;
use crate::panel::Painter;
use crate::stage::Stage;
use clap::value_parser;
use glbcore::Result;
use glbcore::character::Clip;
use glbcore::document::Document;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Show {
    /// The model's own colours and textures
    Texture,
    /// Each bone's surface in a colour of its own
    Bones,
    /// Each connected piece in a colour of its own
    Islands,
    /// The triangles
    Wireframe,
    /// Stretched surface in red and crushed surface in blue
    Damage,
}

#[derive(Debug, clap::Args)]
pub struct Options {
    /// How to colour the surface [default: texture, or damage with --poses]
    #[arg(long, value_name = "LOOK")]
    pub show: Option<Show>,
    /// Colour one bone's weights, from blue at 0 to red at 1
    #[arg(long, value_name = "BONE", conflicts_with = "show")]
    pub weights: Option<String>,
    /// Draw these clips, by name or by number from 0; `all` for every one [default: the rest pose and a walk]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub clip: Vec<String>,
    /// Draw the range-of-motion poses
    #[arg(long)]
    pub poses: bool,
    /// In a GIF, go once round the model [default: only for a model without clips]
    #[arg(long, conflicts_with = "view")]
    pub turntable: bool,
    /// Where to look from
    #[arg(long, value_name = "VIEWS", value_delimiter = ',')]
    pub view: Vec<View>,
    /// Look closely at one joint
    #[arg(long, value_name = "BONE")]
    pub focus: Option<String>,
    /// Draw a grid with coordinates, to read positions from
    #[arg(long)]
    pub grid: bool,
    /// Draw the skeleton in every picture, not only at rest
    #[arg(long, overrides_with = "no_skeleton")]
    pub skeleton: bool,
    /// Draw no skeleton
    #[arg(long)]
    pub no_skeleton: bool,
    /// Pictures of each clip [default: 6 on a sheet, 25 a second in a GIF]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=500))]
    pub frames: Option<u32>,
    /// The longer side of one view, in pixels [default: 600 on a sheet, 400 in a GIF, 256 on a contact sheet]
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u32).range(32..=4096))]
    pub size: Option<u32>,
}

impl Options {
    pub fn look(&self, document: &Document, stage: &Stage) -> Result<Look> {
        let binding = &stage.binding;
        if let Some(bone) = &self.weights {
            return Ok(Look::weights(binding, binding.find(bone)?));
        }
        Ok(match self.show.unwrap_or(if self.poses { Show::Damage } else { Show::Texture }) {
            Show::Texture => Look::Textured(Materials::read(document, &stage.figure)),
            Show::Bones => stage.require_skin().map(|()| Look::bones(binding))?,
            Show::Islands => Look::islands(binding),
            Show::Wireframe => Look::Wireframe,
            Show::Damage => Look::Damage,
        })
    }

    pub fn painter<'a>(&self, stage: &'a Stage, look: &'a Look) -> Result<Painter<'a>> {
        let focus = self.focus.as_ref().map(|bone| stage.binding.find(bone)).transpose()?;
        Ok(Painter { binding: &stage.binding, look, skeleton: !self.no_skeleton, grid: self.grid, focus })
    }

    pub fn clips<'a>(&self, stage: &'a Stage) -> Result<Vec<&'a Clip>> {
        match self.clip.as_slice() {
            [] if self.poses || self.grid => Ok(Vec::new()),
            [] => Ok(Vec::from_iter(stage.default_clip())),
            [all] if all == "all" && !stage.clips.is_empty() => Ok(stage.clips.iter().collect()),
            names => names.iter().map(|name| stage.clip(name)).collect(),
        }
    }
}
