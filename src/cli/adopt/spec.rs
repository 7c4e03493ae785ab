//! Prints the spec of running releases, with a placeholder for each secret.

use crate::report::Redactor;
use crate::report::yaml::scalar;
use crate::tools::helm::engine::{Record, set};
use crate::tools::helm::source::adopt::Adopted;
use crate::value::{FieldPath, Step, Value};

pub(super) fn render(releases: &[Adopted], redactor: &Redactor) -> String {
    let subject = match releases {
        [only] => format!(
            "The release {}/{} at revision {}",
            only.namespace, only.name, only.record.revision
        ),
        _ => format!("A spec of {} releases", releases.len()),
    };
    let mut spec = vec![
        format!("# {subject}. Check it with `driftsift check --spec FILE`."),
        "# Helm does not record where a chart came from, a post-renderer, or which files held the \
         values:"
            .to_owned(),
        "# make `chart` a path (./charts/NAME) or an oci:// reference, or add repositoryOpts."
            .to_owned(),
        "# Read the values before you commit this: a secret with an ordinary name is not \
         recognised."
            .to_owned(),
    ];
    let (mut entries, mut placeholders) = (Vec::new(), Vec::new());
    for release in releases {
        // Releases of one name in several namespaces must not share their variables.
        let label = match releases {
            [_] => release.name.clone(),
            _ => format!("{} {}", release.namespace, release.name),
        };
        entries.extend(entry(release, &label, redactor, &mut placeholders));
    }
    if !placeholders.is_empty() {
        spec.push(
            "# Secret values are left as gaps. Set these variables, or fill them in another way:"
                .to_owned(),
        );
        spec.extend(
            placeholders
                .iter()
                .map(|variable| format!("#   {variable}")),
        );
    }
    spec.push("releases:".to_owned());
    spec.extend(entries);
    spec.join("\n") + "\n"
}

/// The lines of one release. `label` starts the names of its variables, which join `placeholders`.
fn entry(
    release: &Adopted,
    label: &str,
    redactor: &Redactor,
    placeholders: &mut Vec<String>,
) -> Vec<String> {
    let Adopted {
        namespace,
        name,
        record,
    } = release;
    let mut writer = Writer {
        release: label,
        record,
        redactor,
        lines: Vec::new(),
        placeholders,
        integers: Vec::new(),
    };
    writer.entries(&record.config, &mut FieldPath::default(), 6);
    let Writer {
        lines, integers, ..
    } = writer;

    let mut spec = Vec::new();
    if !record.has_succeeded() {
        spec.push(
            "  # No revision of this one is deployed, so these values may be the ones that failed."
                .to_owned(),
        );
    }
    spec.extend([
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
    spec
}

struct Writer<'a> {
    release: &'a str,
    record: &'a Record,
    redactor: &'a Redactor,
    lines: Vec<String>,
    placeholders: &'a mut Vec<String>,
    integers: Vec<String>,
}

impl Writer<'_> {
    fn entries(&mut self, value: &Value, path: &mut FieldPath, indent: usize) {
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

    fn leaf(&mut self, value: &Value, path: &FieldPath) -> String {
        match (self.redactor.plain(&self.record.config, path), value) {
            (None, _) => {
                let placeholder = format!("${{env:{}}}", self.variable(path));
                // A variable is text, unless `set` reads it.
                if value.as_int().is_some() {
                    self.integers
                        .push(format!("{}={placeholder}", set::spell(path)));
                }
                format!("{} # secret", scalar(&placeholder))
            }
            (Some(serde_json::Value::String(text)), _) => {
                scalar(&text.replace("${env:", "$${env:"))
            }
            (Some(shown), &Value::Int(number)) if self.record.needs_integer(number) => {
                self.integers.push(format!("{}={shown}", set::spell(path)));
                shown.to_string()
            }
            (Some(shown), _) => shown.to_string(),
        }
    }

    fn variable(&mut self, path: &FieldPath) -> String {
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
        while self.placeholders.contains(&name) {
            name.push('_');
        }
        self.placeholders.push(name.clone());
        name
    }
}
