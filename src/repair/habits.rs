//! How an object's deployer writes it. A repair must leave the object as that deployer would.

use std::sync::Arc;

use super::marks::deployers_entry;
use crate::check::{Declaration, Witnesses};
use crate::kubernetes::LiveObject;
use crate::kubernetes::body::{self, CLIENT_SIDE_APPLY, LAST_APPLIED, SERVER_SIDE_APPLY};
use crate::model::{Provenance, Writer};
use crate::tools::mark_like;
use crate::value::Value;

pub(super) struct Habits<'a> {
    declaration: Declaration<'a>,
    pub writer: Writer,
    keeps_last_applied: bool,
    /// An object of the same deploy, where this one has lost all trace of its deployer.
    neighbour: Option<(Declaration<'a>, Arc<LiveObject>)>,
}

impl<'a> Habits<'a> {
    pub(super) fn of(
        declaration: Declaration<'a>,
        live: Option<&LiveObject>,
        witnesses: &Witnesses<'a>,
    ) -> Self {
        let shown_by = |declaration: Declaration<'_>, live: &LiveObject| {
            declaration.beside(live, |pair| {
                deployers_entry(pair).map(|entry| (Writer::of(entry), entry.keeps_last_applied()))
            })?
        };
        // On a patch's object, the tool's entry may be that of whoever created it.
        let own = live.filter(|_| !declaration.declared().is_partial);
        let own = own.and_then(|live| shown_by(declaration, live));
        // A state says of each object how it is written.
        let is_known =
            own.is_some() || matches!(declaration.declared().provenance, Provenance::State);
        let witness = witnesses.nearest_to(declaration).filter(|_| !is_known);
        let neighbour = witness.and_then(|witness| {
            let live = witness.cluster().cluster.get(&witness.declared().id);
            Some((witness, live.ok()??))
        });
        let of_neighbour = || {
            let (witness, live) = neighbour.as_ref()?;
            shown_by(*witness, live)
        };
        let (writer, keeps_last_applied) = own.or_else(of_neighbour).unwrap_or_else(|| {
            let creator = declaration.declared().facts.creator.clone();
            let is_client_side = creator.name == CLIENT_SIDE_APPLY;
            // An object with no copy was not applied client-side.
            match live.filter(|live| is_client_side && live.last_applied().is_none()) {
                Some(_) => (Writer::applying(SERVER_SIDE_APPLY), false),
                None => (creator, is_client_side),
            }
        });
        Self {
            declaration,
            keeps_last_applied: keeps_last_applied && !writer.applies_server_side,
            writer,
            neighbour,
        }
    }

    /// Whether a missing object's neighbour is marked for pruning, and may be of another deploy.
    /// With those marks the wrong deploy would prune the object, and with none no deploy would.
    pub(super) fn is_membership_unknown(
        missing: Declaration<'a>,
        witnesses: &Witnesses<'a>,
    ) -> bool {
        let is_marked = || {
            let mut marks = Value::Null;
            Self::of(missing, None, witnesses).add_neighbours_marks(&mut marks);
            marks != Value::Null
        };
        (witnesses.nearest_to(missing)).is_some_and(|one| !are_close(one, missing) && is_marked())
    }

    fn add_neighbours_marks(&self, body: &mut Value) {
        if let Some((witness, live)) = &self.neighbour
            && let Some(theirs) = &witness.declared().recorded
        {
            mark_like(body, &self.declaration.declared().id, live, theirs);
        }
    }

    /// The record, with the marks by which the deployer knows the object for its own.
    pub(super) fn object_to_create(&self) -> Value {
        const LARGEST_ANNOTATION: usize = 200_000;
        let declared = self.declaration.declared();
        let mut recorded = declared.recorded.clone().unwrap_or_default();
        for mark in &declared.facts.marks {
            recorded.set_at(
                &["metadata", mark.map, mark.key],
                mark.value.as_str().into(),
            );
        }
        if (self.neighbour.as_ref()).is_some_and(|(one, _)| are_close(*one, self.declaration)) {
            self.add_neighbours_marks(&mut recorded);
        }
        let mut object = body::to_object(&declared.id, &recorded);
        let applied = object.expose().to_string();
        if self.keeps_last_applied && applied.len() < LARGEST_ANNOTATION {
            let place = ["metadata", "annotations", LAST_APPLIED];
            object.set_at(&place, applied.as_str().into());
        }
        object
    }
}

/// Whether one kustomization or one folder holds both.
fn are_close(left: Declaration<'_>, right: Declaration<'_>) -> bool {
    let [left, right] = [left, right].map(|one| {
        let declared_by = &one.declared().facts.declared_by;
        let place = one.declared().origin.places.first();
        let place = place.filter(|_| declared_by.details.is_empty());
        (place.and_then(|place| place.file.parent()), declared_by)
    });
    left == right
}
