//! Where a declaration stands: in which files, and for which cluster.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use super::Problem;
use crate::value::{FieldPath, Pattern};

/// Where a declaration stands, and what its author said about it.
#[derive(Clone, Default)]
pub(crate) struct Origin {
    /// The files that may hold the declaration of a field, the likeliest first.
    pub places: Vec<Place>,
    pub provider: Option<Arc<Provider>>,
    /// The places where an edit to the code is not deployed.
    pub skipped_changes: Vec<Pattern>,
    /// The places where its deployer tolerates drift.
    pub tolerated_drift: Vec<Pattern>,
    /// Why those places could not be read.
    pub unread_tolerances: Option<Problem>,
    /// The places whose whole content is secret.
    pub secret_paths: Vec<FieldPath>,
    /// Why any other free text may be secret too, if it may.
    pub doubt: Option<&'static str>,
    /// Whether the files under check are also the record of what was deployed.
    pub is_own_record: bool,
    pub outlook: Outlook,
    /// Whether the plan may come from code that the default branch lacks.
    pub is_plan_unmerged: bool,
    /// The words of a command that deploys it again, where the usual deploy would skip it.
    pub redeploy: Vec<String>,
}

/// What the deployer's own preview says of the step that it plans.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Outlook {
    #[default]
    Certain,
    /// It takes the step only if a value that is not known yet turns out to differ.
    Tentative,
    /// It will not take the step, and fails for this reason.
    Vetoed(&'static str),
    /// It has tried the step and failed. This is what to say if the forecast finds no reason.
    Failing(&'static str),
}

impl Origin {
    pub(crate) fn skips_changes_at(&self, path: &FieldPath) -> bool {
        self.skipped_changes.iter().any(|place| place.covers(path))
    }

    pub(crate) fn tolerates_drift_at(&self, path: &FieldPath) -> bool {
        self.tolerated_drift.iter().any(|place| place.covers(path))
    }
}

#[derive(Clone)]
pub(crate) struct Place {
    pub file: Arc<Path>,
    /// The line of the declaration or, with a route, of the document that holds it.
    pub line: usize,
    pub route: Option<Route>,
}

impl Place {
    pub(crate) fn edited_lines(&self) -> Option<&[(usize, String)]> {
        self.route.as_ref()?.edited_lines.as_deref()
    }
}

/// The lines that a branch has written in one file, each with its number.
pub(crate) type EditedLines = Arc<[(usize, String)]>;

/// How to find a field in a YAML or JSON document.
#[derive(Clone, Default)]
pub(crate) struct Route {
    /// Where in the document the declaration starts.
    pub start: FieldPath,
    /// The part of the declaration that the document holds, such as `values`; empty for all.
    pub holds: &'static [&'static str],
    /// Whether it has no line for each field, as a spec has none for the objects of a chart.
    pub is_whole: bool,
    /// Whether the file is a template, which is no YAML until it is rendered.
    pub is_template: bool,
    /// For a file that does not declare the object, but whose edits may be what changes it.
    pub edited_lines: Option<EditedLines>,
}

/// The resources of one stack that are in one cluster.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Provider {
    pub stack: String,
    pub name: String,
    /// A second name that `clusters` in the configuration may know it by.
    pub alias: Option<&'static str>,
    pub address: Address,
    /// The command that makes the stack record a rebuilt cluster.
    pub rebuild_command: &'static str,
}

/// What a provider's settings say about its cluster. By default they leave it to the kubeconfig.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Address {
    /// A context of whatever kubeconfig the deploy had.
    pub context: Option<String>,
    /// The URL of the API server.
    pub server: Option<String>,
    /// A hash of any other settings, which may be secret.
    pub others: Option<u64>,
}

impl Address {
    pub(crate) fn of_settings(settings: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        settings.hash(&mut hasher);
        Self {
            others: Some(hasher.finish()),
            ..Self::default()
        }
    }
}
