//! The Pod Security Standards, which a namespace's labels enforce on its pods.
//! <https://kubernetes.io/docs/concepts/security/pod-security-standards/>

use super::{Fault, Version, Violation};
use crate::kubernetes::Kind;
use crate::value::{FieldPath, Step, Value};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Baseline,
    Restricted,
}

use Level::{Baseline, Restricted};

/// From which level and minor version on a field may have only these values, if it is set. Each
/// place is in the pod's spec (`pod`), in each container (`container`), or in `both`. A value with
/// `@MINOR` is allowed from that version on.
#[rustfmt::skip]
const ALLOWED: &[(Level, u32, &str, &str)] = &[
    (Baseline, 0, "pod.hostNetwork pod.hostPID pod.hostIPC container.securityContext.privileged both.securityContext.windowsOptions.hostProcess", "false"),
    (Baseline, 0, "pod.volumes.*.hostPath both.securityContext.seLinuxOptions.user both.securityContext.seLinuxOptions.role", ""),
    (Baseline, 0, "container.ports.*.hostPort", "0"),
    (Baseline, 0, "container.securityContext.capabilities.add.*", "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT"),
    (Baseline, 0, "both.securityContext.appArmorProfile.type", "RuntimeDefault Localhost"),
    (Baseline, 19, "both.securityContext.seccompProfile.type", "RuntimeDefault Localhost"),
    (Baseline, 0, "both.securityContext.seLinuxOptions.type", "container_t container_init_t container_kvm_t container_engine_t@31"),
    (Baseline, 0, "pod.securityContext.sysctls.*.name", "kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.tcp_syncookies net.ipv4.ping_group_range net.ipv4.ip_unprivileged_port_start net.ipv4.ip_local_reserved_ports@27 net.ipv4.tcp_keepalive_time@29 net.ipv4.tcp_fin_timeout@29 net.ipv4.tcp_keepalive_intvl@29 net.ipv4.tcp_keepalive_probes@29 net.ipv4.tcp_rmem@32 net.ipv4.tcp_wmem@32"),
    (Baseline, 34, "container.*.httpGet.host container.*.tcpSocket.host container.lifecycle.*.httpGet.host", ""),
    (Restricted, 8, "container.securityContext.allowPrivilegeEscalation", "false"),
    (Restricted, 22, "container.securityContext.capabilities.add.*", "NET_BIND_SERVICE"),
    (Restricted, 0, "both.securityContext.runAsNonRoot", "true"),
];

const RESTRICTED_VOLUMES: &str = "name configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret";

/// What a namespace enforces.
pub(crate) struct Standard {
    level: Level,
    minor: u32,
}

type Found<'a> = Vec<(FieldPath, &'a Value)>;

impl Standard {
    pub(crate) fn of(namespace: &Value, server: Option<Version>) -> Option<Self> {
        let label = |end| {
            namespace.str_at(&[
                "metadata",
                "labels",
                &format!("pod-security.kubernetes.io/{end}"),
            ])
        };
        let level = match label("enforce")? {
            "baseline" => Baseline,
            "restricted" => Restricted,
            _ => return None,
        };
        let pinned = label("enforce-version").and_then(|it| it.strip_prefix("v1.")?.parse().ok());
        let minors = pinned.into_iter().chain(server.map(|(_, minor)| minor));
        Some(Self {
            level,
            minor: minors.min().unwrap_or(u32::MAX),
        })
    }

    /// Of the pod at `place` in a body.
    pub(crate) fn check(&self, kind: &Kind, body: &Value, place: &[&str]) -> Vec<Violation> {
        let root = vec![(FieldPath::default(), body)];
        let pod = follow(follow(root, &place.join(".")), "spec");
        let containers = ["containers.*", "initContainers.*"].map(|it| follow(pod.clone(), it));
        let containers = containers.concat();
        let Some(&(_, spec)) = pod.first() else {
            return Default::default();
        };
        let mut found = self.forbidden(spec, &pod, &containers);
        found.extend(self.missing(spec, &containers));
        found.into_iter().map(|it| it.keyed(kind, body)).collect()
    }

    fn is_from(&self, level: Level, minor: u32) -> bool {
        self.level >= level && self.minor >= minor
    }

    fn violation(&self, path: &FieldPath, what: &str) -> Violation {
        let level = if self.level == Baseline {
            "baseline"
        } else {
            "restricted"
        };
        Violation::new(
            path,
            Fault::Unsafe,
            format!("violates PodSecurity \"{level}\": {what}"),
        )
    }

    fn forbidden(&self, spec: &Value, pod: &Found<'_>, containers: &Found<'_>) -> Vec<Violation> {
        let at = |place: &str| match place.split_once('.') {
            Some(("pod", rest)) => follow(pod.clone(), rest),
            Some(("container", rest)) => follow(containers.clone(), rest),
            _ => follow(
                [&pod[..], containers].concat(),
                place.trim_start_matches("both."),
            ),
        };
        let mut found = Vec::new();
        for (_, _, places, values) in ALLOWED.iter().filter(|row| self.is_from(row.0, row.1)) {
            let values = values.split_whitespace().filter_map(|it| {
                let (value, since) = it.split_once('@').unwrap_or((it, "0"));
                (self.minor >= since.parse().ok()?).then_some(value)
            });
            let values = Vec::from_iter(values);
            let what = match &values[..] {
                [] | ["0"] => "may not be set".to_owned(),
                _ => format!("may only be {}", values.join(", ")),
            };
            for (path, value) in places.split(' ').flat_map(at) {
                let is_allowed = value
                    .scalar_text()
                    .is_some_and(|it| it.is_empty() || values.contains(&&*it));
                let is_excused = path.ends_with(&["runAsNonRoot"]) && has_own_users(spec);
                found.extend((!is_allowed && !is_excused).then(|| self.violation(&path, &what)));
            }
        }
        for (path, user) in at("both.securityContext.runAsUser") {
            if self.is_from(Restricted, 23) && *user == Value::Int(0) && !has_own_users(spec) {
                found.push(self.violation(&path, "may not be 0"));
            }
        }
        for (path, _) in at("pod.volumes.*.*") {
            let is_allowed = |it| path.ends_with(&[it]) || path.ends_with(&["hostPath"]);
            if self.level == Restricted && !RESTRICTED_VOLUMES.split(' ').any(is_allowed) {
                found.push(self.violation(&path, "is a restricted type of volume"));
            }
        }
        found
    }

    fn missing(&self, spec: &Value, containers: &Found<'_>) -> Vec<Violation> {
        let is_linux = spec.str_at(&["os", "name"]) != Some("windows") || self.minor < 25;
        let mut found = Vec::new();
        for (path, container) in containers {
            let [own, shared] =
                [container, &spec].map(|it| it.get("securityContext").unwrap_or(&Value::Null));
            if own.is_partly_opaque() || shared.is_partly_opaque() {
                continue;
            }
            let has =
                |context: &Value, keys: &[&str]| context.at(keys).is_some_and(|it| !it.is_blank());
            let lacks = |keys: &[&str]| !has(own, keys) && !has(shared, keys);
            let drops_all = own
                .items_at(&["capabilities", "drop"])
                .contains(&"ALL".into());
            let needs = [
                (
                    8,
                    is_linux && lacks(&["allowPrivilegeEscalation"]),
                    "allowPrivilegeEscalation: false",
                ),
                (22, is_linux && !drops_all, "capabilities.drop: [ALL]"),
                (
                    0,
                    !has_own_users(spec) && lacks(&["runAsNonRoot"]),
                    "runAsNonRoot: true",
                ),
                (
                    19,
                    is_linux && lacks(&["seccompProfile", "type"]),
                    "seccompProfile.type: RuntimeDefault",
                ),
            ];
            let needs = needs
                .iter()
                .filter(|(minor, is_lacked, _)| *is_lacked && self.is_from(Restricted, *minor));
            let needs = Vec::from_iter(needs.map(|(.., what)| format!("`{what}`")));
            if !needs.is_empty() {
                let path = path.join(&[Step::Field("securityContext".into())]);
                let lack = self.violation(&path, &format!("must set {}", needs.join(", ")));
                found.push(Violation {
                    fault: Fault::Unhardened,
                    ..lack
                });
            }
        }
        found
    }
}

/// Root in a user namespace is no root outside, and a cluster may be set to let that pass.
fn has_own_users(spec: &Value) -> bool {
    spec.get("hostUsers")
        .is_some_and(|it| matches!(it, Value::Bool(false)) || it.is_opaque())
}

/// The values that are set and known at these steps, where `*` is each item or entry.
fn follow<'a>(mut found: Found<'a>, steps: &str) -> Found<'a> {
    for name in steps.split('.').filter(|name| !name.is_empty()) {
        let inner = found.iter().flat_map(|(path, value)| {
            let inner =
                Step::all_in(value).filter(|(step, _)| name == "*" || step.field() == Some(name));
            inner.map(|(step, value)| (path.join(&[step]), value))
        });
        found = inner
            .filter(|(_, it)| !it.is_opaque() && !matches!(it, Value::Null))
            .collect();
    }
    found
}
