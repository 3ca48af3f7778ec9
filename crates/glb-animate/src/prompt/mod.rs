//! `--prompt`: a clip from plain words.

mod reading;
pub mod vocabulary;

use crate::anatomy::Anatomy;
use crate::library::Library;
use crate::moves::Action;
use crate::sequence::join;
use crate::style::Style;
use crate::take::{LONGEST_CLIP, Take};
use glbcore::text::nearest;
use glbcore::{Error, Result};
use reading::{Length, Reading, Source, Step};
use serde::Serialize;

/// Seconds that a loop plays inside a sequence, when the prompt does not say.
const USUAL_LOOP: f32 = 2.0;

/// How a prompt was read.
#[derive(Debug, Serialize)]
pub struct Account {
    pub text: String,
    pub steps: Vec<StepAccount>,
    pub ignored: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct StepAccount {
    /// An action, or the name of a library's clip.
    pub action: String,
    pub library: bool,
    pub count: usize,
    /// It plays during the step before it.
    pub meanwhile: bool,
    #[serde(flatten)]
    pub style: Style,
}

pub struct Prompted {
    pub take: Take,
    pub actions: Vec<Action>,
    pub account: Account,
}

pub fn perform(anatomy: &Anatomy, text: &str, library: Option<&Library>, fps: f32) -> Result<Prompted> {
    let Reading { steps, ignored } = Reading::of(text, library);
    if steps.is_empty() {
        return Err(no_action(anatomy, text, &ignored, library));
    }
    let (mut parts, mut actions, mut accounts, mut seconds) = (Vec::new(), Vec::new(), Vec::new(), 0.0);
    for (place, step) in steps.iter().enumerate() {
        let (name, action, take) = match (step.source, library) {
            (Source::Library(clip), Some(library)) => {
                (library.name(clip), None, library.take(anatomy, clip, step.style.speed, fps))
            }
            (Source::Action(action), _) => {
                let action = action.for_body(anatomy)?;
                (action.name(), Some(action), Take::perform(anatomy, &action.motion(anatomy, step.style), fps))
            }
            (Source::Library(_), None) => continue,
        };
        let take = if step.style.backwards { take.reversed() } else { take };
        let mut count = count(step, take.seconds(), take.loops && steps.len() > 1);
        let gesture = step
            .gesture
            .as_ref()
            .map(|(action, own)| Ok::<_, Error>((action.for_body(anatomy)?, own, action.motion(anatomy, own.style))))
            .transpose()?;
        if let Some((_, own, motion)) = gesture.as_ref().filter(|_| step.length.is_none()) {
            count = ((motion.seconds * self::count(own, motion.seconds, false) as f32 / take.seconds()).round()
                as usize)
                .max(1);
        }
        seconds += take.seconds() * count as f32;
        if seconds > LONGEST_CLIP {
            return Err(Error::new(
                format!("the prompt's clip would last over {LONGEST_CLIP} seconds"),
                "Ask for fewer repeats",
            ));
        }
        accounts.push(StepAccount {
            action: name.to_owned(),
            library: action.is_none(),
            count,
            meanwhile: false,
            style: step.style,
        });
        actions.extend(action);
        if let Some((gait, (action, own, motion))) = action.zip(gesture) {
            // The gesture is stretched a little, so that both end together.
            let times = ((take.seconds() * count as f32 / motion.seconds).round() as usize).max(1);
            let both = gait.motion(anatomy, step.style).with_gesture(count, motion, times);
            parts.push((Take::perform(anatomy, &both, fps), 1));
            accounts.push(StepAccount {
                action: action.name().to_owned(),
                library: false,
                count: times,
                meanwhile: true,
                style: own.style,
            });
            actions.push(action);
            continue;
        }
        for repeat in 1..=if take.loops { 1 } else { count } {
            parts.push((take.clone(), if take.loops { count } else { 1 }));
            let more_follows = repeat < count || place + 1 < steps.len();
            if more_follows && anatomy.is_humanoid() && action.is_some_and(Action::ends_down) {
                parts.push((Take::perform(anatomy, &Action::Sit.motion(anatomy, Style::default()), fps).reversed(), 1));
            }
        }
    }
    Ok(Prompted {
        take: join(anatomy, &parts),
        actions,
        account: Account { text: text.to_owned(), steps: accounts, ignored },
    })
}

/// How many times a step plays an action that lasts `lap` seconds.
fn count(step: &Step, lap: f32, loops_in_sequence: bool) -> usize {
    let laps = match step.length {
        Some(Length::Times(times)) => times,
        Some(Length::Steps(steps)) => steps / 2.0,
        Some(Length::Seconds(seconds)) => seconds / lap,
        None if loops_in_sequence => USUAL_LOOP / lap,
        None => 1.0,
    };
    (laps.round() as usize).max(1)
}

fn no_action(anatomy: &Anatomy, text: &str, unknown: &[String], library: Option<&Library>) -> Error {
    let verbs = vocabulary::verbs().filter(|verb| verb.1.for_body(anatomy).is_ok()).map(|verb| verb.0);
    let known: Vec<&str> = verbs.chain(library.into_iter().flat_map(Library::names)).collect();
    let pairs = unknown.iter().filter_map(|word| Some((word, *nearest(word, &known)?)));
    let likeness = |(word, near): &(&String, &str)| strsim::normalized_damerau_levenshtein(word, &near.to_lowercase());
    let best = pairs.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let offer = best.map(|(word, near)| format!("The nearest to \"{word}\" is \"{near}\". "));
    Error::new(
        format!("the prompt \"{text}\" names no known action"),
        offer.unwrap_or_default() + &Action::offer(anatomy),
    )
}

impl Account {
    /// The actions' names, joined.
    pub fn clip_name(&self) -> String {
        self.steps.iter().map(|step| step.action.as_str()).collect::<Vec<_>>().join("_")
    }
}

/// `read the prompt as walk (speed 0.7, limp) x2, then wave; ignored warrior`
impl std::fmt::Display for Account {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let step = |step: &StepAccount| {
            let notes: Vec<String> =
                step.library.then(|| "library".to_owned()).into_iter().chain(step.style.words()).collect();
            let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
            format!(
                "{}{notes}{}",
                step.action,
                if step.count > 1 { format!(" x{}", step.count) } else { String::new() }
            )
        };
        let linked = |(place, it): (usize, &StepAccount)| {
            let link = if it.meanwhile { " with " } else { ", then " };
            if place == 0 { step(it) } else { link.to_owned() + &step(it) }
        };
        let steps: String = self.steps.iter().enumerate().map(linked).collect();
        let ignored = if self.ignored.is_empty() { "nothing".to_owned() } else { self.ignored.join(", ") };
        write!(formatter, "read the prompt as {steps}; ignored {ignored}")
    }
}
