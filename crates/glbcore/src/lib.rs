//! What the tools share. Each layer imports only from those below it:
//! `cli`, `gate`, `rigging`, `springs`, `recognition`, `inference`, `export`, `character`, then `geometry` and
//! `document`, which do not know each other.

pub mod character;
pub mod cli;
pub mod document;
mod error;
pub mod export;
pub mod gate;
pub mod geometry;
pub mod inference;
pub mod raster;
pub mod recognition;
pub mod rigging;
pub mod springs;
pub mod statistics;
pub mod text;
pub mod user_file;

pub use error::{Error, Result};
