//! Fitting a skeleton, solving weights, retargeting and IK.

mod fit;
pub mod humanoid;
mod ik;
mod retarget;
mod skeleton_file;
pub mod symmetry;

pub use fit::{Fit, Hints, fit};
pub use ik::{TwoBones, arc, two_bone_turns};
pub use retarget::Retarget;
pub use skeleton_file::{SkeletonFile, common_roles, skeleton_json};
mod nearest_bone;
pub use nearest_bone::{Arms, Bound, LimbReport, bind, reskin};
