//! Gaits for animals with any number of legs.

use super::Motion;
use super::footfall::Footfall;
use crate::anatomy::Anatomy;
use crate::controls::{Controls, Step, Wave};
use crate::curve::{cos, ramp, sin};
use crate::style::Style;
use glam::Vec3;
use glbcore::character::Side;

/// A horse's or a dog's leg, against its length from nose to rump.
const USUAL_LEG: f32 = 0.5;
/// Legs. Any higher, and a leg folds flat.
const HIGHEST_STEP: f32 = 0.3;

/// The legs' part of a gait.
#[derive(Clone)]
struct Pattern {
    foot: Footfall,
    /// The phase at which each foot lands: left and right, from the front.
    landings: Vec<[f32; 2]>,
    style: Style,
}

impl Pattern {
    /// `sweep` is how far a foot travels while it is down.
    fn new(anatomy: &Anatomy, style: Style, (duty, sweep, lift): (f32, f32, f32), landings: Vec<[f32; 2]>) -> Self {
        let stubby = stubbiness(anatomy);
        let sweep = (sweep * style.step_length() * (1.0 + 0.35 * stubby)).min(room_to_step(anatomy));
        let lift =
            (lift * (1.0 + 0.3 * stubby + 0.5 * style.proud + 0.3 * style.heavy - 0.4 * style.tired)).min(HIGHEST_STEP);
        let roll = anatomy.foot_roll();
        let foot = Footfall {
            distance: sweep / duty,
            duty,
            centre: 0.0,
            lift,
            peak: 0.45,
            landing: -4.0,
            leaving: 28.0 * roll,
            trailing: (40.0 + 190.0 * lift) * roll * (1.0 - 0.4 * stubby),
        };
        Self { foot, landings, style }
    }

    fn steps(&self, phase: f32) -> Vec<[Step; 2]> {
        let pair = |(pair, landings): (usize, &[f32; 2])| {
            // Front feet fold back under the leg; hind feet trail less.
            let curl = if pair == 0 && self.landings.len() > 1 { 1.25 } else { 0.75 };
            let foot = Footfall { trailing: self.foot.trailing * curl, ..self.foot };
            Side::BOTH.map(|side| {
                let limp = if pair == 0 && side == self.style.lame_side() { self.style.limp } else { 0.0 };
                foot.lame(limp).at(phase - landings[side as usize])
            })
        };
        self.landings.iter().enumerate().map(pair).collect()
    }

    /// A cycle of these steps under a body.
    fn under<'a>(self, anatomy: &Anatomy, seconds: f32, body: impl Fn(f32) -> Controls + 'a) -> Motion<'a> {
        let period = (anatomy.legginess() / USUAL_LEG).sqrt().clamp(0.72, 1.05);
        Motion::cycle(seconds * period, self.foot.distance, move |phase| {
            let mut controls = Controls { steps: self.steps(phase), ..body(phase) };
            // A lame animal throws its head up to spare the leg.
            let landing = self.landings[0][self.style.lame_side() as usize];
            controls.head.x -= 12.0 * self.style.limp * cos(phase - landing - 0.15);
            controls.pelvis.x -= 2.5 * self.style.limp * cos(phase - landing - 0.15);
            controls
        })
    }
}

/// From 0 for long legs to 1 for stumps, which take longer steps for their length and rock the body more.
fn stubbiness(anatomy: &Anatomy) -> f32 {
    1.0 - ramp(anatomy.legginess() / USUAL_LEG, 0.3, 0.9)
}

/// The longest sweep, in legs, that feet manage without treading on their neighbours.
fn room_to_step(anatomy: &Anatomy) -> f32 {
    let gaps = anatomy.legs.iter().flat_map(|leg| {
        let behind = anatomy.legs.iter().filter(|other| other.side == leg.side && other.pair > leg.pair);
        behind.map(|other| other.home.distance(leg.home))
    });
    (gaps.fold(f32::INFINITY, f32::min) / anatomy.scale).max(if anatomy.sprawls() { 0.35 } else { 0.5 })
}

/// Six legs move as two tripods; on more, a ripple runs forwards along each side.
fn many_legged(pairs: usize) -> Vec<[f32; 2]> {
    let delay = if pairs == 3 { 0.5 } else { 0.4 };
    (0..pairs).map(|pair| [0.0, 0.5].map(|side| side - delay * pair as f32)).collect()
}

fn scuttle<'a>(anatomy: &Anatomy, style: Style, seconds: f32, duty: f32) -> Motion<'a> {
    Pattern::new(anatomy, style, (duty, 0.42, 0.14), many_legged(anatomy.pairs())).under(anatomy, seconds, |phase| {
        Controls {
            shift: Vec3::new(0.008 * sin(phase), 0.008 * cos(2.0 * phase - 0.5), 0.0),
            pelvis: Vec3::new(0.0, 1.8 * cos(phase), 1.0 * sin(phase)),
            head: Vec3::Y * -2.0 * cos(phase - 0.08),
            sway: Wave { degrees: 5.0, phase },
            flap: Wave { degrees: 2.0, phase },
            ..Controls::default()
        }
    })
}

/// Birds and other animals on two legs rock from foot to foot and nod with each step.
fn strut<'a>(anatomy: &Anatomy, style: Style, seconds: f32, legs: (f32, f32, f32)) -> Motion<'a> {
    let (rock, running) = (3.0 + 4.0 * stubbiness(anatomy), if legs.0 < 0.5 { 1.0 } else { 0.0 });
    Pattern::new(anatomy, style, legs, vec![[0.0, 0.5]]).under(anatomy, seconds, move |phase| Controls {
        shift: Vec3::new(0.04 * sin(phase), -(0.02 + 0.025 * running) * cos(2.0 * phase - 0.06 - 0.3 * running), 0.0),
        pelvis: Vec3::new(2.0 + 7.0 * running, -5.0 * cos(phase), -rock * sin(phase)),
        chest: Vec3::new(2.0 * cos(2.0 * phase - 0.15), 3.0 * cos(phase), 0.0),
        head: Vec3::new(6.0 * cos(2.0 * phase - 0.3) - 7.0 * running, 2.0 * cos(phase), 0.8 * rock * sin(phase)),
        sway: Wave { degrees: 9.0, phase },
        flap: Wave { degrees: 3.0 + 5.0 * running, phase: 2.0 * phase },
        ..Controls::default()
    })
}

/// Four legs walk hind left, front left, hind right, front right.
pub fn walk<'a>(anatomy: &Anatomy, style: Style) -> Motion<'a> {
    match anatomy.pairs() {
        1 => return strut(anatomy, style, 1.0, (0.6, 0.62, 0.14)),
        2 => {}
        _ => return scuttle(anatomy, style, 0.8, 0.58),
    }
    let rock = (1.0 + stubbiness(anatomy)) * (1.0 + 0.6 * style.heavy);
    // A lizard bends from side to side to lengthen its step.
    let bend = if anatomy.sprawls() { 12.0 } else { 3.0 };
    let pattern = Pattern::new(anatomy, style, (0.63, 0.66, 0.13), vec![[0.23, 0.73], [0.0, 0.5]]);
    pattern.under(anatomy, 1.1, move |phase| Controls {
        shift: Vec3::new(0.012 * rock * sin(phase - 0.15), -0.006 * rock * cos(2.0 * phase - 0.35), 0.0),
        pelvis: Vec3::new(-1.1 * cos(2.0 * phase - 0.1), -bend * cos(phase), 1.8 * rock * sin(phase)),
        chest: Vec3::new(0.0, 1.6 * bend * cos(phase + 0.06), -2.4 * rock * sin(phase + 0.08)),
        head: Vec3::new(3.0 + 3.5 * cos(2.0 * phase - 0.75), -0.9 * bend * cos(phase + 0.02), 0.0),
        sway: Wave { degrees: 12.0, phase },
        flap: Wave { degrees: 4.0, phase },
        ..Controls::default()
    })
}

pub fn trot<'a>(anatomy: &Anatomy, style: Style) -> Motion<'a> {
    let pattern = Pattern::new(anatomy, style, (0.41, 0.66, 0.22), vec![[0.5, 0.0], [0.0, 0.5]]);
    pattern.under(anatomy, 0.72, |phase| Controls {
        shift: Vec3::Y * -0.028 * cos(2.0 * phase - 0.43),
        pelvis: Vec3::new(0.6 * sin(2.0 * phase), -2.5 * cos(phase), 2.0 * sin(phase)),
        chest: Vec3::new(0.0, 4.5 * cos(phase), -3.5 * sin(phase)),
        head: Vec3::new(3.0 * cos(2.0 * phase - 0.6), -2.0 * cos(phase), 0.0),
        tail_lift: 14.0,
        sway: Wave { degrees: 8.0, phase },
        flap: Wave { degrees: 4.0, phase: 2.0 * phase },
        ..Controls::default()
    })
}

/// Four legs gallop: the back stretches as the hind legs drive, and arches as they gather under it in the air.
pub fn run<'a>(anatomy: &Anatomy, style: Style) -> Motion<'a> {
    match anatomy.pairs() {
        1 => return strut(anatomy, style, 0.62, (0.36, 0.7, 0.28)),
        2 => {}
        _ => return scuttle(anatomy, style, 0.42, 0.5),
    }
    let pattern = Pattern::new(anatomy, style, (0.22, 0.78, 0.3), vec![[0.38, 0.5], [0.0, 0.1]]);
    pattern.under(anatomy, 0.64, |phase| {
        let arched = cos(phase - 0.86);
        Controls {
            shift: Vec3::Y * (0.05 * cos(phase - 0.86) + 0.015 * cos(2.0 * phase - 0.7)),
            pelvis: Vec3::X * (-6.0 * cos(phase - 0.13) - 11.0 * arched),
            chest: Vec3::X * 22.0 * arched,
            head: Vec3::X * (8.0 - 10.0 * arched + 4.0 * cos(phase - 0.2)),
            tail_lift: 26.0,
            sway: Wave { degrees: 3.0, phase },
            flap: Wave { degrees: 8.0, phase },
            ..Controls::default()
        }
    })
}
