//! The skeleton that a document holds, by role, and the notes in `extras` that record the roles.

use super::{Body, Chain, Role};
use crate::document::{Document, Node};
use glam::{Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const EXTRAS_KEY: &str = "glbTools";
const NOTE_VERSION: u32 = 1;

/// How glb-rig moved a raw mesh: a turn about +Y, then a scale, then an offset.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// Degrees.
    pub yaw: f32,
    pub scale: f32,
    pub offset: Vec3,
}

impl Placement {
    pub const NONE: Self = Self { yaw: 0.0, scale: 1.0, offset: Vec3::ZERO };

    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(
            Vec3::splat(self.scale),
            Quat::from_rotation_y(self.yaw.to_radians()),
            self.offset,
        )
    }
}

/// What is stored in a bone's `extras.glbTools`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BoneNote {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// The bone carries no surface because its limb is fused to the body. Clips should leave it still.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub locked: bool,
    /// On a hand: it holds something, so its arm should keep its pose.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub holds_prop: bool,
    /// On a bone without children: where it ends, in its own space.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tip: Option<Vec3>,
    /// On the top bone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<Body>,
    /// On the top bone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placement: Option<Placement>,
}

impl BoneNote {
    pub fn read(node: &Node) -> Option<Self> {
        Self::deserialize(node.rest.get("extras")?.get(EXTRAS_KEY)?).ok()
    }

    /// Other extras stay. Extras that are not an object have no room for a note, and stay as they are.
    pub fn write(&self, node: &mut Node) {
        if let (Value::Object(extras), Value::Object(mut note)) =
            (node.rest.entry("extras").or_insert(json!({})), json!(self))
        {
            note.shift_insert(0, "version".into(), NOTE_VERSION.into());
            extras.insert(EXTRAS_KEY.into(), note.into());
        }
    }
}

#[derive(Debug, Clone)]
pub struct Rig {
    pub body: Body,
    /// The node that plays each role.
    pub roles: BTreeMap<Role, usize>,
    /// By node; empty notes for a rig from another tool.
    pub notes: Vec<BoneNote>,
}

impl Rig {
    /// None when no bone has a role.
    pub fn read(document: &Document) -> Option<Self> {
        let notes: Vec<BoneNote> = document.nodes.iter().map(|node| BoneNote::read(node).unwrap_or_default()).collect();
        let roles: BTreeMap<Role, usize> =
            notes.iter().enumerate().rev().filter_map(|(node, note)| Some((note.role?, node))).collect();
        let body = notes.iter().find_map(|note| note.body).unwrap_or(Body::Generic);
        (!roles.is_empty()).then_some(Self { body, roles, notes })
    }

    pub fn node(&self, role: Role) -> Option<usize> {
        self.roles.get(&role).copied()
    }

    pub fn role_of(&self, node: usize) -> Option<Role> {
        self.roles.iter().find(|&(_, &playing)| playing == node).map(|(&role, _)| role)
    }

    /// The nodes of a chain, from the body outwards.
    pub fn chain(&self, chain: Chain) -> Vec<usize> {
        self.roles.range(Role::Link(chain, 0)..=Role::Link(chain, u8::MAX)).map(|(_, &node)| node).collect()
    }

    /// Every chain that the rig has.
    pub fn chains(&self) -> Vec<Chain> {
        let mut chains: Vec<Chain> = self
            .roles
            .keys()
            .filter_map(|role| if let Role::Link(chain, _) = role { Some(*chain) } else { None })
            .collect();
        chains.dedup();
        chains
    }
}
