//! A close look at a figure whose bearing is known: its kind, its joints and its parts.

use super::cross_checks::cross_checked;
use super::landmarks::{Landmark, landmarks};
use super::network::{look, pooled};
use super::view::{View, figure_space};
use super::{ColouredSurface, JOINTS, Kind, PartMap, Shares};
use crate::character::Role;
use crate::geometry::Bounds;
use glam::{Quat, Vec3};
use std::collections::BTreeMap;

/// They lie about a fiftieth of a person's height apart, which is as fine as the network sees.
const PROBES: usize = 2048;
/// A forward direction of this length is as likely right as wrong, given how often the views err together.
const DOUBTFUL_FACING: f32 = 4.0;

/// A second opinion is worth more from other views.
#[derive(Debug, Clone, Copy)]
pub enum Views {
    First,
    Second,
}

impl Views {
    /// Degrees round the figure and above it. A view also shows its far side, so no two are opposite.
    fn angles(self) -> [(f32, f32); 8] {
        match self {
            Self::First => [
                (0.0, 0.0),
                (45.0, 0.0),
                (-45.0, 0.0),
                (90.0, 0.0),
                (160.0, 5.0),
                (-160.0, 5.0),
                (-70.0, 30.0),
                (25.0, 35.0),
            ],
            Self::Second => [
                (180.0, 0.0),
                (135.0, 0.0),
                (-135.0, 0.0),
                (-90.0, 0.0),
                (20.0, 5.0),
                (-20.0, 5.0),
                (70.0, 30.0),
                (-25.0, 35.0),
            ],
        }
    }
}

/// In the surface's space.
#[derive(Debug, Clone)]
pub struct Sight {
    kinds: [f32; Kind::ALL.len()],
    /// The way that it faces in these views, and the longer the surer.
    pub forward: Vec3,
    /// Those of `JOINTS`. They mean nothing unless it is a humanoid.
    pub joints: BTreeMap<Role, Landmark>,
    pub parts: PartMap,
}

impl Sight {
    /// Of a surface with some area, that `turn` makes face +Z with +Y up.
    pub fn of(model: &ColouredSurface, turn: Quat, views: Views) -> Self {
        let points: Vec<Vec3> = model.surface.scatter(PROBES).into_iter().map(|it| it.1).collect();
        let to_figure = figure_space(model, turn);
        let render = |&(round, above): &(f32, f32)| {
            View::render(
                model,
                Quat::from_rotation_x(above.to_radians()) * Quat::from_rotation_y(round.to_radians()) * turn,
            )
        };
        let answers = look(&views.angles(), render, Some((&points, to_figure)));
        let bounds = Bounds::of(points.iter().map(|&point| to_figure.transform_point3(point)));
        let (probes, shares) = (0..points.len(), |at: usize| Shares(pooled(answers.iter().map(|it| it.parts[at]))));
        let (joints, parts) = rayon::join(
            || JOINTS.into_iter().zip(landmarks(&answers, bounds, to_figure.inverse())).collect(),
            || PartMap::new(points, probes.map(shares).collect()),
        );
        let kinds = cross_checked(pooled(answers.iter().map(|it| it.kinds)), &model.surface, &joints, &parts);
        let forward = answers.iter().map(|it| it.forward).sum::<Vec3>() / answers.len() as f32;
        Self { kinds, forward, joints, parts }
    }

    /// From 0 to 1, in a facing along which `forward` has this length.
    pub fn confidence(lead: f32) -> f32 {
        1.0 - 0.5_f32.powf(lead.max(0.0) / DOUBTFUL_FACING)
    }

    pub fn probability(&self, kind: Kind) -> f32 {
        self.kinds[kind.index()]
    }

    /// Every kind, the likeliest first.
    pub fn ranking(&self) -> [Kind; Kind::ALL.len()] {
        let mut kinds = Kind::ALL;
        kinds.sort_by(|&a, &b| self.probability(b).total_cmp(&self.probability(a)));
        kinds
    }
}
