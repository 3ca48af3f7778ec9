//! Finding a texture's image. The stored path is usually one on the author's machine.

use super::Import;
use crate::document::{Image, Origin, limits};
use crate::{Error, Result};
use bytes::Bytes;
use image::{ImageFormat, ImageReader};
use std::path::Path;
use ufbx::Texture;

fn stored_path(texture: &Texture) -> &str {
    if texture.relative_filename.is_empty() { &texture.absolute_filename } else { &texture.relative_filename }
}

pub(super) fn file_name(texture: &Texture) -> &str {
    stored_path(texture).rsplit(['/', '\\']).next().unwrap_or_default()
}

/// A PNG or JPEG. What is missing, forbidden or unreadable becomes a warning.
pub(super) fn read_image(import: &mut Import, texture: &Texture) -> Result<Option<Image>> {
    let found = if texture.content.is_empty() {
        find(import.origin, texture)
    } else {
        Ok(Bytes::copy_from_slice(&texture.content))
    };
    if let (Ok(bytes), true) = (&found, texture.content.is_empty()) {
        import.allowance.add_stored(bytes.len())?;
    }
    let image = found.and_then(|bytes| portable(bytes, file_name(texture)));
    let describe =
        |error: &Error| format!("the texture {} is left out: {}. {}", file_name(texture), error.cause, error.remedy);
    import.document.warnings.extend(image.as_ref().err().map(describe));
    let (width, height) = image.as_ref().ok().and_then(Image::dimensions).unwrap_or_default();
    limits::IMAGE_SIDE.check(width.max(height) as usize)?;
    Ok(image.ok())
}

/// Tries the stored path, then the file's name beside the model and in the folders where exporters put textures.
fn find(origin: &Origin, texture: &Texture) -> Result<Bytes> {
    origin.fetch_file(stored_path(texture)).or_else(|error| {
        let Some(model) = &origin.path else { return Err(error) };
        let home = model.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let stem = model.file_stem().unwrap_or_default().to_string_lossy();
        let folders = [format!("{stem}.fbm"), "textures".into(), stem.into()].map(|name| entry(home, &name));
        let mut paths = [Some(".".to_owned())]
            .into_iter()
            .chain(folders)
            .flatten()
            .filter_map(|folder| Some(format!("{folder}/{}", entry(&home.join(&folder), file_name(texture))?)));
        let absolute = || origin.allow_outside.then(|| origin.fetch_file(&texture.absolute_filename).ok()).flatten();
        paths.find_map(|path| origin.fetch_file(&path).ok()).or_else(absolute).ok_or(error)
    })
}

/// The name in `folder` that equals `name` in any case, since most files are made where case does not matter.
fn entry(folder: &Path, name: &str) -> Option<String> {
    let names = std::fs::read_dir(folder).ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    names.filter(|found| found.eq_ignore_ascii_case(name)).min()
}

fn portable(bytes: Bytes, name: &str) -> Result<Image> {
    let unreadable = || Error::new("it is not a PNG, JPEG, TGA, BMP, WebP or GIF image", "Save it as PNG");
    // A TGA has no signature.
    let format = image::guess_format(&bytes).or_else(|_| ImageFormat::from_path(name)).map_err(|_| unreadable())?;
    if matches!(format, ImageFormat::Png | ImageFormat::Jpeg) {
        return Some(Image::new(bytes, None)).filter(|image| image.dimensions().is_some()).ok_or_else(unreadable);
    }
    Image::png(
        &ImageReader::with_format(std::io::Cursor::new(bytes), format).decode().map_err(|_| unreadable())?.into_rgba8(),
    )
}
