//! `driftsift accept`: adds a rule to the configuration for each chosen finding.

use std::path::Path;

use anyhow::{Context, Result};
use jiff::Timestamp;
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::json;

use crate::config::{Config, IgnoreRules};
use crate::edit::Draft;
use crate::model::{self, Outcome};
use crate::repair::Choice;
use crate::report::accept::{Holds, Step};
use crate::report::{ExactRule, Finding, Report};
use crate::value::Value;

const INEXACT: &str = "No rule can select this finding alone. Write a wider one by hand, if you \
                       accept all that it covers.";

pub(crate) struct Accept<'a> {
    /// The configuration, which need not exist.
    pub file: &'a Path,
    pub choices: &'a [Choice],
    pub reason: &'a str,
    pub today: Date,
    pub last_day: Option<Date>,
}

impl Accept<'_> {
    /// Puts a rule into the draft for each finding that can have one.
    pub(crate) fn add_to<'a>(
        &'a self,
        draft: &mut Draft,
        report: &'a Report,
        outcome: &Outcome,
    ) -> Result<Vec<Step<'a>>> {
        let mut steps: Vec<Step<'a>> = Vec::new();
        for choice in self.choices {
            if steps.iter().any(|step| step.id == choice.id) {
                continue;
            }
            let finding = report.findings.iter().find(|it| it.id == choice.id);
            let result = match finding {
                None => Err("No finding has this id. It may be gone, or be one of other sources."),
                Some(shown) if !choice.is_as_shown(&outcome.findings[shown.position]) => {
                    Err(Choice::NOT_AS_SHOWN)
                }
                Some(shown) => self.add(draft, shown, report, outcome)?.ok_or(INEXACT),
            };
            steps.push(Step {
                id: &choice.id,
                finding,
                result,
            });
        }
        Ok(steps)
    }

    fn add(
        &self,
        draft: &mut Draft,
        shown: &Finding,
        report: &Report,
        outcome: &Outcome,
    ) -> Result<Option<Holds>> {
        let Some(rule) = ExactRule::of(report, shown) else {
            return Ok(None);
        };
        // The time of the write ties a rule to a hidden value, and says nothing about that value.
        let written_at = shown.changed_by.as_ref().and_then(|by| by.time);
        let written_at = written_at.filter(|_| rule.value.is_none());
        let holds = match (&rule.value, written_at) {
            (Some(_), _) => Holds::WhileTheSame,
            (None, Some(_)) => Holds::UntilWritten,
            (None, None) => Holds::ForAnyValue,
        };
        let mut trial = draft.clone();
        let position = self.write(&mut trial, &self.entries(rule, written_at))?;
        let config = Config::parse(&trial.text(self.file)?)?;
        let rules = IgnoreRules::new(&config.ignore[position..=position], None, self.today);
        let selects = |finding: &model::Finding| rules.first_for(finding).is_some();
        let others = (report.findings.iter()).filter(|it| {
            it.verdict.is_open() && (&it.resource, &it.path) != (&shown.resource, &shown.path)
        });
        let mut others = others.map(|it| &outcome.findings[it.position]);
        if !selects(&outcome.findings[shown.position]) || others.any(selects) {
            return Ok(None);
        }
        *draft = trial;
        Ok(Some(holds))
    }

    /// Each key that such a rule may have, in the order of writing.
    fn entries(&self, rule: ExactRule<'_>, written_at: Option<Timestamp>) -> [Entry; 8] {
        let selectors = (rule.resource.iter()).map(|(key, name)| (*key, *name));
        [
            ("resource", Some(selectors.collect())),
            ("path", Some(json!(rule.path))),
            ("value", rule.value),
            ("writtenAt", written_at.map(|time| json!(time))),
            ("comparison", Some(json!(rule.comparison))),
            ("target", rule.target.map(|target| json!(target))),
            ("reason", Some(json!(self.reason))),
            ("expires", self.last_day.map(|day| json!(day))),
        ]
        .map(|(key, value)| (key, value.and_then(|it| Value::deserialize(it).ok())))
    }

    /// Returns the rule's position. It takes that of an earlier acceptance of the same field, which
    /// would otherwise stay behind and match nothing.
    fn write(&self, draft: &mut Draft, entries: &[Entry]) -> Result<usize> {
        draft.update(self.file, 0, |config| {
            config.set_at(&["version"], Value::Int(Config::VERSION));
            Ok(())
        })?;
        let documents = draft.documents(self.file)?;
        let rules = documents
            .first()
            .map_or(&[][..], |it| it.items_at(&["ignore"]));
        let position = rules.iter().position(|rule| is_superseded(rule, entries));
        let position = position.unwrap_or(rules.len());
        // One key at a time, since that decides their order.
        for (key, value) in entries {
            draft.update(self.file, 0, |config| {
                let mut rules = config.items_at(&["ignore"]).to_vec();
                rules.resize(rules.len().max(position + 1), Value::empty_map());
                let rule = rules[position].as_map_mut().context("a rule is no map")?;
                match value {
                    Some(value) => rule.insert(key, value.clone()),
                    None => drop(rule.remove(key)),
                }
                config.set_at(&["ignore"], Value::List(rules));
                Ok(())
            })?;
        }
        Ok(position)
    }
}

/// A key of a rule, and its value if the rule has it.
type Entry = (&'static str, Option<Value>);

fn is_superseded(rule: &Value, entries: &[Entry]) -> bool {
    const PLACE: [&str; 4] = ["resource", "path", "comparison", "target"];
    let mut place = entries.iter().filter(|(key, _)| PLACE.contains(key));
    place.all(|(key, value)| rule.get(key) == value.as_ref())
        && (rule.entries_at(&[])).all(|(key, _)| entries.iter().any(|entry| entry.0 == key))
}
