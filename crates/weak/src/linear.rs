//! The linear discriminant on all columns.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};
use ndarray::Array2;
use ndarray::linalg::general_mat_mul;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use skewboost_data::{Samples, Table};

use crate::error::check_length;
use crate::gaussian::{present, sign, typical};
use crate::{Classifier, Error, Fit, Round, Search, Setup, WeakLearner};

/// Added to the diagonal of the columns' correlations, so that collinear columns share their weight.
const RIDGE: f64 = 1e-4;

/// Rows that are multiplied at a time, and rows that are not worth a second thread.
const BLOCK_ROWS: usize = 256;
const ROWS_PER_TASK: usize = 2048;

/// Fisher's linear discriminant on all columns, weighted and regularised, with the cut of least weighted error.
///
/// A missing value counts as a typical value of its column, and an infinity as the column's furthest finite value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Linear;

impl Linear {
    /// The most columns that it takes. A round's time grows with their square, and then with their cube.
    pub const MAX_FEATURES: usize = 2048;
}

/// Votes +1 where a weighted sum of the columns reaches a threshold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinearRule {
    inputs: Vec<Input>,
    threshold: f64,
}

/// The part of one column in a rule.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Input {
    weight: f64,
    /// Its share of the weights when every column has the same variance.
    credit: f32,
    stand_ins: StandIns,
}

/// What takes the place of values that are not finite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct StandIns {
    lowest: f32,
    typical: f32,
    highest: f32,
}

impl StandIns {
    /// How far `value` is from the typical value.
    #[inline]
    fn offset(&self, value: f32) -> f64 {
        let finite = match value {
            _ if value.is_finite() => value,
            f32::NEG_INFINITY => self.lowest,
            f32::INFINITY => self.highest,
            _ => self.typical,
        };
        f64::from(finite) - f64::from(self.typical)
    }
}

impl LinearRule {
    /// The weight of each column in the sum.
    pub fn weights(&self) -> impl Iterator<Item = f64> {
        self.inputs.iter().map(|input| input.weight)
    }

    #[inline]
    fn sum(&self, row: &[f32]) -> f64 {
        self.inputs.iter().zip(row).map(|(input, &value)| input.weight * input.stand_ins.offset(value)).sum()
    }
}

impl Classifier for LinearRule {
    #[inline]
    fn vote(&self, row: &[f32]) -> f32 {
        sign(self.sum(row) >= self.threshold)
    }

    fn columns(&self) -> Vec<(usize, f64)> {
        let used = self.inputs.iter().enumerate().filter(|(_, input)| input.weight != 0.0);
        used.map(|(column, input)| (column, input.credit.into())).collect()
    }
}

impl WeakLearner for Linear {
    type Classifier = LinearRule;

    fn prepare<'a>(
        &'a self,
        table: &'a Table,
        setup: &Setup,
    ) -> Result<Box<dyn Search<Classifier = LinearRule> + 'a>, Error> {
        check_length("rows", table.nrows(), setup.targets.len())?;
        if table.ncols() > Self::MAX_FEATURES {
            return Err(Error::TooWide(table.ncols()));
        }
        let stand_ins = |column| {
            let typical = typical(present(table, column, setup));
            let finite = present(table, column, setup).filter(|value| value.is_finite());
            let (lowest, highest) = finite.fold((typical, typical), |(low, high), x| (low.min(x), high.max(x)));
            StandIns { lowest, typical, highest }
        };
        Ok(Box::new(LinearSearch { table, stand_ins: (0..table.ncols()).into_par_iter().map(stand_ins).collect() }))
    }
}

struct LinearSearch<'a> {
    table: &'a Table,
    stand_ins: Vec<StandIns>,
}

impl Search for LinearSearch<'_> {
    type Classifier = LinearRule;

    fn fit(&mut self, round: &Round) -> Result<Fit<LinearRule>, Error> {
        round.check(self.table.nrows())?;
        let mut rule = LinearRule { inputs: self.direction(round), threshold: 0.0 };
        let sums = self.table.measure(|_, row| rule.sum(row));
        rule.threshold = best_cut(&sums, round);
        let votes: Vec<f32> = sums.iter().map(|&sum| sign(sum >= rule.threshold)).collect();
        Fit::from_votes(rule, &votes, round)
    }
}

impl LinearSearch<'_> {
    /// The regression of the label on the columns, which points the same way as the discriminant.
    fn direction(&self, round: &Round) -> Vec<Input> {
        let products = self.products(0..self.table.nrows(), round);
        let width = self.stand_ins.len();
        let (label, one) = (width, width + 1);
        let mean = |i: usize, j: usize| products[(i, j)] / products[(one, one)];
        let covariance = |i: usize, j: usize| mean(i, j) - mean(i, one) * mean(j, one);
        // A column whose variance is only rounding error is left out.
        let scale = |i| if covariance(i, i) > 1e-9 * mean(i, i) { covariance(i, i).sqrt().recip() } else { 0.0 };
        let scales: Vec<f64> = (0..width).map(scale).collect();

        let correlation = |i, j| if i == j { 1.0 + RIDGE } else { covariance(i, j) * scales[i] * scales[j] };
        let towards_label = DVector::from_fn(width, |i, _| covariance(i, label) * scales[i]);
        let solution = DMatrix::from_fn(width, width, correlation).cholesky().map(|root| root.solve(&towards_label));
        let solution = solution.filter(|solution| solution.sum().is_finite()).unwrap_or_else(|| DVector::zeros(width));
        let total = solution.lp_norm(1).max(f64::MIN_POSITIVE);
        let input = |i: usize| {
            let share = solution[i] / total;
            Input { weight: share * scales[i], credit: share.abs() as f32, stand_ins: self.stand_ins[i] }
        };
        (0..width).map(input).collect()
    }

    /// The weighted sums of the products of every pair among the columns, the label and 1. The rows are halved in the
    /// same way for any number of threads.
    fn products(&self, rows: Range<usize>, round: &Round) -> Array2<f64> {
        if rows.len() > ROWS_PER_TASK {
            let middle = rows.start.midpoint(rows.end);
            let halves =
                rayon::join(|| self.products(rows.start..middle, round), || self.products(middle..rows.end, round));
            return halves.0 + halves.1;
        }
        let width = self.stand_ins.len();
        let mut products = Array2::zeros((width + 2, width + 2));
        let mut block = Array2::zeros((BLOCK_ROWS, width + 2));
        for start in rows.clone().step_by(BLOCK_ROWS) {
            let mut block = block.slice_mut(ndarray::s![..BLOCK_ROWS.min(rows.end - start), ..]);
            for (row, out) in (start..).zip(block.rows_mut()) {
                let (root, out) = (round.weights[row].sqrt(), out.into_slice().expect("rows are contiguous"));
                let values = self.table.row(row).into_iter().zip(&self.stand_ins);
                out.iter_mut().zip(values).for_each(|(out, (&value, stand_ins))| *out = root * stand_ins.offset(value));
                out[width..].copy_from_slice(&[root * f64::from(sign(round.labels[row])), root]);
            }
            general_mat_mul(1.0, &block.t(), &block, 1.0, &mut products);
        }
        products
    }
}

/// The threshold of least weighted error, midway between two sums unless it is best to accept all or none.
fn best_cut(sums: &[f64], round: &Round) -> f64 {
    let samples = sums.iter().zip(round.labels).zip(round.weights).filter(|&(_, &weight)| weight > 0.0);
    let mut samples: Vec<(f64, f64)> =
        samples.map(|((&sum, &label), weight)| (sum, weight * f64::from(sign(label)))).collect();
    samples.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.total_cmp(&b.1)));

    // Rejecting a sample adds its weight to the error if it is positive, and takes it away if not.
    let (mut error, mut least, mut threshold) = (0.0, 0.0, f64::MIN);
    for (index, &(sum, signed)) in samples.iter().enumerate() {
        error += signed;
        let next = samples.get(index + 1).map(|next| next.0);
        if error < least && next != Some(sum) {
            (least, threshold) = (error, next.map_or(f64::MAX, |next| sum.midpoint(next).max(sum.next_up())));
        }
    }
    threshold
}
