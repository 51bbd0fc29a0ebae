//! What is known about each sample apart from its features.

use std::sync::Arc;

use rayon::prelude::*;

use crate::Error;

/// Threads share rows in chunks of this fixed size, so that sums do not depend on their number.
const CHUNK: usize = 1 << 16;

/// The label of each sample, with optional weights and scores. It holds both classes, and is cheap to clone.
///
/// Wherever something is given per class, the negatives come first: index with `usize::from(label)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Targets {
    labels: Arc<Vec<bool>>,
    weights: Option<Arc<Vec<f64>>>,
    scores: Option<Arc<Vec<f64>>>,
    class_sizes: [usize; 2],
    class_weights: [f64; 2],
}

impl Targets {
    /// Samples of equal weight; `true` is positive.
    pub fn new(labels: impl Into<Vec<bool>>) -> Result<Self, Error> {
        let labels = Arc::new(labels.into());
        match labels.len() {
            0 => Err(Error::NoRows),
            rows if u32::try_from(rows).is_err() => Err(Error::TooManyRows(rows)),
            _ => Self { labels, weights: None, scores: None, class_sizes: [0; 2], class_weights: [0.0; 2] }.counted(),
        }
    }

    /// Gives each sample a weight. Weight 2 is the sample given twice, and weight 0 is the sample left out.
    pub fn with_weights(self, weights: impl Into<Vec<f64>>) -> Result<Self, Error> {
        let weights = weights.into();
        self.check_length("weights", weights.len())?;
        let is_bad = |weight: &f64| !(0.0..f64::INFINITY).contains(weight);
        if let Some(row) = weights.par_iter().with_min_len(CHUNK).position_first(is_bad) {
            return Err(Error::Weight { row, weight: weights[row] });
        }
        Self { weights: Some(Arc::new(weights)), ..self }.counted()
    }

    /// Gives each sample the score of the classifiers so far, from which boosting continues.
    pub fn with_scores(self, scores: impl Into<Vec<f64>>) -> Result<Self, Error> {
        let scores = scores.into();
        self.check_length("scores", scores.len())?;
        if let Some(row) = scores.iter().position(|score| !score.is_finite()) {
            return Err(Error::Score { row, score: scores[row] });
        }
        Ok(Self { scores: Some(Arc::new(scores)), ..self })
    }

    fn counted(self) -> Result<Self, Error> {
        let count = |(chunk, labels): (usize, &[bool])| {
            let (mut sizes, mut weights) = ([0; 2], [0.0; 2]);
            for (row, &label) in (chunk * CHUNK..).zip(labels) {
                sizes[usize::from(label)] += usize::from(self.weight(row) > 0.0);
                weights[usize::from(label)] += self.weight(row);
            }
            (sizes, weights)
        };
        let chunks: Vec<_> = self.labels.par_chunks(CHUNK).enumerate().map(count).collect();
        let class_sizes: [usize; 2] = [0, 1].map(|class| chunks.iter().map(|chunk| chunk.0[class]).sum());
        let class_weights: [f64; 2] = [0, 1].map(|class| chunks.iter().map(|chunk| chunk.1[class]).sum());
        match class_sizes {
            [negatives, positives] if negatives == 0 || positives == 0 => Err(Error::OneClass { positives, negatives }),
            _ if (class_weights[0] + class_weights[1]).is_infinite() => Err(Error::WeightSum),
            _ => Ok(Self { class_sizes, class_weights, ..self }),
        }
    }

    /// Checks that there is one of something for each sample.
    pub fn check_length(&self, what: &'static str, found: usize) -> Result<(), Error> {
        if found == self.len() { Ok(()) } else { Err(Error::Length { what, found, rows: self.len() }) }
    }

    /// The number of samples, those of zero weight included.
    #[expect(clippy::len_without_is_empty, reason = "it is never empty")]
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// The labels; `true` is positive.
    pub fn labels(&self) -> &[bool] {
        &self.labels
    }

    /// The weights, if any were given.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref().map(Vec::as_slice)
    }

    /// The scores so far, if any were given.
    pub fn scores(&self) -> Option<&[f64]> {
        self.scores.as_deref().map(Vec::as_slice)
    }

    /// How many samples of each class carry weight.
    pub fn class_sizes(&self) -> [usize; 2] {
        self.class_sizes
    }

    /// How many samples of the rarer class carry weight.
    pub fn rarer_class_size(&self) -> usize {
        self.class_sizes[0].min(self.class_sizes[1])
    }

    /// The total weight of each class.
    pub fn class_weights(&self) -> [f64; 2] {
        self.class_weights
    }

    /// The positives' share of the weight.
    pub fn positive_share(&self) -> f64 {
        self.class_weights[1] / (self.class_weights[0] + self.class_weights[1])
    }

    pub(crate) fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    fn each(&self, value: impl Fn(usize) -> f64 + Sync + Send) -> Vec<f64> {
        (0..self.len()).into_par_iter().with_min_len(CHUNK).map(value).collect()
    }

    /// The rows that carry weight.
    pub fn present(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&row| self.weight(row) > 0.0)
    }

    /// Each sample's weight times `exp(-y · score)`, scaled to sum to 1; y is +1 for a positive and -1 for a negative.
    pub fn boosting_weights(&self) -> Vec<f64> {
        let Some(scores) = self.scores() else {
            return self.each(|row| self.weight(row) / (self.class_weights[0] + self.class_weights[1]));
        };
        // In logarithms, so that scores of any size are safe.
        let mut weights =
            self.each(|row| self.weight(row).ln() + if self.labels[row] { -scores[row] } else { scores[row] });
        let largest = weights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        weights.par_iter_mut().with_min_len(CHUNK).for_each(|weight| *weight = (*weight - largest).exp());
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        weights
    }

    /// Only these rows, in this order.
    pub fn select(&self, rows: &[usize]) -> Result<Self, Error> {
        fn pick<T: Copy>(values: &[T], rows: &[usize]) -> Arc<Vec<T>> {
            Arc::new(rows.iter().map(|&row| values[row]).collect())
        }
        self.check_rows(rows)?;
        let [weights, scores] = [self.weights(), self.scores()].map(|values| values.map(|values| pick(values, rows)));
        Self { labels: pick(self.labels(), rows), weights, scores, ..*self }.counted()
    }

    /// The same samples with no weight on these rows, which leaves them out without copying any features.
    pub fn without(&self, rows: &[usize]) -> Result<Self, Error> {
        self.check_rows(rows)?;
        let mut weights = self.each(|row| self.weight(row));
        rows.iter().for_each(|&row| weights[row] = 0.0);
        self.clone().with_weights(weights)
    }

    fn check_rows(&self, rows: &[usize]) -> Result<(), Error> {
        rows.iter()
            .find(|&&row| row >= self.len())
            .map_or(Ok(()), |&row| Err(Error::NoSuchRow { row, rows: self.len() }))
    }
}
