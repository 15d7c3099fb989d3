//! Errors that name the file and the line.

/// Why a file could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {message}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct Error {
    /// The path as it was given.
    pub file: String,
    /// The line of a text file, from 1.
    pub line: Option<usize>,
    /// The cause and, where there is one, the remedy.
    pub message: String,
}

impl Error {
    /// An error about a file as a whole.
    pub(crate) fn new(file: impl ToString, message: impl ToString) -> Self {
        Self { file: file.to_string(), line: None, message: message.to_string() }
    }
}

/// An error inside a parser, which knows byte offsets but neither the file's name nor its line numbers.
#[derive(Debug)]
pub(crate) struct Fault {
    pub offset: Option<usize>,
    pub message: String,
}

pub(crate) type Parsed<T> = Result<T, Fault>;

impl Fault {
    #[cold]
    pub fn at(offset: usize, message: impl ToString) -> Self {
        Self { offset: Some(offset), message: message.to_string() }
    }

    #[cold]
    pub fn new(message: impl ToString) -> Self {
        Self { offset: None, message: message.to_string() }
    }
}

impl<E: std::error::Error> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

/// A user's text as a message shows it: in quotes, cut short, and with control characters escaped.
pub(crate) fn shown(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("'{}...'", text[..end].escape_debug()),
        None => format!("'{}'", text.escape_debug()),
    }
}

/// The message for a name that no variant of an enum has.
pub(crate) fn unknown_name<E: strum::VariantNames>(name: &str) -> String {
    format!("'{name}' is not one of {}", E::VARIANTS.join(", "))
}
