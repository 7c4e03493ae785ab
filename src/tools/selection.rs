//! The sources that the user names, by flags or in `driftsift.yaml`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::TOOLS;
use super::command::{Aim, Invocation, Script};
use crate::source::{Namespaces, Trust};
use crate::tools::helm::source::{ReleaseName, Rendering};

const STACKS: &str = "Sources from Pulumi, Terraform and OpenTofu";
const HELM: &str = "Sources from Helm, helmfile and Flux";
const PULLS: &str = "Pull requests";
const MANIFESTS: &str = "Sources from manifests and kustomize";

/// What to check. Sources combine.
#[derive(Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[command(next_help_heading = "Sources")]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[schemars(rename = "Sources")]
pub(crate) struct Selection {
    /// The deploy command as the pipeline has it, such as `helm upgrade …`; it is never run
    #[arg(last = true, value_name = "COMMAND")]
    #[serde(skip)]
    pub command: Vec<String>,
    /// Deploy commands as text, one a line, split as a shell would
    #[arg(long = "deploy-command", value_name = "TEXT")]
    pub deploy_commands: Vec<Script>,
    /// A Pulumi stack export or a Terraform state, or - for standard input
    #[arg(long = "stack", value_name = "FILE", help_heading = STACKS)]
    pub stacks: Vec<PathBuf>,
    /// The output of `pulumi preview --json` or `terraform show -json PLAN`
    #[arg(long = "preview", value_name = "FILE", help_heading = STACKS)]
    pub previews: Vec<PathBuf>,
    /// Run the Pulumi CLI, and read this stack's export from a pipe; may be repeated
    #[arg(long, value_name = "STACK", help_heading = STACKS)]
    #[serde(deserialize_with = "Names::list")]
    #[schemars(with = "Names")]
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
    /// Flux's Kustomizations and HelmReleases in the cluster, rendered from this repository
    #[arg(long)]
    pub flux: bool,
    /// Where to look for releases and applications; may be repeated. The first is also the
    /// namespace of whatever names none [default: the context's]
    #[arg(long = "namespace", short = 'n', value_name = "NAME")]
    #[serde(rename = "namespace", deserialize_with = "Names::list")]
    #[schemars(with = "Names")]
    pub namespaces: Vec<String>,
    /// A namespace to leave out, whichever source declares something in it; may be repeated
    #[arg(long = "exclude-namespace", value_name = "NAME")]
    pub exclude_namespaces: Vec<String>,
    /// A manifest file, a folder of them, a kustomization, or - for standard input
    #[arg(long, short = 'f', value_name = "PATH", help_heading = MANIFESTS)]
    pub manifests: Vec<PathBuf>,
    /// The manifests as they were last deployed, so that edits to --manifests are no drift
    #[arg(long, value_name = "PATH", help_heading = MANIFESTS)]
    pub base_manifests: Vec<PathBuf>,
    /// The branch, tag or commit that the checkout is to be merged into
    #[arg(long, value_name = "REF", help_heading = PULLS)]
    pub base_ref: Option<String>,
    /// Compare the checkout with the base alone, and ask no cluster
    #[arg(long, help_heading = PULLS)]
    #[serde(skip)]
    pub offline: bool,
    /// What the pipeline deploys: everything, or what differs from the base [default: all]
    #[arg(long, value_enum, value_name = "WHAT", help_heading = PULLS)]
    pub deploys: Option<Deploys>,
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
    /// The deploy commands, once they are read.
    #[arg(skip)]
    #[serde(skip)]
    pub invocations: Vec<Invocation>,
    /// The cluster that they name.
    #[arg(skip)]
    #[serde(skip)]
    pub aim: Option<Aim>,
    /// The variables whose values are in them.
    #[arg(skip)]
    #[serde(skip)]
    pub expanded_variables: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Deploys {
    All,
    Changed,
}

/// One name, or a list of them.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a name, or a list of names")]
enum Names {
    One(Option<String>),
    Many(Vec<String>),
}

impl Names {
    fn list<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
        Ok(match Self::deserialize(deserializer)? {
            Self::One(name) => Vec::from_iter(name),
            Self::Many(names) => names,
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

    pub(crate) fn namespace(&self) -> Option<&str> {
        self.namespaces.first().map(String::as_str)
    }

    pub(crate) fn namespace_scope(&self) -> Namespaces {
        let texts = |names: &[String]| names.iter().map(Into::into).collect();
        Namespaces {
            only: texts(&self.namespaces),
            except: texts(&self.exclude_namespaces),
        }
    }

    pub(crate) fn has_base(&self) -> bool {
        self.base_ref.is_some()
            || self.default_base_ref.is_some()
            || !self.base_manifests.is_empty()
    }

    pub(crate) fn deploys_changed_only(&self) -> bool {
        self.deploys == Some(Deploys::Changed)
    }

    /// Whether a source is rendered from the repository, and so has a base there.
    pub(crate) fn is_from_repository(&self) -> bool {
        TOOLS.iter().any(|tool| tool.is_from_repository(self))
    }

    /// Whether apps are taken from the cluster, whose code is read only if there is a base.
    pub(crate) fn starts_from_apps(&self) -> bool {
        self.argocd || self.flux
    }

    /// Whether a state is named, or a program that prints one.
    pub(crate) fn has_state(&self) -> bool {
        !(self.stacks.is_empty() && self.pulumi.is_empty() && self.terraform.is_empty())
    }

    /// Every path that is named. These are rooted at the configuration and checked under
    /// `--untrusted`, so the pattern lists each field: a new one does not compile until it is here.
    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let Self {
            command: _,
            deploy_commands,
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
            flux: _,
            namespaces: _,
            exclude_namespaces: _,
            manifests,
            base_manifests,
            base_ref: _,
            offline: _,
            deploys: _,
            default_base_ref: _,
            undeclared: _,
            live,
            invocations: _,
            aim: _,
            expanded_variables: _,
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
        .chain(deploy_commands.iter_mut().map(|script| &mut script.folder))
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
        let has_command = !self.command.is_empty() || !self.deploy_commands.is_empty();
        if has_command || !without_base.descriptions().is_empty() {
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
            offline: self.offline,
            deploys: self.deploys.or(configured.deploys),
            namespaces: if self.namespaces.is_empty() {
                configured.namespaces
            } else {
                self.namespaces
            },
            exclude_namespaces: [self.exclude_namespaces, configured.exclude_namespaces].concat(),
            live: if self.live.is_empty() {
                configured.live
            } else {
                self.live
            },
            ..configured
        }
    }

    pub(super) fn project(&self) -> &Path {
        self.project.as_deref().unwrap_or(Path::new("."))
    }
}
