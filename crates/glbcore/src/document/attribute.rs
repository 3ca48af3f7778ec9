//! One vertex attribute as editable floats, which remembers how it was stored.

use super::{Accessor, Component, Shape};
use bytemuck::Pod;

#[derive(Debug, Clone, PartialEq)]
pub struct Attribute {
    pub values: Vec<f32>,
    pub shape: Shape,
    pub component: Component,
    pub normalized: bool,
}

impl Attribute {
    /// From `f32`, `Vec2`, `Vec3`, `Vec4` or arrays of that size; stored as floats.
    pub fn new<T: Pod>(elements: &[T]) -> Self {
        let shape = match size_of::<T>() / size_of::<f32>() {
            1 => Shape::Scalar,
            2 => Shape::Vec2,
            3 => Shape::Vec3,
            _ => Shape::Vec4,
        };
        Self { values: bytemuck::cast_slice(elements).to_vec(), shape, component: Component::F32, normalized: false }
    }

    pub fn read(accessor: &Accessor) -> Self {
        let Accessor { shape, component, normalized, .. } = *accessor;
        Self { values: accessor.floats(), shape, component, normalized }
    }

    pub fn to_accessor(&self) -> Accessor {
        Accessor::stored_as(self.component, self.normalized, self.shape, &self.values)
    }

    /// Numbers per vertex.
    pub fn width(&self) -> usize {
        self.shape.multiplicity()
    }

    pub fn vertex_count(&self) -> usize {
        self.values.len() / self.width()
    }

    pub fn at(&self, vertex: u32) -> &[f32] {
        let width = self.width();
        &self.values[vertex as usize * width..][..width]
    }

    pub fn at_mut(&mut self, vertex: u32) -> &mut [f32] {
        let width = self.width();
        &mut self.values[vertex as usize * width..][..width]
    }

    /// The values as `Vec2`, `Vec3` or `[f32; N]`; empty when the width is another.
    pub fn view<T: Pod>(&self) -> &[T] {
        if size_of::<T>() == self.width() * size_of::<f32>() { bytemuck::cast_slice(&self.values) } else { &[] }
    }

    pub fn view_mut<T: Pod>(&mut self) -> &mut [T] {
        if size_of::<T>() == self.width() * size_of::<f32>() {
            bytemuck::cast_slice_mut(&mut self.values)
        } else {
            &mut []
        }
    }

    /// Gives normals or tangents unit length, and tangents a handedness of one or minus one.
    pub fn normalize_directions(&mut self) {
        let width = self.width();
        for element in self.values.chunks_exact_mut(width) {
            if let [x, y, z, handedness @ ..] = element {
                [*x, *y, *z] = glam::Vec3::new(*x, *y, *z).normalize_or(glam::Vec3::Y).to_array();
                handedness.iter_mut().for_each(|sign| *sign = 1f32.copysign(*sign));
            }
        }
    }

    /// The listed vertices, in that order.
    pub fn gather(&self, vertices: &[u32]) -> Self {
        let mut values = Vec::with_capacity(vertices.len() * self.width());
        vertices.iter().for_each(|&vertex| values.extend_from_slice(self.at(vertex)));
        Self { values, ..*self }
    }

    /// Appends a weighted sum of existing vertices.
    pub fn push_blend(&mut self, sources: &[(u32, f32)]) {
        for axis in 0..self.width() {
            let value = sources.iter().map(|&(vertex, share)| self.at(vertex)[axis] * share).sum();
            self.values.push(value);
        }
    }
}
