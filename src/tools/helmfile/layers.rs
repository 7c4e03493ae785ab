//! The places where `keep` may write the values of a helmfile's release.

use std::path::{Path, PathBuf};

use super::cli::Listed;
use super::upgrade::Upgrade;
use crate::input;
use crate::tools::helm::engine::keep::{Form, Home, Layer, as_template};
use crate::value::{FieldPath, Side, Step, Text, Value};

/// A release in a helmfile.
pub(super) struct Entry {
    name: String,
    namespace: String,
    file: PathBuf,
    /// Where its paths start.
    folder: PathBuf,
    /// As helmfile has worked them out, with those that it inherits.
    values: Vec<Value>,
    /// The environment, if the entry serves others too.
    environment: Option<Text>,
}

/// An entry as its file has it.
struct Written {
    position: usize,
    document: Value,
    start: FieldPath,
}

impl Entry {
    pub(super) fn new(listed: &Listed, file: &Path, folder: &Path, upgrade: &Upgrade) -> Self {
        Self {
            name: listed.name.clone(),
            namespace: listed.namespace.clone(),
            file: file.to_owned(),
            folder: folder.to_owned(),
            values: upgrade.values.clone(),
            environment: upgrade.one_of_several.clone(),
        }
    }

    pub(super) fn layers(&self) -> Vec<Layer> {
        let written = self.written();
        let list = (written.as_ref())
            .and_then(|it| it.start.follow(&it.document, Side::After))
            .map_or(&[][..], |entry| entry.items_at(&["values"]));
        let part = |steps: &[Step], form| {
            let Written {
                position,
                document,
                start,
            } = written.as_ref()?;
            let home = Home::Entry(self.file.clone(), *position);
            let layer = Layer {
                escape: escape_for(&self.file),
                ..Layer::within(home, document, start.join(steps), form)
            };
            Some(if self.environment.is_some() {
                layer.closed(self.shared())
            } else {
                layer
            })
        };
        let inline = |at| part(&[Step::Field("values".into()), Step::index(at)], Form::Map);
        let layer = |entry: &Value| match entry.as_str() {
            Some(name) => self.file_layer(name, written.is_none() || list.contains(entry)),
            None => {
                (list.iter().rposition(|it| it == entry).and_then(inline)).unwrap_or_else(|| {
                    Layer::within(
                        Home::Closed(self.shared()),
                        entry,
                        FieldPath::default(),
                        Form::Map,
                    )
                })
            }
        };
        let mut all = Vec::from_iter(self.values.iter().map(layer));
        // A list of its own would take the place of one that it has from a template.
        let can_append = !list.is_empty() || self.values.is_empty();
        if can_append && list.last().is_none_or(|it| it.as_map().is_none()) {
            all.extend(inline(list.len()));
        }
        all.extend(part(&[Step::Field("set".into())], Form::Assignments));
        all
    }

    fn shared(&self) -> String {
        format!(
            "a part of {} that may serve other releases or environments",
            self.file.display()
        )
    }

    /// A path that a template makes is the release's own only if it has the release's name.
    fn file_layer(&self, name: &str, may_be_spelled_out: bool) -> Layer {
        let path = self.folder.join(name);
        let here = std::env::current_dir().unwrap_or_default();
        let path = path.strip_prefix(here).unwrap_or(&path);
        let has = |word: &str| {
            let is_apart = |it: Option<char>| it.is_none_or(|it| !it.is_alphanumeric());
            name.match_indices(word).any(|(at, _)| {
                is_apart(name[..at].chars().next_back())
                    && is_apart(name[at + word.len()..].chars().next())
            })
        };
        let is_spelled_out =
            may_be_spelled_out && input::read_text(&self.file).is_ok_and(|it| it.contains(name));
        let layer = Layer {
            escape: escape_for(path),
            ..Layer::file(path, usize::from(is_spelled_out))
        };
        let names_environment = self.environment.as_deref().is_none_or(has);
        if names_environment && (is_spelled_out || has(&self.name) || self.environment.is_some()) {
            return layer;
        }
        layer.closed(format!(
            "{}, which may serve other releases or environments",
            path.display()
        ))
    }

    /// None if the file is no YAML before it is rendered, or has no one entry of this name.
    fn written(&self) -> Option<Written> {
        let documents = input::documents(&input::read_text(&self.file).ok()?).ok()?;
        let mut found = Vec::new();
        for (position, document) in documents.into_iter().map(|it| it.value).enumerate() {
            for (at, entry) in document.items_at(&["releases"]).iter().enumerate() {
                let is_elsewhere = |it: &str| it != self.namespace && !it.contains("{{");
                if entry.str_at(&["name"]) == Some(&self.name)
                    && !entry.str_at(&["namespace"]).is_some_and(is_elsewhere)
                {
                    let start = FieldPath::of(&["releases"]).join(&[Step::index(at)]);
                    found.push(Written {
                        position,
                        document: document.clone(),
                        start,
                    });
                }
            }
        }
        found.pop().filter(|_| found.is_empty())
    }
}

/// helmfile executes a `.gotmpl` file, and in any file it fetches what a `ref+` URL names. Nothing
/// escapes such a URL.
fn escape_for(file: &Path) -> fn(&str) -> Option<String> {
    fn plain(text: &str) -> Option<String> {
        let is_reference = text
            .split_once("ref+")
            .is_some_and(|(_, rest)| rest.contains("://"));
        (!is_reference).then(|| text.to_owned())
    }
    if file.extension().is_some_and(|it| it == "gotmpl") {
        |text| plain(&as_template(text))
    } else {
        plain
    }
}
