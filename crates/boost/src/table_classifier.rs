//! A trained model for the rows of a table.

use serde::{Deserialize, Serialize};
use skewboost_data::{Dataset, Table};
use skewboost_metrics::{Calibration, Criterion, ErrorRates};
use skewboost_weak::{Classifier, Tree};

use crate::batch::Layout;
use crate::seen::Seen;
use crate::stopping::rates_at;
use crate::{Error, Model, batch};

/// Scores rows of features. A score of zero or more accepts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked<C>", bound(deserialize = "C: Classifier + Deserialize<'de>"))]
pub struct TableClassifier<C = Tree> {
    model: Model<C>,
    width: usize,
    odds: Option<Odds>,
    pub(crate) seen: Seen,
    #[serde(skip)]
    layout: Layout,
}

/// What it takes to turn a score into a probability.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Odds {
    /// From the score without its bias to a log-likelihood ratio.
    calibration: Calibration,
    positive_share: f64,
}

#[derive(Deserialize)]
struct Unchecked<C> {
    model: Model<C>,
    width: usize,
    odds: Option<Odds>,
    seen: Seen,
}

impl<C: Classifier> TryFrom<Unchecked<C>> for TableClassifier<C> {
    type Error = Error;

    fn try_from(Unchecked { model, width, odds, seen }: Unchecked<C>) -> Result<Self, Error> {
        Ok(Self { odds, seen, ..Self::new(model, width)? })
    }
}

impl<C> TableClassifier<C> {
    /// A classifier that gives every row of `width` features the score 0.
    pub fn empty(width: usize) -> Self {
        Self { model: Model::default(), width, odds: None, seen: Seen::default(), layout: Layout::default() }
    }

    /// The weak classifiers, their coefficients and the bias.
    pub fn model(&self) -> &Model<C> {
        &self.model
    }

    pub(crate) fn into_model(self) -> Model<C> {
        self.model
    }

    /// The number of features in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The probability that a row with this score is positive, if the classes are as common as in training.
    pub fn probability(&self, score: f64) -> Result<f64, Error> {
        let Odds { calibration, positive_share } = self.odds.ok_or(Error::NotCalibrated)?;
        let llr = calibration.llr(score - self.model.bias());
        Ok(1.0 / (1.0 + (Criterion::risk(1.0).level(positive_share) - llr).exp()))
    }

    /// Moves the zero of the score to where another λ or criterion wants it, without retraining.
    pub fn with_criterion(self, criterion: Criterion) -> Result<Self, Error> {
        let bias = self.bias_for(criterion)?;
        self.with_bias(bias)
    }

    /// The λ at which `criterion` would put the zero of the score where it is.
    pub fn implied_lambda(&self, criterion: Criterion) -> Result<f64, Error> {
        let Odds { calibration, positive_share } = self.odds.ok_or(Error::NotCalibrated)?;
        Ok((criterion.with_lambda(1.0).level(positive_share) - calibration.llr(-self.model.bias())).exp())
    }

    pub(crate) fn bias_for(&self, criterion: Criterion) -> Result<f64, Error> {
        criterion.check()?;
        let Odds { calibration, positive_share } = self.odds.ok_or(Error::NotCalibrated)?;
        Ok(-calibration.score_at(criterion.level(positive_share)))
    }

    pub(crate) fn with_bias(self, bias: f64) -> Result<Self, Error> {
        Ok(Self { model: self.model.with_bias(bias)?, ..self })
    }

    pub(crate) fn with_calibration(self, calibration: Calibration, positive_share: f64) -> Self {
        Self { odds: Some(Odds { calibration, positive_share }), ..self }
    }

    pub(crate) fn check_width(&self, found: usize) -> Result<(), Error> {
        if found == self.width { Ok(()) } else { Err(Error::Width { found, expected: self.width }) }
    }
}

impl<C: Classifier> TableClassifier<C> {
    /// A model for rows of `width` features.
    pub fn new(model: Model<C>, width: usize) -> Result<Self, Error> {
        for (term, columns) in model.terms().iter().map(|term| term.classifier.columns()).enumerate() {
            if let Some(&(column, _)) = columns.iter().find(|&&(column, _)| column >= width) {
                return Err(Error::Column { term, column, width });
            }
        }
        Ok(Self { model, ..Self::empty(width) })
    }

    /// The score of one row. It allocates nothing.
    pub fn score(&self, row: &[f32]) -> Result<f64, Error> {
        self.check_width(row.len())?;
        Ok(batch::score(&self.model, row))
    }

    /// The score of every row, the same to the last bit as [`score`](Self::score) gives.
    pub fn scores(&self, table: &Table) -> Result<Vec<f64>, Error> {
        self.check_width(table.ncols())?;
        Ok(self.layout.scores(&self.model, table))
    }

    /// Every row's score after one round, after two, and so on. Each includes the final bias.
    pub fn staged_scores<'a>(&'a self, table: &'a Table) -> Result<impl Iterator<Item = Vec<f64>> + 'a, Error> {
        self.check_width(table.ncols())?;
        let mut sums = vec![0.0; table.nrows()];
        Ok(self.model.terms().chunks(1).map(move |term| {
            batch::add_votes(term, table, &mut sums);
            sums.iter().map(|sum| sum + self.model.bias()).collect()
        }))
    }

    /// The FRR and FAR of this classifier alone on a dataset.
    pub fn error_rates(&self, data: &Dataset) -> Result<ErrorRates, Error> {
        rates_at(0.0, &self.scores(data.features())?, data.targets())
    }

    /// Each feature's share of the progress that training made. For trees that is the gain of its splits.
    pub fn importances(&self) -> Vec<f64> {
        let mut importances = vec![0.0; self.width];
        for term in self.model.terms() {
            for (column, credit) in term.classifier.columns() {
                importances[column] += term.coefficient.abs() * credit;
            }
        }
        let total = importances.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        importances.iter().map(|importance| importance / total).collect()
    }
}
