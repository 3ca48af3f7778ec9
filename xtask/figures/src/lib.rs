//! Characters with known joints, sculpted from signed-distance shapes. Each is one closed surface, as a generator
//! makes it, in metres, facing +Z with its soles on y = 0.
//!
//! ```ignore
//! let statue = Humanoid { arms: Arms::Down { gap: 0.01 }, ..Humanoid::default() }.statue();
//! let (model, knee) = (statue.document(), statue.joints[&Role::LowerLeg(Side::Left)]);
//! ```

mod creatures;
mod humanoid;
mod mesher;
mod sculpt;
mod shape;

pub use creatures::{dragon, quadruped};
pub use humanoid::{Arms, Humanoid, Prop};
pub use sculpt::{Colour, Sculpt};
pub use shape::Shape;

use glam::{Mat4, Vec3};
use glbcore::character::Role;
use glbcore::document::{Attribute, Document, Mesh, MeshData, Node, Primitive};
use glbcore::geometry::Surface;
use std::collections::BTreeMap;

/// Where each bone starts.
pub type Joints = BTreeMap<Role, Vec3>;

/// A figure before meshing, to which a test can still add shapes.
#[derive(Clone)]
pub struct Design {
    pub sculpt: Sculpt,
    pub joints: Joints,
    /// A spacing of vertices that keeps the figure's gaps and thin parts.
    pub cell: f32,
}

impl Design {
    pub fn statue(&self) -> Statue {
        Statue { surface: self.sculpt.mesh(self.cell), joints: self.joints.clone() }
    }
}

#[derive(Debug, Clone)]
pub struct Statue {
    pub surface: Surface,
    pub joints: Joints,
}

impl Statue {
    /// Moves the surface and its joints. A mirroring matrix also swaps left and right.
    pub fn transformed(mut self, matrix: Mat4) -> Self {
        let mirrors = matrix.determinant() < 0.0;
        self.surface.positions.iter_mut().for_each(|position| *position = matrix.transform_point3(*position));
        self.surface.triangles.iter_mut().filter(|_| mirrors).for_each(|triangle| triangle.swap(1, 2));
        let moved = |(role, joint): (Role, Vec3)| {
            (if mirrors { role.mirrored() } else { role }, matrix.transform_point3(joint))
        };
        Self { joints: self.joints.into_iter().map(moved).collect(), ..self }
    }

    /// Positions, normals and triangles.
    pub fn mesh_data(&self) -> MeshData {
        let normals: Vec<Vec3> = self.surface.vertex_normals().iter().map(|it| it.normalize_or(Vec3::Y)).collect();
        let mut data = MeshData::new(&self.surface.positions, self.surface.triangles.clone());
        data.attributes.insert("NORMAL".into(), Attribute::new(&normals));
        data
    }

    /// One node with one mesh, and no trace of the joints.
    pub fn document(&self) -> Document {
        document("statue", &self.mesh_data())
    }
}

pub fn document(name: &str, data: &MeshData) -> Document {
    let mut document = Document::default();
    let primitives = vec![document.store_primitive(data, &Primitive::default())];
    document.meshes.push(Mesh { primitives, ..Mesh::default() });
    document.add_node(Node { mesh: Some(0), ..Node::named(name) }, None);
    document
}

#[cfg(test)]
mod tests {
    use super::*;

    fn handles(surface: &Surface) -> usize {
        (2 + surface.triangles.len() / 2 - surface.positions.len()) / 2
    }

    #[test]
    fn every_figure_is_one_closed_manifold_around_its_joints() {
        let humanoids = [
            Humanoid::default(),
            Humanoid { arms: Arms::A, head_share: 0.45, prop: Some(Prop::Sword), ..Humanoid::default() },
            Humanoid { arms: Arms::Down { gap: 0.05 }, prop: Some(Prop::Cup), plinth: true, ..Humanoid::default() },
        ];
        for design in humanoids.iter().map(Humanoid::design).chain([quadruped(), dragon()]) {
            let surface = design.statue().surface;
            assert!(surface.edges().chunk_by(|a, b| a.ends == b.ends).all(|sides| sides.len() == 2));
            assert_eq!(surface.islands().count, 1);
            let volume: f32 =
                (0..surface.triangles.len()).map(|it| surface.area_normal(it).dot(surface.corners(it)[0])).sum();
            assert!(volume > 0.0, "it is inside out");
            for (role, &joint) in &design.joints {
                assert!(design.sculpt.distance(joint) < 0.0, "{role} is outside");
            }
        }
    }

    #[test]
    fn hands_touch_the_thighs_only_when_asked() {
        let with_gap = |gap| handles(&Humanoid { arms: Arms::Down { gap }, ..Humanoid::default() }.statue().surface);
        assert_eq!(with_gap(0.01), 0);
        assert!(with_gap(-0.015) >= 2);
    }
}
