//! What a rule may ask about the cluster around one object.

use std::sync::Arc;

use super::catalogue::Written;
use crate::kubernetes::{Kind, LiveObject, ObjectId, Schema};
use crate::model::Problem;
use crate::value::{Pattern, Text, Value};

pub(crate) type Objects = Arc<[Arc<LiveObject>]>;

/// Each piece is known, absent or unreadable, and is fetched only when a rule asks for it.
pub(crate) trait Evidence {
    fn schema(&self) -> Result<Option<Arc<Schema>>, Problem>;

    /// The objects in this one's namespace that name it.
    fn referrers(&self, reference: &Reference<'_>) -> Result<Referrers, Problem>;

    /// Every object of a kind in a namespace. Empty if the cluster has no such kind.
    fn list(&self, kind: &Kind, namespace: Option<&Text>) -> Result<Objects, Problem>;

    /// The kinds that the cluster is known to serve in namespaces.
    fn namespaced_kinds(&self) -> &[Kind];

    /// Some other object, such as the class of a claim.
    fn object(&self, id: &ObjectId) -> Result<Option<Arc<LiveObject>>, Problem>;

    /// Fails unless what was not found is known not to exist, which a dump cannot show. `what`
    /// names it.
    fn confirm_absent(&self, what: &str) -> Result<(), Problem>;

    /// The major and the minor version of the API server.
    fn server_version(&self) -> Result<(u32, u32), Problem>;

    /// Whether a mutating webhook or policy matches the object.
    fn has_mutator(&self) -> Result<bool, Problem>;

    /// Whether the cluster is known to have nothing that could rewrite the object on its way in: no
    /// such webhook or policy, no conversion webhook, and no API server of the kind's own.
    fn stores_as_sent(&self) -> bool;

    /// What admission makes of the recorded body, on each operation that it acts on.
    /// None unless every such dry run could be made.
    fn dry_runs(&self) -> Option<&[Value]>;

    /// The bodies of the patches of this object that other declarations make.
    fn patches(&self) -> &[Value];
}

/// How objects of one kind name others.
pub(crate) struct Reference<'a> {
    pub kind: Kind,
    pub at: &'a [Written<Pattern>],
}

#[derive(Clone)]
pub(crate) enum Referrers {
    Found(Vec<Arc<LiveObject>>),
    NotServed,
    /// The cluster may have some, but the dump that stands for it has none of the kind.
    NotDumped(Problem),
}

impl Reference<'_> {
    /// The names that one object of the kind has at these paths.
    pub(crate) fn names_in(&self, object: &LiveObject) -> Vec<Text> {
        let identity = object.id.to_value();
        let found = self
            .at
            .iter()
            .flat_map(|path| [path.find(&object.body), path.find(&identity)])
            .flatten();
        found.filter_map(Value::as_str).map(Text::from).collect()
    }
}
