//! The settings of the boosting loop.

use serde::{Deserialize, Serialize};
use skewboost_metrics::Criterion;

use crate::{Balancing, Error};

/// The most rounds that can be asked for.
pub const MAX_ROUNDS: usize = 1_000_000;

/// How each round's weak classifier is fitted and weighed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Gentle AdaBoost: each leaf of a stump or tree votes by how far one class outweighs the other.
    Gentle,
    /// Discrete AdaBoost: votes of +1 or -1, weighed by the round's error.
    Discrete,
    /// Votes of +1 or -1 that bring the scores close to the labels. It has no use for a balancing.
    LeastSquares,
}

/// What a [`Trainer`](crate::Trainer) does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The most weak classifiers to add; 200 by default.
    pub rounds: usize,
    /// What to minimise, with λ; by default the mean of FRR and FAR.
    pub criterion: Criterion,
    /// How λ is shared out among the rounds.
    pub balancing: Balancing,
    /// By default gentle for stumps and trees, and discrete for other learners.
    pub method: Option<Method>,
    /// The share of each round's step that is taken. By default the learner's choice for gentle votes, and otherwise 1.
    pub shrinkage: Option<f64>,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        let (criterion, balancing) = Default::default();
        Self { rounds: 200, criterion, balancing, method: None, shrinkage: None, seed: 0 }
    }
}

impl Settings {
    /// Checks that every value is in its range.
    pub fn check(&self) -> Result<(), Error> {
        if !(1..=MAX_ROUNDS).contains(&self.rounds) {
            return Err(Error::Rounds(self.rounds));
        }
        self.shrinkage.map(checked_shrinkage).transpose()?;
        Ok(self.criterion.check()?)
    }

    /// The method and the shrinkage, given the learner's shrinkage for gentle votes, if it has such votes.
    pub(crate) fn resolve(&self, gentle_shrinkage: Option<f64>) -> Result<(Method, f64), Error> {
        self.check()?;
        let (method, shrinkage) = match (self.method, gentle_shrinkage) {
            (None | Some(Method::Gentle), Some(shrinkage)) => (Method::Gentle, shrinkage),
            (Some(Method::Gentle), None) => return Err(Error::GentleVotes),
            (method, _) => (method.unwrap_or(Method::Discrete), 1.0),
        };
        Ok((method, self.shrinkage.unwrap_or(shrinkage)))
    }
}

pub(crate) fn checked_shrinkage(shrinkage: f64) -> Result<f64, Error> {
    if shrinkage > 0.0 && shrinkage <= 1.0 { Ok(shrinkage) } else { Err(Error::Shrinkage(shrinkage)) }
}
