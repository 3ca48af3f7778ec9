//! The checks made once at load, on which every later index relies.

use super::{Accessor, Animation, Component, Document, Interpolation, Primitive, Shape, limits};
use crate::{Error, Result};

pub(super) fn check(document: &mut Document) -> Result<()> {
    let (count, mut outcome) = (document.accessors.len(), Ok(()));
    document.visit_accessor_indices(|&mut index, _| {
        if outcome.is_ok() {
            outcome = exists("accessor", index, count);
        }
    });
    outcome?;
    check_nodes(document)?;
    for (index, mesh) in document.meshes.iter().enumerate() {
        mesh.primitives
            .iter()
            .try_for_each(|primitive| check_primitive(document, primitive))
            .map_err(within("mesh", index))?;
    }
    check_skins(document)?;
    for (index, animation) in document.animations.iter().enumerate() {
        check_animation(document, animation).map_err(within("animation", index))?;
    }
    Ok(())
}

/// Numbers that were finite at load can overflow when a tool scales them, and no tool would read the result.
pub(super) fn refuse_overflow(document: &Document) -> Result<()> {
    let primitives = document.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let positions = primitives.filter_map(|primitive| primitive.attributes.get("POSITION").copied());
    let matrices = document.skins.iter().filter_map(|skin| skin.inverse_bind_matrices);
    if positions.chain(matrices).filter_map(|index| document.accessors.get(index)).all(is_finite) {
        return Ok(());
    }
    Err(Error::new("its coordinates are too large to work with", "Check the scales of its nodes and skins"))
}

fn within(kind: &str, index: usize) -> impl Fn(Error) -> Error {
    move |error| Error { cause: format!("{kind} {index}: {}", error.cause), ..error }
}

fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::damaged(cause())) }
}

fn exists(kind: &str, index: usize, count: usize) -> Result<()> {
    require(index < count, || format!("{kind} {index} is out of range: the file has {count}"))
}

fn is_finite(accessor: &Accessor) -> bool {
    let numbers = accessor.bytes.as_chunks::<4>().0.iter();
    accessor.component != Component::F32 || numbers.fold(true, |all, &raw| all & f32::from_le_bytes(raw).is_finite())
}

fn check_nodes(document: &Document) -> Result<()> {
    let count = document.nodes.len();
    let mut has_parent = vec![false; count];
    for (index, node) in document.nodes.iter().enumerate() {
        let here = within("node", index);
        node.mesh.map_or(Ok(()), |mesh| exists("mesh", mesh, document.meshes.len())).map_err(&here)?;
        node.skin.map_or(Ok(()), |skin| exists("skin", skin, document.skins.len())).map_err(&here)?;
        require(node.transform().matrix().is_finite(), || format!("node {index} has a transform that is not finite"))?;
        for &child in &node.children {
            exists("node", child, count).map_err(&here)?;
            let again = std::mem::replace(&mut has_parent[child], true);
            require(!again, || format!("node {child} has two parents, or is part of a cycle"))?;
        }
    }
    let tops: Vec<usize> = (0..count).filter(|&node| !has_parent[node]).collect();
    let (ordered, mut levels) = (document.subtrees(&tops), vec![1; count]);
    require(ordered.len() == count, || "its nodes form a cycle".into())?;
    for node in ordered {
        document.nodes[node].children.iter().for_each(|&child| levels[child] = levels[node] + 1);
    }
    limits::DEPTH.check(levels.into_iter().max().unwrap_or(0))?;
    document.scene.map_or(Ok(()), |scene| exists("scene", scene, document.scenes.len()))?;
    let mut last_scene = vec![None; count];
    for (index, scene) in document.scenes.iter().enumerate() {
        for &node in &scene.nodes {
            exists("node", node, count).map_err(within("scene", index))?;
            let again = last_scene[node].replace(index) == Some(index);
            require(!again && !has_parent[node], || format!("scene {index} holds node {node} twice"))?;
        }
    }
    Ok(())
}

fn check_primitive(document: &Document, primitive: &Primitive) -> Result<()> {
    primitive.material.map_or(Ok(()), |material| exists("material", material, document.materials.len()))?;
    require(primitive.mode.is_none_or(|mode| mode <= gltf::json::mesh::TRIANGLE_FAN), || "its mode is unknown".into())?;
    let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(()) };
    let vertices = document.accessors[positions].count;
    let base = primitive.attributes.iter().map(|attribute| (attribute, false));
    for ((name, &index), morph) in base.chain(primitive.targets.iter().flatten().map(|attribute| (attribute, true))) {
        let accessor = &document.accessors[index];
        let shapes: &[Shape] = match name.split('_').next() {
            Some("POSITION" | "NORMAL") => &[Shape::Vec3],
            Some("TANGENT") if morph => &[Shape::Vec3],
            Some("TANGENT" | "JOINTS" | "WEIGHTS") => &[Shape::Vec4],
            Some("TEXCOORD") => &[Shape::Vec2],
            Some("COLOR") => &[Shape::Vec3, Shape::Vec4],
            _ => &[Shape::Scalar, Shape::Vec2, Shape::Vec3, Shape::Vec4, Shape::Mat4],
        };
        require(shapes.contains(&accessor.shape), || format!("{name} has the wrong type, {:?}", accessor.shape))?;
        require(accessor.count == vertices, || {
            format!("{name} has {} values for {vertices} vertices", accessor.count)
        })?;
        require(name != "POSITION" || is_finite(accessor), || "a position is NaN or infinite".into())?;
    }
    let Some(indices) = primitive.indices.map(|index| &document.accessors[index]) else { return Ok(()) };
    require(indices.shape == Shape::Scalar && indices.component != Component::F32, || {
        "its indices are not integers".into()
    })?;
    let index = indices.largest_integer() as usize;
    require(index < vertices || indices.count == 0, || {
        format!("index {index} is out of range: it has {vertices} vertices")
    })
}

fn check_skins(document: &Document) -> Result<()> {
    for (index, skin) in document.skins.iter().enumerate() {
        let mut nodes = skin.joints.iter().chain(&skin.skeleton);
        nodes.try_for_each(|&node| exists("node", node, document.nodes.len())).map_err(within("skin", index))?;
        require(!skin.joints.is_empty(), || format!("skin {index} has no joints"))?;
        if let Some(matrices) = skin.inverse_bind_matrices.map(|matrices| &document.accessors[matrices]) {
            let fits = matrices.shape == Shape::Mat4 && matrices.count >= skin.joints.len() && is_finite(matrices);
            require(fits, || format!("skin {index} lacks a finite inverse bind matrix for each joint"))?;
        }
    }
    let skinned: std::collections::BTreeSet<_> =
        document.nodes.iter().filter_map(|node| node.mesh.zip(node.skin)).collect();
    for (mesh, skin) in skinned {
        let joints = document.skins[skin].joints.len();
        for primitive in &document.meshes[mesh].primitives {
            for (name, &index) in &primitive.attributes {
                let set =
                    name.strip_prefix("JOINTS_").and_then(|set| primitive.attributes.get(&format!("WEIGHTS_{set}")));
                let Some(&weights) = set else { continue };
                // Only a joint that carries weight has to exist, but most files have no other.
                if (document.accessors[index].largest_integer() as usize) < joints {
                    continue;
                }
                let mut pairs =
                    document.accessors[index].floats().into_iter().zip(document.accessors[weights].floats());
                let valid = pairs.all(|(joint, weight)| weight <= 0.0 || (joint as usize) < joints);
                require(valid, || {
                    format!("mesh {mesh}: a joint index is out of range: skin {skin} has {joints} joints")
                })?;
            }
        }
    }
    Ok(())
}

fn check_animation(document: &Document, animation: &Animation) -> Result<()> {
    let mut inputs = std::collections::BTreeSet::new();
    for channel in &animation.channels {
        exists("sampler", channel.sampler, animation.samplers.len())?;
        channel.target.node.map_or(Ok(()), |node| exists("node", node, document.nodes.len()))?;
        let sampler = &animation.samplers[channel.sampler];
        let (times, values) = (&document.accessors[sampler.input], &document.accessors[sampler.output]);
        require(times.shape == Shape::Scalar && times.count > 0, || "a channel has no key times".into())?;
        require(is_finite(times) && is_finite(values), || "a key is NaN or infinite".into())?;
        if inputs.insert(sampler.input) {
            let length = times.floats().into_iter().map(f32::abs).fold(0.0, f32::max);
            limits::CLIP_SECONDS.check(length as usize)?;
        }
        let slots = times.count * if sampler.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let fits = match channel.target.path.as_str() {
            "translation" | "scale" => values.shape == Shape::Vec3 && values.count == slots,
            "rotation" => values.shape == Shape::Vec4 && values.count == slots,
            path if path != "weights" && !channel.target.rest.contains_key("extensions") => {
                return Err(Error::damaged(format!("a channel moves \"{path}\", which glTF does not define")));
            }
            _ => values.count > 0 && values.count.is_multiple_of(slots),
        };
        require(fits, || {
            format!("a {} channel has {} values for {} keys", channel.target.path, values.count, times.count)
        })?;
    }
    Ok(())
}
