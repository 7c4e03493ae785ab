//! What Helm has stored for one release, parsed.

use crate::model::Problem;
use crate::tools::helm::engine::storage::History;
use crate::tools::helm::engine::{ChartObject, Record};

pub(super) struct Stored {
    pub history: History,
    pub objects: Vec<ChartObject>,
    /// The objects of each revision that failed or is pending.
    pub other_objects: Vec<Vec<ChartObject>>,
}

impl Stored {
    pub(super) fn parse(history: History) -> Result<Self, Problem> {
        let parse = |record: &Record| {
            record.objects().map_err(|error| {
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
