//! Whether the deployed chart rendered something in the same way each time. If that is random now,
//! as a password is that loses its constant or its `lookup`, the deploy really changes it.

use std::collections::HashSet;

use super::Change;
use super::template::words;
use crate::value::{Side, Value};

pub(super) fn was_steady(change: &Change<'_>) -> bool {
    let (field, bodies) = (change.field, &change.renders.as_deployed);
    if field.is_unpaired_item() {
        let has_it = |body: &Option<Value>| {
            let both = body.as_ref().zip(field.before);
            both.is_some_and(|(body, item)| field.siblings_in(body).contains(item))
        };
        return bodies.len() > 1 && bodies.iter().all(has_it);
    }
    let earlier = bodies
        .iter()
        .map(|body| field.path.follow(body.as_ref()?, Side::Before));
    !field.is_reorder && is_lost(&Vec::from_iter(earlier), field.after)
}

/// Whether several renders of one place agree on a value, or on a word, that `desired` lacks.
pub(crate) fn is_lost(renders: &[Option<&Value>], desired: Option<&Value>) -> bool {
    let [Some(first), others @ ..] = renders else {
        return false;
    };
    let is_constant = others.iter().all(|other| *other == Some(first));
    match (first.as_str(), desired.and_then(Value::as_str)) {
        _ if others.is_empty() => false,
        (Some(first), Some(desired)) if is_constant => unordered(first) != unordered(desired),
        (Some(first), Some(desired)) => {
            let mut steady: HashSet<&str> = words(first).collect();
            for other in others {
                let text = other.and_then(Value::as_str).unwrap_or_default();
                steady = &steady & &words(text).collect();
            }
            let kept: HashSet<Vec<u8>> = words(desired).map(unordered).collect();
            steady.iter().any(|word| !kept.contains(&unordered(word)))
        }
        _ => is_constant && desired != Some(first),
    }
}

/// Go lists the keys of a small map in the same order most of the time, but not always.
fn unordered(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.sort_unstable();
    bytes
}

#[cfg(test)]
mod tests {
    use crate::testing::{Scene, yaml};

    fn after_renders_of(deployed: [&str; 2]) -> Vec<&'static str> {
        Scene::new("ConfigMap", "a: id=aaa key=maple", "a: id=bbb key=xxx")
            .with_renders(|renders| {
                renders.again = vec![Some(yaml("a: id=ccc key=yyy"))];
                renders.as_deployed = deployed.map(|body| Some(yaml(body))).into();
            })
            .change()
    }

    #[test]
    fn a_word_that_turns_random_beside_one_that_was_is_real() {
        let deployed = ["a: id=ddd key=maple", "a: id=eee key=maple"];
        assert_eq!(after_renders_of(deployed), ["real"]);
    }

    #[test]
    fn what_was_random_already_is_excused() {
        let deployed = ["a: id=ddd key=birch", "a: id=eee key=hazel"];
        assert_eq!(after_renders_of(deployed), ["volatile"]);
    }
}
