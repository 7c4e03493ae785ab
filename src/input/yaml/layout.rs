//! Where each value of a YAML text starts and ends, for an edit that leaves the rest alone.

use anyhow::{Context, Result};
use granit_parser::{Event, ScalarStyle, Span, StructureStyle};

use super::{check_depth, scalar, spanned_events};
use crate::value::{Text, Value};

/// Positions are in bytes.
pub(crate) struct Node {
    /// Just after the `:` or `-` that leads to it, and after its anchor and tag.
    pub lead: usize,
    pub start: usize,
    pub end: usize,
    pub form: Form,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// Lines of text under `|` or `>`.
    Lines,
    Alias,
    /// A map or a list with a line for each member.
    Block,
    /// One in braces or brackets.
    Flow,
}

/// An entry of a map, or an item of a list.
pub(crate) struct Member {
    /// Where its key is, or its dash, or else its value.
    pub start: usize,
    pub key: Option<Text>,
    pub value: Node,
}

/// The root of each document that is not empty.
pub(crate) fn roots(text: &str) -> Result<Vec<Node>> {
    let events = spanned_events(text, false);
    let mut reader = Reader { text, events };
    let (mut roots, mut from) = (Vec::new(), 0);
    while let Some((event, span)) = reader.events.next().transpose()? {
        let bytes = span.byte_range().unwrap_or_default();
        match event {
            Event::DocumentStart { explicit: true, .. } => from = bytes.end,
            Event::DocumentStart { .. } => from = bytes.start,
            Event::StreamStart { .. } | Event::StreamEnd { .. } | Event::DocumentEnd { .. } => {}
            _ if resolved(&event) == Some(Value::Null) => {}
            _ => roots.push(reader.node((event, span), from, 0)?),
        }
    }
    Ok(roots)
}

fn resolved(event: &Event<'_>) -> Option<Value> {
    let Event::Scalar {
        value, style, tag, ..
    } = event
    else {
        return None;
    };
    let tag = tag.as_deref().map(granit_parser::Tag::suffix);
    scalar::resolve(value, form_of(style) == Form::Plain, tag).ok()
}

struct Reader<'a, Events> {
    text: &'a str,
    events: Events,
}

impl<'a, Events: Iterator<Item = Result<(Event<'a>, Span)>>> Reader<'a, Events> {
    /// The parser reports no `:`, `-` or `|`, so these are found by reading on from `from`.
    fn node(
        &mut self,
        (event, span): (Event<'a>, Span),
        from: usize,
        depth: usize,
    ) -> Result<Node> {
        check_depth(depth)?;
        let bytes = span.byte_range().unwrap_or_default();
        let (form, properties) = match &event {
            Event::Scalar {
                style,
                anchor_id,
                tag,
                ..
            } => (form_of(style), (*anchor_id, tag.is_some())),
            Event::SequenceStart {
                style,
                anchor_id,
                tag,
                ..
            }
            | Event::MappingStart {
                style,
                anchor_id,
                tag,
                ..
            } => {
                let is_flow = *style == StructureStyle::Flow;
                let form = if is_flow { Form::Flow } else { Form::Block };
                (form, (*anchor_id, tag.is_some()))
            }
            _ => (Form::Alias, (0, false)),
        };
        let properties = usize::from(properties.0 != 0) + usize::from(properties.1);
        let lead = (0..properties).fold(from, |at, _| self.word_end(self.next_sign(at)));
        let start = self.next_sign(lead);
        let mut node = Node {
            lead,
            start,
            end: bytes.end.max(start),
            form,
            members: Vec::new(),
        };
        match event {
            Event::SequenceStart { .. } => self.members(&mut node, false, depth)?,
            Event::MappingStart { .. } => self.members(&mut node, true, depth)?,
            Event::Scalar {
                style: ScalarStyle::Plain { implicit: true, .. },
                ..
            } => {
                (node.start, node.end) = (lead, lead);
            }
            _ if form == Form::Lines => {
                node.end = line_end(self.text, self.text[..node.end].trim_end().len().max(start));
            }
            _ => {}
        }
        Ok(node)
    }

    fn members(&mut self, node: &mut Node, is_map: bool, depth: usize) -> Result<()> {
        let is_flow = node.form == Form::Flow;
        let mut at = node.start + usize::from(is_flow && self.has(node.start, ['{', '[']));
        loop {
            let (event, span) = self.next()?;
            if matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. }) {
                let closing = span.byte_range().filter(|_| is_flow);
                node.end = closing.map_or(at, |bytes| bytes.end);
                return Ok(());
            }
            let start = self.next_sign(if is_flow { self.past(at, ',') } else { at });
            let (key, value) = if is_map {
                let name = resolved(&event).and_then(|key| key.scalar_text());
                let key = self.node((event, span), start, depth + 1)?;
                let (first, from) = (self.next()?, self.past(key.end, ':'));
                (name, self.node(first, from, depth + 1)?)
            } else {
                let from = if is_flow { start } else { self.past(at, '-') };
                (None, self.node((event, span), from, depth + 1)?)
            };
            at = value.end;
            node.members.push(Member { start, key, value });
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, Span)> {
        self.events.next().context("the text ends too soon")?
    }

    fn has<const COUNT: usize>(&self, at: usize, signs: [char; COUNT]) -> bool {
        self.text[at..].starts_with(signs)
    }

    /// Just after `sign`, if that comes next.
    fn past(&self, from: usize, sign: char) -> usize {
        let at = self.next_sign(from);
        if self.has(at, [sign]) { at + 1 } else { from }
    }

    /// The next character that is neither white space nor in a comment.
    fn next_sign(&self, mut at: usize) -> usize {
        loop {
            let rest = self.text[at..].trim_start_matches([' ', '\t', '\r', '\n']);
            at = self.text.len() - rest.len();
            if !rest.starts_with('#') {
                return at;
            }
            at = line_end(self.text, at);
        }
    }

    fn word_end(&self, at: usize) -> usize {
        let length = self.text[at..].find([' ', '\t', '\r', '\n', ',', ']', '}']);
        length.map_or(self.text.len(), |length| at + length)
    }
}

fn form_of(style: &ScalarStyle) -> Form {
    match style {
        ScalarStyle::Plain { .. } => Form::Plain,
        ScalarStyle::SingleQuoted { .. } => Form::SingleQuoted,
        ScalarStyle::DoubleQuoted { .. } => Form::DoubleQuoted,
        _ => Form::Lines,
    }
}

pub(crate) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind(['\r', '\n']).map_or(0, |end| end + 1)
}

/// Just before the line break.
pub(crate) fn line_end(text: &str, at: usize) -> usize {
    (text[at..].find(['\r', '\n'])).map_or(text.len(), |length| at + length)
}
