//! Reads the record that `driftsift adopt` writes a spec from.

use anyhow::{Context, Result};

use super::release::{find_one, secrecy};
use super::site::Sites;
use super::{Run, Settings};
use crate::helm::Record;
use crate::sources::ReleaseName;
use crate::sources::helm::parse_manifest;
use crate::value::{Secrets, Text};

/// The release's namespace, and the revision that counts.
pub(crate) fn record_of(
    release: &ReleaseName,
    settings: &Settings,
    secrets: &Secrets,
) -> Result<(Text, Record)> {
    let run = Run::new(settings, secrets)?;
    let site = Sites::prepare(&run)?.main_site(&run, None)?;
    let namespace = release
        .namespace
        .as_deref()
        .map_or(site.namespace.clone(), Text::from);
    let revisions = find_one(&site.cluster, &namespace, &release.name)?
        .filter(|revisions| !revisions.is_uninstalled());
    let missing = || {
        format!(
            "there is no release {} in the namespace {namespace}\nName it as NAMESPACE/NAME; \
             `helm list -A` shows all.",
            release.name
        )
    };
    let record = revisions.with_context(missing)?.decode()?.record;
    let objects = parse_manifest(&record.manifest).context("the manifest in Helm's record")?;
    secrecy::note_record(&record, &objects, secrets);
    Ok((namespace, record))
}
