//! What a chart draws at random, or takes from the clock.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::value::{Text, Value};

/// An object in a first render, and then in each further one.
type Renders = Vec<Option<Value>>;

/// The renders of each object that varies, by its name. Pairing keeps only the first of the base's,
/// and it takes all to tell whether a value was random there too.
#[derive(Default)]
pub(super) struct Draws(Mutex<HashMap<Text, Vec<Renders>>>);

impl Draws {
    fn lock(&self) -> MutexGuard<'_, HashMap<Text, Vec<Renders>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn note(&self, name: &Text, first: &Value, again: &[Option<Value>]) {
        if !again.is_empty() {
            let renders = [&[Some(first.clone())], again].concat();
            self.lock().entry(name.clone()).or_default().push(renders);
        }
    }

    /// Those that began with this one. An object that was not noted is the same each time.
    pub(super) fn of(&self, name: &Text, first: &Value) -> Renders {
        let all = self.lock();
        let mut namesakes = all.get(name).into_iter().flatten();
        let found = namesakes.find(|renders| renders[0].as_ref() == Some(first));
        found.map_or_else(|| vec![Some(first.clone()); 2], Clone::clone)
    }
}

/// A value that we have drawn was never deployed, so nothing may show it or put it back.
pub(super) fn seal(value: &mut Value, others: &[&Value]) {
    if others.iter().all(|other| *other == value) {
        return;
    }
    match value {
        Value::Map(map) => map.iter_mut().for_each(|(key, inner)| {
            seal(
                inner,
                &Vec::from_iter(others.iter().filter_map(|it| it.get(key))),
            );
        }),
        Value::List(items) => items.iter_mut().enumerate().for_each(|(at, inner)| {
            let others = others.iter().filter_map(|it| it.items_at(&[]).get(at));
            seal(inner, &Vec::from_iter(others));
        }),
        scalar => *scalar = Value::Sealed,
    }
}
