//! Fitting a skeleton, solving weights, retargeting and IK.

mod fit;
pub mod humanoid;
mod ik;
mod retarget;
pub mod symmetry;

pub use fit::{Fit, Hints, fit};
pub use ik::{TwoBones, arc, two_bone_turns};
pub use retarget::Retarget;
