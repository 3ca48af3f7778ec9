//! Pieces that should stay where they are, or not be there at all: loose parts that float off, and a base.

use super::following::part_of;
use super::{Code, Reading, Subject, test_poses};
use crate::character::{BodyPart, Role};
use crate::geometry::{Cloud, Fate};
use crate::recognition::find_base;
use glam::{Affine3A, Vec3};
use rayon::prelude::*;

const SAMPLES: usize = 12_000;
const NEIGHBOURS: usize = 6;
/// In each pose, only the largest few pieces are looked at closely.
const MOST_SUSPECTS: usize = 6;
/// As percentages of the size: two pieces touch within the first, and have come apart beyond the second.
const TOUCH: f32 = 1.0;
const APART: f32 = 3.0;

pub fn check(subject: &Subject) -> Vec<Reading> {
    adrift(subject).into_iter().chain(base(subject)).collect()
}

/// Islands that touch the rest of the body at rest, and nothing in some pose.
fn adrift(subject: &Subject) -> Option<Reading> {
    let (binding, islands) = (subject.binding, subject.merged.islands());
    if islands.count < 2 {
        return None;
    }
    let (triangles, points): (Vec<usize>, Vec<Vec3>) = subject.merged.scatter(SAMPLES).into_iter().unzip();
    let island = |sample: usize| islands.of_triangle[triangles[sample]] as usize;
    let mut counts = vec![0; islands.count];
    (0..points.len()).for_each(|sample| counts[island(sample)] += 1);
    let (body, cloud) = (counts.iter().copied().max().filter(|&most| most < points.len())?, Cloud::new(points));
    let touched = |sample: usize| {
        let mut near = cloud.neighbours(cloud.points[sample], NEIGHBOURS);
        near.find(|&(other, gap)| island(other) != island(sample) && subject.percent(gap) < TOUCH)
            .map(|it| [sample, it.0])
    };
    let loose = (0..triangles.len()).into_par_iter().filter(|&sample| counts[island(sample)] < body);
    let contacts: Vec<[usize; 2]> = loose.filter_map(touched).collect();

    let vertex = |sample: usize| binding.surface.triangles[triangles[sample]][0] as usize;
    let moved = |sample: usize, changes: &[Affine3A]| -> Vec3 {
        let pairs = binding.weights[vertex(sample)].iter();
        pairs.map(|&(joint, weight)| changes[joint as usize].transform_point3(cloud.points[sample]) * weight).sum()
    };
    let mut is_adrift = vec![false; islands.count];
    for pose in test_poses(binding).iter().filter(|_| !contacts.is_empty()) {
        let (changes, mut gaps) = (binding.changes(&pose.turns), vec![f32::INFINITY; islands.count]);
        for &[own, other] in &contacts {
            gaps[island(own)] = gaps[island(own)].min(moved(own, &changes).distance(moved(other, &changes)));
        }
        // A leg that slides along the belly leaves its contacts too, and still touches.
        let is_suspect = |&it: &usize| !is_adrift[it] && gaps[it].is_finite() && subject.percent(gaps[it]) > APART;
        let mut suspects: Vec<usize> = (0..islands.count).filter(is_suspect).collect();
        suspects.sort_by_key(|&it| std::cmp::Reverse(counts[it]));
        for &suspect in suspects.iter().take(MOST_SUSPECTS) {
            let posed = |own: bool| {
                (0..triangles.len()).filter(move |&it| (island(it) == suspect) == own).map(|it| moved(it, &changes))
            };
            let others = Cloud::new(posed(false).collect());
            is_adrift[suspect] =
                posed(true).filter_map(|point| others.nearest(point)).all(|it| subject.percent(it.1) > APART);
        }
    }
    let &[own, other] = contacts.iter().filter(|it| is_adrift[island(it[0])]).max_by_key(|it| counts[island(it[0])])?;
    let count: usize = counts.iter().zip(is_adrift).filter(|it| it.1).map(|it| it.0).sum();
    let (share, at, holder) =
        (100.0 * count as f32 / triangles.len() as f32, cloud.points[own], binding.main_joint(vertex(other))?);
    let message = format!(
        "{share:.1}% of the surface is in pieces that touch {} at rest, and float free in a pose",
        part_of(binding, holder).in_words()
    );
    let inner = (0..triangles.len())
        .filter(|&it| island(it) == island(own))
        .map(|it| cloud.points[it])
        .max_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))?;
    let fix = subject.mend(
        "paint",
        &format!("--rigid {} --island {}", subject.bone_word(holder), subject.numbers(&inner.to_array())),
    );
    Some(Reading::new(Code::Adrift, share, message, fix).at(at).fails_if(!subject.is_puppet()))
}

/// What glb-deground would remove, unless it stays with the root.
fn base(subject: &Subject) -> Option<Reading> {
    let (binding, ground) = (subject.binding, find_base(&subject.proxy));
    let is_base = |&(triangle, point): &(usize, Vec3)| match ground.fates[triangle] {
        Fate::Clip => ground.cut.is_some_and(|plane| plane.up.dot(point) < plane.offset),
        fate => fate == Fate::Remove,
    };
    let moves = |&(triangle, _): &(usize, Vec3)| {
        let original = subject.proxy_map.originals[triangle] as usize;
        let joint = binding.main_joint(binding.surface.triangles[original][0] as usize);
        joint.is_some_and(|joint| binding.joints[joint].role != Some(Role::Root))
    };
    let samples: Vec<(usize, Vec3)> =
        ground.is_found().then(|| subject.proxy.scatter(SAMPLES))?.into_iter().filter(is_base).filter(moves).collect();
    let (share, at) = (100.0 * samples.len() as f32 / SAMPLES as f32, samples.get(samples.len() / 2)?.1);
    let message = format!(
        "{} is still there, and {share:.0}% of the surface would walk along with the feet",
        BodyPart::Base.in_words()
    );
    let fix = format!("{} | glb-rig{}", subject.command("deground", ""), subject.rerig_ending());
    Some(Reading::new(Code::BaseLeft, share, message, fix).at(at))
}
