//! Says whether the folder of charts is worth saving to GitHub's cache. `action.yml` restores that
//! folder before the step, and saves it afterwards if the step gives it a key.

use std::collections::BTreeSet;
use std::ffi::OsString;

use anyhow::Result;

use super::{Inputs, Policy};
use crate::tools::helm::engine::CHART_CACHE_VARIABLE;

pub(crate) struct ChartCache {
    /// None if the run is not to save.
    restored: Option<BTreeSet<OsString>>,
}

impl ChartCache {
    /// To be made before the check.
    pub(crate) fn new(inputs: &Inputs, policy: &Policy) -> Result<Self> {
        let may_save = inputs.switch("cache")? == Some(true) && !policy.is_untrusted;
        Ok(Self {
            restored: may_save.then(charts),
        })
    }

    /// The end of a new entry's key, if the check has added a chart. An entry cannot be replaced,
    /// and a later run takes the newest.
    pub(crate) fn key(&self) -> Option<String> {
        let has_grown = !charts().is_subset(self.restored.as_ref()?);
        has_grown.then(|| jiff::Timestamp::now().as_microsecond().to_string())
    }
}

fn charts() -> BTreeSet<OsString> {
    let folder = std::env::var_os(CHART_CACHE_VARIABLE).unwrap_or_default();
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name()).collect()
}
