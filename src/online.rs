//! An online booster of any built-in learner, with the classifier that it follows.

use serde::{Deserialize, Serialize};

use crate::boost::{Booster, Method, OnlineBooster, OnlineSettings, TableClassifier, Trained};
use crate::data::{Dataset, Table};
use crate::weak::{self, OnlineGaussian, OnlineLearner, OnlineStump, Trees, Weighted};
use crate::{AnyLearner, AnyRule, Error};

/// An [`OnlineBooster`] of stumps or Gaussians, chosen at run time, that follows a fixed classifier.
///
/// To follow none, pass [`TableClassifier::empty`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OnlineModel {
    preceding: TableClassifier<AnyRule>,
    booster: OnlineBooster<AnyOnlineLearner>,
}

impl OnlineModel {
    /// A model that has learned nothing.
    pub fn new(
        learner: AnyLearner,
        preceding: TableClassifier<AnyRule>,
        settings: OnlineSettings,
    ) -> Result<Self, Error> {
        Ok(Self { booster: OnlineBooster::new(learner.try_into()?, preceding.width(), settings)?, preceding })
    }

    /// Trains in batch, with discrete votes, and starts from there. Also returns what the batch added.
    pub fn train(
        booster: &Booster<AnyLearner>,
        preceding: TableClassifier<AnyRule>,
        data: &Dataset,
        settings: OnlineSettings,
    ) -> Result<(Self, Trained<AnyRule>), Error> {
        let blank = AnyOnlineLearner::try_from(*booster.learner())?;
        settings.check()?;
        let data = data.view().with_scores(preceding.scores(data.features())?)?;
        let trained = booster.clone().method(Method::Discrete).train(&data)?;
        let booster = OnlineBooster::from_batch(blank, &trained.classifier, &data, settings)?;
        Ok((Self { preceding, booster }, trained))
    }

    /// Learns from each row in turn, and returns the score that each had just before.
    pub fn learn(&mut self, rows: &Table, labels: &[bool], weights: Option<&[f64]>) -> Result<Vec<f64>, Error> {
        let mut scores = self.preceding.scores(rows)?;
        Error::check_count("labels", labels.len(), scores.len())?;
        Error::check_count("weights", weights.map_or(labels.len(), <[f64]>::len), scores.len())?;
        let mut buffer = Vec::new();
        for (index, (score, row)) in scores.iter_mut().zip(rows.rows()).enumerate() {
            buffer.clear();
            buffer.extend(row);
            let weight = weights.map_or(1.0, |weights| weights[index]);
            *score = self.booster.learn_after(*score, &buffer, labels[index], weight)?;
        }
        Ok(scores)
    }

    /// The model as it stands, with the preceding classifier in front.
    pub fn classifier(&self) -> Result<TableClassifier<AnyRule>, Error> {
        Ok(self.booster.classifier_after(self.preceding.model().clone(), |rule| rule)?)
    }

    /// The settings.
    pub fn settings(&self) -> OnlineSettings {
        self.booster.settings()
    }

    /// How many samples it has learned from.
    pub fn samples(&self) -> u64 {
        self.booster.samples()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum AnyOnlineLearner {
    Stump(OnlineStump),
    Gaussian(OnlineGaussian),
}

impl TryFrom<AnyLearner> for AnyOnlineLearner {
    type Error = Error;

    fn try_from(learner: AnyLearner) -> Result<Self, Error> {
        match learner {
            AnyLearner::Trees(trees) if trees == Trees::depth(1) => Ok(Self::Stump(OnlineStump::default())),
            AnyLearner::Gaussian => Ok(Self::Gaussian(OnlineGaussian::default())),
            _ => Err(Error::NotOnlineLearner(learner)),
        }
    }
}

/// Runs the same code on either learner.
macro_rules! either {
    ($any:expr, $learner:ident => $body:expr) => {
        match $any {
            AnyOnlineLearner::Stump($learner) => $body,
            AnyOnlineLearner::Gaussian($learner) => $body,
        }
    };
}

impl OnlineLearner for AnyOnlineLearner {
    type Classifier = AnyRule;

    fn learn(&mut self, row: &[f32], label: bool, weight: f64) {
        either!(self, learner => learner.learn(row, label, weight));
    }

    fn refit(&mut self) {
        either!(self, learner => learner.refit());
    }

    fn fade(&mut self, factor: f64) {
        either!(self, learner => learner.fade(factor));
    }

    fn vote(&self, row: &[f32]) -> f32 {
        either!(self, learner => learner.vote(row))
    }

    fn classifier(&self) -> AnyRule {
        match self {
            Self::Stump(stump) => AnyRule::Tree(stump.classifier()),
            Self::Gaussian(gaussian) => AnyRule::Gaussian(gaussian.classifier()),
        }
    }

    fn take_over(&mut self, rule: &AnyRule, samples: &Weighted) -> Result<(), weak::Error> {
        match (self, rule) {
            (Self::Stump(stump), AnyRule::Tree(tree)) => stump.take_over(tree, samples),
            (Self::Gaussian(gaussian), AnyRule::Gaussian(rule)) => gaussian.take_over(rule, samples),
            _ => Err(weak::Error::Other("an online learner cannot take over from another kind of rule".into())),
        }
    }
}
