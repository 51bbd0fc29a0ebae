//! Closures as weak learners.

use skewboost_data::{Samples, Table};

use crate::{Classifier, Error, Fit, Round, Search, Setup, WeakLearner};

/// What a closure that is a [`WeakLearner`] receives each round. It returns a classifier that votes +1 or -1.
#[derive(Debug)]
pub struct Weighted<'a, S: ?Sized = Table> {
    /// The samples, by default the rows of a table.
    pub samples: &'a S,
    /// The label of each; `true` is positive.
    pub labels: &'a [bool],
    /// The weight of each. A sample of zero weight is held out, and must have no influence.
    pub weights: &'a [f64],
}

impl<S, C, F> WeakLearner<S> for F
where
    S: Samples + ?Sized,
    C: Classifier<S::Sample>,
    F: Fn(Weighted<'_, S>) -> C + Sync,
{
    type Classifier = C;

    fn prepare<'a>(&'a self, samples: &'a S, setup: &Setup) -> Result<Box<dyn Search<Classifier = C> + 'a>, Error> {
        Ok(Box::new(Refit { samples, count: setup.targets.len(), learn: self }))
    }
}

/// A search that learns afresh each round.
pub(crate) struct Refit<'a, S: ?Sized, F> {
    pub(crate) samples: &'a S,
    pub(crate) count: usize,
    pub(crate) learn: F,
}

impl<S, C, F> Search for Refit<'_, S, F>
where
    S: Samples + ?Sized,
    C: Classifier<S::Sample>,
    F: Fn(Weighted<'_, S>) -> C + Send,
{
    type Classifier = C;

    fn fit(&mut self, round: &Round) -> Result<Fit<C>, Error> {
        round.check(self.count)?;
        let classifier = (self.learn)(Weighted { samples: self.samples, labels: round.labels, weights: round.weights });
        let votes = self.samples.measure(|_, sample| classifier.vote(sample));
        Fit::from_votes(classifier, &votes, round)
    }
}
