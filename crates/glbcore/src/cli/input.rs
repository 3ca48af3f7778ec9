//! Reading a job's model.

use super::memory::{self, Memory, Reservation};
use crate::document::{Document, Origin};
use crate::{Error, Result};
use std::io::{self, IsTerminal};
use std::path::Path;

/// A model that is still to be read, so that a tool can refuse its flags first.
pub struct Input<'a> {
    /// None for standard input.
    path: Option<&'a Path>,
    allow_outside: bool,
    /// The bound that the models of a folder share.
    memory: Option<&'a Memory>,
    /// Held until the job's outputs are written.
    reserved: Option<Reservation<'a>>,
    /// What the reader had to say.
    pub(super) warnings: Vec<String>,
}

impl<'a> Input<'a> {
    pub(super) fn new(path: Option<&'a Path>, allow_outside: bool, memory: Option<&'a Memory>) -> Self {
        Self { path, allow_outside, memory, reserved: None, warnings: Vec::new() }
    }

    /// For a tool that needs much working memory. While the steps before it run, it has the system map that.
    pub fn read_warmed_up(&mut self) -> Result<Document> {
        /// `prepare_for_one_job` makes the allocator keep blocks of under 8 MB, and twice that in all.
        const BLOCK: usize = 1 << 20;
        const BLOCKS: usize = 14;
        if self.path.is_none() {
            std::hint::black_box(vec![vec![1u8; BLOCK]; BLOCKS]);
        }
        self.read()
    }

    pub fn read(&mut self) -> Result<Document> {
        let mut document = match self.path {
            Some(path) => {
                let _reading = self.memory.map(|it| it.reserve(memory::to_read(path)));
                Document::open(path, self.allow_outside)?
            }
            None if io::stdin().is_terminal() => {
                return Err(Error::new("there is no model to read", "Name a file, pipe one in, or see --help"));
            }
            None => {
                widen_pipe();
                Document::read_stream(io::stdin().lock(), &Origin { path: None, allow_outside: self.allow_outside })?
            }
        };
        self.reserved = self.memory.map(|it| it.reserve(memory::to_work_on(&document)));
        self.warnings.append(&mut document.warnings);
        Ok(document)
    }
}

/// The step before can then hand over a model in a few turns. Anything but a pipe refuses, which is no matter.
fn widen_pipe() {
    #[cfg(target_os = "linux")]
    rustix::pipe::fcntl_setpipe_size(io::stdin(), 1 << 20).ok();
}
