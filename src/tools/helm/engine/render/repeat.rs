//! Tells when a render would only repeat what Helm has recorded: it has the same chart and values,
//! and depends on nothing else.
//!
//! A record leaves some things out: subcharts, the post-renderer, Helm's exact version, and whether
//! a number was an integer. A chart with subcharts is therefore always rendered, and so is a
//! release whose numbers it computes with. For the rest, one release of each chart is rendered as a
//! witness. The others are spared only if that gives its record, and theirs show no other hand.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::habits::{Chance, Habits};
use super::{Chart, Renderer, Request};
use crate::input;
use crate::model::Problem;
use crate::tools::helm::engine::record::SMALLEST_WITH_EXPONENT;
use crate::tools::helm::engine::values::ByHelm;
use crate::tools::helm::engine::{ChartObject, Record};
use crate::value::{Text, Value};

/// A release that rendered as it is recorded.
pub(super) struct Witness {
    /// Every word in the chart's files.
    vocabulary: HashSet<Text>,
    /// The first word of each line in which the chart makes up a word, such as a checksum.
    inventive_lines: HashSet<Text>,
}

impl Renderer {
    /// The objects of a deploy that repeats this record, whose objects are `recorded`. None if that
    /// is not sure. `is_recorded` says whether a render has just those objects.
    pub(crate) fn repeat(
        &self,
        request: Request<'_>,
        (record, recorded): (&Record, &[ChartObject]),
        is_recorded: impl Fn(&[ChartObject]) -> bool,
    ) -> Option<Result<Vec<ChartObject>, Problem>> {
        let chart = request.chart;
        let is_repeat = request.post_renderer.is_none()
            && !request.replaces_defaults
            && *request.values == record.config
            && depends_on_nothing_else(request)
            && is_exactly_in(chart, record)
            && is_as_helm_wrote_it(chart, record)
            && !self.has_another_helm(request);
        if !is_repeat {
            return None;
        }
        // A chart may refuse a version of Kubernetes.
        let cluster = request.target.and_then(|it| it.api.version.clone());
        let key = (record.helm_major(), cluster);
        let mut rendered = None;
        let witness = chart.witnesses.get(key, || {
            let objects = rendered.insert(self.render(request)).as_ref().ok()?;
            is_recorded(objects).then(|| Arc::new(Witness::of(request, record)))
        });
        rendered.or_else(|| {
            let witness = witness?;
            let inventive = inventive_lines(&witness.vocabulary, request, record);
            let wanted = (recorded.iter()).filter(|it| request.with_crds || !it.is_from_crds());
            (inventive.is_subset(&witness.inventive_lines)).then(|| Ok(wanted.cloned().collect()))
        })
    }
}

impl Witness {
    fn of(request: Request<'_>, record: &Record) -> Self {
        let texts = (request.chart.files()).filter_map(|(_, it)| str::from_utf8(it).ok());
        let vocabulary = texts.flat_map(words).map(Text::from).collect();
        Self {
            inventive_lines: inventive_lines(&vocabulary, request, record),
            vocabulary,
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    (text.split(|it: char| !it.is_alphanumeric())).filter(|word| !word.is_empty())
}

/// The first word of each recorded line that has a word from neither the chart nor the release.
/// A post-renderer such as `sed` or `envsubst` leaves no other trace.
fn inventive_lines(
    of_chart: &HashSet<Text>,
    request: Request<'_>,
    record: &Record,
) -> HashSet<Text> {
    let mut texts = vec![request.release.into(), request.namespace.into()];
    request.values.any(&mut |value| {
        texts.extend(value.scalar_text());
        texts.extend(value.entries_at(&[]).map(|(key, _)| key.clone()));
        false
    });
    let of_release: HashSet<&str> = texts.iter().flat_map(|text: &Text| words(text)).collect();
    let is_new = |word: &str| !of_chart.contains(word) && !of_release.contains(word);
    let lines = record.manifest().lines();
    lines
        .filter(|line| !line.starts_with(SOURCE) && words(line).any(is_new))
        .filter_map(|line| words(line).next().map(Text::from))
        .collect()
}

const SOURCE: &str = "# Source: ";

/// Helm begins each document with the name of its template, which most post-renderers drop. Some
/// plugins edit a record, and say so in its description.
fn is_as_helm_wrote_it(chart: &Chart, record: &Record) -> bool {
    let names_a_template = |line: &str| {
        let path = line.strip_prefix(SOURCE).and_then(|it| it.split_once('/'));
        path.is_some_and(|(_, inside)| chart.files.get(Path::new(inside)).is_some())
    };
    let manifest = record.manifest();
    let mut pairs = manifest.lines().zip(manifest.lines().skip(1));
    matches!(
        record.description(),
        Some("Install complete" | "Upgrade complete")
    ) && manifest.starts_with("---\n")
        && pairs.all(|(line, next)| !line.starts_with("---") || names_a_template(next))
}

fn depends_on_nothing_else(request: Request<'_>) -> bool {
    let habits = [request.chart.habits(), &Habits::of_values(request.values)];
    let is_closed =
        |it: &&Habits| it.chance == Chance::Never && !it.lists_keys && !it.reads_surroundings;
    let is_computed = |key: &str| habits.iter().any(|it| it.computes_with(key));
    // Even minor versions of Helm differ in what they make of nulls.
    let has_null = |values: &Value| values.any(&mut |it| matches!(it, Value::Null));
    habits.iter().all(is_closed)
        && !has_null(request.values)
        && !has_null(&request.chart.defaults)
        && !may_show_a_type(request.values, is_computed("Values"), &is_computed)
}

/// Whether a whole number may render otherwise from `--set` than from a file.
fn may_show_a_type(value: &Value, is_used: bool, is_computed: &impl Fn(&str) -> bool) -> bool {
    match value {
        Value::Int(number) => is_used || number.unsigned_abs() >= SMALLEST_WITH_EXPONENT,
        Value::List(items) => (items.iter()).any(|it| may_show_a_type(it, is_used, is_computed)),
        _ => (value.entries_at(&[]))
            .any(|(key, it)| may_show_a_type(it, is_used || is_computed(key), is_computed)),
    }
}

/// Whether the record has all of the chart, and nothing else.
fn is_exactly_in(chart: &Chart, record: &Record) -> bool {
    let is_parsed = |path: &Path| path == "Chart.yaml" || path == "values.yaml";
    let deployed = record.chart_files();
    let deployed: BTreeMap<&Path, &[u8]> = (deployed.iter())
        .map(|(path, content): &(PathBuf, Vec<u8>)| (&**path, &**content))
        .collect();
    let own = chart.files().filter(|(path, _)| !is_parsed(path));
    let own = own.map(|(path, it)| (path, it.strip_prefix("\u{feff}".as_bytes()).unwrap_or(it)));
    let metadata = chart.files.yaml(Path::new("Chart.yaml"));
    !chart.files.paths().any(|path| path.starts_with("charts"))
        && own.eq(deployed)
        && metadata.is_ok_and(|it| as_text(&it) == as_text(record.chart_metadata()))
        && own_defaults(chart).is_some_and(|it| it == record.chart_defaults())
}

/// Helm holds the fields of Chart.yaml as text, and leaves out the empty ones.
fn as_text(metadata: &Value) -> Vec<(&Text, Value)> {
    let stated = metadata.entries_at(&[]).filter(|(_, it)| !it.is_blank());
    let text = |it: &Value| it.scalar_text().map_or_else(|| it.clone(), Value::String);
    stated.map(|(key, it)| (key, text(it))).collect()
}

/// None if Helm 3 and Helm 4 read them differently.
fn own_defaults(chart: &Chart) -> Option<Value> {
    let content = chart.files.get(Path::new("values.yaml")).cloned();
    let text = input::decode(content.unwrap_or_default()).ok()?;
    let documents = input::yaml::documents(&text).ok()?.into_iter();
    let mut defaults = ByHelm::new();
    defaults.merge_file(&text, documents.map(|it| it.value).collect());
    let (defaults, of_helm_3) = defaults.into_values();
    of_helm_3.is_none().then_some(defaults)
}
