//! A file of values, as a spec or a command names it.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::input::{self, in_file};
use crate::model::{Place, Route};
use crate::source::{SourceContext, Tree};
use crate::tools::helm::engine::Renderer;
use crate::tools::helm::engine::keep::Layer;
use crate::tools::helm::engine::values::ByHelm;
use crate::value::{FieldPath, Step, Value};

/// The files of one release's values, merged.
pub(super) struct ValuesFiles<'a> {
    tree: &'a Tree,
    context: &'a SourceContext<'a>,
    /// Asked for Helm's version, and only about a file that Helm 4 would refuse.
    renderer: &'a Renderer,
    pub merged: ByHelm,
    /// The last file comes first, since it has the last word.
    pub places: Vec<Place>,
    /// The values from files that a job writes, which no commit accounts for.
    pub generated: Vec<FieldPath>,
}

impl<'a> ValuesFiles<'a> {
    pub(super) fn new(
        tree: &'a Tree,
        context: &'a SourceContext<'a>,
        renderer: &'a Renderer,
    ) -> Self {
        Self {
            tree,
            context,
            renderer,
            merged: ByHelm::new(),
            places: Vec::new(),
            generated: Vec::new(),
        }
    }

    /// `located` is the file's path in the tree.
    pub(super) fn merge(&mut self, located: &Path) -> Result<()> {
        let generated = self.tree.generated(located);
        let (file, trust) = match &generated {
            Some(file) => (&**file, self.context.trust),
            None => (located, &self.tree.trust),
        };
        trust.admit_path(file)?;
        let text = input::read_text(file)?;
        let mut documents = in_file(file, input::documents(&text))?;
        let has_junk = (documents.iter().skip(1)).any(|it| it.value.as_map().is_none());
        if has_junk && self.renderer.major_for(None) == Some(3) {
            documents.truncate(1);
        }
        for document in &documents {
            ensure!(
                document.value.as_map().is_some(),
                "{}: line {}: values must be a map of names to values",
                file.display(),
                document.line
            );
            ensure!(
                document.value.at(&["sops", "mac"]).is_none(),
                "{} is encrypted with SOPS; decrypt it first, or use --rendered",
                file.display()
            );
            if generated.is_some() {
                leaves(&document.value, &FieldPath::default(), &mut self.generated);
            }
        }
        let documents = documents.into_iter().map(|it| it.value).collect();
        self.merged.merge_file(&text, documents);
        let route = Route {
            holds: &["values"],
            ..Route::default()
        };
        let place = Place {
            file: file.into(),
            line: 1,
            route: Some(route),
        };
        self.places.insert(0, place);
        Ok(())
    }
}

/// The files at these places, the last of which comes first, as `keep` may write to them.
pub(super) fn layers(places: &[Place], own_mentions: usize) -> Vec<Layer> {
    let layer = |place: &Place| Layer::file(&place.file, own_mentions);
    places.iter().rev().map(layer).collect()
}

fn leaves(map: &Value, path: &FieldPath, found: &mut Vec<FieldPath>) {
    for (key, inner) in map.entries_at(&[]) {
        let path = path.join(&[Step::Field(key.clone())]);
        match inner {
            Value::Map(_) => leaves(inner, &path, found),
            _ => found.push(path),
        }
    }
}
