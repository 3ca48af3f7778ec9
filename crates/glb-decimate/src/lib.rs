//! Reduces a model to a triangle budget, keeping its shape, textures, skin and morph targets.

mod assemble;
mod blocks;
mod charts;
mod collapse;
mod command;
mod features;
mod fit;
mod rebake;
mod samples;
mod source;

pub use collapse::Method;
pub use command::Command;

use assemble::SimplifiedSurface;
use collapse::Collapsed;
use features::VertexFeatures;
use glam::Vec3;
use glbcore::character::MeshGroup;
use glbcore::document::Document;
use glbcore::text::{count, grouped};
use glbcore::{Error, Result};
use rebake::Original;
use serde::Serialize;
use source::Source;

/// When the worst collapse is under this share of the model's size, fitting the result gains nothing that shows.
const UNSEEN_ERROR: f32 = 0.0015;

#[derive(Debug, Clone, Copy)]
pub enum Budget {
    /// The most that the whole file may have.
    Triangles(usize),
    /// The share to keep.
    Ratio(f32),
}

#[derive(Debug, Clone)]
pub struct Options {
    pub budget: Budget,
    /// Simplifies the bare surface, unwraps it again, and bakes the textures from the original.
    pub rebake: bool,
    /// The side of the baked textures, in texels.
    pub texture_size: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { budget: Budget::Triangles(14_000), rebake: false, texture_size: 1024 }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub triangles_before: usize,
    /// Without `--lods`.
    #[serde(flatten)]
    pub only: Option<LevelReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<LevelReport>,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LevelReport {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub budget: usize,
    pub triangles_after: usize,
    pub budget_met: bool,
    pub method: Method,
    pub removed_primitives: usize,
    /// With `--rebake`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub charts: Option<usize>,
}

impl Report {
    pub fn summary(&self) -> String {
        let counts = Vec::from_iter(self.only.iter().chain(&self.levels).map(|level| grouped(level.triangles_after)));
        format!("{} -> {} triangles", grouped(self.triangles_before), counts.join(", "))
    }
}

pub fn decimate(document: &mut Document, options: &Options) -> Result<Report> {
    let (mut report, mut models) = levels_of_detail(document, &[options.budget], options)?;
    (report.only, *document) = (report.levels.pop(), models.remove(0));
    Ok(report)
}

/// One model for each of `budgets`, which take the place of the one in `options`.
pub fn levels_of_detail(document: &Document, budgets: &[Budget], options: &Options) -> Result<(Report, Vec<Document>)> {
    let groups = MeshGroup::read_all(document);
    let stored = |group: &MeshGroup| group.pieces.iter().map(|piece| piece.data.triangles.len()).sum::<usize>();
    let before: usize = groups.iter().map(|group| stored(group) * group.copies().max(1)).sum();
    let in_triangles = |budget: &Budget| match *budget {
        Budget::Triangles(triangles) => triangles,
        Budget::Ratio(ratio) => ((before as f64 * f64::from(ratio)).round() as usize).max(1),
    };
    let budgets: Vec<usize> = budgets.iter().map(in_triangles).collect();
    let source = budgets.iter().any(|&budget| budget < before).then(|| Source::new(&groups, options.rebake));
    if source.as_ref().is_some_and(|source| !source.area.is_normal()) {
        return Err(Error::new("its triangles have no area, or too much to work with", "Check its scale"));
    }
    let original = source.as_ref().filter(|_| options.rebake).map(|it| Original::new(document, it)).transpose()?;
    let (mut models, mut warnings, mut levels) = (Vec::new(), Vec::new(), Vec::new());
    for budget in budgets {
        let mut result = document.clone();
        let level = match source.as_ref().filter(|_| budget < before) {
            Some(source) => reduce(&mut result, source, original.as_ref(), budget, options)?,
            None => LevelReport::new(budget, before, Method::Unchanged),
        };
        for warning in level.warnings().chain(std::mem::take(&mut result.warnings)) {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        models.push(result);
        levels.push(level);
    }
    Ok((Report { triangles_before: before, only: None, levels, warnings }, models))
}

fn reduce(
    document: &mut Document,
    source: &Source,
    original: Option<&Original>,
    budget: usize,
    options: &Options,
) -> Result<LevelReport> {
    let features = VertexFeatures::new(document, source);
    let Collapsed { triangles, method, error } = collapse::collapse(source, &features, budget);
    let level = if method == Method::KeepSeams && error < UNSEEN_ERROR {
        SimplifiedSurface {
            moves: vec![Vec3::ZERO; source.merged.positions.len()],
            looks: triangles.clone(),
            triangles,
        }
    } else {
        let simplified = source.over_points(&triangles);
        let samples = samples::pair(&source.merged, &simplified);
        let looks = match method {
            Method::KeepSeams => triangles.clone(),
            _ => charts::looks(source, &triangles, &samples),
        };
        SimplifiedSurface { moves: fit::fit(source, &simplified, &samples), triangles, looks }
    };
    let mut meshes = assemble::assemble(source, &level);
    let baked = original.map(|it| rebake::rebake(source, it, &mut meshes, options.texture_size)).transpose()?;
    let pieces = source.members.iter().map(|member| member.piece);
    document.replace_primitives(pieces.zip(&meshes).map(|(piece, data)| (piece.mesh, piece.primitive, data)));
    baked.iter().try_for_each(|baked| baked.install(document))?;
    if method == Method::CrossSeams && baked.is_none() {
        let (budget, has_uvs) = (grouped(budget), source.members.iter().any(|it| it.piece.data.uvs(0).is_some()));
        document.warnings.push(match has_uvs {
            true => format!("UV seams had to move to reach {budget} triangles; --rebake keeps the colours in place"),
            false => format!("borders between parts had to move to reach {budget} triangles"),
        });
    }
    Ok(LevelReport {
        removed_primitives: meshes.iter().filter(|data| data.triangles.is_empty()).count(),
        charts: baked.map(|baked| baked.charts),
        ..LevelReport::new(budget, source.drawn(&level.looks), method)
    })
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
