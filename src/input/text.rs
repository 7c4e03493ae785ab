//! From a path to text, within a limit on its size.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::{is_stdin, name_of};

pub(crate) const MIB: usize = 1 << 20;
const FILE_LIMIT: usize = 1024 * MIB;
/// Lower than for a file, because a stream's size is known only once it is in memory.
pub(crate) const STREAM_LIMIT: usize = 256 * MIB;

/// The error for a file in another encoding. Its bytes can show that the file is of no interest.
pub(crate) struct NotUtf8(std::string::FromUtf8Error);

impl NotUtf8 {
    pub(crate) fn mentions(&self, word: &str) -> bool {
        // Without its zeros, UTF-16 that lacks its mark is legible too.
        String::from_utf8_lossy(self.0.as_bytes())
            .replace('\0', "")
            .contains(word)
    }
}

impl fmt::Display for NotUtf8 {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let valid = &self.0.as_bytes()[..self.0.utf8_error().valid_up_to()];
        let line = valid.iter().filter(|byte| **byte == b'\n').count() + 1;
        write!(
            formatter,
            "line {line} is not UTF-8; save the file as UTF-8"
        )
    }
}

/// Without the bytes, which may be a secret.
impl fmt::Debug for NotUtf8 {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Reads a file, or standard input for `-`.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    read(path, whole)
}

/// The same for JSON that a program has indented, which makes two thirds of a large state blanks.
/// Lines keep their numbers, and one that was indented still is.
pub(super) fn read_less_indented(path: &Path) -> Result<String> {
    read(path, less_indented)
}

/// Moves what is wanted of a stream into a vector.
type Transfer = fn(&mut dyn Read, &mut Vec<u8>) -> io::Result<()>;

fn whole(reader: &mut dyn Read, bytes: &mut Vec<u8>) -> io::Result<()> {
    reader.read_to_end(bytes).map(drop)
}

fn less_indented(reader: &mut dyn Read, bytes: &mut Vec<u8>) -> io::Result<()> {
    const LEVEL: [u8; 4] = *b"    ";
    let mut reader = BufReader::with_capacity(MIB / 16, reader);
    loop {
        let mut rest = reader.fill_buf()?;
        let length = rest.len();
        if length == 0 {
            return Ok(());
        }
        // A line whose start the buffer cuts off merely keeps more of its indentation.
        while let Some(end) = memchr::memchr(b'\n', rest) {
            let (line, next) = rest.split_at(end + 1);
            bytes.extend_from_slice(line);
            let levels = next.as_chunks().0.iter().take_while(|&&it| it == LEVEL);
            rest = &next[(levels.count() * LEVEL.len()).saturating_sub(1)..];
        }
        bytes.extend_from_slice(rest);
        reader.consume(length);
    }
}

fn read(path: &Path, transfer: Transfer) -> Result<String> {
    let text = if is_stdin(path) {
        text_of(io::stdin().lock(), None, transfer)
    } else {
        read_file(path, transfer)
    };
    text.with_context(|| format!("cannot read {}", name_of(path)))
}

pub(crate) fn decode(bytes: Vec<u8>) -> Result<String> {
    text_of(&*bytes, Some(bytes.len()), whole)
}

/// Each line with its number. A carriage return ends a line only in a text with no line feed.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let end = if text.contains('\n') { '\n' } else { '\r' };
    (1..).zip(text.split(end).map(|line| line.trim_end_matches('\r')))
}

fn read_file(path: &Path, transfer: Transfer) -> Result<String> {
    let file = File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => anyhow!("there is no such file; check the path"),
        _ => error.into(),
    })?;
    let metadata = file.metadata()?;
    ensure!(!metadata.is_dir(), "it is a folder; name a file");
    ensure!(metadata.len() <= FILE_LIMIT as u64, too_large(FILE_LIMIT));
    text_of(
        BufReader::new(file),
        metadata.is_file().then_some(metadata.len() as usize),
        transfer,
    )
}

/// `size` is none for a stream.
fn text_of(mut input: impl BufRead, size: Option<usize>, transfer: Transfer) -> Result<String> {
    // Self-managed state backends compress their checkpoints.
    let (input, size): (Box<dyn Read>, _) = match input.fill_buf()? {
        [0x1f, 0x8b, ..] => (Box::new(MultiGzDecoder::new(input)), None),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => (Box::new(zstd::Decoder::with_buffer(input)?), None),
        _ => (Box::new(input), size),
    };
    let utf_8 = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input);
    let limit = size.map_or(STREAM_LIMIT, |_| FILE_LIMIT);
    // A vector that doubles as it grows would take twice the limit. Unused room costs no memory.
    let room = Vec::with_capacity(size.unwrap_or(limit) + 1);
    let mut bytes = read_into(room, utf_8, limit, transfer)?;
    // Shrinking may copy the text, which is worth it only for all the room that a stream was given.
    bytes.shrink_to(size.unwrap_or_default() + 1);
    String::from_utf8(bytes).map_err(|error| anyhow!(NotUtf8(error)))
}

pub(crate) fn read_limited(reader: impl Read, limit: usize) -> Result<Vec<u8>> {
    read_into(Vec::new(), reader, limit, whole)
}

fn read_into(
    mut bytes: Vec<u8>,
    reader: impl Read,
    limit: usize,
    transfer: Transfer,
) -> Result<Vec<u8>> {
    let mut reader = reader.take(limit as u64 + 1);
    transfer(&mut reader, &mut bytes)?;
    ensure!(reader.limit() > 0, too_large(limit));
    Ok(bytes)
}

fn too_large(limit: usize) -> String {
    format!(
        "it is larger than the limit of {} MiB; split it up",
        limit / MIB
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn less_indentation_keeps_each_line_and_all_that_is_inside_it() {
        let text = "{\"z\": 0,\r\n        \"a\":     \"    b\",\n\n  \"c\": 1\n    }";
        let read = text_of(text.as_bytes(), None, less_indented).unwrap();
        assert_eq!(
            read,
            "{\"z\": 0,\r\n \"a\":     \"    b\",\n\n  \"c\": 1\n }"
        );
    }

    #[test]
    fn the_end_of_a_buffer_takes_nothing_from_a_line() {
        const LINE: &str = "\"a\":        \"        b\",";
        let text = format!("\n            {LINE}").repeat(MIB / 8);
        let read = text_of(text.as_bytes(), None, less_indented).unwrap();
        let is_whole = |line: &&str| line.starts_with(' ') && line.trim_start() == LINE;
        assert_eq!(read.lines().filter(is_whole).count(), MIB / 8);
    }
}
