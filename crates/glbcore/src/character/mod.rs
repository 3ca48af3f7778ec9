//! Skeletons and roles, poses, clips and skinning, read from and written to a document.

mod clip;
mod figure;
mod pose;
mod rig;
mod role;
mod skeleton;

pub use clip::{Clip, Property, Track};
pub use figure::{Figure, Part};
pub use pose::{Hierarchy, Pose};
pub use rig::{BoneNote, Placement, Rig};
pub use role::{Body, Chain, Finger, Role, Side};
pub use skeleton::{Bone, Skeleton};
