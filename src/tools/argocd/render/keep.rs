//! Keeps drift in what an Application renders from a chart.

use std::any::Any;

use super::Release;
use crate::kubernetes::ObjectId;
use crate::model::Outcome;
use crate::tools::argocd::rendered::RenderedObject;
use crate::tools::helm::engine::Unrecorded;
use crate::tools::helm::engine::keep::{
    Bench, Form, Home, Keeping, Layer, Template, by_release, unrendered,
};
use crate::tools::{Hotfix, Proposal};
use crate::value::{FieldPath, Value};

pub(in crate::tools::argocd) fn propose<'a>(
    hotfixes: &'a [Hotfix<'a>],
    keeping: &Keeping<'a>,
) -> Vec<Proposal<'a>> {
    let object =
        |hotfix: &'a Hotfix<'a>| (hotfix.deployer as &dyn Any).downcast_ref::<RenderedObject>();
    let mut all = Vec::new();
    for (release, hotfixes) in by_release(hotfixes, |it| object(it)?.release.as_deref()) {
        let Some(application) = object(hotfixes[0]).map(|it| &it.deploy.application) else {
            continue;
        };
        let renderer = &release.shared.renderer;
        let propose = |request: Unrecorded<'_>| {
            let bench = Bench {
                name: &release.name,
                namespace: &release.namespace,
                chart: request.chart,
                values: request.values,
                render: &|values| renderer.render_unrecorded(&Unrecorded { values, ..request }),
                rerender: &|is_second| {
                    if is_second {
                        Vec::new()
                    } else {
                        renderer.rerender_unrecorded(&request)
                    }
                },
                layers: layers(release, application, hotfixes[0]),
                per_run: &[],
            };
            Ok(keeping.propose(&bench, &hotfixes))
        };
        let proposed = release.with_request(keeping.secrets, &mut Outcome::default(), propose);
        all.extend(proposed.unwrap_or_else(|problem| unrendered(&hotfixes, &problem)));
    }
    all
}

fn layers(release: &Release, application: &ObjectId, sample: &Hotfix<'_>) -> Vec<Layer> {
    let mut declarations = sample.others.iter().filter(|(it, _)| it.id == *application);
    // What the template of a set spells out, it does for all its Applications.
    let set = declarations.find_map(|(it, _)| it.facts.declared_by.detail("applicationSet"));
    let home = match set {
        Some(name) => Home::Closed(format!("the template of the ApplicationSet {name}")),
        None => Home::Object(application.clone()),
    };
    let settings = &release.settings;
    let has_object = settings
        .get("valuesObject")
        .is_some_and(|it| it.as_map().is_some());
    let inline = match settings.get("values").and_then(Value::as_str) {
        Some(_) if !has_object => ("values", Form::Text),
        _ => ("valuesObject", Form::Map),
    };
    let stated = [inline, ("parameters", Form::Assignments)].map(|(key, form)| {
        let key = FieldPath::of(&[key]);
        Layer {
            at: release.place.join(key.steps()),
            ..Layer::within(home.clone(), settings, key, form)
        }
    });
    let template = set.map(|name| {
        let siblings = sample.others.iter().filter(|(it, _)| {
            it.id != *application && it.facts.declared_by.detail("applicationSet") == Some(name)
        });
        let bodies = siblings.filter_map(|(it, _)| it.desired().or(it.recorded.as_ref()));
        Template::Set {
            name: name.to_owned(),
            siblings: bodies.cloned().collect(),
        }
    });
    let files = release.layers.files().map(|it| Layer {
        template: template.clone(),
        ..Layer::file(it, usize::from(set.is_none()))
    });
    files.chain(stated).collect()
}
