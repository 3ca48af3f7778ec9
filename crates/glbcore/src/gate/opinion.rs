//! The recogniser's opinion of the model, from other views than glb-rig had: is the rig of the right kind, and the
//! right way round?

use super::{Code, Reading, Subject};
use crate::character::{Body, Guess, Role};
use crate::recognition::{Bearing, ColouredSurface, Kind, Sight, Views};
use glam::Vec3;

/// Degrees from the rig's own up, beyond which the figure lies on its back or its side.
const LYING: f32 = 50.0;
/// A rig faces the wrong way only when another way has this confidence.
const PLAIN: f32 = 0.6;

pub struct Opinion {
    /// With the figure turned as its rig says that it stands and faces.
    pub sight: Sight,
    /// Whether the joints and parts that it sees can be compared with the rig's.
    pub is_comparable: bool,
    pub readings: Vec<Reading>,
}

impl Opinion {
    /// None for a model without a skeleton or a volume.
    pub fn of(subject: &Subject) -> Option<Self> {
        let body = subject.binding.rig.as_ref().filter(|_| !subject.proxy.is_flat())?.body;
        let colours = ColouredSurface::colours_of_figure(subject.document, subject.figure);
        let model = ColouredSurface { surface: subject.proxy.clone(), colours: subject.proxy_map.pick(colours) };
        let (up, forward) = subject.axes();
        let sight = Sight::of(&model, Bearing::along(up, forward).turn(), Views::Second);
        let seen_up = Bearing::find(&model, None, Some(0.0)).up();
        let tilt = seen_up.angle_between(up).to_degrees();
        let (mut readings, has_front) = (Vec::new(), !matches!(body, Body::Generic | Body::Blob));
        if tilt > LYING {
            let message = format!("the figure lies down: its own up is {tilt:.0}° from that of its rig");
            readings.push(Reading::new(Code::WrongFacing, tilt, message, subject.mend("rig", "")));
        } else {
            readings.push(wrong_body(subject, &sight, body));
            readings.extend(has_front.then(|| wrong_facing(subject, &sight, forward)));
        }
        // Whoever placed most joints by hand has seen what the figure is.
        let is_open =
            2 * subject.binding.joints.iter().filter(|joint| joint.pinned).count() <= subject.binding.joints.len();
        readings = readings.into_iter().map(|reading| reading.fails_if(is_open)).collect();
        let is_comparable = !readings.iter().any(Reading::is_finding);
        if !readings.iter().any(Reading::is_error) {
            readings.extend(unconfirmed(subject, &sight, body, forward));
        }
        Some(Self { sight, is_comparable, readings })
    }
}

/// Kinds whose rigs can stand in for each other, as a wyvern's can for a bird's.
fn is_like(a: Body, b: Body) -> bool {
    use Body::*;
    let families = [&[Quadruped, Dragon][..], &[Avian, Dragon], &[Hexapod, Octopod], &[Serpentine, Aquatic]];
    a == b || a == Generic || families.iter().any(|family| family.contains(&a) && family.contains(&b))
}

fn wrong_body(subject: &Subject, sight: &Sight, body: Body) -> Reading {
    let is_other = |kind: &Kind| kind.body().is_none_or(|seen| !is_like(body, seen));
    let others = sight.ranking().into_iter().filter(is_other);
    let (doubt, seen) = (
        others.clone().map(|kind| sight.probability(kind)).sum::<f32>(),
        others.clone().next().unwrap_or(Kind::Object),
    );
    let fix = match seen.body() {
        Some(seen) => subject.mend("rig", &format!("--body {seen}")),
        None => subject.command("inspect", "--gate static"),
    };
    let message = format!("it is rigged as a {body}, and looks like {seen}");
    Reading::new(Code::WrongBody, 100.0 * doubt, message, fix)
        .fails_if(sight.probability(seen) > 0.5 && body != Body::Generic)
}

fn wrong_facing(subject: &Subject, sight: &Sight, forward: Vec3) -> Reading {
    let seen = sight.forward.with_y(0.0);
    let is_clear = Sight::confidence(seen.length()) > PLAIN;
    let angle = if is_clear { seen.angle_between(forward).to_degrees() } else { 0.0 };
    let fix = subject.rerig(&format!("--yaw {:.0}", Bearing::along(Vec3::Y, seen).yaw + 0.0));
    let way = if angle > 135.0 { "backwards" } else { "sideways" };
    Reading::new(
        Code::WrongFacing,
        angle,
        format!("it would walk {way}: the figure faces {angle:.0}° from its rig"),
        fix,
    )
}

/// What glb-rig guessed, where this look cannot tell either. Saying it with a flag settles it.
fn unconfirmed(subject: &Subject, sight: &Sight, body: Body, forward: Vec3) -> Vec<Reading> {
    let guesses = subject.binding.rig.iter().flat_map(|rig| &rig.notes).flat_map(|note| &note.guessed);
    let fix = subject.rerig(&format!("--body {body} --yaw {:.0}", Bearing::along(Vec3::Y, forward).yaw + 0.0));
    let reading = |guess: &Guess| {
        let (confidence, message) = match guess {
            Guess::Body => {
                let other = sight.ranking().into_iter().find(|kind| kind.body() != Some(body))?;
                (sight.probability(Kind::Character(body)), format!("it was guessed to be a {body}, and may be {other}"))
            }
            Guess::Facing if body == Body::Generic => return None,
            Guess::Facing => (
                Sight::confidence(sight.forward.dot(forward)),
                "its facing was guessed, and it shows no clear front".into(),
            ),
        };
        let message = format!("{message}. Look at it in glb-preview, and confirm or correct the command below");
        let at = subject.joint(Role::Head).map_or(subject.binding.bounds.center(), |head| head.head);
        Some(Reading::new(Code::Unconfirmed, 100.0 * (1.0 - confidence), message, fix.clone()).at(at))
    };
    guesses.filter_map(reading).collect()
}
