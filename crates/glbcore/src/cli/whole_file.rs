//! Writing a file whole or not at all.

use crate::{Error, Result};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use tempfile::TempPath;

/// Writes beside `path` and renames, so a reader sees the old file or the new one and never a part.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes).map_err(|error| {
        Error::new(format!("cannot write it: {error}"), "Check the path, its permissions and the free space")
            .in_file(path.display())
    })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = path.metadata().ok();
    // Renaming over a device or a named pipe would replace it.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return std::fs::write(path, bytes);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let written = match write_nameless(folder, bytes)? {
        Some(written) => written,
        None => write_hidden(folder, bytes)?,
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

fn write_hidden(folder: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let mut file = hidden_name().make_in(folder, |name| File::create_new(name))?;
    file.as_file_mut().write_all(bytes)?;
    Ok(file.into_temp_path())
}

/// The file gets a name only once it is complete, so even a kill leaves nothing. None where that is not supported.
#[cfg(target_os = "linux")]
fn write_nameless(folder: &Path, bytes: &[u8]) -> io::Result<Option<TempPath>> {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags};
    use std::os::fd::AsRawFd;
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let Ok(mut file) = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).map(File::from) else {
        return Ok(None);
    };
    file.write_all(bytes)?;
    let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
    let link = |name: &Path| Ok(rustix::fs::linkat(CWD, &handle, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
    Ok(hidden_name().make_in(folder, link).ok().map(tempfile::NamedTempFile::into_temp_path))
}

#[cfg(not(target_os = "linux"))]
fn write_nameless(_folder: &Path, _bytes: &[u8]) -> io::Result<Option<TempPath>> {
    Ok(None)
}
