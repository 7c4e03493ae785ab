//! An API server or a dump in; live objects, schemas and related objects out.

mod api;
mod dump;
mod handle;

use std::sync::Arc;

use crate::kubernetes::{Kind, LiveObject, ObjectId};
use crate::model::Problem;
use crate::value::Text;

pub(crate) use api::{Access, Api, Credentials, Failure, ReadOnly};
pub(crate) use dump::Dump;
pub(crate) use handle::{ClusterHandle, Clusters};

const NOT_ASKED: &str = "no cluster was asked";

pub(crate) enum Cluster {
    Api(Box<Api>),
    Dump(Dump),
    Unreachable(Problem),
}

/// How a cluster serves a kind.
#[derive(Clone)]
pub(crate) struct Served {
    /// In the version that was asked for, if that is served.
    pub kind: Kind,
    pub plural: Text,
    pub is_namespaced: bool,
}

/// Which objects of a kind to list, and how much of each.
#[derive(Clone, Copy, Default)]
pub(crate) struct Listing<'a> {
    pub namespace: Option<&'a str>,
    /// A label selector. A dump ignores it, so callers filter too.
    pub labels: Option<&'a str>,
    pub is_metadata_only: bool,
}

/// The Secrets in which a tool keeps its own state. They are many and large, so a list of Secrets
/// leaves them out unless one is wanted.
pub(crate) struct StateSecret {
    pub secret_type: &'static str,
    pub name_start: &'static str,
}

/// What became of reading one object: it exists, it is known not to, or it could not be read.
pub(crate) type Reading<'a> = Result<Option<&'a LiveObject>, &'a Problem>;

/// Takes the position of an object among those wanted. Called from many threads.
pub(crate) type Visit<'a> = &'a (dyn Fn(usize, Reading<'_>) + Sync);

impl Cluster {
    /// One that the run does not mean to read.
    pub(crate) fn not_asked() -> Self {
        Self::Unreachable(Problem::new(NOT_ASKED, "Check it without --offline."))
    }

    pub(crate) fn is_not_asked(&self) -> bool {
        matches!(self, Self::Unreachable(problem) if problem.cause == NOT_ASKED)
    }

    /// Whether it is made of what the base declares. It then has no server's defaults and no
    /// managed fields, and what it lacks may well exist.
    pub(crate) fn is_stand_in(&self) -> bool {
        matches!(self, Self::Dump(dump) if dump.is_stand_in)
    }

    pub(crate) fn api(&self) -> Option<&Api> {
        match self {
            Self::Api(api) => Some(api),
            _ => None,
        }
    }

    /// None if the cluster is known to have no such kind.
    pub(crate) fn resolve(&self, kind: &Kind) -> Result<Option<Served>, Failure> {
        match self {
            Self::Api(api) => api.resolve(kind),
            Self::Dump(dump) => Ok(Some(dump.resolve(kind))),
            Self::Unreachable(problem) => Err(problem.clone().into()),
        }
    }

    /// Fails unless the objects of a kind that did not resolve can be called deleted.
    pub(crate) fn confirm_unserved(&self, kind: &Kind) -> Result<(), Problem> {
        self.api()
            .map_or(Ok(()), |api| Ok(api.confirm_unserved(kind)?))
    }

    /// Why this cluster's answers deserve less trust, if they do.
    pub(crate) fn warning(&self) -> Option<String> {
        self.api()?.version_warning()
    }

    /// Fails if this is a dump that says nothing about the kind.
    pub(crate) fn covers(&self, kind: &Kind) -> Result<(), Problem> {
        match self {
            Self::Dump(dump) => dump.covers(kind, None),
            _ => Ok(()),
        }
    }

    /// Every kind that can be listed in a namespace, and why there may be more.
    pub(crate) fn namespaced_kinds(&self) -> (Vec<Served>, Vec<Problem>) {
        match self {
            Self::Api(api) => api.namespaced_kinds(),
            Self::Dump(dump) => (dump.namespaced_kinds(), Vec::new()),
            Self::Unreachable(problem) => (Vec::new(), vec![problem.clone()]),
        }
    }

    /// Visits each wanted object once, as it arrives. They are sorted, distinct and of one kind.
    pub(crate) fn read(&self, served: &Served, wanted: &[&ObjectId], visit: Visit<'_>) {
        match self {
            Self::Api(api) => api.read(served, wanted, visit),
            Self::Dump(dump) => dump.read(wanted, visit),
            Self::Unreachable(problem) => {
                (0..wanted.len()).for_each(|index| visit(index, Err(problem)))
            }
        }
    }

    /// Like `read`, and the next `read` of an object that exists sees this same version of it.
    pub(crate) fn read_ahead(&self, served: &Served, wanted: &[&ObjectId], visit: Visit<'_>) {
        match self {
            Self::Api(api) => api.read_ahead(served, wanted, visit),
            Self::Dump(_) | Self::Unreachable(_) => self.read(served, wanted, visit),
        }
    }

    /// One piece of evidence. What a dump lacks is taken not to exist.
    pub(crate) fn get(&self, id: &ObjectId) -> Result<Option<Arc<LiveObject>>, Failure> {
        match (self, self.resolve(&id.kind)?) {
            (Self::Api(api), Some(served)) => Ok(api.get(&served, id)?.map(Arc::new)),
            (Self::Dump(dump), _) => Ok(dump.get(id).cloned()),
            _ => Ok(None),
        }
    }

    /// All objects of a kind, as evidence.
    pub(crate) fn list(
        &self,
        kind: &Kind,
        listing: Listing<'_>,
    ) -> Result<Vec<Arc<LiveObject>>, Failure> {
        match (self, self.resolve(kind)?) {
            (Self::Api(api), Some(served)) => Ok(api
                .list(&served, listing)?
                .into_iter()
                .map(Arc::new)
                .collect()),
            (Self::Dump(dump), _) => Ok(dump.list(kind, listing.namespace)),
            _ => Ok(Vec::new()),
        }
    }
}
