//! Learns the secrets in each object, and applies what the user asked to hide or to reveal.

use crate::kubernetes::places::is_covered;
use crate::kubernetes::{LiveObject, body};
use crate::model::{Declared, Outcome, Subject};
use crate::report::note_replacements;
use crate::secrets::{Doubt, Label, Secrecy, Secrets};
use crate::value::{FieldPath, Pattern, Side, Value};

use super::Run;

/// Remembers what is hidden in this object, so that it is hidden in every other too.
pub(super) fn note(
    run: &Run<'_>,
    subject: &Subject,
    declared: &Declared,
    live: Option<&LiveObject>,
) {
    let (secrets, id) = (run.secrets, &declared.id);
    secrets.allow_name(&id.name);
    if let Some(namespace) = &id.namespace {
        secrets.allow_name(namespace);
    }
    let (recorded, desired) = (declared.recorded.as_ref(), declared.desired());
    let is_secret = id.kind.is("Secret");
    let bodies = [
        recorded,
        desired.filter(|desired| Some(*desired) != recorded),
        live.map(|live| &live.body),
        live.filter(|_| is_secret)
            .and_then(LiveObject::last_applied),
    ];
    let labels = recorded
        .or(desired)
        .and_then(|body| body.at(&["metadata", "labels"]));
    let config = &run.settings.config;
    let (hidden, revealed) =
        (config.secrets).places_in(subject, labels.unwrap_or(&Value::Null), config.target());
    let mut previous = None;
    for body in bodies.into_iter().flatten() {
        if is_secret {
            body::note_secrets(&id.kind, body, secrets);
            secrets.add_slipped_keys(body);
        } else {
            secrets.add_named_beyond(body, previous.replace(body));
        }
        note_chosen(&FieldPath::default(), body, &hidden, &revealed, secrets);
    }
    // The cluster has in the clear what the stack has sealed.
    if let Some(live) = live.filter(|_| !is_secret) {
        for path in &declared.origin.secret_paths {
            if let Some(value) = path.follow(&live.body, Side::Before) {
                secrets.add_marked_at(path, value);
            }
        }
    }
}

/// Gives each finding the user's rules that select it, and learns the secrets that only a finding
/// shows.
pub(super) fn apply(run: &Run<'_>, mut outcome: Outcome) -> Outcome {
    let config = &run.settings.config;
    for finding in &mut outcome.findings {
        let (hidden, revealed) = config.secrets.places_for(finding, config.target());
        for value in [&finding.difference.before, &finding.difference.after]
            .into_iter()
            .flatten()
        {
            note_chosen(
                &finding.difference.path,
                value,
                &hidden,
                &revealed,
                run.secrets,
            );
        }
        if let Some(doubt) = finding.difference.concealment.doubt.map(Doubt::total) {
            let label = finding.difference.concealment.label();
            for value in [
                &finding.difference.before,
                &finding.difference.after,
                &finding.difference.object,
            ]
            .into_iter()
            .flatten()
            {
                doubt.note_part(&finding.difference.path, label, value, run.secrets);
            }
        }
        (
            finding.difference.concealment.hidden,
            finding.difference.concealment.revealed,
        ) = (hidden, revealed);
    }
    note_replacements(&outcome.findings, run.secrets);
    outcome
}

fn note_chosen(
    path: &FieldPath,
    value: &Value,
    hidden: &[Pattern],
    revealed: &[Pattern],
    secrets: &Secrets,
) {
    if hidden.is_empty() && revealed.is_empty() {
        return;
    }
    let (label, _) = Label::at(path, &Value::Null, Side::After);
    label.walk(value, &mut path.clone(), &mut |place, label, scalar| {
        let Some(text) = scalar.scalar_text() else {
            return;
        };
        let covers = |pattern: &Pattern| is_covered(place, pattern);
        if hidden.iter().any(covers) {
            secrets.add_unless_trivial(label, &text, Secrecy::Chosen);
        } else if revealed.iter().any(covers) {
            secrets.allow_revealed(&text);
        }
    });
}
