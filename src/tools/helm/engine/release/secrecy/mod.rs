//! Which of a release's values are secret: those named so, those that end up in a Secret, and
//! those that come from one.

mod lookups;
mod unseen;

use std::collections::HashSet;

use super::stored::Stored;
use crate::diff::diff;
use crate::kubernetes::body;
use crate::secrets::{Label, Secrecy, Secrets, ordinary};
use crate::secrets::{Needles, SHORTEST_IN_TEXT};
use crate::tools::helm::engine::{ChartObject, Intent, Record, Release, ReleaseInputs};
use crate::value::{FieldPath, Side, Text, Value};

pub(super) use lookups::note_looked_up;
pub(super) use unseen::{WithSubcharts, has_subcharts, note_namespace};

const MAY_REACH_A_SECRET: Secrecy = Secrecy::Suspect("the chart may put it in a Secret");

fn is_secret(object: &&ChartObject) -> bool {
    object.id.kind.is("Secret")
}

/// Remembers the secrets in all that the stack and Helm have recorded of a release.
pub(super) fn note_recorded(release: &Release, stored: Option<&Stored>, secrets: &Secrets) {
    if let Some(stack) = &release.stack {
        secrets.add_named(&stack.inputs.to_value());
        note_values(
            &stack.inputs.values,
            stored.map_or(&[], |stored| &stored.objects),
            secrets,
        );
    }
    let Some(stored) = stored else { return };
    // Another tool's render comes without its chart, which is most likely much like the recorded one.
    let rendered = match &release.intent {
        Some(Intent::Rendered(renders)) => &renders[..],
        _ => &[],
    };
    let others = stored.history.others.iter().zip(&stored.other_objects);
    for (record, objects) in others.chain([(&stored.history.record, &stored.objects)]) {
        note_record(record, objects, secrets);
        note_dropped(release, &record.config, secrets);
        let all = objects.iter().chain(rendered.iter().flatten());
        note_looked_up(&release.name, Some(record), None, all, secrets);
        // Helm has in the clear what the stack has sealed.
        let inputs = ReleaseInputs::of_record(record).to_value();
        let marked = release
            .origin
            .secret_paths
            .iter()
            .filter(|path| path.starts_with(&["values"]));
        for path in marked {
            if let Some(value) = path.follow(&inputs, Side::Before) {
                secrets.add_marked_at(path, value);
            }
        }
    }
}

/// A source that fetches secrets cannot say which of the values that it no longer gives were some.
fn note_dropped(release: &Release, recorded: &Value, secrets: &Secrets) {
    let Some(doubt) = &release.doubt else {
        return;
    };
    let Some(Intent::Chart(intent)) = &release.intent else {
        return doubt.note_values(recorded, secrets);
    };
    let has_no_earlier_files = release.base.as_ref().is_none_or(|base| base.is_itself());
    for difference in diff(recorded, &intent.inputs.values, &|_| Vec::new()) {
        // Earlier files tell where a replaced value came from, and a plain word is most likely a setting.
        let may_be_fetched = |earlier: &&Value| {
            let is_word = earlier.as_str().is_some_and(ordinary::is_word);
            difference.after.is_none() || has_no_earlier_files && !is_word
        };
        if let Some(earlier) = difference.before.filter(may_be_fetched) {
            doubt.note_values(earlier, secrets);
        }
    }
}

/// Remembers the secrets in one revision.
pub(crate) fn note_record(record: &Record, objects: &[ChartObject], secrets: &Secrets) {
    note_values(&record.config, objects, secrets);
}

/// Remembers these objects' Secrets, and the values that are named like a credential or are in one.
pub(super) fn note_values(values: &Value, objects: &[ChartObject], secrets: &Secrets) {
    secrets.add_named(values);
    let mut data: Vec<&str> = Vec::new();
    for secret in objects.iter().filter(is_secret) {
        body::note_secrets(&secret.id.kind, &secret.body, secrets);
        let entries = secret.body.entries_at(&["data"]);
        data.extend(entries.filter_map(|(_, value)| value.as_str()));
    }
    if data.is_empty() {
        return;
    }
    let scalars = doubtful_scalars(Label::default(), values);
    // A value may be given in base64 already.
    let spellings = |text: &Text| {
        let decoded = body::decode_base64(text).and_then(|bytes| String::from_utf8(bytes).ok());
        [Some(text.trim().into()), decoded.map(Text::from)]
            .into_iter()
            .flatten()
    };
    let held = found_in(scalars.iter().flat_map(|(_, text)| spellings(text)), data);
    for (label, text) in &scalars {
        if spellings(text).any(|spelling| held.contains(&spelling)) {
            secrets.add_doubtful(*label, text, Secrecy::Neighbour);
        }
    }
}

/// The scalars that are not plainly settings.
fn doubtful_scalars<'a>(label: Label<'a>, value: &'a Value) -> Vec<(Label<'a>, Text)> {
    let mut scalars = Vec::new();
    label.walk(value, &mut FieldPath::default(), &mut |_, label, scalar| {
        let text = scalar.scalar_text().filter(|text| !label.is_setting(text));
        scalars.extend(text.map(|text| (label, text)));
    });
    scalars
}

/// Those of `parts` that one of the texts is or, unless they are very short, holds.
fn found_in<'a>(
    parts: impl Iterator<Item = Text>,
    texts: impl IntoIterator<Item = &'a str>,
) -> HashSet<Text> {
    let parts = Needles::new(parts.map(|part| (part, ())));
    let mut found = HashSet::new();
    for text in texts {
        let spans = parts.find(text.as_bytes()).map(|(span, ())| span);
        let telling = spans.filter(|span| span.len() >= SHORTEST_IN_TEXT.min(text.len()));
        found.extend(telling.map(|span| Text::from(&text[span])));
    }
    found
}

/// Remembers the secrets among desired values. `rendered` is none if no render shows where they go.
pub(super) fn note_desired(
    recorded: Rendered<'_>,
    values: &Value,
    rendered: Option<&[ChartObject]>,
    secrets: &Secrets,
) {
    let objects = rendered.unwrap_or_default();
    note_values(values, objects, secrets);
    if rendered.is_none() || !have_same_secrets(recorded.1, objects) {
        distrust_differences(recorded, (values, objects), secrets);
    }
}

fn have_same_secrets(recorded: &[ChartObject], desired: &[ChartObject]) -> bool {
    let data = |object: &'_ ChartObject| object.body.get("data").cloned();
    recorded
        .iter()
        .filter(is_secret)
        .map(data)
        .eq(desired.iter().filter(is_secret).map(data))
}

/// Values, and the objects that they are known to give.
pub(super) type Rendered<'a> = (&'a Value, &'a [ChartObject]);

/// A value can reach a Secret hashed or encoded. So where a Secret may have changed, each value
/// that differs counts as secret, unless some other object shows it anyway.
pub(super) fn distrust_differences(before: Rendered<'_>, after: Rendered<'_>, secrets: &Secrets) {
    let differences = diff(before.0, after.0, &|_| Vec::new());
    let (mut gone, mut new) = (Vec::new(), Vec::new());
    for difference in &differences {
        let (scalars, root, side, value) =
            match difference.after.filter(|value| !value.is_partly_opaque()) {
                Some(value) => (&mut new, after.0, Side::After, Some(value)),
                None => (&mut gone, before.0, Side::Before, difference.before),
            };
        let (label, _) = Label::at(&difference.path, root, side);
        scalars.extend(doubtful_scalars(label, value.unwrap_or(&Value::Null)));
    }
    distrust_unless_shown(&gone, before.1, secrets);
    distrust_unless_shown(&new, after.1, secrets);
}

fn distrust_unless_shown(
    scalars: &[(Label<'_>, Text)],
    objects: &[ChartObject],
    secrets: &Secrets,
) {
    if scalars.is_empty() {
        return;
    }
    let mut public: Vec<Text> = Vec::new();
    for object in objects
        .iter()
        .filter(|object| !is_secret(object) && !object.is_from_crds())
    {
        object
            .body
            .for_each_scalar("", &mut |_, scalar| public.extend(scalar.scalar_text()));
    }
    // A chart indents a text of several lines, so each is looked for by itself.
    fn lines(text: &str) -> impl Iterator<Item = &str> {
        let lines = text.lines().map(str::trim);
        lines.filter(|line| line.len() >= SHORTEST_IN_TEXT.min(text.len()))
    }
    let parts = scalars.iter().flat_map(|(_, text)| lines(text));
    let shown = found_in(parts.map(Text::from), public.iter().map(Text::as_str));
    for (label, text) in scalars {
        if lines(text).next().is_none() || !lines(text).all(|line| shown.contains(line)) {
            secrets.add_doubtful(*label, text, MAY_REACH_A_SECRET);
        }
    }
}
