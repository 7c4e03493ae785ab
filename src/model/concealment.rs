//! What the surroundings of a finding say about its values, kept for the redactor.

use super::Origin;
use crate::secrets::{Label, MarkedPlace, Naming, may_overlap};
use crate::value::{FieldPath, Pattern, Side, Text, Value};

#[derive(Clone, Default)]
pub(crate) struct Concealment {
    name: Text,
    naming: Naming,
    /// The marked places that lie around the finding's, or inside it.
    pub marks: Vec<MarkedPlace>,
    /// Why any free text in it may be secret, if it may.
    pub doubt: Option<&'static str>,
    /// Whether the older of its values is from the files under check, and not from a record.
    pub is_recorded_in_the_code: bool,
    /// The places in its subject that the user hides, and those that the user reveals.
    pub hidden: Vec<Pattern>,
    pub revealed: Vec<Pattern>,
}

impl Concealment {
    /// `newer` is the body that `recorded` is compared with.
    pub(crate) fn at(
        path: &FieldPath,
        origin: &Origin,
        recorded: Option<&Value>,
        newer: Option<&Value>,
    ) -> Self {
        let bodies = [(recorded, Side::Before), (newer, Side::After)]
            .map(|(body, side)| (body.unwrap_or(&Value::Null), side));
        let (label, _) = bodies
            .map(|(body, side)| Label::at(path, body, side))
            .into_iter()
            .max_by_key(|(label, is_held)| (label.naming, *is_held))
            .unwrap_or_default();
        let mark = |marked: &FieldPath| {
            let mut contents = bodies
                .iter()
                .filter_map(|(body, side)| marked.follow(body, *side));
            MarkedPlace::new(marked, contents.find(|held| !matches!(held, Value::Sealed)))
        };
        let marked = origin.secret_paths.iter();
        Self {
            name: label.name.into(),
            naming: label.naming,
            marks: marked
                .filter(|marked| may_overlap(marked, path))
                .map(mark)
                .collect(),
            doubt: origin.doubt,
            is_recorded_in_the_code: origin.is_own_record && recorded.is_some(),
            ..Self::default()
        }
    }

    /// What the finding's values are called.
    pub(crate) fn label(&self) -> Label<'_> {
        Label::new(&self.name, self.naming)
    }
}
