//! The variables that Argo CD puts into parameters, images, labels and the paths of value files.
//!
//! <https://argo-cd.readthedocs.io/en/stable/user-guide/build-environment/>

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::value::{Text, Value};

const REVISION: &str = "ARGOCD_APP_REVISION";
/// The merge has no commit yet. The base gets the same, since every commit changes it.
const SOME_COMMIT: &str = "ffffffffffffffffffffffffffffffffffffffff";

pub(super) struct Environment(Vec<(&'static str, Text)>);

impl Environment {
    pub(super) fn of(name: &str, spec: &Value, source: &Value) -> Self {
        let text = |text: Option<&str>| Text::from(text.unwrap_or_default());
        Self(vec![
            ("ARGOCD_APP_NAME", name.into()),
            (
                "ARGOCD_APP_NAMESPACE",
                text(spec.str_at(&["destination", "namespace"])),
            ),
            ("ARGOCD_APP_PROJECT_NAME", text(spec.str_at(&["project"]))),
            ("ARGOCD_APP_SOURCE_PATH", text(source.str_at(&["path"]))),
            (
                "ARGOCD_APP_SOURCE_REPO_URL",
                text(source.str_at(&["repoURL"])),
            ),
            (
                "ARGOCD_APP_SOURCE_TARGET_REVISION",
                text(source.str_at(&["targetRevision"])),
            ),
            (REVISION, SOME_COMMIT.into()),
            ("ARGOCD_APP_REVISION_SHORT", SOME_COMMIT[..7].into()),
            ("ARGOCD_APP_REVISION_SHORT_8", SOME_COMMIT[..8].into()),
            ("$", "$".into()),
        ])
    }

    /// Any other variable is empty.
    pub(super) fn expand(&self, text: &str) -> String {
        static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\$(?:\{([^}]*)\}|([-*#$@!?0-9]|[A-Za-z0-9_]+))").expect("it is valid")
        });
        let expanded = VARIABLE.replace_all(text, |found: &Captures<'_>| {
            let name = found.get(1).or(found.get(2)).map(|it| it.as_str());
            let known = self.0.iter().find(|(known, _)| Some(*known) == name);
            known.map_or("", |(_, value)| value)
        });
        expanded.into_owned()
    }
}

/// Whether no render of ours can have what Argo CD's has.
pub(in crate::tools::argocd) fn names_the_revision(spec: &Value) -> bool {
    spec.any(&mut |it| it.as_str().is_some_and(|text| text.contains(REVISION)))
}
