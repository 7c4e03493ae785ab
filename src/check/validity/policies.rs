//! Asks each ValidatingAdmissionPolicy that reaches a write, once for each of its parameters.

use super::Validation;
use super::admission::Entry;
use super::gatekeepers::{BINDING, Bound, Gatekeepers, POLICY};
use crate::kubernetes::validate::{Admission, Validated};
use crate::kubernetes::{Kind, Schema};
use crate::model::Outcome;

impl Validation<'_> {
    pub(super) fn ask_policies(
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
        let mut admission = Admission::new(
            entry.id,
            entry.plural,
            [Some(entry.new), entry.old, entry.namespace],
            schema,
        );
        admission.has_limit_range = entry.id.kind.is("Pod") && self.may_have_limit_range();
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

    fn may_have_limit_range(&self) -> bool {
        let (kind, namespace) = (Kind::new("v1", "LimitRange"), &self.declared.id.namespace);
        let live = self.evidence.list(&kind, namespace.as_ref());
        self.deploy().alters(&kind.name, None) || !live.is_ok_and(|all| all.is_empty())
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
