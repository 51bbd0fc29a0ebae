//! A trained pipeline as it is saved, with its columns and its history.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::boost::{Bias, ErrorRates, RoundLog, Settings, StopReason, Trained};
use crate::io::{Features, LabelSpelling, Positive, TableOptions};
use crate::threshold::Target;
use crate::{AnyLearner, Error, OnlineModel, Pipeline, store};

/// What `skewboost train` saves, and `skewboost predict` loads.
///
/// ```no_run
/// use skewboost::TableModel;
///
/// let model = TableModel::load("parts.model")?;
/// let table = skewboost::io::read_table("new.csv", &model.columns.options())?;
/// let scores = model.pipeline.classifier.scores(&table.features)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableModel {
    /// Where in a table its inputs are.
    pub columns: Columns,
    /// How it was made.
    pub record: Record,
    /// What scores a row.
    pub pipeline: Pipeline,
    /// What it takes to keep learning, if it can. The pipeline holds this model's classifier.
    pub online: Option<OnlineModel>,
}

/// The columns that a model reads, by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Columns {
    /// The features, in the classifier's order.
    pub features: Vec<String>,
    /// The label.
    pub label: String,
    /// How the two classes are written.
    pub spelling: LabelSpelling,
    /// The weights, if it was trained with any.
    pub weight: Option<String>,
    /// The confidence, if there is an adaptive threshold.
    pub confidence: Option<String>,
}

/// The settings of a model's training, and how it went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The weak learner.
    pub learner: AnyLearner,
    /// The settings of the boosting loop.
    pub settings: Settings,
    /// What the zero of the score aims at.
    pub target: Target,
    /// The batch training, unless the model has only learned online.
    pub batch: Option<BatchRecord>,
    /// The rates to expect on new data, unless they are unknown or the model has changed since.
    pub held_out: Option<ErrorRates>,
}

/// How training in batch went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BatchRecord {
    /// The number of negative and of positive rows.
    pub class_sizes: [usize; 2],
    /// The number of folds that was asked for.
    pub folds: usize,
    /// Why training ended.
    pub stop: StopReason,
    /// Where the zero of the score came from.
    pub bias: Bias,
    /// Each round.
    pub log: Vec<RoundLog>,
}

impl BatchRecord {
    /// The record of a training on this many negatives and positives.
    pub fn new<C>(trained: &Trained<C>, class_sizes: [usize; 2], folds: usize) -> Self {
        Self { class_sizes, folds, stop: trained.stop, bias: trained.bias, log: trained.log.clone() }
    }
}

impl Columns {
    /// Options that read these columns from another table, wherever it has them. They ask for no weights.
    pub fn options(&self) -> TableOptions {
        TableOptions {
            label: self.label.clone(),
            positive: Positive::Known(self.spelling.clone()),
            features: Features::Named(self.features.clone()),
            weight: None,
            numbers: self.confidence.iter().cloned().collect(),
        }
    }
}

impl TableModel {
    /// Its kind in a [model file](crate::store).
    pub const KIND: &str = "classifier";

    /// Reads a model file, in the binary form or as JSON.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_file(&store::ModelFile::read(path)?)
    }

    /// Decodes a model file that has been read.
    pub fn from_file(file: &store::ModelFile) -> Result<Self, Error> {
        let model: Self = file.value(Self::KIND)?;
        let (names, width) = (model.columns.features.len(), model.pipeline.classifier.width());
        if names == width { Ok(model) } else { Err(Error::FeatureNames { names, width }) }
    }

    /// Writes a model file. One that is already there is replaced whole or left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(store::save(path, Self::KIND, self)?)
    }

    /// Moves to another λ without retraining.
    pub fn with_lambda(mut self, lambda: f64) -> Result<Self, Error> {
        if self.online.is_some() {
            return Err(Error::OnlineCriterion);
        }
        let criterion = self.record.settings.criterion.with_lambda(lambda);
        self.pipeline = self.pipeline.with_criterion(criterion)?;
        (self.record.target, self.record.held_out) = (Target::Cost(criterion), None);
        Ok(self)
    }

    /// Lets `learn` teach the online model, and then brings the pipeline up to date.
    pub fn update<T, E: From<Error>>(&mut self, learn: impl FnOnce(&mut OnlineModel) -> Result<T, E>) -> Result<T, E> {
        let online = self.online.as_mut().ok_or(Error::NotOnline)?;
        let result = learn(online);
        (self.pipeline, self.record.held_out) = (online.classifier()?.into(), None);
        result
    }
}
