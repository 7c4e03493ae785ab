//! A release as the base has it: what the code says on the branch that a pull request merges into.
//!
//! Helm's record stays what the branch is compared with. The base only says whose each change is.
//! One that the base would make too is merged and awaits its deploy, or else it undoes an upgrade
//! that someone made by hand. With no cluster, the base's render takes the record's place.

mod by_hand;
mod stand_in;
mod view;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::plan::Render;
use super::{ChartIntent, Intent, Release, ReleaseCheck, plan, secrecy};
use crate::model::{Origin, Problem};
use crate::source::Tree;
use crate::tools::helm::engine::render::{Chart, Location};
use crate::tools::helm::engine::{ChartObject, Record, ReleaseInputs, set};
use crate::value::Value;

pub(super) use stand_in::as_stored;
pub(super) use view::{BaseObjects, explain};

pub(crate) struct Base {
    /// None where the checkout is the base itself, as it is at night.
    release: Option<Release>,
    tree: Tree,
    render: OnceLock<Result<Render, Problem>>,
}

impl Base {
    pub(super) fn of(release: Release, tree: &Tree) -> Self {
        Self {
            release: Some(release),
            tree: tree.clone(),
            render: OnceLock::new(),
        }
    }

    pub(super) fn itself(tree: &Tree) -> Self {
        Self {
            release: None,
            tree: tree.clone(),
            render: OnceLock::new(),
        }
    }

    pub(super) fn is_itself(&self) -> bool {
        self.release.is_none()
    }

    pub(super) fn release_mut(&mut self) -> Option<&mut Release> {
        self.release.as_mut()
    }
}

/// Gives each release its base, and adds those that the branch drops.
pub(super) fn pair(named: &mut Vec<Release>, bases: Vec<Base>, namespace: &str) {
    let key = |release: &Release| {
        let provider = release.origin.provider.as_ref();
        (
            (release.namespace.clone()).unwrap_or_else(|| namespace.into()),
            release.name.clone(),
            provider.and_then(|it| it.address.context.clone()),
        )
    };
    let mut positions: HashMap<_, usize> = named.iter().map(key).zip(0..).collect();
    for base in bases {
        let Some(earlier) = &base.release else {
            continue;
        };
        let leaving = match earlier.intent {
            Some(Intent::Uninstall) => None,
            _ if earlier.is_pruned => Some(Intent::Uninstall),
            _ => Some(Intent::Orphan),
        };
        match positions.get(&key(earlier)).map(|at| &mut named[*at]) {
            Some(release) => {
                if release.is_bare() {
                    release.intent = leaving;
                }
                release.base = Some(Box::new(base));
            }
            None if leaving.is_some() => {
                positions.insert(key(earlier), named.len());
                let dropped = Release {
                    driver: earlier.driver,
                    target_namespace: earlier.target_namespace.clone(),
                    intent: leaving,
                    doubt: earlier.doubt.clone(),
                    // The base's files are not in the pull request, so nothing points into them.
                    origin: Origin {
                        provider: earlier.origin.provider.clone(),
                        ..Origin::default()
                    },
                    ..Release::named(earlier.namespace.clone(), earlier.name.clone())
                };
                named.push(Release {
                    base: Some(Box::new(base)),
                    ..dropped
                });
            }
            None => {}
        }
    }
}

/// Whether the branch is known to say just what the base says. That takes no render.
pub(super) fn is_same(check: &ReleaseCheck<'_>) -> bool {
    BaseCheck::of(check).is_some_and(|base| base.is_same())
}

/// The same, and no file that the release alone reads is edited, if only in a comment. A pipeline
/// that deploys what has changed goes by files.
pub(super) fn is_untouched(check: &ReleaseCheck<'_>) -> bool {
    let texts = |release: &Release| {
        let places = release.origin.places.iter();
        let own = places.filter(|it| it.route.as_ref().is_some_and(|it| !it.holds.is_empty()));
        Vec::from_iter(own.map(|place| std::fs::read(&place.file).ok()))
    };
    BaseCheck::of(check).is_some_and(|it| {
        it.tree.is_base()
            && it.generated_file().is_none()
            && it.is_same()
            && texts(it.release) == texts(check.release)
    })
}

/// What comparing the base with the branch cannot show.
pub(super) fn blind_spot(check: &ReleaseCheck<'_>) -> Option<String> {
    let file = BaseCheck::of(check)?.generated_file()?.file_name()?;
    Some(format!(
        "Git does not track {}, so the base was given the same, and no change to it is seen.",
        file.display()
    ))
}

/// The base's chart, unless the record shows that it has other subcharts than the deployed one. With
/// no cluster it is the deployed one.
pub(super) fn chart_like_the_deployed(check: &ReleaseCheck<'_>) -> Option<Arc<Chart>> {
    let base = BaseCheck::of(check)?;
    let chart = base.chart(base.intent()?).ok()?;
    let is_another = (base.record()).is_some_and(|it| chart.may_have_other_subcharts_than(it));
    (!is_another).then_some(chart)
}

/// What a base that differs from the branch renders, if it has the deployed chart and values.
pub(super) fn render_of_the_deployed(check: &ReleaseCheck<'_>) -> Option<Vec<ChartObject>> {
    let base = BaseCheck::of(check).filter(|it| !it.is_same())?;
    base.is_source_of(base.record()?).then_some(())?;
    base.render().ok()
}

/// What a base that differs from the branch renders, if that leaves nothing to chance.
pub(super) fn pinned_render<'a>(check: &'a ReleaseCheck<'a>) -> Option<&'a [ChartObject]> {
    let base = BaseCheck::of(check).filter(|it| !it.is_same())?;
    let render = base.render_once().as_ref().ok()?;
    render.is_pinned.then_some(&render.objects)
}

/// One release's base, beside the check of that release.
#[derive(Clone, Copy)]
struct BaseCheck<'a> {
    check: &'a ReleaseCheck<'a>,
    release: &'a Release,
    tree: &'a Tree,
    render: &'a OnceLock<Result<Render, Problem>>,
}

impl<'a> BaseCheck<'a> {
    fn of(check: &'a ReleaseCheck<'a>) -> Option<Self> {
        let base = check.release.base.as_deref()?;
        Some(Self {
            check,
            release: base.release.as_ref().unwrap_or(check.release),
            tree: &base.tree,
            render: &base.render,
        })
    }

    fn intent(self) -> Option<&'a ChartIntent> {
        match &self.release.intent {
            Some(Intent::Chart(intent)) => Some(intent),
            _ => None,
        }
    }

    /// A file of values that the job has written, perhaps from files that the branch edits.
    fn generated_file(self) -> Option<&'a Path> {
        let places = self.release.origin.places.iter();
        let of_values =
            places.filter(|it| it.route.as_ref().is_some_and(|it| !it.holds.is_empty()));
        let mut files = of_values.map(|place| &*place.file);
        files.find(|file| self.tree.generated(file).is_some())
    }

    fn is_same(self) -> bool {
        match (&self.release.intent, &self.check.release.intent) {
            _ if !self.tree.is_base() => true,
            (Some(Intent::Chart(base)), Some(Intent::Chart(head))) => self.is_like(base, head),
            (Some(Intent::Rendered(base)), Some(Intent::Rendered(head))) => {
                view::differ_by_chance_alone(base, head, self.check.target_namespace())
            }
            (Some(Intent::Uninstall), Some(Intent::Uninstall)) => true,
            _ => false,
        }
    }

    fn is_like(self, base: &ChartIntent, head: &ChartIntent) -> bool {
        let is_local =
            |it: &ChartIntent| Location::of(&it.inputs, &it.folder).local_path().is_some();
        let stated = |intent: &ChartIntent| {
            let mut inputs = intent.inputs.clone();
            // Each tree has a local chart at a path of its own.
            if is_local(intent) {
                inputs.chart = "".into();
            }
            let integers = Vec::from_iter(intent.integers.iter().map(set::spell));
            (inputs.to_value(), integers)
        };
        let has_same_files = || {
            let ours = self.check.renderer.chart(&head.inputs, &head.folder);
            (self.chart(base).ok().zip(ours.ok()))
                .is_some_and(|(it, ours)| it.files().eq(ours.files()))
        };
        // A post-renderer is a program, which may read any file.
        stated(base) == stated(head)
            && head.inputs.post_renderer().is_none()
            && (!is_local(head) || has_same_files())
    }

    fn chart(self, intent: &ChartIntent) -> Result<Arc<Chart>, Problem> {
        let inputs = self.inputs_over(intent, self.record());
        (self
            .check
            .renderer
            .chart_under(&inputs, &intent.folder, &self.tree.trust))
        .map_err(|problem| self.tree.rename_in_problem(problem))
    }

    /// What Helm has recorded. A stand-in is made from the base, and so says nothing to it.
    fn record(self) -> Option<&'a Record> {
        (self.check.record()).filter(|_| !self.check.context.is_offline)
    }

    /// What deploying the base after this revision would give Helm. The values that differ from
    /// run to run are not the base's to say, and stay as that revision has them.
    fn inputs_over(self, intent: &ChartIntent, record: Option<&Record>) -> ReleaseInputs {
        let mut inputs = plan::inputs_over(intent, record, &self.release.origin.skipped_changes);
        let Some(record) = record else {
            return inputs;
        };
        for place in self
            .release
            .per_run
            .iter()
            .chain(&self.check.release.per_run)
        {
            *set::slot(&mut inputs.values, place) = Value::Unknown;
        }
        inputs.with_deployed_fallbacks(Some(&inputs.as_deployed(record)), &[])
    }

    /// Whether a revision was made from the base's chart and values.
    fn is_source_of(self, record: &Record) -> bool {
        self.intent().is_some_and(|intent| {
            self.inputs_over(intent, Some(record)).values == record.config
                && self.chart(intent).is_ok_and(|chart| chart.is_as_in(record))
        })
    }

    /// The objects that deploying the base would leave.
    fn render(self) -> Result<Vec<ChartObject>, Problem> {
        Ok(self.render_once().clone()?.objects)
    }

    fn render_once(self) -> &'a Result<Render, Problem> {
        self.render.get_or_init(|| self.render_afresh())
    }

    fn render_afresh(self) -> Result<Render, Problem> {
        let (check, mut is_pinned) = (self.check, false);
        let (objects, values) = match &self.release.intent {
            Some(Intent::Chart(intent)) => {
                let (chart, inputs) =
                    (self.chart(intent)?, self.inputs_over(intent, self.record()));
                check.secrets.add_named(&inputs.to_value());
                let render = plan::render_once(check, intent, &chart, &inputs);
                let render = render.map_err(|problem| self.tree.rename_in_problem(problem))?;
                is_pinned = render.is_pinned;
                let objects = render.objects;
                let (name, desired) = (&check.release.name, Some((&*chart, &inputs.values)));
                secrecy::note_looked_up(
                    name,
                    self.record(),
                    desired,
                    objects.iter(),
                    check.secrets,
                );
                (objects, inputs.values)
            }
            Some(Intent::Rendered(renders)) => (renders[0].clone(), Value::Null),
            Some(Intent::Uninstall | Intent::Orphan) => (Vec::new(), Value::Null),
            None => {
                let cause = format!("its source does not say what {} is", check.release.name);
                return Err(Problem::new(cause, "Check the base by itself to see why."));
            }
        };
        secrecy::note_values(&values, &objects, check.secrets);
        Ok(Render { objects, is_pinned })
    }
}
