//! Reads and merges kubeconfig files as kubectl does.
//!
//! kube is stricter than Go about what a file may leave out, and differs in what it makes of an
//! empty value. So each file is first rewritten into a form on which the two agree.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use kube::config::Kubeconfig;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::input::{self, typed};

/// The keys of a cluster or a user that name a file.
const FILE_KEYS: [&str; 4] = [
    "certificate-authority",
    "client-certificate",
    "client-key",
    "tokenFile",
];

/// Those in `KUBECONFIG`, or else `~/.kube/config`.
pub(super) fn default_files() -> Vec<PathBuf> {
    match std::env::var_os("KUBECONFIG").filter(|it| !it.is_empty()) {
        Some(files) => std::env::split_paths(&files).collect(),
        None => Vec::from_iter(std::env::home_dir().map(|home| home.join(".kube/config"))),
    }
}

/// Files that do not exist are passed over.
pub(super) fn read_default() -> Result<Kubeconfig> {
    let files = default_files();
    let mut files = files.iter().filter(|file| file.exists());
    files.try_fold(Kubeconfig::default(), |merged, file| {
        let merged = merged.merge(read(file)?);
        merged
            .with_context(|| format!("cannot merge {}; take it out of KUBECONFIG", file.display()))
    })
}

pub(super) fn read(file: &Path) -> Result<Kubeconfig> {
    let text = input::read_text(file)?;
    let folder = std::path::absolute(file)?.with_file_name("");
    parse(&text, &folder).map_err(|cause| {
        let file = file.display();
        anyhow!("{file}: {cause}\nCheck it with `kubectl config view`.")
    })
}

/// Relative paths in the text start at `folder`.
pub(super) fn parse(text: &str, folder: &Path) -> Result<Kubeconfig> {
    let mut merged = Kubeconfig::default();
    for document in input::documents(text)? {
        let mut config = document.value.expose();
        let fields = config.as_object_mut();
        let fields =
            fields.with_context(|| format!("line {}: it is no kubeconfig", document.line))?;
        rewrite(fields, folder);
        // kube's own message would quote the lines around a mistake, tokens included.
        let config = typed::deserialize(&Deserialize::deserialize(config)?, text)?;
        merged = merged.merge(config)?;
    }
    Ok(merged)
}

type Fields = Map<String, Value>;

fn rewrite(config: &mut Fields, folder: &Path) {
    drop_unset(config);
    for_each_entry(config, "contexts", "context", |context| {
        context.entry("cluster").or_insert("".into());
    });
    for (list, key) in [("clusters", "cluster"), ("users", "user")] {
        for_each_entry(config, list, key, |settings| {
            unwrap_base64(settings);
            resolve_paths(settings, folder);
            if let Some(provider) = fields_at(settings, "auth-provider") {
                drop_unset(provider);
            }
            if let Some(plugin) = fields_at(settings, "exec") {
                rewrite_plugin(plugin, folder);
            }
        });
    }
}

/// Visits the settings of each entry in one of a kubeconfig's three lists.
fn for_each_entry(config: &mut Fields, list: &str, key: &str, visit: impl Fn(&mut Fields)) {
    for entry in items_at(config, list) {
        drop_unset(entry);
        entry.entry("name").or_insert("".into());
        if let Some(settings) = fields_at(entry, key) {
            drop_unset(settings);
            visit(settings);
        }
    }
}

fn fields_at<'a>(fields: &'a mut Fields, key: &str) -> Option<&'a mut Fields> {
    fields.get_mut(key)?.as_object_mut()
}

fn items_at<'a>(fields: &'a mut Fields, key: &str) -> impl Iterator<Item = &'a mut Fields> {
    let items = fields.get_mut(key).and_then(Value::as_array_mut);
    items.into_iter().flatten().filter_map(Value::as_object_mut)
}

/// Go cannot tell a null or an empty string from an absent field, and many tools write them.
fn drop_unset(fields: &mut Fields) {
    fields.retain(|_, value| !value.is_null() && value != "");
}

/// Go's decoder skips the line breaks that the `base64` command writes.
fn unwrap_base64(settings: &mut Fields) {
    for (key, value) in settings {
        if let (true, Value::String(data)) = (key.ends_with("-data"), value) {
            data.retain(|character| !matches!(character, '\r' | '\n'));
        }
    }
}

fn resolve_paths(settings: &mut Fields, folder: &Path) {
    for key in FILE_KEYS {
        if let Some(Value::String(path)) = settings.get_mut(key) {
            *path = folder.join(&*path).display().to_string();
        }
    }
}

fn rewrite_plugin(plugin: &mut Fields, folder: &Path) {
    drop_unset(plugin);
    // A command with no separator in it is looked for on PATH.
    if let Some(Value::String(command)) = plugin.get_mut("command")
        && command.contains(std::path::is_separator)
    {
        *command = folder.join(&*command).display().to_string();
    }
    for variable in items_at(plugin, "env") {
        drop_unset(variable);
        variable.entry("value").or_insert("".into());
    }
}
