//! The files that Flux leaves out when it packs a repository into an artifact.
//!
//! <https://fluxcd.io/flux/components/source/gitrepositories/#excluding-files>

use std::path::Path;

use anyhow::Result;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::input;
use crate::source::apps::Files;
use crate::tools::flux::source::Artifact;

/// Of Flux's defaults, all that could be taken for manifests.
const BY_DEFAULT: &str = ".git/ .github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml \
                          .drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml \
                          .goreleaser.yml .sops.yaml .flux.yaml";

pub(super) struct LeftOut<'a> {
    files: &'a Files,
    /// Flux's defaults, and then those of each `.sourceignore`. A later one beats an earlier.
    lists: Vec<Gitignore>,
    /// The source's own, which beat all.
    last: Gitignore,
}

impl<'a> LeftOut<'a> {
    /// With the lists of this folder, and of those above it.
    pub(super) fn at(artifact: &'a Artifact, folder: &Path) -> Result<Self> {
        let (files, top) = (&artifact.files, Path::new(""));
        let own = artifact.spec.str_at(&["ignore"]).unwrap_or_default();
        let mut all = Self {
            files,
            lists: vec![list(top, BY_DEFAULT.split_whitespace())?],
            last: list(top, own.lines())?,
        };
        let above = folder
            .ancestors()
            .take_while(|it| it.starts_with(files.root()));
        for folder in Vec::from_iter(above).into_iter().rev() {
            all.enter(folder)?;
        }
        Ok(all)
    }

    pub(super) fn enter(&mut self, folder: &Path) -> Result<()> {
        let file = folder.join(".sourceignore");
        self.files.depends_on(&file);
        if file.is_file() {
            self.files.trust().admit_path(&file)?;
            let text = input::read_text(&file)?;
            self.lists.push(list(self.inside(folder), text.lines())?);
        }
        Ok(())
    }

    pub(super) fn has(&self, file: &Path) -> bool {
        let file = self.inside(file);
        let lists = self.lists.iter().chain([&self.last]).rev();
        (lists.filter(|it| file.starts_with(it.path())))
            .map(|it| it.matched_path_or_any_parents(file, false))
            .find(|it| !it.is_none())
            .is_some_and(|it| it.is_ignore())
    }

    fn inside<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(self.files.root()).unwrap_or(path)
    }
}

/// As in git, a pattern that is not valid matches nothing.
fn list<'a>(folder: &Path, lines: impl Iterator<Item = &'a str>) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(folder);
    for line in lines {
        let _ = builder.add_line(None, line);
    }
    Ok(builder.build()?)
}
