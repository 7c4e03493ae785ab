//! Tells people, deployers and controllers apart by their field managers.
//!
//! A manager's name is the client's own claim, and many operators are just `manager`, so no list
//! can be complete. A name that nothing speaks for stays unrecognised, and what it adds is a
//! question.

use std::cell::OnceCell;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Deserialize;

use super::written::{Wildcard, Written, any_matches};
use super::{Catalogue, parse};
use crate::kubernetes::{LiveObject, Manager};
use crate::sift::Pair;

/// In the order in which owners are blamed for a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Person,
    /// A tool that deploys, and is not the one that declares this object: a former or a second one.
    OtherDeployer,
    /// The tool that deploys this very object.
    Deployer,
    /// It owns fields that others wrote: a backup tool, or the server's digest of old entries.
    Restorer,
    Unrecognised,
    Controller,
}

impl Role {
    pub(crate) fn may_be_controller(self) -> bool {
        matches!(self, Self::Restorer | Self::Unrecognised | Self::Controller)
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Person => "a person",
            Self::OtherDeployer => "another deployer",
            Self::Deployer => "the deployer",
            Self::Restorer => "a copier of what others wrote",
            Self::Unrecognised => "an unrecognised writer",
            Self::Controller => "a controller",
        }
    }
}

/// A role, and what shows it.
type Reasoned = (Role, &'static str);

const CONFIGURED: &str = "driftsift.yaml lists it under managers";

/// Field managers that driftsift does not know, or takes for something else. `*` is a wildcard.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Managers {
    /// Tools that people use: what they add is real drift.
    people: Vec<Written<Wildcard>>,
    /// Controllers: what they add is not, even if it is risky.
    controllers: Vec<Written<Wildcard>>,
}

#[derive(Deserialize)]
struct Names {
    people: Vec<Written<Wildcard>>,
    libraries: Vec<Written<Wildcard>>,
    deployers: Vec<Written<Wildcard>>,
    restorers: Vec<Written<Wildcard>>,
    controllers: Vec<Written<Wildcard>>,
}

static NAMES: LazyLock<Names> = LazyLock::new(|| parse(include_str!("names.yaml")));

impl Catalogue<'_> {
    /// Whether the user vouches for all that this manager adds.
    pub(crate) fn is_trusted(self, manager: &Manager) -> bool {
        any_matches(&self.managers.controllers, &manager.name)
    }

    /// Whether it is a client library's default name, which says nothing of the program.
    pub(crate) fn is_library(self, manager: &Manager) -> bool {
        self.role_by_configuration(manager).is_none()
            && any_matches(&NAMES.libraries, manager.program())
    }

    /// Whether a name that passes for a person's could also be a program's that runs in the cluster.
    pub(crate) fn may_be_workload(self, manager: &Manager) -> bool {
        self.role_by_configuration(manager).is_none() && !manager.name.starts_with("kubectl")
    }

    /// What a manager of `live` is, if it is not the deployer.
    pub(crate) fn role_by_name(self, manager: &Manager, live: &LiveObject) -> Reasoned {
        let is_among = |names| any_matches(names, manager.program());
        let listed = || self.entries_naming(manager);
        if let Some(role) = self.role_by_configuration(manager) {
            (role, CONFIGURED)
        } else if is_among(&NAMES.libraries) {
            if live.is_run_by(manager) {
                (
                    Role::Controller,
                    "it has a client library's name, and writes the status",
                )
            } else {
                (
                    Role::Person,
                    "it has a client library's name, and does not write the status",
                )
            }
        } else if is_among(&NAMES.people) {
            (
                Role::Person,
                "it has the name of a command line or a console",
            )
        } else if listed().any(|entry| entry.also_people) {
            (
                Role::Person,
                "the catalogue says that this name carries people's edits too",
            )
        } else if is_among(&NAMES.deployers) {
            if reconciles_its_own_kind(manager, live) {
                (
                    Role::Controller,
                    "it is a deployer, and this object is of a kind that it runs",
                )
            } else {
                (
                    Role::OtherDeployer,
                    "it has a deployer's name, and another tool declares the object",
                )
            }
        } else if is_among(&NAMES.restorers) {
            (Role::Restorer, "it has the name of a backup tool")
        } else if manager.is_merged_history() {
            (
                Role::Restorer,
                "the API server has merged older entries into this one",
            )
        } else if live.is_reconciled_by(manager) {
            (
                Role::Controller,
                "it writes the object's status or holds a finalizer on it",
            )
        } else if listed().next().is_some() {
            (Role::Controller, "the catalogue has an entry for this name")
        } else if is_among(&NAMES.controllers) {
            (Role::Controller, "it is named like one")
        } else {
            (
                Role::Unrecognised,
                "no list has its name, and it has neither the status nor a finalizer",
            )
        }
    }

    fn role_by_configuration(self, manager: &Manager) -> Option<Role> {
        let is_person = any_matches(&self.managers.people, &manager.name);
        is_person
            .then_some(Role::Person)
            .or_else(|| self.is_trusted(manager).then_some(Role::Controller))
    }
}

/// A deployer that runs in the cluster is also the controller of its own kinds, such as HelmRelease.
/// A finalizer shows that only in an entry that deploys nothing, since code can declare one.
fn reconciles_its_own_kind(manager: &Manager, live: &LiveObject) -> bool {
    !live.id.kind.is_built_in()
        && any_matches(&NAMES.controllers, manager.program())
        && !manager.applies_server_side()
        && !manager.keeps_last_applied()
        && (live.is_run_by(manager) || live.is_reconciled_by(manager) && !manager.writes_content())
}

/// The role of each manager of one object, worked out when it is first asked for.
#[derive(Default)]
pub(crate) struct Roles(Vec<OnceCell<Reasoned>>);

impl Roles {
    pub(crate) fn of(live: &LiveObject) -> Self {
        Self(vec![OnceCell::new(); live.managers.len()])
    }

    pub(crate) fn with_reason(&self, manager: &Manager, pair: Pair<'_>) -> Reasoned {
        // A manager from an earlier copy of the object has no place here.
        match pair
            .live
            .managers
            .iter()
            .position(|held| held.is_same_entry(manager))
        {
            Some(at) => *self.0[at].get_or_init(|| role(&pair.live.managers[at], pair)),
            None => role(manager, pair),
        }
    }
}

fn role(manager: &Manager, pair: Pair<'_>) -> Reasoned {
    let Pair {
        catalogue,
        deployer,
        declared,
        live,
        ..
    } = pair;
    if let Some(role) = catalogue.role_by_configuration(manager) {
        return (role, CONFIGURED);
    }
    if deployer.is_named(manager) && !reconciles_its_own_kind(manager, live) {
        return (
            Role::Deployer,
            "the tool that declares the object writes under this name",
        );
    }
    let by_name = catalogue.role_by_name(manager, live);
    // Whoever creates an object from a copy owns the first deployer's marks too, and is not that
    // deployer. A script can be the deployer only of an object that bears no such mark.
    let may_deploy = match by_name.0 {
        Role::Person => {
            any_matches(&NAMES.libraries, manager.program())
                && declared.facts.marks.is_empty()
                && live.last_applied().is_none()
        }
        Role::Restorer => false,
        _ => true,
    };
    if may_deploy && deployer.acts_as(manager, declared, live) {
        (
            Role::Deployer,
            "it wrote the deployer's marks, or most of what is declared",
        )
    } else {
        by_name
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn added_by(manager: &str) -> Scene {
        Scene::new("ConfigMap", "data: {}", "data: {a: x}").owned(manager, "data/a")
    }

    #[test]
    fn consoles_command_lines_and_libraries_are_people() {
        for name in [
            "Headlamp 0.44.0 (linux",
            "oc.exe",
            "eksctl",
            "OpenAPI-Generator",
            "Go-http-client",
            "rancher",
        ] {
            assert_eq!(added_by(name).drift(), ["real"], "{name}");
        }
    }

    #[test]
    fn a_name_a_status_or_a_finalizer_shows_a_controller() {
        for scene in [
            added_by("acme-operator"),
            added_by("gatekeeper"),
            added_by("acme").owned("acme", "status/ready"),
            added_by("acme").owned("acme", "metadata/finalizers/=acme"),
            added_by("OpenAPI-Generator").owned("OpenAPI-Generator", "status/ready"),
        ] {
            assert_eq!(scene.drift(), ["controller-addition"]);
        }
    }

    #[test]
    fn another_deployer_is_no_controller_whatever_its_name_ends_in() {
        for name in [
            "kustomize-controller",
            "flux-operator",
            "argocd-controller",
            "pulumi-kubernetes-1a2b3c4d",
            "Terraform",
        ] {
            assert_eq!(
                added_by(name).in_release("shop").drift(),
                ["real"],
                "{name}"
            );
        }
    }

    #[test]
    fn of_another_deployers_annotations_only_its_marks_are_spurious() {
        let annotated = |key: &str| {
            let live = format!("metadata: {{annotations: {{{key}: x}}}}");
            let path = format!("metadata/annotations/{}", key.replace('/', "~"));
            let scene = Scene::new("Ingress", "metadata: {}", &live).in_release("shop");
            scene.owned("argocd-controller", &path).drift()
        };
        assert_eq!(annotated("argocd.argoproj.io/tracking-id"), ["catalogue"]);
        assert_eq!(annotated("example.com/allow-from"), ["real"]);
    }

    #[test]
    fn a_deployer_is_the_controller_of_its_own_kinds() {
        let held = || {
            Scene::new("Widget", "metadata: {}", "metadata: {finalizers: [flux]}")
                .owned("helm-controller", "metadata/finalizers/=flux")
        };
        assert_eq!(held().drift(), ["controller-addition"]);
        assert_eq!(held().in_stack().drift(), ["controller-addition"]);
        let deployed = held().owned("helm-controller", "spec/size").in_stack();
        assert_eq!(deployed.drift(), ["real"]);
    }

    #[test]
    fn to_start_with_kube_shows_nothing() {
        assert_eq!(added_by("kube-fixer").drift(), ["unrecognised-writer"]);
    }

    #[test]
    fn kubectl_stays_a_person_when_it_writes_the_status() {
        assert_eq!(
            added_by("kubectl-patch")
                .owned("kubectl-patch", "status/ready")
                .drift(),
            ["real"]
        );
    }
}
