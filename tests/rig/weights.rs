//! Which bones move what.

use super::*;
use glam::vec3;
use glbcore::character::Side::{Left, Right};
use testkit::figures::{Prop, Shape};
use testkit::{rigs, shapes};

#[test]
fn a_detached_crumb_follows_the_nearest_surface() {
    let shin = FIGURE.joints[&Role::LowerLeg(Left)].midpoint(FIGURE.joints[&Role::Foot(Left)]);
    let crumb = shin + Vec3::X * 0.12;
    let model = rig_in_place(&shapes::document(&[FIGURE.mesh_data(), shapes::sphere(crumb, 0.005, 4)]), &[]).model();
    assert!(limb_weights(&model, Role::LowerLeg(Left), |it| it.distance(crumb) < 0.01).0 > 0.95);
    assert_eq!(limb_weights(&model, Role::Hips, |_| true), (1.0, 1.0));
}

#[test]
fn a_seam_between_two_charts_stays_shut_when_bent() {
    let model = rig_in_place(&rigs::split_at(&FIGURE.document(), FIGURE.joints[&Role::LowerLeg(Left)].y), &[]).model();
    let bent = turned(&model, Role::LowerLeg(Left), Vec3::X * 90.0);
    assert!(bent.open_edge_count() > 0, "the charts share no vertices");
    assert_eq!(bent.merged().0.open_edge_count(), 0);
}

#[test]
fn a_hand_a_centimetre_from_a_thigh_shares_no_weight_with_it() {
    let statue = Humanoid { arms: Arms::Down { gap: 0.01 }, ..Humanoid::default() }.statue();
    let model = rig_in_place(&statue.document(), &[]).model();
    let [elbow, wrist] = [Role::LowerArm(Left), Role::Hand(Left)].map(|role| statue.joints[&role]);
    let on_hand =
        |it: Vec3| glbcore::geometry::closest_on_segment(it, wrist, elbow.lerp(wrist, 1.52)).0.distance(it) < 0.04;
    assert_eq!(limb_weights(&model, Role::UpperLeg(Left), on_hand).1, 0.0);
    assert_eq!(limb_weights(&model, Role::UpperArm(Left), |it| it.y < wrist.y && !on_hand(it)).1, 0.0);
}

#[test]
fn nothing_bleeds_from_arm_to_ribs_or_from_leg_to_leg() {
    let model = rig_in_place(&FIGURE.document(), &[]).model();
    assert_eq!(limb_weights(&model, Role::UpperArm(Left), |it| it.y < 1.25 && it.x < 0.17).1, 0.0);
    assert_eq!(limb_weights(&model, Role::UpperLeg(Left), |it| it.y < 0.7 && it.x < 0.0).1, 0.0);
}

#[test]
fn a_face_moves_with_the_head_alone() {
    let statue = Humanoid { arms: Arms::A, head_share: 0.3, ..Humanoid::default() }.statue();
    let model = rig_in_place(&statue.document(), &[]).model();
    assert!(limb_weights(&model, Role::Head, |it| it.y > 0.74 * Humanoid::HEIGHT).0 > 0.99);
}

#[test]
fn a_weapon_is_rigid_in_its_hand_whether_fused_or_loose() {
    let armed = Humanoid { arms: Arms::A, prop: Some(Prop::Sword), ..Humanoid::default() }.statue();
    let mut loose = shapes::tube(0.02, 0.8, 20, 8);
    let palm = FIGURE.joints[&Role::LowerArm(Right)].lerp(FIGURE.joints[&Role::Hand(Right)], 1.35);
    loose.transform(Mat4::from_translation(palm + Vec3::Z * 0.07) * Mat4::from_rotation_x(90f32.to_radians()));
    for document in [armed.document(), shapes::document(&[FIGURE.mesh_data(), loose])] {
        let run = rig_in_place(&document, &["--yaw", "0"]);
        assert_eq!(limb_weights(&run.model(), Role::Hand(Right), |it| it.z > 0.25), (1.0, 1.0));
        assert_eq!(run.report["limbs"]["rightArm"]["holdsProp"], true);
        assert_eq!(run.report["limbs"]["leftArm"]["holdsProp"], false);
    }
}

#[test]
fn a_hand_round_a_cup_holds_a_prop() {
    let statue = Humanoid { arms: Arms::Down { gap: 0.03 }, prop: Some(Prop::Cup), ..Humanoid::default() }.statue();
    let report = rig_in_place(&statue.document(), &["--yaw", "0"]).report;
    assert_eq!(report["limbs"]["rightArm"]["holdsProp"], true);
    assert_eq!(report["limbs"]["leftArm"]["holdsProp"], false);
}

#[test]
fn a_cape_that_touches_a_calf_follows_the_spine() {
    let mut design = Humanoid { arms: Arms::A, ..Humanoid::default() }.design();
    let corners = [vec3(0.0, 1.45, -0.08), vec3(0.4, 0.3, -0.2), vec3(-0.4, 0.3, -0.2)];
    design.sculpt.add(Shape::sheet(corners, 0.02), 0.0, 0);
    design.sculpt.add(Shape::limb(vec3(0.12, 0.35, 0.0), 0.02, vec3(0.12, 0.35, -0.2), 0.02), 0.0, 0);
    let model = rig_in_place(&design.statue().document(), &["--yaw", "0"]).model();
    for side in [Left, Right] {
        assert_eq!(limb_weights(&model, Role::UpperLeg(side), |it| it.y < 0.65 && it.z < -0.16).1, 0.0);
    }
}

#[test]
fn a_robe_is_shared_between_the_legs_and_not_cut() {
    let mut design = Humanoid { arms: Arms::A, ..Humanoid::default() }.design();
    design.sculpt.add(Shape::drum(vec3(0.0, 0.25, 0.0), 0.27, vec3(0.0, 1.05, 0.0), 0.13, 0.01), 0.0, 0);
    let model = rig_in_place(&design.statue().document(), &[]).model();
    let middle = limb_weights(&model, Role::UpperLeg(Left), |it| it.x.abs() < 0.02 && (0.35..0.6).contains(&it.y));
    assert!(middle.0 > 0.3 && middle.1 < 0.7, "{middle:?}");
    assert!(fan(&model, &turned(&model, Role::UpperLeg(Left), Vec3::X * -40.0)) < 0.01);
}

#[test]
fn a_dense_mesh_gets_the_weights_of_a_coarse_one() {
    let design = Humanoid { arms: Arms::A, ..Humanoid::default() }.design();
    let dense = figures::Design { cell: 0.008, ..design }.statue();
    assert!(dense.surface.positions.len() > 30_000, "dense enough to be solved on clusters");
    let [dense, coarse] =
        [&dense, &*FIGURE].map(|statue| turned(&rigs::rigged(statue), Role::LowerLeg(Left), Vec3::X * 80.0));
    let tree = glbcore::geometry::SurfaceTree::new(&coarse);
    assert!(dense.positions.iter().all(|&point| tree.closest(point, 0.02).is_some()));
}
