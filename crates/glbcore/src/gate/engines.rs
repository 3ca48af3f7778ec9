//! The limits of game engines. One that an engine enforces is an error for that engine, and otherwise a warning
//! that names it.

use super::clips::{LEVEL_ARM, arm_slope};
use super::{Code, Engine, Reading, Subject, engine_features, engine_names};
use crate::character::Part;
use crate::character::missing_avatar_bones;
use crate::document::Influences;
use glam::Mat4;

pub fn check(subject: &Subject, engine: Option<Engine>) -> Vec<Reading> {
    let enforced: [(&[Engine], Option<Reading>); 5] = [
        (&[Engine::Bevy], joints(subject)),
        (&[Engine::Unreal], roots(subject)),
        (&[Engine::Three, Engine::Bevy], influences(subject)),
        (&[Engine::Three], engine_names::clash_in_three(subject)),
        (&[], compression(subject)),
    ];
    let applies = |(engines, reading): (&[Engine], Option<Reading>)| match engine {
        Some(engine) => reading.filter(|_| engines.contains(&engine)),
        None => reading.map(|reading| reading.fails_if(false)),
    };
    let advice = match engine {
        Some(Engine::Godot) => vec![t_pose(subject, "godot"), transform(subject)],
        Some(Engine::Unity) => vec![t_pose(subject, "unity"), humanoid_bones(subject)],
        _ => vec![],
    };
    let of_engine = engine.into_iter().flat_map(|engine| {
        [engine_features::check(subject, engine), engine_names::check(subject, engine), Vec::from_iter(facing(subject))]
    });
    enforced.into_iter().map(applies).chain(advice).flatten().chain(of_engine.flatten()).collect()
}

fn joints(subject: &Subject) -> Option<Reading> {
    let most = subject.document.skins.iter().map(|skin| skin.joints.len()).max()?;
    let message = format!("a skin has {most} joints, and Bevy takes 256");
    Some(Reading::new(Code::EngineJoints, most as f32, message, subject.mend("rig", "")))
}

fn roots(subject: &Subject) -> Option<Reading> {
    let tops = |joints: &Vec<usize>| {
        let has_parent = |joint: usize| subject.figure.hierarchy.lineage(joint).skip(1).any(|it| joints.contains(&it));
        joints.iter().filter(|&&joint| !has_parent(joint)).count()
    };
    let most = subject.document.skins.iter().map(|skin| tops(&skin.joints)).max()?;
    let message = format!("a skin has {most} top-level joints, and Unreal takes one root bone");
    Some(Reading::new(Code::EngineRoots, most as f32, message, subject.mend("rig", "--names unreal")))
}

fn influences(subject: &Subject) -> Option<Reading> {
    // Only the first set is read, however the weights are spread.
    let stored = |part: &Part| &subject.document.meshes[part.mesh].primitives[part.primitive];
    let has_second_set = subject.figure.parts.iter().any(|part| stored(part).attributes.contains_key("JOINTS_1"));
    let most = subject.figure.parts.iter().flat_map(|part| &part.influences).map(Influences::len).max()?;
    let (figure, found) = match has_second_set && most <= 4 {
        true => (5, "a mesh has a second set of influences".into()),
        false => (most, format!("a vertex has {most} influences")),
    };
    let message = format!("{found}, and three.js and Bevy read the first 4");
    Some(Reading::new(Code::EngineInfluences, figure as f32, message, subject.mend("patch", "--max-influences 4")))
}

/// With an engine named, `engine_features` checks every extension.
fn compression(subject: &Subject) -> Option<Reading> {
    let name = subject.document.decoded_extensions.first()?;
    let message = format!("the file uses {name}, which Bevy cannot read");
    Some(Reading::new(Code::EngineExtension, 1.0, message, subject.mend("convert", "")))
}

/// glTF's front is +Z, and importers turn that into their own.
fn facing(subject: &Subject) -> Option<Reading> {
    let yaw = subject.binding.quarter_turn_to_front()?;
    let message = format!("it faces {:.0} degrees from +Z, so it will walk sideways or backwards", yaw.abs());
    Some(Reading::new(Code::EngineFacing, yaw.abs(), message, subject.mend("patch", &format!("--yaw {yaw}"))))
}

fn t_pose(subject: &Subject, scheme: &str) -> Option<Reading> {
    let figure = subject.figure;
    let slope = arm_slope(subject, &figure.rest.world(&figure.hierarchy)).filter(|&slope| slope > LEVEL_ARM)?;
    let degrees = slope.min(1.0).asin().to_degrees();
    let message = format!("the resting arms are {degrees:.0} degrees from the T-pose that retargeting expects");
    Some(Reading::new(
        Code::EngineRestPose,
        degrees,
        message,
        subject.mend("rig", &format!("--names {scheme} --rest t")),
    ))
}

fn transform(subject: &Subject) -> Option<Reading> {
    let Subject { figure, binding, .. } = subject;
    let holder = figure.hierarchy.parents[binding.joints.first()?.node]?;
    let moved = !figure.rest.world_of(&figure.hierarchy, holder).abs_diff_eq(Mat4::IDENTITY, 1e-4);
    let message = format!(
        "{} moves or scales the skeleton, which upsets Godot's retargeting",
        subject.document.node_label(holder)
    );
    moved.then(|| Reading::new(Code::EngineTransform, 1.0, message, subject.mend("patch", "--bake-units")))
}

fn humanoid_bones(subject: &Subject) -> Option<Reading> {
    let rig = subject.binding.rig.as_ref().filter(|_| subject.is_humanoid())?;
    let missing = missing_avatar_bones(rig);
    let message = format!("Unity's humanoid avatar also needs {}", missing.join(", "));
    Some(Reading::new(Code::EngineBones, missing.len() as f32, message, subject.mend("rig", "--names unity")))
}
