//! Which field an attribute stands for. As a rule it is the field's name in snake case, and in the
//! singular if it is a block that can be repeated.

use crate::kubernetes::Shape;

/// The attributes that break that rule, and the way to their fields. One with no way is a block that
/// only the provider has, and whose attributes belong to the block around it.
const RENAMED: [(&str, &[&str]); 13] = [
    ("backend", &["defaultBackend"]),
    ("ceph_monitors", &["monitors"]),
    ("data_disk_uri", &["diskURI"]),
    ("endpoints_name", &["endpoints"]),
    ("label_selector", &[]),
    ("persistent_volume_source", &[]),
    ("rados_user", &["user"]),
    ("rbd_image", &["image"]),
    ("rbd_pool", &["pool"]),
    ("service_name", &["service", "name"]),
    ("service_port", &["service", "port", "number"]),
    ("storage_provisioner", &["provisioner"]),
    ("strategy", &["updateStrategy"]),
];

/// What only steers the provider, or is the server's to set.
const NOT_DECLARED: [&str; 5] = [
    "default_secret_name",
    "id",
    "status",
    "target_state",
    "timeouts",
];
const NOT_DECLARED_IN_METADATA: [&str; 4] = ["generation", "resource_version", "self_link", "uid"];

pub(super) fn is_declared(attribute: &str, within: Shape) -> bool {
    if within.name() == "meta.ObjectMeta" {
        return !NOT_DECLARED_IN_METADATA.contains(&attribute);
    }
    let is_top = || within.fields().any(|(name, _)| name == "metadata");
    let is_setting = NOT_DECLARED.contains(&attribute)
        || attribute.starts_with("wait_")
        || is_write_only(attribute);
    !(is_setting && is_top())
}

/// The state has no value for these, and only the number of its revision.
pub(super) fn is_write_only(attribute: &str) -> bool {
    attribute.ends_with("_wo") || attribute.ends_with("_wo_revision")
}

/// The way from a struct to the attribute's field, and what that holds.
pub(super) fn field_of(attribute: &str, within: Shape) -> Option<(Vec<&'static str>, Shape)> {
    let wanted = match (within.name(), attribute) {
        ("core.Secret", "data") => "string_data",
        ("core.Secret", "binary_data") => "data",
        _ => attribute,
    };
    let stem = wanted.strip_suffix('y').unwrap_or(wanted);
    let spellings = [(wanted, ""), (wanted, "s"), (wanted, "es"), (stem, "ies")];
    let by_rule = spellings.into_iter().find_map(|(stem, ending)| {
        let is_it = |field: &str| squashed(field).eq(squashed(stem).chain(ending.chars()));
        within.fields().find(|(field, _)| is_it(field))
    });
    if let Some((field, shape)) = by_rule {
        return Some((vec![field], shape));
    }
    let (_, way) = RENAMED.iter().find(|(name, _)| *name == attribute)?;
    let step =
        |shape: Shape, name: &&str| shape.fields().find(|(it, _)| it == name).map(|(_, it)| it);
    Some((way.to_vec(), way.iter().try_fold(within, step)?))
}

/// What snake case and camel case have in common.
pub(super) fn squashed(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|it| *it != '_')
        .map(|it| it.to_ascii_lowercase())
}
