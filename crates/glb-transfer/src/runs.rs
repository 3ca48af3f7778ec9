//! Pairs the donor's trunk and limbs with the fitted ones, which need not have as many bones.

use crate::donor::Donor;
use glbcore::character::{Chain, Finger, Role, Side, Skeleton};
use std::collections::BTreeSet;

/// Bones one after another, from a joint that both skeletons have to the next such joint or to the end of the limb.
pub struct Run {
    /// Bones of the fitted skeleton.
    pub ours: Vec<usize>,
    /// Nodes of the donor.
    pub theirs: Vec<usize>,
    /// The donor's node at which the next run starts.
    pub next: Option<usize>,
}

pub fn runs(donor: &Donor, fitted: &Skeleton) -> Vec<Run> {
    let mut runs = Vec::new();
    for line in lines(fitted) {
        let ours: Vec<usize> = line.iter().filter_map(|&role| fitted.find(role)).collect();
        let theirs = with_bones_between(donor, line.iter().filter_map(|&role| donor.rig.node(role)));
        let shared = |&role: &Role| {
            let (bone, node) = (fitted.find(role)?, donor.rig.node(role)?);
            ours.iter().position(|&it| it == bone).zip(theirs.iter().position(|&it| it == node))
        };
        let mut starts: Vec<(usize, usize)> =
            line.iter().filter(|role| is_landmark(**role)).filter_map(shared).collect();
        starts.dedup_by(|next, kept| next.0 <= kept.0 || next.1 <= kept.1);
        for (index, &(our_start, their_start)) in starts.iter().enumerate() {
            let (our_end, their_end) = starts.get(index + 1).copied().unwrap_or((ours.len(), theirs.len()));
            let next = theirs.get(their_end).copied();
            runs.push(Run {
                ours: ours[our_start..our_end].to_vec(),
                theirs: theirs[their_start..their_end].to_vec(),
                next,
            });
        }
    }
    runs
}

/// Rigs agree on where these joints are. They share out a spine or a tail as they like.
fn is_landmark(role: Role) -> bool {
    !matches!(role, Role::Spine | Role::Chest | Role::UpperChest | Role::Link(Chain::Spine, _) | Role::Link(_, 1..))
}

/// The roles of the trunk and of each limb, from the body outwards.
fn lines(fitted: &Skeleton) -> Vec<Vec<Role>> {
    let links = |chain: Chain| Vec::from_iter((0..=u8::MAX).map(|link| Role::Link(chain, link)));
    let trunk = [&Role::TRUNK[..4], &links(Chain::Spine), &[Role::Neck], &links(Chain::Neck), &[Role::Head]].concat();
    let mut lines = vec![trunk, vec![Role::Jaw]];
    for side in Side::BOTH {
        lines.extend([Role::arm(side).to_vec(), Role::leg(side).to_vec(), vec![Role::Eye(side)]]);
        lines.extend(Finger::ALL.map(|finger| (0..3).map(|joint| Role::Finger(side, finger, joint)).collect()));
    }
    let chains = fitted.bones.iter().filter_map(|bone| match bone.role? {
        Role::Link(Chain::Spine | Chain::Neck, _) => None,
        Role::Link(chain, _) => Some(chain),
        _ => None,
    });
    lines.extend(BTreeSet::from_iter(chains).into_iter().map(links));
    lines
}

/// Adds twist bones and spare vertebrae, which have no roles.
fn with_bones_between(donor: &Donor, nodes: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut all: Vec<usize> = Vec::new();
    for node in nodes {
        let start = all.len();
        match all.last().copied() {
            Some(last) if donor.joined.is_within(node, last) => {
                all.extend(donor.joined.lineage(node).take_while(|&above| above != last));
            }
            _ => all.push(node),
        }
        all[start..].reverse();
    }
    all
}

/// For each of `few` rising numbers, the index of a near one among `many`, rising too and starting with the first.
pub fn pair_in_order(few: &[f32], many: &[f32]) -> Vec<usize> {
    let mut picks = vec![0];
    for (index, value) in few.iter().enumerate().skip(1) {
        let free = picks[index - 1] + 1..=many.len() - (few.len() - index);
        picks.extend(free.min_by(|&a, &b| (many[a] - value).abs().total_cmp(&(many[b] - value).abs())));
    }
    picks
}
