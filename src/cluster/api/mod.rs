//! A live API server. Every request is a GET, save for those in [`dry_run`] and [`write`].

mod client;
mod connect;
mod context;
mod discovery;
mod dry_run;
mod failure;
mod hand_over;
mod kubeconfig;
mod pages;
mod plugin;
mod proxy;
mod read;
mod read_ahead;
mod read_only;
mod registration;
mod tls;
mod transport;
mod version;
mod write;

use std::sync::Arc;

use serde::Deserialize;

use super::StateSecret;
use crate::kubernetes::Kind;
use crate::memo::Memo;
use crate::model::Problem;
use crate::runtime::Runtime;
use crate::value::Value;

pub(crate) use connect::{Access, Credentials};
use discovery::Discovery;
pub(crate) use failure::Failure;
use read_ahead::Kept;
pub(crate) use read_only::ReadOnly;
use transport::{Request, Transport};

pub(crate) struct Api {
    transport: Transport,
    discovery: Discovery,
    kept: Kept,
    state_secrets: &'static [StateSecret],
    openapi: Memo<String, Result<Arc<Value>, Failure>>,
    /// Such as `v1.34.3`.
    pub version: Option<String>,
}

impl Api {
    /// Starts with one request alone, so that a cluster that is down is found to be so once.
    pub(crate) fn connect(
        credentials: Credentials,
        runtime: &Runtime,
        concurrency: usize,
        state_secrets: &'static [StateSecret],
    ) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Version {
            git_version: String,
        }
        let transport = Transport::new(
            credentials.into_client(runtime)?,
            runtime.clone(),
            concurrency,
        );
        let version = match transport
            .send::<Version>(&Request::get("/version", "read the server's version"))
        {
            Ok(version) => Some(version.git_version),
            Err(failure) if matches!(failure.status, None | Some(200 | 401)) => {
                return Err(failure.problem);
            }
            Err(_) => None,
        };
        let api = Self {
            transport,
            discovery: Discovery::default(),
            kept: Kept::default(),
            state_secrets,
            openapi: Memo::default(),
            version,
        };
        api.discover_common_groups();
        Ok(api)
    }

    /// The OpenAPI document of a kind's group and version. Every user may read it by default.
    pub(crate) fn openapi(&self, kind: &Kind) -> Result<Arc<Value>, Failure> {
        let path = format!("/openapi/v3{}", discovery::root_of(&kind.api_version));
        let action = format!("read the schemas of {}", kind.api_version);
        self.openapi.get(path.clone(), || {
            self.transport
                .send(&Request::get(&path, &action))
                .map(Arc::new)
        })
    }
}
