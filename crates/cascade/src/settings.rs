//! What to aim for, and the plan of stages that follows from it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use skewboost_boost as boost;
use skewboost_metrics::ErrorRates;
use skewboost_weak::WeakLearner;

use crate::{Error, Negatives, Pool, Trained, Training};

/// Each stage is this much larger than the one before.
const GROWTH: f64 = 1.3;

/// Every negative pays for the first stages, so their exits are harsher: they may drop more of both classes.
const EARLY_STAGES: usize = 4;

/// How a cascade is trained.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The largest share of the training positives that the cascade may reject; 0.05 by default.
    pub frr: f64,
    /// The share of negatives that it may accept. Training ends once fresh negatives show that this holds within the
    /// FRR. If it ends for another reason, the last threshold is raised to meet the FAR, and the FRR gives way.
    pub far: Option<f64>,
    /// Training ends after about this long, with at least one weak classifier.
    pub time: Option<Duration>,
    /// How stages are boosted. `rounds` counts the weak classifiers of all stages together, and λ applies to each
    /// stage. The shrinkage starts at 1, so that the first stages can be short, and falls to the value given here.
    pub boosting: boost::Settings,
    /// The planned weak classifiers in the first stage; 3 by default. Later stages grow by 30% each.
    pub first_stage: usize,
    /// The most weak classifiers in a stage; 64 by default.
    pub largest_stage: usize,
    /// Ends a stage before its planned size, once it has these rates on its own samples.
    pub stage_goal: Option<ErrorRates>,
    /// The negatives to train each stage on; 20,000 by default.
    pub negatives: usize,
    /// The most negatives to examine for one stage, unless the FAR takes more to measure; 10 million by default.
    pub patience: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            frr: 0.05,
            far: None,
            time: None,
            boosting: boost::Settings::default(),
            first_stage: 3,
            largest_stage: 64,
            stage_goal: None,
            negatives: 20_000,
            patience: 10_000_000,
        }
    }
}

impl Settings {
    /// Trains a cascade from start to end.
    pub fn train<P: Pool, L: WeakLearner<P::Samples>>(
        &self,
        learner: &L,
        positives: P,
        negatives: &impl Negatives<P, L::Classifier>,
    ) -> Result<Trained<L::Classifier>, Error> {
        Training::new(positives, self)?.finish(learner, negatives)
    }

    /// Checks that every value is in its range.
    pub fn check(&self) -> Result<(), Error> {
        let (stage_frr, stage_far) = self.stage_goal.map(|goal| (goal.frr, goal.far)).unzip();
        if let Some(frr) = stage_frr.into_iter().chain([self.frr]).find(|frr| !(0.0..1.0).contains(frr)) {
            return Err(Error::Frr(frr));
        }
        if let Some(far) = stage_far.into_iter().chain(self.far).find(|&far| !(far > 0.0 && far < 1.0)) {
            return Err(Error::Far(far));
        }
        let zeros = [
            ("first_stage", self.first_stage == 0),
            ("largest_stage", self.largest_stage == 0),
            ("negatives", self.negatives == 0),
            ("patience", self.patience == 0),
        ];
        match zeros.into_iter().find(|&(_, is_zero)| is_zero) {
            Some((name, _)) => Err(Error::Zero(name)),
            None => Ok(self.boosting.check()?),
        }
    }

    /// The planned sizes of the stages that follow these many stages and rounds.
    pub(crate) fn stage_sizes(&self, stages: usize, rounds: usize) -> impl Iterator<Item = usize> {
        let mut left = self.boosting.rounds.saturating_sub(rounds);
        (stages..).map_while(move |stage| {
            let grown = (self.first_stage as f64 * GROWTH.powf(stage as f64)).round() as usize;
            let size = grown.min(self.largest_stage).min(left);
            left -= size;
            (size > 0).then_some(size)
        })
    }

    /// The share of all positives that a stage's exit may drop. It falls from stage to stage, as does the time that
    /// dropping saves.
    pub(crate) fn stage_frr(&self, stage: usize) -> f64 {
        let weight =
            |stage: usize| if stage < EARLY_STAGES { 2.0 } else { 0.94_f64.powf((stage - EARLY_STAGES) as f64) };
        self.frr * weight(stage) / (0..self.stage_sizes(0, 0).count()).map(weight).sum::<f64>()
    }

    /// The share of the negatives that a stage's exit must keep. Dropping more would only make mining slower, and
    /// risk positives unlike those in training.
    pub(crate) fn stage_keep(&self, stage: usize) -> f64 {
        if stage < EARLY_STAGES { 0.2 } else { 0.5 }
    }

    /// The most negatives to examine for one stage.
    pub(crate) fn patience(&self) -> u64 {
        let to_measure = self.far.map_or(0, |far| (10.0 / far) as u64);
        to_measure.clamp(self.patience, self.patience.saturating_mul(30))
    }
}
