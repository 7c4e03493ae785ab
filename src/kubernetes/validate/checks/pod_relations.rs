//! The relations within a pod.

use std::collections::HashSet;

use super::Place;
use super::check::amount;
use super::relations::items;
use crate::kubernetes::validate::{Fault, Violation};
use crate::value::{FieldPath, Step, Value};

impl<'a> Place<'a> {
    fn containers(&self) -> Vec<(FieldPath, &'a Value)> {
        [self.items("containers"), self.items("initContainers")].concat()
    }
}

pub(super) fn container_names(pod: &Place<'_>, found: &mut Vec<Violation>) {
    let mut seen = HashSet::new();
    for (path, container) in pod.containers() {
        if container
            .str_at(&["name"])
            .is_some_and(|name| !seen.insert(name))
        {
            let detail = "another container has the same name";
            found.push(Violation::new(&path, Fault::Duplicate, detail));
        }
    }
}

pub(super) fn mounted_volumes(pod: &Place<'_>, found: &mut Vec<Violation>) {
    let lists = [
        pod.value.get("volumes"),
        pod.object.at(&["spec", "volumeClaimTemplates"]),
    ];
    let volumes = Vec::from_iter(lists.iter().flatten().flat_map(|list| list.items_at(&[])));
    let names = volumes
        .iter()
        .map(|it| it.get("name").or(it.at(&["metadata", "name"])));
    let names = HashSet::<_>::from_iter(names.filter_map(|name| name?.as_str()));
    let hides_name = |it: &&Value| {
        let places = [&[][..], &["name"], &["metadata"], &["metadata", "name"]];
        places
            .iter()
            .any(|place| it.at(place).is_some_and(Value::is_opaque))
    };
    if lists.iter().flatten().chain(&volumes).any(hides_name) {
        return;
    }
    for (path, container) in pod.containers() {
        let uses = ["volumeMounts", "volumeDevices"].map(|list| items(&path, container, list));
        for (path, mount) in uses.concat() {
            if mount
                .str_at(&["name"])
                .is_some_and(|name| !names.contains(name))
            {
                let path = path.join(&[Step::Field("name".into())]);
                found.push(Violation::new(
                    &path,
                    Fault::NotFound,
                    "the pod has no such volume",
                ));
            }
        }
    }
}

pub(super) fn host_ports(pod: &Place<'_>, found: &mut Vec<Violation>) {
    let mut seen = HashSet::new();
    let containers = pod.items("containers");
    let ports = containers
        .iter()
        .flat_map(|(path, it)| items(path, it, "ports"));
    for (path, port) in ports.filter(|(_, port)| !port.is_partly_opaque()) {
        let number = |name| port.get(name).and_then(Value::as_int).filter(|it| *it != 0);
        let Some(host_port) = number("hostPort") else {
            continue;
        };
        let protocol = port.str_at(&["protocol"]).unwrap_or("TCP");
        if pod.value.is_true_at(&["hostNetwork"]) && number("containerPort") != Some(host_port) {
            let detail = "hostPort must match containerPort when hostNetwork is true";
            found.push(Violation::new(&path, Fault::Invalid, detail));
        } else if !seen.insert((host_port, protocol, port.str_at(&["hostIP"]))) {
            let detail = "another port has the same hostPort";
            found.push(Violation::new(&path, Fault::Duplicate, detail));
        }
    }
}

pub(super) fn one_source(volume: &Place<'_>, found: &mut Vec<Violation>) {
    let sources = volume
        .value
        .entries_at(&[])
        .filter(|(_, it)| it.as_map().is_some());
    if let [(first, _), (second, _), ..] = Vec::from_iter(sources)[..] {
        let detail = format!("may not have more than 1 volume type, and has {first} and {second}");
        found.push(Violation::new(volume.path, Fault::Forbidden, detail));
    }
}

/// What a node cannot overcommit is asked for in whole units, and with an equal limit.
pub(super) fn extended_resources(resources: &Place<'_>, found: &mut Vec<Violation>) {
    let is_extended = |name: &str| name.contains('/') && !name.contains("kubernetes.io/");
    if resources.value.is_partly_opaque() {
        return;
    }
    for list in ["limits", "requests"] {
        for (name, value) in resources.value.entries_at(&[list]) {
            let limit = resources.value.at(&["limits", name]).and_then(amount);
            let detail = if is_extended(name) && amount(value).is_some_and(|it| it % 1000 != 0) {
                "must be a whole number"
            } else if (is_extended(name) || name.starts_with("hugepages-"))
                && amount(value) != limit
            {
                "must have an equal limit"
            } else {
                continue;
            };
            found.push(Violation::new(
                &resources.at(&[list, name]),
                Fault::Invalid,
                detail,
            ));
        }
    }
}
