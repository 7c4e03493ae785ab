//! The checks that relate more fields than a row can. A row names one with `holds`.

use super::{Place, pod_relations};
use crate::kubernetes::validate::{Fault, Violation, formats};
use crate::kubernetes::{admission, body};
use crate::value::{FieldPath, Step, Value};

pub(super) type Relation = fn(&Place<'_>, &mut Vec<Violation>);

pub(super) fn named(name: &str) -> Option<Relation> {
    Some(match name {
        "container-names" => pod_relations::container_names,
        "definition-name" => definition_name,
        "excepted-ranges" => excepted_ranges,
        "extended-resources" => pod_relations::extended_resources,
        "host-ports" => pod_relations::host_ports,
        "json" => json,
        "mounted-volumes" => pod_relations::mounted_volumes,
        "named-ports" => named_ports,
        "one-source" => pod_relations::one_source,
        "one-storage-version" => one_storage_version,
        "progress" => progress,
        "scale-to-zero" => scale_to_zero,
        "selected-template" => selected_template,
        "some-source" => some_source,
        "stated-types" => stated_types,
        _ => return None,
    })
}

impl<'a> Place<'a> {
    pub(super) fn at(&self, names: &[&str]) -> FieldPath {
        self.path.join(FieldPath::of(names).steps())
    }

    pub(super) fn items(&self, list: &str) -> Vec<(FieldPath, &'a Value)> {
        items(self.path, self.value, list)
    }
}

pub(super) fn items<'a>(
    path: &FieldPath,
    value: &'a Value,
    list: &str,
) -> Vec<(FieldPath, &'a Value)> {
    let at = |position| path.join(&[Step::Field(list.into()), Step::index(position)]);
    let items = value.items_at(&[list]).iter().enumerate();
    items.map(|(position, item)| (at(position), item)).collect()
}

fn some_source(volume: &Place<'_>, found: &mut Vec<Violation>) {
    let is_other = |name: &str| matches!(name, "capacity" | "claimRef" | "nodeAffinity");
    let mut fields = volume
        .value
        .entries_at(&[])
        .filter(|(name, _)| !is_other(name));
    if !fields.any(|(_, it)| it.as_map().is_some() || it.is_opaque()) {
        found.push(Violation::new(
            volume.path,
            Fault::Required,
            "must specify a volume type",
        ));
    }
}

fn selected_template(spec: &Place<'_>, found: &mut Vec<Violation>) {
    let (selector, template) = (spec.value.get("selector"), spec.value.get("template"));
    let template = template.unwrap_or(&Value::Null);
    let metadata = template.get("metadata").unwrap_or(&Value::Null);
    let is_hidden = template.is_opaque()
        || metadata.is_opaque()
        || [selector, metadata.get("labels")]
            .into_iter()
            .flatten()
            .any(Value::is_partly_opaque);
    if !is_hidden && !admission::selects(selector, template) {
        let path = spec.at(&["template", "metadata", "labels"]);
        let detail = "`selector` does not match template `labels`";
        found.push(Violation::new(&path, Fault::Invalid, detail));
    }
}

/// A rolling update must be able to take a step, and a DaemonSet's in only one way.
fn progress(update: &Place<'_>, found: &mut Vec<Violation>) {
    let is_daemon_set = update.kind.is("DaemonSet");
    let is_zero = |name, by_default| match update.value.get(name) {
        None | Some(Value::Null) => Some(by_default),
        Some(Value::String(text)) => formats::percent(text).map(|share| share == 0),
        Some(other) => other.as_int().map(|number| number == 0),
    };
    let detail = match is_zero("maxSurge", is_daemon_set).zip(is_zero("maxUnavailable", false)) {
        Some((true, true)) => "maxUnavailable may not be 0 when maxSurge is 0",
        Some((false, false)) if is_daemon_set => "maxUnavailable must be 0 when maxSurge is not",
        _ => return,
    };
    found.push(Violation::new(update.path, Fault::Invalid, detail));
}

fn scale_to_zero(spec: &Place<'_>, found: &mut Vec<Violation>) {
    let metrics = spec.value.get("metrics").unwrap_or(&Value::Null);
    let needs_no_pod = |it: &Value| matches!(it.str_at(&["type"]), Some("Object" | "External"));
    let can_wake = metrics.is_partly_opaque() || metrics.items_at(&[]).iter().any(needs_no_pod);
    if spec.value.get("minReplicas") == Some(&Value::Int(0)) && !can_wake {
        let detail = "must be at least 1 without an Object or External metric";
        found.push(Violation::new(
            &spec.at(&["minReplicas"]),
            Fault::Invalid,
            detail,
        ));
    }
}

fn named_ports(spec: &Place<'_>, found: &mut Vec<Violation>) {
    let ports = spec.items("ports");
    for (path, port) in ports.iter().filter(|_| ports.len() > 1) {
        if !port.is_opaque() && port.get("name").is_none_or(Value::is_blank) {
            let detail = "each of several ports needs a name";
            found.push(Violation::new(path, Fault::Required, detail));
        }
    }
}

fn excepted_ranges(block: &Place<'_>, found: &mut Vec<Violation>) {
    let Some((outer, length)) = block.value.str_at(&["cidr"]).and_then(formats::cidr) else {
        return;
    };
    let is_outside =
        |(inner, longer): (u128, u32)| longer <= length || (inner ^ outer).leading_zeros() < length;
    for (path, range) in block.items("except") {
        if range
            .as_str()
            .and_then(formats::cidr)
            .is_some_and(is_outside)
        {
            found.push(Violation::new(
                &path,
                Fault::Invalid,
                "must be a strict subset of cidr",
            ));
        }
    }
}

fn json(data: &Place<'_>, found: &mut Vec<Violation>) {
    for key in [".dockercfg", ".dockerconfigjson"] {
        let is_read = data
            .object
            .str_at(&["type"])
            .is_some_and(|it| it.ends_with(&key[1..]));
        let text = data.value.get(key).and_then(Value::as_str);
        let is_map = |text| matches!(serde_json::from_str(text), Ok(Value::Map(_) | Value::Null));
        if is_read && text.is_some_and(|text| !body::is_malformed(text) && !is_map(text)) {
            found.push(Violation::new(
                &data.at(&[key]),
                Fault::Invalid,
                "must be a JSON object",
            ));
        }
    }
}

fn definition_name(definition: &Place<'_>, found: &mut Vec<Violation>) {
    let text = |keys: &[&str]| definition.value.str_at(keys);
    let parts = text(&["spec", "names", "plural"]).zip(text(&["spec", "group"]));
    let both = text(&["metadata", "name"]).zip(parts);
    if both.is_some_and(|(name, parts)| name.split_once('.') != Some(parts)) {
        let (path, detail) = (
            definition.at(&["metadata", "name"]),
            "must be spec.names.plural, a dot and spec.group",
        );
        found.push(Violation::new(&path, Fault::Invalid, detail));
    }
}

fn one_storage_version(versions: &Place<'_>, found: &mut Vec<Violation>) {
    let stored = versions
        .value
        .items_at(&[])
        .iter()
        .filter(|it| it.is_true_at(&["storage"]));
    if stored.count() != 1 && !versions.value.is_partly_opaque() {
        let detail = "must have exactly one version marked as storage version";
        found.push(Violation::new(versions.path, Fault::Invalid, detail));
    }
}

/// A definition's schema must be structural: each field has a type, and each list has items.
fn stated_types(schema: &Place<'_>, found: &mut Vec<Violation>) {
    const TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];
    const UNTYPED: [&str; 2] = [
        "x-kubernetes-int-or-string",
        "x-kubernetes-preserve-unknown-fields",
    ];
    let node = schema.value;
    if node.as_map().is_none() || node.entries_at(&[]).any(|(_, it)| it.is_opaque()) {
        return;
    }
    let mut report =
        |name, fault, detail| found.push(Violation::new(&schema.at(&[name]), fault, detail));
    match node.str_at(&["type"]) {
        None if UNTYPED.iter().any(|mark| node.is_true_at(&[mark])) => {}
        None => report("type", Fault::Required, "each field of a schema needs one"),
        Some("array") if node.get("items").is_none() => report("items", Fault::Required, ""),
        Some(name) if TYPES.contains(&name) => {}
        Some(_) => report(
            "type",
            Fault::Unsupported,
            "must be array, boolean, integer, number, object or string",
        ),
    }
    let fields = node
        .entries_at(&["properties"])
        .map(|(name, _)| vec!["properties", name]);
    for names in fields.chain([vec!["items"], vec!["additionalProperties"]]) {
        if let Some(value) = node.at(&names) {
            stated_types(
                &Place {
                    path: &schema.at(&names),
                    value,
                    ..*schema
                },
                found,
            );
        }
    }
}
