//! What the order of a map's keys may excuse. Held against a render in another order, place by
//! place, an edited item of a list would seem as random as its position. So where the order only
//! shuffles something, it excuses the record only if that is another shuffle of the same words.

use crate::tools::helm::engine::ChartObject;
use crate::tools::helm::engine::release::index::Index;
use crate::value::{Text, Value};

/// The render in descending order, with each shuffled part as the record has it if chance can have
/// given that, and else as in ascending order.
pub(super) fn as_evidence(
    mut descending: Vec<ChartObject>,
    ascending: &Index<'_>,
    recorded: &Index<'_>,
) -> Vec<ChartObject> {
    for object in &mut descending {
        if let Some((ascending, recorded)) = ascending.get(object).zip(recorded.get(object)) {
            settle(&mut object.body, &ascending.body, &recorded.body);
        }
    }
    descending
}

fn settle(descending: &mut Value, ascending: &Value, recorded: &Value) {
    if descending == ascending {
        return;
    }
    if is_shuffled_here(descending, ascending) {
        let is_by_chance = words(recorded) == words(ascending);
        descending.clone_from(if is_by_chance { recorded } else { ascending });
        return;
    }
    match descending {
        Value::Map(fields) => {
            for (key, inner) in fields.iter_mut() {
                if let Some((ascending, recorded)) = ascending.get(key).zip(recorded.get(key)) {
                    settle(inner, ascending, recorded);
                }
            }
        }
        Value::List(items) => {
            for (at, (inner, ascending)) in
                items.iter_mut().zip(ascending.items_at(&[])).enumerate()
            {
                let recorded = recorded.items_at(&[]).get(at);
                settle(inner, ascending, recorded.unwrap_or(&Value::Null));
            }
        }
        _ => {}
    }
}

/// Whether the two have the same words, and these move within this text or among these very parts.
fn is_shuffled_here(one: &Value, other: &Value) -> bool {
    let fields =
        (one.entries_at(&[])).map(|(key, it)| (it, other.get(key).unwrap_or(&Value::Null)));
    let mut parts = fields.chain(one.items_at(&[]).iter().zip(other.items_at(&[])));
    words(one) == words(other)
        && (one.as_str().is_some() || parts.any(|(one, other)| words(one) != words(other)))
}

/// All the words of its keys and its scalars, sorted.
fn words(value: &Value) -> Vec<Text> {
    let mut words = Vec::new();
    value.any(&mut |part| {
        let keys = part.entries_at(&[]).map(|(key, _)| key.clone());
        for text in keys.chain(part.scalar_text()) {
            let pieces = text.split_inclusive(|it: char| !it.is_alphanumeric());
            // Each sign is a word of its own, since a separator moves away from the last item.
            for piece in pieces {
                let word = piece.trim_end_matches(|it: char| !it.is_alphanumeric());
                words.extend([word, &piece[word.len()..]].map(Text::from));
            }
        }
        false
    });
    words.retain(|word: &Text| !word.is_empty());
    words.sort_unstable();
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    fn settled([ascending, descending, recorded]: [&str; 3]) -> Value {
        let mut descending = yaml(descending);
        settle(&mut descending, &yaml(ascending), &yaml(recorded));
        descending
    }

    #[test]
    fn any_other_shuffle_is_chance() {
        for sides in [
            ["x: [a, b, c]", "x: [c, b, a]", "x: [b, c, a]"],
            ["x: a,b,c", "x: c,b,a", "x: b,c,a"],
            [
                "{p: a, q: b, r: c}",
                "{p: c, q: b, r: a}",
                "{p: b, q: c, r: a}",
            ],
        ] {
            assert_eq!(settled(sides), yaml(sides[2]));
        }
    }

    #[test]
    fn an_edit_in_a_shuffle_or_beside_it_is_not() {
        let edited = ["x: [a=2, b=1]", "x: [b=1, a=2]", "x: [a=1, b=1]"];
        assert_eq!(settled(edited), yaml(edited[0]));
        let beside = ["{x: a b, z: 2}", "{x: b a, z: 2}", "{x: b a, z: 1}"];
        assert_eq!(settled(beside), yaml(beside[1]));
    }
}
