//! Blocking HTTP: a client, and servers on loopback that stop when they are dropped.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use reqwest::{ClientBuilder, RequestBuilder};
use socket2::{Domain, Socket, Type};
use tokio::runtime::Runtime;

use super::pki;

#[derive(Clone)]
pub(crate) struct Reply {
    pub status: u16,
    pub content_type: String,
    pub body: Vec<u8>,
    header: Option<(&'static str, String)>,
}

impl Reply {
    pub(crate) fn new(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status,
            content_type: content_type.to_owned(),
            body: body.into(),
            header: (status == 401).then(|| ("WWW-Authenticate", r#"Basic realm="tests""#.into())),
        }
    }

    pub(crate) fn with_header(self, name: &'static str, value: String) -> Self {
        let header = Some((name, value));
        Self { header, ..self }
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

pub(crate) fn client() -> ClientBuilder {
    // This fails only if another thread has already done it.
    let _ = pki::provider().install_default();
    reqwest::Client::builder().connect_timeout(Duration::from_secs(30))
}

pub(crate) fn send(request: RequestBuilder) -> Result<Reply> {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());
    RUNTIME.block_on(async {
        let response = request.send().await?;
        let content_type = response.headers().get("content-type").cloned();
        let content_type = content_type
            .as_ref()
            .map_or(Ok("text/plain"), |value| value.to_str())?;
        Ok(Reply::new(
            response.status().as_u16(),
            content_type,
            response.bytes().await?,
        ))
    })
}

pub(crate) fn get(url: &str) -> Result<Vec<u8>> {
    let mut builder = client().read_timeout(Duration::from_secs(60));
    if url.starts_with("http://127.0.0.1:") {
        builder = builder.no_proxy().tls_certs_only([]);
    }
    let reply = send(builder.build()?.get(url))?;
    ensure!(reply.status == 200, "{url} answered {}", reply.status);
    Ok(reply.body)
}

/// Hands each TCP connection to a handler, on a thread of its own.
pub(crate) struct Listener {
    pub address: SocketAddr,
    stopped: Arc<AtomicBool>,
}

impl Listener {
    pub(crate) fn start(handle: impl Fn(TcpStream) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let stopped = Arc::new(AtomicBool::new(false));
        let (handle, stop) = (Arc::new(handle), Arc::clone(&stopped));
        thread::spawn(move || {
            let streams = listener.incoming().flatten();
            for stream in streams.take_while(|_| !stop.load(Ordering::SeqCst)) {
                let handle = Arc::clone(&handle);
                thread::spawn(move || handle(stream));
            }
        });
        Self { address, stopped }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::SeqCst);
        // Wakes the accepting thread.
        let _ = TcpStream::connect(self.address);
    }
}

/// Answers HTTP requests from a function.
pub(crate) struct Server {
    /// Such as `127.0.0.1:41234`.
    pub host: String,
    server: Arc<tiny_http::Server>,
}

impl Server {
    pub(crate) fn start(answer: impl Fn(&tiny_http::Request) -> Reply + Send + 'static) -> Self {
        let server = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let serving = Arc::clone(&server);
        thread::spawn(move || {
            for request in serving.incoming_requests() {
                let reply = answer(&request);
                let header = |name, value| tiny_http::Header::from_bytes(name, value).unwrap();
                let mut response = tiny_http::Response::from_data(reply.body)
                    .with_status_code(reply.status)
                    .with_header(header("Content-Type", reply.content_type.as_str()));
                if let Some((name, value)) = &reply.header {
                    response.add_header(header(name, value));
                }
                // A client may hang up.
                let _ = request.respond(response);
            }
        });
        Self {
            host: server.server_addr().to_string(),
            server,
        }
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.host)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

/// A port that refuses connections. It stays bound, so no other server can turn up on it.
pub(crate) struct ClosedPort {
    pub address: SocketAddr,
    _socket: Socket,
}

impl ClosedPort {
    pub(crate) fn new() -> Self {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        socket
            .bind(&SocketAddr::from(([127, 0, 0, 1], 0)).into())
            .unwrap();
        let address = socket.local_addr().unwrap().as_socket().unwrap();
        Self {
            address,
            _socket: socket,
        }
    }
}
