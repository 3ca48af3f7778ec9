//! The base under a figure, where its shape alone leaves that in doubt: under a robe or an animal, or strewn with rocks.

use super::{ColouredSurface, Sight, Views};
use crate::character::{Body, BodyPart};
use crate::geometry::{DisjointSets, Fate, Ground, Plane, Surface};
use glam::{Quat, Vec3};
use rayon::prelude::*;

/// Of the height: no base, with what lies on it, reaches higher.
const ZONE: f32 = 0.45;
/// A piece, or what lies under a cut, is a base when it is seen as one this surely.
const SURE: f32 = 0.75;

/// A triangle of the surface.
struct Patch {
    centre: Vec3,
    area: f32,
    /// The probability.
    base: f32,
}

/// `world` is a merged surface, with +Y up. The shape finds the cut, and the recogniser settles its doubts.
pub fn find_base(world: &Surface) -> Ground {
    let mut ground = Ground::find(world);
    if !ground.is_found() && ground.crowded.is_none() {
        return ground;
    }
    let sight = Sight::of(&ColouredSurface::plain(world), Quat::IDENTITY, Views::First);
    // On a vase or a slime, the labels of a character's parts mean nothing.
    if matches!(sight.ranking()[0].body(), None | Some(Body::Blob | Body::Generic)) {
        return ground;
    }
    let bounds = world.bounds();
    let patch = |triangle: usize| {
        let centre = world.corners(triangle).into_iter().sum::<Vec3>() / 3.0;
        let is_low = centre.y < bounds.min.y + ZONE * bounds.size().y;
        let base = if is_low { sight.parts.at(centre).of(&[BodyPart::Base]) } else { 0.0 };
        Patch { centre, area: world.area_normal(triangle).length(), base }
    };
    let patches: Vec<Patch> = (0..world.triangles.len()).into_par_iter().map(patch).collect();
    let is_base = |plane: &Plane| mean(patches.iter().filter(|it| plane.up.dot(it.centre) < plane.offset)) > SURE;
    if let Some(plane) = ground.crowded.filter(|plane| !ground.is_found() && is_base(plane)) {
        ground = Ground::under(world, plane);
    }
    if ground.is_found() {
        remove_litter(world, &patches, &mut ground);
    }
    ground
}

/// Rocks and tufts that the cut leaves standing apart from the figure.
fn remove_litter(world: &Surface, patches: &[Patch], ground: &mut Ground) {
    let is_above =
        |point: &u32| ground.cut.is_none_or(|plane| plane.up.dot(world.positions[*point as usize]) > plane.offset);
    let (mut sets, mut members) = (DisjointSets::new(world.positions.len()), Vec::new());
    for (index, triangle) in world.triangles.iter().enumerate().filter(|it| ground.fates[it.0] != Fate::Remove) {
        let first = triangle.iter().copied().filter(is_above).reduce(|first, point| (first, sets.join(first, point)).0);
        members.extend(first.map(|point| (point, index)));
    }
    members.iter_mut().for_each(|member| member.0 = sets.find(member.0));
    members.sort_unstable();
    let pieces: Vec<&[(u32, usize)]> = members.chunk_by(|a, b| a.0 == b.0).collect();
    let litter: Vec<_> = pieces.iter().filter(|piece| mean(piece.iter().map(|it| &patches[it.1])) > SURE).collect();
    if litter.len() < pieces.len() {
        litter.iter().flat_map(|piece| piece.iter()).for_each(|it| ground.fates[it.1] = Fate::Remove);
        ground.clutter += litter.len();
    }
}

/// The probability of a base, by area.
fn mean<'a>(patches: impl Iterator<Item = &'a Patch>) -> f32 {
    let (sum, area) =
        patches.fold((0.0, f32::MIN_POSITIVE), |(sum, area), it| (sum + it.area * it.base, area + it.area));
    sum / area
}
