//! Finds the line of a branch that causes a change, where that is not the line which declares the
//! field: a variable, a patch, a value or the version of a chart.

use crate::input::tidy;
use crate::model::{Finding, Place};
use crate::value::{Step, Text};

/// A file and a line.
pub(super) type Position<'a> = (&'a Place, usize);

/// `declared` is where the field stands, and whether it is on that very line.
pub(super) fn of<'a>(
    change: &'a Finding,
    declared: Option<(Position<'a>, bool)>,
) -> Option<Position<'a>> {
    let places = change.location.places.iter();
    let edits = Vec::from_iter(places.flat_map(|place| {
        let lines = place.edited_lines().unwrap_or_default().iter();
        lines.map(move |(line, text)| ((place, *line), text.as_str()))
    }));
    let is_in_file = |edit: &Position<'_>, own: &Position<'_>| is_same_file(edit.0, own.0);
    if let Some((own, true)) = declared
        && edits
            .iter()
            .any(|(edit, _)| is_in_file(edit, &own) && edit.1 == own.1)
    {
        return Some(own);
    }
    let (mut values, mut names) = (Vec::new(), Vec::new());
    if let Some(after) = &change.difference.after {
        after.for_each_scalar("", &mut |_, scalar| values.extend(scalar.scalar_text()));
    }
    for step in change.difference.path.steps().iter().rev().take(2) {
        match step {
            Step::Field(name) => names.push(name.to_lowercase()),
            Step::Item(item) => names.extend(item.key.iter().map(|it| it.text.to_lowercase())),
        }
    }
    let scored = edits
        .iter()
        .rev()
        .map(|(edit, text)| (likeness(text, &values, &names), edit));
    let best = scored
        .max_by_key(|(score, _)| *score)
        .filter(|(score, _)| *score > 0);
    let own = declared.map(|(own, _)| own);
    let edited_own = own.filter(|own| {
        let is_whole = own.0.route.as_ref().is_none_or(|route| route.is_whole);
        !is_whole && edits.iter().any(|(edit, _)| is_in_file(edit, own))
    });
    // A new object comes from its own file, though a list of resources has an edit too.
    let created = own.filter(|own| {
        change.difference.path.is_empty() && own.0.route.as_ref().is_some_and(|it| !it.is_whole)
    });
    (best.map(|(_, edit)| *edit))
        .or(edited_own)
        .or(created)
        .or(edits.first().map(|(edit, _)| *edit))
        .or(own)
}

fn is_same_file(left: &Place, right: &Place) -> bool {
    left.file == right.file || tidy(&left.file) == tidy(&right.file)
}

/// How well a line such as `tag: "2.1"` accounts for a field with these names and new values.
fn likeness(line: &str, values: &[Text], names: &[Text]) -> u8 {
    const SHORTEST_PART: usize = 3;
    let (key, written) = line.rsplit_once(": ").unwrap_or(("", line));
    let written = written.trim_matches(|it: char| it.is_whitespace() || "-\"'{}[],".contains(it));
    let is_part = |value: &Text| written.len() >= SHORTEST_PART && value.contains(written);
    let of_value = if !written.is_empty() && values.iter().any(|value| value == written) {
        2
    } else {
        u8::from(values.iter().any(is_part))
    };
    let key = key.to_lowercase();
    let has_name = names
        .iter()
        .any(|name| name != "value" && key.contains(name.as_str()));
    of_value + if has_name && of_value > 0 { 2 } else { 0 }
}
