//! The same amount, duration, instant or bytes, written another way.
//! <https://kubernetes.io/docs/reference/kubernetes-api/common-definitions/quantity/>

use jiff::{SignedDuration, Timestamp};

use crate::kubernetes::{Kind, Quantity, body, fields};
use crate::sift::{Answer, Field, Rule, need};
use crate::value::{FieldPath, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "respelled",
    "The value is the same quantity, duration, time or bytes, spelled differently, such as \
     2048Mi and 2Gi.",
    applies,
);

fn applies(field: &Field<'_>) -> Answer {
    const DIFFERENT: &str = "The two are not one quantity, duration, time or run of bytes.";
    let (before, after) = field
        .before
        .zip(field.after)
        .ok_or("Only one side has a value.")?;
    if is_same_value(field.kind(), field.path, before, after) {
        return Ok(());
    }
    // Only the schema can say that two bare numbers, such as 0.5 and "0.50", are amounts.
    let is_same_amount =
        Quantity::of(before).is_some_and(|amount| Quantity::of(after) == Some(amount));
    need(is_same_amount && !field.is_built_in(), DIFFERENT)?;
    let schema = field.evidence.schema()?;
    need(
        schema.is_some_and(|schema| schema.is_quantity(field.path)),
        "The schema does not call the field a quantity.",
    )
}

pub(crate) fn is_same_value(kind: &Kind, path: &FieldPath, before: &Value, after: &Value) -> bool {
    let texts = before.as_str().zip(after.as_str());
    if fields::is_base64(path) {
        return texts.is_some_and(|texts| same(texts, body::decode_base64));
    }
    if fields::is_free_text(kind, path) {
        return false;
    }
    let is_same_instant =
        || texts.is_some_and(|texts| same(texts, |text| text.parse::<Timestamp>().ok()));
    let amounts = Quantity::of(before).zip(Quantity::of(after));
    if kind.is_built_in() {
        return match amounts {
            Some((old, new)) if fields::in_resource_list(path) => {
                old.in_thousandths() == new.in_thousandths()
            }
            Some((old, new)) => old == new && fields::is_lone_quantity(path),
            None => {
                path.last_field().is_some_and(|name| name.ends_with("Time")) && is_same_instant()
            }
        };
    }
    // With neither a unit nor a telling name, "1.10" and "1.1" may as well be versions.
    let has_unit = |value: &Value| {
        value
            .as_str()
            .is_some_and(|text| text.ends_with(char::is_alphabetic))
    };
    let is_resource = path.ends_with(&["resources", "*", "*"])
        || path.ends_with(&["limits", "*"])
        || path.ends_with(&["requests", "*"])
        || matches!(path.last_field(), Some("cpu" | "memory" | "storage"));
    amounts.is_some_and(|(old, new)| {
        old == new && (is_resource || has_unit(before) || has_unit(after))
    }) || texts.is_some_and(|texts| same(texts, go_duration))
        || is_same_instant()
}

fn same<T: PartialEq>((before, after): (&str, &str), parse: impl Fn(&str) -> Option<T>) -> bool {
    parse(before).is_some_and(|before| parse(after) == Some(before))
}

fn go_duration(text: &str) -> Option<SignedDuration> {
    let is_go = text
        .chars()
        .all(|c| c.is_ascii_digit() || "-.hmsnuµ".contains(c));
    text.parse().ok().filter(|_| is_go)
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_quantities_and_the_durations_of_custom_resources() {
        let scene = Scene::new(
            "Widget",
            "spec: {limits: {cpu: 0.5}, size: 1024Mi, every: 1.5h}",
            "spec: {limits: {cpu: 500m}, size: 1Gi, every: 1h30m0s}",
        );
        assert_eq!(scene.drift(), ["respelled"; 3]);
    }

    #[test]
    fn text_that_only_looks_equal_is_real() {
        let scene = Scene::new(
            "Widget",
            "spec: {max: {version: '1.0'}, data: {size: 1024Mi}, limits: {memory: 1Gi}}",
            "spec: {max: {version: '1'}, data: {size: 1Gi}, limits: {memory: 1G}}",
        );
        assert_eq!(scene.drift(), ["real"; 3]);
    }
}
