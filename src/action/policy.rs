//! The defaults that depend on the event and the repository.

use anyhow::Result;

use super::Inputs;
use crate::github::{Context, MergeTarget};

pub(crate) struct Policy {
    /// Whether the files may come from someone who must not run code or read secrets here.
    pub(super) is_untrusted: bool,
    pub(super) previews_stack: bool,
    pub(super) shows_values: bool,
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
        Ok(Self {
            is_untrusted,
            previews_stack: inputs
                .unless_auto("pulumi-preview", ["true", "false"])?
                .unwrap_or(may_preview),
            // Anyone can read the comments and the logs of a public repository.
            shows_values: inputs
                .unless_auto("show-values", ["all", "none"])?
                .unwrap_or(context.is_private()),
            merge_target: is_proposal.then(|| context.merge_target()),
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
