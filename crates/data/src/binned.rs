//! A table's features as bytes.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use ndarray::{Array2, ArrayViewMut2, Axis};
use rayon::prelude::*;

use crate::edges::EdgeSample;
use crate::{Error, Table, Targets, column_slice};

const BLOCK_ROWS: usize = 256;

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
        let blocks: Vec<_> =
            table.axis_chunks_iter(Axis(0), BLOCK_ROWS).zip(codes.axis_chunks_iter_mut(Axis(1), BLOCK_ROWS)).collect();
        blocks.into_par_iter().for_each(|(block, codes)| {
            dispatch!(Level::new(), simd => encode_block(simd, &ladders, &block, codes));
        });
        Ok(Self { codes, edges })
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
        self.codes.as_slice().and_then(|codes| codes.chunks(rows).nth(column)).unwrap_or_default()
    }
}

/// Edges laid out so that two vector comparisons find a code: one picks a rung of sixteen, one counts within it.
struct Ladder {
    rung_ends: [f32; 16],
    rungs: [[f32; 16]; 16],
}

impl Ladder {
    fn new(edges: &[f32]) -> Self {
        // Every value but NaN reaches minus infinity, and none reaches the padding.
        let mut rungs = [[f32::NAN; 16]; 16];
        rungs[0][0] = f32::NEG_INFINITY;
        rungs.as_flattened_mut()[1..=edges.len()].copy_from_slice(edges);
        Self { rung_ends: rungs.map(|rung| rung[15]), rungs }
    }
}

#[inline(always)]
fn encode_block<S: Simd>(simd: S, ladders: &[Ladder], block: &Table, mut codes: ArrayViewMut2<u8>) {
    #[inline(always)]
    fn reached<S: Simd>(simd: S, edges: &[f32; 16], value: f32) -> u32 {
        f32x16::from_slice(simd, edges).simd_le(value).to_bitmask().count_ones()
    }
    let mut buffer = [0.0; BLOCK_ROWS];
    for (column, (ladder, codes)) in ladders.iter().zip(codes.rows_mut()).enumerate() {
        let values = column_slice(block, column, &mut buffer);
        for (code, &value) in codes.into_slice().unwrap_or_default().iter_mut().zip(values) {
            let rung = reached(simd, &ladder.rung_ends, value) % 16;
            *code = (16 * rung + reached(simd, &ladder.rungs[rung as usize], value)) as u8;
        }
    }
}
