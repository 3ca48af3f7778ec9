//! The main sample: a young traveller with a mug, arms down, fused to a plinth.

use figures::{Colour, Sculpt, Shape};
use glam::{Quat, Vec3, vec2, vec3};

pub const FACE: Vec3 = vec3(0.0, 1.3, 0.16);

const SKIN: Colour = 0xFAD0B0;
const HAIR: Colour = 0xD9642B;
const TUNIC: Colour = 0x2E9C9A;
const LINEN: Colour = 0xF4EBD7;
const TROUSERS: Colour = 0x46476E;
const LEATHER: Colour = 0x8A5632;
const PALE_LEATHER: Colour = 0xB98350;
const DARK_LEATHER: Colour = 0x4F3122;
const GOLD: Colour = 0xF4C34E;
const RED: Colour = 0xD8434A;
const INK: Colour = 0x35202A;

pub fn sculpt() -> Sculpt {
    let mut hero = Sculpt::default();
    head(&mut hero);
    face(&mut hero);
    hair(&mut hero);
    hat(&mut hero);
    legs(&mut hero);
    tunic(&mut hero);
    arm(&mut hero, 1.0, vec3(0.312, 0.675, 0.025));
    let fist = arm(&mut hero, -1.0, vec3(-0.305, 0.775, 0.155));
    mug(&mut hero, fist);
    plinth(&mut hero);
    hero
}

fn head(hero: &mut Sculpt) {
    hero.add(Shape::ellipsoid(vec3(0.0, 1.35, 0.01), vec3(0.17, 0.17, 0.16)), 0.0, SKIN);
    hero.add(Shape::ellipsoid(vec3(0.0, 1.27, 0.04), vec3(0.145, 0.105, 0.125)), 0.04, SKIN);
    hero.add(Shape::limb(vec3(0.0, 1.06, 0.0), 0.048, vec3(0.0, 1.22, 0.0), 0.046), 0.01, SKIN);
    hero.add(Shape::ellipsoid(vec3(0.0, 1.278, 0.172), vec3(0.017, 0.014, 0.017)), 0.012, SKIN);
    let ear = [vec3(0.16, 1.295, 0.01), vec3(0.205, 1.3, 0.0), vec3(0.24, 1.345, -0.02)];
    hero.add_pair(Shape::horn(ear, 0.034, 0.008).squashed(vec3(1.0, 1.0, 0.65)), 0.01, SKIN);
    hero.paint_pair(Shape::ball(vec3(0.197, 1.31, 0.02), 0.016), 0.01, 0xF0A48F);
}

fn face(hero: &mut Sculpt) {
    let oval = |x: f32, y: f32, wide: f32, tall: f32| Shape::oval(vec3(x, y, 0.15), vec2(wide, tall), 0.09);
    hero.paint_pair(oval(0.1, 1.262, 0.024, 0.013), 0.014, 0xF7A396);
    hero.paint(oval(0.0, 1.279, 0.01, 0.007), 0.008, 0xF5B09A);
    hero.paint_pair(oval(0.073, 1.325, 0.039, 0.041), 0.0, INK);
    let white = oval(0.071, 1.318, 0.035, 0.039);
    hero.paint_pair(white.clone(), 0.0, 0xFFFFFF);
    hero.paint_pair(oval(0.066, 1.32, 0.026, 0.034).within(white), 0.0, 0x1D5C4A);
    hero.paint_pair(oval(0.066, 1.311, 0.02, 0.021), 0.004, 0x4DBB86);
    hero.paint_pair(oval(0.066, 1.322, 0.014, 0.02), 0.0, INK);
    for eye in [-0.066, 0.066] {
        hero.paint(oval(eye - 0.009, 1.335, 0.0085, 0.0095), 0.0, 0xFFFFFF);
        hero.paint(oval(eye + 0.011, 1.304, 0.004, 0.004), 0.0, 0xFFFFFF);
    }
    hero.paint_pair(oval(0.075, 1.372, 0.036, 0.019).without(oval(0.075, 1.36, 0.046, 0.022)), 0.0, 0x9C4220);
    let smile = oval(0.0, 1.244, 0.036, 0.03).without(oval(0.0, 1.277, 0.085, 0.035));
    hero.paint(smile.clone(), 0.0, 0x7A2733);
    hero.paint(oval(0.0, 1.213, 0.021, 0.013).within(smile.clone()), 0.0, 0xEE7C80);
    hero.paint(oval(0.0, 1.27, 0.06, 0.035).within(smile), 0.0, 0xFFFFFF);
}

fn hair(hero: &mut Sculpt) {
    let hairline = Shape::ellipsoid(vec3(0.0, 1.26, 0.14), vec3(0.21, 0.185, 0.17));
    hero.add(Shape::ellipsoid(vec3(0.0, 1.37, -0.008), vec3(0.186, 0.175, 0.18)).without(hairline), 0.0, HAIR);
    let fringe = [
        [vec3(0.05, 1.47, 0.12), vec3(0.0, 1.455, 0.175), vec3(-0.025, 1.39, 0.172)],
        [vec3(-0.02, 1.47, 0.12), vec3(-0.08, 1.46, 0.16), vec3(-0.115, 1.4, 0.132)],
        [vec3(0.06, 1.47, 0.115), vec3(0.095, 1.455, 0.15), vec3(0.118, 1.402, 0.13)],
    ];
    fringe.into_iter().for_each(|lock| hero.add(Shape::horn(lock, 0.042, 0.007), 0.004, HAIR));
    let temple = [vec3(0.13, 1.43, 0.07), vec3(0.175, 1.38, 0.075), vec3(0.158, 1.285, 0.072)];
    hero.add_pair(Shape::horn(temple, 0.036, 0.007), 0.004, HAIR);
    for turn in [0.25, 0.75, 1.2] {
        let around = |out: f32, y: f32| Quat::from_rotation_y(-turn) * vec3(0.0, y, -out);
        let lock = [around(0.14, 1.39), around(0.145, 1.28), around(0.175, 1.225)];
        hero.add_pair(Shape::horn(lock, 0.058, 0.01), 0.005, HAIR);
    }
}

fn hat(hero: &mut Sculpt) {
    let (seat, up) = (vec3(0.0, 1.462, -0.015), vec3(0.05, 1.0, -0.28).normalize());
    let crown = [seat - up * 0.01, seat + vec3(0.0, 0.13, -0.04), seat + vec3(0.07, 0.09, -0.23)];
    let below = Shape::drum(seat - up * 0.3, 0.4, seat, 0.4, 0.0);
    hero.add(Shape::ellipsoid(seat, vec3(0.172, 0.13, 0.168)).without(below), 0.0, TUNIC);
    hero.add(Shape::horn([seat + up * 0.04, crown[1], crown[2]], 0.1, 0.022), 0.03, TUNIC);
    hero.add(Shape::ball(crown[2] + vec3(0.012, -0.015, -0.02), 0.036), 0.0, GOLD);
    hero.add(Shape::ring(seat + up * 0.012, up, 0.162, 0.029), 0.0, LINEN);
}

fn legs(hero: &mut Sculpt) {
    let (hip, knee, ankle) = (vec3(0.082, 0.68, 0.0), vec3(0.105, 0.39, 0.012), vec3(0.115, 0.09, -0.005));
    hero.add(Shape::ellipsoid(vec3(0.0, 0.7, 0.0), vec3(0.13, 0.09, 0.095)), 0.0, TROUSERS);
    hero.add_pair(Shape::limb(hip, 0.072, knee, 0.056), 0.01, TROUSERS);
    hero.add_pair(Shape::limb(knee, 0.056, knee.midpoint(ankle), 0.048), 0.0, TROUSERS);
    let shin = |y: f32| ankle.lerp(knee, (y - ankle.y) / (knee.y - ankle.y));
    hero.add_pair(Shape::drum(shin(0.04), 0.052, shin(0.28), 0.06, 0.01), 0.0, LEATHER);
    let foot = Shape::limb(vec3(0.115, 0.04, -0.005), 0.058, vec3(0.128, 0.036, 0.105), 0.06);
    hero.add_pair(foot.above(0.0), 0.025, LEATHER);
    hero.paint_pair(Shape::block(vec3(0.12, 0.0, 0.05), vec3(0.1, 0.024, 0.17), 0.0), 0.0, DARK_LEATHER);
    hero.add_pair(Shape::drum(shin(0.245), 0.068, shin(0.315), 0.077, 0.012), 0.0, PALE_LEATHER);
    hero.add_pair(Shape::drum(shin(0.135), 0.06, shin(0.16), 0.061, 0.005), 0.0, DARK_LEATHER);
    hero.add_pair(Shape::ball(shin(0.148) + vec3(0.04, 0.0, 0.042), 0.014), 0.0, GOLD);
}

fn tunic(hero: &mut Sculpt) {
    let band = |low: f32, low_radius: f32, high: f32, high_radius: f32, bevel: f32| {
        Shape::drum(Vec3::Y * low, low_radius, Vec3::Y * high, high_radius, bevel).squashed(vec3(1.0, 1.0, 0.8))
    };
    hero.add(band(0.635, 0.178, 0.82, 0.125, 0.012), 0.0, TUNIC);
    hero.paint(band(0.652, 0.21, 0.672, 0.21, 0.0), 0.0, GOLD);
    hero.add(Shape::ellipsoid(vec3(0.0, 0.935, 0.005), vec3(0.143, 0.185, 0.112)), 0.02, TUNIC);
    hero.add(Shape::limb(vec3(-0.14, 1.035, 0.0), 0.055, vec3(0.14, 1.035, 0.0), 0.055), 0.035, TUNIC);
    hero.paint(Shape::block(vec3(0.0, 0.93, 0.11), vec3(0.017, 0.12, 0.05), 0.0), 0.0, 0x237C80);
    for (y, z) in [(0.875, 0.108), (0.93, 0.116), (0.985, 0.113)] {
        hero.add(Shape::ball(vec3(0.0, y, z), 0.012), 0.0, GOLD);
    }
    hero.add(band(0.772, 0.149, 0.822, 0.139, 0.007), 0.0, DARK_LEATHER);
    hero.add(Shape::block(vec3(0.0, 0.797, 0.113), vec3(0.037, 0.032, 0.014), 0.008), 0.0, GOLD);
    hero.paint(Shape::block(vec3(0.0, 0.797, 0.125), vec3(0.02, 0.016, 0.02), 0.004), 0.0, DARK_LEATHER);
    let on_hip = |shape: Shape| shape.turned(Quat::from_rotation_y(0.6));
    hero.add(on_hip(Shape::block(vec3(0.102, 0.745, 0.11), vec3(0.038, 0.042, 0.024), 0.018)), 0.0, LEATHER);
    hero.add(on_hip(Shape::block(vec3(0.103, 0.772, 0.111), vec3(0.042, 0.022, 0.029), 0.012)), 0.0, PALE_LEATHER);
    hero.add(Shape::ball(vec3(0.119, 0.757, 0.134), 0.009), 0.0, GOLD);
    hero.add(Shape::ring(vec3(0.0, 1.108, 0.005), vec3(0.0, 1.0, 0.2), 0.062, 0.031), 0.0, RED);
    let kerchief = [vec3(-0.055, 1.085, 0.085), vec3(0.055, 1.085, 0.085), vec3(0.0, 1.02, 0.118)];
    hero.add(Shape::sheet(kerchief, 0.012), 0.008, RED);
}

/// `side` is the sign of x. Returns the middle of the fist.
fn arm(hero: &mut Sculpt, side: f32, wrist: Vec3) -> Vec3 {
    let (shoulder, elbow) = (vec3(0.175 * side, 1.03, 0.0), vec3(0.262 * side, 0.845, -0.015));
    let along = (wrist - elbow).normalize();
    hero.add(Shape::ball(shoulder, 0.06), 0.012, TUNIC);
    let cap_end = shoulder.lerp(elbow, 0.42);
    hero.add(Shape::drum(shoulder, 0.058, cap_end, 0.06, 0.008), 0.004, TUNIC);
    hero.add(Shape::drum(shoulder.lerp(elbow, 0.34), 0.063, cap_end, 0.063, 0.007), 0.0, GOLD);
    hero.add(Shape::limb(shoulder, 0.044, elbow, 0.043), 0.0, LINEN);
    hero.add(Shape::limb(elbow, 0.043, wrist, 0.031), 0.0, LINEN);
    hero.add(Shape::drum(wrist - along * 0.08, 0.051, wrist, 0.04, 0.008), 0.0, LEATHER);
    let fist = wrist + along * 0.045;
    // Towards the thumb, which is in front of a hanging hand and on top of a raised one.
    let thumb = along.cross(Vec3::X).normalize();
    let inwards = Vec3::NEG_X * side;
    hero.add(Shape::limb(wrist, 0.029, fist, 0.038), 0.0, SKIN);
    for finger in [-0.026, -0.009, 0.009, 0.026] {
        let knuckle = fist + thumb * finger + along * 0.02 - inwards * 0.012;
        let curl = [knuckle, knuckle + along * 0.045, knuckle + along * 0.035 + inwards * 0.035];
        hero.add(Shape::horn(curl, 0.0145, 0.0125), 0.003, SKIN);
    }
    hero.add(
        Shape::limb(fist + thumb * 0.022, 0.018, fist + thumb * 0.046 + along * 0.028 + inwards * 0.015, 0.014),
        0.008,
        SKIN,
    );
    fist
}

fn mug(hero: &mut Sculpt, fist: Vec3) {
    let at = |y: f32| fist + vec3(0.012, y, 0.105);
    hero.add(Shape::ring(at(0.0) - Vec3::Z * 0.055, Vec3::X, 0.04, 0.011), 0.0, LINEN);
    hero.add(Shape::drum(at(-0.068), 0.05, at(0.07), 0.06, 0.01), 0.0, LINEN);
    hero.paint(
        Shape::drum(at(-0.02), 0.06, at(0.025), 0.063, 0.0).without(Shape::ball(fist + Vec3::Z * 0.015, 0.052)),
        0.0,
        RED,
    );
    hero.carve(Shape::drum(at(0.048), 0.046, at(0.1), 0.048, 0.003), 0.004, LINEN);
    hero.paint(Shape::drum(at(0.04), 0.047, at(0.053), 0.047, 0.0), 0.0, 0x5A3220);
}

fn plinth(hero: &mut Sculpt) {
    let disc = |low: f32, high: f32, radius: f32| {
        Shape::drum(vec3(0.0, low, 0.03), radius, vec3(0.0, high, 0.03), radius, 0.01)
    };
    hero.add(disc(-0.06, 0.0, 0.39), 0.0, 0xA9ADB8);
    hero.add(disc(-0.11, -0.05, 0.42), 0.0, 0x7E8292);
}
