//! The report for a terminal. Its last line is the verdict.

use anstyle::Style;

use super::causes::{self, Cause, Counts, Difference, Reported, Topic, consequences};
use super::page::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW};
use super::phrase::{self, first_of};
use super::words::{counted, given_name, thousands};
use super::{Comparison, Finding, Report, Resource, Standing, Tally, Unchecked, Verdict};

const MOST_NAMED: usize = 5;

/// With colour; the writer strips it where it is not wanted.
pub(crate) fn render(report: &Report) -> String {
    let mut page = Page::default();
    let reports = std::slice::from_ref(report);
    let causes = causes::of(reports);
    page.lead(reports, &causes);
    for (label, style, title) in [
        (
            "drift",
            RED,
            "Drift: the cluster differs from what was deployed",
        ),
        ("change", CYAN, "Changes: a deploy would do this"),
        (
            "unknown",
            YELLOW,
            "Unknown: the evidence cannot settle these",
        ),
    ] {
        let causes = causes.iter().filter(|it| it.first().label() == label);
        page.section(style, title, causes.flat_map(Entry::of).collect());
    }
    let merged = causes::in_base(reports);
    let title = "In the base: merged already, and a deploy would do this too";
    page.section(DIM, title, merged.iter().flat_map(Entry::of).collect());
    // Whoever reads these wants to check each excuse, so nothing is summed up.
    for (verdict, title) in [
        (Verdict::Ignored, "Ignored"),
        (Verdict::Spurious, "Spurious"),
    ] {
        let findings = Reported::all(reports, |it| it.verdict == verdict);
        let differences = Vec::from_iter(findings.map(Difference::of));
        page.section(DIM, title, differences.iter().map(Entry::One).collect());
    }
    page.unchecked(&report.unchecked);
    // Whoever looks for drift alone need not hear of the forecast.
    if report.scope.has_plan() {
        let title = "Unforeseen: the deploy may also overwrite or fail on these";
        page.problems(title, &report.unforeseen);
    }
    for warning in &report.warnings {
        page.line(&[(YELLOW, "Warning: "), (PLAIN, warning)]);
    }
    page.scope(report);
    page.verdict(report, &Counts::of(reports, &causes));
    page.0
}

impl Finding {
    /// An excuse is told by its rule's name alone, unless the deploy still acts on the difference.
    pub(super) fn shows_notes(&self) -> bool {
        self.verdict != Verdict::Spurious || self.restarts
    }
}

/// What is printed under one heading. A terminal has room for more than a comment's rows, so only
/// what comes in bulk is summed up.
enum Entry<'a> {
    One(&'a Difference<'a>),
    Bulk(&'a Cause<'a>),
}

impl<'a> Entry<'a> {
    fn of(cause: &'a Cause<'a>) -> Vec<Self> {
        if cause.topic.is_bulk() {
            vec![Self::Bulk(cause)]
        } else {
            cause.differences.iter().map(Self::One).collect()
        }
    }

    fn resources(&self) -> Vec<&'a Resource> {
        match self {
            Self::One(difference) => difference.resources(),
            Self::Bulk(cause) => cause.resources(),
        }
    }

    fn findings(&self) -> Vec<&'a Finding> {
        match self {
            Self::One(difference) => difference.findings.iter().map(|it| it.finding).collect(),
            Self::Bulk(cause) => cause.findings().map(|it| it.finding).collect(),
        }
    }

    fn first(&self) -> &'a Finding {
        match self {
            Self::One(difference) => difference.first(),
            Self::Bulk(cause) => cause.first(),
        }
    }
}

impl Page {
    fn lead(&mut self, reports: &[Report], causes: &[Cause<'_>]) {
        let told = consequences::of(reports);
        let failures = told.failures.into_iter().map(|it| (RED.bold(), it));
        let losses = told.losses.into_iter().map(|it| (YELLOW.bold(), it));
        let charts = causes.iter().filter(|it| it.is_chart_version());
        let charts = charts.take(MOST_NAMED).map(Cause::chart_version);
        let others = told.restarts.into_iter().chain(charts).map(|it| (BOLD, it));
        for (style, sentence) in failures.chain(losses).chain(others) {
            self.line(&[(style, &sentence.to_string())]);
        }
        if !self.0.is_empty() {
            self.line(&[]);
        }
    }

    fn section(&mut self, style: Style, title: &str, entries: Vec<Entry<'_>>) {
        if entries.is_empty() {
            return;
        }
        self.line(&[(style.bold(), title)]);
        // Resources come in the order of their most dangerous entries.
        for group in causes::grouped_by(entries, |entry| Some(entry.resources())) {
            self.line(&[]);
            self.heading(style, &group[0]);
            for entry in &group {
                match entry {
                    Entry::One(difference) => self.difference(difference),
                    Entry::Bulk(cause) => self.bulk(cause),
                }
            }
            // This is said of the object, so it stands further left than a finding's notes.
            if let Some(restart) = Finding::restart_among(group.iter().flat_map(Entry::findings)) {
                self.line(&[(YELLOW.bold(), &format!("    ! deploying {restart}"))]);
            }
        }
        self.line(&[]);
    }

    fn heading(&mut self, style: Style, entry: &Entry<'_>) {
        let (resources, finding) = (entry.resources(), entry.first());
        let release = (finding.declared_by.as_ref()).and_then(|by| by.text("release"));
        let aside = match (&resources[..], release) {
            ([only], Some(name)) if !only.is_release() => format!(" (release {name})"),
            ([_], _) => String::new(),
            _ => {
                // Each drifted object has to be put right, so each is named.
                let is_drift = finding.label() == Comparison::Drift.word();
                let most = if is_drift { usize::MAX } else { MOST_NAMED };
                let names = resources.iter().map(|it| phrase::resource(it));
                format!(": {}", first_of(names, most, ", "))
            }
        };
        let subject = causes::subject(&resources).to_string();
        self.line(&[(style, "* "), (BOLD, &subject), (DIM, &aside)]);
    }

    pub(super) fn difference(&mut self, difference: &Difference<'_>) {
        let finding = difference.first();
        let mut what = difference.verb().to_owned();
        if finding.comparison == Comparison::Change && finding.verdict != Verdict::Real {
            what += " by the deploy";
        }
        if finding.in_base && !finding.is_folded() {
            what += ", as in the base";
        }
        let source = (finding.source.as_ref())
            .filter(|_| difference.resources().len() == 1)
            .map(|source| format!(" ({}:{})", source.file, source.line.unwrap_or(1)));
        let place = Some(difference.place()).filter(|place| !place.is_empty());
        self.title(place, &what, finding, &source.unwrap_or_default());
        self.diff(&causes::lines_of(difference));
        if finding.shows_notes() {
            self.notes_and_effects(&difference.findings);
        }
    }

    fn bulk(&mut self, cause: &Cause<'_>) {
        let gist = cause.gist();
        let field = Some(format!("{}:", gist.field));
        if let Topic::Writer(_) = cause.topic {
            self.line(&[
                (PLAIN, "    "),
                (BOLD, &format!("{}. {}", gist.field, gist.value)),
                (DIM, &format!(" See --why {}.", cause.first().id)),
            ]);
        } else {
            self.title(field, &gist.value.to_string(), cause.first(), "");
        }
        let listing = cause.listing();
        for (difference, lines) in &listing {
            let heading = cause.heading_of(difference);
            self.line(&[(DIM, "      @ "), (DIM, &heading)]);
            self.diff(lines);
        }
        if let more @ 1.. = cause.differences.len() - listing.len() {
            let more = format!(
                "      … {} in the JSON report",
                counted(more, "more difference")
            );
            self.line(&[(DIM, &more)]);
        }
        self.notes_and_effects(&Vec::from_iter(cause.findings()));
    }

    fn title(&mut self, place: Option<String>, what: &str, finding: &Finding, source: &str) {
        let author = finding.changed_by.as_ref().map(|by| {
            let when = by
                .time
                .map(|time| time.strftime(" on %Y-%m-%d %H:%M UTC").to_string());
            format!(" by {}{}", by.manager, when.unwrap_or_default())
        });
        let rule = finding.rule.as_ref().map(|rule| format!(" [{rule}]"));
        let place = place.map(|place| place + " ");
        self.line(&[
            (PLAIN, "    "),
            (BOLD, &place.unwrap_or_default()),
            (PLAIN, what),
            (PLAIN, &author.unwrap_or_default()),
            (DIM, &rule.unwrap_or_default()),
            (DIM, source),
            (DIM, &format!(" id {}", finding.id)),
        ]);
    }

    fn notes_and_effects(&mut self, findings: &[Reported<'_>]) {
        for note in causes::notes(findings) {
            self.line(&[(DIM, "      note: "), (PLAIN, note)]);
        }
        for effect in causes::effects(findings) {
            self.effect(effect);
        }
    }

    fn effect(&mut self, effect: &str) {
        self.line(&[(YELLOW.bold(), &format!("      ! deploying {effect}"))]);
    }

    pub(super) fn unchecked(&mut self, entries: &[Unchecked]) {
        self.problems("Unchecked: driftsift could not look", entries);
    }

    fn problems(&mut self, title: &str, entries: &[Unchecked]) {
        if entries.is_empty() {
            return;
        }
        self.line(&[(YELLOW.bold(), title)]);
        for entry in entries {
            self.line(&[]);
            for (index, line) in entry.reason.lines().enumerate() {
                self.line(&[
                    (YELLOW, if index == 0 { "* " } else { "  | " }),
                    (PLAIN, line),
                ]);
            }
            let names = entry.resources.iter().map(phrase::resource);
            let named = first_of(names, MOST_NAMED, ", ");
            if !named.is_empty() {
                self.line(&[(DIM, "    affects: "), (PLAIN, &named.to_string())]);
            }
            self.line(&[(DIM, "    to fix: "), (PLAIN, &entry.cure)]);
        }
        self.line(&[]);
    }

    fn scope(&mut self, report: &Report) {
        let scope = &report.scope;
        let releases = if scope.releases > 0 {
            format!(" and {}", counted(scope.releases, "release"))
        } else {
            String::new()
        };
        let live = if scope.is_offline() {
            " against the base".to_owned()
        } else if scope.live.is_empty() {
            String::new()
        } else {
            format!(" against {}", scope.live.join(", "))
        };
        self.line(&[(
            DIM,
            &format!(
                "Checked {}{releases} from {}{live}.",
                counted(scope.objects, "object"),
                scope.sources.join(", ")
            ),
        )]);
        let passed_over: Vec<String> = scope
            .passed_over
            .iter()
            .map(|passed| format!("{} ({})", passed.what, thousands(passed.count)))
            .collect();
        if !passed_over.is_empty() {
            self.line(&[(DIM, &format!("Passed over: {}.", passed_over.join(", ")))]);
        }
        if !scope.not_asked.is_empty() {
            let not_asked = scope.not_asked.join("; ");
            self.line(&[(DIM, &format!("Not asked about the deploy: {not_asked}."))]);
        }
        let rules: Vec<String> = report
            .spurious
            .iter()
            .map(|rule| format!("{} {}", rule.rule, thousands(rule.count)))
            .collect();
        if !rules.is_empty() {
            let total = counted(Tally::of([report]).spurious, "spurious difference");
            self.line(&[(DIM, &format!("Filtered {total}: {}.", rules.join(", ")))]);
        }
    }

    fn verdict(&mut self, report: &Report, counts: &Counts) {
        let tally = Tally::of([report]);
        let parts = [
            counts.drifted(),
            Counts::part(counts.hit, "of them hit by the deploy"),
            counts.changes().map(|changes| match tally.offline {
                0 => changes + " not deployed yet",
                _ => changes,
            }),
            Counts::part(counts.in_base, "waiting in the base"),
            Counts::part(counts.unknown, "unknown"),
            Counts::part(tally.unchecked, "unchecked"),
            (tally.ignored > 0).then(|| counted(tally.ignored, "ignored difference")),
            counts.fails.then(|| "and the deploy fails".to_owned()),
        ];
        let mut parts = Vec::from_iter(parts.into_iter().flatten());
        let style = match tally.standing() {
            Standing::Drift | Standing::Overwrite => RED,
            Standing::Unchecked | Standing::Unknown => YELLOW,
            Standing::Change => CYAN,
            Standing::Unchanged => {
                parts.insert(0, "no change".to_owned());
                PLAIN
            }
            Standing::Clean => {
                parts.insert(0, "no drift".to_owned());
                GREEN
            }
        };
        let caveat = if tally.offline > 0 {
            "; drift was not looked for"
        } else {
            ""
        };
        let target = given_name(&report.target).map(|name| format!(" in {name}"));
        let target = target.unwrap_or_default();
        self.line(&[
            (style.bold(), &tally.standing().word().to_uppercase()),
            (BOLD, &format!("{target}: {}{caveat}", parts.join(", "))),
        ]);
    }
}
