//! The little that is read from HCL: where each block starts, and a few settings that are literals.

use std::sync::LazyLock;

use regex::Regex;

use crate::input;

/// A block at the top of a file.
#[derive(Debug)]
pub(crate) struct Block {
    /// Its type and its labels, such as `resource`, `helm_release` and `api`.
    pub(super) words: Vec<String>,
    pub(super) line: usize,
    /// Without comments and here-documents.
    code: String,
}

#[expect(clippy::unwrap_used, reason = "the expressions are constants")]
pub(super) fn regex(expression: &str) -> Regex {
    Regex::new(expression).unwrap()
}

impl Block {
    /// The first text that an attribute of this name is set to, at any depth, if it is a literal.
    pub(super) fn text(&self, attribute: &str) -> Option<&str> {
        static SETTING: LazyLock<Regex> = LazyLock::new(|| regex(r#"(\w+)\s*=\s*"([^"\n]*)""#));
        let settings = SETTING.captures_iter(&self.code);
        let mut settings = settings.map(|setting| setting.extract().1);
        let [_, text] = settings.find(|[name, _]| *name == attribute)?;
        Some(text).filter(|text| !text.contains("${"))
    }

    /// The entries of `lifecycle.ignore_changes`, such as `values` or `manifest.spec["replicas"]`.
    pub(super) fn ignored_changes(&self) -> Vec<String> {
        const ENTRY: &str = r#"[\w-]+(?:\.[\w-]+|\[(?:\d+|"[^"]*")\])*"#;
        static LIST: LazyLock<Regex> = LazyLock::new(|| {
            regex(&format!(
                r#"\bignore_changes\s*=\s*(all\b|\[(?:[\s,"]|{ENTRY})*\])"#
            ))
        });
        static ENTRIES: LazyLock<Regex> = LazyLock::new(|| regex(ENTRY));
        let list = LIST.captures(&self.code).map(|list| list.extract().1);
        let [list] = list.unwrap_or([""]);
        let entries = ENTRIES.find_iter(list);
        entries.map(|entry| entry.as_str().to_owned()).collect()
    }
}

pub(crate) fn blocks(text: &str) -> Vec<Block> {
    let (mut blocks, mut skipping_to) = (Vec::<Block>::new(), None::<&str>);
    for (line, code) in input::numbered_lines(text) {
        let mut code = code.trim();
        match skipping_to {
            Some("*/") => {
                let Some((_, after)) = code.split_once("*/") else {
                    continue;
                };
                code = after;
            }
            Some(marker) => {
                skipping_to = skipping_to.filter(|_| code != marker);
                continue;
            }
            None => {}
        }
        let (bare, is_in_comment) = without_comments(code);
        skipping_to = if is_in_comment {
            Some("*/")
        } else {
            here_document_marker(code).filter(|marker| bare.ends_with(marker))
        };
        let (head, _) = bare.split_once('{').unwrap_or_default();
        let words = Vec::from_iter(head.split([' ', '\t', '"']).filter(|word| !word.is_empty()));
        if let ["resource" | "data", _, _]
        | ["module" | "provider" | "variable" | "output", _]
        | ["locals" | "terraform"] = *words
            && !head.contains('=')
        {
            blocks.push(Block {
                words: words.into_iter().map(str::to_owned).collect(),
                line,
                code: String::new(),
            });
        }
        if let Some(block) = blocks.last_mut() {
            block.code.extend([&bare, "\n"]);
        }
    }
    blocks
}

/// A line's code, and whether a comment in it goes on in the next.
fn without_comments(line: &str) -> (String, bool) {
    /// An interpolation may hold texts of its own.
    const TEXT: &str = r#""(?:\$\{(?:"(?:[^"\\]|\\.)*"|[^"}])*\}|[^"\\]|\\.)*""#;
    static PARTS: LazyLock<Regex> =
        LazyLock::new(|| regex(&format!(r"({TEXT})|/\*.*?\*/|(/\*.*)|#.*|//.*")));
    let is_open = PARTS.captures_iter(line).any(|part| part.get(2).is_some());
    (PARTS.replace_all(line, "$1").into_owned(), is_open)
}

fn here_document_marker(code: &str) -> Option<&str> {
    let marker = code.rsplit_once("<<")?.1.trim_start_matches('-');
    let is_name = marker
        .chars()
        .all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    (is_name && !marker.is_empty()).then_some(marker)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_line_end_counts() {
        for end in ["\n", "\r\n", "\r"] {
            let text = ["# One", "", "resource a b {", "}"].join(end);
            assert_eq!(blocks(&text)[0].line, 3);
        }
    }

    #[test]
    fn comments_and_here_documents_hold_no_blocks() {
        let text = "/*\nresource \"a\" \"old\" {\n*/\n# resource \"a\" \"b\" {\n\
                    resource a \"b\" {\n  text = <<-END\n  resource \"a\" \"c\" {\n  END\n\
                    files = fileset(\"${f(\"x/*\")}\", \"crds/*\")\n}\n\
                    module \"m\" { source = \"git::https://example.com//m\" }\n";
        let found = blocks(text);
        let found = found.iter();
        assert_eq!(
            Vec::from_iter(found.map(|it| (it.words.join("."), it.line, it.text("source")))),
            [
                ("resource.a.b".into(), 5, None),
                ("module.m".into(), 11, Some("git::https://example.com//m"))
            ]
        );
    }

    #[test]
    fn reads_what_a_lifecycle_ignores_however_it_is_laid_out() {
        for (lifecycle, expected) in [
            ("ignore_changes = all", vec!["all"]),
            ("ignore_changes = [\"values\"]", vec!["values"]),
            ("# ignore_changes = [values]", vec![]),
            ("ignore_changes = [] }\ndata a b { x = [set]", vec![]),
            (
                "ignore_changes = [\n  set[0], # version,\n  /* chart, */ manifest.a[\"b#]\"],\n]",
                vec!["set[0]", "manifest.a[\"b#]\"]"],
            ),
        ] {
            let text = format!("resource a b {{\n  lifecycle {{\n{lifecycle}\n}}\n}}");
            assert_eq!(blocks(&text)[0].ignored_changes(), expected, "{lifecycle}");
        }
    }
}
