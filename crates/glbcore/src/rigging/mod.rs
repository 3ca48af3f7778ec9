//! Fitting skeletons, solving weights, retargeting and IK.
