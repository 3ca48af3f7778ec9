//! What is drawn over the model: the skeleton, a grid with coordinates, and legends.

use crate::camera::Camera;
use crate::canvas::{Canvas, Color, INK, LETTER_WIDTH, LINE_HEIGHT};
use crate::look::{distinct, heat};
use crate::stage::Frame;
use glam::{Vec2, Vec3};
use glbcore::character::{Binding, Side};

const LEFT: Color = Color::new(0.15, 0.85, 1.0);
const RIGHT: Color = Color::new(1.0, 0.3, 0.45);
const MIDDLE: Color = Color::new(1.0, 0.88, 0.15);
const CONTROL: Color = Color::splat(0.6);
/// Grid lines are at least this many pixels apart, so that their numbers fit.
const GRID_PIXELS: f32 = 48.0;

/// Left bones are blue and right bones red. Those that move no surface are thin and grey.
pub fn skeleton(canvas: &mut Canvas, camera: &Camera, binding: &Binding, frame: &Frame) {
    let place = |joint: usize, point: Vec3| camera.project(frame.changes[joint].transform_point3(point));
    let width = (binding.size() * camera.scale / 220.0).clamp(1.2, 3.0);
    let mut strokes: Vec<([Vec3; 2], f32, Color)> = Vec::new();
    for (index, joint) in binding.joints.iter().enumerate() {
        let mut lineage = std::iter::successors(Some(joint), |it| it.parent.map(|parent| &binding.joints[parent]));
        let carried = lineage.any(|it| it.share > 0.0);
        let (color, width) = match binding.side_of(index) {
            _ if !carried => (CONTROL, 1.0),
            Some(Side::Left) => (LEFT, width),
            Some(Side::Right) => (RIGHT, width),
            None => (MIDDLE, width),
        };
        let head = place(index, joint.head);
        strokes.extend(joint.tails.iter().map(|&tail| ([head, place(index, tail)], width, color)));
        strokes.push(([head + Vec3::Z * camera.scale * binding.size(); 2], width * 2.2, color));
    }
    strokes.retain(|stroke| stroke.0.iter().all(|end| end.is_finite()));
    strokes.sort_by(|a, b| (a.0[0].z + a.0[1].z).total_cmp(&(b.0[0].z + b.0[1].z)));
    for (ends, width, color) in strokes {
        canvas.line(ends.map(Vec3::truncate), width + 1.6, INK, 0.7);
        canvas.line(ends.map(Vec3::truncate), width, color, 1.0);
    }
}

/// Lines at round coordinates of the two axes that lie in the picture. A slanted view has none.
pub fn grid(canvas: &mut Canvas, camera: &Camera) {
    let decade = 10f32.powf((GRID_PIXELS / camera.scale).log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0].map(|it| it * decade).into_iter().find(|it| it * camera.scale >= GRID_PIXELS);
    let step = step.unwrap_or(10.0 * decade);
    let (size, decimals) = (canvas.size(), (-step.log10() - 0.01).ceil().max(0.0) as usize);
    let corners = [Vec2::ZERO, size].map(|corner| camera.unproject(corner));
    let directions = [0, 1].map(|across| camera.rotation.row(across).abs());
    if directions.iter().any(|direction| direction.max_element() < 0.999) {
        return;
    }
    for (across, axis) in directions.map(Vec3::max_position).into_iter().enumerate() {
        let [low, high] = [corners[0].min(corners[1]), corners[0].max(corners[1])].map(|it| it[axis] / step);
        for number in (low.ceil() as i64..=high.floor() as i64).take(size.max_element() as usize) {
            let mut point = corners[0];
            point[axis] = number as f32 * step;
            let (at, label) = (camera.project(point)[across], format!("{:.decimals$}", point[axis]));
            let (ends, corner) = match across {
                0 => ([Vec2::new(at, 0.0), size.with_x(at)], Vec2::new(at + 2.0, size.y - LINE_HEIGHT as f32)),
                _ => ([Vec2::new(0.0, at), size.with_y(at)], Vec2::new(2.0, at - 15.0)),
            };
            canvas.line(ends, 1.0, INK, if number == 0 { 0.55 } else { 0.25 });
            if across == 0 || (LINE_HEIGHT as f32..size.y - 2.0 * LINE_HEIGHT as f32).contains(&corner.y) {
                canvas.text(corner, &label, INK);
            }
        }
    }
    let [right, up] = directions.map(|direction| ["x", "y", "z"][direction.max_position()]);
    let axes = format!("{right} across, {up} up");
    canvas.text(Vec2::new(size.x - ((axes.len() as u32 + 1) * LETTER_WIDTH) as f32, 1.0), &axes, INK);
}

fn swatch(color: Color, label: &str, letters: usize) -> Canvas {
    let mut canvas = Canvas::new(LETTER_WIDTH * letters as u32 + 34, LINE_HEIGHT);
    canvas.line([Vec2::new(12.0, 9.0), Vec2::new(16.0, 9.0)], 12.0, color, 1.0);
    canvas.text(Vec2::new(27.0, 1.0), label, INK);
    canvas
}

/// The colour of each bone that carries surface.
pub fn bone_legend(binding: &Binding, width: u32) -> Canvas {
    let carrying = || binding.joints.iter().enumerate().filter(|(_, joint)| joint.share > 0.0);
    let short = |name: &'_ str| name.rsplit(':').next().unwrap_or(name).to_owned();
    let letters = carrying().map(|(_, joint)| short(&joint.name).chars().count()).max().unwrap_or(0).min(30);
    let swatches: Vec<Canvas> =
        carrying().map(|(n, joint)| swatch(distinct(n), &short(&joint.name), letters)).collect();
    Canvas::flow(&swatches, width)
}

pub fn heat_legend(width: u32) -> Canvas {
    Canvas::flow(&[0.0, 0.25, 0.5, 0.75, 1.0].map(|weight| swatch(heat(weight), &weight.to_string(), 4)), width)
}
