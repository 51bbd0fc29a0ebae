//! The one boosting loop.

use serde::{Deserialize, Serialize};
use skewboost_data::Targets;
use skewboost_weak::{Fit, Partition, Search, Setup, Votes, WeakLearner};

use crate::settings::checked_shrinkage;
use crate::weighting::{Exponential, Residuals};
use crate::{Error, Method, Model, Settings, StopReason, Term};

/// Errors are kept this far from 0 and 1, which keeps coefficients finite.
const LEAST_ERROR: f64 = 1e-15;

/// A smaller change to a score or to ln k is none.
const NEGLIGIBLE: f64 = 1e-10;

/// What happened in one round.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoundLog {
    /// The round, counted from 1.
    pub round: usize,
    /// The logarithm of the factor that the positives' weights were multiplied by.
    pub log_k: f64,
    /// The share of the weight that the weak classifier got wrong.
    pub error: f64,
    /// What its votes are multiplied by.
    pub coefficient: f64,
    /// The bias of the model if it ends here: half of the ln k that later rounds would have brought in.
    pub bias: f64,
}

/// Boosts a round at a time, on any kind of sample. A [`Booster`](crate::Booster) drives it for tables.
///
/// ```
/// use skewboost_boost::{Settings, Stump, Trainer};
///
/// let data = skewboost_data::synthetic(1000, 4, 0)?;
/// let mut trainer = Trainer::new(&Stump, data.features(), data.targets(), &Settings::default())?;
/// while trainer.step()?.is_some_and(|round| round.error < 0.4) {}
/// assert!(trainer.finish()?.terms().len() < 200);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Trainer<'a, C> {
    search: Box<dyn Search<Classifier = C> + 'a>,
    targets: Targets,
    settings: Settings,
    method: Method,
    shrinkage: f64,
    loss: Loss,
    /// The part of ln k that no round has taken yet.
    remaining: f64,
    /// The last round's leaves, and what it added to the scores in each.
    partition: Partition,
    steps: Vec<f64>,
    terms: Vec<Term<C>>,
    log: Vec<RoundLog>,
    stop: Option<StopReason>,
}

enum Loss {
    Exponential(Exponential),
    Squared(Residuals),
}

impl<'a, C> Trainer<'a, C> {
    /// Prepares the learner. If the targets have scores, boosting continues from them.
    pub fn new<S: ?Sized>(
        learner: &'a impl WeakLearner<S, Classifier = C>,
        samples: &'a S,
        targets: &Targets,
        settings: &Settings,
    ) -> Result<Self, Error> {
        Self::with_leaves(true, learner, samples, targets, settings)
    }

    /// Without `needs_leaves` a learner may save time on a large table, and [`Self::add_last_votes`] is of no use.
    pub(crate) fn with_leaves<S: ?Sized>(
        needs_leaves: bool,
        learner: &'a impl WeakLearner<S, Classifier = C>,
        samples: &'a S,
        targets: &Targets,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let (method, shrinkage) = settings.resolve(learner.gentle_shrinkage(targets))?;
        let votes = if method == Method::Gentle { Votes::Gentle } else { Votes::Discrete };
        let least_squares = method == Method::LeastSquares;
        let setup = Setup { targets, votes, labels_change: least_squares, needs_leaves, seed: settings.seed };
        let search = learner.prepare(samples, &setup)?;
        let (loss, remaining) = if least_squares {
            (Loss::Squared(Residuals::new(settings.criterion, targets)), 0.0)
        } else {
            (Loss::Exponential(Exponential::new(settings.criterion, targets)), settings.criterion.lambda().ln())
        };
        Ok(Self {
            search,
            targets: targets.clone(),
            settings: *settings,
            method,
            shrinkage,
            loss,
            remaining,
            partition: Partition::new(targets.labels()),
            steps: Vec::new(),
            terms: Vec::new(),
            log: Vec::new(),
            stop: None,
        })
    }

    /// Adds one weak classifier, or returns `None` if training has [ended](Self::stop_reason).
    pub fn step(&mut self) -> Result<Option<RoundLog>, Error> {
        if self.stop.is_some() {
            return Ok(None);
        }
        let log_k = self.next_log_k();
        self.remaining -= log_k;
        let fit = self.search.fit(&match &mut self.loss {
            Loss::Exponential(weights) => weights.start_round(log_k, &self.partition, self.targets.labels()),
            Loss::Squared(residuals) => residuals.start_round(),
        })?;

        let error = fit.error();
        let perfect = self.method != Method::LeastSquares && (error == 0.0 || error == 1.0);
        let coefficient = if perfect { decisive_coefficient(&fit) } else { self.shrinkage * self.full_step(error) };
        self.steps = fit.votes.iter().map(|&vote| coefficient * f64::from(vote)).collect();
        self.partition = fit.partition;
        match &mut self.loss {
            Loss::Exponential(weights) => weights.end_round(fit.leaf_weights, &self.steps),
            Loss::Squared(loss) => self.partition.add(&mut loss.residuals, &self.steps, -1.0),
        }

        self.terms.push(Term { classifier: fit.classifier, coefficient });
        let round = RoundLog { round: self.terms.len(), log_k, error, coefficient, bias: self.remaining / 2.0 };
        self.log.push(round);
        self.stop = if perfect { Some(StopReason::Perfect) } else { self.reason_to_end() };
        Ok(Some(round))
    }

    fn next_log_k(&self) -> f64 {
        let Loss::Exponential(weights) = &self.loss else { return 0.0 };
        self.settings.balancing.log_share(self.remaining, self.settings.rounds - self.terms.len(), weights.skewness())
    }

    /// The coefficient before shrinkage.
    fn full_step(&self, error: f64) -> f64 {
        match (&self.loss, self.method) {
            (Loss::Squared(residuals), _) => residuals.mean_size * (1.0 - 2.0 * error),
            (_, Method::Gentle) => 1.0,
            _ => discrete_coefficient(error),
        }
    }

    fn reason_to_end(&self) -> Option<StopReason> {
        if self.terms.len() == self.settings.rounds {
            return Some(StopReason::Completed);
        }
        let unchanged = self.steps.iter().chain([&self.next_log_k()]).all(|change| change.abs() < NEGLIGIBLE);
        unchanged.then_some(StopReason::NoProgress)
    }

    /// Adds the last round's votes to the training samples' scores, without running its classifier again.
    pub fn add_last_votes(&self, scores: &mut [f64]) {
        self.partition.add(scores, &self.steps, 1.0);
    }

    /// Changes the shrinkage of the rounds to come.
    pub fn set_shrinkage(&mut self, shrinkage: f64) -> Result<(), Error> {
        self.shrinkage = checked_shrinkage(shrinkage)?;
        Ok(())
    }

    /// The weak classifiers so far.
    pub fn terms(&self) -> &[Term<C>] {
        &self.terms
    }

    /// The rounds so far.
    pub fn log(&self) -> &[RoundLog] {
        &self.log
    }

    /// The settings, with the method and shrinkage that are in use.
    pub fn settings(&self) -> Settings {
        Settings { method: Some(self.method), shrinkage: Some(self.shrinkage), ..self.settings }
    }

    /// Why there are no more rounds, once there are none.
    pub fn stop_reason(&self) -> Option<StopReason> {
        self.stop
    }

    /// The model so far. If rounds are left, its bias makes up for their share of λ.
    pub fn finish(self) -> Result<Model<C>, Error> {
        let rounds = self.terms.len();
        self.finish_after(rounds)
    }

    /// The model as it was after this many rounds.
    pub(crate) fn finish_after(mut self, rounds: usize) -> Result<Model<C>, Error> {
        self.terms.truncate(rounds);
        let bias = self.log[..rounds].last().map_or(self.remaining / 2.0, |round| round.bias);
        Ok(Model::new(self.terms, Vec::new(), bias)?)
    }
}

/// The weight of a yes-or-no classifier with this error.
pub(crate) fn discrete_coefficient(error: f64) -> f64 {
    0.5 * ((1.0 - error).max(LEAST_ERROR) / error.max(LEAST_ERROR)).ln()
}

/// For a classifier that makes no error: a coefficient at which even its weakest vote settles the decision.
fn decisive_coefficient<C>(fit: &Fit<C>) -> f64 {
    let weakest = fit.votes.iter().map(|vote| vote.abs()).fold(1.0, f32::min);
    discrete_coefficient(fit.error()) / f64::from(weakest).max(1e-3)
}
