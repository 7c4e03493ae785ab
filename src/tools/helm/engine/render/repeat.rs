//! Tells when a render would only repeat what Helm has recorded: it has the same chart and values,
//! and depends on nothing else.
//!
//! A record leaves some things out: subcharts, the post-renderer, Helm's flags and exact version,
//! and whether a number was an integer. A chart with subcharts is therefore always rendered. For the
//! rest, releases whose records are alike line for line form a group, and one of them is rendered as
//! a witness. The others are spared only if that gives its record.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use regex::Regex;
use ring::digest::{SHA256, digest};

use super::habits::{Chance, Habits};
use super::{Chart, Renderer, Request};
use crate::input;
use crate::model::Problem;
use crate::tools::helm::engine::values::ByHelm;
use crate::tools::helm::engine::{ChartObject, Record, set};
use crate::value::{Text, Value};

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
            && !self.has_another_helm(request);
        if !is_repeat {
            return None;
        }
        let mut rendered = None;
        let has_witness = chart.witnesses.get(group_of(request, record)?, || {
            let objects = rendered.insert(self.render(request)).as_ref();
            objects.is_ok_and(|objects| is_recorded(objects))
        });
        let wanted = (recorded.iter()).filter(|it| request.with_crds || !it.is_from_crds());
        rendered.or_else(|| has_witness.then(|| Ok(wanted.cloned().collect())))
    }
}

/// A hash of the values and of the recorded manifest, without the release's name, its namespace,
/// the texts among its values, and the checksums and base64 that a chart makes of those.
fn group_of(request: Request<'_>, record: &Record) -> Option<Vec<u8>> {
    /// A shorter text is found all over a manifest.
    const SHORTEST: usize = 3;
    static ENCODED: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new("[A-Za-z0-9+/]{32,}=*").ok());
    // A schema may refuse any text, and the last deploy may have been told to skip it.
    let schema = request.chart.files.get(Path::new("values.schema.json"));
    let is_validated = schema.is_some() && !request.skips_schema;
    let mut texts: Vec<Text> = vec![request.release.into(), request.namespace.into()];
    let mut shape = request.values.clone();
    shape.for_each_scalar_mut(&mut |scalar| {
        if let Value::String(text) = scalar
            && text.len() >= SHORTEST
            && !is_validated
        {
            texts.push(std::mem::replace(text, "any text".into()));
        }
    });
    let marks = Vec::from_iter((0..texts.len()).map(|at| format!("\0{at}\0")));
    let mut finder = AhoCorasick::builder();
    let finder = finder.match_kind(MatchKind::LeftmostLongest).build(&texts);
    let manifest = finder.ok()?.replace_all(record.manifest(), &marks);
    let group = serde_json::json!([
        ENCODED.as_ref()?.replace_all(&manifest, "\0"),
        shape.expose(),
        Vec::from_iter(request.integers.iter().map(set::spell)),
        request.skips_schema,
        record.helm_major(),
        // A chart may refuse a version of Kubernetes.
        request.target.and_then(|it| it.api.version.as_deref()),
    ]);
    Some(
        digest(&SHA256, group.to_string().as_bytes())
            .as_ref()
            .into(),
    )
}

fn depends_on_nothing_else(request: Request<'_>) -> bool {
    let habits = [request.chart.habits(), &Habits::of_values(request.values)];
    (habits.iter()).all(|it| it.chance == Chance::Never && !it.lists_keys && !it.reads_surroundings)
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
