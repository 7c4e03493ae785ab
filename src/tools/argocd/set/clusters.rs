//! The cluster generator, which yields parameters for each cluster that Argo CD has a Secret for.

use super::normalize;
use crate::kubernetes::Selector;
use crate::model::Problem;
use crate::tools::argocd::destination::{IN_CLUSTER, LOCAL_SERVER};
use crate::tools::argocd::render::Workshop;
use crate::value::Value;

/// The parameters, and why there may be more.
pub(super) fn generate(
    wanted: &Selector,
    workshop: &Workshop<'_>,
) -> (Vec<Value>, Option<Problem>) {
    let (registered, gap) = workshop.registered_clusters();
    let mut all =
        Vec::from_iter((registered.iter().filter(|it| wanted.selects(it))).map(parameters_of));
    let is_local = |cluster: &Value| cluster.str_at(&["server"]) == Some(LOCAL_SERVER);
    if wanted.is_empty() && !all.iter().any(is_local) {
        let mut secret = Value::empty_map();
        secret.set_at(&["data", "name"], IN_CLUSTER.into());
        secret.set_at(&["data", "server"], LOCAL_SERVER.into());
        all.push(parameters_of(&secret));
    }
    (all, gap)
}

fn parameters_of(secret: &Value) -> Value {
    let mut parameters = Value::empty_map();
    let text = |key| secret.str_at(&["data", key]).unwrap_or_default();
    for key in ["name", "server", "project"] {
        parameters.set_at(&[key], text(key).into());
    }
    parameters.set_at(&["nameNormalized"], normalize(text("name")).as_str().into());
    for place in [["metadata", "labels"], ["metadata", "annotations"]] {
        if let Some(map) = secret.at(&place) {
            parameters.set_at(&place, map.clone());
        }
    }
    parameters
}
