//! What speaks against an edit, whatever it renders to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::edit::Draft;
use crate::model::Problem;
use crate::report::Redactor;
use crate::source::Checkout;

pub(super) struct Objector {
    redactor: Redactor,
    /// None also in a folder that git ignores as a whole, which is no part of that repository.
    checkout: Option<Checkout>,
    ignored: HashMap<PathBuf, bool>,
}

impl Objector {
    pub(super) fn new(redactor: Redactor) -> Self {
        let here = Path::new(".").canonicalize().unwrap_or_default();
        Self {
            redactor,
            checkout: Checkout::around_here().filter(|it| here == it.root() || !it.ignores(&here)),
            ignored: HashMap::new(),
        }
    }

    /// The edit is what leads from one draft to the next. `shown` has the values that it is meant to write.
    pub(super) fn against(
        &mut self,
        earlier: &Draft,
        later: &Draft,
        shown: &str,
    ) -> Option<Problem> {
        let cause = later.changes().find_map(|(file, change)| {
            let same = earlier.changes().find(|(other, _)| *other == file);
            let old = same.map(|(_, it)| it.after()).or(change.before());
            let (old, new) = (old.unwrap_or_default(), change.after());
            if old == new {
                return None;
            }
            // A tool may copy a whole list in order to add to it.
            let leaks = self.redactor.adds_a_secret(old, new, shown);
            let leak = leaks.then(|| "the edit would copy a secret into a file".to_owned());
            leak.or_else(|| self.against_editing(file))
        });
        cause.map(|cause| Problem::new(cause, ""))
    }

    fn against_editing(&mut self, file: &Path) -> Option<String> {
        let checkout = self.checkout.as_ref()?;
        let known = self.ignored.entry(file.to_owned());
        let name = file.strip_prefix(checkout.root()).unwrap_or(file).display();
        (known.or_insert_with(|| checkout.ignores(file)))
            .then(|| format!("git ignores {name}, so an edit there would not last"))
    }
}
