//! One folder for each tool: how its files are read, its own rules, and what is known about its
//! writes. Nothing outside this folder names a tool.

mod absorbed;
pub(crate) mod argocd;
pub(crate) mod checkout_files;
pub(crate) mod command;
pub(crate) mod declared_by;
pub(crate) mod flux;
pub(crate) mod helm;
pub(crate) mod helmfile;
mod hotfix;
pub(crate) mod json_pointer;
pub(crate) mod likeness;
pub(crate) mod manifests;
mod mistakes;
mod places;
pub(crate) mod pulumi;
mod sealed;
mod selection;
mod state_files;
pub(crate) mod terraform;

use std::path::PathBuf;

use anyhow::Result;

use crate::cluster::{Clusters, StateSecret};
use crate::input::name_of;
use crate::model::Problem;
use crate::secrets::{Secrecy, Secrets, WithSecrets, names_a_credential};
use crate::sift::About;
use crate::source::{self, Base, Declarations, Expansion, ManagedObject, Roots, SourceContext};

use command::{Grammar, Invocation};
pub(crate) use hotfix::{Hotfix, Proposal, Way};
pub(crate) use manifests::mark_like;
pub(crate) use selection::Selection;
use state_files::{StateFile, StateFiles};

/// No tool depends on its place in this list.
const TOOLS: &[&dyn Tool] = &[
    &StateFiles,
    &terraform::Terraform,
    &pulumi::Pulumi,
    &manifests::Manifests,
    &helmfile::Helmfile,
    &argocd::ArgoCd,
    &flux::Flux,
    &helm::source::Helm,
];

pub(crate) const STATE_SECRETS: &[StateSecret] = &[helm::engine::RECORD_SECRET];

/// The labels and annotations by which tools say that an object is theirs.
pub(crate) const OWNERSHIP_MARKS: &[&str] = &[
    "app.kubernetes.io/managed-by",
    "meta.helm.sh/release-name",
    argocd::TRACKING_ID,
    flux::KUSTOMIZATION_LABEL,
];

/// The kinds in which a tool says how it deploys other objects, by API version and name.
pub(crate) const DEPLOYING_KINDS: &[(&str, &str)] = &[flux::KUSTOMIZATION];

trait Tool {
    /// The selected sources that are this tool's, as a report names them.
    fn describe(&self, _selection: &Selection) -> Vec<String> {
        Vec::new()
    }

    /// Whether one of them says what a deploy would do.
    fn has_plan(&self, _selection: &Selection) -> bool {
        false
    }

    /// Whether one of them is rendered from the repository, and so has a base there.
    fn is_from_repository(&self, _selection: &Selection) -> bool {
        false
    }

    /// The flags of its deploy command, if a check can take that.
    fn grammar(&self) -> Option<&'static Grammar> {
        None
    }

    /// Selects what one such command deploys. The command itself is kept in the selection too.
    fn take_command(&self, _call: &Invocation, _selection: &mut Selection) -> Result<()> {
        Ok(())
    }

    /// Adds them to those that loading starts from.
    fn select(&self, _selection: &Selection, _roots: &mut Roots) {}

    /// Has its say in what all the sources declare, once that is known.
    fn amend(&self, _expansion: &mut Expansion, _clusters: &Clusters, _secrets: &Secrets) {}

    /// How to write into the code those of the hotfixes that are in its own objects.
    fn keep<'a>(
        &self,
        _hotfixes: &'a [Hotfix<'a>],
        _context: &'a SourceContext<'a>,
        _secrets: &'a Secrets,
    ) -> Vec<Proposal<'a>> {
        Vec::new()
    }

    /// The rules that hold only for what this tool deploys.
    fn rules(&self) -> Vec<&'static About> {
        Vec::new()
    }
}

/// Reads every selected source.
pub(crate) fn load(
    selection: &Selection,
    context: &SourceContext<'_>,
) -> WithSecrets<Result<Declarations>> {
    WithSecrets::gather(|secrets| {
        let variables = selection.expanded_variables.iter();
        let expanded = variables.filter_map(|name| Some((name.clone(), std::env::var(name).ok()?)));
        let assigned = selection
            .invocations
            .iter()
            .flat_map(|it| it.variables.clone());
        for (_, value) in expanded
            .chain(assigned)
            .filter(|(name, _)| names_a_credential(name))
        {
            secrets.add(&value, Secrecy::Credential);
        }
        let mut roots = Roots {
            base: committed_base(selection),
            ..Roots::default()
        };
        for tool in TOOLS {
            tool.select(selection, &mut roots);
        }
        let mut found = source::load(roots, context, secrets)?;
        found.outcome.sources = selection.descriptions();
        let outcome = &mut found.outcome;
        outcome.has_plan |= selection.has_plan();
        if !outcome.has_plan && outcome.unforeseen.is_empty() && outcome.unchecked.is_empty() {
            let problem = Problem::new(
                "no source says what a deploy would do",
                "To see what a deploy does, add its command, a spec, a helmfile, a preview, or \
                 manifests with a base.",
            );
            outcome.could_not_foresee(problem, None);
        }
        Ok(found)
    })
}

/// What the selected sources that are files declare in an earlier commit.
pub(crate) fn load_commit(
    selection: &Selection,
    commit: &str,
    context: &SourceContext<'_>,
    secrets: &Secrets,
) -> Option<Vec<ManagedObject>> {
    let mut roots = Roots::default();
    for tool in TOOLS {
        tool.select(selection, &mut roots);
    }
    source::read_commit(&roots.files, commit, context, secrets)
}

fn committed_base(selection: &Selection) -> Base {
    let reference = (selection.base_ref.clone()).or_else(|| selection.default_base_ref.clone());
    reference.map_or(Base::None, |reference| Base::Commit {
        reference,
        is_default: selection.base_ref.is_none(),
    })
}

pub(crate) fn amend(expansion: &mut Expansion, clusters: &Clusters, secrets: &Secrets) {
    TOOLS
        .iter()
        .for_each(|tool| tool.amend(expansion, clusters, secrets));
}

/// What the tools propose for these hotfixes. No two answer for the same one.
pub(crate) fn keep<'a>(
    hotfixes: &'a [Hotfix<'a>],
    context: &'a SourceContext<'a>,
    secrets: &'a Secrets,
) -> Vec<Proposal<'a>> {
    Vec::from_iter(
        TOOLS
            .iter()
            .flat_map(|tool| tool.keep(hotfixes, context, secrets)),
    )
}

pub(crate) fn rules() -> impl Iterator<Item = &'static About> {
    let of_tools = TOOLS.iter().flat_map(|tool| tool.rules());
    of_tools.chain([&sealed::SEALED_UNMOVED, &sealed::SEALED_MOVED])
}

fn describe_files(what: &str, files: &[PathBuf]) -> impl Iterator<Item = String> {
    files
        .iter()
        .map(move |file| format!("{what} {}", name_of(file)))
}
