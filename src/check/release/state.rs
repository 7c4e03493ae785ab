//! Drift of a release itself: it is missing, it is stuck, or it is not what the stack deployed.

use jiff::{SignedDuration, Timestamp};

use super::ReleaseCheck;
use super::inputs::{essentials, over_defaults};
use crate::diff::Difference;
use crate::finding::{Comparison, Fate};
use crate::helm::{Record, VersionRange};
use crate::kubernetes::Manager;
use crate::sift::release::{Facts, PENDING};
use crate::sift::{self, Judged, Judgement};
use crate::sources::helm::{Author, Intent, StackRelease};
use crate::value::{Path, Side, Value};

const LONGEST_OPERATION: SignedDuration = SignedDuration::from_mins(15);

fn is_pending(record: &Record) -> bool {
    record.status().starts_with("pending-") || record.status() == "uninstalling"
}

/// Whether Helm may well be at work on this revision now.
pub(super) fn is_in_progress(record: &Record) -> bool {
    is_pending(record)
        && record
            .time()
            .is_some_and(|began| Timestamp::now().duration_since(began) < LONGEST_OPERATION)
}

impl ReleaseCheck<'_> {
    pub(super) fn check_state(&self) {
        let Some(stored) = &self.stored else {
            if self.release.must_exist && self.is_readable {
                self.report_whole(
                    Comparison::Drift,
                    Some(&Value::Null),
                    None,
                    self.fate_of_absence(),
                );
            }
            return;
        };
        self.check_status(stored.history.last());
        if let Some(stack) = &self.release.stack {
            self.check_against_stack(stack, &stored.history.record);
        }
    }

    fn fate_of_absence(&self) -> Option<Fate> {
        Some(match self.release.intent.as_ref()? {
            Intent::Uninstall => Fate::Stays,
            _ if self.deploys() == Some(false) => Fate::Stays,
            // Without a refresh, Pulumi upgrades a release that is not there.
            Intent::Chart(intent)
                if intent.author.urn().is_some() && !intent.hints.includes_drift =>
            {
                Fate::FailsDeploy
            }
            _ => Fate::Overwritten,
        })
    }

    fn check_status(&self, last: &Record) {
        if matches!(last.status(), "deployed" | "superseded") {
            return;
        }
        let (healthy, status, helm) = (
            "deployed".into(),
            last.status().into(),
            Manager::named("helm", last.time()),
        );
        let judgement = if is_in_progress(last) {
            (&PENDING).into()
        } else {
            Judgement::REAL
        };
        let mut judged = Judged::new(
            Difference::new(Path::of(&["status"]), Some(&healthy), Some(&status)),
            judgement,
        );
        judged.author = Some(&helm);
        // Helm refuses to upgrade while an operation is pending.
        judged.fate = self.deploys().map(|deploys| {
            if deploys && is_pending(last) {
                Fate::FailsDeploy
            } else {
                Fate::Stays
            }
        });
        if !is_in_progress(last) {
            judged.note = Some(format!(
                "Revision {} did not finish; `helm history` says why.",
                last.revision
            ));
        }
        self.report(Comparison::Drift, None, vec![judged]);
    }

    fn check_against_stack(&self, stack: &StackRelease, record: &Record) {
        let values = stack.inputs.get("values").cloned().unwrap_or_default();
        let is_same_revision = stack.revision == Some(record.revision);
        let keeps_earlier_values =
            is_same_revision && (values.is_blank() || stack.inputs.is_true_at(&["reuseValues"]));
        self.stored
            .iter()
            .for_each(|stored| self.note_secrets(&values, &stored.objects));
        self.distrust_removed(&values, &record.config);

        let before = essentials(
            stack.chart.as_deref().unwrap_or(record.chart()),
            deployed_version(stack).unwrap_or(record.version()),
            &values,
        );
        let after = essentials(record.chart(), record.version(), &record.config);
        let defaults = record.chart_defaults();
        let merged = (
            over_defaults(&before, &defaults),
            over_defaults(&after, &defaults),
        );
        let facts = Facts {
            merged: Some((&merged.0, &merged.1)),
            keeps_earlier_values,
            ..Facts::default()
        };
        let helm = Manager::named("helm", record.time());
        let mut judged = sift::release::drift(&before, &after, is_same_revision, &facts);
        for one in &mut judged {
            (one.author, one.fate) = (Some(&helm), self.fate_of(&one.difference));
        }
        self.report(Comparison::Drift, Some((&before, &after)), judged);
    }

    /// A value that only the stack still has is in no manifest that could show it to be secret.
    fn distrust_removed(&self, values: &Value, deployed: &Value) {
        for (key, value) in values.entries_at(&[]) {
            match deployed.get(key) {
                Some(held) => self.distrust_removed(value, held),
                None => self.distrust(value),
            }
        }
    }

    fn fate_of(&self, drift: &Difference<'_>) -> Option<Fate> {
        let Intent::Chart(intent) = self.release.intent.as_ref()? else {
            return None;
        };
        let wanted = drift.path.follow(&intent.inputs, Side::After);
        let is_reused = wanted.is_none()
            && drift.path.starts_with(&["values"])
            && (intent.inputs.is_true_at(&["reuseValues"])
                || matches!(intent.author, Author::Pulumi { .. })
                    && intent.inputs.get("values").is_none_or(Value::is_blank));
        Some(if self.deploys()? && wanted != drift.after && !is_reused {
            Fate::Overwritten
        } else {
            Fate::Stays
        })
    }
}

/// A refresh overwrites the version in the outputs, so the inputs' is better where it is exact.
pub(super) fn deployed_version(stack: &StackRelease) -> Option<&str> {
    let is_exact =
        |version: &&str| VersionRange::parse(version).is_some_and(|range| !range.is_open());
    stack
        .inputs
        .str_at(&["version"])
        .filter(is_exact)
        .map(str::trim)
        .or(stack.version.as_deref())
}
