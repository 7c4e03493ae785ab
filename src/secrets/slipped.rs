//! Parts of a Secret's values that YAML has read as keys, which reports otherwise show. A template
//! that does not quote or indent a value lets that happen at a comma, a brace or a line break.

use super::text::looks_random;
use super::{Secrecy, Secrets, names_a_credential, ordinary};
use crate::value::Value;

impl Secrets {
    pub(crate) fn add_slipped_keys(&self, secret: &Value) {
        for (field, value) in secret.entries_at(&[]) {
            match field.as_str() {
                "immutable" | "metadata" | "type" => {}
                "data" => value.entries_at(&[]).for_each(|(key, value)| {
                    self.add_key(key, value, !matches!(value, Value::String(_)));
                }),
                _ => self.add_key(field, value, true),
            }
        }
    }

    /// It `is_misshapen` unless it is a key of `data` with a text.
    fn add_key(&self, key: &str, value: &Value, is_misshapen: bool) {
        let is_punctuation = |it: char| "-_.".contains(it);
        let is_possible = (key.chars()).all(|it| it.is_ascii_alphanumeric() || is_punctuation(it));
        let is_odd = || key.contains(|it: char| it.is_ascii_digit()) && !names_a_credential(key);
        if !is_possible
            || !ordinary::is_made_of_words(key) && (is_misshapen && is_odd() || looks_random(key))
        {
            self.add(key, Secrecy::Credential);
        }
        let items = value.items_at(&[]).iter();
        for (key, inner) in items.chain([value]).flat_map(|it| it.entries_at(&[])) {
            // This is what becomes of a value in braces.
            if *inner == Value::Null {
                self.add(key, Secrecy::Credential);
            }
            self.add_key(key, inner, true);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    fn hidden(secret: &str) -> Vec<String> {
        let secrets = Secrets::default();
        secrets.add_slipped_keys(&yaml(secret));
        Vec::from_iter(secrets.expose().texts.keys().map(ToString::to_string))
    }

    #[test]
    fn hides_a_key_that_may_be_part_of_a_value() {
        for (secret, part) in [
            ("data: {login: maple,walnut73}", "walnut73"),
            ("data: {login: {WalnutGrove}}", "WalnutGrove"),
            ("data: {login: [{walnut73: x}]}", "walnut73"),
            ("data: {wal nut: x}", "wal nut"),
            ("data: {Zq8xK2mP9vLw4Rt7Yb3N: x}", "Zq8xK2mP9vLw4Rt7Yb3N"),
            ("{data: {login: maple}, walnut73: x}", "walnut73"),
        ] {
            assert_eq!(hidden(secret), [part]);
        }
    }

    #[test]
    fn shows_the_keys_that_people_write() {
        let secret = "{stringdata: {user: x}, data: {tls.crt: x, oauth2ClientSecret: null, \
                      adminUser: null, DB_PORT: 5432, s3Bucket: x, config.json: {name: x}}}";
        assert!(hidden(secret).is_empty());
    }
}
