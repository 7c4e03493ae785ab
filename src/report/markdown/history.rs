//! How this run's findings relate to those of earlier runs.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::escape::{self, code};
use super::fit::{Rank, Section};
use super::{Page, list};
use crate::kubernetes::fields::WAYS_TO_THE_POD;
use crate::report::causes::Cause;
use crate::report::words::{counted, thousands};
use crate::report::{Finding, Report, Resource};

/// A finding as later runs remember it, without its values. This is stored in issues and review
/// comments, so fields may be added but never changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sighting {
    pub target: String,
    pub id: String,
    pub resource: Resource,
    pub path: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<Timestamp>,
    /// The name of the object in the cluster that deploys the resource, if one does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    application: Option<String>,
}

impl Sighting {
    pub(crate) fn of(report: &Report, finding: &Finding) -> Self {
        let application = (finding.declared_by.as_ref()).and_then(|by| by.text("application"));
        Self {
            application: application.map(str::to_owned),
            target: report.target.clone(),
            id: finding.id.clone(),
            resource: finding.resource.clone(),
            path: finding.path.clone(),
            since: None,
        }
    }

    pub(crate) fn key(&self) -> (String, String) {
        (self.target.clone(), self.id.clone())
    }

    /// Whether this run looked where the finding was, so that its absence means it is gone.
    pub(crate) fn was_looked_for(&self, page: &Page) -> bool {
        // An unread release or application hides objects that the report cannot list.
        let may_hide = |resources: &[Resource]| {
            let hides = |it: &Resource| {
                *it == self.resource
                    || it.is_release()
                    || self.application.as_ref() == Some(&it.name)
            };
            resources.is_empty() || resources.iter().any(hides)
        };
        let reports = page.reports.iter().filter(|it| it.target == self.target);
        let mut unchecked = reports.flat_map(|report| &report.unchecked);
        !page.missing.contains(&self.target) && !unchecked.any(|it| may_hide(&it.resources))
    }

    pub(crate) fn describe(&self, page: &Page) -> String {
        let name = page.prefix(&self.target) + &escape::resource(&self.resource);
        match &self.path {
            Some(path) => format!("{name}, {}", code(short_path(path))),
            None => name,
        }
    }
}

#[derive(Default)]
pub(crate) struct History {
    /// When each current finding was first seen, by target and id, if that is known.
    pub since: HashMap<(String, String), Timestamp>,
    pub new: HashSet<(String, String)>,
    pub resolved: Vec<Sighting>,
    /// Earlier findings that are still there, and that a rule or a baseline now covers.
    pub ignored: Vec<Sighting>,
    /// Earlier findings that this run could not look for.
    pub unseen: Vec<Sighting>,
}

impl History {
    /// The day on which the oldest of its findings was first seen, and how many are new.
    pub(super) fn age(&self, cause: &Cause) -> String {
        let keys = (cause.findings()).map(|it| (it.report.target.clone(), it.finding.id.clone()));
        let (new, old): (Vec<_>, Vec<_>) = keys.partition(|key| self.new.contains(key));
        let since = old.iter().filter_map(|key| self.since.get(key)).min();
        match (since.map(|it| it.strftime("%Y-%m-%d")), new.len()) {
            (Some(day), 0) => day.to_string(),
            (Some(day), new) => format!("{day}, **{} new**", thousands(new)),
            (None, 0) => String::new(),
            (None, _) => "**new**".to_owned(),
        }
    }

    pub(super) fn sections(&self, page: &Page) -> [Section; 3] {
        let section = |sightings: &[Sighting], what: &str| {
            let title = format!("{} {what}", counted(sightings.len(), "finding"));
            let items = sightings.iter().map(|sighting| sighting.describe(page));
            let section = list(Rank::History, "earlier finding", items);
            // What is over has room in the open only when nothing else needs attention.
            if page.is_clean() {
                section.under(&format!("**{title}**\n\n"))
            } else {
                section.folded(&title, Rank::History)
            }
        };
        [
            section(&self.resolved, "resolved"),
            section(&self.ignored, "still there, and now ignored"),
            section(&self.unseen, "that this run could not check again"),
        ]
    }
}

/// A path without the way to the pod, which is the same in every workload.
fn short_path(path: &str) -> &str {
    WAYS_TO_THE_POD
        .iter()
        .find_map(|way| path.strip_prefix(&way.join("."))?.strip_prefix('.'))
        .unwrap_or(path)
}
