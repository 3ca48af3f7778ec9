//! Training the recogniser. `docs/recogniser.md` has the recipe.

mod animals;
mod clay;
mod dice;
mod example;
mod faces;
mod garments;
mod labelled;
mod labels;
mod mannequin;
mod objects;
mod posing;
mod prepare;
mod props;
mod records;
mod scenes;
mod stock;

pub use faces::TrainFace;

use crate::tools::{files_in, spawn_piped};
use crate::{Result, workspace};
use example::Example;
use rayon::prelude::*;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

/// A scene costs more to make than to draw, so it is drawn again from another side, this many batches later.
const ROUND: usize = 40;
const VIEWS_OF_A_SCENE: usize = 2;

#[derive(clap::Args)]
pub struct Examples {
    /// Each model has a label NAME.json beside it, or a row in its folder's INDEX.tsv
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// The folder to write them to
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
}

impl Examples {
    pub fn run(&self) -> Result {
        std::fs::create_dir_all(&self.output)?;
        let labels = self.folders.iter().map(|folder| labels::read_folder(folder)).collect::<Result<Vec<_>>>()?;
        labels.into_par_iter().flatten().for_each(|(model, label)| {
            let write = || -> Result {
                let name = model.with_extension("json");
                let example = serde_json::to_vec(&prepare::example(&model, &label)?)?;
                Ok(std::fs::write(self.output.join(name.file_name().unwrap_or_default()), example)?)
            };
            if let Err(error) = write() {
                eprintln!("xtask: warning: {} is left out: {error}", model.display());
            }
        });
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Views {
    /// The folder that `examples` wrote
    examples: PathBuf,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Views {
    /// Ends when the reader has had enough.
    pub fn run(&self) -> Result {
        let read = |file: &PathBuf| -> Result<Example> {
            serde_json::from_slice(&std::fs::read(file)?).map_err(|error| format!("{}: {error}", file.display()).into())
        };
        let examples = files_in(&self.examples, &["json"])?.iter().map(read).collect::<Result<Vec<_>>>()?;
        let (stock, mut dice) = (stock::Stock::new(&examples), dice::Dice::new(self.seed));
        let mut output = std::io::stdout().lock();
        writeln!(output, "{}", records::header())?;
        loop {
            let round: Vec<_> = (0..ROUND).map(|_| records::scenes(&stock, &mut dice)).collect();
            for scenes in round.iter().cycle().take(VIEWS_OF_A_SCENE * ROUND) {
                if output.write_all(&records::batch(scenes, &mut dice)).is_err() {
                    return Ok(());
                }
            }
        }
    }
}

#[derive(clap::Args)]
pub struct Train {
    #[command(flatten)]
    views: Views,
    /// A Python with the packages of xtask/trainer/requirements.txt
    #[arg(long, value_name = "PROGRAM", default_value = "python3")]
    python: PathBuf,
    /// Passed on to xtask/trainer/train.py, such as `-- --minutes 20`
    #[arg(last = true)]
    flags: Vec<String>,
}

impl Train {
    pub fn run(&self) -> Result {
        let (mut views, mut trainer) = (Command::new(std::env::current_exe()?), Command::new(&self.python));
        views.arg("views").arg(&self.views.examples).args(["--seed", &self.views.seed.to_string()]);
        trainer.arg(workspace().join("xtask/trainer/train.py")).arg("--output");
        trainer.arg(workspace().join("crates/glbcore/src/recognition/network.weights")).args(&self.flags);
        // glibc would hand every large tensor back to the system, and fault it in again in the next step.
        trainer.envs(["MALLOC_TRIM_THRESHOLD_", "MALLOC_MMAP_THRESHOLD_"].map(|name| (name, "4000000000")));
        for mut child in spawn_piped(vec![views, trainer])?.into_iter().rev() {
            child.wait()?.success().then_some(()).ok_or("training failed")?;
        }
        Ok(())
    }
}
