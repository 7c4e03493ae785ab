//! Looks for many texts at once, in memory that does not grow with their length.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

/// An automaton takes dozens of bytes for each byte in it, so it gets only the start of a needle.
const ANCHOR: usize = 16;

pub(crate) struct Needles<T> {
    needles: HashMap<Box<[u8]>, T>,
    anchors: AhoCorasick,
    /// For each anchor, the lengths of the needles that start with it.
    lengths: Vec<BTreeSet<usize>>,
}

impl<T> Needles<T> {
    /// Each needle comes with what to say when it is found.
    pub(crate) fn new(needles: impl IntoIterator<Item = (impl AsRef<str>, T)>) -> Self {
        let needles: HashMap<Box<[u8]>, T> = needles
            .into_iter()
            .map(|(needle, about)| (Box::from(needle.as_ref().as_bytes()), about))
            .filter(|(needle, _): &(Box<[u8]>, T)| !needle.is_empty())
            .collect();
        let mut by_anchor: HashMap<&[u8], BTreeSet<usize>> = HashMap::new();
        for needle in needles.keys() {
            let anchor = &needle[..needle.len().min(ANCHOR)];
            by_anchor.entry(anchor).or_default().insert(needle.len());
        }
        let (anchors, lengths): (Vec<&[u8]>, _) = by_anchor.into_iter().unzip();
        // There are many needles and little text, so the quickest kind to build is the best.
        let anchors = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .dense_depth(1)
            .build(anchors)
            .expect("memory runs out before the automaton's two billion states do");
        Self {
            needles,
            anchors,
            lengths,
        }
    }

    /// Every occurrence of every needle, those that overlap too.
    pub(crate) fn find<'a>(
        &'a self,
        bytes: &'a [u8],
    ) -> impl Iterator<Item = (Range<usize>, &'a T)> {
        self.anchors
            .find_overlapping_iter(bytes)
            .flat_map(move |anchor| {
                let lengths = self.lengths[anchor.pattern()].iter();
                lengths.filter_map(move |length| {
                    let span = anchor.start()..anchor.start() + length;
                    Some((span.clone(), self.needles.get(bytes.get(span)?)?))
                })
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_long_needles_with_one_start_apart() {
        let needles = Needles::new([
            ("postgres://app:first@db", 1),
            ("postgres://app:fifth@db", 2),
            ("db", 3),
        ]);
        let found: Vec<_> = needles.find(b"at postgres://app:fifth@db").collect();
        assert_eq!(found, [(3..26, &2), (24..26, &3)]);
    }
}
