//! `kubectl apply` as a source. It says what the live objects only hint at: which files are read,
//! how they are written, and whether anything is deleted.
//!
//! <https://kubernetes.io/docs/reference/kubectl/generated/kubectl_apply/>

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::deployer::Applier;
use super::kustomization;
use super::read::{CONVENTIONS, ManifestsAt};
use crate::diff::Difference;
use crate::input::{is_stdin, name_of};
use crate::kubernetes::body::CLIENT_SIDE_APPLY;
use crate::kubernetes::{LiveObject, Manager, Owner, Selector, is_name};
use crate::model::{
    Action, Declared, Force, Plan, ServerSide, WhenNoNamespace, WriteStrategy, Writer,
};
use crate::secrets::Secrets;
use crate::sift::{Deployer, Drift, Judged, LastWrite, Pair};
use crate::source::{Conventions, Declarations, FileSource, Source, SourceContext, Tree};
use crate::tools::command::{Aim, Grammar, Invocation};
use crate::value::Value;

pub(super) const GRAMMAR: Grammar = Grammar {
    program: "kubectl",
    verbs: &["apply"],
    obeyed: "-f/--filename= -k/--kustomize= -R/--recursive -l/--selector= -n/--namespace=
        --context= --kubeconfig= --server-side --force-conflicts --field-manager= --force --prune
        --all --overwrite --validate",
    // Waiting and output; the deploy's own credentials, and its manner of asking.
    harmless: "--cascade --grace-period= --timeout= --wait --openapi-patch
        --allow-missing-template-keys -o/--output= --show-managed-fields --template=
        --log-flush-frequency= --profile= --profile-output= -v/--v= --vmodule= --warnings-as-errors
        --as= --as-group= --as-uid= --as-user-extra= --certificate-authority= --client-certificate=
        --client-key= --insecure-skip-tls-verify --password= --tls-server-name= --token= --user=
        --username= --cache-dir= --disable-compression --match-server-version --request-timeout=",
    refused: &[
        (
            "--dry-run -h/--help",
            "With it the command deploys nothing. Give the one that does.",
        ),
        (
            "-s/--server= --cluster=",
            "Leave it out, and name that cluster with driftsift's --kubeconfig or --context.",
        ),
        (
            "--prune-allowlist= --applyset=",
            "Leave it out. With --prune alone, whatever leaves the files counts as deleted.",
        ),
        (
            "--subresource= --kuberc=",
            "Leave it out, or check the files with --manifests.",
        ),
    ],
};

/// Also refuses a command that kubectl would.
pub(super) fn aim_of(call: &Invocation) -> Result<Aim> {
    ensure!(
        call.operands.is_empty(),
        "it has a word that is no flag\nGive each file its own -f."
    );
    ensure!(
        call.last("--filename").is_some() != call.last("--kustomize").is_some(),
        "it takes either -f or -k"
    );
    ensure!(
        !call.all("--filename").any(|name| name.contains("://")),
        "a file is a URL\nSave it in the repository, and name that."
    );
    ensure!(
        call.last("--overwrite").is_none() || call.is_on("--overwrite"),
        "driftsift cannot follow --overwrite=false\nLeave it out: what the check then calls \
         overwritten, the deploy fails on."
    );
    ensure!(
        call.is_on("--server-side") || !call.is_on("--force-conflicts"),
        "--force-conflicts needs --server-side"
    );
    ensure!(
        !call.is_on("--force") || !call.is_on("--server-side") && !call.is_on("--prune"),
        "kubectl refuses --force beside --server-side or --prune"
    );
    ensure!(
        !call.is_on("--prune") || call.is_on("--all") != call.last("--selector").is_some(),
        "--prune needs either --selector or --all"
    );
    ensure!(
        call.last("--namespace").is_none_or(is_name),
        "a namespace takes lower-case letters, digits and dashes"
    );
    selector_of(call)?;
    let kubeconfig = call.last("--kubeconfig").or(call.variable("KUBECONFIG"));
    Ok(Aim {
        kubeconfig: kubeconfig.map(|file| call.folder.join(file)),
        context: call.last("--context").map(str::to_owned),
    })
}

fn selector_of(call: &Invocation) -> Result<Selector> {
    Selector::parse(call.last("--selector").unwrap_or_default())
        .context("its --selector is no label selector")
}

/// One of the paths that a command applies.
pub(super) struct Applied {
    call: Invocation,
    path: PathBuf,
    /// Whether no other source has manifests, which might be applied before these.
    is_alone: bool,
}

impl Applied {
    pub(super) fn all(call: &Invocation, is_alone: bool) -> Vec<Self> {
        let files = call.all("--filename").flat_map(|list| list.split(','));
        let applied = |name: &str| Self {
            call: call.clone(),
            is_alone,
            path: match name {
                "-" => name.into(),
                _ => call.folder.join(name),
            },
        };
        files.chain(call.last("--kustomize")).map(applied).collect()
    }

    /// The files that kubectl reads, or the kustomization that it builds.
    fn parts(&self, tree: &Tree) -> Result<Vec<PathBuf>> {
        let located = tree.locate(&self.path)?;
        let is_kustomization = self.call.last("--kustomize").is_some();
        ensure!(
            is_kustomization == kustomization::file_at(&located).is_some() || !located.exists(),
            "{} is {} kustomization, so kubectl takes it with {}",
            name_of(&located),
            if is_kustomization { "no" } else { "a" },
            if is_kustomization { "-f" } else { "-k" },
        );
        if is_kustomization || is_stdin(&self.path) || !located.is_dir() {
            return Ok(vec![self.path.clone()]);
        }
        let depth = if self.call.is_on("--recursive") {
            usize::MAX
        } else {
            1
        };
        let mut files = Vec::new();
        for entry in WalkDir::new(&located).max_depth(depth).sort_by_file_name() {
            let file = entry?.into_path();
            let ending = file.extension().and_then(|it| it.to_str());
            if matches!(ending, Some("json" | "yaml" | "yml")) && !file.is_dir() {
                tree.trust.admit_path(&file)?;
                files.push(self.path.join(file.strip_prefix(&located)?));
            }
        }
        Ok(files)
    }

    fn deployer(&self) -> Kubectl {
        let is_server_side = self.call.is_on("--server-side");
        let usual = if is_server_side {
            "kubectl"
        } else {
            CLIENT_SIDE_APPLY
        };
        Kubectl {
            writer: Writer {
                name: self.call.last("--field-manager").unwrap_or(usual).into(),
                applies_server_side: is_server_side,
            },
            forces_conflicts: self.call.is_on("--force-conflicts"),
            is_strict: !matches!(
                self.call.last("--validate"),
                Some("false" | "warn" | "ignore")
            ),
        }
    }
}

const fn conventions<const FORCES: bool>(prunes: bool) -> Conventions {
    const KEPT: &str =
        "It leaves the files, and stays in the cluster, since the command has no --prune.";
    Conventions {
        replaces_if_refused: |_| FORCES,
        keep_mark: |_| false,
        never_prunes: if prunes { None } else { Some(KEPT) },
        ..CONVENTIONS
    }
}

impl FileSource for Applied {
    fn path(&self) -> &Path {
        &self.path
    }

    fn conventions(&self) -> &'static Conventions {
        match (self.call.is_on("--force"), self.call.is_on("--prune")) {
            (true, _) => &const { conventions::<true>(false) },
            (false, true) => &const { conventions::<false>(true) },
            (false, false) => &const { conventions::<false>(false) },
        }
    }

    fn is_built(&self) -> bool {
        super::kustomization::file_at(&self.path).is_some()
    }
}

impl Source for Applied {
    fn read(
        &self,
        tree: &Tree,
        context: &SourceContext<'_>,
        secrets: &Secrets,
    ) -> Result<Declarations> {
        let mut found = Declarations::from_files(Vec::new());
        for part in self.parts(tree)? {
            let mut of_part = ManifestsAt(part).read(tree, context, secrets)?;
            for build in std::mem::take(&mut of_part.more) {
                of_part.add(build.read(tree, context, secrets)?);
            }
            found.add(of_part);
        }
        let selector = selector_of(&self.call)?;
        let unselected = found.objects.extract_if(.., |object| {
            let body = object.declared.recorded.as_ref();
            !selector.selects(body.unwrap_or(&Value::Null))
        });
        (found.outcome).pass_over("objects that the selector leaves out", unselected.count());

        // kubectl looks up every kind first, and then writes the objects in the order of its files.
        let mut awaited = HashSet::new();
        for object in found.objects.iter_mut().rev() {
            let (declared, deployer) = (&mut object.declared, self.deployer());
            let namespace = self.call.last("--namespace");
            if let Some(given) = namespace.filter(|_| declared.id.kind.seems_namespaced()) {
                let own = declared.id.namespace.get_or_insert_with(|| given.into());
                ensure!(
                    own == given || tree.is_base(),
                    "{} {} is declared in the namespace {own}, and kubectl refuses that beside \
                     --namespace {given}\nDrop one of the two.",
                    declared.id.kind.name,
                    declared.id.name
                );
            }
            let facts = Arc::make_mut(&mut declared.facts);
            facts.creator = deployer.writer.clone();
            facts.forces_conflicts = deployer.forces_conflicts;
            let id = &declared.id;
            if id.kind.is("Namespace") && self.is_alone {
                awaited.insert(id.name.clone());
            }
            let is_too_early =
                awaited.contains(id.namespace.as_ref().unwrap_or(&context.namespace));
            // Where there is no base, the files are applied as they are.
            declared.plan = Some(Box::new(Plan {
                action: Action::Update,
                replaces_if_refused: self.call.is_on("--force"),
                resolves_kinds_first: self.is_alone && id.kind.is("CustomResourceDefinition"),
                when_no_namespace: if is_too_early {
                    WhenNoNamespace::FailAtOnce
                } else {
                    WhenNoNamespace::Fail
                },
                ..Plan::default()
            }));
            object.deployer = Box::new(deployer);
        }
        found.outcome.has_plan = true;
        Ok(found)
    }
}

/// Whoever has applied the objects so far, the next deploy is this command.
struct Kubectl {
    writer: Writer,
    forces_conflicts: bool,
    is_strict: bool,
}

impl Deployer for Kubectl {
    fn is_named(&self, manager: &Manager) -> bool {
        let is_ours = manager.name == self.writer.name
            && manager.applies_server_side() == self.writer.applies_server_side;
        is_ours || manager.name.starts_with("kubectl") && Applier.is_named(manager)
    }

    fn acts_as(&self, manager: &Manager, declared: &Declared, live: &LiveObject) -> bool {
        !live.managers.iter().any(|other| self.is_named(other))
            && (Applier.is_named(manager) || Applier.acts_as(manager, declared, live))
    }

    fn last_write(&self, owner: Owner<'_>, drift: &Drift<'_>) -> LastWrite {
        Applier.last_write(owner, drift)
    }

    fn strategy(&self, _: Pair<'_>) -> WriteStrategy {
        if !self.writer.applies_server_side {
            return WriteStrategy::ThreeWayFromLastApplied;
        }
        WriteStrategy::ServerSide(ServerSide {
            forces: if self.forces_conflicts {
                Force::Everybody
            } else {
                Force::Nobody
            },
            ..ServerSide::default()
        })
    }

    fn applies_as(&self, _: Pair<'_>) -> Option<&str> {
        Some(&self.writer.name)
    }

    fn is_strict(&self, _: Pair<'_>) -> bool {
        self.is_strict
    }

    fn sift_sealed<'a>(&self, pair: Pair<'a>, difference: Difference<'a>) -> Vec<Judged<'a>> {
        Applier.sift_sealed(pair, difference)
    }
}
