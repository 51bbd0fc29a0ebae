//! A table's features as bytes.

use fearless_simd::{Level, dispatch};
use ndarray::{Array2, Axis};
use rayon::prelude::*;

use crate::edges::EdgeSample;
use crate::{Error, Ladder, Table, Targets};

/// Each value of a table as a code: 0 if it is missing, and otherwise 1 plus the number of edges at or below it.
#[derive(Clone, Debug, PartialEq)]
pub struct Binned {
    /// A row of codes for each column of the table.
    codes: Array2<u8>,
    edges: Vec<Vec<f32>>,
}

impl Binned {
    /// Bins for boosting on these labels. Neighbouring values of one class share a bin, as no best cut parts them.
    pub fn new(table: &Table, targets: &Targets) -> Result<Self, Error> {
        Self::with_sample(table, targets, &EdgeSample::new(targets, true))
    }

    /// Bins that also serve other labels than these: a column with up to 254 values keeps every cut.
    pub fn for_any_labels(table: &Table, targets: &Targets) -> Result<Self, Error> {
        Self::with_sample(table, targets, &EdgeSample::new(targets, false))
    }

    fn with_sample(table: &Table, targets: &Targets, sample: &EdgeSample) -> Result<Self, Error> {
        targets.check_length("rows of features", table.nrows())?;
        let table = table.view();
        let edges_of = |column| {
            let values = table.column(column);
            sample.edges(|row| values[row])
        };
        let edges: Vec<Vec<f32>> = (0..table.ncols()).into_par_iter().map(edges_of).collect();
        let ladders: Vec<Ladder> = edges.iter().map(|edges| Ladder::new(edges)).collect();

        let mut codes = Array2::zeros((table.ncols(), table.nrows()));
        let blocks = table.axis_chunks_iter(Axis(0), Ladder::BLOCK_ROWS);
        let blocks: Vec<_> = blocks.zip(codes.axis_chunks_iter_mut(Axis(1), Ladder::BLOCK_ROWS)).collect();
        blocks.into_par_iter().for_each(|(block, mut codes)| {
            let columns = ladders.iter().zip(codes.rows_mut()).enumerate();
            dispatch!(Level::new(), simd => for (column, (ladder, codes)) in columns {
                ladder.encode(simd, &block, column, codes.into_slice().unwrap_or_default());
            });
        });
        Ok(Self { codes, edges })
    }

    /// Only these rows, in the same bins.
    #[doc(hidden)]
    pub fn select(&self, rows: &[u32]) -> Result<Self, Error> {
        if let Some(&row) = rows.iter().max().filter(|&&row| row as usize >= self.codes.ncols()) {
            return Err(Error::NoSuchRow { row: row as usize, rows: self.codes.ncols() });
        }
        let mut codes = Array2::zeros((self.columns(), rows.len()));
        let columns = codes.as_slice_mut().unwrap_or_default().par_chunks_mut(rows.len().max(1));
        columns.enumerate().for_each(|(column, codes)| {
            let all = self.codes(column);
            codes.par_iter_mut().zip(rows).with_min_len(1 << 14).for_each(|(code, &row)| *code = all[row as usize]);
        });
        Ok(Self { codes, edges: self.edges.clone() })
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.edges.len()
    }

    /// A column's rising edges; none if there is no such column.
    pub fn edges(&self, column: usize) -> &[f32] {
        self.edges.get(column).map_or(&[], Vec::as_slice)
    }

    /// A column's code for each row; none if there is no such column.
    pub fn codes(&self, column: usize) -> &[u8] {
        let rows = self.codes.ncols();
        self.codes.as_slice().and_then(|codes| codes.chunks(rows.max(1)).nth(column)).unwrap_or_default()
    }
}
