//! The regular expressions of a definition or a policy, which the API server reads as Go does.
//! <https://github.com/google/re2/wiki/Syntax>

/// The same pattern for the `regex` crate. None if the two may read it differently.
pub(super) fn from_go(pattern: &str) -> Option<String> {
    let (mut translated, mut rest) = (String::new(), pattern);
    // How much had been translated when the open class got its first member.
    let mut class_start = None;
    while let Some(character) = rest.chars().next() {
        let length = match character {
            '\\' => 1 + rest[1..].chars().next()?.len_utf8(),
            '[' if class_start.is_some() && rest.starts_with("[:") => rest.find(":]")? + 2,
            '[' if class_start.is_none() && rest.starts_with("[^") => 2,
            _ => character.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        match (token, class_start) {
            ("[" | "[^", None) => class_start = Some(translated.len() + length),
            ("]", Some(start)) if translated.len() > start => class_start = None,
            // Within a class these are operators to Rust, and plain characters to Go.
            ("[" | "&" | "~", Some(_)) => translated.push('\\'),
            ("-", Some(_)) if rest.starts_with('-') => return None,
            _ => {}
        }
        translated += in_ascii(token);
    }
    Some(translated)
}

/// To Go, the short classes stand for ASCII alone, and `\<` is no start of a word.
fn in_ascii(token: &str) -> &str {
    match token {
        r"\d" => "[0-9]",
        r"\D" => "[^0-9]",
        r"\s" => r"[\t\n\f\r ]",
        r"\S" => r"[^\t\n\f\r ]",
        r"\w" => "[0-9A-Za-z_]",
        r"\W" => "[^0-9A-Za-z_]",
        r"\b" => r"(?-u:\b)",
        r"\B" => r"(?-u:\B)",
        r"\<" | r"\>" => &token[1..],
        _ => token,
    }
}
