//! What `driftsift adopt` reads: the records of running releases, and the secrets in them.

use anyhow::{Context, Result, ensure};

use super::ReleaseName;
use crate::cluster::ClusterHandle;
use crate::secrets::WithSecrets;
use crate::source::Namespaces;
use crate::tools::helm::engine::{Record, find_every, find_one, note_record};
use crate::value::Text;

/// The release's namespace, and the revision that counts.
pub(crate) fn record_of(
    release: &ReleaseName,
    handle: &ClusterHandle,
) -> WithSecrets<Result<(Text, Record)>> {
    WithSecrets::gather(|secrets| {
        let namespace = release
            .namespace
            .as_deref()
            .map_or(handle.namespace.clone(), Text::from);
        let revisions = find_one(&handle.cluster, &namespace, &release.name)?
            .filter(|revisions| !revisions.is_uninstalled());
        let missing = || {
            format!(
                "there is no release {} in the namespace {namespace}\nName it as NAMESPACE/NAME; \
                 `helm list -A` shows all.",
                release.name
            )
        };
        let record = revisions.with_context(missing)?.decode()?.record;
        let objects = record.objects().context("the manifest in Helm's record")?;
        secrets.allow_name(&release.name);
        for object in &objects {
            secrets.allow_name(&object.id.name);
        }
        note_record(&record, &objects, secrets);
        Ok((namespace, record))
    })
}

/// The installed releases in a namespace, or in all.
pub(crate) fn installed(
    handle: &ClusterHandle,
    namespaces: &Namespaces,
) -> Result<Vec<ReleaseName>> {
    let (found, outcome) = find_every(handle, namespaces);
    if let Some((problem, _)) = outcome.unchecked.into_iter().next() {
        return Err(problem.into());
    }
    ensure!(
        !found.is_empty(),
        "every Helm release that was found is uninstalled, or in an excluded namespace"
    );
    let names = found.into_iter().map(|found| ReleaseName {
        namespace: Some(found.seen.namespace.into()),
        name: found.seen.name.into(),
    });
    Ok(names.collect())
}

pub(crate) struct Adopted {
    pub namespace: Text,
    pub name: String,
    pub record: Record,
}
