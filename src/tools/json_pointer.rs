//! The paths by which GitOps tools are told to ignore a field.
//!
//! <https://www.rfc-editor.org/rfc/rfc6901>.

use crate::value::Pattern;

/// None for a text that is no pointer. The empty pointer is the whole object.
pub(crate) fn pattern_of(pointer: &str) -> Option<Pattern> {
    if pointer.is_empty() {
        return "**".parse().ok();
    }
    let (mut spelled, mut parent) = (String::new(), "");
    for token in pointer.strip_prefix('/')?.split('/') {
        let is_in_map = matches!(parent, "data" | "labels" | "annotations");
        spelled += &match token.parse::<usize>() {
            Ok(position) if !is_in_map => format!("[{position}]"),
            _ => field(&token.replace("~1", "/").replace("~0", "~")),
        };
        parent = token;
    }
    spelled.parse().ok()
}

/// One step of a pattern, for a field of any name.
pub(super) fn field(name: &str) -> String {
    format!("[{}]", serde_json::Value::from(name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::{FieldPath, Step};

    #[test]
    fn reads_escapes_positions_and_the_whole_object() {
        let covers = |pointer, path: &FieldPath| pattern_of(pointer).unwrap().covers(path);
        let label = FieldPath::of(&["metadata", "labels", "a.io/~b"]);
        assert!(covers("/metadata/labels/a.io~1~0b", &label));
        assert!(covers("/data/0", &FieldPath::of(&["data", "0"])));
        assert!(covers(
            "/rules/1",
            &FieldPath::of(&["rules"]).join(&[Step::index(1)])
        ));
        assert!(covers("", &FieldPath::default()));
        assert!(!covers("/metadata/label", &label));
        assert!(pattern_of("spec.replicas").is_none());
    }
}
