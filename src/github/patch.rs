//! Which lines of a file a review comment can stand on.

use std::ops::Range;

/// Lines that follow one another in the pull request's version of a file.
struct Hunk<'a> {
    first_line: usize,
    lines: Vec<&'a str>,
}

/// The lines of one file that its patch shows.
pub(super) struct ShownLines {
    /// Each hunk's lines in the file as it was checked, and its first in the pull request's head.
    hunks: Vec<(Range<usize>, usize)>,
}

impl ShownLines {
    /// A `pull_request` run checks the test merge, where the base branch may have moved a line. So
    /// given the file as it was checked, each hunk is looked up in it.
    pub(super) fn of(patch: &str, checked: Option<&str>) -> Self {
        let checked: Option<Vec<&str>> = checked.map(|text| text.lines().collect());
        let locate = |hunk: &Hunk| {
            let first_line = match &checked {
                Some(checked) => hunk.first_line_in(checked)?,
                None => hunk.first_line,
            };
            Some((first_line..first_line + hunk.lines.len(), hunk.first_line))
        };
        let hunks = hunks(patch).iter().filter_map(locate).collect();
        Self { hunks }
    }

    /// The number that a line has in the pull request's head, if it is shown.
    pub(super) fn in_head(&self, line: usize) -> Option<usize> {
        let (lines, first_line) = self.hunks.iter().find(|(lines, _)| lines.contains(&line))?;
        Some(first_line + (line - lines.start))
    }
}

impl Hunk<'_> {
    fn first_line_in(&self, file: &[&str]) -> Option<usize> {
        (1..)
            .zip(file.windows(self.lines.len().max(1)))
            .filter(|(_, window)| *window == self.lines)
            .map(|(line, _)| line)
            .min_by_key(|line: &usize| line.abs_diff(self.first_line))
    }
}

fn hunks(patch: &str) -> Vec<Hunk<'_>> {
    let mut hunks: Vec<Hunk> = Vec::new();
    for line in patch.lines() {
        if let Some(first_line) = first_line_of_header(line) {
            let lines = Vec::new();
            hunks.push(Hunk { first_line, lines });
        } else if let Some((hunk, text)) = hunks.last_mut().zip(line.strip_prefix([' ', '+'])) {
            hunk.lines.push(text.trim_start_matches('\u{feff}'));
        }
    }
    hunks
}

/// 7, for `@@ -5,3 +7,4 @@`.
fn first_line_of_header(line: &str) -> Option<usize> {
    let (_, new) = line.strip_prefix("@@ -")?.split_once(" +")?;
    new.split([',', ' ']).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATCH: &str = "@@ -2,2 +2,2 @@ a\n b\n-old\n+c\n@@ -9 +9 @@\n-x\n+y\n\\ No newline";

    #[test]
    fn added_and_context_lines_are_in_the_diff() {
        let lines = (0..12).filter_map(|line| ShownLines::of(PATCH, None).in_head(line));
        assert_eq!(Vec::from_iter(lines), [2, 3, 9]);
    }

    #[test]
    fn a_line_that_the_base_branch_moved_is_mapped_back() {
        let shown = ShownLines::of(PATCH, Some("from base\nfrom base\na\nb\nc\n"));
        assert_eq!((shown.in_head(5), shown.in_head(3)), (Some(3), None));
    }
}
