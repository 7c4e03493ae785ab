//! Whether each real drift may be put back, and on what condition.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::OnceLock;

use rayon::prelude::*;

use super::doubt::Doubts;
use super::habits::Habits;
use super::loss::{self, Losses};
use super::marks::Testimony;
use super::{absorbed, choice, obstacle, restore};
use crate::check::{self, Declaration, Deploy, Survey, Witnesses};
use crate::forecast;
use crate::model::{Finding, Outcome, Provenance, Remedy, Verdict};
use crate::report::{Redactor, Showing};
use crate::secrets::Secrets;
use crate::sift::{NOT_DEPLOYED, Pair, Role};

const DISPROVED: &str = "In other places the cluster shows that this source is not what was \
                         deployed. Check its branch, overlay and placeholders, and --context.";
const NO_WITNESS: &str = "Nothing that is deployed with it is here either, so this may be the \
                          wrong place. Check --context and --namespace.";
const NO_MEMBERSHIP: &str = "Objects near it have marks for pruning, but may belong to another \
                             deploy. Deploy it again, which marks it.";
const ENTANGLED: &str = "It goes with a finding beside it, which is left alone.";

/// What a repair of one finding takes, and why.
#[derive(Clone, Copy)]
pub(super) enum Condition {
    None,
    /// The user must choose it, if only by pasting the command in a report.
    Chosen(&'static str),
    /// The user must name it. No report's command does.
    Named(&'static str),
    Never(&'static str),
}

pub(crate) struct Assessment {
    pub(super) condition: Condition,
    pub(super) restarts: bool,
    /// Whether a controller wrote the live value, and so will write it again.
    pub(super) comes_back: bool,
    /// None if the record needs no marks to bear it out.
    testimony: Option<Testimony>,
}

/// By the position of each finding.
pub(super) type Assessments = HashMap<usize, Assessment>;

/// Gives its remedy to each real drift in a declared object.
pub(crate) fn advise(outcome: &mut Outcome, survey: &Survey<'_>, secrets: &Secrets) -> Assessments {
    let assessor = Assessor {
        survey,
        secrets,
        redactor: OnceLock::new(),
        witnesses: OnceLock::new(),
        deployed_checkouts: check::deployed_checkouts(survey),
    };
    let assessments = assessor.all(&outcome.findings);
    for (&position, assessment) in &assessments {
        let finding = &mut outcome.findings[position];
        let declaration = survey.declaration_of(finding);
        let live = declaration
            .and_then(Declaration::drifted)
            .map(|it| &it.live);
        let missing = declaration.filter(|one| one.is_missing());
        let to_create = missing.and_then(|one| one.declared().recorded.as_ref());
        finding.remedy = match assessment.condition {
            Condition::None | Condition::Chosen(_) => {
                let to_create = assessor.redactor().context(finding, to_create);
                let recorded = declaration.and_then(|one| one.declared().recorded.as_ref());
                Remedy::Repair {
                    stamps: choice::stamps(finding, live, to_create),
                    needs_plan: recorded.is_some_and(|it| absorbed::is_absorbed(finding, it)),
                }
            }
            Condition::Named(reason) => Remedy::RepairIfNamed(reason),
            Condition::Never(advice) => Remedy::by_hand(advice),
        };
    }
    assessments
}

struct Assessor<'a> {
    survey: &'a Survey<'a>,
    secrets: &'a Secrets,
    /// These two are costly, and a clean check needs neither.
    redactor: OnceLock<Redactor>,
    witnesses: OnceLock<Witnesses<'a>>,
    deployed_checkouts: HashSet<Deploy<'a>>,
}

impl<'a> Assessor<'a> {
    fn all(&self, findings: &[Finding]) -> Assessments {
        let mut drift: BTreeMap<usize, (Declaration<'a>, Vec<usize>)> = BTreeMap::new();
        // The deploys whose source is shown somewhere not to be what was deployed.
        let mut disproved = HashSet::new();
        for (position, finding) in findings.iter().enumerate() {
            match self.survey.declaration_of(finding) {
                Some(one) if finding.ruling.rule == Some(NOT_DEPLOYED.id) => {
                    disproved.insert(Deploy::of(one));
                }
                Some(one) if finding.ruling.verdict == Verdict::Real => {
                    let (_, positions) = drift.entry(one.number()).or_insert((one, Vec::new()));
                    positions.push(position);
                }
                _ => {}
            }
        }
        // Side by side, since a workload's history takes a request.
        let objects = drift.into_par_iter().map(|(_, (declaration, positions))| {
            let findings = Vec::from_iter(positions.iter().map(|&position| &findings[position]));
            let assessed = self.object(declaration, &findings);
            (Deploy::of(declaration), findings, positions, assessed)
        });
        let objects: Vec<_> = objects.collect();
        for (deploy, _, _, assessed) in &objects {
            let mut testimonies = assessed.iter().filter_map(|one| one.testimony);
            disproved.extend(testimonies.any(Testimony::contradicts).then_some(*deploy));
        }
        let mut assessments = Assessments::new();
        for (deploy, findings, positions, mut assessed) in objects {
            if disproved.contains(&deploy) {
                assessed.iter_mut().for_each(Assessment::distrust);
            }
            hold_together(&findings, &mut assessed);
            assessments.extend(positions.into_iter().zip(assessed));
        }
        assessments
    }

    fn object(&self, declaration: Declaration<'a>, findings: &[&Finding]) -> Vec<Assessment> {
        let Some(drifted) = declaration.drifted() else {
            return Vec::from_iter(findings.iter().map(|it| self.creation(it, declaration)));
        };
        let doubts = self.doubts(declaration);
        let assessed = declaration.beside(&drifted.live, |pair| {
            let losses = Losses::new(pair, &declaration.cluster().cluster, self.redactor());
            let assess =
                |finding: &&Finding| of_field(finding, declaration, pair, &losses, &doubts);
            findings.iter().map(assess).collect()
        });
        assessed.unwrap_or_default()
    }

    fn creation(&self, finding: &Finding, declaration: Declaration<'a>) -> Assessment {
        let testimony = needs_marks(declaration).then_some(Testimony::Silent);
        let witnesses = || self.witnesses.get_or_init(|| Witnesses::of(self.survey));
        let lacks_witness = testimony.is_some() && witnesses().nearest_to(declaration).is_none();
        let may_be_orphaned =
            testimony.is_some() && Habits::is_membership_unknown(declaration, witnesses());
        let conditions = [
            obstacle::of(finding, declaration, None).map(Condition::Never),
            lacks_witness.then_some(Condition::Named(NO_WITNESS)),
            may_be_orphaned.then_some(Condition::Named(NO_MEMBERSHIP)),
            loss::of_creation(declaration.declared()).map(Condition::Named),
            testimony.and_then(|testimony| self.doubts(declaration).of(finding, testimony)),
        ];
        Assessment::on(testimony, conditions)
    }

    fn doubts<'b>(&self, declaration: Declaration<'b>) -> Doubts<'b> {
        Doubts::new(
            declaration,
            self.deployed_checkouts.contains(&Deploy::of(declaration)),
        )
    }

    fn redactor(&self) -> &Redactor {
        (self.redactor).get_or_init(|| Redactor::new(self.secrets, Showing::All))
    }
}

fn of_field(
    finding: &Finding,
    declaration: Declaration<'_>,
    pair: Pair<'_>,
    losses: &Losses<'_>,
    doubts: &Doubts<'_>,
) -> Assessment {
    if check::is_unfinished_repair(finding) {
        return Assessment::on(None, []);
    }
    let needs_marks = needs_marks(declaration)
        && !finding.difference.path.is_empty()
        && !obstacle::is_sealed(finding, pair)
        && !obstacle::may_be_from_failure(finding, declaration, Some(pair));
    let is_absorbed = absorbed::is_absorbed(finding, pair.recorded);
    let testimony = needs_marks.then(|| Testimony::on(finding, pair));
    let conditions = [
        obstacle::of(finding, declaration, Some(pair)).map(Condition::Never),
        losses.of_field(finding).map(Condition::Named),
        testimony.and_then(|testimony| doubts.of(finding, testimony)),
        is_absorbed
            .then(|| absorbed::doubt(declaration).map(Condition::Named))
            .flatten(),
    ];
    let mut owners = pair.live.owners(&finding.difference.path).into_iter();
    Assessment {
        restarts: forecast::restarts_at(pair, pair.recorded, &finding.difference.path),
        comes_back: owners.any(|owner| pair.role(owner.manager) == Role::Controller),
        ..Assessment::on(testimony, conditions)
    }
}

fn needs_marks(declaration: Declaration<'_>) -> bool {
    let provenance = &declaration.declared().provenance;
    matches!(provenance, Provenance::State | Provenance::Checkout(_))
}

/// Half of one edit is no valid object, or else a wrong one: a flag without its value, say.
fn hold_together(findings: &[&Finding], assessed: &mut [Assessment]) {
    let unit_of =
        |finding: &Finding| restore::unit_of(&finding.difference.path).spell(str::to_owned);
    let all = findings.iter().zip(assessed.iter());
    let held =
        all.filter(|(_, one)| matches!(one.condition, Condition::Named(_) | Condition::Never(_)));
    let held: HashSet<String> = held.map(|(finding, _)| unit_of(finding)).collect();
    for (finding, one) in findings.iter().zip(assessed) {
        if !held.is_empty() && held.contains(&unit_of(finding)) {
            one.require(Condition::Named(ENTANGLED));
        }
    }
}

impl Condition {
    fn strictness(self) -> u8 {
        match self {
            Self::None => 0,
            Self::Chosen(_) => 1,
            Self::Named(_) => 2,
            Self::Never(_) => 3,
        }
    }
}

impl Assessment {
    fn on(
        testimony: Option<Testimony>,
        conditions: impl IntoIterator<Item = Option<Condition>>,
    ) -> Self {
        let mut assessment = Self {
            condition: Condition::None,
            restarts: false,
            comes_back: false,
            testimony,
        };
        for condition in conditions.into_iter().flatten() {
            assessment.require(condition);
        }
        assessment
    }

    fn require(&mut self, condition: Condition) {
        if condition.strictness() > self.condition.strictness() {
            self.condition = condition;
        }
    }

    /// A source that is wrong in one place may be meant for another cluster. Even a value that was
    /// deployed here is then written only by choice, since the drift may be this cluster's hotfix.
    fn distrust(&mut self) {
        self.require(match self.testimony {
            None => Condition::None,
            Some(Testimony::Deployed) => Condition::Chosen(DISPROVED),
            Some(_) => Condition::Named(DISPROVED),
        });
    }
}
