//! How an action is done.

use crate::anatomy::Anatomy;
use crate::controls::{ArmPose, Controls};
use glam::Vec3;
use glbcore::character::Side;

/// The moods run from 0, none, through 1, plain to see, to about 1.5.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Style {
    pub speed: f32,
    pub stride: f32,
    pub limp: f32,
    pub sneak: f32,
    pub tired: f32,
    pub proud: f32,
    pub heavy: f32,
    pub backwards: bool,
    /// The hand that acts, the leg that limps, or the side that is hit.
    #[serde(serialize_with = "side_word")]
    pub side: Option<Side>,
}

fn side_word<S: serde::Serializer>(side: &Option<Side>, serializer: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&side.map(Side::word), serializer)
}

impl Default for Style {
    fn default() -> Self {
        Self {
            speed: 1.0,
            stride: 1.0,
            limp: 0.0,
            sneak: 0.0,
            tired: 0.0,
            proud: 0.0,
            heavy: 0.0,
            backwards: false,
            side: None,
        }
    }
}

impl Style {
    /// How much faster than usual an action plays.
    pub fn tempo(&self) -> f32 {
        self.speed
            / (1.0 + 0.15 * self.limp + 0.4 * self.sneak + 0.25 * self.tired + 0.05 * self.proud + 0.25 * self.heavy)
    }

    /// How much longer than usual a step is. Slow steps are shorter too.
    pub fn step_length(&self) -> f32 {
        let mood = 1.0 - 0.18 * self.limp - 0.18 * self.tired + 0.08 * self.proud;
        (self.stride * self.speed.powf(0.3) * mood).clamp(0.35, 1.4)
    }

    /// What differs from the plain style.
    pub fn words(&self) -> Vec<String> {
        let amount = |name: &str, value: f32| format!("{name} {}", (value * 100.0).round() / 100.0);
        let factors = [("speed", self.speed), ("stride", self.stride)].into_iter().filter(|factor| factor.1 != 1.0);
        let moods = [
            ("limp", self.limp),
            ("sneak", self.sneak),
            ("tired", self.tired),
            ("proud", self.proud),
            ("heavy", self.heavy),
        ];
        let moods = moods.into_iter().filter(|mood| mood.1 > 0.0);
        let mut words: Vec<String> = factors.map(|(name, value)| amount(name, value)).collect();
        words.extend(moods.map(|(name, value)| if value == 1.0 { name.to_owned() } else { amount(name, value) }));
        words.extend(
            self.backwards.then_some("backwards").into_iter().chain(self.side.map(Side::word)).map(str::to_owned),
        );
        words
    }

    pub fn lame_side(&self) -> Side {
        self.side.unwrap_or(Side::Right)
    }

    /// Adds the bearing that goes with the moods.
    pub fn bear(&self, anatomy: &Anatomy, controls: &mut Controls) {
        let &Self { limp, sneak, tired, proud, heavy, .. } = self;
        controls.tail_lift += 30.0 * proud - 25.0 * (tired + sneak + limp).min(1.5);
        if !anatomy.legs.is_empty() {
            controls.shift.y -= 0.17 * sneak + 0.015 * tired + 0.04 * heavy + 0.01 * limp;
        }
        if !anatomy.is_humanoid() {
            controls.head.x += 22.0 * tired + 14.0 * sneak + 10.0 * limp + 6.0 * heavy - 16.0 * proud;
            return;
        }
        let stoop = 14.0 * sneak + 17.0 * tired + 11.0 * limp + 6.0 * heavy - 8.0 * proud;
        controls.shift.z -= 0.06 * sneak;
        controls.pelvis.x += 14.0 * sneak + 3.0 * tired;
        controls.chest.x += stoop;
        controls.head += Vec3::X * (12.0 * tired - 22.0 * sneak - 3.0 * limp - 5.0 * heavy - 3.0 * proud);
        for (arm, side) in controls.arms.iter_mut().zip(Side::BOTH) {
            let idle = 1.0 - arm.effort;
            // Arms hang plumb from a stooped chest.
            arm.swing += idle * (0.8 * stoop - 4.0 * proud);
            arm.bend += idle * (65.0 * sneak + 10.0 * proud + 12.0 * heavy);
            arm.out += idle * (8.0 * sneak + 5.0 * proud + 9.0 * heavy);
            arm.wrist -= idle * 25.0 * sneak;
            arm.shrug += 5.0 * sneak - 5.0 * tired;
            if side == self.lame_side() {
                let nursing =
                    ArmPose { swing: 14.0, twist: -48.0, bend: 72.0, shrug: 4.0, grip: 0.3, ..ArmPose::default() };
                *arm = arm.towards(nursing, idle * limp.min(1.0));
            }
        }
    }
}
