//! Values that helmfile takes from outside its files: from a `ref+` address, a secrets file, any
//! other file, a command or the environment.
//!
//! It gets them in its own process, and prints them like any other. So once its files take
//! anything, each free text that they do not hold themselves counts as taken.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use wildmatch::WildMatch;

use crate::input;
use crate::secrets::Doubt;
use crate::value::Value;

pub(super) const REASON: &str = "helmfile may have fetched it from a secret store";
const REFERENCE: &str = "ref+";
const FROM_A_VARIABLE: &str = "helmfile may have taken it from an environment variable";
/// helmfile's template functions that fetch. A file that is read may hold a secret or a reference.
const FETCHING: [&str; 5] = [
    "fetchSecretValue",
    "expandSecretRefs",
    "exec",
    "envExec",
    "readFile",
];
const READING_A_VARIABLE: [&str; 3] = ["env", "requiredEnv", "expandenv"];

/// `built` is what `helmfile build` prints, and `states` are its documents, each with its helmfile.
/// None if all values are in the helmfile's own files.
pub(super) fn doubt(built: &str, states: &[(&str, Value)]) -> Option<Doubt> {
    let (mut doubt, mut reads_variables) = (Doubt::total(REASON), false);
    doubt.is_fetched = built.contains(REFERENCE);
    for (file, state) in states {
        let (file, names) = (Path::new(file.trim()), named_files(state));
        // A file from elsewhere cannot be searched.
        doubt.is_fetched |= names.iter().any(|name| name.contains("://"));
        doubt.is_fetched |= sets_from_a_file(state);
        let folder = file.parent().unwrap_or(Path::new(""));
        let others = names.iter().flat_map(|name| matching(&folder.join(name)));
        for file in others.chain([file.to_owned()]) {
            let text = input::read_text(&file).unwrap_or_default();
            doubt.is_fetched |=
                text.contains(REFERENCE) || text.contains("secrets:") || calls(&text, &FETCHING);
            reads_variables |= calls(&text, &READING_A_VARIABLE);
            // `ref+echo://` has the value in its address.
            let words = text.split_whitespace().filter(|it| !it.contains(REFERENCE));
            words.for_each(|word| doubt.written.add(word));
        }
    }
    if reads_variables {
        allow_named_variables(&mut doubt);
    }
    if !doubt.is_fetched {
        doubt.reason = FROM_A_VARIABLE;
    }
    (doubt.is_fetched || reads_variables).then_some(doubt)
}

/// helmfile inherits our environment.
fn allow_named_variables(doubt: &mut Doubt) {
    let named: Vec<(String, String)> = std::env::vars_os()
        .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
        .filter(|(name, _)| name.contains(char::is_alphabetic) && doubt.written.covers(name))
        .collect();
    for (name, value) in named {
        doubt.allow_variable(&name, &value);
    }
}

/// Whether a template calls one of the functions. That includes a template that is quoted inside
/// another, which helmfile renders in a second pass.
fn calls(text: &str, functions: &[&str]) -> bool {
    let actions = text.split("{{").skip(1);
    (actions.filter_map(|rest| rest.split("}}").next()))
        .flat_map(|action| action.split(|c: char| !c.is_alphanumeric() && !"_.$\"".contains(c)))
        .any(|word| functions.contains(&word))
}

/// As with `set: [{name: relay, file: relay.txt}]`.
fn sets_from_a_file(state: &Value) -> bool {
    (state.items_at(&["releases"]).iter())
        .flat_map(|release| release.entries_at(&[]))
        .filter(|(key, _)| key.starts_with("set"))
        .flat_map(|(_, settings)| settings.items_at(&[]))
        .any(|setting| setting.str_at(&["file"]).is_some_and(|it| !it.is_empty()))
}

/// The files that a state takes values and settings from.
fn named_files(state: &Value) -> Vec<String> {
    let mut names = Vec::new();
    state.for_each_scalar("", &mut |key, name| {
        let is_file = matches!(key, "values" | "valuesTemplate" | "bases");
        names.extend(name.as_str().filter(|_| is_file).map(str::to_owned));
    });
    names.sort();
    names.dedup();
    names
}

fn matching(pattern: &Path) -> Vec<PathBuf> {
    let is_plain = |path: &&Path| !path.to_string_lossy().contains(['*', '?']);
    let start = pattern.ancestors().find(is_plain).unwrap_or(pattern);
    let depth = pattern.components().count() - start.components().count();
    let matcher = WildMatch::new(&pattern.to_string_lossy());
    let entries = WalkDir::new(start).max_depth(depth).into_iter().flatten();
    let paths = entries.map(walkdir::DirEntry::into_path);
    Vec::from_iter(paths.filter(|path| matcher.matches(&path.to_string_lossy())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::helmfile::upgrade::states_in;

    #[test]
    fn only_a_helmfile_that_fetches_is_in_doubt() {
        let folder = tempfile::tempdir().unwrap();
        let write =
            |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
        write("helmfile.yaml", "releases: [{values: ['web-*.yaml']}]");
        write("web-1.yaml", "mode: blue-7");
        let built = format!(
            "---\n#  Source: {}/helmfile.yaml\n\nreleases: [{{values: ['web-*.yaml']}}]",
            folder.path().display()
        );
        let states = states_in(&built).unwrap();
        assert!(doubt(&built, &states).is_none());

        write("web-2.yaml", "relay: ref+echo://walnut-73");
        let written = doubt(&built, &states).unwrap().written;
        assert!(written.covers("blue-7") && !written.covers("walnut-73"));
    }

    #[test]
    fn a_call_is_found_however_it_is_spaced() {
        for text in [
            "{{env \"A\"}}",
            "{{ \"A\"|env}}",
            "{{ (env\n`A`) }}",
            "{{`{{ env \"A\" }}`}}",
        ] {
            assert!(calls(text, &["env"]), "{text}");
        }
        for text in ["env: {{ .Values.env }} env ", "{{ $env := get \"env\" . }}"] {
            assert!(!calls(text, &["env"]), "{text}");
        }
    }
}
