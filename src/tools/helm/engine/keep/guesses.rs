//! The settings that might make a chart render one difference, the likeliest first.

use super::clues::{Clues, Scent};
use super::pieces::{self, Piece};
use super::setting::{Setting, as_template, respelled};
use crate::diff::{Difference, diff};
use crate::input;
use crate::value::{FieldPath, Side, Step, Value};

/// What it counts for that a value is what the field has now, or is a part of it.
const SAME: f32 = 4.0;
const PART: f32 = 3.0;
/// Helm reads the numbers in a file as floats, and prints this one as `1e+06`.
const FIRST_MISPRINTED: i64 = 1_000_000;

/// How the cluster's text is written into a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    /// For a chart that passes the value through `tpl`.
    Template,
    Plain,
    /// For a chart that prints the value into its YAML without quotes.
    Quoted,
}

#[derive(Clone)]
pub(super) struct Guess {
    pub settings: Vec<Setting>,
    likelihood: f32,
}

pub(super) struct Guesser<'a> {
    /// The release's values over the chart's defaults.
    pub values: &'a Value,
    pub clues: &'a Clues<'a>,
    pub spelling: Spelling,
}

/// A value of the release, or a place where a template looks for one.
struct Slot<'a> {
    path: FieldPath,
    value: &'a Value,
}

impl<'a> Guesser<'a> {
    /// The order does not depend on the spelling. `change` is one between `code` and `wanted`.
    pub(super) fn all(&self, code: &Value, wanted: &Value, change: &Difference<'_>) -> Vec<Guess> {
        let mut all = self.unordered(code, wanted, change);
        all.sort_by(|left, right| right.likelihood.total_cmp(&left.likelihood));
        all
    }

    /// The switches that may keep a chart from making an object at all.
    pub(super) fn against_the_object(&self) -> Vec<Guess> {
        let scent = self.clues.scent("enabled", "create");
        let mut slots = self.slots(&scent);
        slots.retain(|it| *it.value == Value::Bool(true) && self.clues.names(&it.path));
        slots.sort_by(|left, right| {
            scent
                .strength(&right.path)
                .total_cmp(&scent.strength(&left.path))
        });
        Vec::from_iter(
            slots
                .iter()
                .map(|it| self.setting(&it.path, Some(Value::Bool(false)), 0.0)),
        )
    }

    fn unordered(&self, code: &Value, wanted: &Value, change: &Difference<'_>) -> Vec<Guess> {
        let mut all = Vec::new();
        for depth in 0..=change.path.len() {
            all.extend(self.copies(code, wanted, change, depth));
        }
        let key = change.path.fields().next_back().unwrap_or_default();
        // A variable is known by its name, and not by the key `value`.
        let item = change
            .path
            .steps()
            .iter()
            .rev()
            .take(2)
            .find_map(|step| match step {
                Step::Item(item) if key == "value" || change.after.is_none() => item.key.first(),
                _ => None,
            });
        let name = item.map_or("", |part| &part.text);
        match change.after {
            Some(new) => all.extend(self.scalars((key, name), change.before, new)),
            None => all.extend(self.removals((key, name), change.before)),
        }
        if change.before.is_none() || change.after.is_none() {
            all.extend(self.switches(&change.path, name));
        }
        all.extend(self.in_embedded_document(change).unwrap_or_default());
        all
    }

    fn slots(&self, scent: &Scent<'_>) -> Vec<Slot<'a>> {
        fn walk<'a>(path: &FieldPath, value: &'a Value, found: &mut Vec<Slot<'a>>) {
            for (step, value) in Step::all_in(value) {
                let path = path.join(&[step]);
                walk(&path, value, found);
                found.push(Slot { path, value });
            }
        }
        let mut found = Vec::new();
        walk(&FieldPath::default(), self.values, &mut found);
        let unset = scent
            .near()
            .filter(|it| it.follow(self.values, Side::After).is_none());
        let value = &Value::Null;
        found.extend(unset.map(|path| Slot { path, value }));
        found
    }

    /// For a chart that copies a value into the object, at this depth on the way to the field.
    fn copies(
        &self,
        code: &Value,
        wanted: &Value,
        change: &Difference<'_>,
        depth: usize,
    ) -> Vec<Guess> {
        let (anchor, rest) = (change.path.prefix(depth), &change.path.steps()[depth..]);
        let old = anchor.follow(code, Side::Before).unwrap_or(&Value::Null);
        let new = anchor.follow(wanted, Side::Before).unwrap_or(&Value::Null);
        let is_list = matches!(new, Value::List(_)) || matches!(old, Value::List(_));
        let is_map = new.as_map().or(old.as_map()).is_some();
        if !is_list && !is_map || depth > 0 && anchor.last_field().is_none() {
            return Vec::new();
        }
        let scent = self
            .clues
            .scent(anchor.last_field().unwrap_or_default(), "");
        let added = change.after.map(|it| self.literal(it));
        let mut all = Vec::new();
        for Slot { path, value } in self.slots(&scent) {
            let is_copied = overlaps(value, old);
            if !is_copied && !scent.points_at(&path) {
                continue;
            }
            let likelihood = scent.strength(&path) + if is_copied { SAME } else { 0.0 };
            let fits = matches!(
                (value, is_list),
                (Value::Null, _) | (Value::List(_), true) | (Value::Map(_), false)
            );
            let mut edited = value.clone();
            if fits && put(&mut edited, old, rest, added.clone()).is_some() {
                all.push(self.replacing(&path, value, edited, likelihood));
            }
            // A chart may fall back on a preset, which any value then replaces as a whole.
            if fits && is_map && value.is_blank() && !old.is_blank() && scent.is_named_like(&path) {
                let is_preset = anchor.last_field() == Some("resources");
                let likelihood = likelihood + if is_preset { 0.5 } else { -3.0 };
                all.push(self.setting(&path, Some(self.literal(new)), likelihood));
            }
            let item = change
                .after
                .filter(|_| rest.len() == 1 && is_list && change.before.is_none());
            if let (Some((key, entry)), Value::Map(_) | Value::Null) =
                (item.and_then(as_entry), value)
            {
                let place = path.join(&[Step::Field(key.into())]);
                all.push(self.setting(&place, Some(self.literal(&entry)), likelihood - 0.2));
            }
        }
        all
    }

    /// For a chart that prints a value as the field, or as a part of it.
    fn scalars(&self, (key, name): (&str, &str), old: Option<&Value>, new: &Value) -> Vec<Guess> {
        let Some(new_text) = new.scalar_text() else {
            return Vec::new();
        };
        let old_text = old.and_then(Value::scalar_text).unwrap_or_default();
        let key = if name.is_empty() { key } else { name };
        let mut all = Vec::new();
        for pieces in pieces::ways(key, &old_text, &new_text) {
            let of_piece = |piece: &Piece<'_>| {
                let whole = (piece.new == new_text).then_some(new);
                self.for_piece(key, piece, whole)
            };
            all.extend(combined(&Vec::from_iter(pieces.iter().map(of_piece))));
        }
        all
    }

    /// `whole` is the new value, if the piece is all of it.
    fn for_piece(&self, key: &str, piece: &Piece<'_>, whole: Option<&Value>) -> Vec<Guess> {
        let scent = self.clues.scent(key, piece.words);
        let of_part = self.clues.scent("", piece.words);
        let mut all = Vec::new();
        for Slot { path, value } in self.slots(&scent) {
            let Some(text) = value
                .scalar_text()
                .or((*value == Value::Null).then(Default::default))
            else {
                continue;
            };
            let mut offer = |new: Value, evidence: f32| {
                let bonus = if of_part.is_named_like(&path) {
                    2.0
                } else {
                    0.0
                };
                all.push(self.setting(&path, Some(new), scent.strength(&path) + evidence + bonus));
            };
            let typed = |text: &str| match whole.filter(|_| text == piece.new) {
                Some(it) if it.as_str().is_none() && value.as_str().is_none_or(str::is_empty) => {
                    it.clone()
                }
                Some(_) => self.literal(&typed_like(value, text)),
                None => self.inside_text(typed_like(value, text)),
            };
            let replacement = (!text.is_empty())
                .then(|| piece.in_place_of(&text))
                .flatten();
            if let Some(new) = replacement {
                offer(typed(new), if text == piece.old { SAME } else { PART });
            } else if text.contains('\n')
                && !piece.old.is_empty()
                && text.matches(piece.old).count() == 1
            {
                let new = self.inside_text(piece.new.into());
                let edited = text.replace(piece.old, new.as_str().unwrap_or_default());
                offer(edited.as_str().into(), PART);
            } else if text.is_empty() && !piece.new.is_empty() && scent.points_at(&path) {
                (piece.endings().zip([0.0, -1.0, -2.0]))
                    .for_each(|(new, evidence)| offer(typed(new), evidence));
            } else if piece.old.is_empty() && scent.is_named_like(&path) && !text.contains("{{") {
                offer(typed(piece.new), -1.0);
            }
        }
        all
    }

    /// For a chart that leaves the field out where a value is missing or empty.
    fn removals(&self, (key, name): (&str, &str), old: Option<&Value>) -> Vec<Guess> {
        let (scent, old) = (self.clues.scent(key, name), old.unwrap_or(&Value::Null));
        let mut all = Vec::new();
        for Slot { path, value } in self.slots(&scent) {
            let text = value.scalar_text().filter(|it| !it.is_empty());
            let is_in_it = |text: &str| {
                old.any(&mut |it| it.scalar_text().is_some_and(|it| it.ends_with(text)))
            };
            // The field may be worked out from a number.
            let is_input =
                matches!(value, Value::Int(_) | Value::Float(_)) && scent.is_named_like(&path);
            if path.last_field().is_some() && (is_input || text.is_some_and(|it| is_in_it(&it))) {
                all.push(self.setting(&path, None, scent.strength(&path) + PART));
            }
        }
        all
    }

    /// For a chart that has a switch for the field, or for a block that it is in.
    fn switches(&self, field: &FieldPath, name: &str) -> Vec<Guess> {
        let mut all = Vec::new();
        for key in field.fields().rev().take(3) {
            let scent = self.clues.scent(key, name);
            for Slot { path, value } in self.slots(&scent) {
                if let Value::Bool(is_on) = value
                    && (scent.points_at(&path) || scent.is_named_like(&path.ancestor(1)))
                {
                    all.push(self.setting(
                        &path,
                        Some(Value::Bool(!is_on)),
                        scent.strength(&path) - 2.0,
                    ));
                }
            }
        }
        all
    }

    /// For a chart that prints a map of values as a file of settings.
    fn in_embedded_document(&self, change: &Difference<'_>) -> Option<Vec<Guess>> {
        let parse = |text: Option<&Value>| {
            let document = input::documents(text?.as_str()?).ok()?.into_iter().next()?;
            Some(document.value).filter(|it| it.as_map().is_some())
        };
        let (old, new) = (parse(change.before)?, parse(change.after)?);
        let changes = diff(&old, &new, &|_| Vec::new());
        let guesses = changes.iter().map(|it| self.unordered(&old, &new, it));
        Some(combined(&Vec::from_iter(guesses)))
    }

    /// A guess that the value at a path is this one. The list that it is in is set as a whole.
    fn setting(&self, path: &FieldPath, value: Option<Value>, likelihood: f32) -> Guess {
        let list = path.up_to_item(|_| true);
        let value = match list.follow(self.values, Side::After) {
            Some(items) if list.len() < path.len() => {
                let mut edited = items.clone();
                put(&mut edited, items, &path.steps()[list.len()..], value);
                Some(edited)
            }
            _ => value,
        };
        let settings = vec![Setting { path: list, value }];
        Guess {
            settings,
            likelihood,
        }
    }

    /// The same, but of a map only the entries that differ are set.
    fn replacing(&self, path: &FieldPath, old: &Value, new: Value, likelihood: f32) -> Guess {
        if new.as_map().is_none() || path.fields().count() < path.len() {
            return self.setting(path, Some(new), likelihood);
        }
        let mut settings = Setting::between(old, &new);
        (settings.iter_mut()).for_each(|it| it.path = path.join(it.path.steps()));
        Guess {
            settings,
            likelihood,
        }
    }

    /// A value that the cluster has, as it has to be written.
    fn literal(&self, value: &Value) -> Value {
        match (self.spelling, value) {
            (Spelling::Template, _) => respelled(value, &as_template),
            (Spelling::Quoted, Value::String(_)) => value.expose().to_string().as_str().into(),
            _ => value.clone(),
        }
    }

    /// The same for a part of a text, which cannot have quotes of its own.
    fn inside_text(&self, value: Value) -> Value {
        match self.spelling {
            Spelling::Template => self.literal(&value),
            Spelling::Plain | Spelling::Quoted => value,
        }
    }
}

/// A value keeps its type where that prints as the same text. `1.10` is no number that does.
fn typed_like(old: &Value, text: &str) -> Value {
    let typed = match old {
        Value::Bool(_) => text.parse().ok().map(Value::Bool),
        Value::Int(_) | Value::Float(_) => {
            let number = text
                .parse()
                .ok()
                .filter(|it: &f64| it.abs() < FIRST_MISPRINTED as f64);
            number.map(Value::number)
        }
        _ => None,
    };
    let is_exact = |it: &Value| it.scalar_text().is_some_and(|it| it == text);
    typed.filter(is_exact).unwrap_or_else(|| text.into())
}

/// Guesses that settle every part: the best for each among the values of one map, or of any.
fn combined(parts: &[Vec<Guess>]) -> Vec<Guess> {
    let [first, _, ..] = parts else {
        return parts.concat();
    };
    let join = |holder: &FieldPath| {
        let mut joined = Guess {
            settings: Vec::new(),
            likelihood: 0.0,
        };
        for part in parts {
            let is_free = |it: &Setting| {
                !joined
                    .settings
                    .iter()
                    .any(|held| held.path.contains(&it.path))
            };
            let fits = |it: &&Guess| {
                it.settings
                    .iter()
                    .all(|it| holder.contains(&it.path) && is_free(it))
            };
            let best = part
                .iter()
                .filter(fits)
                .max_by(|a, b| a.likelihood.total_cmp(&b.likelihood))?;
            joined.settings.extend(best.settings.clone());
            joined.likelihood += best.likelihood / parts.len() as f32;
        }
        Some(joined)
    };
    let holders = first
        .iter()
        .flat_map(|it| it.settings.first())
        .map(|it| it.path.ancestor(1));
    holders
        .chain([FieldPath::default()])
        .filter_map(|it| join(&it))
        .collect()
}

/// An item as a chart may have it in a map: a variable by its name, or an argument by its flag.
fn as_entry(item: &Value) -> Option<(&str, Value)> {
    if let Some(argument) = item.as_str() {
        let (flag, value) = argument.strip_prefix("--")?.split_once('=')?;
        return Some((flag, value.into()));
    }
    let mut others = item.entries_at(&[]).filter(|(key, _)| *key != "name");
    match (others.next(), others.next()) {
        (Some((_, value)), None) => Some((item.str_at(&["name"])?, value.clone())),
        _ => None,
    }
}

/// Whether a map or a list of values has an entry that the rendered one has too.
fn overlaps(value: &Value, rendered: &Value) -> bool {
    let is_shared = |ours: &Value, theirs: &Value| !ours.is_blank() && is_part_of(ours, theirs);
    let mut entries = value.entries_at(&[]);
    let mut items = value.items_at(&[]).iter();
    entries.any(|(key, ours)| {
        rendered
            .get(key)
            .is_some_and(|theirs| is_shared(ours, theirs))
    }) || items.any(|ours| {
        rendered
            .items_at(&[])
            .iter()
            .any(|theirs| is_shared(ours, theirs))
    })
}

/// A text that the chart executes may have become anything.
fn is_part_of(value: &Value, rendered: &Value) -> bool {
    match (value, rendered) {
        (Value::Map(map), Value::Map(_)) => (map.iter()).all(|(key, it)| {
            rendered
                .get(key)
                .is_some_and(|theirs| is_part_of(it, theirs))
        }),
        (Value::List(ours), Value::List(theirs)) => {
            (ours.iter()).all(|it| theirs.iter().any(|theirs| is_part_of(it, theirs)))
        }
        (Value::String(text), Value::String(_)) if text.contains("{{") => true,
        _ => {
            value == rendered
                || value
                    .scalar_text()
                    .is_some_and(|it| Some(it) == rendered.scalar_text())
        }
    }
}

/// Makes in `value` the change that `steps` lead to in `rendered`, which may have more items. It
/// gives nothing if there is no such place.
fn put(value: &mut Value, rendered: &Value, steps: &[Step], new: Option<Value>) -> Option<()> {
    let Some((step, rest)) = steps.split_first() else {
        *value = new?;
        return Some(());
    };
    if *value == Value::Null {
        *value = step
            .field()
            .map_or(Value::List(Vec::new()), |_| Value::empty_map());
    }
    let inner = step.follow(rendered, Side::Before);
    let is_removal = rest.is_empty() && new.is_none();
    match (step, value) {
        (Step::Field(key), Value::Map(map)) if is_removal => map.remove(key).map(drop),
        (Step::Field(key), Value::Map(map)) => {
            put(map.entry(key), inner.unwrap_or(&Value::Null), rest, new)
        }
        (Step::Item(item), Value::List(items)) => {
            let Some(inner) = inner else {
                let is_whole = items.len() == rendered.items_at(&[]).len();
                let at = item.after.filter(|_| is_whole).unwrap_or(usize::MAX);
                items.insert(at.min(items.len()), new.filter(|_| rest.is_empty())?);
                return Some(());
            };
            let same_place = item.before.filter(|at| items.get(*at) == Some(inner));
            let at = same_place.or_else(|| items.iter().rposition(|it| is_part_of(it, inner)))?;
            if is_removal {
                items.remove(at);
                return Some(());
            }
            put(&mut items[at], inner, rest, new)
        }
        _ => None,
    }
}
