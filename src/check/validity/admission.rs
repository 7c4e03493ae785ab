//! What the cluster's admission says to a valid write, and to the pods that it leads to.

use super::Validation;
use super::gatekeepers::{BINDING, Bound, Gatekeepers, POLICY};
use crate::cluster::Failure;
use crate::kubernetes::admission::{self, Scope};
use crate::kubernetes::validate::pod_security::Standard;
use crate::kubernetes::validate::{Admission, Request, Validated, Violation};
use crate::kubernetes::{Kind, ObjectId, Schema, apply, pods};
use crate::model::Outcome;
use crate::value::{FieldPath, Value};

const MENDED: &str = "a mutating webhook or policy mends it";

/// An object on its way in.
struct Entry<'a> {
    id: &'a ObjectId,
    plural: &'a str,
    new: &'a Value,
    old: Option<&'a Value>,
    /// None for an object that is in none, and if it could not be read.
    namespace: Option<&'a Value>,
}

impl Entry<'_> {
    fn is_in(&self, scope: &Scope) -> bool {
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
    fn unread(&self, what: &str, failure: &Failure, outcome: &mut Outcome) {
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

    fn ask_policies(
        &self,
        gatekeepers: &Gatekeepers,
        entry: &Entry<'_>,
        schema: Option<&Schema>,
        outcome: &mut Outcome,
    ) -> Validated {
        let mut validated = Validated::default();
        let is_exempt = entry.id.kind.is(POLICY) || entry.id.kind.is(BINDING);
        let policies = gatekeepers.policies.iter().flatten();
        let policies = Vec::from_iter(policies.filter(|it| !is_exempt && entry.is_in(&it.scope)));
        if policies.is_empty() {
            return validated;
        }
        let admission = Admission::new(
            entry.id,
            entry.plural,
            [Some(entry.new), entry.old, entry.namespace],
            schema,
        );
        for bound in policies {
            let name = format!(
                "{POLICY} {} (binding {})",
                bound.policy.id.name, bound.binding.id.name
            );
            if let Some(reason) = self.obstacle(bound, entry) {
                validated.not_asked.push(format!("{name}, {reason}"));
                continue;
            }
            let (policy, binding) = (&bound.policy.body, &bound.binding.body);
            let cluster = &self.cluster.handle.cluster;
            let params = bound.param_kind().and(bound.reference());
            match params.map(|_| gatekeepers.params(cluster, bound, entry.id.namespace.as_ref())) {
                None => validated.add(admission.judge(&name, policy, None)),
                Some(Err(failure)) => {
                    self.unread(&format!("the parameters of {name}"), &failure, outcome)
                }
                Some(Ok(params)) if params.is_empty() => {
                    // A dump has only what someone thought of asking for.
                    let refusal = Admission::without_params(&name, policy, binding);
                    validated
                        .refusals
                        .extend(refusal.filter(|_| self.api().is_some()));
                }
                Some(Ok(params)) => {
                    for param in params {
                        validated.add(admission.judge(&name, policy, Some(&param)));
                    }
                }
            }
        }
        validated
    }

    /// Why a policy that reaches the write cannot be asked about it.
    fn obstacle(&self, bound: &Bound, entry: &Entry<'_>) -> Option<&'static str> {
        let deploy = self.deploy();
        let param_name = bound.reference().and_then(|it| it.str_at(&["name"]));
        let is_altered = deploy.alters(POLICY, Some(&bound.policy.id.name))
            || deploy.alters(BINDING, Some(&bound.binding.id.name))
            || bound
                .param_kind()
                .is_some_and(|kind| deploy.alters(&kind.name, param_name));
        if is_altered {
            Some("which this deploy changes")
        } else if entry.id.namespace.is_some() && entry.namespace.is_none() {
            Some("since the namespace could not be read")
        } else if !bound.scope.names_version(&entry.id.kind, entry.plural) {
            Some("which is written for another version of the kind")
        } else {
            None
        }
    }
}
