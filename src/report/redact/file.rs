//! The text of a file that is shown as it stands, such as in a diff.

use super::{MASK, Redactor};
use crate::secrets::text::span_of;
use crate::secrets::{Label, Reach};

impl Redactor {
    /// Each line with its end, and with its secrets masked. They are looked for in the whole text,
    /// since one may span lines, or be given away by the line above.
    pub(in crate::report) fn lines(&self, text: &str) -> Vec<String> {
        let masked = self.masked(Label::default(), text, Reach::Values);
        let (mut shown, mut done) = (String::new(), 0);
        for (secret, _) in masked.secrets() {
            let span = span_of(secret, text);
            shown += &text[done..span.start];
            shown += &Vec::from_iter(secret.split('\n').map(|_| MASK)).join("\n");
            done = span.end;
        }
        shown += &text[done..];
        shown.split_inclusive('\n').map(str::to_owned).collect()
    }

    /// Whether the newer text has a known secret more often than the older. What stands in `shown`
    /// does not count, as a report has let that pass where it stands.
    pub(crate) fn adds_a_secret(&self, old: &str, new: &str, shown: &str) -> bool {
        let found = self.known.find(new, Reach::Values).into_iter();
        found.map(|(span, _)| &new[span]).any(|secret| {
            !shown.contains(secret) && new.matches(secret).count() > old.matches(secret).count()
        })
    }
}
