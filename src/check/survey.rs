//! What a check has seen of each declaration, for the stages that need more than the findings.

use std::sync::OnceLock;

use super::compare::{self, Compared, Comparer};
use super::evidence::ObjectEvidence;
use super::{Run, ignore, repeats, secrets, undeployed};
use crate::cluster::{ClusterHandle, Clusters};
use crate::kubernetes::{LiveObject, ObjectId};
use crate::model::{Action, Declared, Finding, Outcome};
use crate::obstacles::Alteration;
use crate::sift::{CoOwner, Deployer, FILLED_IN, Judged, Pair, Role, Roles};
use crate::source::{ManagedObject, SourceContext};
use crate::value::{FieldPath, Value};

/// A declaration on its way through a check.
pub(super) struct Examined {
    pub object: ManagedObject,
    /// What its findings know it by.
    pub number: usize,
    /// Whether its source says which namespace it is in.
    pub names_namespace: bool,
    /// Empty if the object could not be read, or is not expected to exist.
    pub sighting: OnceLock<Sighting>,
    /// Empty if the deploy leaves the object as it is.
    pub alteration: OnceLock<Box<Alteration>>,
}

pub(super) enum Sighting {
    Missing,
    Present {
        /// Whether its deployer has written it, which something of the same name need not be.
        is_deployers: bool,
        /// Whether it was deployed as the checkout has it, where the default branch differs.
        is_from_checkout: bool,
        /// Only the objects that a repair may write are kept.
        drifted: Option<Box<Drifted>>,
    },
}

pub(crate) struct Drifted {
    pub live: LiveObject,
    /// Every place that differs from the record, save what the server filled in.
    pub differences: Vec<FieldPath>,
    pub co_owners: Vec<CoOwner>,
}

impl Examined {
    pub(super) fn all(objects: impl IntoIterator<Item = ManagedObject>) -> Vec<Self> {
        let examined = |(number, object): (usize, ManagedObject)| Self {
            names_namespace: object.declared.id.namespace.is_some(),
            object,
            number,
            sighting: OnceLock::new(),
            alteration: OnceLock::new(),
        };
        objects.into_iter().enumerate().map(examined).collect()
    }

    pub(super) fn declared(&self) -> &Declared {
        &self.object.declared
    }

    /// `result` is the body that the deploy leaves, if it writes one that the cluster may not have.
    pub(super) fn note_alteration(&self, live: Option<&LiveObject>, result: Option<&Value>) {
        let alters = |action: &Action| match action {
            Action::Create | Action::Update | Action::Replace => result.is_some(),
            Action::Delete => true,
            Action::Keep | Action::Orphan => false,
        };
        if let Some(action) = self.declared().action(live).filter(alters) {
            let (live, result) = (live.cloned(), result.cloned());
            (self.alteration).get_or_init(|| {
                Box::new(Alteration {
                    action,
                    live,
                    result,
                })
            });
        }
    }

    /// `pair` is none if the object is missing.
    pub(super) fn note(&self, pair: Option<Pair<'_>>, drift: &[Judged<'_>]) {
        let is_open = |one: &Judged<'_>| one.judgement.verdict().is_open();
        let is_filled_in = |one: &&Judged<'_>| {
            (one.judgement.rule).is_some_and(|rule| FILLED_IN.contains(&rule.id))
        };
        let present = |pair: Pair<'_>| {
            let managers = &pair.live.managers;
            let differences = drift.iter().filter(|one| !is_filled_in(one));
            let co_owners = CoOwner::all(pair, drift);
            Sighting::Present {
                is_deployers: managers.is_empty()
                    || managers.iter().any(|one| pair.role(one) == Role::Deployer),
                is_from_checkout: undeployed::is_from_checkout(pair),
                drifted: (drift.iter().any(is_open) || !co_owners.is_empty()).then(|| {
                    Box::new(Drifted {
                        live: pair.live.clone(),
                        differences: differences.map(|one| one.difference.path.clone()).collect(),
                        co_owners,
                    })
                }),
            }
        };
        (self.sighting).get_or_init(|| pair.map_or(Sighting::Missing, present));
    }
}

/// The end of a check, with the clusters still connected.
pub(crate) struct Survey<'a> {
    run: &'a Run<'a>,
    clusters: &'a Clusters,
    compared: Vec<Compared<'a>>,
    /// By each declaration's number: the position of its cluster, and its own among that one's.
    positions: Vec<(usize, usize)>,
}

/// One declaration of one object, as the check left it.
#[derive(Clone, Copy)]
pub(crate) struct Declaration<'a> {
    comparer: &'a Comparer<'a>,
    pub(super) examined: &'a Examined,
}

impl<'a> Survey<'a> {
    pub(super) fn new(
        run: &'a Run<'a>,
        clusters: &'a Clusters,
        compared: Vec<Compared<'a>>,
    ) -> Self {
        let mut positions = vec![(0, 0); compared.iter().map(|one| one.objects.len()).sum()];
        for (cluster, Compared { objects, .. }) in compared.iter().enumerate() {
            for (position, examined) in objects.iter().enumerate() {
                positions[examined.number] = (cluster, position);
            }
        }
        Self {
            run,
            clusters,
            compared,
            positions,
        }
    }

    pub(crate) fn declarations(&self) -> impl Iterator<Item = Declaration<'_>> {
        (0..self.positions.len()).map(|number| self.numbered(number))
    }

    /// For a source that is read again once the check is over.
    pub(crate) fn source_context(&self) -> SourceContext<'_> {
        self.run.source_context(&self.clusters.main.namespace)
    }

    /// None unless the finding is drift in a declared object.
    pub(crate) fn declaration_of(&self, finding: &Finding) -> Option<Declaration<'_>> {
        finding.declaration.map(|number| self.numbered(number))
    }

    fn numbered(&self, number: usize) -> Declaration<'_> {
        let (cluster, position) = self.positions[number];
        let Compared { comparer, objects } = &self.compared[cluster];
        Declaration {
            comparer,
            examined: &objects[position],
        }
    }

    /// Reads and compares some of the objects once more.
    pub(crate) fn again(self, is_wanted: impl Fn(&ObjectId) -> bool) -> Outcome {
        let run = self.run;
        let objects = self.compared.into_iter().flat_map(|one| one.objects);
        let objects = objects.map(|examined| examined.object);
        let wanted = objects.filter(|object| is_wanted(&object.declared.id));
        let (outcome, _) = compare::all(run, self.clusters, wanted.collect());
        let outcome = repeats::fold(outcome);
        secrets::apply(run, ignore::apply(&run.settings.config, run.began, outcome))
    }

    /// Freeing every object one by one takes a tenth of a run, so nothing waits for it.
    pub(crate) fn end(self) {
        let objects = Vec::from_iter(self.compared.into_iter().map(|one| one.objects));
        rayon::spawn(move || drop(objects));
    }
}

impl<'a> Declaration<'a> {
    pub(crate) fn number(self) -> usize {
        self.examined.number
    }

    pub(crate) fn declared(self) -> &'a Declared {
        self.examined.declared()
    }

    pub(crate) fn deployer(self) -> &'a dyn Deployer {
        &*self.examined.object.deployer
    }

    pub(crate) fn cluster(self) -> &'a ClusterHandle {
        self.comparer.handle
    }

    pub(crate) fn is_missing(self) -> bool {
        matches!(self.examined.sighting.get(), Some(Sighting::Missing))
    }

    /// Whether the object exists, and its deployer has written it.
    pub(super) fn is_deployed(self) -> bool {
        let sighting = self.examined.sighting.get();
        matches!(sighting, Some(Sighting::Present { is_deployers, .. }) if *is_deployers)
    }

    pub(super) fn is_from_checkout(self) -> bool {
        let sighting = self.examined.sighting.get();
        matches!(sighting, Some(Sighting::Present { is_from_checkout, .. }) if *is_from_checkout)
    }

    pub(crate) fn drifted(self) -> Option<&'a Drifted> {
        match self.examined.sighting.get()? {
            Sighting::Present { drifted, .. } => drifted.as_deref(),
            Sighting::Missing => None,
        }
    }

    pub(crate) fn co_owners(self) -> &'a [CoOwner] {
        self.drifted().map_or(&[], |drifted| &drifted.co_owners)
    }

    /// Holds the record beside a live object, with the evidence that the check has fetched so far.
    pub(crate) fn beside<T>(self, live: &LiveObject, ask: impl FnOnce(Pair<'_>) -> T) -> Option<T> {
        let declared = self.declared();
        let served = self.cluster().cluster.resolve(&declared.id.kind).ok()?;
        let shared = &self.comparer.shared;
        Some(ask(Pair {
            declared,
            deployer: self.deployer(),
            recorded: declared.recorded.as_ref()?,
            live,
            catalogue: self.comparer.run.settings.config.catalogue(),
            roles: &Roles::of(live),
            evidence: &ObjectEvidence::new(shared, declared, served.as_ref(), Some(live), &[]),
        }))
    }
}
