//! Review comments: one on each line of the diff that declares a field with a finding.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::patch::ShownLines;
use super::pull_request::PullRequest;
use super::voice::{Post, Voice};
use super::{BODY_LIMIT, hidden};
use crate::input;
use crate::report::markdown::{Page, Sighting};
use crate::report::{Finding, Report, Suggestion};

const KIND: &str = "review";
/// More would bury the human reviewers. The summary comment has the rest.
const MOST_NOTES: usize = 20;
const FINDINGS_IN_A_NOTE: usize = 3;
/// What GitHub asks for between writes in bulk.
const PAUSE: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
struct ChangedFile {
    filename: String,
    /// Absent for a binary or very large file.
    patch: Option<String>,
}

/// What we have to say on one line, or on those that a suggestion replaces.
struct Note {
    file: String,
    /// None for one line.
    first_line: Option<usize>,
    line: usize,
    has_suggestion: bool,
    keys: HashSet<(String, String)>,
    body: String,
}

impl Note {
    fn to_json(&self) -> Value {
        let mut json =
            json!({"path": self.file, "line": self.line, "side": "RIGHT", "body": self.body});
        if let Some(first_line) = self.first_line {
            (json["start_line"], json["start_side"]) = (first_line.into(), "RIGHT".into());
        }
        json
    }

    /// A comment cannot be moved, and a suggestion replaces whichever lines its comment is on.
    fn fits(&self, comment: &Post) -> bool {
        let place = (comment.path.as_ref(), comment.start_line, comment.line);
        !self.has_suggestion || place == (Some(&self.file), self.first_line, Some(self.line))
    }
}

pub(super) async fn sync(
    voice: &Voice<'_>,
    pull_request: &PullRequest,
    page: &Page<'_>,
    merged_checkout: Option<&Path>,
) -> Result<()> {
    let number = pull_request.number;
    let mut notes = Vec::new();
    if page.findings().any(|(_, finding)| finding.source.is_some()) {
        let files = voice.client.list(&format!("pulls/{number}/files")).await?;
        notes = write_notes(voice, page, &files, merged_checkout)?;
    }
    let path = format!("pulls/{number}/comments");
    let comments: Vec<Post> = voice.client.list(&path).await?;
    let standing = tidy(voice, page, &comments, &mut notes).await?;
    notes.truncate(MOST_NOTES.saturating_sub(standing));
    let Some(first) = notes.first() else {
        return Ok(());
    };

    // One review, so that the author is notified once.
    let review = json!({
        "commit_id": pull_request.head.sha,
        "event": "COMMENT",
        "body": "driftsift has findings on lines of this diff. It clears each once it is gone.",
        "comments": Vec::from_iter(notes.iter().map(Note::to_json)),
    });
    let find = async || {
        let ours = voice.posts(&path, KIND).await?;
        Ok(ours.into_iter().find(|post| post.says(&first.body)))
    };
    let reviews = format!("pulls/{number}/reviews");
    voice.client.create(&reviews, &review, find).await?;
    Ok(())
}

/// Updates or clears our earlier comments, and takes the notes that they cover out of `notes`.
/// Returns how many still speak of a finding.
async fn tidy(
    voice: &Voice<'_>,
    page: &Page<'_>,
    comments: &[Post],
    notes: &mut Vec<Note>,
) -> Result<usize> {
    let (mut standing, mut pause) = (0, Duration::ZERO);
    let ignored = page.ignored();
    for comment in comments.iter().filter(|it| voice.wrote(it, KIND)) {
        let sightings: Vec<Sighting> = hidden::decode(comment.body())?.unwrap_or_default();
        let covers = |note: &Note| {
            note.fits(comment) && sightings.iter().any(|it| note.keys.contains(&it.key()))
        };
        let has_replies = || {
            comments
                .iter()
                .any(|it| it.in_reply_to_id == Some(comment.id))
        };
        let new_body = if let Some(index) = notes.iter().position(covers) {
            standing += 1;
            Some(notes.remove(index).body)
        } else if !sightings.iter().all(|it| it.was_looked_for(page)) {
            standing += 1;
            continue;
        } else if has_replies() {
            // Deleting it would leave the replies without their subject.
            let names = Vec::from_iter(sightings.iter().map(|it| it.describe(page))).join("; ");
            let text = if sightings.iter().any(|it| ignored.contains(&it.key())) {
                format!("Still there, and now ignored: {names}.")
            } else {
                format!("✅ No longer a finding on this line: {names}.")
            };
            Some(body(voice, &sightings, &text)?)
        } else {
            None
        };
        if new_body.as_ref().is_some_and(|body| comment.says(body)) {
            continue;
        }
        tokio::time::sleep(std::mem::replace(&mut pause, PAUSE)).await;
        let path = format!("pulls/comments/{}", comment.id);
        match new_body {
            Some(body) => drop::<Post>(voice.client.patch(&path, &json!({"body": body})).await?),
            None => voice.client.delete(&path).await?,
        }
    }
    Ok(standing)
}

/// Lines of a file as the pull request's head numbers them, and the block that would replace them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Spot<'a> {
    file: &'a str,
    first: usize,
    last: usize,
    suggestion: Option<String>,
}

/// A note for each spot in the diff that has findings, the most dangerous first.
fn write_notes<'a>(
    voice: &Voice,
    page: &Page<'a>,
    files: &[ChangedFile],
    merged_checkout: Option<&Path>,
) -> Result<Vec<Note>> {
    let shown_lines = |file: &str| {
        let changed = files.iter().find(|changed| changed.filename == file)?;
        let patch = changed.patch.as_ref()?;
        let checked = merged_checkout.and_then(|root| input::read_text(&root.join(file)).ok());
        Some(ShownLines::of(patch, checked.as_deref()))
    };
    let mut by_file = HashMap::new();
    let mut spot = |file: &'a str, lines: [usize; 2], suggestion| {
        let file = file.trim_start_matches("./");
        let shown = by_file.entry(file).or_insert_with(|| shown_lines(file));
        let [first, last] = lines.map(|line| shown.as_ref()?.in_head(line));
        let (first, last) = (first?, last?);
        // Lines that the head lacks, or has besides, would be replaced unseen.
        (first + lines[1] == last + lines[0]).then_some(Spot {
            file,
            first,
            last,
            suggestion,
        })
    };
    let mut by_spot: BTreeMap<Spot<'_>, Vec<(&Report, &Finding)>> = BTreeMap::new();
    for (report, finding) in page.findings() {
        let of_suggestion = |it: &'a Suggestion| {
            spot(
                &it.file,
                [it.first_line, it.last_line],
                Some(it.markdown()?),
            )
        };
        let mut spots = Vec::from_iter(finding.suggestions.iter().filter_map(of_suggestion));
        // A part of an edit, such as an image's repository without its tag, would break the deploy.
        // The edit of several findings may have one whole part for each.
        let shares_it = |it: &&Finding| it.suggestions == finding.suggestions;
        if (1..finding.suggestions.len()).contains(&spots.len())
            && report.findings.iter().filter(shares_it).count() < finding.suggestions.len()
        {
            spots.clear();
        }
        let source = finding.source.as_ref().filter(|_| spots.is_empty());
        spots.extend(source.and_then(|it| spot(&it.file, [it.line?; 2], None)));
        for spot in spots {
            by_spot.entry(spot).or_default().push((report, finding));
        }
    }
    let mut by_spot = Vec::from_iter(by_spot);
    by_spot.sort_by_key(|(_, findings)| {
        let dangers = findings.iter().map(|(_, it)| (it.comparison, it.risk));
        dangers.min()
    });

    let mut notes = Vec::new();
    for (spot, findings) in by_spot {
        let sightings =
            Vec::from_iter(findings.iter().map(|(report, it)| Sighting::of(report, it)));
        let shown = findings.len().min(FINDINGS_IN_A_NOTE);
        let mut text = page.render_note(&findings[..shown]);
        if let more @ 1.. = findings.len() - shown {
            text += &format!("\nThe summary comment has {more} more from this line.\n");
        }
        text.extend(spot.suggestion.iter().map(|block| format!("\n{block}")));
        notes.push(Note {
            file: spot.file.to_owned(),
            first_line: Some(spot.first).filter(|first| *first < spot.last),
            line: spot.last,
            has_suggestion: spot.suggestion.is_some(),
            keys: sightings.iter().map(Sighting::key).collect(),
            body: body(voice, &sightings[..shown], &text)?,
        });
    }
    notes.retain(|note| note.body.len() <= BODY_LIMIT);
    Ok(notes)
}

fn body(voice: &Voice, sightings: &[Sighting], text: &str) -> Result<String> {
    let (marker, state) = (voice.marker(KIND), hidden::encode(&sightings)?);
    Ok(format!("{marker}\n{state}\n{text}"))
}
