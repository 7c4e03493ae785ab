//! What a rule is, and how tables of them reach a verdict.

use std::borrow::Cow;

use crate::diff::Difference;
use crate::kubernetes::Manager;
use crate::model::{Fate, Problem, Verdict};
use crate::value::Value;

/// That a rule applies, or else why not.
pub(crate) type Answer = Result<(), Miss>;

#[derive(Clone)]
pub(crate) enum Miss {
    /// The first of its conditions that does not hold. `--why` prints it, so it quotes no value.
    Unmet(#[expect(dead_code, reason = "no report prints it yet")] Cow<'static, str>),
    /// The evidence that would tell could not be read.
    Unreadable(Problem),
}

/// One condition of a rule, and what is the case if it does not hold.
pub(crate) fn need(holds: bool, otherwise: &'static str) -> Answer {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

impl From<&'static str> for Miss {
    fn from(reason: &'static str) -> Self {
        Self::Unmet(reason.into())
    }
}

impl From<String> for Miss {
    fn from(reason: String) -> Self {
        Self::Unmet(reason.into())
    }
}

impl From<Problem> for Miss {
    fn from(problem: Problem) -> Self {
        Self::Unreadable(problem)
    }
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
}

impl Judgement {
    pub(crate) const REAL: Self = Self {
        rule: None,
        lacked: None,
    };

    pub(crate) fn verdict(&self) -> Verdict {
        self.rule.map_or(Verdict::Real, |rule| rule.verdict)
    }
}

impl From<&'static About> for Judgement {
    fn from(rule: &'static About) -> Self {
        Self {
            rule: Some(rule),
            lacked: None,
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
    pub quote: Option<String>,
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
            quote: None,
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
            match run(&rule.test) {
                Ok(()) => self.0.rule = Some(&rule.about),
                Err(Miss::Unmet(_)) => {}
                // A later rule may excuse the difference without that evidence.
                Err(Miss::Unreadable(problem)) => self.0.lacked = self.0.lacked.or(Some(problem)),
            }
        }
        self
    }

    pub(crate) fn judgement(self) -> Judgement {
        match self.0 {
            Judgement {
                rule: Some(rule), ..
            } if rule.verdict != Verdict::Unknown => rule.into(),
            Judgement {
                rule: None,
                lacked: lacked @ Some(_),
            } => Judgement {
                rule: Some(&UNREADABLE_EVIDENCE),
                lacked,
            },
            judgement => judgement,
        }
    }
}
