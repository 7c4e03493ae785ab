//! The syntax of `helm --set`: `a.b=1,list[0].c=x,names={p,q}`, with `\` to escape.

use std::iter::Peekable;
use std::str::Chars;

use anyhow::{Context, Result, bail, ensure};

use super::values::{self, ByHelm};
use crate::value::{FieldPath, Step, Value};

/// Helm's own limits.
const HIGHEST_INDEX: usize = 65_536;
const DEEPEST: usize = 30;

/// Applies the assignments in `text`, and returns their places. `expand` gets each value after the
/// text has been split, so that what it puts in needs no escaping.
pub(crate) fn assign(
    values: &mut Value,
    text: &str,
    expand: &dyn Fn(&str) -> Result<String>,
) -> Result<Vec<FieldPath>> {
    assign_as(values, text, &|text| Ok(typed(&expand(text)?)))
}

/// The same for `--set-string`, whose values are all text.
pub(crate) fn assign_texts(values: &mut Value, text: &str) -> Result<Vec<FieldPath>> {
    assign_as(values, text, &|text| Ok(text.into()))
}

fn assign_as(
    values: &mut Value,
    text: &str,
    convert: &dyn Fn(&str) -> Result<Value>,
) -> Result<Vec<FieldPath>> {
    let mut reader = Reader(text.chars().peekable());
    let mut places = Vec::new();
    while reader.0.peek().is_some() {
        let (path, has_value) = reader.path()?;
        if !has_value {
            // Helm makes the list, and runs out of text before it has an item to put in it.
            let list = slot(values, &path.ancestor(1));
            if list.items_at(&[]).is_empty() {
                *list = Value::List(Vec::new());
            }
            break;
        }
        *slot(values, &path) = reader.value(convert)?;
        places.push(path);
    }
    Ok(places)
}

/// Applies one assignment whose value is not text to be split.
pub(crate) fn assign_value(values: &mut Value, name: &str, value: Value) -> Result<FieldPath> {
    let (path, _) = Reader(format!("{name}=").chars().peekable()).path()?;
    *slot(values, &path) = value;
    Ok(path)
}

/// Applies the assignments of a Helm command line in Helm's order, which is by flag. Returns the
/// places that `--set` gives, and those that the other flags do.
pub(crate) fn assign_flags<'a, I: Iterator<Item = &'a str>>(
    values: &mut ByHelm,
    all: impl Fn(&'static str) -> I,
    read: impl Fn(&str) -> Result<String>,
) -> Result<[Vec<FieldPath>; 2]> {
    let (mut typed, mut others) = (Vec::new(), Vec::new());
    for text in all("--set-json") {
        others.extend(
            values
                .edit(|it| assign_json(it, text))
                .context("in --set-json")?,
        );
    }
    for text in all("--set") {
        let literal = |text: &str| Ok(text.to_owned());
        typed.extend(
            values
                .edit(|it| assign(it, text, &literal))
                .context("in --set")?,
        );
    }
    for text in all("--set-string") {
        others.extend(
            values
                .edit(|it| assign_texts(it, text))
                .context("in --set-string")?,
        );
    }
    // What a file holds is the repository's to say, so its place is not among those returned.
    for text in all("--set-file") {
        let content = |file: &str| Ok(read(file)?.as_str().into());
        values
            .edit(|it| assign_as(it, text, &content))
            .context("in --set-file")?;
    }
    for text in all("--set-literal") {
        let (name, value) = text
            .split_once('=')
            .context("--set-literal takes NAME=VALUE")?;
        others.push(values.edit(|it| assign_value(it, name, value.into()))?);
    }
    Ok([typed, others])
}

/// `a.b={"c":1},d=[2]`, or a JSON object to merge, which only Helm 4 takes.
fn assign_json(values: &mut Value, text: &str) -> Result<Vec<FieldPath>> {
    let (mut rest, mut places) = (text.trim(), Vec::new());
    while !rest.is_empty() {
        let (name, json) = match rest.split_once('=') {
            _ if rest.starts_with('{') => (None, rest),
            Some((name, json)) => (Some(name), json),
            None => bail!("it takes NAME=JSON"),
        };
        // A number or a word ends at the comma, which JSON's own reader would stumble over.
        let is_bare = !json.trim_start().starts_with(['{', '[', '"']);
        let end = json.find(',').filter(|_| is_bare).unwrap_or(json.len());
        let mut stream = serde_json::Deserializer::from_str(&json[..end]).into_iter::<Value>();
        let value = stream
            .next()
            .transpose()
            .ok()
            .context("a value is no JSON")?;
        let mut value = value.unwrap_or_default();
        if value != Value::Null {
            value = values::as_helm_holds(value);
        }
        match name {
            Some(name) => places.push(assign_value(values, name, value)?),
            None => {
                places.extend(value.entries_at(&[]).map(|(key, _)| FieldPath::of(&[key])));
                values::merge(values, &value);
            }
        }
        let after = json[stream.byte_offset()..].trim_start();
        rest = after.strip_prefix(',').unwrap_or(after);
    }
    Ok(places)
}

/// The value at a place, which is made if it is not there.
pub(crate) fn slot<'a>(values: &'a mut Value, path: &FieldPath) -> &'a mut Value {
    path.steps().iter().fold(values, |value, step| {
        match (step, &mut *value) {
            (Step::Field(_), Value::Map(_)) => {}
            (Step::Field(_), other) => *other = Value::empty_map(),
            (Step::Item(item), Value::List(items)) => {
                items.resize(items.len().max(item.position() + 1), Value::Null)
            }
            (Step::Item(item), other) => {
                *other = Value::List(vec![Value::Null; item.position() + 1])
            }
        }
        match (step, value) {
            (Step::Field(name), Value::Map(map)) => map.entry(name),
            (Step::Item(item), Value::List(items)) => &mut items[item.position()],
            (_, other) => other,
        }
    })
}

struct Reader<'a>(Peekable<Chars<'a>>);

impl Reader<'_> {
    /// The text up to a stop, and the stop.
    fn until(&mut self, stops: &str) -> (String, Option<char>) {
        let mut text = String::new();
        while let Some(character) = self.0.next() {
            match character {
                '\\' => text.extend(self.0.next()),
                stop if stops.contains(stop) => return (text, Some(stop)),
                other => text.push(other),
            }
        }
        (text, None)
    }

    /// A name, and whether a value follows it.
    fn path(&mut self) -> Result<(FieldPath, bool)> {
        let mut path = FieldPath::default();
        loop {
            let (name, mut stop) = self.until(".[=,");
            ensure!(!name.is_empty(), "a name is missing; write NAME=VALUE");
            path.push(Step::Field(name.into()));
            while stop == Some('[') {
                let index = self
                    .until("]")
                    .0
                    .parse()
                    .ok()
                    .filter(|index| *index <= HIGHEST_INDEX);
                path.push(Step::index(
                    index.context("brackets hold the position of a list item")?,
                ));
                stop = self.0.next();
            }
            ensure!(
                path.len() <= DEEPEST,
                "a name has more than {DEEPEST} parts"
            );
            match stop {
                Some('.') => {}
                Some('=') => return Ok((path, true)),
                None if path.last_field().is_none() => return Ok((path, false)),
                _ => {
                    bail!("a value is missing; write NAME=VALUE, and a comma inside a value as \\,")
                }
            }
        }
    }

    fn value(&mut self, convert: &dyn Fn(&str) -> Result<Value>) -> Result<Value> {
        if self.0.next_if_eq(&'{').is_none() {
            return convert(&self.until(",").0);
        }
        let (mut items, mut item) = (Vec::new(), String::new());
        loop {
            let (text, stop) = self.until(",}");
            item += &text;
            // This brace closes a variable, not the list.
            if stop == Some('}')
                && item
                    .rsplit('}')
                    .next()
                    .is_some_and(|open| open.contains("${env:"))
            {
                item.push('}');
                continue;
            }
            items.push(convert(&std::mem::take(&mut item))?);
            if stop.context("a list must end with }")? == '}' {
                self.0.next_if_eq(&',');
                return Ok(Value::List(items));
            }
        }
    }
}

fn typed(text: &str) -> Value {
    match text.to_lowercase().as_str() {
        "true" => Value::Bool(true),
        "false" => Value::Bool(false),
        "null" => Value::Null,
        digits if digits == "0" || !digits.starts_with('0') => {
            text.parse().map_or_else(|_| text.into(), Value::Int)
        }
        _ => text.into(),
    }
}

/// The name that `--set` takes for a place.
pub(crate) fn spell(path: &FieldPath) -> String {
    let steps = path
        .steps()
        .iter()
        .enumerate()
        .map(|(index, step)| match step {
            Step::Item(item) => format!("[{}]", item.position()),
            Step::Field(name) => {
                let escaped = name
                    .chars()
                    .flat_map(|c| ".[]=,\\".contains(c).then_some('\\').into_iter().chain([c]));
                (index > 0)
                    .then_some('.')
                    .into_iter()
                    .chain(escaped)
                    .collect()
            }
        });
    steps.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    fn set(text: &str) -> Result<Value> {
        let mut values = yaml("a: {kept: 1}");
        assign(&mut values, text, &|text| {
            Ok(text.replace("${env:X}", "p,q"))
        })?;
        Ok(values)
    }

    #[test]
    fn reads_names_lists_types_and_escapes() {
        assert_eq!(
            set(r"a.b=1,l[1].c=TRUE,m={x,${env:X}},k\.8s=010,t=1.5\,2,e=,v=${env:X}").unwrap(),
            yaml(
                "{a: {kept: 1, b: 1}, l: [null, {c: true}], m: [x, 'p,q'], k.8s: '010', t: \
                 '1.5,2', e: '', v: 'p,q'}"
            )
        );
    }

    #[test]
    fn refuses_what_helm_refuses() {
        for text in ["a", "a=1,b", "=1", "l[x]=1", "l[99999]=1", "m={x"] {
            assert!(set(text).is_err(), "{text}");
        }
    }
}
