//! Writing results as CSV.

use std::io::{self, Write};

use rayon::prelude::*;

use crate::plan::folded;
use crate::text::is_formula;
use crate::{TextColumn, number};

/// The rows that one thread formats at a time.
const CHUNK_ROWS: usize = 2048;

/// Writes rows of cells as CSV, with one write to the output a row.
///
/// Text is quoted where it must be. Text that a spreadsheet would run as a formula gets an apostrophe in front, which
/// this crate's reader takes off again. Numbers such as `-1` are left as they are.
///
/// ```
/// let mut writer = skewboost_io::CsvWriter::new(Vec::new());
/// writer.row(["a,b.png", "=1+1", "-1"])?;
/// assert_eq!(writer.finish()?, b"\"a,b.png\",'=1+1,-1\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct CsvWriter<W> {
    output: W,
    line: Vec<u8>,
}

impl<W: Write> CsvWriter<W> {
    /// A writer that has written nothing yet.
    pub fn new(output: W) -> Self {
        Self { output, line: Vec::new() }
    }

    /// Writes the header or a row.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> io::Result<()> {
        self.line.clear();
        for (column, cell) in cells.into_iter().enumerate() {
            if column > 0 {
                self.line.push(b',');
            }
            push_text(&mut self.line, cell.as_ref());
        }
        // One empty cell must not look like a blank line.
        self.line.extend_from_slice(if self.line.is_empty() { b"\"\"\n" } else { b"\n" });
        self.output.write_all(&self.line)
    }

    /// Flushes the output and hands it back.
    pub fn finish(mut self) -> io::Result<W> {
        self.output.flush()?;
        Ok(self.output)
    }
}

/// Writes `score,accepted` and kept columns as CSV, formatting in parallel. [`TableReader`](crate::TableReader) has an
/// example.
///
/// Scores get the fewest digits that read back exactly. `accepted` is 1 for a score of at least 0, and otherwise 0, also
/// for NaN. Text is written as by [`CsvWriter`].
#[derive(Debug)]
pub struct DecisionWriter<W> {
    csv: CsvWriter<W>,
    chunks: Vec<Vec<u8>>,
}

impl<W: Write> DecisionWriter<W> {
    /// Writes the header. A kept column whose name is taken, such as `score`, becomes `input_score`.
    pub fn new(output: W, kept_names: &[String]) -> io::Result<Self> {
        let mut header = vec!["score".to_owned(), "accepted".to_owned()];
        for name in kept_names {
            let mut name = name.clone();
            while header.iter().any(|taken| folded(taken) == folded(&name)) {
                name.insert_str(0, "input_");
            }
            header.push(name);
        }
        let mut csv = CsvWriter::new(output);
        csv.row(&header)?;
        Ok(Self { csv, chunks: Vec::new() })
    }

    /// Writes a row for each score. Each kept column must have a cell for each.
    pub fn write(&mut self, scores: &[f64], kept: &[TextColumn]) -> io::Result<()> {
        if let Some(column) = kept.iter().find(|column| column.len() != scores.len()) {
            let reason = format!("a kept column has {} cells for {} scores", column.len(), scores.len());
            return Err(io::Error::new(io::ErrorKind::InvalidInput, reason));
        }
        self.chunks.resize(scores.len().div_ceil(CHUNK_ROWS), Vec::new());
        self.chunks.par_iter_mut().zip(scores.par_chunks(CHUNK_ROWS)).enumerate().for_each(|(i, (chunk, scores))| {
            // Neighbouring vectors share a cache line, so each grows in a local.
            let mut text = std::mem::take(chunk);
            text.clear();
            for (row, &score) in (i * CHUNK_ROWS..).zip(scores) {
                push_decision(&mut text, score, kept.iter().filter_map(|column| column.get(row)));
            }
            *chunk = text;
        });
        self.chunks.iter().try_for_each(|text| self.csv.output.write_all(text))
    }

    /// Flushes the output and hands it back.
    pub fn finish(self) -> io::Result<W> {
        self.csv.finish()
    }
}

fn push_decision<'a>(line: &mut Vec<u8>, score: f64, kept: impl Iterator<Item = &'a [u8]>) {
    line.extend_from_slice(zmij::Buffer::new().format(score).as_bytes());
    line.extend_from_slice(&[b',', b'0' + u8::from(score >= 0.0)]);
    for cell in kept {
        line.push(b',');
        push_text(line, cell);
    }
    line.push(b'\n');
}

fn push_text(line: &mut Vec<u8>, text: &[u8]) {
    // Semicolons and tabs are quoted too, since some spreadsheets split on them.
    let needs_quotes = text.iter().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r' | b';' | b'\t'))
        || text.trim_ascii().len() < text.len();
    if needs_quotes {
        line.push(b'"');
    }
    if is_formula(text) && !number::is_number(text) {
        line.push(b'\'');
    }
    for &byte in text {
        if byte == b'"' {
            line.push(b'"');
        }
        line.push(byte);
    }
    if needs_quotes {
        line.push(b'"');
    }
}
