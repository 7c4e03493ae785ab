//! Finds the pull request to write on, unless it has moved on from the commit that was checked.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use super::{Client, PullRequestHint};

#[derive(Deserialize)]
pub(super) struct PullRequest {
    pub number: u64,
    pub head: Head,
}

#[derive(Deserialize)]
pub(super) struct Head {
    pub sha: String,
}

/// The pull request, or why there is none to write on.
pub(super) async fn find(
    client: &Client,
    hint: &PullRequestHint,
) -> Result<Result<PullRequest, &'static str>> {
    let commit = hint.commit.as_deref();
    ensure!(commit != Some(""), "the commit is empty; check `--commit`");
    let is_current = |it: &PullRequest| commit.is_none_or(|sha| it.head.sha.starts_with(sha));
    Ok(match (hint.number, commit) {
        (Some(number), _) => Some(client.get(&format!("pulls/{number}")).await?)
            .filter(is_current)
            .ok_or("The pull request has a newer commit, so this run leaves its comment alone."),
        (None, Some(_)) => {
            let open: Vec<PullRequest> = client.list("pulls?state=open").await?;
            open.into_iter()
                .find(is_current)
                .ok_or("No open pull request has this commit as its head, so there is no comment.")
        }
        (None, None) => bail!("this run names no pull request; pass `--pull-request NUMBER`"),
    })
}
