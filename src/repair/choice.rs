//! What `--finding` takes: an id, and perhaps the stamp that a report gave that finding.

use std::str::FromStr;

use anyhow::{Error, Result, ensure};

use crate::kubernetes::LiveObject;
use crate::model::{Finding, Remedy, Stamps};
use crate::report::hex_digest;
use crate::value::Value;

const ID_DIGITS: usize = 16;
const STAMP_DIGITS: usize = 8;

#[derive(Clone)]
pub(crate) struct Choice {
    pub id: String,
    /// With one, the choice was pasted from a report, and holds only for what that showed.
    pub stamp: Option<String>,
}

impl Choice {
    pub(crate) const NOT_AS_SHOWN: &str = "This is not what the report showed: the object has been \
                                           written since, or the source says something else. Check \
                                           again.";

    /// Whether the finding, as `advise` has stamped it, is still the one that was chosen.
    pub(crate) fn is_as_shown(&self, finding: &Finding) -> bool {
        self.stamp
            .as_ref()
            .is_none_or(|stamp| match &finding.remedy {
                Remedy::Repair { stamps, .. } => {
                    [&stamps.of_values, &stamps.of_writes].contains(&stamp)
                }
                _ => false,
            })
    }
}

impl FromStr for Choice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_hex = |text: &str, digits: usize| {
            text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        let (id, stamp) = (text.split_once('@')).map_or((text, None), |(id, it)| (id, Some(it)));
        ensure!(
            is_hex(
                id.split_once('-').map_or(id, |(digest, _)| digest),
                ID_DIGITS
            ),
            "an id is {ID_DIGITS} hexadecimal digits; the plan shows each, and so does the JSON \
             report"
        );
        ensure!(
            stamp.is_none_or(|stamp| is_hex(stamp, STAMP_DIGITS)),
            "{STAMP_DIGITS} hexadecimal digits follow the @; copy the whole command from the report"
        );
        Ok(Self {
            id: id.to_owned(),
            stamp: stamp.map(str::to_owned),
        })
    }
}

/// `live` is none if the object is missing. No report shows what would then be created, so
/// `to_create` is that as one could, without its secrets.
pub(super) fn stamps(
    finding: &Finding,
    live: Option<&LiveObject>,
    to_create: Option<serde_json::Value>,
) -> Stamps {
    let uid = live.and_then(|live| live.uid.as_deref());
    let stamp = |facts: serde_json::Value| hex_digest(&facts.to_string(), STAMP_DIGITS);
    let values = [&finding.difference.before, &finding.difference.after]
        .map(|side| side.as_ref().map(Value::expose));
    // The generation moves with the spec alone, where the version moves with the status too.
    let generation =
        (finding.difference.generation).filter(|_| finding.difference.path.starts_with(&["spec"]));
    let version = live.and_then(|live| live.resource_version.as_deref());
    Stamps {
        of_values: stamp(serde_json::json!([uid, values, to_create])),
        of_writes: stamp(serde_json::json!([
            uid,
            generation,
            version.filter(|_| generation.is_none())
        ])),
    }
}
