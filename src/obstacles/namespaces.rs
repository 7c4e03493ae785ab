//! Each object needs its namespace, by the time that it is written and afterwards.

use super::{Deploy, Obstacle, Step, named};
use crate::kubernetes::ObjectId;
use crate::model::WhenNoNamespace;
use crate::value::Text;

pub(super) fn obstacles(deploy: &Deploy<'_>) -> Vec<Obstacle> {
    let mut found = deploy.in_each_namespace(|name, steps| of_new_objects(deploy, name, steps));
    found.extend(
        deploy
            .altering
            .iter()
            .filter_map(|step| of_deletion(deploy, *step)),
    );
    found
}

fn of_new_objects(deploy: &Deploy<'_>, name: &Text, steps: &[Step<'_>]) -> Vec<Obstacle> {
    let wish = |step: Step<'_>| step.declared.plan.as_ref().map(|it| it.when_no_namespace);
    let id = ObjectId::namespace(name);
    let is_made_for = |step: Step<'_>| {
        deploy.steps_of(&id).iter().any(|maker| {
            let is_too_late = maker.follows(step)
                || maker.shares_deployer_with(step)
                    && wish(step) == Some(WhenNoNamespace::FailAtOnce);
            maker.creates() && !is_too_late
        })
    };
    let new = steps.iter().copied().filter(|step| step.creates());
    let new = Vec::from_iter(new.filter(|step| !is_made_for(*step)));
    if new.is_empty() {
        return Vec::new();
    }
    let reason = match deploy.cluster.object(&id) {
        Ok(Some(live)) if live.is_terminating => format!(
            "The namespace `{name}` is being deleted, and takes no new object. Wait until it is \
             gone, and create it again."
        ),
        Ok(None)
            if steps
                .iter()
                .any(|it| wish(*it) == Some(WhenNoNamespace::Create)) =>
        {
            return Vec::new();
        }
        Ok(None) if deploy.steps_of(&id).iter().any(|it| it.creates()) => format!(
            "The namespace `{name}` does not exist, and the deploy needs it before it gets to \
             create it. Create it beforehand."
        ),
        Ok(None) => format!(
            "The namespace `{name}` does not exist. Create it, declare it, or tell the deployer to \
             create it."
        ),
        _ => return Vec::new(),
    };
    new.iter()
        .map(|step| step.fails("", reason.clone()))
        .collect()
}

fn of_deletion<'a>(deploy: &Deploy<'a>, step: Step<'a>) -> Option<Obstacle> {
    let id = step.id();
    if !(id.kind.is("Namespace") && step.live().is_some() && deploy.deletes(id)) {
        return None;
    }
    let mut inside = deploy.steps_in(Some(&id.name)).iter();
    let wanted = inside.find(|it| it.declared.desired().is_some() && !it.declared.is_hook)?;
    let reason = format!(
        "Deleting the namespace deletes all that is in it, and the {} is still declared there. \
         Keep the namespace.",
        named(wanted.id())
    );
    Some(step.fails("", reason))
}
