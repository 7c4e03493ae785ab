//! Whether a controller or a Job that the deploy sets to work may make an object that no source
//! declares, as a Certificate makes its Secret.

use super::{Deploy, Step};
use crate::kubernetes::{ObjectId, pods};
use crate::value::Value;

/// For one that the deploy deletes. What named it before has not been making it.
pub(super) fn may_take_over<'a>(deploy: &Deploy<'a>, id: &'a ObjectId) -> bool {
    neighbours(deploy, id).any(|(step, result)| {
        let did_before = step.live().is_some_and(|live| names(step, &live.body, id));
        names(step, result, id) && !did_before
    })
}

/// For one that is missing, or that lacks a key.
pub(super) fn may_write<'a>(deploy: &Deploy<'a>, id: &'a ObjectId) -> bool {
    neighbours(deploy, id).any(|(step, result)| names(step, result, id))
}

fn neighbours<'a>(
    deploy: &Deploy<'a>,
    id: &'a ObjectId,
) -> impl Iterator<Item = (Step<'a>, &'a Value)> {
    let steps = deploy.steps_in(id.namespace.as_ref()).iter();
    let steps = steps
        .chain(deploy.steps_in(None))
        .filter(move |it| it.id() != id);
    steps.filter_map(|&step| Some((step, step.result()?)))
}

fn names(step: Step<'_>, body: &Value, id: &ObjectId) -> bool {
    let (own, name) = (step.id(), id.name.as_str());
    let mentions = |place: Option<&Value>, is_named: &dyn Fn(&str) -> bool| {
        place.is_some_and(|it| it.any(&mut |value| value.as_str().is_some_and(is_named)))
    };
    if !own.kind.is_built_in() {
        // Operators name what they make after the custom resource, as `db-app` is after `db`.
        return name.contains(own.name.as_str()) || mentions(Some(body), &|text| text == name);
    }
    let runs_once = own.kind.is("Job") || own.kind.is("Pod");
    let spec = pods::spec_of(&own.kind, body).filter(|_| runs_once);
    let is_told_to = spec
        .into_iter()
        .flat_map(pods::containers_of)
        .any(|container| {
            let variables = container
                .items_at(&["env"])
                .iter()
                .map(|it| it.get("value"));
            let mut places = variables.chain([container.get("command"), container.get("args")]);
            places.any(|place| mentions(place, &|text| text.contains(name)))
        });
    // An Ingress or a Service can ask for a certificate.
    let asks = [
        body.at(&["spec", "tls"]),
        body.at(&["metadata", "annotations"]),
    ];
    let is_asked_for = (own.kind.is("Ingress") || own.kind.is("Service"))
        && id.kind.is("Secret")
        && !is_mark(step, name)
        && asks
            .into_iter()
            .any(|place| mentions(place, &|text| text == name));
    is_told_to || is_asked_for
}

/// A release's own name is on each of its objects.
fn is_mark(step: Step<'_>, text: &str) -> bool {
    step.declared
        .facts
        .marks
        .iter()
        .any(|mark| mark.value == text)
}
