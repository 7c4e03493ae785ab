//! The marks by which whatever applies manifests finds its objects again, to prune them. No
//! manifest has them, so an object that is created from one must take them from a neighbour.

use crate::kubernetes::{LiveObject, ObjectId};
use crate::value::Value;

/// Labels and annotations that are the same on every object of one deploy.
const SHARED: [(&str, &str); 14] = [
    ("labels", "applyset.kubernetes.io/part-of"),
    ("labels", "kustomize.toolkit.fluxcd.io/name"),
    ("labels", "kustomize.toolkit.fluxcd.io/namespace"),
    ("labels", "app.kubernetes.io/instance"),
    ("labels", "argocd.argoproj.io/instance"),
    ("annotations", "argocd.argoproj.io/installation-id"),
    ("labels", "kapp.k14s.io/app"),
    ("labels", "objectset.rio.cattle.io/hash"),
    ("annotations", "objectset.rio.cattle.io/id"),
    ("annotations", "config.k8s.io/owning-inventory"),
    ("labels", "app.kubernetes.io/managed-by"),
    ("annotations", "meta.helm.sh/release-name"),
    ("annotations", "meta.helm.sh/release-namespace"),
    ("labels", "skaffold.dev/run-id"),
];

const ARGO_CD_ID: &str = "argocd.argoproj.io/tracking-id";
const KAPP_ID: &str = "kapp.k14s.io/identity";

/// Gives the body of `id` the marks that `neighbour` has beyond its own `manifest`.
pub(crate) fn mark_like(body: &mut Value, id: &ObjectId, neighbour: &LiveObject, manifest: &Value) {
    let mut mark = |map: &str, key: &str, value: &dyn Fn(&str) -> String| {
        let place = ["metadata", map, key];
        if let Some(theirs) = neighbour.body.str_at(&place)
            && manifest.at(&place).is_none()
            && body.at(&place).is_none()
        {
            body.set_at(&place, value(theirs).as_str().into());
        }
    };
    for (map, key) in SHARED {
        mark(map, key, &str::to_owned);
    }
    let (kind, name) = (&id.kind, &id.name);
    let (group, namespace) = (kind.group(), id.namespace.as_deref());
    mark("annotations", ARGO_CD_ID, &|theirs| {
        let application = theirs.split(':').next().unwrap_or(theirs);
        // An object with no namespace is given the Application's.
        let of_neighbour = theirs
            .rsplit(':')
            .next()
            .and_then(|it| it.split('/').next());
        let namespace = namespace.or(of_neighbour).unwrap_or_default();
        format!("{application}:{group}/{}:{namespace}/{name}", kind.name)
    });
    mark("annotations", KAPP_ID, &|_| {
        let namespace = namespace.unwrap_or_default();
        format!(
            "v1;{namespace}/{group}/{}/{name};{}",
            kind.name, kind.api_version
        )
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    #[test]
    fn only_the_deployers_marks_are_taken_over_and_an_id_names_the_new_object() {
        let neighbour = LiveObject::from_value(yaml(
            "metadata:
               labels: {app.kubernetes.io/instance: own, kapp.k14s.io/app: '17', tier: web}
               annotations: {argocd.argoproj.io/tracking-id: 'shop:apps/Deployment:shop/web'}",
        ));
        let manifest = yaml("metadata: {labels: {app.kubernetes.io/instance: own}}");
        let id = yaml("{apiVersion: v1, kind: Service, metadata: {name: api, namespace: shop}}");
        let mut body = yaml("spec: {}");
        mark_like(
            &mut body,
            &ObjectId::of(&id).unwrap(),
            &neighbour,
            &manifest,
        );
        let marks = "{labels: {kapp.k14s.io/app: '17'},
                      annotations: {argocd.argoproj.io/tracking-id: 'shop:/Service:shop/api'}}";
        assert_eq!(body.get("metadata"), Some(&yaml(marks)));
    }
}
