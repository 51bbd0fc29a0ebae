//! What training returns.

use std::fmt;

use serde::{Deserialize, Serialize};
use skewboost_data::Dataset;
use skewboost_metrics::ErrorRates;

use crate::{Error, RoundLog, Settings, StopReason, TableClassifier};

/// A trained classifier, and what is known about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trained<C> {
    /// The classifier, with any preceding one in front.
    pub classifier: TableClassifier<C>,
    /// The settings, with the method and shrinkage that were used.
    pub settings: Settings,
    /// Each round that was kept.
    pub log: Vec<RoundLog>,
    /// Why training ended.
    pub stop: StopReason,
    /// Where the zero of the score comes from.
    pub bias: Bias,
    /// The score of each training row, on top of any that the dataset had.
    pub scores: Vec<f64>,
    /// The error rates on the training rows, which flatter the classifier.
    pub rates: ErrorRates,
    /// The criterion's value on the training rows.
    pub cost: f64,
    /// The figures to expect on new data, unless there were no folds.
    pub held_out: Option<HeldOut>,
}

impl<C> Trained<C> {
    /// The training set as a scoring dataset with this classifier's scores, from which training can go on.
    pub fn rescored<'a>(&self, data: &'a Dataset) -> Result<Dataset<'a>, Error> {
        Ok(data.view().with_scores(self.scores.clone())?)
    }
}

/// Training rows as scored by models that did not see them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeldOut {
    /// The rows, in rising order.
    pub rows: Vec<usize>,
    /// Their scores, which accept at zero and above.
    pub scores: Vec<f64>,
    /// The error rates of those scores.
    pub rates: ErrorRates,
    /// The criterion's value at those rates.
    pub cost: f64,
}

/// Where the zero of a trained classifier's score comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Bias {
    /// It was fitted to held-out scores.
    Fitted,
    /// It is as trained, because no folds were asked for.
    NoFolds,
    /// It is as trained, because a class has fewer samples than there are folds.
    TooFewSamples,
    /// It is as trained, because the held-out scores do not rise with the label.
    Uninformative,
    /// It is as trained, because that is where the goal was met.
    Goal,
}

impl fmt::Display for Bias {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Fitted => "fitted to held-out scores",
            Self::NoFolds => "not fitted, as there were no folds",
            Self::TooFewSamples => "not fitted, as a class has fewer rows than there are folds",
            Self::Uninformative => "not fitted, as the held-out scores do not tell the classes apart",
            Self::Goal => "kept where the goal was met",
        })
    }
}
