//! What one node of a definition's schema asks of its value, apart from its type and its rules.

use std::sync::LazyLock;

use regex::Regex;

use super::decode::{field_of, type_mismatch};
use super::{Fault, Violation, formats, pattern};
use crate::memo::Memo;
use crate::value::{FieldPath, Step, Text, Value};

/// None for a pattern in a syntax that only Go has.
static PATTERNS: LazyLock<Memo<Text, Option<Regex>>> = LazyLock::new(Memo::default);

pub(super) fn check(node: &Value, value: &Value, path: &FieldPath, found: &mut Vec<Violation>) {
    let required = node
        .items_at(&["required"])
        .iter()
        .filter_map(Value::as_str);
    // A body has no status.
    let required = required.filter(|name| !(path.is_empty() && *name == "status"));
    for name in required.filter(|name| value.as_map().is_some() && value.get(name).is_none()) {
        let path = path.join(&[Step::Field(name.into())]);
        found.push(Violation::new(&path, Fault::Required, ""));
    }
    let broken = choices(node, value)
        .or_else(|| size(node, value))
        .or_else(|| range(node, value).map(|detail| (Fault::Invalid, detail)))
        .or_else(|| form(node, value).map(|detail| (Fault::Invalid, detail)))
        .or_else(|| alternatives(node, value).map(|detail| (Fault::Invalid, detail.into())));
    found.extend(broken.map(|(fault, detail)| Violation::new(path, fault, detail)));
}

fn choices(node: &Value, value: &Value) -> Option<(Fault, String)> {
    const NAMED: usize = 12;
    let choices = node.items_at(&["enum"]);
    if choices.is_empty() || choices.contains(value) || value.is_partly_opaque() {
        return None;
    }
    let named = Vec::from_iter(choices.iter().take(NAMED).map(|it| it.expose().to_string()));
    let more = if choices.len() > NAMED {
        " and more"
    } else {
        ""
    };
    Some((
        Fault::Unsupported,
        format!("supported values: {}{more}", named.join(", ")),
    ))
}

fn size(node: &Value, value: &Value) -> Option<(Fault, String)> {
    let (size, noun, unit) = match value {
        Value::String(text) => (text.chars().count(), "Length", "characters"),
        Value::List(items) => (items.len(), "Items", "items"),
        Value::Map(map) => (map.iter().count(), "Properties", "entries"),
        _ => return None,
    };
    let bound = |end: &str| usize::try_from(node.get(&format!("{end}{noun}"))?.as_int()?).ok();
    match (bound("min"), bound("max")) {
        (Some(least), _) if size < least => {
            Some((Fault::Invalid, format!("must have at least {least} {unit}")))
        }
        (_, Some(most)) if size > most => Some((
            Fault::TooLong,
            format!("may not have more than {most} {unit}"),
        )),
        _ => None,
    }
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Int(number) => Some(*number as f64),
        Value::Float(number) => Some(*number),
        _ => None,
    }
}

fn range(node: &Value, value: &Value) -> Option<String> {
    let it = number(value)?;
    let bound = |name| node.get(name).and_then(number);
    let step = node
        .get("multipleOf")
        .and_then(Value::as_int)
        .filter(|step| *step > 0);
    Some(
        match (bound("minimum"), bound("maximum"), step.zip(value.as_int())) {
            (Some(least), ..) if it <= least && node.is_true_at(&["exclusiveMinimum"]) => {
                format!("must be more than {least}")
            }
            (Some(least), ..) if it < least => format!("must be at least {least}"),
            (_, Some(most), _) if it >= most && node.is_true_at(&["exclusiveMaximum"]) => {
                format!("must be less than {most}")
            }
            (_, Some(most), _) if it > most => format!("must be at most {most}"),
            (.., Some((step, it))) if it % step != 0 => format!("must be a multiple of {step}"),
            _ => return None,
        },
    )
}

fn form(node: &Value, value: &Value) -> Option<String> {
    let text = value.as_str()?;
    let format = node.str_at(&["format"]);
    if let Some(name) = format.filter(|name| !formats::has_openapi_format(name, text)) {
        return Some(format!("must have the format {name}"));
    }
    let pattern = node.str_at(&["pattern"])?;
    let regex = PATTERNS.get(pattern.into(), || {
        Regex::new(&pattern::from_go(pattern)?).ok()
    })?;
    (!regex.is_match(text)).then(|| format!("must match `{pattern}`"))
}

fn alternatives(node: &Value, value: &Value) -> Option<&'static str> {
    let count = |name| {
        let branches = node.items_at(&[name]);
        let passed = branches.iter().filter(|branch| passes(branch, value));
        (!branches.is_empty() && !value.is_partly_opaque())
            .then(|| (passed.count(), branches.len()))
    };
    let is_ruled_out = |not| !value.is_partly_opaque() && passes(not, value);
    match (count("allOf"), count("anyOf"), count("oneOf")) {
        (Some((passed, all)), ..) if passed < all => Some("must validate all the schemas (allOf)"),
        (_, Some((0, _)), _) => Some("must validate at least one schema (anyOf)"),
        (.., Some((passed, _))) if passed != 1 => {
            Some("must validate one and only one schema (oneOf)")
        }
        _ => node
            .get("not")
            .is_some_and(is_ruled_out)
            .then_some("must not validate the schema (not)"),
    }
}

fn passes(branch: &Value, value: &Value) -> bool {
    let mut found = Vec::new();
    check(branch, value, &FieldPath::default(), &mut found);
    found.is_empty()
        && type_mismatch(branch, value).is_none()
        && Step::all_in(value).all(|(step, inner)| {
            let node = step
                .field()
                .map_or(branch.get("items"), |name| field_of(branch, name));
            node.is_none_or(|node| passes(node, inner))
        })
}
