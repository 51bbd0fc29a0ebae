use rayon::prelude::*;
use skewboost_metrics::{self as metrics, Roc};

use crate::{Error, Result};

/// The square of anything smaller is finite.
const LARGEST_VALUE: f64 = 1e150;
/// Fewer trials are not worth a thread.
const MIN_CHUNK: usize = 1 << 13;

/// Labelled scores, each with the confidence value that came with it.
///
/// A confidence is anything that says how far a score can be trusted: image quality, utterance length, the share of
/// features present. It need not be a probability, and higher need not be better.
#[derive(Clone, Debug)]
pub struct Trials {
    scores: Vec<f64>,
    confidences: Vec<f64>,
    labels: Vec<bool>,
    weights: Option<Vec<f64>>,
    distances: bool,
    roc: Roc,
}

/// One trial as the estimators see it: a higher score is more positive, and a class's weights sum to its effective size.
#[derive(Clone, Copy)]
pub(crate) struct Trial {
    pub(crate) score: f64,
    pub(crate) confidence: f64,
    pub(crate) positive: bool,
    pub(crate) weight: f64,
}

impl Trials {
    /// Trials in which a higher score means more positive. Values must be finite; a trial of zero weight counts for
    /// nothing.
    pub fn new(scores: &[f64], confidences: &[f64], labels: &[bool], weights: Option<&[f64]>) -> Result<Self> {
        Self::checked(scores.to_vec(), confidences.to_vec(), labels.to_vec(), weights.map(<[f64]>::to_vec), false)
    }

    /// Trials in which a lower value means more positive. A threshold fitted to them takes distances too.
    pub fn of_distances(
        distances: &[f64],
        confidences: &[f64],
        labels: &[bool],
        weights: Option<&[f64]>,
    ) -> Result<Self> {
        Self::checked(distances.to_vec(), confidences.to_vec(), labels.to_vec(), weights.map(<[f64]>::to_vec), true)
    }

    fn checked(
        scores: Vec<f64>,
        confidences: Vec<f64>,
        labels: Vec<bool>,
        weights: Option<Vec<f64>>,
        distances: bool,
    ) -> Result<Self> {
        if confidences.len() != scores.len() {
            let (found, scores) = (confidences.len(), scores.len());
            return Err(metrics::Error::Length { column: "confidences", found, scores }.into());
        }
        for (column, values) in [("score", &scores), ("confidence", &confidences)] {
            if let Some(index) = values.iter().position(|value| !(0.0..=LARGEST_VALUE).contains(&value.abs())) {
                return Err(Error::Value { column, index, value: values[index] });
            }
        }
        let roc = if distances {
            Roc::new(&scores.iter().map(|distance| -distance).collect::<Vec<_>>(), &labels, weights.as_deref())?
        } else {
            Roc::new(&scores, &labels, weights.as_deref())?
        };
        Ok(Self { scores, confidences, labels, weights, distances, roc })
    }

    /// The scores or distances, as given.
    pub fn scores(&self) -> &[f64] {
        &self.scores
    }

    /// The confidence values.
    pub fn confidences(&self) -> &[f64] {
        &self.confidences
    }

    /// The labels: `true` for a positive.
    pub fn labels(&self) -> &[bool] {
        &self.labels
    }

    /// Whether they were given as distances.
    pub fn are_distances(&self) -> bool {
        self.distances
    }

    /// The ROC of one constant threshold. Its scores are the negated distances, if distances were given.
    pub fn roc(&self) -> &Roc {
        &self.roc
    }

    /// The ROC of another value for each trial.
    pub(crate) fn roc_of(&self, values: &[f64]) -> Result<Roc> {
        Ok(Roc::new(values, &self.labels, self.weights.as_deref())?)
    }

    /// Calculates a value from each trial's index, in parallel.
    pub(crate) fn map(&self, value: impl Fn(usize) -> f64 + Sync + Send) -> Vec<f64> {
        (0..self.labels.len()).into_par_iter().with_min_len(MIN_CHUNK).map(value).collect()
    }

    pub(crate) fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    /// The score of one trial, turned so that higher is more positive.
    pub(crate) fn oriented(&self, index: usize) -> f64 {
        if self.distances { -self.scores[index] } else { self.scores[index] }
    }

    /// The lowest and the highest confidence.
    pub(crate) fn confidence_range(&self) -> (f64, f64) {
        let present = self.confidences.iter().enumerate().filter(|&(index, _)| self.weight(index) > 0.0);
        present.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), (_, &c)| (low.min(c), high.max(c)))
    }

    /// The trials that are not marked. Weights are not carried over.
    pub(crate) fn without(&self, marked: &[bool]) -> Result<Self> {
        fn unmarked<T: Copy>(values: &[T], marked: &[bool]) -> Vec<T> {
            values.iter().zip(marked).filter(|&(_, &marked)| !marked).map(|(&value, _)| value).collect()
        }
        let (scores, confidences) = (unmarked(&self.scores, marked), unmarked(&self.confidences, marked));
        Self::checked(scores, confidences, unmarked(&self.labels, marked), None, self.distances)
    }

    /// Lets `add` enter every trial of any weight in a table of `cells` sums, in parallel.
    pub(crate) fn tally(&self, cells: usize, add: impl Fn(&mut [f64], Trial) + Sync) -> Vec<f64> {
        let scales = self.weight_scales();
        // The chunks depend on the data alone, so the sums are the same on any number of threads.
        let chunk = (self.labels.len() / 16).max(MIN_CHUNK);
        let tally_chunk = |start: usize| {
            let mut sums = vec![0.0; cells];
            for index in start..self.labels.len().min(start + chunk) {
                let positive = self.labels[index];
                let weight = self.weight(index) * scales[usize::from(positive)];
                if weight > 0.0 {
                    let (score, confidence) = (self.oriented(index), self.confidences[index]);
                    add(&mut sums, Trial { score, confidence, positive, weight });
                }
            }
            sums
        };
        let parts: Vec<_> = (0..self.labels.len()).into_par_iter().step_by(chunk).map(tally_chunk).collect();
        (0..cells).map(|cell| parts.iter().map(|part| part[cell]).sum()).collect()
    }

    fn weight(&self, index: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[index])
    }

    /// What brings each class's weights to its effective size, indexed by label.
    fn weight_scales(&self) -> [f64; 2] {
        let Some(weights) = &self.weights else { return [1.0; 2] };
        [(false, self.roc.negatives()), (true, self.roc.positives())].map(|(class, scores)| {
            let size = scores.effective_count();
            let own = weights.iter().zip(&self.labels).filter(|&(_, &label)| label == class);
            own.map(|(weight, _)| weight / size).sum::<f64>().recip()
        })
    }
}
