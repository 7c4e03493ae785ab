//! A custom resource against its definition: the schema's constraints, and its rules in CEL.
//! <https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definitions/#validation>

use std::collections::{HashMap, HashSet};

use super::cel::{self, Answer, CelValue, Expression};
use super::decode::{field_of, is_embedded, is_heading, key_of, type_mismatch};
use super::{Fault, Validated, Violation, constraints};
use crate::kubernetes::{Schema, body};
use crate::value::{FieldPath, Step, Value};

struct Walk<'a> {
    schema: &'a Schema,
    /// Whether the server lets an invalid value stay as it is.
    ratchets: bool,
    path: FieldPath,
    found: Vec<Violation>,
    has_unanswered: bool,
}

/// The sets and keyed lists in what a rule is given.
struct Unordered {
    /// Whether to put each in one order, whichever it has.
    sorts: bool,
    lists: Vec<CelValue>,
}

pub(super) fn check(
    schema: &Schema,
    new: &Value,
    old: Option<&Value>,
    ratchets: bool,
) -> Validated {
    let mut walk = Walk {
        schema,
        ratchets,
        path: FieldPath::default(),
        found: Vec::new(),
        has_unanswered: false,
    };
    walk.value(schema.root(), new, old, false);
    let kind = new.str_at(&["kind"]).unwrap_or_default();
    let unanswered = format!("rules of {kind} that only the API server can evaluate");
    Validated {
        refusals: walk.found,
        not_asked: Vec::from_iter(walk.has_unanswered.then_some(unanswered)),
        ..Validated::default()
    }
}

impl Walk<'_> {
    /// `old` is the value that the server pairs with this one, if it can pair any.
    fn value(&mut self, node: &Value, value: &Value, old: Option<&Value>, is_excused: bool) {
        let node = self.schema.resolve(node);
        if value.is_opaque() || matches!(value, Value::Null) && node.is_true_at(&["nullable"]) {
            return;
        }
        let is_excused = is_excused || self.ratchets && old == Some(value);
        if let Some(detail) = type_mismatch(node, value) {
            let wrong = Violation::new(&self.path, Fault::WrongType, detail);
            return self.found.extend((!is_excused).then_some(wrong));
        }
        let start = self.found.len();
        if !is_excused {
            constraints::check(node, value, &self.path, &mut self.found);
        }
        match value {
            Value::List(items) => self.items(node, items, old, is_excused),
            _ => self.fields(node, value, old, is_excused),
        }
        // A rule relies on the types and the required fields beneath it.
        if self.found[start..]
            .iter()
            .all(|it| matches!(it.fault, Fault::Rule | Fault::Transition))
        {
            for rule in node.items_at(&["x-kubernetes-validations"]) {
                self.rule(rule, node, value, old, is_excused);
            }
        }
    }

    fn fields(&mut self, node: &Value, map: &Value, old: Option<&Value>, is_excused: bool) {
        for (name, value) in map.entries_at(&[]) {
            // The schema of metadata is for its name alone, and the rest is not the definition's.
            let is_foreign = is_embedded(node) && is_heading(name);
            if let Some(field) = field_of(node, name).filter(|_| !is_foreign) {
                self.path.push(Step::Field(name.clone()));
                self.value(field, value, old.and_then(|old| old.get(name)), is_excused);
                self.path.pop();
            }
        }
    }

    fn items(&mut self, node: &Value, items: &[Value], old: Option<&Value>, is_excused: bool) {
        let Some(item_node) = node.get("items") else {
            return;
        };
        let schema = self.schema;
        let old_items = old.map_or(&[][..], |old| old.items_at(&[]));
        let keyed = old_items
            .iter()
            .filter_map(|it| Some((key_of(schema, node, it)?, it)));
        let by_key: HashMap<_, _> = keyed.collect();
        let had_repeats = !by_key.is_empty() && by_key.len() < old_items.len();
        let is_map = node.str_at(&["x-kubernetes-list-type"]) == Some("map");
        let mut seen = HashSet::new();
        for (position, item) in items.iter().enumerate() {
            self.path.push(Step::index(position));
            let key = key_of(schema, node, item);
            let old = key
                .as_ref()
                .and_then(|key| by_key.get(key))
                .filter(|_| is_map);
            self.value(item_node, item, old.copied(), is_excused);
            if key.is_some_and(|key| !seen.insert(key)) && !had_repeats {
                let detail = "an earlier item has the same key";
                self.found
                    .push(Violation::new(&self.path, Fault::Duplicate, detail));
            }
            self.path.pop();
        }
    }

    fn rule(
        &mut self,
        rule: &Value,
        node: &Value,
        value: &Value,
        old: Option<&Value>,
        is_excused: bool,
    ) {
        let text = rule.str_at(&["rule"]).unwrap_or_default();
        let old = old.filter(|old| !matches!(old, Value::Null));
        let is_old_optional = rule.is_true_at(&["optionalOldSelf"]);
        let is_transition = text.contains("oldSelf");
        if is_transition && old.is_none() && !is_old_optional || is_excused && !is_transition {
            return;
        }
        // A body has no status.
        let lacks_status = |it: &Expression| self.path.is_empty() && it.mentions("status");
        let is_hidden = value.is_partly_opaque() || old.is_some_and(Value::is_partly_opaque);
        let expression = Expression::of(text).filter(|it| !is_hidden && !lacks_status(it));
        let ask = |expression: &Expression, sorts: bool| {
            let (mut scope, lists) = (cel::scope(), Vec::new());
            let mut unordered = Unordered { sorts, lists };
            let mut typed = |value| self.typed(node, value, &mut unordered);
            scope.add_variable_from_value("self", typed(value));
            match old.filter(|_| is_transition).map(typed) {
                old if is_old_optional => {
                    scope.add_variable_from_value("oldSelf", cel::optional(old))
                }
                Some(old) => scope.add_variable_from_value("oldSelf", old),
                None => {}
            }
            cel::name_unordered(&mut scope, unordered.lists);
            expression.ask(&scope)
        };
        let answer = expression.map_or(Answer::Unanswered, |it| match ask(&it, false) {
            // A search such as `old in self` may miss an item only for the order of a set inside it.
            Answer::No if is_transition && ask(&it, true) == Answer::Yes => Answer::Unanswered,
            answer => answer,
        });
        let detail = match answer {
            Answer::Yes => return,
            Answer::Unanswered => return self.has_unanswered = true,
            Answer::MissingKey => "a rule of the definition reads a field that is not set",
            Answer::No if is_transition => "the definition's own rule forbids this change",
            Answer::No => "a rule of the definition does not hold",
        };
        let fault = if is_transition {
            Fault::Transition
        } else {
            Fault::Rule
        };
        let inner = rule.str_at(&["fieldPath"]).filter(|it| !it.contains('['));
        let inner = Vec::from_iter(inner.unwrap_or_default().split('.').skip(1));
        let message = rule.str_at(&["message"]).map(str::to_owned);
        self.found.push(Violation {
            quote: message.or_else(|| Some(format!("failed rule: {text}"))),
            ..Violation::new(
                &self.path.join(FieldPath::of(&inner).steps()),
                fault,
                detail,
            )
        });
    }

    /// The value as a rule sees it.
    fn typed(&self, node: &Value, value: &Value, unordered: &mut Unordered) -> CelValue {
        let node = self.schema.resolve(node);
        let converted = match (value, node.str_at(&["format"])) {
            (Value::Map(map), _) => Some(cel::map(map.iter().filter_map(|(name, it)| {
                // To a rule, a field that is null is not set.
                let is_unset = *it == Value::Null && node.at(&["properties", name]).is_some();
                let field = field_of(node, name).unwrap_or(&Value::Null);
                (!is_unset).then(|| (name.as_str(), self.typed(field, it, unordered)))
            }))),
            (Value::List(items), _) => {
                let mut items = Vec::from_iter(items);
                if unordered.sorts {
                    items.sort_by_cached_key(|item| key_of(self.schema, node, item));
                }
                let item_node = node.get("items").unwrap_or(&Value::Null);
                let items = items
                    .into_iter()
                    .map(|it| self.typed(item_node, it, unordered));
                let list = CelValue::from(Vec::from_iter(items));
                if let Some("set" | "map") = node.str_at(&["x-kubernetes-list-type"]) {
                    unordered.lists.push(list.clone());
                }
                Some(list)
            }
            (Value::Int(number), _) if node.str_at(&["type"]) == Some("number") => {
                Some(CelValue::Float(*number as f64))
            }
            (Value::String(text), Some("byte")) => body::decode_base64(text).map(CelValue::from),
            (Value::String(text), Some("duration")) => cel::converted("duration", text),
            (Value::String(text), Some("date-time")) => cel::converted("timestamp", text),
            (Value::String(text), Some("date")) => {
                cel::converted("timestamp", &format!("{text}T00:00:00Z"))
            }
            _ => None,
        };
        converted.unwrap_or_else(|| cel::untyped(value))
    }
}
