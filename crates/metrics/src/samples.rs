use crate::{Error, Result};

/// Labelled scores that have been checked: equal lengths, no NaN, sound weights and both classes.
#[derive(Clone, Copy)]
pub(crate) struct Samples<'a> {
    pub(crate) scores: &'a [f64],
    pub(crate) labels: &'a [bool],
    pub(crate) weights: Option<&'a [f64]>,
    /// The number of samples that have weight, indexed by label.
    pub(crate) counts: [usize; 2],
    /// Weights are divided by this, so that their sums cannot overflow.
    largest_weight: f64,
}

impl<'a> Samples<'a> {
    pub(crate) fn new(scores: &'a [f64], labels: &'a [bool], weights: Option<&'a [f64]>) -> Result<Self> {
        for (column, found) in [("labels", labels.len()), ("weights", weights.map_or(scores.len(), <[f64]>::len))] {
            if found != scores.len() {
                return Err(Error::Length { column, found, scores: scores.len() });
            }
        }
        let mut samples = Self { scores, labels, weights, counts: [0; 2], largest_weight: 1.0 };
        if let Some(weights) = weights {
            if let Some(index) = weights.iter().position(|weight| !(0.0..f64::INFINITY).contains(weight)) {
                return Err(Error::Weight { index, weight: weights[index] });
            }
            samples.largest_weight = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        }
        samples.refuse(f64::is_nan)?;
        let (present, positives) = samples.iter().fold((0, 0), |(n, p), (_, label, _)| (n + 1, p + usize::from(label)));
        let negatives = present - positives;
        if positives == 0 || negatives == 0 {
            return Err(Error::MissingClass { positives, negatives });
        }
        Ok(Self { counts: [negatives, positives], ..samples })
    }

    /// Fails on the first sample of any weight whose score is `bad`.
    pub(crate) fn refuse(&self, bad: impl Fn(f64) -> bool) -> Result<()> {
        match self.scores.iter().enumerate().find(|&(index, &score)| bad(score) && self.weight(index) > 0.0) {
            Some((index, &score)) => Err(Error::Score { index, score }),
            None => Ok(()),
        }
    }

    /// The score, label and weight of each sample that has weight.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (f64, bool, f64)> {
        let all = self.scores.iter().zip(self.labels).enumerate();
        all.map(|(index, (&score, &label))| (score, label, self.weight(index))).filter(|&(.., weight)| weight > 0.0)
    }

    fn weight(&self, index: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[index] / self.largest_weight)
    }
}
