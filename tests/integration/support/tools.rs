//! Finds or installs the programs that the tests run.
//!
//! Each comes from `PATH` if its version fits, else from conda-forge, else from its makers.
//! What is installed goes to `$DRIFTSIFT_TEST_TOOLS`, by default `~/.cache/driftsift-tests`.

use std::env;
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};

use super::download::{Checksum, Download};

struct Tool {
    /// What the tests call it.
    name: &'static str,
    /// What its makers call it.
    program: &'static str,
    version_arguments: &'static [&'static str],
    /// What a fitting version prints.
    version_text: &'static str,
    conda_package: &'static str,
    /// None for a tool that only conda-forge provides.
    download: Option<fn(&Tool) -> Download>,
}

const TOOLS: [Tool; 4] = [
    Tool {
        name: "etcd",
        program: "etcd",
        version_arguments: &["--version"],
        version_text: "etcd Version: 3.",
        conda_package: "etcd=3",
        download: Some(|_| etcd_download()),
    },
    Tool {
        name: "kubectl",
        program: "kubectl",
        version_arguments: &["version", "--client"],
        version_text: "Client Version: v1.34.",
        conda_package: "kubernetes-client=1.34",
        download: Some(kubernetes_download),
    },
    Tool {
        name: "helm",
        program: "helm",
        version_arguments: &["version", "--short"],
        version_text: "v3.19.",
        conda_package: "kubernetes-helm=3.19",
        download: Some(|_| {
            let sha256 = "a7f81ce08007091b86d8bd696eb4d86b8d0f2e1b9f6c714be62f82f96a594496";
            helm_download("v3.19.0", sha256)
        }),
    },
    Tool {
        name: "helm4",
        program: "helm",
        version_arguments: &["version", "--short"],
        version_text: "v4.2.",
        conda_package: "kubernetes-helm=4.2",
        download: Some(|_| {
            let sha256 = "97dbeb971be4ac4b27e3839976d9564c0fb35c6f3b1da89dd1e292d236af4096";
            helm_download("v4.2.0", sha256)
        }),
    },
];

/// Only the tests of one source need each of these, so they are installed when one asks.
const ON_DEMAND: [Tool; 6] = [
    Tool {
        name: "argocd-cli",
        program: "argocd",
        version_arguments: &["version", "--client", "--short"],
        version_text: "v3.4.",
        conda_package: "argocd-cli=3.4",
        download: None,
    },
    Tool {
        name: "redis-server",
        program: "redis-server",
        version_arguments: &["--version"],
        version_text: "Redis server",
        conda_package: "redis-server",
        download: None,
    },
    Tool {
        name: "flux-cli",
        program: "flux",
        version_arguments: &["--version"],
        version_text: "flux version 2.8.",
        conda_package: "flux=2.8",
        download: None,
    },
    Tool {
        name: "tofu",
        program: "tofu",
        version_arguments: &["-version"],
        version_text: "OpenTofu v1.11.",
        conda_package: "opentofu=1.11",
        download: None,
    },
    Tool {
        name: "helmfile",
        program: "helmfile",
        version_arguments: &["--version"],
        version_text: "1.5.",
        conda_package: "helmfile=1.5",
        download: None,
    },
    Tool {
        name: "kustomize",
        program: "kustomize",
        version_arguments: &["version"],
        version_text: "v5.",
        conda_package: "kustomize=5",
        download: None,
    },
];

const PROVIDERS: [&str; 3] = [
    "terraform-provider-helm=3.1",
    "terraform-provider-kubernetes=3.1",
    "terraform-provider-kubectl=2.1",
];

/// Whether the control plane is the oldest Kubernetes that driftsift supports.
pub(crate) fn is_oldest_kubernetes() -> bool {
    env::var_os("DRIFTSIFT_TEST_OLDEST_KUBERNETES").is_some()
}

fn kubernetes_server(name: &'static str) -> Tool {
    let usual = Tool {
        name,
        program: name,
        version_arguments: &["--version"],
        version_text: "v1.34.",
        conda_package: "kubernetes-server=1.34",
        download: Some(kubernetes_download),
    };
    if !is_oldest_kubernetes() {
        return usual;
    }
    Tool {
        version_text: "v1.29.",
        conda_package: "kubernetes-server=1.29",
        download: None,
        ..usual
    }
}

/// A folder that holds `etcd`, `kube-apiserver`, `kube-controller-manager`, `kubectl`, `helm` (3)
/// and `helm4`. A tool that cannot be had fails every test that asks: nothing is skipped.
pub(crate) fn bin() -> &'static Path {
    static BIN: OnceLock<Result<PathBuf>> = OnceLock::new();
    match BIN.get_or_init(link_all) {
        Ok(folder) => folder,
        Err(error) => panic!("{error:#}"),
    }
}

/// The names and the paths of those of `tofu`, `helmfile` and `kustomize` that a text mentions.
pub(crate) fn mentioned_in(text: &str) -> Vec<(&'static str, PathBuf)> {
    let obtain = |tool: &Tool| {
        let (cache, _lock) = locked_cache()?;
        tool.obtain(&cache)
    };
    let mentioned = ON_DEMAND.iter().filter(|tool| text.contains(tool.name));
    mentioned
        .map(|tool| {
            (
                tool.name,
                obtain(tool).unwrap_or_else(|error| panic!("{error:#}")),
            )
        })
        .collect()
}

/// A folder that OpenTofu can use as a mirror of `registry.terraform.io/hashicorp`.
pub(crate) fn providers() -> PathBuf {
    let obtain = || {
        let (cache, _lock) = locked_cache()?;
        let prefix = cache.join(
            PROVIDERS
                .join("_")
                .replace("terraform-provider-", "")
                .replace('=', "-"),
        );
        let plugins = prefix.join("plugins");
        if !plugins.is_dir() {
            let message = install_packages(&prefix, &PROVIDERS)?;
            ensure!(plugins.is_dir(), "{message}");
        }
        anyhow::Ok(plugins)
    };
    obtain().unwrap_or_else(|error| panic!("the tests need {PROVIDERS:?}: {error:#}"))
}

/// Other test processes share the cache.
fn locked_cache() -> Result<(PathBuf, File)> {
    let cache = cache_folder()?;
    fs::create_dir_all(&cache)?;
    let lock = File::create(cache.join("lock"))?;
    lock.lock()?;
    Ok((cache, lock))
}

/// Installs from conda-forge, and returns what the client said.
fn install_packages(prefix: &Path, packages: &[&str]) -> Result<String> {
    let mut clients = ["micromamba", "mamba", "conda"]
        .into_iter()
        .flat_map(on_path);
    let client = clients.next().context("no conda client is on PATH")?;
    let output = Command::new(client)
        .args(["create", "--yes", "--quiet", "--override-channels"])
        .args(["--channel", "conda-forge", "--prefix"])
        .arg(prefix)
        .args(packages)
        .output()?;
    Ok(String::from_utf8_lossy(&output.stderr).into_owned())
}

fn link_all() -> Result<PathBuf> {
    let (cache, _lock) = locked_cache()?;
    let bin = cache.join(if is_oldest_kubernetes() {
        "bin-oldest"
    } else {
        "bin"
    });
    fs::create_dir_all(&bin)?;
    let servers = ["kube-apiserver", "kube-controller-manager"].map(kubernetes_server);
    for tool in TOOLS.iter().chain(&servers) {
        let link = bin.join(tool.name);
        if !tool.fits(&link) {
            let program = tool.obtain(&cache)?;
            if link.is_symlink() {
                fs::remove_file(&link)?;
            }
            symlink(program, link)?;
        }
    }
    Ok(bin)
}

fn cache_folder() -> Result<PathBuf> {
    if let Some(folder) = env::var_os("DRIFTSIFT_TEST_TOOLS") {
        return Ok(std::path::absolute(folder)?);
    }
    let home = env::home_dir().context("set HOME or DRIFTSIFT_TEST_TOOLS")?;
    Ok(home.join(".cache/driftsift-tests"))
}

fn on_path(name: &str) -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|folder| folder.join(name))
        .filter(|path| path.is_absolute() && path.is_file())
        .collect()
}

impl Tool {
    /// Asks with an empty environment, as the tests will run it: a version manager's shim that
    /// needs the developer's `HOME` does not fit.
    fn fits(&self, program: &Path) -> bool {
        Command::new(program)
            .args(self.version_arguments)
            .env_clear()
            .env("HOME", "/nonexistent")
            .env("ETCD_UNSUPPORTED_ARCH", architecture())
            .output()
            .is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains(self.version_text))
    }

    fn obtain(&self, cache: &Path) -> Result<PathBuf> {
        let mut candidates = on_path(self.name).into_iter().chain(on_path(self.program));
        if let Some(program) = candidates.find(|program| self.fits(program)) {
            return Ok(program);
        }
        self.install_with_conda(cache).or_else(|conda| {
            self.install_from_makers(cache).with_context(|| {
                format!(
                    "the tests need {} ({}…), which is not on PATH. From conda-forge: {conda:#}. \
                     From its makers",
                    self.name, self.version_text
                )
            })
        })
    }

    fn install_with_conda(&self, cache: &Path) -> Result<PathBuf> {
        let prefix = cache.join(self.conda_package.replace('=', "-"));
        let program = prefix.join("bin").join(self.program);
        if self.fits(&program) {
            return Ok(program);
        }
        let message = install_packages(&prefix, &[self.conda_package])?;
        ensure!(self.fits(&program), "{message}");
        Ok(program)
    }

    fn install_from_makers(&self, cache: &Path) -> Result<PathBuf> {
        ensure!(env::consts::OS == "linux", "downloads are for Linux only");
        let program = cache.join(format!("downloaded-{}", self.name));
        let download = self.download.context("there is no download for it")?;
        download(self).install(&program)?;
        ensure!(self.fits(&program), "{} does not run", program.display());
        Ok(program)
    }
}

/// This machine's architecture, as Go names it.
pub(crate) fn architecture() -> &'static str {
    match env::consts::ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        other => other,
    }
}

fn kubernetes_download(tool: &Tool) -> Download {
    let (architecture, program) = (architecture(), tool.program);
    let url = format!("https://dl.k8s.io/release/v1.34.3/bin/linux/{architecture}/{program}");
    Download {
        checksum: Checksum::Published(format!("{url}.sha256")),
        url,
        member: None,
    }
}

fn etcd_download() -> Download {
    let release = "https://github.com/etcd-io/etcd/releases/download/v3.5.21";
    let name = format!("etcd-v3.5.21-linux-{}", architecture());
    Download {
        url: format!("{release}/{name}.tar.gz"),
        checksum: pinned_on_amd64(
            "adddda4b06718e68671ffabff2f8cee48488ba61ad82900e639d108f2148501c",
            format!("{release}/SHA256SUMS"),
        ),
        member: Some(format!("{name}/etcd")),
    }
}

fn helm_download(version: &str, amd64_sha256: &str) -> Download {
    let platform = format!("linux-{}", architecture());
    let url = format!("https://get.helm.sh/helm-{version}-{platform}.tar.gz");
    Download {
        checksum: pinned_on_amd64(amd64_sha256, format!("{url}.sha256sum")),
        url,
        member: Some(format!("{platform}/helm")),
    }
}

fn pinned_on_amd64(sha256: &str, published: String) -> Checksum {
    match architecture() {
        "amd64" => Checksum::Pinned(sha256.to_owned()),
        _ => Checksum::Published(published),
    }
}
