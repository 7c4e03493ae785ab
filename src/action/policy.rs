//! The defaults that depend on the event and the repository.

use anyhow::Result;

use super::{Inputs, base};
use crate::github::{Context, MergeTarget};

pub(crate) struct Policy {
    /// Whether the files may come from someone who must not run code or read secrets here.
    pub(super) is_untrusted: bool,
    /// Whether GitHub withholds the repository's secrets from the run, as it does from a fork's.
    pub(super) gets_no_secrets: bool,
    pub(super) previews_stack: bool,
    /// The value of `--show-values`.
    pub(super) shown_values: &'static str,
    /// What an untrusted run takes its configuration from.
    pub(super) trusted_commit: Option<String>,
    /// None unless the event proposes a merge.
    pub(super) merge_target: Option<MergeTarget>,
    is_scheduled: bool,
}

impl Policy {
    pub(crate) fn new(inputs: &Inputs, context: &Context) -> Result<Self> {
        let event = context.event_name();
        let is_about_pull_request = event.starts_with("pull_request");
        let is_proposal = is_about_pull_request || event == "merge_group";
        let may_be_hostile = match event {
            // These events run with the repository's secrets, whoever set them off.
            "pull_request_target" | "workflow_run" | "issue_comment" => true,
            _ => is_about_pull_request && !context.is_from_own_branch(),
        };
        let is_untrusted = inputs
            .unless_auto("untrusted", ["true", "false"])?
            .unwrap_or(may_be_hostile);
        // A preview runs the pull request's program.
        let may_preview = is_proposal && !is_untrusted && inputs.text("pulumi-stack").is_some();
        let merge_target = is_proposal.then(|| context.merge_target());
        let choices = ["auto", "all", "code", "none"].map(|word| (word, word));
        let shown_values = match inputs.choice("show-values", &choices)? {
            Some(chosen) if chosen != "auto" => chosen,
            _ if context.is_private() && !is_untrusted => "all",
            // Anyone can read the comments and the logs of a public repository, but the checkout
            // may be of a private one.
            _ if base::is_another_repository(merge_target.as_ref(), context) => "none",
            _ => "code",
        };
        Ok(Self {
            is_untrusted,
            gets_no_secrets: event == "pull_request" && may_be_hostile,
            previews_stack: inputs
                .unless_auto("pulumi-preview", ["true", "false"])?
                .unwrap_or(may_preview),
            shown_values,
            trusted_commit: is_untrusted.then(|| base::trusted(merge_target.as_ref(), context)),
            merge_target,
            is_scheduled: event == "schedule",
        })
    }

    /// What fails the step if the input `fail-on` is blank. None leaves it to `check`.
    pub(super) fn default_fail_on(&self, is_about_deploy: bool) -> Option<&'static str> {
        match &self.merge_target {
            // Old drift must not block unrelated work.
            Some(_) if is_about_deploy => Some("overwrite,unchecked"),
            Some(_) => Some("unchecked"),
            None => self.is_scheduled.then_some("drift,change,unchecked"),
        }
    }
}
