//! Shrinking images to a longest side.

use crate::repair::Repairs;
use glbcore::document::{Document, Image};
use glbcore::{Error, Result};
use image::{DynamicImage, ImageFormat, RgbaImage, codecs::jpeg::JpegEncoder, imageops};
use rayon::prelude::*;

/// High enough that a second JPEG encoding adds nothing visible.
const JPEG_QUALITY: u8 = 92;

pub fn limit_size(document: &mut Document, longest: u32, repairs: &mut Repairs) {
    let results: Vec<Result<bool>> = document.images.par_iter_mut().map(|image| shrink(image, longest)).collect();
    let shrunk = results.iter().filter(|result| matches!(result, Ok(true))).count();
    for (index, error) in results.into_iter().enumerate().filter_map(|(index, it)| Some((index, it.err()?))) {
        repairs.warnings.push(format!("image {index} keeps its size: {}", error.cause));
    }
    repairs.note("maxTexture", shrunk, "image", &format!("shrank {{}} to {longest} texels"));
}

/// Keeps the image's format and proportions. False when it is small enough.
fn shrink(image: &mut Image, longest: u32) -> Result<bool> {
    if image.dimensions().is_some_and(|(width, height)| width.max(height) <= longest) {
        return Ok(false);
    }
    let texels = image.decode()?;
    let scale = f64::from(longest) / f64::from(texels.width().max(texels.height()));
    let [width, height] =
        [texels.width(), texels.height()].map(|side| ((f64::from(side) * scale).round() as u32).max(1));
    let small: RgbaImage = imageops::resize(&texels, width, height, imageops::FilterType::Triangle);
    let small = match small.pixels().all(|texel| texel[3] == u8::MAX) {
        true => DynamicImage::from(DynamicImage::from(small).into_rgb8()),
        false => DynamicImage::from(small),
    };
    let mut bytes = std::io::Cursor::new(Vec::new());
    match ImageFormat::from_mime_type(&image.mime_type) {
        Some(ImageFormat::Jpeg) => small.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)),
        Some(ImageFormat::WebP) => small.write_to(&mut bytes, ImageFormat::WebP),
        _ => small.write_to(&mut bytes, ImageFormat::Png),
    }
    .map_err(|error| Error::new(format!("cannot encode it: {error}"), "Leave out --max-texture"))?;
    *image = Image { rest: std::mem::take(&mut image.rest), ..Image::new(bytes.into_inner(), None) };
    Ok(true)
}
