//! Has `helm template` execute Go templates, since it has the same engine and Sprig's functions.
//!
//! Each text becomes a file of a chart. Helm lacks two of Argo CD's functions and has its own way
//! with a missing key, so the actions in a text are first respelled.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::{Captures, Regex};
use serde_json::json;

use crate::model::Problem;
use crate::scratch::cannot_write;
use crate::tools::argocd::render::Workshop;
use crate::value::{Text, Value};

/// Go's option `missingkey`.
#[derive(Clone, Copy)]
pub(super) enum MissingKey {
    /// The key, and any key below it, prints as `<no value>`.
    Invalid,
    /// The key prints so, and a key below it is an error. Helm always does this.
    Zero,
    Error,
}

const QUOTED: &str = r#""(?:[^"\\]|\\.)*"|`[^`]*`|'(?:[^'\\]|\\.)+'|/\*(?s:.*?)\*/"#;

static ACTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(
        r"(?s)(\{{\{{)((?:{QUOTED}|.)*?)(\s-\}}\}}|\}}\}})"
    ))
    .expect("the pattern is valid")
});

/// A literal, a word with the fields that follow it, or any one character.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"(?s){QUOTED}|[)$\w.][\w.]*|.")).expect("the pattern is valid")
});

/// Every text with the first parameters, then every text with the second, and so on.
pub(super) fn execute(
    texts: &[Text],
    all_parameters: &[Value],
    missing: MissingKey,
    workshop: &Workshop<'_>,
) -> Result<Vec<Text>, Problem> {
    let folder = workshop.view.context.scratch.new_folder()?;
    let write = |name: &str, text: &str| std::fs::write(folder.join(name), text);
    let write_chart = || {
        std::fs::create_dir(folder.join("templates"))?;
        write("Chart.yaml", "{apiVersion: v2, name: set, version: 1.0.0}")?;
        write("templates/all.yaml", include_str!("go.tpl"))?;
        let mut texts = texts.iter().enumerate();
        texts.try_for_each(|(at, text)| write(&format!("templates/_{at}"), &respell(text, missing)))
    };
    write_chart().map_err(cannot_write)?;
    // As text, since Helm would drop the nulls of values.
    let parameters = Vec::from_iter(all_parameters.iter().map(|it| it.expose().to_string()));
    let values = json!({"texts": texts.len(), "parameters": parameters});
    let values = serde_json::from_value(values).unwrap_or_default();
    let printed = workshop.run_own_chart(&folder, &values).map_err(explain)?;
    let decode = |item: &Value| {
        let bytes = BASE64_STANDARD.decode(item.as_str().unwrap_or_default());
        Text::from_utf8_lossy(&bytes.unwrap_or_default())
    };
    Ok(printed.items_at(&["filled"]).iter().map(decode).collect())
}

/// Helm's message is about a chart that the user has never seen, save for its end.
fn explain(problem: Problem) -> Problem {
    let Some(words) = &problem.quote else {
        return problem;
    };
    let reason = words.rsplit("set/templates/").next().unwrap_or_default();
    let reason = reason.split_once(' ').map_or(reason, |(_, rest)| rest);
    super::invalid("its Go template fails").quoting(reason)
}

#[cfg(fuzzing)]
pub(crate) fn respell_strictly(text: &str) -> String {
    respell(text, MissingKey::Error)
}

fn respell(text: &str, missing: MissingKey) -> String {
    let respelled = ACTION.replace_all(text, |action: &Captures<'_>| {
        let inside = respell_action(&action[2], missing);
        format!("{}{inside}{}", &action[1], &action[3])
    });
    respelled.into_owned()
}

fn respell_action(action: &str, missing: MissingKey) -> String {
    // A named template takes one argument, so `slugify`'s become a list.
    const SLUGIFY: &str = r#" | include "argocd.slugify" "#;
    let (mut respelled, mut depth, mut slugified) = (String::new(), 0, Vec::new());
    for token in TOKEN.find_iter(action).map(|token| token.as_str()) {
        if token.starts_with(['|', ')']) && slugified.pop_if(|at| *at == depth).is_some() {
            respelled += SLUGIFY;
        }
        depth += i32::from(token == "(") - i32::from(token.starts_with(')'));
        match token {
            "normalize" => respelled += r#"include "argocd.normalize""#,
            "slugify" => {
                slugified.push(depth);
                respelled += "list";
            }
            _ if token.starts_with(['.', '$']) => respelled += &respell_fields(token, missing),
            _ => respelled += token,
        }
    }
    respelled + &SLUGIFY.repeat(slugified.len())
}

/// `chain` is like `.path.basename` or `$cluster.name`.
fn respell_fields(chain: &str, missing: MissingKey) -> String {
    let mut keys = chain.split('.');
    let start = keys.next().filter(|it| !it.is_empty()).unwrap_or(".");
    // One in capitals may be a method, as of a time, and so take arguments.
    let is_key = |key: &str| key.starts_with(|it: char| it.is_lowercase() || it == '_');
    if !keys.clone().all(is_key) {
        return chain.to_owned();
    }
    match missing {
        MissingKey::Zero => chain.to_owned(),
        MissingKey::Invalid => keys.fold(start.to_owned(), |map, key| format!("({map}).{key}")),
        // `required` refuses an empty text too, but not a list that holds one.
        MissingKey::Error => keys.fold(start.to_owned(), |map, key| {
            let require = format!(r#"required "no parameter has the key {key}""#);
            format!(r#"(pluck "{key}" {map} | chunk 1 | first | {require} | first)"#)
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn respells_actions_and_leaves_literals_and_other_text() {
        assert_eq!(
            respell(
                r#"a.b {{- printf "}} .x" (slugify 9 $.a.b) .5 | normalize -}} slugify"#,
                MissingKey::Invalid
            ),
            r#"a.b {{- printf "}} .x" (list 9 (($).a).b | include "argocd.slugify" ) .5 | include "argocd.normalize" -}} slugify"#
        );
    }
}
