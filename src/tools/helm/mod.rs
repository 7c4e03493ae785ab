//! Helm: its records, its values and its renders. A release may come from the user's flags, a spec,
//! another tool's render, or a tool that embeds Helm, and all are checked in the same way.

pub(crate) mod adopt;
mod definition_rules;
mod deployer;
mod input_rules;
mod inputs;
mod manifest;
mod names;
mod object_rules;
mod record;
mod release;
mod render;
pub(crate) mod set;
pub(crate) mod spec;
mod storage;
pub(crate) mod values;
mod version;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::{Selection, Shared, Tool, describe_files};
use crate::input;
use crate::input::{in_file, name_of};
use crate::model::Problem;
use crate::sift::{About, describe};
use crate::source::{Declarations, SourceContext};
use crate::value::{Secrets, Text};

pub(crate) use inputs::ReleaseInputs;
pub(crate) use manifest::{ChartObject, parse_manifest};
pub(crate) use names::{ReleaseName, Rendering};
pub(crate) use record::Record;
use release::Releases;
pub(crate) use release::{
    ChartIntent, Intent, PreviewPlanner, Release, SpecPlanner, StackRelease, WriteOnly,
};
use render::Renderer;
pub(crate) use storage::{Driver, RECORD_SECRET};
pub(crate) use version::VersionRange;

#[cfg(test)]
pub(crate) use deployer::{ControlPurpose, ControlRender, ReleaseObject, Renders, Revision};
#[cfg(fuzzing)]
pub(crate) use render::perturb;

pub(super) struct Helm;

impl Tool for Helm {
    fn describe(&self, selection: &Selection) -> Vec<String> {
        let within = selection
            .namespace
            .as_ref()
            .map(|namespace| format!(" in {namespace}"));
        let all = format!("all releases{}", within.unwrap_or_default());
        let rendered = selection
            .rendered
            .iter()
            .map(|rendering| format!("rendered {}", name_of(&rendering.file)));
        describe_files("spec", &selection.specs)
            .chain(rendered)
            .chain(
                selection
                    .releases
                    .iter()
                    .map(|release| format!("release {release}")),
            )
            .chain(selection.all_releases.then_some(all))
            .collect()
    }

    fn has_plan(&self, selection: &Selection) -> bool {
        !selection.specs.is_empty() || !selection.rendered.is_empty()
    }

    fn load(
        &self,
        selection: &Selection,
        context: &SourceContext<'_>,
        shared: &mut Shared,
        secrets: &Secrets,
    ) -> Result<Declarations> {
        let releases = std::mem::take(&mut shared.releases);
        load(selection, context, releases, secrets)
    }

    fn rules(&self) -> Vec<&'static About> {
        object_rules::all()
            .chain(input_rules::all())
            .chain(describe(definition_rules::RULES))
            .chain([&release::PENDING])
            .collect()
    }
}

fn load(
    selection: &Selection,
    context: &SourceContext<'_>,
    mut releases: Vec<Release>,
    secrets: &Secrets,
) -> Result<Declarations> {
    let renderer = Renderer::new(context.runtime.clone(), context.trust.clone());
    releases.extend(selection.releases.iter().map(|name| Release {
        must_exist: true,
        ..name.release()
    }));
    for path in &selection.specs {
        releases.extend(spec::read(path, context, &renderer, secrets)?);
    }
    for rendering in &selection.rendered {
        let text = input::read_printed(&rendering.file)?;
        releases.push(read_rendering(rendering, &text)?);
    }
    let places = releases.iter().flat_map(|release| &release.origin.places);
    let files: Vec<PathBuf> = places
        .map(|place| place.file.to_path_buf())
        .chain(
            selection
                .rendered
                .iter()
                .map(|rendering| rendering.file.clone()),
        )
        .chain(releases.iter().flat_map(local_chart_files))
        .collect();
    let mut found = Declarations::from_files(files);
    let named = merge(releases, &context.namespace)?;
    for Release { name, .. } in named
        .iter()
        .filter(|it| it.must_exist && it.intent.is_none() && it.stack.is_none())
    {
        let problem = Problem::new(
            format!("no source says what an upgrade of the release {name} would do"),
            "Add it to a spec, which `driftsift adopt` writes, or pass its render.",
        );
        found.outcome.could_not_foresee(problem, None);
    }
    found.deferred.push(Box::new(Releases {
        named,
        wants_all: selection.all_releases,
        namespace: selection.namespace.as_deref().map(Text::from),
        renderer,
    }));
    Ok(found)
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

fn read_rendering(rendering: &Rendering, text: &str) -> Result<Release> {
    let file = &rendering.file;
    let objects = in_file(file, parse_manifest(text))?;
    ensure!(
        !objects.is_empty(),
        "{} holds no manifests; check that the command that rendered it succeeded",
        name_of(file)
    );
    Ok(Release {
        intent: Some(Intent::Rendered(vec![objects])),
        ..rendering.release.release()
    })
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
    releases.sort_by_key(key);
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
        earlier.origin.ignored.extend(release.origin.ignored);
        earlier.origin.places.splice(0..0, release.origin.places);
        match (&mut earlier.intent, release.intent) {
            (_, None) => {}
            (Some(Intent::Rendered(renders)), Some(Intent::Rendered(more))) => renders.extend(more),
            (None, intent) => earlier.intent = intent,
            _ => bail!(
                "two sources say what the release {} should become; keep one spec, preview or \
                 --rendered for it",
                release.name
            ),
        }
    }
    Ok(merged)
}
