//! Flux's dialect of `${variable}`. It looks like the shell's, but `$name` stays as it is, every
//! form with a default treats empty as unset, and a search is for plain text.
//!
//! <https://fluxcd.io/flux/components/kustomize/kustomizations/#post-build-variable-substitution>

use anyhow::{Context, Result, bail, ensure};
use wildmatch::WildMatch;

const DEEPEST: usize = 32;

/// The value of a variable, if it is set. It is told whether the text gives a default.
pub(crate) type Variables<'a> = &'a mut dyn FnMut(Use<'_>) -> Option<String>;

pub(crate) struct Use<'a> {
    pub name: &'a str,
    pub has_default: bool,
}

pub(crate) fn expand(text: &str, variables: Variables<'_>) -> Result<String> {
    let mut reader = Reader {
        rest: text,
        variables,
        depth: 0,
    };
    reader.until(&[])
}

struct Reader<'a, 'v> {
    rest: &'a str,
    variables: Variables<'v>,
    depth: usize,
}

impl<'a> Reader<'a, '_> {
    fn take(&mut self, start: &str) -> bool {
        let rest = self.rest.strip_prefix(start);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn take_any(&mut self, starts: &[&'static str]) -> &'static str {
        (starts.iter().copied().find(|start| self.take(start))).unwrap_or_default()
    }

    /// The text up to one of these characters, with its variables replaced.
    fn until(&mut self, ends: &[char]) -> Result<String> {
        let mut text = String::new();
        while let Some(next) = self.rest.chars().next().filter(|it| !ends.contains(it)) {
            if ends.is_empty() && self.take("$$") {
                text.push('$');
            } else if self.take("${") {
                text += &self.variable()?;
            } else {
                self.rest = &self.rest[next.len_utf8()..];
                text.push(next);
            }
        }
        Ok(text)
    }

    /// The same for a part of a replacement, in which `\/` is a slash.
    fn until_unescaped(&mut self, end: char) -> Result<String> {
        let mut text = self.until(&[end, '\\'])?;
        while self.take("\\") {
            text += Some(self.take_any(&["/", "\\"]))
                .filter(|it| !it.is_empty())
                .unwrap_or("\\");
            text += &self.until(&[end, '\\'])?;
        }
        Ok(text)
    }

    fn variable(&mut self) -> Result<String> {
        self.depth += 1;
        ensure!(self.depth <= DEEPEST, "its variables are nested too deeply");
        let is_length = self.take("#");
        let end = self
            .rest
            .find(|it: char| !it.is_alphanumeric() && it != '_');
        let name;
        (name, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        let has_default = !self.take_any(&[":=", ":-", ":?", ":+", "="]).is_empty();
        let value = (self.variables)(Use { name, has_default }).unwrap_or_default();
        let value = if has_default {
            let default = self.until(&['}'])?;
            if value.is_empty() { default } else { value }
        } else if is_length {
            value.len().to_string()
        } else {
            self.transform(value)?
        };
        if name.is_empty() || !self.take("}") {
            bail!(
                "Flux cannot read a `${{…}}` in it\nWrite `$${{…}}` for one that is no variable."
            );
        }
        self.depth -= 1;
        Ok(value)
    }

    fn transform(&mut self, value: String) -> Result<String> {
        const OPERATORS: &[&str] = &[
            "^^", "^", ",,", ",", "##", "#", "%%", "%", "//", "/#", "/%", "/", ":",
        ];
        let (first, others) = value.split_at(value.chars().next().map_or(0, char::len_utf8));
        Ok(match self.take_any(OPERATORS) {
            "" => value,
            "^^" => value.to_uppercase(),
            ",," => value.to_lowercase(),
            "^" => first.to_uppercase() + others,
            "," => first.to_lowercase() + others,
            ":" => {
                let start = self.until(&[':', '}'])?;
                let length = self.take(":").then(|| self.until(&['}'])).transpose()?;
                substring(&value, &start, length.as_deref())
                    .unwrap_or(&value)
                    .to_owned()
            }
            operator @ ("#" | "##" | "%" | "%%") => {
                trimmed(&value, operator, &WildMatch::new(&self.until(&['}'])?)).to_owned()
            }
            operator => {
                let old = self.until_unescaped('/')?;
                (self.take("/").then_some(()))
                    .context("a `${name/old/new}` in it lacks a slash")?;
                let new = self.until_unescaped('}')?;
                match operator {
                    "//" => Some(value.replace(&old, &new)),
                    "/#" => value.strip_prefix(&old).map(|rest| new + rest),
                    "/%" => value.strip_suffix(&old).map(|rest| format!("{rest}{new}")),
                    _ => Some(value.replacen(&old, &new, 1)),
                }
                .unwrap_or(value)
            }
        })
    }
}

/// None where a position is no number, and the value then stays whole.
fn substring<'a>(value: &'a str, start: &str, length: Option<&str>) -> Option<&'a str> {
    let start: isize = start.parse().ok()?;
    let start = usize::try_from(start).unwrap_or(value.len().saturating_sub(start.unsigned_abs()));
    let rest = value.get(start..).unwrap_or_default();
    match length {
        Some(length) => Some(rest.get(..length.parse().ok()?).unwrap_or(rest)),
        None => Some(rest),
    }
}

/// Without the shortest or the longest start (`#`) or end (`%`) that matches.
fn trimmed<'a>(value: &'a str, operator: &str, pattern: &WildMatch) -> &'a str {
    let cuts = (0..=value.len()).filter_map(|at| value.split_at_checked(at));
    let mut rests = cuts.filter_map(|(start, end)| {
        let (gone, rest) = if operator.starts_with('#') {
            (start, end)
        } else {
            (end, start)
        };
        pattern.matches(gone).then_some(rest)
    });
    let rest = if matches!(operator, "#" | "%%") {
        rests.next()
    } else {
        rests.next_back()
    };
    rest.unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(text: &str) -> Result<String> {
        expand(text, &mut |it| {
            (it.name == "A").then(|| "hello.world.x".to_owned())
        })
    }

    /// The answers are those of `flux envsubst` 2.8.8.
    #[test]
    fn expands_as_flux_does() {
        for (text, expected) in [
            ("$$A $${A} a$$b$$$c $A $(x) $", "$A ${A} a$b$$c $A $(x) $"),
            (
                "${A:=d} ${U:=d} ${U=d} ${U:-d} ${U:+d} ${U:=}${U}",
                "hello.world.x d d d d ",
            ),
            ("${#A} ${A^} ${A^^}", "13 Hello.world.x HELLO.WORLD.X"),
            (
                "${A:2} ${A:2:3} ${A: -3} ${A:20}",
                "llo.world.x llo hello.world.x ",
            ),
            (
                "${A#*.} ${A##*.} ${A%.*} ${A%%.*}",
                "world.x x hello.world hello",
            ),
            (r"${A//./\/} ${A/l*/L}", "hello/world/x hello.world.x"),
            (
                "${U:=${A}-x} ${U:=a$$b} ${U:=a:b/c}",
                "hello.world.x-x a$$b a:b/c",
            ),
        ] {
            assert_eq!(expanded(text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn refuses_what_flux_does() {
        for text in ["${U-d}", "${a.b}", "${}", "${A", "${A[0]}", "${A/l}"] {
            assert!(expanded(text).is_err(), "{text}");
        }
    }
}
