//! Merges vertices by distance, and removes triangles that add nothing.

mod command;
mod hidden;
mod specks;
mod visibility;
mod weld;
mod world_surface;

pub use command::Command;

use glbcore::character::MeshGroup;
use glbcore::document::Document;
use glbcore::geometry::{Bounds, WELD_DISTANCE};
use glbcore::text::{count, grouped};
use glbcore::{Error, Result};
use rayon::prelude::*;
use serde::Serialize;

/// The distances of `--sweep`, as multiples of the default.
const SWEEP: [f32; 7] = [0.0, 0.1, 1.0, 3.0, 10.0, 30.0, 100.0];

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Positions this near become one. None takes `WELD_DISTANCE` of the model's longest side.
    pub distance: Option<f32>,
    pub drop_specks: bool,
    pub drop_hidden: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub distance: f32,
    pub parts_before: usize,
    pub islands_after: usize,
    pub vertices_before: usize,
    pub vertices_after: usize,
    pub triangles_before: usize,
    pub triangles_after: usize,
    #[serde(flatten)]
    pub welded: weld::WeldCounts,
    pub specks: usize,
    #[serde(flatten)]
    pub hidden: hidden::HiddenCounts,
}

#[derive(Serialize)]
pub struct Sweep {
    pub sweep: Vec<SweepRow>,
    #[serde(skip)]
    pub default: f32,
}

#[derive(Serialize)]
pub struct SweepRow {
    pub distance: f32,
    pub islands: usize,
    pub vertices: usize,
    pub triangles: usize,
}

pub fn weld(document: &mut Document, options: &Options) -> Result<Report> {
    let mut groups = MeshGroup::read_all(document);
    let (size, parts_before) =
        rayon::join(|| longest_side(&groups), || groups.iter().map(|group| group.surface().islands().count).sum());
    let distance = options.distance.unwrap_or(WELD_DISTANCE * size?);
    let (vertices_before, triangles_before) = totals(&groups);
    let welded = weld::weld(&mut groups, distance);
    if totals(&groups).1 == 0 && triangles_before > 0 {
        return Err(Error::new(
            format!("no triangle has any area after welding at {distance}"),
            "Use a smaller --distance; --sweep shows what each leaves",
        ));
    }
    let specks = if options.drop_specks { specks::drop_specks(&mut groups) } else { 0 };
    let hidden = if options.drop_hidden { hidden::drop_hidden(document, &mut groups) } else { Default::default() };
    let islands_after = match specks + hidden.hidden_triangles {
        0 => welded.islands,
        _ => groups.iter().map(|group| group.surface().merged().0.islands().count).sum(),
    };
    let (vertices_after, triangles_after) = totals(&groups);
    MeshGroup::store_all(&groups, document);
    Ok(Report {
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
    })
}

impl Report {
    pub fn summary(&self) -> String {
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
    let any_shown = groups.iter().any(|group| group.copies() > 0);
    let shown = groups.iter().filter(|group| group.copies() > 0 || !any_shown);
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

/// What several distances would leave, with the one in `options` among them.
pub fn sweep(document: &Document, options: &Options) -> Result<Sweep> {
    let groups = MeshGroup::read_all(document);
    let default = WELD_DISTANCE * longest_side(&groups)?;
    let mut distances: Vec<f32> = SWEEP.iter().map(|multiple| multiple * default).chain(options.distance).collect();
    distances.sort_by(f32::total_cmp);
    distances.dedup();
    let row = |distance: f32| {
        let mut groups = groups.clone();
        let islands = weld::weld(&mut groups, distance).islands;
        let (vertices, triangles) = totals(&groups);
        SweepRow { distance, islands, vertices, triangles }
    };
    Ok(Sweep { sweep: distances.into_par_iter().map(row).collect(), default })
}

impl Sweep {
    pub fn table(&self) -> String {
        let mut table = format!("{:>12} {:>10} {:>11} {:>11}\n", "distance", "islands", "vertices", "triangles");
        for row in &self.sweep {
            let [islands, vertices, triangles] = [row.islands, row.vertices, row.triangles].map(grouped);
            let decimals = if row.distance > 0.0 { (2.0 - row.distance.log10().floor()).max(0.0) as usize } else { 0 };
            let note = if row.distance == self.default { "  default" } else { "" };
            table += &format!("{:>12.decimals$} {islands:>10} {vertices:>11} {triangles:>11}{note}\n", row.distance);
        }
        table
    }
}
