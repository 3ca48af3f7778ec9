//! Whether a model is fit to ship: the checks behind `glb-inspect --gate`, whose poses and findings glb-preview draws.

mod range;
mod strain;

pub use range::{Swing, TestPose, swings, test_poses};
pub use strain::{FAN_STRETCH, area_ratios, fan};
