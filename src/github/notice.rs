//! The comment that tells the issue's subscribers what changed, since an edit notifies nobody.

use anyhow::Result;
use jiff::Timestamp;
use serde_json::json;

use super::voice::{Post, Voice};
use crate::report::markdown::{History, Page, Sighting};
use crate::report::words::thousands;

const KIND: &str = "notice";
const MOST_NAMED: usize = 10;

/// Posts the notice, unless an earlier attempt of this run already has.
pub(super) async fn post(voice: &Voice<'_>, issue: &Post, text: &str) -> Result<()> {
    let path = format!("issues/{}/comments", issue.number);
    let body = format!("{}\n{text}", voice.marker(KIND));
    let find = async || {
        let last = voice.posts(&path, KIND).await?.pop();
        Ok(last.filter(|last| last.says(&body)))
    };
    if find().await?.is_none() {
        let request = json!({"body": body});
        voice.client.create(&path, &request, find).await?;
    }
    Ok(())
}

pub(super) fn write(page: &Page, history: &History, now: Timestamp) -> String {
    let current = page.findings().map(|(report, it)| Sighting::of(report, it));
    let new = Vec::from_iter(current.filter(|it| history.new.contains(&it.key())));
    let mut text = format!(
        "The findings changed on {}. The description above is up to date.\n",
        now.strftime("%Y-%m-%d at %H:%M UTC")
    );
    for (sightings, what) in [
        (&new, "new"),
        (&history.resolved, "resolved"),
        (&history.ignored, "still there, and now ignored"),
    ] {
        if !sightings.is_empty() {
            text += &format!("\n**{} {what}**\n\n", thousands(sightings.len()));
        }
        for sighting in sightings.iter().take(MOST_NAMED) {
            text += &format!("- {}\n", sighting.describe(page));
        }
    }
    text
}
