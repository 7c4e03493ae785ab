//! The sources that the user names, by flags or in `driftsift.yaml`.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::input::{is_stdin, name_of};

/// What to check. Sources combine.
#[derive(Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[command(next_help_heading = "Sources")]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[schemars(rename = "Sources")]
pub(crate) struct Selection {
    /// A Pulumi stack export or checkpoint, or - for standard input
    #[arg(long = "stack", value_name = "FILE")]
    pub stacks: Vec<PathBuf>,
    /// The output of `pulumi preview --json`, as a digest or as events
    #[arg(long = "preview", value_name = "FILE")]
    pub previews: Vec<PathBuf>,
    /// Run the Pulumi CLI, and read this stack's export from a pipe
    #[arg(long, value_name = "STACK")]
    pub pulumi: Option<String>,
    /// Run a preview of the --pulumi stack too
    #[arg(long)]
    pub pulumi_preview: bool,
    /// The Pulumi project's folder, where chart paths and source positions start [default: .]
    #[arg(long, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// A file with a `releases:` list, to render with helm
    #[arg(long = "spec", value_name = "FILE")]
    pub specs: Vec<PathBuf>,
    /// What helmfile or a script renders for a release; give two renders to show what is volatile
    #[arg(long, value_name = "[NAMESPACE/]NAME=FILE")]
    #[schemars(with = "Vec<String>")]
    pub rendered: Vec<Rendering>,
    /// A Helm release, as Helm recorded it
    #[arg(long = "release", value_name = "[NAMESPACE/]NAME")]
    #[schemars(with = "Vec<String>")]
    pub releases: Vec<ReleaseName>,
    /// Every Helm release, in all namespaces unless --namespace is given
    #[arg(long, short = 'A')]
    pub all_releases: bool,
    /// The namespace of whatever names none [default: the context's]
    #[arg(long, short = 'n')]
    pub namespace: Option<String>,
    /// A manifest file, a folder of them, or - for standard input
    #[arg(long, short = 'f', value_name = "PATH")]
    pub manifests: Vec<PathBuf>,
    /// The manifests as they were last deployed, to compare with --manifests
    #[arg(long, value_name = "PATH")]
    pub base_manifests: Vec<PathBuf>,
    /// Read `kubectl get -o json|yaml --show-managed-fields` output in place of a cluster
    #[arg(long, value_name = "DUMP", help_heading = "Cluster")]
    pub live: Vec<PathBuf>,
}

impl Selection {
    pub(crate) fn descriptions(&self) -> Vec<String> {
        let files = [
            ("stack", &self.stacks),
            ("preview", &self.previews),
            ("spec", &self.specs),
            ("manifests", &self.manifests),
            ("base manifests", &self.base_manifests),
        ];
        let files = files.into_iter().flat_map(|(what, paths)| {
            paths
                .iter()
                .map(move |path| format!("{what} {}", name_of(path)))
        });
        let with_preview = if self.pulumi_preview {
            " with its preview"
        } else {
            ""
        };
        let within = self
            .namespace
            .as_ref()
            .map(|namespace| format!(" in {namespace}"))
            .unwrap_or_default();
        let mut descriptions: Vec<String> = files
            .chain(
                self.pulumi
                    .iter()
                    .map(|stack| format!("Pulumi stack {stack}{with_preview}")),
            )
            .chain(
                self.rendered
                    .iter()
                    .map(|rendering| format!("rendered {}", name_of(&rendering.file))),
            )
            .chain(
                self.releases
                    .iter()
                    .map(|release| format!("release {release}")),
            )
            .chain(self.all_releases.then(|| format!("all releases{within}")))
            .collect();
        descriptions.sort();
        descriptions
    }

    pub(super) fn has_plan(&self) -> bool {
        let files = [&self.previews, &self.specs, &self.base_manifests];
        self.pulumi_preview
            || !self.rendered.is_empty()
            || files.iter().any(|paths| !paths.is_empty())
    }

    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        [
            &mut self.stacks,
            &mut self.previews,
            &mut self.specs,
            &mut self.manifests,
            &mut self.base_manifests,
            &mut self.live,
        ]
        .into_iter()
        .flatten()
        .chain(&mut self.project)
        .chain(
            self.rendered
                .iter_mut()
                .map(|rendering| &mut rendering.file),
        )
    }

    /// These flags over the configuration's sources. Any source flag replaces all of those.
    pub(crate) fn over(self, configured: Self) -> Self {
        if !self.descriptions().is_empty() {
            return self;
        }
        Self {
            pulumi_preview: self.pulumi_preview || configured.pulumi_preview,
            project: self.project.or(configured.project),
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
            !self.pulumi_preview || self.pulumi.is_some(),
            "--pulumi-preview needs --pulumi STACK"
        );
        ensure!(
            self.base_manifests.is_empty() || !self.manifests.is_empty(),
            "--base-manifests needs --manifests to compare with"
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

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct ReleaseName {
    pub namespace: Option<String>,
    pub name: String,
}

impl fmt::Display for ReleaseName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.namespace {
            Some(namespace) => write!(formatter, "{namespace}/{}", self.name),
            None => formatter.write_str(&self.name),
        }
    }
}

/// Whether Kubernetes allows this as the name of a namespace or a release.
pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '.')
}

impl FromStr for ReleaseName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (namespace, name) = text
            .split_once('/')
            .map_or((None, text), |(namespace, name)| (Some(namespace), name));
        if !is_name(name) || !namespace.is_none_or(is_name) {
            return Err(
                "a release is NAME or NAMESPACE/NAME, in lower case, as `helm list -A` shows it",
            );
        }
        Ok(Self {
            namespace: namespace.map(str::to_owned),
            name: name.to_owned(),
        })
    }
}

impl TryFrom<String> for ReleaseName {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Rendering {
    pub release: ReleaseName,
    pub file: PathBuf,
}

impl FromStr for Rendering {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (release, file) = text
            .split_once('=')
            .ok_or("name the release and the file, as in shop/api=api.yaml")?;
        Ok(Self {
            release: release.parse()?,
            file: file.into(),
        })
    }
}

impl TryFrom<String> for Rendering {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
