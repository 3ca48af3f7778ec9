//! Reading a job's input and writing its outputs.

use super::whole_file::{send, write_pieces};
use super::{Output, write_whole};
use crate::document::{Document, Origin};
use crate::text::printable;
use crate::{Error, Result};
use std::io::{self, ErrorKind, IsTerminal};
use std::path::Path;

pub(super) fn read_model(input: Option<&Path>, allow_outside: bool) -> Result<Document> {
    match input {
        Some(path) => Document::open(path, allow_outside),
        None if io::stdin().is_terminal() => {
            Err(Error::new("there is no model to read", "Name a file, pipe one in, or see --help"))
        }
        None => Document::read_stream(io::stdin().lock(), &Origin { path: None, allow_outside }),
    }
}

/// Side files go first, so that a job whose main output exists is complete.
pub(super) fn write_outputs(mut outputs: Vec<Output>, to: Option<&Path>) -> Result<()> {
    outputs.sort_by_key(|output| !matches!(output, Output::File(..)));
    outputs.into_iter().try_for_each(|output| match output {
        Output::Model(document) => {
            write_binary(to, &Vec::from_iter(document.to_glb_pieces()?.iter().map(AsRef::as_ref)))
        }
        Output::Bytes(bytes) => write_binary(to, &[&bytes]),
        Output::Text(text) => write_text(to, &text),
        Output::File(path, bytes) => write_whole(&path, &bytes),
    })
}

fn write_binary(to: Option<&Path>, pieces: &[&[u8]]) -> Result<()> {
    match to {
        Some(path) => write_pieces(path, pieces),
        None if io::stdout().is_terminal() => {
            Err(Error::new("binary output is not written to a terminal", "Pass -o FILE, or pipe it to another tool")
                .in_file("standard output"))
        }
        None => send(io::stdout().lock(), pieces).map_err(printing_failed),
    }
}

pub(super) fn write_text(to: Option<&Path>, text: &str) -> Result<()> {
    let printed = match to {
        Some(path) => return write_whole(path, text.as_bytes()),
        // A pipe can end in a terminal too.
        None => send(io::stdout().lock(), &[printable(text).as_bytes()]),
    };
    match printed {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        _ => printed.map_err(printing_failed),
    }
}

fn printing_failed(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::BrokenPipe => {
            Error::new("the pipe was closed", "If a later step of the pipeline failed, see its message")
        }
        _ => Error::new(format!("cannot write: {error}"), "Check the free space"),
    }
    .in_file("standard output")
}
