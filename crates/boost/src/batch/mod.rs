//! Scoring the rows of a table.
//!
//! Each term's value is rounded to a multiple of [`UNIT`]. Sums of such values are exact, so they can be taken in any
//! order and in integer vector lanes, and a row gets the same score alone as in a batch.

mod forest;
mod kernel;
mod walk;

use skewboost_data::{Samples, Table};
use skewboost_weak::Classifier;

use self::forest::Forest;
use crate::{Model, Term};

/// About 6e-8.
const UNIT: f64 = 1.0 / (1 << 24) as f64;

/// Fewer rows are not worth laying the trees out for.
const FEWEST_ROWS: usize = 16;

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

pub(crate) fn scores<C: Classifier>(model: &Model<C>, table: &Table) -> Vec<f64> {
    if !model.exits().is_empty() || table.nrows() < FEWEST_ROWS {
        return table.measure(|_, row| score(model, row));
    }
    let mut scores = vec![0.0; table.nrows()];
    add_votes(model.terms(), table, &mut scores);
    scores.iter_mut().for_each(|score| *score += model.bias());
    scores
}

/// Adds the terms' values to each row's sum.
pub(crate) fn add_votes<C: Classifier>(terms: &[Term<C>], table: &Table, sums: &mut [f64]) {
    let mut forest = Forest::new(table.ncols());
    let others: Vec<&Term<C>> = terms
        .iter()
        .filter(|term| !term.classifier.as_tree().is_some_and(|tree| forest.try_add(tree, term.coefficient)))
        .collect();
    forest.add_votes(table, sums);
    if !others.is_empty() {
        let rest = table.measure(|_, row| sum(others.iter().copied(), row));
        sums.iter_mut().zip(rest).for_each(|(sum, rest)| *sum += rest);
    }
}
