//! kube's client, on connections that send at once.

use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use kube::client::ConfigExt;
use kube::{Client, Config};
use tower::{BoxError, ServiceBuilder};
use tower_http::decompression::DecompressionLayer;

/// kube's own connector leaves Nagle's algorithm on, which holds the first request after each TLS
/// handshake back for 40 ms. It has no setting for that, so this stacks kube's layers on another.
pub(super) fn build(config: Config) -> kube::Result<Client> {
    if config.proxy_url.is_some() {
        return Client::try_from(config);
    }
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .layer(DecompressionLayer::new().gzip(!config.disable_compression))
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(
            hyper_util::client::legacy::Builder::new(TokioExecutor::new())
                .build(config.rustls_https_connector_with_connector(tcp)?),
        );
    Ok(Client::new(service, config.default_namespace))
}
