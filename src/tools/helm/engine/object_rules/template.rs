//! What several renders of one text have in common, with a wildcard wherever they differ. An edit
//! is then found even in a file, or on a line, that also has a random part.

use std::collections::HashSet;

use similar::{Algorithm, DiffOp, capture_diff_slices};

fn ends_a_word(character: char) -> bool {
    character.is_whitespace() || "\"',;=@&<>(){}[]".contains(character)
}

/// A PEM block counts as one word, since its lines can agree by chance.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    split(text).into_iter().flat_map(|line| {
        let is_block = line.contains("-----BEGIN ");
        let words = line.split(move |character| !is_block && ends_a_word(character));
        words.filter(|word| !word.is_empty())
    })
}

/// Text that must be there, in this order, with anything between each piece and the next.
pub(super) struct Template {
    pieces: Vec<String>,
    /// For each wildcard, whether it can hold line breaks.
    spans_lines: Vec<bool>,
}

impl Template {
    pub(super) fn common_to(text: &str, others: &[&str]) -> Self {
        let lines = split(text);
        // For each line, how many bytes at its start and at its end every render has.
        let mut kept: Vec<Option<(usize, usize)>> = vec![None; lines.len()];
        let mut wildcards_before: HashSet<usize> = HashSet::new();
        for other in others {
            let other = split(other);
            for operation in capture_diff_slices(Algorithm::Myers, &lines, &other) {
                let (ours, theirs) = (operation.old_range(), operation.new_range());
                if matches!(operation, DiffOp::Equal { .. }) {
                    continue;
                }
                let is_line_for_line = ours.len() == theirs.len();
                if !is_line_for_line {
                    wildcards_before.insert(ours.start);
                }
                for (index, partner) in ours.zip(theirs.start..) {
                    let ends = if is_line_for_line {
                        common_ends(lines[index], other[partner])
                    } else {
                        (0, 0)
                    };
                    kept[index] = Some(
                        kept[index]
                            .map_or(ends, |(start, end)| (start.min(ends.0), end.min(ends.1))),
                    );
                }
            }
        }

        let mut template = Self {
            pieces: vec![String::new()],
            spans_lines: Vec::new(),
        };
        for (index, line) in lines.iter().enumerate() {
            if wildcards_before.contains(&index) {
                template.add_wildcard(true);
            }
            match kept[index] {
                None => template.add_text(line),
                Some((start, end)) => {
                    template.add_text(&line[..start]);
                    template.add_wildcard(end == 0 || line.trim_end().contains('\n'));
                    template.add_text(&line[line.len() - end..]);
                }
            }
        }
        if wildcards_before.contains(&lines.len()) {
            template.add_wildcard(true);
        }
        template
    }

    fn add_text(&mut self, text: &str) {
        if let Some(piece) = self.pieces.last_mut() {
            piece.push_str(text);
        }
    }

    fn add_wildcard(&mut self, spans_lines: bool) {
        self.pieces.push(String::new());
        self.spans_lines.push(spans_lines);
    }

    pub(super) fn fits(&self, text: &str) -> bool {
        let Some(rest) = self
            .pieces
            .first()
            .and_then(|first| text.strip_prefix(first.as_str()))
        else {
            return false;
        };
        // Every place where the pieces so far can end, as the length of the text that is left.
        let mut left = vec![rest.len()];
        for (piece, &spans_lines) in self.pieces[1..].iter().zip(&self.spans_lines) {
            let mut next = Vec::new();
            for &length in left.iter().take(if spans_lines { 1 } else { usize::MAX }) {
                let rest = &text[text.len() - length..];
                let reach = rest.find('\n').filter(|_| !spans_lines).unwrap_or(length);
                let ends = (0..=reach).filter(|&at| {
                    rest.get(at..)
                        .is_some_and(|tail| tail.starts_with(piece.as_str()))
                });
                next.extend(ends.map(|at| length - at - piece.len()));
            }
            next.sort_unstable_by(|a, b| b.cmp(a));
            next.dedup();
            left = next;
        }
        left.contains(&0)
    }
}

/// Lines with their line breaks. A PEM block counts as one, since its lines can agree by chance.
fn split(text: &str) -> Vec<&str> {
    let (mut lines, mut start, mut end, mut in_pem) = (Vec::new(), 0, 0, false);
    for line in text.split_inclusive('\n') {
        end += line.len();
        in_pem = (in_pem || line.contains("-----BEGIN ")) && !line.contains("-----END ");
        if !in_pem || end == text.len() {
            lines.push(&text[start..end]);
            start = end;
        }
    }
    lines
}

/// The lengths of the whole words that two lines share at their start and at their end.
fn common_ends(line: &str, other: &str) -> (usize, usize) {
    let line_break = usize::from(line.ends_with('\n') && other.ends_with('\n'));
    if line.contains("-----BEGIN ") {
        return (0, line_break);
    }
    let ends = |boundary: fn(char, usize) -> bool| {
        let start = common(line.chars().zip(other.chars()), boundary);
        (
            start,
            common(
                line[start..]
                    .chars()
                    .rev()
                    .zip(other[start..].chars().rev()),
                boundary,
            ),
        )
    };
    let (start, end) = ends(|character, _| ends_a_word(character));
    let middle = &line.as_bytes()[start..line.len() - end];
    if middle
        .windows(4)
        .any(|four| matches!(four, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']))
    {
        // Two renders may share a time's date, and its zone was the deployer's.
        return (start, line_break.min(end));
    }
    // Keys and hashes hold this punctuation too, but do not share several letters by chance.
    ends(|character, letters| {
        ends_a_word(character) || "/:.-_?".contains(character) && letters >= 3
    })
}

/// The length of what two texts share, up to the last boundary. `boundary` is told how many letters
/// have come since the one before.
fn common(pairs: impl Iterator<Item = (char, char)>, boundary: fn(char, usize) -> bool) -> usize {
    let (mut length, mut words, mut letters) = (0, 0, 0);
    for (character, _) in pairs.take_while(|(ours, theirs)| ours == theirs) {
        length += character.len_utf8();
        letters += usize::from(character.is_alphabetic());
        if boundary(character, letters) {
            (words, letters) = (length, 0);
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_random_line_hides_neither_its_neighbours_nor_a_new_one() {
        let template = Template::common_to("a = 1\nid = xx\nb = 2\n", &["a = 1\nid = yy\nb = 2\n"]);
        assert!(template.fits("a = 1\nid = zzz\nb = 2\n"));
        for edited in [
            "a = 0\nid = z\nb = 2\n",
            "a = 1\nid = z\nb = 3\n",
            "a = 1\nid = z\nc = 3\nb = 2\n",
            "a = 1\nb = 2\n",
        ] {
            assert!(!template.fits(edited), "{edited}");
        }
    }

    #[test]
    fn the_host_of_an_address_counts_beside_a_random_password() {
        let template = Template::common_to("pg://app:xx@db/shop", &["pg://app:yy@db/shop"]);
        assert!(template.fits("pg://app:zz@db/shop"));
        assert!(!template.fits("pg://app:zz@other/shop"));
    }

    #[test]
    fn a_certificate_and_a_time_are_volatile_as_a_whole() {
        let text = |pem: &str, time: &str| {
            format!("-----BEGIN KEY-----\n{pem}\n-----END KEY-----\nat {time}\n")
        };
        let template = Template::common_to(
            &text("same\nxx", "10:00:00 UTC"),
            &[&text("same\nyy", "02:36:31 UTC")],
        );
        assert!(template.fits(&text("other\nzz\nmore", "09:15:00 CET")));
    }
}
