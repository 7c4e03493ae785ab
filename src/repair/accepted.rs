//! The drift that someone has accepted in a configuration, or for a target, that this run was not
//! given. A check would only report such drift once more, but a repair would undo it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use jiff::Timestamp;

use crate::check::Settings;
use crate::config::{Config, IgnoreRules, day_of};
use crate::input::{is_stdin, name_of};
use crate::model::Finding;
use crate::source::Trust;

pub(crate) struct Accepted {
    configs: Vec<(PathBuf, Config)>,
    /// None if the user named none, so that a rule for any target may be meant.
    target: Option<String>,
}

impl Accepted {
    /// Reads the configuration that the user named, or else each one in or above the working folder
    /// and the sources.
    pub(crate) fn find(
        settings: &Settings,
        named_file: Option<PathBuf>,
        target: Option<String>,
    ) -> Result<Self> {
        let mut selection = settings.selection.clone();
        let sources = selection.paths_mut().filter(|path| !is_stdin(path));
        let starts = sources.map(|path| path.clone()).chain([".".into()]);
        let files = match named_file {
            Some(file) => BTreeSet::from([file]),
            None => starts.flat_map(|it| Config::files_above(&it)).collect(),
        };
        let load = |file: PathBuf| {
            let config = Config::load(Some(&file), &Trust::default())?;
            Ok((file, config))
        };
        Ok(Self {
            configs: files.into_iter().map(load).collect::<Result<_>>()?,
            target,
        })
    }

    /// Gives the reason to leave a finding alone, if a rule accepts it.
    pub(super) fn objection(&self) -> impl Fn(&Finding) -> Option<String> {
        let today = day_of(Timestamp::now());
        let rules = self.configs.iter().map(|(file, config)| {
            let rules = IgnoreRules::new(&config.ignore, self.target.as_deref(), today);
            (file, rules)
        });
        let rules = Vec::from_iter(rules);
        move |finding| {
            rules.iter().find_map(|(file, rules)| {
                Some(format!(
                    "The ignore rule on line {} of {} accepts it. If that rule is not meant for \
                     this cluster, say which is with --target or --config.",
                    rules.first_for(finding)?.line(),
                    name_of(file)
                ))
            })
        }
    }
}
