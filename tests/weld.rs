//! glb-weld merges what is one point, and nothing that would look or move differently.

use glam::{Mat4, Vec2, Vec3, vec2, vec3};
use glbcore::document::{Attribute, MeshData, rigid_on};
use serde_json::json;
use testkit::meshes::{self, assert_closed, first_mesh, joined, moved, reversed, surface, unwelded};
use testkit::shapes::{document, lathe, sphere};
use testkit::{run, run_ok};

fn ball() -> MeshData {
    sphere(Vec3::ZERO, 1.0, 24)
}

/// Every vertex is off by a different amount of up to `by`.
fn cracked(data: MeshData, by: f32) -> MeshData {
    let mut data = unwelded(data);
    data.positions_mut().iter_mut().zip(0..).for_each(|(position, n)| position.x += by * (n % 11) as f32 / 10.0);
    data
}

#[test]
fn cracks_close_at_any_scale_and_no_uv_changes() {
    for scale in [0.01, 1.0, 100.0] {
        let data = moved(cracked(ball(), 0.00008), Mat4::from_scale(Vec3::splat(scale)));
        let done = run("weld", &[], &document(std::slice::from_ref(&data)));
        assert_eq!(
            (&done.report["partsBefore"], &done.report["islandsAfter"]),
            (&json!(data.triangles.len()), &json!(1))
        );
        assert_closed(&surface(&done.model()));
        let uvs = |data: MeshData| unwelded(data).uvs(0).unwrap().to_vec();
        assert_eq!(first_mesh(&done.model()).vertex_count(), ball().vertex_count());
        assert_eq!(uvs(first_mesh(&done.model())), uvs(data));
        assert!(run("weld", &[], &done.model()).stdout == done.stdout, "a second weld changed it");
    }
}

#[test]
fn cracks_between_meshes_close() {
    let (mut first, mut second) = (cracked(ball(), 0.00008), cracked(ball(), 0.00008));
    second.triangles = first.triangles.split_off(200);
    let welded = run_ok("weld", &[], &document(&[first, second]));
    assert_closed(&surface(&welded));
    assert_eq!(welded.meshes.len(), 2);
}

#[test]
fn degenerate_and_duplicate_triangles_go_but_the_back_of_a_card_stays() {
    let triangles = vec![[0, 1, 2], [1, 2, 0], [0, 2, 1], [0, 1, 1], [0, 3, 2]];
    let done = run("weld", &[], &document(&[MeshData::new(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::ZERO], triangles)]));
    assert_eq!(first_mesh(&done.model()).triangles, [[0, 1, 2], [0, 2, 1]]);
    assert_eq!((&done.report["degenerateTriangles"], &done.report["duplicateTriangles"]), (&json!(2), &json!(1)));
}

#[test]
fn coincident_vertices_with_different_weights_or_morph_offsets_stay_apart() {
    let square = unwelded(MeshData::new(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::ONE], vec![[0, 1, 2], [1, 3, 2]]));
    let vertices = |model| first_mesh(&run_ok("weld", &[], &model)).vertex_count();
    assert_eq!(vertices(document(std::slice::from_ref(&square))), 4);
    let (mut weighted, mut morphing) = (square.clone(), square);
    weighted.set_influences(&[0, 0, 0, 1, 1, 1].map(rigid_on), 4);
    morphing.targets.push([("POSITION".into(), Attribute::new(&[[Vec3::ZERO; 3], [Vec3::Z; 3]].concat()))].into());
    assert_eq!((vertices(meshes::skinned(&weighted)), vertices(document(&[morphing]))), (6, 6));
}

#[test]
fn a_sweep_prints_a_table_and_no_model() {
    let done = run("weld", &["--sweep"], &document(&[cracked(ball(), 0.0008)]));
    let rows = done.report["sweep"].as_array().unwrap();
    assert!(rows[0]["islands"].as_u64() > Some(1) && rows[rows.len() - 1]["islands"] == 1);
    assert!(done.text().contains("islands") && done.text().lines().count() == rows.len() + 1);
}

#[test]
fn a_distance_that_leaves_nothing_is_an_error() {
    run("weld", &["--distance", "5"], &document(&[ball()])).assert_error("smaller --distance");
}

#[test]
fn floating_crumbs_go_but_eyes_pupils_and_buttons_stay() {
    let small = |at: Vec3, radius: f32| sphere(at, radius, 8);
    let kept = [ball(), small(Vec3::Z, 0.025), small(Vec3::Z * 1.03, 0.008), small(Vec3::X * 1.022, 0.02)];
    let crumbs = [small(vec3(0.9, 0.9, 0.0), 0.02), small(vec3(-0.9, 0.5, 0.5), 0.004)];
    let model = document(&[joined(&[&kept[..], &crumbs].concat())]);
    assert_eq!(run("weld", &[], &model).report["islandsAfter"], 6);
    let done = run("weld", &["--drop-specks"], &model);
    assert_eq!(done.report["specks"], 2);
    assert_eq!(first_mesh(&done.model()).triangles.len(), joined(&kept).triangles.len());
}

/// A hollow ball, with a tunnel of this radius through the top of its wall.
fn flask(tunnel: f32) -> MeshData {
    let arc = |radius: f32| {
        let top = std::f32::consts::PI - (tunnel / radius).asin();
        (0..=16).map(move |step| Vec2::from_angle(top * step as f32 / 16.0)).map(move |it| vec2(it.y, -it.x) * radius)
    };
    lathe(&arc(1.0).chain(arc(0.8).rev()).collect::<Vec<_>>(), 24)
}

#[test]
fn an_inner_wall_goes_without_holes_also_when_a_tunnel_leads_to_it() {
    for data in [joined(&[ball(), reversed(sphere(Vec3::ZERO, 0.8, 24))]), flask(0.04), flask(0.15)] {
        let solid = surface(&run_ok("weld", &["--drop-hidden"], &document(&[data])));
        assert_closed(&solid);
        assert!((solid.area() / surface(&document(&[ball()])).area() - 1.0).abs() < 0.06, "{}", solid.area());
    }
}

#[test]
fn what_shows_through_an_opening_through_glass_or_in_motion_is_not_hidden() {
    let mut in_glass = document(&[ball(), sphere(Vec3::ZERO, 0.5, 12)]);
    meshes::paint(&mut in_glass, 0, json!({"alphaMode": "BLEND"}), |_| [255, 255, 255, 100]);
    let mut teeth = sphere(Vec3::ZERO, 0.5, 12);
    teeth.targets.push([("POSITION".into(), Attribute::new(&vec![Vec3::Z; teeth.vertex_count()]))].into());
    let with_handle = document(&[ball(), sphere(Vec3::X * 0.6, 0.5, 16)]);
    for model in [document(&[flask(0.6)]), in_glass, document(&[ball(), teeth]), with_handle] {
        assert_eq!(run("weld", &["--drop-hidden"], &model).report["hiddenTriangles"], 0);
    }
}
