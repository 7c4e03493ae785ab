//! `driftsift keep`: writes live values into the code, and works the same for every source.
//!
//! `select` says which findings may be kept, and `wish` what the code should then give. The tools
//! propose edits for that. `proof` tries those in a `copy` of the checkout, and only what it has
//! seen to be right is shown or written.

mod copy;
mod proof;
mod select;
mod suggest;
mod view;
mod wish;

use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::Timestamp;

use crate::check::{Checked, Settings, Survey};
use crate::edit::{Change, Draft};
use crate::model::{Outcome, Problem};
use crate::repair::{self, Choice};
use crate::report::keep::{FileEdit, Standing, Step, spells_out_an_alias};
use crate::report::{self, Redactor, Report, Showing};
use crate::secrets::Secrets;
use crate::tools::{self, Proposal};
use crate::value::Value;
use proof::Proof;
use select::Selected;

pub(crate) use suggest::candidates;

/// Makes the run's settings again, in the working folder of the moment. It is given the root of the
/// checkout, and that of the copy which stands in for it.
pub(crate) type Resettle<'a> = &'a (dyn Fn(&Path, &Path) -> Result<Settings> + Sync);

pub(crate) struct Keep<'a> {
    pub settings: &'a Settings,
    pub resettle: Resettle<'a>,
    pub secrets: &'a Secrets,
    pub showing: Showing,
    /// Empty for all real drift.
    pub choices: &'a [Choice],
    /// Otherwise the edits are only shown.
    pub writes: bool,
}

/// Whether an object has drifted whose code the check has not read for lack of a base. A
/// controller's app is then held against what it has applied, whatever the checkout says.
pub(crate) fn needs_base(outcome: &Outcome, survey: &Survey<'_>) -> bool {
    let drifted = outcome.findings.iter();
    let mut declarations = drifted.filter_map(|finding| survey.declaration_of(finding));
    declarations.any(|it| {
        let declared = it.declared();
        let origin = &declared.origin;
        declared.plan.is_none() && !origin.is_own_record && !origin.places.is_empty()
            || it.deployer().renders_only_edits()
    })
}

/// What can be kept, proven and not yet written.
pub(crate) struct Plan {
    pub report: Report,
    pub steps: Vec<Step>,
    /// The chosen ids that no finding has.
    pub absent: Vec<String>,
    /// All the edits.
    pub draft: Draft,
    /// Each edit by itself, with the positions of the steps that it keeps.
    pub parts: Vec<(Vec<usize>, Draft)>,
}

impl Plan {
    /// Whether the lines of one edit must not be shown. A value that is hidden for its place may be
    /// too short to be known in a line of text.
    fn is_discreet(&self, (steps, draft): &(Vec<usize>, Draft), outcome: &Outcome) -> bool {
        let mut findings = steps.iter().map(|&step| &self.steps[step].finding);
        let shown = String::from_iter(
            (findings.clone())
                .map(|it| serde_json::json!([it.path, it.before, it.after]).to_string()),
        );
        let is_beside_hidden = |shown: &report::Finding| {
            let before = &outcome.findings[shown.position].difference.before;
            shown.resource.kind == "Secret" || shown.before != before.as_ref().map(Value::expose)
        };
        findings.any(is_beside_hidden)
            || (draft.changes()).any(|(_, it)| {
                spells_out_an_alias(it.before().unwrap_or_default(), it.after(), &shown)
            })
    }
}

impl Keep<'_> {
    /// Returns whether all that was selected is kept, or could be.
    pub(crate) fn run(
        &self,
        checked: Checked,
        survey: &Survey<'_>,
        print: impl Fn(&str) -> Result<()>,
    ) -> Result<bool> {
        let Checked { mut outcome, files } = checked;
        if self.choices.iter().any(|choice| choice.stamp.is_some()) {
            repair::advise(&mut outcome, survey, self.secrets);
        }
        let plan = self.plan(&outcome, files, survey)?;
        let (report, steps, edits) = (&plan.report, &plan.steps, self.edits(&plan, &outcome));
        print(&report::keep::plan(report, steps, &edits, &plan.absent))?;
        if self.writes {
            plan.draft.write()?;
        }
        print(&report::keep::result(report, steps, &edits, self.writes))?;
        let saw_all = !self.choices.is_empty() || report.unchecked.is_empty();
        let is_declined = |step: &Step| matches!(step.standing, Standing::Declined(_));
        Ok(saw_all && plan.absent.is_empty() && !steps.iter().any(is_declined))
    }

    /// `files` are those that the check has read. This neither prints nor writes.
    pub(crate) fn plan(
        &self,
        outcome: &Outcome,
        files: Vec<PathBuf>,
        survey: &Survey<'_>,
    ) -> Result<Plan> {
        let target = self.settings.config.target().to_owned();
        let report = report::build(outcome, target, Timestamp::now(), &self.redactor());
        let (mut selected, absent) = select::all(self.choices, &report, outcome);
        let wishes = wish::all(&mut selected, survey);

        let others = Vec::from_iter(
            survey
                .declarations()
                .map(|it| (it.declared(), it.deployer())),
        );
        let hotfixes = wishes.iter().enumerate();
        let hotfixes = Vec::from_iter(hotfixes.map(|(number, it)| it.hotfix(number, &others)));
        let context = survey.source_context();
        let proposals = tools::keep(&hotfixes, &context, self.secrets);
        let before = view::View::of(outcome, survey);
        let proven = Proof::new(self, &wishes, &proposals, before, files).settle()?;

        let redactor = self.redactor();
        for (number, wish) in wishes.iter().enumerate() {
            if proven.parts.iter().any(|(kept, _)| kept.contains(&number)) {
                continue;
            }
            let proposal = proposals.iter().find(|it| it.hotfixes.contains(&number));
            for &member in &wish.members {
                let setback = proven.setbacks.get(&number);
                selected[member].standing =
                    declined(&selected[member], setback, proposal, &redactor);
            }
        }
        let parts = proven.parts.into_iter().map(|(kept, draft)| {
            let members = kept.iter().flat_map(|&number| &wishes[number].members);
            (members.copied().collect(), draft)
        });
        let step = |it: Selected<'_>| Step {
            finding: it.shown.clone(),
            standing: it.standing,
        };
        let steps = selected.into_iter().map(step).collect();
        Ok(Plan {
            steps,
            absent,
            draft: proven.draft,
            parts: parts.collect(),
            report,
        })
    }

    fn edits(&self, plan: &Plan, outcome: &Outcome) -> Vec<FileEdit> {
        let discreet = (plan.parts.iter()).filter(|part| plan.is_discreet(part, outcome));
        let discreet = Vec::from_iter(
            discreet
                .flat_map(|(_, it)| it.changes())
                .map(|(file, _)| file),
        );
        let (redactor, here) = (
            self.redactor(),
            Path::new(".").canonicalize().unwrap_or_default(),
        );
        let edit = |(file, change): (&Path, &Change)| {
            let (name, texts) = (way_from(&here, file), (change.before(), change.after()));
            FileEdit::new(&name, texts, discreet.contains(&file), &redactor)
        };
        plan.draft.changes().map(edit).collect()
    }

    /// Each check may learn more secrets, so none is held for long.
    fn redactor(&self) -> Redactor {
        Redactor::new(self.secrets, self.showing.clone())
    }
}

fn declined(
    selected: &Selected<'_>,
    setback: Option<&Problem>,
    proposal: Option<&Proposal<'_>>,
    redactor: &Redactor,
) -> Standing {
    let advice = match proposal {
        Some(proposal) => redactor.name(&proposal.advice),
        None => report::keep::by_hand(selected.shown),
    };
    Standing::Declined(match setback {
        Some(problem) => format!("Not kept: {}.\n{advice}", redactor.reason(problem)),
        None => advice,
    })
}

/// Both are real paths.
fn way_from(folder: &Path, file: &Path) -> PathBuf {
    let shared = folder
        .iter()
        .zip(file)
        .take_while(|(ours, its)| ours == its)
        .count();
    let up = folder.iter().skip(shared).map(|_| "..".as_ref());
    up.chain(file.iter().skip(shared)).collect()
}
