//! Paths with wildcards: those of ignore rules, and the plainer ones that deployers ignore.

use std::str::FromStr;

use wildmatch::WildMatch;

use super::{FieldPath, Side, Step, Value};

/// Covers the places that it matches, and everything inside them.
#[derive(Clone, serde::Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Pattern(Vec<Segment>);

#[derive(Clone)]
enum Segment {
    /// `*` or `[*]`: one field or item.
    Any,
    /// `**`: any number of steps.
    AnyDepth,
    Field(String),
    /// A field name with `*` in it.
    Fields(WildMatch),
    Index(usize),
    Key(Vec<(String, KeyText)>),
}

#[derive(Clone)]
enum KeyText {
    Exact(String),
    Glob(WildMatch),
}

impl KeyText {
    fn matches(&self, text: &str) -> bool {
        match self {
            Self::Exact(wanted) => wanted == text,
            Self::Glob(glob) => glob.matches(text),
        }
    }
}

impl Segment {
    fn field(name: String) -> Self {
        match name.as_str() {
            "*" => Self::Any,
            "**" => Self::AnyDepth,
            _ if name.contains('*') => Self::Fields(WildMatch::new(&name)),
            _ => Self::Field(name),
        }
    }

    fn find<'a>(&self, value: &'a Value) -> Vec<&'a Value> {
        let children = Step::all_in(value)
            .filter(|(step, inner)| self.matches(step, || Some(*inner)))
            .map(|(_, inner)| inner);
        match self {
            Self::AnyDepth => children
                .flat_map(|inner| self.find(inner))
                .chain([value])
                .collect(),
            _ => children.collect(),
        }
    }

    /// `item` is what the step leads to, by whose fields an item of a list without keys is known.
    fn matches<'a>(&self, step: &Step, item: impl Fn() -> Option<&'a Value>) -> bool {
        match (self, step) {
            (Self::Any | Self::AnyDepth, _) => true,
            (Self::Field(wanted), Step::Field(name)) => wanted == name,
            (Self::Fields(glob), Step::Field(name)) => glob.matches(name),
            (Self::Index(index), Step::Item(item)) => item.position() == *index,
            (Self::Key(wanted), Step::Item(place)) => wanted.iter().all(|(name, glob)| {
                let in_key = place
                    .key
                    .iter()
                    .find(|part| part.name == name)
                    .map(|part| part.text.clone());
                in_key
                    .or_else(|| item()?.get(name)?.scalar_text())
                    .is_some_and(|text| glob.matches(&text))
            }),
            _ => false,
        }
    }
}

impl Pattern {
    pub(crate) fn covers(&self, path: &FieldPath) -> bool {
        self.covers_in(path, &Value::Null, Side::Before)
    }

    /// The same, where `[name=web]` also finds an item of a list without keys in `body`.
    pub(crate) fn covers_in(&self, path: &FieldPath, body: &Value, side: Side) -> bool {
        let steps = path.steps();
        let matches = |segment: &Segment, used: usize| {
            let item = || path.prefix(used + 1).follow(body, side);
            steps
                .get(used)
                .is_some_and(|step| segment.matches(step, item))
        };
        // A difference may meet hundreds of patterns, whose last segment most often differs.
        let fits = |run: &[Segment], start: usize| {
            (0..run.len()).rev().all(|at| matches(&run[at], start + at))
        };
        // After a `**`, the first place that fits leaves the most steps for the rest.
        let end_of = |used: usize, run: &[Segment]| {
            let start = (used..=steps.len()).find(|&start| fits(run, start))?;
            Some(start + run.len())
        };
        let mut runs = self.0.split(|it| matches!(it, Segment::AnyDepth));
        let first = runs.next().unwrap_or_default();
        fits(first, 0) && runs.try_fold(first.len(), end_of).is_some()
    }

    /// Whether each field that this names is somewhere on the path, as it is on all that it covers.
    pub(crate) fn has_all_its_fields_on(&self, path: &FieldPath) -> bool {
        let is_field = |it: &&Segment| matches!(it, Segment::Field(_) | Segment::Fields(_));
        let is_on_path = |it: &Segment| path.steps().iter().any(|step| it.matches(step, || None));
        self.0.iter().filter(is_field).all(is_on_path)
    }

    /// The values at the places that this matches.
    pub(crate) fn find<'a>(&self, root: &'a Value) -> Vec<&'a Value> {
        self.0.iter().fold(vec![root], |reached, segment| {
            reached
                .into_iter()
                .flat_map(|value| segment.find(value))
                .collect()
        })
    }

    /// A path of names, positions and wildcards for whole steps. None for any other text.
    pub(crate) fn parse_plain(text: &str) -> Option<Self> {
        let is_plain = |segment: &Segment| {
            matches!(
                segment,
                Segment::Any | Segment::Field(_) | Segment::Index(_)
            )
        };
        text.parse()
            .ok()
            .filter(|Self(segments)| segments.iter().all(is_plain))
    }

    /// The one place that this names, if it has only fields and positions.
    pub(crate) fn to_path(&self) -> Option<FieldPath> {
        let steps = self.0.iter().map(|segment| match segment {
            Segment::Field(name) => Some(Step::Field(name.into())),
            Segment::Index(index) => Some(Step::index(*index)),
            _ => None,
        });
        Some(FieldPath::default().join(&steps.collect::<Option<Vec<_>>>()?))
    }
}

impl FromStr for Pattern {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut segments = Vec::new();
        let mut rest = text;
        loop {
            if let Some(inside) = rest.strip_prefix('[') {
                rest = inside;
                segments.push(bracketed(&mut rest)?);
                rest = rest.strip_prefix(']').ok_or("a `[` is not closed")?;
            } else {
                match bare(&mut rest, &['.', '[']) {
                    "" => {
                        return Err("a field name is missing; write a path as reports do, such \
                                    as spec.replicas");
                    }
                    name => segments.push(Segment::field(name.to_owned())),
                }
            }
            match rest.strip_prefix('.') {
                Some(next) => rest = next,
                None if rest.is_empty() => return Ok(Self(segments)),
                None if rest.starts_with('[') => {}
                None => return Err("a `.` must follow `]`"),
            }
        }
    }
}

impl TryFrom<String> for Pattern {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

fn bracketed(rest: &mut &str) -> Result<Segment, &'static str> {
    // A wildcard that is written as an escape, such as `\u002a`, stands for itself.
    let has_wildcard = |from: &str, to: &str| from[..from.len() - to.len()].contains(['*', '?']);
    if rest.starts_with('"') {
        let (start, name) = (*rest, quoted(rest)?);
        return Ok(if has_wildcard(start, rest) {
            Segment::field(name)
        } else {
            Segment::Field(name)
        });
    }
    let mut key = Vec::new();
    loop {
        let name = bare(rest, &['=', ']']);
        let Some(after) = rest.strip_prefix('=') else {
            return match (name, name.parse()) {
                ("*", _) if key.is_empty() => Ok(Segment::Any),
                (_, Ok(index)) if key.is_empty() => Ok(Segment::Index(index)),
                _ => Err("brackets hold a position, `*`, `key=value` or a \"quoted\" field name"),
            };
        };
        *rest = after;
        let text = if rest.starts_with('"') {
            quoted(rest)?
        } else {
            bare(rest, &[',', ']']).to_owned()
        };
        let text = if has_wildcard(after, rest) {
            KeyText::Glob(WildMatch::new(&text))
        } else {
            KeyText::Exact(text)
        };
        key.push((name.trim().to_owned(), text));
        match rest.strip_prefix(',') {
            Some(next) => *rest = next,
            None => return Ok(Segment::Key(key)),
        }
    }
}

fn bare<'a>(rest: &mut &'a str, stops: &[char]) -> &'a str {
    let (taken, left) = rest.split_at(rest.find(stops).unwrap_or(rest.len()));
    *rest = left;
    taken
}

fn quoted(rest: &mut &str) -> Result<String, &'static str> {
    let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
    let text = strings
        .next()
        .and_then(Result::ok)
        .ok_or("a quote is not closed")?;
    *rest = &rest[strings.byte_offset()..];
    Ok(text)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::value::{Item, KeyPart};

    fn port_annotation() -> FieldPath {
        let part = |name: &str, text: &str| KeyPart {
            name: name.into(),
            text: text.into(),
            is_default: false,
        };
        let key = vec![part("port", "53"), part("protocol", "UDP")];
        let item = Item {
            before: Some(1),
            after: Some(0),
            key,
        };
        FieldPath::of(&["spec", "ports"])
            .join(&[Step::Item(Arc::new(item)), Step::Field("a.b/\"c".into())])
    }

    #[test]
    fn a_spelled_path_is_a_pattern_for_itself() {
        let spelled = port_annotation().spell(str::to_owned);
        assert_eq!(spelled, r#"spec.ports[port=53,protocol=UDP]["a.b/\"c"]"#);
        assert!(
            spelled
                .parse::<Pattern>()
                .unwrap()
                .covers(&port_annotation())
        );
    }

    #[test]
    fn covers_what_lies_inside_a_match() {
        let covers = |text: &str| text.parse::<Pattern>().unwrap().covers(&port_annotation());
        for text in [
            "spec",
            "*.ports[1]",
            "spec.ports[*]",
            "spec.[\"ports\"].*",
            "**[\"a.*\"]",
            "**.ports[port=5*]",
        ] {
            assert!(covers(text), "{text}");
        }
        for text in [
            "spe",
            "ports",
            "spec.ports[0]",
            "spec.ports.1",
            "spec.ports[port=5]",
            "*.*.*.*.*",
            "**.x",
        ] {
            assert!(!covers(text), "{text}");
        }
    }

    #[test]
    fn an_escaped_wildcard_stands_for_itself() {
        let covers = |text: &str, path| text.parse::<Pattern>().unwrap().covers(&path);
        assert!(covers(r#"spec["\u002a"]"#, FieldPath::of(&["spec", "*"])));
        assert!(!covers(r#"spec["\u002a"]"#, port_annotation()));
        assert!(!covers(r#"spec.ports[port="5\u003f"]"#, port_annotation()));
    }

    #[test]
    fn refuses_malformed_paths() {
        for text in [
            "", ".a", "a.", "a..b", "a[", "a[x]", "a[\"x]", "a[0]b", "a[k=v,1]",
        ] {
            assert!(text.parse::<Pattern>().is_err(), "{text}");
        }
    }
}
