//! The spec that `driftsift adopt` prints for a running release, with a gap for each secret.

use super::Redactor;
use super::yaml::scalar;
use crate::helm::{Record, set};
use crate::value::{Path, Step, Value};

/// Go prints a float from here on as `1e+06`.
const SMALLEST_WITH_EXPONENT: u64 = 1_000_000;

pub(crate) fn render(namespace: &str, name: &str, record: &Record, redactor: &Redactor) -> String {
    let mut writer = Writer {
        release: name,
        record,
        redactor,
        lines: Vec::new(),
        gaps: Vec::new(),
        integers: Vec::new(),
    };
    writer.entries(&record.config, &mut Path::default(), 6);
    let Writer {
        lines,
        gaps,
        integers,
        ..
    } = writer;

    let mut spec = vec![
        format!(
            "# The release {namespace}/{name} at revision {}. Check it with `driftsift check \
             --spec FILE`.",
            record.revision
        ),
        "# Helm does not record where a chart came from, a post-renderer, or which files held the \
         values:"
            .to_owned(),
        "# make `chart` a path (./charts/NAME) or an oci:// reference, or add repositoryOpts."
            .to_owned(),
        "# Read the values before you commit this: a secret with an ordinary name is not recognised."
            .to_owned(),
    ];
    if !record.has_succeeded() {
        spec.push(
            "# No revision of it is deployed, so these values may be the ones that failed."
                .to_owned(),
        );
    }
    if !gaps.is_empty() {
        spec.push(
            "# Secret values are left as gaps. Set these variables, or fill them in another way:"
                .to_owned(),
        );
        spec.extend(gaps.iter().map(|variable| format!("#   {variable}")));
    }
    spec.extend([
        "releases:".to_owned(),
        format!("  - name: {}", scalar(name)),
        format!("    namespace: {}", scalar(namespace)),
        format!("    chart: {}", scalar(record.chart())),
        "    # repositoryOpts: {repo: https://charts.example.com}".to_owned(),
        format!("    version: {}", scalar(record.version())),
    ]);
    if !lines.is_empty() {
        spec.push("    values:".to_owned());
        spec.extend(lines);
    }
    if !integers.is_empty() {
        spec.push(
            "    # Applied over the values. Only `set` makes integers; Helm reads a number in \
             values as a float.\n    set:"
                .to_owned(),
        );
        spec.extend(
            integers
                .iter()
                .map(|assignment| format!("      - {}", scalar(assignment))),
        );
    }
    spec.join("\n") + "\n"
}

struct Writer<'a> {
    release: &'a str,
    record: &'a Record,
    redactor: &'a Redactor,
    lines: Vec<String>,
    gaps: Vec<String>,
    integers: Vec<String>,
}

impl Writer<'_> {
    fn entries(&mut self, value: &Value, path: &mut Path, indent: usize) {
        let fields = value.entries_at(&[]).map(|(key, inner)| {
            (
                Step::Field(key.clone()),
                format!("{}:", scalar(&self.redactor.name(key))),
                inner,
            )
        });
        let items = value
            .items_at(&[])
            .iter()
            .enumerate()
            .map(|(index, item)| (Step::index(index), "-".to_owned(), item));
        for (step, lead, inner) in fields.chain(items).collect::<Vec<_>>() {
            path.push(step);
            if matches!(inner, Value::Map(_) | Value::List(_)) && !inner.is_blank() {
                self.lines.push(format!("{:indent$}{lead}", ""));
                self.entries(inner, path, indent + 2);
            } else {
                let assignments = self.integers.len();
                let text = self.leaf(inner, path);
                // What `set` has stays out of the values, where an edit to it would have no effect.
                let is_set = self.integers.len() > assignments;
                let text = if is_set {
                    "null # see `set`".to_owned()
                } else {
                    text
                };
                self.lines.push(format!("{:indent$}{lead} {text}", ""));
            }
            path.pop();
        }
    }

    fn leaf(&mut self, value: &Value, path: &Path) -> String {
        match (self.redactor.plain(value), value) {
            (None, _) => {
                let gap = format!("${{env:{}}}", self.variable(path));
                // A variable is text, unless `set` reads it.
                if value.as_int().is_some() {
                    self.integers.push(format!("{}={gap}", set::spell(path)));
                }
                format!("{} # secret", scalar(&gap))
            }
            (Some(serde_json::Value::String(text)), _) => {
                scalar(&text.replace("${env:", "$${env:"))
            }
            (Some(shown), &Value::Int(number))
                if number.unsigned_abs() >= SMALLEST_WITH_EXPONENT
                    && !self.is_rendered_as_float(number) =>
            {
                self.integers.push(format!("{}={shown}", set::spell(path)));
                shown.to_string()
            }
            (Some(shown), _) => shown.to_string(),
        }
    }

    fn is_rendered_as_float(&self, number: i64) -> bool {
        let scientific = format!("{:e}", number as f64);
        scientific
            .split_once('e')
            .is_some_and(|(digits, exponent)| {
                self.record
                    .manifest
                    .contains(&format!("{digits}e+{exponent:0>2}"))
            })
    }

    fn variable(&mut self, path: &Path) -> String {
        let words = format!(
            "{} {}",
            self.release,
            path.spell(|key| self.redactor.name(key))
        )
        .to_uppercase();
        let mut name = words
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("_");
        while self.gaps.contains(&name) {
            name.push('_');
        }
        self.gaps.push(name.clone());
        name
    }
}
