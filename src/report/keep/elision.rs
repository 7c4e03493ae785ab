//! Leaves out of a diff's lines what an edit has not touched. In JSON or flow style one line holds
//! many members, and a secret among them may be too short to be known by its text.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use similar::{Algorithm, DiffTag};

use crate::report::redact::MASK;

const GAP: &str = "…";

/// The removed and the added lines of one hunk, with only the members that differ, and their keys.
pub(super) fn changes_only(sides: [Vec<&str>; 2]) -> [Vec<String>; 2] {
    let sides = sides.map(|lines| Vec::from_iter(lines.into_iter().map(pieces)));
    let members = sides.each_ref().map(|lines| {
        let members = lines.iter().flatten().filter(|it| is_member(it));
        Vec::from_iter(members.map(|it| it.trim()))
    });
    let mut differs = members.each_ref().map(|it| vec![true; it.len()]);
    for edit in similar::capture_diff_slices(Algorithm::Patience, &members[0], &members[1]) {
        if edit.tag() == DiffTag::Equal {
            differs[0][edit.old_range()].fill(false);
            differs[1][edit.new_range()].fill(false);
        }
    }
    let mut counts: HashMap<&str, [usize; 2]> = HashMap::new();
    for (side, members) in members.iter().enumerate() {
        for member in members {
            counts.entry(member).or_default()[side] += 1;
        }
    }
    [0, 1].map(|side| {
        // A member that has only moved is not shown either.
        let mut changed = (members[side].iter().zip(&differs[side]))
            .map(|(it, differs)| *differs && counts[it][side] > counts[it][1 - side]);
        Vec::from_iter(sides[side].iter().map(|line| {
            let is_changed = |piece: &&str| is_member(piece) && changed.next() == Some(true);
            let changed = Vec::from_iter(line.iter().map(is_changed));
            elided(line, &with_surroundings(line, changed))
        }))
    })
}

pub(in crate::report) fn has_several_values(line: &str) -> bool {
    let is_value = |piece: &&str| has_value(piece) && !piece.trim_start().starts_with('#');
    pieces(line).into_iter().filter(is_value).count() > 1
}

/// Whether an edit has written out what an alias stood for. Some of that may be a secret where it
/// lands. `shown` has the values that the edit is about.
pub(crate) fn spells_out_an_alias(old: &str, new: &str, shown: &str) -> bool {
    static ALIAS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\s\[{,]\*\w").expect("the pattern is valid"));
    fn counted(text: &str) -> HashMap<&str, usize> {
        let mut counts = HashMap::new();
        for member in text.lines().flat_map(pieces).filter(|it| has_value(it)) {
            let value = &member[key_of(member).map_or(0, str::len)..];
            let value = value.trim_start_matches([' ', '-']).trim_end();
            let unanchored = value.strip_prefix('&').and_then(|it| it.split_once(' '));
            let value = unanchored
                .map_or(value, |it| it.1)
                .trim_matches(['"', '\'']);
            *counts.entry(value).or_default() += 1;
        }
        counts
    }
    if !ALIAS.is_match(old) {
        return false;
    }
    let before = counted(old);
    counted(new).into_iter().any(|(value, count)| {
        let is_telling = !matches!(value, "true" | "false") && !shown.contains(value);
        is_telling && before.get(value).is_some_and(|it| count > *it)
    })
}

/// Splits a line into brackets, commas, a comment, and what stands between those.
fn pieces(line: &str) -> Vec<&str> {
    let (mut cuts, mut quote, mut next) = (vec![0], None, 0);
    for (at, letter) in line.char_indices() {
        let (before, rest) = line.split_at(at);
        match (quote, letter) {
            _ if at < next => {}
            (Some('"'), '\\') => next = at + 2,
            (Some('\''), '\'') if rest.starts_with("''") => next = at + 2,
            (Some(open), _) => quote = quote.filter(|_| letter != open),
            _ if rest.starts_with(MASK) => next = at + MASK.len(),
            // JSON in a string has members of its own.
            (_, '"' | '\'') if !rest[1..].starts_with(['{', '[']) => {
                let starts_text = before.trim_end().chars().next_back();
                quote = (starts_text.is_none_or(|it| ":-,[{".contains(it))).then_some(letter);
            }
            (_, '{' | '}' | '[' | ']' | ',') => cuts.extend([at, at + 1]),
            (_, '#') if before.ends_with([' ', '\t']) => {
                cuts.push(before.trim_end().len());
                break;
            }
            _ => {}
        }
    }
    cuts.push(line.len());
    let pieces = cuts.windows(2).map(|cut| &line[cut[0]..cut[1]]);
    pieces.filter(|it| !it.is_empty()).collect()
}

fn is_member(piece: &str) -> bool {
    !matches!(piece.trim(), "" | "-" | "{" | "}" | "[" | "]" | ",")
}

/// The start of a member, up to the colon after its key.
fn key_of(member: &str) -> Option<&str> {
    let (key, value) = member.split_once(':')?;
    let name = key.trim_start_matches([' ', '-']).trim_matches(['"', '\'']);
    let is_name = (name.chars()).all(|it| it.is_alphanumeric() || "._/-".contains(it));
    let ends_key = value.is_empty() || value.starts_with(' ') || key.ends_with('"');
    (is_name && ends_key).then(|| &member[..=key.len()])
}

fn has_value(piece: &str) -> bool {
    is_member(piece) && key_of(piece) != Some(piece.trim_end())
}

/// Adds to the pieces that are shown the brackets around them, and the keys of those.
fn with_surroundings(line: &[&str], mut shown: Vec<bool>) -> Vec<bool> {
    let mut open: Vec<usize> = Vec::new();
    for (position, piece) in line.iter().enumerate() {
        match *piece {
            "{" | "[" => open.push(position),
            "}" | "]" => shown[position] = open.pop().is_none_or(|it| shown[it]),
            _ if shown[position] => {
                for &bracket in &open {
                    let has_key = bracket > 0 && !has_value(line[bracket - 1]);
                    shown[bracket - usize::from(has_key)..=bracket].fill(true);
                }
            }
            _ => {}
        }
    }
    shown
}

fn elided(line: &[&str], shown: &[bool]) -> String {
    let (mut text, mut start) = (String::new(), 0);
    for alike in shown.chunk_by(|first, second| first == second) {
        let run = &line[start..start + alike.len()];
        if alike[0] || !run.iter().any(|it| has_value(it)) {
            text += &run.concat();
        } else {
            let commas = run.iter().take_while(|it| **it == ",").count();
            let first = run[commas];
            text += &run[..commas].concat();
            match key_of(first).filter(|_| start == 0) {
                Some(key) => text.extend([key, " "]),
                None => text += &first[..first.len() - first.trim_start().len()],
            }
            text += GAP;
            text.extend(run.last().copied().filter(|it| *it == ","));
        }
        start += alike.len();
    }
    text
}

/// Each line of a hunk is still one line.
#[cfg(fuzzing)]
pub(crate) fn exercise_elision(removed: &str, added: &str) {
    let sides = [vec![removed], Vec::from_iter(added.lines())];
    let counts = sides.each_ref().map(Vec::len);
    has_several_values(removed);
    assert_eq!(changes_only(sides).map(|lines| lines.len()), counts);
}
