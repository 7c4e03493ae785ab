//! The macros that the API server has and the interpreter lacks, in terms of those that it has.
//! <https://pkg.go.dev/github.com/google/cel-go/ext#TwoVarComprehensions>

use std::collections::HashMap;
use std::sync::Arc;

use kube_cel::cel::common::ast::{CallExpr, ComprehensionExpr, Expr, IdedExpr, ListExpr};
use kube_cel::cel::objects::Key;
use kube_cel::cel::{ExecutionError, FunctionContext, ResolveResult};

use super::{CelValue, Context, parse};

/// What a call stands for, and the expressions that take the place of names in that.
pub(super) struct Expansion {
    pub text: &'static str,
    pub parts: Vec<(&'static str, IdedExpr)>,
}

pub(super) fn expand(call: &CallExpr) -> Option<Expansion> {
    let text = match (call.func_name.as_str(), call.args.len()) {
        ("all", 3) => "pairsOf(RANGE).all(ITEM, A)",
        ("exists", 3) => "pairsOf(RANGE).exists(ITEM, A)",
        ("existsOne" | "exists_one", 3) => "pairsOf(RANGE).exists_one(ITEM, A)",
        ("transformList", 3) => "pairsOf(RANGE).map(ITEM, A)",
        ("transformList", 4) => "pairsOf(RANGE).map(ITEM, A, B)",
        ("transformMap", 3) => "mapOf(pairsOf(RANGE).map(ITEM, [ITEM[0], A]))",
        ("transformMap", 4) => "mapOf(pairsOf(RANGE).map(ITEM, A, [ITEM[0], B]))",
        _ => return None,
    };
    let (variables, bodies) = call.args.split_at(2);
    let with_variables = |body: &IdedExpr| {
        let mut both = variables.iter().zip(["ITEM[0]", "ITEM[1]"]);
        both.try_fold(body.clone(), |body, (variable, way)| {
            bind(variable, parse(way)?, body)
        })
    };
    let mut parts = vec![("RANGE", call.target.as_deref()?.clone())];
    for (name, body) in ["A", "B"].into_iter().zip(bodies) {
        parts.push((name, with_variables(body)?));
    }
    Some(Expansion { text, parts })
}

/// A loop over nothing, whose accumulator is the variable.
fn bind(variable: &IdedExpr, value: IdedExpr, body: IdedExpr) -> Option<IdedExpr> {
    let Expr::Ident(name) = &variable.expr else {
        return None;
    };
    let node = |expr| IdedExpr { id: 0, expr };
    Some(node(Expr::Comprehension(Box::new(ComprehensionExpr {
        iter_range: node(Expr::List(ListExpr::default())),
        accu_var: name.clone(),
        accu_init: value,
        result: body,
        ..ComprehensionExpr::default()
    }))))
}

pub(super) fn add_functions(context: &mut Context<'_>) {
    context.add_function("pairsOf", pairs_of);
    context.add_function("mapOf", map_of);
}

/// Each key or position with its value.
fn pairs_of(call: &FunctionContext<'_, '_>, range: CelValue) -> ResolveResult {
    let pair = |key: CelValue, value: &CelValue| CelValue::from(vec![key, value.clone()]);
    let pairs: Vec<CelValue> = match &range {
        CelValue::List(items) => (0..)
            .map(CelValue::Int)
            .zip(items.iter())
            .map(|(at, it)| pair(at, it))
            .collect(),
        CelValue::Map(map) => map
            .map
            .iter()
            .map(|(key, it)| pair(key.into(), it))
            .collect(),
        _ => return Err(call.error("it takes a list or a map")),
    };
    Ok(pairs.into())
}

fn map_of(pairs: Arc<Vec<CelValue>>) -> ResolveResult {
    let entry = |pair: &CelValue| match pair {
        CelValue::List(pair) => {
            Some((pair.first()?.clone().try_into().ok()?, pair.get(1)?.clone()))
        }
        _ => None,
    };
    let entries: Option<HashMap<Key, CelValue>> = pairs.iter().map(entry).collect();
    entries
        .map(CelValue::from)
        .ok_or(ExecutionError::NoSuchOverload)
}
