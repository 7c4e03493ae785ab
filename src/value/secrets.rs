//! The values that a run has learned to be secret, kept for the redactor.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::{Text, Value};

/// How sure it is that a secret is no ordinary word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Secrecy {
    /// It is only stored beside credentials, as a user name or a host is.
    Neighbour,
    Credential,
    /// The user named it with `--mask-env`.
    Declared,
}

#[derive(Default)]
pub(crate) struct Secrets(Mutex<HashMap<Text, Secrecy>>);

impl Secrets {
    pub(crate) fn add(&self, text: &str, secrecy: Secrecy) {
        if !text.trim().is_empty() {
            let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let held = known.entry(text.into()).or_insert(secrecy);
            *held = secrecy.max(*held);
        }
    }

    pub(crate) fn add_scalar(&self, scalar: &Value, secrecy: Secrecy) {
        match scalar.scalar_text().as_deref() {
            None | Some("true" | "false") => {}
            Some(text) => self.add(text, secrecy),
        }
    }

    /// Adds every scalar in a value that is secret as a whole.
    pub(crate) fn add_all(&self, key: &str, value: &Value) {
        value.for_each_scalar(key, &mut |key, scalar| {
            self.add_scalar(scalar, secrecy_of(key, scalar));
        });
    }

    /// Adds what Pulumi marks: one credential, or a whole list or map that holds one somewhere.
    pub(crate) fn add_marked(&self, value: &Value) {
        self.add_scalar(value, Secrecy::Credential);
        self.add_all("", value);
    }

    /// Adds the scalars whose keys name a credential.
    pub(crate) fn add_named(&self, value: &Value) {
        value.for_each_scalar("", &mut |key, scalar| {
            if names_a_credential(key) {
                self.add_scalar(scalar, secrecy_of(key, scalar));
            }
        });
    }

    /// For the redactor alone.
    pub(crate) fn expose(&self) -> Vec<(Text, Secrecy)> {
        let known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .iter()
            .map(|(text, secrecy)| (text.clone(), *secrecy))
            .collect()
    }
}

fn secrecy_of(key: &str, scalar: &Value) -> Secrecy {
    // `tlsSecret: shop-tls` may just name a Secret, and reports must still be able to.
    let is_object_name = |text: &str| {
        text.bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.'))
    };
    let may_be_reference = last_word(key).eq_ignore_ascii_case("secret")
        && scalar.as_str().is_some_and(is_object_name);
    if names_a_credential(key) && !may_be_reference {
        Secrecy::Credential
    } else {
        Secrecy::Neighbour
    }
}

/// Whether a key such as `dbPassword` or `API_TOKEN` says that its value is a credential.
/// `secretName`, `existingSecret` and `tokenTTL` only talk about one.
pub(crate) fn names_a_credential(key: &str) -> bool {
    const ENDINGS: &[&str] = &[
        "password",
        "passwords",
        "passwd",
        "passphrase",
        "secret",
        "token",
        "credential",
        "credentials",
        "apikey",
        "accesskey",
        "secretkey",
        "privatekey",
        "signingkey",
        "encryptionkey",
        "masterkey",
        "licensekey",
        "accountkey",
        "authkey",
        "appkey",
        "sshkey",
        "tlskey",
        "clientkey",
        "keydata",
        "secretkeybase",
        "connectionstring",
        "kubeconfig",
        "dockerconfigjson",
        "authorization",
        "webhookurl",
        "passwordhash",
        "cookie",
    ];
    const LAST_WORDS: &[&str] = &[
        "pass", "pwd", "pw", "dsn", "salt", "pin", "psk", "jwt", "creds",
    ];
    const REFERENCES: &[&str] = &["existing", "pullsecret", "serviceaccounttoken", "proxypass"];

    let letters: Text = key
        .chars()
        .filter(char::is_ascii_alphabetic)
        .map(|c| c.to_ascii_lowercase())
        .collect();
    let named = ENDINGS.iter().any(|ending| letters.ends_with(ending))
        || LAST_WORDS
            .iter()
            .any(|word| last_word(key).eq_ignore_ascii_case(word));
    named
        && !REFERENCES
            .iter()
            .any(|reference| letters.contains(reference))
}

fn last_word(key: &str) -> &str {
    let word = key
        .rsplit(|c: char| !c.is_ascii_alphanumeric())
        .next()
        .unwrap_or(key);
    let hump = word
        .as_bytes()
        .windows(2)
        .rposition(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    &word[hump.map_or(0, |index| index + 1)..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_credentials_from_references_to_them() {
        for key in [
            "password",
            "DB_PASS",
            "dbPass",
            "api-key",
            "clientSecret",
            "tls.key",
            "password2",
        ] {
            assert!(names_a_credential(key), "{key}");
        }
        for key in [
            "secretName",
            "existingSecret",
            "tokenTTL",
            "bypass",
            "key",
            "topologyKey",
            "imagePullSecret",
        ] {
            assert!(!names_a_credential(key), "{key}");
        }
    }
}
