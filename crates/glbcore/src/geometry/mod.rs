//! Surfaces, queries on them, volumes and solvers. Nothing here knows of glTF.

mod bounds;
mod disjoint_sets;
mod queries;
mod surface;

pub use bounds::Bounds;
pub use disjoint_sets::DisjointSets;
pub use queries::{Hit, SurfaceTree};
pub use surface::{Edge, Islands, Surface, closest_on_segment};
