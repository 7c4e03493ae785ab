//! Helm releases: those that the user names, specs, and other tools' renders.

mod manifest;
mod release;
pub(crate) mod spec;

use anyhow::{Result, bail, ensure};

use super::{Context, Declarations, ReleaseName, Selection, in_file};
use crate::input::{self, name_of};

pub(crate) use super::manifests::{Key, key_of};
pub(crate) use manifest::{ChartObject, parse_manifest, parse_with_hooks};
pub(crate) use release::*;

pub(super) fn load(
    selection: &Selection,
    context: &Context<'_>,
    found: &mut Declarations,
) -> Result<()> {
    let named = |release: &ReleaseName| {
        Release::named(
            release.namespace.as_deref().map(Into::into),
            release.name.as_str().into(),
        )
    };
    let mut releases = std::mem::take(&mut found.releases);
    releases.extend(selection.releases.iter().map(|release| Release {
        must_exist: true,
        ..named(release)
    }));
    for path in &selection.specs {
        ensure!(
            !path.join("Chart.yaml").exists(),
            "{} is a chart, not a spec\n--spec takes a file with a `releases:` list, such as \
             `driftsift adopt NAMESPACE/NAME` prints.",
            name_of(path)
        );
        let text = input::read_text(path)?;
        releases.extend(in_file(path, spec::parse(&text, path, context))?);
    }
    for rendering in &selection.rendered {
        let objects = in_file(
            &rendering.file,
            parse_manifest(&input::read_text(&rendering.file)?),
        )?;
        ensure!(
            !objects.is_empty(),
            "{} holds no manifests; check that the command that rendered it succeeded",
            name_of(&rendering.file)
        );
        releases.push(Release {
            intent: Some(Intent::Rendered(vec![objects])),
            ..named(&rendering.release)
        });
    }
    found.releases = merge(releases, context.namespace)?;
    Ok(())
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
