//! A classifier joined to an adaptive threshold.

use serde::{Deserialize, Serialize};

use crate::boost::{Criterion, ErrorRates, TableClassifier, Trained};
use crate::data::{Dataset, Table};
use crate::threshold::{AdaptiveThreshold, Target, Trials};
use crate::weak::Classifier;
use crate::{AnyRule, Error};

/// A classifier and, optionally, a threshold that follows a confidence value. A score of zero or more accepts.
///
/// ```
/// use skewboost::boost::{Booster, Stump};
/// use skewboost::threshold::Target;
/// use skewboost::Pipeline;
///
/// let data = skewboost::data::synthetic(2000, 4, 0)?;
/// let quality: Vec<f64> = (0..2000).map(|row| f64::from(row % 7) / 6.0).collect();
///
/// let trained = Booster::new(Stump).train(&data)?;
/// let (pipeline, held_out) = Pipeline::fit(trained, &data, &quality, Target::Far(0.05))?;
/// assert!(held_out.far <= 0.05);
/// assert!(pipeline.score(&[3.0, 0.0, 2.0, 0.0], 0.5)? >= 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(deserialize = "C: Classifier + Deserialize<'de>"))]
pub struct Pipeline<C = AnyRule> {
    /// What scores the features.
    pub classifier: TableClassifier<C>,
    /// What adjusts that score for its confidence.
    pub threshold: Option<AdaptiveThreshold>,
}

impl<C> From<TableClassifier<C>> for Pipeline<C> {
    fn from(classifier: TableClassifier<C>) -> Self {
        Self { classifier, threshold: None }
    }
}

impl<C: Classifier> Pipeline<C> {
    /// Fits the threshold to a classifier's held-out scores, given a confidence for each row of its training set, and
    /// returns the rates on those scores too. Rows whose confidence is missing are left out.
    ///
    /// The scores come from the folds' models and not from the one that is kept, so a target has no guarantee.
    pub fn fit(
        trained: Trained<C>,
        data: &Dataset,
        confidences: &[f64],
        target: Target,
    ) -> Result<(Self, ErrorRates), Error> {
        Error::check_count("confidences", confidences.len(), data.len())?;
        let held_out = trained.held_out()?;
        let scored = held_out.rows.iter().zip(&held_out.scores).filter(|&(&row, _)| confidences[row].is_finite());
        let (rows, scores): (Vec<usize>, Vec<f64>) = scored.unzip();
        let targets = data.targets().select(&rows).map_err(|_| Error::NoConfidences)?;
        let confidences: Vec<f64> = rows.iter().map(|&row| confidences[row]).collect();
        let trials = Trials::new(&scores, &confidences, targets.labels(), targets.weights())?;
        let threshold = AdaptiveThreshold::for_target(target).without_guarantee().fit(&trials)?;
        let rates = threshold.roc(&trials)?.at(0.0);
        Ok((Self { classifier: trained.classifier, threshold: Some(threshold) }, rates))
    }

    /// One row's score. Without a threshold, the confidence plays no part; with one, a missing confidence gives NaN.
    pub fn score(&self, row: &[f32], confidence: f64) -> Result<f64, Error> {
        let score = self.classifier.score(row)?;
        Ok(self.threshold.as_ref().map_or(score, |threshold| threshold.adjusted(score, confidence)))
    }

    /// Every row's score. Without a threshold, `confidences` may be empty.
    pub fn scores(&self, table: &Table, confidences: &[f64]) -> Result<Vec<f64>, Error> {
        self.check(table, confidences)?;
        Ok(self.adjusted(self.classifier.scores(table)?, confidences))
    }

    /// Every row's score after one round, after two, and so on.
    pub fn staged_scores<'a>(
        &'a self,
        table: &'a Table,
        confidences: &'a [f64],
    ) -> Result<impl Iterator<Item = Vec<f64>> + 'a, Error> {
        self.check(table, confidences)?;
        Ok(self.classifier.staged_scores(table)?.map(|scores| self.adjusted(scores, confidences)))
    }

    fn check(&self, table: &Table, confidences: &[f64]) -> Result<(), Error> {
        self.threshold.as_ref().map_or(Ok(()), |_| Error::check_count("confidences", confidences.len(), table.nrows()))
    }

    fn adjusted(&self, mut scores: Vec<f64>, confidences: &[f64]) -> Vec<f64> {
        if let Some(threshold) = &self.threshold {
            scores.iter_mut().zip(confidences).for_each(|(score, &c)| *score = threshold.adjusted(*score, c));
        }
        scores
    }

    /// Moves to another λ or criterion without retraining.
    pub fn with_criterion(self, criterion: Criterion) -> Result<Self, Error> {
        Ok(match &self.threshold {
            Some(threshold) => Self { threshold: Some(threshold.with_criterion(criterion)?), ..self },
            None => self.classifier.with_criterion(criterion)?.into(),
        })
    }
}
