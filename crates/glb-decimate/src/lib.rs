//! Reduces a model to a triangle budget, keeping its shape, textures, skin and morph targets.

mod assemble;
mod blocks;
mod charts;
mod collapse;
mod features;
mod fit;
mod rebake;
mod samples;
mod source;

use assemble::Level;
use collapse::{Collapsed, Method};
use features::Features;
use glam::Vec3;
use glbcore::character::MeshGroup;
use glbcore::cli::{Common, Job, Outcome, Output, Tool};
use glbcore::document::Document;
use glbcore::text::{count, grouped};
use glbcore::{Error, Result};
use rebake::Original;
use serde::Serialize;
use source::Source;
use std::path::{Path, PathBuf};

/// When the worst collapse is under this share of the model's size, fitting the result gains nothing that shows.
const UNSEEN_ERROR: f32 = 0.0015;

/// Reduces a model to a triangle budget, keeping its shape, textures, skin and morph targets
#[derive(Debug, clap::Parser)]
#[command(
    name = "glb-decimate",
    version,
    group = clap::ArgGroup::new("budget").required(true),
    after_help = "Examples:\n  glb-decimate hero.glb --tris 14000 -o game.glb\n  \
                  glb-decimate hero.glb --lods 14000,6000,1500 -o hero.glb\n  \
                  glb-decimate hero.glb --tris 1500 --rebake -o crowd.glb"
)]
pub struct Command {
    #[command(flatten)]
    common: Common,
    /// The most triangles that the whole file may have
    #[arg(long, value_name = "N", group = "budget", value_parser = triangle_count)]
    tris: Option<usize>,
    /// The share of the triangles to keep, above 0 and up to 1
    #[arg(long, value_name = "R", group = "budget", value_parser = share)]
    ratio: Option<f32>,
    /// One budget for each level of detail; -o hero.glb writes hero_lod0.glb, hero_lod1.glb and so on
    #[arg(long, value_name = "N,N,...", group = "budget", value_delimiter = ',', value_parser = triangle_count)]
    lods: Vec<usize>,
    /// Simplify the bare surface, unwrap it again, and bake the textures and a normal map from the original
    #[arg(long)]
    rebake: bool,
    /// The side of the baked textures
    #[arg(long, value_name = "TEXELS", default_value_t = 1024, requires = "rebake")]
    #[arg(value_parser = clap::value_parser!(u32).range(32..=4096))]
    texture_size: u32,
}

fn triangle_count(text: &str) -> std::result::Result<usize, String> {
    let count = text.trim().parse::<u32>().ok().filter(|&count| count > 0);
    count.map(|count| count as usize).ok_or_else(|| "expected a whole number above zero".into())
}

fn share(text: &str) -> std::result::Result<f32, String> {
    let share = glbcore::cli::positive(text).ok().filter(|&share| share <= 1.0);
    share.ok_or_else(|| "expected a number above 0 and up to 1, such as 0.25".into())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    triangles_before: usize,
    /// Without `--lods`.
    #[serde(flatten)]
    only: Option<LevelReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    levels: Vec<LevelReport>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LevelReport {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    budget: usize,
    triangles_after: usize,
    budget_met: bool,
    method: Method,
    removed_primitives: usize,
    /// With `--rebake`.
    #[serde(skip_serializing_if = "Option::is_none")]
    charts: Option<usize>,
}

impl Tool for Command {
    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, document: Document, job: Job) -> Result<Outcome> {
        if !self.lods.is_empty() && job.output.is_none() {
            return Err(Error::new("--lods writes several files, which a pipe cannot carry", "Pass -o FILE"));
        }
        let groups = MeshGroup::read_all(&document);
        let stored = |group: &MeshGroup| group.pieces.iter().map(|piece| piece.data.triangles.len()).sum::<usize>();
        let before: usize = groups.iter().map(|group| stored(group) * group.copies.max(1)).sum();
        let by_ratio = self.ratio.map(|ratio| ((before as f64 * f64::from(ratio)).round() as usize).max(1));
        let budgets: Vec<usize> = self.tris.or(by_ratio).into_iter().chain(self.lods.iter().copied()).collect();
        let source = budgets.iter().any(|&budget| budget < before).then(|| Source::new(&groups, self.rebake));
        if source.as_ref().is_some_and(|source| !source.surface.area().is_normal()) {
            return Err(Error::new("its triangles have no area, or too much to work with", "Check its scale"));
        }
        let original = source.as_ref().filter(|_| self.rebake).map(|it| Original::new(&document, it)).transpose()?;
        let (mut outputs, mut warnings, mut levels) = (Vec::new(), Vec::new(), Vec::new());
        for (index, budget) in budgets.into_iter().enumerate() {
            let mut result = document.clone();
            let mut level = match source.as_ref().filter(|_| budget < before) {
                Some(source) => self.decimate(&mut result, source, original.as_ref(), budget)?,
                None => LevelReport::new(budget, before, Method::Unchanged),
            };
            for warning in level.warnings().chain(std::mem::take(&mut result.warnings)) {
                if !warnings.contains(&warning) {
                    warnings.push(warning);
                }
            }
            match job.output.filter(|_| !self.lods.is_empty()).map(|path| level_path(path, index)) {
                Some(path) => {
                    level.file = Some(path.display().to_string());
                    outputs.push(Output::File(path, result.to_glb()?));
                }
                None => outputs.push(Output::Model(Box::new(result))),
            }
            levels.push(level);
        }
        let counts: Vec<String> = levels.iter().map(|level| grouped(level.triangles_after)).collect();
        let summary = format!("{} -> {} triangles", grouped(before), counts.join(", "));
        let only = if self.lods.is_empty() { levels.pop() } else { None };
        let outcome = Outcome::new(summary, &Report { triangles_before: before, only, levels });
        Ok(outputs.into_iter().fold(outcome.with_warnings(warnings), Outcome::with))
    }
}

fn level_path(output: &Path, level: usize) -> PathBuf {
    let mut name = output.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_lod{level}.glb"));
    output.with_file_name(name)
}

impl Command {
    fn decimate(
        &self,
        document: &mut Document,
        source: &Source,
        original: Option<&Original>,
        budget: usize,
    ) -> Result<LevelReport> {
        let features = Features::new(document, source);
        let Collapsed { triangles, method, error } = collapse::collapse(source, &features, budget);
        let level = if method == Method::KeepSeams && error < UNSEEN_ERROR {
            Level { moves: vec![Vec3::ZERO; source.merged.positions.len()], looks: triangles.clone(), triangles }
        } else {
            let simplified = source.over_points(&triangles);
            let samples = samples::pair(&source.merged, &simplified);
            let looks = match method {
                Method::KeepSeams => triangles.clone(),
                _ => charts::looks(source, &triangles, &samples),
            };
            Level { moves: fit::fit(source, &simplified, &samples), triangles, looks }
        };
        let mut meshes = assemble::assemble(source, &level);
        let baked = original.map(|it| rebake::rebake(source, it, &mut meshes, self.texture_size)).transpose()?;
        let pieces = source.members.iter().map(|member| member.piece);
        document.replace_primitives(pieces.zip(&meshes).map(|(piece, data)| (piece.mesh, piece.primitive, data)));
        baked.iter().try_for_each(|baked| baked.install(document))?;
        Ok(LevelReport {
            removed_primitives: meshes.iter().filter(|data| data.triangles.is_empty()).count(),
            charts: baked.map(|baked| baked.charts),
            ..LevelReport::new(budget, source.drawn(&level.looks), method)
        })
    }
}

impl LevelReport {
    fn new(budget: usize, triangles_after: usize, method: Method) -> Self {
        let budget_met = triangles_after <= budget;
        Self { file: None, budget, triangles_after, budget_met, method, removed_primitives: 0, charts: None }
    }

    fn warnings(&self) -> impl Iterator<Item = String> {
        let (budget, after) = (grouped(self.budget), count(self.triangles_after, "triangle"));
        let over = format!("{after} remain, over the budget of {budget}: any fewer would leave nothing to draw");
        let method = match self.method {
            Method::CrossSeams if self.charts.is_none() => {
                Some(format!("UV seams had to move to reach {budget} triangles; --rebake keeps the colours in place"))
            }
            Method::Cluster => Some(format!(
                "edges shared by many triangles blocked {budget} triangles, so near vertices were merged regardless"
            )),
            _ => None,
        };
        let removed = format!("{} too small for {budget} triangles went", count(self.removed_primitives, "primitive"));
        [(!self.budget_met).then_some(over), method, (self.removed_primitives > 0).then_some(removed)]
            .into_iter()
            .flatten()
    }
}
