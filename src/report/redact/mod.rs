//! The one place where values become text. It runs last, when every secret is known.

mod code;
mod file;
mod masked;
mod message;
mod reason;
mod replaced;
mod scrub;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value as Json;

use crate::input;
use crate::model::{Concealment, Edit, Finding, Problem};
use crate::secrets::text;
use crate::secrets::{Known, Label, Naming, Reach, Secrecy, Secrets};
use crate::value::{FieldPath, Side, Value};
use masked::{Masked, Span};
use reason::Reason;
use scrub::Scrub;

pub(crate) use code::Code;
pub(crate) use replaced::note_replacements;

pub(super) const MASK: &str = "[secret]";
const UNKNOWN: &str = "[unknown]";

/// Whether a shown text has a mask, and so may stand for different texts.
pub(super) fn has_mask(text: &str) -> bool {
    let masks = [
        MASK,
        masked::NEW_MASK,
        code::UNSAID,
        code::NEWLY_UNSAID,
        code::LIVE,
    ];
    masks.iter().any(|mask| text.contains(mask))
}

/// Which of the values that are no secret are shown.
#[derive(Clone)]
pub(crate) enum Showing {
    All,
    Code(Arc<Code>),
    None,
}

pub(crate) struct Redactor {
    known: Arc<Known>,
    showing: Showing,
}

/// A finding's two values as a report may show them.
#[derive(Default)]
pub(super) struct Shown {
    pub before: Option<Json>,
    pub after: Option<Json>,
    /// Why both are withheld, if they are.
    pub hidden_because: Option<Reason>,
}

impl Redactor {
    pub(crate) fn new(secrets: &Secrets, showing: Showing) -> Self {
        Self {
            known: secrets.known(),
            showing,
        }
    }

    /// A name, a key, or a sentence of our own. Only credentials are masked in these: a Secret
    /// often holds a user or a host that objects are named after, too.
    pub(crate) fn name(&self, text: &str) -> String {
        let mut spans = spans_of(&self.known, text, Reach::Names);
        spans.extend(text::url_passwords(text).map(|password| Span {
            range: text::span_of(password, text),
            reason: reason::of_naming(Naming::Plain),
            is_named: false,
        }));
        Masked::new(text, spans).show()
    }

    /// Another program's words, which may also hold a secret that we do not know.
    fn message(&self, words: &str) -> String {
        let masked = self
            .masked(Label::default(), words, Reach::Values)
            .with(self.known.find_words(words).into_iter().map(span));
        message::without_values(&masked.show(), |name| self.known.is_shown(name))
    }

    fn masked<'a>(&self, label: Label<'_>, text: &'a str, reach: Reach) -> Masked<'a> {
        let mut spans = spans_of(&self.known, text, reach);
        if reach != Reach::Revealed {
            let found = text::credentials(label, text).into_iter();
            spans.extend(found.map(|found| Span {
                range: found.span,
                reason: reason::of_naming(found.naming),
                is_named: found.naming > Naming::Plain,
            }));
            if !self.known.is_shown(text) {
                spans.extend(text::random_words(label, text).iter().map(|word| Span {
                    range: text::span_of(word, text),
                    reason: reason::RANDOM,
                    is_named: false,
                }));
            }
        }
        if label.naming != Naming::Schema {
            spans.extend(embedded_secrets(text, reach));
        }
        Masked::new(text, spans)
    }

    /// The cause, with the other program's words if values may be shown.
    pub(crate) fn reason(&self, problem: &Problem) -> String {
        let cause = self.name(&problem.cause);
        match (&problem.quote, &self.showing) {
            (None, _) => cause,
            (Some(words), Showing::All) if problem.is_quote_plain => {
                let masked = self.masked(Label::default(), words, Reach::Values);
                format!("{cause}: {}", masked.show())
            }
            (Some(words), Showing::All) => format!("{cause}: {}", self.message(words)),
            (Some(_), _) => format!("{cause} (only --show-values all shows the message)"),
        }
    }

    /// An error that ends the run.
    pub(crate) fn error(&self, error: &anyhow::Error) -> String {
        match error.downcast_ref::<Problem>() {
            Some(problem) => format!("{}\n{}", self.reason(problem), self.name(&problem.cure)),
            None => self.name(&format!("{error:#}")),
        }
    }

    pub(super) fn values(&self, finding: &Finding) -> Shown {
        let both = self.both(finding).and_then(|both| match &self.showing {
            Showing::Code(code) if both != [None, None] => code.both(finding, both),
            _ => Ok(both),
        });
        match both {
            Ok([before, after]) => Shown {
                before,
                after,
                hidden_because: None,
            },
            Err(reason) => Shown {
                hidden_because: Some(reason),
                ..Shown::default()
            },
        }
    }

    pub(super) fn shows_nothing(&self) -> bool {
        matches!(self.showing, Showing::None)
    }

    /// Whether the newer of a finding's values has a secret that the older one lacks.
    pub(crate) fn hides_a_new_secret(&self, finding: &Finding) -> bool {
        let count = |side: &Option<Json>, mask: &str| {
            (side.as_ref()).map_or(0, |shown| shown.to_string().matches(mask).count())
        };
        let has_more = |[before, after]: [Option<Json>; 2]| {
            count(&after, masked::NEW_MASK) > 0 || count(&after, MASK) > count(&before, MASK)
        };
        finding
            .difference
            .after
            .as_ref()
            .is_some_and(|it| !it.is_blank())
            && finding.difference.edit != Edit::Reordered
            && self.both(finding).map_or(true, has_more)
    }

    fn both(&self, finding: &Finding) -> Result<[Option<Json>; 2], Reason> {
        match (&finding.difference.before, &finding.difference.after) {
            (None, None) => Ok([None, None]),
            _ if matches!(self.showing, Showing::None) => Err(reason::NO_VALUES),
            (Some(before @ Value::String(old)), Some(after @ Value::String(new))) => {
                let (scrub, label) = (self.scrub(finding), finding.difference.concealment.label());
                let reason = |side| scrub.reason_to_hide(label, side);
                reason(after)
                    .or_else(|| reason(before))
                    .map_or(Ok(()), Err)?;
                let (old, new) = (scrub.text(label, old), scrub.text(label, new));
                new.as_a_whole().or(old.as_a_whole()).map_or(Ok(()), Err)?;
                let (old, new) = Masked::align(old, new);
                Ok([old.show(), new.show_after(&old)].map(|text| Some(text.into())))
            }
            (before, after) => self.apart(finding, [before.as_ref(), after.as_ref()]),
        }
    }

    /// Two sides that cannot be aligned, as two texts can.
    fn apart(
        &self,
        finding: &Finding,
        sides: [Option<&Value>; 2],
    ) -> Result<[Option<Json>; 2], Reason> {
        let [(before, mut old), (after, mut new)] = sides.map(|side| {
            let mut scrub = self.scrub(finding);
            let shown =
                side.map(|value| scrub.value(finding.difference.concealment.label(), value));
            (shown, scrub)
        });
        old.masked.sort();
        new.masked.sort();
        let is_sealed = |side: &Option<&Value>| matches!(side, Some(Value::Sealed));
        let has_sealed_side = sides.iter().any(is_sealed);
        let is_all_masked = |side: &Scrub<'_>| !side.shows_something && !side.masked.is_empty();
        // What takes a secret's place is most likely the new secret, which we do not know.
        let is_replaced =
            before.is_some() && after.is_some() && !has_sealed_side && old.masked != new.masked;
        let is_all_sealed = has_sealed_side && !old.shows_something && !new.shows_something;
        if is_replaced || is_all_sealed || is_all_masked(&old) || is_all_masked(&new) {
            let first = new.masked.iter().chain(&old.masked).next();
            let reason = first.map(|(_, reason)| *reason).or(old.reason_of_place());
            return Err(reason.unwrap_or(reason::MARKED));
        }
        Ok([before, after])
    }

    fn scrub<'a>(&'a self, finding: &'a Finding) -> Scrub<'a> {
        let is_in_a_secret = finding.subject.id.kind.name == "Secret";
        Scrub::new(
            self,
            &finding.difference.concealment,
            is_in_a_secret,
            &finding.difference.path,
        )
    }

    /// The finding's note, with another program's words if values may be shown.
    pub(super) fn note(&self, finding: &Finding) -> Option<String> {
        let note = self.name(finding.note()?);
        Some(match (&finding.ruling.quote, &self.showing) {
            (Some(words), Showing::All) => format!("{note} It says: {}", self.message(words)),
            _ => note,
        })
    }

    /// A value that is shown beside a finding's own two, and stands in the same place.
    pub(crate) fn context(&self, finding: &Finding, value: Option<&Value>) -> Option<Json> {
        let shown = (self.scrub(finding)).value(finding.difference.concealment.label(), value?);
        match &self.showing {
            Showing::All => Some(shown),
            Showing::Code(code) => code.context(finding, shown),
            Showing::None => None,
        }
    }

    /// The value at `path` in `root`, if no part of it is secret.
    pub(crate) fn plain(&self, root: &Value, path: &FieldPath) -> Option<Json> {
        let concealment = Concealment::default();
        let mut scrub = Scrub::new(self, &concealment, false, path);
        let (label, _) = Label::at(path, root, Side::After);
        let shown = scrub.value(label, path.follow(root, Side::After)?);
        scrub.masked.is_empty().then_some(shown)
    }
}

fn span((range, secrecy): (Range<usize>, Secrecy)) -> Span {
    Span {
        range,
        reason: reason::of_secrecy(secrecy),
        is_named: false,
    }
}

fn spans_of(known: &Known, text: &str, reach: Reach) -> Vec<Span> {
    known.find(text, reach).into_iter().map(span).collect()
}

/// A text that is YAML or JSON loses what the same structure would lose outside a text.
fn embedded_secrets(text: &str, reach: Reach) -> Vec<Span> {
    if !text.contains(':') || !text.contains(['\n', '{']) {
        return Vec::new();
    }
    let secrets = Secrets::default();
    for document in input::yaml::documents(text).unwrap_or_default() {
        if document.value.as_str().is_none() {
            secrets.add_named(&document.value);
        }
    }
    if !secrets.has_texts() {
        return Vec::new();
    }
    spans_of(&secrets.known(), text, reach)
}
