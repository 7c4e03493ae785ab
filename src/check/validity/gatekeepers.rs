//! The validating webhooks and policies of a cluster, and the parameters of those policies.

use std::sync::Arc;

use crate::cluster::{Cluster, Failure, Listing};
use crate::kubernetes::admission::{self, GROUP, Scope};
use crate::kubernetes::{Kind, LiveObject, ObjectId};
use crate::memo::Memo;
use crate::source::Rights;
use crate::value::{Text, Value};

const WEBHOOKS: &str = "ValidatingWebhookConfiguration";
pub(super) const POLICY: &str = "ValidatingAdmissionPolicy";
pub(super) const BINDING: &str = "ValidatingAdmissionPolicyBinding";

/// A kind, a namespace, and a name if only one object is wanted.
type Selection = (Kind, Option<Text>, Option<Text>);
type Objects = Vec<Arc<LiveObject>>;

pub(super) struct Gatekeepers {
    pub webhooks: Result<Vec<Scope>, Failure>,
    pub policies: Result<Vec<Bound>, Failure>,
    params: Memo<Selection, Result<Objects, Failure>>,
}

/// A policy, and a binding that has it deny requests.
pub(super) struct Bound {
    pub policy: Arc<LiveObject>,
    pub binding: Arc<LiveObject>,
    pub scope: Scope,
}

fn kind(name: &str) -> Kind {
    Kind::new(&format!("{GROUP}/v1"), name)
}

impl Gatekeepers {
    pub(super) fn of(cluster: &Cluster) -> Self {
        let webhooks = cluster.list(&kind(WEBHOOKS), Listing::default());
        let scopes = |all: Objects| {
            all.iter()
                .flat_map(|it| Scope::webhooks(&it.body))
                .collect()
        };
        Self {
            webhooks: webhooks.map(scopes),
            policies: policies(cluster),
            params: Memo::default(),
        }
    }

    /// The objects that a binding gives its policy for a write in `namespace`.
    pub(super) fn params(
        &self,
        cluster: &Cluster,
        bound: &Bound,
        namespace: Option<&Text>,
    ) -> Result<Objects, Failure> {
        let reference = bound.reference().unwrap_or(&Value::Null);
        let served = bound.param_kind().map(|kind| cluster.resolve(&kind));
        let Some(served) = served.transpose()?.flatten() else {
            return Ok(Vec::new());
        };
        let own = reference.str_at(&["namespace"]).map(Text::from);
        let namespace = own.or(namespace.cloned()).filter(|_| served.is_namespaced);
        let (kind, name) = (served.kind, reference.str_at(&["name"]).map(Text::from));
        let mut found =
            self.params.get(
                (kind.clone(), namespace.clone(), name.clone()),
                || match name {
                    Some(name) => Ok(Vec::from_iter(cluster.get(&ObjectId {
                        kind,
                        namespace,
                        name,
                    })?)),
                    None => cluster.list(
                        &kind,
                        Listing {
                            namespace: namespace.as_deref(),
                            ..Listing::default()
                        },
                    ),
                },
            )?;
        found.retain(|it| admission::selects(reference.get("selector"), &it.body));
        Ok(found)
    }
}

impl Bound {
    pub(super) fn reference(&self) -> Option<&Value> {
        self.binding.body.at(&["spec", "paramRef"])
    }

    pub(super) fn param_kind(&self) -> Option<Kind> {
        Kind::of(self.policy.body.at(&["spec", "paramKind"])?)
    }
}

fn policies(cluster: &Cluster) -> Result<Vec<Bound>, Failure> {
    let mut bindings = cluster.list(&kind(BINDING), Listing::default())?;
    bindings.retain(|it| {
        it.body
            .items_at(&["spec", "validationActions"])
            .contains(&"Deny".into())
    });
    if bindings.is_empty() {
        return Ok(Vec::new());
    }
    let policies = cluster.list(&kind(POLICY), Listing::default())?;
    let bound = bindings.into_iter().filter_map(|binding| {
        let name = binding.body.str_at(&["spec", "policyName"])?;
        let policy = policies
            .iter()
            .find(|policy| policy.id.name == name)?
            .clone();
        let scope = Scope::policy(&policy.body, &binding.body);
        Some(Bound {
            policy,
            binding,
            scope,
        })
    });
    Ok(bound.collect())
}

/// What validation reads for writes in these namespaces. No role gets Secrets for a policy's sake.
pub(in crate::check) fn grant_rights<'a>(
    rights: &mut Rights,
    cluster: &Cluster,
    namespaces: impl Iterator<Item = &'a Text> + Clone,
) {
    for name in [WEBHOOKS, POLICY, BINDING] {
        rights.grant(None, GROUP, &kind(name).guess_plural(), &["list"]);
    }
    for bound in policies(cluster).unwrap_or_default() {
        let kind = bound.param_kind().filter(|kind| !kind.is("Secret"));
        let served = kind.and_then(|kind| cluster.resolve(&kind).ok()?);
        let Some((served, reference)) = served.zip(bound.reference()) else {
            continue;
        };
        let verb = if reference.get("name").is_some() {
            "get"
        } else {
            "list"
        };
        let mut grant = |namespace: Option<&Text>| {
            rights.grant(namespace, served.kind.group(), &served.plural, &[verb])
        };
        match reference.str_at(&["namespace"]) {
            _ if !served.is_namespaced => grant(None),
            Some(namespace) => grant(Some(&namespace.into())),
            None => namespaces
                .clone()
                .for_each(|namespace| grant(Some(namespace))),
        }
    }
}
