//! Findings in, patches out. It works the same for every source, since it puts back the record.

mod ownership;
mod restore;
mod write;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::cluster::Clusters;
use crate::model::{
    DeclaredBy, DriftedObject, Edit, Finding, Outcome, Problem, Remedy, Subject, Writer,
};
use restore::{Restorer, Undo};
use write::Target;

/// All that is to be undone in one object.
pub(crate) struct Job<'a> {
    object: &'a Arc<DriftedObject>,
    findings: Vec<&'a Finding>,
    /// Who is to own the repaired fields, so that the next deploy meets no conflict.
    heir: &'a Writer,
}

/// One job for each object that has any of these findings, or that is half repaired. What others
/// live in comes first.
pub(crate) fn jobs<'a>(findings: &[&'a Finding], outcome: &'a Outcome) -> Vec<Job<'a>> {
    let of_findings = findings
        .iter()
        .filter_map(|&finding| match &finding.remedy {
            Remedy::Repair { object, .. } => Some((object.as_ref()?, Some(finding))),
            Remedy::ByHand { .. } => None,
        });
    let usual_writers = usual_writers(outcome);
    let mut jobs: BTreeMap<_, Job<'a>> = BTreeMap::new();
    for (object, finding) in
        of_findings.chain(outcome.half_repaired.iter().map(|object| (object, None)))
    {
        let Subject { id, cluster } = &object.subject;
        let holds_others = id.kind.is("Namespace") || id.kind.is("CustomResourceDefinition");
        // Pods that restart must find their configuration repaired.
        let rank = (!holds_others, id.kind.rolls_pods(&object.recorded));
        let job = jobs.entry((rank, cluster, id)).or_insert_with(|| {
            let usual = || usual_writers.get(&key_of(&finding?.declared_by)).copied();
            Job {
                object,
                findings: Vec::new(),
                heir: object
                    .entry
                    .as_ref()
                    .or_else(usual)
                    .unwrap_or(&object.creator),
            }
        });
        // An object that two sources declare is repaired for the first. The second's positions in
        // lists no longer hold then, so what is left of its drift waits for the next run.
        if Arc::ptr_eq(job.object, object) {
            job.findings.extend(finding);
        }
    }
    jobs.into_values().collect()
}

/// How each deployer writes most of the objects that it deploys together.
fn usual_writers(outcome: &Outcome) -> HashMap<String, &Writer> {
    let mut counts: HashMap<String, BTreeMap<&Writer, usize>> = HashMap::new();
    for (declared_by, writer) in &outcome.writers {
        let of_deployer = counts.entry(key_of(declared_by)).or_default();
        *of_deployer.entry(writer).or_default() += 1;
    }
    let most = |counts: BTreeMap<_, usize>| counts.into_iter().max_by_key(|(_, count)| *count);
    counts
        .into_iter()
        .filter_map(|(deployer, counts)| Some((deployer, most(counts)?.0)))
        .collect()
}

fn key_of(declared_by: &DeclaredBy) -> String {
    let details = declared_by.details.iter().map(|(_, value)| value.expose());
    format!(
        "{} {}",
        declared_by.tool,
        serde_json::Value::from_iter(details)
    )
}

impl Job<'_> {
    pub(crate) fn subject(&self) -> &Subject {
        &self.object.subject
    }

    pub(crate) fn run(&self, clusters: &Clusters) -> Result<(), Problem> {
        let Self {
            object,
            findings,
            heir,
        } = self;
        let target = Target::new(clusters.holding(&object.subject), &object.subject.id, heir)?;
        match &object.live {
            _ if findings.is_empty() => target.hand_over(),
            None => target.create(&object.recorded),
            Some(read) => {
                let undos = findings.iter().map(|finding| Undo {
                    path: &finding.path,
                    is_reorder: finding.edit == Edit::Reordered,
                });
                let undos = Vec::from_iter(undos);
                let restorer = Restorer::new(&object.subject.id.kind, &object.differences, &undos);
                target.update(read, &restorer.body(&object.recorded, &read.body, &undos))
            }
        }
    }
}
