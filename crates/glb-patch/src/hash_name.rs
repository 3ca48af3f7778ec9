//! A name that changes with the content, so that no cache can serve an old file under it.

use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};

const HASH_BYTES: usize = 4;

/// `hero.glb` becomes `hero.3fa9c2d1.glb`, with the start of the content's SHA-256.
pub fn hashed_path(output: &Path, content: &[u8]) -> PathBuf {
    let digits: String = Sha256::digest(content)[..HASH_BYTES].iter().map(|byte| format!("{byte:02x}")).collect();
    let mut extension = std::ffi::OsString::from(digits + ".");
    extension.push(output.extension().unwrap_or("glb".as_ref()));
    output.with_extension(extension)
}
