//! A kubeconfig's credential plugin.
//! <https://kubernetes.io/docs/reference/access-authn-authz/authentication/#client-go-credential-plugins>
//!
//! kube can run one too, but does so once for a token and again for a certificate. A person may
//! have to log in or touch a key each time.

use std::io::IsTerminal;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use http::HeaderValue;
use jiff::{SignedDuration, Timestamp};
use kube::config::{AuthInfo, ExecConfig, ExecInteractiveMode};
use serde_json::json;
use tokio::sync::Mutex;

use crate::input;
use crate::program::message_of;

/// A token is renewed this long before it expires, so that it outlasts its way to the server.
const MARGIN: SignedDuration = SignedDuration::from_secs(5);

pub(super) struct Plugin {
    settings: ExecConfig,
    latest: Mutex<Grant>,
}

/// What one run of a plugin gave.
struct Grant {
    authorization: Option<HeaderValue>,
    /// A client certificate and its key, in PEM.
    identity: Option<(String, String)>,
    expires: Option<Timestamp>,
}

impl Plugin {
    /// Runs the user's plugin, if there is one. A certificate that it gives becomes the user's own.
    pub(super) fn take_from(user: &mut AuthInfo) -> Result<Option<Self>> {
        let Some(settings) = user.exec.take() else {
            return Ok(None);
        };
        let mut grant = run(&settings)?;
        if let Some((certificate, key)) = grant.identity.take() {
            user.client_certificate_data = Some(BASE64_STANDARD.encode(certificate));
            user.client_key_data = Some(BASE64_STANDARD.encode(key).into());
        }
        let latest = Mutex::new(grant);
        Ok(Some(Self { settings, latest }))
    }

    /// The header with the plugin's token, if it gives one.
    pub(super) async fn authorization(&self) -> Result<Option<HeaderValue>> {
        let mut latest = self.latest.lock().await;
        let is_near = |end: Timestamp| Timestamp::now().duration_until(end) < MARGIN;
        if latest.authorization.is_some() && latest.expires.is_some_and(is_near) {
            let settings = self.settings.clone();
            *latest = tokio::task::spawn_blocking(move || run(&settings)).await??;
        }
        Ok(latest.authorization.clone())
    }
}

/// Whether a person is there to answer a plugin's questions.
pub(super) fn is_attended() -> bool {
    std::io::stdin().is_terminal()
}

/// The plugin stays in our process group, since only there can it read the terminal.
fn run(settings: &ExecConfig) -> Result<Grant> {
    let is_interactive =
        is_attended() && settings.interactive_mode != Some(ExecInteractiveMode::Never);
    let mut request = json!({
        "apiVersion": settings.api_version,
        "kind": "ExecCredential",
        "spec": {"interactive": is_interactive},
    });
    if let Some(cluster) = &settings.cluster {
        request["spec"]["cluster"] = serde_json::to_value(cluster)?;
    }
    let variables = settings.env.iter().flatten();
    let mut command = Command::new(settings.command.as_ref().context("it has no command")?);
    command
        .args(settings.args.iter().flatten())
        .envs(variables.filter_map(|variable| variable.get("name").zip(variable.get("value"))))
        .env("KUBERNETES_EXEC_INFO", request.to_string());
    if is_interactive {
        command.stdin(Stdio::inherit()).stderr(Stdio::inherit());
    }
    let output = command.output()?;
    // Its standard output is never quoted, because a token may be there.
    ensure!(
        output.status.success(),
        "{}: {}",
        output.status,
        message_of(&output)
    );
    Grant::parse(&output.stdout).context("its answer is no valid credential")
}

impl Grant {
    fn parse(answer: &[u8]) -> Option<Self> {
        let documents = input::documents(str::from_utf8(answer).ok()?).ok()?;
        let status = documents.first()?.value.get("status")?;
        let text = |key| status.str_at(&[key]).filter(|text| !text.is_empty());
        let bearer = |token| {
            let mut header = HeaderValue::try_from(format!("Bearer {token}"))?;
            header.set_sensitive(true);
            Ok::<_, http::Error>(header)
        };
        let identity = text("clientCertificateData").zip(text("clientKeyData"));
        let expires = text("expirationTimestamp").map(str::parse);
        let grant = Self {
            authorization: text("token").map(bearer).transpose().ok()?,
            identity: identity.map(|(certificate, key)| (certificate.into(), key.into())),
            expires: expires.transpose().ok()?,
        };
        (grant.authorization.is_some() || grant.identity.is_some()).then_some(grant)
    }
}
