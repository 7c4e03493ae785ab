//! The forms that Kubernetes asks of names, paths and other text.

use std::net::IpAddr;

use crate::kubernetes::body;

pub(super) struct Format {
    pub name: &'static str,
    /// What follows "must be".
    pub description: &'static str,
    pub allows: fn(&str) -> bool,
}

const fn format(name: &'static str, description: &'static str, allows: fn(&str) -> bool) -> Format {
    Format {
        name,
        description,
        allows,
    }
}

const SUBDOMAIN: &str = "at most 253 lower-case letters, digits, '-' and '.', with a letter or a \
                         digit at each end of each part";
const QUALIFIED: &str = "at most 63 letters, digits, '-', '_' and '.', with a letter or a digit \
                         at each end, perhaps after a domain and '/'";

#[rustfmt::skip]
pub(super) static FORMATS: &[Format] = &[
    format("label", "at most 63 lower-case letters, digits and '-', with a letter or a digit at each end", is_label),
    format("lettered", "a name that starts with a letter", |text| !text.starts_with(|c: char| c.is_ascii_digit())),
    format("subdomain", SUBDOMAIN, is_subdomain),
    format("subdomain-start", SUBDOMAIN, |text| is_subdomain(text.trim_end_matches('-'))),
    format("domain", SUBDOMAIN, |text| is_subdomain(text.strip_suffix('.').unwrap_or(text))),
    format("long-domain", "a domain of at least three parts, in lower case", |text| is_subdomain(text) && text.split('.').count() > 2),
    format("host", "a host name in lower case, perhaps after '*.'", |text| is_subdomain(text.strip_prefix("*.").unwrap_or(text))),
    format("no-ip", "a DNS name, and no IP address", |text| ip(text).is_none()),
    format("qualified-name", QUALIFIED, is_qualified),
    format("caseless-name", QUALIFIED, |text| is_qualified(&text.to_lowercase())),
    format("label-value", "at most 63 letters, digits, '-', '_' and '.', with a letter or a digit at each end", |text| text.is_empty() || is_word(text)),
    format("port-name", "at most 15 lower-case letters, digits and single '-', with a letter among them", is_port_name),
    format("data-key", "at most 253 letters, digits, '-', '_' and '.'", is_data_key),
    format("segment", "a name without '/' or '%'", |text| !text.contains(['/', '%']) && !matches!(text, "." | "..")),
    format("variable", "printable ASCII without '='", |text| text.chars().all(|c| matches!(c, ' '..='~') && c != '=')),
    format("old-variable", "letters, digits, '_', '-' and '.', with no digit first", |text| is_made_of(text, "_-.") && !text.starts_with(|c: char| c.is_ascii_digit())),
    format("header", "letters, digits and '-'", |text| !text.is_empty() && is_made_of(text, "-")),
    format("finalizer", "a name with a domain, such as example.com/hold", |text| text.contains('/') || matches!(text, "kubernetes" | "orphan" | "foregroundDeletion")),
    format("sysctl", "lower-case letters, digits, '-' and '_', in parts joined by '.' or '/'", |text| text.split(['.', '/']).all(|part| is_domain_part(&part.replace('_', "-")))),
    format("group-version", "a group and a version, such as apps/v1", |text| matches!(text.split_once('/'), Some((group, version)) if !group.is_empty() && !version.contains('/'))),
    format("domain-path", "a domain and a path, such as example.com/name", |text| text.split_once('/').is_some_and(|(domain, path)| is_subdomain(domain) && !path.is_empty() && !path.contains(' '))),
    format("limit-type", "Container, Pod, PersistentVolumeClaim, or a name with a domain", |text| is_qualified(text) && (text.contains('/') || matches!(text, "Container" | "Pod" | "PersistentVolumeClaim"))),
    format("json-path", "a path that starts with '.'", |text| text.starts_with('.')),
    format("absolute", "an absolute path", |text| text.starts_with('/')),
    format("forward", "a path without '..'", is_forward),
    format("relative", "a relative path without '..'", |text| !text.starts_with('/') && is_forward(text)),
    format("url-path", "an absolute path without '//', '/./', '/../' or an escaped '/'", is_url_path),
    format("https", "an https URL with no query", |text| text.to_lowercase().starts_with("https://") && !text.trim_end_matches(['?', '#']).contains(['?', '#'])),
    format("ip", "an IP address", |text| ip(text).is_some()),
    format("cluster-ip", "an IP address, or None", |text| text == "None" || ip(text).is_some()),
    format("cidr", "a range of addresses, such as 10.0.0.0/8", |text| cidr(text.trim()).is_some()),
    format("percent", "a whole number, or a percentage such as 25%", |text| percent(text).is_some()),
    format("share", "a whole number, or a percentage up to 100%", |text| percent(text).is_some_and(|it| it <= 100)),
    format("schedule", "five cron fields or a word such as @daily, with any time zone in timeZone", is_schedule),
    format("time-zone", "the name of a time zone, such as Europe/Oslo", |text| is_made_of(text, "/._+-") && text.contains(char::is_uppercase) && !text.starts_with('/') && text != "Local"),
    format("resource", "cpu, memory, ephemeral-storage, hugepages-SIZE, or a name with a domain", is_container_resource),
    format("quota-resource", "a standard resource, or a name with a '/'", is_quota_resource),
    format("own-resource", "limits. or requests., and then cpu, memory, ephemeral-storage or hugepages-SIZE", is_own_resource),
    format("variable-field", "a field of the pod that a variable can take, such as metadata.name or status.podIP", is_variable_field),
    format("file-field", "the pod's metadata.name, namespace, uid, labels or annotations", |text| is_metadata_field(text) || matches!(text, "metadata.labels" | "metadata.annotations")),
];

fn is_made_of(text: &str, punctuation: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}

fn has_plain_ends(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    text.starts_with(is_plain) && text.ends_with(is_plain)
}

fn is_domain_part(text: &str) -> bool {
    has_plain_ends(text) && is_made_of(text, "-") && !text.contains(char::is_uppercase)
}

fn is_label(text: &str) -> bool {
    text.len() <= 63 && is_domain_part(text)
}

fn is_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_domain_part)
}

fn is_word(text: &str) -> bool {
    text.len() <= 63 && has_plain_ends(text) && is_made_of(text, "-_.")
}

fn is_qualified(text: &str) -> bool {
    match text.split_once('/') {
        Some((domain, name)) => is_subdomain(domain) && is_word(name),
        None => is_word(text),
    }
}

fn is_port_name(text: &str) -> bool {
    text.len() <= 15 && is_label(text) && !text.contains("--") && text.contains(char::is_alphabetic)
}

fn is_data_key(text: &str) -> bool {
    (1..=253).contains(&text.len())
        && is_made_of(text, "-_.")
        && text != "."
        && !text.starts_with("..")
}

fn is_forward(path: &str) -> bool {
    path.split('/').all(|part| part != "..")
}

fn is_url_path(path: &str) -> bool {
    path.starts_with('/')
        && !["//", "%2f", "%2F"].iter().any(|part| path.contains(part))
        && path.split('/').all(|part| part != "." && part != "..")
}

fn number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

pub(super) fn percent(text: &str) -> Option<u64> {
    number(text.strip_suffix('%')?)
}

/// Kubernetes lets the parts of an IPv4 address start with zeros, and Rust does not.
fn ip(text: &str) -> Option<IpAddr> {
    text.parse().ok().or_else(|| {
        let parts = text.split('.').map(|part| u8::try_from(number(part)?).ok());
        let parts: [u8; 4] = parts.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        Some(parts.into())
    })
}

/// The address in the high bits, and the length of the prefix.
pub(super) fn cidr(text: &str) -> Option<(u128, u32)> {
    let (address, length) = text.split_once('/')?;
    let (bits, longest) = match ip(address)? {
        IpAddr::V4(address) => (u128::from(address.to_bits()) << 96, 32),
        IpAddr::V6(address) => (address.to_bits(), 128),
    };
    let length = u32::try_from(number(length)?).ok()?;
    (length <= longest).then_some((bits, length))
}

/// The server takes a suffix or a sign with no digits for zero.
pub(super) fn is_quantity(text: &str) -> bool {
    const SUFFIXES: [&str; 16] = [
        "", "n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei",
    ];
    let is_digit = |c: char| c.is_ascii_digit();
    let text = text.trim();
    let rest = text
        .strip_prefix(['+', '-'])
        .unwrap_or(text)
        .trim_start_matches(is_digit);
    let suffix = rest
        .strip_prefix('.')
        .unwrap_or(rest)
        .trim_start_matches(is_digit);
    let is_exponent = || {
        suffix
            .strip_prefix(['e', 'E'])
            .is_some_and(|it| it.parse::<i64>().is_ok())
    };
    !text.is_empty() && (SUFFIXES.contains(&suffix) || is_exponent())
}

pub(super) fn is_time(text: &str) -> bool {
    text.parse::<jiff::Timestamp>().is_ok()
}

fn is_schedule(text: &str) -> bool {
    const WORDS: &str = "yearly annually monthly weekly daily midnight hourly";
    const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
    const DAYS: &str = "sun mon tue wed thu fri sat";
    const FIELDS: [(u64, u64, &str); 5] = [
        (0, 59, ""),
        (0, 23, ""),
        (1, 31, ""),
        (1, 12, MONTHS),
        (0, 6, DAYS),
    ];
    if let Some(word) = text.strip_prefix('@') {
        return word.starts_with("every ") || WORDS.split(' ').any(|known| known == word);
    }
    let fields = Vec::from_iter(text.split_whitespace());
    fields.len() == FIELDS.len()
        && fields
            .iter()
            .zip(FIELDS)
            .all(|(field, (least, most, names))| {
                let point = |text: &str| {
                    let mut names = (least..).zip(names.split_whitespace());
                    let named = names.find(|(_, name)| name.eq_ignore_ascii_case(text));
                    let point = named.map(|(point, _)| point).or(text.parse().ok());
                    point.filter(|point| (least..=most).contains(point))
                };
                field
                    .split(',')
                    .filter(|part| !part.is_empty())
                    .all(|part| {
                        let (range, step) = part.split_once('/').unwrap_or((part, "1"));
                        let (from, to) = range.split_once('-').unwrap_or((range, range));
                        let is_range = || {
                            point(from)
                                .zip(point(to))
                                .is_some_and(|(from, to)| from <= to)
                        };
                        step.parse().is_ok_and(|step: u64| step > 0)
                            && (matches!(from, "*" | "?") || is_range())
                    })
            })
}

fn is_standard_resource(name: &str) -> bool {
    matches!(name, "cpu" | "memory" | "ephemeral-storage") || name.starts_with("hugepages-")
}

fn is_container_resource(name: &str) -> bool {
    is_qualified(name) && (is_standard_resource(name) || name.contains('/'))
}

fn is_own_resource(name: &str) -> bool {
    matches!(name.split_once('.'), Some(("limits" | "requests", name)) if is_standard_resource(name))
}

fn is_quota_resource(name: &str) -> bool {
    const COUNTED: &str = "pods services replicationcontrollers resourcequotas secrets configmaps \
                           persistentvolumeclaims services.nodeports services.loadbalancers storage \
                           requests.storage";
    is_container_resource(name) || is_own_resource(name) || COUNTED.split(' ').any(|it| it == name)
}

fn is_metadata_field(path: &str) -> bool {
    let entry = path.strip_suffix("']").and_then(|it| it.split_once("['"));
    match entry {
        Some(("metadata.labels", key)) => is_qualified(key),
        Some(("metadata.annotations", key)) => is_qualified(&key.to_lowercase()),
        _ => matches!(
            path,
            "metadata.name" | "metadata.namespace" | "metadata.uid"
        ),
    }
}

fn is_variable_field(path: &str) -> bool {
    const OTHERS: &str = "spec.nodeName spec.host spec.serviceAccountName status.hostIP \
                          status.hostIPs status.podIP status.podIPs";
    is_metadata_field(path) || OTHERS.split(' ').any(|it| it == path)
}

/// Whether text has the `format` that a definition asks for. One that is not known here allows all.
pub(super) fn has_openapi_format(name: &str, text: &str) -> bool {
    match name {
        "byte" => body::decode_base64(text).is_some(),
        "cidr" => cidr(text).is_some(),
        "date" => text.parse::<jiff::civil::Date>().is_ok(),
        "date-time" | "datetime" => is_time(text),
        "ipv4" => ip(text).is_some() && text.contains('.'),
        "ipv6" => ip(text).is_some() && text.contains(':'),
        "duration" => {
            text == "0" || text.contains(char::is_numeric) && text.contains(char::is_alphabetic)
        }
        "email" => text.contains('@'),
        "uri" => text.contains([':', '/', '*']),
        "uuid" => text.chars().filter(char::is_ascii_hexdigit).count() == 32,
        _ => true,
    }
}
