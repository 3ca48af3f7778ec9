//! The one reader for JSON files that people write: skeletons, names, maps, keys and edits.
//!
//! It takes byte-order marks, UTF-16, any line ending, comments and trailing commas. Every error names the file and
//! the line. Give each struct `#[serde(deny_unknown_fields)]`, so that a misspelt key is refused with the nearest
//! valid one. Avoid `untagged` enums, for which serde keeps no detail.
//!
//! ```ignore
//! let file = UserFile::open(path)?;
//! file.check_version(1)?;
//! let edits: Edits = file.parse()?;
//! return Err(file.unknown_name("bone", "Hipz", &bone_names));
//! return Err(file.error_at("/edits/2/radius", "the radius is negative", "Give a length above zero"));
//! ```

mod outline;
#[cfg(test)]
mod tests;

use crate::text::{decode, nearest};
use crate::{Error, Result};
use outline::Outline;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::io::Read;
use std::path::Path;

/// Far above a skeleton or a long hand-keyed clip.
const MAX_BYTES: u64 = 16 << 20;
/// A longer list of valid names would bury the suggestion.
const MAX_LISTED: usize = 12;

#[derive(Debug, Clone)]
pub struct UserFile {
    name: String,
    /// Strict JSON, with every token on its original line.
    text: String,
    value: Value,
    outline: Outline,
}

impl UserFile {
    pub fn open(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)).map_err(
            |error| Error::new(format!("cannot read it: {error}"), "Check the path").in_file(path.display()),
        )?;
        Self::from_bytes(&path.display().to_string(), &bytes)
    }

    /// `name` stands for the file in messages.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        let read = || {
            if bytes.len() as u64 > MAX_BYTES {
                return Err(Error::new(format!("it is over the limit of {} MiB", MAX_BYTES >> 20), "Check the path"));
            }
            let text = outline::strict_json(&decode(bytes)?);
            if text.trim().is_empty() {
                return Err(Error::new("it is empty", "Check the path"));
            }
            let value = serde_json::from_str(&text).map_err(|error| syntax_error(&text, &error))?;
            Ok(Self { name: name.to_owned(), outline: Outline::of(&text)?, text, value })
        };
        read().map_err(|error: Error| error.in_file(name))
    }

    /// The content, for callers that take more than one form.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Returns the top-level `version`, which is 1 when absent. Call it before `parse`, so that a newer file is
    /// refused for its version and not for its new keys.
    pub fn check_version(&self, newest: u32) -> Result<u32> {
        let Some(stated) = self.value.get("version") else { return Ok(1) };
        match stated.as_u64().filter(|&version| version > 0) {
            Some(version) if version <= newest.into() => Ok(version as u32),
            Some(version) => Err(self.error_at(
                "/version",
                format!("it is version {version}, and this release reads up to version {newest}"),
                "Upgrade glb-tools",
            )),
            None => Err(self.error_at(
                "/version",
                format!("{stated} is not a version"),
                format!("Write \"version\": {newest}"),
            )),
        }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.text).map_err(|error| self.content_error(&error))
    }

    /// The first line on which `name` stands as a key or a string.
    pub fn line_of(&self, name: &str) -> Option<usize> {
        self.outline.lines_of(name).next()
    }

    /// The line of the value at a JSON pointer such as `/bones/3/head`, or of its nearest ancestor.
    pub fn line_at(&self, pointer: &str) -> usize {
        self.outline.line_at(pointer)
    }

    /// An error about the value at a JSON pointer.
    pub fn error_at(&self, pointer: &str, cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        self.locate(Some(self.line_at(pointer)), Error::new(cause, remedy))
    }

    /// An error on the first line that holds `name`.
    pub fn error_about(&self, name: &str, cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        self.locate(self.line_of(name), Error::new(cause, remedy))
    }

    /// The error for a name that is not among the `valid` ones of its `kind`, such as "bone".
    pub fn unknown_name<S: AsRef<str>>(&self, kind: &str, name: &str, valid: impl IntoIterator<Item = S>) -> Error {
        self.locate(self.line_of(name), unknown(kind, name, &Vec::from_iter(valid)))
    }

    fn locate(&self, line: Option<usize>, error: Error) -> Error {
        match line {
            Some(line) => on_line(line, error),
            None => error,
        }
        .in_file(&self.name)
    }

    /// Puts serde's message into a user's words.
    fn content_error(&self, error: &serde_json::Error) -> Error {
        let message = message_of(error);
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        // Inside a tagged enum serde reports the end of the object, so look back for the word itself.
        let word_line = quoted.first().and_then(|word| {
            self.outline.lines_of(word).take_while(|&line| error.line() == 0 || line <= error.line()).last()
        });
        let reported = Some(error.line()).filter(|&line| line > 0);
        let (line, error) = match quoted.as_slice() {
            [name, valid @ ..] if message.starts_with("unknown field") => (word_line, unknown("key", name, valid)),
            [name, valid @ ..] if message.starts_with("unknown variant") => (word_line, unknown("value", name, valid)),
            [name] if message.starts_with("missing field") => {
                (reported, Error::new(format!("the key \"{name}\" is missing"), "Add it to the object that ends there"))
            }
            _ => (reported, Error::new(plain_words(&message), "Correct that value")),
        };
        self.locate(line.or(reported), error)
    }
}

fn on_line(line: usize, error: Error) -> Error {
    Error { cause: format!("line {line}: {}", error.cause), ..error }
}

fn unknown<S: AsRef<str>>(kind: &str, name: &str, valid: &[S]) -> Error {
    let names: Vec<&str> = valid.iter().map(AsRef::as_ref).collect();
    let remedy = match nearest(name, &names) {
        None => "Remove it".to_owned(),
        Some(only) if names.len() == 1 => format!("The only one is \"{only}\""),
        Some(near) if names.len() <= MAX_LISTED => format!("The nearest is \"{near}\", of {}", names.join(", ")),
        Some(near) => format!("The nearest is \"{near}\""),
    };
    Error::new(format!("unknown {kind} \"{name}\""), remedy)
}

fn message_of(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message).to_owned()
}

/// Replaces the Rust types in serde's message.
fn plain_words(message: &str) -> String {
    let Some((found, expected)) = message.rsplit_once(", expected ") else { return message.to_owned() };
    let expected = match expected {
        "f32" | "f64" => "a number",
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number in range",
        "a sequence" => "a list",
        "a map" => "an object",
        _ if expected.starts_with("struct ") || expected.starts_with("internally tagged") => "an object",
        _ => &expected.replace("sequence", "list").replace("f32 values", "numbers"),
    };
    let found = match found.trim_start_matches("invalid type: ").trim_start_matches("invalid value: ") {
        "sequence" => "a list",
        "map" => "an object",
        other => &other.replace("invalid length", "a list of").replace("floating point", "number"),
    };
    format!("expected {expected}, found {found}")
}

fn syntax_error(text: &str, error: &serde_json::Error) -> Error {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let remedy = if error.is_eof() {
        "The file ends early: close its quotes and brackets"
    } else if line.contains("NaN") || line.contains("Infinity") {
        "JSON has no NaN or Infinity: write a number"
    } else if line.contains(['\u{201C}', '\u{201D}', '\'']) {
        "JSON takes straight double quotes"
    } else {
        "Check the commas, quotes and brackets there"
    };
    on_line(
        error.line(),
        Error::new(format!("invalid JSON at column {}: {}", error.column(), message_of(error)), remedy),
    )
}
