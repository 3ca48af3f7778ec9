//! The one error type: what went wrong, in which file, and the way out.

use std::fmt::Display;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, thiserror::Error)]
#[error("{}{cause}. {remedy}.", file.as_ref().map(|file| format!("{file}: ")).unwrap_or_default())]
pub struct Error {
    pub file: Option<String>,
    pub cause: String,
    pub remedy: String,
}

impl Error {
    /// `cause` starts in lower case and `remedy` is a sentence; neither ends in a full stop.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { file: None, cause: cause.into(), remedy: remedy.into() }
    }

    /// A model that breaks the rules of its format.
    pub fn damaged(cause: impl Into<String>) -> Self {
        Self::new(cause, "The file is damaged: export or download it again")
    }

    /// Names the file, unless a more specific one is named already.
    pub fn in_file(mut self, file: impl Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }
}
