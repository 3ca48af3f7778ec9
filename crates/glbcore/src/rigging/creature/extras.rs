//! The tail and the wings of a humanoid. A cape, a sword and a backpack are neither.

use super::backbone::link_count;
use super::builder::Builder;
use super::frame::Frame;
use super::limbed::wing;
use super::parts::{Part, thick_parts};
use super::shape::{Shape, best, extent, likeness, mean};
use crate::character::{Chain, Role, Side, Skeleton};
use crate::geometry::Curve;
use crate::rigging::{Fit, Hints};
use glam::Vec3;

/// Of the height: the shortest tail, and how far above and below the hips one can start.
const SHORTEST_TAIL: f32 = 0.12;
const TAIL_ROOT: std::ops::Range<f32> = -0.13..0.05;
/// Coat-tails and scabbards are more times wider than thick.
const FLATTEST_TAIL: f32 = 2.2;
/// Of the height: wings reach at least this far to each side.
const NARROWEST_WINGS: f32 = 0.22;

struct Figure<'a> {
    shape: &'a Shape,
    frame: Frame,
    /// From the hips to the head.
    trunk: Curve,
    arms: [Curve; 2],
    legs: [Curve; 2],
}

pub fn add_extras(shape: &Shape, fit: Fit, hints: &Hints) -> Fit {
    let trunk = line(&fit.skeleton, &Role::TRUNK[..5]);
    let [arms, legs] = [Role::arm, Role::leg].map(|roles| Side::BOTH.map(|side| line(&fit.skeleton, &roles(side))));
    let figure = Figure { shape, frame: Frame::new(trunk.start(), fit.yaw), trunk, arms, legs };
    let mut builder = Builder::onto(fit, shape, hints);
    if let Some(tail) = figure.tail() {
        let link = (2.0 * shape.typical_radius(&tail)).max(0.08 * shape.height);
        let hips = builder.fit.skeleton.find(Role::Hips).unwrap_or(0);
        builder.chain(Chain::Tail, hips, &tail.divided(link_count(&tail, link, 2, 10)), -figure.frame.left());
    }
    for (side, part) in Side::BOTH.into_iter().zip(figure.wings().iter().flatten()) {
        let joints = wing(shape, part, Vec3::Y, &figure.trunk);
        builder.limb(Chain::Wing(side, 0), &joints, -figure.frame.forward * side.sign(), 1.0);
    }
    builder.fit
}

fn line(skeleton: &Skeleton, roles: &[Role]) -> Curve {
    let bones: Vec<_> =
        roles.iter().filter_map(|&role| skeleton.find(role)).map(|bone| &skeleton.bones[bone]).collect();
    Curve::new(bones.iter().map(|bone| bone.head).chain([bones.last().map_or(Vec3::ZERO, |bone| bone.tail)]))
}

impl Figure<'_> {
    /// A round limb that leaves the middle of the pelvis backwards, and has air between itself and the body.
    fn tail(&self) -> Option<Curve> {
        let Self { shape, frame, trunk, .. } = self;
        let (hips, height) = (trunk.start(), shape.height);
        let pelvis = shape.radius(hips).max(0.04 * height);
        let hip_width = self.legs[0].start().distance(self.legs[1].start());
        let behind = shape.tips.iter().filter(|tip| frame.ahead(shape.point(tip.cell)) < -1.5 * pelvis);
        let tails = behind.filter_map(|tip| {
            let way = shape.paths.to_root(&shape.solid, tip.cell);
            let in_body = |point: Vec3| {
                [trunk, &self.legs[0], &self.legs[1]].into_iter().any(|line| {
                    let nearest = line.at(line.nearest(point));
                    nearest.distance(point) < 1.2 * shape.radius(nearest) + shape.cell
                })
            };
            let (length, root) = way.stations().find(|it| in_body(it.1))?;
            let tail = way.between(length, 0.0);
            let rooted = TAIL_ROOT.contains(&((root.y - hips.y) / height))
                && frame.across(root).abs() < 0.4 * hip_width
                && frame.ahead(root) < -0.4 * pelvis;
            let radius = shape.typical_radius(&tail);
            let clear = |share: f32| {
                let (point, axis) = (tail.at(share * length), hips.with_y(tail.at(share * length).y));
                let around = [Vec3::Y, frame.left()].map(|way| shape.chord(point, way));
                (shape.solid.reach(point, (axis - point).normalize_or_zero()) < point.distance(axis) - pelvis)
                    || around.iter().all(|&chord| chord < 4.0 * radius)
            };
            // A thread of a tail is long; a short thread is a strap or the edge of a cloak.
            let shortest = SHORTEST_TAIL * height * if radius < 1.2 * shape.cell { 1.8 } else { 1.0 };
            let slender = length > shortest.max(3.0 * radius);
            let leads_away = frame.ahead(tail.at(0.4 * length)) < frame.ahead(root) - 0.1 * length;
            (rooted && slender && leads_away && clear(0.75) && shape.flatness(&tail) < FLATTEST_TAIL).then_some(tail)
        });
        best(tails, Curve::length)
    }

    /// Two broad sheets that start on the upper back and stay high. A cape falls away, and hangs behind the legs too.
    fn wings(&self) -> Option<[Part; 2]> {
        let Self { shape, frame, trunk, .. } = self;
        let chest = trunk.at(0.6 * trunk.length());
        let back = frame.ahead(chest) - 0.5 * shape.radius(chest);
        let is_behind = |point: Vec3| frame.ahead(point) < back;
        let (right, left) =
            extent(shape.solid.balls().filter(|ball| is_behind(ball.0)).map(|ball| frame.across(ball.0)));
        if left.min(-right) < NARROWEST_WINGS * shape.height {
            return None;
        }
        let limbs = self.arms.iter().chain(&self.legs).flat_map(|limb| shape.tube(limb, 2.0));
        let head = Curve::new([trunk.end(), trunk.end() + Vec3::Y * shape.solid.reach(trunk.end(), Vec3::Y)]);
        let covered = shape
            .solid
            .covered_by(limbs.chain(thick_parts(shape)).chain(shape.tube(trunk, 1.3)).chain(shape.tube(&head, 1.3)));
        let [left, right] = Side::BOTH.map(|side| {
            let aside = |point: Vec3| side.sign() * frame.across(point);
            let wanted = |point: Vec3| is_behind(point) && aside(point) > shape.radius(chest);
            let pieces = shape.solid.pieces(|cell| !covered[cell] && wanted(shape.point(cell)));
            let upper_back = trunk.between(0.55 * trunk.length(), 0.8 * trunk.length());
            let part = Part::new(shape, pieces.first()?, &upper_back)?;
            let reach = extent(part.points().map(aside)).1;
            let outer_top = extent(part.points().filter(|&point| aside(point) > 0.6 * reach).map(|point| point.y)).1;
            let on_back = upper_back.distance(part.root) < 2.0 * shape.radius(chest) + 0.08 * shape.height
                && part.root.y < trunk.end().y;
            let is_broad = part.flatness() > 2.5
                && part.length() > NARROWEST_WINGS * shape.height
                && part.breadth > 0.2 * part.length();
            (reach > (NARROWEST_WINGS * shape.height).max(1.8 * shape.girth)
                && outer_top > chest.y
                && on_back
                && is_broad)
                .then_some(part)
        });
        let (left, right) = (left?, right?);
        // The two sides of a backpack have the pack between them.
        let between = mean([&left, &right].map(|wing| wing.root.lerp(wing.tip, 0.6)))?;
        (likeness(left.length(), right.length(), 0.0) > 0.7 && !shape.solid.contains(between)).then_some([left, right])
    }
}
