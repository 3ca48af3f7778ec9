//! The path of one foot through a cycle of any gait.

use crate::controls::Step;
use crate::curve::{arch, curve, ramp, smooth};
use glam::Vec3;

#[derive(Debug, Clone, Copy)]
pub struct Footfall {
    /// How far the body travels in a cycle.
    pub distance: f32,
    /// The share of the cycle that the foot is down.
    pub duty: f32,
    /// How far ahead of its standing place the foot is, halfway through that.
    pub centre: f32,
    pub lift: f32,
    /// The share of the swing at which it is highest.
    pub peak: f32,
    /// Degrees of pitch as it lands, as it leaves, and early in the swing.
    pub landing: f32,
    pub leaving: f32,
    pub trailing: f32,
}

impl Footfall {
    /// The foot lands at phase 0. While it is down it moves back at exactly the body's speed, and it leaves and
    /// meets the floor at rest, so it never skids.
    pub fn at(&self, phase: f32) -> Step {
        let (phase, duty) = (phase.rem_euclid(1.0), self.duty);
        let swing = ((phase - duty) / (1.0 - duty)).max(0.0);
        let ahead = self.centre + self.distance * (duty / 2.0 - phase + smooth(swing));
        let in_swing = |share: f32| duty + share * (1.0 - duty);
        let pitch = curve(
            phase,
            &[
                (in_swing(0.92) - 1.0, self.landing),
                (0.2 * duty, 0.0),
                (0.52 * duty, 0.0),
                (0.8 * duty, 0.36 * self.leaving),
                (duty, self.leaving),
                (in_swing(0.7 * self.peak), self.trailing),
                (in_swing(0.66), 0.3 * self.trailing),
                (in_swing(0.92), self.landing),
                (1.0 + 0.2 * duty, 0.0),
            ],
        );
        let height = arch(swing, self.peak);
        Step { shift: Vec3::new(0.0, self.lift * height, ahead), pitch, curl: height * height, ..Step::default() }
    }

    /// A hurt leg is down for less of the cycle, and drags.
    pub fn lame(self, limp: f32) -> Self {
        let stiff = 1.0 - 0.6 * limp.min(1.3);
        let (landing, leaving, trailing) = (self.landing * stiff, self.leaving * stiff, self.trailing * stiff);
        Self {
            duty: self.duty * (1.0 - 0.16 * limp),
            lift: self.lift * (0.4 + 0.6 * stiff),
            landing,
            leaving,
            trailing,
            ..self
        }
    }
}

/// One step outside a gait: by `offset`, between two times.
pub fn stride(time: f32, (start, end): (f32, f32), offset: Vec3) -> Vec3 {
    let height = (0.3 * offset.length()).min(0.09);
    offset * ramp(time, start, end) + Vec3::Y * height * arch((time - start) / (end - start), 0.45)
}
