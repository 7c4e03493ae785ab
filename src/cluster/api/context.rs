//! One context of a kubeconfig, as the settings of a client.
//!
//! kube can do this too, but it fails on values of `NO_PROXY` that kubectl accepts.

use anyhow::{Context as _, Result, ensure};
use http::Uri;
use kube::Config;
use kube::config::{AuthInfo, Cluster, Context, Kubeconfig};

use super::{proxy, tls};

pub(super) fn settings(kubeconfig: &Kubeconfig, context: &Context) -> Result<Config> {
    let cluster = kubeconfig.clusters.iter();
    let cluster = cluster
        .filter(|entry| entry.name == context.cluster)
        .find_map(|entry| entry.cluster.as_ref())
        .with_context(|| format!("the kubeconfig has no cluster named {}", context.cluster))?;
    // Like kubectl, this takes a user who is not listed for an anonymous one.
    let users = kubeconfig.auth_infos.iter();
    let user = users
        .filter(|entry| entry.name == context.user.as_deref().unwrap_or_default())
        .find_map(|entry| entry.auth_info.clone());

    let mut config = Config::new(server(cluster)?);
    if let Some(namespace) = &context.namespace {
        config.default_namespace.clone_from(namespace);
    }
    config.root_cert = tls::authorities(cluster)?;
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify == Some(true);
    config.disable_compression = cluster.disable_compression == Some(true);
    config.tls_server_name.clone_from(&cluster.tls_server_name);
    config.proxy_url = proxy::choose(cluster.proxy_url.as_deref(), &config.cluster_url)?;
    config.auth_info = with_kubectl_precedence(user.unwrap_or_default());
    // kube would panic on a token that cannot be a header.
    let user = serde_json::to_value(&config.auth_info)?;
    ensure!(
        user["token"]
            .as_str()
            .is_none_or(|token| !token.contains(char::is_control)),
        "its token has a line break or another control character in it"
    );
    if let Some(plugin) = &mut config.auth_info.exec
        && plugin.provide_cluster_info
    {
        plugin.cluster = Some(cluster.try_into()?);
    }
    Ok(config)
}

fn server(cluster: &Cluster) -> Result<Uri> {
    let server = cluster
        .server
        .as_ref()
        .context("its cluster has no server")?;
    let server: Uri = server.parse().context("its server is no URL")?;
    ensure!(
        matches!(server.scheme_str(), Some("https" | "http")),
        "its server must start with https://"
    );
    Ok(server)
}

/// Leaves a user who has several kinds of credential with those that kubectl would send.
fn with_kubectl_precedence(mut user: AuthInfo) -> AuthInfo {
    let has_certificate =
        user.client_certificate.is_some() || user.client_certificate_data.is_some();
    let has_token = user.token.is_some() || user.token_file.is_some();
    if has_certificate || has_token || user.username.is_some() {
        user.exec = None;
    }
    let in_file = user.token_file.as_ref().map(std::fs::read_to_string);
    match in_file {
        // kube would send the final newline, so it cannot be left to read this file by itself.
        Some(Ok(token)) if token.trim() != token => user.token = Some(token.trim().into()),
        Some(Ok(_)) => user.token = None,
        Some(Err(_)) | None => {}
    }
    user
}
