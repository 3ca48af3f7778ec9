//! Surfaces, queries on them, volumes and solvers. Nothing here knows of glTF.

mod bounds;
mod cap;
mod cholesky;
mod clusters;
mod counting_sort;
mod curve;
mod disjoint_sets;
mod flood;
mod grid;
mod ground;
pub mod heat;
mod leaders;
mod lumps;
mod medial;
mod min_cut;
mod orientation;
mod queries;
mod solid;
mod surface;
mod voxelise;

pub use bounds::Bounds;
pub use cap::{cap_loop, cap_section, edge_loops, loop_area_normal};
pub use curve::Curve;
pub use disjoint_sets::DisjointSets;
pub use flood::Flood;
pub use grid::Grid;
pub use ground::{Fate, Ground, Plane};
pub use leaders::{WELD_DISTANCE, leaders};
pub use lumps::Peak;
pub use medial::{MedialPaths, curve_through, meeting};
pub use min_cut::min_cut;
pub use orientation::inward_faces;
pub use queries::{Hit, SurfaceTree};
pub use solid::Solid;
pub use surface::{Edge, Islands, Surface, closest_on_segment};
