//! A ValidatingAdmissionPolicy's own conditions and validations. Whether its binding reaches an
//! object is for `admission` to say.
//! <https://kubernetes.io/docs/reference/access-authn-authz/validating-admission-policy/>

use std::collections::BTreeSet;

use super::cel::{self, Answer, CelValue, Context, Expression};
use super::{Fault, Unknown, Validated, Violation};
use crate::kubernetes::{Kind, LiveObject, ObjectId, Schema, body};
use crate::value::{FieldPath, Text, Value};

/// What only the real request has, and what the server fills in that a body lacks.
const NEVER_SEEN: &str = "authorizer userInfo options status uid creationTimestamp deletionTimestamp \
                          generation resourceVersion managedFields clusterIP clusterIPs ipFamilies \
                          nodePort";

/// What a controller and the server's own plugins add to a pod.
const NEVER_SEEN_IN_PODS: &str = "generateName ownerReferences imagePullSecrets nodeName overhead \
                                  priority priorityClassName tolerations";

/// The server adds its token to these. That does not mend a pod, but it makes the lists exist.
const ADDED_TO_PODS: [&str; 2] = ["volumes", "volumeMounts"];

/// One write, as a policy sees it.
pub(crate) struct Admission<'a> {
    id: &'a ObjectId,
    plural: &'a str,
    object: Value,
    old: Option<Value>,
    namespace: Option<&'a Value>,
    /// Whether a LimitRange may fill in a pod's resources.
    pub has_limit_range: bool,
}

struct Evaluation {
    scope: Context<'static>,
    /// The names whose mention makes an answer worthless.
    unseen: BTreeSet<Text>,
    is_pod: bool,
}

impl<'a> Admission<'a> {
    pub(crate) fn new(
        id: &'a ObjectId,
        plural: &'a str,
        [new, old, namespace]: [Option<&'a Value>; 3],
        schema: Option<&Schema>,
    ) -> Self {
        let unknown = if schema.is_some() {
            Unknown::Pruned
        } else {
            Unknown::Kept
        };
        let whole = |it: &Value| body::encoded(&id.kind, super::object(id, it, schema, unknown));
        Self {
            id,
            plural,
            object: with_requests(&id.kind, new.map(whole).unwrap_or_default()),
            old: old.map(whole),
            namespace,
            has_limit_range: false,
        }
    }

    /// The refusal, if there is one, when a binding finds no parameters for its policy.
    pub(crate) fn without_params(name: &str, policy: &Value, binding: &Value) -> Option<Violation> {
        let action = binding.str_at(&["spec", "paramRef", "parameterNotFoundAction"]);
        let detail = format!("{name} denies the request, since its parameters do not exist");
        (action == Some("Deny") && errors_deny(policy))
            .then(|| Violation::new(&FieldPath::default(), Fault::Policy, detail))
    }

    /// `policy` is its body, and `name` names it and its binding.
    pub(crate) fn judge(
        &self,
        name: &str,
        policy: &Value,
        params: Option<&LiveObject>,
    ) -> Validated {
        let params = params.map(|it| body::to_object(&it.id, &it.body));
        let mut evaluation = self.evaluation(params.as_ref());
        let conditions = policy.items_at(&["spec", "matchConditions"]);
        let answers = Vec::from_iter(conditions.iter().map(|it| evaluation.ask(it)));
        let mut validated = Validated::default();
        if answers.contains(&Answer::No) {
            return validated;
        }
        let is_matched = answers.iter().all(|it| *it == Answer::Yes);
        evaluation.define(policy.items_at(&["spec", "variables"]));
        for validation in policy.items_at(&["spec", "validations"]) {
            let detail = match evaluation.ask(validation) {
                Answer::Yes => continue,
                Answer::MissingKey if !errors_deny(policy) => continue,
                Answer::No if is_matched => format!("{name} denies the request"),
                Answer::MissingKey if is_matched => {
                    format!("{name} denies the request, since it reads a field that is not set")
                }
                _ => {
                    validated
                        .not_asked
                        .push(format!("{name}, which only the API server can evaluate"));
                    continue;
                }
            };
            let expression = validation.str_at(&["expression"]).unwrap_or_default();
            let message = validation.str_at(&["message"]).map(str::to_owned);
            validated.refusals.push(Violation {
                quote: message.or_else(|| Some(format!("failed expression: {expression}"))),
                ..Violation::new(&FieldPath::default(), Fault::Policy, detail)
            });
        }
        validated
    }

    fn evaluation(&self, params: Option<&Value>) -> Evaluation {
        let mut scope = cel::scope();
        let mut unseen = BTreeSet::from_iter(NEVER_SEEN.split(' ').map(Text::from));
        unseen.insert(body::LAST_APPLIED.into());
        if self.id.kind.is("Pod") {
            unseen.extend(NEVER_SEEN_IN_PODS.split(' ').map(Text::from));
            unseen.extend(self.has_limit_range.then(|| "resources".into()));
        }
        for (name, value) in [
            ("object", Some(&self.object)),
            ("oldObject", self.old.as_ref()),
            ("namespaceObject", self.namespace),
            ("params", params),
        ] {
            let value = value.unwrap_or(&Value::Null);
            note_hidden(value, &mut unseen);
            scope.add_variable_from_value(name, cel::untyped(value));
        }
        let kind = &self.id.kind;
        let named = |key, name: &str| {
            let (group, version) = (kind.group().into(), kind.version().into());
            cel::map([("group", group), ("version", version), (key, name.into())])
        };
        let request = cel::map([
            (
                "operation",
                if self.old.is_some() {
                    "UPDATE"
                } else {
                    "CREATE"
                }
                .into(),
            ),
            ("name", self.id.name.as_str().into()),
            (
                "namespace",
                self.id.namespace.as_deref().unwrap_or_default().into(),
            ),
            ("dryRun", CelValue::Bool(false)),
            ("subResource", "".into()),
            ("kind", named("kind", &kind.name)),
            ("requestKind", named("kind", &kind.name)),
            ("resource", named("resource", self.plural)),
            ("requestResource", named("resource", self.plural)),
        ]);
        scope.add_variable_from_value("request", request);
        Evaluation {
            scope,
            unseen,
            is_pod: kind.is("Pod"),
        }
    }
}

/// A container of a Pod, unlike one of a template, requests its limit where it names no request.
fn with_requests(kind: &Kind, mut object: Value) -> Value {
    for list in ["containers", "initContainers"]
        .iter()
        .filter(|_| kind.is("Pod"))
    {
        let Some(Value::List(containers)) = object.at_mut(&["spec", list]) else {
            continue;
        };
        for container in containers {
            let limits = container
                .at(&["resources", "limits"])
                .cloned()
                .unwrap_or_default();
            for (name, limit) in limits.entries_at(&[]) {
                if container.at(&["resources", "requests", name]).is_none() {
                    container.set_at(&["resources", "requests", name], limit.clone());
                }
            }
        }
    }
    object
}

fn errors_deny(policy: &Value) -> bool {
    policy.str_at(&["spec", "failurePolicy"]) != Some("Ignore")
}

/// Notes each key on the way to a value that is sealed or unknown.
fn note_hidden(value: &Value, unseen: &mut BTreeSet<Text>) -> bool {
    let mut is_hidden = value.is_opaque();
    for item in value.items_at(&[]) {
        is_hidden |= note_hidden(item, unseen);
    }
    for (key, inner) in value.entries_at(&[]) {
        if note_hidden(inner, unseen) {
            unseen.insert(key.clone());
            is_hidden = true;
        }
    }
    is_hidden
}

impl Evaluation {
    fn value(&self, holder: &Value) -> Result<CelValue, Answer> {
        let expression = holder.str_at(&["expression"]).and_then(Expression::of);
        let is_blind = |it: &Expression| self.unseen.iter().any(|name| it.mentions(name));
        let expression = expression
            .filter(|it| !is_blind(it))
            .ok_or(Answer::Unanswered)?;
        let may_exist = self.is_pod && ADDED_TO_PODS.iter().any(|name| expression.mentions(name));
        let value = expression.value(&self.scope);
        value.map_err(|answer| {
            if may_exist {
                Answer::Unanswered
            } else {
                answer
            }
        })
    }

    fn ask(&self, holder: &Value) -> Answer {
        Answer::of(self.value(holder))
    }

    /// The server evaluates a variable when it is first read, so one that fails is simply left out.
    fn define(&mut self, variables: &[Value]) {
        let mut defined = Vec::new();
        for variable in variables {
            let name = variable.str_at(&["name"]).unwrap_or_default();
            match self.value(variable) {
                Ok(value) => defined.push((name, value)),
                Err(Answer::MissingKey) => {}
                _ => self.unseen.extend([name.into()]),
            }
            self.scope
                .add_variable_from_value("variables", cel::map(defined.clone()));
        }
    }
}
