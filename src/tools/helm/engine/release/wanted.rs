//! Gathers the releases that any source declares, so that they are looked up together.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::{Intent, Release, Releases, base};
use crate::input::read_text;
use crate::model::{Outcome, Problem};
use crate::source::Declarations;

/// Who speaks of a release. Where several do, each adds to what those before it say.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Voice {
    /// A tool that embeds Helm.
    State,
    /// A tool that runs Helm.
    Deployer,
    /// The user, who does not say which cluster it is in.
    User,
}

/// What a source hands back for its releases.
pub(crate) fn declare(named: Vec<Release>, voice: Voice) -> Declarations {
    Releases::new(named, voice).into()
}

impl From<Releases> for Declarations {
    fn from(releases: Releases) -> Self {
        let named = || releases.named.iter();
        let places = named().flat_map(|release| &release.origin.places);
        let files = places.map(|place| place.file.to_path_buf());
        let mut found =
            Self::from_files(files.chain(named().flat_map(local_chart_files)).collect());
        // A dependency at a path may be anywhere.
        let reaches_out = |file: &PathBuf| {
            file.ends_with("Chart.yaml") && read_text(file).is_ok_and(|it| it.contains("file://"))
        };
        found.may_reach_any_file = found.files.iter().any(reaches_out);
        found.deferred.push(Box::new(releases));
        found
    }
}

impl Releases {
    pub(crate) fn new(mut named: Vec<Release>, voice: Voice) -> Self {
        named
            .iter_mut()
            .for_each(|release| release.voice = Some(voice));
        Self {
            named,
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        self.named.extend(other.named);
        self.bases.extend(other.bases);
        self.all = self.all.take().or(other.all);
        self.renderer = self.renderer.take().or(other.renderer);
    }

    /// Leaves one entry for each release, and says which of them have no forecast.
    pub(super) fn reconcile(&mut self, namespace: &str) -> Result<Outcome> {
        self.named = merge(std::mem::take(&mut self.named), namespace)?;
        base::pair(&mut self.named, std::mem::take(&mut self.bases), namespace);
        let mut outcome = Outcome::default();
        for Release { name, .. } in self.named.iter().filter(|it| it.is_bare()) {
            let problem = Problem::new(
                format!("no source says what an upgrade of the release {name} would do"),
                "Add it to a spec, which `driftsift adopt` writes, or pass its render.",
            );
            outcome.could_not_foresee(problem, None);
        }
        Ok(outcome)
    }
}

/// A packaged chart, or the parts of a chart's folder. The rest of that folder may be anything.
fn local_chart_files(release: &Release) -> Vec<PathBuf> {
    const PARTS: [&str; 6] = [
        "Chart.yaml",
        "values.yaml",
        "values.schema.json",
        "templates",
        "charts",
        "crds",
    ];
    let Some(Intent::Chart(intent)) = &release.intent else {
        return Vec::new();
    };
    match intent
        .inputs
        .chart
        .get()
        .map(|chart| intent.folder.join(chart))
    {
        Some(folder) if folder.is_dir() => PARTS.map(|part| folder.join(part)).into(),
        chart => Vec::from_iter(chart),
    }
}

/// Makes one release of all that several sources say about it.
fn merge(mut releases: Vec<Release>, namespace: &str) -> Result<Vec<Release>> {
    let key = |release: &Release| {
        (
            release
                .namespace
                .clone()
                .unwrap_or_else(|| namespace.into()),
            release.name.clone(),
        )
    };
    releases.sort_by_key(|release| (key(release), release.voice));
    let mut merged: Vec<Release> = Vec::new();
    for release in releases {
        // Two providers may each have a release of one name, in two clusters.
        let is_same =
            |other: &&mut Release| key(other) == key(&release) && release.origin.provider.is_none();
        let Some(earlier) = merged.last_mut().filter(is_same) else {
            merged.push(release);
            continue;
        };
        earlier.must_exist |= release.must_exist;
        earlier
            .origin
            .skipped_changes
            .extend(release.origin.skipped_changes);
        earlier
            .origin
            .tolerated_drift
            .extend(release.origin.tolerated_drift);
        earlier.origin.places.splice(0..0, release.origin.places);
        match (&mut earlier.intent, release.intent) {
            (_, None) => {}
            (Some(Intent::Rendered(renders)), Some(Intent::Rendered(more))) => renders.extend(more),
            (None, intent) => {
                (earlier.intent, earlier.base) = (intent, release.base);
                (earlier.per_run, earlier.occasion) = (release.per_run, release.occasion);
                (earlier.layers, earlier.unrendered) = (release.layers, release.unrendered);
            }
            _ => bail!(
                "two sources say what the release {} should become; keep one spec, command, \
                 preview or --rendered for it",
                release.name
            ),
        }
    }
    Ok(merged)
}
