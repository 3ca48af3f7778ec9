//! Shrinking images to a longest side.

use crate::repair::Repairs;
use glbcore::Result;
use glbcore::document::{Document, Image};
use image::imageops;
use rayon::prelude::*;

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
    let small = imageops::resize(&texels, width, height, imageops::FilterType::Triangle);
    *image = Image { rest: image.rest.clone(), ..Image::encode(small, &image.mime_type)? };
    Ok(true)
}
