use rayon::prelude::*;

use crate::{CHUNK, Error, Result};

/// Labelled scores that have been checked: equal lengths, no NaN, sound weights and both classes.
pub(crate) struct Samples<'a> {
    scores: &'a [f64],
    labels: &'a [bool],
    weights: Option<&'a [f64]>,
    /// Weights are divided by this, so that their sums cannot overflow.
    largest_weight: f64,
    /// For each chunk, the number of samples that have weight, indexed by label.
    pub(crate) chunk_counts: Vec<[usize; 2]>,
}

impl<'a> Samples<'a> {
    pub(crate) fn new(scores: &'a [f64], labels: &'a [bool], weights: Option<&'a [f64]>) -> Result<Self> {
        for (column, found) in [("labels", labels.len()), ("weights", weights.map_or(scores.len(), <[f64]>::len))] {
            if found != scores.len() {
                return Err(Error::Length { column, found, scores: scores.len() });
            }
        }
        let mut largest_weight = f64::MIN_POSITIVE;
        for (index, &weight) in weights.unwrap_or_default().iter().enumerate() {
            if !(0.0..f64::INFINITY).contains(&weight) {
                return Err(Error::Weight { index, weight });
            }
            largest_weight = largest_weight.max(weight);
        }
        let mut samples = Self { scores, labels, weights, largest_weight, chunk_counts: Vec::new() };
        samples.refuse(f64::is_nan)?;
        let count = |[negatives, positives]: [usize; 2], (_, label, _): (f64, bool, f64)| {
            [negatives + usize::from(!label), positives + usize::from(label)]
        };
        let chunks = (0..scores.len().div_ceil(CHUNK)).into_par_iter();
        samples.chunk_counts = chunks.map(|chunk| samples.chunk(chunk).fold([0; 2], count)).collect();
        match samples.counts() {
            [negatives, positives] if negatives == 0 || positives == 0 => {
                Err(Error::MissingClass { positives, negatives })
            }
            _ => Ok(samples),
        }
    }

    /// The number of samples that have weight, indexed by label.
    pub(crate) fn counts(&self) -> [usize; 2] {
        [0, 1].map(|class| self.chunk_counts.iter().map(|counts| counts[class]).sum())
    }

    /// Fails on the first sample of any weight whose score is `bad`.
    pub(crate) fn refuse(&self, bad: impl Fn(f64) -> bool + Sync) -> Result<()> {
        if !self.scores.par_chunks(CHUNK).any(|chunk| chunk.iter().fold(false, |any, &score| any | bad(score))) {
            return Ok(());
        }
        match self.scores.iter().enumerate().find(|&(index, &score)| bad(score) && self.weight(index) > 0.0) {
            Some((index, &score)) => Err(Error::Score { index, score }),
            None => Ok(()),
        }
    }

    /// The score, label and weight of each sample that has weight.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (f64, bool, f64)> {
        self.between(0, self.scores.len())
    }

    /// One chunk's part of [`Self::iter`].
    pub(crate) fn chunk(&self, chunk: usize) -> impl Iterator<Item = (f64, bool, f64)> {
        self.between(chunk * CHUNK, self.scores.len().min((chunk + 1) * CHUNK))
    }

    fn between(&self, start: usize, end: usize) -> impl Iterator<Item = (f64, bool, f64)> {
        let all = self.scores[start..end].iter().zip(&self.labels[start..end]).zip(start..end);
        all.map(|((&score, &label), index)| (score, label, self.weight(index))).filter(|&(.., weight)| weight > 0.0)
    }

    fn weight(&self, index: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[index] / self.largest_weight)
    }
}
