//! "Could not look" as a result, which a report shows and which is never clean.

use std::fmt;

/// Why something could not be read, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Problem {
    pub cause: String,
    /// Another program's own words, which may quote a value.
    pub quote: Option<String>,
    /// Whether the quote is about a connection, and so holds no value that we have not seen.
    pub is_quote_plain: bool,
    pub cure: String,
}

impl Problem {
    pub(crate) fn new(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            quote: None,
            is_quote_plain: false,
            cure: cure.into(),
        }
    }

    pub(crate) fn quoting(self, words: &str) -> Self {
        Self {
            quote: Some(words.trim().to_owned()).filter(|words| !words.is_empty()),
            ..self
        }
    }

    /// Quotes what we or a library of ours say of a connection or its credentials.
    pub(crate) fn quoting_plainly(self, words: &str) -> Self {
        Self {
            is_quote_plain: true,
            ..self.quoting(words)
        }
    }
}

/// Without the quote, which is the redactor's to print.
impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.cause)
    }
}

impl std::error::Error for Problem {}

/// An error has its cure on a line of its own, if it has one.
impl From<anyhow::Error> for Problem {
    fn from(error: anyhow::Error) -> Self {
        error.downcast().unwrap_or_else(|error| {
            let message = format!("{error:#}");
            let (cause, cure) = (message.split_once('\n')).unwrap_or((&message, "Correct that."));
            Self::new(cause, cure)
        })
    }
}
