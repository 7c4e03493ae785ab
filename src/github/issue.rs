//! The tracking issue: opened by findings, closed only by a clean run.

use anyhow::{Context, Result};
use http::StatusCode;
use jiff::Timestamp;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::client::has_status;
use super::ledger::Ledger;
use super::voice::{Post, Voice};
use super::{BODY_LIMIT, Outcome, Refusal, SHORT_BODY_LIMIT, hidden, notice, refusal};
use crate::report::markdown::{Occasion, Page};
use crate::report::printable;
use crate::report::words::given_name;

const KIND: &str = "issue";
/// The least room in which a page can be rendered.
const SHORTEST_PAGE: usize = 10_000;

pub(crate) struct IssueSettings {
    pub labels: Vec<String>,
    /// Whether the user listed the targets, so that one that is not listed has been retired.
    pub targets_are_listed: bool,
}

/// What the issue is to say after this run.
struct Draft<'a> {
    voice: &'a Voice<'a>,
    /// What a person has typed above our marker. It stays.
    note: &'a str,
    ledger: &'a Ledger,
    page: Page<'a>,
}

pub(super) async fn track(
    voice: &Voice<'_>,
    page: &Page<'_>,
    settings: &IssueSettings,
) -> Result<Outcome> {
    let issue = find_and_close_doubles(voice).await?;
    let (note, ours) = hidden::split_note(issue.as_ref().map_or("", Post::body));
    let is_open = issue.as_ref().is_some_and(is_open);
    if !is_open && page.findings().next().is_none() {
        return Ok(Outcome::new("No findings, so no issue is opened.", None));
    }
    let previous: Ledger = hidden::decode(ours)
        .context("cannot read the tracking issue")?
        .unwrap_or_default();

    // A job that is run again days later publishes its old report, which says nothing of today.
    let reports = page.reports.iter().cloned();
    let (outdated, reports): (Vec<_>, Vec<_>) = reports.partition(|it| previous.supersedes(it));
    let warnings = outdated.iter().map(|report| {
        format!(
            "the issue already has a newer report of {}, so this one is left out; check again",
            report.target
        )
    });
    let mut missing = page.missing.to_vec();
    missing.extend(outdated.iter().map(|report| report.target.clone()));
    if !settings.targets_are_listed {
        missing.extend(previous.targets.iter().cloned());
    }
    missing.retain(|target| !reports.iter().any(|report| report.target == *target));
    missing.sort();
    missing.dedup();
    let page = Page {
        reports: &reports,
        missing: &missing,
        ..*page
    };

    let now = page.checked_at().unwrap_or_else(Timestamp::now);
    let (ledger, history) = previous.advance(&page, now);
    let has_news = ledger.differs_from(&previous)
        || !history.resolved.is_empty()
        || !history.ignored.is_empty();
    let notice = (has_news && !page.is_clean()).then(|| notice::write(&page, &history, now));
    let draft = Draft {
        voice,
        note,
        ledger: &ledger,
        page: Page {
            occasion: Occasion::Tracking(&history),
            ..page
        },
    };
    let has_findings = page.findings().next().is_some();
    let is_all_outdated = reports.is_empty() && !outdated.is_empty();
    let mut outcome = match &issue {
        Some(issue) if is_all_outdated || !(is_open || has_findings) => {
            Outcome::new("Left the issue as it is.", issue.html_url.clone())
        }
        Some(issue) => match draft.update(issue, notice.as_deref()).await {
            // The new issue takes over the ledger, and a full one is closed as its double.
            Err(error)
                if refusal(&error) == Some(Refusal::Full)
                    || has_findings && refusal(&error) == Some(Refusal::Deleted) =>
            {
                draft.open(settings).await?
            }
            outcome => outcome?,
        },
        None => draft.open(settings).await?,
    };
    outcome.warnings.extend(warnings);
    Ok(outcome)
}

impl Draft<'_> {
    async fn open(&self, settings: &IssueSettings) -> Result<Outcome> {
        let voice = self.voice;
        let title = match given_name(self.page.name) {
            Some(name) => format!("Kubernetes drift: {}", printable(name)),
            None => "Kubernetes drift".to_owned(),
        };
        let request = json!({"title": title, "labels": settings.labels});
        let find = async || Ok(all(voice).await?.pop());
        let create = async |request: &Value| voice.client.create("issues", request, find).await;
        let created = self.send(request, create).await?;
        // Another run may have opened one in the same moment. Both runs then keep the same one.
        let kept = find_and_close_doubles(voice).await?.filter(is_open);
        let url = kept.unwrap_or(created).html_url;
        Ok(Outcome::new("Opened the issue.", url))
    }

    async fn update(&self, issue: &Post, notice: Option<&str>) -> Result<Outcome> {
        let (message, request) = match (is_open(issue), self.page.is_clean()) {
            (_, true) => (
                "Closed the issue.",
                json!({"state": "closed", "state_reason": "completed"}),
            ),
            (false, _) => (
                "Reopened the issue.",
                json!({"state": "open", "state_reason": "reopened"}),
            ),
            _ => ("Updated the issue.", json!({})),
        };
        // The notice goes first: once the ledger has moved on, a failure in between would lose the
        // news for good. A lock forbids only comments, so it must not keep the issue from its edit.
        let mut is_locked = false;
        if let Some(notice) = notice {
            match notice::post(self.voice, issue, notice).await {
                Err(error) if refusal(&error) == Some(Refusal::Locked) => is_locked = true,
                posted => posted?,
            }
        }
        let patch = async |request: &Value| self.voice.client.patch(&path_of(issue), request).await;
        let mut outcome = Outcome::new(message, self.send(request, patch).await?.html_url);
        if is_locked {
            let problem = format!(
                "issue {} is locked, so no comment tells of its new findings; unlock it",
                issue.number
            );
            // Reopening notifies the subscribers by itself. An edit notifies nobody.
            if is_open(issue) {
                outcome.failure = Some(problem);
            } else {
                outcome.warnings.push(problem);
            }
        }
        Ok(outcome)
    }

    /// Sends the request with the body, and again with a shorter one if the server's limit is
    /// lower than the documented one.
    async fn send(
        &self,
        mut request: Value,
        deliver: impl AsyncFn(&Value) -> Result<Post>,
    ) -> Result<Post> {
        request["body"] = self.body(BODY_LIMIT)?.into();
        match deliver(&request).await {
            Err(error) if has_status(&error, StatusCode::UNPROCESSABLE_ENTITY) => {
                let short = self.body(SHORT_BODY_LIMIT)?;
                if request["body"] == short {
                    return Err(error);
                }
                request["body"] = short.into();
                deliver(&request).await
            }
            delivered => delivered,
        }
    }

    fn body(&self, limit: usize) -> Result<String> {
        let (marker, ledger) = (self.voice.marker(KIND), self.ledger.encode(limit)?);
        let head = format!("{}{marker}\n{ledger}\n", self.note);
        let room = limit.saturating_sub(head.len()).max(SHORTEST_PAGE);
        Ok(head + &self.page.render(room))
    }
}

fn is_open(issue: &Post) -> bool {
    issue.state.as_deref() == Some("open")
}

fn path_of(issue: &Post) -> String {
    format!("issues/{}", issue.number)
}

/// Our issues. The last is the one that counts: the newest open one, or else the newest.
async fn all(voice: &Voice<'_>) -> Result<Vec<Post>> {
    let creator = utf8_percent_encode(&voice.login, NON_ALPHANUMERIC);
    let path = format!("issues?state=all&creator={creator}");
    let (mut issues, marker) = (voice.client.list::<Post>(&path).await?, voice.marker(KIND));
    issues.retain(|issue| {
        let (_, ours) = hidden::split_note(issue.body());
        issue.pull_request.is_none() && voice.is_author_of(issue) && ours.starts_with(&marker)
    });
    issues.sort_by_key(|issue| (is_open(issue), issue.number));
    Ok(issues)
}

/// The issue that counts. Any other that is open would stay so for ever, so it is closed.
async fn find_and_close_doubles(voice: &Voice<'_>) -> Result<Option<Post>> {
    let mut issues = all(voice).await?;
    let Some(kept) = issues.pop() else {
        return Ok(None);
    };
    for double in issues.iter().filter(|issue| is_open(issue)) {
        // Without the marker, no later run takes it for the tracking issue.
        let (note, _) = hidden::split_note(double.body());
        let body = format!("{note}This drift is tracked in #{}.", kept.number);
        let request = json!({"body": body, "state": "closed", "state_reason": "not_planned"});
        let _: Post = voice.client.patch(&path_of(double), &request).await?;
    }
    Ok(Some(kept))
}
