//! `helm upgrade`, of Helm 3 or Helm 4, as a source.
//!
//! <https://helm.sh/docs/helm/helm_upgrade/>

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::values_file::{self, ValuesFiles};
use crate::input::{self, name_of};
use crate::kubernetes::is_name;
use crate::model::{Hints, Origin, Place};
use crate::secrets::Secrets;
use crate::source::{Declarations, Source, SourceContext, Tree};
use crate::tools::command::{Aim, Grammar, Invocation};
use crate::tools::helm::engine::keep::Layer;
use crate::tools::helm::engine::{
    ChartIntent, Driver, Intent, Occasion, Release, ReleaseInputs, Releases, Renderer,
    UpgradePlanner, Voice, set,
};
use crate::value::{FieldPath, Side, Value};

pub(super) const GRAMMAR: Grammar = Grammar {
    program: "helm",
    verbs: &["upgrade"],
    obeyed: "-i/--install -n/--namespace= --kube-context= --kubeconfig= --create-namespace
        -f/--values= --set= --set-file= --set-json= --set-literal= --set-string=
        --reset-values --reuse-values --reset-then-reuse-values
        --version= --devel --repo= --username= --password= --pass-credentials --ca-file=
        --cert-file= --key-file= --verify --keyring= --dependency-update
        --post-renderer= --post-renderer-args= --skip-schema-validation --skip-crds --no-hooks
        --force --force-replace --force-conflicts --server-side= --take-ownership
        --disable-openapi-validation --history-max=",
    // Waiting and what follows a failure; output and bookkeeping; the deploy's own credentials and
    // its manner of asking. A chart that cannot be fetched without the last two is unchecked.
    harmless: "--atomic --rollback-on-failure --cleanup-on-fail --wait --wait-for-jobs --timeout=
        --color= --colour= --debug --description= --hide-notes --hide-secret
        -l/--labels= -o/--output= --render-subchart-notes --content-cache= --repository-cache=
        --kube-as-group= --kube-as-user= --kube-ca-file= --kube-token= --kube-tls-server-name=
        --kube-insecure-skip-tls-verify --burst-limit= --qps=
        --insecure-skip-tls-verify --plain-http",
    refused: &[
        (
            "--dry-run -h/--help",
            "With it the command deploys nothing. Give the one that does.",
        ),
        (
            "--kube-apiserver=",
            "Leave it out, and name that cluster with driftsift's --kubeconfig or --context.",
        ),
        (
            "--registry-config= --repository-config=",
            "Leave it out, and set HELM_REGISTRY_CONFIG or HELM_REPOSITORY_CONFIG for the check.",
        ),
        (
            "--enable-dns",
            "A check's renders look up no host. Render the chart yourself, and pass --rendered.",
        ),
    ],
};

const DEFAULT_MAX_HISTORY: u32 = 10;

/// Each switch, and its name among a release's inputs.
const SWITCHES: [(&str, &str); 15] = [
    ("--create-namespace", "createNamespace"),
    ("--dependency-update", "dependencyUpdate"),
    ("--devel", "devel"),
    ("--disable-openapi-validation", "disableOpenapiValidation"),
    ("--force", "forceUpdate"),
    ("--force-replace", "forceUpdate"),
    ("--no-hooks", "disableWebhooks"),
    ("--pass-credentials", "passCredentials"),
    ("--reset-then-reuse-values", "resetThenReuseValues"),
    ("--reset-values", "resetValues"),
    ("--reuse-values", "reuseValues"),
    ("--skip-crds", "skipCrds"),
    ("--skip-schema-validation", "skipSchemaValidation"),
    ("--take-ownership", "takeOwnership"),
    ("--verify", "verify"),
];

const OPTIONS: [(&str, &[&str]); 5] = [
    ("--version", &["version"]),
    ("--post-renderer", &["postrender"]),
    ("--repo", &["repositoryOpts", "repo"]),
    ("--username", &["repositoryOpts", "username"]),
    ("--password", &["repositoryOpts", "password"]),
];

/// The files that fetching a chart takes, which are the same for every commit.
const KEY_FILES: [(&str, &[&str]); 4] = [
    ("--keyring", &["keyring"]),
    ("--ca-file", &["repositoryOpts", "caFile"]),
    ("--cert-file", &["repositoryOpts", "certFile"]),
    ("--key-file", &["repositoryOpts", "keyFile"]),
];

/// Also refuses a command that Helm would.
pub(super) fn aim_of(call: &Invocation) -> Result<Aim> {
    ensure!(
        call.operands.len() == 2,
        "it takes a release and a chart, and has {} words that are no flags\nIf a variable is \
         empty, the flag before it takes the next word.",
        call.operands.len()
    );
    ensure!(
        is_name(&call.operands[0]) && namespace_of(call).is_none_or(|it| is_name(&it)),
        "a release and a namespace take lower-case letters, digits and dashes"
    );
    ensure!(
        (call.last("--server-side")).is_none_or(|it| matches!(it, "true" | "false" | "auto")),
        "--server-side takes true, false or auto"
    );
    ensure!(
        setting(call, "", "HELM_KUBEAPISERVER").is_none(),
        "HELM_KUBEAPISERVER is set\nUnset it, and name that cluster with --kubeconfig or --context."
    );
    let kubeconfig = call.last("--kubeconfig").or(call.variable("KUBECONFIG"));
    Ok(Aim {
        kubeconfig: kubeconfig.map(|file| call.folder.join(file)),
        context: setting(call, "--kube-context", "HELM_KUBECONTEXT"),
    })
}

fn namespace_of(call: &Invocation) -> Option<String> {
    setting(call, "--namespace", "HELM_NAMESPACE")
}

/// A flag, or else the variable that Helm takes in its place.
fn setting(call: &Invocation, flag: &str, variable: &str) -> Option<String> {
    let given = call.last(flag).or(call.variable(variable));
    let inherited = || std::env::var(variable).ok().filter(|it| !it.is_empty());
    given.map(str::to_owned).or_else(inherited)
}

pub(super) struct Upgrade(pub Invocation);

impl Source for Upgrade {
    fn read(
        &self,
        tree: &Tree,
        context: &SourceContext<'_>,
        secrets: &Secrets,
    ) -> Result<Declarations> {
        let Self(call) = self;
        let Some(chart) = self.chart(tree)? else {
            return Ok(Declarations::from_files(Vec::new()));
        };
        let renderer = Renderer::new(context.runtime.clone(), context.trust.clone());
        let mut files = ValuesFiles::new(tree, context, &renderer);
        for name in call.all("--values").flat_map(|list| list.split(',')) {
            ensure!(
                name != "-" && !name.contains("://"),
                "helm's --values is a pipe or a URL\nSave it to a file, and name that."
            );
            if let Some(file) = self.locate(name, tree)? {
                files.merge(&file)?;
            }
        }
        let ValuesFiles {
            mut merged,
            places,
            generated,
            ..
        } = files;
        let read = |name: &str| match self.locate(name, tree)? {
            Some(file) => {
                tree.trust.admit_path(&file)?;
                input::read_text(&tree.generated(&file).unwrap_or(file))
            }
            None => Ok(String::new()),
        };
        let [typed, others] = set::assign_flags(&mut merged, |flag| call.all(flag), read)?;
        let (values, values_of_helm_3) = merged.into_values();
        let is_integer =
            |it: &&FieldPath| matches!(it.follow(&values, Side::After), Some(Value::Int(_)));
        let integers = typed.iter().filter(is_integer).cloned().collect();
        let inputs = self.inputs(&chart, values, tree)?;
        secrets.add_named(&inputs);

        let intent = ChartIntent {
            inputs: ReleaseInputs::from(inputs),
            values_of_helm_3,
            integers,
            folder: if tree.is_base() {
                tree.locate(call.folder())?
            } else {
                call.folder.clone()
            },
            hints: Hints::default(),
            planner: Box::new(UpgradePlanner),
        };
        let files = places.clone();
        let release = Release {
            driver: call.variable("HELM_DRIVER").map(Driver::named),
            intent: Some(Intent::Chart(Box::new(intent))),
            forces_conflicts: call.is_on("--force-conflicts"),
            max_history: setting(call, "--history-max", "HELM_MAX_HISTORY")
                .map_or(Some(DEFAULT_MAX_HISTORY), |most| most.parse().ok()),
            layers: Some(Box::new(move || layers(&files))),
            origin: Origin {
                places,
                ..Origin::default()
            },
            per_run: [generated, typed, others].concat(),
            occasion: if call.is_on("--install") {
                Occasion::Always
            } else {
                Occasion::UpgradeOnly
            },
            ..Release::named(
                namespace_of(call).map(Into::into),
                call.operands[0].as_str().into(),
            )
        };
        let mut found = Declarations::from(Releases {
            renderer: Some(renderer),
            ..Releases::new(vec![release], Voice::User)
        });
        found.may_reach_any_file |= call.last("--set-file").is_some();
        Ok(found)
    }
}

/// A command's earlier files are mostly those that other deploys start from too, and nothing in the
/// checkout need show those deploys.
fn layers(files: &[Place]) -> Vec<Layer> {
    let layers = values_file::layers(files, 0).into_iter().rev().zip(files);
    let layers = layers
        .enumerate()
        .map(|(from_last, (layer, place))| match from_last {
            0 => layer,
            _ => layer.closed(format!(
                "{}, which is not the last file",
                name_of(&place.file)
            )),
        });
    layers.rev().collect()
}

impl Upgrade {
    /// None if the branch brings the file, and with it the flag that names it.
    fn locate(&self, name: &str, tree: &Tree) -> Result<Option<PathBuf>> {
        let file = tree.locate(&self.0.folder.join(name))?;
        let is_there = !tree.is_base() || file.exists() || tree.generated(&file).is_some();
        Ok(is_there.then_some(file))
    }

    /// None if the branch brings the chart, and with it the release.
    fn chart(&self, tree: &Tree) -> Result<Option<String>> {
        let named = &self.0.operands[1];
        let path = self.0.folder.join(named);
        if !path.exists() {
            ensure!(
                !named.starts_with(['.', '/']),
                "there is no chart at {}\nRun the check in the folder that the deploy runs in, or \
                 start the command with `cd FOLDER &&`.",
                name_of(&path)
            );
        }
        if !tree.is_base() || !path.exists() {
            return Ok(Some(named.clone()));
        }
        match self.locate(named, tree)? {
            Some(chart) if !chart.exists() || chart == path => bail!(
                "its chart {named} is not in git\nName the folder that the chart is packaged from."
            ),
            chart => Ok(chart.map(|chart| chart.to_string_lossy().into_owned())),
        }
    }

    fn inputs(&self, chart: &str, values: Value, tree: &Tree) -> Result<Value> {
        let (Self(call), mut inputs) = (self, Value::empty_map());
        for (_, input) in SWITCHES.iter().filter(|(flag, _)| call.is_on(flag)) {
            inputs.set_at(&[input], Value::Bool(true));
        }
        // Given no values at all, Helm keeps those of the last revision.
        if values.is_blank() {
            inputs.set_at(&["resetThenReuseValues"], Value::Bool(true));
        }
        if let Some(Ok(is_on)) = call.last("--server-side").map(str::parse) {
            inputs.set_at(&["serverSide"], Value::Bool(is_on));
        }
        for (flag, input) in OPTIONS {
            if let Some(text) = call.last(flag) {
                inputs.set_at(input, text.into());
            }
        }
        for (flag, input) in KEY_FILES {
            if let Some(name) = call.last(flag) {
                let file = std::path::absolute(call.folder.join(name))?;
                inputs.set_at(input, (*file.to_string_lossy()).into());
            }
        }
        if call.last("--post-renderer").is_some() {
            tree.trust.require("a post-renderer")?;
            let arguments = call.all("--post-renderer-args").map(Value::from);
            inputs.set_at(&["postrenderArgs"], Value::List(arguments.collect()));
        }
        inputs.set_at(&["chart"], chart.into());
        inputs.set_at(&["values"], values);
        Ok(inputs)
    }
}
