//! Bakes the default scene into world space, and clears away its hierarchy, bones and the clips that moved them.

use super::{Home, Statue};
use crate::Result;
use crate::character::{BoneNote, Figure, Placement, Pose};
use crate::document::vrm::{CONSTRAINT, SPRING_BONES, VRM_1};
use crate::document::{Document, INSTANCING, Influences, Mesh, MeshData, Node, SceneView, Transform, take_extension};
use crate::text::count;
use glam::Mat4;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

/// What becomes of a node of the default scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Fate {
    Removed,
    /// It holds meshes, which are in world space.
    Holder,
    /// It hides or shows the holders below it.
    Switch,
    /// A camera, a light or a marker, which moves with the statue.
    Carried,
}

impl Statue {
    /// The document is incomplete until the statue has been put back.
    pub fn take(document: &mut Document) -> Result<Self> {
        let (mut figure, view) = (Figure::read(document), SceneView::of(document));
        figure.require_surface()?;
        // Only its skins and its hierarchy are needed from here on.
        (figure.parts, figure.triangles) = Default::default();
        // A mesh was modelled in its bind pose, and skeleton files are in that pose too.
        let world = Pose::bind(document, &figure.hierarchy).world(&figure.hierarchy);
        let mut in_scene = vec![false; world.len()];
        view.nodes.iter().for_each(|&node| in_scene[node] = true);
        let mut is_bone = vec![false; world.len()];
        document.skins.iter().flat_map(|skin| &skin.joints).for_each(|&joint| is_bone[joint] = in_scene[joint]);

        let mut statue = Self {
            meshes: Vec::new(),
            earlier: Placement::read(document).unwrap_or(Placement::NONE),
            old_bones: is_bone.iter().filter(|&&bone| bone).count(),
            warnings: Vec::new(),
            props: Vec::new(),
            homes: Vec::new(),
            followers: Vec::new(),
            carried: Vec::new(),
        };
        statue.drop_vrm_skeleton(document);
        let mut fates = vec![Fate::Removed; world.len()];
        statue.bake_meshes(document, &figure, &view, &world).into_iter().for_each(|node| fates[node] = Fate::Holder);
        let mut on_skeleton = is_bone;
        for &index in &view.nodes {
            on_skeleton[index] |= figure.hierarchy.parents[index].is_some_and(|parent| on_skeleton[parent]);
            let node = &document.nodes[index];
            fates[index] = match fates[index] {
                Fate::Removed if view.switch(index) == Some(index) && !node.children.is_empty() && !is_device(node) => {
                    Fate::Switch
                }
                Fate::Removed if is_carried(node, on_skeleton[index]) => Fate::Carried,
                fate => fate,
            };
        }
        statue.drop_motion(document, &in_scene, &fates);

        document.detach_nodes(&in_scene);
        let mut roots = if document.scenes.is_empty() { Vec::new() } else { document.roots() };
        for &node in view.nodes.iter().filter(|&&node| fates[node] != Fate::Removed) {
            let (kept, is_carried) = (&mut document.nodes[node], fates[node] == Fate::Carried);
            kept.set_transform(if is_carried { Transform::from_matrix(world[node]) } else { Transform::IDENTITY });
            BoneNote::remove(kept);
            kept.skin = None;
            if fates[node] != Fate::Holder {
                (kept.mesh, kept.weights) = (None, None);
            }
            statue.carried.extend(is_carried.then_some(node));
            let switch = figure.hierarchy.parents[node].and_then(|parent| view.switch(parent));
            match switch.filter(|&switch| !is_carried || matches!(fates[switch], Fate::Switch | Fate::Holder)) {
                Some(switch) => document.nodes[switch].children.push(node),
                None => roots.push(node),
            }
        }
        document.scenes.resize_with(document.scenes.len().max(1), Default::default);
        document.scenes[*document.scene.get_or_insert(0)].nodes = roots;

        let removed: Vec<bool> =
            in_scene.iter().zip(fates).map(|(&in_scene, fate)| in_scene && fate == Fate::Removed).collect();
        let places = document.remove_nodes(&removed);
        let homes = statue.homes.iter_mut().chain(statue.followers.iter_mut().map(|(home, _)| home));
        for node in homes.map(|home| &mut home.node).chain(&mut statue.carried) {
            *node = places[*node].unwrap_or(*node);
        }
        // Points and lines go back with the indices that they had.
        document.release_file(statue.followers.iter().filter_map(|(home, _)| home.like.indices));
        Ok(statue)
    }

    /// Returns the nodes that will hold meshes: one for all that is static, and each that needs to stay apart.
    fn bake_meshes(
        &mut self,
        document: &mut Document,
        figure: &Figure,
        view: &SceneView,
        world: &[Mat4],
    ) -> Vec<usize> {
        let (mut holders, mut joined, mut sources, mut places) = (Vec::new(), None, Vec::new(), FxHashMap::default());
        let annotated: FxHashSet<usize> = document.annotated_nodes().collect();
        for &node in &view.nodes {
            let Some(index) = document.nodes[node].mesh else { continue };
            let (mesh, instances) =
                (document.meshes[index].clone(), document.instances(node).unwrap_or(vec![Mat4::IDENTITY]));
            take_extension(&mut document.nodes[node].rest, INSTANCING);
            sources.push(index);
            let is_collapsed =
                document.nodes[node].skin.is_none() && world[node].transform_vector3(glam::Vec3::ONE).length() == 0.0;
            if is_collapsed {
                self.warnings
                    .push(format!("`{}` rests at a scale of zero, so its shape is lost", document.node_label(node)));
            }
            let is_hidden = !view.is_visible(node);
            // Morph weights and extensions, such as visibility, belong to a node.
            let is_apart = mesh.primitives.iter().any(|it| !it.targets.is_empty())
                || document.nodes[node].rest.contains_key("extensions")
                || is_hidden
                || view.switch(node).is_some()
                || annotated.contains(&node);
            let holder = if is_apart { node } else { *joined.get_or_insert(node) };
            for like in mesh.primitives.iter().filter(|it| it.attributes.contains_key("POSITION")) {
                let mut stored = document.mesh_data(like);
                if like.has_triangles() {
                    stored.drop_unused_vertices();
                }
                let skinned = document.nodes[node].skin.zip(stored.influences());
                for &instance in instances.iter().filter(|_| stored.vertex_count() > 0) {
                    let mut data = stored.clone();
                    match &skinned {
                        Some((skin, weights)) => pose(&mut data, &figure.skins[*skin], weights, world),
                        None => data.transform(world[node] * instance),
                    }
                    data.remove_influences();
                    let home = Home { node: holder, like: like.clone(), is_hidden };
                    match like.has_triangles() && !is_hidden && !is_collapsed {
                        true => self.join(home, data, places.entry((holder, like.material)).or_default()),
                        false => self.followers.push((home, data)),
                    }
                }
            }
            if holder == node {
                holders.push(node);
                document.nodes[node].mesh = Some(document.meshes.len());
                document.meshes.push(Mesh { primitives: Vec::new(), ..mesh });
            } else if let Some(ours) = document.nodes[holder].mesh {
                adopt_extras(&mut document.meshes[ours], &mesh);
            }
        }
        document.undeclare_unused_node_extension(INSTANCING);
        let in_scene: FxHashSet<usize> = view.nodes.iter().copied().collect();
        let others = document.nodes.iter().enumerate().filter(|(node, _)| !in_scene.contains(node));
        let elsewhere: FxHashSet<usize> = others.filter_map(|(_, node)| node.mesh).collect();
        for source in sources.into_iter().filter(|source| !elsewhere.contains(source)) {
            document.meshes[source].primitives.clear();
        }
        holders
    }

    /// `candidates` are the meshes so far with the same holder and material.
    fn join(&mut self, home: Home, data: MeshData, candidates: &mut Vec<usize>) {
        let is_alike =
            |&known: &usize| self.homes[known].like.rest == home.like.rest && self.meshes[known].has_layout_of(&data);
        match candidates.iter().copied().find(is_alike) {
            Some(known) => self.meshes[known].append(&data),
            None => {
                candidates.push(self.meshes.len());
                self.homes.push(home);
                self.meshes.push(data);
            }
        }
    }

    /// Only morph channels and pointers still mean what they did.
    fn drop_motion(&mut self, document: &mut Document, in_scene: &[bool], fates: &[Fate]) {
        let moves = |node: Option<usize>, path: &str| {
            node.is_some_and(|node| in_scene[node] && (path != "weights" || fates[node] != Fate::Holder))
        };
        let clips = document.animations.iter();
        let lost = clips.filter(|clip| clip.channels.iter().any(|it| moves(it.target.node, &it.target.path))).count();
        document.retain_channels(|channel| !moves(channel.target.node, &channel.target.path));
        if self.old_bones > 0 {
            self.warnings.push(format!(
                "it had a skeleton already, so its {} and the motion of {} are removed. To keep them, use \
                 glb-rig --reskin for new weights, or glb-clipmerge for more clips",
                count(self.old_bones, "bone"),
                count(lost, "clip"),
            ));
        } else if lost > 0 {
            self.warnings
                .push(format!("its objects are joined, so their motion in {} is removed", count(lost, "clip")));
        }
    }

    /// A VRM keeps what does not depend on its bones, for `restore_avatar` to complete.
    fn drop_vrm_skeleton(&mut self, document: &mut Document) {
        document.upgrade_vrm();
        if let Some(Value::Object(vrm)) = document.rest.get_mut("extensions").and_then(|all| all.get_mut(VRM_1)) {
            vrm.retain(|key, _| key != "humanoid" && key != "lookAt");
        }
        let springs = take_extension(&mut document.rest, SPRING_BONES).is_some();
        let constraints =
            document.nodes.iter_mut().filter_map(|node| take_extension(&mut node.rest, CONSTRAINT)).count();
        if (springs || constraints > 0) && document.is_vrm() {
            self.warnings.push("its spring bones and constraints go with the old skeleton".into());
        }
        [SPRING_BONES, CONSTRAINT].into_iter().for_each(|name| document.undeclare_extension(name));
    }
}

fn is_device(node: &Node) -> bool {
    node.rest.contains_key("camera") || node.extension("KHR_lights_punctual").is_some()
}

/// Cameras, lights and nodes with extras stay, and so do empty markers. What only served the old skeleton goes.
fn is_carried(node: &Node, on_skeleton: bool) -> bool {
    let is_marker = node.mesh.is_none() && node.children.is_empty() && node.name.is_some();
    is_device(node)
        || node.rest.contains_key("extensions")
        || !on_skeleton && (is_marker || node.rest.contains_key("extras"))
}

/// Keys that the joined mesh lacks.
fn adopt_extras(joined: &mut Mesh, other: &Mesh) {
    let Some(Value::Object(theirs)) = other.rest.get("extras") else { return };
    if let Value::Object(ours) = joined.rest.entry("extras").or_insert(serde_json::json!({})) {
        theirs.iter().for_each(|(key, value)| _ = ours.entry(key).or_insert_with(|| value.clone()));
    }
}

fn pose(data: &mut MeshData, joints: &[(usize, Mat4)], weights: &[Influences], world: &[Mat4]) {
    let palette: Vec<Mat4> = joints.iter().map(|&(node, unbind)| world[node] * unbind).collect();
    let blend = |influences: &Influences| {
        let total: f32 = influences.iter().map(|pair| pair.1).sum();
        let shares = influences.iter().map(|&(joint, weight)| palette[joint as usize] * (weight / total));
        shares.reduce(|a, b| a + b).unwrap_or(palette[0])
    };
    let matrices: Vec<Mat4> = weights.iter().map(blend).collect();
    data.transform_each(|vertex| matrices[vertex]);
}
