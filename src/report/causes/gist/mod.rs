//! A cause in the three cells of a row: whom it concerns, which field, and its old and new value.

mod single;

use std::cmp::Reverse;

use super::{Cause, Difference, Topic, distinct};
use crate::report::Resource;
use crate::report::phrase::{self, Phrase, code, first_of, name, prose, words};
use crate::report::values::brief;
use crate::report::words::{counted, plural, thousands};
use crate::report::yaml::scalar;

const MOST_NAMED: usize = 2;
const MOST_ITEMS: usize = 6;
/// A browser cannot break a path, so a longer one would push the values out of sight.
const LONGEST_LABEL: usize = 38;

pub(crate) struct Gist {
    pub field: Phrase,
    pub value: Phrase,
}

impl Cause<'_> {
    /// ``Deployment `shop/web` ``, or `6 Deployments`.
    pub(crate) fn subject(&self) -> Phrase {
        match self.topic {
            Topic::Rename(_) => phrase::resource(&self.first().resource),
            _ => subject(&self.resources()),
        }
    }

    pub(crate) fn gist(&self) -> Gist {
        let first = &self.differences[0];
        let (verb, count) = (self.first().verb(), self.differences.len());
        let (field, value) = match self.topic {
            Topic::Single | Topic::Upgrade(..) => return first.gist(),
            Topic::Similar if first.is_argument() => {
                let values = self.differences.iter().map(Difference::values);
                (first.field(), first_of(values, MOST_ITEMS, "; "))
            }
            Topic::Similar if self.first().path.is_none() => {
                let names = self.resources().into_iter().map(|it| code(&it.name));
                (words(verb), first_of(names, MOST_NAMED, ", "))
            }
            Topic::Similar => {
                let names = self
                    .differences
                    .iter()
                    .filter_map(|it| it.path.distinction());
                (
                    code(narrowed(&first.path.shape())),
                    tally(count, verb, names),
                )
            }
            Topic::Writer(manager) => {
                let fields = counted(self.findings().count(), "field");
                (words(format!("{fields} {verb}")), question(manager))
            }
            Topic::Rename(_) => (words("renamed"), self.rename()),
            Topic::Checksums => (words("configuration checksum"), self.restart()),
            Topic::Schema(_) => {
                let names = self
                    .differences
                    .iter()
                    .filter_map(|it| it.path.field_from_end(0));
                let value = match count {
                    1 if verb == "changed" => code(first.label()) + " " + first.values(),
                    _ => tally(count, verb, names),
                };
                (words("schema"), value)
            }
            Topic::Dashboards => (words("dashboards"), self.verbs()),
            Topic::Descriptions => (words("descriptions"), self.verbs()),
            Topic::VersionLabels => (words("version labels"), self.versions()),
        };
        Gist { field, value }
    }

    /// The chart's version as a sentence, for a cause that is one.
    pub(crate) fn chart_version(&self) -> Phrase {
        let releases = self.resources().into_iter().map(|it| code(it.full_name()));
        let sentence = words("The chart of ") + first_of(releases, MOST_NAMED, ", ") + ": ";
        let sentence = sentence + self.differences[0].values() + ".";
        match &self.first().note {
            Some(note) => sentence + " " + prose(note),
            None => sentence,
        }
    }

    fn rename(&self) -> Phrase {
        let Some(old_name) = &self.first().renamed_from else {
            return self.differences[0].values();
        };
        let renamed = words("from ") + code(old_name);
        match self
            .findings()
            .filter(|it| it.finding.path.is_some())
            .count()
        {
            0 => renamed,
            references => renamed + words(format!(", with {}", counted(references, "reference"))),
        }
    }

    fn restart(&self) -> Phrase {
        let restarts = self.findings().any(|it| it.finding.restarts);
        words(match (restarts, self.first().label()) {
            (true, _) if !self.first().is_certain() => "the pods may restart to load it",
            (true, _) => "the pods restart to load it",
            (false, _) => "new pods load the changed configuration",
        })
    }

    /// `19 changed, 1 created`.
    fn verbs(&self) -> Phrase {
        let verbs = self.findings().map(|it| it.finding.verb());
        let count = |verb| {
            let count = verbs.clone().filter(|it| *it == verb).count();
            words(format!("{} {verb}", thousands(count)))
        };
        first_of(
            distinct(verbs.clone()).into_iter().map(count),
            usize::MAX,
            ", ",
        )
    }

    /// The commonest pair of versions.
    fn versions(&self) -> Phrase {
        let differences = self.differences.iter();
        let length = |it: &Difference| it.after.as_deref().map(|after| brief(after).len());
        let commonest = differences
            .clone()
            .min_by_key(|it| (Reverse(it.findings.len()), length(it)));
        let values = commonest.map(Difference::values).unwrap_or_default();
        match distinct(differences.map(|it| (&it.before, &it.after))).len() {
            1 => values,
            _ => values + " and others",
        }
    }
}

pub(crate) fn subject(resources: &[&Resource]) -> Phrase {
    const WORKLOADS: [&str; 5] = ["Deployment", "StatefulSet", "DaemonSet", "CronJob", "Job"];
    let kinds = distinct(resources.iter().map(|it| &*it.kind));
    let noun = match (resources, &kinds[..]) {
        ([only], _) => return phrase::resource(only),
        (_, [kind]) => name(plural(kind)),
        _ if kinds.iter().all(|kind| WORKLOADS.contains(kind)) => words("workloads"),
        _ => words("objects"),
    };
    words(thousands(resources.len())) + " " + noun
}

/// ``5 added: `a`, `b` and 3 more``.
fn tally<'a>(count: usize, verb: &str, names: impl Iterator<Item = &'a str>) -> Phrase {
    let (lead, names) = (
        words(format!("{} {verb}", thousands(count))),
        distinct(names),
    );
    if names.is_empty() {
        return lead;
    }
    let most = if names[0].len() > LONGEST_LABEL {
        1
    } else {
        MOST_NAMED
    };
    lead + ": " + first_of(names.into_iter().map(|it| code(narrowed(it))), most, ", ")
}

/// The start and the end of a long name or path, which tell more than its middle.
fn narrowed(text: &str) -> String {
    if text.len() <= LONGEST_LABEL {
        return text.to_owned();
    }
    let start = &text[..text.floor_char_boundary(LONGEST_LABEL / 2)];
    let end = &text[text.ceil_char_boundary(text.len() + 1 - LONGEST_LABEL / 2)..];
    format!("{start}…{end}")
}

fn question(manager: &str) -> Phrase {
    let setting = |role: &str| code(format!("managers: {{{role}: [{}]}}", scalar(manager)));
    let question = words("Is ") + code(manager) + " a controller or a person? Put ";
    question
        + setting("controllers")
        + " or "
        + setting("people")
        + " in "
        + code("driftsift.yaml")
        + "."
}
