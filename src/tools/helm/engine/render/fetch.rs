//! Where a chart is, and getting it from there with `helm pull`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use serde_json::{Value as Json, json};

use super::cache::{Cache, Digests, is_open_to_all};
use super::helm::Helm;
use crate::input;
use crate::memo::Memo;
use crate::model::Problem;
use crate::scratch::cannot_write;
use crate::source::Trust;
use crate::tools::helm::engine::{ReleaseInputs, VersionRange};
use crate::value::Value;

/// What has been fetched, so that nothing is fetched twice.
pub(super) struct Fetched {
    archives: Memo<Location, Result<PathBuf, Problem>>,
    /// For each repository, a folder in which Helm has it alone, with its index.
    repositories: Memo<Location, Result<PathBuf, Problem>>,
    /// By that folder.
    digests: Memo<PathBuf, Arc<Digests>>,
    cache: Option<Cache>,
}

impl Fetched {
    pub(super) fn new(trust: &Trust) -> Self {
        Self {
            archives: Memo::default(),
            repositories: Memo::default(),
            digests: Memo::default(),
            cache: Cache::of_user(trust),
        }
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
        let remote = Self {
            updates_dependencies: false,
            ..self.with_login_apart()
        };
        (helm.fetched.archives).get(remote.clone(), || remote.pull(helm))
    }

    /// What it takes to reach its repository, whichever chart is wanted from there.
    fn of_repository(&self) -> Self {
        Self {
            repository: self.repository.clone(),
            login: self.login.clone(),
            passes_credentials: self.passes_credentials,
            tls_files: self.tls_files.clone(),
            ..Self::default()
        }
    }

    /// The version to keep it under between runs. Others may read the cache, so a chart that takes
    /// credentials stays out, as does one whose signature is to be checked.
    fn version_to_keep(&self) -> Option<&str> {
        let is_public = self.repository.as_deref().is_some_and(is_open_to_all)
            && self.login.is_none()
            && self.tls_files.iter().all(|(flag, _)| *flag == "--ca-file");
        let is_exact = |it: &&str| VersionRange::parse(it).is_some_and(|range| !range.is_open());
        let version = self.version.as_deref().filter(is_exact);
        version.filter(|_| is_public && self.keyring.is_none())
    }

    /// The same, with no password in a URL, since those are passed as arguments.
    fn with_login_apart(&self) -> Self {
        let (chart, in_chart) = split_login(&self.chart);
        let (repository, in_repository) = self.repository.as_deref().map(split_login).unzip();
        let login = self.login.clone().or(in_chart).or(in_repository.flatten());
        Self {
            chart,
            repository,
            takes_saved_login: self.takes_saved_login && login.is_none(),
            login,
            ..self.clone()
        }
    }

    fn pull(&self, helm: &Helm) -> Result<PathBuf, Problem> {
        let pull = Pull {
            location: self,
            helm,
            folder: helm.scratch.new_folder()?,
        };
        let reference = match &self.repository {
            Some(registry) if registry.starts_with("oci://") => {
                format!("{}/{}", registry.trim_end_matches('/'), self.chart)
            }
            _ => self.chart.clone(),
        };
        match (reference.strip_prefix("oci://"), &self.repository) {
            (Some(address), _) => {
                pull.out_of_registry(&reference, address.split('/').next().unwrap_or_default())?
            }
            (None, Some(repository)) => match pull.saved_name_of(repository) {
                Some(name) => pull.out_of_saved_repository(&name)?,
                None => pull.out_of_repository(repository)?,
            },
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

    fn archive(&self) -> Result<PathBuf, Problem> {
        let entries = std::fs::read_dir(&self.folder).map_err(cannot_write)?;
        let mut files = entries.flatten().map(|entry| entry.path());
        files
            .find(|file| file.extension().is_some_and(|extension| extension == "tgz"))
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
        command.arg("--destination").arg(&self.folder);
        command.args(
            location
                .version
                .iter()
                .map(|version| format!("--version={version}")),
        );
        command.args(location.allows_prereleases.then_some("--devel"));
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

    /// `helm dependency build` takes the login of the user's repository that has the same URL.
    fn saved_name_of(&self, url: &str) -> Option<String> {
        self.location.takes_saved_login.then_some(())?;
        let list = self.helm.usual().command("repo list --output json");
        let listed = self.helm.run(list, &[], self.failure()).ok()?;
        let listed: Value = serde_json::from_str(&listed).ok()?;
        let has_url = |saved: &&Value| {
            let saved = saved.str_at(&["url"]).unwrap_or_default();
            saved.trim_end_matches('/') == url.trim_end_matches('/')
        };
        let saved = listed.items_at(&[]).iter().find(has_url)?;
        saved.str_at(&["name"]).map(str::to_owned)
    }

    /// The user's copy of the index may be stale, and is not ours to write.
    fn out_of_saved_repository(&self, name: &str) -> Result<(), Problem> {
        let cache = self.folder.join("cache");
        let mut update = self.helm.usual().command("repo update");
        update
            .env("HELM_REPOSITORY_CACHE", &cache)
            .args(["--", name]);
        self.helm.run(update, &[], self.failure())?;
        self.pull(&format!("{name}/{}", self.location.chart), |command| {
            command.env("HELM_REPOSITORY_CACHE", &cache)
        })
    }

    fn out_of_repository(&self, url: &str) -> Result<(), Problem> {
        let (location, fetched) = (self.location, &self.helm.fetched);
        let added = (fetched.repositories).get(location.of_repository(), || self.add(url));
        let home = added.map_err(|problem| Problem {
            cause: self.failure().cause,
            ..problem
        })?;
        let read = || Arc::new(Digests::in_index(&home.join("cache/charts-index.yaml")));
        let version = location.version_to_keep();
        let index = version.map(|version| (fetched.digests.get(home.clone(), read), version));
        let digest = (index.as_ref()).and_then(|(index, it)| index.of(&location.chart, it));
        let cache = fetched.cache.as_ref().zip(digest);
        if let Some(archive) = cache.and_then(|(cache, digest)| cache.get(digest)) {
            return std::fs::write(self.folder.join("chart.tgz"), archive).map_err(cannot_write);
        }
        self.pull(&format!("charts/{}", location.chart), |command| {
            command.envs(repositories_in(&home))
        })?;
        if let Some((cache, _)) = cache {
            cache.keep(&self.archive()?);
        }
        Ok(())
    }

    /// Adds the repository as `charts` in a folder of its own, and returns that.
    fn add(&self, url: &str) -> Result<PathBuf, Problem> {
        let home = self.helm.scratch.new_folder()?;
        let mut add = self.command("repo add");
        let login = self.location.login.as_ref();
        add.envs(repositories_in(&home)).args(
            login.iter().flat_map(|(user, _)| {
                [format!("--username={user}"), "--password-stdin".to_owned()]
            }),
        );
        add.args(
            self.location
                .passes_credentials
                .then_some("--pass-credentials"),
        );
        add.args(["--", "charts", url]);
        self.helm.run(
            add,
            login.map_or(&[], |(_, password)| password.as_bytes()),
            self.failure(),
        )?;
        Ok(home)
    }

    fn out_of_registry(&self, reference: &str, host: &str) -> Result<(), Problem> {
        let config = self.location.login.as_ref().map(|(user, password)| {
            let (file, auth) = (
                self.folder.join("registry.json"),
                BASE64_STANDARD.encode(format!("{user}:{password}")),
            );
            std::fs::write(&file, json!({"auths": {host: {"auth": auth}}}).to_string())
                .map(|()| ("HELM_REGISTRY_CONFIG", file))
        });
        let config = config.transpose().map_err(cannot_write)?;
        // Like Docker, expect a registry on this machine to speak plain HTTP, but try TLS too.
        let is_loopback = matches!(
            host.rsplit_once(':').map_or(host, |(name, _)| name),
            "localhost" | "127.0.0.1" | "[::1]"
        );
        let over_tls = || self.pull(reference, |command| command.envs(config.clone()));
        if !is_loopback {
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
        let Some((user, password)) = login else {
            return self.pull(chart, |command| command);
        };
        let write = |name: &str, content: Json| {
            let file = self.folder.join(name);
            std::fs::write(&file, content.to_string()).map_err(cannot_write)?;
            Ok::<_, Problem>(file)
        };
        let is_url = chart.contains("://");
        let mut repository = if is_url {
            // Helm looks for the repository whose index lists the URL.
            let entry =
                json!({"apiVersion": "v2", "name": "chart", "version": "0.0.0", "urls": [chart]});
            write(
                "charts-index.yaml",
                json!({"apiVersion": "v1", "entries": {"chart": [entry]}}),
            )?;
            json!({"name": "charts", "url": chart})
        } else {
            let name = chart.split('/').next().unwrap_or_default();
            self.saved_repository(name).ok_or_else(|| self.failure())?
        };
        (repository["username"], repository["password"]) = (json!(user), json!(password));
        let list = write("repositories.yaml", json!({"repositories": [repository]}))?;
        self.pull(chart, |command| {
            command.envs(is_url.then_some(("HELM_REPOSITORY_CACHE", &self.folder)));
            command.env("HELM_REPOSITORY_CONFIG", list)
        })
    }

    /// The user's entry for a repository, with its TLS settings.
    fn saved_repository(&self, name: &str) -> Option<Json> {
        let ask = self.helm.usual().command("env HELM_REPOSITORY_CONFIG");
        let file = self.helm.run(ask, &[], self.failure()).ok()?;
        let list = input::documents(&input::read_text(Path::new(file.trim())).ok()?).ok()?;
        let mut saved = list.first()?.value.items_at(&["repositories"]).iter();
        Some(
            saved
                .find(|it| it.str_at(&["name"]) == Some(name))?
                .expose(),
        )
    }
}

fn repositories_in(home: &Path) -> [(&'static str, PathBuf); 2] {
    [
        ("HELM_REPOSITORY_CONFIG", home.join("repositories.yaml")),
        ("HELM_REPOSITORY_CACHE", home.join("cache")),
    ]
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
