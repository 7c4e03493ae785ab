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

/// Each rule's name, and its row up to the example, in the order of `driftsift explain`.
fn explained_rules() -> Vec<(String, String)> {
    let row = |rule: &str| {
        let (heading, reason) = rule.split_once(")\n").unwrap();
        let (name, verdict) = heading.split_once(" (").unwrap();
        let reason = Vec::from_iter(reason.split_whitespace()).join(" ");
        let row = format!("| `{name}` | {verdict} | {reason} |");
        (name.to_owned(), row)
    };
    driftsift("explain").split("\n\n").map(row).collect()
}

/// The page says which table a rule is in, and gives its example. The program supplies the
/// verdict, the reason, and the order within each table.
#[test]
fn every_rule_is_listed_in_its_order_with_an_example() {
    let (rules, written) = (explained_rules(), read("docs/rules.md"));
    let is_row = |line: &str| line.starts_with("| `");
    let lines = Vec::from_iter(written.lines());
    let (mut page, mut listed) = (String::new(), Vec::new());
    for block in lines.chunk_by(|one, next| is_row(one) == is_row(next)) {
        if !is_row(block[0]) {
            page += &(block.join("\n") + "\n");
            continue;
        }
        let mut rows = Vec::from_iter(block.iter().map(|row| {
            let name = row.split('`').nth(1).unwrap();
            let position = rules.iter().position(|(known, _)| known == name);
            let example = row.rsplit('|').nth(1).unwrap().trim();
            assert!(example.ends_with('.'), "{name} needs an example");
            let position = position.unwrap_or_else(|| panic!("{name} is no rule"));
            (position, example)
        }));
        rows.sort_unstable();
        for (position, example) in rows {
            page += &format!("{} {example} |\n", rules[position].1);
            listed.push(position);
        }
    }
    for (position, (name, _)) in rules.iter().enumerate() {
        assert_eq!(
            listed.iter().filter(|&&it| it == position).count(),
            1,
            "docs/rules.md needs one row like this: | `{name}` | An example. |"
        );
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
