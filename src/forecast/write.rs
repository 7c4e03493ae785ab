//! One write of a deploy, and the object that it leaves.

use std::borrow::Cow;

use super::excuse::Excuse;
use super::{Sifted, sent};
use crate::kubernetes::apply::{self, Method, Refusal, Standing};
use crate::kubernetes::body::SERVER_SIDE_APPLY;
use crate::kubernetes::{LiveObject, Manager, Schema};
use crate::model::{Action, ServerSide, WriteStrategy};
use crate::sift::{Pair, Role};
use crate::value::{FieldPath, Value};

pub(crate) struct Write<'a> {
    pub strategy: WriteStrategy,
    /// None if the deploy creates the object, perhaps after deleting the live one.
    pub old: Option<&'a LiveObject>,
    /// The desired body with the deployer's marks, and with the live value where that is left alone.
    pub sent: Cow<'a, Value>,
    /// The body that the server would validate; see `apply::stored`.
    pub result: Cow<'a, Value>,
    /// Whether neither the code nor the cluster has moved, so that the result is the live body.
    pub is_idle: bool,
    /// Whether the deployer asks the server to refuse unknown fields.
    pub is_strict: bool,
    /// Whether nothing shows the strategy, so that it is only the usual one.
    pub is_guessed: bool,
    pub(super) refusals: Vec<Refusal>,
}

impl<'a> Write<'a> {
    /// For an object that does not exist. The pair's live object is an empty one, or another of the
    /// same deployer.
    pub(crate) fn creating(pair: Pair<'_>) -> Option<Self> {
        let sent = sent::with_marks(pair.declared, pair.declared.desired()?);
        let result = apply::stored(&pair.declared.id, sent.clone(), schema(pair).as_deref());
        Some(Self {
            strategy: pair.deployer.strategy(pair),
            old: None,
            sent: Cow::Owned(sent),
            result: Cow::Owned(result),
            is_idle: false,
            is_strict: pair.deployer.is_strict(pair),
            is_guessed: pair.deployer.guesses_strategy(pair),
            refusals: Vec::new(),
        })
    }

    /// For an object that exists; none if the deploy does not send it.
    pub(crate) fn over(pair: Pair<'a>, sifted: &Sifted<'_>) -> Option<Self> {
        let desired = pair.declared.desired()?;
        match pair.declared.action(Some(pair.live))? {
            Action::Replace => return Self::creating(pair),
            Action::Create | Action::Update
                if !pair.deployer.leaves_alone(pair, &FieldPath::default()) => {}
            _ => return None,
        }
        let strategy = pair.deployer.strategy(pair);
        let mut write = Self {
            strategy,
            old: Some(pair.live),
            sent: Cow::Borrowed(desired),
            result: Cow::Borrowed(&pair.live.body),
            is_idle: is_idle(pair, strategy, sifted),
            is_strict: pair.deployer.is_strict(pair),
            is_guessed: pair.deployer.guesses_strategy(pair),
            refusals: Vec::new(),
        };
        if write.is_idle {
            return Some(write);
        }
        let sent = sent::over(pair, desired, strategy, sifted);
        let record = pair.declared.recorded.as_ref();
        let standing = |manager: &Manager| match strategy {
            WriteStrategy::ServerSide(apply) => standing(pair, apply, manager),
            _ => Standing::default(),
        };
        let mut plain_keys = pair.declared.plain_keys.clone();
        if matches!(strategy, WriteStrategy::ThreeWayFromLastApplied)
            && pair.declared.id.kind.is("Secret")
            && let Some(keys) = pair.live.last_applied_plain_keys()
        {
            plain_keys.recorded = keys;
        }
        let method = match strategy {
            WriteStrategy::TwoWay => Method::TwoWay { record },
            WriteStrategy::ThreeWay => Method::ThreeWay { record },
            WriteStrategy::ThreeWayFromLastApplied => Method::ThreeWay {
                record: last_applied(pair),
            },
            WriteStrategy::ServerSide(_) => Method::ServerSide {
                record,
                standing: &standing,
                name: pair.deployer.applies_as(pair),
            },
            WriteStrategy::Whole => Method::Replacement,
        };
        let applied = apply::apply(
            method,
            &sent,
            &plain_keys,
            pair.live,
            schema(pair).as_deref(),
        );
        (write.sent, write.result) = (Cow::Owned(sent), Cow::Owned(applied.body));
        write.refusals = applied.refusals;
        Some(write)
    }
}

/// One that cannot be read is missed where it matters, by the search for refusals.
pub(super) fn schema(pair: Pair<'_>) -> Option<std::sync::Arc<Schema>> {
    if pair.declared.id.kind.is_built_in() {
        return None;
    }
    pair.evidence.schema().ok()?
}

/// Most objects are so, and this spares them the merge.
fn is_idle(pair: Pair<'_>, strategy: WriteStrategy, sifted: &Sifted<'_>) -> bool {
    let is_untouched = sifted.changes.is_empty()
        && (sifted.drift.iter()).all(|one| Excuse::of(one) == Excuse::MadeAgain);
    // A patch can fail on an item without a name, though nothing has changed.
    let mut has_nameless_item = |list: &Value| {
        let mut items = list.items_at(&[]).iter();
        items.any(|item| item.as_map().is_some() && item.get("name").unwrap_or(item).is_blank())
    };
    is_untouched
        && !pair.recorded.any(&mut has_nameless_item)
        && match strategy {
            WriteStrategy::Whole => false,
            WriteStrategy::ServerSide(apply) => !pair.live.managers.iter().any(|manager| {
                manager.subresource != "status"
                    && standing(pair, apply, manager).is_rival
                    && manager.writes_content()
            }),
            _ => true,
        }
}

/// Most deployers that move to server-side apply take over what they wrote before. A patch of someone
/// else's object has written nothing before, whatever shares its name, and nor has a new resource.
fn standing(pair: Pair<'_>, apply: ServerSide, manager: &Manager) -> Standing {
    if let Some(name) = pair.deployer.applies_as(pair) {
        return Standing::to_kubectl(name, apply.forces.reaches(manager), manager);
    }
    let is_deployer = pair.role(manager) == Role::Deployer;
    let has_a_past = !pair.declared.is_partial && pair.declared.recorded.is_some();
    Standing {
        is_own: is_deployer && (manager.applies_server_side() || has_a_past)
            || apply.absorbs.reaches(manager),
        is_rival: !is_deployer && !apply.forces.reaches(manager),
    }
}

/// Without the annotation, client-side apply removes nothing. Where there is no sign that the object
/// was ever applied so, its deployer may keep a record elsewhere, for which ours stands in.
fn last_applied(pair: Pair<'_>) -> Option<&Value> {
    let is_client_side = |manager: &Manager| {
        manager.name.starts_with(SERVER_SIDE_APPLY) && pair.role(manager) == Role::Deployer
    };
    pair.live.last_applied().or_else(|| {
        let recorded = pair.declared.recorded.as_ref();
        recorded.filter(|_| !pair.live.managers.iter().any(is_client_side))
    })
}
