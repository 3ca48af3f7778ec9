//! Fitting a skeleton, solving weights, retargeting and IK.

mod fit;

pub use fit::{Fit, Hints};
