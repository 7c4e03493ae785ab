//! Inputs that differ between a laptop and CI for one and the same chart.

use super::Input;
use crate::sift::{Answer, Rule, need};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "machine-dependent",
    "The input is a path or a credential of the machine that runs the deploy, and names the \
     same chart.",
    applies,
);

fn applies(input: &Input<'_>) -> Answer {
    let texts = input
        .before
        .and_then(Value::as_str)
        .zip(input.after.and_then(Value::as_str));
    need(
        match input.name() {
            "keyring" => true,
            "repositoryOpts" => input.path.len() > 1 && !input.path.ends_with(&["repo"]),
            "chart" => input.facts.is_same_chart || texts.is_some_and(is_same_file),
            "postrender" => texts.is_some_and(is_same_file),
            _ => false,
        },
        "It is no path to the same file, and no credential.",
    )
}

/// An absolute path is one machine's; two relative ones are the same only if they read the same.
fn is_same_file((before, after): (&str, &str)) -> bool {
    let is_absolute = |text: &str| text.starts_with('/') || text.get(1..3) == Some(":\\");
    let parts = |path: &'_ str| {
        path.split(['/', '\\'])
            .filter(|part| !matches!(*part, "" | "."))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let (old, new) = (parts(before), parts(after));
    old == new || (is_absolute(before) || is_absolute(after)) && old.last() == new.last()
}

#[cfg(test)]
mod tests {
    use super::super::{Facts, release_verdicts};

    #[test]
    fn excuses_the_same_folder_elsewhere() {
        assert_eq!(
            release_verdicts(
                "chart: /home/dev/shop/api",
                "chart: ./api/",
                &Facts::default()
            ),
            ["machine-dependent"]
        );
    }

    #[test]
    fn another_chart_or_repository_is_real() {
        assert_eq!(
            release_verdicts(
                "{chart: ./api, repositoryOpts: {repo: a}}",
                "{chart: ./web, repositoryOpts: {repo: b}}",
                &Facts::default()
            ),
            ["real"; 2]
        );
    }
}
