//! The lines that a branch has written in an app's inputs. A change in what the app deploys often
//! stems from one of them, and not from the line that declares the object.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use similar::{DiffTag, TextDiff};

use super::node::Reading;
use super::revisions::Revision;
use super::view::Scene;
use crate::input;
use crate::model::{EditedLines, Place, Route};

const MOST_FILES: usize = 16;
const MOST_LINES: usize = 2000;

/// One place for each edited file that bears on an app, the nearest first.
pub(super) fn of(scene: &Scene<'_>, head: &Reading, base: Option<&Reading>) -> Vec<Place> {
    find(scene, head, base).unwrap_or_default()
}

fn find(scene: &Scene<'_>, head: &Reading, base: Option<&Reading>) -> Option<Vec<Place>> {
    let (edited, revisions) = (scene.edited.as_ref()?, scene.revisions.as_ref().ok()?);
    let checkout = revisions.tree(&Revision::Checkout).ok()?;
    let mut earlier = Vec::from_iter(base.map(|it| &it.app));
    earlier.extend(
        base.iter()
            .flat_map(|it| &it.inputs.objects)
            .flat_map(|(_, found)| found),
    );
    let looked_up = head.inputs.objects.iter().flat_map(|(_, found)| found);
    let changed = ([&head.app].into_iter().chain(looked_up)).filter(|new| {
        !earlier
            .iter()
            .any(|old| old.id == new.id && old.body == new.body)
    });
    let mut places = Vec::from_iter(changed.flat_map(|object| &object.places));
    // What made those objects change comes after where they stand.
    places.sort_by_key(|place| place.edited_lines().is_some());
    let paths = places.iter().filter_map(|it| revisions.inside(&it.file));
    let paths = Vec::from_iter(head.inputs.paths.iter().cloned().chain(paths));

    let mut files: Vec<&PathBuf> = Vec::new();
    for file in paths.iter().flat_map(|path| edited.at(path)) {
        if files.len() < MOST_FILES && !files.contains(&file) && checkout.0.join(file).is_file() {
            files.push(file);
        }
    }
    let copy = revisions.tree(&scene.base_revision()).ok()?;
    let place = |file: &PathBuf| {
        let path = checkout.0.join(file);
        checkout.1.trust.admit_path(&path).ok()?;
        let lines = scene
            .edited_lines
            .get(file.clone(), || lines_of(&copy.0.join(file), &path));
        Some(Place {
            file: path.into(),
            line: lines.first()?.0,
            route: Some(Route {
                is_whole: true,
                edited_lines: Some(lines),
                ..Route::default()
            }),
        })
    };
    Some(files.into_iter().filter_map(place).collect())
}

/// Where lines were only removed, the one that now stands there counts, with no text.
fn lines_of(old: &Path, new: &Path) -> EditedLines {
    let read = |file: &Path| input::read_text(file).unwrap_or_default();
    let (old, new) = (
        if old.is_symlink() {
            String::new()
        } else {
            read(old)
        },
        read(new),
    );
    let texts = Vec::from_iter(new.lines());
    let mut lines = Vec::new();
    let diff = TextDiff::from_lines(&old, &new);
    for edit in diff.ops().iter().filter(|it| it.tag() != DiffTag::Equal) {
        let range = edit.new_range();
        if range.is_empty() {
            lines.push(((range.start + 1).min(texts.len().max(1)), String::new()));
        }
        lines.extend(range.filter_map(|at| Some((at + 1, texts.get(at)?.trim().to_owned()))));
    }
    lines.retain(|(_, text)| !text.starts_with('#'));
    lines.truncate(MOST_LINES);
    Arc::from(lines)
}
