//! Changes to the user's files. A caller says what a document should hold, and only the text that
//! differs is written again.

mod rewrite;
mod sections;
mod spell;
mod store;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::input::{documents, in_file};
use crate::value::Value;
use store::Stored;

pub(crate) use store::staged_for;

/// Changes that are not written yet. A copy is cheap, so a change can be tried and dropped.
#[derive(Clone)]
pub(crate) struct Draft {
    /// The folder that every change stays inside.
    root: PathBuf,
    /// By real path.
    files: BTreeMap<PathBuf, Change>,
}

/// One file, as it is and as it would be.
#[derive(Clone)]
pub(crate) struct Change {
    stored: Arc<Stored>,
    text: Arc<str>,
}

impl Change {
    /// None for a new file.
    pub(crate) fn before(&self) -> Option<&str> {
        self.stored.text()
    }

    pub(crate) fn after(&self) -> &str {
        &self.text
    }

    /// The new text, in the file's own encoding.
    pub(crate) fn bytes(&self) -> Vec<u8> {
        self.stored.encode(&self.text)
    }

    /// The part of the text that has a document, and the document's position in that part.
    fn around(&self, document: usize) -> (Range<usize>, usize) {
        let find = || sections::of_documents(self.before()?);
        let known = self.stored.sections.get_or_init(find).as_ref();
        let number = known.and_then(|all| all.get(document));
        let section = number.and_then(|&it| sections::sections(&self.text).get(it).cloned());
        section.map_or((0..self.text.len(), document), |it| (it, 0))
    }

    fn none(stored: Arc<Stored>) -> Self {
        let text = stored.text.clone();
        Self { stored, text }
    }
}

impl Draft {
    pub(crate) fn inside(root: &Path) -> Result<Self> {
        Ok(Self {
            root: in_file(root, root.canonicalize().map_err(Into::into))?,
            files: BTreeMap::new(),
        })
    }

    /// A draft without these changes, which need not read their files again.
    pub(crate) fn unedited(&self) -> Self {
        let mut draft = self.clone();
        for change in draft.files.values_mut() {
            *change = Change::none(change.stored.clone());
        }
        draft
    }

    /// The text that a file would have.
    pub(crate) fn text(&self, file: &Path) -> Result<Arc<str>> {
        Ok(self.open(file)?.1.text)
    }

    /// The documents that a file would have, without the empty ones. None if there is no such file.
    pub(crate) fn documents(&self, file: &Path) -> Result<Vec<Value>> {
        let read = in_file(file, documents(&self.text(file)?))?;
        Ok(read.into_iter().map(|document| document.value).collect())
    }

    /// The position of the document that has this line in the file as it is stored.
    pub(crate) fn document_at(&mut self, file: &Path, line: usize) -> Result<usize> {
        let (path, change) = self.open(file)?;
        let known = &change.stored.lines;
        if known.get().is_none() {
            let read = in_file(file, documents(change.before().unwrap_or_default()))?;
            known.get_or_init(|| read.iter().map(|it| it.line).collect());
        }
        let position = known
            .get()
            .and_then(|all| all.iter().rposition(|it| *it <= line));
        self.files.insert(path, change);
        Ok(position.unwrap_or(0))
    }

    /// Changes the document at a position in a YAML or JSON file. The position after the last is a
    /// new document, which starts as null, and the file need not exist. New keys go last in their
    /// map. After an error, the draft is as it was.
    pub(crate) fn update(
        &mut self,
        file: &Path,
        document: usize,
        change_it: impl FnOnce(&mut Value) -> Result<()>,
    ) -> Result<()> {
        let (path, mut change) = self.open(file)?;
        let ((part, position), old) = (change.around(document), &change.text);
        let new = in_file(file, updated(&old[part.clone()], position, change_it))?;
        change.text = [&old[..part.start], &new, &old[part.end..]].concat().into();
        self.files.insert(path, change);
        Ok(())
    }

    /// The files that would differ, each by its real path.
    pub(crate) fn changes(&self) -> impl Iterator<Item = (&Path, &Change)> {
        let differs = |change: &Change| change.before().unwrap_or_default() != change.after();
        (self.files.iter())
            .filter(move |(_, change)| differs(change))
            .map(|(path, change)| (path.as_path(), change))
    }

    /// The files that were edited after `earlier`, each with its text then and now.
    pub(crate) fn changes_since<'a>(
        &'a self,
        earlier: &'a Self,
    ) -> impl Iterator<Item = (&'a Path, [&'a str; 2])> {
        self.files.iter().filter_map(|(path, change)| {
            let old = (earlier.files.get(path)).map_or(&change.stored.text, |it| &it.text);
            (!Arc::ptr_eq(old, &change.text) && *old != change.text)
                .then_some((&**path, [&**old, &*change.text]))
        })
    }

    /// Writes every file, or none.
    pub(crate) fn write(&self) -> Result<()> {
        store::write_all(self.changes())
    }

    fn open(&self, file: &Path) -> Result<(PathBuf, Change)> {
        let path = store::real_path_inside(&self.root, file)?;
        if let Some(change) = self.files.get(&path) {
            return Ok((path, change.clone()));
        }
        let stored = Arc::new(in_file(file, Stored::read(&path))?);
        Ok((path, Change::none(stored)))
    }
}

/// The same as [`Draft::update`] for a text, such as YAML that is held in a string.
pub(crate) fn updated(
    text: &str,
    document: usize,
    change_it: impl FnOnce(&mut Value) -> Result<()>,
) -> Result<String> {
    let held = documents(text)?.into_iter().nth(document);
    let mut wanted = held.map_or(Value::Null, |it| it.value);
    change_it(&mut wanted)?;
    rewrite::document(text, document, &wanted)
}
