//! A custom resource that its own controller has read, tidied and written back.

use crate::diff::{self, align};
use crate::kubernetes::{Kind, fields, lists};
use crate::sift::{Answer, Drift, Field, Role, Rule, need};
use crate::value::{Side, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "own-controller",
    "The kind's own controller put a list in another order, or respelled a value: its letter case, \
     a trailing slash, or the API version in a reference.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    tidies(drift)?;
    need(
        is_order_alone(&drift.field) || !drift.may_be_carried(),
        "It owns the whole list, and may only have written it back.",
    )
}

/// A writer takes a list over by changing it. Where only the order has changed, that was its doing.
fn is_order_alone(field: &Field<'_>) -> bool {
    let [old, new] =
        [field.before, field.after].map(|it| it.map_or(&[][..], |it| it.items_at(&[])));
    let count = |items: &[Value], item: &Value| items.iter().filter(|it| *it == item).count();
    field.is_reorder
        && field.path.fields().count() == field.path.len()
        && old.len() == new.len()
        && old.iter().all(|item| count(old, item) == count(new, item))
}

/// That the difference is such a one, and that the kind's own controller owns it.
pub(super) fn tidies(drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
    need(
        !field.is_built_in(),
        "It is not in the content of a custom resource.",
    )?;
    let (before, after) = field
        .before
        .zip(field.after)
        .ok_or("Only one side has a value.")?;
    if field.is_reorder {
        need(
            !lists::changes_what_a_pod_does(field.path, before, after),
            "The order changes what a pod does.",
        )?;
        need(
            keeps_each_item(before, after),
            "The items are not the same.",
        )?;
    } else {
        need(
            is_respelled(field),
            "The value is another one, and not only spelled differently.",
        )?;
    }
    let writers = drift.likely_writers();
    let is_own =
        |writer: &&_| drift.role(writer) == Role::Controller && drift.live.is_reconciled_by(writer);
    need(
        !writers.is_empty() && writers.iter().all(is_own),
        "The writer is no controller that writes the object's status or holds a finalizer on it.",
    )
}

/// The items may have gained fields and lost zeros, which other rules judge.
fn keeps_each_item(before: &Value, after: &Value) -> bool {
    let (old, new) = (before.items_at(&[]), after.items_at(&[]));
    align::items(old, new, &[]).iter().all(|item| {
        item.before.zip(item.after).is_some_and(|(from, to)| {
            let differences = diff::diff(&old[from], &new[to], &|_| Vec::new());
            differences.iter().all(|one| {
                one.is_reorder
                    || one
                        .before
                        .is_none_or(|it| it.is_zero() && one.after.is_none())
            })
        })
    })
}

fn is_respelled(field: &Field<'_>) -> bool {
    let [Some(before), Some(after)] = [field.before, field.after].map(|side| side?.as_str()) else {
        return false;
    };
    if field.path.ends_with(&["apiVersion"]) {
        return Kind::new(before, "").group() == Kind::new(after, "").group()
            && refers_to_the_same_object(field);
    }
    let [before, after] = [before, after].map(|text| text.strip_suffix('/').unwrap_or(text));
    before.eq_ignore_ascii_case(after) && !fields::is_free_text(field.kind(), field.path)
}

fn refers_to_the_same_object(field: &Field<'_>) -> bool {
    let reference = field.path.ancestor(1);
    ["kind", "name"].iter().all(|key| {
        let part = |body, side| reference.follow(body, side)?.get(key);
        let declared = part(field.recorded, Side::Before);
        declared.is_some() && declared == part(field.other, Side::After)
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn written(before: &str, after: &str, manager: &str) -> Scene {
        let body = |value| format!("spec: {{a: {value}}}");
        Scene::new("Widget", &body(before), &body(after))
            .owned(manager, "spec/a")
            .owned("acme", "status/ready")
            .at_generation(2)
    }

    const TIDIED: [(&str, &str); 5] = [
        ("tcp", "TCP"),
        ("example.com", "example.com/"),
        ("[x, z]", "[z, x]"),
        (
            "[{k: 1, off: false}, {k: 2}]",
            "[{k: 2}, {k: 1, off: false}]",
        ),
        (
            "{apiVersion: a.io/v1, kind: K, name: x}",
            "{apiVersion: a.io/v2, kind: K, name: x}",
        ),
    ];

    #[test]
    fn excuses_an_order_and_a_spelling() {
        for (before, after) in TIDIED {
            assert_eq!(
                written(before, after, "acme").drift(),
                ["own-controller"],
                "{after}"
            );
        }
    }

    #[test]
    fn the_same_write_by_anyone_else_is_real() {
        for (before, after) in TIDIED {
            for manager in ["kubectl-edit", "other-operator"] {
                assert_eq!(written(before, after, manager).drift(), ["real"], "{after}");
            }
        }
    }

    #[test]
    fn another_value_is_real_from_the_controller_too() {
        for (before, after) in [
            ("tcp", "udp"),
            ("{labels: {team: shop}}", "{labels: {team: Shop}}"),
            (
                "{initContainers: [{name: x}, {name: z}]}",
                "{initContainers: [{name: z}, {name: x}]}",
            ),
            (
                "[{k: 1, v: x}, {k: 2, v: x}]",
                "[{k: 2, v: z}, {k: 1, v: x}]",
            ),
            (
                "{apiVersion: a.io/v1, kind: K, name: x}",
                "{apiVersion: b.io/v1, kind: K, name: x}",
            ),
            (
                "{apiVersion: a.io/v1, kind: K, name: x}",
                "{apiVersion: a.io/v2, kind: K, name: z}",
            ),
        ] {
            let verdicts = written(before, after, "acme").drift();
            assert!(
                verdicts.iter().all(|it| *it == "real"),
                "{after}: {verdicts:?}"
            );
        }
    }
}
