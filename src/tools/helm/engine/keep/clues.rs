//! How likely it is that a value makes a field, going by their names and by the templates' text.
//! This only orders the trials: a render decides.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use crate::tools::helm::engine::{Chart, ChartObject};
use crate::value::{FieldPath, Step};

static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\.Values\.(\w+(?:\.\w+)*)").expect("the pattern is valid"));
static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[A-Z]?[a-z]+|[A-Z]+").expect("the pattern is valid"));

/// Words in a value's name that say nothing of what it is for.
const FILLERS: [&str; 6] = ["additional", "count", "custom", "extra", "override", "var"];

/// How far above a key the `with` or `if` that governs it may stand.
const LINES_ABOVE: usize = 2;

type Keys = Vec<String>;

pub(super) struct Clues<'a> {
    /// Where the values of the subchart that makes the object start.
    root: Keys,
    /// The templates of that chart, and whether each is the object's own.
    templates: Vec<(&'a str, bool)>,
    /// The values that its own template names.
    named: HashSet<Keys>,
    /// Words for the object, and for the way to the field.
    context: Vec<String>,
}

/// What speaks for a value as the one behind a field of one name.
pub(super) struct Scent<'a> {
    clues: &'a Clues<'a>,
    words: Vec<String>,
    /// The values that stand in a template under a key of that name.
    near: BTreeMap<Keys, f32>,
}

impl<'a> Clues<'a> {
    pub(super) fn new(chart: &'a Chart, object: &ChartObject, field: &FieldPath) -> Self {
        let (owner, file) = object
            .template
            .split_once("/templates/")
            .unwrap_or_default();
        let root = Keys::from_iter(owner.split("/charts/").skip(1).map(str::to_owned));
        let files = Vec::from_iter(chart.files().filter_map(|(path, content)| {
            let (folder, inside) = path.to_str()?.split_once("templates/")?;
            let text = std::str::from_utf8(content).ok()?;
            (folder.matches("charts/").count() == root.len()).then_some((folder, inside, text))
        }));
        // A subchart's folder need not have its name, so any with such a template may be it.
        let has_it = |folder| files.iter().any(|it| (it.0, it.1) == (folder, file));
        let templates = files.iter().filter(|(folder, ..)| has_it(*folder));
        let templates = Vec::from_iter(templates.map(|(_, inside, text)| (*text, *inside == file)));
        let own = templates.iter().filter(|(_, is_own)| *is_own);
        let named = own.flat_map(|(text, _)| references(&root, text)).collect();

        let in_pod = field.fields().any(|it| it == "template");
        let (id, path) = (&object.id, field.spell(str::to_owned));
        let pod = if in_pod { "pod" } else { "" };
        let kind = &id.kind.name;
        let context = format!(
            "{kind} {} {} {file} {path} {pod}",
            kind.to_lowercase(),
            id.name
        );
        Self {
            context: words(&context),
            root,
            templates,
            named,
        }
    }

    /// Whether the object's own template names this value.
    pub(super) fn names(&self, place: &FieldPath) -> bool {
        self.named.contains(&keys_of(place))
    }

    /// `key` is the field's name, and `text` has any other words for it.
    pub(super) fn scent(&'a self, key: &str, text: &str) -> Scent<'a> {
        let mut near = BTreeMap::new();
        let start = format!("{key}:");
        for (template, is_own) in self.templates.iter().filter(|(it, _)| it.contains(&start)) {
            let weight = if *is_own { 2.5 } else { 1.0 };
            for keys in blocks(template, &start)
                .iter()
                .flat_map(|it| references(&self.root, it))
            {
                let held = near.entry(keys).or_insert(weight);
                *held = f32::max(*held, weight);
            }
        }
        Scent {
            clues: self,
            words: words(&format!("{key} {text}")),
            near,
        }
    }
}

impl Scent<'_> {
    /// The values that the templates name here, which the defaults need not have.
    pub(super) fn near(&self) -> impl Iterator<Item = FieldPath> {
        let path = |keys: &Keys| FieldPath::of(&Vec::from_iter(keys.iter().map(String::as_str)));
        self.near.keys().map(path)
    }

    /// Whether the value is named like the field, or stands by it in a template.
    pub(super) fn points_at(&self, place: &FieldPath) -> bool {
        self.is_named_like(place) || self.near.contains_key(&keys_of(place))
    }

    pub(super) fn is_named_like(&self, place: &FieldPath) -> bool {
        let name = place.fields().next_back().unwrap_or_default();
        words(name).iter().any(|word| has(&self.words, word))
            || has(&self.words, &name.to_lowercase())
    }

    pub(super) fn strength(&self, place: &FieldPath) -> f32 {
        let (clues, keys) = (self.clues, keys_of(place));
        let is_known = |word: &String| has(&self.words, word) || has(&clues.context, word);
        let mut strength = if self.is_named_like(place) { 3.0 } else { 0.0 };
        let inside = keys.strip_prefix(&clues.root[..]);
        let own_keys = inside.unwrap_or(&keys);
        for word in own_keys.iter().flat_map(|key| words(key)) {
            strength += match is_known(&word) {
                _ if FILLERS.contains(&&*word) => 0.0,
                true => 0.3,
                false => -0.7,
            };
        }
        // A template may name the map that holds the value.
        let holders = || {
            (0..3)
                .filter_map(|up| keys.get(..keys.len().checked_sub(up)?))
                .zip([1.0, 0.7, 0.4])
        };
        let near = holders().find_map(|(keys, share)| Some(self.near.get(keys)? * share));
        let named = holders().find(|(keys, _)| clues.named.contains(*keys));
        strength += near.unwrap_or_default() + named.map_or(0.0, |(_, share)| 2.0 * share);
        let is_wide = inside.is_none() || own_keys.first().is_some_and(|it| it == "global");
        strength - if is_wide { 3.0 } else { 0.0 }
    }
}

fn keys_of(place: &FieldPath) -> Keys {
    let keys = place.steps().iter().map_while(Step::field);
    keys.map(str::to_owned).collect()
}

fn references<'a>(root: &'a [String], text: &'a str) -> impl Iterator<Item = Keys> {
    REFERENCE.captures_iter(text).map(|found| {
        let keys = found[1].split('.').map(str::to_owned);
        root.iter().cloned().chain(keys).collect()
    })
}

/// The lines of a template under each key that starts like this, with those just above it.
fn blocks<'a>(template: &'a str, start: &str) -> Vec<&'a str> {
    let lines = Vec::from_iter(template.lines());
    let is_action = |line: &&str| line.trim_start().starts_with("{{") || line.trim().is_empty();
    let content = |line: &'a str| line.trim_start_matches([' ', '-']);
    let depth = |line: &'a str| line.len() - content(line).len();
    let mut found = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        if content(line).starts_with(start) {
            let above = lines[..at].iter().rev().take(LINES_ABOVE).copied();
            let below = lines[at + 1..].iter().copied();
            found.extend(above.take_while(is_action).chain([*line]));
            found.extend(below.take_while(|it| is_action(it) || depth(it) > depth(line)));
        }
    }
    found
}

/// In lower case, and in the singular.
fn words(text: &str) -> Vec<String> {
    let word = |it: regex::Match<'_>| it.as_str().to_lowercase().trim_end_matches('s').to_owned();
    WORD.find_iter(text)
        .map(word)
        .filter(|it| !it.is_empty())
        .collect()
}

/// A word may be cut short, as `env` and `arg` are.
fn has(words: &[String], word: &str) -> bool {
    const SHORTEST_STEM: usize = 3;
    let starts = |long: &str, short: &str| short.len() >= SHORTEST_STEM && long.starts_with(short);
    (words.iter()).any(|it| it == word || starts(it, word) || starts(word, it))
}
