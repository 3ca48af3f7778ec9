//! Whether a material needs blending, judged by the texels that its triangles use.

use super::{Document, Primitive, TextureUse, as_index};
use glam::{IVec2, Vec2};
use image::{GrayImage, ImageDecoder};
use serde_json::Value;

/// Lossy tools leave solid alpha a few steps under 255, which no one can see through.
const SOLID: u8 = 250;
/// Between these, a texel is neither a hole nor a surface.
const PARTIAL: std::ops::Range<u8> = 26..230;
/// The soft edge of a cut-out is no wider than this share of the image.
const EDGE_WIDTH: f32 = 1.0 / 128.0;
/// A cut-out may have this share of its visible texels partial and far from any hole; more is glass or a veil.
const MAX_VEIL_SHARE: f32 = 0.01;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Transparency {
    /// Nothing that is drawn is transparent, so `OPAQUE` looks the same.
    Opaque,
    /// Holes with thin soft edges, which `MASK` draws without sorting.
    CutOut,
    Translucent,
    /// The image cannot be decoded, or a clip animates the material.
    Unknown,
}

impl Transparency {
    /// What a material's alpha amounts to, whatever its `alphaMode`. Decodes its image only if that has an alpha channel.
    pub fn of(document: &Document, material: usize) -> Self {
        let (factor, texture) = document.base_color(Some(material));
        let all = document.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let users: Vec<&Primitive> = all.filter(|primitive| uses(primitive, material)).collect();
        let see_through = |alpha: f32| alpha * 255.0 < f32::from(SOLID);
        let fades = |primitive: &&Primitive| {
            let colors = primitive.attributes.get("COLOR_0").map(|&index| &document.accessors[index]);
            colors.is_some_and(|it| it.width() == 4 && it.floats().into_iter().skip(3).step_by(4).any(see_through))
        };
        if see_through(factor.w) || users.iter().any(fades) {
            return Self::Translucent;
        }
        if is_animated(document, material) {
            return Self::Unknown;
        }
        let Some(texture) = texture else { return Self::Opaque };
        let image = &document.images[texture.image];
        let reader = image::ImageReader::new(std::io::Cursor::new(&image.bytes)).with_guessed_format().ok();
        if reader.and_then(|it| it.into_decoder().ok()).is_some_and(|header| !header.color_type().has_alpha()) {
            return Self::Opaque;
        }
        let Ok(texels) = image.decode() else { return Self::Unknown };
        if texels.pixels().all(|texel| texel[3] >= SOLID) {
            return Self::Opaque;
        }
        let alpha = GrayImage::from_fn(texels.width(), texels.height(), |x, y| [texels[(x, y)][3]].into());
        let mut used = GrayImage::new(alpha.width(), alpha.height());
        if users.is_empty() || !users.iter().all(|primitive| mark_used(document, primitive, &texture, &mut used)) {
            used.fill(1);
        }
        classify(&alpha, &used)
    }
}

fn uses(primitive: &Primitive, material: usize) -> bool {
    let variants =
        primitive.rest.get("extensions").and_then(|all| all["KHR_materials_variants"]["mappings"].as_array());
    primitive.material == Some(material)
        || variants.into_iter().flatten().any(|mapping| as_index(&mapping["material"]) == Some(material))
}

fn is_animated(document: &Document, material: usize) -> bool {
    let prefix = format!("/materials/{material}/pbrMetallicRoughness/baseColor");
    let points_here =
        |all: &Value| all["KHR_animation_pointer"]["pointer"].as_str().is_some_and(|it| it.starts_with(&prefix));
    let mut channels = document.animations.iter().flat_map(|animation| &animation.channels);
    channels.any(|channel| channel.target.rest.get("extensions").is_some_and(points_here))
}

/// Marks the texels under the primitive's triangles. False when that cannot be told, or the texture is tiled.
fn mark_used(document: &Document, primitive: &Primitive, texture: &TextureUse, used: &mut GrayImage) -> bool {
    /// Boxes around triangles that add up to this many images mean a texture that is used all over.
    const MAX_COVERINGS: f32 = 64.0;
    let uvs = primitive.attributes.get(&format!("TEXCOORD_{}", texture.uv_set));
    let Some(uvs) = uvs.filter(|_| primitive.has_triangles()).map(|&it| document.accessors[it].floats()) else {
        return false;
    };
    let (uvs, size): (&[Vec2], _) = (bytemuck::cast_slice(&uvs), Vec2::new(used.width() as f32, used.height() as f32));
    let wrapping = TextureUse { uv_transform: glam::Affine2::IDENTITY, ..*texture };
    let mut mark = |point: Vec2| {
        let texel = (wrapping.place(point / size) * size).min(size - 1.0);
        used[(texel.x as u32, texel.y as u32)][0] = 1;
    };
    let mut work = 0.0;
    for triangle in document.triangles(primitive) {
        let [a, b, c] = triangle.map(|vertex| texture.uv_transform.transform_point2(uvs[vertex as usize]) * size);
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        work += (high - low).element_product() + (high - low).element_sum();
        if !work.is_finite() || work > MAX_COVERINGS * size.element_product() {
            return false;
        }
        mark((a + b + c) / 3.0);
        let turn = (b - a).perp_dot(c - a).signum();
        for y in low.y.round() as i32..high.y.round() as i32 {
            for x in low.x.round() as i32..high.x.round() as i32 {
                let point = Vec2::new(x as f32, y as f32) + 0.5;
                if [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).perp_dot(point - from) * turn >= 0.0) {
                    mark(point);
                }
            }
        }
    }
    true
}

fn classify(alpha: &GrayImage, used: &GrayImage) -> Transparency {
    let last = IVec2::new(alpha.width() as i32, alpha.height() as i32) - 1;
    let reach = ((last.max_element() as f32 * EDGE_WIDTH) as i32).max(2);
    let near_hole = |texel: IVec2| {
        let steps = [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)].into_iter();
        steps.flat_map(|step| [reach, reach / 2, -reach / 2, -reach].map(|far| texel + step * far)).any(|other| {
            let other = other.clamp(IVec2::ZERO, last).as_uvec2();
            alpha[(other.x, other.y)][0] < PARTIAL.start
        })
    };
    let (mut lowest, mut solid, mut partial, mut veil) = (u8::MAX, 0, 0, 0);
    for ((x, y, texel), _) in alpha.enumerate_pixels().zip(used.iter()).filter(|(_, used)| **used > 0) {
        lowest = lowest.min(texel[0]);
        if PARTIAL.contains(&texel[0]) {
            partial += 1;
            veil += usize::from(!near_hole(IVec2::new(x as i32, y as i32)));
        } else if texel[0] >= PARTIAL.end {
            solid += 1;
        }
    }
    if lowest >= SOLID {
        Transparency::Opaque
    } else if lowest < PARTIAL.start && partial <= solid && veil as f32 <= MAX_VEIL_SHARE * (solid + partial) as f32 {
        Transparency::CutOut
    } else {
        Transparency::Translucent
    }
}
