//! Commands for people to paste.

/// One line for a POSIX shell, in which no name can add a command.
pub(crate) fn line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let is_bare = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./=,:@".contains(&byte);
    let quoted = words.into_iter().map(|word| {
        if !word.is_empty() && word.bytes().all(is_bare) {
            word.to_owned()
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
    });
    Vec::from_iter(quoted).join(" ")
}
