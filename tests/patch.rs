//! glb-patch repairs what is safe to repair, reports it, and does the rest only when told to.

use glam::{Vec2, Vec3, Vec4};
use glbcore::character::{Clip, Property, Track};
use glbcore::document::{Attribute, Component, Document, MeshData};
use serde_json::{Value, json};
use testkit::meshes::{self, assert_closed, first_mesh, paint, posed, skinned, surface};
use testkit::shapes::{document, sphere, tube};
use testkit::{Run, Sandbox, check_glb, run, run_ok};

fn ball() -> MeshData {
    sphere(Vec3::ZERO, 1.0, 24)
}

/// The count of one kind of repair.
fn repaired(done: &Run, kind: &str) -> u64 {
    let found = done.report["repairs"].as_array().unwrap().iter().find(|repair| repair["kind"] == kind);
    found.map_or(0, |repair| repair["count"].as_u64().unwrap())
}

#[test]
fn a_sound_model_is_unchanged() {
    let sound = run_ok("patch", &[], &skinned(&meshes::arm(8, 8)));
    let done = run("patch", &[], &sound);
    assert!(done.stdout == sound.to_glb().unwrap() && done.stderr.contains("nothing to repair"));
}

#[test]
fn reversed_faces_turn_outwards() {
    let mut partly = ball();
    partly.triangles.iter_mut().step_by(6).for_each(|triangle| triangle.swap(1, 2));
    for (data, wrong) in [(partly, 88), (meshes::reversed(ball()), 528)] {
        let done = run("patch", &[], &document(&[data]));
        assert_closed(&surface(&done.model()));
        assert!(meshes::volume(&surface(&done.model())) > 4.0 && repaired(&done, "faces") == wrong);
    }
}

#[test]
fn made_normals_are_smooth_across_seams_and_hard_at_corners() {
    let round = first_mesh(&run_ok("patch", &[], &document(&[ball()])));
    assert!(round.positions().iter().zip(round.normals().unwrap()).all(|(at, normal)| at.dot(*normal) > 0.995));
    let can = first_mesh(&run_ok("patch", &[], &document(&[tube(1.0, 1.0, 1, 16)])));
    assert!(can.normals().unwrap().iter().all(|normal| normal.y.abs() < 0.01 || normal.y.abs() > 0.99));
}

#[test]
fn blend_becomes_opaque_or_mask_by_the_texels_in_use() {
    let mut left_half = ball();
    left_half.attributes.get_mut("TEXCOORD_0").unwrap().view_mut::<Vec2>().iter_mut().for_each(|uv| uv.x *= 0.45);
    let mut model = document(&[ball(), left_half, ball(), ball()]);
    let alphas: [fn(Vec2) -> u8; 4] = [
        |_| 255,
        |uv| if uv.x > 0.5 { 0 } else { 255 },
        |uv| if (uv.x * 8.0).fract() > 0.5 { 0 } else { 255 },
        |_| 120,
    ];
    for (mesh, alpha) in alphas.into_iter().enumerate() {
        paint(&mut model, mesh, json!({"alphaMode": "BLEND"}), |uv| [200, 100, 50, alpha(uv)]);
    }
    let all = |flags: &[&str], key: &str| -> Value {
        run_ok("patch", flags, &model).materials.iter().map(|material| material[key].clone()).collect()
    };
    assert_eq!(all(&[], "alphaMode"), json!(["OPAQUE", "OPAQUE", "MASK", "BLEND"]));
    assert_eq!(all(&["--opaque"], "alphaMode"), json!(vec!["OPAQUE"; 4]));
    assert_eq!(all(&["--double-sided"], "doubleSided"), json!(vec![true; 4]));
}

#[test]
fn an_absent_material_or_metalness_no_longer_renders_dark() {
    let mut colored = ball();
    colored.attributes.insert("COLOR_0".into(), Attribute::new(&vec![Vec3::X; colored.vertex_count()]));
    let mut model = document(&[colored, ball(), ball()]);
    paint(&mut model, 1, json!({}), |_| [255; 4]);
    paint(&mut model, 2, json!({"pbrMetallicRoughness": {"metallicFactor": 1}}), |_| [255; 4]);
    let patched = run_ok("patch", &[], &model);
    let material = |mesh: usize| &patched.materials[patched.meshes[mesh].primitives[0].material.unwrap()];
    assert_eq!([0, 1, 2].map(|mesh| material(mesh)["pbrMetallicRoughness"]["metallicFactor"].clone()), [0, 0, 1]);
}

#[test]
fn weights_of_zero_and_thirds_in_bytes_become_valid() {
    let mut zeros = meshes::arm(8, 8);
    let last = zeros.vertex_count() as u32 - 1;
    zeros.attributes.get_mut("WEIGHTS_0").unwrap().at_mut(last).fill(0.0);
    let mended = first_mesh(&run_ok("patch", &[], &skinned(&zeros)));
    let at_top = mended.positions().iter().zip(mended.influences().unwrap()).filter(|(at, _)| at.y == 2.0);
    assert!(at_top.into_iter().all(|(_, influences)| influences[..] == [(1, 1.0)]));

    let mut thirds = meshes::arm(8, 8);
    let all = |value: Vec4| Attribute { component: Component::U8, ..Attribute::new(&vec![value; last as usize + 1]) };
    thirds.attributes.insert("JOINTS_0".into(), all(Vec4::Y));
    thirds.attributes.insert("WEIGHTS_0".into(), Attribute { normalized: true, ..all(Vec4::splat(0.33).with_w(0.0)) });
    for influences in first_mesh(&run_ok("patch", &[], &skinned(&thirds))).influences().unwrap() {
        assert!(
            influences.len() == 2 && influences[0].1 + influences[1].1 == 1.0 && (influences[1].1 - 0.333).abs() < 0.01
        );
    }
}

#[test]
fn influences_and_textures_are_limited_and_tangents_made_on_request() {
    let mut model = skinned(&meshes::arm(16, 8));
    paint(&mut model, 0, json!({}), |_| [10, 20, 30, 255]);
    let patched = run_ok("patch", &["--max-influences", "1", "--max-texture", "32", "--tangents"], &model);
    let data = first_mesh(&patched);
    assert!(data.influences().unwrap().iter().all(|vertex| vertex.len() == 1 && vertex[0].1 == 1.0));
    let tangents = data.attributes["TANGENT"].view::<Vec4>().iter().zip(data.normals().unwrap());
    assert!(tangents.into_iter().all(|(tangent, normal)| tangent.truncate().dot(*normal).abs() < 1e-3));
    let image = patched.images[0].decode().unwrap();
    assert_eq!((image.dimensions(), image[(5, 5)].0), ((32, 32), [10, 20, 30, 255]));
}

#[test]
fn of_two_nodes_with_one_name_the_animated_one_keeps_it() {
    let mut model = document(&[ball(), ball()]);
    model.nodes.iter_mut().for_each(|node| node.name = Some("arm".into()));
    let tracks = vec![Track::linear(1, Property::Translation, vec![0.0, 1.0], vec![0., 0., 0., 1., 0., 0.])];
    let clip = Clip { tracks, ..Clip::default() }.store(&mut model);
    model.animations.push(clip);
    let patched = run_ok("patch", &[], &model);
    assert_eq!([0, 1].map(|node| patched.node_label(node)), ["arm_2", "arm"]);
    assert_eq!(patched.animations[0].channels[0].target.node, Some(1));
}

/// A joint at y = 100 under an armature's scale of 0.01, with a clip that travels two metres.
fn in_centimetres() -> Document {
    travelling(testkit::motion::in_centimetres(skinned(&meshes::arm(8, 8))), 1, Vec3::Z * 200.0)
}

fn travelling(mut model: Document, node: usize, to: Vec3) -> Document {
    let mut clip = Clip::read(&model, &model.animations[0]);
    let keys = [Vec3::ZERO, to].map(|it| it.to_array()).concat();
    clip.tracks.push(Track::linear(node, Property::Translation, vec![0.0, 1.0], keys));
    model.animations[0] = clip.store(&mut model);
    model
}

fn has_unit_scales(model: &Document) -> bool {
    model.nodes.iter().all(|node| node.transform().scale == Vec3::ONE)
}

#[test]
fn baking_units_gives_metres_and_the_same_motion() {
    let model = in_centimetres();
    let baked = run_ok("patch", &["--bake-units"], &model);
    assert!(has_unit_scales(&baked) && baked.nodes[2].transform().translation.abs_diff_eq(Vec3::Y, 1e-6));
    assert!(meshes::farthest(&posed(&baked), &posed(&model)) < 1e-5);
}

#[test]
fn height_and_yaw_place_a_prop_or_a_rig_with_its_clips() {
    let flags = ["--height", "1", "--yaw", "-90"];
    let prop = surface(&run_ok("patch", &flags, &document(&[sphere(Vec3::X * 4.0, 2.0, 16)]))).bounds();
    assert!(prop.center().abs_diff_eq(Vec3::new(0.0, 0.5, 1.0), 1e-5) && prop.min.y.abs() < 1e-6);
    for model in [in_centimetres(), travelling(skinned(&meshes::arm(8, 8)), 1, Vec3::X * 3.0)] {
        let (placed, mut expected) = (run_ok("patch", &flags, &model), posed(&model));
        expected.positions.iter_mut().for_each(|at| *at = Vec3::new(-at.z, at.y, at.x) / 2.0);
        assert!(has_unit_scales(&placed) && meshes::farthest(&posed(&placed), &expected) < 1e-5);
    }
}

#[test]
fn a_hashed_name_changes_with_the_content() {
    let sandbox = Sandbox::default();
    let name = |data: MeshData| {
        let done = sandbox.run("patch", &["--hash-name", "-o", "ball.glb"], &document(&[data]).to_glb().unwrap());
        let name = done.report["output"].as_str().unwrap().to_owned();
        check_glb(&sandbox.read(&name));
        assert!(done.stderr.contains(&name) && name.len() == "ball.12345678.glb".len());
        name
    };
    assert_eq!(name(ball()), name(ball()));
    assert_ne!(name(ball()), name(tube(1.0, 1.0, 1, 8)));
    assert!(!sandbox.path("ball.glb").exists());
    run("patch", &["--hash-name"], &document(&[ball()])).assert_error("-o FILE");
}
