//! Merges vertices by distance, and removes triangles that add nothing.

mod hidden;
mod scene;
mod sight;
mod specks;
mod weld;

use glbcore::character::MeshGroup;
use glbcore::cli::{Common, Job, Outcome, Output, Tool};
use glbcore::document::Document;
use glbcore::geometry::{Bounds, WELD_DISTANCE};
use glbcore::text::{count, grouped};
use glbcore::{Error, Result};
use rayon::prelude::*;
use serde::Serialize;

/// The distances of `--sweep`, as multiples of the default.
const SWEEP: [f32; 7] = [0.0, 0.1, 1.0, 3.0, 10.0, 30.0, 100.0];

/// Merges vertices by distance, without averaging a UV, and removes degenerate and duplicate triangles
#[derive(Debug, clap::Parser)]
#[command(
    name = "glb-weld",
    version,
    after_help = "Examples:\n  glb-weld hero.glb -o welded.glb\n  glb-weld hero.glb --sweep\n  \
                  glb-weld hero.glb --drop-specks --drop-hidden -o clean.glb"
)]
pub struct Command {
    #[command(flatten)]
    common: Common,
    /// Positions this near become one, in the model's units [default: 0.00005 of its longest side]
    #[arg(long, value_name = "D", value_parser = not_negative, allow_negative_numbers = true)]
    distance: Option<f32>,
    /// Print the islands, vertices and triangles that several distances would leave, and write no model
    #[arg(long)]
    sweep: bool,
    /// Remove small islands that float beside the model; eyes and buttons touch it, and stay
    #[arg(long, conflicts_with = "sweep")]
    drop_specks: bool,
    /// Remove inner walls that cannot be seen from outside
    #[arg(long, conflicts_with = "sweep")]
    drop_hidden: bool,
}

fn not_negative(text: &str) -> std::result::Result<f32, String> {
    glbcore::cli::finite(text).ok().filter(|&it| it >= 0.0).ok_or_else(|| "expected zero or a number above it".into())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    distance: f32,
    parts_before: usize,
    islands_after: usize,
    vertices_before: usize,
    vertices_after: usize,
    triangles_before: usize,
    triangles_after: usize,
    #[serde(flatten)]
    welded: weld::Welded,
    specks: usize,
    #[serde(flatten)]
    hidden: hidden::Hidden,
}

#[derive(Serialize)]
struct Sweep {
    sweep: Vec<SweepRow>,
}

#[derive(Serialize)]
struct SweepRow {
    distance: f32,
    islands: usize,
    vertices: usize,
    triangles: usize,
}

impl Tool for Command {
    fn common(&self) -> &Common {
        &self.common
    }

    fn output_extension(&self) -> Option<&str> {
        (!self.sweep).then_some("glb")
    }

    fn run(&self, mut document: Document, job: Job) -> Result<Outcome> {
        let mut groups = MeshGroup::read_all(&document);
        let default = WELD_DISTANCE * longest_side(&groups)?;
        if self.sweep {
            if job.output.is_some_and(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("glb"))) {
                return Err(Error::new("--sweep prints a table and writes no model", "Leave out -o, or --sweep"));
            }
            return Ok(sweep(&groups, default, self.distance));
        }
        let distance = self.distance.unwrap_or(default);
        let (vertices_before, triangles_before) = totals(&groups);
        let parts_before = groups.iter().map(|group| group.surface().islands().count).sum();
        let welded = weld::weld(&mut groups, distance);
        if totals(&groups).1 == 0 && triangles_before > 0 {
            return Err(Error::new(
                format!("no triangle has any area after welding at {distance}"),
                "Use a smaller --distance; --sweep shows what each leaves",
            ));
        }
        let specks = if self.drop_specks { specks::drop_specks(&mut groups) } else { 0 };
        let hidden = if self.drop_hidden { hidden::drop_hidden(&document, &mut groups) } else { Default::default() };
        let islands_after = match specks + hidden.hidden_triangles {
            0 => welded.islands,
            _ => groups.iter().map(|group| group.surface().merged().0.islands().count).sum(),
        };
        let (vertices_after, triangles_after) = totals(&groups);
        MeshGroup::store_all(&groups, &mut document);
        let report = Report {
            distance,
            parts_before,
            islands_after,
            vertices_before,
            vertices_after,
            triangles_before,
            triangles_after,
            welded,
            specks,
            hidden,
        };
        Ok(Outcome::new(report.summary(), &report).with_model(document))
    }
}

impl Report {
    fn summary(&self) -> String {
        let dropped = [(self.specks, "speck"), (self.hidden.hidden_triangles, "hidden triangle")];
        let dropped =
            dropped.iter().filter(|it| it.0 > 0).map(|&(number, noun)| format!("; dropped {}", count(number, noun)));
        format!(
            "{} -> {}, {} -> {}, {} -> {}{}",
            count(self.parts_before, "part"),
            count(self.islands_after, "island"),
            grouped(self.vertices_before),
            count(self.vertices_after, "vertex"),
            grouped(self.triangles_before),
            count(self.triangles_after, "triangle"),
            dropped.collect::<String>(),
        )
    }
}

fn longest_side(groups: &[MeshGroup]) -> Result<f32> {
    let any_shown = groups.iter().any(|group| group.copies > 0);
    let shown = groups.iter().filter(|group| group.copies > 0 || !any_shown);
    let corners = shown.flat_map(|group| {
        group.pieces.iter().flat_map(|piece| {
            let (positions, corners) = (piece.data.positions(), piece.data.triangles.as_flattened());
            corners.iter().map(|&vertex| group.matrix.transform_point3(positions[vertex as usize]))
        })
    });
    Some(Bounds::of(corners).longest_side())
        .filter(|side| side.is_finite())
        .ok_or_else(|| Error::new("its coordinates are too large to work with", "Check the scales of its nodes"))
}

/// Stored vertices and triangles.
fn totals(groups: &[MeshGroup]) -> (usize, usize) {
    let all = || groups.iter().flat_map(|group| &group.pieces).map(|piece| &piece.data);
    (all().map(|data| data.vertex_count()).sum(), all().map(|data| data.triangles.len()).sum())
}

fn sweep(groups: &[MeshGroup], default: f32, asked: Option<f32>) -> Outcome {
    let mut distances: Vec<f32> = SWEEP.iter().map(|multiple| multiple * default).chain(asked).collect();
    distances.sort_by(f32::total_cmp);
    distances.dedup();
    let row = |distance: f32| {
        let mut groups = groups.to_vec();
        let islands = weld::weld(&mut groups, distance).islands;
        let (vertices, triangles) = totals(&groups);
        SweepRow { distance, islands, vertices, triangles }
    };
    let sweep: Vec<SweepRow> = distances.into_par_iter().map(row).collect();
    let mut table = format!("{:>12} {:>10} {:>11} {:>11}\n", "distance", "islands", "vertices", "triangles");
    for row in &sweep {
        let [islands, vertices, triangles] = [row.islands, row.vertices, row.triangles].map(grouped);
        let decimals = if row.distance > 0.0 { (2.0 - row.distance.log10().floor()).max(0.0) as usize } else { 0 };
        let note = if row.distance == default { "  default" } else { "" };
        table += &format!("{:>12.decimals$} {islands:>10} {vertices:>11} {triangles:>11}{note}\n", row.distance);
    }
    Outcome::new(format!("tried {}", count(sweep.len(), "distance")), &Sweep { sweep }).with(Output::Text(table))
}
