//! Finds the run's known secrets in a text: plain, in base64 or URL-encoded.

use std::collections::HashMap;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};

use super::shapes;
use crate::value::{Secrecy, Secrets, Text, Value};

/// A shorter secret is masked only as a whole value, or half of every report would be.
const SHORTEST_IN_TEXT: usize = 4;
/// A shorter secret is masked only as a whole word.
const SHORTEST_IN_WORD: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Names,
    Values,
}

pub(super) struct Known {
    whole: HashMap<Text, Secrecy>,
    matcher: Result<AhoCorasick, aho_corasick::BuildError>,
    /// For each pattern of the matcher, whether it is masked in names too.
    reaches_names: Vec<bool>,
}

impl Known {
    pub(super) fn new(secrets: &Secrets) -> Self {
        let secrets = secrets.expose();
        let mut patterns: HashMap<Text, bool> = HashMap::new();
        for (secret, secrecy) in &secrets {
            for (piece, secrecy) in
                pieces(secret, *secrecy).filter(|(piece, _)| piece.len() >= SHORTEST_IN_TEXT)
            {
                // A default password such as `postgres` is also what the objects are called.
                let is_word =
                    piece.len() < 16 && piece.bytes().all(|byte| byte.is_ascii_lowercase());
                *patterns.entry(piece).or_default() |=
                    secrecy == Secrecy::Declared || secrecy == Secrecy::Credential && !is_word;
            }
        }
        let (patterns, reaches_names): (Vec<Text>, _) = patterns.into_iter().unzip();
        // There are many patterns and little text, so the quickest kind to build is the best.
        let matcher = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .dense_depth(1)
            .build(&patterns);
        Self {
            whole: secrets.into_iter().collect(),
            matcher,
            reaches_names,
        }
    }

    pub(super) fn is_whole(&self, scalar: &Value) -> bool {
        let text = scalar.scalar_text().unwrap_or_default();
        (scalar.as_str().is_some() || text.len() >= SHORTEST_IN_TEXT)
            && self.whole.contains_key(&text)
    }

    pub(super) fn is_credential(&self, text: &str) -> bool {
        self.whole
            .get(text)
            .is_some_and(|secrecy| *secrecy > Secrecy::Neighbour)
    }

    pub(super) fn find(&self, text: &str, reach: Reach) -> Vec<Range<usize>> {
        let mut spans = self.find_plain(text.as_bytes(), reach);
        let holds_one = |decoded: &[u8]| !self.find_plain(decoded, reach).is_empty();
        // Decoding the text finds every alignment and escape; encoding the secrets would not.
        let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/-_".contains(c);
        spans.extend(
            shapes::runs(text, is_base64)
                .filter(|run| decodings(&text[run.clone()]).any(|decoded| holds_one(&decoded))),
        );
        spans.extend(
            shapes::runs(text, |c| !c.is_whitespace() && c != '"').filter(|run| {
                let word = &text[run.clone()];
                let decoded =
                    |word: &str| percent_encoding::percent_decode_str(word).collect::<Vec<u8>>();
                let plain = || self.find_plain(word.as_bytes(), reach).len();
                word.contains(['%', '+'])
                    && [decoded(word), decoded(&word.replace('+', " "))]
                        .iter()
                        .any(|bytes| self.find_plain(bytes, reach).len() > plain())
            }),
        );
        spans
    }

    fn find_plain(&self, bytes: &[u8], reach: Reach) -> Vec<Range<usize>> {
        // With more secrets than can be searched for, any text may hold one.
        let Ok(matcher) = &self.matcher else {
            return Vec::from_iter(std::iter::once(0..bytes.len()));
        };
        let is_word_at = |at: Option<usize>| {
            at.and_then(|at| bytes.get(at))
                .is_some_and(u8::is_ascii_alphanumeric)
        };
        let stands_alone = |span: &Range<usize>| {
            !is_word_at(span.start.checked_sub(1)) && !is_word_at(Some(span.end))
        };
        let found = matcher
            .find_overlapping_iter(bytes)
            .filter(|found| reach == Reach::Values || self.reaches_names[found.pattern()]);
        found
            .map(|found| found.range())
            .filter(|span| span.len() >= SHORTEST_IN_WORD || stands_alone(span))
            .collect()
    }
}

/// A secret, its escaped form, and the parts of it that may turn up alone.
fn pieces(secret: &str, secrecy: Secrecy) -> impl Iterator<Item = (Text, Secrecy)> {
    const SHORTEST_KEY_LINE: usize = 20;
    let quoted = serde_json::Value::from(secret).to_string();
    let forms = [secret.trim().into(), quoted[1..quoted.len() - 1].into()];
    let key_lines = secret
        .lines()
        .map(str::trim)
        .filter(|line| line.len() >= SHORTEST_KEY_LINE && !line.contains(' '));
    // A file of settings holds several secrets, under any name. Those have both letters and digits.
    let looks_random = |word: &&str| {
        word.len() >= SHORTEST_IN_WORD
            && word.len() < secret.len()
            && word.contains(char::is_numeric)
            && word.contains(char::is_alphabetic)
    };
    let words = secret
        .split(|c: char| c.is_whitespace() || "\"'=,;".contains(c))
        .filter(looks_random)
        .map(|word| (word.into(), Secrecy::Neighbour));
    let inner = shapes::credentials(secret)
        .into_iter()
        .map(|span| (secret[span].into(), Secrecy::Credential));
    forms
        .into_iter()
        .chain(key_lines.map(Text::from))
        .map(move |piece| (piece, secrecy))
        .chain(words)
        .chain(inner)
}

/// A run may start with other letters, so it is decoded from each of its first four.
fn decodings(run: &str) -> impl Iterator<Item = Vec<u8>> {
    let standard = if run.len() > SHORTEST_IN_TEXT {
        run.replace('-', "+").replace('_', "/")
    } else {
        String::new()
    };
    (0..4).filter_map(move |start| {
        let mut text = standard.get(start..)?.to_owned();
        text.extend(std::iter::repeat_n(
            'A',
            text.len().next_multiple_of(4) - text.len(),
        ));
        BASE64_STANDARD_NO_PAD.decode(text).ok()
    })
}
