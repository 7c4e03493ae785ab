//! What the deploy will fail on, destroy, overwrite and restart, in a bounded number of sentences.

use super::path::Path;
use super::{Reported, distinct, grouped_by};
use crate::report::phrase::{self, Phrase, code, first_of, name, prose, words};
use crate::report::words::counted;
use crate::report::{Comparison, Edit, Finding, Report, Verdict};

const MOST_NAMED: usize = 3;
const MOST_FAILURES: usize = 2;
/// The kinds that take data or other objects with them, and so must be among those named.
const HOLDS_DATA: [&str; 5] = [
    "Namespace",
    "CustomResourceDefinition",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "StatefulSet",
];

pub(crate) struct Consequences {
    pub failures: Vec<Phrase>,
    /// What is deleted, what is replaced, and which drift is overwritten.
    pub losses: Vec<Phrase>,
    pub restarts: Option<Phrase>,
}

pub(crate) fn of(reports: &[Report]) -> Consequences {
    let teller = Teller { reports };
    let is_deleted = |it: &Finding| {
        it.verdict != Verdict::Spurious
            && !it.fails_deploy
            && (it.comparison, it.edit, &it.path) == (Comparison::Change, Edit::Removed, &None)
    };
    let is_replaced = |it: &Finding| {
        it.verdict != Verdict::Spurious
            && !it.fails_deploy
            && (it.replaces || it.edit == Edit::Replaced)
    };
    let losses = [
        teller.on_objects(["deletes", "delete"], "object", is_deleted),
        teller.on_objects(
            ["deletes and recreates", "delete and recreate"],
            "object",
            is_replaced,
        ),
        teller.overwrites(),
    ];
    Consequences {
        failures: teller.failures(),
        losses: losses.into_iter().flatten().collect(),
        restarts: teller.on_objects(["restarts", "restart"], "workload", |it| it.restarts),
    }
}

struct Teller<'a> {
    reports: &'a [Report],
}

impl<'a> Teller<'a> {
    /// The findings that pass the test for certain, and those that only may. Excused findings
    /// are among them: the deploy knows of no ignore rule, and a random annotation restarts pods.
    fn certain_and_possible(&self, test: fn(&Finding) -> bool) -> [Vec<Reported<'a>>; 2] {
        let findings = Reported::all(self.reports, test);
        let (possible, certain) = findings.partition(|it| !it.finding.is_certain());
        [certain, possible]
    }

    /// One sentence for each reason, which gives the way round it too.
    fn failures(&self) -> Vec<Phrase> {
        let both = self.certain_and_possible(|it| it.fails_deploy);
        let reasons = grouped_by(both.concat(), |it| {
            Some((it.finding.is_certain(), &it.finding.note))
        });
        let mut sentences = Vec::new();
        for findings in reasons.iter().take(MOST_FAILURES) {
            let finding = findings[0].finding;
            let lead = match (finding.is_certain(), finding.comparison) {
                (false, _) => "Deploying may fail on ",
                (_, Comparison::Drift) => "Deploying fails on drift in ",
                (_, Comparison::Change) => "Deploying fails on ",
            };
            let sentence = words(lead) + self.places(findings) + ".";
            sentences.push(match &finding.note {
                Some(note) => sentence + " " + prose(note),
                None if finding.comparison == Comparison::Drift => {
                    sentence + " Undo it first, or adopt it in the code."
                }
                None => sentence,
            });
        }
        if let Some(others @ [_, ..]) = reasons.get(MOST_FAILURES..) {
            let is_certain = others[0][0].finding.is_certain();
            let verb = if is_certain {
                "also fails"
            } else {
                "may also fail"
            };
            sentences.push(words(format!("It {verb} on ")) + self.places(&others.concat()) + ".");
        }
        sentences
    }

    fn overwrites(&self) -> Option<Phrase> {
        let told = self.certain_and_possible(Finding::is_lost).map(|findings| {
            let changes = match distinct_places(&findings).len() {
                0 => return None,
                1 => "a change".to_owned(),
                count => counted(count, "change"),
            };
            Some(words(changes) + " made in the cluster: " + self.places(&findings))
        });
        sentences(["overwrites", "overwrite"], told)
    }

    fn on_objects(
        &self,
        verbs: [&str; 2],
        noun: &str,
        test: fn(&Finding) -> bool,
    ) -> Option<Phrase> {
        let [certain, possible] = self.certain_and_possible(test);
        let resources = certain
            .iter()
            .chain(&possible)
            .map(|it| &it.finding.resource);
        let mut certain = distinct(resources.clone().take(certain.len()));
        let mut possible = distinct(resources).split_off(certain.len());
        let told = [&mut certain, &mut possible].map(|resources| {
            resources.sort_by_key(|it| !HOLDS_DATA.contains(&&*it.kind) && !it.is_release());
            let named = first_of(
                resources.iter().map(|it| phrase::resource(it)),
                MOST_NAMED,
                ", ",
            );
            match resources.len() {
                0 => None,
                1 => Some(named),
                count => Some(words(counted(count, noun)) + ": " + named),
            }
        });
        sentences(verbs, told)
    }

    fn places(&self, findings: &[Reported<'a>]) -> Phrase {
        let place = |Reported { report, finding }: Reported<'_>| {
            let what = match finding.path {
                Some(_) => code(whole_of(finding).label()),
                None => words(finding.verb()),
            };
            let place = phrase::resource(&finding.resource) + ", " + what;
            match self.reports {
                [_] => place,
                _ => name(&report.target) + ": " + place,
            }
        };
        first_of(
            distinct_places(findings).into_iter().map(place),
            MOST_NAMED,
            "; ",
        )
    }
}

/// The finding's path, or that of the thing that it is a part of.
fn whole_of(finding: &Finding) -> Path<'_> {
    let mut path = Path::of(finding);
    let depth = finding
        .part_of
        .as_deref()
        .and_then(|whole| path.steps_in(whole));
    path.steps
        .truncate(depth.filter(|depth| *depth > 2).unwrap_or(usize::MAX));
    path
}

fn distinct_places<'a>(findings: &[Reported<'a>]) -> Vec<Reported<'a>> {
    let places = grouped_by(findings.iter().copied(), |it| {
        Some((
            &it.report.target,
            &it.finding.resource,
            whole_of(it.finding).spelled(),
        ))
    });
    places.into_iter().map(|place| place[0]).collect()
}

fn sentences([does, may_do]: [&str; 2], told: [Option<Phrase>; 2]) -> Option<Phrase> {
    let leads = [
        format!("Deploying {does} "),
        format!("Deploying may {may_do} "),
    ];
    let sentences = leads.into_iter().zip(told);
    let sentences = sentences.filter_map(|(lead, told)| Some(words(lead) + told? + "."));
    sentences.reduce(|first, second| first + " " + second)
}
