//! How helmfile is run: by `--helmfile`, or as `helmfile apply` or `helmfile sync` says.
//!
//! <https://helmfile.readthedocs.io/en/latest/#cli-reference>

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::tools::command::{Aim, Grammar, Invocation};
use crate::value::Value;

pub(super) const GRAMMAR: Grammar = Grammar {
    program: "helmfile",
    verbs: &["apply", "sync"],
    obeyed: "-f/--file= -e/--environment= -l/--selector= -n/--namespace= -c/--chart=
        --kube-context= --kubeconfig= -k/--kustomize-binary= --sequential-helmfiles
        --state-values-file= --state-values-set= --state-values-set-string=
        --allow-no-matching-release --oci-plain-http --disable-force-update
        --skip-deps --skip-refresh --include-needs --include-transitive-needs --skip-needs
        --set= --values= --args= --sync-args= --diff-args= --post-renderer= --post-renderer-args=
        --skip-schema-validation --skip-crds --take-ownership --reset-values --reuse-values
        --include-tests",
    // What the diff prints or leaves out, which can only make `apply` deploy less; waiting; output.
    harmless: "--context= --no-hooks --output= --show-secrets --skip-diff-on-install
        --strip-trailing-cr --suppress= --suppress-diff --suppress-output-line-regex=
        --suppress-secrets --validate --detailed-exitcode
        --cascade= --concurrency= --enforce-needs-are-installed --timeout= --wait --wait-for-jobs
        --track-fail-on-error --track-logs --track-mode= --track-timeout=
        --color --no-color --debug --description= --enable-live-output --hide-notes -i/--interactive
        --log-level= -q/--quiet --skip-cleanup --strip-args-values-on-exit-error
        --sync-release-labels --enforce-plugin-verification",
    refused: &[
        (
            "-h/--help",
            "With it the command deploys nothing. Give the one that does.",
        ),
        (
            "-b/--helm-binary=",
            "Leave it out, and set HELM_BIN for the check.",
        ),
    ],
};

/// The flags that every one of our own runs of helmfile gets as the deploy does.
const FOR_ALL: &[&str] = &[
    "--allow-no-matching-release",
    "--chart",
    "--disable-force-update",
    "--kube-context",
    "--kustomize-binary",
    "--namespace",
    "--oci-plain-http",
    "--sequential-helmfiles",
    "--skip-deps",
    "--skip-refresh",
    "--state-values-file",
    "--state-values-set",
    "--state-values-set-string",
];

/// Those that only a render takes.
const FOR_RENDERS: &[&str] = &[
    "--args",
    "--post-renderer",
    "--post-renderer-args",
    "--set",
    "--skip-schema-validation",
    "--values",
];

const FOR_NEEDS: &[&str] = &[
    "--include-needs",
    "--include-transitive-needs",
    "--skip-needs",
];

#[derive(Clone, Default)]
pub(super) struct Deploy {
    /// From the working folder.
    pub file: PathBuf,
    pub environment: Option<String>,
    /// None where the user has named only the file. That is taken for a sync of all.
    call: Option<Invocation>,
}

impl Deploy {
    pub(super) fn of_file(file: &Path, environment: Option<&str>) -> Self {
        Self {
            file: file.to_owned(),
            environment: environment.map(str::to_owned),
            call: None,
        }
    }

    pub(super) fn of_command(call: &Invocation) -> Result<Self> {
        ensure!(
            call.operands.is_empty(),
            "it has a word that is no flag\nChoose releases with --selector."
        );
        let inherited = std::env::var("HELMFILE_FILE_PATH").ok();
        let named = (call.last("--file"))
            .or(call.variable("HELMFILE_FILE_PATH"))
            .or(inherited.as_deref());
        ensure!(
            named != Some("-"),
            "its file is a pipe\nSave that, and name it."
        );
        let usual = ["helmfile.yaml", "helmfile.yaml.gotmpl", "helmfile.d"];
        let file = named.or_else(|| usual.into_iter().find(|it| call.folder.join(it).exists()));
        let file = file.context(
            "there is no helmfile here\nRun the check in the folder that the deploy runs in, or \
             start the command with `cd FOLDER &&`.",
        )?;
        let environment = call.last("--environment");
        Ok(Self {
            file: call.folder.join(file),
            environment: (environment.or(call.variable("HELMFILE_ENVIRONMENT"))).map(str::to_owned),
            call: Some(call.clone()),
        })
    }

    pub(super) fn aim(&self) -> Option<Aim> {
        let call = self.call.as_ref()?;
        let kubeconfig = call.last("--kubeconfig").or(call.variable("KUBECONFIG"));
        let context = call.last("--kube-context");
        Some(Aim {
            kubeconfig: kubeconfig.map(|file| call.folder.join(file)),
            context: (context.or(call.variable("HELMFILE_KUBE_CONTEXT"))).map(str::to_owned),
        })
    }

    /// Where helmfile runs.
    pub(super) fn folder(&self) -> &Path {
        (self.call.as_ref()).map_or(Path::new("."), Invocation::folder)
    }

    /// What the command sets, save the way to the cluster: our runs get one that only reads.
    pub(super) fn variables(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.call.iter().flat_map(|call| &call.variables);
        let all = all.map(|(name, value)| (name.as_str(), value.as_str()));
        all.filter(|(name, _)| *name != "KUBECONFIG" && !name.starts_with("HELM_KUBE"))
    }

    /// One of Helm's variables, which it takes where helmfile gives it no flag.
    pub(super) fn variable(&self, name: &str) -> Option<String> {
        let given = self.call.as_ref().and_then(|call| call.variable(name));
        let inherited = || std::env::var(name).ok().filter(|text| !text.is_empty());
        given.map(str::to_owned).or_else(inherited)
    }

    fn flags(&self, names: &[&str]) -> Vec<String> {
        let given = self.call.iter().flat_map(|call| call.among(names));
        Vec::from_iter(given.map(|(name, value)| format!("{name}={value}")))
    }

    pub(super) fn common_flags(&self) -> Vec<String> {
        self.flags(FOR_ALL)
    }

    pub(super) fn render_flags(&self) -> Vec<String> {
        self.flags(FOR_RENDERS)
    }

    pub(super) fn selectors(&self) -> Vec<String> {
        self.flags(&["--selector"])
    }

    /// The flags that add to the selected releases those that they need.
    pub(super) fn needs_flags(&self) -> Vec<String> {
        self.flags(FOR_NEEDS)
    }

    /// The values that the command line gives, to the charts or to the helmfile itself.
    pub(super) fn assignments(&self) -> impl Iterator<Item = (&'static str, &str)> {
        const FLAGS: &[&str] = &["--set", "--state-values-set", "--state-values-set-string"];
        self.call.iter().flat_map(|call| call.among(FLAGS))
    }

    /// What the flags say of every release, in the words of a helmfile.
    pub(super) fn overrides(&self) -> Value {
        let mut settings = Value::empty_map();
        let Some(call) = &self.call else {
            return settings;
        };
        for (flag, key) in [
            ("--args", "args"),
            ("--sync-args", "syncArgs"),
            ("--diff-args", "diffArgs"),
        ] {
            if let Some(text) = call.last(flag) {
                settings.set_at(&[key], Value::List(vec![text.into()]));
            }
        }
        for (flag, key, value) in [
            ("--skip-crds", "skipCRDs", true),
            ("--take-ownership", "takeOwnership", true),
            ("--reuse-values", "reuseValues", true),
            ("--reset-values", "reuseValues", false),
        ] {
            if call.is_on(flag) {
                settings.set_at(&[key], Value::Bool(value));
            }
        }
        settings
    }

    /// Whether it leaves out a release that renders as it is recorded. It cannot be told to if the
    /// diff looks at the cluster, or at tests, whose names are often random.
    pub(super) fn skips_what_is_recorded(&self) -> bool {
        let applies = |call: &Invocation| call.verb == "apply" && !call.is_on("--include-tests");
        self.call.as_ref().is_some_and(applies)
            && self.variable("HELM_DIFF_THREE_WAY_MERGE").as_deref() != Some("true")
    }
}
