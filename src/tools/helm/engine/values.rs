//! Helm values: how they merge, and what an upgrade keeps.

use crate::input::yaml;
use crate::secrets::Label;
use crate::value::{FieldPath, Pattern, Side, Step, Value};

/// Values that are being merged, as each major version of Helm has them.
pub(crate) struct ByHelm {
    helm_4: Value,
    /// None for as long as they are the same.
    helm_3: Option<Value>,
}

impl ByHelm {
    pub(crate) fn new() -> Self {
        Self {
            helm_4: Value::empty_map(),
            helm_3: None,
        }
    }

    /// Helm 3 reads only a file's first document, and adds no newline to a block of text at its end.
    pub(crate) fn merge_file(&mut self, text: &str, documents: Vec<Value>) {
        let documents = Vec::from_iter(documents.into_iter().map(as_helm_holds));
        let mut first = documents.first().cloned();
        if !text.ends_with('\n') && text.contains(['|', '>']) {
            let as_written = yaml::documents_ending_as_written(text)
                .into_iter()
                .flatten();
            first = as_written
                .map(|it| as_helm_holds(it.value))
                .next()
                .or(first);
        }
        if documents != first.as_slice() {
            self.helm_3.get_or_insert_with(|| self.helm_4.clone());
        }
        if let (Some(merged), Some(first)) = (&mut self.helm_3, &first) {
            merge(merged, first);
        }
        documents.iter().for_each(|it| merge(&mut self.helm_4, it));
    }

    /// Makes an edit that means the same to both, and returns its result for Helm 4.
    pub(crate) fn edit<T>(&mut self, edit: impl Fn(&mut Value) -> T) -> T {
        self.helm_3.as_mut().map(&edit);
        edit(&mut self.helm_4)
    }

    /// Helm 4's, and Helm 3's if they differ.
    pub(crate) fn into_values(self) -> (Value, Option<Value>) {
        (self.helm_4, self.helm_3)
    }
}

/// Maps merge by key; lists, scalars and nulls replace.
pub(crate) fn merge(base: &mut Value, over: &Value) {
    match (base, over) {
        (Value::Map(base), Value::Map(over)) => over
            .iter()
            .for_each(|(key, value)| merge(base.entry(key), value)),
        (base, over) => *base = over.clone(),
    }
}

/// Helm 4 does this to a chart's defaults, and not to the user's values.
pub(super) fn drop_nulls(values: &mut Value) {
    if let Value::Map(fields) = values {
        let kept = std::mem::take(fields).into_iter();
        *fields = kept.filter(|(_, value)| *value != Value::Null).collect();
        fields.iter_mut().for_each(|(_, inner)| drop_nulls(inner));
    }
}

/// When Helm 3 reuses values, a null that is stated again takes the deployed one away with it.
pub(super) fn drop_restated_nulls(values: &mut Value, stated: &Value, deployed: &Value) {
    let Value::Map(fields) = values else { return };
    for (key, again) in stated.entries_at(&[]) {
        match (again, deployed.get(key), fields.get_mut(key)) {
            (Value::Null, Some(Value::Null), _) => drop(fields.remove(key)),
            (_, Some(deployed), Some(inner)) => drop_restated_nulls(inner, again, deployed),
            _ => {}
        }
    }
}

/// Helm copies the top `global` over each subchart's own, so what it covers there has no effect.
pub(super) fn drop_overridden_globals(values: &mut Value) {
    fn subtract(own: &mut Value, top: &Value) {
        if let Some(fields) = own.as_map_mut() {
            fields
                .iter_mut()
                .for_each(|(key, inner)| subtract(inner, top.get(key).unwrap_or(&Value::Null)));
            fields.retain(|key| top.get(key).is_none_or(|over| over.as_map().is_some()));
        }
    }
    let (Some(top), Some(charts)) = (values.get("global").cloned(), values.as_map_mut()) else {
        return;
    };
    for own in charts
        .iter_mut()
        .filter_map(|(_, chart)| chart.at_mut(&["global"]))
    {
        subtract(own, &top);
    }
}

/// Always a map, with its numbers rounded to 64-bit floats.
pub(crate) fn as_helm_holds(mut values: Value) -> Value {
    values.for_each_scalar_mut(&mut |scalar| {
        if let Value::Int(number) = *scalar {
            *scalar = Value::number(number as f64);
        }
    });
    if matches!(values, Value::Null) {
        Value::empty_map()
    } else {
        values
    }
}

/// Gives every place that passes the test the value that it has in `deployed`, or none.
fn restore(
    value: &mut Value,
    deployed: Option<&Value>,
    path: &mut FieldPath,
    test: &impl Fn(&FieldPath, Option<&Value>) -> bool,
) {
    let mut visit = |step: Step, inner: Option<&mut Value>| -> Option<Option<Value>> {
        let old = deployed.and_then(|deployed| step.follow(deployed, Side::Before));
        path.push(step);
        let restored = test(path, inner.as_deref()).then(|| old.cloned());
        match (inner, &restored, old) {
            (Some(inner), None, _) => restore(inner, old, path, test),
            // The place to restore may lie inside a map that is gone.
            (None, None, Some(Value::Map(_))) => {
                let mut kept = Value::empty_map();
                restore(&mut kept, old, path, test);
                path.pop();
                return (!kept.is_blank()).then_some(Some(kept));
            }
            _ => {}
        }
        path.pop();
        restored
    };
    match value {
        Value::Map(map) => {
            let old_keys = deployed
                .into_iter()
                .flat_map(|deployed| deployed.entries_at(&[]));
            let keys: std::collections::BTreeSet<_> = map
                .iter()
                .chain(old_keys)
                .map(|(key, _)| key.clone())
                .collect();
            for key in keys {
                match visit(Step::Field(key.clone()), map.get_mut(&key)) {
                    Some(Some(old)) => map.insert(&key, old),
                    Some(None) => drop(map.remove(&key)),
                    None => {}
                }
            }
        }
        Value::List(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                if let Some(old) = visit(Step::index(index), Some(item)) {
                    *item = old.unwrap_or_default();
                }
            }
        }
        _ => {}
    }
}

/// The inputs with each ignored, unknown or sealed part as it is deployed.
pub(crate) fn with_deployed_fallbacks(
    inputs: &Value,
    deployed: Option<&Value>,
    ignored: &[Pattern],
) -> Value {
    let is_open = |path: &FieldPath, value: Option<&Value>| {
        matches!(value, Some(Value::Unknown | Value::Sealed))
            || deployed.is_some() && ignored.iter().any(|pattern| pattern.covers(path))
    };
    let mut inputs = inputs.clone();
    restore(&mut inputs, deployed, &mut FieldPath::default(), &is_open);
    inputs
}

/// The places of the scalars whose text passes the test.
pub(crate) fn places_of_texts(values: &Value, test: impl Fn(&str) -> bool) -> Vec<FieldPath> {
    let mut places = Vec::new();
    Label::default().walk(values, &mut FieldPath::default(), &mut |path, _, scalar| {
        let is_wanted = scalar.scalar_text().is_some_and(|text| test(&text));
        places.extend(is_wanted.then(|| path.clone()));
    });
    places
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    #[test]
    fn ignored_and_unknown_values_stay_as_deployed() {
        let mut inputs = yaml("values: {replicas: 3, extra: 1, host: x}");
        *inputs.at_mut(&["values", "host"]).unwrap() = Value::Unknown;
        let deployed = yaml("values: {replicas: 2, host: db, image: {tag: v2, name: web}}");
        let ignored = [
            "values.image.tag".parse().unwrap(),
            "values.extra".parse().unwrap(),
        ];
        assert_eq!(
            with_deployed_fallbacks(&inputs, Some(&deployed), &ignored),
            yaml("values: {replicas: 3, host: db, image: {tag: v2}}")
        );
    }
}
