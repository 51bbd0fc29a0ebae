//! All that a training has to remember between stages.

use serde::{Deserialize, Serialize};
use skewboost_boost::Model;

use crate::thresholds::{passed, passing};
use crate::{Error, Mined, Pool, StageReport};

/// A [`Training`](crate::Training) between two stages, to save and resume from. It does not hold the positives.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State<P, C> {
    pub(crate) model: Model<C>,
    pub(crate) stages: Vec<StageReport>,
    /// The indices of the positives that have passed every exit, and their scores.
    pub(crate) positives: Vec<usize>,
    pub(crate) positive_scores: Vec<f64>,
    /// The negatives that have passed every exit, and their scores.
    pub(crate) negatives: P,
    pub(crate) negative_scores: Vec<f64>,
    /// Where the source goes on, unless it is used up.
    pub(crate) next: Option<u64>,
    /// Whether the last stage learned nothing.
    pub(crate) stalled: bool,
}

impl<P: Pool, C> State<P, C> {
    pub(crate) fn new(positives: &P) -> Self {
        Self {
            model: Model::default(),
            stages: Vec::new(),
            positives: (0..positives.count()).collect(),
            positive_scores: vec![0.0; positives.count()],
            negatives: positives.pick(&[]),
            negative_scores: Vec::new(),
            next: Some(0),
            stalled: false,
        }
    }

    /// Whether a state that was read from somewhere is whole, and is about this many positives.
    pub(crate) fn fits(&self, positives: usize) -> bool {
        (1..=positives).contains(&self.positives.len())
            && self.positives.iter().all(|&index| index < positives)
            && self.positives.len() == self.positive_scores.len()
            && self.negatives.count() == self.negative_scores.len()
            && self.stages.len() == self.model.exits().len()
    }

    pub(crate) fn add(&mut self, mined: &Mined<P>) -> Result<(), Error> {
        if mined.samples.count() != mined.scores.len() {
            return Err(Error::Scores { samples: mined.samples.count(), scores: mined.scores.len() });
        }
        self.negatives.join(&mined.samples)?;
        self.negative_scores.extend(&mined.scores);
        self.next = mined.next;
        Ok(())
    }

    /// Takes new scores for the positives and then the negatives, and drops the samples that are below the threshold.
    pub(crate) fn sift(&mut self, scores: &[f64], threshold: f64) {
        let survivors = |scores: &[f64]| -> (Vec<usize>, Vec<f64>) {
            scores.iter().copied().enumerate().filter(|&(_, score)| score >= threshold).unzip()
        };
        let (positives, negatives) = scores.split_at(self.positives.len());
        let ((positives, positive_scores), (negatives, negative_scores)) = (survivors(positives), survivors(negatives));
        (self.positives, self.positive_scores) = (self.positives.pick(&positives), positive_scores);
        (self.negatives, self.negative_scores) = (self.negatives.pick(&negatives), negative_scores);
    }

    /// What the survivors say of the FAR. They were trained on, so it errs on the low side.
    pub(crate) fn survey(&self) -> Survey {
        let far = self.stages.last().map_or(1.0, |stage| stage.rates.far);
        Survey { far, scores: self.negative_scores.clone(), examined: 0 }
    }
}

/// An estimate of the FAR at any last threshold.
pub(crate) struct Survey {
    /// The share of negatives that pass every exit.
    pub(crate) far: f64,
    /// The scores of some that do.
    pub(crate) scores: Vec<f64>,
    /// How many fresh negatives it rests on.
    pub(crate) examined: u64,
}

impl Survey {
    pub(crate) fn far_at(&self, threshold: f64) -> f64 {
        self.far * passed(&self.scores, threshold) as f64 / self.scores.len().max(1) as f64
    }

    /// Whether the FAR at a threshold is below `far` by a standard error or so.
    pub(crate) fn confirms(&self, threshold: f64, far: f64) -> bool {
        let expected = far * self.examined as f64;
        self.far_at(threshold) * self.examined as f64 + expected.sqrt() < expected
    }

    pub(crate) fn threshold_for(&self, far: f64) -> f64 {
        passing(&self.scores, (far / self.far * self.scores.len() as f64) as usize)
    }
}
