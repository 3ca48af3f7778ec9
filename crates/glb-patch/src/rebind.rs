//! New inverse bind matrices, for a skin whose own are wrong. The pose in the nodes becomes the bind pose.

use crate::repair::Repairs;
use glam::{Mat4, Vec3};
use glbcore::character::Figure;
use glbcore::document::{Accessor, Document, Influences};

/// Two matrices agree when their product with the other's inverse is this near the identity.
const AGREE: f32 = 1e-3;
/// This many joints speak for a skin.
const VOTERS: usize = 64;

pub fn rebind(document: &mut Document, repairs: &mut Repairs) {
    let figure = Figure::read(document);
    let (world, mut replaced) = (figure.rest.world(&figure.hierarchy), 0);
    for (skin, joints) in figure.skins.iter().enumerate() {
        let spaces: Vec<Mat4> = joints.iter().map(|&(node, unbind)| world[node] * unbind).collect();
        let space = agreed(&spaces).unwrap_or_else(|| likeliest_space(&figure, skin, &world));
        let unbind =
            |&(node, old): &(usize, Mat4)| Some(world[node].inverse() * space).filter(Mat4::is_finite).unwrap_or(old);
        let wrong = spaces.iter().filter(|&&own| !agree(own, space)).count();
        if wrong > 0 {
            let accessor = Accessor::from_matrices(&Vec::from_iter(joints.iter().map(unbind)));
            document.skins[skin].inverse_bind_matrices = Some(document.add_accessor(accessor));
            replaced += wrong;
        }
    }
    repairs.note("rebind", replaced, "joint", "bound {} anew");
}

fn agree(a: Mat4, b: Mat4) -> bool {
    (a * b.inverse()).abs_diff_eq(Mat4::IDENTITY, AGREE)
}

/// The way from the mesh to the world that most joints still give.
fn agreed(spaces: &[Mat4]) -> Option<Mat4> {
    let voters = &spaces[..spaces.len().min(VOTERS)];
    voters.iter().copied().find(|&space| 2 * voters.iter().filter(|&&it| agree(it, space)).count() > voters.len())
}

/// Exporters store a mesh in the scene's space or in its node's. The right one has vertices near their joints.
fn likeliest_space(figure: &Figure, skin: usize, world: &[Mat4]) -> Mat4 {
    let parts = || figure.parts.iter().filter(|part| part.skin == Some(skin));
    let distance = |space: &Mat4| -> f32 {
        let pull = |(&position, weights): (&Vec3, &Influences)| {
            let joint = |slot: u32| world[figure.skins[skin][slot as usize].0].w_axis.truncate();
            weights.iter().map(|it| joint(it.0).distance(space.transform_point3(position)) * it.1).sum::<f32>()
        };
        parts().flat_map(|part| part.data.positions().iter().zip(&part.influences)).map(pull).sum()
    };
    let holder = parts().next().map_or(Mat4::IDENTITY, |part| world[part.node]);
    if distance(&holder) < distance(&Mat4::IDENTITY) { holder } else { Mat4::IDENTITY }
}
