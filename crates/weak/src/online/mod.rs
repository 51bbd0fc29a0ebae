//! Weak learners that learn one sample at a time.

mod gaussian;
mod histogram;
mod stump;

use serde::{Deserialize, Serialize};
use skewboost_data::Table;

pub use self::gaussian::OnlineGaussian;
pub use self::stump::OnlineStump;
use crate::{Classifier, Error, Weighted};

/// A weak classifier on the rows of a table that keeps learning, one weighted sample at a time.
///
/// Online boosting gives each of its slots a clone of one blank learner. All rows have the same length.
pub trait OnlineLearner: Clone + Send {
    /// What it yields.
    type Classifier: Classifier;

    /// Learns from one sample. The weight is finite and above zero.
    fn learn(&mut self, row: &[f32], label: bool, weight: f64);

    /// Is called every so often. This is the time for a search that is too costly for every sample.
    fn refit(&mut self) {}

    /// Multiplies the weight of every sample so far by `factor`, which lies between 0 and 1.
    fn fade(&mut self, factor: f64);

    /// The classifier as it stands. It votes +1 or -1.
    fn classifier(&self) -> Self::Classifier;

    /// The vote of [`classifier`](Self::classifier). Override this if that is slow to make.
    fn vote(&self, row: &[f32]) -> f32 {
        self.classifier().vote(row)
    }

    /// Makes a blank learner carry on from a classifier that was trained in batch on these samples.
    ///
    /// By default it learns the samples in turn, which suits a learner that then arrives at the same classifier.
    fn take_over(&mut self, _classifier: &Self::Classifier, samples: &Weighted) -> Result<(), Error> {
        for_each_sample(samples, |row, label, weight| self.learn(row, label, weight));
        self.refit();
        Ok(())
    }
}

/// Visits the samples that carry weight.
fn for_each_sample(samples: &Weighted<Table>, mut visit: impl FnMut(&[f32], bool, f64)) {
    let rows = samples.samples.rows().into_iter().zip(samples.labels).zip(samples.weights);
    for ((row, &label), &weight) in rows.filter(|&(_, &weight)| weight > 0.0) {
        visit(row.as_standard_layout().as_slice().expect("the layout is standard"), label, weight);
    }
}

/// A faded sum. It drops to zero before it could become a slow, subnormal float.
fn faded(sum: f64, factor: f64) -> f64 {
    if sum.abs() > 1e-150 { sum * factor } else { 0.0 }
}

/// How far chance alone moves a rule's merit, which is a sum of the samples' weights with one sign or the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Noise {
    squared_weights: f64,
}

impl Noise {
    #[inline]
    fn add(&mut self, weight: f64) {
        self.squared_weights += weight * weight;
    }

    fn fade(&mut self, factor: f64) {
        self.squared_weights = faded(self.squared_weights, factor * factor);
    }

    /// By how much a new rule must be ahead, since every change outdates what later slots have learned.
    fn margin(&self) -> f64 {
        1.5 * self.squared_weights.sqrt()
    }
}
