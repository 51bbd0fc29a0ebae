//! Collections of samples of any kind.

use ndarray::ArrayRef2;
use rayon::prelude::*;

/// A table of features with a row for each sample. Any 2-D `f32` array or view dereferences to it.
pub type Table = ArrayRef2<f32>;

/// Samples that a classifier can be run on: the rows of a [`Table`], or the items of a slice.
pub trait Samples: Sync {
    /// One sample.
    type Sample: ?Sized;

    /// Applies `measure` to every sample and its index, in parallel, and returns the results in order.
    fn measure<R: Send>(&self, measure: impl Fn(usize, &Self::Sample) -> R + Sync + Send) -> Vec<R>;
}

const SAMPLES_PER_TASK: usize = 1024;

impl<T: Sync> Samples for [T] {
    type Sample = T;

    fn measure<R: Send>(&self, measure: impl Fn(usize, &T) -> R + Sync + Send) -> Vec<R> {
        self.par_iter()
            .enumerate()
            .with_min_len(SAMPLES_PER_TASK)
            .map(|(index, sample)| measure(index, sample))
            .collect()
    }
}

impl Samples for Table {
    type Sample = [f32];

    fn measure<R: Send>(&self, measure: impl Fn(usize, &[f32]) -> R + Sync + Send) -> Vec<R> {
        let table = self.view();
        let rows = (0..table.nrows()).into_par_iter().with_min_len(SAMPLES_PER_TASK);
        let measure_row = |buffer: &mut Vec<f32>, index| {
            let row = table.row(index);
            measure(
                index,
                row.as_slice().unwrap_or_else(|| {
                    buffer.clear();
                    buffer.extend(row);
                    buffer
                }),
            )
        };
        rows.map_init(Vec::new, measure_row).collect()
    }
}
