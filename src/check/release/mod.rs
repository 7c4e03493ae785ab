//! Helm releases: each is compared at its own level, and then turned into declared objects.

mod inputs;
mod lookup;
mod moved;
mod objects;
mod rendering;
pub(super) mod secrecy;
mod state;

use rayon::prelude::*;

use super::topic::Topic;
use super::{Run, Site};
use crate::cluster::records::History;
use crate::diff::Difference;
use crate::finding::{Comparison, Fate, Problem, Tool};
use crate::helm::Record;
use crate::sift::release::state::is_in_progress;
use crate::sift::{Judged, Judgement};
use crate::sources::helm::{ChartObject, Intent, Release, parse_manifest};
use crate::sources::{Declared, HelmRevision};
use crate::value::{Path, Side, Text, Value};

pub(super) use lookup::{Seen, find_one};
pub(super) use moved::discount_those_that_moved;
use objects::Next;

/// The objects of all releases, and the revisions that they were read at.
pub(super) fn expand_all(
    run: &Run<'_>,
    site: &Site,
    releases: Vec<Release>,
) -> (Vec<Declared>, Vec<Seen>) {
    run.progress.begin("reading Helm's records", 0);
    let found = lookup::find_all(run, site, releases);
    run.progress.begin("checking releases", found.len());
    let expand = |found: &lookup::Found| {
        let objects = ReleaseCheck::new(run, site, found).expand();
        run.progress.advance();
        objects
    };
    let objects = found
        .par_iter()
        .with_max_len(1)
        .flat_map_iter(expand)
        .collect();
    (objects, found.into_iter().map(|found| found.seen).collect())
}

/// What Helm has stored for a release, parsed.
struct Stored {
    history: History,
    objects: Vec<ChartObject>,
    /// The objects of each revision that failed or is pending.
    other_objects: Vec<Vec<ChartObject>>,
}

impl Stored {
    fn parse(history: History) -> Result<Self, Problem> {
        let parse = |record: &Record| {
            parse_manifest(&record.manifest).map_err(|error| {
                Problem::new(
                    format!("the manifest in Helm's record cannot be read: {error:#}"),
                    "Check it with `helm get manifest`.",
                )
            })
        };
        Ok(Self {
            objects: parse(&history.record)?,
            other_objects: history.others.iter().map(parse).collect::<Result<_, _>>()?,
            history,
        })
    }
}

struct ReleaseCheck<'a> {
    run: &'a Run<'a>,
    site: &'a Site,
    release: &'a Release,
    namespace: &'a Text,
    /// None if the release is not installed, or could not be read.
    stored: Option<Stored>,
    is_readable: bool,
}

impl<'a> ReleaseCheck<'a> {
    fn new(run: &'a Run<'a>, site: &'a Site, found: &'a lookup::Found) -> Self {
        let release = &found.release;
        let stored = found.revisions.clone().and_then(|revisions| {
            revisions
                .map(|revisions| Stored::parse(revisions.decode()?))
                .transpose()
        });
        match &stored {
            Ok(_) => run.ledger.outcome().releases += 1,
            Err(problem) => run
                .ledger
                .unchecked(problem.clone(), Some(site.subject(release.id()))),
        }
        Self {
            run,
            site,
            release,
            namespace: &found.seen.namespace,
            is_readable: stored.is_ok(),
            stored: stored.ok().flatten(),
        }
    }

    fn expand(self) -> Vec<Declared> {
        self.note_recorded_secrets();
        self.check_state();
        let next = match &self.release.intent {
            None => None,
            Some(Intent::Chart(intent)) => self.plan(intent),
            Some(Intent::Uninstall) => {
                self.report_whole(Comparison::Change, Some(&Value::Null), None, None);
                Some(Next::default())
            }
            Some(Intent::Rendered(renders)) => self.plan_rendered(renders),
        };
        objects::declare(self, next)
    }

    fn plan_rendered(&self, renders: &[Vec<ChartObject>]) -> Option<Next> {
        let (first, others) = renders.split_first().filter(|_| self.is_readable)?;
        if self.stored.is_none() {
            self.report_whole(Comparison::Change, None, Some(&Value::Null), None);
        }
        Some(Next {
            objects: first.clone(),
            rerenders: others.to_vec(),
            ..Next::default()
        })
    }

    fn record(&self) -> Option<&Record> {
        self.stored.as_ref().map(|stored| &stored.history.record)
    }

    fn revision(&self) -> HelmRevision {
        let (record, last) = (
            self.record(),
            self.stored.as_ref().map(|stored| stored.history.last()),
        );
        HelmRevision {
            namespace: self.namespace.clone(),
            release: self.release.name.clone(),
            number: record.and_then(Record::sound_revision),
            is_server_side: record.is_some_and(Record::is_applied_server_side),
            deployed_at: record.and_then(Record::time),
            is_being_deployed: last.is_some_and(|last| is_in_progress(last, self.run.began)),
        }
    }

    fn report(
        &self,
        comparison: Comparison,
        bodies: Option<(&Value, &Value)>,
        judged: Vec<Judged<'_>>,
    ) {
        let previewed = match &self.release.intent {
            Some(Intent::Chart(intent)) => intent.author.urn(),
            _ => None,
        };
        let tool = match self
            .release
            .stack
            .as_ref()
            .map(|stack| stack.urn.as_str())
            .or(previewed)
        {
            Some(urn) => Tool::Pulumi {
                urn: urn.to_owned(),
            },
            None => self.revision().tool(),
        };
        let (recorded, desired) = bodies.unzip();
        let topic = Topic {
            recorded,
            desired,
            ..Topic::new(
                self.site.subject(self.release.id()),
                tool,
                &self.release.origin,
            )
        };
        self.run.ledger.record(&topic, comparison, judged);
    }

    fn report_whole(
        &self,
        comparison: Comparison,
        before: Option<&Value>,
        after: Option<&Value>,
        fate: Option<Fate>,
    ) {
        self.report(
            comparison,
            None,
            vec![Judged {
                fate,
                ..Judged::new(
                    Difference::new(Path::default(), before, after),
                    Judgement::REAL,
                )
            }],
        );
    }

    fn recorded_objects(&self) -> &[ChartObject] {
        self.stored.as_ref().map_or(&[], |stored| &stored.objects)
    }

    fn note_recorded_secrets(&self) {
        let secrets = self.run.secrets;
        if let Some(stack) = &self.release.stack {
            secrets.add_named(&stack.inputs);
            secrecy::note_values(
                stack.inputs.get("values").unwrap_or(&Value::Null),
                self.recorded_objects(),
                secrets,
            );
        }
        let Some(Stored {
            history,
            objects,
            other_objects,
        }) = &self.stored
        else {
            return;
        };
        for (record, objects) in [(&history.record, objects)]
            .into_iter()
            .chain(history.others.iter().zip(other_objects))
        {
            secrecy::note_record(record, objects, secrets);
            // Helm has in the clear what the stack has sealed.
            for path in self
                .release
                .origin
                .secret_paths
                .iter()
                .filter(|path| path.starts_with(&["values"]))
            {
                if let Some(value) = Path::default()
                    .join(&path.steps()[1..])
                    .follow(&record.config, Side::Before)
                {
                    secrets.add_marked(value);
                }
            }
        }
    }
}
