//! Rigs that bend cleanly and are wrong all the same.

use super::gate::{assert_fails, assert_mended};
use super::{RIG, finding, gate};
use glam::{Mat4, Vec3, vec3};
use glbcore::character::Side::{Left, Right};
use glbcore::character::{BoneNote, Role};
use glbcore::document::{Document, rigid_on};
use testkit::figures::{Arms, Humanoid, Prop, Shape, Statue};
use testkit::rigs::{reweighed, rigged, slot};
use testkit::{Sandbox, run_ok};

fn person() -> Statue {
    Humanoid { arms: Arms::A, ..Humanoid::default() }.statue()
}

/// As another tool would have left it.
fn without_notes(mut model: Document) -> Document {
    model.nodes.iter_mut().for_each(BoneNote::remove);
    model
}

#[test]
fn a_figure_that_would_walk_backwards_fails_whoever_rigged_it() {
    let backwards = run_ok("animate", &[], &run_ok("rig", &["--yaw", "180"], &person().document()));
    assert_mended(&backwards, "wrong-facing");
    assert_mended(&without_notes(backwards), "wrong-facing");
}

#[test]
fn a_person_rigged_as_a_bird_fails() {
    assert_mended(&run_ok("rig", &["--body", "avian"], &person().document()), "wrong-body");
}

#[test]
fn a_figure_that_was_rigged_lying_down_fails() {
    let lying = person().transformed(Mat4::from_rotation_x(std::f32::consts::FRAC_PI_2));
    assert_mended(&run_ok("rig", &["--up", "y", "--body", "quadruped"], &lying.document()), "wrong-facing");
}

#[test]
fn a_guess_that_cannot_be_confirmed_fails_until_it_is_given() {
    // A ball is the same from every side.
    let ball = testkit::figures::document("ball", &testkit::shapes::sphere(Vec3::Y, 1.0, 24));
    assert_mended(&run_ok("rig", &["--body", "blob"], &ball), "unconfirmed");
}

#[test]
fn a_plinth_on_the_legs_fails() {
    let statue = Humanoid { arms: Arms::A, plinth: true, ..Humanoid::default() }.statue();
    assert_mended(&run_ok("rig", &[], &statue.document()), "base-left");
}

#[test]
fn a_joint_in_the_wrong_flesh_fails_unless_it_was_pinned() {
    let mut statue = person();
    statue.joints.insert(Role::Neck, vec3(0.0, 1.12, 0.0));
    let astray = without_notes(rigged(&statue));
    assert_eq!(assert_fails(&astray, "joint-astray")["bone"], "mixamorig:Neck");
    assert_mended(&astray, "joint-astray");
    let pinned = run_ok("rig", &["--pin", "neck=0,1.12,0"], &person().document());
    finding(&gate(&pinned, &[]), "warning", "joint-astray");
}

#[test]
fn hips_in_a_hollow_robe_are_inside() {
    let mut design = Humanoid { arms: Arms::A, ..Humanoid::default() }.design();
    design.sculpt.add(Shape::drum(Vec3::ZERO, 0.44, Vec3::Y * 1.15, 0.25, 0.02), 0.0, 0);
    design.sculpt.carve(Shape::drum(Vec3::NEG_Y * 0.1, 0.38, Vec3::Y * 1.1, 0.19, 0.0), 0.0, 0);
    assert_eq!(gate(&rigged(&design.statue()), &[]).report["gate"]["measures"]["joint-outside"], 0.0);
}

#[test]
fn a_sword_that_stays_with_the_trunk_fails() {
    let sound = rigged(&Humanoid { prop: Some(Prop::Sword), ..Humanoid::default() }.statue());
    let chest = slot(&sound, Role::Chest);
    let sawn = reweighed(&sound, |at, weights| {
        if at.x < -0.7 && at.z > 0.2 {
            *weights = rigid_on(chest);
        }
    });
    assert_mended(&sawn, "prop-cut");
}

#[test]
fn a_head_that_goes_with_an_arm_fails() {
    let arm = slot(&RIG, Role::UpperArm(Right));
    let wrong = reweighed(&RIG, |at, weights| {
        if at.y > 1.56 {
            *weights = rigid_on(arm);
        }
    });
    assert_mended(&wrong, "wrong-limb");
    assert_mended(&wrong, "idle-bones");
}

#[test]
fn a_pack_that_floats_off_fails() {
    let (mut statue, mut pack) = (person(), testkit::figures::Sculpt::default());
    pack.add(Shape::block(vec3(0.0, 1.3, -0.2), vec3(0.15, 0.15, 0.1), 0.02), 0.0, 0);
    let (pack, body) = (pack.mesh(0.02), statue.surface.positions.len());
    statue.surface.append(&pack.positions, &pack.triangles);
    let sound = rigged(&statue);
    let (shin, loose) = (slot(&sound, Role::LowerLeg(Left)), &statue.surface.positions[body..]);
    let adrift = reweighed(&sound, |at, weights| {
        if at.z < -0.09 && loose.iter().any(|point| point.distance(at) < 1e-4) {
            *weights = rigid_on(shin);
        }
    });
    assert_mended(&adrift, "adrift");
}

#[test]
fn a_repair_keeps_the_clips() {
    let (sandbox, mut statue) = (Sandbox::default(), person());
    statue.joints.insert(Role::LowerLeg(Left), vec3(0.12, 0.25, 0.0));
    let walker = run_ok("animate", &["--clips", "idle,walk"], &rigged(&statue));
    sandbox.save("FILE", &walker);
    let fix = assert_fails(&walker, "joint-off-middle")["fix"].as_str().unwrap().to_owned();
    assert_eq!(sandbox.shell(&format!("{fix} && glb-inspect fixed.glb --require clips=2")).status, 0, "{fix}");
}
