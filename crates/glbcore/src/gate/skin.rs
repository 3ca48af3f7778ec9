//! Whether there is a skin, and whether its weights and bind matrices are sound.

use super::{Code, Reading, Subject};
use crate::text::count;
use glam::Mat4;

/// Weights stored as bytes add up to one within about this much.
const SUM_TOLERANCE: f32 = 0.01;

pub fn check(subject: &Subject) -> Vec<Reading> {
    let Subject { figure, binding, .. } = subject;
    if figure.parts.iter().all(|part| part.skin.is_none()) {
        let is_puppet = binding.joints.iter().filter(|joint| joint.share > 0.0).count() > 1;
        let message =
            if is_puppet { "its meshes hang on bones without a skin" } else { "no mesh has a skin with weights" };
        return vec![Reading::new(Code::NoSkin, 1.0, message, subject.mend("rig", "")).fails_if(!is_puppet)];
    }
    let (mut unweighted, mut unnormalised) = (0, 0);
    for part in &figure.parts {
        if part.skin.is_none() && subject.document.nodes[part.node].skin.is_some() {
            unweighted += part.vertices.len();
        }
        for influences in &part.influences {
            let sum: f32 = influences.iter().map(|pair| pair.1).sum();
            unweighted += usize::from(influences.is_empty());
            unnormalised += usize::from(!influences.is_empty() && (sum - 1.0).abs() > SUM_TOLERANCE);
        }
    }
    // Blender's exporter gives the vertices that its solver missed to a bone of this name.
    let neutral = binding.joints.iter().position(|joint| joint.name == "neutral_bone");
    let stays = |vertex: &usize| binding.main_joint(*vertex).is_none_or(|joint| Some(joint) == neutral);
    let left =
        subject.percent_of_area((0..binding.weights.len()).filter(stays).map(|it| binding.vertex_areas[it]).sum());
    let counted = |code, number: usize, what: &str, fix| {
        Reading::new(code, number as f32, format!("{} with {what}", count(number, "vertex")), fix)
    };
    let mut readings = vec![
        counted(Code::Unweighted, unweighted, "no weight", subject.reskin()),
        counted(Code::Unnormalised, unnormalised, "weights that do not add up to 1", subject.mend("patch", "")),
        Reading::new(Code::LeftBehind, left, format!("{left:.1}% of the surface follows no bone"), subject.reskin()),
    ];
    readings.extend(dislocation(subject));
    readings
}

/// However a rest pose turns its joints, a bone and its parent agree on where the joint between them is. Under a
/// wrong inverse bind matrix they do not. Only the worst is given, since one wrong matrix upsets its neighbours.
fn dislocation(subject: &Subject) -> Option<Reading> {
    let Subject { figure, binding, .. } = subject;
    let world = figure.rest.world(&figure.hierarchy);
    let mut gaps: Vec<(f32, usize)> = Vec::new();
    for (skin, joints) in figure.skins.iter().enumerate() {
        let mut unbinds: Vec<Option<Mat4>> = vec![None; world.len()];
        let parts = figure.parts.iter().filter(|part| part.skin == Some(skin));
        for &(slot, _) in parts.flat_map(|part| part.influences.iter().flatten()) {
            unbinds[joints[slot as usize].0] = Some(joints[slot as usize].1);
        }
        for (index, joint) in binding.joints.iter().enumerate() {
            let mut above = figure.hierarchy.lineage(joint.node).skip(1).take(1);
            let parent = above.find_map(|node| Some(world[node] * unbinds[node]?));
            if let (Some(unbind), Some(parent)) = (unbinds[joint.node], parent) {
                let gap = parent.transform_point3(unbind.inverse().w_axis.truncate()).distance(joint.head);
                gaps.push((if gap.is_finite() { subject.percent(gap) } else { 100.0 }, index));
            }
        }
    }
    let (gap, joint) = gaps.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let name = &binding.joints[joint].name;
    let message = format!("the inverse bind matrices put {name} {gap:.1}% of the body away from its node");
    Some(Reading::new(Code::BindMismatch, gap, message, subject.mend("patch", "--rebind")).on_bone(name))
}
