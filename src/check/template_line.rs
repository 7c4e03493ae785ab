//! The line of a template that most likely gives a field. A template is no YAML until it is
//! rendered, so this goes by the text: each key of the path is sought below the one before.

use std::collections::HashMap;

use crate::value::{FieldPath, Step};

/// The lines, from 0 and in order, that have each `key:` and each `key: word`. A definition's
/// template has tens of thousands of lines, and a bump may change thousands of its fields.
pub(super) struct TemplateLines(HashMap<String, Vec<usize>>);

impl TemplateLines {
    pub(super) fn of(template: &str) -> Self {
        let is_in_key = |c: char| c.is_alphanumeric() || "-_./".contains(c);
        let mut lines: HashMap<String, Vec<usize>> = HashMap::new();
        for (number, text) in template.lines().enumerate() {
            let text = text.replace(['"', '\''], "");
            for (before, after) in text.split(':').zip(text.split(':').skip(1)) {
                let key = &before[before.trim_end_matches(is_in_key).len()..];
                let word = after.trim_start().split([' ', ',', '}']).next();
                let with_word = format!("{key}: {}", word.unwrap_or_default());
                for entry in [format!("{key}:"), with_word] {
                    lines.entry(entry).or_default().push(number);
                }
            }
        }
        Self(lines)
    }

    /// A line, and whether the field's own key is on it.
    pub(super) fn find(&self, path: &FieldPath) -> (usize, bool) {
        let (mut line, mut is_exact) = (0, false);
        for step in path.steps() {
            let wanted = match step {
                Step::Field(key) => format!("{key}:"),
                Step::Item(item) => match item.key.first() {
                    Some(part) => format!("{}: {}", part.name, part.text),
                    None => continue,
                },
            };
            // A key that a helper or a value brings is not in the text, and the next one may be.
            let lines = self.0.get(&wanted).map_or(&[][..], Vec::as_slice);
            let found = lines.get(lines.partition_point(|earlier| *earlier < line));
            (line, is_exact) = (found.copied().unwrap_or(line), found.is_some());
        }
        (line + 1, is_exact)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_key_under_its_parent_or_else_the_parent() {
        let template = "metadata:\n  name: web\nspec:\n  {{- if .Values.on }}\n  \
                        serviceName: a\n  name: {{ .Values.name }}\n  {{- end }}\n";
        assert_eq!(
            TemplateLines::of(template).find(&FieldPath::of(&["spec", "name"])),
            (6, true)
        );
        assert_eq!(
            TemplateLines::of(template).find(&FieldPath::of(&["spec", "other"])),
            (3, false)
        );
    }
}
