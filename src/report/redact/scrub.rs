//! Turns a value into JSON, with each secret in it masked.

use serde_json::Value as Json;

use super::masked::Masked;
use super::reason::{self, Reason};
use super::{MASK, Redactor, UNKNOWN};
use crate::kubernetes::body::{LAST_APPLIED, decode_base64};
use crate::kubernetes::places::is_covered;
use crate::model::Concealment;
use crate::secrets::text;
use crate::secrets::{Label, Naming, Reach};
use crate::value::{FieldPath, Pattern, Step, Value};

/// One walk through one value.
pub(super) struct Scrub<'a> {
    redactor: &'a Redactor,
    concealment: &'a Concealment,
    is_in_a_secret: bool,
    path: FieldPath,
    /// Each secret that has been masked, and why it is one.
    pub masked: Vec<(String, Reason)>,
    /// Whether any scalar is left, in whole or in part.
    pub shows_something: bool,
}

impl<'a> Scrub<'a> {
    pub(super) fn new(
        redactor: &'a Redactor,
        concealment: &'a Concealment,
        is_in_a_secret: bool,
        path: &FieldPath,
    ) -> Self {
        Self {
            redactor,
            concealment,
            is_in_a_secret,
            path: path.clone(),
            masked: Vec::new(),
            shows_something: false,
        }
    }

    pub(super) fn value(&mut self, label: Label<'_>, value: &Value) -> Json {
        match value {
            Value::Unknown => UNKNOWN.into(),
            Value::Sealed => MASK.into(),
            Value::List(_) => (self.children(label, value).into_iter())
                .map(|(_, item)| item)
                .collect(),
            Value::Map(_) => Json::Object(self.children(label, value).into_iter().collect()),
            scalar => self.scalar(label, scalar),
        }
    }

    fn children(&mut self, label: Label<'_>, value: &Value) -> Vec<(String, Json)> {
        let child = |(step, label, inner): (Step, Label<'_>, &Value)| {
            let key = step.field().map(|key| self.redactor.name(key));
            self.path.push(step);
            let shown = self.value(label, inner);
            self.path.pop();
            (key.unwrap_or_default(), shown)
        };
        label.children(value).map(child).collect()
    }

    fn scalar(&mut self, label: Label<'_>, scalar: &Value) -> Json {
        if let Some(reason) = self.reason_to_hide(label, scalar) {
            let text = scalar.scalar_text().unwrap_or_default();
            self.masked.push((text.into(), reason));
            return MASK.into();
        }
        let Some(text) = scalar.as_str() else {
            self.shows_something = true;
            return scalar.expose();
        };
        let masked = self.text(label, text);
        let secrets = masked.secrets();
        (self.masked).extend(secrets.map(|(secret, reason)| (secret.to_owned(), reason)));
        self.shows_something |= masked.as_a_whole().is_none();
        masked.show().into()
    }

    /// The secrets inside a text that is not hidden as a whole.
    pub(super) fn text<'t>(&self, label: Label<'_>, text: &'t str) -> Masked<'t> {
        self.redactor.masked(label, text, self.reach(label))
    }

    /// Why this place is secret whatever it holds.
    pub(super) fn reason_of_place(&self) -> Option<Reason> {
        // Several tools keep a copy of a Secret in its annotations, some of them compressed.
        let is_harmless = self.path.starts_with(&["metadata", "labels"])
            || self.path.starts_with(&["metadata", "finalizers"])
            || self.path.starts_with(&["metadata", "ownerReferences"])
            || self.path.is(&["type"])
            || self.path.is(&["immutable"]);
        let Concealment { marks, hidden, .. } = self.concealment;
        if self.is_in_a_secret && !is_harmless {
            Some(reason::IN_A_SECRET)
        } else if marks.iter().any(|mark| mark.covers(&self.path)) {
            Some(reason::MARKED)
        } else {
            self.is_among(hidden).then_some(reason::BY_RULE)
        }
    }

    /// Why a scalar is hidden as a whole.
    pub(super) fn reason_to_hide(&self, label: Label<'_>, scalar: &Value) -> Option<Reason> {
        if let Some(reason) = self.reason_of_place() {
            return Some(reason);
        }
        let text = scalar.scalar_text()?;
        let reach = self.reach(label);
        let holds_a_credential = || {
            let decoded = decode_base64(&text).and_then(|bytes| String::from_utf8(bytes).ok());
            decoded.is_some_and(|file| !text::credentials(Label::default(), &file).is_empty())
        };
        let own = match label.naming {
            Naming::SecretData => Some(reason::IN_A_SECRET),
            _ if label.name == LAST_APPLIED => Some(reason::COPY),
            _ if reach == Reach::Revealed => None,
            _ if text::is_digest(label.name, &text) => Some(reason::DIGEST),
            naming if label.hides(&text) => Some(reason::of_naming(naming)),
            _ => holds_a_credential().then(|| reason::of_naming(Naming::Plain)),
        };
        own.or_else(|| {
            (self.redactor.known.whole(label.name, scalar, reach)).map(reason::of_secrecy)
        })
    }

    fn reach(&self, label: Label<'_>) -> Reach {
        if self.is_among(&self.concealment.revealed) {
            Reach::Revealed
        } else if matches!(label.name, "image" | "repository") {
            Reach::Images
        } else {
            Reach::Values
        }
    }

    fn is_among(&self, places: &[Pattern]) -> bool {
        places.iter().any(|pattern| is_covered(&self.path, pattern))
    }
}
