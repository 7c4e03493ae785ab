//! Pulumi's files, Helm releases and manifests in, what they declare out.

mod declared;
pub(crate) mod helm;
mod manifests;
mod pulumi;
mod selection;
mod trust;

use std::collections::BTreeMap;

use anyhow::Result;

use crate::finding::Problem;
use crate::input::name_of;
use crate::kubernetes::ObjectId;
use crate::runtime::Runtime;
use crate::value::{Secrets, Text};

pub(crate) use declared::*;
use helm::Release;
pub(crate) use selection::{ReleaseName, Selection};
pub(crate) use trust::Trust;

/// What reading the sources needs besides their names.
pub(crate) struct Context<'a> {
    pub secrets: &'a Secrets,
    pub trust: &'a Trust,
    pub runtime: &'a Runtime,
    /// The namespace of whatever names none.
    pub namespace: &'a str,
    /// The stack output that holds a kubeconfig, if the user named one.
    pub kubeconfig_output: Option<&'a str>,
    /// Asked only for a values file that Helm 3 and Helm 4 read differently.
    pub is_helm_3: &'a dyn Fn() -> bool,
}

#[derive(Default)]
pub(crate) struct Declarations {
    pub objects: Vec<Declared>,
    pub releases: Vec<Release>,
    /// The content of the stack output that `Context` names.
    pub kubeconfig: Option<Text>,
    pub remarks: Remarks,
}

/// What a report has to say about the sources themselves.
#[derive(Default)]
pub(crate) struct Remarks {
    pub sources: Vec<String>,
    /// Whether some source says what a deploy would do.
    pub has_plan: bool,
    pub unchecked: Vec<(Problem, Option<ObjectId>)>,
    pub passed_over: BTreeMap<&'static str, usize>,
    pub warnings: Vec<String>,
}

impl Remarks {
    /// `what` is a plural noun phrase.
    pub(crate) fn pass_over(&mut self, what: &'static str) {
        self.pass_over_many(what, 1);
    }

    fn pass_over_many(&mut self, what: &'static str, count: usize) {
        if count > 0 {
            *self.passed_over.entry(what).or_default() += count;
        }
    }
}

pub(crate) fn load(selection: &Selection, context: &Context<'_>) -> Result<Declarations> {
    let mut found = Declarations::default();
    found.remarks.sources = selection.descriptions();
    found.remarks.has_plan = selection.has_plan();
    pulumi::load(selection, context, &mut found)?;
    manifests::load(selection, context, &mut found)?;
    helm::load(selection, context, &mut found)?;
    Ok(found)
}

/// Puts the file's name before an error about its content.
fn in_file<T>(path: &std::path::Path, result: Result<T>) -> Result<T> {
    result.map_err(|error| error.context(name_of(path)))
}
