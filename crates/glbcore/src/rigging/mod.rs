//! Fitting a skeleton, solving weights, retargeting and IK.

mod fit;

pub use fit::{Fit, Hints};
//! Fitting skeletons, solving weights, retargeting and IK.

mod ik;

pub use ik::{TwoBones, arc, two_bone_turns};
