//! Whether a missing object was ever deployed where it is missing. In the wrong cluster or the
//! wrong namespace all is missing, and only the objects that were deployed with it can tell.

use std::collections::HashMap;
use std::path::Path;

use super::{Declaration, Survey};
use crate::model::Provenance;
use crate::value::Text;

/// The objects that one tool deploys to one cluster, from one stack or else from its files.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Deploy<'a> {
    cluster: Option<&'a Text>,
    source: &'a str,
}

impl<'a> Deploy<'a> {
    pub(crate) fn of(declaration: Declaration<'a>) -> Self {
        let provider = declaration.declared().origin.provider.as_deref();
        Self {
            cluster: declaration.cluster().label.as_ref(),
            source: provider.map_or_else(
                || declaration.declared().facts.declared_by.tool,
                |provider| provider.stack.as_str(),
            ),
        }
    }
}

/// What an object that exists shows to be the right place for its deploy.
#[derive(PartialEq, Eq, Hash)]
enum Place<'a> {
    Cluster,
    Namespace(&'a Text),
    /// One record that the cluster holds, such as a release.
    Record(String),
}

impl<'a> Place<'a> {
    fn of(declaration: Declaration<'a>) -> Self {
        let declared = declaration.declared();
        match (&declared.provenance, &declared.id.namespace) {
            (Provenance::Checkout(_), Some(namespace)) => Self::Namespace(namespace),
            // A state says where each object went.
            (Provenance::Checkout(_) | Provenance::State, _) => Self::Cluster,
            (Provenance::Cluster | Provenance::Owners, _) => {
                let details = &declared.facts.declared_by.details;
                let details = details.iter().map(|(_, value)| value.expose());
                Self::Record(serde_json::Value::from_iter(details).to_string())
            }
        }
    }
}

/// The deployed objects that vouch for each place, in the order of their files.
pub(crate) struct Witnesses<'a>(HashMap<(Deploy<'a>, Place<'a>), Vec<Declaration<'a>>>);

impl<'a> Witnesses<'a> {
    pub(crate) fn of(survey: &'a Survey<'_>) -> Self {
        let mut by_place: HashMap<_, Vec<Declaration<'a>>> = HashMap::new();
        for witness in survey.declarations().filter(|one| one.is_deployed()) {
            let id = &witness.declared().id;
            let is_namespace = id.kind.is("Namespace");
            let own = Some(Place::of(witness)).filter(|place| *place != Place::Cluster);
            let within = own.or(is_namespace.then_some(Place::Namespace(&id.name)));
            for place in within.into_iter().chain([Place::Cluster]) {
                let key = (Deploy::of(witness), place);
                by_place.entry(key).or_default().push(witness);
            }
        }
        for witnesses in by_place.values_mut() {
            witnesses.sort_by_key(|witness| file_of(*witness));
        }
        Self(by_place)
    }

    /// The witness whose file is nearest to this object's, and so is likeliest to share its deploy.
    pub(crate) fn nearest_to(&self, missing: Declaration<'a>) -> Option<Declaration<'a>> {
        let witnesses = self.0.get(&(Deploy::of(missing), Place::of(missing)))?;
        let file = file_of(missing);
        let next = witnesses.partition_point(|witness| file_of(*witness) < file);
        let shared_folders = |witness: &Declaration<'a>| {
            let parts = file.iter().zip(file_of(*witness));
            parts.take_while(|(ours, theirs)| ours == theirs).count()
        };
        // After an interrupted repair, the object itself may stand among them.
        let around = witnesses[next.saturating_sub(1)..].iter().take(3).copied();
        let others = around.filter(|witness| witness.declared().id != missing.declared().id);
        others.max_by_key(shared_folders)
    }
}

fn file_of(declaration: Declaration<'_>) -> &Path {
    let places = &declaration.declared().origin.places;
    places.first().map_or(Path::new(""), |place| &place.file)
}

/// A hint, if nothing vouches for the namespace that the run gives to whatever names none.
pub(super) fn wrong_namespace(survey: &Survey<'_>) -> Option<String> {
    let is_lost = |one: &Declaration<'_>| {
        let id = &one.declared().id;
        // An object whose kind is gone is in no other namespace either.
        let served = || one.cluster().cluster.resolve(&id.kind).ok().flatten();
        one.is_missing()
            && !one.examined.names_namespace
            && matches!(Place::of(*one), Place::Namespace(_))
            && served().is_some()
    };
    let lost = survey.declarations().find(is_lost)?;
    Witnesses::of(survey).nearest_to(lost).is_none().then(|| {
        format!(
            "Every object that names no namespace is missing from {}. If they were deployed to \
             another, name it with --namespace.",
            lost.cluster().namespace
        )
    })
}
