//! What the sources declare about one release. Its objects come later, from Helm's record.

use std::path::PathBuf;

use super::ChartObject;
use crate::helm::{Driver, VersionRange};
use crate::kubernetes::{Kind, ObjectId};
use crate::sources::{Hints, Origin};
use crate::value::{Path, Text, Value};

#[derive(Default)]
pub(crate) struct Release {
    pub namespace: Option<Text>,
    pub name: Text,
    /// Where Helm keeps its records, if the source says.
    pub driver: Option<Driver>,
    /// Whether its absence is drift. One that is known only from a spec is a change instead.
    pub must_exist: bool,
    pub stack: Option<StackRelease>,
    pub intent: Option<Intent>,
    pub origin: Origin,
}

impl Release {
    pub(crate) fn named(namespace: Option<Text>, name: Text) -> Self {
        Self {
            namespace,
            name,
            ..Self::default()
        }
    }

    /// Whether the next deploy runs Helm; none if no source says.
    pub(crate) fn deploys(&self) -> Option<bool> {
        Some(match self.intent.as_ref()? {
            Intent::Chart(intent) => {
                !matches!(intent.author, Author::Pulumi { deploys: false, .. })
            }
            Intent::Uninstall | Intent::Rendered(_) => true,
        })
    }

    pub(crate) fn id(&self) -> ObjectId {
        ObjectId {
            kind: Kind::new("helm.sh/v3", "Release"),
            namespace: self.namespace.clone(),
            name: self.name.clone(),
        }
    }
}

/// A `helm.sh/v3:Release` as a stack last deployed it.
pub(crate) struct StackRelease {
    pub urn: String,
    pub inputs: Value,
    /// These three are what Helm answered.
    pub revision: Option<u32>,
    pub chart: Option<Text>,
    pub version: Option<Text>,
    pub is_imported: bool,
}

impl StackRelease {
    /// A refresh overwrites the version in the outputs, so the inputs' is better where it is exact.
    pub(crate) fn deployed_version(&self) -> Option<&str> {
        let is_exact =
            |version: &&str| VersionRange::parse(version).is_some_and(|range| !range.is_open());
        self.inputs
            .str_at(&["version"])
            .filter(is_exact)
            .map(str::trim)
            .or(self.version.as_deref())
    }
}

/// What the next deploy does to a release.
pub(crate) enum Intent {
    Uninstall,
    Chart(Box<ChartIntent>),
    /// One render or more, by some other tool.
    Rendered(Vec<Vec<ChartObject>>),
}

pub(crate) struct ChartIntent {
    /// By the names of Pulumi's Release, with all values merged into `values`.
    pub inputs: Value,
    /// Where its relative paths start.
    pub folder: PathBuf,
    pub author: Author,
    pub hints: Hints,
}

pub(crate) enum Author {
    Spec {
        /// The values that `set` made integers. From a file they would print as floats: `1e+06`.
        integers: Vec<Path>,
    },
    Pulumi {
        urn: String,
        /// False when Pulumi sees no change, and so would not run Helm.
        deploys: bool,
    },
}

impl Author {
    pub(crate) fn urn(&self) -> Option<&str> {
        match self {
            Self::Spec { .. } => None,
            Self::Pulumi { urn, .. } => Some(urn),
        }
    }
}
