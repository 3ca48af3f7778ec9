//! Training glb-face's network. `docs/face-network.md` has the recipe.

use super::dice::Dice;
use crate::tools::files_in;
use crate::{Result, workspace};
use glam::Vec3;
use glb_face::training::{CloseUp, Head, Window, close_window, read_pins};
use glb_face::{Landmark, Points};
use glbcore::character::{Binding, Figure, Placement};
use glbcore::document::Document;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// As `xtask/trainer/face_examples.py` reads them.
const SIDE: u32 = 192;
/// A picture is this many times as wide as a close look at its face, or as its head where there is none, so that the
/// trainer can crop it in many ways.
const ROUND_FACE: f32 = 2.8;
const ROUND_HEAD: f32 = 1.4;
/// Degrees round the head.
const VIEWS: [f32; 7] = [0.0, 6.0, -6.0, 16.0, -16.0, 32.0, -32.0];

#[derive(clap::Args)]
pub struct TrainFace {
    /// Each rigged NAME.glb has a file of pins NAME.face.json beside it, with no pins where it has no face
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// A Python with the packages of xtask/trainer/requirements.txt
    #[arg(long, value_name = "PROGRAM", default_value = "python3")]
    python: PathBuf,
    /// Passed on to xtask/trainer/train_face.py, such as `-- --steps 4000`
    #[arg(last = true)]
    flags: Vec<String>,
}

impl TrainFace {
    pub fn run(&self) -> Result {
        let mut trainer = Command::new(&self.python);
        trainer.arg(workspace().join("xtask/trainer/train_face.py")).arg("--output");
        trainer.arg(workspace().join("crates/glb-face/src/network.weights")).args(&self.flags);
        let (mut trainer, mut dice) = (trainer.stdin(Stdio::piped()).spawn()?, Dice::new(1));
        let mut examples = trainer.stdin.take().ok_or("the trainer has no input")?;
        for folder in &self.folders {
            for model in files_in(folder, &["glb"])? {
                examples.write_all(&records(&model, &mut dice)?)?;
            }
        }
        drop(examples);
        Ok(trainer.wait()?.success().then_some(()).ok_or("training failed")?)
    }
}

fn records(model: &Path, dice: &mut Dice) -> Result<Vec<u8>> {
    let document = Document::open(model, false)?;
    let points = read_pins(&model.with_extension("face.json"), Placement::read(&document))?;
    let figure = Figure::read(&document);
    let binding = Binding::read(&document, &figure);
    let head = Head::new(&document, &figure, &binding);
    let whole = head.window().ok_or_else(|| format!("{} has no head bone", model.display()))?.scaled(ROUND_HEAD);
    let front = close_window(&points, head.facing).map_or(whole, |window| window.scaled(ROUND_FACE));
    let mut records =
        VIEWS.map(|round| record(&head, front.orbited(round, dice.about(round.abs().min(11.0))), &points)).concat();
    // The back of a head is one more thing that is no face.
    records.extend(record(&head, whole.orbited(180.0 + dice.about(20.0), 0.0), &Points::new()));
    Ok(records)
}

/// The pixels as bytes; then for each landmark its place, and 1 where that is known.
fn record(head: &Head, window: Window, points: &Points) -> Vec<u8> {
    let pixels = CloseUp::render(head, window, 2 * SIDE).channels();
    let bytes = bytemuck::cast_slice::<_, f32>(&pixels).iter().map(|value| (value * 127.0).round() as i8 as u8);
    let seen = |&point: &Vec3| window.to_world().inverse().transform_point3(point).with_z(1.0);
    let places = Landmark::ALL.map(|landmark| points.get(&landmark).map_or(Vec3::ZERO, seen));
    bytes.chain(bytemuck::cast_slice(&places).iter().copied()).collect()
}
