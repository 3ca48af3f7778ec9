//! One edit, spelled the same way in flags and in a file.

use glam::{Vec3, Vec4};
use glbcore::character::Side;
use glbcore::cli::finite;
use glbcore::{Error, Result};
use serde::{Deserialize, Serialize};
use std::ops::Not;

const WHAT: &str = "What to do";
const WHERE: &str = "Where (several narrow each other)";

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Left,
    Right,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Edit {
    /// Raise this bone's weight [--weight: 0.25]
    #[arg(long, value_name = "BONE", help_heading = WHAT)]
    pub add: Option<String>,
    /// Lower this bone's weight [--weight: 1]
    #[arg(long, value_name = "BONE", help_heading = WHAT)]
    pub subtract: Option<String>,
    /// Set this bone's weight [--weight: 1]
    #[arg(long, value_name = "BONE", help_heading = WHAT)]
    pub set: Option<String>,
    /// Make the surface follow this bone alone
    #[arg(long, value_name = "BONE", help_heading = WHAT)]
    pub rigid: Option<String>,
    /// Hand a share of this bone's weight to the bone --to [--weight: 1]
    #[arg(long, value_name = "BONE", help_heading = WHAT)]
    pub r#move: Option<String>,
    /// The bone that --move hands weight to
    #[arg(long, value_name = "BONE", help_heading = WHAT)]
    pub to: Option<String>,
    /// Smooth the weights along the surface
    #[arg(long, help_heading = WHAT)]
    #[serde(skip_serializing_if = "Not::not")]
    pub blur: bool,
    /// Copy the weights of this side of the figure to the other
    #[arg(long, value_name = "SIDE", help_heading = WHAT)]
    pub mirror: Option<Source>,
    /// Give vertices at one position the same weights
    #[arg(long, help_heading = WHAT)]
    #[serde(skip_serializing_if = "Not::not")]
    pub shut_seams: bool,
    /// How much, from 0 to 1
    #[arg(long, value_name = "W", value_parser = finite, allow_negative_numbers = true, help_heading = WHAT)]
    pub weight: Option<f32>,
    /// How far --blur spreads a weight [default: 0.015 of the body's longest side]
    #[arg(long, value_name = "LENGTH", value_parser = finite, allow_negative_numbers = true, help_heading = WHAT)]
    pub reach: Option<f32>,
    /// All the surface in a ball
    #[arg(long, value_name = "X,Y,Z,R", value_parser = ball, allow_hyphen_values = true, help_heading = WHERE)]
    pub sphere: Option<Vec4>,
    /// The one patch of surface in a ball that is nearest its centre
    #[arg(long, value_name = "X,Y,Z,R", value_parser = ball, allow_hyphen_values = true, help_heading = WHERE)]
    pub region: Option<Vec4>,
    /// The outer share of the ball's radius over which the edit fades [default: 0.5]
    #[arg(long, value_name = "SHARE", value_parser = finite, allow_negative_numbers = true, help_heading = WHERE)]
    pub falloff: Option<f32>,
    /// The connected piece nearest a point
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, help_heading = WHERE)]
    pub island: Option<Vec3>,
    /// The surface of a material, by name or by number from 0
    #[arg(long, value_name = "NAME", help_heading = WHERE)]
    pub material: Option<String>,
    /// The surface on which one of these bones has the most weight
    #[arg(long, value_name = "BONES", value_delimiter = ',', help_heading = WHERE)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub area: Vec<String>,
    /// Repeat the edit on the other side of the figure, with the other side's bones
    #[arg(long, help_heading = WHERE)]
    #[serde(skip_serializing_if = "Not::not")]
    pub both_sides: bool,
}

fn numbers<const N: usize>(text: &str) -> std::result::Result<[f32; N], String> {
    let numbers = text.split(',').map(|number| finite(number.trim())).collect::<std::result::Result<Vec<_>, _>>();
    numbers.ok().and_then(|all| all.try_into().ok()).ok_or(format!("expected {N} numbers with commas between them"))
}

fn ball(text: &str) -> std::result::Result<Vec4, String> {
    numbers(text).map(Vec4::from)
}

fn point(text: &str) -> std::result::Result<Vec3, String> {
    numbers(text).map(Vec3::from)
}

/// What an edit does, with its bones as indices.
#[derive(Debug, Clone, Copy)]
pub enum Action {
    /// A negative amount subtracts.
    Add(u32, f32),
    Set(u32, f32),
    Move {
        from: u32,
        to: u32,
        share: f32,
    },
    Blur,
    Mirror(Side),
    ShutSeams,
}

impl Edit {
    /// Checks the edit, and looks its bones up with `bone`.
    pub fn action(&self, bone: impl Fn(&str) -> Result<u32>) -> Result<Action> {
        let named = |name: &Option<String>| name.as_deref().map(&bone).transpose();
        let weight = |usual: f32| self.weight.unwrap_or(usual);
        if self.r#move.is_some() != self.to.is_some() {
            return Err(Error::new("move and to go together", "Name the bone that gives, and the one that takes"));
        }
        let actions = [
            named(&self.add)?.map(|bone| Action::Add(bone, weight(0.25))),
            named(&self.subtract)?.map(|bone| Action::Add(bone, -weight(1.0))),
            named(&self.set)?.map(|bone| Action::Set(bone, weight(1.0))),
            named(&self.rigid)?.map(|bone| Action::Set(bone, 1.0)),
            named(&self.r#move)?.zip(named(&self.to)?).map(|(from, to)| Action::Move { from, to, share: weight(1.0) }),
            self.blur.then_some(Action::Blur),
            self.mirror.map(|it| Action::Mirror(if it == Source::Left { Side::Left } else { Side::Right })),
            self.shut_seams.then_some(Action::ShutSeams),
        ];
        match Vec::from_iter(actions.into_iter().flatten())[..] {
            [action] => self.check().map(|()| action),
            [] => Err(Error::new(
                "the edit does nothing",
                "Give one of add, subtract, set, rigid, move, blur, mirror or shut-seams, or a file with --edits",
            )),
            _ => Err(Error::new("the edit does several things", "Give each its own edit in a file, or its own run")),
        }
    }

    fn check(&self) -> Result<()> {
        let balls = || self.sphere.into_iter().chain(self.region);
        let is_placed =
            balls().count() > 0 || self.island.is_some() || self.material.is_some() || !self.area.is_empty();
        let gives = self.add.is_some() || self.set.is_some() || self.rigid.is_some();
        let takes_weight = [&self.add, &self.subtract, &self.set, &self.r#move].iter().any(|it| it.is_some());
        let is_share = |value: Option<f32>| value.is_none_or(|value| (0.0..=1.0).contains(&value));
        let is_length = |value: f32| value > 0.0 && value.is_finite();
        let rules = [
            (is_share(self.weight), "the weight is out of range", "Give a number from 0 to 1"),
            (is_share(self.falloff), "the falloff is out of range", "Give a number from 0 to 1"),
            (balls().all(|ball| is_length(ball.w)), "the radius is not above zero", "Give x, y, z and a radius"),
            (
                balls().all(Vec4::is_finite) && self.island.is_none_or(Vec3::is_finite),
                "a point is too far away",
                "Check its numbers",
            ),
            (self.reach.is_none_or(is_length), "the reach is not above zero", "Give a length"),
            (self.reach.is_none() || self.blur, "only blur has a reach", "Leave it out"),
            (self.weight.is_none() || takes_weight, "only add, subtract, set and move take a weight", "Leave it out"),
            (self.falloff.is_none() || balls().count() > 0, "only a sphere or a region has a falloff", "Leave it out"),
            (!self.both_sides || self.mirror.is_none(), "a mirror cannot go both ways", "Leave out both-sides"),
            (
                is_placed || !gives,
                "the edit would cover the whole model",
                "Give a sphere, region, island, material or area",
            ),
        ];
        rules.into_iter().find(|rule| !rule.0).map_or(Ok(()), |(_, cause, remedy)| Err(Error::new(cause, remedy)))
    }

    /// The same edit with its points moved, and its lengths scaled.
    pub fn moved(&self, point: impl Fn(Vec3) -> Vec3, scale: f32) -> Self {
        let ball = |ball: Vec4| point(ball.truncate()).extend(ball.w * scale);
        Self {
            sphere: self.sphere.map(ball),
            region: self.region.map(ball),
            island: self.island.map(&point),
            reach: self.reach.map(|reach| reach * scale),
            ..self.clone()
        }
    }
}
