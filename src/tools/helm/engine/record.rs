//! One revision of a release, as Helm 3 and Helm 4 store it: base64 of gzip of JSON.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::value::{RawValue, to_raw_value};

use super::{ChartObject, parse_manifest};
use crate::input::{self, MIB, read_limited};
use crate::kubernetes::body::decode_base64;
use crate::secrets::Label;
use crate::value::{FieldPath, Text, Value};

const RECORD_LIMIT: usize = 64 * MIB;
/// Go prints a float from here on as `1e+06`.
const SMALLEST_WITH_EXPONENT: u64 = 1_000_000;

#[derive(Deserialize)]
pub(crate) struct Record {
    #[serde(rename = "version")]
    pub revision: u32,
    /// Where its objects go. Flux can keep the record itself in another namespace.
    #[serde(default)]
    pub namespace: Text,
    /// When the API server last stored this record, which is when the operation ended.
    #[serde(skip)]
    stored_at: Option<Timestamp>,
    info: Info,
    chart: Chart,
    /// The user's values, merged.
    #[serde(default)]
    pub config: Value,
    #[serde(default)]
    manifest: String,
    hooks: Option<Vec<Hook>>,
    #[serde(default)]
    apply_method: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Hook {
    path: Text,
    manifest: String,
}

#[derive(Deserialize)]
struct Info {
    status: Text,
    #[serde(default)]
    description: String,
    /// Helm 3 writes a missing time as an empty string.
    #[serde(default)]
    last_deployed: Text,
    #[serde(default)]
    first_deployed: Text,
}

#[derive(Deserialize)]
struct Chart {
    metadata: Value,
    #[serde(default)]
    lock: Value,
    values: Option<Box<RawValue>>,
    /// Parsed only where a change needs explaining.
    templates: Option<Box<RawValue>>,
    /// Its files other than templates, without those of its subcharts.
    files: Option<Vec<File>>,
    /// In base64.
    schema: Option<String>,
}

#[derive(Deserialize)]
struct File {
    name: Text,
    /// In base64.
    data: Option<String>,
}

impl File {
    fn is_installed_from_crds(&self) -> bool {
        let (_, ending) = self.name.rsplit_once('.').unwrap_or_default();
        self.name.starts_with("crds/")
            && matches!(&*ending.to_ascii_lowercase(), "yaml" | "yml" | "json")
    }
}

impl Record {
    pub(crate) fn decode(stored: &str) -> Result<Self> {
        let mut json = decode_base64(stored).context("it is not base64")?;
        if json.starts_with(&[0x1f, 0x8b]) {
            json = read_limited(flate2::bufread::GzDecoder::new(&*json), RECORD_LIMIT)
                .context("cannot decompress it")?;
        }
        let mut record: Self = serde_json::from_slice(&json)
            .map_err(|_| anyhow!("it is not the JSON of a release"))?;
        record.config = super::values::as_helm_holds(record.config);
        Ok(record)
    }

    /// A first revision that nobody has deployed. Its objects are kept beside it.
    pub(super) fn stand_in(
        chart: Option<&super::render::Chart>,
        config: Value,
        apply_method: &str,
    ) -> Self {
        let mut metadata = Value::empty_map();
        if let Some(chart) = chart {
            metadata.set_at(&["name"], chart.name.as_str().into());
            metadata.set_at(&["version"], chart.version.as_str().into());
        }
        Self {
            revision: 1,
            namespace: Text::default(),
            stored_at: None,
            info: Info {
                status: "deployed".into(),
                description: String::new(),
                last_deployed: Text::default(),
                first_deployed: Text::default(),
            },
            chart: Chart {
                metadata,
                lock: Value::Null,
                values: chart.and_then(|chart| to_raw_value(&chart.defaults.expose()).ok()),
                templates: None,
                files: None,
                schema: None,
            },
            config,
            manifest: String::new(),
            hooks: None,
            apply_method: apply_method.into(),
        }
    }

    pub(super) fn stored_at(self, stored_at: Option<Timestamp>) -> Self {
        Self { stored_at, ..self }
    }

    pub(crate) fn status(&self) -> &str {
        &self.info.status
    }

    /// Helm's own words on how the operation ended.
    pub(crate) fn description(&self) -> Option<&str> {
        Some(self.info.description.trim()).filter(|words| !words.is_empty())
    }

    pub(crate) fn has_succeeded(&self) -> bool {
        matches!(self.status(), "deployed" | "superseded")
    }

    /// The revision's number, if it is one to roll back to.
    pub(crate) fn sound_revision(&self) -> Option<u32> {
        self.has_succeeded().then_some(self.revision)
    }

    /// When the operation that made this revision began.
    pub(crate) fn time(&self) -> Option<Timestamp> {
        self.info.last_deployed.parse().ok()
    }

    /// The time after which no write to an object can be part of this revision.
    pub(super) fn last_write(&self) -> Option<Timestamp> {
        /// Hooks run between the time in the record and the writes.
        const LONGEST_UPGRADE: SignedDuration = SignedDuration::from_hours(1);
        /// The clocks of several API servers may differ a little.
        const SLACK: SignedDuration = SignedDuration::from_secs(2);
        let ends = [(self.time(), LONGEST_UPGRADE), (self.stored_at, SLACK)];
        ends.into_iter()
            .filter_map(|(time, more)| time?.checked_add(more).ok())
            .min()
    }

    pub(crate) fn chart(&self) -> &str {
        self.chart.metadata.str_at(&["name"]).unwrap_or_default()
    }

    pub(crate) fn version(&self) -> &str {
        self.chart.metadata.str_at(&["version"]).unwrap_or_default()
    }

    /// What its Chart.yaml says.
    pub(super) fn chart_metadata(&self) -> &Value {
        &self.chart.metadata
    }

    /// The dependencies in its Chart.lock.
    pub(super) fn locked_dependencies(&self) -> &[Value] {
        self.chart.lock.items_at(&["dependencies"])
    }

    /// The chart's templates, and the other files that those can read.
    pub(super) fn rendered_files(&self) -> Vec<(PathBuf, Vec<u8>)> {
        const OTHERS: [&str; 4] = ["crds/", "charts/", "requirements.", ".helmignore"];
        self.files_named(|name| !OTHERS.iter().any(|start| name.starts_with(start)))
    }

    /// All the chart's files that Helm keeps as they are.
    pub(super) fn chart_files(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let mut files = self.files_named(|_| true);
        let schema = self.chart.schema.as_deref().and_then(decode_base64);
        files.extend(schema.map(|content| ("values.schema.json".into(), content)));
        files
    }

    fn files_named(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(PathBuf, Vec<u8>)> {
        let json = self.chart.templates.as_ref().map_or("", |json| json.get());
        let templates: Vec<File> = serde_json::from_str(json).unwrap_or_default();
        let files = templates.iter().chain(self.chart.files.iter().flatten());
        let content = |file: &File| decode_base64(file.data.as_ref()?);
        files
            .filter(|file| is_wanted(&file.name))
            .map(|file| (file.name.as_str().into(), content(file).unwrap_or_default()))
            .collect()
    }

    /// The text of the objects that Helm manages, as the post-renderer left it.
    pub(super) fn manifest(&self) -> &str {
        &self.manifest
    }

    pub(super) fn installed_at(&self) -> Option<Timestamp> {
        self.info.first_deployed.parse().ok()
    }

    pub(crate) fn chart_defaults(&self) -> Value {
        let parsed = self
            .chart
            .values
            .as_ref()
            .and_then(|json| serde_json::from_str(json.get()).ok());
        super::values::as_helm_holds(parsed.unwrap_or_default())
    }

    /// Whether a number in the values would print otherwise than it did, unless `--set` gave it.
    /// A record keeps no types, so only the rendered text can tell.
    pub(crate) fn needs_integer(&self, number: i64) -> bool {
        let scientific = format!("{:e}", number as f64);
        let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
        number.unsigned_abs() >= SMALLEST_WITH_EXPONENT
            && !self.shows(&format!("{digits}e+{exponent:0>2}"))
    }

    /// The places of the values that are seen to have been given as integers.
    pub(super) fn integers(&self) -> Vec<FieldPath> {
        let mut places = Vec::new();
        let is_integer =
            |number: i64| self.needs_integer(number) && self.shows(&number.to_string());
        Label::default().walk(
            &self.config,
            &mut FieldPath::default(),
            &mut |path, _, scalar| {
                places.extend(
                    scalar
                        .as_int()
                        .is_some_and(is_integer)
                        .then(|| path.clone()),
                );
            },
        );
        places
    }

    fn shows(&self, text: &str) -> bool {
        let mut hooks = self.hooks.iter().flatten();
        self.manifest.contains(text) || hooks.any(|hook| hook.manifest.contains(text))
    }

    /// All that the revision rendered. A hook or a file that cannot be read fails no release.
    pub(crate) fn objects(&self) -> Result<Vec<ChartObject>> {
        let unmanaged = self
            .unmanaged_manifests()
            .flat_map(|text| parse_manifest(&text).unwrap_or_default());
        Ok(parse_manifest(&self.manifest)?
            .into_iter()
            .chain(unmanaged.filter(|object| !object.is_managed()))
            .collect())
    }

    /// The hooks and the files of `crds/`, in the form of a render that includes them.
    fn unmanaged_manifests(&self) -> impl Iterator<Item = String> {
        let hooks = self
            .hooks
            .iter()
            .flatten()
            .map(|hook| format!("# Source: {}\n{}", hook.path, hook.manifest));
        let files = self
            .chart
            .files
            .iter()
            .flatten()
            .filter(|file| file.is_installed_from_crds());
        hooks.chain(files.filter_map(|file| {
            let text = input::decode(decode_base64(file.data.as_ref()?)?).ok()?;
            Some(format!("# Source: {}/{}\n{text}", self.chart(), file.name))
        }))
    }

    /// Only Helm 4 records how it applied a revision.
    pub(super) fn helm_major(&self) -> u32 {
        if self.apply_method.is_empty() { 3 } else { 4 }
    }

    pub(crate) fn is_applied_server_side(&self) -> bool {
        self.apply_method == "ssa"
    }
}
