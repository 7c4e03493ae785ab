//! The user's corrections to what driftsift takes to be secret.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::rule::{PathSelector, Rule};
use crate::input::typed;
use crate::model::{Finding, Subject};
use crate::source::Trust;
use crate::value::{FieldPath, Pattern, Step, Value};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SecretRules {
    /// Values to hide, wherever they turn up. These come before `reveal`.
    hide: Option<Vec<SecretRule>>,
    /// Values to show although they look secret; never a Secret's data or what a deployer marks.
    reveal: Option<Vec<SecretRule>>,
}

/// Selects values as an ignore rule selects findings.
#[derive(Deserialize, JsonSchema)]
#[schemars(extend("not" = {"anyOf": [{"required": ["expires"]}, {"required": ["value"]}, {"required": ["writtenAt"]}]}))]
struct SecretRule(Rule);

impl SecretRule {
    fn validate(&self) -> Result<(), &'static str> {
        if self.0.selects_everything() {
            Err(
                "this rule would cover every value; give it a resource, labels, a path or a \
                 manager",
            )
        } else if self.0.expires.is_some() {
            Err("only an ignore rule can expire; delete `expires`")
        } else if self.0.names_a_value() {
            Err("only an ignore rule can name a value; delete `value` or `writtenAt`")
        } else {
            Ok(())
        }
    }

    /// The places that it covers. `is_whole` says whether a whole object is being shown.
    fn places(&self, is_whole: bool) -> Option<Pattern> {
        match &self.0.path {
            Some(PathSelector::Inside(pattern)) => Some(pattern.clone()),
            Some(PathSelector::Whole) if !is_whole => None,
            _ => "**".parse().ok(),
        }
    }
}

/// The places to hide, and those to reveal.
type Places = (Vec<Pattern>, Vec<Pattern>);

impl SecretRules {
    /// `text` is the file that the rules are from.
    pub(super) fn validate(&self, text: &str) -> Result<()> {
        for (key, rules) in [("hide", &self.hide), ("reveal", &self.reveal)] {
            for (index, rule) in rules.iter().flatten().enumerate() {
                let place = FieldPath::of(&["secrets", key]).join(&[Step::index(index)]);
                rule.validate()
                    .map_err(|message| typed::error_at(text, &place, message))?;
            }
        }
        Ok(())
    }

    pub(super) fn hide_too(&mut self, other: Self) {
        (self.hide.get_or_insert_default()).extend(other.hide.into_iter().flatten());
    }

    pub(super) fn admit(&self, trust: &Trust) -> Result<()> {
        match self.reveal.iter().flatten().next() {
            Some(_) => trust.require("`secrets.reveal`, which can print a credential,"),
            None => Ok(()),
        }
    }

    /// By the rules that hold for this object whatever is found in it.
    pub(crate) fn places_in(&self, subject: &Subject, labels: &Value, target: &str) -> Places {
        self.places(false, |rule| {
            rule.selects_target(target) && rule.selects_object(subject, labels)
        })
    }

    pub(crate) fn places_for(&self, finding: &Finding, target: &str) -> Places {
        self.places(finding.difference.path.is_empty(), |rule| {
            rule.selects_target(target) && rule.selects_but_for_path(finding)
        })
    }

    fn places(&self, is_whole: bool, selects: impl Fn(&Rule) -> bool) -> Places {
        let of = |rules: &Option<Vec<SecretRule>>| {
            let selecting = rules.iter().flatten().filter(|rule| selects(&rule.0));
            selecting.filter_map(|rule| rule.places(is_whole)).collect()
        };
        (of(&self.hide), of(&self.reveal))
    }
}
