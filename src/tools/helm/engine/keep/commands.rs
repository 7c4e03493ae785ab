//! The `helm upgrade` commands in a script or a workflow, and which releases they are for.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::value::Value;

pub(super) static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\bhelm\d?\b([^\n;&|]*?)\s(?:upgrade|install)\s([^\n;&|]*)")
        .expect("the pattern is valid")
});
/// A variable of the shell, of make or of a workflow.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$?\{\{\s*([^\s}]*)[^}]*\}\}|\$+(?:\{(\w+)[^}]*\}|\((\w+)\)|(\w+))")
        .expect("the pattern is valid")
});
static LOOP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\bfor\s+(\w+)\s+in\b|\bwhile\b[^\n;]*\bread\s([\w -]+)|\b(matrix\.[\w.-]+)")
        .expect("the pattern is valid")
});

pub(super) struct Command {
    /// Each variable is spelled `${name}`.
    pub words: Vec<String>,
    /// The release's name, namespace and context, as far as it states them.
    pub target: [Option<String>; 3],
    /// The variables in those that a loop sets.
    turns: Vec<String>,
}

impl Command {
    pub(super) fn all_in(script: &str) -> Vec<Self> {
        let loops = LOOP
            .captures_iter(script)
            .flat_map(|it| group(&it).split_whitespace());
        let loops = Vec::from_iter(loops.map(|it| format!("${{{it}}}")));
        let script = script.replace("\\\r\n", " ").replace("\\\n", " ");
        let script =
            VARIABLE.replace_all(&script, |it: &Captures<'_>| format!("${{{}}}", group(it)));
        // Flags may stand before the verb too.
        let read = |it: Captures<'_>| Self::of(&format!("{} {}", &it[2], &it[1]), &loops);
        COMMAND.captures_iter(&script).map(read).collect()
    }

    /// What a spec or a helmfile has under `releases`.
    pub(super) fn of_releases(document: &Value) -> Vec<Self> {
        let context = document.str_at(&["helmDefaults", "kubeContext"]);
        let command = |release: &Value| {
            let text = |key| release.str_at(&[key]);
            let files = ["values", "valueYamlFiles"].map(|key| release.items_at(&[key]));
            let files = files.into_iter().flatten().filter_map(Value::as_str);
            let target = [
                text("name"),
                text("namespace"),
                text("kubeContext").or(context),
            ];
            Self {
                words: files.map(str::to_owned).collect(),
                target: target.map(|it| it.map(str::to_owned)),
                turns: Vec::new(),
            }
        };
        Vec::from_iter(document.items_at(&["releases"]).iter().map(command))
    }

    fn of(arguments: &str, loops: &[String]) -> Self {
        const TAKE_A_WORD: &str =
            "-f --values -n --namespace --kube-context --kubeconfig --timeout --version --repo";
        let words = Vec::from_iter(words(arguments));
        let pairs = || [""].into_iter().chain(words.clone()).zip(words.clone());
        let after = |flags: &[&str]| pairs().find(|(flag, _)| flags.contains(flag));
        let name = pairs().find(|(flag, it)| {
            !it.starts_with('-') && !TAKE_A_WORD.split(' ').any(|it| it == *flag)
        });
        let target = [
            name,
            after(&["-n", "--namespace"]),
            after(&["--kube-context"]),
        ]
        .map(|it| it.map(|(_, word)| word.to_owned()));
        let is_used = |name: &&String| target.iter().flatten().any(|it| it.contains(*name));
        Self {
            turns: loops.iter().filter(is_used).cloned().collect(),
            words: words.iter().copied().map(str::to_owned).collect(),
            target,
        }
    }

    /// Whether the file that a word names may go to the release `own` and to no other. A variable
    /// may be anything, but a loop deploys several releases.
    pub(super) fn may_give_only_to(&self, own: [&str; 3], word: &str) -> bool {
        let fits = |(stated, own): (&Option<String>, &str)| {
            stated
                .as_ref()
                .is_none_or(|it| it == own || it.contains('$'))
        };
        self.target.iter().zip(own).all(fits) && self.turns.iter().all(|it| word.contains(it))
    }
}

/// The text of whichever alternative has matched.
fn group<'a>(found: &Captures<'a>) -> &'a str {
    let first = found.iter().skip(1).flatten().next();
    first.map_or("", |it| it.as_str())
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| it.is_whitespace() || "\"',=[]".contains(it))
        .filter(|it| !it.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_another_releases_by_its_name_namespace_context_or_loop() {
        for (script, is_ours) in [
            ("helm upgrade --install -n prod api ./chart", true),
            ("helm upgrade -f a \"$APP\" ./chart --namespace=$NS", true),
            ("helm upgrade api ./chart --namespace staging", false),
            ("helm upgrade --install web api --set tag=$TAG", false),
            ("helm upgrade api . --kube-context eu", true),
            ("helm --kube-context us upgrade api .", false),
            ("for it in a b; do helm upgrade $it .; done", false),
            ("for try in 1 2; do helm upgrade $APP .; done", true),
            ("for file in a b; do helm upgrade $file .; done", true),
            ("helm upgrade api . -n ${{ matrix.stage }}", false),
        ] {
            let command = &Command::all_in(script)[0];
            let found = command.may_give_only_to(["api", "prod", "eu"], "${file}.yaml");
            assert_eq!(found, is_ours, "{script}");
        }
    }
}
