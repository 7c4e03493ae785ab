//! The files that a chart keeps from Helm.
//! <https://helm.sh/docs/chart_template_guide/helm_ignore_file/>

use std::path::Path;

use anyhow::Result;
use wildmatch::WildMatch;

use crate::input;

pub(super) const FILE: &str = ".helmignore";

pub(super) struct HelmIgnore(Vec<Line>);

struct Line {
    /// One for each part of the path, or one alone for the last part of any.
    parts: Vec<WildMatch>,
    is_rooted: bool,
    is_for_folders: bool,
}

impl HelmIgnore {
    pub(super) fn of(chart: &Path) -> Result<Self> {
        let file = chart.join(FILE);
        Ok(Self::parse(&if file.is_file() {
            input::read_text(&file)?
        } else {
            String::new()
        }))
    }

    fn parse(text: &str) -> Self {
        let lines = text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#') && is_understood(line));
        let line = |line: &str| {
            let pattern = line.trim_end_matches('/');
            Line {
                parts: pattern
                    .trim_start_matches('/')
                    .split('/')
                    .map(WildMatch::new)
                    .collect(),
                is_rooted: pattern.contains('/'),
                is_for_folders: line.ends_with('/'),
            }
        };
        Self(lines.map(line).collect())
    }

    pub(super) fn matches(&self, path: &Path, is_folder: bool) -> bool {
        let parts = Vec::from_iter(path.iter().map(|part| part.to_string_lossy()));
        self.0
            .iter()
            .filter(|line| is_folder || !line.is_for_folders)
            .any(|line| {
                let parts = &parts[if line.is_rooted {
                    0
                } else {
                    parts.len().saturating_sub(1)
                }..];
                parts.len() == line.parts.len()
                    && line
                        .parts
                        .iter()
                        .zip(parts)
                        .all(|(pattern, part)| pattern.matches(part))
            })
    }
}

/// Negations, character classes and escapes are rare, and Helm's to apply.
fn is_understood(line: &str) -> bool {
    !line.trim().starts_with('!') && !line.contains(['[', '\\'])
}

/// The file as a copy of the chart needs it. The copy has its dependencies unpacked, and the lines
/// that have been applied already would reach into those, as they do not into an archive.
pub(super) fn left_to_helm(text: &str) -> String {
    let lines = text.split_inclusive('\n');
    lines.filter(|line| !is_understood(line)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_matches_at_any_depth_and_a_path_only_from_the_root() {
        let ignore = HelmIgnore::parse("# data\r\n*.bin\n/docs/*.md\nci/\n.*\n");
        let matches = |path: &str| ignore.matches(Path::new(path), false);
        assert!(
            matches("files/big.bin")
                && matches("docs/a.md")
                && ignore.matches(Path::new("ci"), true)
        );
        assert!(!matches("charts/docs/a.md") && !matches("ci") && !matches(""));
    }

    #[test]
    fn a_copy_keeps_only_the_lines_that_were_not_applied() {
        assert_eq!(left_to_helm("ci/\n*.py[co]\n*.md"), "*.py[co]\n");
    }
}
