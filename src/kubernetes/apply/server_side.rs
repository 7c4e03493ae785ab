//! Server-side apply: what is sent is merged into the live object, and what the applier owned alone
//! and no longer sends is removed.
//! <https://kubernetes.io/docs/reference/using-api/server-side-apply/>

use std::collections::{HashMap, HashSet};

use super::shape::{Keys, Shape};
use super::{Applied, Cause, Refusal, Standing};
use crate::kubernetes::{Extent, Manager};
use crate::value::{FieldPath, Map, Side, Step, Text, Value};

pub(super) struct Applier<'a> {
    /// What it is taken to own, if no entry says.
    pub record: Option<&'a Value>,
    /// The server waives a conflict over each field that is still as this body has it.
    /// <https://kubernetes.io/docs/reference/using-api/server-side-apply/#upgrading-from-client-side-apply-to-server-side-apply>
    pub forgiven: Option<&'a Value>,
    /// The keys that it is known to send as `stringData`.
    pub plain_keys: &'a [Text],
}

struct Merger<'a> {
    shape: Shape<'a>,
    managers: Vec<(&'a Manager, Standing)>,
    applier: Applier<'a>,
    path: FieldPath,
    refusals: Vec<Refusal>,
}

pub(super) fn apply(
    shape: Shape<'_>,
    mut applier: Applier<'_>,
    sent: &Value,
    standing: &dyn Fn(&Manager) -> Standing,
) -> Applied {
    let managers = shape.live.managers.iter();
    let managers = Vec::from_iter(managers.map(|manager| (manager, standing(manager))));
    applier
        .record
        .take_if(|_| managers.iter().any(|(_, it)| it.is_own));
    let mut merger = Merger {
        shape,
        applier,
        managers,
        path: FieldPath::default(),
        refusals: Vec::new(),
    };
    Applied {
        body: merger.value(Some(sent), Some(&shape.live.body)),
        refusals: merger.refusals,
    }
}

impl Merger<'_> {
    /// What is left of a place, which one side at least has.
    fn value(&mut self, sent: Option<&Value>, live: Option<&Value>) -> Value {
        // For a map or a list that merges, a null says no more than an empty one does.
        let stated = sent.filter(|sent| **sent != Value::Null);
        // Metadata always has a name, which a body lacks.
        let adds_metadata =
            || self.path.is(&["metadata"]) && stated.is_some_and(|it| !it.is_blank());
        match (stated, live) {
            (None | Some(Value::Map(_)), Some(Value::Map(held)))
                if (!held.is_empty() || adds_metadata()) && !self.shape.is_atomic(&self.path) =>
            {
                return self.map(stated.and_then(Value::as_map), held);
            }
            (None | Some(Value::List(_)), Some(Value::List(held))) => {
                let items = stated.map_or(&[][..], |list| list.items_at(&[]));
                if let Some(keys) = self.shape.apply_keys(&self.path)
                    && !items.iter().any(|item| keys.are_hidden_in(item))
                {
                    return self.list(items, held, &keys);
                }
            }
            _ => {}
        }
        if let Some(sent) = sent.filter(|_| self.rivals().next().is_some()) {
            self.note_conflicts(sent, live);
        }
        sent.or(live).cloned().unwrap_or_default()
    }

    /// The same one step further in; none if the place is removed.
    fn inside(&mut self, step: Step, sent: Option<&Value>, live: Option<&Value>) -> Option<Value> {
        self.path.push(step);
        let value = match sent {
            None if !self.was_own() => live.cloned(),
            None if !self.is_held_by_another() => None,
            _ => Some(self.value(sent, live)),
        };
        self.path.pop();
        value
    }

    fn map(&mut self, sent: Option<&Map>, live: &Map) -> Value {
        let added = sent.into_iter().flat_map(Map::iter);
        let added = added.filter(|(name, _)| live.get(name).is_none());
        let fields: Map = (live.iter().chain(added))
            .filter_map(|(name, _)| {
                let sent = sent.and_then(|sent| sent.get(name));
                let value = self.inside(Step::Field(name.clone()), sent, live.get(name))?;
                Some((name.clone(), value))
            })
            .collect();
        // A map goes with its last field.
        if fields.is_empty() && !self.path.is_empty() {
            return Value::Null;
        }
        Value::Map(fields)
    }

    fn list(&mut self, sent: &[Value], live: &[Value], keys: &Keys) -> Value {
        let items = interleave(sent, live, keys).into_iter();
        let items = items.filter_map(|(sent, position)| {
            let held = position.map(|at| &live[at]);
            self.inside(keys.step_to(sent.or(held)?, position), sent, held)
        });
        Value::List(items.collect())
    }

    /// An item belongs to whoever added it, and a map to whoever has anything inside it.
    fn has(&self, manager: &Manager) -> bool {
        let owner = manager.owner(&self.path, &self.shape.live.body);
        owner.is_some_and(|owner| match owner.extent {
            Extent::Field | Extent::Container => true,
            Extent::Part => self.path.last_field().is_some(),
            Extent::AtomicList | Extent::AtomicMap => false,
        })
    }

    fn was_own(&self) -> bool {
        match self.applier.record {
            Some(record) => self.path.follow(record, Side::Before).is_some(),
            None => (self.managers.iter())
                .any(|(manager, standing)| standing.is_own && self.has(manager)),
        }
    }

    fn is_held_by_another(&self) -> bool {
        (self.managers.iter()).any(|(manager, standing)| !standing.is_own && self.has(manager))
    }

    fn rivals(&self) -> impl Iterator<Item = &Manager> {
        let managers = self.managers.iter();
        managers.filter_map(|(manager, standing)| standing.is_rival.then_some(*manager))
    }

    /// The server compares before it fills in defaults or respells, so a rival that merely shares
    /// a field is in the way of `cpu: 0.5`, which is stored as `500m`.
    fn note_conflicts(&mut self, sent: &Value, held: Option<&Value>) {
        let (live, path) = (self.shape.live, &self.path);
        let has_parts = matches!(held, Some(Value::Map(_) | Value::List(_)));
        let conflict = |rival: &Manager| Refusal {
            path: path.clone(),
            cause: Cause::Conflict(rival.name.clone()),
        };
        let forgiven = || path.follow(self.applier.forgiven?, Side::After);
        let mut found = Vec::new();
        if let Some(plain) = self.as_plain_text() {
            found.extend(self.rival_of_unstored(&plain).map(conflict));
        } else if sent.as_map().is_some() && held.is_none() {
            found.extend(self.rival_of_unstored(path).map(conflict));
        } else if Some(sent) == held
            || sent.as_map().is_some() && held.is_some_and(Value::is_blank)
            || held.is_some() && held == forgiven()
        {
            return;
        } else if sent.is_partly_opaque() && has_parts && !self.is_atomic(held) {
            for rival in self.rivals() {
                let mut leaves = rival.leaves_in(Some(&live.body), &live.body);
                leaves.retain(|leaf| path.contains(leaf));
                found.extend(leaves.into_iter().map(|path| Refusal {
                    path,
                    cause: Cause::PossibleConflict(rival.name.clone()),
                }));
            }
        } else {
            found.extend(self.rival(held.is_some()).map(conflict));
        }
        self.refusals.extend(found);
    }

    fn is_atomic(&self, held: Option<&Value>) -> bool {
        match held {
            Some(Value::List(_)) => self.shape.apply_keys(&self.path).is_none(),
            _ => self.shape.is_atomic(&self.path),
        }
    }

    fn rival(&self, is_held: bool) -> Option<&Manager> {
        let (live, path) = (self.shape.live, &self.path);
        let mut owners = live.owners(path);
        owners.retain(|owner| !owner.extent.is_atomic() || self.shape.is_unknown(path));
        if owners.is_empty() && is_held && !path.starts_with(&["metadata"]) {
            let suspects = live.managers_in_other_versions();
            owners.extend(suspects.filter_map(|manager| live.owner_by_another_name(manager)));
        }
        self.rivals()
            .find(|rival| owners.iter().any(|it| it.manager.is_same_entry(rival)))
    }

    /// What the server does not store, such as an empty map, is new at every apply. So two appliers
    /// that send it conflict even if they agree.
    fn rival_of_unstored(&self, path: &FieldPath) -> Option<&Manager> {
        let live = self.shape.live;
        // A body lacks that annotation, and the object does not.
        let is_stored = path.is(&["metadata", "annotations"]) && live.last_applied().is_some();
        self.rivals().find(|rival| {
            let owner = rival.owner(path, &live.body);
            rival.applies_server_side()
                && !is_stored
                && owner.is_some_and(|owner| owner.extent == Extent::Field)
        })
    }

    /// This place in a Secret's `stringData`, if the applier sends it there. That is copied over
    /// `data` only after the merge, and so meets none of its owners.
    fn as_plain_text(&self) -> Option<FieldPath> {
        let live = self.shape.live;
        if !live.id.kind.is("Secret") || !self.path.starts_with(&["data"]) {
            return None;
        }
        let plain = FieldPath::of(&["stringData"]).join(&self.path.steps()[1..]);
        let owns_it = |manager: &Manager| manager.owner(&plain, &live.body).is_some();
        let mut own = self.managers.iter().filter(|(_, it)| it.is_own);
        // A rival that has forced its own `stringData` leaves the applier neither of the two.
        let is_taken = || own.clone().next().is_some() && self.rivals().any(owns_it);
        let is_declared_so = |key: &Text| plain.is(&["stringData", key]);
        let is_plain = self.applier.plain_keys.iter().any(is_declared_so)
            || is_taken() && !self.was_own()
            || own.any(|(own, _)| owns_it(own));
        is_plain.then_some(plain)
    }
}

/// Each item as it is sent, and its position in the live list. The sent ones keep their order, and
/// the others keep their place among those as far as they can.
fn interleave<'a>(
    sent: &'a [Value],
    live: &[Value],
    keys: &Keys,
) -> Vec<(Option<&'a Value>, Option<usize>)> {
    let [sent_keys, live_keys] =
        [sent, live].map(|items| Vec::from_iter(items.iter().map(|item| keys.of(item))));
    let is_sent: HashSet<_> = sent_keys.iter().collect();
    let positions: HashMap<_, _> = live_keys.iter().zip(0..).collect();
    let mut shared = (sent_keys.iter())
        .filter(|key| positions.contains_key(key))
        .peekable();
    let mut held = live_keys.iter().zip(0..).peekable();
    let mut all = Vec::new();
    for (item, key) in sent.iter().zip(&sent_keys) {
        let next_shared = shared.peek().copied();
        while let Some((other, at)) = held.next_if(|(other, _)| Some(*other) != next_shared) {
            all.extend((!is_sent.contains(other)).then_some((None, Some(at))));
        }
        held.next_if(|(other, _)| *other == key);
        shared.next_if_eq(&key);
        all.push((Some(item), positions.get(key).copied()));
    }
    let rest = held.filter(|(other, _)| !is_sent.contains(other));
    all.extend(rest.map(|(_, at)| (None, Some(at))));
    all
}
