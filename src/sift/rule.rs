//! What a rule is, and how tables of them reach a verdict.

use crate::diff::Difference;
use crate::kubernetes::Manager;
use crate::model::{Answer, Attempt, Fate, Miss, Problem, Verdict};
use crate::value::{FieldPath, Value};

/// One condition of a rule, and what is the case if it does not hold.
pub(crate) fn need(holds: bool, otherwise: &'static str) -> Answer {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

pub(crate) struct Rule<Test> {
    pub about: About,
    test: Test,
}

pub(crate) struct About {
    /// Users write this in scripts, so it never changes.
    pub id: &'static str,
    pub verdict: Verdict,
    /// For an unknown verdict, this also says what would settle it.
    pub reason: &'static str,
}

pub(crate) const UNREADABLE_EVIDENCE: About = About {
    id: "unreadable-evidence",
    verdict: Verdict::Unknown,
    reason: "A webhook, a schema or an object that names this one could excuse it, but could not \
             be read. The report's unchecked entries say why.",
};

impl<Test> Rule<Test> {
    const fn new(verdict: Verdict, id: &'static str, reason: &'static str, test: Test) -> Self {
        Self {
            about: About {
                id,
                verdict,
                reason,
            },
            test,
        }
    }

    pub(crate) const fn spurious(id: &'static str, reason: &'static str, test: Test) -> Self {
        Self::new(Verdict::Spurious, id, reason, test)
    }

    pub(crate) const fn unknown(id: &'static str, reason: &'static str, test: Test) -> Self {
        Self::new(Verdict::Unknown, id, reason, test)
    }

    pub(crate) const fn ignored(id: &'static str, reason: &'static str, test: Test) -> Self {
        Self::new(Verdict::Ignored, id, reason, test)
    }
}

pub(crate) fn describe<Test>(rules: &'static [Rule<Test>]) -> impl Iterator<Item = &'static About> {
    rules.iter().map(|rule| &rule.about)
}

#[derive(Clone, Default)]
pub(crate) struct Judgement {
    /// None for a real difference.
    pub rule: Option<&'static About>,
    /// The evidence that might have excused the difference.
    pub lacked: Option<Problem>,
    pub attempts: Vec<Attempt>,
}

impl Judgement {
    pub(crate) const REAL: Self = Self {
        rule: None,
        lacked: None,
        attempts: Vec::new(),
    };

    pub(crate) fn verdict(&self) -> Verdict {
        self.rule.map_or(Verdict::Real, |rule| rule.verdict)
    }
}

impl From<&'static About> for Judgement {
    fn from(rule: &'static About) -> Self {
        Self {
            rule: Some(rule),
            ..Self::REAL
        }
    }
}

/// A difference with all that sifting found out about it.
pub(crate) struct Judged<'a> {
    pub difference: Difference<'a>,
    pub judgement: Judgement,
    pub author: Option<&'a Manager>,
    pub is_by_person: bool,
    /// What the planned deploy does about it.
    pub fate: Option<Fate>,
    pub restarts: bool,
    pub note: Option<String>,
    pub note_on_deploy: Option<String>,
    pub quote: Option<String>,
    /// The field inside the difference that fails the deploy.
    pub failing_field: Option<FieldPath>,
    pub default: Option<&'a Value>,
}

impl<'a> Judged<'a> {
    pub(crate) fn new(difference: Difference<'a>, judgement: impl Into<Judgement>) -> Self {
        Self {
            difference,
            judgement: judgement.into(),
            author: None,
            is_by_person: false,
            fate: None,
            restarts: false,
            note: None,
            note_on_deploy: None,
            quote: None,
            failing_field: None,
            default: None,
        }
    }
}

/// Tries tables in turn until a rule applies.
#[derive(Default)]
pub(crate) struct Trial(Judgement);

impl Trial {
    pub(crate) fn by<Test>(
        mut self,
        rules: &'static [Rule<Test>],
        run: impl Fn(&Test) -> Answer,
    ) -> Self {
        for rule in rules {
            if self.0.rule.is_some() {
                break;
            }
            let answer = run(&rule.test);
            match &answer {
                Ok(()) => self.0.rule = Some(&rule.about),
                Err(Miss::Unmet(_)) => {}
                // A later rule may excuse the difference without that evidence.
                Err(Miss::Unreadable(problem)) => {
                    self.0.lacked.get_or_insert_with(|| Problem::clone(problem));
                }
            }
            let rule = rule.about.id;
            self.0.attempts.push(Attempt { rule, answer });
        }
        self
    }

    pub(crate) fn judgement(self) -> Judgement {
        let mut judgement = self.0;
        match judgement.rule {
            Some(rule) if rule.verdict != Verdict::Unknown => judgement.lacked = None,
            None if judgement.lacked.is_some() => judgement.rule = Some(&UNREADABLE_EVIDENCE),
            _ => {}
        }
        judgement
    }
}
