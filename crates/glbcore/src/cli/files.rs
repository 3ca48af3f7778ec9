//! Reading the input and writing outputs, whole or not at all.

use crate::document::{Document, Origin};
use crate::{Error, Result};
use std::io::{IsTerminal, Read, Write};
use std::path::Path;

pub(super) fn read_model(input: Option<&Path>, allow_outside: bool) -> Result<Document> {
    if let Some(path) = input {
        return Document::open(path, allow_outside);
    }
    if std::io::stdin().is_terminal() {
        return Err(Error::new("there is no model to read", "Name a file, pipe one in, or see --help"));
    }
    let mut bytes = Vec::new();
    std::io::stdin()
        .read_to_end(&mut bytes)
        .map_err(|error| Error::new(format!("cannot read it: {error}"), "Name a file instead"))?;
    if bytes.is_empty() {
        return Err(Error::new("it is empty", "If an earlier step of the pipeline failed, see its message"));
    }
    Document::read(bytes, &Origin { path: None, allow_outside })
}

pub(super) fn write_binary(output: Option<&Path>, bytes: &[u8]) -> Result<()> {
    if output.is_none() && std::io::stdout().is_terminal() {
        return Err(Error::new(
            "binary output is not written to a terminal",
            "Pass -o FILE, or pipe it to another tool",
        )
        .in_file("standard output"));
    }
    write_to(output, bytes)
}

pub(super) fn write_to(output: Option<&Path>, bytes: &[u8]) -> Result<()> {
    let Some(path) = output else {
        let mut stdout = std::io::stdout().lock();
        return stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(|error| {
            Error::new(format!("cannot write: {error}"), "If a later step of the pipeline failed, see its message")
                .in_file("standard output")
        });
    };
    write_whole(path, bytes)
}

/// Writes beside `path` and renames, so a reader sees the old file or the new one and never a part.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> std::io::Result<()> {
        // Renaming over a device or a named pipe would replace it.
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return std::fs::write(path, bytes);
        }
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut file =
            tempfile::Builder::new().prefix(".glb-tools-").make_in(folder, |name| std::fs::File::create_new(name))?;
        file.write_all(bytes)?;
        file.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| {
        Error::new(format!("cannot write it: {error}"), "Check the path, its permissions and the free space")
            .in_file(path.display())
    })
}
