//! Which of a release's objects may hold what its chart read from a Secret with `lookup`.
//!
//! Helm does not say what a lookup returned, and the Secret may have changed since the deploy. So
//! this goes by the templates: those that look up a Secret, and those that include them.

use std::collections::HashSet;
use std::path::Path;

use crate::tools::helm::render::Chart;
use crate::tools::helm::render::perturb::looks_up_a_secret;
use crate::tools::helm::{ChartObject, Record};
use crate::value::{Doubt, Secrets, Value, Vocabulary};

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
    let has_one = |value: &Value| value.any(&mut |it| it.as_str().is_some_and(looks_up_a_secret));
    let readers = readers(&files, values.into_iter().flatten().any(has_one));
    // A post-renderer may drop the comment that names an object's template.
    let may_hold_one = |object: &&ChartObject| {
        let template = below_templates(&object.template);
        template.is_none_or(|it| readers.contains(it)) && !object.id.kind.is("Secret")
    };
    let mut objects = objects.into_iter().filter(may_hold_one).peekable();
    if readers.is_empty() || objects.peek().is_none() {
        return;
    }
    let mut written = Vocabulary::default();
    written.add(release);
    files.iter().for_each(|(_, text)| written.add(text));
    (values.into_iter().flatten()).for_each(|values| written.add_value(values));
    let reason = "the chart may have read it from a Secret";
    let doubt = Doubt { reason, written };
    objects.for_each(|object| doubt.note_object(&object.body, secrets));
}

fn as_text<'a>((path, bytes): (&'a Path, &'a [u8])) -> Option<File<'a>> {
    Some((path.to_str()?, str::from_utf8(bytes).ok()?))
}

/// A subchart's objects go by its alias and its files by its name, so only this part compares.
fn below_templates(path: &str) -> Option<&str> {
    Some(path.rsplit_once("templates/")?.1)
}

/// The templates that may print a Secret's data. `in_values` says whether a value has such a
/// lookup, which `tpl` would then run.
fn readers<'a>(files: &[File<'a>], in_values: bool) -> HashSet<&'a str> {
    let (templates, others): (Vec<File<'a>>, Vec<File<'a>>) =
        (files.iter()).partition(|(path, _)| below_templates(path).is_some());
    let through_tpl = in_values
        || (others.iter()).any(|(path, text)| !path.ends_with(".md") && looks_up_a_secret(text));
    let reads = |text: &str, helpers: &HashSet<&str>| {
        looks_up_a_secret(text)
            || through_tpl && text.contains("tpl ")
            || !helpers.is_empty() && text.split('"').any(|quoted| helpers.contains(quoted))
    };
    let definitions = (templates.iter())
        .flat_map(|(_, text)| text.split("define \"").skip(1))
        .filter_map(|definition| definition.split_once('"'));
    let mut helpers = HashSet::new();
    while let found = (definitions.clone())
        .filter(|(name, body)| !helpers.contains(name) && reads(body, &helpers))
        .map(|(name, _)| name)
        .collect::<Vec<_>>()
        && !found.is_empty()
    {
        helpers.extend(found);
    }
    // What one template stores among the values, any other can print.
    let stores = |text: &str| text.contains("set .Values") || text.contains("set $.Values");
    let is_stored = (templates.iter()).any(|(_, text)| stores(text) && reads(text, &helpers));
    (templates.iter())
        .filter(|(_, text)| is_stored || reads(text, &helpers))
        .filter_map(|(path, _)| below_templates(path))
        .collect()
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
        assert_eq!(readers(&files, false), expected.into());
        assert!(readers(&files, true).contains("extra.yaml"));
    }
}
