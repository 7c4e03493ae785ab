//! The way from a word that names a credential to its value: over closing quotes and a sign such as
//! `=`, to a later line, or to the field beside it. `extent` says where the value ends.

use std::ops::Range;

use super::extent::{self, BLANKS, QUOTES, Syntax, ahead, indent, is_name_character};
use super::{looks_random, offset_of, runs};
use crate::secrets::label::{is_name_field, is_value_field};
use crate::secrets::{Label, Naming, names, ordinary};

/// The longer ones come first.
const SIGNS: &[&str] = &["==", ":=", ":-", "=>", "->", "?=", "+=", "=", ":"];
/// These separate a name from a value, but also one word of a sentence from the next.
const PAUSES: [char; 4] = [',', '|', '(', ';'];
const KUBECTL_VERBS: &str = "get describe delete patch label annotate";
/// How far apart the name and the value of `{name: …, value: …}` may be.
pub(super) const PAIR_LENGTH: usize = 600;

fn is_prose(word: &str) -> bool {
    let word = word.trim_matches(|c: char| ".,;:!?(){}|&".contains(c));
    ordinary::is_ordinary(word) || word.split(['-', '\'', '/', ',']).all(ordinary::is_word)
}

/// What a name stands for.
pub(super) enum Target<'a> {
    Text(&'a str),
    /// A map, whose fields each have a name of their own.
    Fields(&'a str),
}

/// A word that names a credential.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub word: &'a str,
    pub label: Label<'a>,
    /// Its line up to the word, or the end of that if it is long.
    pub before: &'a str,
    /// All the text after the word.
    pub after: &'a str,
}

impl<'a> Name<'a> {
    fn is_flag(&self) -> bool {
        self.word.starts_with('-')
    }

    /// What the name says of a value that is an ordinary word. After `If the password`, such a word
    /// is hidden to be safe, but it must not then be taken for a password all over the report.
    pub(super) fn certainty(&self) -> Naming {
        const OF_A_SENTENCE: &str = "the an is are your this that if";
        let is_english = |word: &str| {
            OF_A_SENTENCE
                .split(' ')
                .any(|it| it.eq_ignore_ascii_case(word))
        };
        let (sign, value) = self.sign();
        let is_bare = sign.is_none() && !self.is_flag() && !value.starts_with(QUOTES);
        if is_bare && self.before.split(' ').any(is_english) {
            self.label.naming.min(Naming::Credential)
        } else {
            self.label.naming
        }
    }

    /// The line before the name, without the `ns:` of an XML element.
    pub(super) fn before_namespace(&self) -> &'a str {
        let prefix = self.before.strip_suffix(':');
        prefix.map_or(self.before, |before| {
            before.trim_end_matches(char::is_alphanumeric)
        })
    }

    /// The line before the name, without its opening quote.
    fn lead(&self) -> &'a str {
        self.before.trim_end_matches(['"', '\'', '\\'])
    }

    fn is_first_on_its_line(&self) -> bool {
        self.lead().trim_end_matches([' ', '\t', '-']).is_empty()
    }

    /// The column that the lines of a longer value are to the right of.
    fn column(&self) -> usize {
        if self.is_first_on_its_line() {
            self.lead().len()
        } else {
            indent(self.before)
        }
    }

    /// The sign after the name, if there is one, and the text from the value on.
    pub(super) fn sign(&self) -> (Option<&'static str>, &'a str) {
        let mut rest = self.after;
        while let Some((_, next)) = ahead(rest.trim_start_matches(['"', '\'', ']']), 64)
            .strip_prefix('[')
            .and_then(|index| index.split_once(']'))
        {
            rest = &rest[offset_of(next, rest)..];
        }
        let rest = rest
            .trim_start_matches(['"', '\'', '`', '\\', ']', ')'])
            .trim_start_matches(BLANKS);
        let is_default = self.before.ends_with("${");
        let sign = SIGNS
            .iter()
            .find(|sign| rest.starts_with(**sign) && (**sign != ":-" || is_default));
        let value = &rest[sign.map_or(0, |sign| sign.len())..];
        (sign.copied(), value.trim_start_matches(BLANKS))
    }

    pub(super) fn target(&self, open_quote: Option<char>) -> Option<Target<'a>> {
        if self.before_namespace().ends_with('<') {
            let tag = &self.after[..ahead(self.after, PAIR_LENGTH).find('>')?];
            let name = &self.before[self.before_namespace().len()..];
            let content = extent::element(
                &self.after[tag.len() + 1..],
                &format!("{name}{}", self.word),
            );
            let content = (!tag.ends_with('/')).then_some(Target::Text(content));
            return self.value_field(tag).or(content);
        }
        if self.before == "["
            && extent::line(self.after).trim_end() == "]"
            && self.word.ends_with('s')
        {
            return Some(Target::Fields(extent::section(self.after)));
        }
        let (sign, mut value) = self.sign();
        if self.only_mentions(sign, value) {
            return None;
        }
        if sign.is_none() {
            value = value.trim_start_matches(PAUSES).trim_start_matches(BLANKS);
        }
        if value.is_empty() || value.trim_start_matches('\\').starts_with(['\r', '\n']) {
            return self.on_later_lines(sign, value);
        }
        if sign.is_none() && !self.takes_without_a_sign(value) {
            return None;
        }
        self.value(sign, value, open_quote)
    }

    /// Whether the word is a variable that is read, part of a path, or the name of a host.
    fn only_mentions(&self, sign: Option<&str>, value: &str) -> bool {
        let is_variable = ["$", "${", "$(", "%"]
            .iter()
            .any(|start| self.before.ends_with(start));
        let is_glued = self.after.starts_with(':') && offset_of(value, self.after) == 1;
        let is_host = ordinary::is_object_name(self.word)
            && self.word.contains(['-', '.'])
            && (value.split(|c| !is_name_character(c)).next())
                .is_some_and(|next| ordinary::is_port(next) || ordinary::is_measure(next));
        match sign {
            None => {
                let is_set_off = self.after.starts_with(|c: char| {
                    c.is_whitespace() || "\"'`\\])".contains(c) || PAUSES.contains(&c)
                });
                let is_given = self.after.starts_with(BLANKS)
                    && value.starts_with(QUOTES)
                    && self.before.ends_with("set $");
                is_variable && !is_given || self.before.ends_with('/') || !is_set_off
            }
            Some(":") => is_glued && (self.before.ends_with(['/', ':']) || is_host),
            Some(_) => false,
        }
    }

    /// With only a blank or a pause between them, the name and the text after it may be a sentence.
    fn takes_without_a_sign(&self, value: &str) -> bool {
        let rest = extent::line(ahead(value, PAIR_LENGTH));
        let is_quoted = rest.trim_start_matches('\\').starts_with(QUOTES);
        let is_alone = rest.split_whitespace().nth(1).is_none();
        let is_english = ordinary::is_word(self.word);
        let starts_line = self.is_first_on_its_line() && self.after.starts_with(BLANKS);
        let has_content = rest.contains(char::is_alphanumeric) || rest.starts_with('{');
        let is_a_header = |word: &str| {
            word.trim_start().to_lowercase().starts_with("x-") || !word.contains(char::is_numeric)
        };
        let is_listed_header = self.after.starts_with(',')
            && names::last_word_is(self.word, "authorization cookie")
            && rest.split(',').all(is_a_header);
        let ends_command = ["--", "&& ", "|| "].iter().any(|it| rest.starts_with(it));
        if ends_command || is_listed_header || !has_content {
            false
        } else if self.after.starts_with('(') {
            is_quoted
        } else if self.is_flag() {
            let next = rest.split(' ').next().unwrap_or(rest);
            !next.strip_prefix('-').is_some_and(is_prose)
        } else if starts_line && (is_alone || !is_english) {
            true
        } else if self.label.naming == Naming::Password {
            // A sentence starts with a capital, and a directive does not.
            starts_line && self.word.starts_with(char::is_lowercase)
                || is_alone && !rest.ends_with('.')
                || !rest.split_whitespace().all(is_prose)
        } else {
            is_quoted && !is_english || self.is_before_a_token(rest, is_quoted)
        }
    }

    /// Whether the next word of a sentence is one that no sentence would have.
    fn is_before_a_token(&self, rest: &str, is_quoted: bool) -> bool {
        let mut words = rest.split_whitespace();
        let next = words.find(|word| !matches!(word.trim_end_matches(':'), "is" | "to" | "was"));
        let next = next.unwrap_or_default();
        let next = next.trim_matches(|c| QUOTES.contains(&c) || ",;:)]".contains(c));
        // Kubernetes and its tools say `secret "db-2" not found`, and scripts `get secret db-2`.
        let is_an_object =
            next.split('/').all(ordinary::is_object_name) && (is_quoted || next.contains('/'));
        let is_asked_for = names::last_word_is(self.before, KUBECTL_VERBS) && !looks_random(next);
        let names_an_object = ordinary::is_word(self.word)
            && names::last_word_is(self.word, "secret")
            && (is_an_object || is_asked_for);
        let is_a_pair = next.split_once('=').is_some_and(|(key, _)| is_prose(key));
        !is_prose(next) && !names_an_object && !is_a_pair
    }

    fn value(
        &self,
        sign: Option<&str>,
        value: &'a str,
        open_quote: Option<char>,
    ) -> Option<Target<'a>> {
        let closes_the_quote = open_quote
            .and_then(|quote| value.strip_prefix(quote))
            .is_some_and(|next| !next.starts_with(char::is_alphanumeric));
        if closes_the_quote {
            return None;
        }
        // In `db.auth("app", "…")`, the password is not the first argument.
        if let Some(arguments) =
            extent::quoted_arguments(value).filter(|_| self.after.starts_with('('))
        {
            return Some(Target::Text(arguments));
        }
        if let Some(text) = extent::quoted(value).or_else(|| extent::here_document(value)) {
            return Some(Target::Text(text));
        }
        let is_map = value
            .trim_start_matches(['[', ' ', '\n'])
            .strip_prefix('{')
            .is_some_and(|inside| extent::is_entry(inside.trim_start().trim_start_matches('\\')));
        let brackets = value
            .starts_with(['{', '['])
            .then(|| extent::bracketed(value))
            .flatten();
        let is_yaml = sign == Some(":") && self.is_first_on_its_line() && open_quote.is_none();
        let lead = self.lead();
        let syntax = Syntax {
            quote: open_quote,
            joint: match lead.trim_end().chars().next_back() {
                Some(joint @ ('?' | '&' | ';' | ',' | '{')) => Some(joint),
                // A list of pairs, as `host=db password=…` is, has one before this.
                Some(_)
                    if lead
                        .rsplit(' ')
                        .nth(1)
                        .is_some_and(|pair| pair.contains('=')) =>
                {
                    Some(' ')
                }
                None if self.before.ends_with('"') => Some(','),
                _ => None,
            },
            is_flag: self.is_flag()
                && (sign.is_none() || !self.is_first_on_its_line() || self.word.starts_with("-D")),
        };
        Some(match brackets {
            Some(fields) if is_map => Target::Fields(fields),
            Some(list) if list.contains(['\n', ',', '"']) || syntax.joint.is_some() => {
                let rest = syntax.bare(&value[list.len()..]);
                Target::Text(&value[..list.len() + rest.trim_end_matches(',').len()])
            }
            _ if is_yaml && syntax.joint.is_none() => {
                Target::Text(extent::block(value, self.column(), false))
            }
            _ => Target::Text(syntax.bare(value)),
        })
    }

    /// The value of a name that ends its line.
    fn on_later_lines(&self, sign: Option<&str>, rest: &'a str) -> Option<Target<'a>> {
        let later = rest.trim_start_matches('\\').trim_start();
        let value = later.strip_prefix("- ").unwrap_or(later);
        let block = extent::block(rest, self.column(), sign == Some(":"));
        let first = extent::line(value);
        if value.starts_with(['{', '[']) && sign.is_some() && !block.is_empty() {
            return self.value(sign, value, None);
        }
        if sign.is_some() && block.contains('\n') {
            let has_fields = extent::is_entry(value) || value.starts_with('#');
            return Some(if has_fields {
                Target::Fields(block)
            } else {
                Target::Text(&block[offset_of(value, rest).min(block.len())..])
            });
        }
        let stands_alone = !first
            .trim_end_matches('=')
            .contains([' ', '=', ':', '<', '['])
            && !ordinary::is_ordinary(first)
            && (sign.is_some()
                || self.label.naming == Naming::Password && self.lead().trim().is_empty());
        let is_quoted = value.starts_with(QUOTES)
            && !extent::is_entry(value)
            && (sign.is_some()
                || self.label.naming == Naming::Password && !self.after.starts_with(QUOTES));
        let is_argument = self.is_flag() && !value.trim_start_matches(QUOTES).starts_with('-');
        (stands_alone || is_quoted || is_argument)
            .then(|| self.value(None, value, None))
            .flatten()
    }

    /// Whether the word is itself a value, of a field such as `name` or `key`.
    pub(super) fn is_in_a_name_field(&self) -> bool {
        let is_filler = |c| QUOTES.contains(&c) || BLANKS.contains(&c) || c == '\\';
        let field = self.before.trim_end_matches(is_filler);
        field.strip_suffix([':', '=', '>']).is_some_and(|field| {
            let field = field.trim_end_matches('=').trim_end_matches(is_filler);
            is_name_field(&field[field.trim_end_matches(is_name_character).len()..])
        })
    }

    /// The value that goes with such a name: in the next field, the previous one, or the element.
    pub(super) fn neighbour(&self) -> Option<Target<'a>> {
        let next = ahead(self.after, PAIR_LENGTH);
        let ends = ["}", "/>", "- "].map(|end| next.find(end).unwrap_or(next.len()));
        let next = &next[..ends.into_iter().min().unwrap_or_default()];
        if let Some((tag, content)) = next.split_once('>')
            && !tag.contains(['<', '\n'])
            && !tag.contains("value")
            && !content.trim_start().starts_with('<')
        {
            let content = &self.after[tag.len() + 1..];
            return Some(Target::Text(extent::element(content, "")));
        }
        self.value_field(next).or_else(|| {
            let item = &self.before[self.before.rfind(['<', '{'])?..];
            let field =
                runs(item, is_name_character).find(|run| is_value_field(&item[run.clone()]))?;
            self.renamed(item, field, item).target(None)
        })
    }

    /// The first field called `value` in `near`, which is the start of the text after the name.
    fn value_field(&self, near: &'a str) -> Option<Target<'a>> {
        let is_field = |run: &Range<usize>| {
            let next = near[run.end..].trim_start_matches(['"', '\'', '\\', ' ']);
            next.starts_with([':', '=', '>']) && !near[..run.start].ends_with('/')
        };
        let field = runs(near, is_name_character).filter(is_field).find(|run| {
            let word = &near[run.clone()];
            is_value_field(word) || is_name_field(word) || word == "valueFrom"
        })?;
        is_value_field(&near[field.clone()])
            .then(|| self.renamed(near, field, self.after).target(None))
            .flatten()
    }

    /// The word at `span` in `near`, with this label. `text` starts where `near` does.
    fn renamed(&self, near: &'a str, span: Range<usize>, text: &'a str) -> Self {
        let before = &near[..span.start];
        Self {
            word: &near[span.clone()],
            label: self.label,
            before: before.rsplit('\n').next().unwrap_or(before),
            after: &text[span.end..],
        }
    }
}
