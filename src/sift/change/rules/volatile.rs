//! Chart output that differs from one render to the next.

use crate::sift::change::Change;
use crate::sift::change::template::Template;
use crate::sift::{Answer, Rule};
use crate::value::{Side, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "volatile",
    "The chart renders this differently each time: it is random, or comes from the clock, the \
     revision or a lookup.",
    applies,
);

fn applies(change: &Change<'_>) -> Answer {
    let field = &change.field;
    let side = if field.after.is_some() {
        Side::After
    } else {
        Side::Before
    };
    let others: Vec<Option<&Value>> = change
        .plan
        .rerenders
        .iter()
        .map(|body| field.path.follow(body.as_ref()?, side))
        .filter(|other| *other != field.after)
        .collect();
    Ok(match (field.before, field.after) {
        // A field that every render has is really new, though its value be random.
        (None, _) => others.iter().any(Option::is_none),
        (Some(Value::String(recorded)), Some(Value::String(desired))) if !others.is_empty() => {
            let texts: Option<Vec<&str>> = others
                .iter()
                .map(|other| other.and_then(Value::as_str))
                .collect();
            texts.is_none_or(|texts| Template::common_to(desired, &texts).fits(recorded))
        }
        (Some(before), Some(after)) if field.is_reorder => others
            .iter()
            .flatten()
            .any(|other| is_shuffled(after, other) || *other == before),
        _ => !others.is_empty(),
    })
}

fn is_shuffled(list: &Value, other: &Value) -> bool {
    list.items_at(&[])
        .iter()
        .all(|item| other.items_at(&[]).contains(item))
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_the_random_part_of_a_text() {
        let scene = Scene::new("ConfigMap", "a: id=aaa port=1", "a: id=bbb port=1")
            .with_rerender("a: id=ccc port=1");
        assert_eq!(scene.change(), ["volatile"]);
    }

    #[test]
    fn an_edit_beside_it_and_a_new_random_field_are_real() {
        let scene = Scene::new("ConfigMap", "a: id=aaa port=1", "{a: id=bbb port=2, b: x}")
            .with_rerender("{a: id=ccc port=2, b: z}");
        assert_eq!(scene.change(), ["real"; 2]);
    }
}
