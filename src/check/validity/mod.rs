//! Fetches what it takes to validate a write, and turns what is found into the forecast's words.

mod admission;
mod deploy;
mod gatekeepers;
mod policies;

use std::sync::{Arc, OnceLock};

use super::compare::{Comparer, resolve_namespace};
use super::survey::Examined;
use crate::cluster::{Api, Served};
use crate::forecast::{Failure, Write};
use crate::kubernetes::validate::{self, Request, Validated, Violation};
use crate::kubernetes::{Kind, LiveObject, ObjectId, Schema};
use crate::model::{Declared, Outcome, Problem, WriteStrategy};
use crate::sift::{Evidence, Judged};
use deploy::Deploy;
use gatekeepers::Gatekeepers;

pub(super) use gatekeepers::grant_rights;

/// More failures than this in one object mostly follow from the first.
const MOST_REPORTED: usize = 5;

/// What the writes to one cluster share.
pub(super) struct Validity {
    deploy: Deploy,
    gatekeepers: OnceLock<Gatekeepers>,
}

/// One write, and what is known around it.
pub(super) struct Validation<'a> {
    pub cluster: &'a Comparer<'a>,
    pub declared: &'a Declared,
    pub served: Option<&'a Served>,
    pub evidence: &'a dyn Evidence,
    pub write: &'a Write<'a>,
    /// Whether the code differs from the record in more than what is excused.
    pub is_changed: bool,
}

#[derive(Default)]
pub(super) struct Verdicts {
    pub failures: Vec<Failure>,
    /// The unknown fields that the server drops without an error.
    pub dropped: Vec<Violation>,
    pub outcome: Outcome,
}

impl Validity {
    pub(super) fn new(objects: &[Examined], has_cluster: bool) -> Self {
        let objects = Vec::from_iter(objects.iter().map(Examined::declared));
        Self {
            deploy: Deploy::of(&objects, has_cluster),
            gatekeepers: OnceLock::new(),
        }
    }
}

/// A live object of the same deployer, which shows how a new one will be written.
pub(super) fn precedent(cluster: &Comparer<'_>, declared: &Declared) -> Option<Arc<LiveObject>> {
    let read = |id: &ObjectId| {
        let (mut id, handle) = (id.clone(), cluster.handle);
        let served = handle.cluster.resolve(&id.kind).ok()?;
        resolve_namespace(&mut id, served.as_ref(), &handle.namespace);
        cluster.shared.object(&id).ok()?
    };
    let candidates = cluster.validity.deploy.precedents(declared).iter();
    candidates
        .filter_map(read)
        .find(|it| !it.managers.is_empty())
}

/// In the version that the code declares it in.
fn sent_id(declared: &Declared) -> ObjectId {
    let mut id = declared.id.clone();
    if let Some(version) = declared
        .plan
        .as_ref()
        .and_then(|plan| plan.api_version.as_ref())
    {
        id.kind = Kind::new(version, &id.kind.name);
    }
    id
}

impl Validation<'_> {
    pub(super) fn run(&self) -> Verdicts {
        let (id, write) = (sent_id(self.declared), self.write);
        let is_server_side = matches!(write.strategy, WriteStrategy::ServerSide(_));
        // An empty patch is not sent, and the object of a patch may come from the same deploy.
        if write.is_idle && !is_server_side || self.declared.is_partial && write.old.is_none() {
            return Verdicts::default();
        }
        let update = Request {
            id: &id,
            sent: &write.sent,
            result: &write.result,
            old: write.old.map(|old| &old.body),
            last_applied: write
                .old
                .filter(|_| !write.is_idle)
                .and_then(LiveObject::last_applied),
            is_server_side,
            keeps_copy: matches!(write.strategy, WriteStrategy::ThreeWayFromLastApplied),
            refuses_unknown_fields: is_server_side || write.is_strict,
            fits_to_schema: self.declared.facts.fits_to_schema,
            schema: None,
            version: self.api().and_then(Api::minor_release),
        };
        let creation = Request {
            result: update.sent,
            old: None,
            ..update
        };
        let mut outcome = Outcome::default();
        // The live object is in another version, so only what is sent can be judged.
        if id != self.declared.id {
            let validated = self.validate(creation, &mut outcome).0;
            return self.verdicts(validated, outcome);
        }
        let (mut validated, schema) = self.validate(update, &mut outcome);
        let replaces = self
            .declared
            .plan
            .as_ref()
            .is_some_and(|it| it.replaces_if_refused);
        if replaces && !validated.refusals.is_empty() {
            validated = self.validate(creation, &mut outcome).0;
        }
        let request = Request {
            schema: schema.as_deref(),
            ..update
        };
        self.admit(&request, &mut validated, &mut outcome);
        self.verdicts(validated, outcome)
    }

    fn api(&self) -> Option<&Api> {
        self.cluster.handle.cluster.api()
    }

    fn deploy(&self) -> &Deploy {
        &self.cluster.validity.deploy
    }

    fn validate(
        &self,
        request: Request<'_>,
        outcome: &mut Outcome,
    ) -> (Validated, Option<Arc<Schema>>) {
        let kind = &request.id.kind;
        let brought = self.deploy().schema(kind);
        if self.write.is_idle && brought.is_none() {
            return Default::default();
        }
        // An OpenAPI document is large. Where our table finds nothing, a newer server's would not.
        if kind.is_built_in() {
            let validated = request.validate();
            let is_settled =
                validated.is_empty() && validate::table_suffices(kind, request.version);
            if is_settled || self.api().is_none() || validated.is_empty() && !self.is_changed {
                return (validated, None);
            }
        }
        let schema = brought.or_else(|| self.schema(kind, outcome));
        (
            Request {
                schema: schema.as_deref(),
                ..request
            }
            .validate(),
            schema,
        )
    }

    fn schema(&self, kind: &Kind, outcome: &mut Outcome) -> Option<Arc<Schema>> {
        let served = self.cluster.handle.cluster.resolve(kind).ok()??;
        let found = (served.kind == *kind).then(|| self.cluster.shared.schema_of(&served))?;
        let definition = format!("CustomResourceDefinition of {}", kind.name);
        let problem = match found {
            Ok(Some(schema)) => return Some(schema),
            _ if kind.is_built_in() => return None,
            Ok(None) => self.evidence.confirm_absent(&definition).err()?,
            Err(problem) => problem,
        };
        // A rule of the definition may forbid a change, but it cannot see labels or annotations.
        let spec_differs = |old: &LiveObject| {
            let mut fields = self
                .write
                .result
                .entries_at(&[])
                .chain(old.body.entries_at(&[]));
            fields.any(|(key, _)| {
                key != "metadata" && old.body.get(key) != self.write.result.get(key)
            })
        };
        outcome.did_not_ask(format!("the {definition}, which could not be read"));
        if self.write.old.is_some_and(spec_differs) {
            self.could_not_foresee(problem, outcome);
        }
        None
    }

    fn could_not_foresee(&self, problem: Problem, outcome: &mut Outcome) {
        let subject = self.cluster.handle.subject(self.declared.id.clone());
        outcome.could_not_foresee(problem, Some(subject));
    }

    fn verdicts(&self, mut validated: Validated, mut outcome: Outcome) -> Verdicts {
        if self.write.is_guessed {
            validated.doubt("it is applied server-side", Violation::is_of_copy);
        }
        for (violation, unless) in validated
            .doubts
            .iter()
            .filter(|_| validated.refusals.is_empty())
        {
            let cause = format!(
                "the API server may refuse it, unless {unless}: {}",
                violation.complaint()
            );
            // Without a cluster nothing is certain, so no gate is held up for it.
            if self.cluster.handle.cluster.is_stand_in() {
                outcome.warn(format!(
                    "In {} {}, {cause}.",
                    self.declared.id.kind.name, self.declared.id.name
                ));
                continue;
            }
            let cure = format!(
                "{} Or ask the server itself, with --dry-run.",
                violation.cure()
            );
            let problem =
                Problem::new(cause, cure).quoting(violation.quote.as_deref().unwrap_or_default());
            self.could_not_foresee(problem, &mut outcome);
        }
        outcome.not_asked.extend(validated.not_asked);
        Verdicts {
            failures: validated
                .refusals
                .into_iter()
                .take(MOST_REPORTED)
                .map(failure)
                .collect(),
            dropped: validated.dropped,
            outcome,
        }
    }
}

fn failure(violation: Violation) -> Failure {
    let what = if violation.is_of_pods() {
        "New pods cannot start, since the API server refuses them"
    } else {
        "The API server refuses it"
    };
    let reason = format!("{what}: {}. {}", violation.complaint(), violation.cure());
    Failure {
        quote: violation.quote,
        ..Failure::at(violation.path, reason)
    }
}

/// Tells each change that has a field which the server drops.
pub(super) fn note_dropped(dropped: &[Violation], changes: &mut [Judged<'_>]) {
    for field in dropped {
        let holds_it = |it: &&mut Judged<'_>| {
            let path = &it.difference.path;
            it.difference.after.is_some() && path.overlaps(&field.path)
        };
        for change in changes.iter_mut().filter(holds_it) {
            change.note_on_deploy.get_or_insert_with(|| {
                format!(
                    "The API server drops this, and the deploy goes on: {}.",
                    field.complaint()
                )
            });
        }
    }
}
