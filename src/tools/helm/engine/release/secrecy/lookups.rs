//! Which of a release's objects may hold what its chart read from a Secret with `lookup`.
//!
//! Helm does not say what a lookup returned, and the Secret may have changed since the deploy. So
//! this goes by the templates: those that look up a Secret, and those that include them.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use crate::secrets::{Doubt, Secrets};
use crate::tools::helm::engine::render::Chart;
use crate::tools::helm::engine::render::perturb::{looks_up_a_secret, words};
use crate::tools::helm::engine::{ChartObject, Record};
use crate::value::{Text, Value};

/// A file's path in its chart, and its text.
type File<'a> = (&'a str, &'a str);

/// Remembers what these objects may have from a Secret. `desired` is the chart and the values of
/// the next deploy. A record has no subcharts, so only that chart can show their lookups.
pub(crate) fn note_looked_up<'a>(
    release: &str,
    record: Option<&Record>,
    desired: Option<(&Chart, &Value)>,
    objects: impl IntoIterator<Item = &'a ChartObject>,
    secrets: &Secrets,
) {
    let (chart, values) = desired.unzip();
    let deployed = record.map(Record::rendered_files).unwrap_or_default();
    let deployed = deployed.iter().map(|(path, bytes)| (&**path, &**bytes));
    let files = deployed.chain(chart.into_iter().flat_map(Chart::files));
    let files = Vec::from_iter(files.filter_map(as_text));
    let defaults = record.map(Record::chart_defaults);
    let values = [record.map(|it| &it.config), defaults.as_ref(), values];
    let mut in_values = Vec::<Text>::new();
    for values in values.into_iter().flatten() {
        values.for_each_scalar("", &mut |_, scalar| {
            let template = scalar.as_str().filter(|text| text.contains("{{"));
            in_values.extend(template.map(Text::from));
        });
    }
    let readers = readers(&files, &Vec::from_iter(in_values.iter().map(Text::as_str)));
    // A post-renderer may drop the comment that names an object's template.
    let may_hold_one = |object: &&ChartObject| {
        let template = below_templates(&object.template);
        template.is_none_or(|it| readers.contains(it)) && !object.id.kind.is("Secret")
    };
    let mut objects = objects.into_iter().filter(may_hold_one).peekable();
    if readers.is_empty() || objects.peek().is_none() {
        return;
    }
    let mut doubt = Doubt::total("the chart may have read it from a Secret");
    let written = &mut doubt.written;
    written.add(release);
    files.iter().for_each(|(_, text)| written.add(text));
    (values.into_iter().flatten()).for_each(|values| written.add_value(values));
    objects.for_each(|object| doubt.note_object(&object.body, secrets));
}

fn as_text<'a>((path, bytes): (&'a Path, &'a [u8])) -> Option<File<'a>> {
    Some((path.to_str()?, str::from_utf8(bytes).ok()?))
}

/// A subchart's objects go by its alias and its files by its name, so only this part compares.
fn below_templates(path: &str) -> Option<&str> {
    Some(path.rsplit_once("templates/")?.1)
}

/// What a template can run, and so print the output of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Callee<'a> {
    Defined(&'a str),
    /// By its path below `templates/`.
    File(&'a str),
    /// Any value or other file, through `tpl`.
    Text,
    /// Any template, since its name is worked out in the render.
    Unknown,
}

/// The templates that may print a Secret's data. `in_values` are the values that `tpl` could run.
fn readers<'a>(files: &[File<'a>], in_values: &[&'a str]) -> HashSet<&'a str> {
    let mut bodies = Vec::from_iter(in_values.iter().map(|text| (Callee::Text, *text)));
    for &(path, text) in files.iter().filter(|(path, _)| !path.ends_with(".md")) {
        bodies.push((
            below_templates(path).map_or(Callee::Text, Callee::File),
            text,
        ));
    }
    if !bodies.iter().any(|(_, text)| looks_up_a_secret(text)) {
        return HashSet::new();
    }
    let defined = Vec::from_iter(bodies.iter().flat_map(|(_, text)| definitions(text)));
    bodies.extend(defined);

    let known: HashSet<Callee<'a>> = bodies.iter().map(|(name, _)| *name).collect();
    let calls = Vec::from_iter(bodies.iter().map(|(_, text)| callees(text, &known)));
    let direct = bodies.iter().filter(|(_, text)| looks_up_a_secret(text));
    let mut reading: HashSet<_> = direct.map(|(name, _)| *name).collect();
    reading.insert(Callee::Unknown);
    while let found = (bodies.iter().zip(&calls))
        .filter(|((name, _), calls)| !reading.contains(name) && !calls.is_disjoint(&reading))
        .map(|((name, _), _)| *name)
        .collect::<Vec<_>>()
        && !found.is_empty()
    {
        reading.extend(found);
    }
    // What one template stores among the values, any other can print.
    let stores = |text: &str| text.contains("set .Values") || text.contains("set $.Values");
    let is_stored = (bodies.iter()).any(|(name, text)| stores(text) && reading.contains(name));
    let printing = (known.into_iter()).filter(|name| is_stored || reading.contains(name));
    printing
        .filter_map(|name| match name {
            Callee::File(path) => Some(path),
            _ => None,
        })
        .collect()
}

/// The string that a text starts with, and what follows it.
fn literal(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let quote = text.chars().next().filter(|it| "\"`".contains(*it))?;
    text[1..].split_once(quote)
}

/// Each named template in a text. Its body is taken to last until the next `define`.
fn definitions(text: &str) -> Vec<(Callee<'_>, &str)> {
    let (mut found, mut end) = (Vec::new(), text.len());
    for word in words(text).into_iter().rev() {
        let keyword = &text[word.clone()];
        if matches!(keyword, "define" | "block")
            && let Some((name, body)) = literal(&text[word.end..end])
        {
            found.push((Callee::Defined(name), body));
            if keyword == "define" {
                end = word.start;
            }
        }
    }
    found
}

fn callees<'a>(text: &'a str, known: &HashSet<Callee<'a>>) -> HashSet<Callee<'a>> {
    let callee = |word: Range<usize>| {
        let arguments = &text[word.end..];
        match &text[word] {
            "tpl" => Some(Callee::Text),
            "include" | "template" | "block" if !is_only_hashed(arguments) => {
                Some(included(arguments, known).unwrap_or(Callee::Unknown))
            }
            _ => None,
        }
    };
    words(text).into_iter().filter_map(callee).collect()
}

/// What the first argument names: a string, or `(print $.Template.BasePath "/file")`.
fn included<'a>(arguments: &'a str, known: &HashSet<Callee<'a>>) -> Option<Callee<'a>> {
    let file = |path| Some(Callee::File(path)).filter(|file| known.contains(file));
    if let Some((name, _)) = literal(arguments) {
        return (below_templates(name).and_then(file)).or(Some(Callee::Defined(name)));
    }
    let (_, rest) = arguments.split_once("Template.BasePath")?;
    let start = &arguments[..arguments.len() - rest.len()];
    let (path, rest) = literal(rest)?;
    let is_whole = start.split_whitespace().count() == 2 && rest.trim_start().starts_with(')');
    file(path.strip_prefix('/')?).filter(|_| is_whole)
}

/// Workloads have the checksum of a Secret's template, and nothing else of it.
fn is_only_hashed(arguments: &str) -> bool {
    let action = arguments.split("}}").next().unwrap_or_default();
    action.split_once('|').is_some_and(|(call, next)| {
        let depth = call.chars().try_fold(0_usize, |depth, it| match it {
            '(' => Some(depth + 1),
            ')' => depth.checked_sub(1),
            _ => Some(depth),
        });
        depth == Some(0) && next.trim_start().starts_with("sha256sum")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_reads_a_secret_itself_or_through_helpers() {
        let files = [
            (
                "charts/common/templates/_all.tpl",
                r#"{{ define "inner" }}{{ lookup "v1" "Secret" "a" "b" }}{{ end }}
                   {{ define "outer" }}{{ include "inner" . }}{{ end }}
                   {{ define "labels" }}app: web{{ end }}"#,
            ),
            ("templates/far.yaml", r#"{{ include "outer" . }}"#),
            ("templates/any.yaml", r#"{{ lookup "v1" $kind "a" "b" }}"#),
            ("templates/labels.yaml", r#"{{ include "labels" . }}"#),
            (
                "templates/map.yaml",
                r#"{{ lookup "v1" "ConfigMap" "" "" }}"#,
            ),
            ("templates/extra.yaml", "{{ tpl .Values.extra . }}"),
        ];
        let expected = ["_all.tpl", "far.yaml", "any.yaml"];
        assert_eq!(readers(&files, &[]), expected.into());
        for value in [
            r#"{{ lookup "v1" "Secret" "a" "b" }}"#,
            r#"{{ include "inner" . }}"#,
        ] {
            assert!(readers(&files, &[value]).contains("extra.yaml"));
        }
    }

    #[test]
    fn an_include_reads_unless_it_is_known_not_to() {
        let lookup = r#"{{ lookup "v1" "Secret" "a" "b" }}"#;
        let helpers = format!("{{{{define  \"two\"}}}}{lookup}{{{{ define\n`raw` }}}}{lookup}");
        for (action, reads) in [
            (r#"include "two" ."#, true),
            ("template `raw` .", true),
            (r#"include "shop/templates/_b.tpl" ."#, true),
            (r#"include (print $.Template.BasePath "/_b.tpl") ."#, true),
            (r#"include (printf "%s.login" .Chart.Name) ."#, true),
            ("include $name .", true),
            (r#"list (include "two" .) (.a | sha256sum)"#, true),
            (r#"include (print $.Template.BasePath "/_c.tpl") ."#, false),
            (
                r#"include (print $.Template.BasePath "/_b.tpl") . | sha256sum"#,
                false,
            ),
            (r#"/* include "two" . */"#, false),
        ] {
            let text = format!("{{{{ {action} }}}}");
            let files = [
                ("templates/_a.tpl", &*helpers),
                ("templates/_b.tpl", lookup),
                ("templates/_c.tpl", "plain"),
                ("templates/it.yaml", &text),
            ];
            assert_eq!(readers(&files, &[]).contains("it.yaml"), reads, "{action}");
        }
        assert!(readers(&[("templates/it.yaml", "{{ include $name . }}")], &[]).is_empty());
    }
}
