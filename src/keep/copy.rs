//! A private copy of the checkout, in which edits are tried. The checkout itself is only read.
//!
//! Other programs read the files too, and resolve `..` and links by themselves. So the copy has
//! real files, stands under the checkout's whole path, and has links to all that lies around it.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::edit::Draft;
use crate::model::Problem;
use crate::scratch::Scratch;

/// A larger file is linked, since it is data or a build's result.
const LARGEST_COPIED: u64 = 8 << 20;

pub(super) struct Copy {
    /// The root of the checkout.
    root: PathBuf,
    /// That of the copy.
    copy: PathBuf,
    _scratch: Scratch,
}

impl Copy {
    /// `read` are the files that the sources are known to read.
    pub(super) fn make(root: &Path, draft: &Draft, read: &[PathBuf]) -> Result<Self> {
        let (root, scratch) = (root.canonicalize()?, Scratch::default());
        let top = scratch.new_folder()?.canonicalize()?;
        let copy = top.join(root.strip_prefix("/").unwrap_or(&root));
        let edited = draft.changes().map(|(file, _)| file.to_owned());
        let real = (read.iter().map(|it| &**it).chain([Path::new(".")]))
            .filter_map(|file| file.canonicalize().ok());
        let mut folders = HashSet::new();
        for file in real.chain(edited) {
            folders.extend(file.ancestors().map(Path::to_owned));
        }
        // Outside a repository nothing says where the project ends, and it may be a home folder.
        if root.join(".git").exists() {
            let mut walk = ignore::WalkBuilder::new(&root);
            walk.hidden(false).ignore(false);
            let entries = walk.filter_entry(|it| it.file_name() != ".git").build();
            let kept =
                (entries.flatten()).filter(|it| it.file_type().is_some_and(|it| it.is_dir()));
            folders.extend(kept.map(ignore::DirEntry::into_path));
        }
        folders.retain(|folder| !folder.starts_with(scratch.root().unwrap_or(&top)));
        let made = Self {
            root,
            copy,
            _scratch: scratch,
        };
        made.fill(&made.root, &made.copy, &folders)
            .and_then(|()| made.link_surroundings())
            .context(
                "cannot copy the checkout to try the edits; point TMPDIR at a folder with room",
            )?;
        Ok(made)
    }

    /// Folders that are not among these are linked.
    fn fill(&self, from: &Path, to: &Path, folders: &HashSet<PathBuf>) -> io::Result<()> {
        fs::create_dir_all(to)?;
        for entry in fs::read_dir(from).into_iter().flatten().flatten() {
            let (path, place, kind) =
                (entry.path(), to.join(entry.file_name()), entry.file_type()?);
            if path == self.root.join(".git") {
                self.fill_git(&path, &place)?;
            } else if kind.is_symlink() {
                let target = fs::read_link(&path)?;
                let inside = target.strip_prefix(&self.root).map(|it| self.copy.join(it));
                link(&inside.unwrap_or(target), &place)?;
            } else if kind.is_dir() && folders.contains(&path) {
                self.fill(&path, &place, folders)?;
            } else {
                let is_small = kind.is_file() && entry.metadata()?.len() <= LARGEST_COPIED;
                if !is_small || fs::copy(&path, &place).is_err() {
                    let _ = fs::remove_file(&place);
                    link(&path, &place)?;
                }
            }
        }
        Ok(())
    }

    /// git may refresh its index even to print a diff, so the copy has one of its own.
    fn fill_git(&self, git: &Path, place: &Path) -> io::Result<()> {
        // In a linked worktree, it is a file that names the folder.
        let pointer = fs::read_to_string(git).unwrap_or_default();
        let named = pointer
            .strip_prefix("gitdir:")
            .map(|it| self.root.join(it.trim()));
        let folder = named.as_deref().unwrap_or(git);
        self.fill(folder, place, &HashSet::new())?;
        if let Ok(common) = fs::read_to_string(folder.join("commondir")) {
            let common = folder.join(common.trim());
            replace(
                &place.join("commondir"),
                common.as_os_str().as_encoded_bytes(),
            )?;
        }
        if place.join("index").is_symlink() {
            replace(&place.join("index"), &fs::read(folder.join("index"))?)?;
        }
        Ok(())
    }

    fn link_surroundings(&self) -> io::Result<()> {
        for (folder, copy) in self.root.ancestors().zip(self.copy.ancestors()).skip(1) {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let place = copy.join(entry.file_name());
                if !place.exists() {
                    link(&entry.path(), &place)?;
                }
            }
        }
        Ok(())
    }

    /// Does the work in the copy, while that has the draft's edits. The work is given both roots.
    /// It changes the working folder of the process, so nothing else may be running.
    pub(super) fn with<T>(
        &self,
        draft: &Draft,
        work: impl FnOnce(&Path, &Path) -> Result<T>,
    ) -> Result<Result<T, Problem>> {
        let place =
            |path: &Path| Ok::<_, anyhow::Error>(self.copy.join(path.strip_prefix(&self.root)?));
        let mut originals = Vec::new();
        for (file, change) in draft.changes() {
            let place = place(file)?;
            let existing = place.ancestors().skip(1).find(|it| it.exists());
            ensure!(
                existing
                    .is_some_and(|it| it.canonicalize().is_ok_and(|it| it.starts_with(&self.copy))),
                "cannot try an edit to {}, which no source was known to read",
                file.display()
            );
            originals.push((place.clone(), fs::read(&place).ok()));
            fs::create_dir_all(place.parent().unwrap_or(&self.copy))?;
            replace(&place, &change.bytes())?;
        }
        let here = std::env::current_dir()?;
        std::env::set_current_dir(place(&here.canonicalize()?)?)?;
        let result = work(&self.root, &self.copy);
        std::env::set_current_dir(here)?;
        for (place, original) in originals {
            match original {
                Some(bytes) => replace(&place, &bytes)?,
                None => fs::remove_file(place)?,
            }
        }
        Ok(result.map_err(|error| self.rename_in(error.into())))
    }

    /// Names the checkout's files in place of the copy's.
    fn rename_in(&self, problem: Problem) -> Problem {
        let [copy, root] = [&self.copy, &self.root].map(|it| it.to_string_lossy());
        Problem {
            cause: problem.cause.replace(&*copy, &root),
            quote: problem.quote.map(|it| it.replace(&*copy, &root)),
            ..problem
        }
    }
}

/// Never writes through a link, which may lead to the checkout.
fn replace(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let _ = fs::remove_file(file);
    io::Write::write_all(&mut fs::File::create_new(file)?, bytes)
}

#[cfg(unix)]
fn link(target: &Path, place: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, place)
}

#[cfg(not(unix))]
fn link(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
