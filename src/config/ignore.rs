//! The user's rules for findings that are known and accepted.

use std::cell::Cell;
use std::collections::HashMap;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use schemars::JsonSchema;
use serde::Deserialize;

use super::rule::Rule;
use crate::model::Finding;

/// Rules expire by the day in UTC, so that every machine agrees.
pub(crate) fn day_of(time: Timestamp) -> Date {
    Offset::UTC.to_datetime(time).date()
}

/// Makes the findings that it selects `ignored`.
#[derive(Deserialize, JsonSchema)]
#[schemars(extend("required" = ["reason"]))]
pub(crate) struct IgnoreRule(pub(super) Rule);

impl IgnoreRule {
    pub(super) fn validate(&self) -> Result<(), &'static str> {
        if self.0.selects_everything() {
            return Err(
                "this rule would ignore everything; give it a resource, labels, a path or a \
                 manager",
            );
        }
        if self.reason().is_empty() {
            return Err("this rule has no `reason`; say why the finding is acceptable");
        }
        if self.names_a_value() && self.0.path.is_none() {
            return Err("this rule has a `value` and no `path`; say which field has that value");
        }
        Ok(())
    }

    pub(crate) fn names_a_value(&self) -> bool {
        self.0.names_a_value()
    }

    pub(crate) fn reason(&self) -> &str {
        self.0.reason.as_deref().unwrap_or_default().trim()
    }

    pub(crate) fn line(&self) -> usize {
        self.0.line
    }

    fn has_expired(&self, today: Date) -> bool {
        self.0.expires.is_some_and(|last_day| last_day < today)
    }

    /// What to tell the user about this rule once the run is over.
    fn warning(&self, today: Date, is_unused: bool) -> Option<String> {
        let rule = format!(
            "The ignore rule on line {} ({})",
            self.0.line,
            self.reason()
        );
        match self.0.expires.filter(|_| self.has_expired(today)) {
            Some(last_day) => Some(format!(
                "{rule} expired on {last_day}, and no longer applies. Renew it or delete it."
            )),
            None if !is_unused => None,
            None => Some(format!(
                "{rule} matched nothing in this run. Unless it is for other sources, compare it \
                 with the report, or delete it."
            )),
        }
    }
}

/// The rules for one target, arranged so that a finding meets only those that may be for it.
pub(crate) struct IgnoreRules<'a> {
    rules: Vec<&'a IgnoreRule>,
    has_matched: Vec<Cell<bool>>,
    /// The positions of the rules in force that name one object, by that name.
    by_name: HashMap<String, Vec<usize>>,
    /// The positions of the other rules in force.
    general: Vec<usize>,
    today: Date,
}

impl<'a> IgnoreRules<'a> {
    /// With no target, the rules for every target hold.
    pub(crate) fn new(all: &'a [IgnoreRule], target: Option<&str>, today: Date) -> Self {
        let for_target = |rule: &&IgnoreRule| target.is_none_or(|it| rule.0.selects_target(it));
        let rules: Vec<&IgnoreRule> = all.iter().filter(for_target).collect();
        let (mut by_name, mut general) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (position, rule) in rules.iter().enumerate() {
            match rule.0.only_name() {
                _ if rule.has_expired(today) => {}
                Some(name) => by_name.entry(name).or_default().push(position),
                None => general.push(position),
            }
        }
        Self {
            has_matched: vec![Cell::new(false); rules.len()],
            rules,
            by_name,
            general,
            today,
        }
    }

    /// A rule that names the value comes before the others, since it says more.
    pub(crate) fn first_for(&self, finding: &Finding) -> Option<&'a IgnoreRule> {
        let named = self.by_name.get(finding.subject.id.name.as_str());
        // Every rule is tried, so that none is said to match nothing when another matched first.
        let applies = |position: &&usize| {
            let applies = self.rules[**position].0.selects(finding);
            self.has_matched[**position].update(|earlier| earlier || applies);
            applies
        };
        let candidates = named.into_iter().flatten().chain(&self.general);
        let rank = |position: &&usize| (!self.rules[**position].names_a_value(), **position);
        Some(self.rules[*candidates.filter(applies).min_by_key(rank)?])
    }

    /// Unless everything could be checked, what a rule is for may be among the unchecked.
    pub(crate) fn warnings(&self, saw_all: bool) -> impl Iterator<Item = String> {
        let rules = self.rules.iter().zip(&self.has_matched);
        rules.filter_map(move |(rule, matched)| rule.warning(self.today, saw_all && !matched.get()))
    }
}
