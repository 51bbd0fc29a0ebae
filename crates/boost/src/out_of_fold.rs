//! Making λ hold on new data.
//!
//! Boosting soon separates the training positives, so the zero of its score is overfitted. Scores from models that did
//! not see their rows show where it belongs.

use rayon::prelude::*;
use skewboost_data::{Dataset, Targets};
use skewboost_metrics::{Calibration, OperatingPoint, Roc};

use crate::stopping::rates_at;
use crate::{Bias, Error, HeldOut, Trained};

/// One hold-out of this share replaces the folds, once it has [`ENOUGH_HELD_OUT`] of the rarer class.
const HOLD_OUT_SHARE: f64 = 0.1;
const ENOUGH_HELD_OUT: f64 = 2000.0;

/// Which rows are scored by a model that has not seen them.
pub(crate) enum Plan {
    /// None, for this reason.
    Nothing(Bias),
    /// These rows are kept from the model that ships.
    HoldOut(Vec<usize>),
    /// Each fold is kept from a model of its own, and the model that ships sees all.
    Folds(Vec<Vec<usize>>),
}

impl Plan {
    pub(crate) fn new(targets: &Targets, folds: usize, may_hold_out: bool, seed: u64) -> Result<Self, Error> {
        Ok(match (folds, targets.rarer_class_size()) {
            (0, _) => Self::Nothing(Bias::NoFolds),
            (1, _) => return Err(Error::Folds(folds)),
            (_, rarer) if rarer < folds => Self::Nothing(Bias::TooFewSamples),
            (_, rarer) if may_hold_out && rarer as f64 * HOLD_OUT_SHARE >= ENOUGH_HELD_OUT => {
                Self::HoldOut(targets.hold_out(HOLD_OUT_SHARE, seed)?)
            }
            _ => Self::Folds(targets.folds(folds, seed)?),
        })
    }

    /// How many models are trained.
    pub(crate) fn models(&self) -> usize {
        if let Self::Folds(folds) = self { folds.len() + 1 } else { 1 }
    }
}

impl<C> Trained<C> {
    /// Moves the zero of the score to a point that `choose` picks on the ROC of the held-out scores, which is how to ask
    /// for a target FRR or FAR in place of λ. `data` is the training set.
    ///
    /// ```
    /// use skewboost_boost::{Booster, Stump};
    ///
    /// let data = skewboost_data::synthetic(2000, 4, 0)?;
    /// let trained = Booster::new(Stump).train(&data)?.aimed_at(&data, |roc| roc.at_far(0.01))?;
    /// assert!(trained.held_out.is_some_and(|held_out| held_out.rates.far <= 0.01));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn aimed_at(
        self,
        data: &Dataset,
        choose: impl FnOnce(&Roc) -> skewboost_metrics::Result<OperatingPoint>,
    ) -> Result<Self, Error> {
        let held_out = self.held_out()?;
        let held = data.targets().select(&held_out.rows)?;
        let point = choose(&Roc::new(&held_out.scores, held.labels(), held.weights())?)?;
        Self { bias: Bias::Fitted, ..self }.shifted(-point.threshold, data.targets())
    }

    /// The held-out scores, or an error that says why there are none.
    pub fn held_out(&self) -> Result<&HeldOut, Error> {
        self.held_out.as_ref().ok_or(Error::NothingHeldOut(self.bias))
    }

    /// Calibrates the classifier on held-out scores, given by row, and moves its zero to where the criterion wants it.
    pub(crate) fn fit_bias(mut self, mut scored: Vec<(usize, f64)>, targets: &Targets) -> Result<Self, Error> {
        scored.sort_unstable_by_key(|&(row, _)| row);
        let (rows, scores): (Vec<usize>, Vec<f64>) = scored.into_iter().unzip();
        let held = targets.select(&rows)?;
        let trained_bias = self.classifier.model().bias();
        let sums: Vec<f64> = scores.iter().map(|score| score - trained_bias).collect();
        let calibration = Calibration::fit(&sums, held.labels(), held.weights())?;
        self.held_out = Some(HeldOut { rows, scores, rates: self.rates, cost: self.cost });

        let mut shift = 0.0;
        if calibration.slope > 0.0 {
            self.classifier = self.classifier.with_calibration(calibration, targets.positive_share());
            if self.bias == Bias::Fitted {
                shift = self.classifier.bias_for(self.settings.criterion)? - trained_bias;
            }
        } else if self.bias == Bias::Fitted {
            self.bias = Bias::Uninformative;
        }
        self.shifted(shift, targets)
    }

    /// Adds `shift` to the bias, and brings every score and rate up to date.
    fn shifted(mut self, shift: f64, targets: &Targets) -> Result<Self, Error> {
        let bias = self.classifier.model().bias() + shift;
        self.classifier = self.classifier.with_bias(bias)?;
        let measure = |scores: &mut [f64], of: &Targets| {
            scores.par_iter_mut().with_min_len(1 << 16).for_each(|score| *score += shift);
            let rates = rates_at(0.0, scores, of)?;
            Ok::<_, Error>((rates, self.settings.criterion.cost(rates, targets.positive_share())))
        };
        (self.rates, self.cost) = measure(&mut self.scores, targets)?;
        if let Some(held_out) = &mut self.held_out {
            (held_out.rates, held_out.cost) = measure(&mut held_out.scores, &targets.select(&held_out.rows)?)?;
        }
        Ok(self)
    }
}
