//! What the tracking issue remembers from one run to the next.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

use super::hidden;
use crate::report::Report;
use crate::report::markdown::{History, Page, Sighting};

/// The part of an issue's body that the ledger may take, in percent.
const SHARE: usize = 37;

/// Stored in issues, so fields may be added but never changed.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Ledger {
    /// The most dangerous first, as many as fit.
    findings: Vec<Sighting>,
    /// Whether some did not fit.
    partial: bool,
    /// Of every finding's key, so that a change shows among those that did not fit too.
    digest: String,
    /// The targets that have findings.
    pub targets: BTreeSet<String>,
    /// When the newest report of each target was made.
    checked: BTreeMap<String, Timestamp>,
}

impl Ledger {
    /// Whether the issue already reflects a later check of this report's target.
    pub(super) fn supersedes(&self, report: &Report) -> bool {
        // Earlier releases stored no time of the check, but it is no earlier than any sighting.
        let newest = self.checked.get(&report.target).copied().or_else(|| {
            let of_target = self.findings.iter().filter(|it| it.target == report.target);
            of_target.filter_map(|it| it.since).max()
        });
        // A time in the future comes from a wrong clock, and must not silence every later run.
        let newest = newest.filter(|newest| *newest <= Timestamp::now());
        report.checked_at.is_some_and(|time| Some(time) < newest)
    }

    /// The ledger after this run, and what changed.
    pub(super) fn advance(&self, page: &Page, now: Timestamp) -> (Self, History) {
        let known: HashMap<_, _> = self
            .findings
            .iter()
            .map(|it| (it.key(), it.since))
            .collect();
        let mut history = History::default();
        let mut findings = Vec::new();
        for (report, finding) in page.findings() {
            let mut sighting = Sighting::of(report, finding);
            match known.get(&sighting.key()) {
                Some(since) => sighting.since = *since,
                // It may be one of those that did not fit.
                None if self.partial => {}
                None => {
                    sighting.since = Some(now);
                    history.new.insert(sighting.key());
                }
            }
            if let Some(since) = sighting.since {
                history.since.insert(sighting.key(), since);
            }
            findings.push(sighting);
        }

        let current: HashSet<_> = findings.iter().map(Sighting::key).collect();
        let absent = self
            .findings
            .iter()
            .filter(|it| !current.contains(&it.key()));
        let ignored = page.ignored();
        for sighting in absent.cloned() {
            if ignored.contains(&sighting.key()) {
                history.ignored.push(sighting);
            } else if sighting.was_looked_for(page) {
                history.resolved.push(sighting);
            } else {
                history.unseen.push(sighting);
            }
        }
        findings.extend(history.unseen.iter().cloned());

        // What did not fit cannot be carried over, so a blind run keeps the old summary of it.
        let blind = self.partial && page.tally().unchecked > 0 && !history.unseen.is_empty();
        let mut targets: BTreeSet<_> = findings.iter().map(|it| it.target.clone()).collect();
        let silent = self.targets.iter().filter(|it| page.missing.contains(it));
        targets.extend(silent.cloned());
        let mut checked = self.checked.clone();
        checked.retain(|target, _| page.missing.contains(target));
        let times = page.reports.iter();
        checked.extend(times.filter_map(|it| Some((it.target.clone(), it.checked_at?))));
        let ledger = Self {
            checked,
            digest: if blind {
                self.digest.clone()
            } else {
                digest_of(&findings)
            },
            partial: blind,
            targets,
            findings,
        };
        (ledger, history)
    }

    pub(super) fn differs_from(&self, other: &Self) -> bool {
        self.digest != other.digest
    }

    /// The ledger as a line of a body that may have so many bytes in all.
    pub(super) fn encode(&self, body_limit: usize) -> Result<String> {
        let (mut ledger, room) = (self.clone(), body_limit * SHARE / 100);
        loop {
            let line = hidden::encode(&ledger)?;
            if line.len() <= room || ledger.findings.is_empty() {
                return Ok(line);
            }
            let fitting = ledger.findings.len() * room / line.len();
            ledger.findings.truncate(fitting * 9 / 10);
            ledger.partial = true;
        }
    }
}

fn digest_of(findings: &[Sighting]) -> String {
    let keys: BTreeSet<_> = findings.iter().map(Sighting::key).collect();
    let keys = keys.iter().map(|(target, id)| format!("{target}\0{id}\0"));
    BASE64_STANDARD.encode(digest(&SHA256, String::from_iter(keys).as_bytes()))
}
