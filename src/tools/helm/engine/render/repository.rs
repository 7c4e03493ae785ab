//! Chart repositories as Helm knows them: by a name in a list, with a copy of their index.

use std::path::{Path, PathBuf};

use super::helm::Helm;
use crate::input;
use crate::model::Problem;
use crate::value::Value;

const LIST: &str = "HELM_REPOSITORY_CONFIG";
const INDEXES: &str = "HELM_REPOSITORY_CACHE";

#[derive(Clone)]
pub(super) struct Repository {
    pub name: String,
    pub url: String,
    /// Whether its entry has more than those two, such as a login or a certificate.
    pub has_settings: bool,
    pub list: PathBuf,
    pub indexes: PathBuf,
}

impl Repository {
    /// One that is alone in a private folder.
    pub(super) fn alone_in(folder: &Path, url: &str) -> Self {
        Self {
            name: "charts".to_owned(),
            url: url.to_owned(),
            has_settings: false,
            list: folder.join("repositories.yaml"),
            indexes: folder.to_owned(),
        }
    }

    /// What makes Helm find it.
    pub(super) fn variables(&self) -> [(&'static str, &Path); 2] {
        [(LIST, &self.list), (INDEXES, &self.indexes)]
    }

    pub(super) fn index(&self) -> PathBuf {
        self.indexes.join(format!("{}-index.yaml", self.name))
    }
}

/// Those that the user has added to Helm, each with its entry in the list.
pub(super) fn saved(helm: &Helm) -> Option<Vec<(Repository, Value)>> {
    let (ask, unseen) = (helm.usual().command("env"), Problem::new("", ""));
    let printed = helm.run(ask, &[], unseen).ok()?;
    let path = |name: &str| {
        let mut lines = printed.lines();
        let value = lines.find_map(|it| it.strip_prefix(name)?.strip_prefix('='));
        value.map(|it| PathBuf::from(it.trim_matches('"')))
    };
    let (list, indexes) = (path(LIST)?, path(INDEXES)?);
    let documents = input::documents(&input::read_text(&list).ok()?).ok()?;
    let read = |entry: &Value| {
        let mut set = entry.entries_at(&[]).filter(|(_, it)| !it.is_zero());
        let repository = Repository {
            name: entry.str_at(&["name"])?.to_owned(),
            url: entry.str_at(&["url"])?.trim_end_matches('/').to_owned(),
            has_settings: set.any(|(key, _)| key != "name" && key != "url"),
            list: list.clone(),
            indexes: indexes.clone(),
        };
        Some((repository, entry.clone()))
    };
    let entries = documents.first()?.value.items_at(&["repositories"]);
    Some(entries.iter().filter_map(read).collect())
}
