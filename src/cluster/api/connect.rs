//! From a kubeconfig, or a pod's service account, to a client. It follows kubectl.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use kube::config::Kubeconfig;
use kube::{Client, Config};
use serde::Deserialize;

use super::{context, kubeconfig, plugin, proxy, tls};
use crate::model::Problem;
use crate::runtime::Runtime;
use crate::secrets::{Secrecy, Secrets};
use crate::value::Value;

/// Where to find the credentials for a cluster.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    pub kubeconfig: Option<PathBuf>,
    /// The content of a kubeconfig that is in no file.
    pub kubeconfig_text: Option<String>,
    pub context: Option<String>,
}

impl Access {
    /// The kubeconfigs that may be read.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        self.kubeconfig
            .clone()
            .map_or_else(kubeconfig::default_files, |file| vec![file])
    }

    /// Another context of the same kubeconfig.
    pub(crate) fn in_context(&self, context: String) -> Self {
        Self {
            context: Some(context),
            ..self.clone()
        }
    }

    /// The URL of the API server that a context leads to, if the kubeconfig has that context.
    pub(crate) fn server_of(&self, context: &str) -> Option<String> {
        let kubeconfig = self.kubeconfig().ok()?;
        let context = kubeconfig
            .contexts
            .into_iter()
            .find(|it| it.name == context)?;
        let name = context.context?.cluster;
        let cluster = kubeconfig.clusters.into_iter().find(|it| it.name == name)?;
        cluster.cluster?.server
    }

    pub(super) fn kubeconfig(&self) -> Result<Kubeconfig> {
        match (&self.kubeconfig_text, &self.kubeconfig) {
            (Some(text), _) => kubeconfig::parse(text, Path::new(""))
                .map_err(|_| anyhow!("the stack output holds no kubeconfig")),
            (None, Some(file)) => kubeconfig::read(file),
            (None, None) => kubeconfig::read_default(),
        }
    }
}

/// Who we are to which cluster. Making these runs nothing and contacts nobody.
pub(crate) struct Credentials {
    config: Config,
    /// None inside a pod.
    pub context: Option<String>,
}

impl Credentials {
    /// An error is the user's mistake; a problem is a cluster that may not exist yet.
    pub(crate) fn load(access: &Access, secrets: &Secrets) -> Result<Result<Self, Problem>> {
        let kubeconfig = access.kubeconfig()?;
        let context = access
            .context
            .clone()
            .or(kubeconfig.current_context.clone())
            .filter(|context| !context.is_empty());
        let Some(context) = context.filter(|_| !kubeconfig.contexts.is_empty()) else {
            let is_unspecified = access.context.is_none()
                && access.kubeconfig.is_none()
                && access.kubeconfig_text.is_none();
            let in_pod = Config::incluster()
                .ok()
                .filter(|_| is_unspecified)
                .map(|config| Self {
                    config,
                    context: None,
                });
            let named = access
                .kubeconfig
                .clone()
                .or_else(|| std::env::var_os("KUBECONFIG").map(PathBuf::from));
            let cause = match named.filter(|file| !file.as_os_str().is_empty()) {
                Some(file) if std::env::split_paths(&file).any(|file| file.exists()) => {
                    format!("{} is no kubeconfig with a current context", file.display())
                }
                Some(file) => format!("the kubeconfig {} is missing", file.display()),
                None => "there is no kubeconfig with a current context".to_owned(),
            };
            let cure =
                "Set KUBECONFIG, pass --kubeconfig or --context, or pass a dump with --live.";
            return Ok(in_pod.ok_or(Problem::new(cause, cure)));
        };
        let Some(entry) = kubeconfig.contexts.iter().find(|it| it.name == context) else {
            let names = Vec::from_iter(kubeconfig.contexts.iter().map(|it| it.name.as_str()));
            bail!(
                "the kubeconfig has no context named {context}\nPass one of these with \
                 --context: {}",
                names.join(", ")
            );
        };
        let config = context::settings(&kubeconfig, &entry.context.clone().unwrap_or_default());
        let config = config.map_err(|error| {
            anyhow!(
                "the context {context} is unusable: {error:#}\nCheck it with `kubectl --context \
                 {context} version`."
            )
        })?;
        note_secrets(&config, secrets);
        Ok(Ok(Self {
            config,
            context: Some(context),
        }))
    }

    pub(crate) fn namespace(&self) -> &str {
        &self.config.default_namespace
    }

    pub(super) fn into_client(self, runtime: &Runtime) -> Result<Client, Problem> {
        const PLUGIN_PATIENCE: Duration = Duration::from_secs(35);
        let mut config = self.config;
        // On one machine, compressing takes longer than sending.
        config.disable_compression |= proxy::is_loopback(&config.cluster_url);
        let plugin = config.auth_info.exec.as_ref();
        let failure = match plugin.and_then(|plugin| plugin.command.as_ref()) {
            Some(command) => Problem::new(
                format!("the credential plugin {command} gave no credentials"),
                "Install it and log in, until `kubectl version` works here.",
            ),
            None => Problem::new(
                "the kubeconfig's credentials are unusable",
                "Check them with `kubectl version`.",
            ),
        };
        let has_plugin = plugin.is_some();
        // Building the client runs the plugin, and blocks. A person may be logging in meanwhile.
        let patience = if plugin::is_attended() {
            10 * PLUGIN_PATIENCE
        } else {
            PLUGIN_PATIENCE
        };
        let build = async {
            tokio::time::timeout(
                patience,
                tokio::task::spawn_blocking(|| super::client::build(config)),
            )
            .await
        };
        match runtime.wait(build)? {
            Ok(Ok(built)) => built.map_err(|error| match error.downcast_ref::<kube::Error>() {
                Some(error) => failure.quoting(&describe(error)),
                None if has_plugin => failure.quoting(&format!("{error:#}")),
                None => failure.quoting_plainly(&format!("{error:#}")),
            }),
            _ => Err(failure.quoting("it did not finish in time")),
        }
    }
}

fn note_secrets(config: &Config, secrets: &Secrets) {
    let user = serde_json::to_value(&config.auth_info)
        .ok()
        .and_then(|json| Value::deserialize(json).ok())
        .unwrap_or_default();
    secrets.add_named(&user);
    user.items_at(&["exec", "env"])
        .iter()
        .filter_map(|variable| variable.get("value"))
        .for_each(|value| secrets.add_scalar(value, Secrecy::Neighbour));
}

/// The innermost cause, which is the one that says something.
pub(super) fn describe(error: &(dyn Error + 'static)) -> String {
    // An I/O error leaves the error that it wraps out of its chain of sources.
    if let Some(wrapped) = error.downcast_ref().and_then(std::io::Error::get_ref) {
        return describe(wrapped);
    }
    if let Some(advice) = error.downcast_ref().and_then(tls::advice) {
        return advice;
    }
    match error.downcast_ref() {
        // kube would print the standard output of an auth-provider's command, which may be a token.
        Some(kube::client::AuthError::AuthExecRun { out, .. }) => {
            format!("{}: {}", out.status, String::from_utf8_lossy(&out.stderr))
        }
        Some(_) => "its answer is no valid credential".to_owned(),
        None => error.source().map_or_else(|| error.to_string(), describe),
    }
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    #[test]
    fn a_handshake_with_no_algorithm_in_common_says_what_to_change() {
        let alert = rustls::Error::AlertReceived(rustls::AlertDescription::HandshakeFailure);
        let said = describe(&io::Error::other(io::Error::other(alert)));
        assert!(said.contains("P-256") && said.contains("kubectl proxy"));
    }
}
