//! Sensitive variables in a `kubectl_manifest`. The provider marks all of every `yaml_body`, and a
//! state has no variables, so only the code can say whether a part is secret, and which is not.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::diff::diff;
use crate::input;
use crate::memo::Memo;
use crate::model::Declared;
use crate::secrets::{Doubt, Label, Secrets, Vocabulary};
use crate::source::Trust;
use crate::value::{Side, Value};

const REASON: &str = "it may come from a sensitive variable";

pub(super) struct Sensitivity<'a> {
    trust: &'a Trust,
    /// By the folders of the root module and of the module that has the block.
    doubts: Memo<[PathBuf; 2], Option<Arc<Doubt>>>,
}

impl<'a> Sensitivity<'a> {
    pub(super) fn new(trust: &'a Trust) -> Self {
        let doubts = Memo::default();
        Self { trust, doubts }
    }

    /// Remembers what may be secret in an object of the root module at `root`.
    pub(super) fn note(&self, root: &Path, declared: &mut Declared, secrets: &Secrets) {
        let Some(recorded) = &declared.recorded else {
            return;
        };
        // A plan has the sensitive variables, save one that goes with the field that it was in.
        if declared.plan.is_some() {
            let nothing = Value::empty_map();
            let desired = declared.desired().unwrap_or(&nothing);
            for difference in diff(recorded, desired, &|_| Vec::new()) {
                if let (Some(dropped), None) = (difference.before, difference.after) {
                    let (label, _) = Label::at(&difference.path, recorded, Side::Before);
                    Doubt::total(REASON).note_part(&difference.path, label, dropped, secrets);
                }
            }
        } else if let Some(module) = declared
            .origin
            .places
            .first()
            .and_then(|it| it.file.parent())
        {
            let folders = [root, module].map(|folder| folder.join("."));
            if let Some(doubt) = self.doubts.get(folders.clone(), || self.read(&folders)) {
                doubt.note_object(recorded, secrets);
            }
        } else {
            declared.origin.doubt = Some(REASON);
        }
    }

    /// None if the code has nothing sensitive.
    fn read(&self, folders: &[PathBuf; 2]) -> Option<Arc<Doubt>> {
        const DEEPEST_TEMPLATE: usize = 3;
        let entries = folders.iter().flat_map(|folder| {
            let all = WalkDir::new(folder).max_depth(DEEPEST_TEMPLATE).into_iter();
            all.filter_entry(|it| it.file_name() != ".terraform" && it.file_name() != ".git")
        });
        let files = BTreeSet::from_iter(entries.flatten().map(walkdir::DirEntry::into_path));
        let text_of = |file: &PathBuf| {
            let admitted = self.trust.admit_path(file);
            (admitted.and_then(|()| input::read_text(file))).unwrap_or_default()
        };
        let with_ending = |endings: &'static [&str]| {
            let has_one = |file: &&PathBuf| {
                endings
                    .iter()
                    .any(|it| file.to_string_lossy().ends_with(it))
            };
            files.iter().filter(has_one)
        };
        let code = Vec::from_iter(with_ending(&[".tf", ".tofu"]).map(text_of));
        let in_json = with_ending(&[".tf.json", ".tofu.json"]).map(text_of);
        if !(code.iter().cloned().chain(in_json)).any(|text| may_have_sensitive_values(&text)) {
            return None;
        }
        let mut written = Vocabulary::default();
        (code.iter().flat_map(|text| without_variables(text))).for_each(|line| written.add(line));
        // A file that the code does not name may be a dump, and one with no object a store.
        let is_named = |file: &&PathBuf| {
            written.covers(&file.file_name().unwrap_or_default().to_string_lossy())
        };
        let named = with_ending(&[".yaml", ".yml", ".tpl", ".tftpl", ".tmpl"]).filter(is_named);
        for template in Vec::from_iter(named.map(text_of).filter(|it| it.contains("apiVersion"))) {
            written.add(&template);
        }
        Some(Arc::new(Doubt {
            written,
            ..Doubt::total(REASON)
        }))
    }
}

/// The variables of a module from elsewhere are not at hand.
fn may_have_sensitive_values(code: &str) -> bool {
    let is_remote_source = |line: &str| {
        let words = Vec::from_iter(
            line.split([' ', '\t', '=', '"'])
                .filter(|it| !it.is_empty()),
        );
        // A provider's source has two parts, or starts with its registry's host.
        matches!(words[..], ["source", source] if !source.starts_with(['.'])
            && !source.starts_with("registry.") && source.matches('/').count() != 1)
    };
    code.replace("sensitive_fields", "").contains("sensitive") || code.lines().any(is_remote_source)
}

/// The lines that hold no variable's default, and no call of `sensitive`.
fn without_variables(code: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    code.lines().filter(move |line| {
        let is_in_a_variable = depth > 0 || line.trim_start().starts_with("variable ");
        if is_in_a_variable {
            depth = (depth + line.matches('{').count()).saturating_sub(line.matches('}').count());
        }
        !is_in_a_variable && !line.contains("sensitive(")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_default_is_not_taken_for_public() {
        let code = "variable \"a\" {\n  default = {b = \"x\"}\n}\nvariable c { default = 1 }\n\
                    d = sensitive(\"x\")\nresource e f {}";
        assert_eq!(Vec::from_iter(without_variables(code)), ["resource e f {}"]);
    }

    #[test]
    fn a_module_from_elsewhere_may_have_sensitive_variables() {
        for (code, expected) in [
            ("sensitive = true", true),
            ("source = \"acme/shop/kubernetes\"", true),
            ("source = \"git::https://example.com/shop.git\"", true),
            ("source = \"./modules/shop\"", false),
            ("source = \"alekc/kubectl\"\nsensitive_fields = []", false),
        ] {
            assert_eq!(may_have_sensitive_values(code), expected, "{code}");
        }
    }
}
