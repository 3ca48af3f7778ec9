//! Typed views of the glTF objects that tools change. `rest` holds each one's extras, extensions and unknown keys.

use super::Json;
use bytes::Bytes;
use glam::{Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Scene {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<usize>,
    #[serde(flatten)]
    pub rest: Json,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Node {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skin: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix: Option<[f32; 16]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub translation: Option<Vec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<Quat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Vec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weights: Option<Vec<f32>>,
    #[serde(flatten)]
    pub rest: Json,
}

impl Node {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }

    pub fn transform(&self) -> Transform {
        match &self.matrix {
            Some(matrix) => Transform::from_matrix(Mat4::from_cols_array(matrix)),
            None => Transform {
                translation: self.translation.unwrap_or(Vec3::ZERO),
                rotation: self.rotation.map_or(Quat::IDENTITY, unit_rotation),
                scale: self.scale.unwrap_or(Vec3::ONE),
            },
        }
    }

    /// Always stores translation, rotation and scale, since a node with a matrix cannot be animated.
    pub fn set_transform(&mut self, transform: Transform) {
        self.matrix = None;
        self.translation = (transform.translation != Vec3::ZERO).then_some(transform.translation);
        self.rotation = (transform.rotation != Quat::IDENTITY).then(|| unit_rotation(transform.rotation));
        self.scale = (!transform.scale.abs_diff_eq(Vec3::ONE, 1e-6)).then_some(transform.scale);
    }
}

/// The rotation at unit length; none for a zero or broken quaternion.
pub fn unit_rotation(rotation: Quat) -> Quat {
    glam::Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// Shear is lost.
    pub fn from_matrix(matrix: Mat4) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        Self { translation, rotation: unit_rotation(rotation), scale }
    }

    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Mesh {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weights: Option<Vec<f32>>,
    #[serde(flatten)]
    pub rest: Json,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Primitive {
    pub attributes: BTreeMap<String, usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indices: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<BTreeMap<String, usize>>,
    #[serde(flatten)]
    pub rest: Json,
}

impl Primitive {
    /// False for points and lines, and for a primitive without positions.
    pub fn has_triangles(&self) -> bool {
        self.mode.is_none_or(|mode| mode >= gltf::json::mesh::TRIANGLES) && self.attributes.contains_key("POSITION")
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub joints: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inverse_bind_matrices: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skeleton: Option<usize>,
    #[serde(flatten)]
    pub rest: Json,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Animation {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default)]
    pub channels: Vec<Channel>,
    #[serde(default)]
    pub samplers: Vec<Sampler>,
    #[serde(flatten)]
    pub rest: Json,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Channel {
    pub sampler: usize,
    pub target: Target,
    #[serde(flatten)]
    pub rest: Json,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Target {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<usize>,
    pub path: String,
    #[serde(flatten)]
    pub rest: Json,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Sampler {
    pub input: usize,
    pub output: usize,
    #[serde(default, skip_serializing_if = "Interpolation::is_linear")]
    pub interpolation: Interpolation,
    #[serde(flatten)]
    pub rest: Json,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Interpolation {
    #[default]
    Linear,
    Step,
    CubicSpline,
}

impl Interpolation {
    fn is_linear(&self) -> bool {
        *self == Self::Linear
    }
}

/// An image file's bytes, which are decoded only when a tool needs the texels.
#[derive(Debug, Clone, Default)]
pub struct Image {
    pub bytes: Bytes,
    pub mime_type: String,
    pub rest: Json,
}
