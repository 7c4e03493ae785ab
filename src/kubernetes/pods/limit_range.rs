//! What the LimitRanges of a namespace fill in, and what they refuse.
//! <https://kubernetes.io/docs/concepts/policy/limit-range/>

use super::{Amounts, Resources, amounts_at};
use crate::value::{Text, Value};

#[derive(Default)]
pub(crate) struct LimitRanges(Vec<Limit>);

/// One item of a LimitRange.
struct Limit {
    range: Text,
    /// `Container`, `Pod` or `PersistentVolumeClaim`.
    applies_to: Text,
    least: Amounts,
    most: Amounts,
    ratios: Amounts,
    defaults: Resources,
}

impl Limit {
    fn of(range: &Text, item: &Value) -> Option<Self> {
        let at = |key| amounts_at(item, &[key]);
        let (least, most) = (at("min")?, at("max")?);
        // The server completes a new LimitRange in this way.
        let limits: Amounts = most.clone().into_iter().chain(at("default")?).collect();
        let fallbacks = least.clone().into_iter().chain(limits.clone());
        Some(Self {
            range: range.clone(),
            applies_to: item.str_at(&["type"])?.into(),
            ratios: at("maxLimitRequestRatio")?,
            defaults: Resources {
                requests: fallbacks.chain(at("defaultRequest")?).collect(),
                limits,
            },
            least,
            most,
        })
    }

    fn fault(&self, resources: &Resources) -> Option<String> {
        let Resources { requests, limits } = resources;
        // A claim's limits mean nothing, so its request is held to both bounds.
        let limits = if self.applies_to == "PersistentVolumeClaim" {
            requests
        } else {
            limits
        };
        let too_little = self
            .least
            .iter()
            .find(|(name, least)| requests.get(*name).is_none_or(|request| request < least));
        let too_much = self.most.iter().find(|(name, most)| {
            limits.get(*name).is_none_or(|limit| limit > most)
                || requests.get(*name).is_some_and(|request| request > most)
        });
        let too_far_apart = self.ratios.iter().find(|(name, ratio)| {
            let both = limits.get(*name).zip(requests.get(*name));
            both.is_none_or(|(limit, request)| {
                limit.saturating_mul(1000) > request.saturating_mul(**ratio)
            })
        });
        let (bound, (name, _)) = too_little
            .map(|it| ("minimum", it))
            .or(too_much.map(|it| ("maximum", it)))
            .or(too_far_apart.map(|it| ("ratio of limit to request", it)))?;
        Some(format!(
            "is outside the {bound} for {name} that the LimitRange `{}` sets",
            self.range
        ))
    }
}

impl LimitRanges {
    /// Takes the name and the body of each.
    pub(crate) fn of<'a>(ranges: impl Iterator<Item = (&'a Text, &'a Value)>) -> Self {
        let limits = ranges.flat_map(|(name, body)| {
            let items = body.items_at(&["spec", "limits"]).iter();
            items.filter_map(move |item| Limit::of(name, item))
        });
        Self(limits.collect())
    }

    fn applying_to<'a>(&'a self, what: &'a str) -> impl Iterator<Item = &'a Limit> {
        self.0.iter().filter(move |limit| limit.applies_to == what)
    }

    pub(super) fn with_defaults(&self, stated: Resources) -> Resources {
        self.applying_to("Container").fold(stated, |stated, limit| {
            let Resources {
                mut requests,
                mut limits,
            } = limit.defaults.clone();
            requests.extend(stated.requests);
            limits.extend(stated.limits);
            Resources { requests, limits }
        })
    }

    /// What is wrong with a container, a pod or a claim, as the rest of a sentence about it.
    pub(crate) fn fault(&self, what: &str, resources: &Resources) -> Option<String> {
        let is_filled_in_too_low = |limit: &Limit| {
            let (name, _) = limit.defaults.limits.iter().find(|(name, default)| {
                resources.limits.get(*name) == Some(default)
                    && resources.requests.get(*name).is_some_and(|it| it > default)
            })?;
            Some(format!(
                "requests more {name} than the limit that the LimitRange `{}` gives it",
                limit.range
            ))
        };
        self.applying_to(what)
            .find_map(|limit| is_filled_in_too_low(limit).or_else(|| limit.fault(resources)))
    }
}
