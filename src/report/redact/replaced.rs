//! What takes a secret's place is a secret too, and so is what a secret takes the place of.

use super::masked::Masked;
use super::reason::REPLACES;
use super::{Redactor, Showing};
use crate::model::Finding;
use crate::secrets::{Reach, Secrecy, Secrets};
use crate::value::Value;

/// Remembers each such value, so that it is hidden in every finding and not only in its own. A
/// source knows a rotated secret only as it is now, and drift may show it as it was.
pub(crate) fn note_replacements(findings: &[Finding], secrets: &Secrets) {
    let mut redactor = None;
    for finding in findings {
        let (Some(old @ Value::String(old_text)), Some(new @ Value::String(new_text))) =
            (&finding.difference.before, &finding.difference.after)
        else {
            continue;
        };
        let redactor = redactor.get_or_insert_with(|| Redactor::new(secrets, Showing::All));
        let (scrub, label) = (
            redactor.scrub(finding),
            finding.difference.concealment.label(),
        );
        // All that a Secret or a marked place holds is known already, and so is what is harmless.
        if scrub.reason_of_place().is_some() {
            continue;
        }
        let note = |text: &str| secrets.add_unless_trivial(label, text, Secrecy::Suspect(REPLACES));
        match [old, new].map(|side| redactor.known.whole(label.name, side, Reach::Values)) {
            [Some(_), Some(_)] => {}
            [Some(_), None] => note(new_text),
            [None, Some(_)] => note(old_text),
            [None, None] => {
                let (old, new) = (scrub.text(label, old_text), scrub.text(label, new_text));
                let (old, new) = Masked::align(old, new);
                old.replacing().chain(new.replacing()).for_each(note);
            }
        }
    }
}
