//! Getting about without walking: flying, swimming, slithering and hopping.

use super::Motion;
use crate::anatomy::Anatomy;
use crate::controls::{ArmPose, Controls, Step, Wave};
use crate::curve::{cos, curve, flight, ramp, sin};
use crate::style::Style;
use glam::Vec3;
use glbcore::character::Body;

/// Of the body's size: the gap under a flying figure at its lowest.
const ALTITUDE: f32 = 0.06;

/// The body rises as the wings come down.
pub fn fly<'a>(anatomy: &Anatomy) -> Motion<'a> {
    let span = anatomy.wings().map(|wing| wing.length).fold(0.0, f32::max);
    let (bob, upright) = (0.06 * span / anatomy.scale, anatomy.is_humanoid());
    let tucked = if upright { Vec3::new(0.0, 0.08, -0.2) } else { Vec3::new(0.0, 0.25, -0.4) };
    let pairs = anatomy.pairs();
    let stroke = move |phase: f32, height: f32| Controls {
        shift: Vec3::Y * (height - bob * cos(phase - 0.08)),
        pelvis: Vec3::X * (if upright { 22.0 } else { 4.0 } + 3.0 * sin(phase)),
        chest: Vec3::X * 3.0 * cos(phase - 0.15),
        head: Vec3::X * (if upright { -18.0 } else { 0.0 } - 5.0 * cos(phase - 0.2)),
        arms: [ArmPose { out: 8.0 + 3.0 * cos(phase - 0.2), bend: 18.0, ..ArmPose::default() }; 2],
        steps: vec![
            [Step { shift: tucked + Vec3::Y * 0.04 * cos(phase - 0.25), pitch: 55.0, ..Step::default() }; 2];
            pairs
        ],
        carried: 1.0,
        flap: Wave { degrees: 42.0, phase },
        spread: 1.0,
        sway: Wave { degrees: 3.0, phase },
        ..Controls::default()
    };
    // Measured far above the floor, where nothing is bent to avoid it.
    let aloft = 2.0 / anatomy.scale;
    let clearances = (0..12).map(|sample| {
        anatomy
            .puppet
            .clearance(&anatomy.solve(&stroke(sample as f32 / 12.0, aloft)), anatomy.puppet.subtree(anatomy.carrier))
    });
    let height = aloft + (ALTITUDE - clearances.fold(3.0, f32::min)) / anatomy.scale;
    let seconds = if anatomy.puppet.body == Body::Avian { 0.7 } else { 1.1 };
    Motion::cycle(seconds, 3.0 * span / anatomy.scale, move |phase| stroke(phase, height.max(0.0)))
}

pub fn swim<'a>(anatomy: &Anatomy, style: Style) -> Motion<'a> {
    let degrees = 36.0 * style.step_length();
    // A fish advances by about two thirds of its wave.
    Motion::cycle(1.1, 0.6 * anatomy.wavelength().max(1.0), move |phase| Controls {
        shift: Vec3::new(0.02 * cos(phase), 0.06, 0.0),
        pelvis: Vec3::new(0.0, 2.0 * sin(phase + 0.1), 2.0 * cos(phase)),
        undulation: Wave { degrees, phase },
        sway: Wave { degrees: 12.0, phase },
        ..Controls::default()
    })
}

pub fn slither<'a>(anatomy: &Anatomy, style: Style) -> Motion<'a> {
    let degrees = 48.0 * style.step_length();
    // Each part of the body follows the track of the part before it, so the snake advances by one wave's length
    // as measured along the ground: the mean cosine of a sine, to its second term.
    let advance = 1.0 - degrees.to_radians().powi(2) / 4.0;
    Motion::cycle(1.4, advance * anatomy.wavelength(), move |phase| Controls {
        undulation: Wave { degrees, phase },
        head: Vec3::X * -6.0,
        sway: Wave { degrees: 6.0, phase },
        ..Controls::default()
    })
}

/// Only a blob changes its shape; anything else without legs bends.
pub fn squash(anatomy: &Anatomy) -> f32 {
    if anatomy.puppet.body == Body::Blob { 1.0 } else { 0.0 }
}

pub fn hop<'a>(anatomy: &Anatomy, style: Style) -> Motion<'a> {
    const LEAVES: f32 = 0.36;
    const LANDS: f32 = 0.86;
    let (distance, soft) = (1.5 * style.step_length(), squash(anatomy));
    let height = 0.7 * (1.0 - 0.4 * style.tired) * style.step_length();
    Motion::cycle(0.85, distance, move |phase| {
        let keys = [
            (-0.04, -0.26),
            (0.08, -0.1),
            (0.22, -0.28),
            (0.4, 0.27),
            (0.61, 0.0),
            (0.84, 0.14),
            (0.96, -0.26),
            (1.08, -0.1),
        ];
        let lean = |lag: f32| sin(phase - lag - 0.2);
        // It covers ground only in the air, so while it is down it moves back at the ground's speed.
        let covered = 0.5 * (ramp(phase, LEAVES, LANDS) + ((phase - LEAVES) / (LANDS - LEAVES)).clamp(0.0, 1.0));
        let air = flight(phase, LEAVES, LANDS);
        Controls {
            shift: Vec3::new(0.0, height * air, distance * (covered - phase + 0.11)),
            stretch: soft * curve(phase, &keys),
            pelvis: Vec3::X * 7.0 * air * lean(0.0),
            chest: Vec3::X * (2.0 + 7.0 * lean(0.0)),
            head: Vec3::X * 5.0 * lean(0.12),
            sway: Wave { degrees: 9.0, phase },
            carried: 1.0,
            ..Controls::default()
        }
    })
}
