//! `driftsift adopt`.

mod spec;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use rayon::prelude::*;

use super::output;
use super::secrecy::redacting;
use super::settings::ClusterArgs;
use crate::check;
use crate::cluster::ClusterHandle;
use crate::report::{Redactor, Showing};
use crate::secrets::Secrets;
use crate::tools::helm::source::ReleaseName;
use crate::tools::helm::source::adopt::{self, Adopted};
use crate::tools::{Selection, flux};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  driftsift adopt shop/api > releases.yaml    then say where the chart is, and fill in the secrets
  driftsift adopt --all-releases > releases.yaml
  driftsift check --spec releases.yaml")]
pub(super) struct AdoptArgs {
    /// The release, as `helm list -A` shows it
    #[arg(
        value_name = "[NAMESPACE/]NAME",
        required_unless_present = "all_releases"
    )]
    release: Option<ReleaseName>,
    /// Every Helm release, in all namespaces unless --namespace is given
    #[arg(long, short = 'A', conflicts_with = "release")]
    all_releases: bool,
    /// The release's namespace [default: the context's]
    #[arg(long, short = 'n')]
    namespace: Option<String>,
    #[command(flatten)]
    cluster: ClusterArgs,
    /// Read `kubectl get secrets -o json|yaml` output in place of a cluster
    #[arg(long, value_name = "DUMP", help_heading = "Cluster")]
    live: Vec<PathBuf>,
}

pub(super) fn run(args: AdoptArgs) -> Result<ExitCode> {
    let AdoptArgs {
        release,
        all_releases: _,
        namespace,
        cluster,
        live,
    } = args;
    let (settings, secrets) = (
        cluster.into_settings(Selection {
            namespaces: Vec::from_iter(namespace),
            live,
            ..Selection::default()
        }),
        Secrets::default(),
    );
    let read_all = |handle: &ClusterHandle| {
        let names = match release {
            Some(release) => vec![release],
            None => adopt::installed(handle, &settings.selection.namespace_scope())?,
        };
        let read = |release: ReleaseName| {
            let (namespace, record) = adopt::record_of(&release, handle).hand_over(&secrets)?;
            flux::note_values_from(&record, handle, &secrets);
            Ok(Adopted {
                namespace,
                name: release.name,
                record,
            })
        };
        names.into_par_iter().map(read).collect::<Result<Vec<_>>>()
    };
    let releases = redacting(
        &secrets,
        Showing::All,
        check::with_main_cluster(&settings, &secrets, read_all),
    )?;
    output::emit(&spec::render(
        &releases,
        &Redactor::new(&secrets, Showing::All),
    ))?;
    Ok(ExitCode::SUCCESS)
}
