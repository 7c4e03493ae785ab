//! The commit that a pull request is compared with, and its rules are taken from.

use std::process::{Command, Stdio};

use super::options::bases_of_sources;
use super::{Configured, Inputs, Policy};
use crate::github::{Context, MergeTarget, is_commit_id};
use crate::source::Checkout;

/// Some history shows when the base last changed, and which of its commits is deployed.
const DEPTH: &str = "--depth=30";

pub(crate) enum Base {
    None,
    /// The input `base-ref`. A check ends in an error if it cannot be had.
    Named(String),
    /// What the event merges into. A check that cannot have it still looks at the cluster.
    Default(String),
}

impl Base {
    /// Also fetches it, since a checkout has one commit unless it is told otherwise. That uses the
    /// credentials that the checkout has left behind. If they do not do, the check says so.
    pub(crate) fn choose(inputs: &Inputs, policy: &Policy, configured: &Configured) -> Self {
        let has_use = bases_of_sources(inputs).contains(&true) || configured.is_from_repository;
        let needs_default = has_use && inputs.text("base-manifests").is_none();
        match (inputs.text("base-ref"), &policy.merge_target) {
            (Some("none"), _) => Self::None,
            (Some(reference), _) => {
                fetch_commit(reference);
                Self::Named(reference.to_owned())
            }
            (None, Some(target)) if needs_default => find(target).map_or(Self::None, Self::Default),
            (None, _) => Self::None,
        }
    }

    pub(super) fn argument(&self) -> Option<String> {
        match self {
            Self::None => None,
            Self::Named(reference) => Some(format!("--base-ref={reference}")),
            Self::Default(reference) => Some(format!("--default-base-ref={reference}")),
        }
    }
}

/// A commit that no fork has had a say in. An event that proposes no merge runs on one. If none
/// is known this names nothing, so that no file of the checkout passes for the base's.
pub(super) fn trusted(target: Option<&MergeTarget>, context: &Context) -> String {
    let commit = match target {
        Some(target) => find(target),
        None => context
            .commit
            .clone()
            .inspect(|commit| fetch_commit(commit)),
    };
    commit.unwrap_or_default()
}

/// Whether the working folder is a checkout that lacks the commit which the event is about.
pub(super) fn is_another_repository(target: Option<&MergeTarget>, context: &Context) -> bool {
    let head = target.and_then(|target| target.head.as_ref());
    let mut commits = context.commit.iter().chain(head);
    Checkout::around_here().is_some_and(|here| !commits.any(|it| here.commit(it).is_some()))
}

/// The event's own commit comes last, because it lags behind whatever has been merged and deployed
/// since the pull request was last pushed to.
fn find(target: &MergeTarget) -> Option<String> {
    let Some(stated) = &target.commit else {
        return target.branch.as_deref().map(start_of_queue);
    };
    let head = git(&["rev-parse", "HEAD"]);
    // A checkout of a fork has the fork's history and branches, so GitHub must vouch for them.
    let is_vouched_for = |commit: Option<&String>| {
        !target.is_from_fork || commit.is_some() && commit == target.of_run.as_ref()
    };
    let is_newer = |tip: &String| {
        head.as_ref() == Some(tip) || git(&["merge-base", "--is-ancestor", stated, tip]).is_some()
    };
    let parent = first_parent_of_merge(target)
        .filter(|parent| is_vouched_for(head.as_ref()) || is_vouched_for(Some(parent)));
    let tip = target.branch.as_deref().and_then(fetched_tip);
    let tip = tip.filter(|tip| is_vouched_for(Some(tip)) && is_newer(tip));
    let commit = parent.or(tip).unwrap_or_else(|| stated.clone());
    fetch_commit(&commit);
    Some(commit)
}

/// None unless the checkout is the test merge. A shallow one knows its parents only by its text.
fn first_parent_of_merge(target: &MergeTarget) -> Option<String> {
    let commit = git(&["cat-file", "commit", "HEAD"])?;
    let header = commit.lines().take_while(|line| !line.is_empty());
    match Vec::from_iter(header.filter_map(|line| line.strip_prefix("parent ")))[..] {
        [first, second] if target.head.as_deref() == Some(second) => Some(first.to_owned()),
        _ => None,
    }
}

/// The last commit of the branch that a merge group is built on. Without the history that would
/// show it, that is the branch's tip, since the queue drops a group once the tip is not in it.
fn start_of_queue(branch: &str) -> String {
    if fetched_tip(branch).is_none() {
        fetch(&format!("refs/heads/{branch}:refs/remotes/origin/{branch}"));
    }
    let tip = fetched_tip(branch).unwrap_or_else(|| branch.to_owned());
    git(&["merge-base", "--end-of-options", "HEAD", &tip]).unwrap_or(tip)
}

fn fetched_tip(branch: &str) -> Option<String> {
    git(&[
        "rev-parse",
        "--verify",
        &format!("refs/remotes/origin/{branch}"),
    ])
}

fn fetch_commit(commit: &str) {
    if is_commit_id(commit) && git(&["cat-file", "-e", commit]).is_none() {
        fetch(commit);
    }
}

fn fetch(what: &str) {
    // In a full clone, a fetch with a depth would cut history off.
    let is_shallow = git(&["rev-parse", "--is-shallow-repository"]).is_some_and(|it| it == "true");
    let mut arguments = vec![
        "fetch",
        "--no-tags",
        "--no-write-fetch-head",
        "origin",
        what,
    ];
    arguments.extend(is_shallow.then_some(DEPTH));
    git(&arguments);
}

/// What git prints, if it succeeds.
fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git")
        .args(["-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=30"])
        .args(arguments)
        .env_remove("INPUT_GITHUB_TOKEN")
        .env("GIT_TERMINAL_PROMPT", "0")
        .stdin(Stdio::null())
        .output()
        .ok()?;
    (output.status.success()).then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
