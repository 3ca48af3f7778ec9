//! `--cut-height`, `--stand`, and what is printed in doubt.

use glam::{Mat4, Vec2, Vec3};
use glbcore::document::Node;
use testkit::figures::Humanoid;
use testkit::meshes::{self, assert_closed, surface};
use testkit::shapes::{document, lathe, tube};
use testkit::{run, run_ok};

#[test]
fn in_doubt_nothing_changes_and_the_printed_flags_do_it() {
    let profile = [(0.0, 0.0), (0.5, 0.0), (0.5, 0.1), (0.42, 0.1), (0.42, 1.5), (0.0, 1.5)].map(Vec2::from);
    for tilt in [0.0, 0.2] {
        let model = document(&[meshes::moved(lathe(&profile, 32), Mat4::from_rotation_z(tilt))]);
        let done = run("deground", &[], &model);
        assert!(
            done.stdout == model.to_glb().unwrap() && done.report["unsure"]["reason"].is_string(),
            "{}",
            done.stderr
        );
        let printed = &done.stderr[done.stderr.find("--cut-height").unwrap()..done.stderr.find(" removes").unwrap()];
        let flags: Vec<&str> = printed.split(' ').chain(["--stand"]).collect();
        let freed = surface(&run_ok("deground", &flags, &model));
        assert_closed(&freed);
        assert!(freed.bounds().size().abs_diff_eq(Vec3::new(0.84, 1.395, 0.84), 0.01), "{:?}", freed.bounds());
    }
}

#[test]
fn stand_levels_the_figure_on_the_floor() {
    let tilted = Mat4::from_translation(Vec3::Y * 3.0) * Mat4::from_rotation_x(0.25);
    let model = Humanoid { plinth: true, ..Humanoid::default() }.statue().transformed(tilted).document();
    assert!(surface(&run_ok("deground", &[], &model)).bounds().min.y > 2.9);
    let bounds = surface(&run_ok("deground", &["--stand"], &model)).bounds();
    assert!(bounds.min.y.abs() < 1e-5 && (bounds.max.y - Humanoid::HEIGHT).abs() < 0.02, "{bounds:?}");
}

#[test]
fn a_cut_through_vertices_or_a_skin_is_closed_and_still_bends() {
    let model = meshes::skinned(&meshes::arm(8, 12));
    for height in ["0.25", "0.3"] {
        let cut = run_ok("deground", &["--cut-height", height], &model);
        assert_closed(&surface(&cut));
        assert!((surface(&cut).bounds().min.y - height.parse::<f32>().unwrap()).abs() < 1e-5);
        assert_eq!(meshes::posed(&cut).bounds().max, meshes::posed(&model).bounds().max);
    }
}

#[test]
fn another_user_of_the_mesh_is_not_cut() {
    let mut model = document(&[tube(0.2, 1.0, 2, 8)]);
    model.add_node(Node { mesh: Some(0), translation: Some(Vec3::Y * 2.0), ..Node::default() }, None);
    let cut = surface(&run_ok("deground", &["--cut-height", "0.25"], &model));
    assert!((meshes::volume(&cut) / meshes::volume(&surface(&model)) - 0.875).abs() < 1e-4);
}

#[test]
fn a_cut_outside_the_model_is_explained() {
    let model = document(&[tube(0.2, 1.0, 2, 8)]);
    run("deground", &["--cut-height", "1.5"], &model).assert_error("between 0 and 1");
    assert!(run("deground", &["--cut-height", "-1"], &model).stderr.contains("nothing is under the cut"));
}
