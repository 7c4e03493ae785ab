//! Finds the block that declares a resource. No state or plan has source positions, so this reads
//! the headers of the blocks in the module's own files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::input;
use crate::memo::Memo;
use crate::model::{Place, Route};
use crate::source::Trust;
use crate::value::FieldPath;

pub(super) struct Blocks<'a> {
    trust: &'a Trust,
    modules: Memo<PathBuf, Arc<Module>>,
}

/// A module's blocks by `TYPE.NAME` or `module.NAME`, with the `source` of each of the latter.
type Module = HashMap<String, (Place, Option<String>)>;

/// The start of a `resource` or a `module` block.
#[derive(Debug, PartialEq)]
pub(crate) struct Header {
    address: String,
    line: usize,
    source: Option<String>,
}

impl<'a> Blocks<'a> {
    pub(super) fn new(trust: &'a Trust) -> Self {
        Self {
            trust,
            modules: Memo::default(),
        }
    }

    /// A resource in a module that is fetched from elsewhere gets the block that calls the module.
    pub(super) fn find(&self, root: &Path, address: &str) -> Option<Place> {
        let (mut folder, mut nearest) = (root.to_owned(), None);
        for names in names_in(address).chunks(2) {
            let module = self
                .modules
                .get(folder.clone(), || Arc::new(self.read(&folder)));
            let Some((place, source)) = module.get(&names.join(".")) else {
                break;
            };
            nearest = Some(place.clone());
            match source.as_deref() {
                Some(path) if path.starts_with("./") || path.starts_with("../") => {
                    folder.push(path)
                }
                _ => break,
            }
        }
        nearest
    }

    /// A file that cannot be read costs only the positions in it.
    fn read(&self, folder: &Path) -> Module {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut files = Vec::from_iter(entries.map(|entry| entry.path()));
        // The later of two blocks counts, and an override only amends the block that it names.
        files.sort_by_key(|file| (!file.to_string_lossy().contains("override."), file.clone()));
        let mut module = Module::new();
        for file in files {
            let name = file.to_string_lossy();
            let (stem, is_json) = name
                .strip_suffix(".json")
                .map_or((&*name, false), |stem| (stem, true));
            let is_code = stem.ends_with(".tf") || stem.ends_with(".tofu");
            if !is_code || !file.is_file() || self.trust.admit_path(&file).is_err() {
                continue;
            }
            let (text, file) = (
                input::read_text(&file).unwrap_or_default(),
                Arc::from(&*file),
            );
            if is_json {
                add_json(&text, &file, &mut module);
                continue;
            }
            for header in headers(&text) {
                let place = Place {
                    file: Arc::clone(&file),
                    line: header.line,
                    route: None,
                };
                module.insert(header.address, (place, header.source));
            }
        }
        module
    }
}

fn add_json(text: &str, file: &Arc<Path>, module: &mut Module) {
    let place = |keys: &[&str]| Place {
        file: file.clone(),
        line: 1,
        route: Some(Route {
            start: FieldPath::of(keys),
            is_whole: true,
            ..Route::default()
        }),
    };
    for document in input::documents(text).unwrap_or_default() {
        for (type_name, resources) in document.value.entries_at(&["resource"]) {
            for (name, _) in resources.entries_at(&[]) {
                let place = place(&["resource", type_name, name]);
                module.insert(format!("{type_name}.{name}"), (place, None));
            }
        }
        for (name, call) in document.value.entries_at(&["module"]) {
            let source = call.str_at(&["source"]).map(str::to_owned);
            module.insert(format!("module.{name}"), (place(&["module", name]), source));
        }
    }
}

/// The headers in a file of HCL, apart from those in comments and here-documents.
pub(crate) fn headers(text: &str) -> Vec<Header> {
    let (mut headers, mut skipping_to) = (Vec::<Header>::new(), None::<&str>);
    for (line, code) in input::numbered_lines(text) {
        let code = code.trim();
        match skipping_to {
            Some("*/") => skipping_to = skipping_to.filter(|_| !code.contains("*/")),
            Some(marker) => skipping_to = skipping_to.filter(|_| code != marker),
            None if code.starts_with('#') || code.starts_with("//") => {}
            None if code.starts_with("/*") => skipping_to = (!code.contains("*/")).then_some("*/"),
            None => {
                let (head, body) = code.split_once('{').unwrap_or(("", code));
                let words = head.split([' ', '\t', '"']).filter(|word| !word.is_empty());
                if let ["resource", first, name] | [first @ "module", name] = *Vec::from_iter(words)
                {
                    let address = format!("{first}.{name}");
                    headers.push(Header {
                        address,
                        line,
                        source: None,
                    });
                }
                if let Some(call) = headers
                    .last_mut()
                    .filter(|last| last.address.starts_with("module."))
                {
                    call.source = call.source.take().or_else(|| source_in(body));
                }
                skipping_to = here_document_marker(code);
            }
        }
    }
    headers
}

fn source_in(code: &str) -> Option<String> {
    let value = code
        .trim_start()
        .strip_prefix("source")?
        .trim_start()
        .strip_prefix('=')?;
    Some(value.split('"').nth(1)?.to_owned())
}

fn here_document_marker(code: &str) -> Option<&str> {
    let marker = code.rsplit_once("<<")?.1.trim_start_matches('-');
    let is_name = marker
        .chars()
        .all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    (is_name && !marker.is_empty()).then_some(marker)
}

/// The names in an address, without the keys of instances, which may hold any text.
pub(crate) fn names_in(address: &str) -> Vec<&str> {
    let (mut names, mut rest) = (Vec::new(), address);
    while !rest.is_empty() {
        let (name, after) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
        names.extend(Some(name).filter(|name| !name.is_empty()));
        rest = match after.strip_prefix('[') {
            Some(key) => {
                let mut keys =
                    serde_json::Deserializer::from_str(key).into_iter::<serde::de::IgnoredAny>();
                keys.next();
                key[keys.byte_offset()..]
                    .split_once(']')
                    .unwrap_or_default()
                    .1
            }
            None => after.get(1..).unwrap_or_default(),
        };
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_key_of_an_instance_may_hold_any_text() {
        assert_eq!(
            names_in(r#"module.shop["a.b\"]c"].helm_release.api[0]"#),
            ["module", "shop", "helm_release", "api"]
        );
    }

    #[test]
    fn any_line_end_counts() {
        for end in ["\n", "\r\n", "\r"] {
            let text = ["# One", "", "resource a b {", "}"].join(end);
            assert_eq!(headers(&text)[0].line, 3);
        }
    }

    #[test]
    fn comments_and_here_documents_hold_no_blocks() {
        let text = "/*\nresource \"a\" \"old\" {\n*/\n# resource \"a\" \"b\" {\n\
                    resource a \"b\" {\n  text = <<-END\n  resource \"a\" \"c\" {\n  END\n}\n\
                    module \"m\" { source = \"./m\" }\n";
        let found = headers(text).into_iter();
        assert_eq!(
            Vec::from_iter(found.map(|header| (header.address, header.line, header.source))),
            [
                ("a.b".into(), 5, None),
                ("module.m".into(), 10, Some("./m".into()))
            ]
        );
    }
}
