//! What holds for any input, on seeded random ones.

use glam::{Mat4, Vec2, Vec3};
use glbcore::character::{Figure, Rig};
use glbcore::document::{Accessor, Attribute, Component, Document, MeshData, Origin, Shape};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use testkit::figures::{Arms, Humanoid, Prop};
use testkit::{run_ok, shapes};

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 20,
        failure_persistence: None,
        ..Default::default()
    }
}

/// Triangles between a few places, with copies of each place at around the weld distance.
fn soup() -> impl Strategy<Value = MeshData> {
    let vertex = (prop::array::uniform3(0..3u8), prop::array::uniform3(-1e-4..1e-4f32), 0..2u8);
    (prop::collection::vec(vertex, 60), prop::collection::vec(prop::array::uniform3(0..60u32), 20..80)).prop_map(
        |(vertices, triangles)| {
            let positions = vertices.iter().map(|it| Vec3::from(it.0.map(f32::from)) + Vec3::from(it.1));
            let mut data = MeshData::new(&Vec::from_iter(positions), triangles);
            let uvs: Vec<Vec2> = vertices.iter().map(|it| Vec2::splat(it.2.into())).collect();
            data.attributes.insert("TEXCOORD_0".into(), Attribute::new(&uvs));
            data
        },
    )
}

fn humanoid() -> impl Strategy<Value = Humanoid> {
    let arms = prop::sample::select(vec![Arms::T, Arms::A, Arms::Down { gap: 0.05 }, Arms::Down { gap: -0.015 }]);
    let prop = prop::sample::select(vec![None, Some(Prop::Cup), Some(Prop::Sword)]);
    (arms, 0.13..0.4f32, prop).prop_map(|(arms, head_share, prop)| Humanoid { arms, head_share, prop, plinth: false })
}

/// Four elements of any storage, with any bits.
fn accessor() -> impl Strategy<Value = Accessor> {
    use Component::{F32, I8, I16, U8, U16};
    let shapes = prop::sample::select(vec![Shape::Scalar, Shape::Vec2, Shape::Vec3, Shape::Vec4]);
    (prop::sample::select(vec![I8, U8, I16, U16, F32]), shapes, any::<bool>(), any::<[u8; 64]>()).prop_map(
        |(component, shape, normalized, bits)| {
            let zeros = Accessor::stored_as(
                component,
                normalized && component != F32,
                shape,
                &vec![0.0; 4 * shape.multiplicity()],
            );
            Accessor { bytes: bits[..zeros.bytes.len()].to_vec().into(), ..zeros }
        },
    )
}

fn joints(document: &Document) -> Vec<(String, Vec3)> {
    let figure = Figure::read(document);
    let world = figure.rest.world(&figure.hierarchy);
    let roles = Rig::read(document).unwrap().roles;
    roles.into_iter().map(|(role, node)| (role.to_string(), world[node].w_axis.truncate())).collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn welding_twice_equals_welding_once(parts in prop::collection::vec(soup(), 1..3)) {
        let once = run_ok("weld", &["--distance", "0.0001"], &shapes::document(&parts));
        let twice = run_ok("weld", &["--distance", "0.0001"], &once);
        prop_assert!(once.to_glb().unwrap() == twice.to_glb().unwrap());
    }

    #[test]
    fn writing_then_reading_loses_nothing(
        accessors in prop::collection::vec(accessor(), 1..6),
        name in "\\PC*",
        offset in prop::array::uniform3(prop::num::f32::NORMAL | prop::num::f32::SUBNORMAL),
        extra in prop::num::f64::NORMAL,
    ) {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
        let mut document = shapes::document(&[MeshData::new(&corners, vec![[0, 1, 2], [1, 3, 2]])]);
        for (index, accessor) in accessors.iter().enumerate() {
            let stored = document.add_accessor(accessor.clone());
            document.meshes[0].primitives[0].attributes.insert(format!("_OWN_{index}"), stored);
        }
        let node = &mut document.nodes[0];
        (node.name, node.translation) = (Some(name), Some(offset.into()));
        node.rest.insert("extras".into(), extra.into());

        let bytes = document.to_glb().unwrap();
        let read = Document::read(bytes.clone(), &Origin::default()).unwrap();
        prop_assert_eq!(format!("{:?}", read.nodes), format!("{:?}", document.nodes));
        for (index, accessor) in accessors.iter().enumerate() {
            let stored = read.meshes[0].primitives[0].attributes[&format!("_OWN_{index}")];
            prop_assert_eq!(format!("{:?}", read.accessors[stored]), format!("{accessor:?}"));
        }
        prop_assert!(read.to_glb().unwrap() == bytes);
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn weights_sum_to_one(figure in humanoid(), crumbs in prop::collection::vec(prop::array::uniform3(-0.4..0.4f32), 0..4)) {
        let crumbs = crumbs.into_iter().map(|place| shapes::sphere(Vec3::Y + Vec3::from(place), 0.01, 6));
        let parts: Vec<MeshData> = crumbs.chain([figure.statue().mesh_data()]).collect();
        let rigged = Figure::read(&run_ok("rig", &[], &shapes::document(&parts)));
        for part in &rigged.parts {
            prop_assert_eq!(part.influences.len(), part.data.vertex_count());
            for vertex in &part.influences {
                prop_assert!(vertex.len() <= 4 && vertex.iter().map(|it| it.1).sum::<f32>() == 1.0, "{:?}", vertex);
            }
        }
    }

    #[test]
    fn a_scaled_and_moved_input_gives_the_same_rig(
        figure in humanoid(),
        magnitude in -2.0..3.0f32,
        offset in prop::array::uniform3(-5.0..5.0f32),
    ) {
        // Rounding can tip a close choice by a voxel or two.
        const METRES: f32 = 0.03;
        let matrix = Mat4::from_scale(Vec3::splat(10f32.powf(magnitude))) * Mat4::from_translation(offset.into());
        let statue = figure.statue();
        let [plain, moved] = [statue.clone(), statue.transformed(matrix)].map(|it| joints(&run_ok("rig", &[], &it.document())));
        prop_assert_eq!(plain.len(), moved.len());
        for (plain, moved) in plain.iter().zip(&moved) {
            prop_assert!(plain.0 == moved.0 && plain.1.distance(moved.1) < METRES, "{:?} became {:?}", plain, moved);
        }
    }
}
