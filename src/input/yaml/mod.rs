//! YAML as kubectl and Helm read it: version 1.1, with merges. No crate does that, so this builds
//! values from a parser's events. The parser is used nowhere outside this module.

pub(crate) mod layout;
mod outline;
mod scalar;

use std::collections::HashMap;

use anyhow::{Result, anyhow, bail, ensure};
use granit_parser::{Event, Parser, ScalarStyle, Span};

use super::MIB;
use crate::value::{Text, Value};

pub(crate) use outline::Outline;

const DEEPEST: usize = 128;
/// How much memory the aliases of one text may stand for.
const ALIAS_LIMIT: usize = 64 * MIB;

pub(crate) struct Document {
    pub value: Value,
    /// The line that its content starts on.
    pub line: usize,
    /// The first key that a map spells out twice. The later value counts, but not for every tool.
    pub repeated_key: Option<Text>,
}

/// The documents of a text, without the empty ones.
pub(crate) fn documents(text: &str) -> Result<Vec<Document>> {
    load(text, false)
}

/// The same, but a block of text at the end of a file with no final newline does not gain one.
pub(crate) fn documents_ending_as_written(text: &str) -> Result<Vec<Document>> {
    load(text, true)
}

fn load(text: &str, ends_as_written: bool) -> Result<Vec<Document>> {
    let mut loader = Loader::default();
    for event in events(text, ends_as_written) {
        let (event, line) = event?;
        loader
            .take(event, line)
            .map_err(|error| anyhow!("line {line}: {error}"))?;
    }
    Ok(loader.documents)
}

fn events(text: &str, ends_as_written: bool) -> impl Iterator<Item = Result<(Event<'_>, usize)>> {
    spanned_events(text, ends_as_written)
        .map(|event| event.map(|(it, span)| (it, span.start.line())))
}

fn spanned_events(
    text: &str,
    ends_as_written: bool,
) -> impl Iterator<Item = Result<(Event<'_>, Span)>> {
    let options = granit_parser::options! {
        block_scalar_eof_without_line_feed: ends_as_written,
    };
    Parser::new_from_str_with_options(text, options).map(|event| match event {
        Ok(spanned) => Ok(spanned),
        Err(error) => {
            let (line, column) = (error.marker().line(), error.marker().col() + 1);
            // What the parser quotes from the file may be a secret.
            let info = error.info();
            let problem = info
                .split(['`', '"'])
                .next()
                .unwrap_or_default()
                .trim_end_matches([' ', ':']);
            let cure = if problem.contains("unknown anchor") {
                "; put quotes round text that starts with `*`"
            } else {
                ""
            };
            Err(anyhow!(
                "line {line}, column {column}: this is not valid YAML: {problem}{cure}"
            ))
        }
    })
}

#[derive(Default)]
struct Loader {
    documents: Vec<Document>,
    open: Vec<Collection>,
    /// What the open lists and maps hold so far, the innermost last. Each is allocated once, at its
    /// end.
    items: Vec<Value>,
    entries: Vec<(Text, Value)>,
    anchors: HashMap<usize, Value>,
    copied: usize,
    first_line: usize,
    repeated_key: Option<Text>,
}

struct Collection {
    /// Zero for none.
    anchor: usize,
    content: Content,
    headings: Headings,
    has_merge: bool,
}

/// How often a map spells out the keys that an object or a List has once. A `<<` may repeat them on
/// purpose, so what it brings does not count.
#[derive(Default)]
struct Headings {
    kind: usize,
    metadata: usize,
    items: usize,
}

impl Headings {
    fn note(&mut self, key: &str) {
        match key {
            "kind" => self.kind += 1,
            "metadata" => self.metadata += 1,
            "items" => self.items += 1,
            _ => {}
        }
    }

    fn are_of_two_objects(&self) -> bool {
        self.kind > 1 && (self.metadata > 1 || self.items > 0) || self.kind > 0 && self.items > 1
    }
}

/// Each has the position of its first member among the loader's items or entries.
enum Content {
    List(usize),
    Map(usize, Option<Key>),
}

enum Key {
    Name(Text),
    Merge,
}

impl Loader {
    fn take(&mut self, event: Event<'_>, line: usize) -> Result<()> {
        if self.open.is_empty() {
            self.first_line = line;
        }
        match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => {
                let is_plain = matches!(style, ScalarStyle::Plain { .. });
                if let Some(Collection {
                    content: Content::Map(_, key @ None),
                    has_merge,
                    ..
                }) = self.open.last_mut()
                    && is_plain
                    && value == "<<"
                {
                    (*key, *has_merge) = (Some(Key::Merge), true);
                    return Ok(());
                }
                let tag = tag.as_deref().map(granit_parser::Tag::suffix);
                self.add(scalar::resolve(&value, is_plain, tag)?, anchor_id)
            }
            Event::SequenceStart { anchor_id, .. } => {
                self.start(anchor_id, Content::List(self.items.len()))
            }
            Event::MappingStart { anchor_id, .. } => {
                self.start(anchor_id, Content::Map(self.entries.len(), None))
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(),
            Event::Alias { anchor_id, .. } => {
                let Some(value) = self.anchors.get(&anchor_id) else {
                    bail!("an alias refers to the value that holds it");
                };
                let value = copy(value, self.open.len(), &mut self.copied)?;
                self.add(value, 0)
            }
            _ => Ok(()),
        }
    }

    fn start(&mut self, anchor: usize, content: Content) -> Result<()> {
        check_depth(self.open.len())?;
        self.open.push(Collection {
            anchor,
            content,
            headings: Headings::default(),
            has_merge: false,
        });
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        let Some(Collection {
            anchor,
            content,
            headings,
            has_merge,
        }) = self.open.pop()
        else {
            return Ok(());
        };
        let value = match content {
            Content::List(first) => Value::List(self.items.split_off(first)),
            Content::Map(first, _) => {
                let mut entries = self.entries.split_off(first);
                if headings.are_of_two_objects() {
                    self.refuse_two_objects()?;
                }
                entries.sort_by(|left, right| left.0.cmp(&right.0));
                let repeat = entries.windows(2).find(|pair| pair[0].0 == pair[1].0);
                if let Some(pair) = repeat.filter(|_| !has_merge) {
                    self.repeated_key.get_or_insert_with(|| pair[0].0.clone());
                }
                Value::Map(entries.into())
            }
        };
        self.add(value, anchor)
    }

    /// Of two objects with nothing between them, only the second would be left.
    fn refuse_two_objects(&self) -> Result<()> {
        let line = self.first_line;
        match self.open.first().map(|document| &document.content) {
            None => {
                bail!("the document from line {line} holds two objects; put `---` between them")
            }
            Some(Content::Map(_, Some(Key::Name(key))))
                if key == "items" && self.open.len() == 2 =>
            {
                bail!("the item that ends here holds two objects; start the second with `- `")
            }
            Some(_) => Ok(()),
        }
    }

    fn add(&mut self, value: Value, anchor: usize) -> Result<()> {
        if let Some(Collection {
            content: Content::Map(_, Some(Key::Name(key))),
            headings,
            ..
        }) = self.open.last_mut()
        {
            headings.note(key);
        }
        if anchor != 0 {
            self.anchors
                .insert(anchor, copy(&value, 0, &mut self.copied)?);
        }
        match self
            .open
            .last_mut()
            .map(|collection| &mut collection.content)
        {
            None if matches!(value, Value::Null) => {}
            None => self.documents.push(Document {
                value,
                line: self.first_line,
                repeated_key: self.repeated_key.take(),
            }),
            Some(Content::List(_)) => self.items.push(value),
            Some(Content::Map(_, pending)) => match (pending.take(), value) {
                (Some(Key::Name(key)), value) => self.entries.push((key, value)),
                (Some(Key::Merge), value) => merge(&mut self.entries, value)?,
                (None, Value::String(key)) => *pending = Some(Key::Name(key)),
                (None, key) => match key.scalar_text() {
                    Some(key) => *pending = Some(Key::Name(key)),
                    None => bail!(
                        "a key must be text, a number or a boolean; if this is a template, render \
                         it first"
                    ),
                },
            },
        }
        Ok(())
    }
}

/// Merged keys override those written above them; of several merged maps, the first wins.
fn merge(entries: &mut Vec<(Text, Value)>, value: Value) -> Result<()> {
    let sources = match value {
        Value::List(items) => items,
        single => vec![single],
    };
    for source in sources.into_iter().rev() {
        let Value::Map(map) = source else {
            bail!("`<<` takes a map or a list of maps")
        };
        entries.extend(map);
    }
    Ok(())
}

fn check_depth(depth: usize) -> Result<()> {
    ensure!(
        depth < DEEPEST,
        "the nesting is deeper than the limit of {DEEPEST} levels"
    );
    Ok(())
}

fn copy(value: &Value, depth: usize, copied: &mut usize) -> Result<Value> {
    *copied += size_of::<(Text, Value)>() + value.as_str().map_or(0, str::len);
    ensure!(
        *copied <= ALIAS_LIMIT,
        "the aliases expand beyond the limit of {} MiB",
        ALIAS_LIMIT / MIB
    );
    Ok(match value {
        Value::List(items) => {
            check_depth(depth)?;
            Value::List(
                items
                    .iter()
                    .map(|item| copy(item, depth + 1, copied))
                    .collect::<Result<_>>()?,
            )
        }
        Value::Map(map) => {
            check_depth(depth)?;
            let entries = map.iter().map(|(key, value)| {
                *copied += key.len();
                Ok((key.clone(), copy(value, depth + 1, copied)?))
            });
            Value::Map(entries.collect::<Result<_>>()?)
        }
        scalar => scalar.clone(),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(text: &str) -> serde_json::Value {
        documents(text).unwrap()[0].value.expose()
    }

    fn error(text: &str) -> String {
        documents(text).err().unwrap().to_string()
    }

    #[test]
    fn resolves_scalars_as_yaml_1_1() {
        assert_eq!(
            read(
                "[yes, Off, yEs, 0644, 0o644, 089, 0x1F, -0b11, 1_000, 1e3, 1.0, .5, 1:30, \
                 2024-03-01, ~, '1', !!str 1, !!binary aGk=, 1.2.3, _1]"
            ),
            json!([
                true,
                false,
                "yEs",
                420,
                420,
                89,
                31,
                -3,
                1000,
                1000,
                1,
                0.5,
                "1:30",
                "2024-03-01",
                null,
                "1",
                "1",
                "hi",
                "1.2.3",
                "_1"
            ])
        );
    }

    #[test]
    fn merges_override_earlier_keys_but_not_later_ones() {
        let text = "x: &x {a: 1, b: 1}\nz: &z {b: 2, c: 2}\non: {a: 0, <<: [*x, *z], c: 3}";
        assert_eq!(read(text)["true"], json!({"a": 1, "b": 1, "c": 3}));
    }

    #[test]
    fn skips_empty_documents_and_keeps_lines() {
        let lines: Vec<usize> = documents("---\n# nothing\n---\na: 1\n---\n---\n\nb: 2")
            .unwrap()
            .iter()
            .map(|d| d.line)
            .collect();
        assert_eq!(lines, [4, 8]);
    }

    #[test]
    fn refuses_what_would_exhaust_memory_or_the_stack() {
        let bomb = format!("a: &a [{}]\nb: [{}]", "1,".repeat(5000), "*a,".repeat(5000));
        assert!(error(&bomb).contains("aliases expand"));
        assert!(error(&"- ".repeat(200)).contains("nesting"));
        let nest = |inner: &str| format!("{}{inner}{}", "[".repeat(100), "]".repeat(100));
        assert!(error(&format!("a: &a {}\nb: {}", nest("1"), nest("*a"))).contains("nesting"));
        assert!(error("a: &a [*a]").contains("alias"));
    }
}
