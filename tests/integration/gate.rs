//! A gate stops a deploy that overwrites or fails, and one that it could not forecast.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::http::Reply;
use crate::support::proxy::{Answer, every, interpose};
use crate::support::report::change;
use crate::support::samples::{SPEC, edit_timeout, installed_release};
use crate::support::sandbox::Sandbox;
use crate::support::workspace::{CASES, Workspace};

const GATE: &str = "--fail-on overwrite";
const SOURCES: &str = "-f head.json --base-manifests base.json --live live.json";

/// The objects of a base, a branch and a cluster.
#[derive(Clone, Default)]
struct World {
    base: Vec<Value>,
    head: Vec<Value>,
    live: Vec<Value>,
}

fn object(api_version: &str, kind: &str, name: &str, mut body: Value) -> Value {
    (body["apiVersion"], body["kind"]) = (api_version.into(), kind.into());
    body["metadata"] = json!({"name": name, "namespace": "shop"});
    body
}

fn in_cluster(mut object: Value) -> Value {
    object["metadata"]["namespace"].take();
    object
}

/// The object with a manager that owns the field at this JSON pointer.
fn written_by(manager: &str, pointer: &str, mut object: Value) -> Value {
    let keys = pointer.rsplit('/').filter(|key| !key.is_empty());
    let fields = keys.fold(json!({}), |inner, key| json!({format!("f:{key}"): inner}));
    object["metadata"]["managedFields"] = json!([
        {"manager": "kubectl-client-side-apply", "operation": "Update", "fieldsV1": {}},
        {"manager": manager, "operation": "Update", "fieldsV1": fields},
    ]);
    object
}

impl World {
    /// The branch turns one object into another, and the cluster has the first.
    fn changing(old: Value, new: Value) -> Self {
        Self {
            base: vec![old.clone()],
            head: vec![new],
            live: vec![old],
        }
    }

    fn join(mut self, other: Self) -> Self {
        self.base.extend(other.base);
        self.head.extend(other.head);
        self.live.extend(other.live);
        self
    }

    fn workspace(&self) -> Workspace {
        let workspace = Workspace::new();
        for (name, items) in [
            ("base", &self.base),
            ("head", &self.head),
            ("live", &self.live),
        ] {
            let list = json!({"apiVersion": "v1", "kind": "List", "items": items});
            workspace.write(&format!("{name}.json"), list);
        }
        workspace
    }
}

fn pool(data: Value) -> Value {
    object("v1", "ConfigMap", "pool", json!({"data": data}))
}

fn hotfix() -> World {
    let live = written_by("kubectl-edit", "/data/size", pool(json!({"size": "50"})));
    World {
        live: vec![live],
        ..World::changing(pool(json!({"size": "10"})), pool(json!({"size": "20"})))
    }
}

fn unrecognised_hotfix() -> World {
    let live = pool(json!({"size": "10", "mode": "safe"}));
    let head = pool(json!({"size": "10", "mode": "fast"}));
    World {
        live: vec![written_by("acme-sync", "/data/mode", live)],
        ..World::changing(pool(json!({"size": "10"})), head)
    }
}

fn growing_claim(may_grow: bool) -> World {
    let claim = |size| {
        let spec =
            json!({"storageClassName": "slow", "resources": {"requests": {"storage": size}}});
        object("v1", "PersistentVolumeClaim", "data", json!({"spec": spec}))
    };
    let mut world = World::changing(claim("1Gi"), claim("2Gi"));
    world.live[0]["status"] = json!({"phase": "Bound"});
    let class = json!({"allowVolumeExpansion": may_grow});
    let class = object("storage.k8s.io/v1", "StorageClass", "slow", class);
    world.live.push(in_cluster(class));
    world
}

fn moving_database(rule: &str) -> World {
    let database = |region| {
        object(
            "example.com/v1",
            "Database",
            "orders",
            json!({"spec": {"region": region}}),
        )
    };
    let region = json!({"type": "string", "x-kubernetes-validations": [{"rule": rule}]});
    let schema = json!({"type": "object", "properties": {
        "spec": {"type": "object", "properties": {"region": region}},
    }});
    let spec =
        json!({"spec": {"versions": [{"name": "v1", "schema": {"openAPIV3Schema": schema}}]}});
    let mut world = World::changing(database("east"), database("west"));
    world.live.push(in_cluster(object(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        "databases.example.com",
        spec,
    )));
    world
}

/// The branch creates a Secret that is there already, with a type that cannot change.
fn taken_name() -> World {
    let secret = |secret_type| object("v1", "Secret", "login", json!({"type": secret_type}));
    World {
        base: Vec::new(),
        ..World::changing(secret("Opaque"), secret("example.com/login"))
    }
}

fn harmless_change() -> World {
    let account = |mounts| {
        object(
            "v1",
            "ServiceAccount",
            "web",
            json!({"automountServiceAccountToken": mounts}),
        )
    };
    World::changing(account(true), account(false))
}

/// Something that a check would have gone by.
#[derive(Clone, Debug, PartialEq)]
enum Evidence {
    Base,
    /// The program that printed the branch's manifests fails after the first.
    RestOfRender,
    ManagedFields,
    Kind(Value),
}

impl Evidence {
    fn take_from(&self, workspace: &Workspace, sources: &mut String) {
        let edit_live = |edit: &dyn Fn(&mut Vec<Value>)| {
            workspace.edit_json("live.json", |list| {
                edit(list["items"].as_array_mut().unwrap())
            });
        };
        match self {
            Self::Base => *sources = sources.replace("--base-manifests base.json", ""),
            Self::RestOfRender => {
                let first = &workspace.read_json("head.json")["items"][0];
                workspace.write("head.json", format!("{first}\nError: nil pointer\n"));
            }
            Self::ManagedFields => edit_live(&|items| {
                items
                    .iter_mut()
                    .for_each(|item| item["metadata"]["managedFields"] = json!([]));
            }),
            Self::Kind(kind) => edit_live(&|items| items.retain(|item| item["kind"] != *kind)),
        }
    }
}

#[test]
fn taking_evidence_away_never_opens_a_gate() {
    let mut random = fastrand::Rng::with_seed(24);
    let dangers = [
        hotfix(),
        unrecognised_hotfix(),
        growing_claim(false),
        moving_database("self == oldSelf"),
        taken_name(),
    ];
    for danger in dangers {
        let world = harmless_change().join(danger);
        let mut pieces = vec![
            Evidence::Base,
            Evidence::RestOfRender,
            Evidence::ManagedFields,
        ];
        pieces.extend(
            world
                .live
                .iter()
                .map(|it| Evidence::Kind(it["kind"].clone())),
        );
        let gate = format!("{SOURCES} {GATE}");
        world.workspace().check(&gate).run().assert_exit(1);
        // Each piece goes alone, and then with some of the others.
        for piece in &pieces {
            let (workspace, mut arguments) = (world.workspace(), gate.clone());
            let mut taken = pieces.clone();
            taken.retain(|other| other != piece);
            random.shuffle(&mut taken);
            taken.insert(0, piece.clone());
            for count in 1..=3 {
                taken[count - 1].take_from(&workspace, &mut arguments);
                let outcome = workspace.check(&arguments).run();
                assert!(
                    matches!(outcome.code, Some(1..=3)),
                    "without {:?}\n{outcome}",
                    &taken[..count]
                );
            }
        }
    }
}

#[test]
fn a_gate_with_all_its_evidence_passes_a_safe_deploy() {
    let world = harmless_change()
        .join(growing_claim(true))
        .join(moving_database("self != ''"));
    world
        .workspace()
        .check(&format!("{SOURCES} {GATE}"))
        .run()
        .assert_exit(0);
}

#[test]
fn what_the_forecast_lacked_is_told_and_fails_only_a_gate() {
    let mut world = growing_claim(true);
    world.live.pop();
    let workspace = world.workspace();
    let told = workspace.check(SOURCES).run();
    assert!(
        told.assert_exit(0)
            .stdout
            .contains("may also overwrite or fail"),
        "{told}"
    );
    for gate in ["overwrite", "drift,overwrite", "overwrite,unchecked"] {
        let report = workspace
            .check(&format!("{SOURCES} --fail-on {gate}"))
            .report();
        report.assert_unchecked("StorageClass slow").assert_exit(3);
    }
}

#[test]
fn a_class_that_the_role_may_not_read_stops_the_gate() {
    let sandbox = Sandbox::new();
    let claim = |size| {
        format!(
            "{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: data}}, spec: \
             {{storageClassName: $NS, accessModes: [ReadWriteOnce], resources: {{requests: {{storage: {size}}}}}}}}}"
        )
    };
    sandbox.write("old.yaml", claim("1Gi"));
    sandbox.write("new.yaml", claim("2Gi"));
    sandbox.sh("kubectl apply -f old.yaml
        kubectl patch pvc data --subresource status -p 'status: {phase: Bound}'");
    let gate = format!("-f new.yaml --base-manifests old.yaml {GATE}");
    sandbox.check(&gate).run().assert_exit(1);
    let forbidden = || Answer::status(403, "Forbidden", "storageclasses is forbidden");
    let _proxy = interpose(&sandbox, every("/storageclasses", forbidden));
    sandbox
        .check(&gate)
        .report()
        .assert_unchecked("storageclass")
        .assert_exit(3);
}

#[test]
fn a_chart_that_does_not_render_stops_the_gate() {
    let sandbox = installed_release("helm");
    sandbox.write("chart/templates/broken.yaml", "{{ fail \"no\" }}");
    for gate in ["overwrite", "change"] {
        sandbox
            .check(&format!("{SPEC} --fail-on {gate}"))
            .run()
            .assert_exit(3);
    }
}

#[test]
fn a_gate_needs_the_desired_view_of_each_named_source_but_not_of_a_sweep() {
    let sandbox = installed_release("helm");
    sandbox.sh("helm install other ./chart --disable-openapi-validation");
    edit_timeout(&sandbox, "other");
    let check = |sources: &str| sandbox.check(&format!("{sources} -n $NS {GATE}")).report();
    check(&format!("{SPEC} --all-releases")).assert_exit(0);
    check(&format!("{SPEC} --release shop")).assert_exit(0);
    check(&format!("{SPEC} --release other"))
        .assert_unchecked("release other")
        .assert_exit(3);
    check("--all-releases")
        .assert_unchecked("no source says")
        .assert_exit(3);
}

#[test]
fn another_sources_base_does_not_stand_in_for_a_stacks_preview() {
    let workspace = Workspace::recording("preview-overwrites-a-hotfix");
    let unchanged = harmless_change().workspace().read("base.json");
    workspace.write("same.json", unchanged);
    let gate = format!(
        "--stack stack.json -f same.json --base-manifests same.json --live live.yaml --live same.json {GATE}"
    );
    workspace
        .check(&format!("{gate} --preview preview.json"))
        .run()
        .assert_exit(1);
    workspace
        .check(&gate)
        .report()
        .assert_unchecked("no preview")
        .assert_exit(3);
}

#[test]
fn an_addition_does_not_pass_a_check_for_want_of_managed_fields() {
    let added = pool(json!({"size": "10", "mode": "safe"}));
    let world = World {
        live: vec![written_by("kubectl-edit", "/data/mode", added)],
        ..World::changing(pool(json!({"size": "10"})), pool(json!({"size": "10"})))
    };
    let (workspace, mut sources) = (world.workspace(), SOURCES.to_owned());
    workspace.check(&sources).run().assert_exit(1);
    Evidence::ManagedFields.take_from(&workspace, &mut sources);
    workspace
        .check(&sources)
        .report()
        .assert_unchecked("no managed fields")
        .assert_exit(3);
}

#[test]
fn pulumi_overwrites_an_ignored_key_that_it_quotes_or_that_is_gone() {
    let recording = Path::new(CASES).join("stacks/pulumi-ignored-key-with-a-dot");
    for (key, is_removed, code) in [
        ("pool_size", false, 0),
        ("pool-size", false, 1),
        ("pool_size", true, 1),
    ] {
        let workspace = Workspace::new();
        workspace.copy_from(&recording);
        for file in ["stack.json", "preview.json", "live.yaml"] {
            workspace.replace(file, "app.properties", key);
        }
        if is_removed {
            workspace.replace("live.yaml", &format!("  {key}: pool=50\n"), "");
        }
        let arguments =
            format!("--stack stack.json --preview preview.json --live live.yaml {GATE}");
        workspace.check(&arguments).run().assert_exit(code);
    }
}

#[test]
fn a_rule_that_names_the_value_keeps_the_overwrite() {
    let workspace = hotfix().workspace();
    for (value, drift, overwrite) in [("", 0, 0), ("value: 50,", 0, 1), ("value: '51',", 1, 1)] {
        let rule = format!("{{path: data.size, comparison: drift, {value} reason: For the sale.}}");
        workspace.write(
            "driftsift.yaml",
            format!("{{version: 1, ignore: [{rule}]}}"),
        );
        workspace.check(SOURCES).run().assert_exit(drift);
        let outcome = workspace.check(&format!("{SOURCES} {GATE}")).run();
        let says_so = outcome
            .assert_exit(overwrite)
            .stdout
            .contains("Deploying overwrites");
        assert_eq!(says_so, overwrite == 1, "{outcome}");
    }
}

#[test]
fn the_rule_that_the_comment_offers_protects_the_value() {
    let workspace = hotfix().workspace();
    let comment = workspace
        .check(&format!("{SOURCES} -o markdown"))
        .run()
        .stdout;
    let rule = comment.split("```").find_map(|it| it.strip_prefix("yaml"));
    workspace.write(
        "driftsift.yaml",
        format!("version: 1\nignore:{}", rule.unwrap()),
    );
    workspace.check(SOURCES).run().assert_exit(0);
    workspace
        .check(&format!("{SOURCES} {GATE}"))
        .run()
        .assert_exit(1);
}

#[test]
fn an_ignored_finding_that_fails_the_deploy_keeps_its_cause_and_is_not_clean() {
    let workspace = growing_claim(false).workspace();
    let rule = "{resource: {name: data}, reason: Storage is not ours.}";
    workspace.write(
        "driftsift.yaml",
        format!("{{version: 1, ignore: [{rule}]}}"),
    );
    let outcome = workspace.check(&format!("{SOURCES} {GATE}")).run();
    let text = &outcome.assert_exit(1).stdout;
    assert!(text.contains("does not allow it to grow"), "{text}");
    assert!(
        text.ends_with("OVERWRITE: 1 ignored difference, and the deploy fails\n"),
        "{text}"
    );
}

#[test]
fn a_suspended_job_can_be_resized_from_kubernetes_1_36() {
    let sandbox = Sandbox::new();
    let job = |cpu| {
        let container =
            json!({"name": "main", "image": "a", "resources": {"requests": {"cpu": cpu}}});
        let pod = json!({"restartPolicy": "Never", "containers": [container]});
        json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "batch"},
               "spec": {"suspend": true, "template": {"spec": pod}}})
    };
    sandbox.write("old.json", job("1"));
    sandbox.write("new.json", job("2"));
    sandbox.sh("kubectl apply -f old.json");
    let fails = || {
        let report = sandbox
            .check("-f new.json --base-manifests old.json")
            .report();
        report.find(&change("Job/batch", "cpu")).fails_deploy
    };
    assert!(fails());
    sandbox.try_sh("kubectl apply -f new.json").assert_exit(1);
    let newer = || {
        Answer::Instead(Reply::new(
            200,
            "application/json",
            r#"{"gitVersion": "v1.36.0"}"#,
        ))
    };
    let _proxy = interpose(&sandbox, every("/version", newer));
    assert!(!fails());
}
