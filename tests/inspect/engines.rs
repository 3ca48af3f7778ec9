//! Limits that one engine has and another has not.

use super::{RIG, WALKER, finding, gate};
use glam::{Mat4, Vec3};
use glbcore::document::{Accessor, Document, Node, Skin, rigid_on};
use serde_json::json;
use testkit::figures::{Arms, Humanoid};
use testkit::{Sandbox, rigs, run, run_ok, shapes};

/// A tube on a chain of joints. The joint `loose` has no joint above it.
fn chain(length: usize, loose: Option<usize>) -> Document {
    let (mut data, step) = (shapes::tube(0.05, 2.0, 64, 8), 2.0 / length as f32);
    let nearest = |position: &Vec3| rigid_on(((position.y / step) as u32).min(length as u32 - 1));
    data.set_influences(&Vec::from_iter(data.positions().iter().map(nearest)), 4);
    let (mut model, mut joints) = (shapes::document(&[data]), Vec::new());
    let armature = model.add_node(Node::named("armature"), None);
    for index in 0..length {
        let parent = joints.last().copied().filter(|_| loose != Some(index));
        let translation = Some(Vec3::Y * if parent.is_some() { step } else { step * index as f32 });
        joints.push(
            model.add_node(Node { translation, ..Node::named(format!("link{index}")) }, parent.or(Some(armature))),
        );
    }
    let unbinds = Vec::from_iter((0..length).map(|index| Mat4::from_translation(Vec3::NEG_Y * step * index as f32)));
    let inverse_bind_matrices = Some(model.add_accessor(Accessor::from_matrices(&unbinds)));
    model.skins.push(Skin { joints, inverse_bind_matrices, ..Skin::default() });
    model.nodes[0].skin = Some(0);
    model
}

/// Without an engine it is a warning that names the engine; it fails for that engine, and not for another.
#[track_caller]
fn assert_refused_by(model: &Document, code: &str, engine: &str, name: &str) {
    let plain = gate(model, &[]);
    assert!(finding(&plain, "warning", code)["message"].as_str().unwrap().contains(name));
    finding(&gate(model, &["--engine", engine]), "error", code);
    assert_eq!([plain.status, gate(model, &["--engine", "godot"]).status], [0, 0], "{}", plain.text());
}

#[test]
fn a_chain_of_257_joints_is_refused_by_bevy() {
    assert_refused_by(&chain(257, None), "engine-joints", "bevy", "Bevy");
    assert_eq!(gate(&chain(256, None), &["--engine", "bevy"]).status, 0);
}

#[test]
fn two_top_level_joints_are_refused_by_unreal() {
    assert_refused_by(&chain(8, Some(7)), "engine-roots", "unreal", "Unreal");
    assert_eq!(gate(&chain(8, None), &["--engine", "unreal"]).status, 0);
}

#[test]
fn five_influences_and_clashing_names_are_refused_by_three() {
    let crowded = rigs::reweighed(&RIG, |_, weights| weights.extend((1..6).map(|joint| (joint, 1e-4))));
    assert_refused_by(&crowded, "engine-influences", "three", "three.js");
    let mut clashing = WALKER.clone();
    clashing.add_node(Node::named("mixamorigHips"), None);
    assert_eq!(gate(&clashing, &["--engine", "three"]).status, 0, "three.js tells plain repeats apart");
    clashing.add_node(Node::named("mixamorigHips_1"), None);
    assert_refused_by(&clashing, "engine-names", "three", "three.js");
    assert_mended(&clashing, "three", "error", "engine-names");
}

#[test]
fn unity_needs_its_fifteen_bones() {
    let mut model = RIG.clone();
    let hand = model.nodes.iter().position(|node| node.name.as_deref() == Some("mixamorig:LeftHand")).unwrap();
    model.nodes[hand].rest.clear();
    assert!(
        finding(&gate(&model, &["--engine", "unity"]), "error", "engine-bones")["message"]
            .to_string()
            .contains("leftHand")
    );
}

#[test]
fn the_manuals_commands_satisfy_each_engine() {
    let (sandbox, statue) = (Sandbox::default(), Humanoid { arms: Arms::A, ..Humanoid::default() }.statue());
    finding(&gate(&rigs::rigged(&statue), &["--engine", "godot"]), "warning", "engine-rest-pose");
    sandbox.save("hero.glb", &statue.document());
    let mut scripts = super::fixing::blocks(include_str!("../../docs/engines.md"));
    scripts.retain(|(_, script)| script.starts_with("glb-rig"));
    assert_eq!(scripts.len(), 5);
    for (_, script) in scripts {
        let run = sandbox.shell(script);
        assert!(run.status == 0 && !run.stderr.contains("[engine-"), "{script}{}", run.stderr);
    }
}

/// The gate finds the fault, and no longer once its own fix has been run.
#[track_caller]
fn assert_mended(model: &Document, engine: &str, severity: &str, code: &str) {
    let sandbox = Sandbox::default();
    sandbox.save("model.glb", model);
    let check = |file: &str| sandbox.run("inspect", &[file, "--gate", "static", "--engine", engine], &[]);
    let found = finding(&check("model.glb"), severity, code).clone();
    assert_eq!(sandbox.shell(found["fix"].as_str().unwrap()).status, 0, "{found}");
    let after = check("fixed.glb");
    assert!(after.status == 0 && !after.text().contains(found["message"].as_str().unwrap()), "{}", after.text());
}

fn prop() -> Document {
    run_ok("patch", &[], &shapes::document(&[shapes::tube(0.2, 1.0, 2, 8)]))
}

fn painted(mime_type: &str) -> Document {
    let mut model = prop();
    testkit::meshes::paint(&mut model, 0, json!({}), |_| [255; 4]);
    model.images[0] = glbcore::document::Image::encode(model.images[0].decode().unwrap(), mime_type).unwrap();
    model
}

#[test]
fn what_bevy_cannot_load_is_found_and_mended() {
    let mut webp = painted("image/webp");
    webp.textures[0] = json!({"extensions": {"EXT_texture_webp": {"source": 0}}});
    webp.require_extension("EXT_texture_webp");
    assert_mended(&webp, "bevy", "error", "engine-extension");
    assert_eq!(run("inspect", &["--gate", "static", "--engine", "three"], &webp).status, 0);
    assert_mended(&painted("image/jpeg"), "bevy", "warning", "engine-feature");

    let mut fan = prop();
    fan.meshes[0].primitives[0].mode = Some(6);
    assert_mended(&fan, "bevy", "error", "engine-feature");

    let mut morphing = testkit::motion::with_morph(prop());
    let targets = &mut morphing.meshes[0].primitives[0].targets;
    *targets = vec![targets[0].clone(); 257];
    assert_mended(&morphing, "bevy", "error", "engine-morphs");

    let mut pointing = WALKER.clone();
    let target = &mut pointing.animations[0].channels[0].target;
    let pointer =
        format!("/nodes/{}/{}", target.node.take().unwrap(), std::mem::replace(&mut target.path, "pointer".into()));
    glbcore::document::put_extension(&mut target.rest, "KHR_animation_pointer", json!({"pointer": pointer}));
    pointing.declare_extension("KHR_animation_pointer");
    assert_mended(&pointing, "bevy", "error", "engine-extension");
}

#[test]
fn what_three_would_show_wrongly_is_found_and_mended() {
    let mut old = prop();
    old.materials[0] = json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": {}}});
    old.declare_extension("KHR_materials_pbrSpecularGlossiness");
    assert_mended(&old, "three", "error", "engine-extension");

    let mut second_set = RIG.clone();
    let zeros = vec![0.0; 4 * second_set.accessors[second_set.meshes[0].primitives[0].attributes["JOINTS_0"]].count];
    for (name, component) in
        [("JOINTS_1", glbcore::document::Component::U8), ("WEIGHTS_1", glbcore::document::Component::F32)]
    {
        let accessor =
            second_set.add_accessor(Accessor::stored_as(component, false, glbcore::document::Shape::Vec4, &zeros));
        second_set.meshes[0].primitives[0].attributes.insert(name.into(), accessor);
    }
    assert_mended(&second_set, "three", "error", "engine-influences");
}

#[test]
fn godot_is_warned_of_import_hints_and_of_a_figure_that_faces_away() {
    let mut hinted = prop();
    hinted.nodes[0].name = Some("Collar-col.001".into());
    assert_mended(&hinted, "godot", "warning", "engine-names");
    assert_mended(&run_ok("patch", &["--yaw", "180"], &RIG), "godot", "warning", "engine-facing");
}

#[test]
fn one_flag_prints_a_pipeline_that_ends_in_the_engines_format_and_within_the_budget() {
    let sandbox = Sandbox::default();
    sandbox.save("raw.glb", &Humanoid { arms: Arms::Down { gap: -0.015 }, ..Humanoid::default() }.statue().document());
    sandbox.save("rigged.glb", &run_ok("patch", &["--yaw", "180"], &WALKER));
    for (file, engine, output) in [("raw.glb", "unreal", "out.fbx"), ("rigged.glb", "three", "out.glb")] {
        let advice = sandbox.run("inspect", &[file, "--engine", engine, "--budget", "3000"], &[]);
        let pipeline = advice.report["pipeline"].as_str().unwrap();
        let result = sandbox.shell(pipeline);
        assert!(
            advice.text().contains(pipeline) && result.status == 0 && !result.stderr.contains("engine-facing"),
            "{}",
            result.stderr
        );
        let facts = sandbox.run("inspect", &[output, "--json"], &[]).report;
        assert!(facts["body"] == "humanoid" && (file != "raw.glb" || facts["triangles"].as_u64().unwrap() <= 3000));
    }
}
