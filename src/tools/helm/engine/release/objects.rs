//! The objects that a release declares: those that Helm manages, its hooks, and its definitions.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::base::BaseObjects;
use super::definitions::Definitions;
use super::index::Index;
use super::pairing::{Pairing, Planned};
use super::stored::Stored;
use crate::cluster::Cluster;
use crate::kubernetes::string_data::PlainKeys;
use crate::model::{Declared, Origin, Place, Provenance, Route};
use crate::source::ManagedObject;
use crate::tools::helm::engine::deployer::{ControlPurpose, Past, ReleaseObject, Revision};
use crate::tools::helm::engine::render::Chart;
use crate::tools::helm::engine::{ChartObject, Release};

/// A release's objects after the next deploy.
#[derive(Default)]
pub(super) struct NextObjects {
    pub objects: Vec<ChartObject>,
    /// Whether they are the recorded ones, and so were not rendered.
    pub is_unchanged: bool,
    pub rerenders: Vec<Vec<ChartObject>>,
    /// As the deployed chart renders them today, with the deployed values.
    pub as_deployed: Vec<Vec<ChartObject>>,
    pub past: Past,
    /// Whether the templates that Helm does not record may have changed since the last deploy.
    pub may_have_other_templates: bool,
    /// Two renders in which lookups find nothing, as at the first install.
    pub without_lookups: Option<[Vec<ChartObject>; 2]>,
    pub control: Option<(ControlPurpose, Vec<ChartObject>)>,
    /// Whether the render has them if the chart does. Other tools' renders may leave them out.
    pub has_hooks: bool,
    pub has_crds: bool,
    /// Whether the chart has null defaults, and another major version of Helm deployed it.
    pub may_differ_by_helm: bool,
    /// Whether the deployed chart itself now renders a null otherwise than it did.
    pub has_nulls_moved_by_helm: bool,
    /// Whether its subcharts, of which Helm records nothing, may not be the deployed ones.
    pub may_have_other_subcharts: bool,
    /// Whether the release is uninstalled first.
    pub is_reinstalled: bool,
    /// What they were rendered from, if we rendered them.
    pub chart: Option<Arc<Chart>>,
    pub note: Option<&'static str>,
    pub base: BaseObjects,
    /// Whether `as_deployed` is of the whole deployed chart, with its own subcharts.
    pub has_whole_past: bool,
}

impl NextObjects {
    pub(super) fn unchanged() -> Self {
        Self {
            is_unchanged: true,
            ..Self::default()
        }
    }
}

pub(super) fn declare(
    release: &Release,
    revision: Revision,
    stored: Option<Stored>,
    mut next: Option<NextObjects>,
    cluster: &Cluster,
) -> Vec<ManagedObject> {
    let (facts, revision) = (Arc::new(revision.facts()), Arc::new(revision));
    let namespace = &revision.target_namespace;
    let is_install = stored.is_none();
    let earlier_count = stored
        .as_ref()
        .map_or(0, |stored| stored.history.count_superseded_failures());
    let definitions = Definitions {
        release,
        revision: &revision,
        cluster,
        is_install,
        installed_at: stored
            .as_ref()
            .and_then(|it| it.history.record.installed_at()),
    };
    let (mut recorded, others) = stored
        .map(|stored| (stored.objects, stored.other_objects))
        .unwrap_or_default();
    let mut all = definitions.declare(&mut recorded, next.as_mut());

    let others: Vec<Index<'_>> = others
        .iter()
        .map(|objects| Index::new(objects, namespace))
        .collect();
    let (earlier, later) = others.split_at(earlier_count);
    let folder = next
        .as_ref()
        .and_then(|next| next.chart.as_ref()?.folder.as_deref());
    let unknown = BaseObjects::Unknown;
    let base = next.as_ref().map_or(&unknown, |next| &next.base);
    let in_base = base.by_object(namespace);
    let rendered = next.as_ref().filter(|next| !next.is_unchanged).map(|next| {
        let with_keys = next.objects.iter().filter(|it| !it.plain_keys.is_empty());
        HashMap::<_, _>::from_iter(with_keys.map(|it| (&it.id.name, &it.plain_keys)))
    });
    let with_preconditions = (next.as_ref().map(|next| &next.objects))
        .filter(|objects| objects.iter().any(|it| it.preconditions.is_some()))
        .map(|objects| Index::new(objects, namespace));
    let declare = |object: ChartObject, is_recorded: bool, planned: Option<Planned>| {
        let bodies = |revisions: &[Index<'_>]| {
            revisions
                .iter()
                .filter_map(|other| other.body(&object))
                .collect()
        };
        let (mut plan, renders) = planned.unzip();
        if let Some(plan) = &mut plan {
            plan.base = in_base(&object);
        }
        let deployer = ReleaseObject {
            later: bodies(later),
            earlier: bodies(earlier),
            renders: renders.unwrap_or_default(),
            is_forced: release.forces_replacement(),
            ..ReleaseObject::of(&revision)
        };
        let mut facts = Arc::clone(&facts);
        if !deployer.later.is_empty() {
            Arc::make_mut(&mut facts).has_failed = true;
        }
        let (is_hook, origin) = (object.is_hook(), origin_of(&object, release, folder));
        let preconditions = with_preconditions.as_ref();
        let preconditions = preconditions.and_then(|it| it.get(&object)?.preconditions.clone());
        let has_new_preconditions = !is_recorded || preconditions != object.preconditions;
        let sent = match rendered.as_ref().filter(|_| object.id.kind.is("Secret")) {
            Some(rendered) => rendered.get(&object.id.name).copied(),
            None => Some(&object.plain_keys),
        };
        let plain_keys = PlainKeys {
            sent: sent.cloned().unwrap_or_default(),
            recorded: object.plain_keys,
        };
        let ChartObject { mut id, body, .. } = object;
        id.namespace.get_or_insert_with(|| namespace.clone());
        let declared = Declared {
            plan: plan.map(Box::new),
            is_hook,
            plain_keys,
            preconditions,
            has_new_preconditions,
            provenance: Provenance::Cluster,
            ..Declared::new(id, is_recorded.then_some(body), origin, facts)
        };
        ManagedObject {
            declared: Box::new(declared),
            deployer: Box::new(deployer),
        }
    };

    let old = Index::new(&recorded, namespace);
    let counts: Vec<bool> = (0..recorded.len()).map(|at| old.counts(at)).collect();
    let (plans, created) = match &next {
        Some(next) => Pairing::new(release, &revision, &old, next, is_install).plans(),
        None => (recorded.iter().map(|_| None).collect(), Vec::new()),
    };
    let kept = recorded
        .into_iter()
        .zip(plans)
        .zip(counts)
        .filter(|(_, counts)| *counts);
    all.extend(kept.map(|((object, planned), _)| declare(object, true, planned)));
    all.extend(
        created
            .into_iter()
            .map(|(object, planned)| declare(object, false, planned)),
    );
    all
}

/// An object points at its template if the chart is the user's, and else at its release.
pub(super) fn origin_of(
    object: &ChartObject,
    release: &Release,
    chart_folder: Option<&Path>,
) -> Origin {
    // Another tool may have pulled the chart into its cache, which is no place to send a reader.
    let is_the_users = |folder: &&Path| {
        let is_near = |path: &Path| {
            path.is_relative() || std::env::current_dir().is_ok_and(|here| path.starts_with(here))
        };
        is_near(folder)
            || release
                .origin
                .places
                .first()
                .is_none_or(|place| !is_near(&place.file))
    };
    let template = chart_folder
        .filter(is_the_users)
        .zip(object.template.split_once('/'))
        .map(|(folder, (_, inside))| folder.join(inside));
    let place = match template.filter(|file| file.is_file()) {
        Some(file) => Some(Place {
            file: file.into(),
            line: 1,
            route: Some(Route {
                is_template: true,
                ..Route::default()
            }),
        }),
        None => release.origin.places.first().cloned().map(|place| Place {
            route: place.route.map(|route| Route {
                is_whole: true,
                ..route
            }),
            ..place
        }),
    };
    Origin {
        places: Vec::from_iter(place),
        provider: release.origin.provider.clone(),
        outlook: release.origin.outlook,
        ..Origin::default()
    }
}
