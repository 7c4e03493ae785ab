//! What `keep`, `repair` and `accept` share.

use std::process::ExitCode;

use super::FOUND;
use super::secrecy::SecrecyArgs;
use super::settings::SourceArgs;

/// The flags of the check whose findings are answered.
#[derive(clap::Args)]
pub(super) struct CheckLine {
    /// Taken so that a check's command line can be reused.
    #[arg(long, hide = true)]
    show_spurious: bool,
    #[command(flatten)]
    pub sources: SourceArgs,
    #[command(flatten)]
    pub secrecy: SecrecyArgs,
}

/// `is_complete` says whether all that was selected is done, or could be.
pub(super) fn exit_code(is_complete: bool) -> ExitCode {
    if is_complete {
        ExitCode::SUCCESS
    } else {
        FOUND.into()
    }
}
