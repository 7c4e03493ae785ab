//! A proxy that stands in front of the real API server and breaks chosen requests.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;
use socket2::SockRef;

use super::http::{self, Listener, Reply};
use super::sandbox::Sandbox;

pub(crate) enum Answer {
    /// What the API server says.
    Honest,
    /// What it says to this path and query instead.
    HonestTo(String),
    Instead(Reply),
    /// Half of the honest answer, under headers that promise all of it.
    CutOff,
    /// Half of the honest answer, and then silence.
    Stall,
    Reset,
    Hang,
}

impl Answer {
    /// An error as the API server words one.
    pub(crate) fn status(code: u16, reason: &str, message: &str) -> Self {
        let status = json!({
            "kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Failure",
            "code": code, "reason": reason, "message": message,
        });
        Self::Instead(Reply::new(code, "application/json", status.to_string()))
    }
}

/// Points the sandbox's kubeconfig at a proxy, which asks `decide` about each path and query.
#[must_use = "the proxy stops when it is dropped"]
pub(crate) fn interpose(
    sandbox: &Sandbox<'static>,
    decide: impl Fn(&str) -> Answer + Send + Sync + 'static,
) -> Listener {
    let (plane, user) = (sandbox.plane, sandbox.user.clone());
    let proxy = Listener::start(move |mut stream| {
        let Some((target, accept)) = read_request(&mut stream) else {
            return;
        };
        // Clients send no credentials over plain HTTP, so the proxy adds them.
        let forward = |target: &str| {
            http::send(
                plane
                    .request(&user, "GET", target)
                    .header("accept", &accept),
            )
            .unwrap()
        };
        // The client may hang up first.
        let _ = respond(&mut stream, decide(&target), &target, forward);
    });
    sandbox.edit_kubeconfig(|config| {
        config["clusters"][0]["cluster"] = json!({"server": format!("http://{}", proxy.address)});
    });
    proxy
}

/// A fault for the first `count` requests whose target contains `part`.
pub(crate) fn first(
    count: usize,
    part: &'static str,
    fault: fn() -> Answer,
) -> impl Fn(&str) -> Answer + Send + Sync {
    let seen = AtomicUsize::new(0);
    move |target| {
        if target.contains(part) && seen.fetch_add(1, Ordering::SeqCst) < count {
            fault()
        } else {
            Answer::Honest
        }
    }
}

/// A fault for every request whose target contains `part`.
pub(crate) fn every(
    part: &'static str,
    fault: fn() -> Answer,
) -> impl Fn(&str) -> Answer + Send + Sync {
    first(usize::MAX, part, fault)
}

/// The target and `Accept` header of a request that has no body.
pub(crate) fn read_request(stream: &mut impl Read) -> Option<(String, String)> {
    let mut head = Vec::new();
    loop {
        let mut chunk = [0; 4096];
        let count = stream.read(&mut chunk).ok().filter(|&count| count > 0)?;
        head.extend(&chunk[..count]);
        let mut headers = [httparse::EMPTY_HEADER; 32];
        let mut request = httparse::Request::new(&mut headers);
        if request.parse(&head).ok()?.is_complete() {
            let accept = request
                .headers
                .iter()
                .find(|h| h.name.eq_ignore_ascii_case("accept"));
            let accept = accept.map_or("*/*".into(), |h| String::from_utf8_lossy(h.value));
            return Some((request.path?.to_owned(), accept.into_owned()));
        }
    }
}

fn respond(
    stream: &mut TcpStream,
    answer: Answer,
    target: &str,
    forward: impl Fn(&str) -> Reply,
) -> io::Result<()> {
    match answer {
        Answer::Honest => stream.write_all(&wire(&forward(target))),
        Answer::HonestTo(other) => stream.write_all(&wire(&forward(&other))),
        Answer::Instead(reply) => stream.write_all(&wire(&reply)),
        Answer::CutOff => write_half(stream, &forward(target)),
        Answer::Stall => write_half(stream, &forward(target)).and_then(|()| await_close(stream)),
        Answer::Reset => SockRef::from(&*stream).set_linger(Some(Duration::ZERO)),
        Answer::Hang => await_close(stream),
    }
}

fn wire(
    Reply {
        status,
        content_type,
        body,
        ..
    }: &Reply,
) -> Vec<u8> {
    let retry = if *status == 429 {
        "retry-after: 1\r\n"
    } else {
        ""
    };
    let head = format!(
        "HTTP/1.1 {status} \r\ncontent-type: {content_type}\r\ncontent-length: {}\r\n\
         {retry}connection: close\r\n\r\n",
        body.len()
    );
    [head.as_bytes(), body].concat()
}

fn write_half(stream: &mut TcpStream, reply: &Reply) -> io::Result<()> {
    let bytes = wire(reply);
    stream.write_all(&bytes[..bytes.len() - reply.body.len() / 2])
}

fn await_close(stream: &mut TcpStream) -> io::Result<()> {
    io::copy(stream, &mut io::sink()).map(drop)
}
