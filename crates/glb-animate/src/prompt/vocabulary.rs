//! Every word that a prompt understands. `docs/glb-animate.md` lists the same words, and a test checks that.

use crate::moves::Action;
use glbcore::character::Side as Hand;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Manner {
    /// Factors.
    Speed(f32),
    Stride(f32),
    Limp,
    Sneak,
    Tired,
    Proud,
    Heavy,
    Backwards,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Meaning {
    Action(Action),
    /// An action and a manner in one word. Beside another action it gives only its manner.
    Gait(Action, Manner),
    Manner(Manner),
    /// Scales the next manner.
    Degree(f32),
    Side(Hand),
    Number(f32),
    Steps,
    Seconds,
    /// Cancels the next word that means something.
    Not,
    /// Starts the next action.
    Then,
    /// Joins a gesture to a gait.
    While,
    /// Understood, and changes nothing.
    Filler,
}

use Meaning::*;
type A = Action;
type M = Manner;

pub const WORDS: &[(Meaning, &str)] = &[
    (Action(A::Idle), "idle stand wait rest breathe pause stop"),
    (Action(A::Move), "move go travel crawl scuttle"),
    (Action(A::Walk), "walk"),
    (Action(A::Trot), "trot"),
    (Action(A::Run), "run ran"),
    (Action(A::Gallop), "gallop canter"),
    (Action(A::Fly), "fly flap flies soar"),
    (Action(A::Swim), "swim"),
    (Action(A::Slither), "slither"),
    (Action(A::Hop), "hop bounce"),
    (Action(A::Jump), "jump leap"),
    (Action(A::Wave), "wave greet hello goodbye"),
    (Action(A::Talk), "talk speak chat explain"),
    (Action(A::Attack), "attack strike punch slash swing bite fight"),
    (Action(A::Kick), "kick"),
    (Action(A::Hit), "hit flinch recoil"),
    (Action(A::Death), "death die dying dead collapse fall"),
    (Action(A::Victory), "victory cheer celebrate win"),
    (Action(A::Sit), "sit"),
    (Gait(A::Walk, M::Limp), "limp hobble"),
    (Gait(A::Walk, M::Sneak), "sneak creep tiptoe prowl"),
    (Gait(A::Walk, M::Tired), "trudge shuffle"),
    (Gait(A::Walk, M::Proud), "strut march swagger"),
    (Gait(A::Walk, M::Heavy), "stomp lumber plod"),
    (Gait(A::Walk, M::Speed(0.8)), "stroll"),
    (Gait(A::Run, M::Speed(0.85)), "jog"),
    (Gait(A::Run, M::Speed(1.25)), "sprint dash"),
    (Manner(M::Speed(0.7)), "slow slowly gently"),
    (Manner(M::Speed(1.35)), "fast quick quickly rapidly briskly hurriedly"),
    (Manner(M::Stride(1.25)), "long big large"),
    (Manner(M::Stride(0.7)), "short small tiny"),
    (Manner(M::Limp), "injured wounded hurt lame"),
    (Manner(M::Sneak), "sneaky sneakily stealthy stealthily quietly crouched"),
    (Manner(M::Tired), "tired tiredly exhausted weary wearily sad sadly"),
    (Manner(M::Proud), "proud proudly confident confidently"),
    (Manner(M::Heavy), "heavy heavily giant"),
    (Manner(M::Backwards), "backwards backward"),
    (Degree(1.5), "very really extremely badly"),
    (Degree(0.5), "slightly slight somewhat bit little"),
    (Side(Hand::Left), "left"),
    (Side(Hand::Right), "right"),
    (Number(1.0), "once one"),
    (Number(2.0), "twice two"),
    (Number(3.0), "thrice three"),
    (Number(4.0), "four"),
    (Number(5.0), "five"),
    (Number(6.0), "six"),
    (Number(7.0), "seven"),
    (Number(8.0), "eight"),
    (Number(9.0), "nine"),
    (Number(10.0), "ten"),
    (Steps, "steps step strides stride paces"),
    (Seconds, "seconds second"),
    (Not, "not no never without dont"),
    (While, "while whilst"),
    (Then, "then next finally afterwards before"),
    (Filler, "a an the and with like as for in on of to his her its their times time get take"),
    (Filler, "hand arm leg foot side down up forward forwards first"),
];

pub fn meaning(word: &str) -> Option<Meaning> {
    let find = |matches: &dyn Fn(&str) -> bool| {
        WORDS.iter().find(|entry| entry.1.split(' ').any(matches)).map(|entry| entry.0)
    };
    let number =
        word.trim_end_matches('x').parse().ok().filter(|_| word.starts_with(|first: char| first.is_ascii_digit()));
    let inflected = || find(&|known| is_form_of(word, known)).filter(|meaning| matches!(meaning, Action(_) | Gait(..)));
    number.map(Number).or_else(|| find(&|known| known == word)).or_else(inflected)
}

/// True for `walks`, `running` and `waved` with their plain verbs.
pub fn is_form_of(word: &str, verb: &str) -> bool {
    let doubled = verb.chars().next_back().map_or(String::new(), |last| format!("{verb}{last}"));
    let stems = [verb, verb.strip_suffix('e').unwrap_or(verb), &doubled];
    word.strip_prefix(verb).is_some_and(|ending| matches!(ending, "" | "s" | "es"))
        || stems.iter().any(|stem| word.strip_prefix(stem).is_some_and(|ending| matches!(ending, "ing" | "ed")))
}

/// Each word for an action, with the action.
pub fn verbs() -> impl Iterator<Item = (&'static str, Action)> {
    let actions = WORDS.iter().filter_map(|entry| {
        if let Action(action) | Gait(action, _) = entry.0 { Some((entry.1, action)) } else { None }
    });
    actions.flat_map(|(words, action)| words.split(' ').map(move |word| (word, action)))
}

/// The words of a prompt or of a clip's name, in lower case. A comma or a full stop is a word of its own.
pub fn words(text: &str) -> Vec<String> {
    let characters: Vec<char> = text.chars().filter(|character| !matches!(character, '\'' | '\u{2019}')).collect();
    let mut spaced = String::new();
    for (place, &character) in characters.iter().enumerate() {
        let (before, after) = (characters[..place].last(), characters.get(place + 1));
        let in_number = before.is_some_and(char::is_ascii_digit) && after.is_some_and(char::is_ascii_digit);
        match character {
            '.' if in_number => spaced.push('.'),
            ',' | '.' | ';' => spaced.push_str(" , "),
            _ if !character.is_alphanumeric() => spaced.push(' '),
            _ => {
                spaced.extend((character.is_uppercase() && before.is_some_and(|it| it.is_lowercase())).then_some(' '));
                spaced.extend(character.to_lowercase());
            }
        }
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_has_one_meaning_and_is_documented() {
        let page = include_str!("../../../../docs/glb-animate.md");
        for (expected, word) in WORDS.iter().flat_map(|entry| entry.1.split(' ').map(|word| (entry.0, word))) {
            assert_eq!(meaning(word), Some(expected), "{word}");
            assert!(page.contains(&format!("`{word}`")), "{word} is not documented");
        }
    }
}
