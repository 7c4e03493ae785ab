//! Wording that the formats share. The results still need escaping.

use std::fmt;

use jiff::Timestamp;

use super::{Comparison, Edit, Finding, Resource, Risk, Verdict};
use crate::kubernetes::Kind;

impl Resource {
    /// Whether this is a release as a whole, and no object.
    pub(crate) fn is_release(&self) -> bool {
        Kind::new(&self.api_version, &self.kind) == Kind::release()
    }

    /// `namespace/name`, or the name alone.
    pub(crate) fn full_name(&self) -> String {
        match &self.namespace {
            Some(namespace) => format!("{namespace}/{}", self.name),
            None => self.name.clone(),
        }
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.kind, self.full_name())?;
        match &self.cluster {
            Some(cluster) => write!(formatter, " in {cluster}"),
            None => Ok(()),
        }
    }
}

impl Comparison {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Drift => "drift",
            Self::Change => "change",
        }
    }
}

impl Verdict {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Real => "real",
            Self::Unknown => "unknown",
            Self::Ignored => "ignored",
            Self::Spurious => "spurious",
        }
    }
}

impl Finding {
    /// What happened, as a past participle.
    pub(crate) fn verb(&self) -> &'static str {
        match (self.edit, &self.path) {
            (Edit::Added, None) => "created",
            (Edit::Removed, None) => "deleted",
            (Edit::Added, _) => "added",
            (Edit::Removed, _) => "removed",
            (Edit::Changed, _) => "changed",
            (Edit::Reordered, _) => "reordered",
            (Edit::Replaced, _) => "replaced",
            (Edit::Orphaned, _) => "orphaned",
        }
    }

    /// `drift` or `change` if it is real, and else its verdict.
    pub(crate) fn label(&self) -> &'static str {
        match self.verdict {
            Verdict::Real => self.comparison.word(),
            other => other.word(),
        }
    }

    /// Whether it is a change that is merged already, and does no harm that a reviewer of another
    /// must hear of.
    pub(crate) fn is_folded(&self) -> bool {
        let is_dangerous = self.fails_deploy || self.replaces || self.risk == Risk::Deletion;
        self.in_base && !is_dangerous
    }

    pub(crate) fn why_hidden(&self) -> String {
        match &self.hidden_because {
            Some(reason) => format!("values hidden: {reason}"),
            None => "values hidden".to_owned(),
        }
    }

    /// Whether it says that a release has failed or is stuck.
    pub(crate) fn is_release_status(&self) -> bool {
        self.resource.is_release() && self.path.as_deref() == Some("status")
    }
}

/// The name of a check, unless its user gave it none.
pub(crate) fn given_name(target: &str) -> Option<&str> {
    (target != "default").then_some(target)
}

/// At most `longest` bytes of the text, and an ellipsis if that is not all.
pub(crate) fn shortened(text: &str, longest: usize) -> String {
    if text.len() <= longest {
        text.to_owned()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(longest)])
    }
}

/// `Services`, `Ingresses`, `NetworkPolicies`.
pub(crate) fn plural(kind: &str) -> String {
    match kind.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{stem}ies"),
        _ if kind.ends_with("ts") => kind.to_owned(),
        _ if kind.ends_with(['s', 'x']) => format!("{kind}es"),
        _ => format!("{kind}s"),
    }
}

/// `1340` as `1,340`.
pub(crate) fn thousands(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// `1 object`, `1,340 objects`.
pub(crate) fn counted(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", thousands(number))
}

/// `2 days ago`.
pub(crate) fn ago(then: Timestamp, now: Timestamp) -> String {
    let minutes = usize::try_from((now.as_second() - then.as_second()) / 60).unwrap_or(0);
    match minutes {
        0 => "just now".to_owned(),
        1..60 => format!("{} ago", counted(minutes, "minute")),
        60..1440 => format!("{} ago", counted(minutes / 60, "hour")),
        _ => format!("{} ago", counted(minutes / 1440, "day")),
    }
}
