//! Helm's records, its values and its renders. A source hands its releases to `declare`, and they are
//! all checked in the same way. Nothing here reads a flag or a spec.

mod definition_rules;
mod deployer;
mod input_rules;
mod inputs;
pub(crate) mod keep;
mod manifest;
mod object_rules;
mod record;
mod release;
mod render;
pub(crate) mod set;
mod storage;
pub(crate) mod values;
mod version;

use crate::sift::{About, describe};

pub(crate) use deployer::{Past, Renders};
pub(crate) use inputs::ReleaseInputs;
pub(crate) use manifest::{ChartObject, parse_manifest};
pub(crate) use record::Record;
pub(crate) use release::{
    ChartIntent, ControllerPlanner, HelmController, Intent, Occasion, PlannerFacts, PreviewPlanner,
    Release, StackRelease, UpgradePlanner, Voice, WriteOnly, declare,
};
pub(super) use release::{Releases, find_every, find_one, keep::propose, secrecy::note_record};
pub(crate) use render::{CHART_CACHE_VARIABLE, Capabilities, Chart, Renderer, Unrecorded};
pub(crate) use storage::{Driver, RECORD_SECRET};
pub(crate) use version::VersionRange;

#[cfg(test)]
pub(crate) use deployer::{ControlPurpose, ControlRender, ReleaseObject, Revision};
#[cfg(fuzzing)]
pub(crate) use render::{exercise_actions, perturb};

pub(super) fn rules() -> Vec<&'static About> {
    object_rules::all()
        .chain(input_rules::all())
        .chain(describe(definition_rules::RULES))
        .chain([&release::PENDING])
        .collect()
}
