//! A finding in a few words, for the places that show one at a time.

use super::{Comparison, Finding};

impl Finding {
    /// Whether the deploy overwrites this drift or fails on it.
    pub(crate) fn is_in_the_way(&self) -> bool {
        self.overwritten == Some(true) || self.fails_deploy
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
        text += match (self.fails_deploy, self.overwritten) {
            (true, _) => ". Deploying fails on this.",
            (_, Some(true)) => ". Deploying overwrites this.",
            _ => ".",
        };
        if let Some(note) = &self.note {
            text += &format!(" Note: {note}");
        }
        text
    }
}
