//! The parsers that we wrote, as functions of any bytes. `.fuzz/` drives them; a panic is a bug.

use crate::input::{self, yaml};
use crate::kubernetes::Quantity;
use crate::secrets::{Secrecy, Secrets};
use crate::tools::helm::engine::perturb::{Lookups, perturb};
use crate::tools::helm::engine::{Record, VersionRange, parse_manifest, set};
use crate::tools::{argocd, flux, json_pointer, terraform};
use crate::value::{FieldPath, Pattern, Step, Value};

/// Gives the bytes to the parser of that name.
pub fn parse(parser: &str, bytes: &[u8]) {
    let text = &*String::from_utf8_lossy(bytes);
    let (first, second) = text.split_once('\n').unwrap_or((text, ""));
    match parser {
        "yaml" => documents(text),
        "edit" => edit(first, second),
        "path" => path(first, second),
        "quantity" => drop(Quantity::parse(text).map(Quantity::in_thousandths)),
        "version" => {
            let _ = VersionRange::parse(first).map(|range| (range.is_open(), range.admits(second)));
        }
        "record" => record(bytes),
        "set" => drop(set::assign(&mut Value::empty_map(), text, &|text| {
            Ok(text.to_owned())
        })),
        "command" => drop(crate::tools::command::split(text, &mut |it| {
            Ok(Some(it.to_owned()))
        })),
        "flags" => crate::tools::command::exercise_flags(text),
        "actions" => crate::tools::helm::engine::exercise_actions(text),
        "pieces" => crate::tools::helm::engine::keep::exercise_pieces(first, second),
        "elision" => crate::report::exercise_elision(first, second),
        "template" => drop(perturb(text, Lookups::Emptied)),
        "printed" => printed(text),
        "catalogue" => crate::sift::exercise_catalogue(first, second),
        "terraform" => terraform::fuzz(text),
        "hcl" => drop((
            terraform::hcl::blocks(text),
            terraform::blocks::names_in(first),
        )),
        "jq" => drop((
            argocd::jq::patterns_of(text),
            json_pointer::pattern_of(text),
        )),
        "envsubst" => drop(flux::envsubst::expand(first, &mut |_| {
            Some(second.to_owned())
        })),
        "go" => drop(argocd::set::respell_strictly(text)),
        "selector" => drop(crate::kubernetes::Selector::parse(text)),
        "formats" => crate::kubernetes::validate::exercise_formats(text),
        "redactor" => redactor(first, second),
        other => panic!("there is no parser named {other}"),
    }
}

fn documents(text: &str) {
    let _ = (
        input::documents(text),
        yaml::Outline::all(text),
        parse_manifest(text),
    );
}

/// An edit gives the wanted value, or an error.
fn edit(wanted: &str, text: &str) {
    for wanted in yaml::documents(wanted).unwrap_or_default() {
        let _ = crate::edit::updated(text, 0, |value| {
            value.set_at(&["a"], wanted.value);
            Ok(())
        });
    }
}

/// Leaving out a program's messages moves no line.
fn printed(text: &str) {
    if let Ok(data) = input::without_messages(text.to_owned()) {
        assert_eq!(data.matches('\n').count(), text.matches('\n').count());
    }
}

/// Any key can be spelled in a path that reads back as a pattern for it.
fn path(pattern: &str, key: &str) {
    let path = FieldPath::of(&["data", key]).join(&[Step::index(key.len())]);
    let _ = pattern
        .parse::<Pattern>()
        .map(|pattern| (pattern.covers(&path), pattern.to_path()));
    assert!(
        path.spell(str::to_owned)
            .parse::<Pattern>()
            .is_ok_and(|pattern| pattern.covers(&path))
    );
}

fn record(bytes: &[u8]) {
    use base64::prelude::{BASE64_STANDARD, Engine};
    if let Ok(record) = Record::decode(&BASE64_STANDARD.encode(bytes)) {
        let _ = (record.time(), record.chart_defaults(), record.objects());
    }
}

fn redactor(secret: &str, text: &str) {
    let secrets = Secrets::default();
    secrets.add(secret, Secrecy::Credential);
    let problem = crate::model::Problem::new(text, "").quoting(&format!("{text}{secret}{text}"));
    crate::report::Redactor::new(&secrets, crate::report::Showing::All).reason(&problem);
}
