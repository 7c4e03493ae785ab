//! Makes a document hold another value, one small splice at a time. The text is read again after
//! each, so the result is known to be right, and an alias that a splice has moved is found too.

use std::ops::Range;

use anyhow::{Result, bail, ensure};

use super::spell::{Style, entries, has_members};
use crate::input::yaml::documents;
use crate::input::yaml::layout::{Form, Member, Node, line_end, line_start, roots};
use crate::value::{Map, Value};

type Splice = (Range<usize>, String);

pub(super) fn document(text: &str, position: usize, wanted: &Value) -> Result<String> {
    ensure!(!wanted.is_partly_opaque(), "a part of the value is unknown");
    let mut held = values(text)?;
    let mut goal = held.clone();
    let most_splices = 1 + 2 * size(wanted) + goal.get(position).map_or(0, size);
    match goal.get_mut(position) {
        Some(document) => *document = wanted.clone(),
        None => goal.extend((*wanted != Value::Null).then(|| wanted.clone())),
    }
    let mut text = text.to_owned();
    for _ in 0..=most_splices {
        if held == goal {
            return Ok(text);
        }
        let roots = roots(&text)?;
        let root = roots.get(position);
        let editor = Editor {
            text: &text,
            style: style_of(&text, root),
        };
        let (range, new) = match root.zip(held.get(position)) {
            Some((root, held)) => editor.splice(root, Slot::Root, held, wanted)?,
            None => editor.new_document(wanted, held.is_empty()),
        };
        match line_break_at(&text, line_end(&text, 0)) {
            "" => text.replace_range(range, &new),
            line_break => text.replace_range(range, &new.replace('\n', line_break)),
        }
        let Ok(now) = values(&text) else { break };
        held = now;
    }
    bail!("its anchors, merges or tags do not allow this edit; make it by hand")
}

fn values(text: &str) -> Result<Vec<Value>> {
    Ok(documents(text)?.into_iter().map(|it| it.value).collect())
}

fn is_same_item(left: &Value, right: &Value) -> bool {
    left == right || left.get("name").is_some() && left.get("name") == right.get("name")
}

fn size(value: &Value) -> usize {
    let mut count = 0;
    value.any(&mut |_| {
        count += 1;
        false
    });
    count
}

/// Empty at the end of the text.
fn line_break_at(text: &str, at: usize) -> &'static str {
    let mut known = ["\r\n", "\r", "\n"].into_iter();
    known.find(|it| text[at..].starts_with(it)).unwrap_or("")
}

fn column(text: &str, at: usize) -> usize {
    at - line_start(text, at)
}

fn style_of(text: &str, root: Option<&Node>) -> Style {
    let first = root.filter(|root| root.form == Form::Flow);
    let first = first.and_then(|root| root.members.first());
    let step = |of_maps| root.and_then(|root| first_step(text, root, of_maps));
    Style {
        map_step: step(true).unwrap_or(2),
        list_step: step(false).unwrap_or(2),
        is_json: first.is_some_and(|first| text[first.start..].starts_with(['"', '{'])),
        allows_lines: true,
    }
}

/// How far the first map, or the first list, is indented under its key.
fn first_step(text: &str, node: &Node, of_maps: bool) -> Option<usize> {
    let mut blocks = (node.members.iter()).filter(|member| member.value.form == Form::Block);
    blocks.find_map(|Member { start, key, value }| {
        let first = value.members.first()?;
        if key.is_some() && first.key.is_some() == of_maps {
            column(text, first.start).checked_sub(column(text, *start))
        } else {
            first_step(text, value, of_maps)
        }
    })
}

/// What a value stands in.
#[derive(Clone, Copy)]
enum Slot {
    Root,
    /// Under a key at this column.
    Key(usize),
    /// After a dash at this column.
    Dash(usize),
    Flow,
}

struct Editor<'a> {
    text: &'a str,
    style: Style,
}

impl Editor<'_> {
    /// The first step from `held` towards `wanted`, which differ.
    fn splice(&self, node: &Node, slot: Slot, held: &Value, wanted: &Value) -> Result<Splice> {
        match (held, wanted) {
            // As a merge, the alias stays, and the next splice overrides what differs.
            (Value::Map(held), Value::Map(wanted))
                if node.form == Form::Alias && held.iter().all(|it| wanted.get(it.0).is_some()) =>
            {
                return Ok(self.merge_in_place_of(node, slot));
            }
            _ if node.members.is_empty() || !has_members(wanted) => {}
            (Value::Map(held), Value::Map(wanted)) => return self.in_map(node, held, wanted),
            (Value::List(held), Value::List(wanted)) => return self.in_list(node, held, wanted),
            _ => {}
        }
        Ok(self.replace(node, slot, wanted))
    }

    fn in_map(&self, node: &Node, held: &Map, wanted: &Map) -> Result<Splice> {
        let written =
            |key: &str| (node.members.iter()).rposition(|it| it.key.as_deref() == Some(key));
        let mut differing = entries(wanted).into_iter();
        if let Some((key, value)) = differing.find(|(key, value)| held.get(key) != Some(value)) {
            return match written(key).zip(held.get(key)) {
                Some((at, held)) => self.in_member(node, at, held, value),
                // Last, where it also overrides what a merge brings.
                None => Ok(self.insert(node, node.members.len(), Some(key), value)),
            };
        }
        let gone = held.iter().find(|(key, _)| wanted.get(key).is_none());
        match gone.and_then(|(key, _)| written(key)) {
            Some(at) => Ok(self.remove(node, at)),
            None => bail!("a key that `<<` brings cannot be taken out; make the edit by hand"),
        }
    }

    fn in_list(&self, node: &Node, held: &[Value], wanted: &[Value]) -> Result<Splice> {
        let same = held.iter().zip(wanted).take_while(|(old, new)| old == new);
        let at = same.count();
        let (old, new) = (&held[at..], &wanted[at..]);
        let (Some(old_item), Some(new_item)) = (old.first(), new.first()) else {
            return Ok(match new.first() {
                Some(item) => self.insert(node, at, None, item),
                None => self.remove(node, at),
            });
        };
        // An item is written over only by a newer form of itself, or its comments would go astray.
        let stays = new.iter().any(|item| is_same_item(item, old_item));
        let is_there = old.iter().any(|item| is_same_item(item, new_item));
        let is_named = old_item.get("name").is_some();
        if is_same_item(old_item, new_item) || !(stays || is_there || is_named) {
            self.in_member(node, at, old_item, new_item)
        } else if is_there && (!stays || old.len() > new.len()) {
            Ok(self.remove(node, at))
        } else {
            Ok(self.insert(node, at, None, new_item))
        }
    }

    fn in_member(&self, node: &Node, at: usize, held: &Value, wanted: &Value) -> Result<Splice> {
        let member = &node.members[at];
        let slot = match member.key {
            _ if node.form == Form::Flow => Slot::Flow,
            Some(_) => Slot::Key(column(self.text, member.start)),
            None => Slot::Dash(column(self.text, member.start)),
        };
        self.splice(&member.value, slot, held, wanted)
    }

    fn replace(&self, node: &Node, slot: Slot, wanted: &Value) -> Splice {
        let in_place = |is_in_flow| {
            let space = if node.start == node.end { " " } else { "" };
            let inline = self.style.inline(wanted, node.form, is_in_flow);
            (node.start..node.end, format!("{space}{inline}"))
        };
        let old = &self.text[node.start..node.end];
        if node.form == Form::Flow && node.members.is_empty() && old.contains('#') {
            // The comments between the brackets stay, after the new members.
            let new = self.style.inline(wanted, Form::Plain, true);
            if has_members(wanted) && new[..1] == old[..1] {
                return (node.start..node.start + 1, new[..new.len() - 1].to_owned());
            }
        }
        let end = line_end(self.text, node.end);
        let spelled = match slot {
            Slot::Flow => return in_place(true),
            Slot::Root => return (node.start..node.end, self.whole(wanted)),
            Slot::Key(at) => self.style_for(node, at).after_key(wanted, at),
            Slot::Dash(at) => self.style_before(end, at).after_dash(wanted, at),
        };
        let was_lines = matches!(node.form, Form::Block | Form::Lines);
        if !was_lines && !spelled.contains('\n') {
            return in_place(false);
        }
        // The comment of the first line stays there.
        let comment = if was_lines {
            let last = if node.form == Form::Block {
                node.start
            } else {
                end
            };
            let head = &self.text[node.lead..line_end(self.text, node.lead).min(last)];
            head.find(" #").map_or("", |at| &head[at..])
        } else {
            &self.text[node.end..end]
        };
        let (first, rest) = spelled.split_at(line_end(&spelled, 0));
        (node.lead..end, format!("{first}{comment}{rest}"))
    }

    fn merge_in_place_of(&self, alias: &Node, slot: Slot) -> Splice {
        let merge = format!("<<: {}", &self.text[alias.start..alias.end]);
        match slot {
            Slot::Key(column) => {
                let indent = " ".repeat(column + self.style.map_step);
                let is_on_own_line = line_start(self.text, alias.start) > alias.lead;
                let start = if is_on_own_line {
                    alias.start
                } else {
                    alias.lead
                };
                let lead = (!is_on_own_line).then(|| format!("\n{indent}"));
                (start..alias.end, lead.unwrap_or_default() + &merge)
            }
            Slot::Dash(_) => (alias.start..alias.end, merge),
            Slot::Flow | Slot::Root => (alias.start..alias.end, format!("{{{merge} }}")),
        }
    }

    fn whole(&self, value: &Value) -> String {
        if self.style.is_json {
            self.style.inline(value, Form::Plain, true)
        } else {
            self.style.block(value, 0)
        }
    }

    /// Lines of text keep their indentation, so that those that stay the same are not touched.
    fn style_for(&self, node: &Node, key_column: usize) -> Style {
        let mut style = self.style_before(line_end(self.text, node.end), key_column);
        if node.form == Form::Lines {
            let first = self.next_column(line_end(self.text, node.start));
            style.map_step = first.saturating_sub(key_column).max(1);
        }
        style
    }

    /// Lines of text would swallow a comment that follows them and is indented as far.
    fn style_before(&self, end: usize, column: usize) -> Style {
        Style {
            allows_lines: self.next_column(end) <= column,
            ..self.style
        }
    }

    fn next_column(&self, from: usize) -> usize {
        let next = self.text[from..].find(|c: char| !c.is_whitespace());
        next.map_or(0, |distance| column(self.text, from + distance))
    }

    fn insert(&self, node: &Node, at: usize, key: Option<&str>, value: &Value) -> Splice {
        let neighbour = &node.members[at.saturating_sub(1)];
        let indent = &self.text[line_start(self.text, neighbour.start)..neighbour.start];
        let (end, new, gap) = if node.form == Form::Flow {
            let new = match key {
                Some(key) => self.style.inline_entry(key, value),
                None => self.style.inline(value, neighbour.value.form, true),
            };
            let has_own_line = indent.trim().is_empty();
            let tail = neighbour.value.end..line_end(self.text, neighbour.value.end);
            let comment = self.text[tail.clone()].trim_start_matches(',');
            if at > 0 && comment.trim_start().starts_with('#') {
                let comma = &self.text[tail.start..tail.end - comment.len()];
                let indent = " ".repeat(indent.len());
                return (tail, format!(",{comment}\n{indent}{new}{comma}"));
            }
            let gap = has_own_line.then(|| format!(",\n{indent}"));
            (neighbour.value.end, new, gap.unwrap_or(", ".to_owned()))
        } else {
            let (end, column) = (self.end_with_comments(neighbour), indent.len());
            let style = self.style_before(end, column);
            let new = match key {
                Some(key) => style.entry(key, value, column),
                None => format!("-{}", style.after_dash(value, column)),
            };
            (end, new, format!("\n{}", " ".repeat(column)))
        };
        match at {
            0 => {
                let start = self.start_with_comments(neighbour);
                (start..start, new + &gap)
            }
            _ => (end..end, gap + &new),
        }
    }

    /// The comments right above a member, and in line with it, are about it.
    fn start_with_comments(&self, member: &Member) -> usize {
        let (mut start, wanted) = (member.start, column(self.text, member.start));
        loop {
            let end = self.text[..start].trim_end().len();
            let line = &self.text[line_start(self.text, end)..end];
            let above = end - line.trim_start().len();
            if !line.trim_start().starts_with('#') || column(self.text, above) != wanted {
                return start;
            }
            start = above;
        }
    }

    /// A comment that is indented further than a member is still a part of it.
    fn end_with_comments(&self, member: &Member) -> usize {
        let mut end = line_end(self.text, member.value.end);
        while self.next_column(end) > column(self.text, member.start) {
            end = line_end(
                self.text,
                self.text.len() - self.text[end..].trim_start().len(),
            );
        }
        end
    }

    /// The member is never the only one.
    fn remove(&self, node: &Node, at: usize) -> Splice {
        let Member { start, value, .. } = &node.members[at];
        let past = |from: usize, signs: &[char]| {
            self.text.len() - self.text[from..].trim_start_matches(signs).len()
        };
        let (line, end) = (
            line_start(self.text, *start),
            line_end(self.text, value.end),
        );
        let range = match node.form {
            Form::Flow if at + 1 < node.members.len() => {
                *start..past(value.end, &[',', ' ', '\t', '\r', '\n'])
            }
            Form::Flow => node.members[at.saturating_sub(1)].value.end..value.end,
            _ if self.text[line..*start].trim().is_empty() => {
                line..end + line_break_at(self.text, end).len()
            }
            // It shares its line with a dash, which the next member then follows.
            _ => *start..past(end, &[' ', '\r', '\n']),
        };
        (range, String::new())
    }

    fn new_document(&self, value: &Value, is_first: bool) -> Splice {
        let end = self.text.len();
        let ends_mid_line = line_start(self.text, end) < end;
        let line_break = if ends_mid_line { "\n" } else { "" };
        let separator = if is_first { "" } else { "---\n" };
        let new = format!("{line_break}{separator}{}\n", self.whole(value));
        (end..end, new)
    }
}
