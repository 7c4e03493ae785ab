//! What the `GITHUB_*` variables and the event's payload say about this run.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde_json::Value;

use crate::input;

/// Deliberately without `Debug`: it holds the token.
pub(crate) struct Context {
    pub(super) token: Option<String>,
    pub(super) repository: Option<String>,
    pub(super) api_url: String,
    pub(super) graphql_url: Option<String>,
    /// The commit that the workflow runs for.
    pub commit: Option<String>,
    event_name: String,
    event: Value,
    workspace: Option<PathBuf>,
}

/// What is known of the pull request before asking GitHub.
#[derive(Default)]
pub(crate) struct PullRequestHint {
    pub number: Option<u64>,
    /// The head commit that was checked.
    pub commit: Option<String>,
}

#[derive(Default)]
pub(crate) struct MergeTarget {
    pub branch: Option<String>,
    /// Where that branch was when the pull request was last pushed to. A merge group has none: its
    /// `base_sha` is the entry ahead of it in the queue, which is not deployed.
    pub commit: Option<String>,
    /// The pull request's own last commit.
    pub head: Option<String>,
    pub is_from_fork: bool,
    /// The commit that the workflow runs for: the test merge, or else a commit of the base.
    pub of_run: Option<String>,
}

pub(crate) fn is_commit_id(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(super) fn variable(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?;
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}

impl Context {
    pub(crate) fn from_environment() -> Result<Self> {
        let event = match variable("GITHUB_EVENT_PATH") {
            Some(path) => input::read_text(Path::new(&path))
                .and_then(|text| input::json::parse(&text))
                .with_context(|| format!("GITHUB_EVENT_PATH ({path}) holds no event"))?,
            None => Value::Null,
        };
        let (api_url, graphql_url) = match variable("GITHUB_API_URL") {
            Some(api_url) => (api_url, variable("GITHUB_GRAPHQL_URL")),
            None => (
                "https://api.github.com".to_owned(),
                Some("https://api.github.com/graphql".to_owned()),
            ),
        };
        Ok(Self {
            token: variable("GITHUB_TOKEN").or_else(|| variable("GH_TOKEN")),
            repository: variable("GITHUB_REPOSITORY"),
            api_url,
            graphql_url,
            commit: variable("GITHUB_SHA").filter(|commit| is_commit_id(commit)),
            event_name: variable("GITHUB_EVENT_NAME").unwrap_or_default(),
            event,
            workspace: variable("GITHUB_WORKSPACE").map(PathBuf::from),
        })
    }

    pub(crate) fn run_url(&self) -> Option<String> {
        let (server, run) = (variable("GITHUB_SERVER_URL")?, variable("GITHUB_RUN_ID")?);
        let repository = self.repository.as_ref()?;
        Some(format!("{server}/{repository}/actions/runs/{run}"))
    }

    /// Empty outside a workflow.
    pub(crate) fn event_name(&self) -> &str {
        &self.event_name
    }

    /// Whether the event says that the repository is private.
    pub(crate) fn is_private(&self) -> bool {
        self.event["repository"]["private"] == true
    }

    /// Whether the event says that its pull request comes from this repository, and not a fork.
    pub(crate) fn is_from_own_branch(&self) -> bool {
        let head = self.event["pull_request"]["head"]["repo"]["full_name"].as_str();
        head.is_some() && head == self.repository.as_deref()
    }

    /// What a pull request or a merge group is to be merged into.
    pub(crate) fn merge_target(&self) -> MergeTarget {
        let (pull_request, group) = (&self.event["pull_request"], &self.event["merge_group"]);
        let commit = |value: &Value| {
            value
                .as_str()
                .filter(|it| is_commit_id(it))
                .map(str::to_owned)
        };
        let queue = group["base_ref"].as_str();
        let queue = queue.map(|name| name.strip_prefix("refs/heads/").unwrap_or(name));
        MergeTarget {
            branch: queue
                .or(pull_request["base"]["ref"].as_str())
                .map(str::to_owned),
            commit: commit(&pull_request["base"]["sha"]),
            head: commit(&pull_request["head"]["sha"]),
            is_from_fork: pull_request.is_object() && !self.is_from_own_branch(),
            of_run: self.commit.clone(),
        }
    }

    pub(crate) fn is_workflow(&self) -> bool {
        !self.event_name.is_empty()
    }

    /// The pull request that the event is about, if it is about one.
    pub(crate) fn pull_request(&self) -> Option<PullRequestHint> {
        let event = &self.event;
        let run = &event["workflow_run"];
        let (number, commit) = if event["pull_request"].is_object() {
            let pull_request = &event["pull_request"];
            let number = pull_request.get("number").unwrap_or(&event["number"]);
            (number, &pull_request["head"]["sha"])
        } else if event["issue"]["pull_request"].is_object() {
            (&event["issue"]["number"], &Value::Null)
        } else if run["event"].as_str()?.starts_with("pull_request") {
            // The run's own list is empty for forks, and can name other repositories' requests.
            (&Value::Null, &run["head_sha"])
        } else {
            return None;
        };
        Some(PullRequestHint {
            number: number.as_u64(),
            commit: commit.as_str().map(str::to_owned),
        })
    }

    /// For an event that names no pull request: the one whose head is this run's commit.
    pub(crate) fn pull_request_of_commit(&self) -> PullRequestHint {
        PullRequestHint {
            number: None,
            commit: variable("GITHUB_SHA"),
        }
    }

    /// Whether the run speaks for the default branch as a whole, as the nightly job does.
    pub(crate) fn is_routine(&self) -> bool {
        let default_branch = self.event["repository"]["default_branch"].as_str();
        let default_ref = default_branch.map(|branch| format!("refs/heads/{branch}"));
        match &*self.event_name {
            "schedule" => true,
            "workflow_dispatch" => default_ref.is_some() && default_ref == variable("GITHUB_REF"),
            _ => false,
        }
    }

    /// The checkout, if it is of the test merge, whose line numbers are not the pull request's.
    pub(super) fn merged_checkout(&self) -> Option<PathBuf> {
        let workspace = self.workspace.as_deref();
        let workspace = workspace.filter(|_| self.event_name == "pull_request")?;
        // With its input `path`, the checkout action puts the repository below the workspace.
        let (workspace, here) = (
            workspace.canonicalize().ok()?,
            std::env::current_dir().ok()?,
        );
        let mut folders = here.ancestors().take_while(|it| it.starts_with(&workspace));
        let repository = folders.find(|folder| folder.join(".git").exists());
        Some(repository.unwrap_or(&workspace).to_owned())
    }
}
