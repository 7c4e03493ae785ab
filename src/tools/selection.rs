//! The sources that the user names, by flags or in `driftsift.yaml`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::TOOLS;
use crate::input::is_stdin;
use crate::kubernetes::is_name;
use crate::source::Trust;
use crate::tools::helm::source::{ReleaseName, Rendering};

const STACKS: &str = "Sources from Pulumi, Terraform and OpenTofu";
const HELM: &str = "Sources from Helm, helmfile and Flux";
const MANIFESTS: &str = "Sources from manifests and kustomize";

/// What to check. Sources combine.
#[derive(Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[command(next_help_heading = "Sources")]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[schemars(rename = "Sources")]
pub(crate) struct Selection {
    /// A Pulumi stack export or a Terraform state, or - for standard input
    #[arg(long = "stack", value_name = "FILE", help_heading = STACKS)]
    pub stacks: Vec<PathBuf>,
    /// The output of `pulumi preview --json` or `terraform show -json PLAN`
    #[arg(long = "preview", value_name = "FILE", help_heading = STACKS)]
    pub previews: Vec<PathBuf>,
    /// Run the Pulumi CLI, and read this stack's export from a pipe; may be repeated
    #[arg(long, value_name = "STACK", help_heading = STACKS)]
    #[serde(deserialize_with = "Stacks::list")]
    #[schemars(with = "Stacks")]
    pub pulumi: Vec<String>,
    /// Run a preview of the --pulumi stack too
    #[arg(long, help_heading = STACKS)]
    pub pulumi_preview: bool,
    /// Give that preview --refresh, if the deploy has it
    #[arg(long, help_heading = STACKS)]
    pub pulumi_refresh: bool,
    /// Run tofu or terraform in this folder, and read its state from a pipe
    #[arg(long, value_name = "DIR", help_heading = STACKS)]
    pub terraform: Vec<PathBuf>,
    /// The folder of a stack's code, where chart paths and source positions start [default: .]
    #[arg(long, value_name = "DIR", help_heading = STACKS)]
    pub project: Option<PathBuf>,
    /// A list of releases with their charts and values, as `driftsift adopt` prints
    #[arg(long = "spec", value_name = "FILE", help_heading = HELM)]
    pub specs: Vec<PathBuf>,
    /// Run helmfile on this file or folder, for all its releases
    #[arg(long, value_name = "FILE", help_heading = HELM)]
    pub helmfile: Option<PathBuf>,
    /// The environment of the --helmfile [default: helmfile's own]
    #[arg(long, value_name = "NAME", help_heading = HELM)]
    pub environment: Option<String>,
    /// What a script renders for a release; a second render shows what is random
    #[arg(long, value_name = "[NAMESPACE/]NAME=FILE", help_heading = HELM)]
    #[schemars(with = "Vec<String>")]
    pub rendered: Vec<Rendering>,
    /// A Helm release, as Helm recorded it
    #[arg(long = "release", value_name = "[NAMESPACE/]NAME", help_heading = HELM)]
    #[schemars(with = "Vec<String>")]
    pub releases: Vec<ReleaseName>,
    /// Every Helm release, in all namespaces unless --namespace is given
    #[arg(long, short = 'A', help_heading = HELM)]
    pub all_releases: bool,
    /// What Argo CD's Applications deployed; --namespace limits them
    #[arg(long)]
    pub argocd: bool,
    /// The namespace of whatever names none [default: the context's]
    #[arg(long, short = 'n')]
    pub namespace: Option<String>,
    /// A manifest file, a folder of them, a kustomization, or - for standard input
    #[arg(long, short = 'f', value_name = "PATH", help_heading = MANIFESTS)]
    pub manifests: Vec<PathBuf>,
    /// The manifests as they were last deployed, so that edits to --manifests are no drift
    #[arg(long, value_name = "PATH", help_heading = MANIFESTS)]
    pub base_manifests: Vec<PathBuf>,
    /// The same, taken from git: --manifests as they are in this branch, tag or commit
    #[arg(long, value_name = "REF", help_heading = MANIFESTS)]
    pub base_ref: Option<String>,
    /// The Action's default for --base-ref, which gives way wherever it cannot be used
    #[arg(long, value_name = "REF", hide = true)]
    #[serde(skip)]
    pub default_base_ref: Option<String>,
    /// Also report objects that people made in the checked namespaces
    #[arg(long)]
    pub undeclared: bool,
    /// Read `kubectl get -o json|yaml --show-managed-fields` output in place of a cluster
    #[arg(long, value_name = "DUMP", help_heading = "Cluster")]
    pub live: Vec<PathBuf>,
}

/// One stack, or a list of them.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "the name of a stack, or a list of names")]
enum Stacks {
    One(Option<String>),
    Many(Vec<String>),
}

impl Stacks {
    fn list<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
        Ok(match Self::deserialize(deserializer)? {
            Self::One(stack) => Vec::from_iter(stack),
            Self::Many(stacks) => stacks,
        })
    }
}

impl Selection {
    pub(super) fn descriptions(&self) -> Vec<String> {
        let mut all: Vec<String> = TOOLS.iter().flat_map(|tool| tool.describe(self)).collect();
        all.sort();
        all
    }

    pub(crate) fn has_plan(&self) -> bool {
        TOOLS.iter().any(|tool| tool.has_plan(self))
    }

    /// Whether a state is named, or a program that prints one.
    pub(crate) fn has_state(&self) -> bool {
        !(self.stacks.is_empty() && self.pulumi.is_empty() && self.terraform.is_empty())
    }

    /// Every path that is named. These are rooted at the configuration and checked under
    /// `--untrusted`, so the pattern lists each field: a new one does not compile until it is here.
    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let Self {
            stacks,
            previews,
            pulumi: _,
            pulumi_preview: _,
            pulumi_refresh: _,
            terraform,
            project,
            specs,
            helmfile,
            environment: _,
            rendered,
            releases: _,
            all_releases: _,
            argocd: _,
            namespace: _,
            manifests,
            base_manifests,
            base_ref: _,
            default_base_ref: _,
            undeclared: _,
            live,
        } = self;
        [
            stacks,
            previews,
            terraform,
            specs,
            manifests,
            base_manifests,
            live,
        ]
        .into_iter()
        .flatten()
        .chain(project)
        .chain(helmfile)
        .chain(rendered.iter_mut().map(|rendering| &mut rendering.file))
    }

    /// Refuses the sources that run a program, if a file that is not trusted names them.
    pub(crate) fn admit_programs(&self, trust: &Trust) -> Result<()> {
        if !self.pulumi.is_empty() {
            trust.require("`pulumi`, which runs the program,")?;
        }
        Ok(())
    }

    /// These flags over the configuration's sources. Any source flag replaces all of those.
    pub(crate) fn over(self, configured: Self) -> Self {
        let without_base = Self {
            base_manifests: Vec::new(),
            ..self.clone()
        };
        if !without_base.descriptions().is_empty() {
            return self;
        }
        // A base among the flags replaces the configured one, whichever way each is named.
        let (base_ref, base_manifests) =
            if self.base_ref.is_some() || !self.base_manifests.is_empty() {
                (self.base_ref, self.base_manifests)
            } else {
                (configured.base_ref, configured.base_manifests)
            };
        Self {
            pulumi_preview: self.pulumi_preview || configured.pulumi_preview,
            pulumi_refresh: self.pulumi_refresh || configured.pulumi_refresh,
            project: self.project.or(configured.project),
            environment: self.environment.or(configured.environment),
            base_ref,
            base_manifests,
            default_base_ref: self.default_base_ref,
            undeclared: self.undeclared || configured.undeclared,
            namespace: self.namespace.or(configured.namespace),
            live: if self.live.is_empty() {
                configured.live
            } else {
                self.live
            },
            ..configured
        }
    }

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
            self.base_ref.is_none() || !self.manifests.is_empty(),
            "--base-ref needs --manifests to compare with"
        );
        ensure!(
            self.base_ref.is_none() || self.base_manifests.is_empty(),
            "--base-ref and --base-manifests both name the base; keep one"
        );
        ensure!(
            self.paths_mut().filter(|path| is_stdin(path)).count() <= 1,
            "only one source can be standard input; save the others to files"
        );
        ensure!(
            self.namespace.as_deref().is_none_or(is_name),
            "--namespace takes a name of lower-case letters, digits and dashes"
        );
        ensure!(
            self.project().is_dir(),
            "--project {} is not a folder",
            self.project().display()
        );
        Ok(())
    }

    pub(super) fn project(&self) -> &Path {
        self.project.as_deref().unwrap_or(Path::new("."))
    }
}
