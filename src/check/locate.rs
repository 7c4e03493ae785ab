//! Finds the file and the line that declare a field.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;

use super::cause::{self, Position};
use super::template_line::TemplateLines;
use crate::input::yaml::Outline;
use crate::input::{self, is_stdin, tidy};
use crate::memo::Memo;
use crate::model::{Comparison, Outcome, Place};
use crate::value::{FieldPath, Side};

pub(super) fn all(mut outcome: Outcome) -> Outcome {
    let locator = Locator::default();
    outcome.findings.par_iter_mut().for_each(|finding| {
        // The files hold what is desired, which is the second side of a change.
        let side = match finding.comparison {
            Comparison::Drift => Side::Before,
            Comparison::Change => Side::After,
        };
        let path = finding
            .location
            .field
            .as_ref()
            .unwrap_or(&finding.difference.path);
        let declared = locator.locate(&finding.location.places, path, side);
        let position = match finding.comparison {
            Comparison::Drift => declared.map(|(position, _)| position),
            Comparison::Change => cause::of(finding, declared),
        };
        let name = |file: &Arc<Path>| locator.names.get(file.clone(), || in_repository(file));
        finding.location.source = position.map(|(place, line)| (name(&place.file), line));
    });
    outcome
}

#[derive(Default)]
struct Locator {
    outlines: Memo<Arc<Path>, Arc<[Outline]>>,
    templates: Memo<Arc<Path>, Option<Arc<TemplateLines>>>,
    names: Memo<Arc<Path>, String>,
}

impl Locator {
    /// The first place that has the field, or else the nearest line in the first place.
    fn locate<'a>(
        &self,
        places: &'a [Place],
        path: &FieldPath,
        side: Side,
    ) -> Option<(Position<'a>, bool)> {
        let mut found = places
            .iter()
            .filter(|place| !is_stdin(&place.file) && place.edited_lines().is_none())
            .filter_map(|place| Some((place, self.line_in(place, path, side)?)));
        let first = found.next()?;
        let (place, (line, is_exact)) = [first]
            .into_iter()
            .chain(found)
            .find(|(_, (_, is_exact))| *is_exact)
            .unwrap_or(first);
        Some(((place, line), is_exact))
    }

    /// A line, and whether the field itself is on it.
    fn line_in(&self, place: &Place, path: &FieldPath, side: Side) -> Option<(usize, bool)> {
        let Some(route) = &place.route else {
            return Some((place.line, false));
        };
        if route.is_template {
            let template = self.templates.get(place.file.clone(), || {
                Some(TemplateLines::of(&input::read_text(&place.file).ok()?).into())
            });
            return Some(template?.find(path));
        }
        let inside = path
            .starts_with(route.holds)
            .then(|| &path.steps()[route.holds.len()..])?;
        let outlines = self.outlines.get(place.file.clone(), || {
            // A pipe cannot be read twice.
            let text = place
                .file
                .is_file()
                .then(|| input::read_text(&place.file).ok())
                .flatten();
            Outline::all(&text.unwrap_or_default()).into()
        });
        let earlier = outlines.partition_point(|outline| outline.line < place.line);
        let document = outlines[earlier..].iter().find(|outline| outline.is_map());
        let Some(document) = document else {
            return Some((place.line, false));
        };
        let located = document.locate_on(
            side,
            &route.start.join(if route.is_whole { &[] } else { inside }),
        );
        Some((located.line, located.is_exact))
    }
}

/// GitHub wants paths from the root of the repository, wherever in it we run. That root is the
/// workspace, or a folder in it if the checkout action was given a `path`.
pub(crate) fn in_repository(file: &Path) -> String {
    static WORKSPACE: LazyLock<Option<PathBuf>> =
        LazyLock::new(|| std::fs::canonicalize(std::env::var_os("GITHUB_WORKSPACE")?).ok());
    let from_root = || {
        let workspace = WORKSPACE.as_deref()?;
        let file = tidy(&std::path::absolute(file).ok()?);
        let folders = file.ancestors().take_while(|it| it.starts_with(workspace));
        // The outermost, since a submodule has a `.git` too.
        let root = folders.filter(|it| it.join(".git").exists()).last();
        Some(
            file.strip_prefix(root.unwrap_or(workspace))
                .ok()?
                .to_owned(),
        )
    };
    from_root()
        .unwrap_or_else(|| tidy(file))
        .display()
        .to_string()
}
