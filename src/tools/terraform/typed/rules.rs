//! The rules that hold only for a typed resource, whose state is the provider's view of the object.

use super::deployer::TypedObject;
use crate::sift::{About, Answer, Drift, Field, Role, Rule, describe, need};
use crate::value::{Side, Value};

type OfSpelling = fn(&Field<'_>) -> Answer;
type OfDrift = fn(&TypedObject, &Drift<'_>) -> Answer;
type OfChange = fn(&TypedObject, &Field<'_>) -> Answer;

pub(super) const OF_SPELLING: &[Rule<OfSpelling>] = &[
    Rule::spurious(
        "unset-attribute",
        "The state of a typed resource has false for what is not set, and the object has nothing \
         there, which means the same.",
        is_unset,
    ),
    Rule::spurious(
        "set-attribute",
        "The list has the same items in another order, and the provider keeps it as a set.",
        is_set_in_another_order,
    ),
];

pub(super) const OF_DRIFT: &[Rule<OfDrift>] = &[
    Rule::spurious(
        "provider-sent",
        "The provider itself wrote this, and its state does not show it: a zero, a write-only \
         value, or an attribute that is counted as passed over.",
        was_sent,
    ),
    Rule::spurious(
        "state-behind",
        "The cluster has what the plan asks for, and no other tool owns it. The state has an edit \
         that a refresh copied, and that has been undone since.",
        is_state_behind,
    ),
];

pub(super) const OF_CHANGES: &[Rule<OfChange>] = &[Rule::spurious(
    "kept-by-plan",
    "The plan only keeps what its refresh read from the cluster, so the apply changes nothing here.",
    is_kept,
)];

pub(crate) fn all() -> impl Iterator<Item = &'static About> {
    describe(OF_SPELLING)
        .chain(describe(OF_DRIFT))
        .chain(describe(OF_CHANGES))
}

/// Left out, these are true.
const TRUE_BY_DEFAULT: [&str; 3] = [
    "enableServiceLinks",
    "allowPrivilegeEscalation",
    "automountServiceAccountToken",
];

/// The lists that the provider's schema has as sets.
const SETS: [&str; 21] = [
    "accessModes",
    "addresses",
    "apiGroups",
    "externalIPs",
    "imagePullSecrets",
    "loadBalancerSourceRanges",
    "matchLabelKeys",
    "monitors",
    "mountOptions",
    "namespaces",
    "notReadyAddresses",
    "resourceNames",
    "resources",
    "scopes",
    "secrets",
    "subsets",
    "supplementalGroups",
    "targetWWNs",
    "usages",
    "values",
    "verbs",
];

fn is_unset(field: &Field<'_>) -> Answer {
    let name = field.path.last_field().unwrap_or_default();
    let is_nothing = |side: Option<&Value>| match side {
        None => true,
        Some(Value::Bool(false)) => !TRUE_BY_DEFAULT.contains(&name),
        Some(other) => name == "mountPropagation" && other.as_str() == Some("None"),
    };
    need(
        is_nothing(field.before) && is_nothing(field.after),
        "One side has a value that means something.",
    )
}

fn is_set_in_another_order(field: &Field<'_>) -> Answer {
    need(field.is_reorder, "It is no new order of a list.")?;
    let name = field.path.last_field().unwrap_or_default();
    need(
        SETS.contains(&name) || field.path.is(&["subsets", "[]", "ports"]),
        "The provider keeps the order of this list.",
    )
}

fn was_sent(object: &TypedObject, drift: &Drift<'_>) -> Answer {
    drift.need_addition()?;
    let is_zero = |value: &Value| !value.any(&mut |it| it.scalar_text().is_some() && !it.is_zero());
    need(
        object.sends_more || drift.field.after.is_some_and(is_zero),
        "The state would show this value.",
    )?;
    let mut roles = drift.roles().peekable();
    need(
        roles.peek().is_some() && roles.all(|role| role == Role::Deployer),
        "The provider is not the field's only owner.",
    )
}

fn is_state_behind(_: &TypedObject, drift: &Drift<'_>) -> Answer {
    let desired = drift.declared.desired().ok_or("There is no plan.")?;
    let place = drift.field.path.up_to_item(|item| item.key.is_empty());
    let [wanted, live] = [desired, drift.field.other].map(|body| place.follow(body, Side::After));
    need(wanted == live, "The plan asks for something else.")?;
    // The server drops the owner of the replicas on a scale to zero.
    let is_removal = drift.field.after.is_none();
    need(
        (is_removal || !drift.owners().is_empty())
            && drift.roles().all(|role| role == Role::Deployer),
        "The provider is not the field's only owner.",
    )
}

fn is_kept(object: &TypedObject, field: &Field<'_>) -> Answer {
    need(
        object.keeps(field.other, field.path),
        "The plan changes what its refresh read.",
    )
}
