//! Skeletons and roles, poses, clips and skinning, read from and written to a document.

mod baked_scale;
mod bind;
mod binding;
mod clip;
mod figure;
mod infer;
mod joined;
mod keys;
mod mesh_group;
mod morph_match;
mod morph_targets;
mod move_scene;
mod naming;
mod pose;
mod rig;
mod role;
mod sides;
mod skeleton;
mod statue;

pub use binding::{Binding, Joint};
pub use clip::{Clip, Property, Track};
pub use figure::{Figure, Part};
pub use infer::{is_control_name, is_end_name};
pub use joined::Joined;
pub use keys::KeyReducer;
pub use mesh_group::{MeshGroup, Piece};
pub use morph_match::{MorphMatch, target_names};
pub use morph_targets::MorphTarget;
pub use move_scene::move_scene;
pub use naming::Naming;
pub use pose::{Hierarchy, Pose};
pub use rig::{BoneNote, Placement, Rig, RoleSource};
pub use role::{Body, Chain, Finger, Role, Side};
pub use skeleton::{Bone, Skeleton};
pub use statue::Statue;
