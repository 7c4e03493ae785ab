//! Which requests are sure to store nothing.
//!
//! <https://kubernetes.io/docs/reference/using-api/api-concepts/#dry-run>

use http::Method;
use percent_encoding::percent_decode_str;

use crate::kubernetes::Kind;

const DRY_RUN: &str = "dryRun=All";

/// How a request goes on to the cluster.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Passage {
    /// The path and the query.
    pub target: String,
    pub has_body: bool,
    /// The APIService that must name no server of its own, since one of those may ignore `dryRun`.
    pub api_service: Option<String>,
}

/// None for a request that must be refused.
pub(super) fn of(method: &Method, target: &str, body: &[u8]) -> Option<Passage> {
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    let parts = Vec::from_iter(decoded.split('/').filter(|part| !part.is_empty()));
    let as_it_is = |has_body| Passage {
        target: target.to_owned(),
        has_body,
        api_service: None,
    };
    match *method {
        _ if parts.iter().any(|part| matches!(*part, "." | "..")) => None,
        Method::GET => (!is_proxied(&parts)).then(|| as_it_is(false)),
        Method::POST if is_self_review(&parts) => Some(as_it_is(true)),
        Method::POST | Method::PUT | Method::PATCH if is_dry_run(query) => {
            dry_run(path, &parts, query)
        }
        // The server ignores the query of a deletion that has a body, so that is left behind.
        Method::DELETE if is_dry_run(query) && body.is_empty() || asks_for_dry_run(body) => {
            Some(Passage {
                has_body: false,
                ..dry_run(path, &parts, query)?
            })
        }
        _ => None,
    }
}

/// A GET of the `proxy` subresource reaches a workload or a kubelet, which may take it as an order.
fn is_proxied(parts: &[&str]) -> bool {
    matches!(
        parts,
        ["api", _, "namespaces", _, _, _, "proxy", ..] | ["api", _, "nodes", _, "proxy", ..]
    )
}

/// A question about who the caller is, or what it may do.
fn is_self_review(parts: &[&str]) -> bool {
    let ["apis", group, _, resource] = *parts else {
        return false;
    };
    match group {
        "authentication.k8s.io" => resource == "selfsubjectreviews",
        "authorization.k8s.io" => {
            matches!(
                resource,
                "selfsubjectaccessreviews" | "selfsubjectrulesreviews"
            )
        }
        _ => false,
    }
}

pub(super) fn is_dry_run(query: &str) -> bool {
    query.split('&').any(|option| option == DRY_RUN)
}

fn asks_for_dry_run(delete_options: &[u8]) -> bool {
    let options = serde_json::from_slice::<serde_json::Value>(delete_options);
    options.is_ok_and(|options| options["dryRun"][0] == "All")
}

fn dry_run(path: &str, parts: &[&str], query: &str) -> Option<Passage> {
    let (group, version, rest) = match parts {
        ["api", version, rest @ ..] => ("", version, rest),
        ["apis", group, version, rest @ ..] => (*group, version, rest),
        _ => return None,
    };
    let resource = match rest {
        ["namespaces", _, inside @ ..] if !inside.is_empty() => inside,
        _ => rest,
    };
    // Other subresources, such as `exec`, act whatever the query says.
    if !matches!(resource, [_] | [_, _] | [_, _, "status" | "scale"]) {
        return None;
    }
    // The query is made anew, so that nothing in it can keep the server from reading `dryRun`.
    let option = |name: &str| query.split('&').find(|option| option.starts_with(name));
    let kept = [
        "fieldManager=",
        "fieldValidation=",
        "force=",
        "labelSelector=",
    ];
    let options = Vec::from_iter(
        [DRY_RUN]
            .into_iter()
            .chain(kept.into_iter().filter_map(option)),
    );
    let is_built_in =
        group.is_empty() || Kind::new(&format!("{group}/{version}"), "").is_built_in();
    Some(Passage {
        target: format!("{path}?{}", options.join("&")),
        has_body: true,
        api_service: (!is_built_in).then(|| format!("{version}.{group}")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passage(request: &str, body: &str) -> Option<Passage> {
        let (method, target) = request.split_once(' ').unwrap();
        of(&method.parse().unwrap(), target, body.as_bytes())
    }

    #[test]
    fn reads_reviews_and_dry_runs_pass() {
        for request in [
            "GET /api/v1/namespaces/shop/services/proxy",
            "GET /api/v1/namespaces/proxy/pods/web/log",
            "POST /apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
            "POST /api/v1/namespaces?dryRun=All",
            "PUT /apis/apps/v1/namespaces/shop/deployments/web/scale?dryRun=All",
        ] {
            assert_eq!(passage(request, "").unwrap().api_service, None, "{request}");
        }
    }

    #[test]
    fn what_may_have_an_effect_does_not() {
        for request in [
            "GET /api/v1/namespaces/shop/pods/web/proxy/quit",
            "GET /api/v1/nodes/one/%70roxy",
            "GET /api/v1/x/../nodes/one/proxy",
            "PATCH /api/v1/namespaces/shop",
            "POST /api/v1/namespaces?x=dryRun=All",
            "POST /apis/example.com/v1/selfsubjectaccessreviews",
            "POST /api/v1/namespaces/shop/pods/web/exec?dryRun=All",
            "POST /api/v1/nodes/one/proxy?dryRun=All",
            "DELETE /api/v1/namespaces/shop",
            "DELETE /api/v1/namespaces/shop?dryRun=All",
        ] {
            assert_eq!(passage(request, "{}"), None, "{request}");
        }
    }

    #[test]
    fn a_dry_deletion_goes_on_with_a_query_and_no_body() {
        let request = "DELETE /apis/example.com/v1/kilns/one?dryRun=";
        let expected = Passage {
            target: "/apis/example.com/v1/kilns/one?dryRun=All".into(),
            has_body: false,
            api_service: Some("v1.example.com".into()),
        };
        assert_eq!(passage(request, r#"{"dryRun": ["All"]}"#), Some(expected));
    }
}
