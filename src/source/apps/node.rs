//! One app, as the base has it and as the branch does.

use std::sync::Arc;

use super::index::Index;
use super::inputs::Inputs;
use super::revisions::Revision;
use super::view::{Scene, View};
use super::{App, Contents, Occasion, Policy, Render, Unread};
use crate::model::Problem;
use crate::source::{Declarations, Key};

/// What a controller has made of one version of an app.
pub(super) struct Reading {
    pub app: Arc<App>,
    pub inputs: Inputs,
    /// Of an app that cannot be read, only the files that it got to can tell.
    pub contents: Contents,
    pub state: Result<Progress, Unread>,
}

pub(super) struct Progress {
    pub policy: Policy,
    /// None once it is rendered.
    render: Option<Render>,
    pub found: Declarations,
    /// Those of its objects that are apps, or that an app may look up.
    pub offered: Vec<Arc<App>>,
}

impl Reading {
    pub(super) fn new(scene: &Scene<'_>, app: &Arc<App>, view: View<'_>) -> Option<Self> {
        let controller = scene.following.controller_of(&app.id.kind)?;
        let recipe = controller.read(app, &view);
        let contents = (recipe.as_ref()).map_or(Contents::AsWritten, |it| it.contents);
        let state = recipe.map(|recipe| Progress {
            policy: recipe.policy,
            render: Some(recipe.render),
            found: Declarations::from_files(Vec::new()),
            offered: Vec::new(),
        });
        Some(Self {
            app: app.clone(),
            inputs: view.into_inputs(),
            contents,
            state,
        })
    }

    pub(super) fn rendered(&self) -> Option<&Progress> {
        self.state.as_ref().ok().filter(|it| it.render.is_none())
    }

    fn is_waiting(&self) -> bool {
        self.state.as_ref().is_ok_and(|it| it.render.is_some())
    }

    pub(super) fn render(&mut self, scene: &Scene<'_>, occasion: &Occasion<'_>) {
        let Ok(progress) = &mut self.state else {
            return;
        };
        let mut found = match progress.render.take().map(|render| render(occasion)) {
            Some(Ok(found)) => found,
            Some(Err(unread)) => return self.state = Err(unread),
            None => return,
        };
        let is_copy = |file: &std::path::Path| {
            (self.inputs.copies.iter()).any(|copy| file.starts_with(&copy.0))
        };
        found.files.retain(|file| !is_copy(file));
        for declared in found.objects.iter_mut().map(|it| &mut it.declared) {
            // A commit's files are gone when anyone reads the report.
            let places = &mut declared.origin.places;
            places.retain(|place| !is_copy(&place.file));
            if places.is_empty() {
                places.extend(self.app.whole_places());
            }
            places.extend_from_slice(occasion.edits);
            let (following, kind) = (&scene.following, &declared.id.kind);
            if declared.origin.provider.is_none() && following.is_app_or_input(kind) {
                progress.offered.push(Arc::new(App {
                    id: declared.id.clone(),
                    body: declared.recorded.clone().unwrap_or_default(),
                    places: places.clone(),
                }));
            }
        }
        progress.found = found;
    }

    /// Whether each object that it looked up is still as it found it.
    fn agrees_with(&self, scene: &Scene<'_>, index: &Index) -> bool {
        (self.inputs.objects.iter())
            .all(|(id, found)| is_same(found.as_ref(), index.get(&scene.key(id))))
            && self.inputs.lists.iter().all(|(kind, namespace, found)| {
                let now = index.list(kind, namespace);
                let mut pairs = found.iter().zip(&now);
                found.len() == now.len()
                    && pairs.all(|(old, new)| old.id == new.id && old.body == new.body)
            })
    }

    /// Names the files of commits as git does.
    pub(super) fn tidy(&self, problem: &Problem) -> Problem {
        let copies = self.inputs.copies.iter();
        copies.fold(problem.clone(), |it, copy| copy.1.rename_in_problem(it))
    }
}

fn is_same(left: Option<&Arc<App>>, right: Option<&Arc<App>>) -> bool {
    match (left, right) {
        (Some(left), Some(right)) => Arc::ptr_eq(left, right) || left.body == right.body,
        (left, right) => left.is_none() && right.is_none(),
    }
}

pub(super) struct Node {
    pub head: Option<Reading>,
    /// None if it is untouched, too: the head then stands for both.
    pub base: Option<Reading>,
    pub is_touched: bool,
    /// Whether it cannot be rendered, and may lead to an app that the branch touches.
    pub may_hide_edits: bool,
}

impl Node {
    pub(super) fn read(scene: &Scene<'_>, key: &Key, base: &Index, head: &Index) -> Self {
        let (old, new) = (base.get(key), head.get(key));
        let read = |app, index, revision| {
            Reading::new(scene, app, View::new(scene, [index, base], revision))
        };
        let reading = new.and_then(|it| read(it, head, Revision::Checkout));
        let has_edits = |reading: &Reading| {
            let edited = scene.edited.as_ref();
            edited.is_some_and(|edited| reading.inputs.has_path_in(edited))
        };
        let mut is_touched = !is_same(old, new)
            || (reading.as_ref()).is_some_and(|it| has_edits(it) || !it.agrees_with(scene, base));
        // What breaks an app may keep us from learning all its inputs.
        let is_broken =
            (reading.as_ref()).is_some_and(|it| matches!(it.state, Err(Unread::Broken(_))));
        let earlier = (old.filter(|_| is_touched || is_broken && scene.has_base))
            .and_then(|it| read(it, base, scene.base_revision()));
        is_touched |= (earlier.as_ref()).is_some_and(|it| it.state.is_ok() || has_edits(it));
        Self {
            head: reading,
            base: earlier.filter(|_| is_touched),
            is_touched,
            may_hide_edits: false,
        }
    }

    pub(super) fn in_base(&self) -> Option<&Reading> {
        if self.is_touched {
            &self.base
        } else {
            &self.head
        }
        .as_ref()
    }

    /// Why the merge deploys nothing of it.
    pub(super) fn held(&self) -> Option<&'static str> {
        self.head.as_ref()?.state.as_ref().ok()?.policy.held
    }

    pub(super) fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.head.iter().chain(&self.base)
    }

    /// Whether other apps have since brought another version of it, or of an input.
    pub(super) fn is_stale(
        &self,
        scene: &Scene<'_>,
        key: &Key,
        base: &Index,
        head: &Index,
    ) -> bool {
        let is_fresh = |reading: Option<&Reading>, index: &Index| {
            is_same(reading.map(|it| &it.app), index.get(key))
                && reading.is_none_or(|it| it.agrees_with(scene, index))
        };
        !is_fresh(self.head.as_ref(), head) || !is_fresh(self.in_base(), base)
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.readings().any(Reading::is_waiting)
    }

    pub(super) fn render(&mut self, scene: &Scene<'_>) {
        let head = self.head.as_ref().filter(|_| self.is_touched);
        let edits = head.map(|it| super::edits::of(scene, it, self.base.as_ref()));
        let occasion = Occasion {
            edits: &edits.unwrap_or_default(),
            context: scene.context,
            secrets: scene.secrets,
            has_base: scene.has_base,
            is_touched: self.is_touched,
        };
        let render = |side: &mut Option<Reading>| {
            if let Some(reading) = side {
                reading.render(scene, &occasion);
            }
        };
        rayon::join(|| render(&mut self.head), || render(&mut self.base));
    }
}
