//! The trade between FRR and FAR across values of λ.

use serde::{Deserialize, Serialize};
use skewboost_data::Dataset;
use skewboost_metrics::ErrorRates;
use skewboost_weak::{Classifier, WeakLearner};

use crate::{Booster, Error};

/// What to expect on new data at one λ.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SweepPoint {
    /// The λ that was trained for.
    pub lambda: f64,
    /// The held-out error rates.
    #[serde(flatten)]
    pub rates: ErrorRates,
    /// The criterion's value at those rates.
    pub cost: f64,
}

impl<L: WeakLearner<Classifier: Classifier> + Clone> Booster<'_, L> {
    /// Trains at each λ, and returns the held-out figures that [`train`](Self::train) gives there.
    pub fn sweep(&self, data: &Dataset, lambdas: &[f64]) -> Result<Vec<SweepPoint>, Error> {
        let criteria = || lambdas.iter().map(|&lambda| self.settings.criterion.with_lambda(lambda));
        criteria().try_for_each(|criterion| criterion.check())?;
        criteria()
            .map(|criterion| {
                let trained = self.clone().criterion(criterion).train(data)?;
                let held_out = trained.held_out()?;
                Ok(SweepPoint { lambda: criterion.lambda(), rates: held_out.rates, cost: held_out.cost })
            })
            .collect()
    }
}
