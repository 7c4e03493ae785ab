//! Whether the cluster's own marks bear a record out. No I/O.
//!
//! A client-side apply leaves a copy of what it sent in an annotation. Any deploy leaves its name
//! on the fields that it sent, until someone else changes them.

use std::sync::LazyLock;

use regex::Regex;

use crate::kubernetes::Manager;
use crate::model::{Finding, Writer, agree_at};
use crate::sift::{Pair, Role};
use crate::value::{Side, Value};

/// What the marks on an object say of the recorded value of a field that differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Testimony {
    /// The deployer sent it.
    Deployed,
    /// Whoever changed the field took its mark along.
    Silent,
    /// The deployer sent the live value. Either the record is not what was deployed, or someone
    /// has applied an edited copy with the same tool.
    LiveWasDeployed,
    /// The deployer sent neither.
    AnotherWasDeployed,
}

impl Testimony {
    pub(super) fn on(finding: &Finding, pair: Pair<'_>) -> Self {
        let is_author = |manager: &&Manager| {
            (finding.author.as_ref())
                .is_some_and(|author| author.name == manager.name && author.time == manager.time)
        };
        let mut authors = pair.live.managers.iter().filter(is_author).peekable();
        let is_deployers =
            authors.peek().is_some() && authors.all(|author| pair.role(author) == Role::Deployer);
        let copy = (pair.live.last_applied())
            .filter(|_| deployers_entry(pair).is_some_and(Manager::keeps_last_applied));
        // Nobody owns an absence.
        let lacks_it_too = |copy| {
            finding.difference.after.is_none()
                && finding.difference.path.follow(copy, Side::Before).is_none()
        };
        match copy {
            Some(copy) if agree_at(&finding.difference.path, copy, pair.recorded) => Self::Deployed,
            _ if is_deployers || copy.is_some_and(lacks_it_too) => Self::LiveWasDeployed,
            Some(_) => Self::AnotherWasDeployed,
            None => Self::Silent,
        }
    }

    pub(super) fn contradicts(self) -> bool {
        matches!(self, Self::LiveWasDeployed | Self::AnotherWasDeployed)
    }
}

/// A tool that turns to server-side apply leaves its old entry, so this is the one it uses now.
pub(super) fn deployers_entry<'a>(pair: Pair<'a>) -> Option<&'a Manager> {
    let is_deployers = |manager: &&Manager| {
        manager.subresource.is_empty()
            && manager.name != Writer::REPAIR
            && pair.role(manager) == Role::Deployer
    };
    let entries = pair.live.managers.iter().filter(is_deployers);
    entries.max_by_key(|manager| {
        // An entry that holds nothing but kubectl's annotation applies nothing.
        let applies = manager.applies_server_side() && manager.name != "kubectl-last-applied";
        (
            applies,
            manager.keeps_last_applied(),
            manager.leaves().len(),
        )
    })
}

/// Whether `recorded` has something that a pipeline may fill in on the way, such as `${TAG}`, and
/// that the live value does not show to be meant as it stands.
pub(super) fn has_placeholder(recorded: &Value, live: Option<&Value>) -> bool {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
        // Scripts and alerts are full of the last two forms, so those count only in a single word.
        let anywhere = r"\$\{\w[^}]*\}|\$[A-Z]+_[A-Z_]+|__[A-Z][A-Z_]*__";
        Regex::new(&[anywhere, r"^\S*(\$[A-Z]{2,}|\{\{[^}]*\}\})\S*$"].join("|"))
            .expect("the pattern is valid")
    });
    let is_live = |placeholder: &str| {
        let has_it = &mut |value: &Value| value.as_str().is_some_and(|it| it.contains(placeholder));
        live.is_some_and(|live| live.any(has_it))
    };
    recorded.any(&mut |value| {
        let mut found = PLACEHOLDER.find_iter(value.as_str().unwrap_or_default());
        found.any(|placeholder| !is_live(placeholder.as_str()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    #[test]
    fn a_placeholder_is_told_from_a_script_that_was_deployed() {
        for (recorded, live, expected) in [
            ("'web:${TAG}'", "web:2", true),
            ("'web:$TAG'", "web:2", true),
            ("'web:__TAG__'", "web:2", true),
            ("host = $DB_HOST", "host = db", true),
            ("'{{ .Tag }}'", "'2'", true),
            ("'host = ${db_host:-local}; x'", "host = db; x", true),
            ("'echo ${HOME}; sleep 1'", "'echo ${HOME}; sleep 9'", false),
            ("'echo $HOME'", "echo", false),
            ("'{{ $labels.pod }} is down'", "down", false),
            ("'--host=$(HOST)'", "--host=a", false),
        ] {
            let found = has_placeholder(&yaml(recorded), Some(&yaml(live)));
            assert_eq!(found, expected, "{recorded}");
        }
    }
}
