//! The model under test, with what several checks need of it.

use super::seam::Seam;
use crate::character::{Binding, Body, Figure, Joint, Role};
use crate::document::Document;
use crate::geometry::Surface;
use crate::text::shell_word;
use glam::Vec3;

pub struct Subject<'a> {
    pub document: &'a Document,
    pub figure: &'a Figure,
    pub binding: &'a Binding,
    /// The resting surface with vertices at one position joined, and each vertex's point on it.
    pub merged: Surface,
    pub points: Vec<u32>,
    pub seams: Vec<Seam>,
    file: String,
}

impl<'a> Subject<'a> {
    pub fn new(document: &'a Document, figure: &'a Figure, binding: &'a Binding, file: &str) -> Self {
        let (merged, points) = binding.merged();
        let seams = Seam::find_all(document, figure, &merged);
        Self { document, figure, binding, merged, points, seams, file: shell_word(file) }
    }

    pub fn is_humanoid(&self) -> bool {
        self.binding.rig.as_ref().is_some_and(|rig| rig.body == Body::Humanoid)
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

    pub fn move_joint(&self) -> String {
        let (page, rig) = (self.command("preview", "-o joints.html"), self.mend("rig", "--skeleton skeleton.json"));
        format!("{page} # drag the joint and save, then: {rig}")
    }
}
