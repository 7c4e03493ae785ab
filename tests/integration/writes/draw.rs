//! Draws objects from `objects.yaml`, and variations of them that differ in a few choices.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Map, Value, json};

/// Each choice depends on its place alone, so that changing one moves no other.
#[derive(Clone, Copy)]
pub(super) struct Dice<'a> {
    pub seed: u64,
    /// Each of these makes one choice in eight anew.
    pub variations: &'a [u64],
    pub allows_repeats: bool,
}

impl Dice<'_> {
    fn roll(self, place: &str, sides: usize) -> usize {
        let hash = |salt: u64, purpose: &str| {
            let mut hasher = DefaultHasher::new();
            (self.seed, salt, place, purpose).hash(&mut hasher);
            hasher.finish() as usize
        };
        let mut variations = self.variations.iter();
        let salt = variations.rfind(|salt| hash(**salt, "anew").is_multiple_of(8));
        hash(salt.copied().unwrap_or_default(), "side") % sides
    }

    /// None for a field or an item that is left out.
    pub(super) fn draw(self, template: &Value, place: &str) -> Option<Value> {
        let all = |items: &Value, name: &str| {
            let items = items.as_array().into_iter().flatten().enumerate();
            Vec::from_iter(items.map(|(at, item)| (format!("{place}/{name}{at}"), item.clone())))
        };
        let draw = |(place, item): &(String, Value)| self.draw(item, place);
        Some(match template {
            Value::String(text) if text == "_" => return None,
            Value::Array(_) => all(template, "").iter().filter_map(draw).collect(),
            Value::Object(fields) if fields.contains_key("one") => {
                let options = all(&fields["one"], "");
                draw(&options[self.roll(place, options.len())])?
            }
            Value::Object(fields) if fields.contains_key("some") => {
                let mut items = all(&fields["some"], "");
                let mut repeats = all(&template["repeats"], "again");
                repeats
                    .retain(|(at, _)| self.allows_repeats && self.roll(&format!("{at}!"), 2) == 0);
                items.extend(repeats);
                items.retain(|(at, _)| self.roll(&format!("{at}?"), 3) > 0);
                if self.roll(place, 4) == 0 && !items.is_empty() {
                    items.rotate_left(1);
                }
                items.iter().filter_map(draw).collect()
            }
            Value::Object(fields) => {
                let field = |(name, inner): (&String, _)| {
                    Some((name.clone(), self.draw(inner, &format!("{place}/{name}"))?))
                };
                Value::Object(fields.iter().filter_map(field).collect())
            }
            scalar => scalar.clone(),
        })
    }
}

/// The JSON merge patch with which a person turns one variation into another.
pub(super) fn edit_between(from: &Value, to: &Value) -> Value {
    let (Some(old), Some(new)) = (from.as_object(), to.as_object()) else {
        return to.clone();
    };
    let gone = old.keys().filter(|name| !new.contains_key(*name));
    let mut patch = Map::from_iter(gone.map(|name| (name.clone(), json!(null))));
    for (name, value) in new.iter().filter(|(name, it)| old.get(*name) != Some(it)) {
        patch.insert(name.clone(), edit_between(&from[name], value));
    }
    Value::Object(patch)
}
