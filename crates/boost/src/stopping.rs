//! Why and when training ends.

use std::fmt;

use serde::{Deserialize, Serialize};
use skewboost_data::{Dataset, Targets};
use skewboost_metrics::{Criterion, ErrorRates};
use skewboost_weak::Classifier;

use crate::{Error, RoundLog, Trainer, batch};

/// Why training ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StopReason {
    /// Every round was run.
    Completed,
    /// A weak classifier made no error.
    Perfect,
    /// The weak learner did no better than chance, and the next round would have been the same.
    NoProgress,
    /// The FRR and FAR goal was met.
    GoalMet,
    /// The cost on the validation set stopped falling.
    NoImprovement,
    /// The callback asked for it.
    Callback,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Completed => "every round was run",
            Self::Perfect => "a weak classifier made no error",
            Self::NoProgress => "no weak classifier does better than chance",
            Self::GoalMet => "the goal was met",
            Self::NoImprovement => "the validation cost stopped falling",
            Self::Callback => "the callback asked to stop",
        })
    }
}

/// The error rates of scores that accept at `threshold`.
pub(crate) fn rates_at(threshold: f64, scores: &[f64], targets: &Targets) -> Result<ErrorRates, Error> {
    Ok(ErrorRates::at(threshold, scores, targets.labels(), targets.weights())?)
}

/// The error rates of scores that accept at `threshold`, and the criterion's value there.
pub(crate) fn rates_and_cost(
    criterion: Criterion,
    threshold: f64,
    scores: &[f64],
    of: &Targets,
) -> Result<(ErrorRates, f64), Error> {
    let rates = rates_at(threshold, scores, of)?;
    Ok((rates, criterion.cost(rates, of.positive_share())))
}

/// Follows the error rates from round to round, on a validation set or else on the training set.
pub(crate) struct Watch<'a> {
    data: Dataset<'a>,
    /// With a validation set: how many rounds may pass without a lower cost.
    patience: Option<usize>,
    goal: Option<ErrorRates>,
    criterion: Criterion,
    scores: Vec<f64>,
    lowest_cost: f64,
    best_round: usize,
}

impl<'a> Watch<'a> {
    pub(crate) fn new(
        data: Dataset<'a>,
        patience: Option<usize>,
        goal: Option<ErrorRates>,
        criterion: Criterion,
    ) -> Self {
        let scores = data.targets().scores().map_or_else(|| vec![0.0; data.len()], <[f64]>::to_vec);
        Self { data, patience, goal, criterion, scores, lowest_cost: f64::INFINITY, best_round: 0 }
    }

    /// Takes in the round that the trainer has just run.
    pub(crate) fn observe<C: Classifier>(
        &mut self,
        trainer: &Trainer<C>,
        round: &RoundLog,
    ) -> Result<Option<StopReason>, Error> {
        match self.patience {
            Some(_) => batch::add_votes(&trainer.terms()[round.round - 1..], self.data.features(), &mut self.scores),
            None => trainer.add_last_votes(&mut self.scores),
        }
        let (rates, cost) = rates_and_cost(self.criterion, -round.bias, &self.scores, self.data.targets())?;
        let goal_met = self.goal.is_some_and(|goal| rates.frr <= goal.frr && rates.far <= goal.far);
        if cost < self.lowest_cost || goal_met || self.patience.is_none() {
            (self.lowest_cost, self.best_round) = (cost, round.round);
        }
        let stalled = self.patience.is_some_and(|patience| round.round - self.best_round >= patience.max(1));
        Ok(if goal_met { Some(StopReason::GoalMet) } else { stalled.then_some(StopReason::NoImprovement) })
    }

    /// How many rounds the model should keep.
    pub(crate) fn best_round(&self) -> usize {
        self.best_round
    }
}
