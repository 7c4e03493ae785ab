//! Inputs that differ between a laptop and CI for one and the same chart.

use crate::sift::release::Input;
use crate::sift::{Answer, Rule};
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
    Ok(match input.name() {
        "keyring" => true,
        "repositoryOpts" => input.path.len() > 1 && !input.path.ends_with(&["repo"]),
        "chart" => input.facts.is_same_chart || texts.is_some_and(is_same_file),
        "postrender" => texts.is_some_and(is_same_file),
        _ => false,
    })
}

fn is_same_file((before, after): (&str, &str)) -> bool {
    let is_path = |text: &str| text.starts_with(['/', '.']) || text.contains('\\');
    let name = |path: &str| {
        path.rsplit(['/', '\\'])
            .find(|part| !part.is_empty())
            .map(str::to_owned)
    };
    is_path(before) && is_path(after) && name(before) == name(after)
}

#[cfg(test)]
mod tests {
    use crate::sift::release::Facts;
    use crate::testing::release_verdicts;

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
