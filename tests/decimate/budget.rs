//! How many triangles remain, and where.

use super::triangles;
use glam::{Vec3, vec3};
use glbcore::document::{MeshData, Node};
use testkit::meshes::{assert_closed, first_mesh, surface};
use testkit::shapes::{document, sphere, tube};
use testkit::{Sandbox, check_glb, run, run_ok};

#[test]
fn one_budget_is_shared_by_error() {
    let model = document(&[sphere(Vec3::X * 3.0, 1.0, 48), tube(0.5, 2.0, 140, 8)]);
    let small = run_ok("decimate", &["--tris", "600"], &model);
    assert!((570..=600).contains(&triangles(&small)));
    assert!(first_mesh(&small).triangles.len() > 500, "the straight tube needs few");
    assert_closed(&surface(&small));
}

#[test]
fn a_model_thinned_in_blocks_has_no_cracks_and_does_not_depend_on_threads() {
    let sandbox = Sandbox::default();
    sandbox.write("in.glb", document(&[sphere(Vec3::ZERO, 1.0, 300)]).to_glb().unwrap());
    let small = sandbox.run("decimate", &["in.glb", "--tris", "3000"], &[]);
    let ball = surface(&small.model());
    assert!((2900..=3000).contains(&ball.triangles.len()));
    assert!(ball.positions.iter().all(|point| (point.length() - 1.0).abs() < 0.005));
    assert_closed(&ball);
    let mut alone = sandbox.command("decimate");
    assert!(
        alone.args(["in.glb", "--tris", "3000"]).env("RAYON_NUM_THREADS", "1").output().unwrap().stdout == small.stdout
    );
}

#[test]
fn a_block_with_all_the_detail_keeps_more_than_its_share() {
    // The speck has nine tenths of the triangles, and needs next to none.
    let model = document(&[sphere(Vec3::ZERO, 1.0, 80), sphere(Vec3::X * 1.1, 0.01, 240)]);
    let small = surface(&run_ok("decimate", &["--tris", "3000"], &model));
    let on_ball = (0..small.triangles.len()).filter(|&it| small.corners(it)[0].length() < 1.05).count();
    assert!(on_ball > 2000, "{on_ball}");
}

#[test]
fn a_model_within_its_budget_is_unchanged() {
    let model = document(&[sphere(Vec3::ZERO, 1.0, 16)]);
    assert!(run("decimate", &["--tris", "1000"], &model).stdout == model.to_glb().unwrap());
}

#[test]
fn a_mesh_counts_each_time_that_it_is_drawn() {
    let mut model = document(&[sphere(Vec3::ZERO, 1.0, 32)]);
    model.add_node(Node { mesh: Some(0), translation: Some(Vec3::X * 3.0), ..Node::default() }, None);
    let small = run_ok("decimate", &["--tris", "400"], &model);
    assert!(small.meshes.len() == 1 && (360..=400).contains(&triangles(&small)));
}

#[test]
fn a_grid_with_fins_meets_its_budget_or_says_why_not() {
    let (mut positions, mut all) = (Vec::new(), Vec::new());
    for cell in 0..900 {
        let (corner, first) = (vec3((cell % 30) as f32, 0.0, (cell / 30) as f32), positions.len() as u32);
        positions.extend([Vec3::ZERO, Vec3::X, Vec3::Z, vec3(1.0, 0.0, 1.0), Vec3::splat(0.5)].map(|it| corner + it));
        all.extend([[0, 2, 1], [1, 2, 3], [1, 2, 4]].map(|triangle| triangle.map(|it| first + it)));
    }
    let done = run("decimate", &["--ratio", "0.05"], &document(&[MeshData::new(&positions, all)]));
    assert!((1..=135).contains(&triangles(&done.model())) && done.report["budgetMet"] == true, "{}", done.stderr);
    assert!(done.report["method"] == "keepSeams" || done.stderr.contains("warning"));
}

#[test]
fn an_impossible_budget_leaves_a_mesh_and_a_warning() {
    let mut model = document(&[sphere(Vec3::ZERO, 1.0, 16)]);
    model.add_node(Node { mesh: Some(0), translation: Some(Vec3::X * 3.0), ..Node::default() }, None);
    let done = run("decimate", &["--tris", "1", "--quiet"], &model);
    assert!(triangles(&done.model()) > 0 && done.report["budgetMet"] == false);
    assert!(done.stderr.contains("over the budget"));
}

#[test]
fn each_level_of_detail_gets_a_file() {
    let (sandbox, model) = (Sandbox::default(), document(&[sphere(Vec3::ZERO, 1.0, 48)]).to_glb().unwrap());
    let done = sandbox.run("decimate", &["--lods", "1400,600,150", "-o", "ball.glb"], &model);
    for (level, budget) in [1400, 600, 150].into_iter().enumerate() {
        let count = triangles(&check_glb(&sandbox.read(&format!("ball_lod{level}.glb"))));
        assert!((budget * 9 / 10..=budget).contains(&count) && done.report["levels"][level]["trianglesAfter"] == count);
    }
    sandbox.run("decimate", &["--lods", "600,150"], &model).assert_error("-o FILE");
}
