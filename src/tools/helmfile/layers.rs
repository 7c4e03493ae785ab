//! The places where `keep` may write the values of a helmfile's release.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cli::Listed;
use super::upgrade::Upgrade;
use crate::input;
use crate::tools::helm::engine::keep::{Form, Home, Layer, Template, as_template};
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
    /// The files that all the releases of the helmfile name, whatever is selected, if that is known.
    files_of_all: Option<Arc<[Text]>>,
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
    pub(super) fn new(
        listed: &Listed,
        file: &Path,
        folder: &Path,
        upgrade: &Upgrade,
        knows_all: bool,
    ) -> Self {
        Self {
            name: listed.name.clone(),
            namespace: listed.namespace.clone(),
            file: file.to_owned(),
            folder: folder.to_owned(),
            values: upgrade.values.clone(),
            files_of_all: upgrade.files_of_all.clone().filter(|_| knows_all),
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
        // In a template, one line may give a file to many releases, which only helmfile can tell.
        let is_told = written.is_none() && self.files_of_all.is_some();
        let layer = |entry: &Value| match entry.as_str() {
            Some(name) => self.file_layer(name, is_told || list.contains(entry)),
            None => (list.iter().rposition(|it| it == entry).and_then(inline))
                .unwrap_or_else(|| self.unwritten(entry, written.as_ref().map(|_| list))),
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

    /// A map of values that the release's entry does not spell out. `list` is what it has instead.
    fn unwritten(&self, values: &Value, list: Option<&[Value]>) -> Layer {
        let layer = Layer::within(
            Home::Closed(self.shared()),
            values,
            FieldPath::default(),
            Form::Map,
        );
        let is_yaml = || {
            input::read_text(&self.file)
                .and_then(|it| input::documents(&it))
                .is_ok()
        };
        let obstacle = match list {
            _ if self.environment.is_some() => return layer,
            None if !is_yaml() => "is not YAML until helmfile has filled in its `{{ }}`",
            Some(list) if list.iter().any(|it| it.as_map().is_some()) => {
                "has a template among these values"
            }
            _ => return layer,
        };
        Layer {
            cure: "Set it there by hand, or end the release's `values` with a file of its own",
            ..layer.closed(format!("{}, which {obstacle}", self.file.display()))
        }
    }

    /// None if helmfile could not say what its other releases name.
    fn is_named_by_another(&self, name: &str) -> Option<bool> {
        let real = |name: &str| self.folder.join(name).canonicalize().ok();
        let file = real(name);
        let all = self
            .files_of_all
            .as_ref()?
            .iter()
            .filter(|it| real(it) == file);
        let own = self.values.iter().filter_map(Value::as_str);
        Some(all.count() > own.filter(|it| real(it) == file).count())
    }

    fn shared(&self) -> String {
        format!(
            "a part of {} that may serve other releases or environments",
            self.file.display()
        )
    }

    /// A path that a template makes is the release's own only if no other release of the helmfile
    /// has it, and it has the name of the release or of the environment.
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
            template: Some(Template::File(self.file.clone())),
            ..Layer::file(path, usize::from(is_spelled_out))
        };
        let is_shared = self.is_named_by_another(name);
        if is_shared == Some(true) {
            return layer.closed(format!("{}, which another release shares", path.display()));
        }
        let is_environments = self.environment.is_some() && is_shared == Some(false);
        let names_environment = self.environment.as_deref().is_none_or(has);
        if names_environment && (is_spelled_out || has(&self.name) || is_environments) {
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
