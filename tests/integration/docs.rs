//! Keeps the manual true. With `UPDATE_DOCS=1`, the generated parts are rewritten instead.

mod commands;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use walkdir::WalkDir;

use crate::support::workspace::Workspace;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn read(file: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(file)).unwrap()
}

fn pages() -> Vec<PathBuf> {
    let docs = WalkDir::new(root().join("docs")).sort_by_file_name();
    let docs = docs.into_iter().map(|entry| entry.unwrap().into_path());
    let docs = docs.filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    let others = [
        "README.md",
        "CONTRIBUTING.md",
        "CHANGELOG.md",
        "SECURITY.md",
    ];
    docs.chain(others.map(|page| root().join(page))).collect()
}

/// The text of each of a page's code blocks in this language.
fn blocks(page: &Path, language: &str) -> Vec<String> {
    let (text, opening) = (read(page), format!("{language}\n"));
    let blocks = text
        .split("\n```")
        .filter_map(|it| it.strip_prefix(&opening));
    blocks.map(str::to_owned).collect()
}

fn driftsift(arguments: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_driftsift"));
    let output = command
        .args(arguments.split(' '))
        .current_dir(root())
        .env_clear()
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{arguments}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

pub(crate) fn assert_generated(file: &str, expected: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(root().join(file), expected).unwrap();
    }
    assert_eq!(
        read(file),
        expected,
        "{file} is out of date; run this test with UPDATE_DOCS=1"
    );
}

#[test]
fn the_readme_shows_what_its_first_command_prints() {
    let readme = read("README.md");
    let command = readme
        .lines()
        .find_map(|line| line.strip_prefix("cargo run -- "))
        .unwrap();
    let (before, rest) = readme.split_once("```text\n").unwrap();
    let (_, after) = rest.split_once("```\n").unwrap();
    assert_generated(
        "README.md",
        &format!("{before}```text\n{}```\n{after}", driftsift(command)),
    );
}

/// Each rule's name, and its entry up to the example, in the order of `driftsift explain`.
fn explained_rules() -> Vec<(String, String)> {
    let entry = |rule: &str| {
        let (name, verdict) = rule.lines().next().unwrap().split_once(' ').unwrap();
        let verdict = verdict.trim_matches(['(', ')']);
        (name.to_owned(), format!("| `{name}` | {verdict} |"))
    };
    driftsift("explain").split("\n\n").map(entry).collect()
}

/// The page says which table a rule is in, and gives its example. The program supplies the verdict,
/// and the order within each table.
#[test]
fn every_rule_is_listed_in_its_order_with_an_example() {
    const PAGE: &str = "docs/rules.md";
    let (rules, written) = (explained_rules(), read(PAGE));
    let is_entry = |line: &str| line.starts_with("| `");
    let lines = Vec::from_iter(written.lines());
    let (mut page, mut listed) = (String::new(), Vec::new());
    for block in lines.chunk_by(|one, next| is_entry(one) == is_entry(next)) {
        if !is_entry(block[0]) {
            page += &(block.join("\n") + "\n");
            continue;
        }
        let mut entries = Vec::from_iter(block.iter().map(|entry| {
            let name = entry.split('`').nth(1).unwrap();
            let position = rules.iter().position(|(known, _)| known == name);
            let example = entry.split('|').nth(3).unwrap_or_default().trim();
            assert!(example.ends_with('.'), "{name} needs an example");
            let position = position.unwrap_or_else(|| panic!("{name} is no rule"));
            (position, example)
        }));
        entries.sort_unstable();
        for (position, example) in entries {
            page += &format!("{} {example} |\n", rules[position].1);
            listed.push(position);
        }
    }
    for (position, (name, _)) in rules.iter().enumerate() {
        assert_eq!(
            listed.iter().filter(|&&it| it == position).count(),
            1,
            "{PAGE} needs one line like this: | `{name}` | | An example. |"
        );
    }
    assert_generated(PAGE, &page);
}

#[test]
fn the_tables_of_inputs_and_outputs_are_those_of_the_action() {
    const PAGE: &str = "docs/reference/action.md";
    let (text, mut page) = (read("action.yml"), read(PAGE));
    let action: Value = serde_saphyr::from_str(&text).unwrap();
    let tables = [
        ("inputs", "| Input | Meaning |\n| --- | --- |\n"),
        ("outputs", "| Output | Meaning |\n| --- | --- |\n"),
    ];
    for (section, head) in tables {
        let (_, declared) = text.split_once(&format!("\n{section}:")).unwrap();
        let mut entries = Vec::from_iter(action[section].as_object().unwrap());
        entries.sort_by_key(|(name, _)| declared.find(&format!("\n  {name}:")));
        let rows = String::from_iter(entries.into_iter().map(|(name, entry)| {
            let default = entry["default"].as_str().filter(|it| *it != "false");
            let default = default.map_or(String::new(), |it| format!(" The default is `{it}`."));
            let meaning = entry["description"].as_str().unwrap();
            format!("| `{name}` | {meaning}{default} |\n")
        }));
        let (before, rest) = page.split_once(head).unwrap();
        let (_, after) = rest.split_once("\n\n").unwrap();
        page = format!("{before}{head}{rows}\n{after}");
    }
    assert_generated(PAGE, &page);
}

#[test]
fn every_step_that_a_page_shows_has_this_version_and_inputs_that_exist() {
    let action: Value = serde_saphyr::from_str(&read("action.yml")).unwrap();
    let parse = |text: &str| serde_saphyr::from_str::<Value>(text).unwrap();
    let mut shown = Vec::new();
    for block in pages().iter().flat_map(|page| blocks(page, "yaml")) {
        let block = parse(&block);
        let steps = block.pointer("/jobs/drift/steps").unwrap_or(&block);
        if let Some(step) = steps.as_array().and_then(|steps| steps.last()) {
            let version = concat!("OWNER/driftsift@v", env!("CARGO_PKG_VERSION"));
            assert_eq!(step["uses"], version);
            shown.push(step["with"].clone());
        }
    }
    let readme = read("README.md");
    let rows = readme.lines().filter(|it| it.contains("](docs/sources/"));
    shown.extend(rows.flat_map(|row| row.split('`').skip(1).step_by(2).map(parse)));
    assert!(shown.len() > 10);
    for name in shown.iter().flat_map(|it| it.as_object().unwrap().keys()) {
        assert!(action["inputs"].get(name).is_some(), "{name} is no input");
    }
}

#[test]
fn every_configuration_that_a_page_shows_is_valid() {
    let workspace = Workspace::new();
    let mut shown = Vec::from_iter(pages().iter().flat_map(|page| blocks(page, "yaml")));
    shown.retain(|block| block.starts_with("version:"));
    assert!(!shown.is_empty());
    for configuration in shown {
        workspace.write("driftsift.yaml", configuration);
        let load = workspace.driftsift("explain catalogue");
        load.run().assert_exit(0);
    }
}

#[test]
fn the_spec_that_the_manual_shows_is_valid() {
    let shown = blocks(Path::new("docs/sources/helm.md"), "yaml");
    let spec = shown.iter().find(|it| it.starts_with("releases:"));
    let mut workspace = Workspace::new();
    workspace.write("releases.yaml", spec.unwrap());
    for values in ["base.yaml", "prod.yaml"] {
        workspace.write(values, "replicas: 1");
    }
    workspace.set_env("CHARTS_PASSWORD", "opensesame");
    workspace.set_env("TAG", "1.4");
    // With no cluster and no Helm, a check gets no further than reading its sources.
    workspace.set_env("PATH", "");
    workspace.check("--spec releases.yaml").run().assert_exit(3);
}

#[test]
fn the_published_schemas_are_the_real_ones() {
    for format in ["config", "spec", "report"] {
        assert_generated(
            &format!("schemas/{format}.json"),
            &driftsift(&format!("schema {format}")),
        );
    }
}

#[test]
fn every_command_and_flag_is_documented() {
    let mut pages = pages();
    pages.retain(|page| !page.ends_with("CHANGELOG.md"));
    let manual: String = pages.iter().map(read).collect();
    let words: Vec<&str> = manual
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
        .collect();
    let help = driftsift("--help");
    let commands = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .take_while(|line| !line.is_empty());
    let commands = commands
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    for command in commands.filter(|command| *command != "help") {
        assert!(
            manual.contains(&format!("driftsift {command}")),
            "{command} is not in the manual"
        );
        let help = driftsift(&format!("{command} --help"));
        assert!(help.contains("Example"), "{command} --help has no example");
        let flags = help
            .lines()
            .filter(|line| line.trim_start().starts_with('-'))
            .filter_map(|line| line.split_whitespace().find(|word| word.starts_with("--")));
        for flag in flags {
            assert!(
                words.contains(&flag),
                "{command} {flag} is not in the manual"
            );
        }
    }
}

#[test]
fn every_link_within_the_manual_leads_somewhere() {
    for page in pages() {
        let text = read(&page);
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split_once(')'))
            .map(|(link, _)| link);
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            assert!(target.exists(), "{}: {link}", page.display());
            let is_heading = |line: &str| {
                line.starts_with('#')
                    && line
                        .trim_start_matches(['#', ' '])
                        .to_lowercase()
                        .replace(' ', "-")
                        == anchor
            };
            assert!(
                anchor.is_empty() || read(target).lines().any(is_heading),
                "{}: {link}",
                page.display()
            );
        }
    }
}
