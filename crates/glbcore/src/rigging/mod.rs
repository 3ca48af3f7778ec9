//! Fitting a skeleton, solving weights, retargeting and IK.

mod fit;
mod ik;

pub use fit::{Fit, Hints};
pub use ik::{TwoBones, arc, two_bone_turns};
