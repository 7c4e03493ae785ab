//! Tells when a render would only repeat what Helm has recorded: it has the same chart and values,
//! and depends on nothing else.
//!
//! A record leaves some things out: subcharts, the post-renderer, Helm's flags and exact version,
//! and whether a number was an integer. A chart with subcharts is therefore always rendered, even if
//! the base has the same: an edit that is merged need not be deployed. For the rest, releases whose
//! records are alike line for line form a group, and one of them is rendered as a witness. The others
//! are spared only if that gives its record.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use regex::{Captures, Regex};

use super::cache::sha256;
use super::habits::{Chance, Habits};
use super::{Chart, Renderer, Request};
use crate::input;
use crate::kubernetes::body::decode_base64;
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
        let is_repeat = *request.values == record.config
            && request.chance() == Chance::Never
            && !request.lists_keys()
            && self.takes_only_what_is_recorded(request)
            && is_exactly_in(chart, record);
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

    /// Whether a render rests on chance, the clock, and nothing else that a record leaves out.
    pub(crate) fn takes_only_what_is_recorded(&self, request: Request<'_>) -> bool {
        request.post_renderer.is_none()
            && !request.replaces_defaults
            && !request.chart.has_subcharts()
            && !request.chart.habits().reads_surroundings
            && !Habits::of_values(request.values).reads_surroundings
            && !self.has_another_helm(request)
    }
}

/// A hash of the values and of the recorded manifest, without the release's name, its namespace and
/// the texts among its values.
fn group_of(request: Request<'_>, record: &Record) -> Option<String> {
    /// A shorter text is found all over a manifest.
    const SHORTEST: usize = 3;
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
    let group = serde_json::json!([
        sha256((finder.ok()?).replace_all(&spelt_out(record.manifest(), &texts), &marks)),
        shape.expose(),
        Vec::from_iter(request.integers.iter().map(set::spell)),
        request.skips_schema,
        record.helm_major(),
        // A chart may refuse a version of Kubernetes.
        request.target.and_then(|it| it.api.version.as_deref()),
    ]);
    Some(sha256(group.to_string()))
}

/// A manifest with what its base64 and its checksums were made from, in their places. Any other
/// checksum stays, since a post-renderer may have written it.
fn spelt_out(manifest: &str, texts: &[Text]) -> String {
    static ENCODED: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new("[A-Za-z0-9+/]{32,}=*").ok());
    let mut unhashed = sources_of_checksums(manifest, texts);
    let mut sources = HashMap::new();
    let mut hashed = |text: &str| {
        (text.len() == 64).then_some(())?;
        while !sources.contains_key(text) {
            let source = unhashed.next()?;
            sources.insert(sha256(&*source), source);
        }
        Some(format!("\0sha256({})\0", sources[text]))
    };
    let spell = |found: &Captures<'_>| {
        let spelt = hashed(&found[0]).or_else(|| {
            let source = String::from_utf8(decode_base64(&found[0])?).ok()?;
            Some(format!("\0base64({})\0", hashed(&source).unwrap_or(source)))
        });
        spelt.unwrap_or_else(|| found[0].to_owned())
    };
    let spelt = ENCODED.as_ref().map(|it| it.replace_all(manifest, spell));
    spelt.unwrap_or(manifest.into()).into_owned()
}

/// What a checksum may have been made from: a text, a word of the manifest, or a whole document.
fn sources_of_checksums<'a>(
    manifest: &'a str,
    texts: &'a [Text],
) -> impl Iterator<Item = Cow<'a, str>> {
    let words = manifest.split(|it: char| it.is_whitespace() || "\"',{}[]".contains(it));
    let mut seen = HashSet::new();
    let words = (texts.iter().map(Text::as_str).chain(words)).filter(move |it| seen.insert(*it));
    let documents = manifest.split("---\n# Source: ");
    let documents = documents.filter_map(|it| Some(it.split_once('\n')?.1.trim()));
    // A template's checksum covers what Helm trims from its ends.
    let untrimmed = documents.flat_map(|it| {
        let with_start = move |start| ["", "\n", "\n\n"].map(|end| format!("{start}{it}{end}"));
        ["", "\n", "---\n", "\n---\n"]
            .into_iter()
            .flat_map(with_start)
    });
    words.map(Cow::from).chain(untrimmed.map(Cow::from))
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
    own.eq(deployed)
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
