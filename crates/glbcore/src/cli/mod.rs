//! The command line that every tool shares: input and output, reports and exit codes.

mod files;
mod outcome;
mod run;

pub use files::write_whole;
pub use outcome::{Outcome, Output};
pub use run::main;

use crate::Result;
use crate::document::Document;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Default, clap::Args)]
pub struct Common {
    /// A GLB, glTF, VRM, FBX or OBJ file, or a folder of them; standard input when absent or `-`
    pub input: Option<PathBuf>,
    /// Where to write, which may be the input itself; standard output when absent
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Print no summary line
    #[arg(short, long)]
    pub quiet: bool,
    /// Write the full report as JSON
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Let a model read files from outside its own folder
    #[arg(long)]
    pub allow_outside: bool,
}

/// One model's way through a tool. None stands for standard input or output.
#[derive(Debug, Clone, Copy)]
pub struct Job<'a> {
    pub input: Option<&'a Path>,
    pub output: Option<&'a Path>,
}

pub trait Tool: clap::Parser + Sync {
    fn common(&self) -> &Common;

    fn run(&self, document: Document, job: Job) -> Result<Outcome>;

    /// The extension of what is written for each model of a folder; None when the tool only prints.
    fn output_extension(&self) -> Option<&str> {
        Some("glb")
    }
}

/// For clap: a finite number above zero.
pub fn positive(text: &str) -> std::result::Result<f32, String> {
    finite(text).ok().filter(|&number| number > 0.0).ok_or_else(|| "expected a number above zero".into())
}

/// For clap: any finite number.
pub fn finite(text: &str) -> std::result::Result<f32, String> {
    text.parse::<f32>().ok().filter(|number| number.is_finite()).ok_or_else(|| "expected a number".into())
}
