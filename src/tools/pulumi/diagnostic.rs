//! The errors and warnings of Pulumi's engine, which are only text.

use serde::Deserialize;

use crate::program::plain;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Diagnostic {
    pub urn: String,
    pub message: String,
    pub severity: String,
}

const CONFLICT: &str = "Apply failed with";

/// Whether an error of the provider's quotes the API server turning a write down.
pub(super) fn is_refusal(error: &str) -> bool {
    const WORDS: [&str; 4] = [
        CONFLICT,
        "\" is invalid: ",
        "denied the request",
        "denied request",
    ];
    WORDS.iter().any(|words| error.contains(words))
}

pub(super) fn without_stack_trace(message: &str) -> String {
    const MOST_LINES: usize = 10;
    let message = plain(message);
    let lines = message
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with("at "));
    lines.take(MOST_LINES).collect::<Vec<_>>().join("\n")
}
/// What ended a preview, where that is something that the forecast finds by itself.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stop {
    Protection,
    Conflict,
    MissingObject,
}

impl Stop {
    pub(super) fn of(error: &Diagnostic) -> Option<Self> {
        let says = |words| error.message.contains(words);
        if says(CONFLICT) {
            Some(Self::Conflict)
        } else if says("unable to get cluster state") && says("not found") {
            Some(Self::MissingObject)
        } else {
            let is_vetoed = says("marked for protection") || says("because it is protected");
            is_vetoed.then_some(Self::Protection)
        }
    }
}
