//! The header of a `.npy` file, such as `{'descr': '<f4', 'fortran_order': False, 'shape': (1000, 51), }`.
//!
//! The `.npy` crates parse any Python literal, which takes them seconds on a header with twenty open brackets.

use std::io::{ErrorKind, Read};

use super::MAGIC;
use super::dtype::Dtype;
use crate::MAX_COLUMNS;
use crate::error::Problem;

/// A plain array's header takes about a hundred bytes.
const MAX_HEADER_BYTES: usize = 1 << 16;

#[derive(Debug)]
pub(super) struct Header {
    pub(super) dtype: Dtype,
    pub(super) is_big_endian: bool,
    pub(super) is_column_major: bool,
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// Where the elements start in the file.
    pub(super) length: u64,
}

impl Header {
    /// Reads from just after the magic to the first element.
    pub(super) fn read(stream: &mut impl Read) -> Result<Self, Problem> {
        let mut read = |bytes: &mut [u8]| match stream.read_exact(bytes) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(bad("its header is cut off")),
            result => Ok(result?),
        };
        let (mut version, mut length) = ([0; 2], [0; 4]);
        read(&mut version)?;
        let length_bytes = match version[0] {
            1 => 2,
            2 | 3 => 4,
            major => return Err(bad(format!("its format version is {major}"))),
        };
        read(&mut length[..length_bytes])?;
        let length = u32::from_le_bytes(length) as usize;
        if length > MAX_HEADER_BYTES {
            return Err(bad("its header is damaged"));
        }
        let mut text = vec![0; length];
        read(&mut text)?;
        Self::parse(&String::from_utf8_lossy(&text), MAGIC.len() + version.len() + length_bytes + length)
    }

    fn parse(text: &str, length: usize) -> Result<Self, Problem> {
        let text: String = text.chars().filter(|c| !c.is_whitespace() && !matches!(c, '\'' | '"')).collect();
        let value = |key: &str, end: &[char]| {
            text.split_once(key)
                .and_then(|(_, rest)| rest.split(end).next())
                .ok_or_else(|| bad("its header is damaged"))
        };
        let descr = value("descr:", &[',', '}'])?;
        let dtype = Dtype::from_code(descr.trim_start_matches(['<', '>', '|', '='])).ok_or_else(|| {
            bad("its elements are not plain numbers; convert it with .astype('float32') before saving")
        })?;
        let is_column_major = match value("fortran_order:", &[',', '}'])? {
            "True" => true,
            "False" => false,
            _ => return Err(bad("its header is damaged")),
        };
        let shape: Result<Vec<usize>, _> = value("shape:(", &[')'])?.split_terminator(',').map(str::parse).collect();
        let (rows, columns) = match shape.map_err(|_| bad("its header is damaged"))?[..] {
            [_, 0] => return Err(bad("it has no columns")),
            [_, columns] if columns > MAX_COLUMNS => return Err(Problem::TooManyColumns),
            [rows, columns] => (rows, columns),
            [rows] => (rows, 1),
            ref other => return Err(bad(format!("it has {} dimensions, and a table has 2", other.len()))),
        };
        Ok(Self { dtype, is_big_endian: descr.starts_with('>'), is_column_major, rows, columns, length: length as u64 })
    }

    pub(super) fn row_bytes(&self) -> usize {
        self.columns * self.dtype.size
    }
}

pub(super) fn bad(reason: impl Into<String>) -> Problem {
    Problem::BadArray(reason.into())
}
