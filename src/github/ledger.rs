//! What the tracking issue remembers from one run to the next.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

use super::hidden;
use crate::report::markdown::{History, Page, Sighting};

/// The part of an issue's body that the ledger may take.
const ROOM: usize = 24_000;

/// Stored in issues, so fields may be added but never changed.
#[derive(Default, Serialize, Deserialize)]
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
}

impl Ledger {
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
        (history.resolved, history.unseen) =
            absent.cloned().partition(|it| it.was_looked_for(page));
        findings.extend(history.unseen.iter().cloned());

        // What did not fit cannot be carried over, so a blind run keeps the old summary of it.
        let blind = self.partial && page.tally().unchecked > 0 && !history.unseen.is_empty();
        let mut targets: BTreeSet<_> = findings.iter().map(|it| it.target.clone()).collect();
        let silent = self.targets.iter().filter(|it| page.missing.contains(it));
        targets.extend(silent.cloned());
        let ledger = Self {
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

    /// The ledger as a line of the body.
    pub(super) fn encode(mut self) -> Result<String> {
        loop {
            let line = hidden::encode(&self)?;
            if line.len() <= ROOM || self.findings.is_empty() {
                return Ok(line);
            }
            let fitting = self.findings.len() * ROOM / line.len();
            self.findings.truncate(fitting * 9 / 10);
            self.partial = true;
        }
    }
}

fn digest_of(findings: &[Sighting]) -> String {
    let keys: BTreeSet<_> = findings.iter().map(Sighting::key).collect();
    let keys = keys.iter().map(|(target, id)| format!("{target}\0{id}\0"));
    BASE64_STANDARD.encode(digest(&SHA256, String::from_iter(keys).as_bytes()))
}
