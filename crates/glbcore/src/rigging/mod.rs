//! Fitting a skeleton, solving weights, retargeting and IK.

mod accessories;
mod bind;
mod cloth;
mod creature;
mod fit;
mod fitter;
mod hands;
mod humanoid;
mod ik;
mod placing;
mod props;
mod reskin;
mod retarget;
mod skeleton_file;
mod sockets;
mod welded_skin;

pub use accessories::SEEN_CLOTH;
pub use bind::{Arms, Bound, Cuts, Guide, Legs, LimbReport, LimbState, Props, bind, same_limb};
pub use fit::{Fit, Hints, Recognised, fit, recognise};
pub use hands::HandReport;
pub use ik::{TwoBones, arc, two_bone_turns};
pub use placing::{FitOptions, FitReport, PlacedMesh};
pub use reskin::{Reskinned, reskin};
pub use retarget::Retarget;
pub use skeleton_file::{SkeletonFile, common_roles, skeleton_json};
