//! Carries a hotfix over to a document, which need not be what its object is rendered to: it may
//! have variables, be a mere patch, or hold other hotfixes already. No I/O.

use anyhow::{Context, Result, bail, ensure};

use super::Spelling;
use crate::diff::align;
use crate::kubernetes::{lists, merge_patch};
use crate::tools::Hotfix;
use crate::value::{FieldPath, Item, KeyField, Side, Step, Value};

const FROM_ELSEWHERE: &str =
    "the deployed value is not there, so a variable or another file gives it";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// The document declares the object.
    Manifest,
    /// It is a patch that has the field.
    PatchedField,
    /// It is a strategic merge patch, which gets the field.
    Patch,
}

pub(super) struct Graft<'a> {
    hotfix: &'a Hotfix<'a>,
    spelling: Spelling,
    mode: Mode,
}

impl<'a> Graft<'a> {
    pub(super) fn new(hotfix: &'a Hotfix<'a>, spelling: Spelling, mode: Mode) -> Self {
        Self {
            hotfix,
            spelling,
            mode,
        }
    }

    pub(super) fn onto(&self, object: &mut Value) -> Result<()> {
        self.below(0, object)
    }

    /// `node` is what the document has after this many steps of the hotfix's path.
    pub(super) fn below(&self, depth: usize, node: &mut Value) -> Result<()> {
        let path = &self.hotfix.path;
        let is_last = depth + 1 == path.len();
        match &path.steps()[depth] {
            Step::Field(name) => {
                let name = self.spelled_in(node, depth, name);
                if *node == Value::Null {
                    *node = Value::empty_map();
                }
                let map = node.as_map_mut().context(FROM_ELSEWHERE)?;
                let held = map.remove(name);
                let new = if is_last {
                    self.leaf(held)?
                } else {
                    let mut held = held.unwrap_or_default();
                    self.below(depth + 1, &mut held)?;
                    Some(held).filter(|it| !it.is_blank() || self.stays_empty(depth + 1))
                };
                new.into_iter().for_each(|value| map.insert(name, value));
            }
            Step::Item(item) => {
                if *node == Value::Null {
                    *node = Value::List(Vec::new());
                }
                let Value::List(items) = node else {
                    bail!(FROM_ELSEWHERE);
                };
                self.in_list(depth, item, items)?;
            }
        }
        Ok(())
    }

    fn in_list(&self, depth: usize, item: &Item, items: &mut Vec<Value>) -> Result<()> {
        let is_last = depth + 1 == self.hotfix.path.len();
        if self.mode == Mode::Patch && !(is_last && self.hotfix.value.is_none()) {
            self.name_those_before(depth, item, items);
        }
        let position = item.position_in(items, Side::Before);
        let held = position.map(|at| items.remove(at));
        let new = match held {
            _ if is_last && self.mode == Mode::Patch && self.hotfix.value.is_none() => {
                let mut deletion = self.stub(depth, item);
                deletion.set_at(&["$patch"], "delete".into());
                Some(deletion)
            }
            held if is_last => self.leaf(held)?,
            held => {
                let stub = || (self.mode == Mode::Patch).then(|| self.stub(depth, item));
                let mut held = held.or_else(stub).context(FROM_ELSEWHERE)?;
                self.below(depth + 1, &mut held)?;
                Some(held)
            }
        };
        if let Some(new) = new {
            let at = position.unwrap_or_else(|| self.place_among(items, depth, item, item.after));
            items.insert(at, new);
        }
        Ok(())
    }

    /// What the document should have at the hotfix's own place.
    fn leaf(&self, held: Option<Value>) -> Result<Option<Value>> {
        let code = self.hotfix.path.follow(self.hotfix.code, Side::Before);
        let wanted = self.hotfix.value.as_ref();
        match (self.mode, code, wanted) {
            (Mode::Patch, _, None) => Ok(Some(Value::Null)),
            (Mode::Patch, code, Some(wanted)) => {
                let patch = merge_patch::between(code.unwrap_or(&Value::Null), wanted);
                let is_merged = held.as_ref().is_some_and(|it| it.as_map().is_some());
                Ok(Some(self.spelling.of(if is_merged {
                    wanted
                } else {
                    &patch
                })))
            }
            (Mode::PatchedField, ..) if held.is_none() => bail!(FROM_ELSEWHERE),
            _ => self.carry(&self.hotfix.path, held, code, wanted),
        }
    }

    /// Makes to `held` the edit that leads from `code` to `wanted`, and leaves the rest of it alone.
    pub(super) fn carry(
        &self,
        path: &FieldPath,
        held: Option<Value>,
        code: Option<&Value>,
        wanted: Option<&Value>,
    ) -> Result<Option<Value>> {
        use Value::{List, Map};
        Ok(match (held, code, wanted) {
            (held, ..) if code == wanted => held,
            (Some(_), _, None) => None,
            (Some(Map(mut held)), Some(Map(code)), Some(Map(wanted))) => {
                let added = wanted.iter().filter(|(key, _)| code.get(key).is_none());
                for (key, _) in code.iter().chain(added) {
                    let (inner, old) = (path.join(&[Step::Field(key.clone())]), held.remove(key));
                    let new = self.carry(&inner, old, code.get(key), wanted.get(key))?;
                    new.into_iter().for_each(|value| held.insert(key, value));
                }
                Some(Map(held))
            }
            (Some(List(held)), Some(List(code)), Some(List(wanted)))
                if held.len() == code.len() =>
            {
                let keys = lists::keys_of(&self.hotfix.declared.id.kind, path);
                let mut pairs = align::items(code, wanted, &keys);
                pairs.retain(|pair| pair.after.is_some());
                pairs.sort_by_key(|pair| pair.after);
                let inner = path.join(&[Step::index(0)]);
                let carried = pairs.iter().map(|Item { before, after, .. }| {
                    let (old, was) = (
                        before.map(|at| held[at].clone()),
                        before.map(|at| &code[at]),
                    );
                    self.carry(&inner, old, was, after.map(|at| &wanted[at]))
                });
                let carried = carried.collect::<Result<Vec<_>>>()?;
                Some(List(carried.into_iter().flatten().collect()))
            }
            (held, code, wanted) => {
                let (held, code) = (held.unwrap_or_default(), code.unwrap_or(&Value::Null));
                let is_deployed = held == *code || held == self.spelling.of(code);
                ensure!(
                    is_deployed || held == Spelling::Escaped.of(code),
                    FROM_ELSEWHERE
                );
                wanted.map(|value| self.spelling.of(value))
            }
        })
    }

    /// A Secret's body has all its keys under `data`, wherever its manifest has them.
    fn spelled_in<'n>(&self, node: &Value, depth: usize, name: &'n str) -> &'n str {
        let key = self.hotfix.path.last_field().unwrap_or_default();
        let is_data = depth == 0 && name == "data" && self.hotfix.declared.id.kind.is("Secret");
        if is_data && node.at(&["stringData", key]).is_some() {
            "stringData"
        } else {
            name
        }
    }

    /// Whether a map or a list on the way is to stay once it has lost its last member.
    fn stays_empty(&self, depth: usize) -> bool {
        let place = self.hotfix.path.prefix(depth);
        let is_live = place.follow(self.hotfix.live, Side::After).is_some();
        self.mode == Mode::Manifest && is_live
    }

    fn live_items(&self, depth: usize) -> &'a [Value] {
        let list = self.hotfix.path.prefix(depth);
        (list.follow(self.hotfix.live, Side::After)).map_or(&[], |it| it.items_at(&[]))
    }

    /// Where an item goes that the cluster has at a position: after all that it follows there.
    fn place_among(
        &self,
        items: &[Value],
        depth: usize,
        like: &Item,
        live: Option<usize>,
    ) -> usize {
        let pairs = align::items(items, self.live_items(depth), &keys_of(like));
        let earlier = pairs
            .iter()
            .filter(|it| it.after.is_some() && it.after < live);
        (earlier.filter_map(|it| it.before).max()).map_or(0, |last| last + 1)
    }

    /// kustomize moves the items that a patch names to the front, which would restart the pods. They
    /// keep their order if it names those before them too.
    fn name_those_before(&self, depth: usize, item: &Item, items: &mut Vec<Value>) {
        let list = self.hotfix.path.prefix(depth);
        let code =
            (list.follow(self.hotfix.code, Side::Before)).map_or(&[][..], |it| it.items_at(&[]));
        for other in align::items(code, self.live_items(depth), &keys_of(item)) {
            let is_earlier = other.before.and(other.after).is_some() && other.after < item.after;
            if is_earlier
                && !other.key.is_empty()
                && other.position_in(items, Side::Before).is_none()
            {
                let at = self.place_among(items, depth, item, other.after);
                items.insert(at, self.stub(depth, &other));
            }
        }
    }

    /// An item of the code with nothing but its key.
    fn stub(&self, depth: usize, item: &Item) -> Value {
        let list = self.hotfix.path.prefix(depth);
        let items =
            (list.follow(self.hotfix.code, Side::Before)).map_or(&[][..], |it| it.items_at(&[]));
        let whole = item.position_in(items, Side::Before).map(|at| &items[at]);
        let fields = (item.key.iter())
            .filter_map(|part| Some((part.name.clone(), whole?.get(&part.name)?.clone())));
        Value::Map(fields.collect())
    }
}

fn keys_of(item: &Item) -> Vec<KeyField> {
    let field = |part: &crate::value::KeyPart| KeyField {
        name: part.name.clone(),
        default: if part.name == "protocol" { "TCP" } else { "" }.into(),
    };
    item.key.iter().map(field).collect()
}

pub(super) fn child<'v>(value: &'v mut Value, step: &Step) -> Result<&'v mut Value> {
    let found = match (step, value) {
        (Step::Field(name), Value::Map(map)) => map.get_mut(name),
        (Step::Item(item), Value::List(items)) => items.get_mut(item.position()),
        _ => None,
    };
    found.context(FROM_ELSEWHERE)
}
