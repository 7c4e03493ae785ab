//! What speaks against an edit, whatever it renders to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::edit::Draft;
use crate::model::Problem;
use crate::report::Redactor;
use crate::source::Checkout;
use crate::tools::checkout_files::repository;

pub(super) struct Objector {
    redactor: Redactor,
    checkout: Option<Checkout>,
    ignored: HashMap<PathBuf, bool>,
}

impl Objector {
    pub(super) fn new(redactor: Redactor) -> Self {
        Self {
            redactor,
            checkout: repository(),
            ignored: HashMap::new(),
        }
    }

    /// The edit is what leads from one draft to the next. `shown` has the values that it is meant to write.
    pub(super) fn against(
        &mut self,
        earlier: &Draft,
        later: &Draft,
        shown: &str,
    ) -> Option<Problem> {
        let cause = later.changes_since(earlier).find_map(|(file, [old, new])| {
            // A tool may copy a whole list in order to add to it.
            let [old, new] = around_the_edit(old, new);
            let leaks = self.redactor.adds_a_secret(old, new, shown);
            let leak = leaks.then(|| "the edit would copy a secret into a file".to_owned());
            leak.or_else(|| self.against_editing(file))
        });
        cause.map(|cause| Problem::new(cause, ""))
    }

    fn against_editing(&mut self, file: &Path) -> Option<String> {
        let checkout = self.checkout.as_ref()?;
        let known = self.ignored.entry(file.to_owned());
        let name = file.strip_prefix(checkout.root()).unwrap_or(file).display();
        (known.or_insert_with(|| checkout.ignores(file)))
            .then(|| format!("git ignores {name}, so an edit there would not last"))
    }
}

/// The lines of each text that differ, since to search a whole file for every edit is slow. Where an
/// insertion starts is not known if it begins as the next text does, so each side gets as much again.
fn around_the_edit<'a>(old: &'a str, new: &'a str) -> [&'a str; 2] {
    let is_same = |(one, other): &(u8, u8)| one == other;
    let head = old.bytes().zip(new.bytes()).take_while(is_same).count();
    let tails = old
        .bytes()
        .skip(head)
        .rev()
        .zip(new.bytes().skip(head).rev());
    let end = new.len() - tails.take_while(is_same).count();
    let first = new.floor_char_boundary(head.saturating_sub(end - head));
    let first = new[..first].rfind('\n').map_or(0, |at| at + 1);
    let rest = &new[new.ceil_char_boundary(end + (end - head))..];
    let tail = rest.find('\n').map_or(0, |at| rest.len() - at);
    [old, new].map(|text| &text[first..text.len() - tail])
}

#[cfg(test)]
mod tests {
    use super::around_the_edit;

    #[test]
    fn an_edit_is_searched_whole_and_without_the_rest_of_its_file() {
        let lines = around_the_edit("a\nb: é!\nc\n", "a\nb: è!\nc\n");
        assert_eq!(lines, ["b: é!", "b: è!"]);
        let [_, new] = around_the_edit("x\nkey\nend\n", "x\nkey\nsecret\nkey\nend\n");
        assert!(new.contains("key\nsecret"));
        assert_eq!(around_the_edit("", "a"), ["", "a"]);
    }
}
