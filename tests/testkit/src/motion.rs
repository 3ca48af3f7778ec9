//! Clips built in code, and what they do to a model.

use glam::{Quat, Vec3};
use glbcore::character::{Clip, Figure, Hierarchy, Pose, Property, Rig, Role, Side, Track};
use glbcore::document::{Accessor, Attribute, Document, Node};

/// How far the hips go in `stroll`.
pub const STROLL_METRES: f32 = 1.2;

#[track_caller]
pub fn node(model: &Document, role: Role) -> usize {
    Rig::read(model).and_then(|rig| rig.node(role)).expect("a bone with this role")
}

#[track_caller]
pub fn clip(model: &Document, name: &str) -> Clip {
    Clip::read_all(model).into_iter().find(|clip| clip.name == name).expect("a clip of this name")
}

pub fn clip_names(model: &Document) -> Vec<&str> {
    model.animations.iter().filter_map(|animation| animation.name.as_deref()).collect()
}

pub fn with_clip(mut model: Document, name: &str, tracks: Vec<Track>) -> Document {
    let animation = Clip { name: name.into(), tracks, ..Clip::default() }.store(&mut model);
    model.animations.push(animation);
    model
}

/// A second at 30 frames, in which a humanoid that faces +Z swings its limbs, bows a little and moves ahead.
pub fn stroll(model: &Document) -> Vec<Track> {
    let (hierarchy, rest, hips) = (Hierarchy::of(model), Pose::rest(model), node(model, Role::Hips));
    let swings = [
        (Role::UpperLeg(Side::Left), Vec3::X * 0.4),
        (Role::UpperLeg(Side::Right), Vec3::X * -0.4),
        (Role::UpperArm(Side::Left), Vec3::Z * -0.9),
        (Role::LowerArm(Side::Right), Vec3::Y * 0.8),
        (Role::Spine, Vec3::X * 0.3),
    ];
    let times: Vec<f32> = (0..=30u8).map(|frame| f32::from(frame) / 30.0).collect();
    let swing = |(role, turn): (Role, Vec3)| {
        let bone = node(model, role);
        let key = |time: &f32| {
            let mut pose = rest.clone();
            pose.turn(&hierarchy, bone, Quat::from_scaled_axis(turn * (time * std::f32::consts::TAU).sin()));
            pose.locals[bone].rotation.to_array()
        };
        Track::linear(bone, Property::Rotation, times.clone(), times.iter().flat_map(key).collect())
    };
    let above = hierarchy.parents[hips].map(|parent| rest.world_of(&hierarchy, parent)).unwrap_or_default();
    let (start, step) = (rest.locals[hips].translation, above.inverse().transform_vector3(Vec3::Z * STROLL_METRES));
    let places = times.iter().flat_map(|&time| (start + step * time).to_array()).collect();
    swings.into_iter().map(swing).chain([Track::linear(hips, Property::Translation, times.clone(), places)]).collect()
}

/// A rig from `Skeleton::write` as Mixamo and Meshy store one: in centimetres, under a node with a scale of 0.01.
pub fn in_centimetres(mut model: Document) -> Document {
    let skin = model.skins[0].clone();
    for &joint in &skin.joints {
        model.nodes[joint].translation = model.nodes[joint].translation.map(|place| place * 100.0);
    }
    let stored = model.accessors[skin.inverse_bind_matrices.expect("a bind pose")].matrices();
    let scaled: Vec<_> = stored.iter().map(|matrix| glam::Mat4::from_scale(Vec3::splat(100.0)) * *matrix).collect();
    model.skins[0].inverse_bind_matrices = Some(model.add_accessor(Accessor::from_matrices(&scaled)));
    model.scenes[0].nodes.retain(|&top| top != skin.joints[0]);
    let armature = Node { scale: Some(Vec3::splat(0.01)), children: vec![skin.joints[0]], ..Node::named("Armature") };
    model.add_node(armature, None);
    model
}

/// Gives the first mesh a morph target `Swell`, which moves its upper half ahead.
pub fn with_morph(mut model: Document) -> Document {
    let mut data = model.mesh_data(&model.meshes[0].primitives[0]);
    let offsets: Vec<Vec3> = data.positions().iter().map(|it| Vec3::Z * if it.y > 1.0 { 0.1 } else { 0.0 }).collect();
    data.targets.push([("POSITION".to_owned(), Attribute::new(&offsets))].into());
    model.set_mesh_data(0, 0, &data);
    model.meshes[0].rest.insert("extras".into(), serde_json::json!({"targetNames": ["Swell"]}));
    model
}

pub fn pose(model: &Document, name: &str, time: f32) -> Pose {
    clip(model, name).pose(&Pose::rest(model), time)
}

pub fn joint(model: &Document, name: &str, time: f32, role: Role) -> Vec3 {
    pose(model, name, time).world_of(&Hierarchy::of(model), node(model, role)).w_axis.truncate()
}

pub fn vertices(model: &Document, name: &str, time: f32) -> Vec<Vec3> {
    Figure::read(model).positions(&pose(model, name, time))
}

/// The corners of the triangles, which are in the same order after a conversion that renumbers the vertices.
pub fn corners(model: &Document, pose: &Pose) -> Vec<Vec3> {
    let figure = Figure::read(model);
    let positions = figure.positions(pose);
    figure.triangles.as_flattened().iter().map(|&corner| positions[corner as usize]).collect()
}

#[track_caller]
pub fn widest_gap(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert!(!a.is_empty() && a.len() == b.len(), "{} and {} points", a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

/// The farthest apart that two versions of one mesh get in the clip of this name, on and between its frames.
#[track_caller]
pub fn motion_gap(a: &Document, b: &Document, name: &str) -> f32 {
    let at = |model: &Document, time: f32| corners(model, &pose(model, name, time));
    let times = [0.0, 0.13, 0.25, 0.41, 0.77, 1.0].map(|share| share * clip(a, name).duration());
    times.into_iter().map(|time| widest_gap(&at(a, time), &at(b, time))).fold(0.0, f32::max)
}
