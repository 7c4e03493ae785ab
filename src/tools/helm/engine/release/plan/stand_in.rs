//! A preview hides secrets, and lacks the values that only the deploy will know. A chart must be
//! rendered all the same, so text of our own stands in for them.

use crate::secrets::{Secrecy, Secrets};
use crate::tools::helm::engine::{ChartIntent, ReleaseInputs, set};
use crate::value::{FieldPath, Side, Step, Value};

const SECRET: &str = "standin0for0a0secret";
const UNKNOWN: &str = "known-after-deploy";

/// The inputs to render with, and those to fall back on if the chart refuses them. `known` has the
/// deployed value at each opaque place, or none.
///
/// A secret that changes must render differently, or its Secret and its checksum would seem to
/// stay. An unknown value is best left as it is deployed, unless the chart requires one that is
/// not.
pub(super) fn attempts(
    intent: &ChartIntent,
    known: &ReleaseInputs,
    secrets: &Secrets,
) -> (ReleaseInputs, Vec<ReleaseInputs>) {
    let (mut sealed, mut unknown) = (Vec::new(), Vec::new());
    find_opaque(
        &intent.inputs.values,
        &mut FieldPath::default(),
        &mut sealed,
        &mut unknown,
    );
    let is_new = |place: &FieldPath| {
        !place.is_empty()
            && place
                .follow(&known.values, Side::After)
                .is_none_or(Value::is_blank)
    };
    let changed = intent
        .hints
        .changed
        .iter()
        .flatten()
        .filter(|path| path.starts_with(&["values", "*"]) && !intent.hints.includes_drift);
    let rotated = changed
        .map(|path| FieldPath::default().join(&path.steps()[1..]))
        .filter(|place| sealed.iter().any(|secret| secret.contains(place)))
        .filter(|place| {
            place
                .follow(&known.values, Side::After)
                .is_some_and(|value| value.as_str().is_some())
        });
    let secret_places: Vec<FieldPath> = rotated
        .chain(sealed.iter().filter(|place| is_new(place)).cloned())
        .collect();
    unknown.retain(is_new);

    let with = |mut inputs: ReleaseInputs, places: &[FieldPath], text: &str| {
        for place in places {
            *set::slot(&mut inputs.values, place) = text.into();
        }
        inputs
    };
    let first = with(known.clone(), &secret_places, SECRET);
    let mut others =
        Vec::from_iter((!unknown.is_empty()).then(|| with(first.clone(), &unknown, UNKNOWN)));
    if !secret_places.is_empty() {
        secrets.add(SECRET, Secrecy::Credential);
        others.push(known.clone());
    }
    (first, others)
}

fn find_opaque(
    value: &Value,
    path: &mut FieldPath,
    sealed: &mut Vec<FieldPath>,
    unknown: &mut Vec<FieldPath>,
) {
    match value {
        Value::Sealed => sealed.push(path.clone()),
        Value::Unknown => unknown.push(path.clone()),
        _ => {}
    }

    for (step, inner) in Step::all_in(value) {
        path.push(step);
        find_opaque(inner, path, sealed, unknown);
        path.pop();
    }
}
