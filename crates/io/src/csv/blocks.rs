//! Cutting a stream of text into blocks of whole rows, which threads can parse apart.

use std::io::Read;

use memchr::{memchr, memchr_iter, memrchr};

use super::cursor::Cursor;
use crate::MAX_LINE_BYTES;
use crate::error::{Fault, Problem};
use crate::input::Stream;

/// Small enough that a block is still in the cache when it is parsed.
const BLOCK_BYTES: usize = 256 << 10;

/// Whole rows.
pub(super) struct Block {
    pub(super) text: Vec<u8>,
    pub(super) first_line: u64,
    pub(super) lines: usize,
}

pub(super) struct Blocks {
    stream: Stream,
    stream_has_ended: bool,
    /// Text that was read but is in no block yet. It starts a row, on `line`.
    pending: Vec<u8>,
    line: u64,
}

impl Blocks {
    pub(super) fn new(stream: Stream) -> Self {
        Self { stream, stream_has_ended: false, pending: Vec::new(), line: 1 }
    }

    pub(super) fn are_exhausted(&self) -> bool {
        self.stream_has_ended && self.pending.is_empty()
    }

    /// Whole lines from the start of the text, at least `lines` of them if it can. They stay pending.
    pub(super) fn head(&mut self, lines: usize) -> Result<&[u8], Fault> {
        let mut text = Vec::new();
        while !self.stream_has_ended && count_lines(&text) < lines && text.len() <= MAX_LINE_BYTES {
            self.read_more(&mut text)?;
            if memchr(0, &text).is_some() {
                return Err(Problem::NotText.into());
            }
        }
        let length = if self.stream_has_ended {
            text.len()
        } else {
            memrchr(b'\n', &text).ok_or_else(|| Problem::LineTooLong.at(1))? + 1
        };
        self.pending = text;
        Ok(&self.pending[..length])
    }

    /// Drops the first `bytes` of the head.
    pub(super) fn skip(&mut self, bytes: usize) {
        self.line += count_lines(&self.pending[..bytes]) as u64;
        self.pending.drain(..bytes);
    }

    /// The next block. There are none after a fault.
    pub(super) fn next(&mut self, separator: u8) -> Option<Result<Block, Fault>> {
        let block = (!self.are_exhausted()).then(|| self.read_block(separator))?;
        self.stream_has_ended |= block.is_err();
        Some(block)
    }

    fn read_block(&mut self, separator: u8) -> Result<Block, Fault> {
        let (mut text, line) = (std::mem::take(&mut self.pending), self.line);
        while !self.stream_has_ended {
            let length = Cursor { rest: &text, line, separator }.whole_rows_length();
            if length > 0 {
                self.pending = text.split_off(length);
                break;
            }
            if text.len() > MAX_LINE_BYTES {
                return Err(Problem::LineTooLong.at(line));
            }
            self.read_more(&mut text)?;
        }
        let lines = count_lines(&text);
        self.line += lines as u64;
        Ok(Block { text, first_line: line, lines })
    }

    /// Doubles `text`, so that scanning a long row again and again takes linear time in all.
    fn read_more(&mut self, text: &mut Vec<u8>) -> Result<(), Fault> {
        let start = text.len();
        let wanted = start.max(BLOCK_BYTES).min(MAX_LINE_BYTES + 1 - start);
        text.reserve_exact(wanted);
        self.stream_has_ended = self.stream.by_ref().take(wanted as u64).read_to_end(text)? < wanted;
        replace_lone_returns(&mut text[start.saturating_sub(1)..]);
        Ok(())
    }
}

pub(super) fn count_lines(text: &[u8]) -> usize {
    memchr_iter(b'\n', text).count()
}

/// Old Mac programs end lines with CR alone. The last byte waits until the one after it is known.
fn replace_lone_returns(text: &mut [u8]) {
    let is_lone = |byte: u8, next: u8| (byte == b'\r') & (next != b'\n');
    let Some(first) = memchr(b'\r', text) else { return };
    // Without an early exit this search vectorises, which matters for CRLF.
    if text[first..].iter().zip(&text[first + 1..]).fold(false, |found, (&byte, &next)| found | is_lone(byte, next)) {
        for i in first..text.len() - 1 {
            if is_lone(text[i], text[i + 1]) {
                text[i] = b'\n';
            }
        }
    }
}
