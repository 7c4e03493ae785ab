//! With no cluster, a branch that edits no file of any source changes nothing, and nothing need be
//! built. Once it edits one, all are, since the forecast holds a change against the other objects.

use std::path::PathBuf;

use super::{Base, Checkout, Declarations, Roots, SourceContext};
use crate::input;

pub(crate) const UNEDITED: &str = "paths that are as the base has them, and so were not built";

/// None unless that is proved.
pub(super) fn all(roots: &Roots, context: &SourceContext<'_>) -> Option<Declarations> {
    let Base::Commit {
        reference,
        is_default,
    } = &roots.base
    else {
        return None;
    };
    let is_worth_it = context.is_offline && roots.files.iter().any(|it| it.is_built());
    let checkout = Checkout::around_here().filter(|_| is_worth_it && roots.rendered.is_empty())?;
    let commit = checkout.commit(reference)?;
    let paths = Vec::from_iter(roots.files.iter().map(|it| it.path().to_owned()));
    // A workflow that has checked out the base itself must be told so.
    if *is_default && checkout.commit("HEAD")? == commit || !checkout.is_as_in(&commit, &paths) {
        return None;
    }
    let inputs = roots.files.iter().map(|it| it.inputs(context.trust));
    let files = inputs.collect::<Option<Vec<_>>>()?.concat();
    let words = roots
        .following
        .controllers
        .iter()
        .flat_map(|it| it.words_of_apps());
    let words = Vec::from_iter(words);
    // An app reads other files, and so does a link.
    let stands_alone = |file: &PathBuf| {
        let text = input::read_text(file).unwrap_or_default();
        !file.is_symlink() && !words.iter().any(|word| text.contains(*word))
    };
    (checkout.is_as_in(&commit, &files) && files.iter().all(stands_alone)).then(|| {
        let mut found = Declarations::from_files(files);
        found.outcome.has_plan = true;
        found.outcome.pass_over(UNEDITED, paths.len());
        found
    })
}
