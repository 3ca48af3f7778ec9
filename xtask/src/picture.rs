//! `cargo xtask picture`: the main sample before and after, for the README.

use crate::tools::{PIPELINE, Tools};
use crate::{Result, workspace};
use image::{RgbImage, imageops};

const HEIGHT: u32 = 480;
/// From left to right: the statue, its skeleton, and its walk.
const PANELS: [&str; 3] = [
    "glb-preview {input} --view angle --size 480",
    "glb-preview {output} --view front --size 480 --clip idle --frames 1 --skeleton",
    "glb-preview {output} --view angle --size 800 --clip walk --frames 3",
];

pub fn run() -> Result {
    let (tools, scratch) = (Tools::build("dev")?, tempfile::tempdir()?);
    let panel = scratch.path().join("panel.png");
    let paths = [
        ("input", workspace().join("samples/hero.glb")),
        ("output", scratch.path().join("hero.glb")),
        ("panel", panel.clone()),
    ];
    tools.run(PIPELINE, &paths)?;
    let mut panels = Vec::new();
    for line in PANELS {
        tools.run(&format!("{line} -o {{panel}}"), &paths)?;
        panels.push(image::open(&panel)?.resize(u32::MAX, HEIGHT, imageops::FilterType::Lanczos3).into_rgb8());
    }
    let (mut picture, mut left) = (RgbImage::new(panels.iter().map(RgbImage::width).sum(), HEIGHT), 0);
    for panel in &panels {
        imageops::replace(&mut picture, panel, left, 0);
        left += i64::from(panel.width());
    }
    let folder = workspace().join("docs/images");
    std::fs::create_dir_all(&folder)?;
    Ok(picture.save(folder.join("hero.png"))?)
}
