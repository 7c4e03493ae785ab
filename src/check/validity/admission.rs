//! What the cluster's admission says to a valid write, and to the pods that it leads to.

use super::Validation;
use super::gatekeepers::Gatekeepers;
use crate::cluster::Failure;
use crate::kubernetes::admission::{self, Scope};
use crate::kubernetes::validate::pod_security::Standard;
use crate::kubernetes::validate::{Request, Validated, Violation, made_pods};
use crate::kubernetes::{Kind, ObjectId, apply, pods};
use crate::model::Outcome;
use crate::value::{FieldPath, Value};

const MENDED: &str = "a mutating webhook or policy mends it";

/// An object on its way in.
pub(super) struct Entry<'a> {
    pub id: &'a ObjectId,
    pub plural: &'a str,
    pub new: &'a Value,
    pub old: Option<&'a Value>,
    /// None for an object that is in none, and if it could not be read.
    pub namespace: Option<&'a Value>,
}

impl Entry<'_> {
    pub(super) fn is_in(&self, scope: &Scope) -> bool {
        let operation = if self.old.is_some() {
            "UPDATE"
        } else {
            "CREATE"
        };
        [Some(self.new), self.old]
            .into_iter()
            .flatten()
            .any(|body| {
                let request = admission::Request {
                    kind: &self.id.kind,
                    plural: self.plural,
                    body,
                    namespace: if self.id.kind.is("Namespace") {
                        Some(self.new)
                    } else {
                        self.namespace
                    },
                };
                scope.matches(&request, operation) && scope.includes(self.id, &request, operation)
            })
    }
}

impl Validation<'_> {
    pub(super) fn admit(
        &self,
        request: &Request<'_>,
        validated: &mut Validated,
        outcome: &mut Outcome,
    ) {
        let (id, cluster) = (request.id, &self.cluster.handle.cluster);
        let gatekeepers = self
            .cluster
            .validity
            .gatekeepers
            .get_or_init(|| Gatekeepers::of(cluster));
        let has_policies = gatekeepers
            .policies
            .as_ref()
            .is_ok_and(|all| !all.is_empty());
        if self.write.is_idle && !has_policies {
            return;
        }
        let mutators = self.cluster.shared.mutators().unwrap_or_default();
        let webhooks = gatekeepers.webhooks.as_deref().unwrap_or_default();
        let pod = self.new_pod(request);
        let needs_namespace =
            has_policies || pod.is_some() || !mutators.is_empty() || !webhooks.is_empty();
        let namespace = needs_namespace.then(|| self.namespace(outcome)).flatten();
        let plural = self
            .served
            .map_or_else(|| id.kind.guess_plural(), |it| it.plural.clone());
        let entry = Entry {
            id,
            plural: &plural,
            new: request.result,
            old: request.old,
            namespace: namespace.as_ref(),
        };
        if validated.refusals.is_empty() {
            validated.add(self.ask_policies(gatekeepers, &entry, request.schema, outcome));
        }
        if mutators.iter().any(|it| entry.is_in(it)) {
            validated.doubt(MENDED, Violation::may_be_mended);
        }
        if let Some(place) = pod.filter(|_| validated.refusals.is_empty()) {
            let mut of_pod = self.admit_pod(gatekeepers, &entry, place, request, outcome);
            // If the pods that run now need the same mending, they got it.
            if let Some(new) = request.old.filter(|_| !of_pod.doubts.is_empty()) {
                let before = self.admit_pod(
                    gatekeepers,
                    &Entry { new, ..entry },
                    place,
                    request,
                    outcome,
                );
                let known = Vec::from_iter(before.doubts.iter().map(|(it, _)| it.complaint()));
                of_pod
                    .doubts
                    .retain(|(it, _)| !known.contains(&it.complaint()));
            }
            validated.add(of_pod);
        }
        if self.write.is_idle || self.cluster.run.settings.dry_run {
            return;
        }
        for webhook in webhooks.iter().chain(mutators).filter(|it| entry.is_in(it)) {
            outcome.not_asked.extend(
                webhook
                    .webhook_name()
                    .map(|name| format!("the webhook {name}")),
            );
        }
        for (what, failure) in [
            ("validating webhooks", gatekeepers.webhooks.as_ref().err()),
            ("admission policies", gatekeepers.policies.as_ref().err()),
        ] {
            failure.inspect(|failure| self.unread(what, failure, outcome));
        }
        if self.api().is_none() {
            outcome.did_not_ask("admission, which takes a cluster");
        }
    }

    /// A role may be narrow on purpose. Any other failure leaves a doubt about this deploy.
    pub(super) fn unread(&self, what: &str, failure: &Failure, outcome: &mut Outcome) {
        if failure.is_forbidden() {
            outcome.did_not_ask(format!("{what}, which this role may not read"));
        } else {
            self.could_not_foresee(failure.problem.clone(), outcome);
        }
    }

    fn namespace(&self, outcome: &mut Outcome) -> Option<Value> {
        let name = self.declared.id.namespace.as_ref()?;
        let Ok(live) = self.cluster.shared.namespace(name) else {
            outcome.did_not_ask("Pod Security, since the namespace could not be read");
            return None;
        };
        Some(
            self.deploy()
                .namespace(name, live.as_ref().map(|it| &it.body)),
        )
    }

    /// Where the object has a pod that the write makes the cluster create.
    fn new_pod(&self, request: &Request<'_>) -> Option<&'static [&'static str]> {
        let (kind, new) = (&request.id.kind, request.result);
        let place = pods::template_in(kind).filter(|_| !pods::is_idle(new))?;
        let replicas = |body: &Value| body.at(&["spec", "replicas"]).and_then(Value::as_int);
        let rolls = |old: &Value| {
            let stored = apply::stored(request.id, old.clone(), None);
            !kind.is("Pod") && (stored.at(place) != new.at(place) || replicas(old) < replicas(new))
        };
        (!self.write.is_idle && request.old.is_none_or(rolls)).then_some(place)
    }

    fn admit_pod(
        &self,
        gatekeepers: &Gatekeepers,
        holder: &Entry<'_>,
        place: &[&str],
        request: &Request<'_>,
        outcome: &mut Outcome,
    ) -> Validated {
        let id = ObjectId {
            kind: Kind::new("v1", "Pod"),
            ..holder.id.clone()
        };
        let pod = apply::stored(&id, holder.new.at(place).cloned().unwrap_or_default(), None);
        let entry = Entry {
            id: &id,
            plural: "pods",
            new: &pod,
            old: None,
            ..*holder
        };
        let mut validated = Validated::default();
        if !place.is_empty() {
            validated = self.ask_policies(gatekeepers, &entry, None, outcome);
            for refusal in &mut validated.refusals {
                refusal.path = FieldPath::of(place);
            }
        }
        validated
            .refusals
            .extend(made_pods::check(holder.id, holder.new, place));
        if let Some(standard) = holder
            .namespace
            .and_then(|it| Standard::of(it, request.version))
        {
            validated
                .refusals
                .extend(standard.check(&holder.id.kind, holder.new, place));
        }
        let mutators = self.cluster.shared.mutators().unwrap_or_default();
        if mutators.iter().any(|it| entry.is_in(it)) {
            validated.doubt(MENDED, Violation::may_be_mended);
        }
        validated
    }
}
