//! `--clips-only`: the skeleton and its clips, without what is drawn.

use glam::Vec3;
use glbcore::character::{Clip, Pose, Property};
use glbcore::document::{Accessor, Document, Mesh, Node, Primitive, Shape};

const POINTS: u32 = 0;

/// The nodes keep their numbers. Skins stay, since they hold the bind pose and tell engines which nodes are bones.
pub(crate) fn without_meshes<'a>(model: &Document, clips: impl Iterator<Item = &'a Clip>) -> Document {
    let mut library = Document::default();
    library.rest.extend(model.rest.get_key_value("asset").map(|(key, asset)| (key.clone(), asset.clone())));
    (library.scene, library.scenes, library.skins) = (model.scene, model.scenes.clone(), model.skins.clone());
    library.nodes = model.nodes.iter().map(|it| Node { mesh: None, skin: None, weights: None, ..it.clone() }).collect();
    let nodes = library.nodes.iter_mut().map(|node| &mut node.rest);
    let others =
        library.scenes.iter_mut().map(|it| &mut it.rest).chain(library.skins.iter_mut().map(|it| &mut it.rest));
    nodes.chain(others).for_each(|rest| rest.retain(|key, _| key == "extras" || key == "name"));
    for index in 0..library.skins.len() {
        let matrices = library.skins[index].inverse_bind_matrices.map(|it| model.accessors[it].clone());
        library.skins[index].inverse_bind_matrices = matrices.map(|it| library.add_accessor(it));
    }
    // A morph channel is valid only on a mesh with its targets, so one point stands in for that mesh.
    let weights = Pose::rest(model).morphs;
    for track in clips.flat_map(|clip| &clip.tracks).filter(|track| track.property == Property::Morphs) {
        let Some(old) = model.nodes[track.node].mesh.filter(|_| library.nodes[track.node].mesh.is_none()) else {
            continue;
        };
        let point = library.add_accessor(Accessor::from_floats(Shape::Vec3, &Vec3::ZERO.to_array()).with_bounds());
        let attributes = std::collections::BTreeMap::from([("POSITION".to_owned(), point)]);
        let targets = vec![attributes.clone(); weights[track.node].len()];
        let primitives = vec![Primitive { attributes, targets, mode: Some(POINTS), ..Primitive::default() }];
        let mut mesh = Mesh { primitives, weights: Some(weights[track.node].clone()), ..model.meshes[old].clone() };
        mesh.rest.retain(|key, _| key == "extras");
        library.nodes[track.node].mesh = Some(library.meshes.len());
        library.meshes.push(mesh);
    }
    library
}
