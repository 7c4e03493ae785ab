//! `--show-values code`: of what is no secret, only what the repository itself says is shown.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::masked::NEW_MASK;
use super::reason::{self, Reason};
use super::{MASK, UNKNOWN};
use crate::model::{Comparison, Edit, Finding};
use crate::secrets::Vocabulary;

pub(super) const UNSAID: &str = "[not in the code]";
/// Differs from the mask of the old text, so that a reader sees which line changed.
pub(super) const NEWLY_UNSAID: &str = "[new, not in the code]";
pub(super) const LIVE: &str = "[only in the cluster]";

/// What a repository says.
#[derive(Default)]
pub(crate) struct Code {
    pub branch: Vocabulary,
    pub base: Vocabulary,
    /// An untrusted branch could hold a list of words, to learn which of them a record has.
    pub is_untrusted: bool,
}

fn without_masks(line: &str) -> String {
    [MASK, NEW_MASK, UNKNOWN]
        .iter()
        .fold(line.to_owned(), |line, mask| line.replace(mask, " "))
}

fn lines_of(side: &Option<Json>) -> HashSet<String> {
    let text = side.as_ref().and_then(Json::as_str).unwrap_or_default();
    text.split('\n').map(str::to_owned).collect()
}

impl Code {
    fn says(&self, line: &str) -> bool {
        let line = without_masks(line);
        self.branch.covers(&line) || self.base.covers(&line)
    }

    fn says_of_the_deployed(&self, finding: &Finding, line: &str) -> bool {
        if self.is_untrusted && !finding.difference.concealment.is_recorded_in_the_code {
            self.base.covers(&without_masks(line))
        } else {
            self.says(line)
        }
    }

    /// A finding's two values, or why nothing is left of them.
    pub(super) fn both(
        &self,
        finding: &Finding,
        [before, after]: [Option<Json>; 2],
    ) -> Result<[Option<Json>; 2], Reason> {
        let is_drift = finding.comparison == Comparison::Drift;
        let (old_lines, new_lines) = (lines_of(&before), lines_of(&after));
        let mask_of_old = |line: &str| {
            let is_restated = !is_drift && new_lines.contains(line) && self.says(line);
            (!is_restated && !self.says_of_the_deployed(finding, line)).then_some(UNSAID)
        };
        // That the repository has a live value somewhere does not say that it is in this field.
        let mask_of_new = |line: &str| match line {
            _ if old_lines.contains(line) => mask_of_old(line),
            _ if is_drift => Some(LIVE),
            _ => (!self.says(line)).then_some(NEWLY_UNSAID),
        };
        let mut is_left = false;
        let before = before.map(|value| restrict(value, &mask_of_old, &mut is_left));
        let after = after.map(|value| match value {
            Json::Array(_) | Json::Object(_) if is_drift => LIVE.into(),
            value => restrict(value, &mask_of_new, &mut is_left),
        });
        is_left.then_some([before, after]).ok_or(reason::UNSAID)
    }

    /// A value beside those two, which may be from either side.
    pub(super) fn context(&self, finding: &Finding, value: Json) -> Option<Json> {
        let is_proposed =
            finding.difference.path.is_empty() && finding.difference.edit == Edit::Added;
        let mask_of = |line: &str| {
            let is_said =
                is_proposed && self.says(line) || self.says_of_the_deployed(finding, line);
            (!is_said).then_some(UNSAID)
        };
        let mut is_left = false;
        Some(restrict(value, &mask_of, &mut is_left)).filter(|_| is_left)
    }
}

/// Puts a mask in the place of each scalar, or line of one, that `mask_of` gives one for.
fn restrict(
    value: Json,
    mask_of: &impl Fn(&str) -> Option<&'static str>,
    is_left: &mut bool,
) -> Json {
    let mut mask_of_line = |line: &str| {
        let mask = mask_of(line);
        *is_left |= mask.is_none();
        mask
    };
    match value {
        Json::Array(items) => (items.into_iter())
            .map(|item| restrict(item, mask_of, is_left))
            .collect(),
        Json::Object(fields) => (fields.into_iter())
            .map(|(key, inner)| (key, restrict(inner, mask_of, is_left)))
            .collect(),
        Json::String(text) => {
            let lines = text.split('\n');
            let lines = lines.map(|line| mask_of_line(line).unwrap_or(line));
            Vec::from_iter(lines).join("\n").into()
        }
        Json::Null => Json::Null,
        scalar => mask_of_line(&scalar.to_string()).map_or(scalar, Json::from),
    }
}
