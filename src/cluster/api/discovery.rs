//! Which kinds a server serves. Only two common groups and those in use are asked about, so a
//! cluster with a thousand kinds costs no more, and one broken aggregated API spoils no other.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::Deserialize;

use super::{Api, Request};
use crate::cluster::{Failure, Served};
use crate::kubernetes::Kind;
use crate::memo::Memo;
use crate::model::Problem;
use crate::value::Text;

#[derive(Default)]
pub(super) struct Discovery {
    resources: Memo<Text, Result<Arc<[Resource]>, Failure>>,
    api_versions: OnceLock<Result<Vec<Text>, Failure>>,
}

#[derive(Deserialize)]
struct Resource {
    name: Text,
    kind: Text,
    namespaced: bool,
    #[serde(default)]
    verbs: Vec<Text>,
}

pub(super) fn root_of(api_version: &str) -> String {
    match api_version.split_once('/') {
        Some((group, version)) => format!("/apis/{}/{}", escape(group), escape(version)),
        None => format!("/api/{}", escape(api_version)),
    }
}

/// Names come from files, and must stay one piece of a URL.
pub(super) fn escape(text: &str) -> String {
    const KEPT: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'.')
        .remove(b'_');
    percent_encoding::utf8_percent_encode(text, KEPT).to_string()
}

impl Api {
    /// Nearly every run needs these, and connects while its sources are still being read. A failure
    /// is kept for whoever asks.
    pub(super) fn discover_common_groups(&self) {
        std::thread::scope(|scope| {
            scope.spawn(|| self.resources("v1"));
            scope.spawn(|| self.resources("apps/v1"));
        });
    }

    pub(in crate::cluster) fn resolve(&self, kind: &Kind) -> Result<Option<Served>, Failure> {
        let served_in = |api_version: &str| {
            let resources = self.resources(api_version)?;
            let resource = resources.iter().find(|resource| resource.kind == kind.name);
            Ok::<_, Failure>(resource.map(|resource| Served {
                kind: Kind::new(api_version, &kind.name),
                plural: resource.name.clone(),
                is_namespaced: resource.namespaced,
            }))
        };
        match served_in(&kind.api_version) {
            Ok(None)
            | Err(Failure {
                status: Some(404), ..
            }) => {}
            answer => return answer,
        }
        // Only the server's own list of versions shows that a 404 means "not served".
        let mut versions = self
            .api_versions()?
            .iter()
            .filter(|version| Kind::new(version, "").group() == kind.group());
        versions
            .find_map(|version| served_in(version).transpose())
            .transpose()
    }

    /// How each other version of its group serves a kind, if it does.
    pub(crate) fn in_other_versions(&self, kind: &Kind) -> Result<Vec<Served>, Failure> {
        let mut others = Vec::new();
        for version in self.api_versions()? {
            let other = Kind::new(version, &kind.name);
            if other.group() == kind.group() && other != *kind {
                others.extend(self.resolve(&other)?.filter(|served| served.kind == other));
            }
        }
        Ok(others)
    }

    /// Every `group/version` and `group/version/Kind`, for a chart's `.Capabilities`.
    pub(crate) fn served_apis(&self) -> Result<Vec<String>, Failure> {
        let mut apis = Vec::new();
        for version in self.api_versions()? {
            apis.push(version.to_string());
            // An aggregated API that is down must not keep a chart from being rendered.
            apis.extend(
                self.resources(version)
                    .unwrap_or_default()
                    .iter()
                    .map(|resource| format!("{version}/{}", resource.kind)),
            );
        }
        Ok(apis)
    }

    /// Every namespaced kind that can be listed, in its preferred version,
    /// and why there may be more.
    pub(in crate::cluster) fn namespaced_kinds(&self) -> (Vec<Served>, Vec<Problem>) {
        let versions = match self.api_versions() {
            Ok(versions) => versions,
            Err(failure) => return (Vec::new(), vec![failure.problem]),
        };
        // These serve measurements and no stored object, and are the APIs most often down.
        let versions = Vec::from_iter(
            versions
                .iter()
                .filter(|version| !version.contains("metrics.k8s.io/")),
        );
        let answers: Vec<_> = versions
            .par_iter()
            .map(|version| self.resources(version))
            .collect();
        let (mut kinds, mut problems, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for (version, answer) in versions.iter().zip(answers) {
            let resources = answer.unwrap_or_else(|failure| {
                if !self.was_withdrawn(&failure, &Kind::new(version, ""), None) {
                    problems.push(failure.problem);
                }
                Arc::default()
            });
            for resource in resources.iter() {
                let kind = Kind::new(version, &resource.kind);
                let is_wanted =
                    resource.namespaced && resource.verbs.iter().any(|verb| verb == "list");
                if is_wanted && seen.insert((Text::from(kind.group()), resource.kind.clone())) {
                    let plural = resource.name.clone();
                    kinds.push(Served {
                        kind,
                        plural,
                        is_namespaced: true,
                    });
                }
            }
        }
        (kinds, problems)
    }

    fn resources(&self, api_version: &str) -> Result<Arc<[Resource]>, Failure> {
        #[derive(Deserialize)]
        struct List {
            resources: Vec<Resource>,
        }
        self.discovery.resources.get(api_version.into(), || {
            let list: List = self.transport.send(&Request::get(
                &root_of(api_version),
                &format!("discover the API {api_version}"),
            ))?;
            Ok(list
                .resources
                .into_iter()
                .filter(|resource| !resource.name.contains('/'))
                .collect())
        })
    }

    /// Within a group, the preferred version comes first.
    pub(super) fn api_versions(&self) -> Result<&[Text], Failure> {
        #[derive(Deserialize)]
        struct List {
            groups: Vec<Group>,
        }
        #[derive(Deserialize)]
        struct Group {
            versions: Option<Vec<Version>>,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Version {
            group_version: Text,
        }
        let ask = || {
            let list: List = self
                .transport
                .send(&Request::get("/apis", "discover the server's APIs"))?;
            let versions = list
                .groups
                .into_iter()
                .flat_map(|group| group.versions)
                .flatten();
            Ok(versions
                .map(|version| version.group_version)
                .chain(["v1".into()])
                .collect())
        };
        self.discovery
            .api_versions
            .get_or_init(ask)
            .as_deref()
            .map_err(Clone::clone)
    }
}
