//! A server on the loopback address that passes on to a cluster only what stores nothing.
//!
//! Clients send no credentials over plain HTTP. What keeps this machine's other users out is a
//! random key at the start of each path, which also says which cluster is meant.

use std::collections::{BTreeSet, HashMap};
use std::convert::Infallible;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use http::request::Parts;
use http::{HeaderMap, HeaderName, HeaderValue, Request, Response, StatusCode, header};
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use kube::client::{Body, Client};
use ring::rand::{self, SystemRandom};
use tokio::net::TcpListener;
use tokio::sync::OnceCell;
use tokio::task::{AbortHandle, JoinSet};

use super::passage::{self, Passage};
use crate::cluster::api::connect::describe;
use crate::cluster::{Access, Credentials};
use crate::input::MIB;
use crate::model::Problem;
use crate::runtime::Runtime;
use crate::secrets::Secrets;

/// No other header is passed on, so a program can neither impersonate nor open a stream to a pod.
const REQUEST_HEADERS: [HeaderName; 3] = [header::ACCEPT, header::CONTENT_TYPE, header::USER_AGENT];
const RESPONSE_HEADERS: [HeaderName; 2] = [header::CONTENT_TYPE, header::RETRY_AFTER];

const REFUSAL: &str = "driftsift lets the programs that it runs only read the cluster";
const DOUBTFUL_DRY_RUN: &str = "driftsift passes on a dry run of a custom kind only if it can get \
                                its APIService, and that names no server of its own";

/// The API server's own limit is 3 MiB.
const BODY_LIMIT: usize = 4 * MIB;

pub(super) struct Relay {
    address: SocketAddr,
    state: Arc<State>,
    server: AbortHandle,
}

struct State {
    runtime: Runtime,
    /// By their keys.
    routes: Mutex<HashMap<String, Arc<Route>>>,
    refused: Mutex<BTreeSet<String>>,
}

/// The way to one context's cluster, which is connected to at its first request.
struct Route {
    access: Access,
    client: OnceCell<Result<Client, String>>,
}

impl Relay {
    pub(super) fn start(runtime: &Runtime) -> Result<Self, Problem> {
        let state = Arc::new(State {
            runtime: runtime.clone(),
            routes: Mutex::default(),
            refused: Mutex::default(),
        });
        let started = runtime.wait(async {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
            Ok(Self {
                address: listener.local_addr()?,
                server: tokio::spawn(serve(listener, state.clone())).abort_handle(),
                state,
            })
        });
        started?.map_err(|error: std::io::Error| cannot_relay(&error))
    }

    /// The URL under which the cluster of `access` can be read from now on.
    pub(super) fn open(&self, access: Access) -> Result<String, Problem> {
        let key = rand::generate::<[u8; 18]>(&SystemRandom::new());
        let key = key.map_err(|error| cannot_relay(&error))?.expose();
        let key = BASE64_URL_SAFE_NO_PAD.encode(key);
        let url = format!("http://{}/{key}", self.address);
        let client = OnceCell::new();
        lock(&self.state.routes).insert(key, Arc::new(Route { access, client }));
        Ok(url)
    }

    /// The method and the path of each write that was tried.
    pub(super) fn refused(&self) -> Vec<String> {
        lock(&self.state.refused).iter().cloned().collect()
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.server.abort();
    }
}

fn cannot_relay(error: &dyn std::fmt::Display) -> Problem {
    Problem::new(
        format!("cannot let other programs read the cluster: {error}"),
        "Allow driftsift to listen on 127.0.0.1.",
    )
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

async fn serve(listener: TcpListener, state: Arc<State>) {
    // They end with this task.
    let mut connections = JoinSet::new();
    while let Ok((stream, _)) = listener.accept().await {
        let _ = stream.set_nodelay(true);
        let state = state.clone();
        let service = service_fn(move |request| {
            let state = state.clone();
            async move { Ok::<_, Infallible>(state.answer(request).await) }
        });
        connections.spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
        while connections.try_join_next().is_some() {}
    }
}

impl State {
    async fn answer(&self, request: Request<Incoming>) -> Response<Body> {
        let (head, body) = request.into_parts();
        let keyed = head.uri.path_and_query().map_or("", |it| it.as_str());
        let keyed = keyed.trim_start_matches('/');
        let (key, target) = keyed.split_at(keyed.find('/').unwrap_or_default());
        let Some(route) = lock(&self.routes).get(key).cloned() else {
            return failure(StatusCode::UNAUTHORIZED, "this is no address of a cluster");
        };
        // A client that is cut off while it sends would never see why it is refused.
        let Ok(body) = Limited::new(body, BODY_LIMIT).collect().await else {
            return failure(
                StatusCode::BAD_REQUEST,
                "the request is too large, or was cut off",
            );
        };
        let body = body.to_bytes();
        let passage = passage::of(&head.method, target, &body);
        let Some(passage) = passage.filter(|_| !head.headers.contains_key(header::UPGRADE)) else {
            let (path, query) = target.split_once('?').unwrap_or((target, ""));
            if !passage::is_dry_run(query) {
                lock(&self.refused).insert(format!("{} {path}", head.method));
            }
            return failure(StatusCode::FORBIDDEN, REFUSAL);
        };
        let answer = route.pass(passage, &head, &body, &self.runtime).await;
        answer.unwrap_or_else(|cause| failure(StatusCode::BAD_GATEWAY, &cause))
    }
}

impl Route {
    async fn pass(
        &self,
        passage: Passage,
        head: &Parts,
        body: &[u8],
        runtime: &Runtime,
    ) -> Result<Response<Body>, String> {
        let client = self.client.get_or_init(|| async {
            let (access, runtime) = (self.access.clone(), runtime.clone());
            let connecting = tokio::task::spawn_blocking(move || connect(&access, &runtime));
            connecting.await.map_err(|error| error.to_string())?
        });
        let client = client.await.as_ref().map_err(Clone::clone)?;
        if let Some(name) = &passage.api_service
            && !is_served_locally(client, name).await
        {
            return Ok(failure(StatusCode::FORBIDDEN, DOUBTFUL_DRY_RUN));
        }
        let body = if passage.has_body { body } else { &[] };
        let request = Request::builder().method(&head.method).uri(passage.target);
        let request = request.body(Body::from(body.to_vec()));
        let mut request = request.map_err(|error| error.to_string())?;
        *request.headers_mut() = only(&REQUEST_HEADERS, &head.headers);
        let response = client.send(request).await;
        let mut response = response.map_err(|error| describe(&error))?;
        *response.headers_mut() = only(&RESPONSE_HEADERS, response.headers());
        Ok(response)
    }
}

/// Whether the API server itself is known to serve an APIService, as it does a definition's.
async fn is_served_locally(client: &Client, name: &str) -> bool {
    let path = format!("/apis/apiregistration.k8s.io/v1/apiservices/{name}");
    let Ok(request) = Request::get(path).body(Vec::new()) else {
        return false;
    };
    let found = client.request::<serde_json::Value>(request).await;
    found.is_ok_and(|it| it["metadata"]["name"] == name && it["spec"]["service"].is_null())
}

/// The cause has no quote from a credential plugin, as the program that asked may print it.
fn connect(access: &Access, runtime: &Runtime) -> Result<Client, String> {
    let credentials = Credentials::load(access, &Secrets::default());
    let credentials = credentials.map_err(|error| error.to_string())?;
    let client = credentials.and_then(|credentials| credentials.into_client(runtime));
    client.map_err(|problem| problem.cause)
}

fn only(names: &[HeaderName], headers: &HeaderMap) -> HeaderMap {
    let kept = headers.iter().filter(|(name, _)| names.contains(name));
    HeaderMap::from_iter(kept.map(|(name, value)| (name.clone(), value.clone())))
}

/// In the form of the API server's own, so that clients print the message.
fn failure(status: StatusCode, message: &str) -> Response<Body> {
    let body = serde_json::json!({
        "apiVersion": "v1",
        "kind": "Status",
        "status": "Failure",
        "code": status.as_u16(),
        "reason": status.canonical_reason(),
        "message": message,
    });
    let mut response = Response::new(Body::from(body.to_string().into_bytes()));
    *response.status_mut() = status;
    let json = HeaderValue::from_static("application/json");
    response.headers_mut().insert(header::CONTENT_TYPE, json);
    response
}
