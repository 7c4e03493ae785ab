//! Fetches what the rules ask for, when they first ask, and once for the whole cluster.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use crate::cluster::{Api, Cluster, Failure, Listing, Served};
use crate::kubernetes::admission::{Request, Scope};
use crate::kubernetes::{Kind, LiveObject, ObjectId, Schema};
use crate::memo::Memo;
use crate::model::{Declared, Problem};
use crate::sift::{Evidence, Objects, Reference, Referrers};
use crate::value::{Text, Value};

const ADMISSION: &str = "admissionregistration.k8s.io/v1";

type Fetched<Key, T> = Memo<Key, Result<T, Problem>>;

/// Objects by each name that they refer to.
type ByName = HashMap<Text, Vec<Arc<LiveObject>>>;

pub(super) struct ClusterEvidence<'a> {
    cluster: &'a Cluster,
    may_dry_run: bool,
    schemas: Fetched<Kind, Option<Arc<Schema>>>,
    /// By kind and namespace.
    lists: Fetched<(Kind, Option<Text>), Objects>,
    /// The same, and by the paths at which those objects name others.
    indexes: Fetched<(Kind, Option<Text>, String), Arc<ByName>>,
    objects: Fetched<ObjectId, Option<Arc<LiveObject>>>,
    mutators: OnceLock<Result<Vec<Scope>, Problem>>,
    namespaced_kinds: OnceLock<Vec<Kind>>,
}

impl<'a> ClusterEvidence<'a> {
    pub(super) fn new(cluster: &'a Cluster, may_dry_run: bool) -> Self {
        Self {
            cluster,
            may_dry_run,
            schemas: Memo::default(),
            lists: Memo::default(),
            indexes: Memo::default(),
            objects: Memo::default(),
            mutators: OnceLock::new(),
            namespaced_kinds: OnceLock::new(),
        }
    }

    pub(super) fn object(&self, id: &ObjectId) -> Result<Option<Arc<LiveObject>>, Problem> {
        self.objects.get(id.clone(), || Ok(self.cluster.get(id)?))
    }

    fn list(&self, kind: &Kind, namespace: Option<&Text>) -> Result<Objects, Problem> {
        let listing = Listing {
            namespace: namespace.map(Text::as_str),
            ..Listing::default()
        };
        self.lists.get((kind.clone(), namespace.cloned()), || {
            Ok(self.cluster.list(kind, listing)?.into())
        })
    }

    /// Discovery uses the pool, whose threads may come back here, so no lock is held over it.
    fn namespaced_kinds(&self) -> &[Kind] {
        self.namespaced_kinds.get().unwrap_or_else(|| {
            let (served, _) = self.cluster.namespaced_kinds();
            let kinds = served.into_iter().map(|served| served.kind).collect();
            self.namespaced_kinds.get_or_init(|| kinds)
        })
    }

    fn definition(&self, served: &Served) -> Result<Option<Arc<LiveObject>>, Problem> {
        self.object(&ObjectId {
            kind: Kind::definition(),
            namespace: None,
            name: format!("{}.{}", served.plural, served.kind.group()).into(),
        })
    }

    fn index(
        &self,
        reference: &Reference<'_>,
        namespace: Option<&Text>,
    ) -> Result<Arc<ByName>, Problem> {
        let (kind, paths) = (&reference.kind, reference.at.iter().map(|path| path.text()));
        self.indexes.get(
            (
                kind.clone(),
                namespace.cloned(),
                Vec::from_iter(paths).join(" "),
            ),
            || {
                let objects = self.list(kind, namespace)?;
                let mut index = ByName::new();
                for object in objects.iter() {
                    for name in reference.names_in(object) {
                        index.entry(name).or_default().push(object.clone());
                    }
                }
                Ok(Arc::new(index))
            },
        )
    }

    pub(super) fn schema_of(&self, served: &Served) -> Result<Option<Arc<Schema>>, Problem> {
        let read = || Ok(self.schema(served)?.map(Arc::new));
        self.schemas.get(served.kind.clone(), read)
    }

    /// A definition is smaller and fresher than OpenAPI, which in turn needs no rights.
    fn schema(&self, served: &Served) -> Result<Option<Schema>, Failure> {
        let kind = &served.kind;
        if !kind.is_built_in()
            && let Ok(Some(definition)) = self.definition(served)
        {
            return Ok(Schema::from_definition(&definition.body, kind));
        }
        match self.cluster.api().map(|api| api.openapi(kind)) {
            // Some aggregated APIs publish none.
            None
            | Some(Err(Failure {
                status: Some(404), ..
            })) => Ok(None),
            Some(document) => Ok(Schema::from_openapi(document?, kind)),
        }
    }

    pub(super) fn mutators(&self) -> Result<&[Scope], Problem> {
        let list = |kind: &str| {
            self.cluster
                .list(&Kind::new(ADMISSION, kind), Listing::default())
        };
        let read = || {
            let mut mutators: Vec<Scope> = list("MutatingWebhookConfiguration")?
                .iter()
                .flat_map(|held| Scope::webhooks(&held.body))
                .collect();
            let policies = list("MutatingAdmissionPolicy")?;
            if policies.is_empty() {
                return Ok(mutators);
            }
            for binding in list("MutatingAdmissionPolicyBinding")? {
                let policy = policies.iter().find(|policy| {
                    binding.body.str_at(&["spec", "policyName"]) == Some(&policy.id.name)
                });
                mutators.extend(policy.map(|policy| Scope::policy(&policy.body, &binding.body)));
            }
            Ok(mutators)
        };
        self.mutators
            .get_or_init(read)
            .as_deref()
            .map_err(Clone::clone)
    }

    pub(super) fn namespace(&self, name: &Text) -> Result<Option<Arc<LiveObject>>, Problem> {
        self.object(&ObjectId::namespace(name))
    }

    /// Whether a mutating webhook or policy may act on new pods there.
    pub(super) fn may_change_pods(&self, namespace: &Text) -> bool {
        let namespace = self.namespace(namespace).ok().flatten();
        let request = Request {
            kind: &Kind::new("v1", "Pod"),
            plural: "pods",
            body: &Value::Null,
            namespace: namespace.as_ref().map(|it| &it.body),
        };
        let acts = |mutator: &Scope| mutator.matches(&request, "CREATE");
        self.mutators().is_ok_and(|all| all.iter().any(acts))
    }
}

/// The evidence about one object.
pub(super) struct ObjectEvidence<'a> {
    shared: &'a ClusterEvidence<'a>,
    declared: &'a Declared,
    served: Option<&'a Served>,
    live: Option<&'a LiveObject>,
    patches: &'a [Value],
    dry_runs: OnceCell<Option<Result<Vec<Value>, Problem>>>,
}

impl<'a> ObjectEvidence<'a> {
    pub(super) fn new(
        shared: &'a ClusterEvidence<'a>,
        declared: &'a Declared,
        served: Option<&'a Served>,
        live: Option<&'a LiveObject>,
        patches: &'a [Value],
    ) -> Self {
        Self {
            shared,
            declared,
            served,
            live,
            patches,
            dry_runs: OnceCell::new(),
        }
    }

    /// Why the dry runs that a rule asked for could not be made.
    pub(super) fn failed_dry_run(&self) -> Option<&Problem> {
        self.dry_runs.get()?.as_ref()?.as_ref().err()
    }

    fn is_mutated_on(&self, operation: &str) -> Result<bool, Problem> {
        let (Some(served), Some(live)) = (self.served, self.live) else {
            return Ok(false);
        };
        let mutators = self.shared.mutators()?;
        let matches = |namespace: Option<&Value>| {
            let request = Request {
                kind: &served.kind,
                plural: &served.plural,
                body: &live.body,
                namespace,
            };
            mutators
                .iter()
                .any(|mutator| mutator.matches(&request, operation))
        };
        Ok(match &self.declared.id.namespace {
            _ if served.kind.is("Namespace") => matches(Some(&live.body)),
            // The namespace is read only if its labels are all that is left to decide.
            Some(name) if matches(None) => matches(
                self.shared
                    .namespace(name)?
                    .as_ref()
                    .map(|namespace| &namespace.body),
            ),
            _ => matches(None),
        })
    }

    fn make_dry_runs(&self) -> Option<Result<Vec<Value>, Problem>> {
        let api = self
            .shared
            .cluster
            .api()
            .filter(|_| self.shared.may_dry_run)?;
        let (served, id, recorded) = (
            self.served?,
            &self.declared.id,
            self.declared.recorded.as_ref()?,
        );
        let applier = self
            .live?
            .managers
            .iter()
            .find(|manager| manager.applies_server_side());
        let make = || {
            let manager = applier.map_or("driftsift", |applier| &applier.name);
            let update = self
                .is_mutated_on("UPDATE")?
                .then(|| api.dry_run_update(served, id, recorded, manager));
            let create = self
                .is_mutated_on("CREATE")?
                .then(|| api.dry_run_create(served, id, recorded));
            Ok(update.into_iter().chain(create).collect::<Result<_, _>>()?)
        };
        Some(make())
    }
}

impl Evidence for ObjectEvidence<'_> {
    fn schema(&self) -> Result<Option<Arc<Schema>>, Problem> {
        self.served
            .map_or(Ok(None), |served| self.shared.schema_of(served))
    }

    fn referrers(&self, reference: &Reference<'_>) -> Result<Referrers, Problem> {
        let (cluster, id) = (self.shared.cluster, &self.declared.id);
        if let Err(problem) = cluster.covers(&reference.kind) {
            return Ok(Referrers::NotDumped(problem));
        }
        // An object in a namespace names only its neighbours.
        let served = cluster.resolve(&reference.kind)?;
        let Some(served) = served.filter(|served| id.namespace.is_some() || !served.is_namespaced)
        else {
            return Ok(Referrers::NotServed);
        };
        let index = self.shared.index(
            reference,
            id.namespace.as_ref().filter(|_| served.is_namespaced),
        )?;
        Ok(Referrers::Found(
            index.get(&id.name).cloned().unwrap_or_default(),
        ))
    }

    fn object(&self, id: &ObjectId) -> Result<Option<Arc<LiveObject>>, Problem> {
        self.shared.object(id)
    }

    fn confirm_absent(&self, what: &str) -> Result<(), Problem> {
        match self.shared.cluster {
            Cluster::Dump(_) => Err(Problem::new(
                format!("the dump has no {what}"),
                "Add it to the `kubectl get` that makes the dump.",
            )),
            _ => Ok(()),
        }
    }

    fn server_version(&self) -> Result<(u32, u32), Problem> {
        let version = self.shared.cluster.api().and_then(Api::minor_release);
        version.ok_or_else(|| {
            Problem::new(
                "the version of Kubernetes is not known",
                "Check the cluster itself, with the right to get /version.",
            )
        })
    }

    fn list(&self, kind: &Kind, namespace: Option<&Text>) -> Result<Objects, Problem> {
        self.shared.list(kind, namespace)
    }

    fn namespaced_kinds(&self) -> &[Kind] {
        self.shared.namespaced_kinds()
    }

    fn stores_as_sent(&self) -> bool {
        let is_plain = |definition: Arc<LiveObject>| {
            definition.body.str_at(&["spec", "conversion", "strategy"]) != Some("Webhook")
        };
        // A custom kind with no definition has an API server of its own.
        let has_plain_storage = |served: &Served| {
            served.kind.is_built_in()
                || self
                    .shared
                    .definition(served)
                    .ok()
                    .flatten()
                    .is_some_and(is_plain)
        };
        self.shared
            .cluster
            .covers(&Kind::new(ADMISSION, "MutatingWebhookConfiguration"))
            .is_ok()
            && self.has_mutator() == Ok(false)
            && self.served.is_some_and(has_plain_storage)
    }

    fn has_mutator(&self) -> Result<bool, Problem> {
        Ok(self.is_mutated_on("CREATE")? || self.is_mutated_on("UPDATE")?)
    }

    fn dry_runs(&self) -> Option<&[Value]> {
        self.dry_runs
            .get_or_init(|| self.make_dry_runs())
            .as_ref()?
            .as_deref()
            .ok()
    }

    fn patches(&self) -> &[Value] {
        self.patches
    }
}
