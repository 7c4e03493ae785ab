//! Files as people have them: each format that driftsift reads, in each form.

use crate::support::report::Report;
use crate::support::samples::{RECORDED, drifted_app};
use crate::support::workspace::Workspace;

/// A file that matters to a run's answer.
struct Input {
    workspace: Workspace,
    file: &'static str,
    arguments: String,
}

const MANIFEST: &str = "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
data:
  region: east
  timeout: 30s
  banner: |
    Grüß Gott 🛒
    second line
";

impl Input {
    fn new(recording: &str, file: &'static str, arguments: &str) -> Self {
        let workspace = Workspace::recording(recording).with_tools();
        Self {
            workspace,
            file,
            arguments: arguments.to_owned(),
        }
    }

    fn holding(self, text: impl ToString) -> Self {
        self.workspace.write(self.file, text);
        self
    }

    fn check(&self) -> Report {
        self.workspace.check(&self.arguments).report()
    }
}

/// What a CLI prints as JSON.
fn json_inputs() -> Vec<Input> {
    let dump = Input::new(
        "edited-by-hand",
        "live.json",
        "--stack stack.json --live live.json",
    );
    let documents: Vec<serde_json::Value> =
        serde_saphyr::from_multiple(&dump.workspace.read("live.yaml")).unwrap();
    let [namespace, mut list] = documents.try_into().unwrap();
    list["items"].as_array_mut().unwrap().push(namespace);
    let previewed = |file| format!("{RECORDED} --preview {file}");
    vec![
        Input::new("edited-by-hand", "stack.json", RECORDED),
        Input::new(
            "preview-overwrites-a-hotfix",
            "preview.json",
            &previewed("preview.json"),
        ),
        Input::new(
            "preview-as-events",
            "preview.jsonl",
            &previewed("preview.jsonl"),
        ),
        dump.holding(format!("{list:#}")),
    ]
}

fn yaml_inputs() -> Vec<Input> {
    let in_shop = |file, arguments| Input::new("edited-by-hand", file, arguments);
    let in_release = |file, arguments| Input::new("preview-misses-a-chart-edit", file, arguments);
    let config = "version: 1\nignore:\n  - manager: kubectl-set\n    reason: hotfix\n";
    let spec = "releases:\n  - name: api\n    namespace: shop\n    chart: ./chart\n";
    let values = in_release("values.yaml", "--spec spec.yaml --live live.yaml");
    values.workspace.write(
        "spec.yaml",
        format!("{spec}    valueYamlFiles: [values.yaml]\n"),
    );
    let base = in_shop(
        "base.yaml",
        "--manifests new.yaml --base-manifests base.yaml --live live.yaml",
    );
    base.workspace
        .write("new.yaml", MANIFEST.replace("30s", "45s"));
    vec![
        in_shop("live.yaml", RECORDED),
        in_shop("app.yaml", "--manifests app.yaml --live live.yaml").holding(MANIFEST),
        in_shop(
            "rules.yaml",
            "--config rules.yaml --stack stack.json --live live.yaml",
        )
        .holding(config),
        in_release("spec.yaml", "--spec spec.yaml --live live.yaml").holding(spec),
        in_release("out.yaml", "--rendered shop/api=out.yaml --live live.yaml").holding(MANIFEST),
        base.holding(MANIFEST),
        values.holding("replicas: 7\n"),
    ]
}

fn all_inputs() -> Vec<Input> {
    let arguments = format!("{RECORDED} --baseline old.json");
    let baseline = Input::new("edited-by-hand", "old.json", &arguments);
    let report = baseline.workspace.check(RECORDED).report().outcome.stdout;
    json_inputs()
        .into_iter()
        .chain(yaml_inputs())
        .chain([baseline.holding(report)])
        .collect()
}

fn assert_no_difference(inputs: Vec<Input>, rewrite: impl Fn(&str) -> Vec<u8>) {
    for input in inputs {
        println!("{}", input.file);
        let clean = input.check();
        assert!(
            !clean.findings.is_empty(),
            "the comparison would be empty\n{clean}"
        );
        input
            .workspace
            .write_bytes(input.file, &rewrite(&input.workspace.read(input.file)));
        input.check().assert_same_as(&clean);
    }
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(bytes)
        .collect()
}

#[test]
fn a_byte_order_mark_makes_no_difference() {
    assert_no_difference(all_inputs(), |text| format!("\u{feff}{text}").into());
}

#[test]
fn windows_line_ends_make_no_difference() {
    assert_no_difference(all_inputs(), |text| text.replace('\n', "\r\n").into());
}

#[test]
fn utf_16_from_powershell_makes_no_difference() {
    assert_no_difference(all_inputs(), |text| {
        utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)
    });
}

#[test]
fn big_endian_utf_16_makes_no_difference() {
    assert_no_difference(all_inputs(), |text| utf16(text, u16::to_be_bytes));
}

#[test]
fn warnings_before_json_make_no_difference() {
    let warnings = "warning: A new version of Pulumi is available. To upgrade from version \
                    '3.259.0' to '3.260.0', visit https://pulumi.com/docs/install/\n\
                    Logging in using access token from PULUMI_ACCESS_TOKEN\n\
                    [WARN] unexpected {setting}\n\n";
    assert_no_difference(json_inputs(), |text| format!("{warnings}{text}").into());
}

#[test]
fn empty_documents_make_no_difference() {
    assert_no_difference(yaml_inputs(), |text| {
        format!("# generated\n---\n{text}---\n# nothing here\n---\n").into()
    });
}

#[test]
fn spaces_and_capitals_in_names_make_no_difference() {
    for mut input in all_inputs()
        .into_iter()
        .filter(|input| input.arguments.contains(input.file))
    {
        let clean = input.check();
        let name = format!(
            "copy of {}",
            input.file.replace("yaml", "yml").to_uppercase()
        );
        std::fs::rename(
            input.workspace.path(input.file),
            input.workspace.path(&name),
        )
        .unwrap();
        input.arguments = input.arguments.replace(input.file, &format!("'{name}'"));
        input.check().assert_same_as(&clean);
    }
}

#[test]
fn anchors_and_merges_make_no_difference() {
    let workspace = Workspace::recording("edited-by-hand");
    let check = || {
        workspace
            .check("--manifests app.yaml --live live.yaml")
            .report()
    };
    let write = |labels: &str, data: &str| {
        let metadata = format!("{{name: settings, namespace: shop, labels: {labels}}}");
        let text = format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {metadata}\ndata: {data}\n");
        workspace.write("app.yaml", text);
    };
    write(
        "{region: east, timeout: 1s}",
        "{region: east, timeout: 30s}",
    );
    let plain = check();
    write(
        "&shared {region: east, timeout: 1s}",
        "{<<: *shared, timeout: 30s}",
    );
    check().assert_same_as(&plain).assert_exit(1);
}

#[test]
fn an_empty_file_from_a_failed_command_is_refused() {
    for input in json_inputs() {
        input.workspace.write(input.file, "\n");
        input
            .workspace
            .check(&input.arguments)
            .run()
            .assert_refused(input.file)
            .assert_refused("empty");
    }
}

#[test]
fn a_truncated_file_is_never_taken_for_a_whole_one() {
    for input in json_inputs() {
        let text = input.workspace.read(input.file);
        input.workspace.write(input.file, &text[..text.len() / 2]);
        let outcome = input
            .workspace
            .check(&format!("{} --fail-on unchecked", input.arguments))
            .run();
        // The events that did arrive are still worth reporting.
        if !(input.file.ends_with("jsonl") && outcome.code == Some(3)) {
            outcome
                .assert_refused(input.file)
                .assert_refused("truncated|cut|ends");
        }
    }
}

#[test]
fn an_event_stream_that_stops_between_lines_is_unchecked() {
    let workspace = Workspace::recording("preview-as-events");
    let events = workspace.read("preview.jsonl");
    workspace.write(
        "preview.jsonl",
        events.lines().take(4).collect::<Vec<_>>().join("\n"),
    );
    let report = workspace
        .check(&format!("{RECORDED} --preview preview.jsonl"))
        .report();
    report.assert_unchecked("preview");
}

#[test]
fn a_missing_or_binary_file_is_named() {
    for input in all_inputs()
        .into_iter()
        .filter(|input| input.arguments.contains(input.file))
    {
        input
            .workspace
            .write_bytes(input.file, b"\x89PNG\r\n\x1a\n\0\0\xff\xfe\xfd");
        input
            .workspace
            .check(&input.arguments)
            .run()
            .assert_refused(input.file);
        std::fs::remove_file(input.workspace.path(input.file)).unwrap();
        input
            .workspace
            .check(&input.arguments)
            .run()
            .assert_refused(input.file);
    }
}

#[test]
fn a_dump_without_managed_fields_says_how_to_get_them() {
    let sandbox = drifted_app();
    sandbox.sh("kubectl get deployments,configmaps -o yaml >live.yaml");
    let outcome = sandbox.check("--manifests app.yaml --live live.yaml").run();
    assert!(
        outcome.to_string().contains("--show-managed-fields"),
        "{outcome}"
    );
    assert_ne!(outcome.code, Some(0));
}
