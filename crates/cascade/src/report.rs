//! What training gives back.

use std::fmt;

use serde::{Deserialize, Serialize};
use skewboost_boost::Model;
use skewboost_metrics::ErrorRates;

use crate::thresholds::passed;

/// What happened in one stage.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StageReport {
    /// The stage, counted from 1.
    pub stage: usize,
    /// Its weak classifiers.
    pub rounds: usize,
    /// The positives that it was trained on.
    pub positives: usize,
    /// The negatives that it was trained on: survivors of the stage before, and fresh ones.
    pub negatives: usize,
    /// How many negatives were examined to find the fresh ones.
    pub examined: u64,
    /// The rates of the cascade up to this stage's exit. The FRR is that of the training positives. The FAR is the
    /// share of fresh negatives that reached the stage, times the share of its own that it passed.
    pub rates: ErrorRates,
    /// How long it took, mining included.
    pub seconds: f64,
}

/// Why training ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum StopReason {
    /// Every planned weak classifier was trained.
    Completed,
    /// The stated FAR was reached within the FRR.
    GoalMet,
    /// The time budget was spent.
    OutOfTime,
    /// Too few negatives pass the cascade to train another stage on.
    OutOfNegatives,
    /// The weak learner could not tell the remaining negatives from the positives.
    NoProgress,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Completed => "every planned stage is trained",
            Self::GoalMet => "the goal is met",
            Self::OutOfTime => "the time is spent",
            Self::OutOfNegatives => "the hard negatives ran out",
            Self::NoProgress => "the remaining negatives cannot be told from the positives",
        })
    }
}

/// A trained cascade.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trained<C> {
    /// The cascade. It accepts a sample that passes every exit and scores zero or more.
    pub model: Model<C>,
    /// Its FRR on the training positives and its estimated FAR.
    pub rates: ErrorRates,
    /// What happened in each stage.
    pub stages: Vec<StageReport>,
    /// Why training ended.
    pub stop: StopReason,
    /// The model's score for each training positive: minus infinity if an exit drops it.
    pub(crate) positive_scores: Vec<f64>,
}

impl<C> Trained<C> {
    /// The share of the training positives that would be rejected if only scores from `lowest` up were accepted.
    pub fn frr_at(&self, lowest: f64) -> f64 {
        1.0 - passed(&self.positive_scores, lowest) as f64 / self.positive_scores.len() as f64
    }

    /// The highest `lowest` at which [`frr_at`](Self::frr_at) is at most `frr`, or minus infinity if the exits drop more.
    pub fn score_at_frr(&self, frr: f64) -> f64 {
        let mut scores = self.positive_scores.clone();
        let last = scores.len().saturating_sub(1);
        let rank = ((frr * scores.len() as f64) as usize).min(last);
        if scores.is_empty() { f64::NEG_INFINITY } else { *scores.select_nth_unstable_by(rank, f64::total_cmp).1 }
    }
}
