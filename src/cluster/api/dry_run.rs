//! `--dry-run`: sends an object through admission without storing it.

use http::Method;

use super::discovery::escape;
use super::{Api, Failure, Request};
use crate::cluster::Served;
use crate::kubernetes::{LiveObject, ObjectId, body, merge_patch};
use crate::value::Value;

const DRY_RUN: &str = "dryRun=All&fieldValidation=Ignore";

impl Api {
    /// The body that applying `declared` as `manager` would leave.
    pub(crate) fn dry_run_update(
        &self,
        served: &Served,
        id: &ObjectId,
        declared: &Value,
        manager: &str,
    ) -> Result<Value, Failure> {
        let namespace = id.namespace.as_deref();
        let path = format!(
            "{}?{DRY_RUN}&force=true&fieldManager={}",
            served.path_of(id),
            escape(manager)
        );
        let content = (
            "application/apply-patch+yaml",
            &body::to_object(id, declared),
        );
        let action = served.action("patch", namespace);
        self.admit(&Request::with(Method::PATCH, &path, &action, content))
    }

    /// The body that creating `declared` would give, under another name since the object exists.
    pub(crate) fn dry_run_create(
        &self,
        served: &Served,
        id: &ObjectId,
        declared: &Value,
    ) -> Result<Value, Failure> {
        // A CronJob's name, the shortest that is limited, has 52 characters at most.
        let stem: String = id.name.chars().take(40).collect();
        let twin = ObjectId {
            name: format!("{}-driftsift", stem.trim_end_matches(['-', '.'])).into(),
            ..id.clone()
        };
        self.try_create(served, &twin, declared)
    }

    /// The body that the server would give this object, which does not exist.
    pub(crate) fn try_create(
        &self,
        served: &Served,
        id: &ObjectId,
        declared: &Value,
    ) -> Result<Value, Failure> {
        let namespace = id.namespace.as_deref();
        let path = format!("{}?{DRY_RUN}", served.path(namespace));
        let content = ("application/json", &body::to_object(id, declared));
        let action = served.action("create", namespace);
        self.admit(&Request::with(Method::POST, &path, &action, content))
    }

    /// The body that the server would leave if the live object were patched to this one.
    pub(crate) fn try_update(
        &self,
        served: &Served,
        live: &LiveObject,
        body: &Value,
    ) -> Result<Value, Failure> {
        let (id, namespace) = (&live.id, live.id.namespace.as_deref());
        let patch =
            merge_patch::between(&body::to_object(id, &live.body), &body::to_object(id, body));
        let path = format!("{}?{DRY_RUN}", served.path_of(id));
        let action = served.action("patch", namespace);
        let content = ("application/merge-patch+json", &patch);
        self.admit(&Request::with(Method::PATCH, &path, &action, content))
    }

    fn admit(&self, request: &Request<'_>) -> Result<Value, Failure> {
        self.transport
            .send::<LiveObject>(request)
            .map(|admitted| admitted.body)
    }
}
