//! Dressing small meshes in skins and textures, and measuring what a tool made of them.

use crate::shapes;
use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use glbcore::character::{Clip, Figure, Property, Track};
use glbcore::document::{Accessor, Document, Image, MeshData, Node, Skin};
use glbcore::geometry::{Surface, SurfaceTree};
use serde_json::{Value, json};

/// The shown scene in the world, with vertices at one position as one point.
pub fn surface(model: &Document) -> Surface {
    Figure::read(model).surface().merged().0
}

pub fn first_mesh(model: &Document) -> MeshData {
    model.mesh_data(&model.meshes[0].primitives[0])
}

/// Positive when the faces of a closed surface point outwards.
pub fn volume(surface: &Surface) -> f32 {
    (0..surface.triangles.len()).map(|it| surface.area_normal(it).dot(surface.corners(it)[0]) / 3.0).sum()
}

/// No edge is open, and the two triangles at each edge run along it in opposite directions.
#[track_caller]
pub fn assert_closed(surface: &Surface) {
    for sides in surface.edges().chunk_by(|a, b| a.ends == b.ends) {
        let forwards =
            sides.iter().filter(|it| surface.triangles[it.triangle as usize][it.corner as usize] == it.ends[0]);
        assert_eq!(2 * forwards.count(), sides.len(), "at {}", surface.positions[sides[0].ends[0] as usize]);
    }
}

/// How far the centre of any triangle of `from` is from `to`.
pub fn farthest(from: &Surface, to: &Surface) -> f32 {
    let tree = SurfaceTree::new(to);
    let centers = (0..from.triangles.len()).map(|it| from.corners(it).into_iter().sum::<Vec3>() / 3.0);
    centers.map(|center| tree.closest(center, f32::MAX).expect("a surface").distance).fold(0.0, f32::max)
}

pub fn moved(mut data: MeshData, matrix: Mat4) -> MeshData {
    data.transform(matrix);
    data
}

pub fn reversed(mut data: MeshData) -> MeshData {
    data.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    data
}

/// One mesh from several with the same attributes.
pub fn joined(parts: &[MeshData]) -> MeshData {
    let mut all = parts[0].clone();
    for part in &parts[1..] {
        let first = all.vertex_count() as u32;
        all.triangles.extend(part.triangles.iter().map(|triangle| triangle.map(|vertex| vertex + first)));
        all.attributes.iter_mut().for_each(|(name, attribute)| attribute.values.extend(&part.attributes[name].values));
    }
    all
}

/// Every triangle gets vertices of its own, as in a file that was never welded.
pub fn unwelded(mut data: MeshData) -> MeshData {
    data.keep_vertices(&data.triangles.concat());
    data.triangles.as_flattened_mut().iter_mut().zip(0..).for_each(|(corner, vertex)| *corner = vertex);
    data
}

/// Gives a mesh's primitives a new material whose base colour is `paint` of the UV.
pub fn paint(model: &mut Document, mesh: usize, mut material: Value, paint: impl Fn(Vec2) -> [u8; 4]) {
    const SIDE: u32 = 128;
    let texel = |x: u32, y: u32| paint((Vec2::new(x as f32, y as f32) + 0.5) / SIDE as f32).into();
    material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": model.textures.len()});
    model.textures.push(json!({"source": model.images.len()}));
    model.images.push(Image::png(&image::RgbaImage::from_fn(SIDE, SIDE, texel)).expect("a PNG"));
    model.meshes[mesh].primitives.iter_mut().for_each(|it| it.material = Some(model.materials.len()));
    model.materials.push(material);
}

/// The centre of each triangle, with what a texture of its material shows there. `slot` is a JSON pointer.
pub fn texels(model: &Document, slot: &str) -> Vec<(Vec3, Vec4)> {
    let figure = Figure::read(model);
    let (surface, mut found) = (figure.surface(), Vec::new());
    for part in &figure.parts {
        let info = model.materials[part.material.expect("a material")].pointer(slot).expect("a texture");
        let texture = model.texture_use(info).expect("an image");
        let (image, uvs) = (model.images[texture.image].decode().expect("an image"), part.data.uvs(0).expect("UVs"));
        for (index, triangle) in part.triangles.clone().zip(&part.data.triangles) {
            let uv = triangle.iter().map(|&vertex| uvs[vertex as usize]).sum::<Vec2>() / 3.0;
            found.push((surface.corners(index).into_iter().sum::<Vec3>() / 3.0, texture.sample(&image, uv)));
        }
    }
    found
}

pub const BASE_COLOR: &str = "/pbrMetallicRoughness/baseColorTexture";

/// Skins a mesh to node 1 at the origin and node 2 at y = 1, with a clip "bend" that turns the second by 90°.
pub fn skinned(data: &MeshData) -> Document {
    let mut model = shapes::document(std::slice::from_ref(data));
    let root = model.add_node(Node::named("root"), None);
    let elbow = model.add_node(Node { translation: Some(Vec3::Y), ..Node::named("elbow") }, Some(root));
    let unbind = model.add_accessor(Accessor::from_matrices(&[Mat4::IDENTITY, Mat4::from_translation(-Vec3::Y)]));
    model.skins.push(Skin { joints: vec![root, elbow], inverse_bind_matrices: Some(unbind), ..Skin::default() });
    model.nodes[0].skin = Some(0);
    let keys = [Quat::IDENTITY, Quat::from_rotation_z(90f32.to_radians())].map(|it| it.to_array()).concat();
    let tracks = vec![Track::linear(elbow, Property::Rotation, vec![0.0, 1.0], keys)];
    let clip = Clip { name: "bend".into(), tracks, ..Clip::default() }.store(&mut model);
    model.animations.push(clip);
    model
}

/// A tube two units long, whose weights pass from joint 0 to joint 1 around y = 1.
pub fn arm(rings: u32, segments: u32) -> MeshData {
    let mut data = shapes::tube(0.1, 2.0, rings, segments);
    let upper = data.positions().iter().map(|position| ((position.y - 0.85) / 0.3).clamp(0.0, 1.0));
    data.set_influences(&upper.map(|share| vec![(0, 1.0 - share), (1, share)].into()).collect::<Vec<_>>(), 4);
    data
}

/// At the end of the first clip.
pub fn posed(model: &Document) -> Surface {
    let (figure, clip) = (Figure::read(model), Clip::read(model, &model.animations[0]));
    Surface { positions: figure.positions(&clip.pose(&figure.rest, clip.duration())), triangles: figure.triangles }
}
