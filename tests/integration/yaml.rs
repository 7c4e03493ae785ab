//! driftsift reads YAML as kubectl does. kubectl itself supplies the expected values.

use fastrand::Rng;

use crate::support::run::Run;
use crate::support::workspace::Workspace;

/// Values, each written after `key: `.
const VALUES: &[&str] = &[
    "y",
    "Y",
    "yes",
    "Yes",
    "YES",
    "yEs",
    "n",
    "no",
    "NO",
    "on",
    "On",
    "off",
    "OFF",
    "true",
    "True",
    "tRue",
    "FALSE",
    "'yes'",
    "\"on\"",
    "0",
    "-0",
    "+12",
    "0644",
    "0o644",
    "089",
    "0x1F",
    "0X1f",
    "-0x1F",
    "0b11",
    "1_000",
    "1__0",
    "_1",
    "0_8",
    "1e3",
    "1E3",
    "1e-3",
    "1.0",
    "1.",
    ".5",
    "-.5",
    "1.10",
    "1.2.3",
    "1e",
    "0x",
    "9007199254740993",
    "9223372036854775807",
    "1:30",
    "190:20:30",
    "2024-03-01",
    "2024-03-01T10:00:00Z",
    "2024-03-01 10:00:00",
    "~",
    "null",
    "Null",
    "nUll",
    "",
    "'null'",
    "=",
    "!!str 12",
    "!!str yes",
    "!!int '12'",
    "!!float 1",
    "!!bool 'yes'",
    "!!binary aGVsbG8=",
    "!custom text",
    "! 12",
    "a # comment",
    "a#b",
    "'it''s'",
    r#""\x41\u00e9\t\e""#,
    "a\n  b\n\n  c",
    "|\n  a\n  b\n",
    "|-\n  a\n",
    "|+\n  a\n\n",
    ">\n  a\n  b\n\n  c\n   d\n",
    "|2\n    a\n",
    "[a, [yes, 010], {b: no}]",
    "{a, b: }",
    "[a: b]",
    "\n- a\n- - b",
    "{y: 1, 12: a, 1.5: b}",
    "{on: a}",
    "{0x10: a}",
    "{a: 1, a: 2}",
    "[&x 1, *x]",
    "[&m {a: 1, b: 2}, {<<: *m, b: 3}, {b: 3, <<: *m}]",
    "{<<: [{a: 1}, {a: 2, b: 2}]}",
    "{'<<': 1}",
];

/// Pieces of numbers, to be joined at random.
const PIECES: &[&str] = &[
    "0", "1", "7", "8", "_", ".", "e", "-", "+", "x", "o", "b", "F",
];

fn assert_agrees_with_kubectl(values: &[String]) {
    let workspace = Workspace::new().with_tools();
    let mut manifest = "apiVersion: example.com/v1\nkind: Sample\n".to_owned();
    manifest += "metadata: {name: values, namespace: shop, annotations: {a: b}}\n";
    for (index, value) in values.iter().enumerate() {
        // In a list, even a null or an empty value has to be there.
        manifest += &format!("v{index}:\n- {}\n", value.replace('\n', "\n  "));
    }
    workspace.write("app.yaml", manifest);
    let mut kubectl = workspace.command("kubectl");
    kubectl.args([
        "annotate", "--local", "-f", "app.yaml", "-o", "json", "absent-",
    ]);
    workspace.write("read.json", &Run::new(kubectl).run().assert_exit(0).stdout);

    let arguments = "--manifests app.yaml --base-manifests read.json --show-spurious";
    let report = workspace.check(arguments).report();

    let misread = report.findings.iter().map(|finding| {
        let path = finding.path.as_deref().unwrap();
        let index: usize = path[1..path.find('[').unwrap()].parse().unwrap();
        format!("{:?}: {finding}", values[index])
    });
    assert_eq!(misread.collect::<Vec<_>>(), [""; 0]);
    // The comparison is live: it notices another value.
    workspace.edit_json("read.json", |object| object["v0"][0] = "another".into());
    assert_eq!(workspace.check(arguments).report().findings.len(), 1);
}

#[test]
fn edge_cases_are_read_alike() {
    assert_agrees_with_kubectl(&VALUES.iter().map(ToString::to_string).collect::<Vec<_>>());
}

#[test]
fn things_that_look_like_numbers_are_read_alike() {
    let mut rng = Rng::with_seed(1);
    let word = || {
        (0..rng.usize(2..6))
            .map(|_| *rng.choice(PIECES).unwrap())
            .collect::<String>()
    };
    assert_agrees_with_kubectl(&std::iter::repeat_with(word).take(2000).collect::<Vec<_>>());
}
