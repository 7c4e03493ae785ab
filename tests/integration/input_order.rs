//! The report does not depend on the order of the input.

use fastrand::Rng;

use crate::support::download::sha256;
use crate::support::samples::RECORDED;
use crate::support::workspace::Workspace;

fn shuffle_documents(workspace: &Workspace, file: &str, rng: &mut Rng) {
    let text = workspace.read(file);
    let mut documents: Vec<_> = text.split("\n---\n").collect();
    assert!(documents.len() > 1);
    rng.shuffle(&mut documents);
    workspace.write(file, documents.join("\n---\n"));
}

#[test]
fn resources_steps_and_live_objects_may_come_in_any_order() {
    for recording in [
        "preview-overwrites-a-hotfix",
        "preview-secret-changed",
        "preview-with-refresh",
    ] {
        let workspace = Workspace::recording(recording);
        let arguments = format!("{RECORDED} --preview preview.json --show-spurious");
        let first = workspace.check(&arguments).report();
        assert!(!first.findings.is_empty(), "{first}");
        for mut rng in (0..4).map(Rng::with_seed) {
            shuffle_documents(&workspace, "live.yaml", &mut rng);
            workspace.edit_json("stack.json", |stack| {
                rng.shuffle(stack["deployment"]["resources"].as_array_mut().unwrap());
            });
            // The steps of one resource are a sequence, which a stable sort keeps.
            workspace.edit_json("preview.json", |preview| {
                let salt = rng.u64(..);
                preview["steps"]
                    .as_array_mut()
                    .unwrap()
                    .sort_by_cached_key(|step| sha256(format!("{salt}{}", step["urn"]).as_bytes()));
            });
            workspace.check(&arguments).report().assert_same_as(&first);
        }
    }
}

#[test]
fn manifests_may_come_in_any_order() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace.write(
        "app.yaml",
        Workspace::recording("untouched-stack").read("live.yaml"),
    );
    let check = || {
        workspace
            .check("--manifests app.yaml --live live.yaml --show-spurious")
            .report()
    };
    let first = check();
    assert!(
        first.findings.len() > 1 && !first.unchecked.is_empty(),
        "{first}"
    );
    for mut rng in (0..4).map(Rng::with_seed) {
        shuffle_documents(&workspace, "app.yaml", &mut rng);
        check().assert_same_as(&first);
    }
}
