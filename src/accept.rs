//! `driftsift accept`: adds a rule to the configuration for each chosen finding.

use std::path::Path;

use anyhow::{Context, Result};
use jiff::Timestamp;
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::json;

use crate::config::{Config, IgnoreRules};
use crate::edit::Draft;
use crate::model::{self, Comparison, Outcome};
use crate::repair::Choice;
use crate::report::accept::{Holds, Step};
use crate::report::{ExactRule, Finding, Report};
use crate::value::Value;

const INEXACT: &str = "No rule can select this finding alone. Write a wider one by hand, if you \
                       accept all that it covers.";

const UNTIED: &str = "A rule cannot be tied to its value or to the time of its write, so it would hide \
                      later edits too. Write one by hand if you want that.";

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
                // What a rule accepts has no stamp, and that rule is tied to the same value.
                Some(shown)
                    if !shown.accepted
                        && !choice.is_as_shown(&outcome.findings[shown.position]) =>
                {
                    Err(Choice::NOT_AS_SHOWN)
                }
                Some(shown) => self.add(draft, shown, report, outcome)?,
            };
            steps.push(Step {
                id: &choice.id,
                finding,
                result,
            });
        }
        Ok(steps)
    }

    /// The inner error says why the finding can have no rule.
    fn add(
        &self,
        draft: &mut Draft,
        shown: &Finding,
        report: &Report,
        outcome: &Outcome,
    ) -> Result<Result<Holds, &'static str>> {
        let Some(mut rule) = ExactRule::of(report, shown) else {
            return Ok(Err(INEXACT));
        };
        let finding = &outcome.findings[shown.position];
        let is_valueless = shown.path.is_none() && shown.comparison == Comparison::Drift;
        // The time of the write ties a rule to a hidden value, and says nothing about that value.
        let (holds, written_at) = match finding.last_written() {
            _ if rule.value.is_some() || is_valueless => (Holds::WhileTheSame, None),
            Some(time) => (Holds::UntilWritten, Some(time)),
            None => return Ok(Err(UNTIED)),
        };
        rule.value = rule.value.take().or(rule.shown_part.take());
        let is_other = |it: &&Finding| {
            (&it.resource, &it.path, &it.after) != (&shown.resource, &shown.path, &shown.after)
        };
        let others = report.findings.iter().filter(is_other);
        let others = Vec::from_iter(others.map(|it| &outcome.findings[it.position]));

        let (entries, mut trial) = (self.entries(rule, written_at), draft.clone());
        trial.update(self.file, 0, |config| {
            config.set_at(&["version"], Value::Int(Config::VERSION));
            Ok(())
        })?;
        // An earlier acceptance of the field would otherwise stay behind and match nothing.
        let (config, document) = (self.config_in(&trial)?, trial.documents(self.file)?);
        let rules = document
            .first()
            .map_or(&[][..], |it| it.items_at(&["ignore"]));
        let is_superseded = |&at: &usize| {
            is_for_same_place(&rules[at], &entries) && !self.selects(&config, at, &others)
        };
        let position = (0..rules.len()).find(is_superseded).unwrap_or(rules.len());
        self.write(&mut trial, position, &entries)?;

        let config = self.config_in(&trial)?;
        if !self.selects(&config, position, &[finding]) || self.selects(&config, position, &others)
        {
            return Ok(Err(INEXACT));
        }
        *draft = trial;
        Ok(Ok(holds))
    }

    fn config_in(&self, draft: &Draft) -> Result<Config> {
        Config::parse(&draft.text(self.file)?)
    }

    /// Whether the rule at this position selects any of the findings.
    fn selects(&self, config: &Config, position: usize, findings: &[&model::Finding]) -> bool {
        let rule = IgnoreRules::new(&config.ignore[position..=position], None, self.today);
        findings.iter().any(|it| rule.first_for(it).is_some())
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

    fn write(&self, draft: &mut Draft, position: usize, entries: &[Entry]) -> Result<()> {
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
        Ok(())
    }
}

/// A key of a rule, and its value if the rule has it.
type Entry = (&'static str, Option<Value>);

/// Whether it is a rule as `accept` writes one, for whichever value.
fn is_for_same_place(rule: &Value, entries: &[Entry]) -> bool {
    const PLACE: [&str; 4] = ["resource", "path", "comparison", "target"];
    let mut place = entries.iter().filter(|(key, _)| PLACE.contains(key));
    // A field's rule with no value says more, and is the user's own.
    let is_tied = rule.get("value").or(rule.get("writtenAt")).is_some();
    place.all(|(key, value)| rule.get(key) == value.as_ref())
        && (is_tied || rule.str_at(&["path"]).is_none())
        && (rule.entries_at(&[])).all(|(key, _)| entries.iter().any(|entry| entry.0 == key))
}
