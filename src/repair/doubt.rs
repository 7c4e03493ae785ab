//! Why a recorded value may never have been deployed.

use std::cell::OnceCell;

use super::assess::Condition;
use super::history::History;
use super::marks::{self, Testimony};
use crate::check::Declaration;
use crate::model::{Departure, Finding, Provenance};
use crate::value::Side;

const UNMERGED: &str = "This checkout differs from the default branch here, and nothing shows that \
                        its version was deployed. Name what was, with --base-ref or \
                        --base-manifests.";
const MAYBE_UNMERGED: &str = "Neither the cluster nor git shows that these files were deployed. If \
                              they were, say so with --base-ref or --base-manifests.";
const ANOTHER_WAS_DEPLOYED: &str = "The last-applied annotation has a third value, so this source \
                                    is not what was last applied. Repair from the one that was, or \
                                    deploy again.";
const LIVE_WAS_DEPLOYED: &str = "The deployer itself wrote the live value. Either this source is \
                                 not what was deployed here, or someone applied an edited copy.";
const NEVER_RAN: &str = "None of the workload's earlier revisions has the source's value, so it may \
                         never have been deployed here.";
const PLACEHOLDER: &str = "The source has a placeholder there, which a deploy may fill in. Pass \
                           the files as they were deployed.";

/// Judges the findings of one declaration.
pub(super) struct Doubts<'a> {
    declaration: Declaration<'a>,
    /// Whether other objects show that this checkout, and not the default branch, gets deployed.
    is_checkout_deployed: bool,
    history: OnceCell<History>,
}

impl<'a> Doubts<'a> {
    pub(super) fn new(declaration: Declaration<'a>, is_checkout_deployed: bool) -> Self {
        Self {
            declaration,
            is_checkout_deployed,
            history: OnceCell::new(),
        }
    }

    pub(super) fn of(&self, finding: &Finding, testimony: Testimony) -> Option<Condition> {
        let declared = self.declaration.declared();
        let (recorded, path) = (declared.recorded.as_ref()?, &finding.difference.path);
        let departure = declared.provenance.departure();
        let is_unmerged =
            matches!(departure, Some(Departure::Known(other)) if other.differs_at(path, recorded));
        let is_template = matches!(declared.provenance, Provenance::Checkout(_))
            && (path.follow(recorded, Side::Before)).is_some_and(|value| {
                marks::has_placeholder(value, finding.difference.after.as_ref())
            });
        Some(match testimony {
            Testimony::Deployed => return None,
            Testimony::AnotherWasDeployed => Condition::Never(ANOTHER_WAS_DEPLOYED),
            _ if is_unmerged && !self.is_checkout_deployed => Condition::Never(UNMERGED),
            Testimony::LiveWasDeployed if is_template => Condition::Never(PLACEHOLDER),
            Testimony::LiveWasDeployed => Condition::Named(LIVE_WAS_DEPLOYED),
            Testimony::Silent => Condition::Named(match departure {
                _ if is_unmerged => UNMERGED,
                _ if is_template => PLACEHOLDER,
                Some(Departure::Possible) => MAYBE_UNMERGED,
                _ => self.never_ran(finding).then_some(NEVER_RAN)?,
            }),
        })
    }

    fn never_ran(&self, finding: &Finding) -> bool {
        let cluster = &self.declaration.cluster().cluster;
        finding.difference.path.starts_with(&["spec", "template"])
            && self.declaration.drifted().is_some_and(|drifted| {
                let history = (self.history).get_or_init(|| History::of(cluster, &drifted.live));
                history.lacks(finding)
            })
    }
}
