//! kube's layers on a connection of our own, which has our [`tls`] and our [`proxy`].

use std::sync::Arc;

use anyhow::{Context, Result};
use http::{Request, header};
use hyper_rustls::{FixedServerNameResolver, HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::legacy::connect::{Connect, HttpConnector};
use hyper_util::client::proxy::matcher::Intercept;
use hyper_util::rt::TokioExecutor;
use kube::client::{Body, ConfigExt};
use kube::{Client, Config};
use rustls::ClientConfig;
use tower::ServiceBuilder;
use tower_http::decompression::DecompressionLayer;

use super::plugin::Plugin;
use super::{proxy, tls};

/// Each connection keeps one, and an answer's headers must fit in it.
const READ_BUFFER: usize = 128 * 1024;

/// Runs the credential plugin, if there is one, and blocks until it ends.
pub(super) fn build(mut config: Config) -> Result<Client> {
    let plugin = Plugin::take_from(&mut config.auth_info)?.map(Arc::new);
    let tls = tls::client_config(&config)?;
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    // Nagle's algorithm would hold the first request after each TLS handshake back for 40 ms.
    tcp.set_nodelay(true);

    let route = config.proxy_url.as_ref();
    let route = route.and_then(|url| proxy::route(url, &config.cluster_url));
    let parts = Parts {
        config,
        plugin,
        tls,
    };
    let Some(route) = route else {
        return parts.over(tcp);
    };
    match route.uri().scheme_str() {
        Some("http") => parts.over(tunnel(&route, tcp)),
        Some("https") => {
            let secured = secure(parts.tls.clone(), None, tcp)?;
            parts.over(tunnel(&route, secured))
        }
        _ => parts.over(socks(&route, tcp)),
    }
}

/// All of a client but the way to the server.
struct Parts {
    config: Config,
    plugin: Option<Arc<Plugin>>,
    tls: ClientConfig,
}

impl Parts {
    fn over<C>(self, connector: C) -> Result<Client>
    where
        HttpsConnector<C>: Connect + Clone + Send + Sync + 'static,
    {
        let config = self.config;
        let connector = secure(self.tls, config.tls_server_name.clone(), connector)?;
        let http = hyper_util::client::legacy::Builder::new(TokioExecutor::new())
            .http1_max_buf_size(READ_BUFFER)
            .build(connector);
        let service = ServiceBuilder::new()
            .layer(config.base_uri_layer())
            .layer(DecompressionLayer::new().gzip(!config.disable_compression))
            .option_layer(config.auth_layer()?)
            .layer(config.extra_headers_layer()?)
            .filter_async(move |request| authorize(request, self.plugin.clone()))
            .service(http);
        Ok(Client::new(service, config.default_namespace))
    }
}

async fn authorize(
    mut request: Request<Body>,
    plugin: Option<Arc<Plugin>>,
) -> Result<Request<Body>> {
    if let Some(plugin) = plugin
        && let Some(token) = plugin.authorization().await?
    {
        request.headers_mut().insert(header::AUTHORIZATION, token);
    }
    Ok(request)
}

/// `name` is the one to expect in the certificate, if that is not the URL's host.
fn secure<C>(tls: ClientConfig, name: Option<String>, connector: C) -> Result<HttpsConnector<C>> {
    let mut https = HttpsConnectorBuilder::new()
        .with_tls_config(tls)
        .https_or_http();
    if let Some(name) = name {
        let name = name.try_into().context("tls-server-name")?;
        https = https.with_server_name_resolver(FixedServerNameResolver::new(name));
    }
    Ok(https.enable_http1().wrap_connector(connector))
}

fn tunnel<C>(route: &Intercept, connector: C) -> Tunnel<C> {
    let tunnel = Tunnel::new(route.uri().clone(), connector);
    match route.basic_auth() {
        Some(login) => tunnel.with_auth(login.clone()),
        None => tunnel,
    }
}

fn socks<C>(route: &Intercept, connector: C) -> SocksV5<C> {
    let socks = SocksV5::new(route.uri().clone(), connector);
    match route.raw_auth() {
        Some((user, password)) => socks.with_auth(user.to_owned(), password.to_owned()),
        None => socks,
    }
}
