//! Drift of a release itself: it is missing, it is stuck, or it is not what the stack deployed.

use super::inputs::{essentials, over_defaults};
use super::{ReleaseCheck, secrecy};
use crate::diff::Difference;
use crate::finding::Comparison;
use crate::helm::{Record, values};
use crate::kubernetes::Manager;
use crate::sift::Judged;
use crate::sift::release::{self, Facts, state};
use crate::sources::helm::StackRelease;
use crate::value::{Path, Value};

impl ReleaseCheck<'_> {
    pub(super) fn check_state(&self) {
        let Some(stored) = &self.stored else {
            if self.release.must_exist && self.is_readable {
                self.report_whole(
                    Comparison::Drift,
                    Some(&Value::Null),
                    None,
                    state::fate_of_absence(self.release),
                );
            }
            return;
        };
        self.check_status(stored.history.last());
        if let Some(stack) = &self.release.stack {
            self.check_against_stack(stack, &stored.history.record);
        }
    }

    fn check_status(&self, last: &Record) {
        let (healthy, status, helm) = (
            "deployed".into(),
            last.status().into(),
            Manager::named("helm", last.time()),
        );
        let difference = Difference::new(Path::of(&["status"]), Some(&healthy), Some(&status));
        if let Some(judged) = state::judge_status(difference, last, self.release, self.run.began) {
            self.report(
                Comparison::Drift,
                None,
                vec![Judged {
                    author: Some(&helm),
                    ..judged
                }],
            );
        }
    }

    fn check_against_stack(&self, stack: &StackRelease, record: &Record) {
        let values = stack.inputs.get("values").unwrap_or(&Value::Null);
        // Nothing shows what the stack's values rendered to.
        secrecy::distrust_differences(
            (values, &[]),
            (&record.config, self.recorded_objects()),
            self.run.secrets,
        );

        let before = essentials(
            stack.chart.as_deref().unwrap_or(record.chart()),
            stack.deployed_version().unwrap_or(record.version()),
            values,
        );
        let after = essentials(record.chart(), record.version(), &record.config);
        let defaults = record.chart_defaults();
        let merged = (
            over_defaults(&before, &defaults),
            over_defaults(&after, &defaults),
        );
        let is_same_revision = stack.revision == Some(record.revision);
        let keeps_earlier_values = is_same_revision && values::are_kept_by_pulumi(&stack.inputs);
        let facts = Facts {
            merged: Some((&merged.0, &merged.1)),
            keeps_earlier_values,
            ..Facts::default()
        };
        let helm = Manager::named("helm", record.time());
        let mut judged = release::drift(&before, &after, is_same_revision, &facts);
        for one in &mut judged {
            (one.author, one.fate) = (
                Some(&helm),
                state::fate_of_input(&one.difference, self.release),
            );
        }
        self.report(Comparison::Drift, Some((&before, &after)), judged);
    }
}
