//! Lets two stages see the same version of an object, for the price of one request.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::Api;
use super::read::Fetched;
use crate::cluster::{Reading, Served, Visit};
use crate::kubernetes::{LiveObject, ObjectId};

/// The objects that were read ahead, and that no read has taken yet.
#[derive(Default)]
pub(super) struct Kept(Mutex<HashMap<ObjectId, LiveObject>>);

impl Kept {
    fn lock(&self) -> MutexGuard<'_, HashMap<ObjectId, LiveObject>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Api {
    pub(in crate::cluster) fn read_ahead(
        &self,
        served: &Served,
        wanted: &[&ObjectId],
        visit: Visit<'_>,
    ) {
        let positioned = wanted.iter().copied().enumerate().collect();
        self.fetch(served, positioned, &|index, object| {
            visit(index, lend(&object));
            if let Ok(Some(object)) = object {
                self.kept.lock().insert(wanted[index].clone(), object);
            }
        });
    }

    /// A kept object is used up, so that a later read, as after a repair, asks the server.
    pub(in crate::cluster) fn read(&self, served: &Served, wanted: &[&ObjectId], visit: Visit<'_>) {
        let (mut at_hand, mut unread) = (Vec::new(), Vec::new());
        for (index, &id) in wanted.iter().enumerate() {
            match self.kept.lock().remove(id) {
                Some(object) => at_hand.push((index, object)),
                None => unread.push((index, id)),
            }
        }
        at_hand
            .into_par_iter()
            .for_each(|(index, object)| visit(index, Ok(Some(&object))));
        self.fetch(served, unread, &|index, object| {
            visit(index, lend(&object));
        });
    }
}

fn lend<'a>(fetched: &'a Fetched<'_>) -> Reading<'a> {
    fetched
        .as_ref()
        .map(Option::as_ref)
        .map_err(|problem| *problem)
}
