//! Rigged models as other tools export them, built in code.

use glam::{Mat4, Quat, Vec3};
use glbcore::character::{Clip, Hierarchy, Pose, Property, Role, Side, Track};
use glbcore::document::{Accessor, Document, Mesh, Node, Primitive, Skin, Transform, rigid_on};
use glbcore::geometry::closest_on_segment;
use testkit::figures::{self, Arms, Humanoid, Statue};
use testkit::shapes;

/// The donor's nodes hold centimetres.
const UNIT: f32 = 0.01;

/// A name, the parent's name, and the joint in metres.
type Bone = (String, String, Vec3);

/// A chibi in a T-pose with no neck or collar bones. It has twist bones, fingers, sockets and controls, its feet hang
/// from the root, and it holds a sword with a material.
pub fn knight() -> Document {
    let statue = Humanoid { arms: Arms::T, head_share: 0.4, ..Humanoid::default() }.statue();
    let at = |role: Role| statue.joints[&role];
    let mut bones: Vec<Bone> = Vec::new();
    let mut add = |name: &str, parent: &str, place: Vec3| bones.push((name.into(), parent.into(), place));
    add("root", "Rig", Vec3::ZERO);
    add("hips", "root", at(Role::Hips));
    add("spine", "hips", at(Role::Spine));
    add("chest", "spine", at(Role::UpperChest));
    add("head", "chest", at(Role::Head));
    for (side, ending) in Side::BOTH.into_iter().zip([".l", ".r"]) {
        let (elbow, wrist, out) = (at(Role::LowerArm(side)), at(Role::Hand(side)), Vec3::X * side.sign());
        for (name, parent, place) in [
            ("upperarm", "chest", at(Role::UpperArm(side))),
            ("lowerarm", "upperarm", elbow),
            ("lowerarm_twist", "lowerarm", elbow.midpoint(wrist)),
            ("hand", "lowerarm_twist", wrist),
            ("slot", "hand", wrist + out * 0.03),
            ("middle_01", "hand", wrist + out * 0.04),
            ("middle_02", "middle_01", wrist + out * 0.06),
            ("upperleg", "hips", at(Role::UpperLeg(side))),
            ("lowerleg", "upperleg", at(Role::LowerLeg(side))),
            ("foot", "root", at(Role::Foot(side))),
            ("toes", "foot", at(Role::Toes(side))),
            ("handIK", "root", wrist),
        ] {
            let parent =
                if ["chest", "hips", "root"].contains(&parent) { parent.into() } else { [parent, ending].concat() };
            add(&[name, ending].concat(), &parent, place);
        }
    }
    let mut document = skinned(&statue, &bones);
    document.materials.push(serde_json::json!({"name": "steel"}));
    let like = Primitive { material: Some(0), ..Primitive::default() };
    let primitives = vec![document.store_primitive(&shapes::tube(1.0, 60.0, 1, 6), &like)];
    document.meshes.push(Mesh { primitives, ..Mesh::default() });
    let slot = named(&document, "slot.r");
    document.add_node(Node { mesh: Some(1), ..Node::named("sword") }, Some(slot));
    add_clip(&mut document, "Idle", &[("chest", Vec3::X * 0.1)], Vec3::ZERO);
    add_clip(&mut document, "Walk_A", &[("upperarm.l", Vec3::NEG_Z), ("upperarm.r", Vec3::Y)], Vec3::Z);
    add_clip(&mut document, "Walk_B", &[("lowerarm.l", Vec3::NEG_Y)], Vec3::ZERO);
    let [shoulder, wrist] = [Role::UpperArm(Side::Left), Role::Hand(Side::Left)].map(at);
    add_reach(&mut document, shoulder, wrist);
    document
}

/// A pose with the left arm ahead, and its IK target at the wrist.
fn add_reach(document: &mut Document, shoulder: Vec3, wrist: Vec3) {
    let (hierarchy, mut pose, turn) = (Hierarchy::of(document), Pose::rest(document), Quat::from_rotation_y(-1.5));
    let [arm, control, root] = ["upperarm.l", "handIK.l", "root"].map(|name| named(document, name));
    pose.turn(&hierarchy, arm, turn);
    let target = pose.world_of(&hierarchy, root).inverse().transform_point3(shoulder + turn * (wrist - shoulder));
    let tracks = vec![
        Track::linear(arm, Property::Rotation, vec![0.0], pose.locals[arm].rotation.to_array().into()),
        Track::linear(control, Property::Translation, vec![0.0], target.to_array().into()),
    ];
    let animation = Clip { name: "Reach".into(), tracks, ..Clip::default() }.store(document);
    document.animations.push(animation);
}

/// The sculpted hound, with names that say nothing.
pub fn hound() -> Document {
    let statue = figures::quadruped().statue();
    let mut document = crate::steps::rigged_as(glbcore::character::Body::Quadruped, statue.document());
    for (index, node) in document.nodes.iter_mut().enumerate() {
        node.name = Some(format!("b{index}"));
    }
    let head = glbcore::character::Rig::read(&document).unwrap().node(Role::Head).unwrap();
    add_clip(&mut document, "Nod", &[(&format!("b{head}"), Vec3::X * 0.5)], Vec3::ZERO);
    document
}

pub fn without_mesh(mut document: Document) -> Document {
    document.nodes.iter_mut().for_each(|node| (node.mesh, node.skin) = (None, None));
    document.meshes.clear();
    document
}

pub fn named(document: &Document, name: &str) -> usize {
    document.nodes.iter().position(|node| node.name.as_deref() == Some(name)).unwrap_or_else(|| panic!("no {name}"))
}

/// Each bone's local -Z points at its first child, and each vertex follows the nearest such line.
fn skinned(statue: &Statue, bones: &[Bone]) -> Document {
    let mut document = statue.document();
    let rig = document.add_node(Node { scale: Some(Vec3::splat(UNIT)), ..Node::named("Rig") }, None);
    let (mut joints, mut unbind, mut lines) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (name, parent, head)) in bones.iter().enumerate() {
        let next = bones.get(index + 1).filter(|next| next.1 == *name || name.starts_with("lowerleg"));
        let tail = next.map_or(*head + Vec3::Y * 0.3 * f32::from(name == "head"), |next| next.2);
        let rotation = Quat::from_rotation_arc(Vec3::NEG_Z, (tail - *head).normalize_or(Vec3::Y));
        let world = Mat4::from_scale_rotation_translation(Vec3::splat(UNIT), rotation, *head);
        let parent = named(&document, parent);
        let above = Pose::rest(&document).world_of(&Hierarchy::of(&document), parent);
        let mut node = Node::named(name);
        node.set_transform(Transform::from_matrix(above.inverse() * world));
        joints.push(document.add_node(node, Some(parent)));
        unbind.push(world.inverse());
        lines.extend((tail != *head && parent != rig).then_some((index as u32, *head, tail)));
    }
    let nearest = |&point: &Vec3| {
        let gaps =
            lines.iter().map(|&(joint, head, tail)| (joint, closest_on_segment(point, head, tail).0.distance(point)));
        rigid_on(gaps.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0)
    };
    let mut data = statue.mesh_data();
    data.set_influences(&Vec::from_iter(statue.surface.positions.iter().map(nearest)), 4);
    document.set_mesh_data(0, 0, &data);
    let inverse_bind_matrices = Some(document.add_accessor(Accessor::from_matrices(&unbind)));
    document.skins.push(Skin { joints, inverse_bind_matrices, ..Skin::default() });
    document.nodes[0].skin = Some(0);
    document
}

/// One second in which bones turn by rotation vectors in world axes, and the root travels.
fn add_clip(document: &mut Document, name: &str, turns: &[(&str, Vec3)], travel: Vec3) {
    let (hierarchy, rest) = (Hierarchy::of(document), Pose::rest(document));
    let (mut posed, mut tracks) = (rest.clone(), Vec::new());
    for (node, turn) in turns.iter().map(|&(bone, turn)| (named(document, bone), turn)) {
        posed.turn(&hierarchy, node, Quat::from_scaled_axis(turn));
        let keys = [&rest, &posed].map(|pose| pose.locals[node].rotation.to_array()).concat();
        tracks.push(Track::linear(node, Property::Rotation, vec![0.0, 1.0], keys));
    }
    if travel != Vec3::ZERO {
        let keys = [Vec3::ZERO, travel / UNIT].map(|key| key.to_array()).concat();
        tracks.push(Track::linear(named(document, "root"), Property::Translation, vec![0.0, 1.0], keys));
    }
    let animation = Clip { name: name.into(), tracks, ..Clip::default() }.store(document);
    document.animations.push(animation);
}
