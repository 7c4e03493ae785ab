//! The flags that say what a report may show.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use walkdir::WalkDir;

use super::output;
use crate::check::{Checked, Settings};
use crate::input;
use crate::report::{Code, Redactor, Showing};
use crate::secrets::{Secrecy, Secrets};
use crate::source::Checkout;

/// An error can quote a file or another program, so it goes through the redactor like a report.
pub(super) fn redacting<T>(secrets: &Secrets, showing: Showing, result: Result<T>) -> Result<T> {
    result.map_err(|error| anyhow!(Redactor::new(secrets, showing).error(&error)))
}

#[derive(clap::Args)]
pub(super) struct SecrecyArgs {
    /// An environment variable whose value is masked wherever it turns up
    #[arg(long, value_name = "NAME", help_heading = "Safety")]
    mask_env: Vec<String>,
    /// Which of the values that are no secret to show: `code` is those that the repository says
    /// [default: all, or code under --untrusted]
    #[arg(long, value_enum, value_name = "WHICH", help_heading = "Safety")]
    show_values: Option<ShowValues>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ShowValues {
    All,
    Code,
    None,
}

impl ShowValues {
    pub(super) fn in_errors(self) -> Showing {
        match self {
            Self::All => Showing::All,
            Self::Code => Showing::Code(Arc::default()),
            Self::None => Showing::None,
        }
    }

    pub(super) fn in_findings(self, settings: &Settings, checked: &Checked) -> Showing {
        match self {
            Self::Code if !checked.outcome.findings.is_empty() => {
                Showing::Code(Arc::new(read_code(settings, checked)))
            }
            _ => self.in_errors(),
        }
    }
}

/// Only what is committed counts, since a workflow may have filled a file from its environment.
/// Outside a repository, the files that the check read stand for one.
fn read_code(settings: &Settings, checked: &Checked) -> Code {
    let Settings {
        selection, trust, ..
    } = settings;
    let mut code = Code {
        is_untrusted: trust.is_untrusted,
        ..Code::default()
    };
    if let Some(checkout) = Checkout::around_here() {
        code.branch.add(&checkout.text("HEAD"));
        let bases = [
            &trust.base,
            &selection.base_ref,
            &selection.default_base_ref,
        ];
        let bases = bases
            .into_iter()
            .flatten()
            .filter_map(|it| checkout.commit(it));
        for commit in BTreeSet::from_iter(bases) {
            code.base.add(&checkout.text(&commit));
        }
        return code;
    }
    let rendered = selection.rendered.iter().map(|rendering| &rendering.file);
    let printed = Vec::from_iter(
        selection
            .stacks
            .iter()
            .chain(&selection.previews)
            .chain(rendered),
    );
    let written = checked.files.iter().filter(|file| !printed.contains(file));
    for entry in written.flat_map(WalkDir::new).flatten() {
        if entry.file_type().is_file() {
            code.branch
                .add(&input::read_text(entry.path()).unwrap_or_default());
        }
    }
    code
}

impl SecrecyArgs {
    pub(super) fn shown(&self, is_untrusted: bool) -> ShowValues {
        let default = if is_untrusted {
            ShowValues::Code
        } else {
            ShowValues::All
        };
        self.show_values.unwrap_or(default)
    }

    pub(super) fn secrets(&self) -> Secrets {
        let secrets = Secrets::default();
        for name in &self.mask_env {
            match std::env::var_os(name) {
                Some(value) => secrets.add(&value.to_string_lossy(), Secrecy::Declared),
                // The name is not shown, since it may be the secret, passed by mistake.
                None => output::warn(
                    "a variable named by --mask-env is not set; the flag takes a name, not a value",
                ),
            }
        }
        secrets
    }
}
