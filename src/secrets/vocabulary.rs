//! The words that some files hold. A text with any other word has a part from elsewhere.

use std::collections::HashSet;

use crate::value::{Text, Value};

#[derive(Clone, Default)]
pub(crate) struct Vocabulary(HashSet<Text>);

/// `db-7.example.com` is one word, since a file that has each part need not have the host.
fn words(text: &str) -> impl Iterator<Item = &str> {
    const JOINTS: [char; 3] = ['-', '_', '.'];
    text.split(|c: char| !c.is_alphanumeric() && !JOINTS.contains(&c))
        .map(|word| word.trim_matches(JOINTS))
        .filter(|word| !word.is_empty())
}

impl Vocabulary {
    pub(crate) fn add(&mut self, text: &str) {
        // In a quoted string, `\n` parts two words.
        for word in text.split("\\n").flat_map(words) {
            if !self.0.contains(word) {
                self.0.insert(word.into());
            }
        }
    }

    /// Adds the scalars, and the keys that they have.
    pub(crate) fn add_value(&mut self, value: &Value) {
        value.for_each_scalar("", &mut |key, scalar| {
            self.add(key);
            self.add(&scalar.scalar_text().unwrap_or_default());
        });
    }

    pub(crate) fn covers(&self, text: &str) -> bool {
        (text.split("\\n").flat_map(words)).all(|word| self.0.contains(word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_covered_only_if_each_word_is() {
        let mut vocabulary = Vocabulary::default();
        vocabulary.add(r#"image: "example.com/shop:{{ .tag }}" tag: 1.5 db "a\n--verbose""#);
        assert!(vocabulary.covers("example.com/shop:1.5 --verbose"));
        assert!(!vocabulary.covers("example.com/shop:1.4"));
        assert!(!vocabulary.covers("db.example.com"));
    }
}
