//! Refuses a selection whose parts do not go together.

use anyhow::{Result, bail, ensure};

use super::Selection;
use crate::input::is_stdin;
use crate::kubernetes::is_name;

impl Selection {
    pub(crate) fn validate(&mut self) -> Result<()> {
        ensure!(
            !self.descriptions().is_empty(),
            "there is nothing to check\nName a source, such as --all-releases, --stack FILE or \
             --manifests PATH, or list sources in driftsift.yaml."
        );
        ensure!(
            !self.pulumi_preview || !self.pulumi.is_empty(),
            "--pulumi-preview needs --pulumi STACK"
        );
        ensure!(
            self.environment.is_none() || self.helmfile.is_some(),
            "--environment needs --helmfile FILE"
        );
        ensure!(
            self.base_manifests.is_empty() || !self.manifests.is_empty(),
            "--base-manifests needs --manifests to compare with"
        );
        ensure!(
            self.base_ref.is_none() || self.is_from_repository(),
            "--base-ref needs a source in the repository: manifests, a spec, a helmfile or a deploy \
             command"
        );
        if self.offline {
            self.validate_offline()?;
        }
        ensure!(
            self.base_ref.is_none() || self.base_manifests.is_empty(),
            "--base-ref and --base-manifests both name the base; keep one"
        );
        ensure!(
            self.paths_mut().filter(|path| is_stdin(path)).count() <= 1,
            "only one source can be standard input; save the others to files"
        );
        ensure!(
            self.namespaces.iter().all(|it| is_name(it)),
            "--namespace takes a name of lower-case letters, digits and dashes"
        );
        ensure!(
            self.exclude_namespaces.iter().all(|it| is_name(it)),
            "--exclude-namespace takes a name of lower-case letters, digits and dashes"
        );
        let is_in_both = |it: &&String| self.exclude_namespaces.contains(it);
        if let Some(name) = self.namespaces.iter().find(is_in_both) {
            bail!("the namespace {name} is both named and excluded; keep one");
        }
        ensure!(
            self.project().is_dir(),
            "--project {} is not a folder",
            self.project().display()
        );
        Ok(())
    }

    /// Whether a source is something else than code in the repository.
    pub(crate) fn needs_cluster(&self) -> bool {
        self.has_state()
            || !(self.previews.is_empty() && self.rendered.is_empty() && self.releases.is_empty())
            || self.all_releases
            || self.argocd
            || self.flux
            || self.undeclared
    }

    /// With no cluster, only what both the branch and the base declare can be compared.
    fn validate_offline(&self) -> Result<()> {
        ensure!(
            !self.needs_cluster(),
            "--offline takes only sources that are in the repository\nCheck releases, states, \
             previews and whatever else is found in the cluster in a run of their own."
        );
        ensure!(
            self.live.is_empty(),
            "--offline and --live both stand in for the cluster; keep one"
        );
        let needs_commit =
            !self.specs.is_empty() || self.helmfile.is_some() || !self.invocations.is_empty();
        ensure!(
            self.has_base() && (self.base_manifests.is_empty() || !needs_commit),
            "--offline compares the checkout with a base\nName one with --base-ref, such as \
             --base-ref main."
        );
        Ok(())
    }
}
