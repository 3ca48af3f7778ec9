//! A surface with one base colour for each triangle, which is all that a small view can show.

use crate::character::Figure;
use crate::document::{Document, MeshData, TextureUse};
use crate::geometry::Surface;
use glam::{Vec2, Vec3};
use image::GenericImageView;
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct ColouredSurface {
    pub surface: Surface,
    /// Per triangle, in sRGB from 0 to 1.
    pub colours: Vec<Vec3>,
}

impl ColouredSurface {
    /// A copy, or a proxy where the surface is dense, since a view shows no more.
    pub fn coarse(&self) -> Self {
        if !self.surface.is_dense() {
            return self.clone();
        }
        let (surface, map) = self.surface.merged().0.proxy();
        Self { surface, colours: map.pick(&self.colours) }
    }

    /// Of the triangles of some meshes, each with its material.
    pub fn colours<'a>(
        document: &Document,
        meshes: impl IntoIterator<Item = (&'a MeshData, Option<usize>)>,
    ) -> Vec<Vec3> {
        let mut colours = Vec::new();
        let mut by_image: BTreeMap<usize, Vec<(usize, &MeshData, TextureUse)>> = BTreeMap::new();
        for (mesh, material) in meshes {
            let (factor, texture) = document.base_color(material);
            texture.into_iter().for_each(|it| by_image.entry(it.image).or_default().push((colours.len(), mesh, it)));
            let painted = mesh.attributes.get("COLOR_0").filter(|colours| colours.width() >= 3);
            let tint = |linear: Vec3| (linear * factor.truncate()).max(Vec3::ZERO).min(Vec3::ONE).powf(1.0 / 2.2);
            match painted {
                Some(painted) => colours.extend(mesh.triangles.iter().map(|corners| {
                    tint(corners.iter().map(|&vertex| Vec3::from_slice(painted.at(vertex))).sum::<Vec3>() / 3.0)
                })),
                None => colours.resize(colours.len() + mesh.triangles.len(), tint(Vec3::ONE)),
            }
        }
        // One image at a time, to hold little memory. One that cannot be decoded leaves its meshes plain.
        for (image, users) in by_image {
            let Ok(texels) = document.images[image].decode_as_stored() else { continue };
            let size = glam::UVec2::from(texels.dimensions());
            for (first, mesh, texture) in users {
                let Some(uvs) = mesh.uvs(texture.uv_set) else { continue };
                for (colour, corners) in colours[first..].iter_mut().zip(&mesh.triangles) {
                    let uv = corners.iter().map(|&vertex| uvs[vertex as usize]).sum::<Vec2>() / 3.0;
                    let at = (texture.place(uv) * size.as_vec2()).as_uvec2().min(size - 1);
                    let [red, green, blue, _] = texels.get_pixel(at.x, at.y).0.map(f32::from);
                    *colour *= Vec3::new(red, green, blue) / 255.0;
                }
            }
        }
        colours
    }

    pub fn colours_of_figure(document: &Document, figure: &Figure) -> Vec<Vec3> {
        Self::colours(document, figure.parts.iter().map(|part| (&part.data, part.material)))
    }

    /// Coarse, and white as a mesh without a material is.
    pub fn plain(merged: &Surface) -> Self {
        let surface = merged.proxy().0;
        Self { colours: vec![Vec3::ONE; surface.triangles.len()], surface }
    }

    /// What a document shows, in its rest pose.
    pub fn of_figure(document: &Document, figure: &Figure) -> Self {
        Self { surface: figure.surface(), colours: Self::colours_of_figure(document, figure) }
    }

    /// Drops the triangles that fail a test of their index. Positions keep their numbers.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let triangles = self.surface.triangles.iter().zip(&self.colours).enumerate().filter(|it| keep(it.0));
        (self.surface.triangles, self.colours) = triangles.map(|(_, (corners, colour))| (*corners, *colour)).unzip();
    }
}
