//! From what a check found to the report: redacted, identified and in order.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::Timestamp;

use super::*;
use crate::kubernetes::fields;
use crate::model::{self, Fate, Outcome, Problem, Remedy, Subject};
use crate::value::Value;

pub(crate) fn build(
    outcome: &Outcome,
    target: String,
    checked_at: Timestamp,
    redactor: &Redactor,
) -> Report {
    let names =
        |texts: &mut dyn Iterator<Item = &String>| texts.map(|text| redactor.name(text)).collect();
    let mut spurious: Vec<RuleCount> = outcome
        .spurious
        .iter()
        .map(|(rule, &count)| RuleCount {
            rule: (*rule).to_owned(),
            count,
        })
        .collect();
    spurious.sort_by_key(|rule| std::cmp::Reverse(rule.count));
    Report {
        schema_version: SCHEMA_VERSION,
        target,
        checked_at: Some(checked_at),
        scope: Scope {
            sources: names(&mut outcome.sources.iter()),
            live: names(&mut outcome.live.iter()),
            comparisons: (!outcome.is_offline)
                .then_some(Comparison::Drift)
                .into_iter()
                .chain(outcome.has_plan.then_some(Comparison::Change))
                .collect(),
            objects: outcome.objects,
            releases: outcome.releases,
            passed_over: outcome
                .passed_over
                .iter()
                .map(|(what, &count)| PassedOver {
                    what: (*what).to_owned(),
                    count,
                })
                .collect(),
            not_asked: names(&mut outcome.not_asked.iter()),
        },
        findings: in_order(
            outcome
                .findings
                .iter()
                .enumerate()
                .map(|(position, finding)| redact(finding, position, redactor))
                .collect(),
        ),
        spurious,
        unchecked: by_cause(outcome.unchecked.clone(), redactor),
        unforeseen: by_cause(outcome.unforeseen.clone(), redactor),
        repair_command: Vec::new(),
        repair_command_is_abridged: false,
        warnings: names(&mut outcome.warnings.iter()),
    }
}

pub(crate) fn resource(subject: &Subject, redactor: &Redactor) -> Resource {
    Resource {
        api_version: redactor.name(&subject.id.kind.api_version),
        kind: redactor.name(&subject.id.kind.name),
        namespace: subject
            .id
            .namespace
            .as_ref()
            .map(|namespace| redactor.name(namespace)),
        name: redactor.name(&subject.id.name),
        cluster: subject
            .cluster
            .as_ref()
            .map(|cluster| redactor.name(cluster)),
    }
}

fn redact(finding: &model::Finding, position: usize, redactor: &Redactor) -> Finding {
    let resource = resource(&finding.subject, redactor);
    let around = &finding.difference.surroundings;
    let path = (!finding.difference.path.is_empty())
        .then(|| finding.difference.path.spell(|key| redactor.name(key)));
    let shown = redactor.values(finding);
    Finding {
        id: id_of(finding, &resource, path.as_deref()),
        stamp: stamp_of(finding, [&shown.before, &shown.after], redactor),
        resource,
        comparison: finding.comparison,
        in_base: finding.in_base,
        verdict: finding.ruling.verdict,
        rule: finding.ruling.rule.map(str::to_owned),
        note: redactor
            .note(finding)
            .map(|note| match finding.ruling.verdict {
                Verdict::Unknown => note + " `check --why ID` shows the evidence.",
                _ => note,
            }),
        edit: finding.difference.edit,
        risk: risk_of(finding),
        path,
        before: shown.before,
        after: shown.after,
        default: redactor
            .context(finding, finding.difference.default.as_ref())
            .filter(|_| shown.hidden_because.is_none()),
        object: redactor.context(finding, finding.difference.object.as_ref()),
        restarts: finding.effects.restarts,
        uncertain: finding.is_uncertain,
        values_hidden: shown.hidden_because.is_some(),
        hidden_because: shown.hidden_because.map(str::to_owned),
        changed_by: finding.author.as_ref().map(|author| ChangedBy {
            manager: redactor.name(&author.name),
            time: author.time,
        }),
        generation: finding.difference.generation,
        item_names: (redactor.context(finding, around.item_names.as_ref()))
            // A name lies beside the finding's place, where a rule in `secrets.hide` may cover it.
            .filter(|_| finding.difference.concealment.hidden.is_empty())
            .and_then(|names| serde_json::from_value(names).ok())
            .unwrap_or_default(),
        part_of: (around.part_of.as_ref()).map(|whole| whole.spell(|key| redactor.name(key))),
        renamed_from: around.renamed_from.as_ref().map(|name| redactor.name(name)),
        replaces: around.replaces,
        overwritten: finding
            .effects
            .fate
            .filter(|_| finding.comparison == Comparison::Drift)
            .map(|fate| fate == Fate::Overwritten),
        fails_deploy: finding.effects.fate == Some(Fate::FailsDeploy),
        accepted: finding.ruling.is_accepted,
        source: finding
            .location
            .source
            .as_ref()
            .map(|(file, line)| SourceLine {
                file: redactor.name(file),
                line: Some(*line),
            }),
        declared_by: (finding.declared_by != model::DeclaredBy::NOBODY)
            .then(|| declared_by(&finding.declared_by, redactor)),
        by_hand: by_hand(finding, redactor),
        in_program: false,
        suggestions: Vec::new(),
        position,
    }
}

fn by_hand(finding: &model::Finding, redactor: &Redactor) -> Option<ByHand> {
    let is_real_drift =
        (finding.ruling.verdict, finding.comparison) == (Verdict::Real, Comparison::Drift);
    match &finding.remedy {
        Remedy::ByHand { advice, command } if is_real_drift => Some(ByHand {
            advice: (*advice).to_owned(),
            command: command.iter().map(|word| redactor.name(word)).collect(),
            if_named: false,
        }),
        Remedy::RepairIfNamed(reason) => Some(ByHand {
            advice: (*reason).to_owned(),
            command: Vec::new(),
            if_named: true,
        }),
        _ => None,
    }
}

/// A hash of the values would let a reader guess at whatever part of them is hidden.
fn stamp_of(
    finding: &model::Finding,
    shown: [&Option<serde_json::Value>; 2],
    redactor: &Redactor,
) -> Option<String> {
    let Remedy::Repair { stamps, .. } = &finding.remedy else {
        return None;
    };
    let values = [&finding.difference.before, &finding.difference.after]
        .map(|side| side.as_ref().map(Value::expose));
    Some(if values.each_ref() == shown && !redactor.shows_nothing() {
        stamps.of_values.clone()
    } else {
        stamps.of_writes.clone()
    })
}

fn declared_by(declared_by: &model::DeclaredBy, redactor: &Redactor) -> DeclaredBy {
    let detail = |(key, value): &(&str, Value)| {
        let shown = value
            .as_str()
            .map_or_else(|| value.expose(), |text| redactor.name(text).into());
        ((*key).to_owned(), shown)
    };
    DeclaredBy {
        tool: declared_by.tool.to_owned(),
        details: declared_by.details.iter().map(detail).collect(),
    }
}

/// Baselines and tracking issues store ids, so what goes into one must never change.
fn id_of(finding: &model::Finding, resource: &Resource, path: Option<&str>) -> String {
    let Resource {
        api_version,
        kind,
        namespace,
        name,
        cluster,
    } = resource;
    let group = api_version.split_once('/').map(|(group, _)| group);
    let parts = [
        Some(finding.comparison.word()),
        cluster.as_deref(),
        group,
        Some(kind),
        namespace.as_deref(),
        Some(name),
        path,
    ];
    hex_digest(&parts.map(Option::unwrap_or_default).join("\0"), 16)
}

/// The first digits of a text's SHA-256.
pub(crate) fn hex_digest(text: &str, digits: usize) -> String {
    let digest = ring::digest::digest(&ring::digest::SHA256, text.as_bytes());
    hex::encode(&digest.as_ref()[..digits / 2])
}

fn risk_of(finding: &model::Finding) -> Risk {
    let (kind, path) = (&finding.subject.id.kind, &finding.difference.path);
    let adds = |field: &str| {
        finding
            .difference
            .after
            .as_ref()
            .is_some_and(|value| value.get(field).is_some())
    };
    let is_edited =
        finding.comparison == Comparison::Drift && finding.difference.edit == Edit::Changed;
    if path.is_empty()
        && !matches!(finding.difference.edit, Edit::Added | Edit::Orphaned)
        && !is_edited
    {
        Risk::Deletion
    } else if fields::concerns_access(kind, path) || adds("hostPath") {
        Risk::Access
    } else if path.fields().any(|field| field == "image") || adds("image") {
        Risk::Image
    } else if path.fields().any(|field| field == "metadata") {
        Risk::Metadata
    } else {
        Risk::Configuration
    }
}

/// The same order and the same ids, whatever order the inputs and the threads were in.
fn in_order(mut findings: Vec<Finding>) -> Vec<Finding> {
    let content = |finding: &Finding| {
        format!(
            "{:?} {:?} {:?}",
            finding.edit, finding.before, finding.after
        )
    };
    findings.sort_by_cached_key(|finding| {
        let resource = &finding.resource;
        let place = (
            resource.cluster.clone(),
            resource.kind.clone(),
            resource.full_name(),
            finding.path.clone(),
        );
        (
            finding.verdict,
            finding.comparison,
            finding.risk,
            place,
            content(finding),
            format!("{:?}", finding.declared_by),
        )
    });
    // Two items of a list may have one position, and so one id.
    let mut uses: HashMap<String, usize> = HashMap::new();
    for finding in &mut findings {
        let count = uses
            .entry(finding.id.clone())
            .and_modify(|count| *count += 1)
            .or_insert(1);
        if *count > 1 {
            finding.id = format!("{}-{count}", finding.id);
        }
    }
    findings
}

fn by_cause(mut unchecked: Vec<(Problem, Option<Subject>)>, redactor: &Redactor) -> Vec<Unchecked> {
    unchecked.sort_by(|left, right| left.0.cmp(&right.0));
    let mut causes: BTreeMap<String, (Problem, BTreeSet<Resource>)> = BTreeMap::new();
    for (problem, subject) in unchecked {
        let (_, resources) = causes
            .entry(problem.cause.clone())
            .or_insert((problem, BTreeSet::new()));
        resources.extend(subject.map(|subject| resource(&subject, redactor)));
    }
    let entry = |(problem, resources): (Problem, BTreeSet<Resource>)| Unchecked {
        reason: redactor.reason(&problem),
        cure: redactor.name(&problem.cure),
        resources: resources.into_iter().collect(),
    };
    causes.into_values().map(entry).collect()
}
