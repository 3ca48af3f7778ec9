//! New weights on the skeleton that a file has.

use super::*;
use glbcore::character::Side::Left;
use glbcore::document::{Accessor, Node, rigid_on};
use testkit::{rigs, run, run_ok};

#[test]
fn swapped_weights_are_solved_again_and_the_rest_stays() {
    let sound = crate::steps::animated(&["walk"], rigs::rigged(&FIGURE));
    let (arm, leg) = (rigs::slot(&sound, Role::LowerArm(Left)), rigs::slot(&sound, Role::LowerLeg(Left)));
    let swap = |joint: u32| {
        if joint == arm {
            leg
        } else if joint == leg {
            arm
        } else {
            joint
        }
    };
    let mended =
        run_ok("rig", &["--reskin"], &rigs::reweighed(&sound, |_, it| it.iter_mut().for_each(|it| it.0 = swap(it.0))));
    assert_eq!((mended.nodes.len(), mended.animations.len()), (sound.nodes.len(), 1));
    let [a, b] = [&sound, &mended].map(|model| turned(model, Role::LowerLeg(Left), Vec3::X * 80.0).positions);
    assert!(a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| a.distance(*b) < 0.01));
}

#[test]
fn a_control_bone_inside_the_body_takes_no_weight() {
    let mut model = rigs::reweighed(&rigs::rigged(&FIGURE), |_, weights| *weights = rigid_on(1));
    let knee = node(&model, Role::LowerLeg(Left));
    let control = model.add_node(Node::named("kneeIK.l"), Some(knee));
    let mut matrices = model.accessors[model.skins[0].inverse_bind_matrices.unwrap()].matrices();
    matrices.push(world(&model, knee).inverse());
    model.skins[0].inverse_bind_matrices = Some(model.add_accessor(Accessor::from_matrices(&matrices)));
    model.skins[0].joints.push(control);
    let run = run("rig", &["--reskin"], &model);
    assert!(run.report["skipped"].as_array().unwrap().contains(&"kneeIK.l".into()));
    assert_eq!(weight_of(&run.model(), control), 0.0);
    assert!(weight_of(&run.model(), knee) > 100.0);
}

#[test]
fn a_file_without_a_skeleton_gets_a_message() {
    run("rig", &["--reskin"], &FIGURE.document()).assert_error("no skeleton");
}
