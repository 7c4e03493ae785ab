//! Which top-level module may import which. In one crate, the compiler would allow any.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

/// A module imports only those that stand before it, so data flows one way.
const LAYERS: &[(&str, &str)] = &[
    ("children", ""),
    ("memo", ""),
    ("progress", ""),
    ("value", ""),
    ("secrets", "value"),
    ("input", "value"),
    ("diff", "value"),
    ("edit", "value input"),
    ("kubernetes", "memo value secrets"),
    ("model", "value secrets kubernetes"),
    ("runtime", "children model"),
    ("scratch", "children model"),
    ("program", "model runtime"),
    ("sift", "memo value input diff kubernetes model"),
    ("forecast", "value diff kubernetes model sift"),
    ("obstacles", "value kubernetes model sift"),
    (
        "cluster",
        "memo value secrets input kubernetes model runtime scratch program",
    ),
    (
        "source",
        "memo progress value secrets input diff kubernetes model runtime scratch program sift \
         cluster",
    ),
    (
        "tools",
        "memo value secrets input edit diff kubernetes model runtime scratch program sift \
         forecast cluster source",
    ),
    ("config", "value input kubernetes model sift source tools"),
    ("report", "value secrets input kubernetes model sift source"),
    (
        "check",
        "memo progress value secrets input diff kubernetes model runtime scratch sift forecast \
         obstacles cluster source tools config report",
    ),
    (
        "repair",
        "value secrets input diff kubernetes model sift forecast cluster source tools config \
         report check",
    ),
    (
        "keep",
        "value secrets edit kubernetes model scratch sift source tools report check repair",
    ),
    ("accept", "value edit model config report repair"),
    ("github", "input report"),
    ("action", "input source tools config github"),
    (
        "cli",
        "children value secrets input edit model sift cluster source tools config report check \
         repair keep accept github action",
    ),
];

/// Only tests and the fuzzer compile these, and they reach everywhere.
const SCAFFOLDING: [&str; 4] = ["fuzzing", "lib", "main", "testing"];

#[test]
fn each_module_imports_what_the_table_says() {
    let table = LAYERS.iter().map(|(module, imports)| {
        let imports = imports.split_whitespace().map(str::to_owned);
        ((*module).to_owned(), imports.collect())
    });
    let (table, actual) = (BTreeMap::from_iter(table), imports());
    for (module, imports) in &actual {
        assert_eq!(Some(imports), table.get(module), "the imports of {module}");
    }
    assert!(actual.keys().eq(table.keys()), "a module has gone");
}

#[test]
fn the_table_has_no_cycle() {
    for (position, (module, imports)) in LAYERS.iter().enumerate() {
        for import in imports.split_whitespace() {
            let is_beneath = LAYERS[..position].iter().any(|(name, _)| *name == import);
            assert!(is_beneath, "{module} imports {import}, which is above it");
        }
    }
}

/// What the product's code names after `crate::`, by module.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let import = Regex::new(r"crate::(\{[^}]*\}|\w+)").unwrap();
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for entry in WalkDir::new(&source) {
        let file = entry.unwrap().into_path();
        let inside = file.strip_prefix(&source).unwrap().with_extension("");
        let parts = Vec::from_iter(inside.iter().map(|part| part.to_str().unwrap()));
        let is_code = file.extension().is_some_and(|ending| ending == "rs");
        if !is_code || SCAFFOLDING.contains(&parts[0]) || parts.contains(&"tests") {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let named = import.captures_iter(product).flat_map(|found| {
            let list = found.get(1).unwrap().as_str().trim_matches(['{', '}']);
            list.split(',')
                .filter_map(|it| it.trim().split("::").next())
        });
        let others = named.filter(|name| !["", parts[0], "testing"].contains(name));
        let of_module = imports.entry(parts[0].to_owned()).or_default();
        of_module.extend(others.map(str::to_owned));
    }
    imports
}
