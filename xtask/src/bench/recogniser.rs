//! `cargo xtask bench-recogniser`: what recognition adds to a tool.

use crate::Result;
use glbcore::character::Figure;
use glbcore::document::Document;
use glbcore::recognition::{Bearing, ColouredSurface, Sight, Views};
use std::path::Path;
use std::time::Instant;

pub fn run(model: &Path) -> Result {
    let document = Document::open(model, false)?;
    let figure = Figure::read(&document);
    figure.require_surface()?;
    let surface = ColouredSurface::of_figure(&document, &figure);
    let (before, start) = (kilobytes("VmRSS")?, Instant::now());
    // Decoding the textures may have set a higher peak.
    std::fs::write("/proc/self/clear_refs", "5")?;
    Sight::of(&surface, Bearing::find(&surface, None, None).turn(), Views::First);
    let (milliseconds, megabytes) = (start.elapsed().as_millis(), (kilobytes("VmHWM")? - before) / 1000.0);
    println!("{} triangles: {milliseconds} ms, {megabytes:.1} MB", figure.triangles.len());
    Ok(())
}

/// A figure of this process's memory, as Linux counts it.
fn kilobytes(name: &str) -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find(|line| line.starts_with(name)).ok_or("the system does not report memory")?;
    Ok(line.split_whitespace().nth(1).unwrap_or_default().parse()?)
}
