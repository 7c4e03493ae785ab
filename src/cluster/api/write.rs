//! The requests that change a cluster. Only `repair --yes` makes them.

use http::Method;

use super::{Api, Failure, Request};
use crate::cluster::Served;
use crate::kubernetes::ObjectId;
use crate::model::Writer;
use crate::value::Value;

impl Api {
    /// The object with all that the server keeps about it.
    pub(crate) fn get_whole(&self, served: &Served, id: &ObjectId) -> Result<Value, Failure> {
        let action = served.action("get", id.namespace.as_deref());
        self.transport
            .send(&Request::get(&served.path_of(id), &action))
    }

    /// Sends a JSON merge patch. With a `resourceVersion` in it, it fails on a newer object.
    pub(crate) fn patch(
        &self,
        served: &Served,
        id: &ObjectId,
        patch: &Value,
    ) -> Result<Value, Failure> {
        let action = served.action("patch", id.namespace.as_deref());
        self.write(
            Method::PATCH,
            &served.path_of(id),
            &action,
            ("application/merge-patch+json", patch),
        )
    }

    pub(crate) fn create(
        &self,
        served: &Served,
        id: &ObjectId,
        object: &Value,
    ) -> Result<Value, Failure> {
        let namespace = id.namespace.as_deref();
        self.write(
            Method::POST,
            &served.path(namespace),
            &served.action("create", namespace),
            ("application/json", object),
        )
    }

    fn write(
        &self,
        method: Method,
        path: &str,
        action: &str,
        content: (&'static str, &Value),
    ) -> Result<Value, Failure> {
        let path = format!("{path}?fieldManager={}", Writer::REPAIR);
        self.transport
            .send(&Request::with(method, &path, action, content))
    }
}
