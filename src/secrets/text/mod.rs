//! Credentials inside free text: a configuration file, a script, a URL or a message.

mod assignments;
mod commands;
mod extent;
mod name;
mod random;
mod shapes;
mod shell;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::{Label, Naming};

pub(super) use commands::ends_in_a_password;
pub(crate) use random::{looks_random, random_words};
pub(crate) use shapes::{is_digest, url_passwords};
pub(super) use shell::MOST_WORDS;

pub(crate) struct Found {
    pub span: Range<usize>,
    /// What the name before it says; `Plain` if its shape gave it away.
    pub naming: Naming,
}

/// The credentials in a text that has this label.
pub(crate) fn credentials(label: Label<'_>, text: &str) -> Vec<Found> {
    // In the image `sealed-secrets:0.27`, what follows the name is its tag.
    let mut found = if label.naming == Naming::Schema || label.name == "image" {
        Vec::new()
    } else {
        assignments::find(text)
    };
    let nameless = shapes::find(text).chain(commands::find(text));
    found.extend(nameless.map(|secret| Found {
        span: span_of(secret, text),
        naming: Naming::Plain,
    }));
    found
}

/// The longest stretches of characters that pass the test.
pub(crate) fn runs(text: &str, test: impl Fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    text.split(move |character| !test(character))
        .filter(|run| !run.is_empty())
        .map(|run| span_of(run, text))
}

/// Where a slice of `text` lies.
pub(crate) fn span_of(part: &str, text: &str) -> Range<usize> {
    let start = offset_of(part, text);
    start..start + part.len()
}

/// Where a slice of `text` starts.
pub(crate) fn offset_of(part: &str, text: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
