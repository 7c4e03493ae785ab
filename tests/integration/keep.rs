//! Seeded edits by hand, which `keep` writes into the code. The real deploy of that code then leaves
//! every object as it finds it, and a first deploy of it gives the same objects.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::random_edits::{collect_places, send};
use crate::support::corpus::{MUTABLE, marks_in, object};
use crate::support::sandbox::Sandbox;
use crate::support::workspace::Workspace;

const COPIES: usize = 4;
const KINDS: &str = "configmaps,services,roles,deployments,cronjobs";

#[test]
fn in_yaml_manifests() {
    keep_and_deploy(1, "base/all.yaml", "apply -f base/all.yaml");
}

#[test]
fn in_a_json_list_that_is_applied_server_side() {
    keep_and_deploy(2, "all.json", "apply --server-side -f all.json");
}

#[test]
fn in_an_overlay() {
    keep_and_deploy(3, "base/all.yaml", "apply -k prod");
}

fn keep_and_deploy(seed: u64, file: &str, deploy: &str) {
    let (mut random, sandbox) = (Rng::with_seed(seed), Sandbox::new());
    let templates = MUTABLE.iter().filter(|it| !it.contains("kind: Secret"));
    let templates = templates.clone().cycle().take(COPIES * templates.count());
    let named = Vec::from_iter((0..).map(|it| format!("object-{it}")).zip(templates));
    let objects = named.iter().map(|(name, it)| object(it, name, |_| false));
    let text = if file.ends_with(".json") {
        let list = json!({"apiVersion": "v1", "kind": "List", "items": Vec::from_iter(objects)});
        serde_json::to_string_pretty(&list).unwrap()
    } else {
        let document = |it| {
            format!(
                "---\n# A remark.\n{}",
                serde_saphyr::to_string(&it).unwrap()
            )
        };
        objects.map(document).collect()
    };
    sandbox.write(file, &text);
    sandbox.write("base/kustomization.yaml", "resources: [all.yaml]\n");
    sandbox.write("prod/kustomization.yaml", "resources:\n  - ../base\n");
    sandbox.sh(&format!("git init -q; kubectl {deploy}"));

    // The second round meets the patches that the first has written.
    for round in 0..2 {
        let deployed = contents(&sandbox);
        for (name, template) in &named {
            for _ in 0..random.usize(..4) {
                edit(&sandbox, &mut random, name, template, round);
            }
        }
        let edited = contents(&sandbox);
        let drifted = edited.iter().zip(&deployed).filter(|(new, old)| new != old);
        assert!(
            drifted.count() > named.len() / 3,
            "the server refused most edits"
        );

        let keep = |flags| {
            sandbox
                .driftsift(&format!("keep {flags} -- kubectl {deploy}"))
                .run()
        };
        let files = sandbox.files(".");
        keep("").assert_exit(0);
        assert!(sandbox.files(".") == files, "a dry run has written a file");
        keep("--yes").assert_exit(0);
        sandbox
            .check(&format!("-- kubectl {deploy}"))
            .run()
            .assert_exit(0);

        sandbox.sh(&format!("kubectl {deploy}"));
        assert_same(&contents(&sandbox), &edited);
        let anew = deploy
            .replace("apply", "delete")
            .replace("--server-side", "");
        sandbox.sh(&format!("kubectl {anew}; kubectl {deploy}"));
        assert_same(&contents(&sandbox), &edited);
    }
    let kept = sandbox.read(file);
    assert_eq!(
        kept.matches("# A remark.").count(),
        text.matches("# A remark.").count()
    );
    assert_eq!(
        kept == text,
        deploy.contains("-k"),
        "only an overlay leaves its base alone"
    );
    sandbox.assert_only_read();
}

fn assert_same(found: &[Value], expected: &[Value]) {
    assert_eq!(found.len(), expected.len());
    (found.iter().zip(expected)).for_each(|(found, expected)| assert_eq!(found, expected));
}

/// The objects, without what the server allocates or counts.
fn contents(sandbox: &Sandbox) -> Vec<Value> {
    let list: Value =
        serde_json::from_str(&sandbox.sh(&format!("kubectl get {KINDS} -o json"))).unwrap();
    let items = list["items"].as_array().unwrap().iter();
    let ours = items.filter(|it| {
        it["metadata"]["name"]
            .as_str()
            .unwrap()
            .starts_with("object-")
    });
    Vec::from_iter(ours.map(|it| {
        let mut spec = it["spec"].clone();
        if let Some(spec) = spec.as_object_mut() {
            spec.retain(|key, _| !key.starts_with("clusterIP"));
        }
        let metadata = &it["metadata"];
        json!([
            metadata["name"],
            metadata["labels"],
            it["data"],
            it["rules"],
            spec
        ])
    }))
}

/// Changes, removes or adds something, if the server takes that.
fn edit(sandbox: &Sandbox, random: &mut Rng, name: &str, template: &str, round: usize) {
    const TEXTS: [&str; 7] = [
        "1.10",
        "yes",
        "{{ .Values.a }}",
        "${HOME}",
        "a: b # c",
        "it's \"x\"",
        "one\ntwo\n",
    ];
    let declared = object(template, name, |_| false);
    let mark = random.usize(..marks_in(template));
    let other = object(template, name, |at| at == mark);
    let mut places = Vec::new();
    for key in ["data", "spec", "rules"] {
        collect_places(&declared[key], &format!("/{key}"), &mut places);
    }
    // The server would put the same value back, or take it from its older spelling.
    places.retain(|it| !it.ends_with("/sessionAffinity") && !it.ends_with("/serviceAccountName"));
    let (text, new) = (
        random.choice(TEXTS).unwrap(),
        format!("n{round}-{}", random.u16(..)),
    );
    let add = |path: &str, value: Value| json!([{"op": "add", "path": path, "value": value}]);
    let (pod, web) = ("/spec/template/spec", "/spec/template/spec/containers/1");
    let kind = declared["kind"].as_str().unwrap();
    let place = random.choice(places).unwrap();
    let operations = match (kind, random.usize(..12)) {
        (_, 0 | 1) => json!([{"op": "remove", "path": place}]),
        (_, 2..=4) => {
            let mut changed = Vec::new();
            collect_places(&other, "", &mut changed);
            let last = changed
                .iter()
                .rfind(|it| other.pointer(it) != declared.pointer(it));
            json!([{"op": "replace", "path": last, "value": other.pointer(last.unwrap())}])
        }
        ("ConfigMap", _) => add(&format!("/data/{new}"), text.into()),
        ("Service", _) => add(
            "/spec/ports/1",
            json!({"name": new, "port": random.u16(100..)}),
        ),
        ("Role", _) => add(
            "/rules/1",
            json!({"apiGroups": [""], "resources": [new], "verbs": ["get"]}),
        ),
        ("Deployment", 5 | 6) => add(&format!("{web}/env/-"), json!({"name": new, "value": text})),
        ("Deployment", 7) => add(&format!("{web}/env/0"), json!({"name": new, "value": text})),
        ("Deployment", 8) => add(
            &format!("{web}/livenessProbe"),
            json!({"tcpSocket": {"port": 80}}),
        ),
        ("Deployment", 9) => add(&format!("{web}/args/1"), text.into()),
        ("Deployment", 10) => add(
            &format!("{pod}/containers/-"),
            json!({"name": new, "image": "debug:1"}),
        ),
        _ => add("/metadata/labels", json!({new: "1.10"})),
    };
    let version = declared["apiVersion"].as_str().unwrap();
    let root = if version == "v1" { "api" } else { "apis" };
    let (namespace, plural) = (&sandbox.namespace, kind.to_lowercase() + "s");
    let path = format!(
        "/{root}/{version}/namespaces/{namespace}/{plural}/{name}?fieldManager=kubectl-edit"
    );
    send(
        sandbox,
        "PATCH",
        &path,
        "application/json-patch+json",
        &operations,
    );
}

#[test]
fn for_a_program_it_says_where_and_what_to_write() {
    let workspace = Workspace::recording("edited-by-hand");
    let files = workspace.files(".");
    let keep = workspace.driftsift("keep --stack stack.json --live live.yaml --yes");
    let said = keep.run();
    said.assert_exit(1);
    for words in ["by hand, at index.js:", "+ example.com/web:1.4-hotfix"] {
        assert!(said.stdout.contains(words), "{}", said.stdout);
    }
    assert!(workspace.files(".") == files);
}
