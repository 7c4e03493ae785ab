//! Evaluates CEL as the API server does, or says that it cannot.
//!
//! kube-cel supplies the interpreter and Kubernetes' functions. Its own validators pair old and new
//! list items by position, and lack ratcheting, variables and optional fields, so they are not used.

mod macros;
mod order;

use std::collections::{BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};

use kube_cel::KubeCelExt;
use kube_cel::cel::common::ast::{CallExpr, EntryExpr, Expr, IdedExpr, LiteralValue, operators};
use kube_cel::cel::extractors::This;
use kube_cel::cel::parser::Parser;
use kube_cel::cel::{self, ExecutionError};

pub(super) use kube_cel::cel::{Context, Value as CelValue};
pub(super) use order::name_unordered;

use super::pattern;
use crate::memo::Memo;
use crate::value::Value;

const DEEPEST: u16 = 32;
const TYPES: [&str; 8] = [
    "bool",
    "bytes",
    "double",
    "int",
    "list",
    "map",
    "null_type",
    "string",
];

/// Translates a regular expression.
const FROM_GO: &str = "@fromGo";
/// Gives back its argument, unless Go would make another text of it than the interpreter.
const IF_SPELLED_ALIKE: &str = "@ifSpelledAlike";

static FUNCTIONS: LazyLock<Context<'static>> = LazyLock::new(|| {
    let mut context = Context::default().with_all();
    // The interpreter's own `size` counts the bytes of a text.
    context.add_function(
        "size",
        |call: &cel::FunctionContext, this: This<CelValue>| match &this.0 {
            CelValue::String(text) => Ok(text.chars().count() as i64),
            _ => cel::functions::size(call, this),
        },
    );
    context.add_function("dyn", |value: CelValue| cel::ResolveResult::Ok(value));
    context.add_function("type", |value: CelValue| match value {
        CelValue::Float(_) => "type double".to_owned(),
        CelValue::Null => "type null_type".to_owned(),
        other => format!("type {}", other.type_of()),
    });
    context.add_function(FROM_GO, |text: Arc<String>| {
        let translated = pattern::from_go(&text).ok_or(ExecutionError::NoSuchOverload);
        translated.map(CelValue::from)
    });
    context.add_function(IF_SPELLED_ALIKE, |value: CelValue| match value {
        CelValue::Duration(_) | CelValue::Float(_) | CelValue::Timestamp(_) => {
            Err(ExecutionError::NoSuchOverload)
        }
        other => Ok(other),
    });
    macros::add_functions(&mut context);
    order::add_functions(&mut context);
    for name in TYPES {
        context.add_variable_from_value(name, format!("type {name}"));
    }
    context
});

/// Parsing is slow, and one rule stands in many places.
static PARSED: LazyLock<Memo<String, Option<Arc<Expression>>>> = LazyLock::new(Memo::default);

pub(super) fn scope() -> Context<'static> {
    FUNCTIONS.new_inner_scope()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Answer {
    Yes,
    No,
    /// It reads a field that is not there, which is an error for the server too.
    MissingKey,
    /// It needs something that we do not have.
    Unanswered,
}

impl Answer {
    pub(super) fn of(value: Result<CelValue, Self>) -> Self {
        match value {
            Ok(CelValue::Bool(true)) => Self::Yes,
            Ok(CelValue::Bool(false)) => Self::No,
            Ok(_) => Self::Unanswered,
            Err(answer) => answer,
        }
    }
}

#[derive(Default)]
pub(super) struct Expression {
    tree: IdedExpr,
    /// Each variable, field and literal text in it.
    names: BTreeSet<String>,
    /// Whether it searches a list, with `exists` or `!all`. The server then overlooks an error in one item, and we cannot.
    searches: bool,
    loops: usize,
}

impl Expression {
    /// None if it uses what the interpreter lacks or gets wrong.
    pub(super) fn of(text: &str) -> Option<Arc<Self>> {
        PARSED.get(text.to_owned(), || {
            let mut tree = parse(text)?;
            let mut expression = Self::default();
            expression.adapt(&mut tree, &[])?;
            Some(Arc::new(Self { tree, ..expression }))
        })
    }

    pub(super) fn mentions(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub(super) fn value(&self, scope: &Context<'_>) -> Result<CelValue, Answer> {
        match catch_unwind(AssertUnwindSafe(|| scope.resolve(&self.tree))) {
            Ok(Ok(value)) => Ok(value),
            Ok(Err(ExecutionError::NoSuchKey(_))) if !self.searches => Err(Answer::MissingKey),
            _ => Err(Answer::Unanswered),
        }
    }

    pub(super) fn ask(&self, scope: &Context<'_>) -> Answer {
        Answer::of(self.value(scope))
    }

    /// Rewrites what the interpreter gets wrong into what it gets right. It takes a field of
    /// anything but a map for `false`, and fails on `a.?b` without `b`. Indexing has neither fault.
    /// In the expansion of a macro, the `parts` take the place of their names.
    fn adapt(&mut self, tree: &mut IdedExpr, parts: &[(&str, IdedExpr)]) -> Option<()> {
        match &mut tree.expr {
            Expr::Select(select) => {
                let field = unescape(&select.field);
                let literal = Expr::Literal(LiteralValue::String(field.as_str().into()));
                let arguments = vec![
                    std::mem::take(&mut *select.operand),
                    IdedExpr {
                        id: 0,
                        expr: literal,
                    },
                ];
                *tree = match select.test.then_some(operators::OPT_INDEX) {
                    Some(index) => call("hasValue", Some(call(index, None, arguments)), Vec::new()),
                    None => call(operators::INDEX, None, arguments),
                };
                return self.adapt(tree, parts);
            }
            Expr::Call(it) => {
                let loops = self.loops;
                let mut operands = it.target.as_deref_mut().into_iter().chain(&mut it.args);
                operands.try_for_each(|it| self.adapt(it, parts))?;
                if let Some(expansion) = macros::expand(it) {
                    *tree = parse(expansion.text)?;
                    return self.adapt(tree, &expansion.parts);
                }
                self.searches |= it.func_name == operators::LOGICAL_NOT && self.loops > loops;
                let is_empty = |it: &IdedExpr| matches!(&it.expr, Expr::Literal(LiteralValue::String(it)) if it.inner().is_empty());
                match it.func_name.as_str() {
                    // The interpreter tidies a URL first, and finds an empty text at each end too.
                    "getEscapedPath" | "getHost" | "getPort" => return None,
                    "split" if it.args.iter().any(is_empty) => return None,
                    "matches" => pass_through(FROM_GO, it.args.last_mut()?),
                    "find" | "findAll" => pass_through(FROM_GO, it.args.first_mut()?),
                    "string" => pass_through(IF_SPELLED_ALIKE, it.args.first_mut()?),
                    // The server merges what is added to an unordered list.
                    operators::ADD if !is_accumulator(it.args.first()?) => {
                        pass_through(order::IF_ORDERED, it.args.first_mut()?)
                    }
                    operators::OPT_SELECT => it.func_name = operators::OPT_INDEX.into(),
                    operators::EQUALS => it.func_name = order::EQUALS.into(),
                    operators::NOT_EQUALS => {
                        let equals = call(order::EQUALS, None, std::mem::take(&mut it.args));
                        *tree = call(operators::LOGICAL_NOT, None, vec![equals]);
                    }
                    _ => {}
                }
            }
            Expr::Comprehension(it) => {
                let step = &it.loop_step.expr;
                self.loops += 1;
                self.searches |=
                    matches!(step, Expr::Call(it) if it.func_name == operators::LOGICAL_OR);
                self.adapt(&mut it.iter_range, parts)?;
                self.adapt(&mut it.loop_step, parts)?;
            }
            Expr::List(list) => list
                .elements
                .iter_mut()
                .try_for_each(|it| self.adapt(it, parts))?,
            Expr::Map(map) => {
                for entry in &mut map.entries {
                    let EntryExpr::MapEntry(entry) = &mut entry.expr else {
                        return None;
                    };
                    self.adapt(&mut entry.key, parts)?;
                    self.adapt(&mut entry.value, parts)?;
                }
            }
            Expr::Ident(name) => match parts.iter().find(|(hole, _)| hole == name) {
                Some((_, part)) => *tree = part.clone(),
                None => self.names.extend([name.clone()]),
            },
            Expr::Literal(LiteralValue::String(text)) => self.names.extend([text.inner().into()]),
            Expr::Literal(_) => {}
            Expr::Struct(_) | Expr::Unspecified => return None,
        }
        Some(())
    }
}

fn parse(text: &str) -> Option<IdedExpr> {
    let parser = || Parser::new().max_recursion_depth(DEEPEST);
    catch_unwind(|| parser().enable_optional_syntax(true).parse(text).ok()).ok()?
}

fn call(name: &str, target: Option<IdedExpr>, args: Vec<IdedExpr>) -> IdedExpr {
    let (func_name, target) = (name.to_owned(), target.map(Box::new));
    let expr = Expr::Call(CallExpr {
        func_name,
        target,
        args,
    });
    IdedExpr { id: 0, expr }
}

fn pass_through(function: &str, argument: &mut IdedExpr) {
    *argument = call(function, None, vec![std::mem::take(argument)]);
}

/// Whether it is the list in which `map` or `filter` gathers its result.
fn is_accumulator(tree: &IdedExpr) -> bool {
    matches!(&tree.expr, Expr::Ident(name) if name == "@result")
}

/// <https://kubernetes.io/docs/reference/using-api/cel/#escaping>
fn unescape(field: &str) -> String {
    let parts = field.split("__").enumerate();
    String::from_iter(parts.map(|(position, part)| match (position % 2, part) {
        (1, "dash") => "-",
        (1, "dot") => ".",
        (1, "slash") => "/",
        (1, "underscores") => "__",
        _ => part,
    }))
}

/// A value with no schema. What is sealed or unknown becomes null, so the caller must look for it.
pub(super) fn untyped(value: &Value) -> CelValue {
    match value {
        Value::Null | Value::Unknown | Value::Sealed => CelValue::Null,
        Value::Bool(flag) => CelValue::Bool(*flag),
        Value::Int(number) => CelValue::Int(*number),
        Value::Float(number) => CelValue::Float(*number),
        Value::String(text) => text.as_str().into(),
        Value::List(items) => Vec::from_iter(items.iter().map(untyped)).into(),
        Value::Map(fields) => map(fields.iter().map(|(key, it)| (key.as_str(), untyped(it)))),
    }
}

pub(super) fn map<'a>(entries: impl IntoIterator<Item = (&'a str, CelValue)>) -> CelValue {
    let entries = entries
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value));
    entries.collect::<HashMap<_, _>>().into()
}

pub(super) fn optional(value: Option<CelValue>) -> CelValue {
    use cel::objects::OptionalValue;
    CelValue::Opaque(Arc::new(
        value.map_or_else(OptionalValue::none, OptionalValue::of),
    ))
}

/// What a function such as `duration` makes of a text.
pub(super) fn converted(function: &str, text: &str) -> Option<CelValue> {
    let expr = Expr::Literal(LiteralValue::String(text.into()));
    FUNCTIONS
        .resolve(&call(function, None, vec![IdedExpr { id: 0, expr }]))
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    fn ask(text: &str) -> Answer {
        let mut scope = scope();
        let this = yaml("{name: né, a-b: 1, namespace: x, ports: [{port: 80}, {name: http}]}");
        scope.add_variable_from_value("self", untyped(&this));
        Expression::of(text).map_or(Answer::Unanswered, |it| it.ask(&scope))
    }

    #[test]
    fn agrees_with_the_server_where_the_interpreter_alone_does_not() {
        for text in [
            "self.?absent.deeper.orValue(3) == 3",
            "self.a__dash__b == 1.0",
            "self.__namespace__ == self.namespace",
            "size(self.name) == 2 && self.ports.size() == 2",
            "type(self.name) == string && type(1.5) == double && type(dyn(1)) != string",
            "has(self.name) && !has(self.absent)",
            "quantity('1Gi') == quantity('1024Mi')",
        ] {
            assert!(ask(text) == Answer::Yes, "{text}");
        }
    }

    #[test]
    fn loops_over_two_variables() {
        for text in [
            "{'a': 1, 'b': 2}.all(k, v, k == 'a' ? v == 1 : v == 2) && ![1].all(i, v, i == v)",
            "self.ports.exists(i, it, i == 1 && it.name == 'http')",
            "[5, 1].existsOne(i, v, i == v) && ![0, 1].exists_one(i, v, i == v)",
            "[3, 4].transformList(i, v, i + v) == [3, 5]",
            "[3, 4].transformList(i, v, i > 0, v * 2) == [8]",
            "{'a': 1, 'b': 2}.transformMap(k, v, v > 1, v + 1) == {'b': 3}",
            "[[1], [2]].all(i, row, row.all(j, v, v == i + j + 1))",
        ] {
            assert!(ask(text) == Answer::Yes, "{text}");
        }
    }

    #[test]
    fn what_it_cannot_evaluate_is_not_false() {
        for text in [
            "self.ports.exists(it, it.name == 'http')",
            "!self.ports.all(it, it.name == 'https')",
            "url('https://example.com:443').getPort() == '443'",
            "self.name.split('').size() == 2",
            "self.name.length == 2",
            "authorizer.allowed()",
            "Object{a: 1}.a == 1",
            "self.(",
        ] {
            assert!(ask(text) == Answer::Unanswered, "{text}");
        }
        assert!(ask("self.absent == 1") == Answer::MissingKey);
    }
}
