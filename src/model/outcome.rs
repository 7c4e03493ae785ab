//! What a stage of a check found. Each stage returns one, and the check adds them up.

use std::collections::{BTreeMap, BTreeSet};

use super::{Finding, Problem, Subject};

#[derive(Default)]
pub(crate) struct Outcome {
    pub sources: Vec<String>,
    /// What the live objects were read from.
    pub live: BTreeSet<String>,
    /// Whether some source says what a deploy would do.
    pub has_plan: bool,
    /// Whether no cluster was asked, so that drift was not looked for.
    pub is_offline: bool,
    pub objects: usize,
    pub releases: usize,
    pub passed_over: BTreeMap<&'static str, usize>,
    pub findings: Vec<Finding>,
    /// How many differences each rule excused.
    pub spurious: BTreeMap<&'static str, usize>,
    pub unchecked: Vec<(Problem, Option<Subject>)>,
    /// What the forecast lacked, although the comparisons could be made. No gate passes with any.
    pub unforeseen: Vec<(Problem, Option<Subject>)>,
    /// What could refuse any deploy, and was not asked about this one. It stops no gate.
    pub not_asked: BTreeSet<String>,
    pub warnings: BTreeSet<String>,
    /// The context of the run's own cluster.
    pub context: Option<String>,
}

impl Outcome {
    pub(crate) fn add(&mut self, other: Self) {
        let Self {
            sources,
            live,
            has_plan,
            is_offline,
            objects,
            releases,
            passed_over,
            findings,
            spurious,
            unchecked,
            unforeseen,
            not_asked,
            warnings,
            context,
        } = other;
        self.sources.extend(sources);
        self.live.extend(live);
        self.has_plan |= has_plan;
        self.is_offline |= is_offline;
        self.objects += objects;
        self.releases += releases;
        for (what, count) in passed_over {
            self.pass_over(what, count);
        }
        self.findings.extend(findings);
        for (rule, count) in spurious {
            *self.spurious.entry(rule).or_default() += count;
        }
        self.unchecked.extend(unchecked);
        self.unforeseen.extend(unforeseen);
        self.not_asked.extend(not_asked);
        self.warnings.extend(warnings);
        self.context = self.context.take().or(context);
    }

    /// Counts things that are not driftsift's to check. `what` is a plural noun phrase.
    pub(crate) fn pass_over(&mut self, what: &'static str, count: usize) {
        if count > 0 {
            *self.passed_over.entry(what).or_default() += count;
        }
    }

    pub(crate) fn could_not_check(&mut self, problem: Problem, subject: Option<Subject>) {
        self.unchecked.push((problem, subject));
    }

    pub(crate) fn could_not_foresee(&mut self, problem: Problem, subject: Option<Subject>) {
        self.unforeseen.push((problem, subject));
    }

    /// `what` is a noun phrase, such as `the webhook check.example.com`.
    pub(crate) fn did_not_ask(&mut self, what: impl Into<String>) {
        self.not_asked.insert(what.into());
    }

    pub(crate) fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.insert(warning.into());
    }
}
