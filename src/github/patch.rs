//! Which lines of a file a review comment can stand on.

/// Lines that follow one another in the pull request's version of a file.
struct Hunk<'a> {
    first_line: usize,
    lines: Vec<&'a str>,
}

/// The number that `line` has in the pull request's head, if the patch shows it.
///
/// A `pull_request` run checks the test merge, where the base branch may have moved the line. So
/// given the file as it was checked, each hunk is first looked up in it.
pub(super) fn line_in_diff(patch: &str, checked: Option<&str>, line: usize) -> Option<usize> {
    let checked: Option<Vec<&str>> = checked.map(|text| text.lines().collect());
    hunks(patch).iter().find_map(|hunk| {
        let first_line = match &checked {
            Some(checked) => hunk.first_line_in(checked)?,
            None => hunk.first_line,
        };
        let offset = line.checked_sub(first_line)?;
        (offset < hunk.lines.len()).then_some(hunk.first_line + offset)
    })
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
        let lines = (0..12).filter_map(|line| line_in_diff(PATCH, None, line));
        assert_eq!(Vec::from_iter(lines), [2, 3, 9]);
    }

    #[test]
    fn a_line_that_the_base_branch_moved_is_mapped_back() {
        let merged = Some("from base\nfrom base\na\nb\nc\n");
        assert_eq!(line_in_diff(PATCH, merged, 5), Some(3));
        assert_eq!(line_in_diff(PATCH, merged, 3), None);
    }
}
