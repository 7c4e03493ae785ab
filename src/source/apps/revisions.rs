//! The repository as apps see it: which URLs and branches are this checkout, the files of any
//! commit, and the paths at which two commits differ.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::remote;
use crate::memo::Memo;
use crate::model::Problem;
use crate::source::git::{Repository, real_path};
use crate::source::{SourceContext, Tree};

/// What an app takes from a repository.
#[derive(Clone, Copy)]
pub(crate) enum Reference<'a> {
    /// Its default branch.
    Default,
    Branch(&'a str),
    Tag(&'a str),
    Commit(&'a str),
    /// A name that may be any of those.
    Any(&'a str),
}

impl<'a> Reference<'a> {
    pub(super) fn name(self) -> &'a str {
        match self {
            Self::Default => "HEAD",
            Self::Branch(name) | Self::Tag(name) | Self::Commit(name) | Self::Any(name) => name,
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Revision {
    Checkout,
    Commit(String),
}

/// From the repository's root.
pub(super) struct Differing(BTreeSet<PathBuf>);

impl Differing {
    pub(super) fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter()
    }

    /// Those at this path or below it, and a link or a submodule above it.
    pub(super) fn at<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let below = self.0.range(path.to_owned()..);
        let above = path.ancestors().skip(1).filter_map(|it| self.0.get(it));
        (below.take_while(move |it| it.starts_with(path))).chain(above)
    }
}

type Made<T> = Result<Arc<T>, Problem>;

pub(super) struct Revisions<'a> {
    context: &'a SourceContext<'a>,
    repository: Repository<'a>,
    remotes: Vec<String>,
    /// Each branch by its own name, whichever remote has it.
    branches: Vec<Branch>,
    /// The branch that the checkout is merged into, if that is known by name.
    target: Option<String>,
    pub base: Option<String>,
    commits: Memo<String, Option<String>>,
    copies: Memo<String, Made<(PathBuf, Tree)>>,
    differing: Memo<(String, Revision), Made<Differing>>,
}

struct Branch {
    name: String,
    tip: String,
    is_checked_out: bool,
    is_default: bool,
}

impl<'a> Revisions<'a> {
    /// Those of the repository that holds `path`.
    pub(super) fn open(
        path: &Path,
        base_ref: Option<&str>,
        context: &'a SourceContext<'a>,
    ) -> Result<Self, Problem> {
        let repository = Repository::open(path, base_ref.unwrap_or("HEAD"), context)?;
        let remotes = repository.lines(&["remote", "--verbose"])?;
        let urls = remotes.iter().filter_map(|it| it.split_whitespace().nth(1));
        let branches = branches_of(&repository)?;
        let named = base_ref.and_then(|reference| {
            let names = [reference, short_name(reference), without_remote(reference)];
            (names.into_iter()).find(|name| branches.iter().any(|it| it.name == *name))
        });
        // The Action names the base by its commit.
        let of_event = std::env::var("GITHUB_BASE_REF").ok();
        Ok(Self {
            context,
            remotes: urls.map(remote::identity).collect(),
            target: (of_event.filter(|it| !it.is_empty())).or(named.map(str::to_owned)),
            base: base_ref.map(|_| repository.commit.clone()),
            branches,
            repository,
            commits: Memo::default(),
            copies: Memo::default(),
            differing: Memo::default(),
        })
    }

    /// A file of the checkout, from its root.
    pub(super) fn inside(&self, file: &Path) -> Option<PathBuf> {
        self.repository.locate(file)
    }

    /// The other way round.
    pub(super) fn in_checkout(&self, inside: &Path) -> PathBuf {
        self.repository.root.join(inside)
    }

    pub(super) fn is_remote(&self, url: &str) -> bool {
        self.remotes.contains(&remote::identity(url))
    }

    /// Whether only its host, which may be an alias or a mirror, tells it from this repository.
    pub(super) fn may_be_remote(&self, url: &str) -> bool {
        let path = |it: &str| it.split_once('/').map(|(_, path)| path.to_owned());
        let wanted = path(&remote::identity(url));
        self.remotes.is_empty() || self.remotes.iter().any(|it| path(it) == wanted)
    }

    /// Whether the checkout is what this reference is about to become.
    pub(super) fn is_followed(&self, reference: Reference<'_>) -> bool {
        let name = match reference {
            Reference::Tag(_) | Reference::Commit(_) => return false,
            Reference::Default | Reference::Any("" | "HEAD") => match self.default_branch() {
                Some(name) => name,
                None => return true,
            },
            Reference::Branch(name) | Reference::Any(name) => short_name(name),
        };
        if let Some(target) = &self.target {
            return name == target;
        }
        let is_here = |it: &Branch| it.is_checked_out || it.tip == self.repository.commit;
        let is_default = match self.default_branch() {
            Some(default) => name == default,
            None => USUAL_DEFAULTS.contains(&name),
        };
        is_default || (self.branches.iter()).any(|it| it.name == name && is_here(it))
    }

    /// Whether the checkout is known to be just as the default branch has it.
    pub(super) fn is_at_default_branch(&self) -> bool {
        let tip = self.commit_of(Reference::Default);
        let differing = self.differing(tip.as_deref().unwrap_or("HEAD"), &Revision::Checkout);
        differing.is_ok_and(|it| it.0.is_empty())
    }

    fn default_branch(&self) -> Option<&str> {
        let usual = |it: &&Branch| USUAL_DEFAULTS.contains(&&*it.name);
        let mut usual = self.branches.iter().filter(usual).map(|it| &*it.name);
        let only = usual.next().filter(|first| usual.all(|it| it == *first));
        let stated = self.branches.iter().find(|it| it.is_default);
        stated.map(|it| &*it.name).or(only)
    }

    /// None if the clone lacks it.
    pub(super) fn commit_of(&self, reference: Reference<'_>) -> Option<String> {
        let resolve =
            |name: String| (self.commits).get(name.clone(), || self.repository.resolve(&name).ok());
        let branch =
            |name: &str| resolve(format!("origin/{name}")).or_else(|| resolve(name.to_owned()));
        match reference {
            Reference::Default | Reference::Any("" | "HEAD") => branch(self.default_branch()?),
            Reference::Branch(name) | Reference::Any(name) => branch(short_name(name)),
            Reference::Tag(name) => resolve(format!("refs/tags/{name}")),
            Reference::Commit(name) => resolve(name.to_owned()),
        }
    }

    /// The root of a revision's files. The checkout's is spelled as the user would.
    pub(super) fn tree(&self, revision: &Revision) -> Made<(PathBuf, Tree)> {
        let (root, trust) = (&self.repository.root, self.context.trust);
        let Revision::Commit(commit) = revision else {
            return Ok(Arc::new((from_here(root), Tree::checkout(trust))));
        };
        self.copies.get(commit.clone(), || {
            let repository = Repository::open(root, commit, self.context)?;
            let copy = repository.export(None)?.holding(&[])?;
            let tree = Tree::commit(&commit[..commit.len().min(7)], copy.clone(), root, trust);
            Ok(Arc::new((copy, tree)))
        })
    }

    pub(super) fn differing(&self, commit: &str, other: &Revision) -> Made<Differing> {
        self.differing.get((commit.to_owned(), other.clone()), || {
            let mut arguments = vec!["diff", "--name-only", "--no-renames", "-z", commit];
            let mut paths = BTreeSet::new();
            match other {
                Revision::Commit(other) => arguments.push(other),
                Revision::Checkout => {
                    let untracked = ["ls-files", "--others", "--exclude-standard", "-z"];
                    paths.extend(self.repository.list(&untracked)?);
                }
            }
            arguments.push("--");
            paths.extend(self.repository.list(&arguments)?);
            Ok(Arc::new(Differing(paths)))
        })
    }
}

const USUAL_DEFAULTS: [&str; 2] = ["main", "master"];

fn branches_of(repository: &Repository<'_>) -> Result<Vec<Branch>, Problem> {
    let format = "--format=%(HEAD):%(objectname):%(refname):%(symref)";
    let lines = repository.lines(&["for-each-ref", format, "refs/heads", "refs/remotes"])?;
    let branch = |line: &String| {
        let [mark, tip, name, leads_to] = Vec::from_iter(line.split(':'))[..] else {
            return None;
        };
        let is_default = !leads_to.is_empty();
        Some(Branch {
            name: short_name(if is_default { leads_to } else { name }).to_owned(),
            tip: tip.to_owned(),
            is_checked_out: mark == "*",
            is_default,
        })
    };
    Ok(lines.iter().filter_map(branch).collect())
}

fn short_name(reference: &str) -> &str {
    let remote = reference.strip_prefix("refs/remotes/").map(without_remote);
    (remote.or(reference.strip_prefix("refs/heads/"))).unwrap_or(reference)
}

fn without_remote(name: &str) -> &str {
    name.split_once('/').map_or(name, |(_, rest)| rest)
}

fn from_here(root: &Path) -> PathBuf {
    let here = real_path(Path::new(".")).unwrap_or_default();
    match (here.strip_prefix(root), root.strip_prefix(&here)) {
        (Ok(below), _) if below.as_os_str().is_empty() => ".".into(),
        (Ok(below), _) => below.iter().map(|_| "..").collect(),
        (_, Ok(inside)) => inside.to_owned(),
        _ => root.to_owned(),
    }
}
