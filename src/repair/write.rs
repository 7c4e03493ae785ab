//! Writes one object, if it is still as the check read it.

use super::ownership::{self, Heirs};
use crate::cluster::{Api, ClusterHandle, Failure, Served};
use crate::kubernetes::{LiveObject, ObjectId, body, merge_patch};
use crate::model::Problem;
use crate::value::Value;

const NOT_FOUND: u16 = 404;
const CONFLICT: u16 = 409;
/// A controller that writes the status moves the version too, and is no reason to give up.
const MOST_TRIES: usize = 5;

pub(super) struct Target<'a> {
    api: &'a Api,
    served: Served,
    id: &'a ObjectId,
}

impl<'a> Target<'a> {
    pub(super) fn new(handle: &'a ClusterHandle, id: &'a ObjectId) -> Result<Self, Problem> {
        let served = handle.cluster.resolve(&id.kind)?;
        let (api, served) = handle.cluster.api().zip(served).ok_or_else(moved)?;
        Ok(Self { api, served, id })
    }

    pub(super) fn update(&self, read: &LiveObject, restored: &Value) -> Result<(), Problem> {
        if *restored == read.body {
            return Ok(());
        }
        // It would be sent as a null, which deletes the live value.
        if restored.is_partly_opaque() {
            return Err(Problem::new(
                "the repair would need a value that is sealed",
                "Pass a state with its secrets open.",
            ));
        }
        let [from, to] = [&read.body, restored].map(|body| body::to_object(self.id, body));
        self.patch(|object| {
            let now = LiveObject::from_value(object.clone());
            let is_as_read =
                now.uid == read.uid && is_same(&now.body, &read.body) && !now.is_terminating;
            is_as_read
                .then(|| Some(merge_patch::between(&from, &to)))
                .ok_or_else(moved)
        })
    }

    pub(super) fn create(&self, object: &Value) -> Result<(), Problem> {
        let created = self.api.create(&self.served, self.id, object);
        created.map(drop).map_err(|failure| match failure.status {
            Some(NOT_FOUND) => Problem::new(
                "its namespace does not exist",
                "Create the namespace, and run the repair again.",
            ),
            _ => explain(failure),
        })
    }

    pub(super) fn hand_over(&self, heirs: &Heirs<'_>) -> Result<(), Problem> {
        self.patch(|object| {
            Ok(ownership::handed_to(heirs, object).map(|entries| {
                let mut patch = Value::Null;
                patch.set_at(&["metadata", "managedFields"], entries);
                patch
            }))
        })
    }

    /// Reads the object, and sends the patch for that very version of it, if there is one.
    fn patch(
        &self,
        patch_for: impl Fn(&Value) -> Result<Option<Value>, Problem>,
    ) -> Result<(), Problem> {
        const VERSION: [&str; 2] = ["metadata", "resourceVersion"];
        for _ in 0..MOST_TRIES {
            let object = self.api.get_whole(&self.served, self.id).map_err(explain)?;
            let Some(mut patch) = patch_for(&object)? else {
                return Ok(());
            };
            patch.set_at(&VERSION, object.at(&VERSION).cloned().ok_or_else(moved)?);
            match self.api.patch(&self.served, self.id, &patch) {
                Err(failure) if failure.status == Some(CONFLICT) => {}
                ended => return ended.map(drop).map_err(explain),
            }
        }
        Err(moved())
    }
}

/// A Deployment's controller writes this annotation together with the status, and may be late.
fn is_same(now: &Value, read: &Value) -> bool {
    const REVISION: [&str; 3] = [
        "metadata",
        "annotations",
        "deployment.kubernetes.io/revision",
    ];
    let [mut now, mut read] = [now.clone(), read.clone()];
    now.set_at(&REVISION, Value::Null);
    read.set_at(&REVISION, Value::Null);
    now == read
}

fn moved() -> Problem {
    Problem::new(
        "it changed after it was read, and is left alone",
        "Run the repair again.",
    )
}

fn explain(failure: Failure) -> Problem {
    match failure.objection() {
        Some(words) => Problem::new(
            "the API server refused the recorded value",
            "Put it right by hand.",
        )
        .quoting(words),
        None if matches!(failure.status, Some(NOT_FOUND | CONFLICT)) => moved(),
        None if failure.is_forbidden() => Problem {
            cure: "`driftsift rbac --repair` prints the rights that a repair needs.".to_owned(),
            ..failure.problem
        },
        None => failure.problem,
    }
}
