//! Finds what only the code says about a resource or a provider. No state or plan has a source
//! position or a `lifecycle`, so this reads the module's own files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::hcl;
use crate::input;
use crate::memo::Memo;
use crate::model::{Place, Route};
use crate::source::Trust;
use crate::value::{FieldPath, Value};

pub(super) struct Blocks<'a> {
    trust: &'a Trust,
    modules: Memo<PathBuf, Arc<Module>>,
    /// For each root module, where `init` put the modules that it calls, by the names of the calls.
    fetched: Memo<PathBuf, Arc<HashMap<String, PathBuf>>>,
}

/// A module's blocks by `TYPE.NAME`, `module.NAME`, `provider.NAME` or `provider.NAME.ALIAS`.
type Module = HashMap<String, Block>;

#[derive(Clone, Default)]
pub(super) struct Block {
    pub place: Option<Place>,
    /// A resource's `lifecycle.ignore_changes`.
    pub ignored_changes: Vec<String>,
    /// Where a module comes from.
    source: Option<String>,
    /// The context and the server that a provider names in so many words.
    pub context: Option<String>,
    pub host: Option<String>,
}

impl<'a> Blocks<'a> {
    pub(super) fn new(trust: &'a Trust) -> Self {
        Self {
            trust,
            modules: Memo::default(),
            fetched: Memo::default(),
        }
    }

    /// A resource in a module that is fetched from elsewhere gets the place of that module's call.
    pub(super) fn resource(&self, root: &Path, address: &str) -> Block {
        let (mut folder, mut calls) = (Some(root.to_owned()), Vec::new());
        let (mut nearest, mut is_the_users) = (Block::default(), true);
        for names in names_in(address).chunks(2) {
            let module = folder.as_deref().map(|folder| self.module(folder));
            let Some(block) = module.and_then(|module| module.get(&names.join(".")).cloned())
            else {
                break;
            };
            let place = block
                .place
                .clone()
                .filter(|_| is_the_users)
                .or(nearest.place);
            calls.extend(names.last().copied());
            folder = match block.source.as_deref() {
                Some(path) if path.starts_with("./") || path.starts_with("../") => {
                    folder.map(|folder| folder.join(path))
                }
                Some(_) => {
                    is_the_users = false;
                    self.fetched(root).get(&calls.join(".")).cloned()
                }
                None => None,
            };
            nearest = Block { place, ..block };
        }
        nearest
    }

    /// The root module's block for a name such as `helm.west`.
    pub(super) fn provider(&self, root: &Path, name: &str) -> Block {
        let module = self.module(root);
        module
            .get(&format!("provider.{name}"))
            .cloned()
            .unwrap_or_default()
    }

    fn module(&self, folder: &Path) -> Arc<Module> {
        self.modules
            .get(folder.to_owned(), || Arc::new(self.read(folder)))
    }

    fn fetched(&self, root: &Path) -> Arc<HashMap<String, PathBuf>> {
        self.fetched.get(root.to_owned(), || {
            let text = self.text_of(&root.join(".terraform/modules/modules.json"));
            let listed: Value = serde_json::from_str(&text).unwrap_or_default();
            let folders = listed.items_at(&["Modules"]).iter().filter_map(|module| {
                Some((
                    module.str_at(&["Key"])?.to_owned(),
                    root.join(module.str_at(&["Dir"])?),
                ))
            });
            Arc::new(folders.collect())
        })
    }

    /// A file that cannot be read costs only positions and excuses.
    fn text_of(&self, file: &Path) -> String {
        let is_readable = file.is_file() && self.trust.admit_path(file).is_ok();
        let text = is_readable.then(|| input::read_text(file).ok());
        text.flatten().unwrap_or_default()
    }

    fn read(&self, folder: &Path) -> Module {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut files = Vec::from_iter(entries.map(|entry| entry.path()));
        // The later of two blocks has the place, and an override's settings outrank that block's.
        files.sort_by_key(|file| (!file.to_string_lossy().contains("override."), file.clone()));
        let mut module = Module::new();
        for file in files {
            let name = file.to_string_lossy();
            let (stem, is_json) = name
                .strip_suffix(".json")
                .map_or((&*name, false), |stem| (stem, true));
            if !stem.ends_with(".tf") && !stem.ends_with(".tofu") {
                continue;
            }
            let read = if is_json { in_json } else { in_hcl };
            for (address, block) in read(&self.text_of(&file), &Arc::from(&*file)) {
                let earlier = module.remove(&address).unwrap_or_default();
                module.insert(address, block.under(earlier));
            }
        }
        module
    }
}

impl Block {
    fn under(self, amendment: Self) -> Self {
        let ignored = Some(amendment.ignored_changes).filter(|entries| !entries.is_empty());
        Self {
            place: self.place,
            ignored_changes: ignored.unwrap_or(self.ignored_changes),
            source: amendment.source.or(self.source),
            context: amendment.context.or(self.context),
            host: amendment.host.or(self.host),
        }
    }
}

fn in_hcl(text: &str, file: &Arc<Path>) -> Vec<(String, Block)> {
    let read = |written: hcl::Block| {
        let text = |attribute| written.text(attribute).map(str::to_owned);
        let place = Place {
            file: file.clone(),
            line: written.line,
            route: None,
        };
        let mut block = Block {
            place: Some(place),
            ..Block::default()
        };
        let mut names = written.words.clone();
        match names[0].as_str() {
            "resource" => {
                block.ignored_changes = written.ignored_changes();
                names.remove(0);
            }
            "module" => block.source = text("source"),
            "provider" => {
                (block.context, block.host) = (text("config_context"), text("host"));
                names.extend(text("alias"));
            }
            _ => return None,
        }
        Some((names.join("."), block))
    };
    hcl::blocks(text).into_iter().filter_map(read).collect()
}

fn in_json(text: &str, file: &Arc<Path>) -> Vec<(String, Block)> {
    let at = |keys: &[&str]| Block {
        place: Some(Place {
            file: file.clone(),
            line: 1,
            route: Some(Route {
                start: FieldPath::of(keys),
                is_whole: true,
                ..Route::default()
            }),
        }),
        ..Block::default()
    };
    let texts = |value: &Value, attribute: &str| {
        let mut found = Vec::new();
        value.for_each_scalar("", &mut |key, scalar| {
            let text = scalar
                .as_str()
                .filter(|it| key == attribute && !it.contains("${"));
            found.extend(text.map(str::to_owned));
        });
        found
    };
    let mut blocks = Vec::new();
    for document in input::documents(text).unwrap_or_default() {
        for (type_name, resources) in document.value.entries_at(&["resource"]) {
            for (name, resource) in resources.entries_at(&[]) {
                let mut block = at(&["resource", type_name, name]);
                let lifecycle = resource.get("lifecycle").unwrap_or(&Value::Null);
                block.ignored_changes = texts(lifecycle, "ignore_changes");
                blocks.push((format!("{type_name}.{name}"), block));
            }
        }
        for (name, call) in document.value.entries_at(&["module"]) {
            let mut block = at(&["module", name]);
            block.source = call.str_at(&["source"]).map(str::to_owned);
            blocks.push((format!("module.{name}"), block));
        }
        for (name, listed) in document.value.entries_at(&["provider"]) {
            let alone = listed.as_map().map(|_| listed);
            for settings in listed.items_at(&[]).iter().chain(alone) {
                let block = Block {
                    context: texts(settings, "config_context").pop(),
                    host: texts(settings, "host").pop(),
                    ..Block::default()
                };
                let names = ["provider", name]
                    .into_iter()
                    .chain(settings.str_at(&["alias"]));
                blocks.push((Vec::from_iter(names).join("."), block));
            }
        }
    }
    blocks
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
}
