//! Where each value of a JSON text stands, which serde does not keep.

use super::on_line;
use crate::{Error, Result};
use rustc_hash::FxHashMap;

/// Splits off a string, a comment, a word or number, or else one character.
fn first_token(text: &str) -> &str {
    let in_word = |character: char| character.is_ascii_alphanumeric() || "+-.".contains(character);
    let end = if let Some(inside) = text.strip_prefix('"') {
        let mut escaped = false;
        let closes = |byte: u8| {
            let closes = byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        };
        inside.bytes().position(closes).map(|place| place + 2)
    } else if text.starts_with("//") || text.starts_with("```") {
        text.find('\n')
    } else if let Some(inside) = text.strip_prefix("/*") {
        inside.find("*/").map(|place| place + 4)
    } else if text.starts_with(in_word) {
        text.find(|character| !in_word(character))
    } else {
        text.chars().next().map(char::len_utf8)
    };
    &text[..end.unwrap_or(text.len())]
}

fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let token = first_token(text);
        text = &text[token.len()..];
        (!token.is_empty()).then_some(token)
    })
}

/// Blanks comments, Markdown fences, trailing commas and unusual spaces, and leaves every line where it was.
/// `1.0` loses its fraction, so that it can serve as a whole number.
pub(super) fn strict_json(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut strict, mut last_comma) = (String::with_capacity(text.len()), None);
    for token in tokens(&text) {
        if ["//", "/*", "```"].iter().any(|start| token.starts_with(start)) || token.trim().is_empty() {
            strict.extend(token.chars().map(|character| if character == '\n' { '\n' } else { ' ' }));
            continue;
        }
        if let (Some(comma), "]" | "}") = (last_comma, token) {
            strict.replace_range(comma..=comma, " ");
        }
        last_comma = (token == ",").then_some(strict.len());
        match token.strip_suffix(".0").filter(|whole| whole.parse::<u32>().is_ok()) {
            Some(whole) => strict.extend([whole, "  "]),
            None => strict.push_str(token),
        }
    }
    strict
}

#[derive(Debug, Clone, Default)]
pub(super) struct Outline {
    /// The line of each value, in the order of the text.
    lines: Vec<usize>,
    /// The value under each container's key or index.
    children: FxHashMap<(usize, String), usize>,
    /// Every key and string, with its line.
    strings: Vec<(String, usize)>,
}

struct Container {
    value: usize,
    /// None for an object.
    next_index: Option<usize>,
}

impl Outline {
    /// Takes valid JSON. Refuses what serde would accept in silence: a repeated key, and a number that turns infinite.
    pub fn of(text: &str) -> Result<Self> {
        let (mut outline, mut open) = (Self::default(), Vec::<Container>::new());
        let (mut line, mut key) = (1, None);
        for token in tokens(text) {
            match token {
                "\n" => line += 1,
                " " | "," | ":" => {}
                "]" | "}" => _ = open.pop(),
                _ => {
                    let string: Option<String> =
                        token.starts_with('"').then(|| serde_json::from_str(token).ok()).flatten();
                    outline.strings.extend(string.clone().map(|string| (string, line)));
                    if key.is_none() && open.last().is_some_and(|it| it.next_index.is_none()) {
                        key = string;
                        continue;
                    }
                    let value =
                        outline.add(open.last_mut(), key.take(), token, line).map_err(|it| on_line(line, it))?;
                    if let "[" | "{" = token {
                        open.push(Container { value, next_index: (token == "[").then_some(0) });
                    }
                }
            }
        }
        Ok(outline)
    }

    fn add(&mut self, parent: Option<&mut Container>, key: Option<String>, token: &str, line: usize) -> Result<usize> {
        if token.parse::<f32>().is_ok_and(f32::is_infinite) {
            return Err(Error::new(format!("{token} is too large"), "Correct that value"));
        }
        let value = self.lines.len();
        self.lines.push(line);
        let Some(parent) = parent else { return Ok(value) };
        let key = key.unwrap_or_else(|| parent.next_index.unwrap_or(0).to_string());
        parent.next_index = parent.next_index.map(|index| index + 1);
        match self.children.insert((parent.value, key.clone()), value) {
            None => Ok(value),
            Some(first) => {
                let cause = format!("the key \"{key}\" is given twice, first on line {}", self.lines[first]);
                Err(Error::new(cause, "Keep one of them"))
            }
        }
    }

    pub fn lines_of(&self, name: &str) -> impl Iterator<Item = usize> {
        self.strings.iter().filter(move |(string, _)| string == name).map(|&(_, line)| line)
    }

    pub fn line_at(&self, pointer: &str) -> usize {
        let mut value = 0;
        for step in pointer.split('/').skip(1) {
            let Some(&child) = self.children.get(&(value, step.replace("~1", "/").replace("~0", "~"))) else { break };
            value = child;
        }
        self.lines[value]
    }
}
