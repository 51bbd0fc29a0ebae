//! NumPy arrays. Each thread reads its own chunk of rows, and decodes the features straight into their place.

mod dtype;
mod header;

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;

use crate::error::Fault;
use crate::input::{self, Stream};
use crate::labels::Labels;
use crate::plan::{LabelUse, Plan, Request, folded};
use crate::reader::Extent;
use crate::rows::{Part, Row, Rows};
use dtype::Dtype;
use header::{Header, bad};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// Small enough that a chunk is still in the cache when it is decoded.
const CHUNK_BYTES: usize = 256 << 10;
const BATCH_CHUNKS: usize = 16;

pub(crate) struct NpySource {
    file: File,
    /// Where the elements start in `file`.
    start: u64,
    header: Header,
    next_row: usize,
}

impl NpySource {
    /// `stream` is the file at `path`, after its magic.
    pub(crate) fn open(path: &Path, mut stream: Stream, request: &Request) -> Result<(Self, Plan), Fault> {
        let header = Header::read(&mut stream)?;
        let (file, start) = if input::size(path).is_some() {
            (File::open(path)?, header.length)
        } else {
            // A pipe cannot be read out of order, as a column-major array must be.
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut stream, &mut copy)?;
            (copy, 0)
        };
        let found = u128::from(file.metadata()?.len().saturating_sub(start));
        let expected = header.rows as u128 * header.row_bytes() as u128;
        if found != expected {
            let cause = if found < expected { "it is cut off" } else { "something follows the array" };
            return Err(bad(format!("{cause} ({found} bytes of data, where its shape takes {expected})")).into());
        }
        // Only now, as a damaged header may claim a million columns to name.
        let plan = Plan::new(column_names(header.columns, request), None, request)?;
        Ok((Self { file, start, header, next_row: 0 }, plan))
    }

    pub(crate) fn read(&mut self, extent: Extent, plan: &Plan, labels: &mut Labels) -> Result<Rows, Fault> {
        let (with_lines, chunk_rows, first) = (extent == Extent::Batch, self.chunk_rows(), self.next_row);
        self.next_row = match extent {
            Extent::Whole => self.header.rows,
            Extent::Batch => self.header.rows.min(first + BATCH_CHUNKS * chunk_rows),
        };
        let width = plan.features.len();
        let mut rows = Rows::new(plan, with_lines);
        rows.features = vec![0.0; (self.next_row - first) * width];

        let mut unfilled = &mut rows.features[..];
        let chunks = (first..self.next_row).step_by(chunk_rows).map(|start| {
            let range = start..self.next_row.min(start + chunk_rows);
            let features = unfilled.split_off_mut(..range.len() * width).unwrap_or_default();
            (range, features)
        });
        let read_chunk = |bytes: &mut Vec<u8>, (range, features): (Range<usize>, &mut [f32])| {
            let mut part = Part::new(plan, with_lines);
            let read = self.read_rows(range.clone(), bytes).map_err(Fault::from);
            part.fault = read.and_then(|()| self.decode(bytes, range, plan, features, &mut part)).err();
            part
        };
        let parts: Vec<Part> = chunks.collect::<Vec<_>>().into_par_iter().map_init(Vec::new, read_chunk).collect();
        parts.into_iter().try_for_each(|part| rows.append(part, labels))?;
        Ok(rows)
    }

    /// A column-major chunk takes a read for each column, so it must be tall enough to be worth them.
    fn chunk_rows(&self) -> usize {
        let fewest = if self.header.is_column_major { 256 } else { 1 };
        (CHUNK_BYTES / self.header.row_bytes()).max(fewest)
    }

    /// Fills `bytes` with the rows, in row-major and little-endian order.
    fn read_rows(&self, rows: Range<usize>, bytes: &mut Vec<u8>) -> io::Result<()> {
        let Header { dtype, columns, .. } = self.header;
        let offset = |element: usize| self.start + (element * dtype.size) as u64;
        bytes.resize(rows.len() * self.header.row_bytes(), 0);
        if self.header.is_column_major {
            let mut elements = vec![0; rows.len() * dtype.size];
            for column in 0..columns {
                read_at(&self.file, &mut elements, offset(column * self.header.rows + rows.start))?;
                (dtype.scatter)(&elements, &mut bytes[column * dtype.size..], columns);
            }
        } else {
            read_at(&self.file, bytes, offset(rows.start * columns))?;
        }
        if self.header.is_big_endian {
            bytes.chunks_exact_mut(dtype.size).for_each(<[u8]>::reverse);
        }
        Ok(())
    }

    fn decode(
        &self,
        bytes: &[u8],
        rows: Range<usize>,
        plan: &Plan,
        mut features: &mut [f32],
        part: &mut Part,
    ) -> Result<(), Fault> {
        let dtype = &self.header.dtype;
        let runs: Vec<&[usize]> = plan.features.chunk_by(|left, right| left + 1 == *right).collect();
        for (row, bytes) in rows.zip(bytes.chunks_exact(self.header.row_bytes())) {
            for run in &runs {
                let place = features.split_off_mut(..run.len()).unwrap_or_default();
                (dtype.features)(&bytes[run[0] * dtype.size..], place);
            }
            part.push(&ArrayRow { bytes, dtype }, row as u64 + 1, plan)?;
        }
        Ok(())
    }
}

struct ArrayRow<'a> {
    bytes: &'a [u8],
    dtype: &'a Dtype,
}

impl Row for ArrayRow<'_> {
    #[inline]
    fn number(&self, column: usize) -> f64 {
        (self.dtype.number)(&self.bytes[column * self.dtype.size..])
    }

    #[inline]
    fn text(&self, column: usize) -> Cow<'_, [u8]> {
        // The usual labels need no formatting.
        match self.number(column) {
            0.0 => Cow::Borrowed(b"0"),
            1.0 => Cow::Borrowed(b"1"),
            -1.0 => Cow::Borrowed(b"-1"),
            number => Cow::Owned(number.to_string().into_bytes()),
        }
    }
}

/// `f0`, `f1` and so on, and the label last, unless the request names that column or takes another as the label.
fn column_names(columns: usize, request: &Request) -> Vec<String> {
    let mut names: Vec<String> = (0..columns).map(|column| format!("f{column}")).collect();
    let is_wanted = |name: &String| request.names().any(|wanted| folded(wanted) == *name);
    let mut has_label = !names.contains(&folded(request.label)) && !names.last().is_some_and(is_wanted);
    if request.score().is_some() && !names.iter().any(is_wanted) {
        has_label = columns > request.numbers.len() || request.label_use == LabelUse::Classes && columns > 1;
        let numbers = request.numbers.iter().chain(&request.optional_number);
        names.iter_mut().zip(numbers).for_each(|(name, number)| *name = (*number).into());
    }
    if has_label {
        names[columns - 1] = request.label.into();
    }
    names
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(not(unix))]
fn read_at(mut file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    use std::io::{Read, Seek};

    static POSITION: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = POSITION.lock();
    file.seek(io::SeekFrom::Start(offset))?;
    file.read_exact(bytes)
}
