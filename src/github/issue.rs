//! The tracking issue: opened by findings, closed only by a clean run.

use anyhow::{Context, Result};
use jiff::Timestamp;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use super::ledger::Ledger;
use super::voice::{Post, Voice};
use super::{BODY_LIMIT, Outcome, hidden};
use crate::report::markdown::{History, Occasion, Page, Sighting};
use crate::report::printable;
use crate::report::words::thousands;

const KIND: &str = "issue";
const NOTICE_KIND: &str = "notice";
const NAMED_IN_A_NOTICE: usize = 10;

pub(crate) struct IssueSettings {
    pub labels: Vec<String>,
    /// Whether the user listed the targets, so that one that is not listed has been retired.
    pub targets_are_listed: bool,
}

pub(super) async fn track(
    voice: &Voice<'_>,
    page: &Page<'_>,
    settings: &IssueSettings,
) -> Result<Outcome> {
    let issue = find(voice).await?;
    let is_open = issue.as_ref().is_some_and(is_open);
    if !is_open && page.findings().next().is_none() {
        return Ok(Outcome::new("No findings, so no issue is opened.", None));
    }
    let previous: Ledger = hidden::decode(issue.as_ref().map_or("", Post::body))
        .context("cannot read the tracking issue")?
        .unwrap_or_default();

    let mut missing = page.missing.to_vec();
    if !settings.targets_are_listed {
        let reported = |target: &String| page.reports.iter().any(|it| it.target == *target);
        missing.extend(previous.targets.iter().filter(|it| !reported(it)).cloned());
    }
    let page = Page {
        missing: &missing,
        ..*page
    };
    let now = page.checked_at().unwrap_or_else(Timestamp::now);
    let (ledger, history) = previous.advance(&page, now);
    let page = Page {
        occasion: Occasion::Tracking(&history),
        ..page
    };
    let has_news = ledger.differs_from(&previous) || !history.resolved.is_empty();
    let head = format!("{}\n{}\n", voice.marker(KIND), ledger.encode()?);
    let body = format!(
        "{head}{}",
        page.render(BODY_LIMIT.saturating_sub(head.len()))
    );

    let Some(issue) = issue else {
        let title = format!("Kubernetes drift: {}", printable(page.name));
        let request = json!({"title": title, "body": body, "labels": settings.labels});
        let find = async || find(voice).await;
        let created = voice.client.create("issues", &request, find).await?;
        return Ok(Outcome::new("Opened the issue.", created.html_url));
    };
    let (message, request) = match (is_open, page.is_clean()) {
        (_, true) => (
            "Closed the issue.",
            json!({"body": body, "state": "closed", "state_reason": "completed"}),
        ),
        (false, _) => (
            "Reopened the issue.",
            json!({"body": body, "state": "open", "state_reason": "reopened"}),
        ),
        _ => ("Updated the issue.", json!({"body": body})),
    };
    // An edit notifies nobody. The notice goes first: once the ledger has moved on, a failure
    // in between would lose the news for good.
    if has_news && !page.is_clean() {
        notify(voice, &issue, &notice(&page, &history, now)).await?;
    }
    let path = format!("issues/{}", issue.number);
    let updated: Post = voice.client.patch(&path, &request).await?;
    Ok(Outcome::new(message, updated.html_url))
}

fn is_open(issue: &Post) -> bool {
    issue.state.as_deref() == Some("open")
}

/// Our open issue, or else the newest closed one.
async fn find(voice: &Voice<'_>) -> Result<Option<Post>> {
    let creator = utf8_percent_encode(&voice.login, NON_ALPHANUMERIC);
    let path = format!("issues?state=all&creator={creator}");
    let issues = voice.posts(&path, KIND).await?.into_iter();
    let issues = issues.filter(|issue| issue.pull_request.is_none());
    Ok(issues.max_by_key(|issue| (is_open(issue), issue.number)))
}

async fn notify(voice: &Voice<'_>, issue: &Post, text: &str) -> Result<()> {
    let path = format!("issues/{}/comments", issue.number);
    let body = format!("{}\n{text}", voice.marker(NOTICE_KIND));
    let find = async || {
        let last = voice.posts(&path, NOTICE_KIND).await?.pop();
        Ok(last.filter(|last| last.says(&body)))
    };
    if find().await?.is_none() {
        let request = json!({"body": body});
        voice.client.create(&path, &request, find).await?;
    }
    Ok(())
}

fn notice(page: &Page, history: &History, now: Timestamp) -> String {
    let current = page.findings().map(|(report, it)| Sighting::of(report, it));
    let new = Vec::from_iter(current.filter(|it| history.new.contains(&it.key())));
    let mut text = format!(
        "The findings changed on {}. The description above is up to date.\n",
        now.strftime("%Y-%m-%d at %H:%M UTC")
    );
    for (sightings, what) in [(&new, "new"), (&history.resolved, "resolved")] {
        if !sightings.is_empty() {
            text += &format!("\n**{} {what}**\n\n", thousands(sightings.len()));
        }
        for sighting in sightings.iter().take(NAMED_IN_A_NOTICE) {
            text += &format!("- {}\n", sighting.describe(page));
        }
    }
    text
}
