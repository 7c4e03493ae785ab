//! Finds the run's known secrets in a text: plain, in base64 or URL-encoded.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, PoisonError};

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};

use super::text::{self, runs};
use super::{Label, Secrecy, Secrets, ordinary};
use super::{Learned, Needles, SHORTEST_IN_TEXT, SHORTEST_IN_WORD, is_worth_following};
use crate::value::{Text, Value};

/// Which secrets to look for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Those that cannot be what an object is called.
    Names,
    /// All but ordinary words: the default password `postgres` is also the name of an image.
    Images,
    /// All but our own guesses.
    Revealed,
    Values,
}

#[derive(Clone, Copy)]
struct Piece {
    secrecy: Secrecy,
    is_word: bool,
}

impl Reach {
    fn includes(self, Piece { secrecy, is_word }: Piece) -> bool {
        match self {
            _ if secrecy == Secrecy::Declared => true,
            Self::Names => matches!(secrecy, Secrecy::Credential | Secrecy::Named) && !is_word,
            Self::Images => !is_word,
            Self::Revealed => !secrecy.is_guess(),
            Self::Values => true,
        }
    }
}

pub(crate) struct Known {
    learned: Learned,
    pieces: Needles<Piece>,
}

impl Secrets {
    /// For the redactor alone. Several stages ask, and mostly nothing has been learned in between.
    pub(crate) fn known(&self) -> Arc<Known> {
        let learned = self.expose();
        let mut last = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|known| known.learned != learned);
        Arc::clone(last.get_or_insert_with(|| Known::new(learned).into()))
    }
}

impl Known {
    fn new(learned: Learned) -> Self {
        let mut all: HashMap<Text, Secrecy> = HashMap::new();
        for (secret, secrecy) in &learned.texts {
            for (piece, secrecy) in pieces(secret, *secrecy) {
                if piece.len() >= SHORTEST_IN_TEXT && learned.stands(&piece, secrecy) {
                    let held = all.entry(piece).or_insert(secrecy);
                    *held = secrecy.max(*held);
                }
            }
        }
        let pieces = Needles::new(all.into_iter().map(|(piece, secrecy)| {
            let is_word = ordinary::is_word(&piece) && piece.starts_with(char::is_lowercase);
            (piece, Piece { secrecy, is_word })
        }));
        Self { learned, pieces }
    }

    /// Whether the report shows a text anyway, as it does the name of an object.
    pub(crate) fn is_shown(&self, text: &str) -> bool {
        self.learned.shown.contains_key(text)
    }

    /// The ordinary words in a text that are secret under some name. A program's message does not
    /// say under which name it has one.
    pub(crate) fn find_words(&self, text: &str) -> Vec<(Range<usize>, Secrecy)> {
        let is_in_a_word = char::is_alphanumeric;
        let mut found = Vec::new();
        for ((_, word), secrecy) in &self.learned.words {
            let spans = (text.match_indices(word.as_str())).map(|(at, _)| at..at + word.len());
            let alone = spans.filter(|span| {
                !span.is_empty()
                    && !text[..span.start].ends_with(is_in_a_word)
                    && !text[span.end..].starts_with(is_in_a_word)
            });
            found.extend(alone.map(|span| (span, *secrecy)));
        }
        found
    }

    /// How secret a scalar with this name is as a whole.
    pub(crate) fn whole(&self, name: &str, scalar: &Value, reach: Reach) -> Option<Secrecy> {
        let text = scalar.scalar_text()?;
        let as_word = |name: &str| self.learned.words.get(&(name.into(), text.clone()));
        let is_telling = scalar.as_str().is_some() || text.len() >= SHORTEST_IN_TEXT;
        let anywhere = self.learned.texts.get(&text).filter(|_| is_telling);
        let secrecy = *anywhere.max(as_word(name)).max(as_word(""))?;
        let is_word = ordinary::is_word(&text);
        reach
            .includes(Piece { secrecy, is_word })
            .then_some(secrecy)
    }

    pub(crate) fn find(&self, text: &str, reach: Reach) -> Vec<(Range<usize>, Secrecy)> {
        let mut spans = self.find_plain(text.as_bytes(), reach);
        let most_secret = |found: Vec<(Range<usize>, Secrecy)>| {
            found.into_iter().map(|(_, secrecy)| secrecy).max()
        };
        // Decoding the text finds every alignment and escape; encoding the secrets would not.
        let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/-_".contains(c);
        spans.extend(runs(text, is_base64).filter_map(|run| {
            let found = decodings(&text[run.clone()])
                .find_map(|decoded| most_secret(self.find_plain(&decoded, reach)));
            Some((run, found?))
        }));
        let words = runs(text, |c| !c.is_whitespace() && c != '"');
        let escaped = words.filter(|run| text[run.clone()].contains(['%', '+']));
        spans.extend(escaped.filter_map(|run| {
            let word = &text[run.clone()];
            let plain = self.find_plain(word.as_bytes(), reach).len();
            let found = [word, &word.replace('+', " ")]
                .map(|word| percent_encoding::percent_decode_str(word).collect::<Vec<u8>>())
                .into_iter()
                .map(|bytes| self.find_plain(&bytes, reach))
                .find(|found| found.len() > plain);
            Some((run, most_secret(found?)?))
        }));
        spans
    }

    fn find_plain(&self, bytes: &[u8], reach: Reach) -> Vec<(Range<usize>, Secrecy)> {
        let is_word_at = |at: Option<usize>| {
            at.and_then(|at| bytes.get(at))
                .is_some_and(u8::is_ascii_alphanumeric)
        };
        let stands_alone = |span: &Range<usize>| {
            // MySQL's programs take a password right after `-p`.
            (!is_word_at(span.start.checked_sub(1)) || bytes[..span.start].ends_with(b"-p"))
                && !is_word_at(Some(span.end))
        };
        self.pieces
            .find(bytes)
            .filter(|(_, piece)| reach.includes(**piece))
            .filter(|(span, _)| span.len() >= SHORTEST_IN_WORD || stands_alone(span))
            .map(|(span, piece)| (span, piece.secrecy))
            .collect()
    }
}

/// A secret, its escaped forms, and the parts of it that may turn up alone.
fn pieces(secret: &str, secrecy: Secrecy) -> impl Iterator<Item = (Text, Secrecy)> {
    const SHORTEST_KEY_LINE: usize = 20;
    let secret = secret.trim();
    let escaped = secret
        .contains(|c: char| c.is_control() || "\"\\'&<>".contains(c))
        .then(|| escapes(secret));
    let is_key_line = move |line: &&str| {
        (SHORTEST_KEY_LINE..secret.len()).contains(&line.len())
            && line
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "+/=-_".contains(c))
            && !line.trim_end_matches('=').contains('=')
    };
    let key_lines = secret.lines().map(str::trim).filter(is_key_line);
    // A file of settings holds several secrets, under any name. Those have both letters and digits.
    let looks_random = move |word: &&str| {
        (SHORTEST_IN_WORD..secret.len()).contains(&word.len())
            && word.contains(char::is_numeric)
            && word.contains(char::is_alphabetic)
            && !Label::default().is_setting(word)
    };
    let words = secret
        .split(|c: char| c.is_whitespace() || "\"'=,;".contains(c))
        .filter(looks_random)
        .map(move |word| (word.into(), secrecy.min(Secrecy::Neighbour)));
    let as_credential = if secrecy.is_guess() {
        secrecy
    } else {
        Secrecy::Credential
    };
    let inner = text::credentials(Label::default(), secret)
        .into_iter()
        .filter(|found| is_worth_following(&secret[found.span.clone()], found.naming))
        .map(move |found| (secret[found.span].into(), as_credential));
    [secret.into()]
        .into_iter()
        .chain(escaped.into_iter().flatten())
        .chain(key_lines.map(Text::from))
        .map(move |piece| (piece, secrecy))
        .chain(words)
        .chain(inner)
}

/// As JSON, Go's JSON, XML, and single quotes in SQL or YAML spell a text.
fn escapes(secret: &str) -> [Text; 4] {
    let quoted = serde_json::Value::from(secret).to_string();
    let json = &quoted[1..quoted.len() - 1];
    let with = |text: &str, [and, less, greater]: [&str; 3]| {
        text.replace('&', and)
            .replace('<', less)
            .replace('>', greater)
    };
    [
        json.into(),
        with(json, ["\\u0026", "\\u003c", "\\u003e"]).into(),
        with(secret, ["&amp;", "&lt;", "&gt;"])
            .replace('"', "&quot;")
            .into(),
        secret.replace('\'', "''").into(),
    ]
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
