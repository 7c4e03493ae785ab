//! From a path to text: compression, byte order marks and UTF-16.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use super::{is_stdin, name_of};

pub(crate) const MIB: usize = 1 << 20;
const FILE_LIMIT: usize = 1024 * MIB;
/// Lower than for a file, because a stream's size is known only once it is in memory.
pub(crate) const STREAM_LIMIT: usize = 256 * MIB;

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
const ZSTD_MAGIC: &[u8] = &[0x28, 0xb5, 0x2f, 0xfd];

/// Reads a file, or standard input for `-`.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    read_bytes(path)
        .and_then(decode)
        .with_context(|| format!("cannot read {}", name_of(path)))
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    if is_stdin(path) {
        return read_limited(io::stdin().lock(), STREAM_LIMIT);
    }
    let mut file = File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            anyhow!("there is no such file; check the path")
        }
        _ => error.into(),
    })?;
    let metadata = file.metadata()?;
    ensure!(!metadata.is_dir(), "it is a folder; name a file");
    if !metadata.is_file() {
        return read_limited(file, STREAM_LIMIT);
    }
    ensure!(metadata.len() <= FILE_LIMIT as u64, too_large(FILE_LIMIT));
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn read_limited(mut reader: impl Read, limit: usize) -> Result<Vec<u8>> {
    // Pieces are joined at the end: a vector that doubles would need three times the limit.
    const PIECE: usize = 4 * MIB;
    let mut pieces = Vec::new();
    loop {
        let mut piece = Vec::with_capacity(if pieces.is_empty() { 0 } else { PIECE });
        let size = reader.by_ref().take(PIECE as u64).read_to_end(&mut piece)?;
        ensure!(pieces.len() * PIECE + size <= limit, too_large(limit));
        if size < PIECE && pieces.is_empty() {
            return Ok(piece);
        }
        pieces.push(piece);
        if size < PIECE {
            let mut bytes = Vec::new();
            bytes.try_reserve_exact(pieces.iter().map(Vec::len).sum())?;
            for piece in pieces {
                bytes.extend(piece);
            }
            return Ok(bytes);
        }
    }
}

fn too_large(limit: usize) -> String {
    format!(
        "it is larger than the limit of {} MiB; split it up",
        limit / MIB
    )
}

pub(crate) fn decode(bytes: Vec<u8>) -> Result<String> {
    let mut text = to_text(decompress(bytes)?)?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

fn decompress(bytes: Vec<u8>) -> Result<Vec<u8>> {
    if bytes.starts_with(GZIP_MAGIC) {
        read_limited(flate2::read::MultiGzDecoder::new(&*bytes), STREAM_LIMIT)
            .context("cannot decompress it (gzip)")
    } else if bytes.starts_with(ZSTD_MAGIC) {
        let frames = ZstdFrames(Some(StreamingDecoder::new(&*bytes)?));
        read_limited(frames, STREAM_LIMIT).context("cannot decompress it (zstd)")
    } else {
        Ok(bytes)
    }
}

/// A file may hold several frames, and the decoder stops after one.
struct ZstdFrames<'a>(Option<StreamingDecoder<&'a [u8], FrameDecoder>>);

impl Read for ZstdFrames<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(frame) = &mut self.0 {
            let size = frame.read(buffer)?;
            if size > 0 || buffer.is_empty() {
                return Ok(size);
            }
            let rest = Some(*frame.get_ref()).filter(|rest| !rest.is_empty());
            self.0 = rest
                .map(StreamingDecoder::new)
                .transpose()
                .map_err(io::Error::other)?;
        }
        Ok(0)
    }
}

fn to_text(bytes: Vec<u8>) -> Result<String> {
    let unit: fn([u8; 2]) -> u16 = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => u16::from_be_bytes,
        _ => {
            return String::from_utf8(bytes).map_err(|error| {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = valid.iter().filter(|byte| **byte == b'\n').count() + 1;
                anyhow!("line {line} is not UTF-8; save the file as UTF-8")
            });
        }
    };
    let (pairs, odd) = bytes.as_chunks();
    match char::decode_utf16(pairs.iter().copied().map(unit)).collect() {
        Ok(text) if odd.is_empty() => Ok(text),
        _ => bail!("it is broken UTF-16; save the file as UTF-8"),
    }
}
