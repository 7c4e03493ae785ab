//! Where a chart is, and getting it from there with `helm pull`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use serde_json::{Value as Json, json};

use super::cache::{Cache, Key};
use super::helm::Helm;
use super::offer::{Offers, is_loopback};
use super::repository::{self, Repository};
use crate::memo::Memo;
use crate::model::Problem;
use crate::runtime::Runtime;
use crate::scratch::cannot_write;
use crate::source::Trust;
use crate::tools::helm::engine::ReleaseInputs;
use crate::value::Value;

/// What has been fetched, so that nothing is fetched twice.
pub(super) struct Fetched {
    archives: Memo<Location, Result<PathBuf, Problem>>,
    /// Each with the index that it has today.
    repositories: Memo<Location, Result<Repository, Problem>>,
    saved: OnceLock<Vec<(Repository, Value)>>,
    offers: Offers,
    cache: Option<Cache>,
}

impl Fetched {
    pub(super) fn new(runtime: &Runtime, trust: &Trust) -> Self {
        Self {
            archives: Memo::default(),
            repositories: Memo::default(),
            saved: OnceLock::new(),
            offers: Offers::new(runtime.clone()),
            cache: Cache::of_user(trust),
        }
    }
}

impl Helm {
    fn saved(&self, is_it: impl Fn(&Repository) -> bool) -> Option<&(Repository, Value)> {
        let read = || repository::saved(self).unwrap_or_default();
        let mut all = self.fetched.saved.get_or_init(read).iter();
        all.find(|(repository, _)| is_it(repository))
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Location {
    pub(super) chart: String,
    local: Option<PathBuf>,
    version: Option<String>,
    repository: Option<String>,
    /// A user name and a password.
    login: Option<(String, String)>,
    /// Whether that login also goes to another host that the repository keeps its charts on.
    passes_credentials: bool,
    /// Whether the login may be that of a repository which the user has added to Helm.
    takes_saved_login: bool,
    /// Helm's flags for TLS files, and their paths.
    tls_files: Vec<(&'static str, PathBuf)>,
    /// The keyring to verify with; Helm's own if it is empty.
    keyring: Option<PathBuf>,
    allows_prereleases: bool,
    pub(super) updates_dependencies: bool,
}

impl Location {
    pub(crate) fn of(inputs: &ReleaseInputs, folder: &Path) -> Self {
        let (chart, options) = (
            inputs.chart.get().unwrap_or_default(),
            inputs.fetch_options(),
        );
        let keyring = options.keyring.map(|file| folder.join(file));
        Self {
            chart: chart.to_owned(),
            local: local_path(chart, folder, options.repository.is_some())
                .filter(|_| !options.prefers_repository),
            version: inputs
                .version
                .get()
                .map(|version| version.trim().to_owned()),
            repository: options.repository.map(str::to_owned),
            login: options
                .login
                .map(|(user, password)| (user.to_owned(), password.to_owned())),
            passes_credentials: options.passes_credentials,
            takes_saved_login: false,
            tls_files: options
                .tls_files
                .into_iter()
                .map(|(flag, file)| (flag, folder.join(file)))
                .collect(),
            keyring: options.verifies.then(|| keyring.unwrap_or_default()),
            allows_prereleases: options.allows_prereleases,
            updates_dependencies: options.updates_dependencies,
        }
    }

    pub(super) fn at(folder: &Path) -> Self {
        Self {
            chart: folder.display().to_string(),
            local: Some(folder.to_owned()),
            ..Self::default()
        }
    }

    pub(crate) fn local_path(&self) -> Option<&Path> {
        self.local.as_deref()
    }

    /// An entry of `dependencies`, in the chart at `folder`.
    pub(super) fn dependency(&self, entry: &Value, folder: &Path, trust: &Trust) -> Self {
        let (name, repository) = (
            entry.str_at(&["name"]).unwrap_or_default(),
            entry.str_at(&["repository"]),
        );
        let version = entry
            .get("version")
            .and_then(Value::scalar_text)
            .map(Into::into);
        let bare = Self {
            chart: name.to_owned(),
            version,
            updates_dependencies: self.updates_dependencies,
            ..Self::default()
        };
        let Some(repository) = repository else {
            return Self {
                local: Some(folder.join("charts").join(name)),
                ..bare
            };
        };
        if let Some(path) = repository.strip_prefix("file://") {
            return Self {
                local: Some(folder.join(path)),
                ..bare
            };
        }
        if let Some(alias) = repository
            .strip_prefix('@')
            .or(repository.strip_prefix("alias:"))
        {
            return Self {
                chart: format!("{alias}/{name}"),
                ..bare
            };
        }
        // The release's credentials go only to the repository that they are for.
        let is_same = self
            .repository
            .as_deref()
            .is_some_and(|ours| ours.trim_end_matches('/') == repository.trim_end_matches('/'));
        let (login, tls_files) = if is_same {
            (self.login.clone(), self.tls_files.clone())
        } else {
            (None, Vec::new())
        };
        Self {
            repository: Some(repository.to_owned()),
            passes_credentials: is_same && self.passes_credentials,
            takes_saved_login: login.is_none() && !trust.is_untrusted,
            login,
            tls_files,
            ..bare
        }
    }

    /// The path of the chart's folder or archive.
    pub(super) fn fetch(&self, helm: &Helm) -> Result<PathBuf, Problem> {
        match &self.local {
            Some(path) if path.exists() => return Ok(path.clone()),
            Some(path) => {
                let cure = "Correct `chart`. Its path starts at the spec's folder, or at --project \
                            for a state. A chart in a repository needs repositoryOpts.repo.";
                return Err(Problem::new(
                    format!("there is no chart at {}", path.display()),
                    cure,
                ));
            }
            None => {}
        }
        let remote = self.spelt_in_one_way(helm);
        (helm.fetched.archives).get(remote.clone(), || remote.pull(helm))
    }

    /// What it takes to reach its repository, whichever chart is wanted from there.
    fn of_repository(&self) -> Self {
        Self {
            repository: self.repository.clone(),
            login: self.login.clone(),
            passes_credentials: self.passes_credentials,
            takes_saved_login: self.takes_saved_login,
            tls_files: self.tls_files.clone(),
            ..Self::default()
        }
    }

    /// The same for all that name this chart. No URL has a password, since those are arguments.
    fn spelt_in_one_way(&self, helm: &Helm) -> Self {
        let (mut chart, in_chart) = split_login(&self.chart);
        let url = self
            .repository
            .as_deref()
            .map(|it| it.trim_end_matches('/'));
        let (mut repository, in_repository) = url.map(split_login).unzip();
        if let Some(registry) = repository.take_if(|it| it.starts_with("oci://")) {
            chart = format!("{registry}/{chart}");
        }
        let login = self.login.clone().or(in_chart).or(in_repository.flatten());
        let has_saved_settings = |url: &String| {
            let saved = helm.saved(|it| it.url == *url);
            saved.is_some_and(|(it, _)| it.has_settings)
        };
        // This is what Helm's `--devel` stands for.
        let any_version = self.allows_prereleases.then(|| ">0.0.0-0".to_owned());
        Self {
            takes_saved_login: self.takes_saved_login
                && login.is_none()
                && repository.as_ref().is_some_and(has_saved_settings),
            version: (self.version.clone().filter(|it| !it.is_empty())).or(any_version),
            chart,
            repository,
            login,
            allows_prereleases: false,
            updates_dependencies: false,
            ..self.clone()
        }
    }

    fn pull(&self, helm: &Helm) -> Result<PathBuf, Problem> {
        let pull = Pull {
            location: self,
            helm,
            folder: helm.scratch.new_folder()?,
        };
        std::fs::create_dir(pull.downloads()).map_err(cannot_write)?;
        match (self.chart.strip_prefix("oci://"), &self.repository) {
            (Some(address), _) => pull.unless_kept(
                |offers, version| offers.in_registry(address, version),
                || pull.out_of_registry(address),
            )?,
            (None, Some(url)) => {
                let repositories = &helm.fetched.repositories;
                let repository = repositories.get(self.of_repository(), || pull.index_of(url));
                let repository = repository.map_err(|problem| Problem {
                    cause: pull.failure().cause,
                    ..problem
                })?;
                pull.out_of_repository(&repository, &self.chart)?
            }
            (None, None) => pull.by_reference()?,
        }
        pull.archive()
    }
}

/// As with Helm 3, a local chart of that name beats a repository.
fn local_path(chart: &str, folder: &Path, has_repository: bool) -> Option<PathBuf> {
    let (given, path) = (Path::new(chart), folder.join(chart));
    if given.is_absolute() && !given.exists() {
        // The path of another machine's checkout ends like the one here.
        let parts: Vec<_> = given.iter().collect();
        let mut endings =
            (1..parts.len()).map(|start| folder.join(PathBuf::from_iter(&parts[start..])));
        return endings.find(|ending| is_chart(ending)).or(Some(path));
    }
    let can_be_fetched = has_repository
        || chart.contains('/')
            && !chart.starts_with(['.', '/'])
            && (chart.contains("://") || !chart.ends_with(".tgz"));
    (is_chart(&path) || !can_be_fetched).then_some(path)
}

fn is_chart(path: &Path) -> bool {
    path.is_file() || path.join("Chart.yaml").is_file()
}

/// Credentials reach Helm through files in a private folder, since anyone can read arguments.
struct Pull<'a> {
    location: &'a Location,
    helm: &'a Helm,
    folder: PathBuf,
}

impl Pull<'_> {
    fn failure(&self) -> Problem {
        Problem::new(
            format!("cannot fetch the chart {}", self.location.chart),
            "Check its name, its version and repositoryOpts with `helm pull`.",
        )
    }

    /// Helm names an archive as its address does, so it is known by being there.
    fn downloads(&self) -> PathBuf {
        self.folder.join("downloads")
    }

    fn archive(&self) -> Result<PathBuf, Problem> {
        let entries = std::fs::read_dir(self.downloads()).map_err(cannot_write)?;
        let mut files = entries.flatten().map(|entry| entry.path());
        files
            .find(|file| file.extension().is_none_or(|extension| extension != "prov"))
            .ok_or_else(|| self.failure())
    }

    fn command(&self, verb: &str) -> Command {
        let mut command = self.helm.usual().command(verb);
        for (flag, file) in &self.location.tls_files {
            command.arg(flag).arg(file);
        }
        command
    }

    fn pull(
        &self,
        reference: &str,
        configure: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<(), Problem> {
        let location = self.location;
        let mut command = self.command("pull");
        command.arg("--destination").arg(self.downloads());
        command.args(
            location
                .version
                .iter()
                .map(|version| format!("--version={version}")),
        );
        command.args(location.passes_credentials.then_some("--pass-credentials"));
        if let Some(keyring) = &location.keyring {
            command.arg("--verify").args(
                (!keyring.as_os_str().is_empty())
                    .then(|| format!("--keyring={}", keyring.display())),
            );
        }
        configure(&mut command).args(["--", reference]);
        self.helm.run(command, &[], self.failure()).map(drop)
    }

    /// Others may read the cache, so a chart that takes credentials stays out, as does one whose
    /// signature is to be checked.
    fn unless_kept(
        &self,
        offer: impl FnOnce(&Offers, &str) -> Option<Key>,
        pull: impl FnOnce() -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let (location, fetched) = (self.location, &self.helm.fetched);
        let is_public =
            location.login.is_none() && location.tls_files.is_empty() && location.keyring.is_none();
        let version = location.version.as_deref().unwrap_or_default();
        let cache = fetched.cache.as_ref().filter(|_| is_public);
        let Some((cache, key)) = cache.and_then(|it| Some((it, offer(&fetched.offers, version)?)))
        else {
            return pull();
        };
        if let Some(archive) = cache.get(&key) {
            return std::fs::write(self.downloads().join("chart.tgz"), archive)
                .map_err(cannot_write);
        }
        pull()?;
        cache.keep(&key, &self.archive()?);
        Ok(())
    }

    fn out_of_repository(&self, repository: &Repository, chart: &str) -> Result<(), Problem> {
        let offer = |offers: &Offers, version: &str| {
            (!repository.has_settings).then_some(())?;
            offers.in_repository((&repository.url, &repository.index()), chart, version)
        };
        let reference = format!("{}/{chart}", repository.name);
        self.unless_kept(offer, || {
            self.pull(&reference, |command| command.envs(repository.variables()))
        })
    }

    /// Fetches a repository's index into a folder of its own. The user's copy may be stale, and is
    /// not ours to write.
    fn index_of(&self, url: &str) -> Result<Repository, Problem> {
        let (location, folder) = (self.location, self.helm.scratch.new_folder()?);
        // `helm dependency build` takes the login of the user's repository that has the same URL.
        let saved = (location.takes_saved_login).then(|| self.helm.saved(|it| it.url == url));
        if let Some((saved, _)) = saved.flatten() {
            let repository = Repository {
                indexes: folder,
                ..saved.clone()
            };
            let mut update = self.helm.usual().command("repo update");
            (update.envs(repository.variables())).args(["--", &repository.name]);
            self.helm.run(update, &[], self.failure())?;
            return Ok(repository);
        }
        let (repository, mut add) = (Repository::alone_in(&folder, url), self.command("repo add"));
        let (user, password) = location.login.clone().unzip();
        if let Some(user) = user {
            add.args([&format!("--username={user}"), "--password-stdin"]);
        }
        add.args(location.passes_credentials.then_some("--pass-credentials"));
        (add.envs(repository.variables())).args(["--", &repository.name, url]);
        let password = password.unwrap_or_default();
        self.helm.run(add, password.as_bytes(), self.failure())?;
        Ok(repository)
    }

    fn out_of_registry(&self, address: &str) -> Result<(), Problem> {
        let (reference, host) = (
            &self.location.chart,
            address.split('/').next().unwrap_or_default(),
        );
        let config = self.location.login.as_ref().map(|(user, password)| {
            let (file, auth) = (
                self.folder.join("registry.json"),
                BASE64_STANDARD.encode(format!("{user}:{password}")),
            );
            std::fs::write(&file, json!({"auths": {host: {"auth": auth}}}).to_string())
                .map(|()| ("HELM_REGISTRY_CONFIG", file))
        });
        let config = config.transpose().map_err(cannot_write)?;
        let over_tls = || self.pull(reference, |command| command.envs(config.clone()));
        if !is_loopback(host) {
            return over_tls();
        }
        self.pull(reference, |command| {
            command.envs(config.clone()).arg("--plain-http")
        })
        .or_else(|plain| over_tls().map_err(|_| plain))
    }

    /// A URL, or a name in a repository of the user's. Helm takes a login for these as an argument,
    /// or from a saved repository, so it gets a private list of repositories that has the login.
    fn by_reference(&self) -> Result<(), Problem> {
        let Location { chart, login, .. } = self.location;
        let in_saved = chart.split_once('/').filter(|_| !chart.contains("://"));
        let saved =
            in_saved.and_then(|(name, it)| Some((self.helm.saved(|it| it.name == name)?, it)));
        let Some((user, password)) = login else {
            return match saved {
                Some(((repository, _), chart)) => self.out_of_repository(repository, chart),
                None => self.pull(chart, |command| command),
            };
        };
        let write = |file: &Path, content: Json| {
            std::fs::write(file, content.to_string()).map_err(cannot_write)
        };
        let mut private = Repository::alone_in(&self.folder, chart);
        let mut entry = match saved {
            Some(((repository, entry), _)) => {
                private.indexes.clone_from(&repository.indexes);
                entry.expose()
            }
            None => {
                // Helm looks for the repository whose index lists the URL.
                let listed = json!({"apiVersion": "v2", "name": "chart", "version": "0.0.0", "urls": [chart]});
                let index = json!({"apiVersion": "v1", "entries": {"chart": [listed]}});
                write(&private.index(), index)?;
                json!({"name": private.name, "url": chart})
            }
        };
        (entry["username"], entry["password"]) = (json!(user), json!(password));
        write(&private.list, json!({"repositories": [entry]}))?;
        self.pull(chart, |command| command.envs(private.variables()))
    }
}

/// A URL without the `user:password@` in it, and those two.
fn split_login(url: &str) -> (String, Option<(String, String)>) {
    let parts = || {
        let (scheme, rest) = url.split_once("://")?;
        let (login, _) = rest.split('/').next()?.rsplit_once('@')?;
        let (user, password) = login.split_once(':')?;
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let bare = format!("{scheme}://{}", &rest[login.len() + 1..]);
        Some((bare, Some((decoded(user), decoded(password)))))
    };
    parts().unwrap_or((url.to_owned(), None))
}
