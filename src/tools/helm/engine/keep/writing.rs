//! Chooses the layer for each value that has to change, and makes the edits.

use std::cell::Cell;

use anyhow::{Context, Result, anyhow};

use super::layers::{Form, Home, Layer};
use super::setting::{Setting, respelled};
use super::sharing::is_shared;
use super::{Bench, Keeping};
use crate::edit::Draft;
use crate::kubernetes::ObjectId;
use crate::secrets::Secrets;
use crate::source::{SourceContext, key_of};
use crate::tools;
use crate::tools::manifests::is_deployed_twice;
use crate::tools::{Hotfix, Proposal, Way, likeness};
use crate::value::{FieldPath, Side, Value};

/// Settings, each spelled for the layer at a position.
type Plan = Vec<(usize, Setting)>;

/// How many of the ways to edit an object are tried.
const CHOICES: usize = 3;

pub(super) struct Writing<'a, 'b> {
    bench: &'b Bench<'b>,
    editor: Editor<'a>,
    layers: Vec<Layer>,
    /// What each of those sets.
    written: Vec<Value>,
    /// The values over the chart's defaults.
    effective: Value,
}

impl<'a, 'b> Writing<'a, 'b> {
    /// `sample` is any hotfix of the release.
    pub(super) fn new(bench: &'b Bench<'b>, keeping: &Keeping<'a>, sample: &'a Hotfix<'a>) -> Self {
        let editor = Editor {
            sample,
            context: keeping.context,
            secrets: keeping.secrets,
        };
        let context = sample.cluster.context.as_deref().unwrap_or_default();
        let release = [bench.name, bench.namespace, context];
        let vetted = |mut layer: Layer| {
            let objection = match &layer.home {
                Home::File { path, .. }
                    if path.ends_with("values.yaml")
                        && path.with_file_name("Chart.yaml").exists() =>
                {
                    "which is the chart's"
                }
                Home::File { path, own_mentions }
                    if is_shared(path, release, *own_mentions, layer.template.as_ref()) =>
                {
                    "which another release shares"
                }
                Home::Object(id) => match editor.holder(id) {
                    None => "which no file of this run declares",
                    Some(it) if is_deployed_twice(&it.declared.origin.places) => {
                        layer.cure = "Give this cluster an overlay of its own";
                        "which more than one app deploys"
                    }
                    Some(_) => return layer,
                },
                _ => return layer,
            };
            let name = format!("{}, {objection}", layer.name());
            layer.closed(name)
        };
        Self {
            layers: bench.layers.iter().cloned().map(vetted).collect(),
            written: bench.layers.iter().map(Layer::values).collect(),
            bench,
            editor,
            effective: bench.over_defaults(bench.values),
        }
    }

    /// The ways to get these values, the best first, or else why there is none.
    pub(super) fn plans(&self, values: &Value) -> Result<Vec<Plan>, String> {
        let differs = |place: &FieldPath| {
            place.follow(values, Side::After) != place.follow(self.bench.values, Side::After)
        };
        if self.bench.per_run.iter().any(differs) {
            return Err(
                "that comes from the command line or the environment. Change it there".to_owned(),
            );
        }
        let settings = Setting::between(self.bench.values, values);
        let plan = |is_topmost| -> Result<Plan, String> {
            settings
                .iter()
                .map(|it| self.place(it, is_topmost))
                .collect()
        };
        // A layer that cannot be read may override the nearest, so the topmost is tried too.
        let mut plans = vec![plan(false)?];
        plans.extend(plan(true).ok().filter(|it| *it != plans[0]));
        Ok(plans)
    }

    fn place(&self, setting: &Setting, is_topmost: bool) -> Result<(usize, Setting), String> {
        let (path, all) = (&setting.path, 0..self.layers.len());
        let written = |at: usize| path.follow(&self.written[at], Side::After);
        let holder = all.clone().rfind(|at| written(*at).is_some());
        let is_open = |at: &usize| match &self.layers[*at] {
            Layer {
                home: Home::Closed(_),
                ..
            } => false,
            layer => layer.form != Form::Assignments || holder == Some(*at),
        };
        let nearness = |at: &usize| {
            let shared = (1..=path.len()).rfind(|it| {
                path.prefix(*it)
                    .follow(&self.written[*at], Side::After)
                    .is_some()
            });
            let is_used =
                matches!(self.layers[*at].home, Home::File { .. }) || !self.written[*at].is_blank();
            (shared, is_used)
        };
        let mut open = all.clone().skip(holder.unwrap_or_default()).filter(is_open);
        let target = if is_topmost {
            open.next_back()
        } else {
            open.max_by_key(nearness)
        };
        let Some(target) = target else {
            let closed = holder.max(
                all.clone()
                    .rfind(|at| self.layers[*at].form != Form::Assignments),
            );
            return Err(match closed {
                Some(at) => format!(
                    "the place for that is {}. {}",
                    self.layers[at].name(),
                    self.layers[at].cure
                ),
                None => "it takes none from a file that can be edited. Set that where it gets them"
                    .to_owned(),
            });
        };
        let (layer, before) = (
            &self.layers[target],
            path.follow(&self.effective, Side::After),
        );
        let source = holder.map_or_else(
            || path.follow(&self.bench.chart.defaults, Side::After),
            written,
        );
        let value = match (&setting.value, before) {
            (Some(Value::List(after)), Some(Value::List(before))) if !before.is_empty() => {
                let source = source.map_or(&[][..], |it| it.items_at(&[]));
                Some(spelled_list(
                    layer,
                    [source, before, after],
                    holder == Some(target),
                )?)
            }
            _ if holder.is_some() && !is_as_written(source, before) => {
                return Err(VARIABLE.to_owned());
            }
            (Some(value), _) => Some(spelled(layer, value)?),
            // Only a null takes away what an earlier layer sets.
            (None, _) => (0..target)
                .any(|at| written(at).is_some())
                .then_some(Value::Null),
        };
        let setting = Setting {
            path: path.clone(),
            value,
        };
        if layer.form == Form::Assignments {
            let mut whole = Value::Null;
            *tools::helm::engine::set::slot(&mut whole, &layer.at) = layer.written.clone();
            (layer.write(&mut whole, &setting)).map_err(|error| {
                format!(
                    "{} has the last word, and {error}. Change it there",
                    layer.name()
                )
            })?;
        }
        Ok((target, setting))
    }

    /// `moves` are the places that these values change in the render.
    pub(super) fn proposal(
        &self,
        hotfixes: Vec<usize>,
        values: &Value,
        moves: &[(ObjectId, FieldPath)],
    ) -> Proposal<'a> {
        let plans = self.plans(values).unwrap_or_default();
        let mut places = Vec::from_iter(plans.first().into_iter().flatten().map(|(at, it)| {
            format!(
                "{} in {}",
                Setting::names(std::slice::from_ref(it)),
                self.layers[*at].name()
            )
        }));
        places.dedup();
        let way = |plan: &Plan, choice: usize| {
            let edits = Vec::from_iter(
                plan.iter()
                    .map(|(at, setting)| (self.layers[*at].clone(), setting.clone())),
            );
            let holders = edits.iter().filter_map(|(layer, _)| match &layer.home {
                Home::Object(id) => Some((id.clone(), layer.at.clone())),
                _ => None,
            });
            let (also_moves, editor) =
                (moves.iter().cloned().chain(holders).collect(), self.editor);
            Way {
                also_moves,
                ..Way::new(move |draft| editor.make(draft, &edits, choice))
            }
        };
        let ways_of = |plan| {
            let is_in_object =
                |(at, _): &(usize, Setting)| matches!(self.layers[*at].home, Home::Object(_));
            let count = if Plan::as_slice(plan).iter().any(is_in_object) {
                CHOICES
            } else {
                1
            };
            (0..count).map(move |choice| way(plan, choice))
        };
        Proposal {
            hotfixes,
            ways: plans.iter().flat_map(ways_of).collect(),
            // This is read only once the edit has failed its proof, so it must not recommend that.
            advice: format!(
                "That edit was to {}. Set this in values that only {} takes, and that nothing overrides.",
                places.join(", "),
                self.bench.name
            ),
        }
    }
}

const VARIABLE: &str = "a variable or a hidden layer of values has a say in that. Change it there";

/// An assignment has a number as text.
fn is_as_written(written: Option<&Value>, effective: Option<&Value>) -> bool {
    let text = |it: Option<&Value>| it?.scalar_text();
    let are_maps = [written, effective]
        .iter()
        .all(|it| it.is_some_and(|it| it.as_map().is_some()));
    written == effective || are_maps || text(written).is_some_and(|it| Some(it) == text(effective))
}

fn spelled(layer: &Layer, value: &Value) -> Result<Value, String> {
    let fails = Cell::new(false);
    let spelled = respelled(value, &|text| {
        (layer.escape)(text).unwrap_or_else(|| {
            fails.set(true);
            String::new()
        })
    });
    if fails.get() {
        return Err(format!("{} would not take it as plain text", layer.name()));
    }
    Ok(spelled)
}

/// A list is written whole. Its items stay as `source` spells them, since they may have variables.
/// What a variable gave, or a layer that cannot be read, is never copied.
fn spelled_list(
    layer: &Layer,
    [source, before, after]: [&[Value]; 3],
    is_in_place: bool,
) -> Result<Value, String> {
    let mut pairs = source.iter().zip(before);
    let is_untouched =
        |(written, item): (&Value, &Value)| written == item || is_in_place && after.contains(item);
    if source.len() != before.len() || !pairs.all(is_untouched) {
        return Err(VARIABLE.to_owned());
    }
    let item = |item: &Value| match before.iter().position(|it| it == item) {
        Some(at) if is_in_place => Ok(source[at].clone()),
        _ => spelled(layer, item),
    };
    Ok(Value::List(
        after.iter().map(item).collect::<Result<_, _>>()?,
    ))
}

#[derive(Clone, Copy)]
struct Editor<'a> {
    sample: &'a Hotfix<'a>,
    context: &'a SourceContext<'a>,
    secrets: &'a Secrets,
}

impl<'a> Editor<'a> {
    fn make(self, draft: &mut Draft, edits: &[(Layer, Setting)], choice: usize) -> Result<()> {
        let mut objects: Vec<(&ObjectId, Value)> = Vec::new();
        for (layer, setting) in edits {
            match &layer.home {
                Home::File { path, .. } => draft.update(path, 0, |it| layer.write(it, setting))?,
                Home::Entry(path, document) => {
                    draft.update(path, *document, |it| layer.write(it, setting))?
                }
                Home::Object(id) => {
                    if !objects.iter().any(|(it, _)| *it == id) {
                        objects.push((
                            id,
                            self.holder(id).context("it is not declared")?.code.clone(),
                        ));
                    }
                    let held = objects.iter_mut().filter(|(it, _)| *it == id);
                    held.map(|(_, body)| body)
                        .try_for_each(|body| layer.write(body, setting))?;
                }
                Home::Closed(name) => return Err(anyhow!("{name} cannot be edited")),
            }
        }
        objects
            .iter()
            .try_for_each(|(id, body)| self.restate(draft, id, body, choice))
    }

    /// The object that holds values, as a hotfix that changes nothing yet.
    fn holder(self, id: &ObjectId) -> Option<Hotfix<'a>> {
        let key = |id| key_of(id, &self.context.namespace);
        let mut namesakes = self
            .sample
            .others
            .iter()
            .filter(|(it, _)| key(&it.id) == key(id));
        let (declared, deployer) = namesakes.find(|(it, _)| !it.origin.places.is_empty())?;
        let code = declared.desired().or(declared.recorded.as_ref())?;
        Some(Hotfix {
            declared,
            deployer: *deployer,
            code,
            live: code,
            wanted: Value::Null,
            path: FieldPath::default(),
            value: None,
            ..*self.sample
        })
    }

    /// Whichever tool declares the object knows where to write it, as in a patch of an overlay.
    /// `choice` says which of its ways to take.
    fn restate(self, draft: &mut Draft, id: &ObjectId, body: &Value, choice: usize) -> Result<()> {
        let holder = || self.holder(id).context("it is not declared");
        let code = holder()?.code;
        let mut paths: Vec<FieldPath> = Vec::new();
        // The lists of a custom resource have no keys to merge by.
        for path in likeness::differences(&id.kind, code, body)
            .iter()
            .map(|it| it.path.up_to_item(|_| true))
        {
            if !paths.iter().any(|it| it.contains(&path)) {
                paths.push(path);
            }
        }
        // The labels in the cluster show whether a controller fills in variables there.
        let (mut live, labels) = (body.clone(), ["metadata", "labels"]);
        let deployed = self.sample.cluster.cluster.get(id).ok().flatten();
        if let Some(found) = deployed.as_ref().and_then(|it| it.body.at(&labels)) {
            live.set_at(&labels, found.clone());
        }
        let mut hotfixes = Vec::new();
        for (number, path) in paths.into_iter().enumerate() {
            let (value, mut wanted) = (path.follow(body, Side::After).cloned(), code.clone());
            let setting = Setting { path, value };
            setting.apply(&mut wanted, &Value::Null);
            let Setting { path, value } = setting;
            hotfixes.push(Hotfix {
                number,
                wanted,
                live: &live,
                path,
                value,
                ..holder()?
            });
        }
        let proposals = tools::keep(&hotfixes, self.context, self.secrets);
        let unanswered = || {
            anyhow!(
                "the {} {} cannot be edited where it is declared",
                id.kind.name,
                id.name
            )
        };
        if proposals.iter().map(|it| it.hotfixes.len()).sum::<usize>() < hotfixes.len() {
            return Err(unanswered());
        }
        for proposal in &proposals {
            let attempt = |way: &Way<'_>| {
                let mut tried = draft.clone();
                (way.edit)(&mut tried).ok().map(|()| tried)
            };
            *draft = proposal
                .ways
                .iter()
                .filter_map(attempt)
                .take(choice + 1)
                .last()
                .ok_or_else(unanswered)?;
        }
        Ok(())
    }
}
