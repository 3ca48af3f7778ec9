//! Reads a prompt as a list of steps. It is a vocabulary and a few rules, and guesses nothing.

use super::vocabulary::{Manner, Meaning, meaning, words};
use crate::library::Library;
use crate::moves::Action;
use crate::style::Style;

/// Beyond these, motion falls apart.
const SPEEDS: (f32, f32) = (0.25, 2.5);
const STRONGEST_MOOD: f32 = 1.5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Source {
    Action(Action),
    /// A clip of the library.
    Library(usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Length {
    Times(f32),
    Steps(f32),
    Seconds(f32),
}

#[derive(Debug, Clone)]
pub struct Step {
    pub source: Source,
    pub style: Style,
    pub length: Option<Length>,
    /// What the upper body does meanwhile.
    pub gesture: Option<(Action, Box<Step>)>,
}

#[derive(Debug, Default)]
pub struct Reading {
    pub steps: Vec<Step>,
    pub ignored: Vec<String>,
}

#[derive(Debug, Clone)]
struct Word {
    text: String,
    meaning: Option<Meaning>,
}

impl Reading {
    pub fn of(prompt: &str, library: Option<&Library>) -> Self {
        let mut reading = Self::default();
        let words = with_meanings(words(prompt));
        for clause in words.split(|word| word.meaning == Some(Meaning::Then)) {
            for (place, part) in clause.split(|word| word.meaning == Some(Meaning::While)).enumerate() {
                let before = reading.steps.len();
                phrases(part, library).into_iter().for_each(|phrase| reading.read_phrase(phrase, library));
                if place > 0 && !reading.overlay(before) {
                    reading.ignored.push("while".to_owned());
                }
            }
        }
        reading
    }

    /// Makes one step of the step at `later` and the one before it, if they are a gait and a gesture.
    fn overlay(&mut self, later: usize) -> bool {
        let action = |place: usize| match self.steps.get(place) {
            Some(Step { source: Source::Action(action), gesture: None, style, .. }) if !style.backwards => {
                Some(*action)
            }
            _ => None,
        };
        let (place, action) = match (later.checked_sub(1).and_then(action), action(later)) {
            (Some(gait), Some(gesture)) if gait.travels() && gesture.is_gesture() => (later, gesture),
            (Some(gesture), Some(gait)) if gait.travels() && gesture.is_gesture() => (later - 1, gesture),
            _ => return false,
        };
        let gesture = self.steps.remove(place);
        self.steps[later - 1].gesture = Some((action, Box::new(gesture)));
        true
    }

    fn read_phrase(&mut self, mut phrase: Vec<Word>, library: Option<&Library>) {
        let Some(source) = source_of(&mut phrase, library) else {
            return self.ignored.extend(phrase.into_iter().filter(|word| word.text != ",").map(|word| word.text));
        };
        let (mut step, mut degree) = (Step { source, style: Style::default(), length: None, gesture: None }, 1.0);
        let limps = phrase
            .iter()
            .any(|word| matches!(word.meaning, Some(Meaning::Manner(Manner::Limp) | Meaning::Gait(_, Manner::Limp))));
        for word in phrase {
            match (word.meaning, step.length) {
                (Some(Meaning::Manner(manner) | Meaning::Gait(_, manner)), _) if takes(source, manner) => {
                    apply(&mut step.style, manner, std::mem::replace(&mut degree, 1.0));
                }
                (Some(Meaning::Degree(factor)), _) => degree = factor,
                (Some(Meaning::Side(side)), _) if matches!(source, Source::Action(it) if limps || it.has_side()) => {
                    step.style.side = Some(side)
                }
                (Some(Meaning::Number(number)), None) if number > 0.0 => step.length = Some(Length::Times(number)),
                (Some(Meaning::Steps), Some(Length::Times(number))) => step.length = Some(Length::Steps(number)),
                (Some(Meaning::Seconds), Some(Length::Times(number))) => step.length = Some(Length::Seconds(number)),
                (Some(Meaning::Action(_) | Meaning::Steps | Meaning::Filler), _) => {}
                _ => self.ignored.push(word.text),
            }
        }
        self.steps.push(step);
    }
}

/// A word after "not" loses its meaning, and so is reported as ignored.
fn with_meanings(words: Vec<String>) -> Vec<Word> {
    let mut negated = false;
    let word = |text: String| {
        let mut meaning = if text == "," { Some(Meaning::Filler) } else { meaning(&text) };
        match meaning {
            Some(Meaning::Not) => (negated, meaning) = (true, None),
            Some(Meaning::Filler | Meaning::Degree(_)) => {}
            Some(Meaning::Then) => negated = false,
            _ => meaning = meaning.filter(|_| !std::mem::take(&mut negated)),
        }
        Word { text, meaning }
    };
    words.into_iter().map(word).collect()
}

/// Cuts a clause into one phrase for each action. What follows a comma or "and" with no action of its own describes
/// the action before it.
fn phrases(clause: &[Word], library: Option<&Library>) -> Vec<Vec<Word>> {
    let acts = |words: &[Word]| source_of(&mut words.to_vec(), library).is_some();
    let mut phrases: Vec<Vec<Word>> = Vec::new();
    for piece in clause.split(|word| word.text == "," || word.text == "and") {
        let describes = piece.first().is_some_and(|word| word.text == "with")
            || matches!(piece, [only] if only.text.ends_with("ing") && matches!(only.meaning, Some(Meaning::Gait(..))));
        for run in split_at_actions(piece, library) {
            match phrases.last_mut() {
                Some(last) if describes || !acts(last) || !acts(run) => last.extend_from_slice(run),
                _ => phrases.push(run.to_vec()),
            }
        }
    }
    phrases
}

/// "jump attack" is two actions, unless the library has a clip of that name. "fall dead" is one.
fn split_at_actions<'w>(piece: &'w [Word], library: Option<&Library>) -> Vec<&'w [Word]> {
    let mut rest = piece.to_vec();
    if matches!(source_of(&mut rest, library), Some(Source::Library(_)))
        && rest.iter().all(|word| action_of(word).is_none())
    {
        return vec![piece];
    }
    let (mut runs, mut start, mut current) = (Vec::new(), 0, None);
    for (place, action) in piece.iter().enumerate().filter_map(|(place, word)| Some((place, action_of(word)?))) {
        if current.replace(action).is_some_and(|before| before != action) {
            runs.push(&piece[start..place]);
            start = place;
        }
    }
    runs.push(&piece[start..]);
    runs
}

fn action_of(word: &Word) -> Option<Action> {
    if let Some(Meaning::Action(action)) = word.meaning { Some(action) } else { None }
}

/// The library's clip when the phrase names it, and otherwise the phrase's action. A clip's words leave the phrase.
fn source_of(phrase: &mut Vec<Word>, library: Option<&Library>) -> Option<Source> {
    let gait = |word: &Word| if let Some(Meaning::Gait(action, _)) = word.meaning { Some(action) } else { None };
    let action = phrase.iter().find_map(action_of).or_else(|| phrase.iter().find_map(gait));
    let texts: Vec<&str> = phrase.iter().map(|word| word.text.as_str()).collect();
    if let Some(found) = library.and_then(|library| library.find(&texts)) {
        let rest = || phrase.iter().enumerate().filter(|(place, _)| !found.words.contains(place)).map(|(_, word)| word);
        let needs_more = |word: &Word| match word.meaning {
            Some(Meaning::Manner(manner) | Meaning::Gait(_, manner)) => !takes(Source::Library(found.clip), manner),
            _ => false,
        };
        let names_something = found.words.iter().any(|&place| phrase[place].meaning.is_none());
        // A recorded clip cannot limp on request, so a generated one does that.
        if action
            .map_or(found.whole || names_something, |_| (found.whole || names_something) && !rest().any(needs_more))
        {
            *phrase = rest().cloned().collect();
            return Some(Source::Library(found.clip));
        }
    }
    action.map(Source::Action)
}

fn takes(source: Source, manner: Manner) -> bool {
    match (source, manner) {
        (_, Manner::Speed(_)) | (Source::Library(_), Manner::Backwards) => true,
        (Source::Library(_), _) => false,
        (Source::Action(action), Manner::Stride(_) | Manner::Backwards) => action.travels(),
        (Source::Action(action), _) => !action.ends_down(),
    }
}

fn apply(style: &mut Style, manner: Manner, degree: f32) {
    let mood = degree.min(STRONGEST_MOOD);
    match manner {
        Manner::Speed(factor) => style.speed = (style.speed * factor.powf(degree)).clamp(SPEEDS.0, SPEEDS.1),
        Manner::Stride(factor) => style.stride = factor.powf(degree),
        Manner::Limp => style.limp = mood,
        Manner::Sneak => style.sneak = mood,
        Manner::Tired => style.tired = mood,
        Manner::Proud => style.proud = mood,
        Manner::Heavy => style.heavy = mood,
        Manner::Backwards => style.backwards = true,
    }
}
