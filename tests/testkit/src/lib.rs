//! What the tests share: running the real binaries, building shapes in code, and checking every output.

pub mod meshes;
pub mod motion;
pub mod rigs;
mod run;
pub mod shapes;

pub use figures;
pub use run::{Run, Sandbox, TOOLS, check_glb, corpus, run, run_ok};
