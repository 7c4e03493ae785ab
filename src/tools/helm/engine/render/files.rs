//! A chart's files in memory, with its packaged subcharts unpacked.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::helmignore::{self, HelmIgnore};
use crate::input::{self, MIB, STREAM_LIMIT, read_limited};
use crate::source::Trust;
use crate::value::Value;

const DEEPEST_SUBCHART: usize = 16;

#[derive(Default)]
pub(super) struct Files {
    by_path: BTreeMap<PathBuf, Vec<u8>>,
    size: usize,
}

impl Files {
    /// Adds the chart in a folder or an archive, with its root at `root`.
    pub(super) fn add_chart(&mut self, source: &Path, root: &Path, trust: &Trust) -> Result<()> {
        if !source.is_dir() {
            return self.add_archive(
                &read_limited(std::fs::File::open(source)?, STREAM_LIMIT)?,
                root,
            );
        }
        ensure!(source.join("Chart.yaml").is_file(), "it has no Chart.yaml");
        let ignored = HelmIgnore::of(source)?;
        let is_wanted = |entry: &walkdir::DirEntry| {
            let inside = entry.path().strip_prefix(source).unwrap_or(entry.path());
            !matches!(entry.file_name().to_str(), Some(".git" | "node_modules"))
                && !ignored.matches(inside, entry.file_type().is_dir())
        };
        for entry in WalkDir::new(source)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_wanted)
        {
            let entry = entry?;
            if entry.path_is_symlink() {
                trust.admit_path(entry.path())?;
            }
            if entry.file_type().is_file() {
                let content = read_limited(std::fs::File::open(entry.path())?, self.room())?;
                self.add(root.join(entry.path().strip_prefix(source)?), content)?;
            }
        }
        Ok(())
    }

    fn room(&self) -> usize {
        STREAM_LIMIT.saturating_sub(self.size)
    }

    pub(super) fn add(&mut self, path: PathBuf, content: Vec<u8>) -> Result<()> {
        self.size += content.len() + size_of::<PathBuf>() + path.as_os_str().len();
        ensure!(
            self.size <= STREAM_LIMIT,
            "it is larger than the limit of {} MiB",
            STREAM_LIMIT / MIB
        );
        let is_subchart = path.extension().is_some_and(|extension| extension == "tgz")
            && path
                .parent()
                .is_some_and(|folder| folder.ends_with("charts"));
        if is_subchart {
            ensure!(
                path.iter().filter(|part| *part == "charts").count() <= DEEPEST_SUBCHART,
                "its subcharts nest too deeply"
            );
            return self.add_archive(&content, &path.with_extension(""));
        }
        self.by_path.insert(path, content);
        Ok(())
    }

    fn add_archive(&mut self, archive: &[u8], root: &Path) -> Result<()> {
        let mut archive = tar::Archive::new(flate2::bufread::GzDecoder::new(archive));
        for entry in archive.entries()? {
            let entry = entry.context("it is no chart archive")?;
            // An archive holds one folder, named after the chart.
            let inside: PathBuf = entry.path()?.components().skip(1).collect();
            ensure!(
                inside
                    .components()
                    .all(|part| matches!(part, Component::Normal(_))),
                "a file in it lies outside the chart"
            );
            if entry.header().entry_type().is_file() {
                let content = read_limited(entry, self.room())?;
                self.add(root.join(inside), content)?;
            }
        }
        Ok(())
    }

    pub(super) fn get(&self, path: &Path) -> Option<&Vec<u8>> {
        self.by_path.get(path)
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.by_path.keys().map(PathBuf::as_path)
    }

    /// A copy without the files of the outermost chart.
    pub(super) fn of_subcharts(&self) -> Self {
        let inner = self.by_path.iter();
        let inner = inner.filter(|(path, _)| path.starts_with("charts"));
        let by_path = BTreeMap::from_iter(inner.map(|(path, it)| (path.clone(), it.clone())));
        let size = by_path.values().map(Vec::len).sum();
        Self { by_path, size }
    }

    /// A YAML file's first document; an empty map if there is no such file.
    pub(super) fn yaml(&self, path: &Path) -> Result<Value> {
        let read = |content: &Vec<u8>| input::yaml::documents(&input::decode(content.clone())?);
        let documents = self
            .by_path
            .get(path)
            .map(read)
            .transpose()
            .with_context(|| path.display().to_string())?;
        Ok(documents
            .into_iter()
            .flatten()
            .next()
            .map_or_else(Value::empty_map, |document| document.value))
    }

    /// The roots of the charts that the one at `root` holds.
    pub(super) fn subcharts(&self, root: &Path) -> Vec<PathBuf> {
        let folder = root.join("charts");
        let roots = self
            .by_path
            .keys()
            .filter(|path| path.ends_with("Chart.yaml"))
            .filter_map(|path| path.parent());
        roots
            .filter(|subchart| subchart.parent() == Some(&folder))
            .map(Path::to_owned)
            .collect()
    }

    /// The files that Helm may take templates from: also values and other files, through `tpl`.
    pub(super) fn templates(&self) -> impl Iterator<Item = &str> {
        // Definitions are never templates, and are most of a large chart's text.
        let candidates = self.by_path.iter().filter(|(path, _)| {
            (!path.iter().any(|part| part == "crds") || path.iter().any(|part| part == "templates"))
                && path.extension().is_none_or(|extension| extension != "md")
        });
        candidates.filter_map(|(_, content)| str::from_utf8(content).ok())
    }

    pub(super) fn write(
        &self,
        folder: &Path,
        rewrite: impl Fn(&Path, &str) -> String,
    ) -> io::Result<()> {
        for (inside, content) in &self.by_path {
            let path = folder.join(inside);
            std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
            match str::from_utf8(content) {
                Ok(text) if inside == helmignore::FILE => {
                    std::fs::write(path, helmignore::left_to_helm(text))?
                }
                Ok(text) => std::fs::write(path, rewrite(inside, text))?,
                Err(_) => std::fs::write(path, content)?,
            }
        }
        Ok(())
    }
}
