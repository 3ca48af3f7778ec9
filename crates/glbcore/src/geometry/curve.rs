//! A line through points, measured by length.

use super::closest_on_segment;
use glam::Vec3;

/// Has at least one point.
#[derive(Debug, Clone)]
pub struct Curve {
    points: Vec<Vec3>,
    /// From the start to each point.
    lengths: Vec<f32>,
}

impl Curve {
    pub fn new(points: impl IntoIterator<Item = Vec3>) -> Self {
        let points: Vec<Vec3> = points.into_iter().collect();
        let mut lengths = vec![0.0];
        for pair in points.windows(2) {
            lengths.push(lengths[lengths.len() - 1] + pair[0].distance(pair[1]));
        }
        Self { points, lengths }
    }

    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// Each point, after how far along it lies.
    pub fn stations(&self) -> impl DoubleEndedIterator<Item = (f32, Vec3)> + Clone {
        self.lengths.iter().copied().zip(self.points.iter().copied())
    }

    pub fn length(&self) -> f32 {
        self.lengths[self.lengths.len() - 1]
    }

    pub fn start(&self) -> Vec3 {
        self.points[0]
    }

    pub fn end(&self) -> Vec3 {
        self.points[self.points.len() - 1]
    }

    /// The point this far along, or the nearer end.
    pub fn at(&self, along: f32) -> Vec3 {
        match self.lengths.partition_point(|&length| length <= along) {
            0 => self.start(),
            next if next == self.points.len() => self.end(),
            next => {
                let share = (along - self.lengths[next - 1]) / (self.lengths[next] - self.lengths[next - 1]);
                self.points[next - 1].lerp(self.points[next], share)
            }
        }
    }

    /// The unit direction from `span` before a place to `span` after it.
    pub fn direction(&self, along: f32, span: f32) -> Vec3 {
        (self.at(along + span) - self.at(along - span)).normalize_or(Vec3::Y)
    }

    /// How far along the curve comes nearest to a point.
    pub fn nearest(&self, point: Vec3) -> f32 {
        let places = self.points.windows(2).zip(self.lengths.windows(2)).map(|(ends, lengths)| {
            let (closest, share) = closest_on_segment(point, ends[0], ends[1]);
            (closest.distance_squared(point), lengths[0] + (lengths[1] - lengths[0]) * share)
        });
        places.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |place| place.1)
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        self.at(self.nearest(point)).distance(point)
    }

    /// The stretch between two places, which runs backwards if `to` comes before `from`.
    pub fn between(&self, from: f32, to: f32) -> Self {
        let inner = self.stations().filter(|&(along, _)| along > from.min(to) && along < from.max(to));
        let mut inner: Vec<Vec3> = inner.map(|(_, point)| point).collect();
        if to < from {
            inner.reverse();
        }
        Self::new([self.at(from)].into_iter().chain(inner).chain([self.at(to)]))
    }

    pub fn reversed(&self) -> Self {
        Self::new(self.points.iter().rev().copied())
    }

    /// The ends of `count` stretches of equal length.
    pub fn divided(&self, count: usize) -> Vec<Vec3> {
        (0..=count).map(|n| self.at(self.length() * n as f32 / count as f32)).collect()
    }

    /// Averages each point with its neighbours, `rounds` times. The ends stay.
    pub fn smoothed(&self, rounds: usize) -> Self {
        let mut points = self.points.clone();
        for _ in 0..rounds {
            let before = points.clone();
            for (point, around) in points.iter_mut().skip(1).zip(before.windows(3)) {
                *point = (around[0] + 2.0 * around[1] + around[2]) / 4.0;
            }
        }
        Self::new(points)
    }

    /// The two ends, and between them a joint for each of `shares` of the length. Joints move to the curve's bends,
    /// and stay at their shares where it is straight.
    pub fn jointed(&self, shares: &[f32]) -> Vec<Vec3> {
        const STEPS: usize = 40;
        /// Keeps every link at least a tenth of the length.
        const FEWEST_STEPS: usize = 4;
        /// A joint moves a tenth of the length to bring the links about a hundredth of it nearer to the curve.
        const PULL: f32 = 0.01;
        let points = self.divided(STEPS);
        let straying = |from: usize, to: usize| {
            let gap = |point: &Vec3| closest_on_segment(*point, points[from], points[to]).0.distance_squared(*point);
            points[from..to].iter().map(gap).sum::<f32>() / STEPS as f32
        };
        let mut best: Vec<(f32, Vec<usize>)> = vec![(0.0, vec![0])];
        for (joint, share) in shares.iter().chain([&1.0]).enumerate() {
            let extend = |step: usize| {
                let pull = PULL * ((step as f32 / STEPS as f32 - share) * self.length()).powi(2);
                let fitting = best.iter().filter(|(_, steps)| steps[joint] + FEWEST_STEPS <= step);
                let costs = fitting.map(|(cost, steps)| (cost + straying(steps[joint], step) + pull, steps));
                costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(cost, steps)| (cost, [&steps[..], &[step]].concat()))
            };
            best = (0..=STEPS).filter_map(extend).collect();
        }
        best.pop().map_or_else(|| self.divided(shares.len() + 1), |it| it.1.iter().map(|&step| points[step]).collect())
    }
}
