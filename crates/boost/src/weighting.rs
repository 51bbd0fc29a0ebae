//! The weights that each round's weak learner sees, under the exponential and the squared loss.

use rayon::prelude::*;
use skewboost_data::Targets;
use skewboost_metrics::Criterion;
use skewboost_weak::{Partition, Round};

/// No sample's weight falls below this, which keeps subnormal floats out of the arithmetic.
const LIGHTEST: f64 = 1e-100;

/// Threads share samples in chunks of this fixed size, so that sums do not depend on their number.
const CHUNK: usize = 1 << 17;

/// What each class's sample weights are multiplied by, before λ, for the criterion to count its errors.
fn class_factors(criterion: Criterion, targets: &Targets) -> [f64; 2] {
    let [negatives, positives] = targets.class_weights();
    match criterion {
        Criterion::Risk { .. } => [1.0; 2],
        Criterion::Rates { .. } => [positives, negatives].map(|other| (other / (negatives + positives)).max(LIGHTEST)),
    }
}

/// The weights `u · exp(-y · score)`. Factors are collected, and applied in one pass when a round starts.
pub(crate) struct Exponential {
    weights: Vec<f64>,
    /// For each leaf of the last round and each class: the weight, and what it has yet to be multiplied by.
    leaf_weights: Vec<[f64; 2]>,
    factors: Vec<[f64; 2]>,
}

impl Exponential {
    pub(crate) fn new(criterion: Criterion, targets: &Targets) -> Self {
        let mut weights = targets.boosting_weights();
        let floor_and_sum = |(chunk, weights): (usize, &mut [f64])| {
            let mut totals = [0.0; 2];
            for (sample, weight) in (chunk * CHUNK..).zip(weights) {
                if targets.weights().is_none_or(|given| given[sample] > 0.0) {
                    *weight = weight.max(LIGHTEST);
                }
                totals[usize::from(targets.labels()[sample])] += *weight;
            }
            totals
        };
        let chunks: Vec<[f64; 2]> = weights.par_chunks_mut(CHUNK).enumerate().map(floor_and_sum).collect();
        let totals = [0, 1].map(|class| chunks.iter().map(|totals| totals[class]).sum());
        Self { weights, leaf_weights: vec![totals], factors: vec![class_factors(criterion, targets)] }
    }

    fn class_totals(&self) -> [f64; 2] {
        let leaves = || self.leaf_weights.iter().zip(&self.factors);
        [0, 1].map(|class| leaves().map(|(weights, factors)| weights[class] * factors[class]).sum())
    }

    /// The logarithm of the negatives' weight over the positives'.
    pub(crate) fn skewness(&self) -> f64 {
        let [negatives, positives] = self.class_totals();
        negatives.ln() - positives.ln()
    }

    /// Multiplies the positives' weights by k, and scales all to sum to 1. `last` is the last round's partition.
    pub(crate) fn start_round<'a>(&'a mut self, log_k: f64, last: &Partition, labels: &'a [bool]) -> Round<'a> {
        let (totals, log_odds) = (self.class_totals(), log_k - self.skewness());
        let shares = [log_odds, -log_odds].map(|against| 1.0 / (1.0 + against.exp()));
        for factors in &mut self.factors {
            *factors = [0, 1].map(|class| factors[class] * shares[class].max(LIGHTEST) / totals[class]);
        }
        last.update(&mut self.weights, &self.factors, |weight, factor| {
            // Plain comparisons, which need no branch; a weight of zero stays zero.
            let floor = if *weight < LIGHTEST { *weight } else { LIGHTEST };
            *weight = if *weight * factor > floor { *weight * factor } else { floor };
        });
        Round { labels, weights: &self.weights, factors: Some(&self.factors) }
    }

    /// Notes that each leaf's samples have had `steps` added to their scores.
    pub(crate) fn end_round(&mut self, leaf_weights: Vec<[f64; 2]>, steps: &[f64]) {
        self.leaf_weights = leaf_weights;
        self.factors = steps.iter().map(|step| [step.exp(), (-step).exp()]).collect();
    }
}

/// Least squares: each round learns the sign of the residual `y - score`, weighted by its size.
pub(crate) struct Residuals {
    /// Each sample's share of the loss.
    base: Vec<f64>,
    pub(crate) residuals: Vec<f64>,
    labels: Vec<bool>,
    weights: Vec<f64>,
    /// What the weights summed to before they were scaled.
    pub(crate) mean_size: f64,
}

impl Residuals {
    pub(crate) fn new(criterion: Criterion, targets: &Targets) -> Self {
        let [negative, positive] = class_factors(criterion, targets);
        let lambda = criterion.lambda();
        let factors = [negative / (1.0 + lambda), positive * (lambda / (1.0 + lambda))];
        let samples = targets.labels().iter().enumerate();
        let weight = |sample: usize| targets.weights().map_or(1.0, |weights| weights[sample]);
        let score = |sample: usize| targets.scores().map_or(0.0, |scores| scores[sample]);
        let mut base: Vec<f64> = samples.clone().map(|(i, &label)| weight(i) * factors[usize::from(label)]).collect();
        scale_to_one(&mut base);
        let residuals = samples.map(|(i, &label)| if label { 1.0 } else { -1.0 } - score(i)).collect();
        Self { base, residuals, labels: Vec::new(), weights: Vec::new(), mean_size: 1.0 }
    }

    pub(crate) fn start_round(&mut self) -> Round<'_> {
        self.labels.clear();
        self.labels.extend(self.residuals.iter().map(|&residual| residual >= 0.0));
        let samples = self.base.par_iter().zip(&self.residuals).with_min_len(1 << 15);
        samples.map(|(base, residual)| base * residual.abs()).collect_into_vec(&mut self.weights);
        self.mean_size = scale_to_one(&mut self.weights);
        Round { labels: &self.labels, weights: &self.weights, factors: None }
    }
}

/// Returns the sum before scaling.
fn scale_to_one(weights: &mut [f64]) -> f64 {
    let total: f64 = weights.iter().sum();
    let factor = 1.0 / total.max(f64::MIN_POSITIVE);
    weights.iter_mut().for_each(|weight| *weight *= factor);
    total
}
