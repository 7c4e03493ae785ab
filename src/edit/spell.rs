//! A value as YAML text that every reader takes for that value, whatever a string holds.

use crate::input::yaml::documents;
use crate::input::yaml::layout::Form;
use crate::value::{Map, Text, Value};

/// The keys that people put first.
const LEADING_KEYS: [&str; 4] = ["apiVersion", "kind", "name", "metadata"];

/// The habits of the file that is written to.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// How far a map is indented under its key.
    pub map_step: usize,
    /// The same for the dashes of a list, which may be nothing.
    pub list_step: usize,
    pub is_json: bool,
    /// Whether text with line breaks may stand under `|`.
    pub allows_lines: bool,
}

impl Style {
    /// What follows `key:`, where the key is at this column.
    pub(super) fn after_key(self, value: &Value, column: usize) -> String {
        let inner = match value {
            Value::List(_) => column + self.list_step,
            _ => column + self.map_step,
        };
        if has_members(value) {
            format!("\n{}{}", " ".repeat(inner), self.block(value, inner))
        } else {
            format!(" {}", self.block(value, inner))
        }
    }

    /// What follows `-`, where the dash is at this column.
    pub(super) fn after_dash(self, value: &Value, column: usize) -> String {
        format!(" {}", self.block(value, column + 2))
    }

    /// A value whose lines, after the first, start at this column.
    pub(super) fn block(self, value: &Value, column: usize) -> String {
        let lines: Vec<String> = match value {
            Value::Map(map) if !map.is_empty() => (entries(map).into_iter())
                .map(|(key, value)| self.entry(key, value, column))
                .collect(),
            Value::List(items) if !items.is_empty() => (items.iter())
                .map(|item| format!("-{}", self.after_dash(item, column)))
                .collect(),
            Value::String(text) if self.allows_lines && fits_lines(text) => {
                return as_lines(text, column);
            }
            _ => return self.inline(value, Form::Plain, false),
        };
        lines.join(&format!("\n{}", " ".repeat(column)))
    }

    pub(super) fn entry(self, key: &str, value: &Value, column: usize) -> String {
        let key = self.string(key, Form::Plain, false);
        format!("{key}:{}", self.after_key(value, column))
    }

    pub(super) fn inline_entry(self, key: &str, value: &Value) -> String {
        let key = self.string(key, Form::Plain, true);
        format!("{key}: {}", self.inline(value, Form::Plain, true))
    }

    /// A value on one line. A string has the quotes of `form`, where those can hold it.
    pub(super) fn inline(self, value: &Value, form: Form, is_in_flow: bool) -> String {
        match value {
            Value::String(text) => self.string(text, form, is_in_flow),
            Value::List(items) => {
                let items = items.iter().map(|it| self.inline(it, Form::Plain, true));
                format!("[{}]", Vec::from_iter(items).join(", "))
            }
            Value::Map(map) => {
                let spell = |(key, value): (&Text, &Value)| self.inline_entry(key, value);
                let entries = entries(map).into_iter().map(spell);
                format!("{{{}}}", Vec::from_iter(entries).join(", "))
            }
            scalar => scalar.expose().to_string(),
        }
    }

    fn string(self, text: &str, form: Form, is_in_flow: bool) -> String {
        match form {
            _ if self.is_json => double_quoted(text),
            Form::DoubleQuoted => double_quoted(text),
            Form::SingleQuoted if !text.contains(needs_escape) => {
                format!("'{}'", text.replace('\'', "''"))
            }
            _ if fits_plain(text, is_in_flow) => text.to_owned(),
            _ => double_quoted(text),
        }
    }
}

pub(super) fn has_members(value: &Value) -> bool {
    matches!(value, Value::Map(_) | Value::List(_)) && !value.is_blank()
}

pub(super) fn entries(map: &Map) -> Vec<(&Text, &Value)> {
    let rank = |key: &Text| LEADING_KEYS.iter().position(|leading| leading == key);
    let mut entries = Vec::from_iter(map.iter());
    entries.sort_by_key(|(key, _)| rank(key).unwrap_or(LEADING_KEYS.len()));
    entries
}

/// Tools differ on what a bare word means, so one that any might read as a number or a time is quoted.
fn fits_plain(text: &str, is_in_flow: bool) -> bool {
    let signs = if is_in_flow { "-_./@= " } else { "-_./@= :" };
    let is_like_a_time =
        text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(['-', ':']);
    (text.trim_start_matches('-')).starts_with(|c: char| c.is_ascii_alphanumeric() || c == '/')
        && (text.chars()).all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
        && !is_like_a_time
        && text.parse::<f64>().is_err()
        && documents(text).is_ok_and(|read| read.iter().any(|it| it.value.as_str() == Some(text)))
}

/// Whether `|` or `|-` holds the text, with no need to count spaces or final line breaks.
fn fits_lines(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.ends_with("\n\n")
        && !text.contains(|c| needs_escape(c) && c != '\n' && c != '\t')
        && (text.lines()).all(|line| line.is_empty() || !line.trim().is_empty())
}

fn as_lines(text: &str, column: usize) -> String {
    let header = if text.ends_with('\n') { "|" } else { "|-" };
    text.lines().fold(header.to_owned(), |block, line| {
        let indent = " ".repeat(if line.is_empty() { 0 } else { column });
        format!("{block}\n{indent}{line}")
    })
}

/// What YAML forbids or takes for a line break, and what would mislead whoever reads the file.
fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(character, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// JSON's quoting is YAML's too.
fn double_quoted(text: &str) -> String {
    let escape = |character: char| {
        if needs_escape(character) {
            format!("\\u{:04x}", u32::from(character))
        } else {
            character.to_string()
        }
    };
    let json = serde_json::Value::from(text).to_string();
    json.chars().map(escape).collect()
}
