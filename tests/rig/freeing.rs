//! Limbs that are fused to the body.

use super::*;
use glam::vec3;
use glbcore::character::Side::{Left, Right};
use testkit::figures::Shape;

static FUSED: LazyLock<Statue> =
    LazyLock::new(|| Humanoid { arms: Arms::Down { gap: -0.015 }, ..Humanoid::default() }.statue());

#[test]
fn a_fused_arm_is_cut_free_and_both_sides_are_closed() {
    let run = rig_in_place(&FUSED.document(), &[]);
    assert_eq!(run.report["limbs"]["leftArm"]["state"], "cut");
    let model = run.model();
    let raised = turned(&model, Role::UpperArm(Left), Vec3::Z * 60.0);
    assert!(fan(&model, &raised) < 0.003);
    assert_eq!(raised.merged().0.open_edge_count(), 0);
    assert!(raised.bounds().max.x > 0.7, "the arm went along");
}

#[test]
fn a_mesh_that_needs_a_proxy_is_cut_as_cleanly_at_any_thread_count() {
    let mut data = FUSED.mesh_data();
    while !(Surface { positions: Vec::new(), triangles: data.triangles.clone() }).is_dense() {
        data.split_edges(|_| true);
    }
    let sandbox = testkit::Sandbox::default();
    sandbox.save("in.glb", &figures::document("statue", &data));
    let run = sandbox.run("rig", &["in.glb", "--keep-transform"], &[]);
    let model = run.model();
    let raised = turned(&model, Role::UpperArm(Left), Vec3::Z * 60.0);
    assert!(fan(&model, &raised) < 0.003, "{}", fan(&model, &raised));
    assert!(raised.bounds().max.x > 0.7, "the arm went along");
    let whole = raised.merged().0;
    assert_eq!((whole.open_edge_count(), whole.islands().count), (0, 1), "no hole, and no speck is cut out");
    assert_eq!(testkit::run("inspect", &["--gate", "character"], &model).status, 0);
    let alone = sandbox.command("rig").args(["in.glb", "--keep-transform"]).env("RAYON_NUM_THREADS", "1").output();
    assert!(alone.unwrap().stdout == run.stdout);
}

#[test]
fn welding_does_not_close_a_cut_again() {
    let welded = testkit::run_ok("weld", &[], &rig_in_place(&FUSED.document(), &[]).model());
    let model = testkit::run_ok("rig", &["--reskin"], &welded);
    assert!(fan(&model, &turned(&model, Role::UpperArm(Left), Vec3::Z * 60.0)) < 0.003);
}

#[test]
fn caps_take_their_texture_from_their_own_side() {
    let mut data = FUSED.mesh_data();
    let heights: Vec<[f32; 2]> = data.positions().iter().map(|it| [it.x, it.y]).collect();
    data.attributes.insert("TEXCOORD_0".into(), Attribute::new(&heights));
    let model = rig_in_place(&figures::document("statue", &data), &[]).model();
    let after = model.mesh_data(&model.meshes[0].primitives[0]);
    assert!(after.triangles.len() > data.triangles.len());
    assert!(after.positions().iter().zip(after.uvs(0).unwrap()).all(|(at, uv)| at.truncate().distance(*uv) < 0.25));
}

#[test]
fn fused_feet_are_parted() {
    let mut design = Humanoid { arms: Arms::A, ..Humanoid::default() }.design();
    design.sculpt.add(Shape::limb(vec3(-0.12, 0.04, 0.02), 0.025, vec3(0.12, 0.04, 0.02), 0.025), 0.0, 0);
    let model = rig_in_place(&design.statue().document(), &[]).model();
    let stride = turned(&model, Role::UpperLeg(Right), Vec3::X * -40.0);
    assert!(fan(&model, &stride) < 0.002);
    assert_eq!(stride.merged().0.open_edge_count(), 0);
}

#[test]
fn arms_that_hold_one_pole_are_locked_unless_forced() {
    let mut design = Humanoid { arms: Arms::Down { gap: 0.05 }, ..Humanoid::default() }.design();
    let palm = design.joints[&Role::LowerArm(Left)].lerp(design.joints[&Role::Hand(Left)], 1.35);
    let bend = vec3(0.0, palm.y, 0.4);
    design.sculpt.add_pair(Shape::limb(bend, 0.022, bend.lerp(palm, 1.8), 0.022), 0.0, 0);
    let document = design.statue().document();
    let run = rig_in_place(&document, &["--yaw", "0"]);
    assert_eq!(run.report["limbs"]["rightArm"]["state"], "locked");
    assert!(run.stderr.contains("both hands hold one prop") && run.stderr.contains("--arms free"), "{}", run.stderr);
    assert_eq!(limb_weights(&run.model(), Role::UpperArm(Left), |_| true).1, 0.0);
    let forced = rig_in_place(&document, &["--yaw", "0", "--arms", "free"]).model();
    assert_eq!(limb_weights(&forced, Role::UpperArm(Left), |_| true).1, 1.0);
}
