//! The base colour and opacity of a figure's surface.

use glam::{Vec2, Vec3, Vec4};
use glbcore::character::Figure;
use glbcore::document::{Document, TextureUse};
use image::RgbaImage;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Plain white would not show against the paper.
const NO_MATERIAL: Vec4 = Vec4::new(0.6, 0.6, 0.6, 1.0);

#[derive(Clone, Copy)]
enum Alpha {
    Opaque,
    Mask(f32),
    Blend,
}

struct Material {
    texture: Option<TextureUse>,
    alpha: Alpha,
    double_sided: bool,
}

pub struct Materials {
    of_part: Vec<Material>,
    part_of_triangle: Vec<u32>,
    images: BTreeMap<usize, RgbaImage>,
    uvs: Vec<Vec2>,
    /// The material's factor times the vertex colour, as display values.
    tints: Vec<Vec4>,
    pub warnings: Vec<String>,
}

impl Materials {
    pub fn read(document: &Document, figure: &Figure) -> Self {
        let (mut of_part, mut part_of_triangle, mut uvs, mut tints) = (vec![], vec![], vec![], vec![]);
        for (index, part) in figure.parts.iter().enumerate() {
            let (factor, texture) = document.base_color(part.material);
            let colors = part.data.attributes.get("COLOR_0");
            let factor =
                if factor == Vec4::ONE && texture.is_none() && colors.is_none() { NO_MATERIAL } else { factor };
            tints.extend((0..part.vertices.len() as u32).map(|vertex| {
                let color = colors.map_or(&[][..], |colors| colors.at(vertex));
                let linear = factor * Vec4::from(std::array::from_fn(|i| color.get(i).copied().unwrap_or(1.0)));
                linear.truncate().max(Vec3::ZERO).powf(1.0 / 2.2).extend(linear.w)
            }));
            uvs.extend(texture.and_then(|texture| part.data.uvs(texture.uv_set)).unwrap_or_default());
            uvs.resize(part.vertices.end, Vec2::ZERO);
            part_of_triangle.resize(part.triangles.end, index as u32);
            let json = part.material.map_or(&serde_json::Value::Null, |index| &document.materials[index]);
            let alpha = match json["alphaMode"].as_str() {
                Some("MASK") => Alpha::Mask(json["alphaCutoff"].as_f64().unwrap_or(0.5) as f32),
                Some("BLEND") => Alpha::Blend,
                _ => Alpha::Opaque,
            };
            of_part.push(Material { texture, alpha, double_sided: document.is_double_sided(part.material) });
        }
        let used: BTreeSet<usize> = of_part.iter().filter_map(|material| Some(material.texture?.image)).collect();
        let decoded: Vec<_> = used.into_par_iter().map(|index| (index, document.images[index].decode())).collect();
        let (mut images, mut warnings) = (BTreeMap::new(), Vec::new());
        for (index, result) in decoded {
            match result {
                Ok(texels) => _ = images.insert(index, texels),
                Err(error) => warnings.push(format!("image {index} is left out of the picture: {}", error.cause)),
            }
        }
        Self { of_part, part_of_triangle, images, uvs, tints, warnings }
    }

    fn material(&self, triangle: usize) -> &Material {
        &self.of_part[self.part_of_triangle[triangle] as usize]
    }

    pub fn is_double_sided(&self, triangle: usize) -> bool {
        self.material(triangle).double_sided
    }

    pub fn color(&self, triangle: usize, vertices: [u32; 3], shares: Vec3) -> Vec4 {
        let tint = mix(&self.tints, vertices, shares);
        let textured = self.material(triangle).texture.and_then(|it| Some((it, self.images.get(&it.image)?)));
        textured.map_or(tint, |(texture, image)| tint * texture.sample(image, mix(&self.uvs, vertices, shares)))
    }

    pub fn opacity(&self, triangle: usize, vertices: [u32; 3], shares: Vec3) -> f32 {
        match self.material(triangle).alpha {
            Alpha::Opaque => 1.0,
            Alpha::Mask(cutoff) => f32::from(self.color(triangle, vertices, shares).w >= cutoff),
            Alpha::Blend => self.color(triangle, vertices, shares).w,
        }
    }
}

/// A value of the vertices at a place on their triangle.
pub fn mix<T>(values: &[T], vertices: [u32; 3], shares: Vec3) -> T
where
    T: Copy + std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>,
{
    let [a, b, c] = vertices.map(|vertex| values[vertex as usize]);
    a * shares.x + b * shares.y + c * shares.z
}
