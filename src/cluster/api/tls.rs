//! TLS that accepts the certificates which kubectl accepts, where rustls alone is stricter.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use kube::Config;
use kube::client::ConfigExt;
use kube::config::{AuthInfo, Cluster};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    AlertDescription, CertificateError, ClientConfig, DigitallySignedStruct, Error,
    InconsistentKeys, RootCertStore, SignatureScheme,
};

use crate::input;

const SUPPORTED_KEYS: &str = "RSA of 2048 to 4096 bits, ECDSA on P-256 or P-384, or Ed25519";

/// The authorities that a cluster's entry names, or none if the system's are to be trusted.
pub(super) fn authorities(cluster: &Cluster) -> Result<Option<Vec<Vec<u8>>>> {
    const KEY: &str = "certificate-authority";
    let pem = pem_of(&serde_json::to_value(cluster)?, KEY)?;
    let certificates = pem.map(|pem| certificates(&pem, KEY)).transpose()?;
    Ok(certificates.map(|all| all.iter().map(|it| it.to_vec()).collect()))
}

pub(super) fn client_config(config: &Config) -> Result<ClientConfig> {
    let mut anonymous = config.clone();
    anonymous.auth_info = AuthInfo::default();
    let mut tls = anonymous.rustls_client_config()?;
    if let Some(identity) = identity(&config.auth_info, &tls)? {
        tls.client_auth_cert_resolver = Arc::new(SingleCertAndKey::from(identity));
    }
    // In a pod, kube's own verifier follows the rotation of the authority's file.
    if let Some(authorities) = &config.root_cert
        && config.root_cert_file.is_none()
        && !config.accept_invalid_certs
    {
        let verifier = ListedOrIssued::new(authorities, Arc::clone(tls.crypto_provider()))?;
        tls.dangerous().set_certificate_verifier(Arc::new(verifier));
    }
    Ok(tls)
}

/// What to change, if a handshake may have failed on an algorithm that rustls lacks here.
pub(super) fn advice(error: &Error) -> Option<String> {
    use CertificateError::{
        UnsupportedSignatureAlgorithmContext, UnsupportedSignatureAlgorithmForPublicKeyContext,
    };
    let is_about_algorithms = matches!(
        error,
        Error::AlertReceived(AlertDescription::HandshakeFailure)
            | Error::InvalidCertificate(
                UnsupportedSignatureAlgorithmContext { .. }
                    | UnsupportedSignatureAlgorithmForPublicKeyContext { .. }
            )
    );
    is_about_algorithms.then(|| {
        format!(
            "the TLS handshake failed. The keys of the server and of its authority must be \
             {SUPPORTED_KEYS}. If they are not, run `kubectl proxy` and name it as the server"
        )
    })
}

/// The client's certificate is sent as it is, and judged by the server. rustls would first parse
/// it, and refuse the X.509 version 1 that MicroK8s issues.
fn identity(user: &AuthInfo, tls: &ClientConfig) -> Result<Option<CertifiedKey>> {
    let user = serde_json::to_value(user)?;
    let (chain, key) = match (
        pem_of(&user, "client-certificate")?,
        pem_of(&user, "client-key")?,
    ) {
        (None, None) => return Ok(None),
        (Some(chain), Some(key)) => (certificates(&chain, "client-certificate")?, key),
        _ => bail!("the user needs both a client certificate and its key, or neither"),
    };
    let key = PrivateKeyDer::from_pem_slice(&key).ok();
    let key = key.context("the key of the client certificate is no unencrypted key in PEM")?;
    let key = tls
        .crypto_provider()
        .key_provider
        .load_private_key(key)
        .ok();
    let key = key.with_context(|| {
        format!("the key of the client certificate must be {SUPPORTED_KEYS}; issue another")
    })?;
    let identity = CertifiedKey::new(chain, key);
    ensure!(
        identity.keys_match() != Err(InconsistentKeys::KeyMismatch.into()),
        "the user's key does not belong to the client certificate"
    );
    Ok(Some(identity))
}

/// What a cluster or a user holds in base64 under `KEY-data`, or else in the file that `KEY` names.
fn pem_of(settings: &serde_json::Value, key: &str) -> Result<Option<Vec<u8>>> {
    if let Some(data) = settings[format!("{key}-data")].as_str() {
        // The decoder's own message would quote a character of the key.
        let pem = BASE64_STANDARD.decode(data).ok();
        return Ok(Some(
            pem.with_context(|| format!("{key}-data is not base64"))?,
        ));
    }
    let text = settings[key].as_str().map(Path::new).map(input::read_text);
    Ok(text
        .transpose()
        .context(key.to_owned())?
        .map(String::into_bytes))
}

fn certificates(pem: &[u8], key: &str) -> Result<Vec<CertificateDer<'static>>> {
    let certificates = Vec::from_iter(CertificateDer::pem_slice_iter(pem).flatten());
    ensure!(
        !certificates.is_empty(),
        "{key} holds no certificate in PEM"
    );
    Ok(certificates)
}

/// Trusts a server whose certificate an authority has issued or, as Go does, is itself among the
/// authorities. Either way it must be in date and name the server, who must hold its key.
#[derive(Debug)]
struct ListedOrIssued {
    listed: Vec<CertificateDer<'static>>,
    issued: Arc<WebPkiServerVerifier>,
}

impl ListedOrIssued {
    fn new(authorities: &[Vec<u8>], provider: Arc<CryptoProvider>) -> Result<Self> {
        let listed = Vec::from_iter(authorities.iter().cloned().map(CertificateDer::from));
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(listed.iter().cloned());
        let issued = WebPkiServerVerifier::builder_with_provider(Arc::new(roots), provider);
        let issued = issued
            .build()
            .context("certificate-authority holds no valid certificate")?;
        Ok(Self { listed, issued })
    }
}

impl ServerCertVerifier for ListedOrIssued {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        use CertificateError::{Other, UnknownIssuer};
        match self
            .issued
            .verify_server_cert(certificate, intermediates, name, ocsp, now)
        {
            // `Other` is how rustls says that the certificate calls itself an authority. It checks
            // the dates before either of these, and the name only afterwards.
            Err(Error::InvalidCertificate(UnknownIssuer | Other(_)))
                if self.listed.contains(certificate) =>
            {
                verify_server_name(&ParsedCertificate::try_from(certificate)?, name)?;
                Ok(ServerCertVerified::assertion())
            }
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.issued
            .verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.issued
            .verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.issued.supported_verify_schemes()
    }
}
