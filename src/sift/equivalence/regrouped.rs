//! Lists whose items each stand for every combination of their own lists, so that the same
//! combinations can be grouped in many ways.
//! <https://kubernetes.io/docs/reference/access-authn-authz/extensible-admission-controllers/#matching-requests-rules>

use std::collections::BTreeSet;

use crate::sift::{Answer, Field, Rule, need};
use crate::value::{Side, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "regrouped",
    "A webhook's rules match the same requests, or Endpoints list the same addresses and ports, \
     grouped in another way.",
    applies,
);

/// Beyond this, spelling the combinations out is not worth the memory.
const MOST_COMBINATIONS: usize = 10_000;

/// One choice from each list of an item, as text.
type Combination = Vec<String>;

/// The lists of one item.
type Choices = fn(&Value) -> Vec<Vec<String>>;

fn applies(field: &Field<'_>) -> Answer {
    let kind = field.kind();
    let (list, choices): (_, Choices) = if kind.group() == "admissionregistration.k8s.io"
        && field.path.starts_with(&["webhooks", "[]", "rules"])
    {
        (field.path.prefix(3), choices_of_rule)
    } else if kind.is("Endpoints") && field.path.starts_with(&["subsets"]) {
        (field.path.prefix(1), choices_of_subset)
    } else {
        return Err("It is neither in a webhook's rules nor in the subsets of Endpoints.".into());
    };
    // A default that is filled in is for another rule to count.
    let is_filled_in =
        field.before.is_none() && matches!(field.path.last_field(), Some("scope" | "protocol"));
    let all = |body, side| combinations(list.follow(body, side)?.items_at(&[]), choices);
    need(
        !is_filled_in
            && all(field.recorded, Side::Before)
                .is_some_and(|before| Some(before) == all(field.other, Side::After)),
        "The two sides do not stand for the same combinations.",
    )
}

fn combinations(items: &[Value], choices: Choices) -> Option<BTreeSet<Combination>> {
    let mut all = BTreeSet::new();
    for lists in items.iter().map(choices) {
        let mut partial = vec![Combination::new()];
        for list in lists {
            if all.len() + partial.len() * list.len() > MOST_COMBINATIONS {
                return None;
            }
            partial = partial
                .iter()
                .flat_map(|start| {
                    list.iter()
                        .map(|choice| [&start[..], std::slice::from_ref(choice)].concat())
                })
                .collect();
        }
        all.extend(partial);
    }
    Some(all)
}

fn choices_of_rule(rule: &Value) -> Vec<Vec<String>> {
    let list = |name: &str| {
        rule.items_at(&[name])
            .iter()
            .map(|item| item.expose().to_string())
            .collect()
    };
    let scope = rule.str_at(&["scope"]).unwrap_or("*");
    vec![
        list("apiGroups"),
        list("apiVersions"),
        list("operations"),
        list("resources"),
        vec![scope.to_owned()],
    ]
}

fn choices_of_subset(subset: &Value) -> Vec<Vec<String>> {
    let addresses = |name: &'static str| {
        subset
            .items_at(&[name])
            .iter()
            .map(move |address| format!("{name} {}", address.expose()))
    };
    let port = |port: &Value| {
        let part = |name: &str| {
            port.get(name)
                .and_then(Value::scalar_text)
                .unwrap_or_default()
        };
        let protocol = port.str_at(&["protocol"]).unwrap_or("TCP");
        format!(
            "{} {} {protocol} {}",
            part("name"),
            part("port"),
            part("appProtocol")
        )
    };
    // A subset with no ports still lists its addresses.
    let ports = subset
        .items_at(&["ports"])
        .iter()
        .map(port)
        .chain([String::new()]);
    vec![
        addresses("addresses")
            .chain(addresses("notReadyAddresses"))
            .collect(),
        ports.collect(),
    ]
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn rewritten(versions: &[&str]) -> Vec<&'static str> {
        let body = |versions: &[&str]| {
            let rest = "apiGroups: [a], operations: [CREATE], resources: [b]";
            let rules = versions
                .iter()
                .map(|list| format!("{{apiVersions: [{list}], {rest}}}"));
            format!(
                "webhooks: [{{name: w, rules: [{}]}}]",
                Vec::from_iter(rules).join(", ")
            )
        };
        Scene::new(
            "ValidatingWebhookConfiguration",
            &body(&["v1, v2"]),
            &body(versions),
        )
        .owned("kubectl-edit", "webhooks/name=w/rules")
        .drift()
    }

    #[test]
    fn excuses_one_rule_for_each_version() {
        assert_eq!(rewritten(&["v1", "v2"]), ["regrouped"; 2]);
    }

    #[test]
    fn a_version_that_is_lost_is_real() {
        assert_eq!(rewritten(&["v1"]), ["real"]);
    }
}
