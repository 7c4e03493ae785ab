//! What a pod requests and is limited to, once admission has filled in the defaults.
//! <https://kubernetes.io/docs/concepts/workloads/pods/sidecar-containers/#resource-sharing-within-containers>

use std::collections::BTreeMap;

use super::{LimitRanges, containers_of};
use crate::kubernetes::Quantity;
use crate::value::{Text, Value};

/// In thousandths, by the name of each resource.
pub(crate) type Amounts = BTreeMap<Text, i128>;

/// None if one of them is no quantity, or is not known.
pub(crate) fn amounts_at(value: &Value, keys: &[&str]) -> Option<Amounts> {
    if value.at(keys).is_some_and(Value::is_partly_opaque) {
        return None;
    }
    let amount = |(name, amount): (&Text, &Value)| {
        let (thousandths, _) = Quantity::of(amount)?.in_thousandths();
        Some((name.clone(), i128::try_from(thousandths).ok()?))
    };
    let entries = value.entries_at(keys);
    let stated = entries.filter(|(_, amount)| !matches!(amount, Value::Null));
    stated.map(amount).collect()
}

/// Those of one container, or of a whole pod.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Resources {
    pub requests: Amounts,
    pub limits: Amounts,
}

impl Resources {
    /// Of each container, by its name. None if some cannot be told, or if the pod as a whole has
    /// resources, for which other rules hold.
    pub(crate) fn of_containers<'a>(
        spec: &'a Value,
        ranges: &LimitRanges,
    ) -> Option<Vec<(&'a str, Self)>> {
        let is_opaque = |value: &Value| matches!(value, Value::Unknown | Value::Sealed);
        let lists = ["initContainers", "containers"].map(|list| spec.get(list));
        if spec.get("resources").is_some_and(|it| !it.is_blank())
            || lists.into_iter().flatten().any(is_opaque)
        {
            return None;
        }
        let of_container = |container: &'a Value| {
            let stated = container.get("resources").unwrap_or(&Value::Null);
            let limits = amounts_at(stated, &["limits"]).filter(|_| !is_opaque(stated))?;
            // A limit is the request too, before any LimitRange is asked.
            let mut requests = limits.clone();
            requests.extend(amounts_at(stated, &["requests"])?);
            let resources = ranges.with_defaults(Self { requests, limits });
            Some((container.str_at(&["name"])?, resources))
        };
        containers_of(spec).map(of_container).collect()
    }

    /// The most that the pod holds at any time. An init container runs alone, save for the sidecars
    /// that started before it.
    pub(crate) fn of_pod(spec: &Value, containers: &[(&str, Self)]) -> Self {
        let inits = spec.items_at(&["initContainers"]);
        let peak = |side: fn(&Self) -> &Amounts| {
            let (mut lasting, mut peak) = (Amounts::new(), Amounts::new());
            for (position, (_, resources)) in containers.iter().enumerate() {
                let init = inits.get(position);
                let lasts = init.is_none_or(|it| it.str_at(&["restartPolicy"]) == Some("Always"));
                for (name, amount) in side(resources) {
                    let held = lasting.entry(name.clone()).or_default();
                    let most = peak.entry(name.clone()).or_default();
                    *most = (*most).max(held.saturating_add(*amount));
                    *held = held.saturating_add(if lasts { *amount } else { 0 });
                }
            }
            peak
        };
        Self {
            requests: peak(|it| &it.requests),
            limits: peak(|it| &it.limits),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    #[test]
    fn an_init_container_counts_only_beside_earlier_sidecars() {
        let spec = yaml(
            "initContainers:
  - {name: proxy, restartPolicy: Always, resources: {limits: {cpu: 1, memory: 1}}}
  - {name: migrate, resources: {limits: {cpu: 4, memory: 1}}}
containers:
  - {name: main, resources: {limits: {cpu: 2, memory: 8}, requests: {memory: 2}}}",
        );
        let containers = Resources::of_containers(&spec, &LimitRanges::default()).unwrap();
        let pod = Resources::of_pod(&spec, &containers);
        assert_eq!((pod.limits["cpu"], pod.limits["memory"]), (5000, 9000));
        assert_eq!((pod.requests["cpu"], pod.requests["memory"]), (5000, 3000));
    }
}
