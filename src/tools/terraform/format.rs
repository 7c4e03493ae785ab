//! Which of Terraform's files a text is, and what to say about those that cannot be checked.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::input::MIB;
use crate::input::json;
use crate::tools::StateFile;

/// The keys at the top of a file that tell what it is.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Keys {
    format_version: Option<String>,
    terraform_version: Option<IgnoredAny>,
    lineage: Option<IgnoredAny>,
    version: Option<u32>,
    planned_values: Option<IgnoredAny>,
    resource_changes: Option<IgnoredAny>,
    encrypted_data: Option<IgnoredAny>,
    backend: Option<IgnoredAny>,
    #[serde(rename = "@module")]
    log_module: Option<IgnoredAny>,
}

impl Keys {
    fn are_telling(&self) -> bool {
        let others = [
            self.terraform_version,
            self.lineage,
            self.encrypted_data,
            self.log_module,
        ];
        self.format_version.is_some() || others.iter().any(Option::is_some)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    /// What `show -json` prints.
    Shown,
    /// What `state pull` prints, and a backend stores.
    Pulled,
    Plan,
}

const TELLING_KEYS: [&str; 5] = [
    "\"format_version\"",
    "\"terraform_version\"",
    "\"lineage\"",
    "\"encrypted_data\"",
    "\"@module\"",
];

/// Removes Terraform's files from a list, and returns each with its format.
pub(super) fn take_own(files: &mut Vec<StateFile>) -> Result<Vec<(StateFile, Format)>> {
    let mut own = Vec::new();
    for file in std::mem::take(files) {
        match Format::of(&file.text).with_context(|| file.name.clone())? {
            Some(format) => own.push((file, format)),
            None => files.push(file),
        }
    }
    Ok(own)
}

impl Format {
    /// None for another tool's file.
    pub(super) fn of(text: &str) -> Result<Option<Self>> {
        const LONGEST_HEAD: usize = 120;
        let has_key = |text: &str| TELLING_KEYS.iter().any(|key| text.contains(key));
        // This spares reading another tool's large file twice. One of the keys is near an end of
        // ours, also after a program has sorted them.
        let head = &text[..text.floor_char_boundary(MIB)];
        let tail = &text[text.floor_char_boundary(text.len().saturating_sub(MIB))..];
        if !has_key(head) && !has_key(tail) {
            return Ok(None);
        }
        let json = json::skip_preamble(text);
        match json::parse_first::<Keys>(text) {
            Ok((keys, _)) if keys.are_telling() => Self::with_keys(keys).map(Some),
            // A damaged file should still get this tool's error.
            Err(error) if has_key(&json[..json.floor_char_boundary(LONGEST_HEAD)]) => Err(error),
            _ => Ok(None),
        }
    }

    fn with_keys(keys: Keys) -> Result<Self> {
        const STATE_VERSION: u32 = 4;
        ensure!(
            keys.log_module.is_none(),
            "this is the log of `plan -json`, which has no values; save the plan with -out, and \
             pass what `show -json PLAN` prints"
        );
        ensure!(
            keys.encrypted_data.is_none(),
            "this state is encrypted; pass what `tofu state pull` prints, or use --terraform DIR"
        );
        ensure!(
            keys.backend.is_none(),
            "this file only says where the state is kept; use --terraform DIR"
        );
        match (keys.format_version, keys.version) {
            (Some(version), _) if !version.starts_with("0.") && !version.starts_with("1.") => {
                bail!("its format is newer than version 1; upgrade driftsift")
            }
            (Some(_), _) if keys.planned_values.or(keys.resource_changes).is_some() => {
                Ok(Self::Plan)
            }
            (Some(_), _) => Ok(Self::Shown),
            (None, Some(STATE_VERSION)) => Ok(Self::Pulled),
            (None, _) => bail!(
                "only version {STATE_VERSION} of the state can be read; pass what `show -json` \
                 prints"
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_inside_another_tools_file_does_not_make_it_ours() {
        let shown = Format::of(r#"{"values": {}, "format_version": "1.0"}"#);
        assert_eq!(shown.unwrap(), Some(Format::Shown));
        assert!(Format::of(r#"{"version": 4, "terraform_version": "1.9.0", "reso"#).is_err());
        let other = Format::of(r#"{"version": 3, "deployment": {"lineage": "x"}}"#);
        assert_eq!(other.unwrap(), None);
    }
}
