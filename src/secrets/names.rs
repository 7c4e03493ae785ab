//! What a name such as `DB_PASSWORD_PROD` or `tokenTTL` says about its value.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::value::Text;

/// From the least secret to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Naming {
    /// It is part of a schema, whose names and sentences only talk about values.
    Schema,
    #[default]
    Plain,
    /// It may be a credential, as `STRIPE_KEY` is, or a setting, as `SHARD_KEY` is.
    Hint,
    /// It is a credential, or the path of the file that holds one.
    Credential,
    /// It is a credential whatever it looks like, since people choose it.
    Password,
    /// It is the data of a Secret inside another object.
    SecretData,
}

const PASSWORDS: &str = "password passwd passphrase passcode pwd bindpw rootpw adminpw masterauth \
                         rocommunity rwcommunity";
const CREDENTIALS: &str = "secret token credential kubeconfig connectionstring dockerconfigjson \
                           dockercfg webhookurl mnemonic";
/// These are too short to be looked for at the end of a longer word.
const SHORT_CREDENTIALS: &str = "dsn salt pepper pin psk jwt cred cookie authorization";
/// After these, `pass` is no password.
const NO_PASSES: &str = "by com sur proxy fastcgi uwsgi scgi grpc first second";

/// The kinds of key that open something.
const SECRET_KEYS: &str = "api access secret private signing encryption master license licence \
                           account auth app ssh tls ssl client routing service integration \
                           fernet hmac session shared unseal deploy";
/// The kinds of key that look something up.
const LOOKUP_KEYS: &str = "topology label selector annotation taint toleration match public pub \
                           partition sort primary foreign cache shard sharding config map object \
                           index idempotency message log time timestamp tag group field record \
                           row unique name user username host url cert certificate ca password \
                           kms lock election context exclude include remove";

/// Words that turn a name into one about a credential: where it is, or how it is handled.
const DESCRIPTIONS: &str = "\
    name namespace ref reference selector from file filename path dir directory mount volume url \
    uri endpoint host hostname domain port address issuer audience scope claim header param field \
    property prefix suffix id arn type kind class mode method format encoding algorithm alg \
    scheme protocol provider backend engine store source strategy policy template label \
    annotation ttl timeout lifetime lifespan duration interval period expiry expiration expire \
    age validity rotation second minute hour day length size count limit enabled disabled \
    required optional level version image tag repository registry resource replica item region \
    role realm regex pattern command encryption authentication serializer deserializer converter \
    samesite stdin sh py js lua html sql tpl tmpl";
/// After a word for a password, these tell whose it is.
const WHOSE: &str = "replica registry repository";
/// Words that turn a name into one about a credential from before.
const LEADS: &str = "existing pull max min num external sealed automount";

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn ends_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| word.ends_with(listed))
}

/// A quick test that spares nearly all names and texts a closer look.
pub(super) fn may_name_a_credential(text: &str) -> bool {
    const STEMS: &str = "pass pw secret token key cred auth dsn salt pepper pin psk jwt cookie \
                         kubeconfig dockerc connection webhook identified secure sig community \
                         mnemonic phrase _pat hmac";
    static MATCHER: LazyLock<AhoCorasick> = LazyLock::new(|| {
        AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(STEMS.split(' '))
            .expect("the stems are few and short")
    });
    MATCHER.is_match(text)
}

/// The words of a name, in lower case and in the singular. A domain before a slash is left out.
fn words(name: &str) -> Vec<Text> {
    let bytes = name.rsplit('/').next().unwrap_or(name).as_bytes();
    let mut words: Vec<Text> = Vec::new();
    for (at, byte) in bytes.iter().enumerate() {
        let previous = at.checked_sub(1).map_or(b' ', |at| bytes[at]);
        let starts_hump = byte.is_ascii_uppercase()
            && (previous.is_ascii_lowercase()
                || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase));
        let letter = char::from(byte.to_ascii_lowercase());
        match words.last_mut() {
            _ if !byte.is_ascii_alphabetic() => {}
            Some(word) if previous.is_ascii_alphabetic() && !starts_hump => word.push(letter),
            _ => words.push(std::iter::once(letter).collect()),
        }
    }
    for word in &mut words {
        if word.len() > 3 && word.ends_with('s') && !word.ends_with("ss") {
            word.pop();
        }
    }
    words
}

pub(super) fn last_word_is(name: &str, list: &str) -> bool {
    words(name).last().is_some_and(|word| has(list, word))
}

/// Whether a field beside credentials only says which they are, where, or how they are handled.
pub(super) fn describes(name: &str) -> bool {
    let words = words(name);
    let names_a_key =
        matches!(&words[..], [.., kind, key] if key == "key" && has(LOOKUP_KEYS, kind));
    names_a_key
        || words.iter().any(|word| has(LEADS, word))
        || words.last().is_some_and(|word| has(DESCRIPTIONS, word))
}

/// Whether a `key` in a map of this name opens something, as in `license: {key: …}`.
pub(super) fn has_secret_key(name: &str) -> bool {
    last_word_is(name, SECRET_KEYS)
}

fn naming_of_word(previous: &str, word: &str) -> Naming {
    let is_pass = word
        .strip_suffix("pass")
        .is_some_and(|start| !has(NO_PASSES, if start.is_empty() { previous } else { start }));
    match (previous, word) {
        ("pass", "word" | "phrase") | ("seed", "phrase") | ("snmp", "community") | (_, "pw") => {
            Naming::Password
        }
        _ if is_pass || ends_in(PASSWORDS, word) => Naming::Password,
        ("secure", "json" | "setting") | (_, "sig" | "signature") => Naming::Hint,
        ("connection", "string") | ("webhook", "url") | ("secret", "id") => Naming::Credential,
        _ if ends_in(CREDENTIALS, word) || has(SHORT_CREDENTIALS, word) => Naming::Credential,
        (_, "key") if has(SECRET_KEYS, previous) => Naming::Credential,
        (_, "key") if !previous.is_empty() && !has(LOOKUP_KEYS, previous) => Naming::Hint,
        _ => match word.strip_suffix("key") {
            Some(kind) if ends_in(SECRET_KEYS, kind) => Naming::Credential,
            _ => Naming::Plain,
        },
    }
}

impl Naming {
    /// For the key of a map or the name of a variable, which may be that of a list of accounts.
    pub(super) fn of_key(key: &str) -> Self {
        const ACCOUNTS: &[&str] = &[
            "userlist.txt",
            "users.txt",
            "users.conf",
            "users.properties",
            "SFTP_USERS",
        ];
        if ACCOUNTS.iter().any(|name| key.ends_with(name)) {
            Self::Password
        } else {
            Self::of(key)
        }
    }

    pub(crate) fn of(name: &str) -> Self {
        if !may_name_a_credential(name) {
            return Self::Plain;
        }
        let words = words(name);
        let (mut naming, mut previous) = (Self::Plain, "");
        for (position, word) in words.iter().enumerate() {
            let is_last = position + 1 == words.len();
            naming = match naming_of_word(previous, word) {
                _ if previous == "existing" || word.starts_with("existing") => return Self::Plain,
                // Only `externalSecret` names an object.
                own if previous == "external" && word != "secret" && own >= Self::Credential => own,
                Self::Plain if naming == Self::Password && has(WHOSE, word) => naming,
                _ if has(LEADS, previous) && word != "password" => Self::Plain,
                Self::Plain if has("key username", word) || has(DESCRIPTIONS, word) => Self::Plain,
                Self::Plain if has("auth pat hmac", word) && is_last => naming.max(Self::Hint),
                Self::Plain if naming == Self::Credential => Self::Hint,
                // As a first word, `pass` is mostly a verb.
                Self::Password if word == "pass" && position == 0 && !is_last => Self::Hint,
                own => naming.max(own),
            };
            previous = word;
        }
        naming
    }
}

/// Whether a name such as `dbPassword` or `API_TOKEN` says that its value is a credential.
/// `secretName`, `existingSecret` and `tokenTTL` only talk about one.
pub(crate) fn names_a_credential(name: &str) -> bool {
    Naming::of(name) > Naming::Plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_telling_word_anywhere_in_a_name() {
        let names = "password DB_PASS dbPass api-key clientSecret tls.key password2 --requirepass \
                     routing_key DB_PASSWORD_PROD API_KEYS FERNET_KEY STRIPE_KEY APIKey PGPASSWORD \
                     GITHUB_TOKEN_RO JWT_SECRET_V2 PRIVATE_KEY_PEM HTTP_Passwd SECRET_KEY_BASE \
                     client-key-data VAULT_SECRET_ID REDIS_AUTH example.com/token passwordHash \
                     TOKEN_ENDPOINT_PASSWORD externalPassword .dockerconfigjson .pgpass GH_PAT \
                     SNMP_COMMUNITY SEED_PHRASE WEBHOOK_HMAC DB_PASSWORD_REPLICA EXTERNAL_PASS \
                     EXTERNAL_TOKEN";
        for name in names.split(' ') {
            assert!(names_a_credential(name), "{name}");
        }
    }

    #[test]
    fn passes_over_names_that_only_look_alike() {
        let names = "secretName existingSecret tokenTTL bypass key keys topologyKey monkey \
                     imagePullSecrets PASSWORD_FILE token_url secretKeyRef max_tokens proxy_pass \
                     adminPasswordKey existingSecretPasswordKey PASSWORD_MIN_LENGTH publicKey \
                     ssl-passthrough external-secrets secret.example.com/reload tokenizer \
                     reset-password.sh AUTH_BACKEND keycloak matchLabelKeys mapping LOG_PATH \
                     hmac-sha256 community spring.kafka.key-serializer";
        for name in names.split(' ') {
            assert!(!names_a_credential(name), "{name}");
        }
    }
}
