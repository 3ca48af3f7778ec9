//! A figure as a list of strokes, each of which adds, carves or paints a shape.

use crate::Shape;
use glam::Vec3;
use glbcore::geometry::{Bounds, Surface};

/// sRGB as `0xRRGGBB`.
pub type Colour = u32;

/// Distances are cut off here, so that far strokes cost nothing. It must exceed every blend.
pub(crate) const FAR: f32 = 0.2;
/// The width over which two colours meet: about a texel.
const CRISP: f32 = 0.0012;

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Add,
    Carve,
    Paint,
}

#[derive(Clone)]
struct Stroke {
    action: Action,
    shape: Shape,
    /// How far the stroke melts into, or fades over, what is there.
    blend: f32,
    colour: Vec3,
}

#[derive(Clone, Default)]
pub struct Sculpt {
    strokes: Vec<Stroke>,
}

fn smooth_min(a: f32, b: f32, blend: f32) -> f32 {
    let overlap = (blend - (a - b).abs()).max(0.0);
    a.min(b) - overlap * overlap / (4.0 * blend)
}

/// From one well inside to zero well outside.
fn coverage(distance: f32, width: f32) -> f32 {
    let share = (0.5 - distance / width / 2.0).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl Sculpt {
    fn stroke(&mut self, action: Action, shape: Shape, blend: f32, colour: Colour) {
        let [_, red, green, blue] = colour.to_be_bytes().map(|channel| f32::from(channel) / 255.0);
        self.strokes.push(Stroke { action, shape, blend: blend.max(CRISP), colour: Vec3::new(red, green, blue) });
    }

    pub fn add(&mut self, shape: Shape, blend: f32, colour: Colour) {
        self.stroke(Action::Add, shape, blend, colour);
    }

    /// The shape and its mirror image.
    pub fn add_pair(&mut self, shape: Shape, blend: f32, colour: Colour) {
        self.add(shape.clone().mirrored(), blend, colour);
        self.add(shape, blend, colour);
    }

    /// `colour` is that of the hollow.
    pub fn carve(&mut self, shape: Shape, blend: f32, colour: Colour) {
        self.stroke(Action::Carve, shape, blend, colour);
    }

    /// Colours what lies within the shape so far.
    pub fn paint(&mut self, shape: Shape, fade: f32, colour: Colour) {
        self.stroke(Action::Paint, shape, fade, colour);
    }

    pub fn paint_pair(&mut self, shape: Shape, fade: f32, colour: Colour) {
        self.paint(shape.clone().mirrored(), fade, colour);
        self.paint(shape, fade, colour);
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        let solid = self.strokes.iter().filter(|stroke| stroke.action != Action::Paint);
        solid.fold(FAR, |distance, stroke| {
            stroke.reaches(point, distance).map_or(distance, |it| stroke.apply(distance, it))
        })
    }

    /// In sRGB from 0 to 1, for a point on the surface.
    pub fn colour(&self, point: Vec3) -> Vec3 {
        let (mut distance, mut colour) = (FAR, Vec3::ZERO);
        for stroke in &self.strokes {
            let Some(own) = stroke.reaches(point, distance) else { continue };
            let cover = match stroke.action {
                Action::Add => coverage(own - distance, CRISP),
                Action::Carve => coverage(own + distance, CRISP),
                Action::Paint => coverage(own, stroke.blend),
            };
            (distance, colour) = (stroke.apply(distance, own), colour.lerp(stroke.colour, cover));
        }
        colour
    }

    /// Outwards, as seen over a distance of `step`.
    pub fn normal(&self, point: Vec3, step: f32) -> Vec3 {
        let slope = |axis: Vec3| self.distance(point + axis * step) - self.distance(point - axis * step);
        Vec3::from(Vec3::AXES.map(slope)).normalize_or(Vec3::Y)
    }

    /// A closed manifold with vertices about `cell` apart.
    pub fn mesh(&self, cell: f32) -> Surface {
        let added = self.strokes.iter().filter(|stroke| stroke.action == Action::Add);
        let corners = added.flat_map(|it| [-1.0, 1.0].map(|sign| it.shape.center + sign * (it.shape.reach + it.blend)));
        crate::mesher::mesh(self, Bounds::of(corners), cell)
    }
}

impl Stroke {
    /// The distance to the shape, unless it is too far away to change a point that is `so_far` from the solid.
    fn reaches(&self, point: Vec3, so_far: f32) -> Option<f32> {
        let margin = match self.action {
            Action::Add => so_far.max(0.0),
            Action::Carve => (-so_far).max(0.0),
            Action::Paint => 0.0,
        };
        let reach = self.shape.reach + self.blend + margin;
        (point.distance_squared(self.shape.center) < reach * reach).then(|| self.shape.distance(point))
    }

    fn apply(&self, so_far: f32, own: f32) -> f32 {
        match self.action {
            Action::Add => smooth_min(so_far, own, self.blend),
            Action::Carve => -smooth_min(-so_far, own, self.blend),
            Action::Paint => so_far,
        }
    }
}
