//! A mannequin with the poses, proportions and faults that make rigging hard.

use crate::{Colour, Design, Joints, Sculpt, Shape, Statue};
use glam::{Vec3, vec3};
use glbcore::character::{Role, Side};

const CLAY: Colour = 0xC9A98B;
/// About 15,000 triangles.
const CELL: f32 = 0.02;
/// A grown person's head share, for which the measures below are in metres.
const ADULT_HEAD: f32 = 0.135;
const HAND_RADIUS: f32 = 0.036;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Arms {
    T,
    A,
    /// `gap` is from hand to thigh, in metres. Below zero they are fused; under 0.025 the mesh gets finer and slower.
    Down {
        gap: f32,
    },
}

/// Held in the right hand, and fused to it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Prop {
    /// With the arms down, that forearm points forwards.
    Cup,
    /// Points forwards, and is longer than the arm.
    Sword,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Humanoid {
    pub arms: Arms,
    /// From chin to crown, as a share of the height: up to 0.5.
    pub head_share: f32,
    pub prop: Option<Prop>,
    /// A disc fused to the soles, from y = 0 down to `-PLINTH_HEIGHT`.
    pub plinth: bool,
}

impl Default for Humanoid {
    fn default() -> Self {
        Self { arms: Arms::T, head_share: ADULT_HEAD, prop: None, plinth: false }
    }
}

impl Humanoid {
    pub const HEIGHT: f32 = 1.8;
    pub const PLINTH_HEIGHT: f32 = 0.12;

    pub fn statue(&self) -> Statue {
        self.design().statue()
    }

    pub fn design(&self) -> Design {
        let cell = match self.arms {
            Arms::Down { gap } if gap > 0.0 => (0.8 * gap).clamp(0.006, CELL),
            _ => CELL,
        };
        let tall = (1.0 - self.head_share) / (1.0 - ADULT_HEAD);
        // A body under a large head is shorter, but not as much thinner.
        let mut body = Body { sculpt: Sculpt::default(), joints: Joints::new(), tall, wide: tall.sqrt() };
        body.trunk();
        body.head(self.head_share * Self::HEIGHT);
        Side::BOTH.into_iter().for_each(|side| body.leg(side));
        let spread = match self.arms {
            Arms::T => 90f32.to_radians(),
            Arms::A => 45f32.to_radians(),
            Arms::Down { gap } => body.spread_for(gap),
        };
        let carries = self.prop == Some(Prop::Cup) && matches!(self.arms, Arms::Down { .. });
        body.arm(Side::Left, spread, false);
        let palm = body.arm(Side::Right, spread, carries);
        let Body { mut sculpt, joints, .. } = body;
        if let Some(prop) = self.prop {
            add_prop(&mut sculpt, prop, palm);
        }
        if self.plinth {
            sculpt.add(Shape::drum(Vec3::NEG_Y * Self::PLINTH_HEIGHT, 0.55, Vec3::ZERO, 0.55, 0.01), 0.0, CLAY);
        }
        Design { sculpt, joints, cell }
    }
}

fn add_prop(sculpt: &mut Sculpt, prop: Prop, palm: Vec3) {
    let at = |x: f32, y: f32, z: f32| palm + vec3(x, y, z);
    match prop {
        Prop::Cup => {
            sculpt.add(Shape::drum(at(0.0, -0.06, 0.08), 0.05, at(0.0, 0.09, 0.08), 0.06, 0.01), 0.01, CLAY);
            sculpt.carve(Shape::ball(at(0.0, 0.1, 0.08), 0.036), 0.01, CLAY);
        }
        Prop::Sword => {
            sculpt.add(Shape::limb(at(0.0, 0.0, -0.09), 0.022, at(0.0, 0.0, 0.12), 0.022), 0.01, CLAY);
            sculpt.add(Shape::block(at(0.0, 0.0, 0.13), vec3(0.02, 0.1, 0.02), 0.01), 0.01, CLAY);
            sculpt.add(Shape::block(at(0.0, 0.0, 0.52), vec3(0.016, 0.04, 0.39), 0.01), 0.01, CLAY);
        }
    }
}

/// An adult's measures, scaled.
struct Body {
    sculpt: Sculpt,
    joints: Joints,
    tall: f32,
    wide: f32,
}

impl Body {
    fn at(&self, x: f32, y: f32, z: f32) -> Vec3 {
        vec3(x * self.wide, y * self.tall, z * self.wide)
    }

    fn limb(&self, from: Vec3, from_radius: f32, to: Vec3, to_radius: f32) -> Shape {
        Shape::limb(from, from_radius * self.wide, to, to_radius * self.wide)
    }

    fn trunk(&mut self) {
        for (role, height) in Role::TRUNK.into_iter().zip([0.97, 1.08, 1.2, 1.33, 1.5, 1.6]) {
            self.joints.insert(role, self.at(0.0, height, 0.0));
        }
        let masses = [
            (self.at(0.0, 0.96, -0.012), self.at(0.145, 0.12, 0.11)),
            (self.at(0.0, 1.12, 0.0), self.at(0.125, 0.16, 0.092)),
            (self.at(0.0, 1.33, 0.008), self.at(0.14, 0.17, 0.11)),
        ];
        masses.into_iter().for_each(|(center, radii)| self.sculpt.add(Shape::ellipsoid(center, radii), 0.05, CLAY));
        self.sculpt.add(self.limb(self.at(-0.18, 1.44, 0.0), 0.055, self.at(0.18, 1.44, 0.0), 0.055), 0.04, CLAY);
        self.sculpt.add(self.limb(self.at(0.0, 1.48, 0.0), 0.052, self.at(0.0, 1.63, 0.0), 0.05), 0.02, CLAY);
    }

    fn head(&mut self, height: f32) {
        let center = vec3(0.0, Humanoid::HEIGHT - height / 2.0, 0.06 * height);
        self.sculpt.add(Shape::ellipsoid(center, vec3(0.38, 0.5, 0.43) * height), 0.015, CLAY);
        self.sculpt.add(Shape::ball(center + vec3(0.0, -0.08, 0.42) * height, 0.08 * height), 0.02, CLAY);
    }

    fn leg(&mut self, side: Side) {
        let x = side.sign();
        let joints = [(0.095, 0.92, 0.0), (0.115, 0.5, 0.015), (0.125, 0.085, -0.01), (0.13, 0.03, 0.11)]
            .map(|(out, y, z)| self.at(out * x, y, z));
        self.joints.extend(Role::leg(side).into_iter().zip(joints));
        let [hip, knee, ankle, toes] = joints;
        self.sculpt.add(self.limb(hip, 0.078, knee, 0.056), 0.015, CLAY);
        self.sculpt.add(self.limb(knee, 0.056, ankle, 0.04), 0.01, CLAY);
        let foot = self.limb(ankle + self.at(0.0, -0.05, -0.015), 0.05, toes + self.at(0.0, -0.012, 0.04), 0.042);
        self.sculpt.add(foot.above(0.0), 0.02, CLAY);
    }

    /// Shoulder, elbow, wrist and fingertips, `spread` radians from hanging straight down.
    fn arm_points(&self, side: Side, spread: f32, carries: bool) -> [Vec3; 4] {
        let along = vec3(spread.sin() * side.sign(), -spread.cos(), 0.0);
        let forearm = if carries { (along + Vec3::Z * 3.0).normalize() } else { along };
        let shoulder = self.at(0.2 * side.sign(), 1.44, 0.0);
        let elbow = shoulder + along * 0.29 * self.tall;
        [shoulder, elbow, elbow + forearm * 0.25 * self.tall, elbow + forearm * 0.38 * self.tall]
    }

    /// The spread at which the hand is `gap` from the body built so far.
    fn spread_for(&self, gap: f32) -> f32 {
        let clearance = |spread: f32| {
            let [_, _, wrist, tip] = self.arm_points(Side::Left, spread, false);
            let along = [0.3, 0.65, 1.0].map(|share| self.sculpt.distance(wrist.lerp(tip, share)));
            Vec3::from(along).min_element() - HAND_RADIUS * self.wide
        };
        (-100..600).map(|step| step as f32 / 1000.0).find(|&spread| clearance(spread) >= gap).unwrap_or(0.6)
    }

    /// Returns the middle of the hand.
    fn arm(&mut self, side: Side, spread: f32, carries: bool) -> Vec3 {
        let [shoulder, elbow, wrist, tip] = self.arm_points(side, spread, carries);
        let collar = self.at(0.05 * side.sign(), 1.45, 0.0);
        self.joints.extend(Role::arm(side).into_iter().zip([collar, shoulder, elbow, wrist]));
        self.sculpt.add(self.limb(shoulder, 0.052, elbow, 0.04), 0.0, CLAY);
        self.sculpt.add(self.limb(elbow, 0.04, wrist, 0.027), 0.0, CLAY);
        self.sculpt.add(self.limb(wrist.lerp(tip, 0.3), HAND_RADIUS, tip, HAND_RADIUS), 0.0, CLAY);
        wrist.lerp(tip, 0.7)
    }
}
