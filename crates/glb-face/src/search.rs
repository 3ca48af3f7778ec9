//! Finds the landmarks: a look at the whole head from several sides, then closer looks squared up to the face.

use crate::close_up::{CloseUp, Window};
use crate::head::Head;
use crate::landmark::{Landmark, Points};
use crate::network;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use glbcore::statistics::median;
use rayon::prelude::*;

/// The first looks: degrees round the head and above it, a share of its window, and a handicap on the logit. The look
/// from below sees under a hat, and the narrow one a small face among horns or hair.
const FIRST_LOOKS: [(f32, f32, f32, f32); 5] = [
    (0.0, 0.0, 1.0, 0.0),
    (0.0, 0.0, 0.65, 0.0),
    (30.0, 0.0, 0.9, 1.5),
    (-30.0, 0.0, 0.9, 1.5),
    (0.0, -22.0, 0.9, 1.5),
];
/// The last looks, as shares of the window.
const LAST_LOOKS: [f32; 3] = [0.92, 1.0, 1.1];
/// Half the side of a close window, in distances between the eyes, or from the eyes to the mouth if that is longer.
const CLOSE_REACH: f32 = 1.35;
/// The most by which a face is taken to be turned from the view that found it, in radians.
const MOST_TURN: f32 = 0.6;
/// Where the network is further than this from a pinned centre, in distances between the eyes, it has not seen the
/// feature, and its outline is no use either.
const AGREEMENT: f32 = 0.2;

#[derive(Debug, Clone)]
pub struct Sighting {
    /// Looks straight at the face, with the eyes level.
    pub window: Window,
    /// Every landmark.
    pub points: Points,
    /// The network's logit of there being a face.
    pub presence: f32,
}

/// None when there is nothing to look at.
pub fn search(head: &Head, pins: &Points) -> Option<Sighting> {
    let mut candidates = Vec::new();
    if let Some(window) = close_window(pins, head.facing) {
        candidates.extend(look(head, window, pins).map(|it| (it, 0.0)));
    } else if let Some(whole) = head.window() {
        candidates.par_extend(FIRST_LOOKS.par_iter().filter_map(|&(round, above, share, handicap)| {
            let first = look(head, whole.orbited(round, above).scaled(share), pins)?;
            Some((look(head, first.window, pins)?, handicap))
        }));
    }
    let (best, _) = candidates.into_iter().max_by(|a, b| (a.0.presence - a.1).total_cmp(&(b.0.presence - b.1)))?;
    let window = best.window.orbited(turn_of_face(head, &best).to_degrees(), 0.0);
    let looks: Vec<_> = LAST_LOOKS.par_iter().filter_map(|&share| look(head, window.scaled(share), pins)).collect();
    consensus(&looks, window.turn)
}

/// Medians, so that one look that goes astray does no harm.
fn consensus(looks: &[Sighting], turn: Quat) -> Option<Sighting> {
    let presence = median(looks.iter().map(|it| it.presence))?;
    let middle = |landmark, axis: usize| median(looks.iter().map(|it| it.points[&landmark][axis])).unwrap_or_default();
    let points = Landmark::ALL.map(|it| (it, Vec3::from([0, 1, 2].map(|axis| middle(it, axis))))).into();
    Some(Sighting { window: close_window(&points, turn)?, points, presence })
}

fn look(head: &Head, window: Window, pins: &Points) -> Option<Sighting> {
    let close_up = CloseUp::render(head, window, 2 * network::SIDE as u32);
    let (answer, to_world) = (network::look(&close_up), window.to_world());
    let seen = |landmark: Landmark| answer.places[landmark as usize];
    let pinned = |landmark| pins.get(&landmark).map(|&pin| to_world.inverse().transform_point3(pin));
    let placed = |landmark| pinned(landmark).map_or(seen(landmark), Vec3::xy);
    let between = placed(Landmark::LeftEye).distance(placed(Landmark::RightEye));
    let point = |landmark: Landmark| {
        let centre = landmark.centre();
        let is_seen = seen(centre).distance(placed(centre)) <= AGREEMENT * between;
        let offset = if is_seen { seen(landmark) - seen(centre) } else { landmark.usual_offset() * between };
        let place = placed(centre) + offset;
        let depth = || [place, placed(centre)].into_iter().find_map(|it| Some(close_up.at(it)?.depth));
        let point = pins.get(&landmark).copied().or_else(|| Some(to_world.transform_point3(place.extend(depth()?))));
        Some((landmark, point?))
    };
    let points = Landmark::ALL.into_iter().map(point).collect::<Option<Points>>()?;
    Some(Sighting { window: close_window(&points, window.turn)?, points, presence: answer.presence })
}

/// The window along the view `turn` that the face fills, with the eyes level. None without the eyes and the mouth.
pub fn close_window(points: &Points, turn: Quat) -> Option<Window> {
    let [left, right, mouth] = Landmark::CENTRES.map(|it| points.get(&it).map(|&point| turn.inverse() * point));
    let (across, eyes, mouth) = ((left? - right?).xy(), left?.midpoint(right?), mouth?);
    let reach = CLOSE_REACH * across.length().max(eyes.xy().distance(mouth.xy()));
    let window =
        Window { centre: turn * eyes.lerp(mouth, 0.35), turn: turn * Quat::from_rotation_z(across.to_angle()), reach };
    (across.length().is_normal() && reach.is_normal()).then_some(window)
}

/// How far the face is turned to the figure's left of the view, by comparing the depths of its two halves.
fn turn_of_face(head: &Head, sighting: &Sighting) -> f32 {
    const STEPS: u32 = 8;
    let close_up = CloseUp::render(head, sighting.window, network::SIDE as u32);
    let camera = sighting.window.to_world().inverse();
    let [left, right, mouth] = Landmark::CENTRES.map(|it| camera.transform_point3(sighting.points[&it]).xy());
    let slope = |index: u32| {
        let middle = left.midpoint(right).lerp(mouth, (index / STEPS) as f32 / STEPS as f32);
        let aside = (left.x - right.x) * (0.3 + 0.35 * (index % STEPS) as f32 / STEPS as f32);
        let depth = |sign: f32| Some(close_up.at(middle + Vec2::X * sign * aside)?.depth);
        Some((depth(-1.0)? - depth(1.0)?) / (2.0 * aside))
    };
    median((0..STEPS * STEPS).filter_map(slope)).unwrap_or(0.0).atan().clamp(-MOST_TURN, MOST_TURN)
}
