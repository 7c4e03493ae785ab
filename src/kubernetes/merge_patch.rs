//! JSON merge patches: <https://www.rfc-editor.org/rfc/rfc7386>.

use crate::value::Value;

/// The patch that turns one value into the other.
pub(crate) fn between(from: &Value, to: &Value) -> Value {
    let (Value::Map(old), Value::Map(new)) = (from, to) else {
        return to.clone();
    };
    let gone = old
        .iter()
        .filter(|(key, _)| new.get(key).is_none())
        .map(|(key, _)| (key.clone(), Value::Null));
    let changed = new
        .iter()
        .filter(|(key, value)| old.get(key) != Some(value));
    let changed = changed.map(|(key, value)| {
        (
            key.clone(),
            between(old.get(key).unwrap_or(&Value::Null), value),
        )
    });
    Value::Map(gone.chain(changed).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    #[test]
    fn holds_what_differs_and_each_such_list_whole() {
        let from = yaml("{env: [{name: A}, {name: B}], old: 1, same: {a: 1}}");
        let to = yaml("{env: [{name: A}], same: {a: 1}}");
        assert_eq!(between(&from, &to), yaml("{env: [{name: A}], old: null}"));
    }
}
