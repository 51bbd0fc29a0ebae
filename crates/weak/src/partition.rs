//! The passes over all samples: which leaf each is in, and what follows from that.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

/// Sums are taken chunk by chunk and then in order, so they do not depend on the number of threads.
pub(crate) const CHUNK: usize = 1 << 15;

/// The leaf and class of every sample. The default has no samples.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Partition {
    /// Each sample's cell: twice its leaf, plus 1 for a positive.
    pub(crate) chunks: Vec<Vec<u16>>,
}

impl Partition {
    /// All samples in leaf 0.
    pub fn new(labels: &[bool]) -> Self {
        Self::by(labels, |samples| vec![0; samples.len()])
    }

    /// The samples in the leaves that `leaves` gives for each chunk of them.
    pub(crate) fn by(labels: &[bool], leaves: impl Fn(Range<usize>) -> Vec<u16> + Sync) -> Self {
        let cells = |(chunk, labels): (usize, &[bool])| {
            let mut cells = leaves(chunk * CHUNK..chunk * CHUNK + labels.len());
            dispatch!(Level::new(), _ => for (cell, &label) in cells.iter_mut().zip(labels) {
                *cell = *cell << 1 | u16::from(label);
            });
            cells
        };
        Self { chunks: labels.par_chunks(CHUNK).enumerate().map(cells).collect() }
    }

    /// Calls `apply` on each sample's value, with the entry of `table` for its leaf and class.
    pub fn update(&self, values: &mut [f64], table: &[[f64; 2]], apply: impl Fn(&mut f64, f64) + Sync) {
        let table = table.as_flattened();
        values.par_chunks_mut(CHUNK).zip(&self.chunks).for_each(|(values, cells)| {
            for (value, &cell) in values.iter_mut().zip(cells) {
                if let Some(&entry) = table.get(usize::from(cell)) {
                    apply(value, entry);
                }
            }
        });
    }

    /// Adds `scale` times its leaf's step to each sample's value.
    pub fn add(&self, values: &mut [f64], steps: &[f64], scale: f64) {
        let steps: Vec<[f64; 2]> = steps.iter().map(|step| [scale * step; 2]).collect();
        self.update(values, &steps, |value, step| *value += step);
    }

    /// The weight of each class in each of the `leaves`.
    pub(crate) fn tally(&self, leaves: usize, weights: &[f64]) -> Vec<[f64; 2]> {
        // Neighbouring samples add to different sums, so that one addition need not wait for the last.
        const SUMS: usize = 8;
        let tally_chunk = |(cells, weights): (&Vec<u16>, &[f64])| {
            let mut sums = vec![[0.0; SUMS]; 2 * leaves];
            let mut add = |cells: &[u16], weights: &[f64]| {
                for (lane, (&cell, weight)) in cells.iter().zip(weights).enumerate() {
                    sums[usize::from(cell)][lane] += weight;
                }
            };
            let (cells, weights) = (cells.as_chunks::<SUMS>(), weights.as_chunks::<SUMS>());
            cells.0.iter().zip(weights.0).for_each(|(cells, weights)| add(cells, weights));
            add(cells.1, weights.1);
            sums.iter().map(|sums| sums.iter().sum()).collect()
        };
        let chunks: Vec<Vec<f64>> = self.chunks.par_iter().zip(weights.par_chunks(CHUNK)).map(tally_chunk).collect();
        let total = |cell: usize| chunks.iter().map(|sums| sums[cell]).sum();
        (0..leaves).map(|leaf| [total(2 * leaf), total(2 * leaf + 1)]).collect()
    }
}
