//! Sets and keyed lists, whose order means nothing to the server. The interpreter has only one kind
//! of list, so a scope names those that are unordered. Any list that equals one of them passes for it.
//! <https://kubernetes.io/docs/reference/using-api/cel/#type-system-integration>

use kube_cel::cel::objects::OptionalValue;
use kube_cel::cel::{ExecutionError, FunctionContext, ResolveResult};

use super::{CelValue, Context};

const UNORDERED: &str = "@unordered";
pub(super) const EQUALS: &str = "@equals";
/// Gives back its argument, unless that is an unordered list.
pub(super) const IF_ORDERED: &str = "@ifOrdered";

pub(in super::super) fn name_unordered(scope: &mut Context<'_>, lists: Vec<CelValue>) {
    scope.add_variable_from_value(UNORDERED, lists);
}

pub(super) fn add_functions(context: &mut Context<'_>) {
    // The interpreter's own `==` also tells 1 from 1.0.
    context.add_function(
        EQUALS,
        |call: &FunctionContext, left: CelValue, right: CelValue| equals(call, &left, &right),
    );
    context.add_function(IF_ORDERED, if_ordered);
}

fn if_ordered(call: &FunctionContext<'_, '_>, value: CelValue) -> ResolveResult {
    if is_unordered(call, &value) {
        return Err(ExecutionError::NoSuchOverload);
    }
    Ok(value)
}

fn is_unordered(call: &FunctionContext<'_, '_>, value: &CelValue) -> bool {
    let named = || CelValue::try_from(&*call.ptx.get_variable(UNORDERED)?).ok();
    matches!(value, CelValue::List(items) if !items.is_empty())
        && matches!(named(), Some(CelValue::List(lists)) if lists.contains(value))
}

/// As on the server, only the left side decides whether order counts.
fn equals(call: &FunctionContext<'_, '_>, left: &CelValue, right: &CelValue) -> bool {
    match (left, right) {
        _ if left == right => true,
        (CelValue::List(ours), CelValue::List(theirs)) if ours.len() == theirs.len() => {
            if is_unordered(call, left) {
                (theirs.iter()).all(|item| ours.iter().any(|it| equals(call, it, item)))
            } else {
                (ours.iter().zip(theirs.iter())).all(|(it, item)| equals(call, it, item))
            }
        }
        (CelValue::Map(ours), CelValue::Map(theirs)) if ours.map.len() == theirs.map.len() => {
            let is_in_theirs =
                |(key, it)| (theirs.map.get(key)).is_some_and(|other| equals(call, it, other));
            ours.map.iter().all(is_in_theirs)
        }
        (CelValue::Opaque(_), CelValue::Opaque(_)) => {
            let inner = |it| <&OptionalValue>::try_from(it).ok()?.value();
            (inner(left).zip(inner(right))).is_some_and(|(it, other)| equals(call, it, other))
        }
        _ => false,
    }
}
