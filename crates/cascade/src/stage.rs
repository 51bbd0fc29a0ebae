//! Boosts one stage on a scoring dataset, and places its exit.

use std::time::Instant;

use skewboost_boost::{self as boost, Model, Trainer};
use skewboost_data::Targets;
use skewboost_weak::WeakLearner;

use crate::Error;
use crate::thresholds::{centred, dropping, passed, passing_about};

/// The shrinkage has halved after this many rounds of the cascade.
const SHRINKAGE_HALF_LIFE: f64 = 40.0;

/// What one stage is to do.
pub(crate) struct Plan {
    pub(crate) boosting: boost::Settings,
    /// The weak classifiers in the stages before.
    pub(crate) rounds_before: usize,
    /// The most positives that the exit may drop.
    pub(crate) may_drop: usize,
    /// The negatives that the exit keeps even if it could drop them.
    pub(crate) keep: usize,
    /// The stage ends early once its exit would pass no more negatives than this.
    pub(crate) goal: Option<usize>,
    pub(crate) deadline: Option<Instant>,
}

/// A trained stage.
pub(crate) struct Stage<C> {
    /// Its weak classifiers, without bias or exit.
    pub(crate) model: Model<C>,
    pub(crate) threshold: f64,
    /// Whether its first weak classifier did better than chance.
    pub(crate) learned: bool,
}

impl Plan {
    /// Trains on samples of which the first `positives` are positive, and adds the stage's votes to their scores.
    pub(crate) fn train<S: ?Sized, L: WeakLearner<S>>(
        &self,
        learner: &L,
        samples: &S,
        positives: usize,
        scores: &mut [f64],
    ) -> Result<Stage<L::Classifier>, Error> {
        let mut trainer = Trainer::new(learner, samples, &scoring_targets(scores, positives)?, &self.boosting)?;
        let least_shrinkage = trainer.settings().shrinkage.unwrap_or(1.0);
        let lenient = |scores: &[f64]| dropping(&scores[..positives], self.may_drop);
        loop {
            let round = (self.rounds_before + trainer.terms().len()) as f64;
            trainer.set_shrinkage(least_shrinkage.max(1.0 / (1.0 + round / SHRINKAGE_HALF_LIFE)))?;
            if trainer.step()?.is_none() {
                break;
            }
            trainer.add_last_votes(scores);
            let goal_met = self.goal.is_some_and(|goal| passed(&scores[positives..], lenient(scores)) <= goal);
            if goal_met || self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        let threshold = centred(&*scores, lenient(scores).min(passing_about(&scores[positives..], self.keep)));
        let learned = trainer.stop_reason() != Some(boost::StopReason::NoProgress) || trainer.terms().len() > 1;
        // The exit takes the place of the bias.
        Ok(Stage { model: trainer.finish()?.with_bias(0.0)?, threshold, learned })
    }
}

/// The scores so far, shifted to where both classes have the same mean loss. A cascade's running score has no bias, so
/// its zero means nothing, and λ would otherwise act on top of an arbitrary skew.
fn scoring_targets(scores: &[f64], positives: usize) -> Result<Targets, Error> {
    let log_mean_loss = |scores: &[f64], sign: f64| {
        let largest = scores.iter().map(|score| sign * score).fold(f64::NEG_INFINITY, f64::max);
        largest + (scores.iter().map(|score| (sign * score - largest).exp()).sum::<f64>() / scores.len() as f64).ln()
    };
    let shift = (log_mean_loss(&scores[..positives], -1.0) - log_mean_loss(&scores[positives..], 1.0)) / 2.0;
    let labels: Vec<bool> = (0..scores.len()).map(|sample| sample < positives).collect();
    Ok(Targets::new(labels)?.with_scores(scores.iter().map(|score| score + shift).collect::<Vec<_>>())?)
}
