//! A repair that was interrupted between its two writes. The values are right by then, but the
//! fields are still the repair's, and a server-side deploy that changes one would fail.

use crate::diff::Difference;
use crate::model::{Fate, Finding, Writer};
use crate::sift::{Judged, Judgement, Pair};
use crate::value::{FieldPath, Text, Value};

const PLACE: [&str; 2] = ["metadata", "managedFields"];
const NOTE: &str = "A repair was interrupted before it handed its fields back to the deployer, so a \
                    deploy may meet a conflict. Run it again.";

pub(super) fn repair_of(pair: Pair<'_>) -> Option<Judged<'_>> {
    static OWNER: Value = Value::String(Text::const_new(Writer::REPAIR));
    let mut managers = pair.live.managers.iter();
    let entry = managers.find(|manager| manager.name == Writer::REPAIR)?;
    let difference = Difference::new(FieldPath::of(&PLACE), None, Some(&OWNER));
    Some(Judged {
        author: Some(entry),
        note: Some(NOTE.to_owned()),
        fate: pair.declared.plan.as_ref().map(|_| Fate::Stays),
        ..Judged::new(difference, Judgement::REAL)
    })
}

pub(crate) fn is_unfinished_repair(finding: &Finding) -> bool {
    finding.difference.path.is(&PLACE)
}
