//! Drift that a refresh has copied into the stack.
//!
//! `pulumi refresh` writes the live value of each declared field into the stack's inputs. The
//! record then agrees with the cluster, and comparing the two finds nothing. One trace is left: the
//! field belongs to the tool that made the edit, and no longer to Pulumi. A preview settles the
//! doubt, since it has what the program says.
//!
//! Say that the program has `image: web:1`, someone runs `kubectl set image` with `web:hotfix`, and
//! a nightly job refreshes. The export and the cluster both say `web:hotfix`, and `kubectl-set`
//! owns it. Alone, that is unknown (`tests/cases/pulumi/refresh-absorbed-an-edit`). With a preview
//! that says `web:1`, it is drift (`tests/cases/pulumi-edited/absorbed-edit-settled-by-preview`).
//!
//! <https://www.pulumi.com/docs/iac/cli/commands/pulumi_refresh/>

use super::places::Places;
use crate::diff::Difference;
use crate::kubernetes::{LiveObject, Manager};
use crate::model::Verdict;
use crate::sift::{About, Judged, Judgement, Pair, Role, is_same_value};
use crate::tools::pulumi::deployer::StackResource;
use crate::value::{FieldPath, Side, Value};

pub(super) const RULE: About = About {
    id: "refresh-absorbed",
    verdict: Verdict::Unknown,
    reason: "Another tool took this field over, and a refresh may have copied the edit into the \
             stack. A preview shows whether the program agrees: pass --pulumi-preview or --preview.",
};

pub(crate) fn find<'a>(
    state: &StackResource,
    pair: Pair<'a>,
    judged: &[Judged<'_>],
) -> Vec<Judged<'a>> {
    let role = |manager| pair.role(manager);
    let managers = pair.live.managers.iter();
    let editors = managers.filter(|manager| is_editor(state, manager, role(manager)));
    let is_theirs_alone = |path: &FieldPath| {
        pair.live
            .owners(path)
            .iter()
            .all(|owner| role(owner.manager) != Role::Deployer)
    };
    let (mut found, mut places) = (Vec::new(), Places::default());
    for path in editors
        .flat_map(|editor| editor.leaves_in(Some(pair.recorded), &pair.live.body))
        .chain(scaled_to_zero(pair.live))
    {
        if is_as_recorded(pair, &path, judged)
            && !places.cover(&path)
            && is_theirs_alone(&path)
            && let Some(doubt) = judge(pair, path.clone())
        {
            places.add(&path);
            found.push(doubt);
        }
    }
    found
}

/// Whether what this entry owns of the declared fields may be an edit.
pub(super) fn is_editor(state: &StackResource, manager: &Manager, role: Role) -> bool {
    state.predates_write_by(manager)
        && match role {
            Role::Person | Role::Unrecognised => true,
            // Each patch in a stack has a manager of its own.
            Role::OtherDeployer => !manager.name.starts_with("pulumi-"),
            Role::Deployer | Role::Restorer | Role::Controller => false,
        }
}

/// A refresh would have copied whatever differs, save for what was added inside a map or a list.
fn is_as_recorded(pair: Pair<'_>, path: &FieldPath, judged: &[Judged<'_>]) -> bool {
    let is_edit = |one: &Judged<'_>| {
        path.contains(&one.difference.path)
            && (one.difference.before.is_some() || one.judgement.verdict() != Verdict::Spurious)
    };
    match path.follow(pair.recorded, Side::Before) {
        None => false,
        recorded if recorded == path.follow(&pair.live.body, Side::After) => true,
        Some(Value::Map(_) | Value::List(_)) => !judged.iter().any(is_edit),
        Some(_) => false,
    }
}

/// The server drops the owner of `replicas` on a scale to zero, so that edit has no author to find.
pub(super) fn scaled_to_zero(live: &LiveObject) -> Option<FieldPath> {
    let is_zero = live.body.at(&["spec", "replicas"]) == Some(&Value::Int(0));
    is_zero
        .then(|| FieldPath::of(&["spec", "replicas"]))
        .filter(|path| !live.managers.is_empty() && live.owners(path).is_empty())
}

fn judge(pair: Pair<'_>, path: FieldPath) -> Option<Judged<'_>> {
    let recorded = path.follow(pair.recorded, Side::Before)?;
    let live = path.follow(&pair.live.body, Side::After)?;
    let (before, judgement) = match pair.declared.desired() {
        None => (recorded, (&RULE).into()),
        Some(desired) => {
            let wanted = path.follow(desired, Side::Before)?;
            if wanted == recorded || is_same_value(&pair.declared.id.kind, &path, wanted, recorded)
            {
                return None;
            }
            (
                wanted,
                if wanted.is_partly_opaque() {
                    (&RULE).into()
                } else {
                    Judgement::REAL
                },
            )
        }
    };
    let mut judged = Judged::new(Difference::new(path, Some(before), Some(live)), judgement);
    if judged.judgement.rule.is_none() {
        judged.note = Some(
            "A refresh copied this edit into the stack; the program has the first value."
                .to_owned(),
        );
    }
    pair.attribute(&mut judged);
    Some(judged)
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn refreshed() -> Scene {
        Scene::new("Pod", "spec: {image: fix}", "spec: {image: fix}")
            .owned("kubectl-set", "spec/image")
            .in_stack()
    }

    #[test]
    fn doubts_an_equal_field_that_a_person_owns() {
        assert_eq!(refreshed().drift(), ["refresh-absorbed"]);
    }

    #[test]
    fn a_preview_settles_it_either_way() {
        assert!(
            refreshed()
                .with_desired("spec: {image: fix}")
                .drift()
                .is_empty()
        );
        assert_eq!(
            refreshed().with_desired("spec: {image: v1}").drift(),
            ["real"]
        );
    }
}
