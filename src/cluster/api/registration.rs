//! Whether a custom kind is truly gone, and its objects with it. Discovery can be stale, or filtered
//! by a gateway, and any proxy can say 404, so the objects that register the kind are asked.

use super::{Api, Failure};
use crate::cluster::{Listing, Served};
use crate::kubernetes::{Kind, LiveObject, ObjectId};
use crate::model::Problem;

fn definitions() -> Served {
    Served {
        kind: Kind::new("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
        plural: "customresourcedefinitions".into(),
        is_namespaced: false,
    }
}

fn api_services() -> Served {
    Served {
        kind: Kind::new("apiregistration.k8s.io/v1", "APIService"),
        plural: "apiservices".into(),
        is_namespaced: false,
    }
}

impl Api {
    /// Fails unless a custom kind that discovery lacks is registered nowhere.
    pub(in crate::cluster) fn confirm_unserved(&self, kind: &Kind) -> Result<(), Failure> {
        let versions = self.api_versions()?;
        let has_group = |group: &str| {
            versions
                .iter()
                .any(|version| Kind::new(version, "").group() == group)
        };
        let stands = |registration: Result<Option<LiveObject>, Failure>| match registration {
            // A role that may not ask has only discovery to go by.
            Err(failure) if failure.is_forbidden() => Ok(false),
            found => found.map(|found| found.is_some_and(|found| !found.is_terminating)),
        };
        let group = kind.group();
        let definition = format!("{}.{group}", kind.guess_plural());
        // Every server that can have custom kinds has the first of these groups.
        let is_omitted = !has_group("apiextensions.k8s.io")
            || stands(self.registration(&definitions(), &definition))?
            || !has_group(group) && stands(self.api_service(kind))?;
        if is_omitted {
            let cause = format!(
                "the cluster's discovery omits {} in {}, which may still exist",
                kind.name, kind.api_version
            );
            let cure = "Check that its definition is established and serves a version, and any \
                        proxy in front of the API server.";
            return Err(Problem::new(cause, cure).into());
        }
        Ok(())
    }

    /// Whether a request failed because a definition was deleted after discovery had named its kind.
    /// Without a plural, the question is about every kind of the group.
    pub(super) fn was_withdrawn(
        &self,
        failure: &Failure,
        kind: &Kind,
        plural: Option<&str>,
    ) -> bool {
        let defines_it = |definition: &LiveObject| {
            let (defined, group) = definition.id.name.split_once('.').unwrap_or_default();
            group == kind.group() && plural.is_none_or(|plural| plural == defined)
        };
        let is_aggregated =
            |service: LiveObject| service.body.at(&["spec", "service", "name"]).is_some();
        let names = Listing {
            is_metadata_only: true,
            ..Listing::default()
        };
        failure.status == Some(404)
            && !kind.is_built_in()
            && (self.api_service(kind)).is_ok_and(|service| !service.is_some_and(is_aggregated))
            && (self.list(&definitions(), names)).is_ok_and(|all| !all.iter().any(defines_it))
    }

    fn api_service(&self, kind: &Kind) -> Result<Option<LiveObject>, Failure> {
        let version = kind.api_version.rsplit('/').next().unwrap_or_default();
        self.registration(&api_services(), &format!("{version}.{}", kind.group()))
    }

    fn registration(&self, served: &Served, name: &str) -> Result<Option<LiveObject>, Failure> {
        let id = ObjectId {
            kind: served.kind.clone(),
            namespace: None,
            name: name.into(),
        };
        self.get(served, &id)
    }
}
