//! The object or release that some differences are about.

use super::Site;
use crate::finding::{Subject, Tool};
use crate::kubernetes::LiveObject;
use crate::sources::{Declared, Deploy, Deployer, Origin};
use crate::value::{Path, Side, Step, Value, flag_before, name_of_field, names_a_credential};

pub(super) struct Topic<'a> {
    pub subject: Subject,
    pub tool: Tool,
    pub origin: &'a Origin,
    pub recorded: Option<&'a Value>,
    pub desired: Option<&'a Value>,
    pub live: Option<&'a LiveObject>,
    /// For each change that has no note of its own.
    pub note: Option<&'a str>,
    pub is_replaced: bool,
}

impl<'a> Topic<'a> {
    pub(super) fn new(subject: Subject, tool: Tool, origin: &'a Origin) -> Self {
        Self {
            subject,
            tool,
            origin,
            recorded: None,
            desired: None,
            live: None,
            note: None,
            is_replaced: false,
        }
    }

    pub(super) fn of_object(site: &Site, declared: &'a Declared) -> Self {
        let tool = match &declared.deployer {
            Deployer::Manifests => Tool::Manifests,
            Deployer::Pulumi(state) => Tool::Pulumi {
                urn: state.urn.clone(),
            },
            Deployer::Helm { revision, .. } => revision.tool(),
        };
        let plan = declared.plan.as_deref();
        Self {
            recorded: declared.recorded.as_ref(),
            desired: declared.desired(),
            note: plan.and_then(|plan| plan.note.as_deref()),
            is_replaced: plan.is_some_and(|plan| plan.deploy == Deploy::Replaced),
            ..Self::new(site.subject(declared.id.clone()), tool, &declared.origin)
        }
    }

    pub(super) fn is_secret(&self, path: &Path) -> bool {
        let mut marked = self
            .origin
            .secret_paths
            .iter()
            .map(|secret| secret.up_to_item(|_| true));
        let bodies = [
            (self.recorded, Side::Before),
            (
                self.live.map(|live| &live.body).or(self.desired),
                Side::After,
            ),
        ];
        marked.any(|secret| secret.contains(path) || path.contains(&secret))
            || bodies.into_iter().any(|(body, side)| {
                body.is_some_and(|body| is_named_by_neighbour(path, body, side))
            })
    }
}

fn is_named_by_neighbour(path: &Path, body: &Value, side: Side) -> bool {
    let Some(parent) = path.ancestor(1).follow(body, side) else {
        return false;
    };
    let name = match path.steps().last() {
        Some(Step::Field(key)) => Some(name_of_field(parent, key)).filter(|name| name != key),
        Some(Step::Item(item)) => item
            .position_on(side)
            .and_then(|position| flag_before(parent, position)),
        None => None,
    };
    name.is_some_and(names_a_credential)
}
