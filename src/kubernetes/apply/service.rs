//! What the server keeps of a Service's addresses and ports when an update leaves them out, and
//! what it clears when the new type has no use for it.
//! <https://github.com/kubernetes/kubernetes/tree/master/pkg/registry/core/service>

use crate::value::{Map, Value};

const INSIDE: &[&str] = &["ClusterIP", "NodePort", "LoadBalancer"];
const ON_NODES: &[&str] = &["NodePort", "LoadBalancer"];
const BALANCED: &[&str] = &["LoadBalancer"];

/// A field, the types that have it, and whether an update that lacks it keeps it.
const FIELDS: [(&str, &[&str], bool); 9] = [
    ("clusterIP", INSIDE, true),
    ("clusterIPs", INSIDE, true),
    ("ipFamilies", INSIDE, true),
    ("ipFamilyPolicy", INSIDE, true),
    ("internalTrafficPolicy", INSIDE, false),
    ("externalTrafficPolicy", ON_NODES, false),
    ("allocateLoadBalancerNodePorts", BALANCED, false),
    ("loadBalancerClass", BALANCED, false),
    ("healthCheckNodePort", BALANCED, true),
];

pub(super) fn carry_over(live: &Value, body: &mut Value) {
    let (Some(old), Some(Value::Map(new))) = (live.get("spec"), body.at_mut(&["spec"])) else {
        return;
    };
    let Some(new_type) = new.get("type").and_then(Value::scalar_text) else {
        return;
    };
    let old_type = old.str_at(&["type"]).unwrap_or("ClusterIP");
    if new.get("sessionAffinity") == Some(&"None".into()) {
        new.remove("sessionAffinityConfig");
    }
    let is_local = new.get("externalTrafficPolicy") == Some(&"Local".into());
    for (name, types, is_kept) in FIELDS {
        let Some(held) = old.get(name).filter(|_| types.contains(&old_type)) else {
            continue;
        };
        let is_needed = match name {
            "healthCheckNodePort" if !is_local => false,
            "externalTrafficPolicy" if new.get("externalIPs").is_some() => true,
            _ => types.contains(&new_type.as_str()),
        };
        match new.get(name) {
            None if is_needed && is_kept => new.insert(name, held.clone()),
            Some(value) if !is_needed && value == held => drop(new.remove(name)),
            _ => {}
        }
    }
    if ON_NODES.contains(&old_type) {
        let is_needed = ON_NODES.contains(&new_type.as_str());
        carry_node_ports(old.items_at(&["ports"]), new, is_needed);
    }
}

fn carry_node_ports(old: &[Value], spec: &mut Map, is_needed: bool) {
    let allocates = spec.get("allocateLoadBalancerNodePorts") != Some(&Value::Bool(false));
    let Some(Value::List(ports)) = spec.get_mut("ports") else {
        return;
    };
    let numbers = |ports: &[Value]| {
        Vec::from_iter(ports.iter().filter_map(|it| it.get("nodePort")?.as_int()))
    };
    let (held, stated) = (numbers(old), numbers(ports));
    let is_unchanged = stated.iter().all(|number| held.contains(number));
    for port in ports.iter_mut().filter_map(Value::as_map_mut) {
        let namesake = old.iter().find(|it| it.get("name") == port.get("name"));
        match namesake.and_then(|it| it.get("nodePort")?.as_int()) {
            _ if !is_needed && is_unchanged => drop(port.remove("nodePort")),
            Some(number)
                if is_needed
                    && allocates
                    && port.get("nodePort").is_none()
                    && !stated.contains(&number) =>
            {
                port.insert("nodePort", Value::Int(number));
            }
            _ => {}
        }
    }
}
