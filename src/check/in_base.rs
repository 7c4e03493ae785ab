//! Marks the changes that deploying the base would make too. They are merged already, and so are
//! not the work of the branch.

use std::collections::HashMap;

use super::Survey;
use crate::model::{BaseView, Comparison, Declared, Outcome, agree_at};
use crate::value::FieldPath;

pub(super) fn mark(survey: &Survey<'_>, mut outcome: Outcome) -> Outcome {
    let mut by_subject: HashMap<_, Vec<&Declared>> = HashMap::new();
    for declaration in survey.declarations() {
        let declared = declaration.declared();
        if (declared.plan.as_ref()).is_some_and(|plan| !matches!(plan.base, BaseView::Unknown)) {
            let key = (&declaration.cluster().label, &declared.id);
            by_subject.entry(key).or_default().push(declared);
        }
    }
    let changes = (outcome.findings.iter_mut()).filter(|it| it.comparison == Comparison::Change);
    for change in changes {
        let key = (&change.subject.cluster, &change.subject.id);
        let is_its_own = |it: &&&Declared| it.facts.declared_by == change.declared_by;
        let own = Vec::from_iter(
            by_subject
                .get(&key)
                .into_iter()
                .flatten()
                .filter(is_its_own),
        );
        if !own.is_empty() {
            let path = &change.difference.path;
            change.in_base = own.iter().all(|declared| is_in_base(declared, path));
        }
    }
    outcome
}

fn is_in_base(declared: &Declared, path: &FieldPath) -> bool {
    let base = declared.plan.as_ref().map(|plan| &plan.base);
    match (base, declared.desired()) {
        (Some(BaseView::Same), _) | (Some(BaseView::Absent), None) => true,
        (Some(BaseView::Body(base)), Some(desired)) => agree_at(path, base, desired),
        _ => false,
    }
}
