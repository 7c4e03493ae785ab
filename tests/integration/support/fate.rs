//! Whether a real deploy did to a drifted field what a finding said that it would.

use regex::Regex;
use serde_json::Value;

use super::report::Finding;

/// What is wrong with the finding's `overwritten`, given its object before and after the deploy.
/// An object that does not exist is null.
pub(crate) fn misjudged(finding: &Finding, before: &Value, after: &Value) -> Option<String> {
    let is_said = finding.overwritten?;
    let path = finding.path.as_deref().unwrap_or_default();
    let [(held, is_exact), (left, _)] = [before, after].map(|object| follow(object, path));
    let is_overwritten = match held {
        // Which item of such a list is which cannot be told, but an untouched list loses nothing.
        _ if !is_exact || finding.edit == "reordered" => is_said && held != left,
        Value::Null => !left.is_null(),
        _ if path.is_empty() => is_said && held != left,
        _ => !keeps(left, held),
    };
    (is_overwritten != is_said).then(|| format!("turns {path} from {held} to {left}"))
}

fn keeps(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().all(|(name, it)| keeps(&whole[name], it))
        }
        (Value::Array(all), Value::Array(items)) => items
            .iter()
            .all(|it| all.iter().any(|held| keeps(held, it))),
        _ => whole == part,
    }
}

/// The value at a path as reports spell it, or else the list without keys that the path leads into.
fn follow<'a>(object: &'a Value, path: &str) -> (&'a Value, bool) {
    let steps =
        Regex::new(r#"\["(?<quoted>[^"]*)"\]|\[(?<item>[^\]]*)\]|(?<name>[\w-]+)"#).unwrap();
    let mut value = object;
    for step in steps.captures_iter(path) {
        let Some(key) = step.name("item").map(|item| item.as_str()) else {
            value = &value[step.name("quoted").or(step.name("name")).unwrap().as_str()];
            continue;
        };
        if !key.contains('=') {
            return (value, false);
        }
        let has_key = |item: &&Value| {
            let mut parts = key.split(',').filter_map(|part| part.split_once('='));
            parts.all(|(name, wanted)| {
                item[name].to_string().trim_matches('"') == wanted.trim_matches('"')
            })
        };
        let mut items = value.as_array().into_iter().flatten();
        value = items.rfind(has_key).unwrap_or(&Value::Null);
    }
    (value, true)
}
