//! Surfaces, queries on them, volumes and solvers. Nothing here knows of glTF.

mod bounds;
mod disjoint_sets;
mod flood;
mod grid;
mod queries;
mod solid;
mod surface;
mod voxelise;

pub use bounds::Bounds;
pub use disjoint_sets::DisjointSets;
pub use flood::Flood;
pub use grid::Grid;
pub use queries::{Hit, SurfaceTree};
pub use solid::Solid;
pub use surface::{Edge, Islands, Surface, closest_on_segment};
