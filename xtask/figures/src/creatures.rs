//! A hound and a winged dragon, with ears, horns and spikes that are not limbs.

use crate::{Colour, Design, Joints, Sculpt, Shape};
use glam::{Vec3, vec3};
use glbcore::character::{Chain, Role, Side};

const INK: Colour = 0x241A22;

/// A point on a chain, and the radius of the flesh around it.
type Station = (Vec3, f32);

fn station(x: f32, y: f32, z: f32, radius: f32) -> Station {
    (vec3(x, y, z), radius)
}

impl Design {
    fn empty(cell: f32) -> Self {
        Self { sculpt: Sculpt::default(), joints: Joints::new(), cell }
    }

    /// A bone between each two stations. A chain on the left gets its twin on the right.
    fn chain(&mut self, chain: Chain, stations: &[Station], blend: f32, colour: Colour) {
        for (link, pair) in stations.windows(2).enumerate() {
            let (role, [(from, from_radius), (to, to_radius)]) = (Role::Link(chain, link as u8), [pair[0], pair[1]]);
            let flesh = Shape::limb(from, from_radius, to, to_radius).above(0.0);
            // Only the first link melts into the body; a blend between links would swell each joint.
            let blend = if link == 0 { blend } else { 0.0 };
            self.joints.extend([(role, from), (role.mirrored(), from.with_x(-from.x))]);
            match role.side() {
                Some(_) => self.sculpt.add_pair(flesh, blend, colour),
                None => self.sculpt.add(flesh, blend, colour),
            }
        }
    }
}

/// A hound, 1.1 m tall and 1.7 m long.
pub fn quadruped() -> Design {
    const FUR: Colour = 0xC98A4B;
    let mut hound = Design::empty(0.02);
    let (hips, head) = (station(0.0, 0.66, -0.34, 0.13), station(0.0, 0.93, 0.52, 0.075));
    let (waist, withers) = (station(0.0, 0.66, -0.14, 0.125), station(0.0, 0.65, 0.28, 0.16));
    hound.joints.extend([(Role::Hips, hips.0), (Role::Head, head.0)]);
    hound.sculpt.add(Shape::limb(hips.0, hips.1, waist.0, waist.1), 0.0, FUR);
    hound.chain(Chain::Spine, &[waist, station(0.0, 0.64, 0.08, 0.155), withers], 0.0, FUR);
    hound.chain(Chain::Neck, &[station(0.0, 0.7, 0.33, 0.1), station(0.0, 0.82, 0.43, 0.085), head], 0.04, FUR);
    let tail = [(0.7, -0.44, 0.045), (0.72, -0.58, 0.038), (0.77, -0.71, 0.032), (0.86, -0.82, 0.025)];
    hound.chain(Chain::Tail, &tail.map(|(y, z, radius)| station(0.0, y, z, radius)), 0.03, FUR);
    let fore = [(0.6, 0.28, 0.07), (0.36, 0.23, 0.048), (0.12, 0.26, 0.036), (0.035, 0.28, 0.042), (0.025, 0.34, 0.04)];
    let hind =
        [(0.62, -0.35, 0.09), (0.39, -0.27, 0.056), (0.2, -0.42, 0.036), (0.035, -0.39, 0.042), (0.025, -0.33, 0.04)];
    for (pair, leg) in [(0, fore), (1, hind)] {
        hound.chain(Chain::Leg(Side::Left, pair), &leg.map(|(y, z, radius)| station(0.11, y, z, radius)), 0.04, FUR);
    }
    hound.sculpt.add(Shape::ball(vec3(0.0, 0.96, 0.56), 0.105), 0.03, FUR);
    hound.sculpt.add(Shape::limb(vec3(0.0, 0.93, 0.62), 0.06, vec3(0.0, 0.91, 0.76), 0.045), 0.03, FUR);
    hound.sculpt.add_pair(Shape::limb(vec3(0.06, 1.02, 0.52), 0.04, vec3(0.09, 1.12, 0.51), 0.02), 0.02, FUR);
    hound
}

const SCALES: Colour = 0xD9483B;
const BELLY: Colour = 0xF7D48A;
const IVORY: Colour = 0xFBF1D8;
const DARK_SCALES: Colour = 0x9C2B35;

/// A dragon on four legs with its wings spread, 1.5 m tall and 2.7 m across.
pub fn dragon() -> Design {
    let mut dragon = Design::empty(0.025);
    let (hips, head) = (station(0.0, 0.58, -0.32, 0.19), station(0.0, 1.17, 0.58, 0.09));
    let waist = station(0.0, 0.58, -0.12, 0.215);
    dragon.joints.extend([(Role::Hips, hips.0), (Role::Head, head.0)]);
    dragon.sculpt.add(Shape::limb(hips.0, hips.1, waist.0, waist.1), 0.0, SCALES);
    let spine = [waist, station(0.0, 0.6, 0.08, 0.23), station(0.0, 0.64, 0.26, 0.215)];
    let neck = [station(0.0, 0.72, 0.36, 0.15), station(0.0, 0.87, 0.47, 0.12), station(0.0, 1.02, 0.53, 0.1), head];
    let tail = [
        (0.58, -0.44, 0.14),
        (0.53, -0.66, 0.105),
        (0.48, -0.87, 0.08),
        (0.47, -1.07, 0.06),
        (0.51, -1.26, 0.044),
        (0.59, -1.42, 0.032),
    ]
    .map(|(y, z, radius)| station(0.0, y, z, radius));
    dragon.chain(Chain::Spine, &spine, 0.0, SCALES);
    dragon.chain(Chain::Neck, &neck, 0.06, SCALES);
    dragon.chain(Chain::Tail, &tail, 0.05, SCALES);
    let backbone: Vec<Station> = tail.into_iter().rev().chain([hips]).chain(spine).chain(neck).collect();
    belly_and_ridge(&mut dragon.sculpt, &backbone);
    let fore = [
        (0.17, 0.56, 0.28, 0.1),
        (0.22, 0.34, 0.21, 0.07),
        (0.22, 0.13, 0.29, 0.055),
        (0.22, 0.045, 0.31, 0.068),
        (0.22, 0.035, 0.37, 0.062),
    ];
    let hind = [
        (0.16, 0.55, -0.33, 0.135),
        (0.23, 0.35, -0.22, 0.088),
        (0.23, 0.18, -0.38, 0.056),
        (0.23, 0.045, -0.34, 0.07),
        (0.23, 0.035, -0.26, 0.065),
    ];
    for (pair, leg) in [(0, fore), (1, hind)] {
        let leg = leg.map(|(x, y, z, radius)| station(x, y, z, radius));
        dragon.chain(Chain::Leg(Side::Left, pair), &leg, 0.05, SCALES);
        for across in [-0.042, 0.0, 0.042] {
            let root = leg[4].0 + vec3(across, 0.0, 0.035);
            let claw = Shape::limb(root, 0.024, root + vec3(across * 0.3, -0.02, 0.055), 0.01);
            dragon.sculpt.add_pair(claw.above(0.0), 0.0, IVORY);
        }
    }
    dragon_wings(&mut dragon);
    dragon_head(&mut dragon.sculpt);
    dragon
}

/// `backbone` runs from the tip of the tail to the head.
fn belly_and_ridge(sculpt: &mut Sculpt, backbone: &[Station]) {
    let spans =
        || backbone.windows(2).map(|pair| (pair[0], pair[1], (pair[1].0 - pair[0].0).cross(Vec3::X).normalize()));
    for ((from, from_radius), (to, to_radius), up) in spans() {
        let underside = Shape::limb(from - up * from_radius, 0.75 * from_radius, to - up * to_radius, 0.75 * to_radius);
        sculpt.paint(underside, 0.004, BELLY);
    }
    for ((from, from_radius), (to, to_radius), up) in spans() {
        let (middle, radius) = (from.midpoint(to), (from_radius + to_radius) / 2.0);
        let (root, size) = (middle + up * (radius - 0.01), 0.022 + 0.12 * radius);
        let tip = root + (up * 1.7 + (from - to).normalize() * 0.6) * size;
        sculpt.add(Shape::limb(root, size, tip, 0.012), 0.0, DARK_SCALES);
    }
    let tip = backbone[0].0;
    let spade = [vec3(0.08, 0.0, 0.0), vec3(-0.08, 0.0, 0.0), vec3(0.0, 0.08, -0.15)];
    sculpt.add(Shape::sheet(spade.map(|corner| tip + corner), 0.022), 0.01, DARK_SCALES);
}

fn dragon_wings(dragon: &mut Design) {
    const MEMBRANE: Colour = 0xF5A25D;
    let edge = [
        station(0.13, 0.79, 0.18, 0.06),
        station(0.44, 0.96, 0.12, 0.042),
        station(0.78, 1.2, 0.24, 0.038),
        station(1.35, 1.24, 0.02, 0.022),
    ];
    let (wrist, flank) = (edge[2].0, vec3(0.12, 0.73, -0.16));
    let fingers = [edge[3].0, vec3(1.08, 1.03, -0.34), vec3(0.66, 0.87, -0.42)];
    let scalloped = |apex: Vec3, from: Vec3, to: Vec3| {
        let (middle, radius) = (from.midpoint(to), 0.75 * from.distance(to));
        let outwards = (middle - apex).reject_from(to - from).normalize();
        Shape::sheet([apex, from, to], 0.019).without(Shape::ball(middle + outwards * 0.8 * radius, radius))
    };
    let elbow = edge[1].0;
    let panels = [
        scalloped(wrist, fingers[0], fingers[1]),
        scalloped(wrist, fingers[1], fingers[2]),
        Shape::sheet([wrist, fingers[2], elbow], 0.019),
        scalloped(elbow, fingers[2], flank),
        Shape::sheet([elbow, flank, edge[0].0], 0.019),
    ];
    panels.into_iter().for_each(|panel| dragon.sculpt.add_pair(panel, 0.005, MEMBRANE));
    dragon.chain(Chain::Wing(Side::Left, 0), &edge, 0.02, SCALES);
    for &finger in &fingers[1..] {
        dragon.sculpt.add_pair(Shape::limb(wrist, 0.03, finger, 0.023), 0.0, SCALES);
    }
    dragon.sculpt.add_pair(
        Shape::limb(wrist + vec3(0.0, 0.01, 0.02), 0.028, wrist + vec3(0.01, 0.05, 0.09), 0.012),
        0.0,
        IVORY,
    );
}

fn dragon_head(sculpt: &mut Sculpt) {
    sculpt.add(Shape::ellipsoid(vec3(0.0, 1.24, 0.63), vec3(0.155, 0.14, 0.16)), 0.04, SCALES);
    sculpt.add(Shape::ellipsoid(vec3(0.0, 1.195, 0.8), vec3(0.105, 0.07, 0.15)), 0.05, SCALES);
    sculpt.add(Shape::ellipsoid(vec3(0.0, 1.14, 0.76), vec3(0.095, 0.05, 0.155)), 0.005, BELLY);
    sculpt.add_pair(Shape::ball(vec3(0.045, 1.24, 0.885), 0.028), 0.02, SCALES);
    sculpt.paint_pair(Shape::ball(vec3(0.05, 1.25, 0.908), 0.014), 0.002, INK);
    let eye = vec3(0.087, 1.29, 0.71);
    let gaze = vec3(0.55, 0.12, 0.82);
    sculpt.add_pair(Shape::ball(eye, 0.054), 0.0, 0xFFFFFF);
    sculpt.paint_pair(Shape::ball(eye + gaze * 0.054, 0.034), 0.0, 0x3FA66B);
    sculpt.paint_pair(Shape::ball(eye + gaze * 0.054, 0.021), 0.0, INK);
    sculpt.paint_pair(Shape::ball(eye + vec3(0.025, 0.02, 0.044), 0.008), 0.0, 0xFFFFFF);
    let brow = [vec3(0.045, 1.335, 0.73), vec3(0.1, 1.37, 0.72), vec3(0.135, 1.32, 0.67)];
    sculpt.add_pair(Shape::horn(brow, 0.02, 0.018), 0.0, DARK_SCALES);
    let horn = [vec3(0.08, 1.33, 0.58), vec3(0.12, 1.39, 0.47), vec3(0.12, 1.52, 0.44)];
    sculpt.add_pair(Shape::horn(horn, 0.042, 0.014), 0.0, IVORY);
}
