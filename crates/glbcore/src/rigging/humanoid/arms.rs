//! The search for both arms: two segments each, from shoulders that mirror each other.
//! Lengths are tied between the sides and poses are not.

use super::{evidence::Evidence, legs::Legs, trunk::Trunk};
use glam::Vec3;
use rayon::prelude::*;

/// Shoulder to elbow over the height of the shoulders, in people and in chibis alike.
const UPPER_ARM: Usual = Usual { value: 0.225, spread: 0.2 };
/// Elbow to knuckles over the upper arm. What lies beyond is a prop.
const LOWER_ARM: Usual = Usual { value: 1.4, spread: 0.2 };
/// The height of the shoulders over that of the crown, from a chibi to a hero.
const SHOULDER_HEIGHTS: std::ops::Range<f32> = 0.36..0.88;
/// The worth of a figure's whole height of perfect evidence, in units of log-likelihood.
const EVIDENCE_WORTH: f32 = 45.0;
/// The most that an upper arm scores on average. The search skips elbows that could not win with it.
const BEST_EVIDENCE: f32 = 0.55;
const BURIED_ELBOW: f32 = 4.0;
const NECK_WORTH: f32 = 12.0;
/// How far a joint may lie from the user's pin for one unit of cost.
const PIN_SLACK: f32 = 0.02;
const CANDIDATES: usize = 130;

/// A ratio whose logarithm is normally distributed.
struct Usual {
    value: f32,
    spread: f32,
}

impl Usual {
    fn cost(&self, ratio: f32) -> f32 {
        0.5 * ((ratio / self.value).max(1e-3).ln() / self.spread).powi(2)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Arm {
    pub shoulder: Vec3,
    pub elbow: Vec3,
    /// In the hand.
    pub end: Vec3,
}

/// A likely elbow with the ends it could reach: place, log of the length, and worth.
type Forearms = (Vec3, Vec<(Vec3, f32, f32)>);

pub struct Search<'a> {
    pub evidence: &'a Evidence<'a>,
    pub legs: &'a Legs,
    pub trunk: &'a Trunk,
    /// Shoulder, elbow and wrist of the arm at +X, then of the other.
    pub pins: [[Option<Vec3>; 3]; 2],
    pub neck_pin: Option<Vec3>,
    /// From -1 to 1: how surely the figure faces -Z or +Z.
    pub ahead: f32,
}

impl Search<'_> {
    /// The arm at +X and the other, and how well they fit.
    pub fn run(&self) -> ([Arm; 2], f32) {
        let crown = self.trunk.crown;
        let reaches = [0, 1].map(|side| self.forearms(side));
        let heights = (0..=26).map(|n| crown * (SHOULDER_HEIGHTS.start + 0.02 * n as f32));
        let heights: Vec<f32> = heights.collect();
        let best_at = |&height: &f32| {
            let middle = self.trunk.column.at(height, 0.05);
            let pair = |x: f32| {
                // A twisted chest puts one shoulder ahead of the other.
                let [left, right] = [0, 1].map(|side| {
                    let shoulders = (-2..=2).map(|z| middle + Vec3::new(x * sign(side), 0.0, 0.03 * z as f32) * crown);
                    Vec::from_iter(shoulders.filter_map(|shoulder| self.best_arm(side, shoulder, &reaches[side])))
                });
                let pairs = left.iter().flat_map(|a| right.iter().map(move |b| ([a.0, b.0], a.1 + b.1)));
                let pairs =
                    pairs.map(|(arms, worth)| (arms, worth - self.pose_cost(arms[0].shoulder, arms[1].shoulder)));
                self.scored(pairs.max_by(|a, b| a.1.total_cmp(&b.1))?.0)
            };
            (0..8).filter_map(|x| pair(0.055 * 1.24f32.powi(x))).max_by(|a, b| a.1.total_cmp(&b.1))
        };
        let mut starts: Vec<([Arm; 2], f32)> = heights.par_iter().filter_map(best_at).collect();
        starts.extend(self.scored([0, 1].map(|side| self.hanging(side))));
        starts.sort_by(|a, b| b.1.total_cmp(&a.1));
        starts.truncate(4);
        let refined = starts.into_par_iter().map(|start| self.refine(start));
        refined.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(([0, 1].map(|side| self.hanging(side)), f32::MIN))
    }

    /// An arm at the side of the trunk, for shapes that show none.
    fn hanging(&self, side: usize) -> Arm {
        let middle = self.trunk.column.at(0.72 * self.trunk.crown, 0.05);
        let shoulder = middle + Vec3::X * sign(side) * self.evidence.solid.depth(middle).max(0.05);
        let upper = Vec3::NEG_Y * UPPER_ARM.value * shoulder.y;
        Arm { shoulder, elbow: shoulder + upper, end: shoulder + upper * (1.0 + LOWER_ARM.value) }
    }

    fn forearms(&self, side: usize) -> Vec<Forearms> {
        let crown = self.trunk.crown;
        let wanted = |place: Vec3| place.x * sign(side) > -0.05 && place.y > 0.08;
        let mut places = self.evidence.peaks(0.028 * crown, wanted, CANDIDATES);
        places.extend(self.pins[side].iter().flatten());
        let ends_of = |&elbow: &Vec3| {
            let near = places.iter().filter(|end| (0.1..0.38).contains(&(end.distance(elbow) / crown)));
            let ends = near.map(|&end| (end, end.distance(elbow).ln(), self.lower_worth(side, elbow, end)));
            let mut ends: Vec<_> = ends.collect();
            ends.sort_by(|a, b| b.2.total_cmp(&a.2));
            ends.truncate(24);
            (elbow, ends)
        };
        let mut forearms: Vec<Forearms> = places.par_iter().map(ends_of).filter(|it| !it.1.is_empty()).collect();
        forearms.sort_by(|a, b| b.1[0].2.total_cmp(&a.1[0].2));
        forearms
    }

    fn best_arm(&self, side: usize, shoulder: Vec3, forearms: &[Forearms]) -> Option<(Arm, f32)> {
        if !self.evidence.solid.contains(shoulder) {
            return None;
        }
        let mut best = (f32::MIN, None);
        for (elbow, ends) in forearms {
            let upper = shoulder.distance(*elbow);
            let at_best = upper * BEST_EVIDENCE * EVIDENCE_WORTH / self.trunk.crown + ends[0].2;
            if at_best <= best.0 || !(0.6..1.6).contains(&(upper / shoulder.y / UPPER_ARM.value)) {
                continue;
            }
            let (upper_worth, usual) = (self.upper_worth(side, shoulder, *elbow), (upper * LOWER_ARM.value).ln());
            // The ends are sorted, and the costs below only take away.
            for &(end, length, lower_worth) in ends {
                if upper_worth + lower_worth <= best.0 {
                    break;
                }
                let arm = Arm { shoulder, elbow: *elbow, end };
                let worth = upper_worth + lower_worth - 0.5 * ((length - usual) / LOWER_ARM.spread).powi(2);
                if worth > best.0 && worth - fold_cost(&arm) > best.0 {
                    best = (worth - fold_cost(&arm), Some(arm));
                }
            }
        }
        Some((best.1?, best.0))
    }

    fn upper_worth(&self, side: usize, shoulder: Vec3, elbow: Vec3) -> f32 {
        let direction = (elbow - shoulder).normalize_or_zero();
        // Elbows seldom cross the chest or rise over the head.
        let odd = (-direction.x * sign(side)).max(0.0) * 8.0 + (direction.y - 0.2).max(0.0) * 3.0;
        let pinned = pin_cost(self.pins[side][0], shoulder) + pin_cost(self.pins[side][1], elbow);
        self.evidence.along(shoulder, elbow) * EVIDENCE_WORTH / self.trunk.crown
            - UPPER_ARM.cost(shoulder.distance(elbow) / shoulder.y)
            - odd
            - self.in_the_head(shoulder, elbow)
            - pinned
    }

    /// Hair, ears and hats make ridges above the shoulders too. A raised elbow has air between itself and the head.
    fn in_the_head(&self, shoulder: Vec3, elbow: Vec3) -> f32 {
        if elbow.y - shoulder.y < 0.4 * shoulder.distance(elbow) {
            return 0.0;
        }
        let head = self.trunk.column.at(elbow.y, 0.03);
        let is_joined = (1..8).all(|step| self.evidence.solid.contains(head.lerp(elbow, step as f32 / 8.0)));
        if is_joined { BURIED_ELBOW } else { 0.0 }
    }

    fn lower_worth(&self, side: usize, elbow: Vec3, end: Vec3) -> f32 {
        let pinned = pin_cost(self.pins[side][2], elbow.lerp(end, 0.65));
        self.evidence.along(elbow, end) * EVIDENCE_WORTH / self.trunk.crown
            - pinned
            - self.behind(elbow)
            - self.behind(end)
    }

    /// Wings, packs and tails lie far behind the back, and arms seldom do.
    fn behind(&self, place: Vec3) -> f32 {
        let lag = (self.trunk.base.z - place.z) * self.ahead / self.trunk.crown;
        ((lag - 0.09) / 0.04).clamp(0.0, 3.0)
    }

    fn scored(&self, arms: [Arm; 2]) -> Option<([Arm; 2], f32)> {
        Some((arms, self.worth(&arms))).filter(|scored| scored.1.is_finite())
    }

    fn worth(&self, arms: &[Arm; 2]) -> f32 {
        let lengths = arms.map(|arm| (arm.shoulder.distance(arm.elbow), arm.elbow.distance(arm.end)));
        let own = |side: usize| {
            let (arm, (upper, lower)) = (&arms[side], lengths[side]);
            self.upper_worth(side, arm.shoulder, arm.elbow) + self.lower_worth(side, arm.elbow, arm.end)
                - LOWER_ARM.cost(lower / upper)
                - fold_cost(arm)
        };
        let alike = Usual { value: 1.0, spread: 0.15 };
        let unlike = alike.cost(lengths[0].0 / lengths[1].0) + alike.cost(lengths[0].1 / lengths[1].1);
        own(0) + own(1) - unlike + self.shoulders_worth(arms[0].shoulder, arms[1].shoulder)
    }

    fn shoulders_worth(&self, a: Vec3, b: Vec3) -> f32 {
        let (middle, crown, solid) = (a.midpoint(b), self.trunk.crown, self.evidence.solid);
        let squared = |distance: f32, slack: f32| self.squared(distance, slack);
        let height = middle.y / crown;
        let extreme = squared((0.45 - height).max(height - 0.82).max(0.0), 0.03);
        // Legs part at no more than three fifths of the shoulders' height.
        let leggy = squared((self.legs.crotch / 0.6 - middle.y).max(0.0), 0.05).min(4.0);
        // Shoulders are joined through the chest, and stand at its sides.
        let apart = (1..8).filter(|&n| !solid.contains(a.lerp(b, n as f32 / 8.0))).count() as f32 * 0.7;
        let chest = solid.depth(self.trunk.column.at(0.88 * middle.y, 0.03)).max(0.075 * middle.y);
        let broad = Usual { value: 1.55, spread: 0.3 }.cost((a.x - b.x) / 2.0 / chest);
        let neck = match self.neck_pin {
            Some(neck) => -squared(neck.y / 1.06 - middle.y, 0.02),
            None => NECK_WORTH * self.trunk.neck_over(middle.y).1,
        };
        neck - self.pose_cost(a, b) - extreme - leggy - apart - broad
    }

    /// For shoulders that are tilted, twisted or off the spine.
    fn pose_cost(&self, a: Vec3, b: Vec3) -> f32 {
        let astray = a.midpoint(b) - self.trunk.column.at(a.y.midpoint(b.y), 0.05);
        // Most figures have none, and those in action have much.
        let twist = (1.0 + 2.0 * self.squared(a.z - b.z, 0.03)).sqrt() - 1.0;
        self.squared(a.y - b.y, 0.012) + twist + self.squared(astray.x, 0.012) + self.squared(astray.z, 0.04)
    }

    /// The cost of a normally distributed distance, whose slack is a share of the figure.
    fn squared(&self, distance: f32, slack: f32) -> f32 {
        0.5 * (distance / slack / self.trunk.crown).powi(2)
    }

    /// A pattern search: each joint alone, and the shoulders together.
    fn refine(&self, mut best: ([Arm; 2], f32)) -> ([Arm; 2], f32) {
        for step in [0.02, 0.02, 0.012, 0.012, 0.008, 0.008, 0.005, 0.005, 0.003] {
            for shift in Vec3::AXES.into_iter().flat_map(|axis| [axis * step, axis * -step]) {
                for joint in 0..7 {
                    let mut arms = best.0;
                    match (joint / 2, &mut arms[joint % 2]) {
                        (0, arm) => arm.shoulder += shift,
                        (1, arm) => arm.elbow += shift,
                        (2, arm) => arm.end += shift,
                        _ => (0..2).for_each(|side| arms[side].shoulder += shift.with_x(shift.x * sign(side))),
                    }
                    best = self.scored(arms).filter(|moved| moved.1 > best.1).unwrap_or(best);
                }
            }
        }
        best
    }
}

/// The sign of X for the first and the second of a pair.
pub fn sign(side: usize) -> f32 {
    1.0 - 2.0 * side as f32
}

fn pin_cost(pin: Option<Vec3>, place: Vec3) -> f32 {
    pin.map_or(0.0, |pin| pin.distance(place) / PIN_SLACK)
}

/// Keeps a forearm from running back along its upper arm and counting the same evidence twice.
fn fold_cost(arm: &Arm) -> f32 {
    let straight = (arm.elbow - arm.shoulder).normalize_or_zero().dot((arm.end - arm.elbow).normalize_or_zero());
    0.5 * (1.0 - straight) + 25.0 * (-0.3 - straight).max(0.0).powi(2)
}
