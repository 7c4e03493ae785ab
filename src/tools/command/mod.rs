//! A deploy command as a source, exactly as the pipeline has it. It is read, and never run.
//!
//! `words` splits a script as a shell would, `grammar` sorts one command's words into flags and
//! operands, and the tool that has the program's name says what those mean.

mod grammar;
mod words;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Selection, TOOLS};
use crate::source::Trust;

pub(crate) use grammar::{Grammar, Invocation};
pub(crate) use words::split;

/// One deploy command a line, as a shell would read them.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(from = "String")]
#[schemars(with = "String", inline)]
pub(crate) struct Script {
    text: String,
    /// Where it runs.
    pub folder: PathBuf,
}

impl From<String> for Script {
    fn from(text: String) -> Self {
        Self {
            text,
            folder: PathBuf::new(),
        }
    }
}

/// The cluster that a deploy command names.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Aim {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
}

impl Selection {
    /// Reads the deploy commands, and has each tool select what its own deploy.
    pub(crate) fn take_commands(&mut self, trust: &Trust) -> Result<()> {
        let mut commands = Vec::new();
        if !self.command.is_empty() {
            commands.push((PathBuf::new(), std::mem::take(&mut self.command)));
        }
        for Script { text, folder } in std::mem::take(&mut self.deploy_commands) {
            let mut variable = |name: &str| {
                trust.admit_variable(name)?;
                self.expanded_variables.push(name.to_owned());
                Ok(std::env::var(name).ok())
            };
            let lines = split(&text, &mut variable).context("in the deploy command")?;
            ensure!(!lines.is_empty(), "the deploy command is empty");
            let (mut folder, mut pushed) = (folder, Vec::new());
            for words in lines {
                match &words[..] {
                    [cd, next] if cd == "cd" => folder.push(next),
                    [pushd, next] if pushd == "pushd" => {
                        pushed.push(folder.clone());
                        folder.push(next);
                    }
                    [popd] if popd == "popd" => folder = pushed.pop().unwrap_or(folder),
                    // How the shell handles errors, as in `set -euo pipefail`.
                    [set, ..] if set == "set" => {}
                    _ => commands.push((folder.clone(), words)),
                }
            }
        }
        for (folder, words) in commands {
            self.take_command(folder, &words)?;
        }
        Ok(())
    }

    fn take_command(&mut self, folder: PathBuf, words: &[String]) -> Result<()> {
        let grammars = || TOOLS.iter().filter_map(|it| Some((*it, it.grammar()?)));
        let Some((tool, grammar)) = grammars().find(|(_, grammar)| grammar.is_for(words)) else {
            let known = grammars().map(|(_, it)| format!("`{} {}`", it.program, it.verbs[0]));
            bail!(
                "the deploy command is none that driftsift can read\nGive it the one line that \
                 deploys, which is one of {}.",
                Vec::from_iter(known).join(", ")
            );
        };
        let call = grammar.parse(folder, words)?;
        ensure!(
            call.folder().is_dir(),
            "the deploy command runs in {}, which is not a folder",
            call.folder.display()
        );
        tool.take_command(&call, self)
            .with_context(|| format!("in `{} {}`", call.program, call.verb))?;
        self.invocations.push(call);
        Ok(())
    }

    /// Notes which cluster a command deploys to. A run checks one.
    pub(super) fn aim_at(&mut self, aim: Aim) -> Result<()> {
        ensure!(
            self.aim.as_ref().is_none_or(|earlier| *earlier == aim),
            "the deploy commands name different clusters\nCheck each cluster in a step of its own, \
             or give them all the same context and kubeconfig."
        );
        self.aim = Some(aim);
        Ok(())
    }

    pub(super) fn invocations_of(&self, grammar: &Grammar) -> impl Iterator<Item = &Invocation> {
        let program = grammar.program;
        (self.invocations.iter()).filter(move |call| call.program == program)
    }
}

/// Gives words to each tool's grammar, after its program and verb.
#[cfg(fuzzing)]
pub(crate) fn exercise_flags(text: &str) {
    for grammar in TOOLS.iter().filter_map(|tool| tool.grammar()) {
        let words = [grammar.program, grammar.verbs[0]].into_iter();
        let words = Vec::from_iter(words.chain(text.split(' ')).map(str::to_owned));
        let _ = (grammar.parse(PathBuf::new(), &words)).map(|call| call.without_values());
    }
}
