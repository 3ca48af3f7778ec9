//! A stocky knight in a T-pose.

use figures::{Colour, Sculpt, Shape};
use glam::{Quat, Vec3, vec2, vec3};

pub const FACE: Vec3 = vec3(0.0, 1.5, 0.15);

const STEEL: Colour = 0xC3CCD9;
const MAIL: Colour = 0x5F687C;
const BLUE: Colour = 0x3565C4;
const GOLD: Colour = 0xF0BE4A;
const LEATHER: Colour = 0x6B432A;
const SHADOW: Colour = 0x1D1D2B;

pub fn sculpt() -> Sculpt {
    let mut knight = Sculpt::default();
    legs(&mut knight);
    trunk(&mut knight);
    arms(&mut knight);
    helmet(&mut knight);
    knight
}

fn legs(knight: &mut Sculpt) {
    let (hip, knee, ankle) = (vec3(0.1, 0.8, 0.0), vec3(0.13, 0.45, 0.015), vec3(0.14, 0.1, -0.005));
    knight.add_pair(Shape::limb(hip, 0.088, knee, 0.064), 0.01, MAIL);
    knight.add_pair(Shape::limb(knee, 0.06, ankle, 0.05), 0.0, MAIL);
    knight.add_pair(Shape::drum(ankle.lerp(knee, 0.05), 0.06, ankle.lerp(knee, 0.8), 0.076, 0.012), 0.0, STEEL);
    knight.add_pair(Shape::ellipsoid(knee + Vec3::Z * 0.03, vec3(0.062, 0.06, 0.055)), 0.0, GOLD);
    let foot = Shape::limb(vec3(0.14, 0.04, -0.01), 0.068, vec3(0.155, 0.028, 0.13), 0.058);
    knight.add_pair(foot.above(0.0), 0.01, STEEL);
    knight.paint_pair(Shape::block(vec3(0.15, 0.0, 0.05), vec3(0.1, 0.02, 0.18), 0.0), 0.0, LEATHER);
}

fn trunk(knight: &mut Sculpt) {
    let band = |low: f32, low_radius: f32, high: f32, high_radius: f32| {
        Shape::drum(Vec3::Y * low, low_radius, Vec3::Y * high, high_radius, 0.01).squashed(vec3(1.0, 1.0, 0.75))
    };
    knight.add(band(0.75, 0.21, 0.96, 0.155), 0.0, BLUE);
    knight.paint(band(0.765, 0.24, 0.79, 0.24), 0.0, GOLD);
    knight.add(Shape::ellipsoid(vec3(0.0, 1.11, 0.01), vec3(0.195, 0.22, 0.145)), 0.02, BLUE);
    for (half, colour) in [(0.065, GOLD), (0.048, BLUE), (0.028, GOLD)] {
        let square = Shape::block(vec3(0.0, 1.13, 0.15), vec3(half, half, 0.06), 0.004);
        knight.paint(square.turned(Quat::from_rotation_z(45f32.to_radians())), 0.0, colour);
    }
    knight.add(band(0.9, 0.183, 0.955, 0.175), 0.0, LEATHER);
    knight.add(Shape::block(vec3(0.0, 0.928, 0.134), vec3(0.038, 0.034, 0.014), 0.01), 0.0, GOLD);
    knight.add(Shape::limb(Vec3::Y * 1.28, 0.066, Vec3::Y * 1.42, 0.06), 0.0, MAIL);
    knight.add(Shape::ring(Vec3::Y * 1.31, Vec3::Y, 0.075, 0.022), 0.0, STEEL);
}

fn arms(knight: &mut Sculpt) {
    let at = |x: f32| vec3(x, 1.22, 0.0);
    knight.add_pair(Shape::limb(at(0.17), 0.062, at(0.47), 0.05), 0.0, MAIL);
    knight.add_pair(Shape::limb(at(0.47), 0.05, at(0.7), 0.038), 0.0, MAIL);
    knight.add_pair(Shape::ellipsoid(vec3(0.225, 1.24, 0.0), vec3(0.115, 0.088, 0.098)), 0.0, STEEL);
    knight.add_pair(Shape::ring(vec3(0.3, 1.235, 0.0), Vec3::X, 0.062, 0.014), 0.0, GOLD);
    knight.add_pair(Shape::drum(at(0.52), 0.068, at(0.68), 0.048, 0.01), 0.0, STEEL);
    knight.add_pair(Shape::block(at(0.77), vec3(0.078, 0.028, 0.05), 0.026), 0.015, LEATHER);
    knight.add_pair(Shape::limb(vec3(0.73, 1.215, 0.035), 0.024, vec3(0.775, 1.21, 0.085), 0.018), 0.01, LEATHER);
}

fn helmet(knight: &mut Sculpt) {
    knight.add(Shape::ball(vec3(0.0, 1.55, 0.01), 0.155), 0.0, STEEL);
    knight.add(Shape::drum(vec3(0.0, 1.375, 0.015), 0.14, vec3(0.0, 1.55, 0.01), 0.156, 0.025), 0.005, STEEL);
    knight.add(Shape::ring(vec3(0.0, 1.575, 0.01), Vec3::Y, 0.152, 0.014), 0.0, GOLD);
    knight.carve(Shape::block(vec3(0.0, 1.512, 0.19), vec3(0.105, 0.03, 0.07), 0.02), 0.004, SHADOW);
    knight.paint_pair(Shape::oval(vec3(0.045, 1.512, 0.12), vec2(0.014, 0.019), 0.02), 0.003, 0x9FF0FF);
    for x in [0.018, 0.054] {
        knight.paint_pair(Shape::block(vec3(x, 1.432, 0.15), vec3(0.006, 0.024, 0.05), 0.005), 0.0, SHADOW);
    }
    knight.add(Shape::ball(vec3(0.0, 1.705, 0.01), 0.03), 0.0, GOLD);
    let plume = [vec3(0.0, 1.755, 0.0), vec3(0.0, 1.82, -0.14), vec3(0.0, 1.66, -0.24)];
    knight.add(Shape::horn(plume, 0.048, 0.018), 0.0, 0xD8434A);
}
