//! A Secret or a ConfigMap that ships blank, for a workload to keep what it generates in.
//! <https://kubernetes.io/docs/reference/access-authn-authz/rbac/#referring-to-resources>

use crate::kubernetes::{Kind, LiveObject, Manager, ObjectId, fields};
use crate::sift::{Answer, Drift, Miss, Role, Rule, need};
use crate::value::{Text, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "workload-fills",
    "The value is declared blank, a Role lets a workload write this very Secret or ConfigMap, and \
     the writer can be that workload.",
    applies,
);

const RBAC: &str = "rbac.authorization.k8s.io/v1";
const DATA: [&str; 2] = ["data", "binaryData"];

fn applies(drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
    let is_key = field.kind().holds_data() && DATA.iter().any(|map| field.path.is(&[map, "*"]));
    need(
        is_key && field.after.is_some(),
        "No key of a Secret or a ConfigMap was written.",
    )?;
    let is_blank = match field.before {
        None | Some(Value::Unknown) => values_in(field.recorded).all(is_open),
        Some(declared) => declared.is_blank(),
    };
    need(
        is_blank,
        "Neither the key nor the whole object is declared blank.",
    )?;
    let writer = match drift.owners() {
        [only] => only.manager,
        _ => return Err("The key has no single owner.".into()),
    };
    let catalogue = drift.pair.catalogue;
    let is_anonymous = drift.role(writer) == Role::Unrecognised || catalogue.is_library(writer);
    need(
        is_anonymous || drift.role(writer) == Role::Person && catalogue.may_be_workload(writer),
        "The writer's name says what it is.",
    )?;

    let mut answer = Err("The Role is bound to no service account.".into());
    for account in accounts_that_may_write(drift)? {
        let is_writer = |workload: &LiveObject| {
            runs_as(workload, &account.name)
                && (is_anonymous || is_named_after(&workload.id.name, writer))
        };
        let none = "No workload that could have the writer's name runs as the Role's account.";
        answer = answer.or_else(|_| {
            let found = drift.need_any(workloads(), account.namespace.as_ref(), is_writer, none);
            found.map(drop)
        });
    }
    answer
}

fn workloads() -> impl Iterator<Item = Kind> {
    let of = |api_version| move |name| Kind::new(api_version, name);
    let lasting = ["Deployment", "StatefulSet", "DaemonSet"].map(of("apps/v1"));
    lasting
        .into_iter()
        .chain(["Job", "CronJob"].map(of("batch/v1")))
}

/// The kinds that the rule may list, for an object that is declared like this.
pub(crate) fn kinds_that_entitle(kind: &Kind, recorded: &Value) -> Vec<Kind> {
    let has_blank = values_in(recorded).all(is_open) || values_in(recorded).any(Value::is_blank);
    let access = ["Role", "RoleBinding"].map(|name| Kind::new(RBAC, name));
    let kinds = access.into_iter().chain(workloads());
    kinds.filter(|_| kind.holds_data() && has_blank).collect()
}

fn values_in(body: &Value) -> impl Iterator<Item = &Value> {
    let maps = DATA.iter().filter_map(|map| body.get(map));
    maps.flat_map(|map| map.entries_at(&[]))
        .map(|(_, value)| value)
}

/// A sealed key is one that the deployer has no record of.
fn is_open(value: &Value) -> bool {
    value.is_blank() || *value == Value::Sealed
}

fn accounts_that_may_write(drift: &Drift<'_>) -> Result<Vec<ObjectId>, Miss> {
    let id = drift.field.id;
    let roles = drift.need_any(
        [Kind::new(RBAC, "Role")],
        id.namespace.as_ref(),
        |role| grants_write(role, id),
        "No Role names the object among those that it may write.",
    )?;
    let binds = |binding: &LiveObject| {
        let role = |key| binding.body.str_at(&["roleRef", key]);
        role("kind") == Some("Role") && roles.iter().any(|it| role("name") == Some(&it.id.name))
    };
    let account = |subject: &Value| {
        let namespace = subject.str_at(&["namespace"]).map(Text::from);
        Some(ObjectId {
            kind: Kind::new(
                "v1",
                subject
                    .str_at(&["kind"])
                    .filter(|it| *it == "ServiceAccount")?,
            ),
            namespace: namespace.or_else(|| id.namespace.clone()),
            name: subject.str_at(&["name"])?.into(),
        })
    };
    let bindings = drift.need_any(
        [Kind::new(RBAC, "RoleBinding")],
        id.namespace.as_ref(),
        binds,
        "The Role that names the object is bound to nobody.",
    )?;
    let subjects = bindings
        .iter()
        .flat_map(|it| it.body.items_at(&["subjects"]));
    Ok(subjects.filter_map(account).collect())
}

/// A right to all Secrets says nothing about this one.
fn grants_write(role: &LiveObject, id: &ObjectId) -> bool {
    role.body.items_at(&["rules"]).iter().any(|rule| {
        let lists = |key, wanted: &[&str]| {
            let mut held = rule.items_at(&[key]).iter().filter_map(Value::as_str);
            held.any(|held| wanted.contains(&held))
        };
        lists("resourceNames", &[&id.name])
            && lists("apiGroups", &["", "*"])
            && lists("resources", &[&id.kind.guess_plural(), "*"])
            && lists("verbs", &["update", "patch", "*"])
    })
}

fn runs_as(workload: &LiveObject, account: &str) -> bool {
    let mut pods = fields::WAYS_TO_THE_POD
        .iter()
        .filter_map(|way| workload.body.at(way));
    pods.any(|pod| pod.str_at(&["serviceAccountName"]).unwrap_or("default") == account)
}

/// A console that runs in the cluster writes under its own name, as `dashboard` does in the
/// Deployment `kubernetes-dashboard`.
fn is_named_after(workload: &str, writer: &Manager) -> bool {
    let program = writer.program().split(' ').next().unwrap_or_default();
    format!("-{workload}-").contains(&format!("-{}-", program.to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use crate::testing::{Scene, yaml};

    const RULE: &str = "resources: [configmaps], resourceNames: [web], verbs: [update]";

    fn filled(declared: &str, manager: &str, rule: &str, account: &str) -> Scene {
        let role = format!("{{metadata: {{name: own}}, rules: [{{apiGroups: [''], {rule}}}]}}");
        let pod = format!("spec: {{template: {{spec: {{serviceAccountName: {account}}}}}}}");
        let recorded = yaml(&format!("data: {{{declared}}}"));
        let mut live = recorded.clone();
        live.set_at(&["data", "a"], "x".into());
        Scene::of_values("ConfigMap", recorded, live)
            .owned(manager, "data/a")
            .beside("rbac.authorization.k8s.io/v1 Role", &role)
            .beside(
                "rbac.authorization.k8s.io/v1 RoleBinding",
                "{roleRef: {kind: Role, name: own}, subjects: [{kind: ServiceAccount, name: ui}]}",
            )
            .beside(
                "apps/v1 Deployment",
                &format!("metadata: {{name: shop-dashboard}}\n{pod}"),
            )
    }

    #[test]
    fn excuses_the_workload_under_any_name_that_it_may_have() {
        for manager in ["dashboard", "Go-http-client", "sentry"] {
            for declared in ["", "a: ''", "b: z, a: ''"] {
                let scene = filled(declared, manager, RULE, "ui");
                assert_eq!(scene.drift(), ["workload-fills"], "{manager} {declared}");
            }
        }
    }

    #[test]
    fn a_persons_tool_is_real_beside_the_role() {
        for manager in ["kubectl-patch", "k9s", "Mozilla"] {
            assert_eq!(
                filled("", manager, RULE, "ui").drift(),
                ["real"],
                "{manager}"
            );
        }
        let listed = filled("", "curl", RULE, "ui").with_managers("people: [curl]");
        assert_eq!(listed.drift(), ["real"]);
    }

    #[test]
    fn each_link_of_the_evidence_is_needed() {
        for (declared, rule, account) in [
            ("a: w", RULE, "ui"),
            ("b: z", RULE, "ui"),
            ("", "resources: [configmaps], verbs: [update]", "ui"),
            (
                "",
                "resources: [configmaps], resourceNames: [web], verbs: [get]",
                "ui",
            ),
            (
                "",
                "resources: [secrets], resourceNames: [web], verbs: [update]",
                "ui",
            ),
            ("", RULE, "other"),
        ] {
            let scene = filled(declared, "curl", rule, account);
            assert_eq!(scene.drift(), ["real"], "{declared} {rule} {account}");
        }
    }
}
