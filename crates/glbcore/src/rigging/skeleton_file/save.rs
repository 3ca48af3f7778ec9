//! Writes a skeleton file, one bone a line.

use super::VERSION;
use super::apply::usual_parent;
use crate::character::{Bone, Placement, Role};
use crate::rigging::Fit;
use glam::Vec3;
use serde_json::json;

/// Points are rounded to about this share of the skeleton's size, which is a fifth of a millimetre on a person.
const PRECISION: f32 = 1e-4;

/// `placement` leads from the raw mesh to the space that the fit is in.
pub fn skeleton_json(fit: &Fit, placement: Placement) -> String {
    let (skeleton, bones) = (&fit.skeleton, &fit.skeleton.bones);
    let size = skeleton.size();
    let decimals = (-(PRECISION * size).log10()).ceil().clamp(0.0, 30.0) as usize;
    let point = |point: Vec3| list(point.to_array().map(|number| rounded(number, decimals)));
    let key = |bone: &Bone| json!(bone.role.map_or_else(|| bone.name.clone(), |role| role.to_string()));
    let line = |(index, bone): (usize, &Bone)| {
        let mut fields = Vec::new();
        if let Some(parent) =
            bone.parent.filter(|&it| bone.role.and_then(|role| usual_parent(skeleton, role)) != Some(it))
        {
            fields.push(format!("\"parent\": {}", key(&bones[parent])));
        }
        let ends_at_child = skeleton.children(index).any(|it| bones[it].head.distance(bone.tail) < PRECISION * size);
        if !ends_at_child && bone.role != Some(Role::Root) {
            fields.push(format!("\"tip\": {}", point(bone.tail)));
        }
        if bone.role.is_none() {
            fields.push(format!("\"hinge\": {}", list(bone.hinge.to_array().map(|number| rounded(number, 3)))));
        }
        if !bone.deforms && bone.role != Some(Role::Root) {
            fields.push("\"deforms\": false".into());
        }
        match fields.join(", ") {
            fields if fields.is_empty() => format!("    {}: {}", key(bone), point(bone.head)),
            fields => format!("    {}: {{\"at\": {}, {fields}}}", key(bone), point(bone.head)),
        }
    };
    let Placement { yaw, scale, offset } = placement;
    let offset = list(offset.to_array().map(|number| number.to_string()));
    let lines = [
        format!("\"version\": {VERSION}"),
        format!("\"body\": \"{}\"", skeleton.body),
        format!("\"placement\": {{\"yaw\": {yaw}, \"scale\": {scale}, \"offset\": {offset}}}"),
        format!("\"yaw\": {}", fit.yaw),
        format!("\"bones\": {{\n{}\n  }}", Vec::from_iter(bones.iter().enumerate().map(line)).join(",\n")),
    ];
    format!("{{\n  {}\n}}\n", lines.join(",\n  "))
}

fn list(numbers: [String; 3]) -> String {
    format!("[{}]", numbers.join(", "))
}

/// Without trailing zeros, and without the sign of a zero.
fn rounded(number: f32, decimals: usize) -> String {
    (format!("{number:.decimals$}").parse().unwrap_or(number) + 0.0).to_string()
}
