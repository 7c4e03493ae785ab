//! The flags of a deploy command. The programs that we read are all built on Go's `pflag`.
//!
//! <https://github.com/spf13/pflag#command-line-flag-syntax>

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::secrets::names_a_credential;

/// Every flag that a command has. Each list spells its flags as `--wait -f/--values=`, where `=`
/// marks one that takes the next word as its value.
pub(crate) struct Grammar {
    pub program: &'static str,
    /// The subcommands that deploy, the usual one first.
    pub verbs: &'static [&'static str],
    /// Those that the tool's folder reads.
    pub obeyed: &'static str,
    /// Those that are known to leave the same objects in the cluster.
    pub harmless: &'static str,
    /// Those whose effect cannot be forecast, with what to tell the user.
    pub refused: &'static [(&'static str, &'static str)],
}

/// One command, with each flag under its long name.
#[derive(Clone)]
pub(crate) struct Invocation {
    pub program: &'static str,
    pub verb: String,
    pub operands: Vec<String>,
    /// Where it runs. Empty for the working folder.
    pub folder: PathBuf,
    /// The `NAME=value` words before the program's name.
    pub variables: Vec<(String, String)>,
    /// Those that are obeyed, in their order. A switch that is given no value has `true`.
    flags: Vec<(&'static str, String)>,
}

#[derive(Clone, Copy)]
struct Flag {
    short: Option<&'static str>,
    long: &'static str,
    takes_value: bool,
    treatment: Treatment,
}

#[derive(Clone, Copy)]
enum Treatment {
    Obeyed,
    Harmless,
    Refused(&'static str),
}

impl Grammar {
    fn flags(&self) -> impl Iterator<Item = Flag> {
        let refused = (self.refused.iter()).map(|(list, why)| (*list, Treatment::Refused(why)));
        let lists = [
            (self.obeyed, Treatment::Obeyed),
            (self.harmless, Treatment::Harmless),
        ];
        let flag = |entry: &'static str, treatment| {
            let names = entry.trim_end_matches('=');
            let (short, long) = names.split_once('/').unzip();
            Flag {
                short,
                long: long.unwrap_or(names),
                takes_value: entry.ends_with('='),
                treatment,
            }
        };
        (lists.into_iter().chain(refused))
            .flat_map(move |(list, how)| list.split_whitespace().map(move |it| flag(it, how)))
    }

    /// The program may have a path, or its major version after its name, as in `bin/helm3`.
    pub(super) fn is_for(&self, words: &[String]) -> bool {
        let program = words.iter().find(|word| assignment(word).is_none());
        let name = program.and_then(|word| Path::new(word).file_stem()?.to_str());
        name.is_some_and(|it| it.trim_end_matches(|c: char| c.is_ascii_digit()) == self.program)
    }

    /// No error quotes a value, since that may be a secret.
    pub(crate) fn parse(&self, folder: PathBuf, words: &[String]) -> Result<Invocation> {
        let variables = Vec::from_iter(words.iter().map_while(|word| assignment(word)));
        let mut words = words.iter().skip(variables.len() + 1).map(String::as_str);
        let (mut operands, mut flags) = (Vec::new(), Vec::new());
        while let Some(word) = words.next() {
            if word == "--" {
                operands.extend(words.by_ref().map(str::to_owned));
            } else if word.len() < 2 || !word.starts_with('-') {
                operands.push(word.to_owned());
            } else {
                let read = self.flags_in(word, &mut words);
                // The flags of another subcommand are beside the point.
                self.require_verb(operands.first(), read.is_err())?;
                flags.extend(read?);
            }
        }
        self.require_verb(operands.first().or(Some(&String::new())), true)?;
        Ok(Invocation {
            program: self.program,
            verb: operands.remove(0),
            operands,
            folder,
            variables,
            flags,
        })
    }

    fn require_verb(&self, verb: Option<&String>, is_due: bool) -> Result<()> {
        let known = (self.verbs.iter()).map(|verb| format!("`{} {verb}`", self.program));
        ensure!(
            !is_due || verb.is_none_or(|verb| self.verbs.contains(&verb.as_str())),
            "this {} command deploys nothing that driftsift can read\nGive it {}.",
            self.program,
            Vec::from_iter(known).join(" or ")
        );
        Ok(())
    }

    /// The obeyed flags in one word, which has several if they are short, as in `-if prod.yaml`.
    fn flags_in<'a>(
        &self,
        word: &'a str,
        next_words: &mut impl Iterator<Item = &'a str>,
    ) -> Result<Vec<(&'static str, String)>> {
        let (mut found, mut word) = (Vec::new(), word.to_owned());
        loop {
            let end = match word.char_indices().nth(2) {
                Some(_) if word.starts_with("--") => word.find('='),
                third => third.map(|(at, _)| at),
            };
            let (name, rest) = word.split_at(end.unwrap_or(word.len()));
            let flag = self.flag(name)?;
            let value = match rest.strip_prefix('=') {
                Some(value) => value,
                None if !flag.takes_value => "true",
                None if rest.is_empty() => (next_words.next())
                    .with_context(|| format!("{name} in the deploy command has no value"))?,
                None => rest,
            };
            match flag.treatment {
                Treatment::Obeyed => found.push((flag.long, value.to_owned())),
                Treatment::Harmless => {}
                Treatment::Refused(_) if !flag.takes_value && is_off(value) => {}
                Treatment::Refused(why) => bail!(
                    "driftsift cannot follow {} {}\n{why}",
                    self.program,
                    flag.long
                ),
            }
            if flag.takes_value || rest.is_empty() || rest.starts_with('=') {
                return Ok(found);
            }
            word = format!("-{rest}");
        }
    }

    fn flag(&self, name: &str) -> Result<Flag> {
        let is_it = |flag: &Flag| flag.long == name || flag.short == Some(name);
        self.flags().find(is_it).with_context(|| {
            format!(
                "driftsift does not know what {name} does to `{} {}`\nCheck its spelling, or leave \
                 it out of the check if it changes no object. driftsift's own flags go before `--`.",
                self.program, self.verbs[0]
            )
        })
    }
}

impl Invocation {
    /// The values of some flags, each with its flag, in the order in which they were given.
    pub(crate) fn among(&self, names: &[&str]) -> impl Iterator<Item = (&'static str, &str)> {
        let given = self.flags.iter().filter(|(name, _)| names.contains(name));
        given.map(|(name, value)| (*name, value.as_str()))
    }

    pub(crate) fn all(&self, flag: &str) -> impl Iterator<Item = &str> {
        let given = self.flags.iter().filter(move |(name, _)| *name == flag);
        given.map(|(_, value)| value.as_str())
    }

    /// None if it is empty, which the programs take for unset.
    pub(crate) fn last(&self, flag: &str) -> Option<&str> {
        self.all(flag).last().filter(|value| !value.is_empty())
    }

    pub(crate) fn is_on(&self, flag: &str) -> bool {
        self.last(flag).is_some_and(is_true)
    }

    /// What the command itself sets a variable to.
    pub(crate) fn variable(&self, name: &str) -> Option<&str> {
        let (_, value) = self.variables.iter().rfind(|(held, _)| held == name)?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    /// Where it runs, as a path that can be opened.
    pub(crate) fn folder(&self) -> &Path {
        let is_here = self.folder.as_os_str().is_empty();
        if is_here {
            Path::new(".")
        } else {
            &self.folder
        }
    }

    /// The words that say what it deploys, for a report. A pipeline may have put a secret in any
    /// assignment, so those are left out. None if the rest would then deploy something else.
    pub(crate) fn without_values(&self) -> Option<Vec<String>> {
        let flags = self.flags.iter().filter(|flag| is_plain(flag));
        let flags = flags.map(|(name, value)| format!("{name}={value}"));
        let start = [self.program.to_owned(), self.verb.clone()].into_iter();
        let words = start.chain(self.operands.iter().cloned()).chain(flags);
        self.variables.is_empty().then(|| words.collect())
    }

    /// Whether those words lack any of its flags.
    pub(crate) fn has_values(&self) -> bool {
        !self.flags.iter().all(is_plain)
    }
}

fn is_plain((name, value): &(&str, String)) -> bool {
    let may_hold_a_secret =
        name.starts_with("--set") || name.ends_with("args") || value.contains('=');
    !names_a_credential(name) && (!may_hold_a_secret || *name == "--selector")
}

/// The value of a switch, as Go reads it.
fn is_true(value: &str) -> bool {
    matches!(value, "1" | "t" | "T" | "true" | "True" | "TRUE")
}

fn is_off(value: &str) -> bool {
    matches!(
        value,
        "0" | "f" | "F" | "false" | "False" | "FALSE" | "none"
    )
}

pub(super) fn assignment(word: &str) -> Option<(String, String)> {
    let (name, value) = word.split_once('=')?;
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_name.then(|| (name.to_owned(), value.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GRAMMAR: Grammar = Grammar {
        program: "ship",
        verbs: &["up"],
        obeyed: "-f/--file= --set= --force",
        harmless: "-y/--yes --timeout=",
        refused: &[("--dry-run", "It deploys nothing.")],
    };

    fn parse(line: &str) -> Result<Invocation> {
        let words = Vec::from_iter(line.split(' ').map(str::to_owned));
        assert!(GRAMMAR.is_for(&words));
        GRAMMAR.parse(PathBuf::new(), &words)
    }

    #[test]
    fn reads_each_way_to_write_a_flag() {
        let line =
            "A=1 bin/ship3 -f a up --file=b -fc -yf d -f=e web --timeout 5 --dry-run=none -- -x";
        let call = parse(line).unwrap();
        assert!(call.all("--file").eq(["a", "b", "c", "d", "e"]));
        assert_eq!(call.operands, ["web", "-x"]);
        assert_eq!(call.variable("A"), Some("1"));
        assert!(parse("ship up --force").unwrap().is_on("--force"));
        assert!(!parse("ship up --force=false").unwrap().is_on("--force"));
    }

    #[test]
    fn an_error_names_the_flag_and_not_its_value() {
        for (line, expected) in [
            ("ship up --token=hunter2", "what --token does"),
            ("ship up -zhunter2", "what -z does"),
            ("ship up --dry-run", "cannot follow ship --dry-run"),
            ("ship up --set", "--set in the deploy command has no value"),
            ("ship down --all", "Give it `ship up`"),
            ("ship", "Give it `ship up`"),
        ] {
            let error = parse(line).err().unwrap().to_string();
            assert!(
                error.contains(expected) && !error.contains("hunter2"),
                "{error}"
            );
        }
    }

    #[test]
    fn a_report_gets_no_assigned_value() {
        let call = parse("ship up web -f a --set key=hunter2 --yes").unwrap();
        assert_eq!(
            call.without_values().unwrap(),
            ["ship", "up", "web", "--file=a"]
        );
    }
}
