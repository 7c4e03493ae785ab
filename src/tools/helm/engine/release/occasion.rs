//! Whether the next deploy runs Helm for a release at all. What it leaves out, it does not
//! overwrite.

use super::index::Index;
use super::objects::NextObjects;
use super::{ReleaseCheck, base};
use crate::model::{Edit, Fate, Outcome};
use crate::tools::helm::engine::ChartObject;
use crate::tools::helm::engine::render::Chart;

/// When a deploy runs Helm for a release.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Occasion {
    #[default]
    Always,
    /// If what it renders differs from what is recorded, whatever the cluster holds.
    IfRenderDiffers,
    /// If the branch gives it other inputs than the base does.
    IfInputsDiffer,
    /// Always, but with no `--install`, so that it fails on a release that is not there.
    UpgradeOnly,
}

const NOT_INSTALLED: &str =
    "The release is not installed, and the command only upgrades. Add --install to it.";

/// Notes on the release if the deploy leaves it out. `changes` are those to its own inputs.
pub(super) fn settle(check: &ReleaseCheck<'_>, next: Option<&NextObjects>, changes: &mut Outcome) {
    let release = check.release;
    let is_idle = check.context.deploys_changed_only && base::is_untouched(check)
        || release.occasion == Occasion::IfInputsDiffer && base::is_same(check)
        || release.occasion == Occasion::IfRenderDiffers
            && next.is_some_and(|next| shows_no_difference(check, next));
    if is_idle {
        release.is_idle.get_or_init(|| ());
    } else if release.occasion == Occasion::UpgradeOnly && !check.context.is_offline {
        let whole = (changes.findings.iter_mut()).filter(|it| it.difference.path.is_empty());
        for created in whole.filter(|it| it.difference.edit == Edit::Added) {
            created.effects.fate = Some(Fate::FailsDeploy);
            created.effects.note = Some(NOT_INSTALLED.to_owned());
        }
    }
}

/// helm-diff renders with no cluster, so a chart that looks objects up may differ there and not here.
fn shows_no_difference(check: &ReleaseCheck<'_>, next: &NextObjects) -> bool {
    let is_sound = |it: &super::Stored| it.history.last().has_succeeded();
    check.stored().is_some_and(is_sound)
        && !next.chart.as_deref().is_some_and(Chart::looks_up)
        && next.is_as_recorded(check)
}

impl NextObjects {
    /// Whether all that an upgrade writes or runs is to the letter what Helm has recorded.
    pub(super) fn is_as_recorded(&self, check: &ReleaseCheck<'_>) -> bool {
        let index = |objects| Index::new(objects, check.target_namespace());
        let counts =
            |it: &ChartObject| it.is_managed() || self.has_hooks && it.is_hook() && !it.is_test();
        self.is_unchanged || index(&self.objects).is_like(&index(check.recorded_objects()), counts)
    }
}
