//! Sets up a release that Helm has recorded, so that other values can be tried on it.

use std::any::Any;
use std::sync::Arc;

use super::lookup::find_again;
use super::stored::Stored;
use super::{ChartIntent, Intent, Release, ReleaseCheck, plan};
use crate::model::Problem;
use crate::source::ManagedObject;
use crate::tools::helm::engine::deployer::ReleaseObject;
use crate::tools::helm::engine::keep::{Bench, Keeping, by_release, unrendered};
use crate::tools::helm::engine::render::Renderer;
use crate::tools::helm::engine::{Driver, ReleaseInputs};
use crate::tools::{Hotfix, Proposal};
use crate::value::Value;

/// Leaves a release with its objects, once it has been checked.
pub(super) fn remember(mut release: Release, objects: &mut [ManagedObject]) {
    release.base = None;
    let release = Arc::new(release);
    for object in objects {
        if let Some(it) = (&mut *object.deployer as &mut dyn Any).downcast_mut::<ReleaseObject>() {
            it.release = Some(release.clone());
        }
    }
}

/// Answers for the objects of every release whose chart and values a source has.
pub(crate) fn propose<'a>(hotfixes: &'a [Hotfix<'a>], keeping: &Keeping<'a>) -> Vec<Proposal<'a>> {
    let release_of = |hotfix: &'a Hotfix<'a>| {
        let object: &ReleaseObject = (hotfix.deployer as &dyn Any).downcast_ref()?;
        object.release.as_deref().filter(|_| !object.is_from_crds)
    };
    let context = keeping.context;
    let renderer = Renderer::new(context.runtime.clone(), context.trust.clone());
    let mut all = Vec::new();
    for (release, hotfixes) in by_release(hotfixes, release_of) {
        let intent = match (&release.unrendered, &release.intent) {
            (Some(Ok(intent)), _) | (None, Some(Intent::Chart(intent))) => Ok(intent),
            (Some(Err(problem)), _) => Err(problem.clone()),
            (None, _) => continue,
        };
        let proposed =
            intent.and_then(|it| for_release(release, it, &hotfixes, &renderer, keeping));
        all.extend(proposed.unwrap_or_else(|problem| unrendered(&hotfixes, &problem)));
    }
    all
}

fn for_release<'a>(
    release: &Release,
    intent: &ChartIntent,
    hotfixes: &[&'a Hotfix<'a>],
    renderer: &Renderer,
    keeping: &Keeping<'a>,
) -> Result<Vec<Proposal<'a>>, Problem> {
    let handle = hotfixes[0].cluster;
    let namespace = release.namespace.as_ref().unwrap_or(&handle.namespace);
    // A check lets go of each record as soon as it can, so this one is read again.
    let (revisions, ()) = rayon::join(
        || find_again(&handle.cluster, release, namespace),
        || renderer.warm_up(),
    );
    let revisions = revisions?;
    let check = ReleaseCheck {
        context: keeping.context,
        secrets: keeping.secrets,
        driver: revisions.as_ref().map_or(Driver::Secret, |it| it.driver()),
        stored: Ok(revisions
            .map(|it| Stored::parse(it.decode()?))
            .transpose()?),
        handle,
        renderer,
        release,
        namespace,
    };
    let inputs = plan::inputs_over(intent, check.record(), &release.origin.skipped_changes)
        .with_login_of(release.stack.as_ref().map(|it| &it.inputs));
    plan::withhold_deployed_values(&check, intent, &inputs)?;
    let chart = renderer.chart(&inputs, &intent.folder)?;
    let render = |values: &Value| {
        let mut inputs: ReleaseInputs = inputs.clone();
        inputs.values = values.clone();
        plan::trial(&check, intent, &chart, &inputs)
    };
    let rerender = |is_second| plan::retrials(&check, intent, &chart, &inputs, is_second);
    let bench = Bench {
        name: &release.name,
        namespace: check.target_namespace(),
        chart: &chart,
        values: &inputs.values,
        render: &render,
        rerender: &rerender,
        layers: release.layers.as_ref().map(|it| it()).unwrap_or_default(),
        per_run: &release.per_run,
    };
    Ok(keeping.propose(&bench, hotfixes))
}
