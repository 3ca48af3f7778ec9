//! Writing a file whole or not at all.

use crate::{Error, Result};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use tempfile::TempPath;

/// Writes beside `path` and renames, so a reader sees the old file or the new one and never a part.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    write_pieces(path, &[bytes])
}

pub(super) fn write_pieces(path: &Path, pieces: &[&[u8]]) -> Result<()> {
    replace(path, pieces).map_err(|error| {
        Error::new(format!("cannot write it: {error}"), "Check the path, its permissions and the free space")
            .in_file(path.display())
    })
}

/// Small pieces are gathered, and large ones go straight through.
pub(super) fn send(to: impl Write, pieces: &[&[u8]]) -> io::Result<()> {
    let mut to = BufWriter::with_capacity(1 << 16, to);
    pieces.iter().try_for_each(|piece| to.write_all(piece))?;
    to.flush()
}

fn replace(path: &Path, pieces: &[&[u8]]) -> io::Result<()> {
    let existing = path.metadata().ok();
    // Renaming over a device or a named pipe would replace it.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return send(File::create(path)?, pieces);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let written = match write_nameless(folder, pieces)? {
        Some(written) => written,
        None => write_hidden(folder, pieces)?,
    };
    if let Some(existing) = existing {
        // Some file systems keep no permissions.
        _ = std::fs::set_permissions(&written, existing.permissions());
    }
    written.persist(&path).map_err(|failure| failure.error)
}

fn hidden_name() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".glb-tools-");
    builder
}

fn write_hidden(folder: &Path, pieces: &[&[u8]]) -> io::Result<TempPath> {
    let mut file = hidden_name().make_in(folder, |name| File::create_new(name))?;
    send(file.as_file_mut(), pieces)?;
    Ok(file.into_temp_path())
}

/// The file gets a name only once it is complete, so even a kill leaves nothing. None where that is not supported.
#[cfg(target_os = "linux")]
fn write_nameless(folder: &Path, pieces: &[&[u8]]) -> io::Result<Option<TempPath>> {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags};
    use std::os::fd::AsRawFd;
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let Ok(mut file) = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).map(File::from) else {
        return Ok(None);
    };
    send(&mut file, pieces)?;
    let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
    let link = |name: &Path| Ok(rustix::fs::linkat(CWD, &handle, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
    Ok(hidden_name().make_in(folder, link).ok().map(tempfile::NamedTempFile::into_temp_path))
}

#[cfg(not(target_os = "linux"))]
fn write_nameless(_folder: &Path, _pieces: &[&[u8]]) -> io::Result<Option<TempPath>> {
    Ok(None)
}
