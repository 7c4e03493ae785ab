//! Keeps the manual true. With `UPDATE_DOCS=1`, the generated parts are rewritten instead.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn read(file: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(file)).unwrap()
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(root().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let docs = docs.filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    docs.chain(["README.md", "CONTRIBUTING.md"].map(|page| root().join(page)))
        .collect()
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

fn assert_generated(file: &str, expected: &str) {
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

#[test]
fn every_rule_is_listed_with_its_reason() {
    let explained = driftsift("explain");
    let mut page = read("docs/rules.md")
        .split_once("\n## ")
        .unwrap()
        .0
        .to_owned();
    for verdict in ["Spurious", "Unknown", "Ignored"] {
        page += &format!("\n## {verdict}\n\n| Rule | Reason |\n| --- | --- |\n");
        for (id, reason) in explained
            .split("\n\n")
            .filter_map(|rule| rule.split_once(&format!(" ({})\n", verdict.to_lowercase())))
        {
            page += &format!(
                "| `{id}` | {} |\n",
                reason.split_whitespace().collect::<Vec<_>>().join(" ")
            );
        }
    }
    assert_generated("docs/rules.md", &page);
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
    let manual: String = pages().iter().map(read).collect();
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
