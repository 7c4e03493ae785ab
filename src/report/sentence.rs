//! A finding in a few words, for the places that show one at a time.

use super::{Comparison, Edit, Finding, Verdict};

impl Finding {
    /// Whether what the deploy does about this is told without "may".
    pub(crate) fn is_certain(&self) -> bool {
        self.verdict != Verdict::Unknown && !self.uncertain
    }

    /// Whether the deploy overwrites this drift, or fails on this drift or change.
    pub(crate) fn is_in_the_way(&self) -> bool {
        self.overwritten == Some(true) || self.fails_deploy
    }

    /// Whether the deploy overwrites drift that someone wants, or may want. An ignore rule that
    /// names no value says that nobody cares.
    pub(crate) fn is_lost(&self) -> bool {
        let is_wanted = self.verdict.is_open() || self.accepted;
        is_wanted && self.overwritten == Some(true) && !self.fails_deploy
    }

    /// Whether `--fail-on overwrite` fails on it, as it may on what a rule ignores.
    pub(crate) fn stops_a_gate(&self) -> bool {
        self.is_lost() || self.fails_deploy
    }

    /// What the deploy does to this, each as the end of "deploying …".
    pub(crate) fn effects(&self) -> impl Iterator<Item = &'static str> + use<> {
        let is_overwritten = self.overwritten == Some(true) && !self.fails_deploy;
        let is_missing = self.path.is_none() && self.edit == Edit::Removed;
        let effects = [
            (self.fails_deploy, "fails on this", "may fail on this"),
            (
                is_overwritten && is_missing,
                "creates it again",
                "may create it again",
            ),
            (
                is_overwritten && !is_missing,
                "overwrites this",
                "may overwrite this",
            ),
        ];
        let is_certain = self.is_certain();
        let effects = effects.into_iter().filter(|(applies, ..)| *applies);
        effects.map(move |(_, does, may)| if is_certain { does } else { may })
    }

    /// The same for a restart, which concerns the workload and so is told once for many findings.
    pub(crate) fn restart(&self) -> Option<&'static str> {
        self.restarts.then_some(if self.is_certain() {
            "restarts the pods"
        } else {
            "may restart the pods"
        })
    }

    /// One finding that restarts the pods for certain outweighs any that only may.
    pub(crate) fn restart_among<'a>(all: impl Iterator<Item = &'a Self>) -> Option<&'static str> {
        let restarting = all.filter(|finding| finding.restarts);
        restarting
            .max_by_key(|finding| finding.is_certain())?
            .restart()
    }

    /// The finding on one line and without its values, for alerts and annotations.
    pub(crate) fn sentence(&self) -> String {
        let mut text = match &self.path {
            Some(path) => format!("{}: {path}", self.resource),
            None => self.resource.to_string(),
        };
        text += &match self.comparison {
            Comparison::Drift => format!(" was {} in the cluster", self.verb()),
            Comparison::Change => format!(" would be {} by a deploy", self.verb()),
        };
        if let Some(by) = &self.changed_by {
            text += &format!(" by {}", by.manager);
        }
        text.push('.');
        let effects = self.effects().chain(self.restart());
        text.extend(effects.map(|effect| format!(" Deploying {effect}.")));
        if let Some(note) = &self.note {
            text += &format!(" Note: {note}");
        }
        text
    }
}
