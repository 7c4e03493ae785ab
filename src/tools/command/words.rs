//! Splits a script into commands and words as a POSIX shell would, and runs nothing. What only a
//! shell could work out, such as `$(git describe)` or a pipe, is refused.

use std::iter::Peekable;
use std::str::Chars;

use anyhow::{Context, Result, bail, ensure};

use super::grammar::assignment;

/// Gives a variable's value, or none if it is not set.
type Variables<'a> = &'a mut dyn FnMut(&str) -> Result<Option<String>>;

/// The words of each command. A line break, `&&` or `;` ends one.
pub(crate) fn split(script: &str, variables: Variables<'_>) -> Result<Vec<Vec<String>>> {
    let script = script.replace("\r\n", "\n");
    let mut splitter = Splitter {
        rest: script.chars().peekable(),
        variables,
        commands: vec![Vec::new()],
        word: None,
    };
    while let Some(character) = splitter.rest.next() {
        splitter.take(character)?;
    }
    splitter.end_word();
    splitter.commands.retain(|words| !words.is_empty());
    Ok(splitter.commands)
}

struct Splitter<'a, 'v> {
    rest: Peekable<Chars<'a>>,
    variables: Variables<'v>,
    commands: Vec<Vec<String>>,
    /// None between words. A pair of quotes makes an empty one.
    word: Option<String>,
}

impl Splitter<'_, '_> {
    fn take(&mut self, character: char) -> Result<()> {
        match character {
            ' ' | '\t' => self.end_word(),
            '\n' | ';' => self.end_command(),
            '&' if self.rest.next_if_eq(&'&').is_some() => self.end_command(),
            '#' if self.word.is_none() => while self.rest.next_if(|c| *c != '\n').is_some() {},
            '\\' => match self.rest.next() {
                Some('\n') | None => {}
                Some(escaped) => self.push(escaped),
            },
            '\'' => {
                let text = self.up_to('\'')?;
                self.word.get_or_insert_default().push_str(&text);
            }
            '"' => self.double_quoted()?,
            '~' if self.is_at_home() => {
                let home = std::env::home_dir().context("there is no home folder for `~`")?;
                home.to_string_lossy().chars().for_each(|it| self.push(it));
            }
            '$' if matches!(self.rest.peek(), Some('\'' | '"')) => {
                bail!("a `$` before a quote needs a shell, and none is run\nUse plain quotes.")
            }
            // Outside quotes, a shell splits what a variable holds.
            '$' => self.expansion()?.chars().for_each(|it| match it {
                ' ' | '\t' | '\n' => self.end_word(),
                _ => self.push(it),
            }),
            '`' => bail!(NO_SUBSTITUTION),
            '|' | '&' | '<' | '>' | '(' | ')' => bail!(
                "`{character}` needs a shell, and none is run\nGive the one command that deploys, \
                 and save what is piped to it in a file. If this is part of a value, quote it."
            ),
            _ => self.push(character),
        }
        Ok(())
    }

    /// Whether a `~` here stands for the home folder, as in `~/.kube/eu` and `KUBECONFIG=~/eu`.
    fn is_at_home(&mut self) -> bool {
        let starts_a_value = |word: &str| assignment(word).is_some_and(|(_, it)| it.is_empty());
        self.word.as_deref().is_none_or(starts_a_value)
            && (self.rest.peek()).is_none_or(|next| "/ \t\n;".contains(*next))
    }

    fn double_quoted(&mut self) -> Result<()> {
        self.word.get_or_insert_default();
        loop {
            match self.rest.next().context("a \" is never closed")? {
                '"' => return Ok(()),
                '`' => bail!(NO_SUBSTITUTION),
                '$' => self.expansion()?.chars().for_each(|it| self.push(it)),
                '\\' => match self.rest.next_if(|next| "$`\"\\\n".contains(*next)) {
                    Some('\n') => {}
                    escaped => self.push(escaped.unwrap_or('\\')),
                },
                other => self.push(other),
            }
        }
    }

    /// What follows a `$`: `NAME`, `{NAME}` or `{NAME:-default}`.
    fn expansion(&mut self) -> Result<String> {
        let is_in_name = |c: &char| c.is_ascii_alphanumeric() || *c == '_';
        ensure!(self.rest.peek() != Some(&'('), NO_SUBSTITUTION);
        let is_braced = self.rest.next_if_eq(&'{').is_some();
        let name = String::from_iter(std::iter::from_fn(|| self.rest.next_if(is_in_name)));
        let operation = is_braced.then(|| self.up_to('}')).transpose()?;
        if name.is_empty() && !is_braced {
            return Ok("$".to_owned());
        }
        let operation = operation.unwrap_or_default();
        let default =
            (operation.strip_prefix(":-")).filter(|it| !it.contains(['$', '`', '"', '\'']));
        ensure!(
            !name.is_empty() && (operation.is_empty() || default.is_some()),
            "a `${{{name}…}}` needs a shell, and none is run\nWork its value out in an earlier \
             step, and name a plain variable here."
        );
        let value = (self.variables)(&name)?.filter(|it| !it.is_empty() || default.is_none());
        (value.or(default.map(str::to_owned))).with_context(|| {
            format!("the variable {name} is not set\nGive it the value that it has in the deploy.")
        })
    }

    fn up_to(&mut self, end: char) -> Result<String> {
        let text = String::from_iter(std::iter::from_fn(|| self.rest.next_if(|c| *c != end)));
        ensure!(self.rest.next().is_some(), "a closing {end} is missing");
        Ok(text)
    }

    fn push(&mut self, character: char) {
        self.word.get_or_insert_default().push(character);
    }

    fn end_word(&mut self) {
        if let Some(words) = self.commands.last_mut() {
            words.extend(self.word.take());
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        self.commands.push(Vec::new());
    }
}

const NO_SUBSTITUTION: &str = "a command inside it would have to be run, and none is\nWork its \
                               value out in an earlier step, and name a variable here.";

#[cfg(test)]
mod tests {
    use super::*;

    fn words(script: &str) -> Result<Vec<Vec<String>>> {
        let mut variable = |name: &str| Ok((name == "TWO").then(|| "a b".to_owned()));
        split(script, &mut variable)
    }

    #[test]
    fn splits_as_bash_does() {
        for line in [
            r#"x 'a  "b' "c \"d\" \e" f\ g '' a#b"#,
            r#"x $TWO "$TWO" pre${TWO}post ${UNSET:-7} '$TWO' \$TWO 5$ # the rest"#,
            "x ~/a ~ A=~/b --c=~/d '~/e' f~/g ~1.2",
            "x one \\\n  two \"three\\\nfour\"",
        ] {
            let script = format!("x() {{ printf '%s\\0' x \"$@\"; }}; {line}");
            let mut bash = std::process::Command::new("bash");
            let printed = bash
                .args(["-c", &script])
                .env("TWO", "a b")
                .output()
                .unwrap();
            let printed = String::from_utf8(printed.stdout).unwrap();
            let expected = Vec::from_iter(printed.split_terminator('\0'));
            assert_eq!(words(line).unwrap(), [expected], "{line}");
        }
    }

    #[test]
    fn each_line_is_a_command() {
        let script = "# deploy\r\ncd ops && a \\\r\n b\r\n\r\nc; d";
        let expected = [&["cd", "ops"][..], &["a", "b"], &["c"], &["d"]];
        assert_eq!(words(script).unwrap(), expected);
    }

    #[test]
    fn refuses_what_needs_a_shell() {
        for line in [
            "a $(date)",
            "a \"`date`\"",
            "a | b",
            "a <file",
            "a ${TWO::7}",
            "a $UNSET",
            "a $'b'",
            "a 'open",
            "a \"open",
        ] {
            assert!(words(line).is_err(), "{line}");
        }
    }
}
