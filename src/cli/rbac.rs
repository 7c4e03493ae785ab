//! `driftsift rbac`.

use std::process::ExitCode;

use anyhow::{Context, Result};

use super::secrecy::redacting;
use super::settings::SourceArgs;
use super::{UNCHECKED, output};
use crate::check;
use crate::report::roles::{self, RoleSubject};
use crate::report::{Redactor, Showing};
use crate::secrets::Secrets;

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  driftsift rbac --all-releases --service-account ci/driftsift | kubectl apply -f -

Run it with credentials that can already read the sources: the kinds come from Helm's records and
from the cluster. It exits with 3 if the roles may be incomplete.")]
pub(super) struct RbacArgs {
    /// The name of the roles and their bindings
    #[arg(long, default_value = "driftsift")]
    name: String,
    /// Print bindings to this user too
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// Print bindings to this service account too
    #[arg(long, value_name = "NAMESPACE/NAME")]
    service_account: Option<String>,
    /// Add the rights that `driftsift repair --yes` needs
    #[arg(long)]
    repair: bool,
    #[command(flatten)]
    sources: SourceArgs,
}

pub(super) fn run(args: RbacArgs) -> Result<ExitCode> {
    args.sources.require_cluster()?;
    let mut subjects = Vec::from_iter(args.user.as_deref().map(RoleSubject::user));
    if let Some(account) = &args.service_account {
        let (namespace, name) = account
            .split_once('/')
            .context("--service-account takes NAMESPACE/NAME")?;
        subjects.push(RoleSubject::service_account(namespace, name));
    }
    let secrets = Secrets::default();
    let rights = redacting(
        &secrets,
        Showing::All,
        (args.sources.into_settings())
            .and_then(|settings| check::rbac::rights(&settings, &secrets, args.repair)),
    )?;
    output::emit(&roles::render(&args.name, &rights, &subjects)?)?;
    let redactor = Redactor::new(&secrets, Showing::All);
    for problem in &rights.problems {
        output::warn(&format!(
            "the roles may be incomplete: {}\n{}",
            redactor.reason(problem),
            redactor.name(&problem.cure)
        ));
    }
    Ok(if rights.problems.is_empty() {
        ExitCode::SUCCESS
    } else {
        UNCHECKED.into()
    })
}
