//! FBX and OBJ as a document in metres with +Y up. ufbx parses them, and opens no file itself.

mod load;
mod materials;
mod meshes;
mod morphs;
mod nodes;
mod skins;
mod takes;
mod texture_files;
mod textures;

pub(super) use load::Format;

use super::limits::{self, Allowance};
use super::{Document, Origin, check};
use crate::text::count;
use crate::{Error, Result};
use glam::{DAffine3, DQuat, DVec3, Mat4, Quat, Vec3};

/// What every step of one import works on.
struct Import<'a> {
    scene: &'a ufbx::Scene,
    origin: &'a Origin,
    document: Document,
    allowance: Allowance,
    /// By node of the scene: its node in the document. The scene's root has none.
    nodes: Vec<Option<usize>>,
}

pub(super) fn import(bytes: &[u8], format: Format, origin: &Origin, mut allowance: Allowance) -> Result<Document> {
    let mut document = Document::default();
    let scene = load::load(bytes, format, origin, &mut allowance, &mut document.warnings)?;
    limits::NODES.check(scene.nodes.len())?;
    limits::TRIANGLES.check(scene.meshes.iter().map(|mesh| mesh.num_triangles).sum())?;
    let mut import = Import { scene: &scene, origin, document, allowance, nodes: Vec::new() };
    import.add_nodes();
    import.add_materials()?;
    let morphing = import.add_meshes()?;
    import.add_takes(&morphing)?;
    import.settle_alpha_modes();
    import.name_what_stays_behind();
    let Import { mut document, allowance, .. } = import;
    if document.meshes.is_empty() && document.animations.is_empty() && scene.bones.is_empty() {
        return Err(Error::new("it has no faces, bones or takes", "Export it again, with its objects as meshes"));
    }
    document.check_limits(allowance)?;
    check::check(&mut document)?;
    document.bake_units();
    // Large numbers can overflow as they are scaled.
    check::check(&mut document)?;
    Ok(document)
}

impl Import<'_> {
    fn node_of(&self, node: &ufbx::Node) -> Option<usize> {
        self.nodes[node.element.typed_id as usize]
    }

    fn name_what_stays_behind(&mut self) {
        let scene = self.scene;
        let kinds = [
            (scene.nurbs_surfaces.len(), "NURBS surface"),
            (scene.nurbs_curves.len() + scene.line_curves.len(), "curve"),
            (scene.meshes.iter().map(|mesh| mesh.num_line_faces).sum(), "loose edge"),
            (scene.cache_deformers.len(), "vertex cache"),
            (scene.constraints.len(), "constraint"),
            (scene.cameras.len(), "camera"),
            (scene.lights.len(), "light"),
        ];
        let left: Vec<String> = kinds.iter().filter(|it| it.0 > 0).map(|&(number, noun)| count(number, noun)).collect();
        self.document.warnings.extend((!left.is_empty()).then(|| format!("left out {}", left.join(", "))));
    }
}

fn name_of(element: &ufbx::Element) -> Option<String> {
    Some(element.name.to_string()).filter(|name| !name.is_empty())
}

fn vector(value: ufbx::Vec3) -> Vec3 {
    DVec3::new(value.x, value.y, value.z).as_vec3()
}

fn rotation(value: ufbx::Quat) -> Quat {
    super::unit_rotation(DQuat::from_xyzw(value.x, value.y, value.z, value.w).as_quat())
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23])
}

fn single(matrix: DAffine3) -> Mat4 {
    glam::DMat4::from(matrix).as_mat4()
}
