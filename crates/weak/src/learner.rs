//! The interface between the boosting loop and a weak learner.

use std::ops::Range;

use skewboost_data::{Table, Targets};

use crate::error::check_length;
use crate::{Error, Partition};

/// Something that turns weighted samples of type `S` into weak classifiers.
pub trait WeakLearner<S: ?Sized = Table>: Sync {
    /// What it learns.
    type Classifier: Send;

    /// Does the work that all rounds share, such as binning.
    fn prepare<'a>(
        &'a self,
        samples: &'a S,
        setup: &Setup,
    ) -> Result<Box<dyn Search<Classifier = Self::Classifier> + 'a>, Error>;

    /// The shrinkage that suits its gentle votes on these samples, or `None` if it only answers yes or no.
    fn gentle_shrinkage(&self, _targets: &Targets) -> Option<f64> {
        None
    }
}

/// What a learner is told before the first round.
#[derive(Clone, Copy, Debug)]
pub struct Setup<'a> {
    /// The samples' own labels and weights. A sample of zero weight must have no influence.
    pub targets: &'a Targets,
    /// The kind of vote that is wanted.
    pub votes: Votes,
    /// Whether rounds bring other labels than the samples' own, as least squares does.
    pub labels_change: bool,
    /// Whether each fit must give every sample's leaf. If not, a search may leave its fits' partitions empty. Later
    /// rounds then repeat the first weights, and the search follows them by [`Round::factors`].
    pub needs_leaves: bool,
    /// The seed of any random choice.
    pub seed: u64,
}

impl<'a> Setup<'a> {
    /// The samples' own labels, every sample's leaf, and the seed 0.
    pub fn new(targets: &'a Targets, votes: Votes) -> Self {
        Self { targets, votes, labels_change: false, needs_leaves: true, seed: 0 }
    }
}

/// The kind of answer that a weak classifier gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Votes {
    /// +1 or -1.
    Discrete,
    /// From -1 to +1, by how far one class outweighs the other.
    Gentle,
}

/// A learner that is prepared for one set of samples.
pub trait Search: Send {
    /// What it learns.
    type Classifier;

    /// The classifier for one round.
    fn fit(&mut self, round: &Round) -> Result<Fit<Self::Classifier>, Error>;
}

/// The problem that one round of boosting poses.
#[derive(Clone, Copy, Debug)]
pub struct Round<'a> {
    /// The label to learn for each sample.
    pub labels: &'a [bool],
    /// The weight of each sample. They add up to about 1. After a fit with an empty partition they are as before.
    pub weights: &'a [f64],
    /// If the weights changed only by one factor for each leaf and class of the last fit: those factors.
    pub factors: Option<&'a [[f64; 2]]>,
}

impl Round<'_> {
    pub(crate) fn check(&self, samples: usize) -> Result<(), Error> {
        check_length("labels", self.labels.len(), samples)?;
        check_length("weights", self.weights.len(), samples)
    }
}

/// A weak classifier, with how it answers the samples that it was fitted to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit<C> {
    /// The classifier.
    pub classifier: C,
    /// The leaf that each sample reaches. A yes-or-no classifier has two leaves. See [`Setup::needs_leaves`].
    pub partition: Partition,
    /// The vote of each leaf.
    pub votes: Vec<f32>,
    /// The weight of each class in each leaf.
    pub leaf_weights: Vec<[f64; 2]>,
}

impl<C> Fit<C> {
    /// The fit of a yes-or-no classifier, from its vote of +1 or -1 on each sample.
    pub fn from_votes(classifier: C, votes: &[f32], round: &Round) -> Result<Self, Error> {
        round.check(votes.len())?;
        if let Some(sample) = votes.iter().position(|vote| vote.abs() != 1.0) {
            return Err(Error::Vote { sample, vote: votes[sample] });
        }
        let leaves = |samples: Range<usize>| votes[samples].iter().map(|&vote| u16::from(vote > 0.0)).collect();
        let partition = Partition::by(round.labels, leaves);
        let leaf_weights = partition.tally(2, round.weights);
        Ok(Self { classifier, partition, votes: vec![-1.0, 1.0], leaf_weights })
    }

    /// The same fit with its classifier in another form.
    pub fn map<D>(self, convert: impl FnOnce(C) -> D) -> Fit<D> {
        let Self { classifier, partition, votes, leaf_weights } = self;
        Fit { classifier: convert(classifier), partition, votes, leaf_weights }
    }

    /// The share of the weight that gets a vote of the wrong sign.
    pub fn error(&self) -> f64 {
        let leaves = self.votes.iter().zip(&self.leaf_weights);
        let wrong: f64 = leaves.map(|(&vote, weights)| weights[usize::from(vote < 0.0)]).sum();
        let total: f64 = self.leaf_weights.as_flattened().iter().sum();
        if total > 0.0 { wrong / total } else { 0.5 }
    }
}
