//! Lookups that leave no template or no output to go by: those of a subchart, which Helm does not
//! record, and those of a render that fails. They nearly always read the release's own namespace,
//! so the Secrets there are learned instead.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use crate::cluster::{Cluster, ClusterHandle, Listing};
use crate::kubernetes::Kind;
use crate::model::{Finding, Outcome};
use crate::secrets::{Label, Secrecy, Secrets};
use crate::source::Recheck;
use crate::tools::helm::engine::RECORD_SECRET;
use crate::tools::helm::engine::deployer::release_of;
use crate::tools::helm::engine::release::stored::Stored;
use crate::value::{Text, Value};

const SUSPECT: Secrecy = Secrecy::Suspect("it is also in a Secret that the chart may have read");

/// Remembers the data of the Secrets in a namespace, if the role may list them.
pub(crate) fn note_namespace(cluster: &Cluster, namespace: &str, secrets: &Secrets) {
    let listing = Listing {
        namespace: Some(namespace),
        labels: Some("owner!=helm"),
        ..Listing::default()
    };
    let all = cluster.list(&Kind::new("v1", "Secret"), listing);
    let is_record = |body: &Value| body.str_at(&["type"]) == Some(RECORD_SECRET.secret_type);
    for secret in all.iter().flatten().filter(|it| !is_record(&it.body)) {
        for (key, value) in secret.body.entries_at(&["data"]) {
            let (label, text) = (Label::named(key), value.as_str().unwrap_or_default());
            if label.hides(text) {
                secrets.add(text, SUSPECT);
            } else {
                secrets.add_doubtful(label, text, SUSPECT);
            }
        }
    }
}

pub(in crate::tools::helm::engine::release) fn has_subcharts(stored: &Stored) -> bool {
    let dependencies = stored
        .history
        .record
        .chart_metadata()
        .items_at(&["dependencies"]);
    !dependencies.is_empty() || (stored.objects.iter()).any(|it| it.template.contains("/charts/"))
}

/// The releases of one cluster that have subcharts, by namespace and name. Only a finding with
/// text in it is worth the request.
pub(crate) struct WithSubcharts {
    pub handle: Arc<ClusterHandle>,
    pub releases: HashSet<(Text, Text)>,
}

impl Recheck for WithSubcharts {
    fn recheck(&self, outcome: Outcome, secrets: &Secrets) -> Outcome {
        let may_show_one = |finding: &&Finding| {
            let is_ours = release_of(&finding.declared_by).is_some_and(|(namespace, name)| {
                self.releases.contains(&(namespace.into(), name.into()))
            });
            let mut values = [
                &finding.difference.before,
                &finding.difference.after,
                &finding.difference.object,
            ]
            .into_iter()
            .flatten();
            is_ours
                && finding.subject.cluster == self.handle.label
                && values.any(|value| value.any(&mut |part| part.as_str().is_some()))
        };
        let findings = outcome.findings.iter().filter(may_show_one);
        let namespaces = findings.filter_map(|finding| finding.subject.id.namespace.as_ref());
        (BTreeSet::from_iter(namespaces).par_iter())
            .for_each(|namespace| note_namespace(&self.handle.cluster, namespace, secrets));
        outcome
    }
}
