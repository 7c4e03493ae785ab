//! Drift that a refresh has copied into a state.
//!
//! A refresh writes live values into Pulumi's inputs, and into Terraform's typed resources. The
//! record then agrees with the cluster, and comparing the two finds nothing. One trace is left: the
//! field belongs to the tool that made the edit, and no longer to the deployer. A preview or a plan
//! settles the doubt, since it has what the code says.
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
use crate::value::{FieldPath, Side, Step, Value};

pub(crate) const RULE: About = About {
    id: "refresh-absorbed",
    verdict: Verdict::Unknown,
    reason: "Another tool took this field over, and a refresh may have copied the edit into the \
             state. A preview or a plan shows whether the code agrees: pass --preview or \
             --pulumi-preview.",
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Refresh {
    CopiesDeclaredFields,
    /// What was added by hand too.
    CopiesAll,
}

/// `is_editor` says whether what an entry owns of the record may be an edit.
pub(crate) fn find<'a>(
    pair: Pair<'a>,
    judged: &[Judged<'_>],
    is_editor: &dyn Fn(&Manager, Role) -> bool,
    refresh: Refresh,
) -> Vec<Judged<'a>> {
    let role = |manager| pair.role(manager);
    let managers = pair.live.managers.iter();
    let editors = managers.filter(|manager| is_editor(manager, role(manager)));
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
        let place = match refresh {
            Refresh::CopiesDeclaredFields => path.clone(),
            Refresh::CopiesAll => whole_addition(pair, &path),
        };
        if is_as_recorded(pair, &path, judged)
            && !places.cover(&path)
            && is_theirs_alone(&path)
            && let Some(doubt) = judge(pair, place.clone(), refresh)
        {
            places.add(&place);
            found.push(doubt);
        }
    }
    found
}

/// The outermost place around `path` that the code lacks. With no code to ask, an item whose key is
/// the editor's is taken to be new as a whole.
fn whole_addition(pair: Pair<'_>, path: &FieldPath) -> FieldPath {
    let Some(desired) = pair.declared.desired() else {
        return match path.steps() {
            [.., Step::Item(item), Step::Field(name)]
                if item.key.iter().any(|it| it.name == name) =>
            {
                path.ancestor(1)
            }
            _ => path.clone(),
        };
    };
    // A list that the code lacks still has items of which each is an edit by itself.
    let ends = (1..path.len()).filter(|length| path.steps()[*length].field().is_some());
    let is_missing =
        |it: &FieldPath| it.follow(desired, Side::Before).is_none() && !it.passes_opaque(desired);
    let missing = ends.map(|length| path.prefix(length)).find(is_missing);
    missing.unwrap_or_else(|| path.clone())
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
pub(crate) fn scaled_to_zero(live: &LiveObject) -> Option<FieldPath> {
    let is_zero = live.body.at(&["spec", "replicas"]) == Some(&Value::Int(0));
    is_zero
        .then(|| FieldPath::of(&["spec", "replicas"]))
        .filter(|path| !live.managers.is_empty() && live.owners(path).is_empty())
}

fn judge(pair: Pair<'_>, path: FieldPath, refresh: Refresh) -> Option<Judged<'_>> {
    let recorded = path.follow(pair.recorded, Side::Before)?;
    let live = path.follow(&pair.live.body, Side::After)?;
    let is_same = |it| it == recorded || is_same_value(&pair.declared.id.kind, &path, it, recorded);
    let desired = pair.declared.desired();
    let (before, judgement) = match desired.map(|desired| path.follow(desired, Side::Before)) {
        None => (Some(recorded), (&RULE).into()),
        Some(None) if refresh == Refresh::CopiesDeclaredFields => return None,
        Some(Some(wanted)) if is_same(wanted) => return None,
        Some(Some(wanted)) if wanted.is_partly_opaque() => (Some(wanted), (&RULE).into()),
        Some(wanted) => (wanted, Judgement::REAL),
    };
    let mut judged = Judged::new(Difference::new(path, before, Some(live)), judgement);
    if judged.judgement.rule.is_none() {
        judged.note = Some(
            "A refresh copied this edit into the state; the code has the first value.".to_owned(),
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
