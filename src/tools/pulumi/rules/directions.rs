//! The annotations that tell Pulumi how to deploy, on an object that it takes over or stops patching.
//!
//! A program declares a ConfigMap that was made by hand, and adds `pulumi.com/skipAwait`. The
//! report shows what the deploy does to the existing data, and not that annotation
//! (`tests/cases/deploys/pulumi-creates-what-was-made-by-hand`).
//!
//! <https://www.pulumi.com/registry/packages/kubernetes/api-docs/apps/v1/deployment/>

use super::ChangeTest;

use crate::sift::{Rule, need};
use crate::value::FieldPath;

pub(super) const RULE: Rule<ChangeTest> = Rule::spurious(
    "deployer-directions",
    "The deploy takes this object over or stops patching it, and the annotation only tells Pulumi \
     how to deploy.",
    |state, field| {
        let comes_or_goes = state.is_new || state.is_patch && state.is_dropped;
        need(
            comes_or_goes,
            "The resource is in the stack, and stays there.",
        )?;
        need(is_direction(field.path), "It is no annotation of Pulumi's.")
    },
);

fn is_direction(path: &FieldPath) -> bool {
    path.starts_with(&["metadata", "annotations"])
        && path
            .last_field()
            .is_some_and(|key| key.starts_with("pulumi.com/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_annotation_for_pulumi_is_a_direction() {
        assert!(is_direction(&FieldPath::of(&[
            "metadata",
            "annotations",
            "pulumi.com/skipAwait"
        ])));
    }

    #[test]
    fn data_under_such_a_key_is_none() {
        assert!(!is_direction(&FieldPath::of(&[
            "data",
            "pulumi.com/skipAwait"
        ])));
    }
}
