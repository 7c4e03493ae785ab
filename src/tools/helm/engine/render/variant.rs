//! What `helm template` has no flag for is written into a copy of the chart.

use std::path::Path;

use super::perturb::{Lookups, perturb};
use super::pin::{KeyOrder, pin};

/// Far from any real revision, and odd, for the charts that alternate between two colours.
const TO_ANOTHER_REVISION: u32 = 9973;

/// How a copy of a chart renders differently from the chart itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    /// The revision that the deploy will make. Helm itself always renders the first.
    pub revision: u32,
    /// Whether the chart's `values.yaml` is left out.
    pub drops_defaults: bool,
    /// None for a copy that renders just as the deploy will.
    pub perturbed: Option<Lookups>,
    /// Set for a copy that leaves nothing to chance.
    pub pinned: Option<KeyOrder>,
}

impl Variant {
    pub(super) const ORIGINAL: Self = Self {
        revision: 1,
        drops_defaults: false,
        perturbed: None,
        pinned: None,
    };

    pub(super) fn rewrite(self, path: &Path, text: &str) -> String {
        if self.drops_defaults && path == "values.yaml" {
            return String::new();
        }
        let text = text.trim_start_matches('\u{feff}');
        if let Some(order) = self.pinned.filter(|_| is_template(path)) {
            return pin(text, order);
        }
        let (text, revision) = match self.perturbed {
            Some(lookups) => (
                perturb(text, lookups),
                self.revision.wrapping_add(TO_ANOTHER_REVISION),
            ),
            None => (text.to_owned(), self.revision),
        };
        if revision == Self::ORIGINAL.revision || !is_executed(path) {
            return text;
        }
        // This prints nothing. However the chart reads the revision, it then gets ours.
        const START: &str = r#"{{ if kindIs "map" . }}{{ if kindIs "map" .Release }}"#;
        const END: &str = "{{ end }}{{ end }}";
        format!(r#"{START}{{{{ $_ := set .Release "Revision" {revision} }}}}{END}{text}"#)
    }
}

/// Whether Helm renders the file, as it does all templates save for partials.
fn is_executed(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    is_template(path) && !name.as_encoded_bytes().starts_with(b"_")
}

/// Whether the file is under the `templates` of the chart or of a subchart.
pub(super) fn is_template(path: &Path) -> bool {
    let parts: Vec<_> = path.iter().collect();
    let subchart_depth = parts
        .chunks(2)
        .take_while(|pair| pair[0] == "charts")
        .count();
    parts
        .get(2 * subchart_depth)
        .is_some_and(|folder| *folder == "templates")
}
