//! Keeps cluster and repository text from acting on a terminal or a CI runner.

/// One line in which control and bidirectional characters are visible, and which holds no `##[`,
/// the workflow command that GitHub's runner obeys anywhere in a line. The other form, `::`,
/// counts only at the start, so callers put something of their own first.
pub(crate) fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if is_invisible(character) {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line.replace("##[", "##\\[")
}

pub(crate) fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{061c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
                | '\u{2066}'..='\u{2069}' | '\u{feff}'
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_line_breaks_terminal_codes_and_workflow_commands() {
        assert_eq!(
            printable("é\r::error::\u{1b}[2J\u{202e}##[group]"),
            r"é\r::error::\u{1b}[2J\u{202e}##\[group]"
        );
    }
}
