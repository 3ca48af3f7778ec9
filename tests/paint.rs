//! glb-paint: each action, each kind of place, and files of edits.

use glam::{Mat4, Vec3};
use glbcore::character::Side::{Left, Right};
use glbcore::character::{Binding, Role};
use glbcore::document::{Accessor, Document, Mesh, Node, Primitive, Skin, rigid_on};
use serde_json::json;
use std::sync::LazyLock;
use testkit::figures::Humanoid;
use testkit::{Sandbox, rigs, run, run_ok, shapes};

static RIG: LazyLock<Document> = LazyLock::new(|| rigs::rigged(&Humanoid::default().statue()));
const KNEE: Vec3 = Vec3::new(0.115, 0.5, 0.015);
const THIGH: Role = Role::UpperLeg(Left);
const SHIN: Role = Role::LowerLeg(Left);

/// Paints, and checks what holds after every edit.
#[track_caller]
fn paint(model: &Document, flags: &str) -> Binding {
    let painted = run_ok("paint", &Vec::from_iter(flags.split(' ')), model);
    for primitive in painted.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        for weights in painted.mesh_data(primitive).influences().unwrap() {
            assert!(weights.len() <= 4 && weights.iter().map(|pair| pair.1).sum::<f32>() == 1.0, "{weights:?}");
        }
    }
    rigs::binding(&painted)
}

fn weight(binding: &Binding, vertex: usize, role: Role) -> f32 {
    let joint = binding.with_role(role).unwrap();
    binding.weight_on(vertex, &(joint..joint + 1))
}

/// A bone's weight on the vertex nearest a point.
fn weight_at(binding: &Binding, point: Vec3, role: Role) -> f32 {
    let gap = |vertex: usize| binding.surface.positions[vertex].distance(point);
    weight(binding, (0..binding.weights.len()).min_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap(), role)
}

/// Where the vertices are whose weights differ.
fn changed(before: &Document, after: &Binding) -> Vec<Vec3> {
    let before = rigs::binding(before);
    let differs = |&vertex: &usize| {
        (0..after.joints.len())
            .any(|it| (before.weight_on(vertex, &(it..it + 1)) - after.weight_on(vertex, &(it..it + 1))).abs() > 1e-3)
    };
    (0..after.weights.len()).filter(differs).map(|vertex| after.surface.positions[vertex]).collect()
}

/// The rig with a ball of another material, which has a skin of its own with only the head in it.
fn with_ball() -> Document {
    let (mut model, mut ball) = (RIG.clone(), shapes::sphere(Vec3::new(1.0, 1.44, 0.0), 0.06, 8));
    let head = rigs::slot(&model, Role::Head) as usize;
    ball.set_influences(&vec![rigid_on(0); ball.vertex_count()], 4);
    model.materials.push(json!({"name": "Gold"}));
    let primitives = vec![model.store_primitive(&ball, &Primitive { material: Some(1), ..Primitive::default() })];
    model.meshes.push(Mesh { primitives, ..Mesh::default() });
    let unbind = model.accessors[model.skins[0].inverse_bind_matrices.unwrap()].matrices()[head];
    let inverse_bind_matrices = Some(model.add_accessor(Accessor::from_matrices(&[unbind])));
    model.skins.push(Skin { joints: vec![model.skins[0].joints[head]], inverse_bind_matrices, ..Skin::default() });
    model.add_node(Node { mesh: Some(1), skin: Some(1), ..Node::named("ball") }, None);
    model
}

#[test]
fn add_subtract_set_and_move_change_a_weight_by_what_they_say() {
    let mid_shin = Vec3::new(0.12, 0.28, 0.05);
    let cases = [
        ("--add LeftUpLeg", 0.25),
        ("--set leftUpperLeg --weight 0.6", 0.6),
        ("--subtract LeftLeg --weight 0.3", 0.3),
        ("--move LeftLeg --to LeftUpLeg --weight 0.5", 0.5),
        ("--rigid mixamorig:LeftUpLeg", 1.0),
    ];
    let bare_shin = rigs::reweighed(&RIG, {
        let shin = rigs::slot(&RIG, SHIN);
        move |at, weights| _ = (at.distance(mid_shin) < 0.1).then(|| *weights = rigid_on(shin))
    });
    for (flags, expected) in cases {
        let painted = paint(&bare_shin, &format!("{flags} --sphere 0.12,0.28,0.05,0.08"));
        assert!((weight_at(&painted, mid_shin, THIGH) - expected).abs() < 1e-3, "{flags}");
        assert!(changed(&bare_shin, &painted).iter().all(|at| at.distance(mid_shin) < 0.08));
    }
}

#[test]
fn a_sphere_fades_over_its_falloff() {
    let partly = |falloff: &str| {
        let painted = paint(&RIG, &format!("--rigid head --sphere 0.115,0.5,0,0.15 --falloff {falloff}"));
        (0..painted.weights.len())
            .filter(|&it| {
                painted.surface.positions[it].y < 1.0 && (0.1..0.9).contains(&weight(&painted, it, Role::Head))
            })
            .count()
    };
    assert!(partly("0") == 0 && partly("0.3") > 0 && partly("0.8") > partly("0.3"));
}

#[test]
fn a_region_stays_on_its_own_leg_where_a_sphere_takes_both() {
    let reaches_right = |place: &str| {
        changed(&RIG, &paint(&RIG, &format!("--rigid hips {place} 0.05,0.4,0,0.2"))).iter().any(|at| at.x < 0.0)
    };
    assert!(reaches_right("--sphere") && !reaches_right("--region"));
}

#[test]
fn an_island_or_a_material_can_follow_a_bone_that_its_skin_lacked() {
    let model = with_ball();
    for place in ["--island 1.05,1.44,0", "--material gold", "--material 1"] {
        let painted = paint(&model, &format!("--rigid LeftHand {place}"));
        let ball = changed(&model, &painted);
        assert_eq!(ball.len(), model.mesh_data(&model.meshes[1].primitives[0]).vertex_count());
        assert!(ball.iter().all(|at| (at.distance(Vec3::new(1.0, 1.44, 0.0)) - 0.06).abs() < 1e-4), "it has moved");
        assert_eq!(weight_at(&painted, Vec3::new(1.06, 1.44, 0.0), Role::Hand(Left)), 1.0);
    }
}

#[test]
fn an_area_is_where_a_bone_leads_and_both_sides_swaps_the_bones() {
    let (before, painted) = (rigs::binding(&RIG), paint(&RIG, "--rigid LeftUpLeg --area LeftLeg --both-sides"));
    for side in [Left, Right] {
        let shin = before.with_role(Role::LowerLeg(side));
        let mut area = (0..before.weights.len()).filter(|&vertex| before.main_joint(vertex) == shin).peekable();
        assert!(area.peek().is_some() && area.all(|vertex| weight(&painted, vertex, Role::UpperLeg(side)) == 1.0));
    }
    assert!(changed(&RIG, &painted).iter().all(|at| at.y < 0.6));
}

#[test]
fn blur_spreads_as_far_on_a_coarse_mesh_as_on_a_fine_one() {
    let spread = |model: &Document| {
        let [thigh, shin] = [THIGH, SHIN].map(|role| rigs::slot(model, role));
        let hard = rigs::reweighed(model, |at, weights| {
            if at.x > 0.0 && (0.2..0.8).contains(&at.y) {
                *weights = rigid_on(if at.y > KNEE.y { thigh } else { shin });
            }
        });
        let painted = paint(&hard, "--blur --reach 0.06 --region 0.115,0.5,0.07,0.3");
        assert!(changed(&hard, &painted).iter().all(|at| at.x > 0.0));
        let blended =
            (0..painted.weights.len()).filter(|&it| weight(&painted, it, SHIN).min(weight(&painted, it, THIGH)) > 0.15);
        blended.map(|vertex| painted.vertex_areas[vertex]).sum::<f32>()
    };
    let (fine, coarse) = (spread(&RIG), spread(&run_ok("decimate", &["--ratio", "0.35"], &RIG)));
    assert!(fine > 0.03 && (coarse / fine - 1.0).abs() < 0.25, "{fine} {coarse}");
}

#[test]
fn mirror_mends_one_side_from_the_other_however_the_figure_is_turned() {
    let statue = Humanoid::default().statue();
    let (hips, turn) = (rigs::slot(&RIG, Role::Hips), Mat4::from_rotation_y(1.0));
    let mut spoiled = rigs::reweighed(&RIG, |at, weights| _ = (at.x < -0.03).then(|| *weights = rigid_on(hips)));
    let root = spoiled.skins[0].joints[0];
    let turned = glbcore::document::Transform::from_matrix(turn * spoiled.nodes[root].transform().matrix());
    spoiled.nodes[root].set_transform(turned);
    let painted = paint(&spoiled, "--mirror left");
    for role in [THIGH, SHIN, Role::UpperArm(Left), Role::LowerArm(Left)] {
        let share = |role| painted.joints[painted.with_role(role).unwrap()].share;
        assert!((share(role.mirrored()) / share(role) - 1.0).abs() < 0.03, "{role}");
    }
    let middle = statue.joints[&Role::Hips];
    assert!(changed(&spoiled, &painted).iter().all(|&at| turn.inverse().transform_point3(at).x < middle.x + 1e-3));
}

#[test]
fn seams_stay_shut_and_open_ones_can_be_shut() {
    let is_shut = |painted: &Binding| {
        let seam = (0..painted.weights.len()).filter(|&it| (painted.surface.positions[it].y - 0.42).abs() < 0.05);
        let seam: Vec<usize> = seam.collect();
        let twins = |&a: &usize, &b: &usize| painted.surface.positions[a].distance(painted.surface.positions[b]) < 1e-5;
        seam.iter().all(|a| seam.iter().filter(|b| twins(a, b)).all(|&b| painted.weights[*a] == painted.weights[b]))
    };
    let (split, torn) = (rigs::split_at(&RIG, 0.42), rigs::torn_at(&RIG, 0.42, Role::Hips));
    for flags in ["--blur", "--add hips --region 0.1,0.45,0.06,0.1", "--mirror right"] {
        assert!(is_shut(&paint(&split, flags)), "{flags}");
    }
    assert!(!is_shut(&rigs::binding(&torn)) && is_shut(&paint(&torn, "--shut-seams")));
}

#[test]
fn saved_edits_apply_after_decimating_and_rigging_at_another_height() {
    let sandbox = Sandbox::default();
    let raw = Mat4::from_translation(Vec3::splat(3.0)) * Mat4::from_rotation_y(90f32.to_radians());
    sandbox.save("raw.glb", &Humanoid::default().statue().transformed(raw).document());
    let knee = raw.transform_point3(KNEE).extend(0.1);
    sandbox.write(
        "raw.json",
        json!({"space": "raw", "edits": [{"rigid": "head", "sphere": knee, "falloff": 0}]}).to_string(),
    );
    let script = "glb-rig raw.glb --body humanoid --yaw -90 -o first.glb
        glb-paint first.glb --rigid head --sphere 0.115,0.5,0.015,0.1 --falloff 0 --save-edits saved.json -o a.glb
        glb-paint first.glb --edits saved.json | cmp - a.glb || exit 1
        glb-decimate raw.glb --ratio 0.4 | glb-rig --body humanoid --yaw -90 --height 0.9 -o second.glb";
    assert_eq!(sandbox.shell(script).status, 0);
    for file in ["saved.json", "raw.json"] {
        let painted = rigs::binding(&sandbox.run("paint", &["second.glb", "--edits", file], &[]).model());
        assert_eq!(weight_at(&painted, KNEE / 2.0, Role::Head), 1.0, "{file}");
        assert_eq!(weight_at(&painted, KNEE.with_y(0.3) / 2.0, Role::Head), 0.0, "{file}");
    }
}

#[test]
fn mistakes_are_refused_with_the_way_out() {
    let mistakes = [
        ("--rigid leftUperArm --area hips", "The nearest is \"leftUpperArm\""),
        ("--rigid LeftHnad --area hips", "The nearest is \"LeftHand\""),
        ("--rigid hips", "whole model"),
        ("--blur --mirror left", "several things"),
        ("--sphere 0,1,0,1", "does nothing"),
        ("--move hips --area hips", "go together"),
        ("--blur --sphere -9,1,0,0.1", "the nearest is at -0.9"),
        ("--blur --sphere 0,1,0", "expected 4 numbers"),
        ("--blur --sphere 0,1,0,-1", "radius"),
        ("--blur --material Cly", "The nearest is \"Clay\""),
        ("--add hips --weight 2 --area head", "from 0 to 1"),
    ];
    for (flags, words) in mistakes {
        run("paint", &Vec::from_iter(flags.split(' ')), &RIG).assert_error(words);
    }
    run("paint", &["--blur"], &Humanoid::default().statue().document()).assert_error("glb-rig");
    let files = [
        ("{\"edits\": [\n{\"blur\": true},\n{\"rigid\": \"Hed\", \"area\": [\"neck\"]}]}", "line 3"),
        ("{\"edits\": [{\"blurr\": true}]}", "\"blur\""),
        ("{\"version\": 2, \"edits\": []}", "version 2"),
    ];
    for (text, words) in files {
        let sandbox = Sandbox::default();
        sandbox.write("edits.json", text);
        sandbox.run("paint", &["--edits", "edits.json"], &RIG.to_glb().unwrap()).assert_error(words);
    }
}

#[test]
fn a_second_mirror_changes_nothing() {
    // Turned and moved a little, so that no triangle has a true twin.
    let (mut lopsided, mut data) = (RIG.clone(), RIG.mesh_data(&RIG.meshes[0].primitives[0]));
    data.positions_mut()
        .iter_mut()
        .for_each(|at| *at = Mat4::from_rotation_y(0.03).transform_point3(*at) + Vec3::X * 0.004);
    lopsided.set_mesh_data(0, 0, &data);
    let once = testkit::run("paint", &["--mirror", "left"], &lopsided);
    let twice = testkit::run("paint", &["--mirror", "left"], &once.model());
    assert!(once.report["verticesChanged"].as_u64() > Some(0));
    assert!(twice.stdout == once.stdout, "{}", twice.stderr);
}
