//! Splitting text into rows and cells.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memrchr};

use crate::MAX_COLUMNS;
use crate::error::{Fault, Problem};
use crate::number::{self, Mark};
use crate::text::is_formula;

/// As a separator, this stands for any run of spaces and tabs.
pub(super) const SPACES: u8 = b' ';

/// A cell as it is in the file, with its quotes but without the spaces around it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Cell<'a>(pub(super) &'a [u8]);

impl<'a> Cell<'a> {
    #[inline(always)]
    pub(super) fn text(self) -> Cow<'a, [u8]> {
        let (text, is_quoted) = match self.0 {
            [b'"', inner @ .., b'"'] => (inner, true),
            bare => (bare, false),
        };
        let text = text.strip_prefix(b"'").filter(|rest| is_formula(rest)).unwrap_or(text);
        if is_quoted && text.contains(&b'"') { Cow::Owned(undouble_quotes(text)) } else { Cow::Borrowed(text) }
    }

    pub(super) fn is_empty(self) -> bool {
        self.text().trim_ascii().is_empty()
    }
}

fn undouble_quotes(text: &[u8]) -> Vec<u8> {
    let mut is_first_of_pair = false;
    let keep = |&byte: &u8| {
        is_first_of_pair = byte == b'"' && !is_first_of_pair;
        !is_first_of_pair
    };
    text.iter().copied().filter(keep).collect()
}

/// A place in text whose lines end in LF or CRLF.
#[derive(Debug, Clone)]
pub(super) struct Cursor<'a> {
    pub(super) rest: &'a [u8],
    pub(super) line: u64,
    pub(super) separator: u8,
}

impl<'a> Cursor<'a> {
    /// Skips blank lines and rows of empty cells, and tells whether a row follows.
    #[inline]
    pub(super) fn find_row(&mut self) -> bool {
        // Most rows start with a number.
        if self.rest.first().is_some_and(|&byte| matches!(byte, b'-'..=b'9')) {
            return true;
        }
        loop {
            let is_filler = |&byte: &u8| byte == self.separator || byte == b'"' || self.is_padding(byte);
            let (filler, rest) = self.rest.split_at(self.rest.iter().take_while(|byte| is_filler(byte)).count());
            let ends_here = matches!(rest, [] | [b'\n', ..]);
            if !ends_here || !self.is_blank(filler) {
                return true;
            }
            self.rest = rest.get(1..).unwrap_or_default();
            if rest.is_empty() {
                return false;
            }
            self.line += 1;
        }
    }

    /// A lone `""` is how a table of one column writes a missing value.
    fn is_blank(&self, line: &[u8]) -> bool {
        let is_empty = |cell: &[u8]| matches!(cell.trim_ascii(), b"" | b"\"\"");
        line.trim_ascii() != b"\"\"" && line.split(|&byte| byte == self.separator).all(is_empty)
    }

    pub(super) fn skip_line(&mut self) {
        self.rest = memchr(b'\n', self.rest).map_or(&[], |end| &self.rest[end + 1..]);
        self.line += 1;
    }

    /// All the cells of the row that starts here.
    pub(super) fn row(&mut self) -> Result<Vec<Cell<'a>>, Fault> {
        let mut cells = Vec::new();
        while cells.len() < MAX_COLUMNS {
            let (cell, is_last) = self.cell()?;
            cells.push(cell);
            if is_last {
                return Ok(cells);
            }
        }
        Err(Problem::TooManyColumns.at(self.line))
    }

    /// The next cell, and whether it ends its row.
    #[inline(always)]
    pub(super) fn cell(&mut self) -> Result<(Cell<'a>, bool), Fault> {
        let (start, line) = (self.skip_padding(self.rest), self.line);
        let length = if start.first() == Some(&b'"') {
            let length = quoted_length(start).ok_or_else(|| Problem::BadQuote.at(line))?;
            self.line += start[..length].iter().filter(|&&byte| byte == b'\n').count() as u64;
            length
        } else {
            let ends_cell = |&byte: &u8| byte == b'\n' || self.separates(byte);
            start.iter().position(ends_cell).unwrap_or(start.len())
        };
        let is_last = self.end_cell(&start[length..]).ok_or_else(|| Problem::BadQuote.at(line))?;
        Ok((Cell(start[..length].trim_ascii_end()), is_last))
    }

    /// As [`Self::cell`] with the cell's value, in one pass, if it is a plain number. Otherwise nothing is consumed.
    #[inline(always)]
    pub(super) fn plain_number(&mut self, mark: Mark) -> Option<(f64, Cell<'a>, bool)> {
        let start = self.skip_padding(self.rest);
        let (value, length) = number::parse_prefix(start, mark)?;
        Some((value, Cell(&start[..length]), self.end_cell(&start[length..])?))
    }

    /// If a cell can end where `after` starts, moves to the next one and tells whether the row has ended.
    #[inline(always)]
    fn end_cell(&mut self, after: &'a [u8]) -> Option<bool> {
        let (rest, is_last) = match after {
            [byte, rest @ ..] if *byte == self.separator && *byte != SPACES => (rest, false),
            _ => match self.skip_padding(after) {
                [] => (&[][..], true),
                [b'\n', rest @ ..] => (rest, true),
                [byte, rest @ ..] if *byte == self.separator => (rest, false),
                rest if self.separates(after[0]) => (rest, false),
                _ => return None,
            },
        };
        self.rest = rest;
        self.line += u64::from(is_last);
        Some(is_last)
    }

    #[inline]
    fn separates(&self, byte: u8) -> bool {
        byte == self.separator || (self.separator == SPACES && byte == b'\t')
    }

    #[inline]
    fn is_padding(&self, byte: u8) -> bool {
        byte <= b' ' && (byte == b' ' || byte == b'\r' || (byte == b'\t' && self.separator != b'\t'))
    }

    #[inline]
    fn skip_padding(&self, text: &'a [u8]) -> &'a [u8] {
        &text[text.iter().take_while(|&&byte| self.is_padding(byte)).count()..]
    }

    /// The length of the whole rows that follow: up to the last line end outside quotes.
    pub(super) fn whole_rows_length(&self) -> usize {
        let text = self.rest;
        let (mut length, mut position) = (0, 0);
        loop {
            let quote = memchr_iter(b'"', &text[position..]).map(|at| position + at).find(|&at| self.opens_cell(at));
            let unquoted = &text[position..quote.unwrap_or(text.len())];
            length = memrchr(b'\n', unquoted).map_or(length, |line_end| position + line_end + 1);
            match quote.and_then(|quote| Some(quote + quoted_length(&text[quote..])?)) {
                Some(after_quotes) => position = after_quotes,
                None => return length,
            }
        }
    }

    /// A quote inside a cell, as in `5" disk`, is an ordinary character.
    fn opens_cell(&self, position: usize) -> bool {
        let before = self.rest[..position].iter().rfind(|&&byte| self.separates(byte) || !self.is_padding(byte));
        before.is_none_or(|&byte| byte == b'\n' || self.separates(byte))
    }
}

/// The length, with both quotes, of the quoted cell that `text` starts with.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut length = 0;
    while text.get(length) == Some(&b'"') {
        length += memchr(b'"', &text[length + 1..])? + 2;
    }
    Some(length)
}
