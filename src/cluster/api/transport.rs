//! Sends requests: a bounded number at once, with patience and retries.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use http::response::Parts;
use http::{Method, header};
use http_body_util::BodyExt;
use kube::client::Body;
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::connect::describe;
use super::failure::{Failure, Fault};
use crate::input::STREAM_LIMIT;
use crate::model::Problem;
use crate::runtime::Runtime;
use crate::value::Value;

/// How long a server may say nothing. Two tries of this stay within 40 seconds.
pub(super) const PATIENCE: Duration = Duration::from_secs(15);
const FIRST_PAUSE: Duration = Duration::from_millis(150);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// After this many requests in a row got no answer to any try, the rest fail at once.
const SILENCES_TO_GIVE_UP: usize = 32;

const METADATA_OR_ALL: &str =
    "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";

pub(super) struct Request<'a> {
    pub method: Method,
    pub path: &'a str,
    /// Completes "cannot …" in a message. It names no object, so like failures are listed once.
    pub action: &'a str,
    pub is_metadata_only: bool,
    /// A content type and a body.
    pub content: Option<(&'static str, Vec<u8>)>,
    /// Set if the caller has another way to get what it wants.
    pub allowance: Option<Allowance>,
}

/// What an answer may cost before it is given up.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub bytes: usize,
    pub time: Duration,
}

impl<'a> Request<'a> {
    pub(super) fn get(path: &'a str, action: &'a str) -> Self {
        Self {
            method: Method::GET,
            path,
            action,
            is_metadata_only: false,
            content: None,
            allowance: None,
        }
    }

    /// A request that sends a value, under a content type.
    pub(super) fn with(
        method: Method,
        path: &'a str,
        action: &'a str,
        (content_type, content): (&'static str, &Value),
    ) -> Self {
        Self {
            method,
            content: Some((content_type, content.expose().to_string().into_bytes())),
            ..Self::get(path, action)
        }
    }

    fn to_http(&self) -> Result<http::Request<Body>, Fault> {
        let (content_type, content) =
            (self.content.clone()).unwrap_or(("application/json", Vec::new()));
        let accepted = if self.is_metadata_only {
            METADATA_OR_ALL
        } else {
            "application/json"
        };
        http::Request::builder()
            .method(self.method.clone())
            .uri(self.path)
            .header(header::ACCEPT, accepted)
            .header(header::CONTENT_TYPE, content_type)
            .header(
                header::USER_AGENT,
                concat!("driftsift/", env!("CARGO_PKG_VERSION")),
            )
            .body(Body::from(content))
            .map_err(|error| broken(&error))
    }
}

pub(super) struct Transport {
    client: kube::Client,
    runtime: Runtime,
    slots: Arc<Semaphore>,
    /// The latest requests that got no answer, since the last that did.
    silences: Mutex<Vec<Failure>>,
}

impl Transport {
    pub(super) fn new(client: kube::Client, runtime: Runtime, concurrency: usize) -> Self {
        Self {
            client,
            runtime,
            slots: Semaphore::new(concurrency).into(),
            silences: Mutex::default(),
        }
    }

    pub(super) fn send<T: DeserializeOwned>(&self, request: &Request<'_>) -> Result<T, Failure> {
        self.send_sized(request).map(|(answer, _)| answer)
    }

    /// The answer, and its size in bytes.
    pub(super) fn send_sized<T: DeserializeOwned>(
        &self,
        request: &Request<'_>,
    ) -> Result<(T, usize), Failure> {
        let silences = || {
            self.silences
                .lock()
                .unwrap_or_else(std::sync::PoisonError::into_inner)
        };
        if let Some(failure) = silences().get(SILENCES_TO_GIVE_UP - 1) {
            return Err(failure.clone());
        }
        let result = self.send_with_retries(request);
        match &result {
            Err(failure) if failure.is_too_costly && request.allowance.is_some() => {}
            Err(failure) if failure.status.is_none() => silences().push(failure.clone()),
            _ => silences().clear(),
        }
        result
    }

    fn send_with_retries<T: DeserializeOwned>(
        &self,
        request: &Request<'_>,
    ) -> Result<(T, usize), Failure> {
        let parse = |body: Vec<u8>| {
            let json = str::from_utf8(&body).map_err(|_| Fault::Unexpected)?;
            let answer = serde_json::from_str(json).map_err(|error| Fault::of_parsing(&error))?;
            Ok((answer, body.len()))
        };
        let mut tries = 0;
        loop {
            tries += 1;
            let pause = match self.exchange(request)?.and_then(parse) {
                Ok(answer) => return Ok(answer),
                Err(fault) if tries >= fault.tries_worth_making(request) => {
                    return Err(fault.into_failure(request.action));
                }
                Err(Fault::Refused {
                    retry_after: Some(pause),
                    ..
                }) => pause,
                Err(_) => FIRST_PAUSE * 3u32.pow(tries - 1),
            };
            self.runtime
                .wait(async { sleep(pause.min(LONGEST_PAUSE)).await })?;
        }
    }

    /// Raw, because kube's typed calls log a body that they cannot parse, and drop the status.
    fn exchange(&self, request: &Request<'_>) -> Result<Result<Vec<u8>, Fault>, Problem> {
        let (client, slots) = (self.client.clone(), Arc::clone(&self.slots));
        let (outgoing, allowance) = (request.to_http(), request.allowance);
        self.runtime.wait_for_task(async move {
            let _slot = slots.acquire().await;
            let began = Instant::now();
            let response = timeout(PATIENCE, client.send(outgoing?))
                .await
                .map_err(|_| Fault::Silence)?;
            let (head, frames) = response.map_err(|error| broken(&error))?.into_parts();
            body_or_fault(&head, read_body(frames, began, allowance).await?)
        })
    }
}

fn broken(error: &(dyn std::error::Error + 'static)) -> Fault {
    Fault::Broken(describe(error))
}

async fn read_body(
    mut frames: Body,
    began: Instant,
    allowance: Option<Allowance>,
) -> Result<Vec<u8>, Fault> {
    let mut body = Vec::new();
    while let Some(frame) = timeout(PATIENCE, frames.frame())
        .await
        .map_err(|_| Fault::Silence)?
    {
        let frame = frame.map_err(|error| broken(&error))?;
        body.extend_from_slice(frame.data_ref().map_or(&[], |data| data));
        let is_spent = |most: Allowance| body.len() > most.bytes || began.elapsed() > most.time;
        if body.len() > STREAM_LIMIT || allowance.is_some_and(is_spent) {
            return Err(Fault::TooLarge);
        }
    }
    Ok(body)
}

fn body_or_fault(head: &Parts, body: Vec<u8>) -> Result<Vec<u8>, Fault> {
    if head.status.is_success() {
        return Ok(body);
    }
    if head.status.is_redirection() {
        // The rest of a login page's address may hold a token.
        let host = head.headers.get(header::LOCATION).and_then(|location| {
            let target = http::Uri::try_from(location.as_bytes()).ok()?;
            Some(target.host()?.to_owned())
        });
        return Err(Fault::Redirected {
            status: head.status,
            host,
        });
    }
    let seconds = head
        .headers
        .get(header::RETRY_AFTER)
        .and_then(|value| value.to_str().ok()?.parse().ok());
    Err(Fault::Refused {
        status: head.status,
        retry_after: seconds.map(Duration::from_secs),
        body,
    })
}
