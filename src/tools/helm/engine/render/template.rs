//! `helm template`, as an upgrade against a cluster's version and APIs, with `get` and `list` only.

use std::path::Path;
use std::process::Command;

use super::habits::{Chance, Habits};
use super::perturb::{Lookups, Traits, perturb};
use super::pin::KeyOrder;
use super::variant::Variant;
use super::{Chart, Renderer};
use crate::cluster::{Access, Api, ReadOnly};
use crate::model::Problem;
use crate::program::Program;
use crate::scratch::cannot_write;
use crate::tools::helm::engine::manifest::split_off_unmanaged;
use crate::tools::helm::engine::{ChartObject, parse_manifest, set};
use crate::value::{FieldPath, Side, Value};

/// What Helm says when a kind is not served or an object is someone else's. The forecast has more
/// to say about those than Helm does, so they must not cost it the render.
const FORESEEN_FAILURES: [&str; 2] = [
    "no matches for kind",
    "cannot be imported into the current release",
];

/// The cluster to render for.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub access: &'a Access,
    pub api: &'a Api,
    pub read_only: &'a ReadOnly,
}

type Finish<'a> = &'a (dyn Fn(Vec<ChartObject>) -> Result<Vec<ChartObject>, Problem> + Sync);

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub chart: &'a Chart,
    pub namespace: &'a str,
    pub release: &'a str,
    pub values: &'a Value,
    /// Whether those take the place of the chart's own defaults, and do not lie over them.
    pub replaces_defaults: bool,
    /// The values to pass with `--set`, which alone makes integers.
    pub integers: &'a [FieldPath],
    pub post_renderer: Option<&'a str>,
    pub post_renderer_arguments: &'a [Value],
    /// What the program that runs Helm does to the objects.
    pub finish: Option<Finish<'a>>,
    /// Where the post-renderer's path starts.
    pub folder: &'a Path,
    pub is_upgrade: bool,
    /// The revision that the deploy will make.
    pub revision: u32,
    /// The major version of the Helm that deployed it last.
    pub helm_major: Option<u32>,
    /// Whether the definitions in `crds/` are wanted too.
    pub with_crds: bool,
    /// Whether the values need not fit the chart's schema.
    pub skips_schema: bool,
    /// None with a dump, or with no cluster.
    pub target: Option<Target<'a>>,
}

impl Request<'_> {
    pub(crate) fn traits(&self) -> Traits {
        let mut traits = self.chart.traits;
        self.values.for_each_scalar("", &mut |_, scalar| {
            traits = traits.with(scalar.as_str().unwrap_or_default())
        });
        traits
    }

    pub(crate) fn chance(&self) -> Chance {
        (self.chart.habits().chance).max(Habits::of_values(self.values).chance)
    }

    /// Whether the order of a map's keys, which is random, may show in the render.
    pub(crate) fn lists_keys(&self) -> bool {
        self.chart.habits().lists_keys
    }

    /// Releases share the copy of a chart that does not care about their revisions.
    fn variant(&self, perturbed: Option<Lookups>) -> Variant {
        let revision = Some(self.revision).filter(|_| self.traits().reads_revision);
        Variant {
            revision: revision.unwrap_or(Variant::ORIGINAL.revision),
            drops_defaults: self.replaces_defaults,
            perturbed,
            pinned: None,
        }
    }

    fn lend_cluster(&self, command: &mut Command) -> Result<(), Problem> {
        let lend = |target: Target<'_>| target.read_only.lend(command, target.access);
        self.target.map_or(Ok(()), lend)
    }

    pub(super) fn parse(&self, output: &str) -> Result<Vec<ChartObject>, Problem> {
        let unreadable = |error| self.failure().quoting(&format!("in its output, {error:#}"));
        parse_manifest(output).map_err(unreadable)
    }

    pub(super) fn failure(&self) -> Problem {
        let cause = format!(
            "helm cannot render the release {}/{}",
            self.namespace, self.release
        );
        Problem::new(
            cause,
            "Fix the chart or its values; `helm template --debug` shows more.",
        )
    }
}

impl Renderer {
    pub(crate) fn render(&self, request: Request<'_>) -> Result<Vec<ChartObject>, Problem> {
        self.render_variant(request.variant(None), request)
    }

    /// A render that differs from the deploy's only in what is volatile.
    pub(crate) fn render_perturbed(
        &self,
        request: Request<'_>,
        lookups: Lookups,
    ) -> Result<Vec<ChartObject>, Problem> {
        let values = perturbed_values(request.values, lookups);
        let request = Request {
            values: &values,
            ..request
        };
        self.render_variant(request.variant(Some(lookups)), request)
    }

    /// The deploy's render, if it calls nothing that is volatile but for the order of keys.
    pub(crate) fn render_pinned(
        &self,
        request: Request<'_>,
        order: KeyOrder,
    ) -> Option<Vec<ChartObject>> {
        let variant = Variant {
            drops_defaults: request.replaces_defaults,
            pinned: Some(order),
            ..Variant::ORIGINAL
        };
        self.render_variant(variant, request).ok()
    }

    /// Whether the only Helm at hand is of another major version than the one that deployed.
    pub(crate) fn has_another_helm(&self, request: Request<'_>) -> bool {
        let version = self.helm_version(request);
        version.is_ok_and(|(major, _)| request.helm_major.is_some_and(|deployed| deployed != major))
    }

    fn helm_version(&self, request: Request<'_>) -> Result<(u32, u32), Problem> {
        self.helm.version(self.helm.nearest_to(request.helm_major))
    }

    /// Whether the chart asks about the cluster, and this render cannot answer it exactly.
    pub(crate) fn is_blind(&self, request: Request<'_>) -> bool {
        let traits = request.traits();
        let asks = traits.looks_up || traits.asks_for_apis;
        match request.target {
            None => asks || traits.asks_for_version,
            Some(_) => asks && self.trust.is_untrusted,
        }
    }

    fn render_variant(
        &self,
        variant: Variant,
        request: Request<'_>,
    ) -> Result<Vec<ChartObject>, Problem> {
        let chart = &request.chart.path_of(variant, &self.helm)?;
        let values = values_file(request.values);
        let run = |command: Command| self.helm.run(command, values.as_bytes(), request.failure());
        let traits = request.traits();
        // Asking the cluster makes a render several times as slow, so only charts that need it do.
        let asks = request
            .target
            .filter(|_| traits.looks_up || traits.asks_for_apis);
        let offline = || self.offline(chart, request, asks).and_then(run);
        let is_foreseen = |problem: &Problem| {
            let words = problem.quote.as_deref().unwrap_or_default();
            FORESEEN_FAILURES.iter().any(|it| words.contains(it))
        };
        let text = if asks.is_none() || self.trust.is_untrusted {
            offline()?
        } else {
            match run(self.online(chart, request)?) {
                Err(problem) if is_foreseen(&problem) => offline()?,
                result => result?,
            }
        };
        let objects = request.parse(&self.post_render(text, request)?)?;
        match request.finish {
            Some(finish) => finish(objects),
            None => Ok(objects),
        }
    }

    pub(super) fn template(&self, chart: &Path, request: Request<'_>) -> Result<Command, Problem> {
        // Values go through standard input, so that no secret is written or is in an argument.
        let binary = self.helm.nearest_to(request.helm_major);
        self.helm.version(binary)?;
        let mut command = binary.command("template --values -");
        command.args(request.with_crds.then_some("--include-crds"));
        command.args(request.skips_schema.then_some("--skip-schema-validation"));
        command
            .arg(format!("--namespace={}", request.namespace))
            .args(request.is_upgrade.then_some("--is-upgrade"));
        for path in request.integers {
            if let Some(Value::Int(number)) = path.follow(request.values, Side::After) {
                command.arg(format!("--set={}={number}", set::spell(path)));
            }
        }
        if let Some(plugin) = self.plugin(request) {
            request.lend_cluster(&mut command)?;
            command.arg(format!("--post-renderer={plugin}"));
            let arguments = request
                .post_renderer_arguments
                .iter()
                .filter_map(Value::as_str);
            command.args(arguments.map(|argument| format!("--post-renderer-args={argument}")));
        }
        command
            .arg(request.release)
            .arg(std::path::absolute(chart).map_err(cannot_write)?);
        Ok(command)
    }

    fn offline(
        &self,
        chart: &Path,
        request: Request<'_>,
        apis_of: Option<Target<'_>>,
    ) -> Result<Command, Problem> {
        let mut command = self.template(chart, request)?;
        command.args(
            request
                .target
                .and_then(|target| target.api.version.as_ref())
                .map(|version| format!("--kube-version={version}")),
        );
        if let Some(target) = apis_of {
            command.args(
                target
                    .api
                    .served_apis()?
                    .iter()
                    .map(|api| format!("--api-versions={api}")),
            );
        }
        Ok(command)
    }

    fn online(&self, chart: &Path, request: Request<'_>) -> Result<Command, Problem> {
        let mut command = self.template(chart, request)?;
        command.args(["--dry-run=server", "--disable-openapi-validation"]);
        // Only with this does Helm 3 use the cluster's APIs; Helm 4 refuses it.
        let version = self.helm_version(request)?;
        command.args((version.0 == 3).then_some("--validate"));
        // Without this, an install fails on an object that exists already.
        command.args((!request.is_upgrade && version >= (3, 17)).then_some("--take-ownership"));
        request.lend_cluster(&mut command)?;
        Ok(command)
    }

    /// To Helm 4, a post-renderer that is no file is the name of a plugin.
    fn plugin<'a>(&self, request: Request<'a>) -> Option<&'a str> {
        request.post_renderer.filter(|name| {
            !self.trust.is_untrusted
                && !is_path(name, request.folder)
                && self.helm_version(request).is_ok_and(|(major, _)| major > 3)
        })
    }

    /// Piping it ourselves makes one program work with both Helms. It also keeps the definitions
    /// from `crds/` out of the pipe, as a deploy does and Helm 3's `template` does not.
    fn post_render(&self, text: String, request: Request<'_>) -> Result<String, Problem> {
        let Some(name) = request
            .post_renderer
            .filter(|_| self.plugin(request).is_none())
        else {
            return Ok(text);
        };
        let cure = "Check that it is executable, reads manifests and prints them.";
        let failure = Problem::new(format!("the post-renderer {name} failed"), cure);
        self.trust
            .require("a post-renderer")
            .map_err(|error| failure.clone().quoting(&error.to_string()))?;
        let folder = std::path::absolute(request.folder.join(".")).map_err(cannot_write)?;
        let path = if is_path(name, &folder) {
            folder.join(name)
        } else {
            name.into()
        };
        let program = Program::new(&self.helm.runtime, path, cure);
        let mut command = program.command();
        request.lend_cluster(&mut command)?;
        let arguments = request.post_renderer_arguments.iter();
        command
            .args(arguments.filter_map(Value::as_str))
            .current_dir(folder);
        let (managed, unmanaged) = split_off_unmanaged(&text);
        let rendered = program.read(command, managed.as_bytes(), failure)?;
        Ok(format!("{rendered}\n{unmanaged}"))
    }
}

/// A chart may execute its values as templates.
pub(super) fn perturbed_values(values: &Value, lookups: Lookups) -> Value {
    let mut values = values.clone();
    values.for_each_scalar_mut(&mut |scalar| {
        if let Value::String(text) = scalar {
            *text = perturb(text, lookups).into();
        }
    });
    values
}

/// Helm reads this JSON as YAML, which refuses some characters and takes others for line breaks.
pub(super) fn values_file(values: &Value) -> String {
    let mut text = String::new();
    for character in values.expose().to_string().chars() {
        match character {
            '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}' => {
                text += &format!("\\u{:04x}", u32::from(character))
            }
            _ => text.push(character),
        }
    }
    // Helm 4 drops an unfinished last line whose length is a multiple of 4096 bytes.
    text + "\n"
}

/// Whether a post-renderer is a file, and not a name to look up.
fn is_path(post_renderer: &str, folder: &Path) -> bool {
    post_renderer.contains('/') || folder.join(post_renderer).is_file()
}
