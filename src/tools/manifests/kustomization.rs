//! What a kustomization is made of. Building it is kustomize's work; this only follows its paths.
//!
//! <https://kubectl.docs.kubernetes.io/references/kustomize/kustomization/>

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ring::digest::{Context, SHA256, digest};

use crate::input::{self, in_file};
use crate::source::Trust;
use crate::value::{Text, Value};

pub(super) const FILE_NAMES: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// A kustomization with all those that it includes, the outermost first.
#[derive(Default)]
pub(super) struct Kustomization {
    pub folder: PathBuf,
    pub own_files: Vec<PathBuf>,
    /// The resources and the patches.
    pub manifests: Vec<PathBuf>,
    /// What generators and transformers read.
    pub other_files: Vec<PathBuf>,
    /// The real paths of the folders that it includes.
    pub included: HashSet<PathBuf>,
    /// The paths that it names in vain, or that are remote.
    pub missing: Vec<PathBuf>,
    /// The folders from which a chart or a plugin may read any file.
    pub open_folders: Vec<PathBuf>,
    pub prefixes: Vec<Text>,
    pub suffixes: Vec<Text>,
    /// Whether it is a Component, which is built only as a part of another.
    pub is_component: bool,
    pub uses_helm: bool,
    /// Whether it does more than list local files.
    pub needs_building: bool,
}

/// The kustomization file in a folder, or the path itself if it is one.
pub(crate) fn file_at(path: &Path) -> Option<PathBuf> {
    let is_named = path
        .file_name()
        .is_some_and(|name| FILE_NAMES.iter().any(|known| name == *known));
    let candidates = FILE_NAMES.iter().map(|name| path.join(name));
    candidates
        .chain(is_named.then(|| path.to_owned()))
        .find(|file| file.is_file())
}

pub(super) fn is_any_under(path: &Path) -> bool {
    let mut entries = ignore::Walk::new(path).flatten();
    entries.any(|entry| FILE_NAMES.iter().any(|name| entry.file_name() == *name))
}

/// kustomize reads its keys in any case.
fn under<'a>(map: &'a Value, key: &'a str) -> impl Iterator<Item = &'a Value> {
    let entries = map
        .entries_at(&[])
        .filter(move |(name, _)| name.to_uppercase().to_lowercase() == key);
    entries.flat_map(|(_, value)| match value {
        Value::List(items) => items.as_slice(),
        single => std::slice::from_ref(single),
    })
}

impl Kustomization {
    /// Refuses what files that are not trusted may not make kustomize do.
    pub(super) fn read(file: &Path, trust: &Trust) -> Result<Self> {
        let folder = file
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty());
        let mut all = Self {
            folder: folder.unwrap_or(Path::new(".")).to_owned(),
            own_files: vec![file.to_owned()],
            ..Self::default()
        };
        all.read_from(0, trust)?;
        Ok(all)
    }

    /// The same for a folder whose own kustomization is `document`, whatever file it may have.
    pub(super) fn edited(folder: &Path, document: &Value, trust: &Trust) -> Result<Self> {
        let mut all = Self {
            folder: folder.to_owned(),
            own_files: Vec::from_iter(file_at(folder)),
            ..Self::default()
        };
        let next = all.own_files.len();
        in_file(folder, all.add(document, folder, trust))?;
        all.read_from(next, trust)?;
        Ok(all)
    }

    /// The files that it reaches without entering a folder, whose real path is given.
    /// Where a file cannot be read, those found so far still count.
    pub(super) fn files_around(file: &Path, avoided: &Path) -> Vec<PathBuf> {
        let mut all = Self {
            own_files: vec![file.to_owned()],
            included: HashSet::from([avoided.to_owned()]),
            ..Self::default()
        };
        let _ = all.read_from(0, &Trust::default());
        all.files().cloned().collect()
    }

    fn read_from(&mut self, mut next: usize, trust: &Trust) -> Result<()> {
        while let Some(file) = self.own_files.get(next).cloned() {
            trust.admit_path(&file)?;
            for document in in_file(&file, input::documents(&input::read_text(&file)?))? {
                self.is_component |=
                    next == 0 && document.value.str_at(&["kind"]) == Some("Component");
                let folder = file.parent().unwrap_or(Path::new(""));
                in_file(&file, self.add(&document.value, folder, trust))?;
            }
            next += 1;
        }
        Ok(())
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.own_files
            .iter()
            .chain(&self.manifests)
            .chain(&self.other_files)
    }

    /// A hash of all that a build reads, wherever the files lie. None if it may read any.
    pub(super) fn fingerprint(&self) -> Option<Vec<u8>> {
        // kustomize refuses a folder that has two kustomization files, of which we read one.
        let has_twin = |file: &PathBuf| {
            let names = FILE_NAMES.iter();
            names.filter(|it| file.with_file_name(it).exists()).count() > 1
        };
        (self.open_folders.is_empty() && !self.own_files.iter().any(has_twin)).then_some(())?;
        let mut all = Context::new(&SHA256);
        for file in self.files() {
            let name = file.strip_prefix(&self.folder).unwrap_or(file).as_os_str();
            for part in [name.as_encoded_bytes(), &std::fs::read(file).ok()?] {
                all.update(digest(&SHA256, part).as_ref());
            }
        }
        Some(all.finish().as_ref().to_vec())
    }

    fn add(&mut self, document: &Value, folder: &Path, trust: &Trust) -> Result<()> {
        let all = |keys: &'static [&str]| keys.iter().flat_map(|key| under(document, key));
        let texts = |keys| all(keys).filter_map(Value::as_str);
        self.needs_building |= document.entries_at(&[]).any(|(key, _)| {
            !matches!(
                key.as_str(),
                "apiVersion" | "kind" | "metadata" | "resources"
            )
        });
        self.prefixes.extend(texts(&["nameprefix"]).map(Text::from));
        self.suffixes.extend(texts(&["namesuffix"]).map(Text::from));
        if all(&["helmcharts", "helmchartinflationgenerator"]).any(|chart| !chart.is_blank()) {
            trust.require("`helmCharts`, which runs Helm outside driftsift's own limits,")?;
            self.uses_helm = true;
            let named = all(&["helmcharts", "helmglobals"]).flat_map(|entry| {
                ["charthome", "valuesfile", "additionalvaluesfiles"].map(|key| under(entry, key))
            });
            let named = named
                .flatten()
                .filter_map(Value::as_str)
                .map(|it| folder.join(it));
            self.open_folders.extend(named.chain([folder.to_owned()]));
        }
        const PLUGINS: &[&str] = &["generators", "transformers", "validators"];
        if texts(PLUGINS).next().is_some() {
            trust.require(
                "a list of generators, transformers or validators, which can load any file,",
            )?;
            self.open_folders.push(folder.to_owned());
        }

        let patches = all(&["patches", "patchesjson6902"]).flat_map(|patch| under(patch, "path"));
        let patches = patches.chain(all(&["patches"])).filter_map(Value::as_str);
        // A patch may stand in the place of its path.
        let patches = patches
            .chain(texts(&["patchesstrategicmerge"]))
            .filter(|path| !path.contains('\n') || path.starts_with("http"));
        for path in patches.chain(texts(&["resources", "bases", "components"])) {
            let found = self.follow(path, folder, trust)?;
            self.manifests.extend(found);
        }

        let generated = all(&["configmapgenerator", "secretgenerator"]).flat_map(|generator| {
            ["files", "envs", "env"]
                .into_iter()
                .flat_map(|key| under(generator, key))
        });
        let generated = generated
            .filter_map(Value::as_str)
            .map(|source| source.split_once('=').map_or(source, |(_, path)| path));
        let described = all(&["replacements", "openapi"]).flat_map(|entry| under(entry, "path"));
        let others = described
            .filter_map(Value::as_str)
            .chain(texts(&["crds", "configurations"]));
        for path in generated.chain(others).chain(texts(PLUGINS)) {
            let found = self.follow(path, folder, trust)?;
            self.other_files.extend(found);
        }
        Ok(())
    }

    /// The file that a path names. A folder's kustomization is queued, and the rest is remote.
    fn follow(&mut self, path: &str, folder: &Path, trust: &Trust) -> Result<Option<PathBuf>> {
        let local = folder.join(path);
        // kustomize fetches what looks like an address, even if a folder has that name.
        let is_address = path.contains([':', '@']) || path.to_lowercase().starts_with("github.com");
        if is_address || !local.exists() {
            trust.require(&format!("{path}, which is no file of this checkout,"))?;
        }
        let Ok(real) = local.canonicalize() else {
            self.needs_building = true;
            self.missing.push(local);
            return Ok(None);
        };
        trust.admit_path(&local)?;
        if !local.is_dir() {
            return Ok(Some(local));
        }
        if self.included.insert(real) {
            let file = file_at(&local);
            self.needs_building |= file.is_none();
            self.missing.extend(file.is_none().then_some(local));
            self.own_files.extend(file);
        }
        Ok(None)
    }
}
