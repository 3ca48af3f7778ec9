//! The model under test, with what several checks need of it.

use super::rerig_ending;
use super::seam::Seam;
use crate::character::{Binding, Body, BodyPart, Figure, Joint, Pose, Role, RoleSource, Side};
use crate::document::Document;
use crate::geometry::{ProxyMap, Surface};
use crate::text::{shell_path, shell_word};
use glam::Vec3;
use std::path::Path;
use std::sync::OnceLock;

pub struct Subject<'a> {
    pub document: &'a Document,
    pub figure: &'a Figure,
    pub binding: &'a Binding,
    /// The resting surface with vertices at one position joined, and each vertex's point on it.
    pub merged: Surface,
    pub points: Vec<u32>,
    pub seams: Vec<Seam>,
    /// What stands in for `merged` where only its shape matters.
    pub proxy: Surface,
    pub proxy_map: ProxyMap,
    /// The file's name without its folder and its extension.
    pub stem: String,
    file: String,
    ending: OnceLock<String>,
    bound: OnceLock<Pose>,
}

impl<'a> Subject<'a> {
    pub fn new(document: &'a Document, figure: &'a Figure, binding: &'a Binding, file: &str) -> Self {
        let (merged, points) = binding.merged();
        let (seams, (proxy, proxy_map)) = rayon::join(|| Seam::find_all(document, figure, &merged), || merged.proxy());
        Self {
            document,
            figure,
            binding,
            merged,
            points,
            seams,
            proxy,
            proxy_map,
            stem: Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into(),
            file: shell_path(file),
            ending: OnceLock::new(),
            bound: OnceLock::new(),
        }
    }

    pub fn is_humanoid(&self) -> bool {
        self.binding.rig.as_ref().is_some_and(|rig| rig.body == Body::Humanoid)
    }

    /// Most of it is rigid meshes that an artist hung on bones, which may well come apart.
    pub fn is_puppet(&self) -> bool {
        let rigid = self.figure.parts.iter().filter(|part| part.skin.is_none()).map(|part| part.triangles.len());
        2 * rigid.sum::<usize>() > self.figure.triangles.len()
    }

    pub fn joint(&self, role: Role) -> Option<&Joint> {
        self.binding.with_role(role).map(|index| &self.binding.joints[index])
    }

    /// A length as a percentage of the body's longest side.
    pub fn percent(&self, length: f32) -> f32 {
        100.0 * length / self.binding.size()
    }

    /// An area as a percentage of the surface.
    pub fn percent_of_area(&self, area: f32) -> f32 {
        // Adding zero turns the -0.0 of an empty sum into 0.0.
        100.0 * area / self.binding.area + 0.0
    }

    /// Lengths for a command line, to a thousandth of the body's size or better.
    pub fn numbers(&self, lengths: &[f32]) -> String {
        let decimals = (3.0 - self.binding.size().log10().floor()).clamp(0.0, 12.0) as usize;
        lengths.iter().map(|length| format!("{length:.decimals$}")).collect::<Vec<_>>().join(",")
    }

    pub fn sphere(&self, center: Vec3, radius: f32) -> String {
        self.numbers(&center.extend(radius).to_array())
    }

    pub fn bone_word(&self, joint: usize) -> String {
        shell_word(&self.binding.joints[joint].name)
    }

    /// `glb-TOOL FILE FLAGS`.
    pub fn command(&self, tool: &str, flags: &str) -> String {
        format!("glb-{tool} {} {flags}", self.file).trim_end().to_owned()
    }

    /// The same, writing a mended copy.
    pub fn mend(&self, tool: &str, flags: &str) -> String {
        format!("{} -o fixed.glb", self.command(tool, flags))
    }

    pub fn reskin(&self) -> String {
        self.mend("rig", "--reskin")
    }

    /// The flags and the pipe that let glb-rig keep what it would drop.
    pub fn rerig_ending(&self) -> &str {
        self.ending.get_or_init(|| rerig_ending(self.document, self.figure, self.binding, &self.file))
    }

    pub fn rerig(&self, flags: &str) -> String {
        self.command("rig", flags) + self.rerig_ending()
    }

    /// Moves one joint to a point of the resting model.
    pub fn move_joint(&self, joint: &Joint, to: Vec3) -> String {
        let is_ours = self.binding.rig.as_ref().is_some_and(|rig| rig.source == RoleSource::Notes);
        let key = joint.role.map(|role| role.to_string()).or(is_ours.then(|| joint.name.clone()));
        // A new skeleton has no place for another tool's bone without a role.
        let Some(key) = key else { return self.rerig("--keep-transform") };
        let to = self.unposed(joint.parent.map_or(joint, |parent| &self.binding.joints[parent]), to);
        self.rerig(&format!(
            "--pin {} --keep-transform",
            shell_word(&format!("{key}={}", self.numbers(&to.to_array())))
        ))
    }

    /// Says what the surface at a point of the resting model is.
    pub fn mark(&self, part: BodyPart, at: Vec3) -> String {
        let positions = &self.binding.surface.positions;
        let nearest =
            (0..positions.len()).min_by(|&a, &b| positions[a].distance(at).total_cmp(&positions[b].distance(at)));
        let carrier = nearest.and_then(|vertex| self.binding.main_joint(vertex));
        let at = carrier.map_or(at, |joint| self.unposed(&self.binding.joints[joint], at));
        self.rerig(&format!("--mark {part}={} --keep-transform", self.numbers(&at.to_array())))
    }

    /// Where a point that goes with a joint was when the mesh was bound, which is the pose that glb-rig takes.
    fn unposed(&self, joint: &Joint, point: Vec3) -> Vec3 {
        let hierarchy = &self.figure.hierarchy;
        let bound = self.bound.get_or_init(|| Pose::bind(self.document, hierarchy)).world_of(hierarchy, joint.node);
        (bound * self.figure.rest.world_of(hierarchy, joint.node).inverse()).transform_point3(point)
    }

    /// The directions that the rig takes for up and forward.
    pub fn axes(&self) -> (Vec3, Vec3) {
        let along = |from: Role, to: Role| (self.joint(to)?.head - self.joint(from)?.head).try_normalize();
        let spine = along(Role::Hips, Role::Head);
        // Only a humanoid that was left lying has another up than the file.
        let up = spine.filter(|spine| self.is_humanoid() && spine.y < 0.3).unwrap_or(Vec3::Y);
        let left = if up == Vec3::Y {
            self.binding.left()
        } else {
            along(Role::UpperLeg(Side::Right), Role::UpperLeg(Side::Left))
        };
        let forward = left.map(|left| left.cross(up)).or(spine.map(|spine| spine.with_y(0.0)));
        (up, forward.and_then(Vec3::try_normalize).unwrap_or(Vec3::Z))
    }
}
