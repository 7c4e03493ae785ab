//! What a value is called. The name may be its own key, a key above it, or a value beside it.

use std::sync::Arc;

use super::names::{self, Naming};
use super::{ordinary, text};
use crate::value::{FieldPath, Item, KeyPart, Side, Step, Text, Value};

/// The two halves of a pair such as `{name: API_TOKEN, value: …}`.
const NAME_FIELDS: &[&str] = &[
    "name",
    "key",
    "id",
    "env",
    "variable",
    "property",
    "parameter",
    "parameterKey",
    "header",
    "param-name",
];
const VALUE_FIELDS: &[&str] = &[
    "value",
    "values",
    "val",
    "stringValue",
    "parameterValue",
    "default",
    "defaultValue",
    "literal",
    "inline",
    "plain",
    "plaintext",
    "content",
    "param-value",
    "string",
];

pub(super) fn is_name_field(key: &str) -> bool {
    NAME_FIELDS
        .iter()
        .any(|name| key.eq_ignore_ascii_case(name))
}

pub(super) fn is_value_field(key: &str) -> bool {
    VALUE_FIELDS
        .iter()
        .any(|name| key.eq_ignore_ascii_case(name))
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Label<'a> {
    pub name: &'a str,
    pub naming: Naming,
    /// For a container's `args`, its `command`, which they continue.
    command: &'a [Value],
}

impl<'a> Label<'a> {
    pub(crate) fn named(name: &'a str) -> Self {
        Self::new(name, Naming::of(name))
    }

    pub(crate) fn new(name: &'a str, naming: Naming) -> Self {
        let command = &[];
        Self {
            name,
            naming,
            command,
        }
    }

    /// The label of a place in `root`, and whether `root` has that place.
    pub(crate) fn at(path: &'a FieldPath, root: &'a Value, side: Side) -> (Self, bool) {
        let (mut label, mut held) = (Self::default(), Some(root));
        for step in path.steps() {
            let parent = held.unwrap_or(&Value::Null);
            (label, held) = match step {
                Step::Field(key) => (label.field(parent, key), parent.get(key)),
                Step::Item(item) => {
                    let is_it = |held: &&Value| item.has_key(|key| held.get(key)?.scalar_text());
                    let position = item.position_on(side);
                    // To search for the key of each item would take quadratic time.
                    let placed = position.and_then(|at| parent.items_at(&[]).get(at));
                    (
                        position.map_or(label, |position| label.item(parent, position)),
                        placed.filter(is_it).or_else(|| {
                            let is_known_absent =
                                position.is_none() && item.before.or(item.after).is_some();
                            (!is_known_absent).then(|| step.follow(parent, side))?
                        }),
                    )
                }
            };
        }
        (label, held.is_some())
    }

    /// The label of a field of `map`, which has this label.
    pub(crate) fn field(self, map: &'a Value, key: &'a str) -> Self {
        let is_secret_data =
            key == "stringData" || key == "data" && map.str_at(&["kind"]) == Some("Secret");
        let naming = match self.naming {
            Naming::Schema | Naming::SecretData => self.naming,
            _ if key == "openAPIV3Schema" => Naming::Schema,
            _ if is_secret_data => Naming::SecretData,
            _ if is_value_field(key) => return self.value_field(map),
            _ if key == "key" && refers_to_a_key(map) => Naming::Plain,
            _ if key == "key" && names::has_secret_key(self.name) => Naming::Credential,
            _ => Naming::of_key(key).max(self.handed_down(key)),
        };
        let mut label = Self::new(key, naming);
        if key == "args" {
            label.command = map.items_at(&["command"]);
        }
        label
    }

    fn value_field(self, map: &'a Value) -> Self {
        let beside = map
            .entries_at(&[])
            .filter(|(key, _)| is_name_field(key))
            .filter_map(|(_, name)| name.as_str())
            .map(|name| Self::new(name, Naming::of_key(name)))
            .max_by_key(|label| label.naming);
        beside.map_or(self, |beside| Self {
            naming: beside.naming.max(self.handed_down(beside.name)),
            ..beside
        })
    }

    /// What a map's name says about one of its fields.
    fn handed_down(self, key: &str) -> Naming {
        match self.naming {
            Naming::Plain => Naming::Plain,
            // A section called `auth` is mostly settings, and names its credentials.
            _ if names::describes(key) || names::last_word_is(self.name, "auth") => Naming::Plain,
            Naming::Password => Naming::Password,
            _ => Naming::Hint,
        }
    }

    /// The label of an item of `list`. It may be the argument of a flag, as in `[--password, …]`.
    pub(crate) fn item(self, list: &'a Value, position: usize) -> Self {
        const WORDS_TO_THE_PROGRAM: usize = 4;
        let items = list.items_at(&[]).get(..=position).unwrap_or_default();
        let own = items.last().and_then(Value::as_str);
        let Some(own) = own.filter(|_| self.naming != Naming::Schema) else {
            return self;
        };
        // To read all earlier words for each would take quadratic time. The program is among the
        // first or the latest.
        let mut all = self.command.iter().chain(items);
        let mut words = Vec::from_iter(all.by_ref().take(WORDS_TO_THE_PROGRAM));
        words.extend(
            Vec::from_iter(all.rev().take(text::MOST_WORDS))
                .iter()
                .rev(),
        );
        let words = Vec::from_iter(words.iter().map(|word| word.as_str().unwrap_or_default()));
        let [.., previous, _] = words[..] else {
            return self;
        };
        // A word that has a value of its own, or ends in a variable, says nothing of the next.
        let is_a_name = !previous.contains(['=', ' '])
            && (previous.starts_with("--")
                || !previous.rsplit('-').take(1).any(|it| it.contains('$')));
        let (name, naming) = match Naming::of(previous) {
            _ if text::ends_in_a_password(&words) => ("password", Naming::Password),
            _ if own.starts_with("--") || !is_a_name => return self,
            naming if previous.starts_with('-') => (previous, naming),
            Naming::Password if !previous.contains(':') => (previous, Naming::Hint),
            _ => return self,
        };
        Self::new(name, naming.max(self.naming))
    }

    /// Whether a scalar with this label is a credential.
    pub(crate) fn hides(self, text: &str) -> bool {
        // `secretKey: db-password` says which key of a Secret to read.
        let names_a_key = || {
            names::last_word_is(self.name, "key")
                && text.split(['-', '_', '.']).count() <= 2
                && text.split(['-', '_', '.']).all(ordinary::is_word)
                && names::last_word_is(text, "password token username")
        };
        match self.naming {
            Naming::Schema | Naming::Plain => false,
            Naming::SecretData => true,
            _ if ordinary::is_switch(text) || ordinary::is_reference(text) => false,
            Naming::Password => true,
            Naming::Credential => !ordinary::is_path(text) && !names_a_key(),
            Naming::Hint => !ordinary::is_ordinary(text),
        }
    }

    /// Whether nobody would keep a scalar secret: a switch, a small number, an image or a mode.
    pub(crate) fn is_trivial(self, text: &str) -> bool {
        !self.hides(text)
            && (ordinary::is_switch(text)
                || ordinary::is_measure(text)
                || (ordinary::is_word(text) || ordinary::is_port(text))
                    && names::describes(self.name)
                || self.is_release(text))
    }

    /// Whether a scalar is an image, a part of one, or a version.
    pub(super) fn is_release(self, text: &str) -> bool {
        const RELEASES: &str = "image tag repository registry version";
        names::last_word_is(self.name, RELEASES) && !text.contains(['\n', '@', ' '])
    }

    /// Whether a scalar is plainly a setting, such as a host, even if it is kept among credentials.
    pub(crate) fn is_setting(self, text: &str) -> bool {
        const ADDRESSES: &str = "host hostname domain server addr address endpoint fqdn";
        let is_plain = ordinary::is_ordinary(text) || text.split(['-', '_']).all(ordinary::is_word);
        let is_address = ordinary::is_address(text, names::last_word_is(self.name, ADDRESSES));
        self.is_trivial(text)
            || !self.hides(text) && (is_address || is_plain && names::describes(self.name))
    }

    /// Visits each scalar in `value`, which has this label and stands at `path`.
    pub(crate) fn walk(
        self,
        value: &'a Value,
        path: &mut FieldPath,
        visit: &mut impl FnMut(&FieldPath, Label<'a>, &'a Value),
    ) {
        if !matches!(value, Value::Map(_) | Value::List(_)) {
            return visit(path, self, value);
        }
        for (step, label, inner) in self.children(value) {
            path.push(step);
            label.walk(inner, path, visit);
            path.pop();
        }
    }

    /// The fields or items of `value`, which has this label.
    pub(crate) fn children(
        self,
        value: &'a Value,
    ) -> impl Iterator<Item = (Step, Label<'a>, &'a Value)> {
        let fields = value
            .entries_at(&[])
            .map(move |(key, inner)| (Step::Field(key.clone()), self.field(value, key), inner));
        let items = value.items_at(&[]).iter().enumerate();
        fields.chain(items.map(move |(at, item)| (step_to(at, item), self.item(value, at), item)))
    }
}

/// Whether a map is such as `{name: login, key: password}`, where `key` opens nothing.
fn refers_to_a_key(map: &Value) -> bool {
    ["name", "secretName", "path", "operator"]
        .iter()
        .any(|key| map.get(key).is_some())
}

/// No schema says here which fields identify an item, so a pattern may select it by any of them.
fn step_to(position: usize, item: &Value) -> Step {
    let part = |(name, value): (&Text, &Value)| {
        Some(KeyPart {
            name: name.clone(),
            text: value.scalar_text()?,
            is_default: false,
        })
    };
    Step::Item(Arc::new(Item {
        before: Some(position),
        after: Some(position),
        key: item.entries_at(&[]).filter_map(part).collect(),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    fn hidden(document: &str) -> Vec<Text> {
        let mut hidden = Vec::new();
        let document = yaml(document);
        let mut visit = |_: &FieldPath, label: Label<'_>, scalar: &Value| {
            hidden.extend(scalar.scalar_text().filter(|text| label.hides(text)));
        };
        Label::default().walk(&document, &mut FieldPath::default(), &mut visit);
        hidden
    }

    #[test]
    fn a_name_above_or_beside_a_value_hides_it() {
        for document in [
            "password: {value: x9}",
            "passwords: {admin: x9}",
            "credentials: {stripe: {live: x9}, type: basic}",
            "apiKeys: [x9]",
            "license: {key: x9}",
            "vars: [{key: DB_PASSWORD, value: x9}, {key: MODE, value: y9}]",
            "vars: [{Name: API_TOKEN, Value: x9}]",
            "manifest: {kind: Secret, metadata: {name: y9}, data: {colour: x9}}",
            "args: [--token, x9, --password, --port, y9]",
            "command: [redis-cli, -a, x9, ping]",
            "{command: [/usr/bin/redis-cli], args: [-a, x9, ping]}",
            "{command: [app, --token], args: [x9, y9]}",
            "command: [app, --$X-password, x9]",
            "command: [rabbitmqctl, add_user, app, x9]",
            "data: {userlist.txt: x9, users.yaml: y9}",
            "env: [{name: SFTP_USERS, value: x9}, {name: ADMIN_USERS, value: y9}]",
        ] {
            assert_eq!(hidden(document), ["x9"], "{document}");
        }
    }

    #[test]
    fn a_long_command_still_has_its_password() {
        let flags = "--quick, ".repeat(100);
        assert_eq!(
            hidden(&format!("command: [mysqldump, {flags}-px9]")),
            ["-px9"]
        );
        assert_eq!(
            hidden(&format!("command: [curl, {flags}-u, 'a:b2']")),
            ["a:b2"]
        );
    }

    #[test]
    fn references_to_credentials_stay_visible() {
        for document in [
            "secret: {secretName: tls-2, defaultMode: 420, items: [{key: a1, path: b1}]}",
            "password: {valueFrom: {secretKeyRef: {name: db-2, key: pw-1}}}",
            "env: [{name: DB_PASSWORD, value: $(OTHER)}, {name: KUBECONFIG, value: /etc/kube}]",
            "matchExpressions: [{key: zone, operator: In, values: [a1]}]",
            "data: [{secretKey: password, remoteRef: {key: prod/db1}}]",
            "auth: {database: shop_2}",
            "{command: [mysql], args: [-p$(PASSWORD), -P, y9]}",
            "command: [docker, run, -p, y9, --user, app]",
            "openAPIV3Schema: {properties: {password: {description: A text}}}",
        ] {
            assert!(hidden(document).is_empty(), "{document}");
        }
    }
}
