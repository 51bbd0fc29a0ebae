//! Scoring the rows of a table.
//!
//! Each term's value is rounded to a multiple of [`UNIT`]. Sums of such values are exact, so they can be taken in any
//! order and in integer vector lanes, and a row gets the same score alone as in a batch.

mod forest;
mod inputs;
mod kernel;
#[cfg(test)]
mod tests;
mod walk;

use std::fmt;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use skewboost_data::{Samples, Table};
use skewboost_weak::Classifier;

use self::forest::Forest;
use crate::{Model, Term};

/// About 6e-8.
const UNIT: f64 = 1.0 / (1 << 24) as f64;

/// Fewer rows are scored one by one.
const FEWEST_ROWS: usize = 8;

pub(crate) fn rounded(value: f64) -> f64 {
    // At this size a float has no digits below the unit.
    const LARGE: f64 = UNIT * (3u64 << 51) as f64;
    (value + LARGE) - LARGE
}

fn sum<'a, C: Classifier + 'a>(terms: impl IntoIterator<Item = &'a Term<C>>, row: &[f32]) -> f64 {
    terms.into_iter().map(|term| rounded(term.value(row))).sum()
}

pub(crate) fn score<C: Classifier>(model: &Model<C>, row: &[f32]) -> f64 {
    if model.exits().is_empty() { sum(model.terms(), row) + model.bias() } else { model.score(row) }
}

/// One model's trees as they are laid out for batches, from the first batch on.
#[derive(Clone, Default)]
pub(crate) struct Layout(OnceLock<Arc<Forest>>);

impl Layout {
    pub(crate) fn scores<C: Classifier>(&self, model: &Model<C>, table: &Table) -> Vec<f64> {
        if !model.exits().is_empty() || table.nrows() < FEWEST_ROWS {
            return table.measure(|_, row| score(model, row));
        }
        // Fresh zeroed memory would be mapped twice: once to be read, and again to be written.
        let mut scores: Vec<f64> = rayon::iter::repeat_n(0.0, table.nrows()).with_min_len(1 << 16).collect();
        let forest = self.0.get_or_init(|| Arc::new(Forest::new(model.terms(), table.ncols())));
        forest.add_votes(model.terms(), table, model.bias(), &mut scores);
        scores
    }
}

/// It follows from the model, so it makes no difference between two.
impl PartialEq for Layout {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Layout").finish_non_exhaustive()
    }
}

/// Adds the terms' values to each row's sum.
pub(crate) fn add_votes<C: Classifier>(terms: &[Term<C>], table: &Table, sums: &mut [f64]) {
    Forest::new(terms, table.ncols()).add_votes(terms, table, 0.0, sums);
}
