//! A page of reports in, GitHub out: the comment, the review, the issue and the job's own files.

mod client;
mod comment;
mod context;
mod hidden;
mod issue;
mod ledger;
mod notice;
mod patch;
mod pull_request;
mod refusal;
mod retry;
mod review;
pub(crate) mod runner;
mod voice;

use anyhow::Result;

use crate::report::markdown::Page;
use client::Client;
pub(crate) use client::refusal;
pub(crate) use context::{Context, MergeTarget, PullRequestHint, is_commit_id};
pub(crate) use issue::IssueSettings;
pub(crate) use refusal::Refusal;
use voice::Voice;

/// GitHub documents 65,536 characters. So many bytes are safe however it counts.
const BODY_LIMIT: usize = 65_000;
/// For a server that turns out to have a lower limit than the documented one.
const SHORT_BODY_LIMIT: usize = BODY_LIMIT / 4;

pub(crate) enum Destination {
    PullRequest { hint: PullRequestHint, review: bool },
    Issue(IssueSettings),
}

/// What happened, for the log and the step's outputs.
#[derive(Default)]
pub(crate) struct Outcome {
    pub message: String,
    pub url: Option<String>,
    pub warnings: Vec<String>,
    /// Why the run has to fail although it wrote something.
    pub failure: Option<String>,
}

impl Outcome {
    fn new(message: &str, url: Option<String>) -> Self {
        Self {
            message: message.to_owned(),
            url,
            ..Self::default()
        }
    }
}

pub(crate) async fn post(
    context: &Context,
    destination: &Destination,
    author: Option<&str>,
    page: &Page<'_>,
) -> Result<Outcome> {
    let client = Client::new(context)?;
    let voice = Voice::new(&client, page.name, author).await?;
    match destination {
        Destination::Issue(settings) => issue::track(&voice, page, settings).await,
        Destination::PullRequest { hint, review } => {
            let pull_request = match pull_request::find(&client, hint).await? {
                Ok(pull_request) => pull_request,
                Err(why_not) => return Ok(Outcome::new(why_not, None)),
            };
            let mut outcome = comment::upsert(&voice, &pull_request, page).await?;
            // The comment stands alone, so the run goes on without its review.
            if *review
                && let Err(error) = review::sync(
                    &voice,
                    &pull_request,
                    page,
                    context.merged_checkout().as_deref(),
                )
                .await
            {
                let warning = format!("cannot update the review comments: {error:#}");
                outcome.warnings.push(warning);
            }
            Ok(outcome)
        }
    }
}
